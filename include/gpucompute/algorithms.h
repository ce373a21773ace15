/* Reduce, scan, sort, select and histogram, as commands.
 *
 * Each call is one command of launches, which a graph can record but not update. The first call
 * with new types or text builds kernels, and blocks as gpc_module_create() does; the context keeps
 * them. Scratch memory comes from the device's pool. An output may share no byte with another array
 * of the call, except where a function says that it works in place.
 *
 * Floating-point numbers have one order throughout: -0 equals +0, and all NaNs equal each other and
 * come after infinity. The one exception is that a minimum, like a maximum, is NaN if any element
 * is.
 *
 * These fields of the descriptors are OpenCL C, and any may be NULL. An error in one is
 * GPC_ERROR_BUILD, and the log names the field and the line.
 *  - `source` declares the types and functions that the rest use.
 *  - `transform` is an expression that is used in place of each element. It sees the element as
 *    `x`, its position as the ulong `i`, and the `params`. With it, `from` may be NULL.
 *  - `params` is a list such as "global const float *y, float scale", whose values are `args`. */
#ifndef GPUCOMPUTE_ALGORITHMS_H
#define GPUCOMPUTE_ALGORITHMS_H

#include <gpucompute/arguments.h>
#include <gpucompute/event.h>

/* Elements that start `offset` bytes after `pointer`, or into `buffer`, and are aligned for their
 * type. Exactly one of the two is set, unless there are no elements. This struct never changes. */
typedef struct gpc_array {
    const void *pointer; /* written through when it is an output */
    gpc_buffer *buffer;
    uint64_t offset;
    /* As OpenCL C spells it. The number types are "char", "short", "int", "long", the same with a
     * "u" in front, "half", "float" and "double". Others are vectors, or come from `source`,
     * which the types of all of a call's arrays see. */
    const char *type;
} gpc_array;

/* GPC_ARRAY(memory, "float") is a pointer to an array that starts at a pointer or with a buffer, to
 * use as an argument. */
/* clang-format off */
#ifdef __cplusplus
extern "C++" inline gpc_array gpc_array_(const void *pointer, const char *type)
{
    return {pointer, nullptr, 0, type};
}
extern "C++" inline gpc_array gpc_array_(gpc_buffer *buffer, const char *type)
{
    return {nullptr, buffer, 0, type};
}
#define GPC_ARRAY(memory, type) gpc_address_(gpc_array_(memory, type))
#else
#define GPC_ARRAY(memory, type)                                                                    \
    (&(const gpc_array){_Generic((memory), gpc_buffer *: NULL, default: (memory)),                 \
                        _Generic((memory), gpc_buffer *: (memory), default: NULL), 0, (type)})
#endif
/* clang-format on */

/* The operators that are built in, for the number types. Integers wrap around. */
typedef uint32_t gpc_operator;
enum {
    GPC_OPERATOR_SUM = 0,
    GPC_OPERATOR_PRODUCT = 1,
    GPC_OPERATOR_MIN = 2,
    GPC_OPERATOR_MAX = 3,
};

enum {
    /* Each result of a scan leaves out its own element, so the first is the identity. */
    GPC_SCAN_EXCLUSIVE = 1 << 0,
};

/* For a reduction or a scan. Elements are converted to the type of `to` as by assignment, and are
 * combined in that type; "half" is combined as "float" and rounded once. */
typedef struct gpc_reduce_desc {
    uint32_t struct_size;
    uint32_t flags; /* GPC_SCAN_ bits */
    gpc_operator operation;
    uint32_t reserved;
    /* Instead of `operation`: an expression that combines `a` with the later `b`. It must be
     * associative, and need not be commutative. */
    const char *combine;
    const char *identity; /* with `combine`: an expression for the value that changes no other */
    /* For a reduction by GPC_OPERATOR_MIN or _MAX, or NULL: one "ulong" or "long" that receives
     * the position of the first element that equals the result. Of no elements, all bits are set.
     */
    const gpc_array *position;
    const char *source;
    const char *transform;
    const char *params;
    const gpc_arg_list *args;
} gpc_reduce_desc;
#define GPC_REDUCE_DESC(...) GPC_SIZED_(gpc_reduce_desc, __VA_ARGS__)

/* Combines `count` elements into the one element of `to`. No elements give the identity. On one
 * device, the same elements give the same bits every time. */
GPC_API gpc_status gpc_enqueue_reduce(gpc_queue *queue, const gpc_array *to, const gpc_array *from,
                                      uint64_t count, const gpc_reduce_desc *desc,
                                      const gpc_wait_list *after, gpc_event **done);

/* Sets each of `count` elements of `to` to the reduction of `from` up to that position, with the
 * same bits every time on one device. Works in place if the two types have one size. */
GPC_API gpc_status gpc_enqueue_scan(gpc_queue *queue, const gpc_array *to, const gpc_array *from,
                                    uint64_t count, const gpc_reduce_desc *desc,
                                    const gpc_wait_list *after, gpc_event **done);

enum {
    GPC_SORT_DESCENDING = 1 << 0, /* equal keys still keep their order */
};

typedef struct gpc_sort_desc {
    uint32_t struct_size;
    uint32_t flags; /* GPC_SORT_ bits */
    /* Values of any one type that move with their keys, or NULL. With `values_to` alone, it
     * receives the position that each key had, as "uint", "int", "ulong" or "long". */
    const gpc_array *values_to;
    const gpc_array *values_from;
    const char *source;
} gpc_sort_desc;
#define GPC_SORT_DESC(...) GPC_SIZED_(gpc_sort_desc, __VA_ARGS__)

/* Sorts `count` keys of a number type. Equal keys keep their order, and every key keeps its bits.
 * Keys and values may each be sorted in place. `to` may be NULL if only the values are wanted. */
GPC_API gpc_status gpc_enqueue_sort(gpc_queue *queue, const gpc_array *to, const gpc_array *from,
                                    uint64_t count, const gpc_sort_desc *desc,
                                    const gpc_wait_list *after, gpc_event **done);

/* With neither `keep` nor `predicate`, the elements that are not zero are kept. */
typedef struct gpc_select_desc {
    uint32_t struct_size;
    uint32_t flags;        /* none yet */
    const gpc_array *keep; /* `count` integers: an element is kept where its own is not zero */
    const char *predicate; /* instead: an expression that sees what `transform` does */
    const char *source;
    const char *transform; /* applies to the elements that are kept: "i" gives their positions */
    const char *params;
    const gpc_arg_list *args;
} gpc_select_desc;
#define GPC_SELECT_DESC(...) GPC_SIZED_(gpc_select_desc, __VA_ARGS__)

/* Copies the elements that are kept, in order, to the start of `to`, which has room for `count` and
 * is otherwise left as it was. `kept` is one "uint", "int", "ulong" or "long" that receives how
 * many there are. Works in place if the two types have one size. */
GPC_API gpc_status gpc_enqueue_select(gpc_queue *queue, const gpc_array *to, const gpc_array *kept,
                                      const gpc_array *from, uint64_t count,
                                      const gpc_select_desc *desc, const gpc_wait_list *after,
                                      gpc_event **done);

typedef struct gpc_histogram_desc {
    uint32_t struct_size;
    uint32_t flags; /* none yet */
    /* The bins divide this range evenly. Each holds its lower edge, and the last holds `high` too.
     * If both are 0, bin k holds the numbers from k up to but not including k + 1. */
    double low, high;
    const char *source;
    const char *transform;
    const char *params;
    const gpc_arg_list *args;
} gpc_histogram_desc;
#define GPC_HISTOGRAM_DESC(...) GPC_SIZED_(gpc_histogram_desc, __VA_ARGS__)

/* Sets each of the `bins` elements of `to`, which are "uint", "int", "ulong" or "long", to how many
 * of `count` numbers are in that bin. Those in no bin, such as NaNs, are left out. */
GPC_API gpc_status gpc_enqueue_histogram(gpc_queue *queue, const gpc_array *to, uint64_t bins,
                                         const gpc_array *from, uint64_t count,
                                         const gpc_histogram_desc *desc, const gpc_wait_list *after,
                                         gpc_event **done);

#endif
