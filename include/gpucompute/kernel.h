/* Kernels: the entry points of a module. A kernel holds no arguments and never changes, so any
 * number of threads may launch it at once. */
#ifndef GPUCOMPUTE_KERNEL_H
#define GPUCOMPUTE_KERNEL_H

#include <gpucompute/module.h>

/* `name` is one of the module's kernel names or name expressions. Some drivers load the code only
 * now, and wait for the kernels that are running. The kernel keeps its module alive. */
GPC_API gpc_status gpc_kernel_create(gpc_module *module, const char *name, gpc_kernel **kernel);

typedef struct gpc_kernel_desc {
    uint32_t struct_size;
    /* A hint, in place of the module's. Drivers keep one for each function, so two handles of one
     * module's kernel share the latest. */
    gpc_cache_preference cache_preference;
    const char *name;
} gpc_kernel_desc;
#define GPC_KERNEL_DESC(...) GPC_SIZED_(gpc_kernel_desc, __VA_ARGS__)

/* As gpc_kernel_create(), with settings of the kernel's own. */
GPC_API gpc_status gpc_kernel_create_with(gpc_module *module, const gpc_kernel_desc *desc,
                                          gpc_kernel **kernel);

GPC_API void gpc_kernel_retain(gpc_kernel *kernel);
GPC_API void gpc_kernel_release(gpc_kernel *kernel);

/* Has the context keep the kernel until it ends. The handle then stays valid with no reference, so
 * a library can cache kernels without keeping their context alive. The caller still releases its
 * own reference. It cannot be undone, and a second call changes nothing. */
GPC_API gpc_status gpc_kernel_keep(gpc_kernel *kernel);

/* The `param_count` of a kernel whose binary and driver do not describe its parameters. */
#define GPC_PARAM_COUNT_UNKNOWN UINT32_MAX

/* Its pointers are borrowed, and valid for as long as the kernel is. A figure that the driver does
 * not give is 0. */
typedef struct gpc_kernel_info {
    uint32_t struct_size;
    uint32_t param_count;
    const char *name;
    gpc_module *module;
    uint64_t local_memory;             /* bytes a group, as the kernel itself declares */
    uint64_t max_dynamic_local_memory; /* bytes a group that a launch may add to that */
    uint64_t private_memory;           /* bytes an item, outside registers */
    uint32_t registers;                /* an item */
    uint32_t max_group_size;           /* in items */
    uint32_t group_size_multiple;      /* groups run best at a multiple of this */
    uint32_t required_group_size[3];   /* zeros if any size will do */
    /* Those of OpenCL C that describe its groups, such as "work_group_size_hint(64,1,1)
     * vec_type_hint(float4)". Empty if it has none, or if the library did not read its source. */
    const char *attributes;
    uint32_t sub_group_size; /* in items */
    uint32_t reserved;
} gpc_kernel_info;
#define GPC_KERNEL_INFO() GPC_SIZED_(gpc_kernel_info, )

GPC_API gpc_status gpc_kernel_query(gpc_kernel *kernel, gpc_kernel_info *info);

typedef uint32_t gpc_param_kind;
enum {
    GPC_PARAM_UNKNOWN = 0, /* a value or a pointer: only the size is checked */
    GPC_PARAM_INTEGER = 1,
    GPC_PARAM_FLOAT = 2,
    GPC_PARAM_BYTES = 3,   /* a struct, union or vector */
    GPC_PARAM_POINTER = 4, /* takes a pointer or a buffer */
    GPC_PARAM_LOCAL = 5,
    GPC_PARAM_IMAGE = 6,
    GPC_PARAM_SAMPLER = 7,
};

/* Bits of gpc_param_info.qualifiers: how OpenCL C declares a pointer or what it points to. */
enum {
    GPC_QUALIFIER_CONST = 1 << 0,
    GPC_QUALIFIER_VOLATILE = 1 << 1,
    GPC_QUALIFIER_RESTRICT = 1 << 2,
    GPC_QUALIFIER_CONSTANT = 1 << 3, /* the address space */
};

/* Its strings are valid for as long as the kernel is, and are empty where nothing is known. */
typedef struct gpc_param_info {
    uint32_t struct_size;
    gpc_param_kind kind;
    const char *name;
    const char *type;
    uint32_t size;      /* of a value, in bytes; 0 if unknown */
    uint32_t read_only; /* 1 for a const or constant pointer and a read_only image */
    /* The type with every typedef seen through, in OpenCL C's names and with no qualifier: "uint",
     * "float4 *", "struct" (also for a union) or "void *". A pointer to an array is one to its
     * element, and a pointer to a pointer is "ulong *". An image is "image2d_t" or the like.
     * SPIR-V's integers count as signed unless it names them. */
    const char *resolved_type;
    /* The next three are of the value, or of what the pointer points to. */
    const char *scalar_type; /* of every number in it, such as "float"; empty if they differ */
    uint32_t data_size;      /* in bytes; 0 if unknown */
    uint32_t alignment;      /* that a pointer argument must have; 0 if unknown */
    uint32_t qualifiers;     /* also those that a typedef adds; 0 if unknown */
    uint32_t write_only;     /* 1 for a write_only image */
} gpc_param_info;
#define GPC_PARAM_INFO() GPC_SIZED_(gpc_param_info, )

GPC_API gpc_status gpc_kernel_query_param(gpc_kernel *kernel, uint32_t index, gpc_param_info *info);

typedef struct gpc_occupancy_info {
    uint32_t struct_size;
    uint32_t group_size; /* in items: the one that was asked about, or the suggested one */
    /* How many such groups one compute unit runs at once. An estimate from the device's limits
     * where the driver cannot tell; 0 if the group does not fit. */
    uint32_t groups_per_unit;
    uint32_t groups; /* on the whole device, which is the most that a cooperative launch can have */
} gpc_occupancy_info;
#define GPC_OCCUPANCY_INFO() GPC_SIZED_(gpc_occupancy_info, )

/* How well groups of `group_size` items, each with `local_bytes` of dynamic local memory, fill the
 * device. A `group_size` of 0 asks for the size that fills it best. */
GPC_API gpc_status gpc_kernel_query_occupancy(gpc_kernel *kernel, uint32_t group_size,
                                              size_t local_bytes, gpc_occupancy_info *info);

/* Gives the CUfunction, hipFunction_t, ze_kernel_handle_t or cl_kernel, which is borrowed. The last
 * two hold arguments, so they are not to be used while another thread may launch the kernel. One
 * that was translated from OpenCL C takes its arguments in the library's own way. */
GPC_API gpc_status gpc_kernel_get_native(gpc_kernel *kernel, void **native);

/* Makes a kernel, with no module, from such a handle of the device's native context. Its arguments
 * are checked as far as the driver describes them. */
GPC_API gpc_status gpc_kernel_wrap(gpc_device *device, void *native, gpc_ownership ownership,
                                   gpc_kernel **kernel);

#endif
