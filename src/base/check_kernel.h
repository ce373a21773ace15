/* What a kernel on the checking device tells its backend: the contract between the two, beyond
 * host_kernel.h.
 *
 * Such a kernel always runs as fibers. It is compiled with ThreadSanitizer's instrumentation and
 * linked with compile/check/hooks.hpp in place of that sanitizer. The hooks make the calls below,
 * through a table that the backend fills in when it loads the module. A `from` is a return address
 * in the kernel's code. A call that finds a bug does not return. */
#ifndef BASE_CHECK_KERNEL_H
#define BASE_CHECK_KERNEL_H

#define CHECK_ARCHITECTURE "check" /* followed by the size of a sub-group */
#define CHECK_CALLS_SYMBOL "__gpc_check_calls"
#define CHECK_WIDTH_SYMBOL "__gpc_check_width" /* an unsigned int with that size */
/* The compiler knows its working folder by this name, which therefore starts relative paths. */
#define CHECK_WORKING_FOLDER "/proc/self/cwd"
/* The alignment of CUDA's __shared__ variables, which leaves a gap after each. */
#define CHECK_LOCAL_SPACING 65536

/* Above any frame, at least this much is the item's own stack, and needs no checks. */
#define CHECK_STACK_SLACK 16384
/* What the stack protector puts after a function's arrays. */
#define CHECK_CANARY 0x8f3a5c1e7b9d2c00UL

#ifndef __cplusplus
#include "base/binary.h"

#include <stdlib.h>
#include <string.h>

/* 0 unless the target is the checking device's. */
static inline unsigned checked_sub_group_size(const struct target *target)
{
    size_t length = strlen(CHECK_ARCHITECTURE);
    bool checks = strncmp(target->architecture, CHECK_ARCHITECTURE, length) == 0;
    return checks ? (unsigned)strtoul(target->architecture + length, NULL, 10) : 0;
}
#endif

enum check_access {
    CHECK_PEEK, /* only its address is checked */
    CHECK_READ,
    CHECK_WRITE,
    CHECK_VOLATILE_READ,
    CHECK_VOLATILE_WRITE,
    CHECK_RELAXED_LOAD,
    CHECK_ACQUIRING_LOAD,
    CHECK_ATOMIC_STORE, /* or an exchange, which needs no earlier value either */
    CHECK_ATOMIC_UPDATE,
    CHECK_ATOMIC_COMPARE,
};

/* What is done at the address that a pointer moves to. */
enum check_use {
    CHECK_UNUSED, /* nothing yet */
    CHECK_USED,
    /* The same, but the pointer may have been outside its own memory before it moved, as in
     * `vload4(i, p - 1)`. So it is traced only if it is an argument or a variable as it was given.
     */
    CHECK_USED_LOOSELY,
};

/* Among the flags of a sub-group's barrier: it does not need items that returned with nothing done,
 * as CUDA C++ allows of a vote or a __syncwarp(). */
#define CHECK_SPARES_EARLY_LEAVERS 0x100u

enum {
    CHECK_FENCE_ACQUIRES = 1 << 0,
    CHECK_FENCE_RELEASES = 1 << 1,
    CHECK_FENCE_SPANS_DEVICE = 1 << 2,
};

/* A local variable of OpenCL C, or a private one that holds an array or whose address is taken. The
 * backend gives each its memory, far from all other. */
struct check_variable {
    const char *name;
    unsigned long size;
    int is_local;
};

struct host_work;
struct portable_image;

struct check_calls {
    /* Comes before the access. */
    void (*access)(const void *address, unsigned long size, enum check_access kind,
                   const void *from);
    /* Go round each function that was not inlined. */
    void (*enter)(const void *from);
    void (*leave)(void);
    /* Say that a write may be to a canary, and that one has changed. */
    void (*near_canary)(const void *from);
    void (*lost_canary)(const void *from);

    struct host_work *(*work)(void);
    void (*fence)(unsigned int flags);
    /* The scope of the item's next atomic is no more than its group. */
    void (*narrow_atomic)(void);
    /* Gives the item's next barrier, of its group or its sub-group, OpenCL C's fence flags, and a
     * number for its place in the source. Otherwise it has all of the flags. */
    void (*describe_barrier)(unsigned int flags, unsigned int place);
    /* As host_work's, for sub-groups of up to 64. */
    unsigned long long (*meet)(unsigned long long items, unsigned long long value,
                               const void *from);

    void *(*variable)(const struct check_variable *variable, const void *from);
    /* A pointer that moves by more bytes than this may have come to other memory that is valid. */
    unsigned long (*safe_distance)(void);
    void (*move)(const void *origin, const void *address, enum check_use use, const void *from);

    void *(*allocate)(unsigned long size);
    void (*release)(void *pointer, const void *from);

    void (*misaligned)(const void *address, unsigned long alignment, const void *from);
    /* The compiler has found an index outside its array, or that the next access is outside its
     * variable. It does not call the second for a negative index. */
    void (*outside_array)(const char *deed, unsigned long length, int is_negative,
                          const void *from);
    void (*outside_object)(const void *address, const void *from);
    void (*outside_image)(const struct portable_image *image, const int *at, int writes,
                          const void *from);
    /* Any other bug. `deed` says what the item does, as in "divides by zero". */
    void (*fault)(const char *kind, const char *deed, const void *from);
};

#endif
