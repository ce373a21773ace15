/* One call of an algorithm. It checks its arrays, takes scratch memory and lists its launches, none
 * of which enqueues anything. call_end() then enqueues the launches as one command. */
#ifndef ALGORITHMS_CALL_H
#define ALGORITHMS_CALL_H

#include "algorithms/type.h"
#include "base/array.h"
#include "base/descriptor.h"

enum {
    CALL_ARRAYS = 4,
    CALL_SCRATCHES = 5,
    CALL_LAUNCHES = 24,
    CALL_ARGUMENTS = 13, /* of a launch, besides the caller's */
};

/* What a kernel is given for a pointer. */
struct memory {
    gpc_arg_kind kind;
    void *handle; /* a pointer or a buffer */
};
#define NO_MEMORY ((struct memory){GPC_ARG_POINTER, NULL})

/* One of the caller's arrays, once it has been checked. */
struct array {
    const char *name;
    struct type type;
    bool is_output;
    struct memory memory;
    /* Its bytes: in a whole buffer, or with none by their addresses. */
    const gpc_buffer *whole;
    uint64_t first, size;
    gpc_buffer *view; /* owned; NULL unless the array is only part of its buffer */
};

/* An argument that holds its own value. */
struct argument {
    gpc_arg_kind kind;
    uint32_t size;
    union {
        void *handle;
        uint64_t u64;
        uint32_t u32;
        double f64;
        float f32;
    } value;
};
#define MEMORY(memory)                                                                             \
    {                                                                                              \
        (memory).kind, sizeof(void *),                                                             \
        {                                                                                          \
            .handle = (memory).handle                                                              \
        }                                                                                          \
    }
#define U64(number)                                                                                \
    {                                                                                              \
        GPC_ARG_INTEGER, 8,                                                                        \
        {                                                                                          \
            .u64 = (number)                                                                        \
        }                                                                                          \
    }
#define U32(number)                                                                                \
    {                                                                                              \
        GPC_ARG_INTEGER, 4,                                                                        \
        {                                                                                          \
            .u32 = (uint32_t)(number)                                                              \
        }                                                                                          \
    }

struct step {
    gpc_kernel *kernel;
    gpc_range range;
    size_t argument_count;
    struct argument arguments[CALL_ARGUMENTS];
};

struct call {
    const char *name;
    gpc_queue *queue;
    bool is_recorded;
    const struct device *device;
    const char *source;
    const gpc_arg_list *args; /* the caller's, which every launch ends with; may be NULL */
    const struct program *program;
    uint32_t group;

    size_t array_count, scratch_count, step_count;
    struct array arrays[CALL_ARRAYS];
    struct memory scratches[CALL_SCRATCHES];
    struct step steps[CALL_LAUNCHES];
};

/* Whatever this gives, call_end() has to follow. */
gpc_status call_begin(struct call *call, const char *name, gpc_queue *queue, gpc_event **done);

/* Enqueues the launches if `status` is GPC_OK, and lets go of everything. */
gpc_status call_end(struct call *call, gpc_status status, const gpc_wait_list *after,
                    gpc_event **done);

/* Finds or builds the program, whose kernels the launches then name. */
gpc_status call_build(struct call *call, const struct recipe *recipe);

/* Memory that lasts for the command. A size of 0 gives NO_MEMORY. */
gpc_status call_scratch(struct call *call, uint64_t size, struct memory *memory);

void call_launch(struct call *call, enum kernel kernel, uint64_t groups,
                 const struct argument *arguments, size_t count);

/* How elements are divided among groups. */
struct division {
    uint64_t span; /* elements in each part but the last */
    uint32_t parts;
};

/* At least one part and at most `most`, each of a whole number of `unit`s. */
struct division divide(uint64_t count, uint64_t unit, uint64_t most);

/* The rest is in array.c. */

enum array_use {
    ARRAY_READ,
    ARRAY_WRITTEN, /* in part */
    ARRAY_OVERWRITTEN,
};

/* Checks `count` elements of the caller's, which errors call `name`. `array` lasts for the call. */
gpc_status call_add_array(struct call *call, const char *name, const gpc_array *given,
                          uint64_t count, enum array_use use, struct array **array);

/* The same for an output of counts or positions, which are at most `highest`. */
gpc_status call_add_counts(struct call *call, const char *name, const gpc_array *given,
                           uint64_t count, uint64_t highest, struct array **array);

/* Checks what an algorithm reads through a transform, and adds it to the recipe. With no array,
 * `from` receives NULL. */
gpc_status call_add_elements(struct call *call, const gpc_array *given, uint64_t count,
                             struct recipe *recipe, struct array **from);

/* Refuses a type that the device cannot compute with. */
gpc_status call_check_arithmetic(const struct call *call, const struct array *array);

/* Whether the two, of which either may be NULL, are the same bytes. If so, they stop counting as an
 * overlap. */
bool arrays_work_in_place(struct array *to, struct array *from);

/* Refuses an output that shares bytes with another array. */
gpc_status call_check_overlaps(const struct call *call);

static inline struct memory memory_in(const struct array *array)
{
    return array ? array->memory : NO_MEMORY;
}

#endif
