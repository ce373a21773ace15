/* What the tests of races between commands share. */
#ifndef TESTS_CHECK_ORDER_H
#define TESTS_CHECK_ORDER_H

#include "order.cl.h"
#include "support.h"

static inline gpc_kernel *order_kernel(const char *name)
{
    return test_kernel(embedded_order_cl, name);
}

static inline gpc_status fill_zeros(gpc_queue *queue, void *to, size_t bytes,
                                    const gpc_wait_list *after, gpc_event **done)
{
    return gpc_enqueue_fill(queue, to, "", 1, bytes, after, done);
}

static inline void *zeroed(gpc_memory_kind kind, size_t bytes)
{
    void *memory = test_alloc(kind, bytes);
    assert_ok(fill_zeros(fixture.queue, memory, bytes, NULL, NULL));
    assert_ok(gpc_queue_finish(fixture.queue));
    return memory;
}

static inline gpc_buffer *zeroed_buffer(size_t bytes)
{
    gpc_buffer *buffer;
    assert_ok(gpc_buffer_create(fixture.context, &GPC_BUFFER_DESC(.size = bytes), &buffer));
    test_defer(release_buffer, buffer);
    assert_ok(gpc_enqueue_buffer_fill(fixture.queue, buffer, 0, "", 1, bytes, NULL, NULL));
    assert_ok(gpc_queue_finish(fixture.queue));
    return buffer;
}

static inline gpc_buffer *view_of(gpc_buffer *buffer, size_t offset, size_t size)
{
    gpc_buffer *view;
    assert_ok(gpc_buffer_create_sub(buffer, offset, size, GPC_ACCESS_DEFAULT, &view));
    test_defer(release_buffer, view);
    return view;
}

/* Gives whether a wait reported a race between commands. Any other failure fails the test. */
static inline bool is_race(gpc_status status)
{
    if (status != GPC_OK)
        assert_error(GPC_ERROR_CHECK, "race between commands", status);
    return status != GPC_OK;
}

#endif
