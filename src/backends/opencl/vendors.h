/* The vendors' OpenCL drivers, found as a loader finds them but without it. */
#ifndef BACKENDS_OPENCL_VENDORS_H
#define BACKENDS_OPENCL_VENDORS_H

#include "backends/opencl/driver.h"

/* If the loader would start the library's own driver, replaces its functions that list platforms or
 * look one up in that list. */
void opencl_bypass_loader_if_needed(void);

#endif
