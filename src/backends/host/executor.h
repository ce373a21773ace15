/* Runs a kernel's groups on the calling thread, as base/host_kernel.h describes. */
#ifndef BACKENDS_HOST_EXECUTOR_H
#define BACKENDS_HOST_EXECUTOR_H

#include "base/base.h"
#include "base/host_kernel.h"

/* A kernel's code, and what it needs. */
struct kernel_code {
    host_function *entry;
    struct host_kernel about;
    uint64_t stack_size;      /* by the compiler's report */
    void *library;            /* whose thread-local variables are local memory */
    size_t thread_local_size; /* of all of those */
};

#define ARENA_GUARD ((size_t)64 << 10) /* at its start; a multiple of any page size */
/* An arena is given back after a launch that may have touched more than this. */
#define ARENA_KEPT ((size_t)32 << 20)

/* A thread's stacks and local memory, which it keeps from one launch to the next. Starts zeroed. */
struct arena {
    char *base;
    size_t size;
};

/* `work` has the launch's arguments and sizes, and the groups to run. Each item gets `spare_stack`
 * bytes beyond the compiler's report. Gives NULL, or why the kernel failed. */
const char *executor_run(struct arena *arena, const struct kernel_code *code,
                         const struct host_work *work, size_t spare_stack);

/* Makes it at least this large. Its contents are not kept. */
bool arena_reserve(struct arena *arena, size_t size);
void arena_clear(struct arena *arena);

#endif
