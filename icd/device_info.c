/* clGetDeviceInfo. Most answers are numbers, which come from tables. */
#include "device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Later than the headers that some systems have. */
#define DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES 0x4231
#define DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES 0x4232
#define DEVICE_HALF_FP_ATOMIC_CAPABILITIES 0x4233
#define FP_ATOMIC_ADD_MIN_MAX 0x60006 /* in global and in local memory */
/* NVIDIA's own headers have these. */
#define DEVICE_ASYNC_ENGINE_COUNT_NV 0x4007
#define DEVICE_PCI_BUS_ID_NV 0x4008
#define DEVICE_PCI_SLOT_ID_NV 0x4009
#define DEVICE_PCI_DOMAIN_ID_NV 0x400A

/* Programs fill as much constant memory as they are told of, and on a CPU that would be all. */
#define CONSTANT_BUFFER_LIMIT (4 << 20)

struct number {
    cl_device_info name;
    size_t size;
    uint64_t value;
};
#define UINT(name, value)                                                                          \
    {                                                                                              \
        name, sizeof(cl_uint), value                                                               \
    }
#define ULONG(name, value)                                                                         \
    {                                                                                              \
        name, sizeof(cl_ulong), value                                                              \
    }
#define SIZE(name, value)                                                                          \
    {                                                                                              \
        name, sizeof(size_t), value                                                                \
    }

#define FIND(numbers, name, found) find(numbers, COUNT_OF(numbers), name, found)

static bool find(const struct number *numbers, size_t count, cl_device_info name,
                 struct number *found)
{
    for (size_t i = 0; i < count; i++) {
        *found = numbers[i];
        if (found->name == name)
            return true;
    }
    return false;
}

/* Programs declare arrays as large as they are told of. On NVIDIA those may have 48 KiB, and only a
 * kernel's arguments can have more. */
static uint64_t local_memory_size(const gpc_device_info *info)
{
    bool is_nvidia = strncmp(info->architecture, "sm_", 3) == 0;
    return is_nvidia ? MIN(info->local_memory_size, 48 << 10) : info->local_memory_size;
}

static cl_device_fp_config fp_config(uint32_t arithmetic)
{
    return (arithmetic & GPC_FLOAT_SUBNORMALS ? CL_FP_DENORM : 0) |
           (arithmetic & GPC_FLOAT_INFINITIES ? CL_FP_INF_NAN : 0) |
           (arithmetic & GPC_FLOAT_ROUNDS_TO_NEAREST ? CL_FP_ROUND_TO_NEAREST : 0) |
           (arithmetic & GPC_FLOAT_DIRECTED_ROUNDING ? CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF
                                                     : 0) |
           (arithmetic & GPC_FLOAT_FUSED_MULTIPLY_ADD ? CL_FP_FMA : 0);
}

/* A compiler spreads a vector register over work-items, so kernels are best written in scalars. */
#define WIDTHS(type, size, present)                                                                \
    UINT(CL_DEVICE_PREFERRED_VECTOR_WIDTH_##type, present),                                        \
        UINT(CL_DEVICE_NATIVE_VECTOR_WIDTH_##type,                                                 \
             (present) ? MAX(MIN(info->vector_size / (size), 16), 1) : 0)

static bool find_of_arithmetic(cl_device_id device, cl_device_info name, struct number *found)
{
    const gpc_device_info *info = device->info;
    bool exact = info->float_arithmetic & GPC_FLOAT_EXACT_DIVISION;
    const struct number numbers[] = {
        WIDTHS(CHAR, 1, true),
        WIDTHS(SHORT, 2, true),
        WIDTHS(INT, 4, true),
        WIDTHS(LONG, 8, true),
        WIDTHS(HALF, 2, device_can(device, GPC_CAN_FP16)),
        WIDTHS(FLOAT, 4, true),
        WIDTHS(DOUBLE, 8, device_can(device, GPC_CAN_FP64)),
        ULONG(CL_DEVICE_HALF_FP_CONFIG, fp_config(info->half_arithmetic)),
        ULONG(CL_DEVICE_SINGLE_FP_CONFIG, fp_config(info->float_arithmetic) |
                                              (exact ? CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT : 0)),
        ULONG(CL_DEVICE_DOUBLE_FP_CONFIG, fp_config(info->double_arithmetic)),
    };
    return FIND(numbers, name, found);
}

static bool find_of_execution(cl_device_id device, cl_device_info name, struct number *found)
{
    const gpc_device_info *info = device->info;
    const struct number numbers[] = {
        ULONG(CL_DEVICE_TYPE, device_type(device)),
        UINT(CL_DEVICE_VENDOR_ID, info->vendor_id),
        UINT(CL_DEVICE_NUMERIC_VERSION, OPENCL_VERSION),
        UINT(CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR, CL_MAKE_VERSION(1, 2, 0)),
        UINT(CL_DEVICE_REFERENCE_COUNT, object_users(device)),
        UINT(CL_DEVICE_AVAILABLE, info->compute_mode != GPC_COMPUTE_PROHIBITED),
        UINT(CL_DEVICE_COMPILER_AVAILABLE, true),
        UINT(CL_DEVICE_LINKER_AVAILABLE, true),
        UINT(CL_DEVICE_MAX_COMPUTE_UNITS, info->compute_units),
        UINT(CL_DEVICE_MAX_CLOCK_FREQUENCY, info->clock_mhz),
        UINT(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, 3),
        SIZE(CL_DEVICE_MAX_WORK_GROUP_SIZE, info->max_group_items),
        SIZE(CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, MAX(info->sub_group_size, 1)),
        UINT(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, false),
        SIZE(CL_DEVICE_MAX_PARAMETER_SIZE, info->max_argument_size),
        SIZE(CL_DEVICE_PRINTF_BUFFER_SIZE, 1 << 20),
        SIZE(CL_DEVICE_PROFILING_TIMER_RESOLUTION, MAX(info->timer_resolution_ns, 1)),
        ULONG(CL_DEVICE_EXECUTION_CAPABILITIES, CL_EXEC_KERNEL),
        ULONG(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES,
              CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE),
        UINT(CL_DEVICE_PREFERRED_INTEROP_USER_SYNC, true),
        UINT(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, device_part_limit(device)),
        ULONG(CL_DEVICE_PARTITION_AFFINITY_DOMAIN, 0),
        SIZE(CL_DEVICE_PARTITION_PROPERTIES,
             device_part_limit(device) ? CL_DEVICE_PARTITION_EQUALLY : 0),

        ULONG(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, 0),
        ULONG(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, 0),
        UINT(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, 0),
        UINT(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, 0),
        UINT(CL_DEVICE_MAX_ON_DEVICE_QUEUES, 0),
        UINT(CL_DEVICE_MAX_ON_DEVICE_EVENTS, 0),
        UINT(CL_DEVICE_PIPE_SUPPORT, false),
        UINT(CL_DEVICE_MAX_PIPE_ARGS, 0),
        UINT(CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, 0),
        UINT(CL_DEVICE_PIPE_MAX_PACKET_SIZE, 0),
    };
    return FIND(numbers, name, found);
}

static bool find_of_memory(cl_device_id device, cl_device_info name, struct number *found)
{
    const gpc_device_info *info = device->info;
    const struct number numbers[] = {
        UINT(CL_DEVICE_ADDRESS_BITS, 8 * sizeof(void *)),
        UINT(CL_DEVICE_ENDIAN_LITTLE, true),
        ULONG(CL_DEVICE_GLOBAL_MEM_SIZE, info->memory_size),
        ULONG(CL_DEVICE_MAX_MEM_ALLOC_SIZE, info->max_allocation),
        UINT(CL_DEVICE_MEM_BASE_ADDR_ALIGN, 8 * BASE_ALIGNMENT),
        UINT(CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, BASE_ALIGNMENT),
        UINT(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, info->cache_size ? CL_READ_WRITE_CACHE : CL_NONE),
        ULONG(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, info->cache_size),
        UINT(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, info->cache_line_size),
        ULONG(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE,
              MIN(info->constant_memory_size, CONSTANT_BUFFER_LIMIT)),
        UINT(CL_DEVICE_MAX_CONSTANT_ARGS, info->max_constant_args),
        UINT(CL_DEVICE_LOCAL_MEM_TYPE, info->type == GPC_DEVICE_CPU ? CL_GLOBAL : CL_LOCAL),
        ULONG(CL_DEVICE_LOCAL_MEM_SIZE, local_memory_size(info)),
        UINT(CL_DEVICE_ERROR_CORRECTION_SUPPORT, device_can(device, GPC_CAN_ECC)),
        UINT(CL_DEVICE_HOST_UNIFIED_MEMORY, device_can(device, GPC_CAN_UNIFIED_MEMORY)),
        ULONG(CL_DEVICE_SVM_CAPABILITIES,
              device_has_svm(device) ? CL_DEVICE_SVM_COARSE_GRAIN_BUFFER : 0),
        UINT(CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, 0),
        UINT(CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, 0),
        UINT(CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT, 0),
    };
    return FIND(numbers, name, found);
}

static bool find_of_images(cl_device_id device, cl_device_info name, struct number *found)
{
    const gpc_device_info *info = device->info;
    const struct number numbers[] = {
        UINT(CL_DEVICE_IMAGE_SUPPORT, true),
        UINT(CL_DEVICE_MAX_READ_IMAGE_ARGS, info->max_read_image_args),
        UINT(CL_DEVICE_MAX_WRITE_IMAGE_ARGS, info->max_write_image_args),
        UINT(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS,
             device_has(device, "__opencl_c_read_write_images") ? info->max_write_image_args : 0),
        UINT(CL_DEVICE_MAX_SAMPLERS, info->max_sampler_args),
        /* OpenCL has one limit for the width of 1D and 2D images. */
        SIZE(CL_DEVICE_IMAGE2D_MAX_WIDTH, MIN(info->max_image_1d, info->max_image_2d[0])),
        SIZE(CL_DEVICE_IMAGE2D_MAX_HEIGHT, info->max_image_2d[1]),
        SIZE(CL_DEVICE_IMAGE3D_MAX_WIDTH, info->max_image_3d[0]),
        SIZE(CL_DEVICE_IMAGE3D_MAX_HEIGHT, info->max_image_3d[1]),
        SIZE(CL_DEVICE_IMAGE3D_MAX_DEPTH, info->max_image_3d[2]),
        SIZE(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, info->max_image_buffer),
        SIZE(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, info->max_image_layers),
        /* Any pitch works, but with this one no device has to copy the texels. */
        UINT(CL_DEVICE_IMAGE_PITCH_ALIGNMENT, 32),
        UINT(CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, BASE_ALIGNMENT),
    };
    if (!FIND(numbers, name, found))
        return false;
    if (!device_can(device, GPC_CAN_IMAGES))
        found->value = 0;
    return true;
}

static uint64_t if_has(cl_device_id device, const char *feature, uint64_t value)
{
    return device_has(device, feature) ? value : 0;
}

static bool find_of_language(cl_device_id device, cl_device_info name, struct number *found)
{
    const gpc_device_info *info = device->info;
    uint64_t atomics =
        CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
        if_has(device, "__opencl_c_atomic_order_acq_rel", CL_DEVICE_ATOMIC_ORDER_ACQ_REL) |
        if_has(device, "__opencl_c_atomic_order_seq_cst", CL_DEVICE_ATOMIC_ORDER_SEQ_CST) |
        if_has(device, "__opencl_c_atomic_scope_device", CL_DEVICE_ATOMIC_SCOPE_DEVICE) |
        if_has(device, "__opencl_c_atomic_scope_all_devices", CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES);
    uint64_t variables = if_has(device, "__opencl_c_program_scope_global_variables", 64 << 10);
    const struct number numbers[] = {
        ULONG(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, atomics),
        ULONG(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, atomics | CL_DEVICE_ATOMIC_ORDER_ACQ_REL),
        SIZE(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, variables),
        SIZE(CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, variables),
        UINT(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT,
             device_has(device, "__opencl_c_generic_address_space")),
        UINT(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT,
             device_has(device, "__opencl_c_work_group_collective_functions")),
        UINT(CL_DEVICE_MAX_NUM_SUB_GROUPS,
             if_has(device, "__opencl_c_subgroups",
                    info->max_group_items / MAX(info->sub_group_size, 1))),
        UINT(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS,
             device_has(device, "cl_khr_subgroups")),
        ULONG(CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR,
              if_has(device, "cl_khr_integer_dot_product",
                     CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR |
                         CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR)),
        ULONG(DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES,
              if_has(device, "__opencl_c_ext_fp32_global_atomic_add", FP_ATOMIC_ADD_MIN_MAX)),
        ULONG(DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES,
              if_has(device, "__opencl_c_ext_fp64_global_atomic_add", FP_ATOMIC_ADD_MIN_MAX)),
        ULONG(DEVICE_HALF_FP_ATOMIC_CAPABILITIES, 0),
        UINT(CL_DEVICE_LUID_VALID_KHR, false),
        ULONG(CL_DEVICE_LUID_KHR, 0),
        UINT(CL_DEVICE_NODE_MASK_KHR, 0),
    };
    return FIND(numbers, name, found);
}

/* From an address such as "0000:3b:00.0". */
static cl_device_pci_bus_info_khr pci_address_of(cl_device_id device)
{
    cl_uint fields[4];
    char *text = device->info->pci_address;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        fields[i] = (cl_uint)strtoul(text + (i && *text), &text, 16);
    return (cl_device_pci_bus_info_khr){fields[0], fields[1], fields[2], fields[3]};
}

/* cl_nv_device_attribute_query, from which programs choose their code for an NVIDIA GPU. */
static bool find_of_nvidia(cl_device_id device, cl_device_info name, struct number *found)
{
    const gpc_device_info *info = device->info;
    if (strncmp(info->architecture, "sm_", 3) != 0)
        return false;
    unsigned long capability = strtoul(info->architecture + 3, NULL, 10);
    cl_device_pci_bus_info_khr pci = pci_address_of(device);
    const struct number numbers[] = {
        UINT(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, capability / 10),
        UINT(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, capability % 10),
        UINT(CL_DEVICE_REGISTERS_PER_BLOCK_NV, info->registers_per_unit),
        UINT(CL_DEVICE_WARP_SIZE_NV, info->sub_group_size),
        UINT(CL_DEVICE_GPU_OVERLAP_NV, true),
        UINT(CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV, info->has_watchdog),
        UINT(CL_DEVICE_INTEGRATED_MEMORY_NV, device_can(device, GPC_CAN_UNIFIED_MEMORY)),
        UINT(DEVICE_ASYNC_ENGINE_COUNT_NV, 1),
        UINT(DEVICE_PCI_BUS_ID_NV, pci.pci_bus),
        UINT(DEVICE_PCI_SLOT_ID_NV, pci.pci_device << 3 | pci.pci_function),
        UINT(DEVICE_PCI_DOMAIN_ID_NV, pci.pci_domain),
    };
    return FIND(numbers, name, found);
}

/* Programs compare the name with what the vendor's own driver gives. */
static const char *vendor_of(const gpc_device_info *info)
{
    return info->type != GPC_DEVICE_GPU ? info->vendor
           : info->vendor_id == 0x10de  ? "NVIDIA Corporation"
           : info->vendor_id == 0x1002  ? "Advanced Micro Devices, Inc."
           : info->vendor_id == 0x8086  ? "Intel(R) Corporation"
                                        : info->vendor;
}

/* NULL unless the answer is a fixed text. */
static const char *text_of(cl_device_id device, cl_device_info name)
{
    const struct {
        cl_device_info name;
        const char *text;
    } texts[] = {
        {CL_DEVICE_NAME, device->info->name},
        {CL_DEVICE_VENDOR, vendor_of(device->info)},
        {CL_DRIVER_VERSION, gpc_version()},
        {CL_DEVICE_PROFILE, "FULL_PROFILE"},
        {CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.2 libgpucompute"},
        {CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED, "v0000-01-01-00"}, /* none */
        {CL_DEVICE_BUILT_IN_KERNELS, ""},
        {CL_DEVICE_IL_VERSION, ""},
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (texts[i].name == name)
            return texts[i].text;
    return NULL;
}

/* The tables take a while to fill, and some libraries ask for a few texts before every launch. So
 * this comes last. */
static cl_int answer_number(const struct answer *answer, cl_device_id device, cl_device_info name)
{
    struct number number;
    if (find_of_execution(device, name, &number) || find_of_memory(device, name, &number) ||
        find_of_arithmetic(device, name, &number) || find_of_images(device, name, &number) ||
        find_of_nvidia(device, name, &number) || find_of_language(device, name, &number))
        return number.size == sizeof(cl_uint) ? ANSWER(answer, cl_uint, (cl_uint)number.value)
                                              : ANSWER(answer, cl_ulong, number.value);
    return answer_unknown(answer, name);
}

static cl_int answer_other(const struct answer *answer, cl_device_id device, cl_device_info name)
{
    static const cl_name_version languages[] = {{CL_MAKE_VERSION(1, 0, 0), "OpenCL C"},
                                                {CL_MAKE_VERSION(1, 1, 0), "OpenCL C"},
                                                {CL_MAKE_VERSION(1, 2, 0), "OpenCL C"},
                                                {CL_MAKE_VERSION(3, 0, 0), "OpenCL C"}};
    const gpc_device_info *info = device->info;
    const size_t group[] = {info->max_group[0], info->max_group[1], info->max_group[2]};
    const cl_device_partition_property partition[] = {CL_DEVICE_PARTITION_EQUALLY,
                                                      device->requested_units, 0};
    cl_device_pci_bus_info_khr pci = pci_address_of(device);
    char version[sizeof info->backend + 32];
    switch (name) {
    case CL_DEVICE_PLATFORM:
        return ANSWER(answer, cl_platform_id, platform_get());
    case CL_DEVICE_PARENT_DEVICE:
        return ANSWER(answer, cl_device_id, device->parent);
    case CL_DEVICE_VERSION:
        snprintf(version, sizeof version, "OpenCL 3.0 libgpucompute %s", info->backend);
        return answer_text(answer, version);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return answer_bytes(answer, group, sizeof group);
    case CL_DEVICE_PARTITION_TYPE:
        return answer_bytes(answer, partition, device->parent ? sizeof partition : 0);
    case CL_DEVICE_EXTENSIONS:
        return answer_extensions(answer, device);
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
        return answer_extension_versions(answer, device);
    case CL_DEVICE_OPENCL_C_FEATURES:
        return answer_features(answer, device);
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
        return answer_bytes(answer, languages, sizeof languages);
    case CL_DEVICE_ILS_WITH_VERSION:
    case CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION:
        return answer_bytes(answer, NULL, 0);
    case CL_DEVICE_UUID_KHR:
        return answer_bytes(answer, info->uuid, sizeof info->uuid);
    case CL_DRIVER_UUID_KHR:
        return answer_bytes(answer, "libgpucompute 1", CL_UUID_SIZE_KHR);
    case CL_DEVICE_PCI_BUS_INFO_KHR:
        return info->pci_address[0] ? answer_bytes(answer, &pci, sizeof pci)
                                    : answer_unknown(answer, name);
    case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR:
    case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR:
        return ANSWER(answer, cl_device_integer_dot_product_acceleration_properties_khr, 0);
    default:
        return answer_number(answer, device, name);
    }
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t room, void *value,
                       size_t *size)
{
    TRY(object_check(device, KIND_DEVICE));
    const struct answer *answer = &(struct answer){NULL, room, value, size};
    const char *text = text_of(device, name);
    if (text)
        return answer_text(answer, text);
    return answer_other(answer, device, name);
}
