#include "core/schedule/discovery.h"

#include "base/log.h"
#include "base/setting.h"
#include "core/schedule/selector.h"

#include <gpucompute/context.h>

#include <stdio.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* an outcome is constant once known */
static struct outcome {
    bool known;
    gpc_status status;
    uint32_t device_count;
    char reason[1024];
} outcomes[BACKEND_LIMIT];

static gpc_status initialize(const struct backend_entry *entry, uint32_t *device_count)
{
    if (!entry->backend)
        return error_set(GPC_ERROR_UNAVAILABLE, "the library was built without this backend");
    TRY(entry->backend->initialize(device_count));
    return *device_count ? GPC_OK : error_set(GPC_ERROR_UNAVAILABLE, "the driver has no device");
}

static const struct outcome *outcome_of(const struct backend_entry *entry)
{
    struct outcome *outcome = &outcomes[entry - backend_table];
    pthread_mutex_lock(&lock);
    if (!outcome->known) {
        outcome->known = true;
        outcome->status = initialize(entry, &outcome->device_count);
        if (outcome->status == GPC_OK) {
            log_line("backend %s: %u device(s)", entry->name, outcome->device_count);
        } else {
            outcome->device_count = 0;
            snprintf(outcome->reason, sizeof outcome->reason, "%s", error_cause());
            log_line("backend %s is unavailable: %s", entry->name, outcome->reason);
        }
    }
    pthread_mutex_unlock(&lock);
    return outcome;
}

gpc_status discover_backend(const struct backend_entry *entry, uint32_t *device_count)
{
    const struct outcome *outcome = outcome_of(entry);
    *device_count = outcome->device_count;
    if (outcome->status == GPC_OK)
        return GPC_OK;
    return error_set(GPC_ERROR_UNAVAILABLE, "%s", outcome->reason);
}

/* The entries of `found` that the context takes become NULL. */
struct candidates {
    uint32_t count;
    gpc_device *found[CONTEXT_DEVICE_LIMIT];
};

static gpc_status find_candidates(gpc_context *context, const struct choice *choice,
                                  struct candidates *candidates)
{
    uint32_t count;
    TRY(discover_backend(choice->entry, &count));
    for (uint32_t i = 0; i < count && candidates->count < CONTEXT_DEVICE_LIMIT; i++) {
        gpc_device *device;
        TRY(device_create(context, choice->entry, i, &device));
        if (device->description.info.type == GPC_DEVICE_CPU ? choice->skips_cpus : choice->cpu_only)
            device_destroy(device);
        else
            candidates->found[candidates->count++] = device;
    }
    if (candidates->count == 0)
        return error_set(GPC_ERROR_UNAVAILABLE, "%s %s device is a CPU",
                         choice->cpu_only ? "no" : "every", choice->entry->name);
    return GPC_OK;
}

static const struct backend_entry *best_cpu_backend(void)
{
    for (uint32_t i = 0; i < backend_table_size; i++) {
        const struct backend *backend = backend_table[i].backend;
        if (backend && backend->has_best_cpu && backend->has_best_cpu())
            return &backend_table[i];
    }
    return NULL;
}

/* One backend gives the CPU: the best, or else the first that has one. */
static gpc_status find_cpus(gpc_context *context, struct choice choice,
                            struct candidates *candidates)
{
    const struct backend_entry *best = best_cpu_backend();
    gpc_status status = GPC_ERROR_UNAVAILABLE;
    for (uint32_t i = 0; i < backend_table_size && status == GPC_ERROR_UNAVAILABLE; i++) {
        choice.entry = &backend_table[i];
        if (best ? choice.entry == best : choice.entry->has_cpu)
            status = find_candidates(context, &choice, candidates);
    }
    return status;
}

/* The same rule, for the default list. */
static bool has_cpu_elsewhere(const gpc_context *context, const struct backend_entry *entry)
{
    if (!entry->has_cpu)
        return false;
    for (uint32_t i = 0; i < context->device_count; i++)
        if (context->devices[i]->description.info.type == GPC_DEVICE_CPU)
            return true;
    const struct backend_entry *best = best_cpu_backend();
    return best && best != entry;
}

static bool may_have_other_devices(const gpc_context *context, const struct backend_entry *entry)
{
    uint32_t vendors[CONTEXT_DEVICE_LIMIT] = {0};
    for (uint32_t i = 0; i < context->device_count; i++)
        vendors[i] = context->devices[i]->description.info.vendor_id;
    return entry->backend && entry->backend->has_other_devices &&
           entry->backend->has_other_devices(vendors, context->device_count);
}

static bool is_same_hardware(const gpc_device_info *a, const gpc_device_info *b)
{
    static const uint8_t no_uuid[sizeof a->uuid];
    if (a->pci_address[0] && strcasecmp(a->pci_address, b->pci_address) == 0)
        return true;
    return memcmp(a->uuid, no_uuid, sizeof no_uuid) != 0 &&
           memcmp(a->uuid, b->uuid, sizeof a->uuid) == 0;
}

/* One that the user names under two backends is taken twice. */
static bool is_taken(const gpc_context *context, const gpc_device *device, bool named)
{
    for (uint32_t i = 0; i < context->device_count; i++) {
        const gpc_device *other = context->devices[i];
        if (other->backend == device->backend
                ? other->native_index == device->native_index
                : !named && is_same_hardware(&other->description.info, &device->description.info))
            return true;
    }
    return false;
}

static gpc_status take_candidates(gpc_context *context, const struct choice *choice, bool named,
                                  struct candidates *candidates)
{
    uint32_t first = choice->index;
    if (choice->scope == CHOICE_LOCAL_RANK) {
        TRY(selector_local_rank(&first));
        first %= candidates->count;
    }
    if (first >= candidates->count)
        return error_set(GPC_ERROR_UNAVAILABLE, "there is no device %u; the last is %u", first,
                         candidates->count - 1);

    uint32_t end = choice->scope == CHOICE_ALL ? candidates->count : first + 1;
    for (uint32_t i = first; i < end; i++) {
        if (is_taken(context, candidates->found[i], named))
            continue;
        TRY(context_add_device(context, candidates->found[i]));
        candidates->found[i] = NULL;
    }
    return GPC_OK;
}

static gpc_status add_choice(gpc_context *context, const struct choice *choice, bool named)
{
    struct candidates candidates = {0};
    gpc_status status = choice->cpu_only ? find_cpus(context, *choice, &candidates)
                                         : find_candidates(context, choice, &candidates);
    if (status == GPC_OK)
        status = take_candidates(context, choice, named, &candidates);
    for (uint32_t i = 0; i < candidates.count; i++)
        if (candidates.found[i])
            device_destroy(candidates.found[i]);
    return status;
}

static void put_gpus_first(gpc_context *context)
{
    gpc_device **devices = context->devices;
    uint32_t gpus = 0;
    for (uint32_t i = 0; i < context->device_count; i++) {
        gpc_device *device = devices[i];
        if (device->description.info.type != GPC_DEVICE_GPU)
            continue;
        for (uint32_t place = i; place > gpus; place--)
            devices[place] = devices[place - 1];
        devices[gpus++] = device;
    }
    for (uint32_t i = 0; i < context->device_count; i++)
        devices[i]->index = i;
}

static gpc_status read_selector(const char *text, struct selector *selector)
{
    TRY(selector_parse(text, selector));
    if (selector->count)
        return GPC_OK;
    gpc_status status = selector_parse(setting_text("GPUCOMPUTE_BACKEND"), selector);
    return status == GPC_OK ? GPC_OK : error_prefix(status, "GPUCOMPUTE_BACKEND");
}

gpc_status discover_devices(gpc_context *context, const char *text)
{
    struct selector selector;
    TRY(read_selector(text, &selector));
    bool named = selector.count > 0;
    for (uint32_t i = 0; !named && i < backend_table_size; i++)
        if (!backend_table[i].only_if_named)
            selector.choices[selector.count++] = (struct choice){.entry = &backend_table[i]};

    char reasons[4096] = "";
    for (uint32_t i = 0; i < selector.count; i++) {
        struct choice *choice = &selector.choices[i];
        choice->skips_cpus = !named && has_cpu_elsewhere(context, choice->entry);
        if (choice->skips_cpus && !may_have_other_devices(context, choice->entry))
            continue;
        gpc_status status = add_choice(context, choice, named);
        if (status == GPC_ERROR_OUT_OF_HOST_MEMORY || status == GPC_ERROR_INVALID_ARGUMENT)
            return status;
        size_t used = strlen(reasons);
        if (status != GPC_OK)
            snprintf(reasons + used, sizeof reasons - used, "%s%s: %s", used ? "; " : "",
                     choice->cpu_only ? "cpu" : choice->entry->name, error_cause());
    }
    if (context->device_count == 0)
        return error_set(GPC_ERROR_UNAVAILABLE, "no device is available (%s)", reasons);
    if (!named)
        put_gpus_first(context);
    return GPC_OK;
}

uint32_t gpc_backend_count(void)
{
    return backend_table_size;
}

gpc_backend_info describe_backend(const struct backend_entry *entry)
{
    const struct outcome *outcome = outcome_of(entry);
    return (gpc_backend_info){
        .status = outcome->status == GPC_OK ? GPC_OK : GPC_ERROR_UNAVAILABLE,
        .device_count = outcome->device_count,
        .name = entry->name,
        .reason = outcome->reason,
    };
}
