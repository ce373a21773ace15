/* What a kernel gives out: its attributes, parameters, occupancy and native handle. */
#include "core/kernel/kernel.h"
#include "core/kernel/module.h"

#include <gpucompute/kernel.h>
#include <string.h>

#define SAME_KIND(name) ((int)PARAM_##name == (int)GPC_PARAM_##name)
_Static_assert(SAME_KIND(UNKNOWN) && SAME_KIND(INTEGER) && SAME_KIND(FLOAT) && SAME_KIND(BYTES) &&
                   SAME_KIND(POINTER) && SAME_KIND(LOCAL) && SAME_KIND(IMAGE) && SAME_KIND(SAMPLER),
               "the kinds are given out, and stored in bundles, as they are");

#define SAME_QUALIFIER(name) ((int)PARAM_IS_##name == (int)GPC_QUALIFIER_##name)
_Static_assert(SAME_QUALIFIER(CONST) && SAME_QUALIFIER(VOLATILE) && SAME_QUALIFIER(RESTRICT) &&
                   SAME_QUALIFIER(CONSTANT),
               "so are the qualifiers of pointers");

/* Large enough to hide latency, and small enough for several groups to share a compute unit. */
#define USUAL_GROUP_SIZE 256

gpc_status gpc_kernel_query(gpc_kernel *kernel, gpc_kernel_info *info)
{
    API_ENTER();
    TRY(object_check(kernel, &kernel_type));
    const struct signature *signature = &kernel->signature;
    const struct kernel_attributes *attributes = &kernel->attributes;
    const struct device_description *device = &kernel->device->description;
    gpc_kernel_info whole = {
        .param_count = signature->flags & SIGNATURE_HAS_PARAMS ? signature->param_count
                                                               : GPC_PARAM_COUNT_UNKNOWN,
        .name = signature->name,
        .module = kernel->module,
        .local_memory = attributes->local_memory,
        .max_dynamic_local_memory = attributes->max_dynamic_local_memory,
        .private_memory = attributes->private_memory,
        .registers = attributes->registers,
        .max_group_size = attributes->max_group_size,
        .group_size_multiple = attributes->group_size_multiple,
        .attributes = signature->attributes ? signature->attributes : "",
        /* Intel's compiler chooses a size for each kernel. */
        .sub_group_size = device->target.family == TARGET_SPIRV || device->checks
                              ? attributes->group_size_multiple
                              : device->info.sub_group_size,
    };
    memcpy(whole.required_group_size, signature->required_group, sizeof whole.required_group_size);
    return api_write_info(info, &whole, sizeof whole);
}

gpc_status gpc_kernel_query_param(gpc_kernel *kernel, uint32_t index, gpc_param_info *info)
{
    API_ENTER();
    TRY(object_check(kernel, &kernel_type));
    const struct signature *signature = &kernel->signature;
    if (!(signature->flags & SIGNATURE_HAS_PARAMS))
        return error_set(GPC_ERROR_UNSUPPORTED,
                         "neither the binary nor the driver describes the parameters of %s",
                         signature->name);
    if (index >= signature->param_count)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "index is %u, and %s has %u parameters", index,
                         signature->name, signature->param_count);
    const struct param *param = &signature->params[index];
    gpc_param_info whole = {
        .kind = param->kind,
        .name = param->name ? param->name : "",
        .type = param->type ? param->type : "",
        .size = param->size,
        .read_only = param->read_only || param->is_cxx_const,
        .resolved_type = param->resolved_type,
        .scalar_type = scalar_name(param->data.scalar),
        .data_size = param->data.size,
        .alignment = param->data.alignment,
        .qualifiers = param->kind == PARAM_IMAGE ? 0 : param->qualifiers,
        .write_only = param->kind == PARAM_IMAGE && !param->read_only &&
                      !(param->qualifiers & PARAM_IS_READ_WRITE),
    };
    return api_write_info(info, &whole, sizeof whole);
}

static void estimate_occupancy(const gpc_kernel *kernel, size_t local_bytes,
                               gpc_occupancy_info *occupancy)
{
    const gpc_device_info *device = &kernel->device->description.info;
    const struct kernel_attributes *attributes = &kernel->attributes;
    if (!occupancy->group_size) {
        uint32_t size = (uint32_t)min_u64(USUAL_GROUP_SIZE, attributes->max_group_size);
        uint32_t multiple = attributes->group_size_multiple;
        occupancy->group_size = multiple && multiple < size ? size - size % multiple : size;
    }
    /* A CPU core runs one group at a time. */
    uint64_t groups =
        device->type == GPC_DEVICE_CPU ? 1 : attributes->max_group_size / occupancy->group_size;
    uint64_t local_memory = attributes->local_memory + local_bytes;
    if (local_memory)
        groups = min_u64(groups, device->local_memory_size / local_memory);
    occupancy->groups_per_unit = (uint32_t)groups;
}

gpc_status gpc_kernel_query_occupancy(gpc_kernel *kernel, uint32_t group_size, size_t local_bytes,
                                      gpc_occupancy_info *info)
{
    API_ENTER();
    TRY(object_check(kernel, &kernel_type));
    gpc_device *device = kernel->device;
    const struct module_slots *slots = module_slots_of(device);
    const uint32_t *required = kernel->signature.required_group;
    gpc_occupancy_info whole = {
        .group_size = group_size ? group_size : required[0] * required[1] * required[2],
    };
    bool fits = whole.group_size <= kernel->attributes.max_group_size &&
                local_bytes <= kernel->attributes.max_dynamic_local_memory;
    if (fits && slots->occupancy)
        TRY(device_result(device, slots->occupancy(device->native, kernel->native, local_bytes,
                                                   &whole.group_size, &whole.groups_per_unit)));
    else if (fits)
        estimate_occupancy(kernel, local_bytes, &whole);
    whole.groups = whole.groups_per_unit * device->description.info.compute_units;
    return api_write_info(info, &whole, sizeof whole);
}

gpc_status gpc_kernel_get_native(gpc_kernel *kernel, void **native)
{
    API_ENTER();
    REQUIRE_OUTPUT(native);
    TRY(object_check(kernel, &kernel_type));
    *native = module_slots_of(kernel->device)->get_native_kernel(kernel->native);
    return GPC_OK;
}
