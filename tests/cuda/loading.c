/* A driver that is of no use gives its reason, and the other backends go on. This program does not
 * link a driver: it is told the backend and the reason, and its environment decides what is found.
 */
#include "support.h"

#include <string.h>

static const char *backend, *reason;

static void the_reason_is_given(void **state)
{
    gpc_context *context;
    assert_error(GPC_ERROR_UNAVAILABLE, reason,
                 gpc_context_create(&GPC_CONTEXT_DESC(.backend = backend), &context));
    gpc_backend_info info = GPC_BACKEND_INFO();
    uint32_t index = 0;
    do
        assert_ok(gpc_backend_query(index++, &info));
    while (strcmp(info.name, backend) != 0);
    assert_int_equal(info.device_count, 0);
    assert_contains(info.reason, reason);
}

static void the_other_backends_work(void **state)
{
    assert_string_not_equal(fixture.info.backend, backend);
    assert_memory_equal(test_download(test_upload("bytes", 5), 5), "bytes", 5);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return EXIT_FAILURE;
    backend = argv[1];
    reason = argv[2];
    const struct CMUnitTest tests[] = {TEST(the_reason_is_given), TEST(the_other_backends_work)};
    return RUN_TESTS(tests, 1, argv);
}
