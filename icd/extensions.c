/* The extensions of the platform and of a device, and the features of a device's OpenCL C. Those of
 * the language come from libgpucompute, and those of the API are this driver's. */
#include "device.h"

#include <stdlib.h>
#include <string.h>

#define FEATURE_PREFIX "__opencl_c_"

static const char platform_extensions[] =
    "cl_khr_icd cl_khr_create_command_queue cl_khr_extended_versioning cl_khr_priority_hints";

/* Gives the length of the next word, and moves `text` to its start. */
static size_t next_word(const char **text)
{
    while (**text == ' ')
        ++*text;
    return (size_t)(strchrnul(*text, ' ') - *text);
}

bool device_has(cl_device_id device, const char *name)
{
    const char *list = device->info->extensions;
    size_t length = strlen(name);
    for (const char *word = list; (word = strstr(word, name)); word += length)
        if ((word == list || word[-1] == ' ') && (word[length] == ' ' || !word[length]))
            return true;
    return false;
}

static cl_version version_of(const char *name)
{
    if (strcmp(name, "cl_khr_integer_dot_product") == 0)
        return CL_MAKE_VERSION(2, 0, 0);
    return name[0] == '_' ? OPENCL_VERSION : CL_MAKE_VERSION(1, 0, 0);
}

/* Lists either the features or the extensions, and counts them. `entries` is zeroed, or NULL. */
static size_t list_names(cl_device_id device, bool features, cl_name_version *entries)
{
    static const uint8_t no_uuid[CL_UUID_SIZE_KHR];
    const gpc_device_info *info = device ? device->info : NULL;
    const char *lists[] = {
        platform_extensions,
        info ? info->extensions : "",
        info && device_can(device, GPC_CAN_IMAGES) ? "cl_khr_image2d_from_buffer" : "",
        info && memcmp(info->uuid, no_uuid, sizeof no_uuid) != 0 ? "cl_khr_device_uuid" : "",
        info && info->pci_address[0] ? "cl_khr_pci_bus_info" : "",
        info && strncmp(info->architecture, "sm_", 3) == 0 ? "cl_nv_device_attribute_query" : "",
    };
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        const char *word = lists[i];
        for (size_t length; (length = next_word(&word)); word += length) {
            if (features != (strncmp(word, FEATURE_PREFIX, strlen(FEATURE_PREFIX)) == 0))
                continue;
            if (entries) {
                cl_name_version *entry = &entries[count];
                memcpy(entry->name, word, MIN(length, sizeof entry->name - 1));
                entry->version = version_of(entry->name);
            }
            count++;
        }
    }
    return count;
}

static cl_int answer_names(const struct answer *answer, cl_device_id device, bool features,
                           bool as_text)
{
    size_t count = list_names(device, features, NULL);
    cl_name_version *entries = calloc(count + 1, sizeof *entries);
    char *text = calloc(count + 1, sizeof entries->name);
    cl_int status = CL_OUT_OF_HOST_MEMORY;
    if (entries && text) {
        list_names(device, features, entries);
        char *end = text;
        for (size_t i = 0; i < count; i++)
            end = stpcpy(stpcpy(end, i ? " " : ""), entries[i].name);
        status = as_text ? answer_text(answer, text)
                         : answer_bytes(answer, entries, count * sizeof *entries);
    }
    free(text);
    free(entries);
    return status;
}

cl_int answer_extensions(const struct answer *answer, cl_device_id device)
{
    return answer_names(answer, device, false, true);
}

cl_int answer_extension_versions(const struct answer *answer, cl_device_id device)
{
    return answer_names(answer, device, false, false);
}

cl_int answer_features(const struct answer *answer, cl_device_id device)
{
    return answer_names(answer, device, true, false);
}
