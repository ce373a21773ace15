/* What a device is and can do, from the driver's queries. */
#include "backends/opencl/opencl.h"

#include <stdio.h>
#include <string.h>

static bool query(cl_device_id id, cl_device_info what, size_t size, void *value)
{
    return opencl.clGetDeviceInfo(id, what, size, value, NULL) == CL_SUCCESS;
}

uint64_t opencl_device_number(cl_device_id id, cl_device_info what)
{
    union {
        uint32_t narrow;
        uint64_t wide;
    } value = {.wide = 0};
    size_t size = 0;
    if (opencl.clGetDeviceInfo(id, what, sizeof value, &value, &size) != CL_SUCCESS)
        return 0;
    return size == sizeof value.narrow ? value.narrow : value.wide;
}

/* Longer than any driver's list of extensions. */
#define TEXT_LIMIT 16384

static void query_text(cl_device_id id, cl_device_info what, char *text, size_t size)
{
    char whole[TEXT_LIMIT];
    if (!query(id, what, sizeof whole, whole))
        whole[0] = '\0';
    snprintf(text, size, "%.*s", (int)size - 1, whole);
}

bool opencl_has_extension(cl_device_id id, const char *name)
{
    char list[TEXT_LIMIT];
    if (!query(id, CL_DEVICE_EXTENSIONS, sizeof list, list))
        return false;
    for (char *rest = list; rest;) {
        if (strcmp(strsep(&rest, " "), name) == 0)
            return true;
    }
    return false;
}

bool opencl_is_pocl(cl_device_id id)
{
    cl_platform_id platform = NULL;
    char name[256] = "";
    if (query(id, CL_DEVICE_PLATFORM, sizeof platform, &platform))
        opencl.clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL);
    return strcmp(name, "Portable Computing Language") == 0;
}

enum memory_model opencl_memory_model(cl_device_id id)
{
    uint64_t svm = opencl_device_number(id, CL_DEVICE_SVM_CAPABILITIES);
    bool cpu = opencl_device_number(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU;
    /* PoCL's CPU kernels are plain functions of the process, though version 3 does not say so. */
    if (cpu && svm && ((svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) || opencl_is_pocl(id)))
        return MEMORY_CPU;
    if (opencl_has_extension(id, "cl_intel_unified_shared_memory"))
        return MEMORY_USM;
    return svm ? MEMORY_SVM : MEMORY_NONE;
}

static uint64_t usm_capabilities(cl_device_id id)
{
    static const struct {
        cl_device_info what;
        uint64_t needs, gives;
    } rows[] = {
        {CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL, CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL,
         GPC_CAN_HOST_MEMORY},
        {CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL,
         CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL, GPC_CAN_SHARED_MEMORY},
        {CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL,
         CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL, GPC_CAN_CONCURRENT_ACCESS},
        {CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL, CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL,
         GPC_CAN_SYSTEM_MEMORY},
    };
    uint64_t capabilities = GPC_CAN_DEVICE_MEMORY;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (opencl_device_number(id, rows[i].what) & rows[i].needs)
            capabilities |= rows[i].gives;
    }
    return capabilities;
}

static uint64_t memory_capabilities(cl_device_id id)
{
    const uint64_t fine_grain = GPC_CAN_DEVICE_MEMORY | GPC_CAN_HOST_MEMORY |
                                GPC_CAN_SHARED_MEMORY | GPC_CAN_CONCURRENT_ACCESS;
    enum memory_model model = opencl_memory_model(id);
    if (model == MEMORY_CPU)
        return fine_grain | GPC_CAN_SYSTEM_MEMORY | GPC_CAN_UNIFIED_MEMORY |
               GPC_CAN_REGISTER_MEMORY;
    if (model == MEMORY_USM)
        return usm_capabilities(id);

    /* The host would have to map coarse-grain SVM, so that serves as device memory only. */
    uint64_t svm = opencl_device_number(id, CL_DEVICE_SVM_CAPABILITIES);
    return (svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER ? fine_grain : GPC_CAN_DEVICE_MEMORY) |
           (svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM ? GPC_CAN_SYSTEM_MEMORY : 0);
}

static uint64_t capabilities_of(cl_device_id id)
{
    static const struct {
        const char *extension;
        uint64_t gives;
    } rows[] = {
        {"cl_khr_fp16", GPC_CAN_FP16},
        {"cl_khr_fp64", GPC_CAN_FP64},
        {"cl_khr_int64_base_atomics", GPC_CAN_INT64_ATOMICS},
        {"cl_khr_subgroups", GPC_CAN_SUB_GROUPS},
        {"cl_intel_subgroups", GPC_CAN_SUB_GROUPS},
    };
    uint64_t capabilities = memory_capabilities(id);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (opencl_has_extension(id, rows[i].extension))
            capabilities |= rows[i].gives;
    }
    /* PoCL aborts on an image command in the queue of a sub-device. */
    bool pocl_part = opencl_is_pocl(id) && opencl_device_number(id, CL_DEVICE_PARENT_DEVICE);
    if (opencl_device_number(id, CL_DEVICE_IMAGE_SUPPORT) && !pocl_part)
        capabilities |= GPC_CAN_IMAGES;
    if (opencl_device_number(id, CL_DEVICE_ERROR_CORRECTION_SUPPORT))
        capabilities |= GPC_CAN_ECC;

    char languages[256];
    query_text(id, CL_DEVICE_IL_VERSION, languages, sizeof languages);
    if (opencl.clCreateProgramWithIL && strstr(languages, "SPIR-V"))
        capabilities |= GPC_CAN_SPIRV;
    return capabilities;
}

static void describe_identity(cl_device_id id, gpc_device_info *info)
{
    uint64_t type = opencl_device_number(id, CL_DEVICE_TYPE);
    info->type = type & CL_DEVICE_TYPE_GPU   ? GPC_DEVICE_GPU
                 : type & CL_DEVICE_TYPE_CPU ? GPC_DEVICE_CPU
                                             : GPC_DEVICE_OTHER;
    query_text(id, CL_DEVICE_NAME, info->name, sizeof info->name);
    query_text(id, CL_DEVICE_VENDOR, info->vendor, sizeof info->vendor);
    query_text(id, CL_DRIVER_VERSION, info->driver_version, sizeof info->driver_version);
    info->vendor_id = (uint32_t)opencl_device_number(id, CL_DEVICE_VENDOR_ID);

    if (opencl_has_extension(id, "cl_khr_device_uuid"))
        query(id, CL_DEVICE_UUID_KHR, sizeof info->uuid, info->uuid);
    cl_device_pci_bus_info_khr pci;
    if (opencl_has_extension(id, "cl_khr_pci_bus_info") &&
        query(id, CL_DEVICE_PCI_BUS_INFO_KHR, sizeof pci, &pci))
        snprintf(info->pci_address, sizeof info->pci_address, "%04x:%02x:%02x.%x",
                 pci.pci_domain & 0xffff, pci.pci_bus & 0xff, pci.pci_device & 0x1f,
                 pci.pci_function & 7);
    if (opencl_has_extension(id, "cl_nv_device_attribute_query")) {
        snprintf(info->architecture, sizeof info->architecture, "sm_%u%u",
                 (unsigned)opencl_device_number(id, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV),
                 (unsigned)opencl_device_number(id, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV));
        info->sub_group_size = (uint32_t)opencl_device_number(id, CL_DEVICE_WARP_SIZE_NV);
    }
}

static uint32_t count_of(cl_device_id id, cl_device_info what)
{
    return (uint32_t)min_u64(opencl_device_number(id, what), UINT32_MAX);
}

static void describe_sizes(cl_device_id id, gpc_device_info *info)
{
    info->compute_units = count_of(id, CL_DEVICE_MAX_COMPUTE_UNITS);
    info->clock_mhz = count_of(id, CL_DEVICE_MAX_CLOCK_FREQUENCY);
    info->max_sub_devices = count_of(id, CL_DEVICE_PARTITION_MAX_SUB_DEVICES);
    if (info->max_sub_devices == 1)
        info->max_sub_devices = 0;
    info->timer_resolution_ns = opencl_device_number(id, CL_DEVICE_PROFILING_TIMER_RESOLUTION);

    info->memory_size = opencl_device_number(id, CL_DEVICE_GLOBAL_MEM_SIZE);
    info->cache_size = opencl_device_number(id, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
    info->cache_line_size = count_of(id, CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE);
    info->local_memory_size = opencl_device_number(id, CL_DEVICE_LOCAL_MEM_SIZE);
    info->constant_memory_size = opencl_device_number(id, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
    info->max_allocation = opencl_device_number(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    info->alignment = count_of(id, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;

    size_t group[8] = {0};
    query(id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof group, group);
    for (int axis = 0; axis < 3; axis++) {
        info->max_group[axis] = (uint32_t)min_u64(group[axis], UINT32_MAX);
        info->max_grid[axis] = OPENCL_MAX_GROUPS;
    }
    info->max_group_items = count_of(id, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    info->max_argument_size = opencl_device_number(id, CL_DEVICE_MAX_PARAMETER_SIZE);

    info->max_image_1d = info->max_image_2d[0] = count_of(id, CL_DEVICE_IMAGE2D_MAX_WIDTH);
    info->max_image_2d[1] = count_of(id, CL_DEVICE_IMAGE2D_MAX_HEIGHT);
    info->max_image_layers = count_of(id, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE);
    info->max_image_buffer =
        opencl_is_pocl(id) ? info->max_image_1d : count_of(id, CL_DEVICE_IMAGE_MAX_BUFFER_SIZE);
    info->max_image_3d[0] = count_of(id, CL_DEVICE_IMAGE3D_MAX_WIDTH);
    info->max_image_3d[1] = count_of(id, CL_DEVICE_IMAGE3D_MAX_HEIGHT);
    info->max_image_3d[2] = count_of(id, CL_DEVICE_IMAGE3D_MAX_DEPTH);
}

static uint32_t arithmetic_of(cl_device_id id, cl_device_info what)
{
    uint64_t config = opencl_device_number(id, what);
    bool directed = (config & CL_FP_ROUND_TO_ZERO) && (config & CL_FP_ROUND_TO_INF);
    return (config & CL_FP_DENORM ? GPC_FLOAT_SUBNORMALS : 0) |
           (config & CL_FP_INF_NAN ? GPC_FLOAT_INFINITIES : 0) |
           (config & CL_FP_ROUND_TO_NEAREST ? GPC_FLOAT_ROUNDS_TO_NEAREST : 0) |
           (directed ? GPC_FLOAT_DIRECTED_ROUNDING : 0) |
           (config & CL_FP_FMA ? GPC_FLOAT_FUSED_MULTIPLY_ADD : 0) |
           (config & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT ? GPC_FLOAT_EXACT_DIVISION : 0);
}

/* A driver's lists also name parts of its own API, and parts of the language that need those. */
static void add_if_for_kernels(FILE *list, const char *name)
{
    static const char *const prefixes[] = {
        "cl_khr_fp",
        "cl_khr_byte_addressable_store",
        "cl_khr_global_int32",
        "cl_khr_local_int32",
        "cl_khr_int64",
        "cl_khr_3d_image_writes",
        "cl_khr_subgroup",
        "cl_khr_integer_dot_product",
        "cl_khr_extended_bit_ops",
        "cl_ext_float_atomics",
        "cl_intel_subgroups",
        "__opencl_c_",
    };
    if (strstr(name, "pipes") || strstr(name, "device_enqueue"))
        return;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0)
            fprintf(list, "%s%s", ftell(list) ? " " : "", name);
}

static void describe_language(cl_device_id id, gpc_device_info *info)
{
    if (info->capabilities & GPC_CAN_FP16)
        info->half_arithmetic = arithmetic_of(id, CL_DEVICE_HALF_FP_CONFIG);
    info->float_arithmetic = arithmetic_of(id, CL_DEVICE_SINGLE_FP_CONFIG);
    info->double_arithmetic = arithmetic_of(id, CL_DEVICE_DOUBLE_FP_CONFIG);
    uint32_t floats = count_of(id, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
    info->vector_size = floats > 1 ? floats * (uint32_t)sizeof(float) : 0;
    info->max_constant_args = count_of(id, CL_DEVICE_MAX_CONSTANT_ARGS);
    info->max_read_image_args = count_of(id, CL_DEVICE_MAX_READ_IMAGE_ARGS);
    info->max_write_image_args = count_of(id, CL_DEVICE_MAX_WRITE_IMAGE_ARGS);
    info->max_sampler_args = count_of(id, CL_DEVICE_MAX_SAMPLERS);
}

gpc_status opencl_list_extensions(cl_device_id id, const char **extensions)
{
    char *text = NULL, reported[TEXT_LIMIT];
    size_t size;
    FILE *list = open_memstream(&text, &size);
    if (!list)
        return error_no_memory();
    query_text(id, CL_DEVICE_EXTENSIONS, reported, sizeof reported);
    for (char *rest = reported; rest;)
        add_if_for_kernels(list, strsep(&rest, " "));
    cl_name_version features[128] = {0};
    query(id, CL_DEVICE_OPENCL_C_FEATURES, sizeof features, features);
    for (size_t i = 0; i < COUNT_OF(features); i++)
        add_if_for_kernels(list, features[i].name);
    fclose(list);
    *extensions = text;
    return text ? GPC_OK : error_no_memory();
}

void opencl_describe(cl_device_id id, struct device_description *description)
{
    gpc_device_info *info = &description->info;
    info->capabilities = capabilities_of(id);
    describe_identity(id, info);
    describe_sizes(id, info);
    describe_language(id, info);

    description->chooses_group = true;
    description->target = (struct target){
        .family = TARGET_OPENCL,
        .fp16 = info->capabilities & GPC_CAN_FP16,
        .fp64 = info->capabilities & GPC_CAN_FP64,
        .images = info->capabilities & GPC_CAN_IMAGES,
        .sub_groups = info->capabilities & GPC_CAN_SUB_GROUPS,
    };
}
