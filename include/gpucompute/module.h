/* Modules: device code, built from source or loaded from a binary. */
#ifndef GPUCOMPUTE_MODULE_H
#define GPUCOMPUTE_MODULE_H

#include <gpucompute/base.h>

/* The language of a source. Binaries, PTX and bundles are always known by their content. */
typedef uint32_t gpc_language;
enum {
    /* By the name's extension (.cl, .cu, .hip); failing that, C++ if the code uses __global__ or
     * __device__ and no OpenCL C keyword, else OpenCL C. */
    GPC_LANGUAGE_DETECT = 0,
    GPC_LANGUAGE_OPENCL_C = 1, /* version 1.2, for every device */
    GPC_LANGUAGE_CXX = 2,      /* CUDA C++ on NVIDIA, AMD or the CPU; HIP C++ on AMD */
};

/* How to split on-chip memory, on a device that shares it between the cache and local memory. */
typedef uint32_t gpc_cache_preference;
enum {
    GPC_PREFER_NEITHER = 0,
    GPC_PREFER_LOCAL_MEMORY = 1,
    GPC_PREFER_CACHE = 2,
    GPC_PREFER_EQUAL = 3,
};

enum {
    /* Compile only. The module is an input to gpc_module_link() and has no kernels to run. */
    GPC_MODULE_RELOCATABLE = 1 << 0,
    /* Neither read nor write the disk cache. */
    GPC_MODULE_NO_CACHE = 1 << 1,
};

/* A file for #include, held in memory. This struct never changes. */
typedef struct gpc_header {
    const char *name;
    const char *text; /* ends with a NUL */
} gpc_header;

/* The value of a SPIR-V specialisation constant. This struct never changes. */
typedef struct gpc_constant {
    uint32_t id;
    uint32_t size; /* must be that of the constant; 1 for a bool */
    const void *value;
} gpc_constant;

typedef struct gpc_module_desc {
    uint32_t struct_size;
    uint32_t flags;
    /* Source, a binary or a bundle. If NULL, the file `path` is read instead. */
    const void *code;
    size_t size; /* of `code`; 0 if it is text that ends with a NUL */
    /* Names the code in diagnostics, and #include "..." looks in its folder. */
    const char *path;
    /* For the compiler, split into words as a POSIX shell would, with no expansion:
     * "-D N=4 -I 'my headers'". Code that is already compiled ignores them. */
    const char *options;
    const gpc_header *headers; /* found ahead of any file on disk */
    size_t header_count;
    /* C++ expressions such as "scale<float>" that name kernels or variables. Each is instantiated,
     * and is then a name for gpc_kernel_create() or gpc_module_find_global(). */
    const char *const *name_expressions;
    size_t name_expression_count;
    const gpc_constant *constants;
    size_t constant_count;
    gpc_language language;
    gpc_cache_preference cache_preference; /* for all of the module's kernels */
} gpc_module_desc;
#define GPC_MODULE_DESC(...) GPC_SIZED_(gpc_module_desc, __VA_ARGS__)

/* Builds or loads code for a device. Blocks while it compiles, and some drivers also wait for the
 * kernels that are running. After GPC_ERROR_BUILD, gpc_last_error() holds the whole log. */
GPC_API gpc_status gpc_module_create(gpc_device *device, const gpc_module_desc *desc,
                                     gpc_module **module);

/* Links relocatable modules of one device into a module that can run, which takes the first one's
 * cache preference. Blocks as gpc_module_create() does. The inputs may be linked again. */
GPC_API gpc_status gpc_module_link(gpc_module *const *inputs, size_t count, gpc_module **module);

GPC_API void gpc_module_retain(gpc_module *module);
GPC_API void gpc_module_release(gpc_module *module);

/* Its pointers are borrowed, and valid for as long as the module is. */
typedef struct gpc_module_info {
    uint32_t struct_size;
    uint32_t flags;
    gpc_device *device;
    const char *log;                 /* the compiler's warnings; may be empty, and is never NULL */
    const char *const *kernel_names; /* in strcmp order */
    uint32_t kernel_count;
    uint32_t from_cache; /* 1 if the disk cache held the binary */
    /* The bytes of OpenCL C's program-scope and static variables in global memory; 0 if the
     * library did not read the source. */
    uint64_t variable_size;
} gpc_module_info;
#define GPC_MODULE_INFO() GPC_SIZED_(gpc_module_info, )

GPC_API gpc_status gpc_module_query(gpc_module *module, gpc_module_info *info);

/* Gives the address in device memory of a program-scope variable, for copies, fills and kernel
 * arguments. The module must outlive the commands that use it. `size` may be NULL. */
GPC_API gpc_status gpc_module_find_global(gpc_module *module, const char *name, void **address,
                                          size_t *size);

typedef uint32_t gpc_binary_kind;
enum {
    /* A bundle for this one device, which gpc_module_create() turns back into an equal module. */
    GPC_BINARY_BUNDLE = 0,
    /* The vendor's own format, for the vendor's tools. It lacks what the library knows of the
     * kernels, such as how those translated from OpenCL C take their arguments. The host
     * backend has no such format, and gives a bundle. */
    GPC_BINARY_NATIVE = 1,
};

/* Gives the built code, which is valid for as long as the module is. May block while the driver
 * finishes compiling. */
GPC_API gpc_status gpc_module_get_binary(gpc_module *module, gpc_binary_kind kind,
                                         const void **data, size_t *size);

/* Gives the CUmodule, hipModule_t, ze_module_handle_t or cl_program, which is borrowed. */
GPC_API gpc_status gpc_module_get_native(gpc_module *module, void **native);

/* Makes a module from such a handle, which is built and belongs to the device's native context. */
GPC_API gpc_status gpc_module_wrap(gpc_device *device, void *native, gpc_ownership ownership,
                                   gpc_module **module);

#endif
