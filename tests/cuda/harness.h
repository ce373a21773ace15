/* For the programs that know they run on a stand-in, of either backend. */
#ifndef TESTS_CUDA_HARNESS_H
#define TESTS_CUDA_HARNESS_H

#include "backends/cuda/driver.h"
#include "base/portable.h"
#include "driver/control.h"
#include "support.h"

/* `scale(global float *values, float factor)`, which may be rounded up to whole groups, and
 * `stage`, which takes two local pointers, an image and a sampler. */
extern const char portable_source[];
gpc_kernel *scale_kernel(void);
void launch_scale(gpc_queue *queue, const gpc_wait_list *after, gpc_event **done);

/* `native(int *)`, in the vendor's C++. */
gpc_kernel *native_kernel(void);

/* Checks the driver calls since the last reset, and resets. */
#define assert_calls(expected) (assert_string_equal(stand_in_calls(), expected), stand_in_reset())

/* Skips on HIP. */
void require_cuda(const char *because);

/* What the driver has been given since watch_launches(), which also resets the stand-in. `portable`
 * is filled in for `scale`. */
struct seen {
    size_t count;
    struct stand_in_launch launches[16];
    struct portable_launch portable[16];
    float factors[16];
};
extern struct seen seen;
void watch_launches(void);

#endif
