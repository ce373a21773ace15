/* Keeps GCC from miscompiling a subscript of a choice, `(c ? a : b)[i]`. */
#ifndef COMPILE_CXX_CHOICES_H
#define COMPILE_CXX_CHOICES_H

#include "compile/bytes.h"

/* Takes preprocessed C++. `mended`, which the caller frees, stays empty if nothing has to change.
 */
gpc_status choices_mend(struct reader source, struct writer *mended);

#endif
