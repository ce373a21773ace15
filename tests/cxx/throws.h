/* What the tests of the C++ interface share. */
#ifndef TESTS_CXX_THROWS_H
#define TESTS_CXX_THROWS_H

#include <gpucompute/gpucompute.hpp>

#include "support.h"

using ints = std::vector<int>;

inline gpc::device the_device()
{
    return {gpc::retain, fixture.device};
}

template <typename Callable> bool throws(gpc_status status, const char *text, Callable call)
{
    try {
        call();
    } catch (const gpc::error &thrown) {
        if (thrown.status() != status)
            print_error("%s: %s\n", gpc_status_name(thrown.status()), thrown.what());
        return thrown.status() == status && test_contains(thrown.what(), text);
    }
    return false;
}

#define assert_throws(status, text, ...) assert_true(throws(status, text, [&] { __VA_ARGS__; }))
#define assert_reads(queue, memory, ...)                                                           \
    assert_true((queue.read(memory) == decltype(queue.read(memory)){__VA_ARGS__}))

#endif
