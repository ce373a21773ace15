/* What the programs of the core suite share. */
#ifndef TESTS_CORE_H
#define TESTS_CORE_H

#include "kernels.cl.h"
#include "support.h"

static inline gpc_kernel *kernel_named(const char *name)
{
    return test_kernel(embedded_kernels_cl, name);
}

/* Guarded device memory of `count` zeros. */
static inline uint32_t *device_zeros(size_t count)
{
    void *memory = test_alloc(GPC_MEMORY_DEVICE, count * sizeof(uint32_t));
    const uint32_t zero = 0;
    assert_ok(gpc_enqueue_fill(fixture.queue, memory, &zero, sizeof zero, count * sizeof zero, NULL,
                               NULL));
    assert_ok(gpc_queue_finish(fixture.queue));
    return (uint32_t *)memory;
}

static inline uint32_t read_word(const uint32_t *device_memory)
{
    return *(uint32_t *)test_download(device_memory, sizeof(uint32_t));
}

#endif
