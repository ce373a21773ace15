/* Makes the host fault on device memory, as it would with a discrete GPU, although that memory is
 * the process's own and kernels use it at the same addresses.
 *
 * Where the processor has protection keys, only the threads that have entered can touch covered
 * pages. Elsewhere the pages are open to every thread for as long as any has entered. */
#ifndef BACKENDS_CHECK_SHIELD_H
#define BACKENDS_CHECK_SHIELD_H

#include "base/base.h"

/* Takes whole pages that can be read and written. Uncover them before they are unmapped. */
gpc_status shield_cover(void *pages, size_t size);
void shield_uncover(void *pages);

/* These go round each of the library's own uses of covered pages, on that thread. They nest. */
void shield_enter(void);
void shield_leave(void);

#endif
