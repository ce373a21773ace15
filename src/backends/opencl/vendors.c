/* There are two reasons to ask the vendors' drivers directly, as the cl_khr_icd extension lays
 * down.
 *
 * The loader starts every installed driver, and a driver for the CPU brings LLVM and its signal
 * handlers into the process. Where the CPU is not wanted, the other drivers are asked first whether
 * the loader is worth calling.
 *
 * And one of the loader's drivers may be the library's own, which would call back into this backend
 * while it starts. Under `gpucompute opencl` it is the only one. The loader's list of platforms is
 * then never used. Its other functions still serve, since they go to the driver of their object. */
#include "backends/opencl/vendors.h"

#include "backends/opencl/opencl.h"
#include "base/guest.h"
#include "base/llvm_clash.h"
#include "base/setting.h"

#include <CL/cl_icd.h>
#include <dirent.h>
#include <dlfcn.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LIST_LIMIT 64
#define OWN_DRIVER "libgpucompute-opencl.so"

/* One pass over the drivers that are registered. */
struct search {
    enum {
        START_NONE,
        START_ALL_BUT_CPUS,
        START_ALL,
    } starts;
    bool met_own_driver;
    bool is_partial; /* a loader may know of drivers that were not found */
    cl_platform_id platforms[LIST_LIMIT];
    cl_uint count;
};

static const cl_icd_dispatch *driver_of(const void *object)
{
    return *(const cl_icd_dispatch *const *)object;
}

static void add_platform(struct search *search, cl_platform_id platform)
{
    for (cl_uint i = 0; i < search->count; i++)
        if (search->platforms[i] == platform)
            return;
    if (search->count < LIST_LIMIT)
        search->platforms[search->count++] = platform;
}

static void search_library(struct search *search, const char *name)
{
    bool is_own = strstr(name, OWN_DRIVER);
    bool is_for_cpu = strstr(name, "libpocl") || strstr(name, "libintelocl");
    search->met_own_driver |= is_own;
    if (!*name || is_own || search->starts < (is_for_cpu ? START_ALL : START_ALL_BUT_CPUS))
        return;
    void *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    void *(*find)(const char *) = library ? dlsym(library, "clGetExtensionFunctionAddress") : NULL;
    clIcdGetPlatformIDsKHR_fn list = find ? find("clIcdGetPlatformIDsKHR") : NULL;
    cl_platform_id platforms[LIST_LIMIT];
    cl_uint count = 0;
    if (!list || list(LIST_LIMIT, platforms, &count) != CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < min_u64(count, LIST_LIMIT); i++)
        add_platform(search, platforms[i]);
}

static bool is_driver_file(const char *name)
{
    return fnmatch("*.icd", name, 0) == 0;
}

/* The file holds the name of a driver's library. Gives whether it could be opened. */
static bool search_file(struct search *search, const char *folder, const char *name)
{
    char text[PATH_MAX];
    snprintf(text, sizeof text, "%s/%s", *name == '/' ? "" : folder, name);
    FILE *file = fopen(text, "re");
    if (!file)
        return false;
    if (fgets(text, sizeof text, file)) {
        text[strcspn(text, "\r\n")] = '\0';
        search_library(search, text);
    }
    fclose(file);
    return true;
}

static bool search_folder(struct search *search, const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (is_driver_file(entry->d_name))
            search_file(search, path, entry->d_name);
    closedir(folder);
    return true;
}

/* `vendors` is a folder, a driver's file or its library, and `libraries` a list with colons. Either
 * may be NULL. */
static void search_settings(struct search *search, const char *vendors, const char *libraries)
{
    for (const char *rest = libraries; rest && *rest; rest += *rest == ':') {
        char name[PATH_MAX];
        int length = (int)strcspn(rest, ":");
        snprintf(name, sizeof name, "%.*s", length, rest);
        search_library(search, name);
        rest += length;
    }
    const char *folder = setting_text("OPENCL_VENDOR_PATH");
    folder = folder ? folder : "/etc/OpenCL/vendors";
    if (search_folder(search, vendors ? vendors : folder))
        return;
    if (!vendors)
        search->is_partial = true;
    else if (!is_driver_file(vendors))
        search_library(search, vendors);
    else if (!search_file(search, folder, vendors))
        search_file(search, ".", vendors);
}

static void search_drivers(struct search *search)
{
    search_settings(search, setting_text("OCL_ICD_VENDORS"), setting_text("OCL_ICD_FILENAMES"));
    /* `gpucompute opencl` leaves what those two were in these, even if that was nothing. */
    if (search->met_own_driver && getenv("GPUCOMPUTE_ICD_VENDORS"))
        search_settings(search, setting_text("GPUCOMPUTE_ICD_VENDORS"),
                        setting_text("GPUCOMPUTE_ICD_FILENAMES"));
}

/* These five take the place of the loader's. */

static cl_int list_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    struct search search = {.starts = START_ALL};
    search_drivers(&search);
    for (*count = 0; *count < min_u64(room, search.count); ++*count)
        platforms[*count] = search.platforms[*count];
    return CL_SUCCESS;
}

static cl_int get_platform_info(cl_platform_id platform, cl_platform_info what, size_t room,
                                void *value, size_t *size)
{
    return driver_of(platform)->clGetPlatformInfo(platform, what, room, value, size);
}

static cl_int list_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                           cl_device_id *devices, cl_uint *count)
{
    return driver_of(platform)->clGetDeviceIDs(platform, type, room, devices, count);
}

static void *find_function(cl_platform_id platform, const char *name)
{
    return driver_of(platform)->clGetExtensionFunctionAddressForPlatform(platform, name);
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *user, cl_int *code)
{
    return driver_of(devices[0])->clCreateContext(properties, count, devices, notify, user, code);
}

void opencl_bypass_loader_if_needed(void)
{
    struct search search = {.starts = START_NONE};
    search_drivers(&search);
    /* A loader with a folder of its own, as conda's has, may be starting the driver right now. */
    void *loaded = dlopen(OWN_DRIVER ".1", RTLD_LAZY | RTLD_NOLOAD);
    if (!search.met_own_driver && !loaded)
        return;
    opencl.clGetPlatformIDs = list_platforms;
    opencl.clGetPlatformInfo = get_platform_info;
    opencl.clGetDeviceIDs = list_devices;
    opencl.clGetExtensionFunctionAddressForPlatform = find_function;
    opencl.clCreateContext = create_context;
}

/* The PCI vendor of each device that is no CPU. Constant once `survey` has run. */
static struct {
    uint32_t vendors[LIST_LIMIT], count;
    bool is_partial;
} found;

static void survey_platform(cl_platform_id platform)
{
    cl_device_id ids[LIST_LIMIT];
    cl_uint count = 0;
    if (list_devices(platform, CL_DEVICE_TYPE_ALL, LIST_LIMIT, ids, &count) != CL_SUCCESS)
        return;
    const cl_icd_dispatch *driver = driver_of(platform);
    for (cl_uint i = 0; i < min_u64(count, LIST_LIMIT) && found.count < LIST_LIMIT; i++) {
        cl_device_type type = 0;
        cl_uint vendor = 0;
        driver->clGetDeviceInfo(ids[i], CL_DEVICE_TYPE, sizeof type, &type, NULL);
        driver->clGetDeviceInfo(ids[i], CL_DEVICE_VENDOR_ID, sizeof vendor, &vendor, NULL);
        if (!(type & CL_DEVICE_TYPE_CPU))
            found.vendors[found.count++] = vendor;
    }
}

static void survey(void)
{
    USE_DEFAULT_FLOATS();
    KEEP_SIGNAL_HANDLERS();
    struct search search = {.starts = START_ALL_BUT_CPUS};
    search_drivers(&search);
    found.is_partial = search.is_partial;
    for (cl_uint i = 0; i < search.count; i++)
        survey_platform(search.platforms[i]);
}

static uint32_t count_of(uint32_t vendor, const uint32_t *vendors, uint32_t count)
{
    uint32_t same = 0;
    for (uint32_t i = 0; i < count; i++)
        same += vendors[i] == vendor;
    return same;
}

bool opencl_has_other_devices(const uint32_t *vendors, uint32_t count)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (llvm_clash_check_opencl() != GPC_OK)
        return false;
    pthread_once(&once, survey);
    bool has_other = found.is_partial;
    for (uint32_t i = 0; i < found.count; i++)
        has_other |= count_of(found.vendors[i], found.vendors, found.count) >
                     count_of(found.vendors[i], vendors, count);
    return has_other;
}
