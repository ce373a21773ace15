/* Between hiprtc and comgr, the code object manager on which it is built. */
#ifndef COMPILE_COMPILERS_AMD_H
#define COMPILE_COMPILERS_AMD_H

#include "compile/compilers/isolate.h"

/* Calls `work` where both libraries are open, once hiprtc_find() has succeeded. */
gpc_status hiprtc_run(program_work *work, const void *state, struct program *program);

/* Opens comgr if the process has loaded it, as HIP does when it has a device. */
bool comgr_open_if_loaded(void);

/* For an isolated process: loads the comgr that belongs to `hiprtc` into a namespace. */
gpc_status comgr_open_in(Lmid_t space, const struct compiler *hiprtc);

/* Refuses a target id that hiprtc does not know, which would make it abort. */
gpc_status comgr_check_target(const struct compiler *hiprtc, const char *id);

#endif
