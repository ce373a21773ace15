/* Buffers that are released when the test ends. */
#ifndef TESTS_MEMORY_BUFFER_SUPPORT_H
#define TESTS_MEMORY_BUFFER_SUPPORT_H

#include "model.h"

static inline gpc_buffer *make_buffer(const gpc_buffer_desc *desc)
{
    gpc_buffer *buffer;
    assert_ok(gpc_buffer_create(fixture.context, desc, &buffer));
    test_defer(release_buffer, buffer);
    return buffer;
}

static inline gpc_buffer *make_view(gpc_buffer *parent, size_t offset, size_t size,
                                    gpc_access access)
{
    gpc_buffer *view;
    assert_ok(gpc_buffer_create_sub(parent, offset, size, access, &view));
    test_defer(release_buffer, view);
    return view;
}

static inline gpc_buffer_info info_of(gpc_buffer *buffer)
{
    gpc_buffer_info info = GPC_BUFFER_INFO();
    assert_ok(gpc_buffer_query(buffer, &info));
    return info;
}

static inline void assert_buffer_holds(gpc_buffer *buffer, const void *expected)
{
    size_t size = info_of(buffer).size;
    void *actual = test_host(size);
    assert_ok(gpc_enqueue_buffer_read(fixture.queue, actual, buffer, 0, size, NULL, NULL));
    assert_ok(gpc_queue_finish(fixture.queue));
    assert_same(actual, expected, size);
}

#endif
