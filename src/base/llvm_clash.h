/* Debian 12's ROCm has its own copy of clang but shares LLVM 15 with libclang-cpp, which PoCL uses.
 * Whichever is loaded second registers the same options again, and LLVM aborts the process. These
 * give GPC_ERROR_UNAVAILABLE instead, and are called before the second would be loaded. */
#ifndef BASE_LLVM_CLASH_H
#define BASE_LLVM_CLASH_H

#include "base/base.h"

/* Before the HIP runtime in `file` loads its compiler, comgr. */
gpc_status llvm_clash_check_rocm(const char *file);

/* Before the OpenCL loader loads its drivers. */
gpc_status llvm_clash_check_opencl(void);

#endif
