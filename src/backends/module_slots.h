/* The part of the backend vtable that loads code and describes kernels. Any thread may call any
 * slot. The core has checked the arguments and the binary's structure, and destroys kernels before
 * their module, once no work uses them. */
#ifndef BACKENDS_MODULE_SLOTS_H
#define BACKENDS_MODULE_SLOTS_H

#include "base/binary.h"

#include <gpucompute/module.h>

struct native_device;
struct native_module;
struct native_kernel;

/* The formats that a device is given, by the family of its target:
 *   TARGET_NVIDIA  one cubin, PTX or fatbin   (src/compile has done any linking)
 *   TARGET_AMD     one code object            (likewise)
 *   TARGET_HOST    one shared object          (likewise)
 *   TARGET_SPIRV   SPIR-V or BINARY_NATIVE    (src/compile has set the specialisation constants)
 *   TARGET_OPENCL  OpenCL C, SPIR-V or BINARY_NATIVE; GPC_ERROR_UNSUPPORTED if the driver cannot
 * For the last two, `relocatable` inputs are to be linked with each other; otherwise there is one.
 * A BINARY_NATIVE is never relocatable. The binaries and options outlive the module. */
struct module_input {
    const struct binary *binary;
    const char *options; /* for the OpenCL driver's compiler, such as "-cl-mad-enable"; or "" */
};

struct module_load {
    const struct module_input *inputs;
    size_t input_count;
};

/* 0 where the driver does not say. */
struct kernel_attributes {
    uint32_t registers;
    uint32_t max_group_size; /* never 0 */
    uint32_t group_size_multiple;
    uint64_t local_memory; /* static */
    /* What a launch can add. Where going past 48 KiB must be asked for, create_kernel has asked. If
     * 0, the core takes the device's local memory less `local_memory`. */
    uint64_t max_dynamic_local_memory;
    uint64_t private_memory;
};

/* Gets each symbol in turn. A failure ends the walk and is its result. */
typedef gpc_status symbol_visitor(void *state, const char *symbol);

struct module_slots {
    /* A source or link that fails is GPC_ERROR_BUILD, with the driver's whole log as the error
     * text; a binary that is refused is GPC_ERROR_INVALID_BINARY. On success `*log`, which starts
     * NULL, may be set to warnings for the caller to free. */
    gpc_status (*load)(struct native_device *device, const struct module_load *load,
                       struct native_module **module, char **log);
    void (*unload)(struct native_device *device, struct native_module *module);

    /* Optional. Compiles one relocatable OpenCL C input only to report as `load` does. */
    gpc_status (*check_source)(struct native_device *device, const struct module_input *input,
                               char **log);

    /* Optional. Used when the binary has no signatures: always for BINARY_NATIVE and compressed
     * fatbins, and sometimes for OpenCL C. */
    gpc_status (*list_kernels)(struct native_device *device, struct native_module *module,
                               symbol_visitor *visit, void *state);

    /* Optional. GPC_ERROR_NOT_FOUND if there is no such variable. */
    gpc_status (*find_global)(struct native_device *device, struct native_module *module,
                              const char *symbol, void **address, size_t *size);

    /* Optional. The driver's own binary, which `load` takes back as BINARY_NATIVE; the caller frees
     * `*code`. Without this slot the loaded binary is the native one. */
    gpc_status (*get_binary)(struct native_device *device, struct native_module *module,
                             void **code, size_t *size);

    /* Finds `signature->symbol`, else GPC_ERROR_NOT_FOUND. The signature outlives the kernel, and
     * gains only its parameters' types after this call, in which the backend adds what the driver
     * knows and it lacks: `params` (from calloc; then set SIGNATURE_HAS_PARAMS) and
     * `required_group`. The caller clears the signature, after a failure too. `attributes` starts
     * zeroed. */
    gpc_status (*create_kernel)(struct native_device *device, struct native_module *module,
                                struct signature *signature, struct native_kernel **kernel,
                                struct kernel_attributes *attributes);
    void (*destroy_kernel)(struct native_device *device, struct native_kernel *kernel);
    /* Optional. Is given a new kernel, and never GPC_PREFER_NEITHER. */
    gpc_status (*prefer_cache)(struct native_device *device, struct native_kernel *kernel,
                               gpc_cache_preference preference);

    /* Optional. How many groups one compute unit runs at once. If `*group_size` is 0, first sets
     * it to the best size. */
    gpc_status (*occupancy)(struct native_device *device, struct native_kernel *kernel,
                            size_t local_bytes, uint32_t *group_size, uint32_t *groups_per_unit);

    /* The driver's own handles. Unloading or destroying a wrapper leaves the handle alone unless it
     * is `owned`, and one handle may be wrapped twice. `wrap_kernel` treats `signature`, whose
     * symbol means nothing, and `attributes` as `create_kernel` does. */
    void *(*get_native)(struct native_module *module);
    void *(*get_native_kernel)(struct native_kernel *kernel);
    gpc_status (*wrap)(struct native_device *device, void *native, bool owned,
                       struct native_module **module);
    gpc_status (*wrap_kernel)(struct native_device *device, void *native, bool owned,
                              struct signature *signature, struct native_kernel **kernel,
                              struct kernel_attributes *attributes);
};

#endif
