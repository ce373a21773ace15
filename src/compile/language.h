/* What a device's OpenCL C has, where that depends on the library's compilers. */
#ifndef COMPILE_LANGUAGE_H
#define COMPILE_LANGUAGE_H

#include "base/binary.h"

#include <gpucompute/device.h>

/* Fills in the extensions, which the caller frees, unless the driver compiles OpenCL C itself. For
 * a target that gets the translation, it also fills in the arithmetic, the vectors and the limits
 * on arguments. */
gpc_status language_describe(const struct target *target, gpc_device_info *info);

struct extension_row {
    bool present;
    const char *names; /* with a space between them */
};

#define INTEL_EXTENSION_ROWS 5
#define INTEL_IMAGE_ROW 3

/* What every GPU with a Level Zero driver has, and what its properties tell. */
void intel_extensions(const struct target *target, struct extension_row rows[INTEL_EXTENSION_ROWS]);

#endif
