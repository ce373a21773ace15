/* Device code and what is known about it: what src/compile makes and a backend loads. */
#ifndef BASE_BINARY_H
#define BASE_BINARY_H

#include "base/data_type.h"

enum target_family {
    TARGET_NVIDIA, /* cubin, PTX and fatbin */
    TARGET_AMD,    /* code objects */
    TARGET_SPIRV,  /* SPIR-V, and the driver's own binaries */
    TARGET_OPENCL, /* the driver compiles OpenCL C itself */
    TARGET_HOST,   /* shared objects for this process, as host_kernel.h describes */
};

/* What code must be built for to run on a device. */
struct target {
    enum target_family family;
    char architecture[64];   /* "sm_90", "gfx90a:xnack-", an Intel GPU's "0x56a0", or empty */
    uint32_t driver_version; /* NVIDIA: as cuDriverGetVersion gives it; 0 for any driver */
    bool fp16, fp64, images, sub_groups;
};

enum binary_format {
    BINARY_CUBIN,
    BINARY_PTX,
    BINARY_FATBIN,
    BINARY_CODE_OBJECT,
    BINARY_SPIRV,
    BINARY_OPENCL_C, /* source, for TARGET_OPENCL */
    BINARY_NATIVE,   /* whatever a Level Zero or OpenCL driver gave out */
    BINARY_HOST,     /* a shared object, or an object file if it is relocatable */
};

enum param_kind {
    PARAM_UNKNOWN, /* a value or a pointer: only the size can be checked */
    PARAM_INTEGER,
    PARAM_FLOAT,
    PARAM_BYTES, /* a struct, union or vector */
    PARAM_POINTER,
    PARAM_LOCAL,
    PARAM_IMAGE,
    PARAM_SAMPLER,
};

/* How OpenCL C declares a pointer, what it points to, or an image. Bundles store these values. */
enum {
    PARAM_IS_CONST = 1 << 0,
    PARAM_IS_VOLATILE = 1 << 1,
    PARAM_IS_RESTRICT = 1 << 2,
    PARAM_IS_CONSTANT = 1 << 3,   /* the address space */
    PARAM_IS_READ_WRITE = 1 << 4, /* of an image */
};

struct param {
    enum param_kind kind;
    uint32_t size;  /* of a value, in bytes; 0 if unknown */
    bool read_only; /* a const or constant pointer, or a read_only image */
    char *name;     /* NULL if unknown */
    char *type;     /* as the source spells it; NULL if unknown */
    /* Of the value, or of what the pointer points to. */
    struct data_type data;
    /* Its C++ type is a pointer, though its kind is PARAM_UNKNOWN: see param_learn_type(). */
    bool is_cxx_pointer;
    /* It points to const. C++ may cast that away, so a buffer still counts as written. */
    bool is_cxx_const;
    uint32_t qualifiers;                     /* PARAM_IS_ bits */
    char resolved_type[DATA_TYPE_NAME_SIZE]; /* set by signature_infer_types() */
};

static inline bool param_is_pointer(const struct param *param)
{
    return param->kind == PARAM_POINTER || param->is_cxx_pointer;
}

/* What an address given for the parameter must be a multiple of; 1 if any will do. */
static inline uint32_t param_alignment(const struct param *param)
{
    return param_is_pointer(param) && param->data.alignment ? param->data.alignment : 1;
}

/* Whether what the binary says of a parameter allows it to have this C++ type. */
bool param_may_have_type(const struct param *param, struct data_type data, bool is_pointer);

/* Adds a parameter's C++ type to what its binary says. Where the binary does not tell a pointer
 * from a 64-bit integer, the kind stays unknown, since CUDA's own API keeps addresses in those. */
void param_learn_type(struct param *param, struct data_type data, bool is_pointer, bool is_const);

enum {
    /* Takes its arguments as base/portable.h describes. */
    SIGNATURE_PORTABLE = 1 << 0,
    /* Cannot observe its work-group, and items outside the range return at once, so the range may
     * be rounded up to whole groups. */
    SIGNATURE_GUARDED = 1 << 1,
    /* Waits for the kernel before it ahead of any memory access or return, so it may be launched
     * while that one still runs. */
    SIGNATURE_EARLY_START = 1 << 2,
    /* `params` is the whole list. Without this, nothing is known of the parameters. */
    SIGNATURE_HAS_PARAMS = 1 << 3,
    /* Of a portable kernel: it can write to an image that has an address and no surface. */
    SIGNATURE_IMAGE_VIEWS = 1 << 6,
    /* Its code sets a cluster size, which only the driver checks launches against. A backend finds
     * this out when it makes the kernel, so no binary has the flag. */
    SIGNATURE_OWN_CLUSTERS = 1 << 7,
};

/* Owns its strings and `params`. */
struct signature {
    char *name;       /* as the user asks for it */
    char *symbol;     /* as the driver knows it */
    char *attributes; /* as gpc_kernel_info gives them; NULL if there are none */
    uint32_t flags;
    uint32_t required_group[3]; /* zeros if any size will do */
    uint32_t param_count;       /* without the struct portable_launch */
    struct param *params;
    uint64_t stack_size; /* in a BINARY_HOST: the frame of the kernel's own function */
};

/* Owns all that it points to. `code` is followed by a NUL that `size` does not count. */
struct binary {
    enum binary_format format;
    bool relocatable; /* must be linked before it can run */
    void *code;
    size_t size;
    uint32_t signature_count; /* 0 if only the driver can tell */
    struct signature *signatures;
    uint64_t stack_size;    /* of a BINARY_HOST: the frames of all functions that are not kernels */
    uint64_t variable_size; /* as gpc_module_info gives it */
};

/* These free the contents and leave the struct zeroed. */
void signature_clear(struct signature *signature);
void binary_clear(struct binary *binary);

#endif
