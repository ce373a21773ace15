/* HIP's AMD platform: ROCm 5, 6 or 7, whichever is installed. */
#include "backends/cuda_hip/backend.h"
#include "base/llvm_clash.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define ROCM(major, minor) ((major)*10000000 + (minor)*100000)

/* The first hipDeviceProp_t, which every version still serves. The architecture is not to be had
 * in any other way. */
struct first_properties {
    _Alignas(8) char before[396];
    char architecture[256];
    char after[140];
};
#if HIP_VERSION_MAJOR == 5
_Static_assert(sizeof(struct first_properties) == sizeof(hipDeviceProp_t) &&
                   offsetof(struct first_properties, architecture) ==
                       offsetof(hipDeviceProp_t, gcnArchName),
               "the layout is ROCm 5's");
#endif

static hipError_t (*get_properties)(struct first_properties *properties, int ordinal);
static const char *properties_function;
static int version;

gpc_status hip_driver_load(void)
{
    static const char *const sonames[] = {"libamdhip64.so.7", "libamdhip64.so.6",
                                          "libamdhip64.so.5", NULL};
    void *library;
    TRY(hip_driver_open(sonames, &library));
    /* The runtime's first call loads its compiler, if there is a GPU. */
    if (access("/dev/kfd", F_OK) == 0)
        TRY(llvm_clash_check_rocm(library_path(library)));
    hipError_t result = driver.version(&version);
    /* With no device even this call fails, and hipInit is about to say so. */
    if (result != hipErrorNoDevice && result != hipErrorInvalidDevice)
        TRY(CHECK(version, result));

    bool renumbered = version >= ROCM(6, 0);
    hip_constants = (struct hip_constants){
        .host_memory_type = renumbered ? 1 : 0,
        .ipc_enable_peers = renumbered ? 1 : 0,
        .misplaces_blocks = version < ROCM(6, 1),
    };
    properties_function = renumbered ? "hipGetDevicePropertiesR0000" : "hipGetDeviceProperties";
    struct library_symbol symbol = {properties_function, 0, true};
    return library_resolve(library, &symbol, 1, &get_properties);
}

/* Without texture hardware the limits are 0, and images are plain memory. */
static void default_image_limits(gpc_device_info *info)
{
    if (info->max_image_1d && info->max_image_2d[0] && info->max_image_3d[0])
        return;
    info->max_image_1d = info->max_image_2d[0] = info->max_image_2d[1] = 16384;
    info->max_image_3d[0] = info->max_image_3d[1] = info->max_image_3d[2] = 2048;
}

gpc_status hip_describe_vendor(int ordinal, struct device_description *description)
{
    struct first_properties properties = {0};
    hipError_t result = get_properties(&properties, ordinal);
    if (result != hipSuccess)
        return hip_driver_translate(properties_function, result);

    struct target *target = &description->target;
    target->family = TARGET_AMD;
    snprintf(target->architecture, sizeof target->architecture, "%.63s", properties.architecture);

    gpc_device_info *info = &description->info;
    memcpy(info->architecture, target->architecture, strcspn(target->architecture, ":"));
    strcpy(info->vendor, "AMD");
    info->vendor_id = 0x1002;
    snprintf(info->driver_version, sizeof info->driver_version, "HIP %d.%d.%d",
             version / ROCM(1, 0), version % ROCM(1, 0) / ROCM(0, 1), version % ROCM(0, 1));
    default_image_limits(info);
    /* ROCm 5 reports more than its successors accept. */
    info->max_grid[1] = min_u64(info->max_grid[1], UINT16_MAX);
    info->max_grid[2] = min_u64(info->max_grid[2], UINT16_MAX);

    /* Where pages cannot migrate, managed memory stays on the host and still works. */
    info->capabilities |= GPC_CAN_SHARED_MEMORY;
    /* The oldest version whose source is known to take a module's function in a graph. */
    if (version >= ROCM(5, 7))
        info->capabilities |= GPC_CAN_NATIVE_GRAPHS;
    /* A launch blocks when the stream's ring of arguments is full. That holds 768 KiB, and this
     * allows 1 KiB for each launch, hidden arguments included. */
    description->stream_depth = 750;
    description->blocks_on_imports = version < ROCM(7, 0);
    if (!driver.launch_cooperative)
        info->capabilities &= ~(uint64_t)GPC_CAN_COOPERATIVE_LAUNCH;
    return GPC_OK;
}

/* All of the local memory is there unasked. */
gpc_status hip_kernel_prepare(struct native_kernel *kernel, struct signature *signature)
{
    (void)kernel, (void)signature;
    return GPC_OK;
}
