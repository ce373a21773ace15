/* The objects that PoCL stands behind. */
#ifndef TESTS_LEVEL_ZERO_DRIVER_POCL_H
#define TESTS_LEVEL_ZERO_DRIVER_POCL_H

#include "engine.h"

#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

struct pocl {
    cl_device_id device;
    cl_context context;
    /* Held from setting a cl_kernel's arguments until it is enqueued. */
    pthread_mutex_t lock;
};

struct image {
    struct object object;
    const struct device *device;
    cl_mem memory;
    size_t size[3], texel_size;
    bool writable;
};

struct sampler {
    struct object object;
    cl_sampler sampler;
};

struct bytes {
    char *data; /* followed by a NUL */
    size_t size;
};

struct global {
    struct global *next;
    uint32_t id;
    struct memory *memory;
};

struct module {
    struct object object;
    const struct device *device;
    struct bytes spirv;
    cl_program program;
    struct bytes names;     /* of its kernels, each ended by a NUL */
    struct global *globals; /* that have been asked for */
};

enum argument_kind {
    ARGUMENT_VALUE,
    ARGUMENT_POINTER,
    ARGUMENT_LOCAL,
    ARGUMENT_IMAGE,
    ARGUMENT_SAMPLER,
};

struct argument {
    enum argument_kind kind;
    bool written; /* an image that the kernel writes */
    size_t size;  /* 0 until it is set */
    void *value;
};

struct kernel {
    struct object object;
    cl_kernel kernel;
    size_t required_group[3], group[3], offset[3];
    cl_ulong local_memory;
    ze_kernel_indirect_access_flags_t indirect;
    cl_uint argument_count;
    struct argument *arguments;
};

/* pocl.c */
struct pocl *pocl(void);
/* The calling thread's own queue. */
cl_command_queue pocl_queue(void);
#define POCL(call) pocl_check(call, #call)
void pocl_check(cl_int result, const char *call);

/* spirv.c. These need no lock. On failure `log` says why. */
bool spirv_link(const ze_module_program_exp_desc_t *inputs, struct bytes *linked,
                struct bytes *log);
cl_program spirv_build(const struct bytes *spirv, struct bytes *log);
struct bytes bytes_copy(const void *data, size_t size);

#endif
