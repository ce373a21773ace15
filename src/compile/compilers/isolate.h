/* Running a compiler in a process of its own. */
#ifndef COMPILE_COMPILERS_ISOLATE_H
#define COMPILE_COMPILERS_ISOLATE_H

#include "compile/compilers/compiler.h"

#include <dlfcn.h>

typedef gpc_status program_work(const void *state, struct program *program);

/* Calls `work` in a fork of this process, and brings back its status, its error text and what it
 * made of `program`. `work` must take no lock of the library's, which another thread may have held.
 * What it prints is dropped, and a crash is GPC_ERROR_BUILD. */
gpc_status isolate(program_work *work, const void *state, struct program *program);

/* For that process: loads an open compiler again, in a namespace where it sees none of the
 * application's libraries, and points `table` at the copy. A second C library is safe only with one
 * thread, which is why this needs the fork. */
gpc_status isolate_reopen(const struct compiler *compiler, const struct library_symbol *symbols,
                          size_t count, void *table, Lmid_t *space);

#endif
