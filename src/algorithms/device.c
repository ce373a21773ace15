#include "algorithms/device.h"

#include "base/setting.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    CHAINS = 256,
    GROUP_ITEMS = 256,
    LOCAL_BYTES = 32 << 10,
    /* A team that is not a sub-group. Each doubling of it takes two more barriers. */
    PLAIN_TEAM = 16,
    NVIDIA = 0x10DE,
};

struct entry {
    struct entry *next;
    uint64_t hash;
    struct recipe *recipe;
    struct program program;
};

/* Entries are added under `lock` and never removed, so the chains can be read without it. */
struct record {
    struct device device;
    struct record *next;
    _Atomic(struct entry *) chains[CHAINS];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards the list of records */
static struct record *records;

static bool backend_is(const gpc_device_info *info, const char *name)
{
    return strcmp(info->backend, name) == 0;
}

/* These backends give every kernel the device's size of sub-group, in the order of the items. */
static bool has_fixed_sub_groups(const gpc_device_info *info)
{
    return backend_is(info, "cuda") || backend_is(info, "hip") || backend_is(info, "check") ||
           backend_is(info, "host");
}

/* Whether a group that has started keeps running while another polls, and 64-bit atomics with
 * scopes are there. AMD and Intel do not promise the first. */
static bool groups_may_wait(const gpc_device_info *info)
{
    return has_fixed_sub_groups(info) &&
           (info->vendor_id == NVIDIA || info->type == GPC_DEVICE_CPU || backend_is(info, "check"));
}

static gpc_status choose_method(const gpc_device_info *info, uint32_t *method)
{
    static const char *const names[] = {[GPC_SERIAL] = "serial",
                                        [GPC_MULTI_PASS] = "multi-pass",
                                        [GPC_SINGLE_PASS] = "single-pass"};
    bool has_groups =
        info->max_group_items >= GROUP_ITEMS && info->local_memory_size >= LOCAL_BYTES;
    uint32_t most = !has_groups             ? GPC_SERIAL
                    : groups_may_wait(info) ? GPC_SINGLE_PASS
                                            : GPC_MULTI_PASS;
    bool is_cpu = info->type == GPC_DEVICE_CPU && !backend_is(info, "check");
    *method = is_cpu ? GPC_SERIAL : most;

    const char *wanted = setting_text("GPUCOMPUTE_ALGORITHMS");
    if (!wanted)
        return GPC_OK;
    for (uint32_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(wanted, names[i]) == 0) {
            *method = (uint32_t)min_u64(i, most);
            return GPC_OK;
        }
    }
    return error_set(
        GPC_ERROR_INVALID_ARGUMENT,
        "GPUCOMPUTE_ALGORITHMS is \"%s\", and must be serial, multi-pass or single-pass", wanted);
}

static void forget(void *argument)
{
    struct record *record = argument, **link = &records;
    pthread_mutex_lock(&lock);
    while (*link != record)
        link = &(*link)->next;
    *link = record->next;
    pthread_mutex_unlock(&lock);
    for (size_t i = 0; i < CHAINS; i++) {
        for (struct entry *entry = record->chains[i], *next; entry; entry = next) {
            next = entry->next;
            free(entry->recipe);
            free(entry);
        }
    }
    free(record);
}

static gpc_status describe(gpc_device *handle, gpc_context *context, struct device *device)
{
    *device = (struct device){.handle = handle, .context = context, .info = GPC_DEVICE_INFO()};
    TRY(gpc_device_query(handle, &device->info));
    TRY(choose_method(&device->info, &device->method));
    device->teams_are_sub_groups = has_fixed_sub_groups(&device->info);
    device->team = device->teams_are_sub_groups ? device->info.sub_group_size : PLAIN_TEAM;
    return GPC_OK;
}

/* A device's address may be reused before forget() is called, but its context's may not. */
static gpc_status find_locked(gpc_device *handle, gpc_context *context,
                              const struct device **device)
{
    struct record *record = records;
    while (record && (record->device.handle != handle || record->device.context != context))
        record = record->next;
    if (!record) {
        record = calloc(1, sizeof *record);
        if (!record)
            return error_no_memory();
        gpc_status status = describe(handle, context, &record->device);
        if (status == GPC_OK)
            status = gpc_context_on_destroy(context, forget, record);
        if (status != GPC_OK) {
            free(record);
            return status;
        }
        record->next = records;
        records = record;
    }
    *device = &record->device;
    return GPC_OK;
}

gpc_status device_find(gpc_device *handle, const struct device **device)
{
    gpc_context *context = gpc_device_context(handle);
    pthread_mutex_lock(&lock);
    gpc_status status = find_locked(handle, context, device);
    pthread_mutex_unlock(&lock);
    return status;
}

static const struct program *look_up(struct record *record, const struct recipe *recipe,
                                     uint64_t hash)
{
    for (const struct entry *entry = record->chains[hash % CHAINS]; entry; entry = entry->next)
        if (entry->hash == hash && recipes_are_equal(entry->recipe, recipe))
            return &entry->program;
    return NULL;
}

/* Adds a program that has been built, unless another thread was first. */
static gpc_status add_locked(struct record *record, const struct recipe *recipe, uint64_t hash,
                             const struct program *built)
{
    if (look_up(record, recipe, hash))
        return GPC_OK;
    for (size_t i = 0; i < KERNEL_COUNT; i++)
        if (built->kernels[i])
            TRY(gpc_kernel_keep(built->kernels[i]));
    struct recipe *copy = recipe_copy(recipe);
    struct entry *entry = copy ? malloc(sizeof *entry) : NULL;
    if (!entry) {
        free(copy);
        return error_no_memory();
    }
    *entry = (struct entry){record->chains[hash % CHAINS], hash, copy, *built};
    record->chains[hash % CHAINS] = entry;
    return GPC_OK;
}

gpc_status device_find_program(const struct device *device, const struct recipe *recipe,
                               const struct program **program)
{
    struct record *record = CONTAINER_OF(device, struct record, device);
    uint64_t hash = recipe_hash(recipe);
    *program = look_up(record, recipe, hash);
    if (LIKELY(*program))
        return GPC_OK;

    /* No lock is held during a build, since it may wait for the device. */
    struct program built = {0};
    gpc_status status = recipe_build(recipe, device->handle, &built);
    if (status == GPC_OK) {
        pthread_mutex_lock(&lock);
        status = add_locked(record, recipe, hash, &built);
        pthread_mutex_unlock(&lock);
    }
    for (size_t i = 0; i < KERNEL_COUNT; i++)
        gpc_kernel_release(built.kernels[i]);
    *program = look_up(record, recipe, hash);
    return status;
}

struct recipe device_recipe(const struct device *device, enum program_file file)
{
    bool is_serial = device->method == GPC_SERIAL;
    return (struct recipe){.file = file,
                           .settings = {
                               [SETTING_METHOD] = device->method,
                               [SETTING_GROUP] = is_serial ? 1 : GROUP_ITEMS,
                               [SETTING_TEAM] = device->team,
                               [SETTING_TEAM_BITS] = (uint32_t)__builtin_ctz(device->team),
                               [SETTING_SUB_GROUPS] = device->teams_are_sub_groups,
                               [SETTING_UNROLLS] = device->info.type == GPC_DEVICE_GPU,
                               [SETTING_DOUBLES] = (device->info.capabilities & GPC_CAN_FP64) != 0,
                           }};
}
