/* The histogram: see kernels/histogram.cl. */
#include "algorithms/call.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

enum {
    SERIAL_UNIT = 1 << 16,
    GROUPS_PER_UNIT = 8,
    /* A float holds every whole number up to this. */
    FLOAT_BINS = 1 << 24,
};

struct histogram {
    struct call *call;
    struct recipe recipe;
    uint64_t count, bins;
    double low, high;
    struct array *to, *from;
};

static bool has_doubles(const struct histogram *histogram)
{
    return histogram->recipe.settings[SETTING_DOUBLES];
}

static struct argument real(const struct histogram *histogram, double number)
{
    return has_doubles(histogram) ? (struct argument){GPC_ARG_FLOAT, 8, {.f64 = number}}
                                  : (struct argument){GPC_ARG_FLOAT, 4, {.f32 = (float)number}};
}

static gpc_status check_range(const struct histogram *histogram)
{
    double low = histogram->low, high = histogram->high;
    double largest = has_doubles(histogram) ? DBL_MAX : FLT_MAX;
    if (!isless(low, high) || fabs(low) > largest / 2 || fabs(high) > largest / 2)
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "`low` (%g) must be below `high` (%g), and both within %g of 0", low, high,
                         largest / 2);
    double epsilon = has_doubles(histogram) ? DBL_EPSILON : FLT_EPSILON;
    double finest = fmax(fmax(fabs(low), fabs(high)) * 2 * epsilon, 8 / largest);
    if (high - low < finest * (double)histogram->bins)
        return error_set(GPC_ERROR_LIMIT,
                         "%" PRIu64 " bins from %g to %g are too narrow for a %s to tell apart",
                         histogram->bins, low, high, has_doubles(histogram) ? "double" : "float");
    return GPC_OK;
}

/* The type in which numbers are compared with the edges of the bins. */
static gpc_status choose_item(struct histogram *histogram)
{
    struct recipe *recipe = &histogram->recipe;
    const struct array *from = recipe->texts[TEXT_TRANSFORM] ? NULL : histogram->from;
    if (from && from->type.number == NUMBER_NONE)
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "`from` is of %s, which is not a number type and so needs `transform`",
                         from->type.name);
    recipe->texts[TEXT_TO_TYPE] = has_doubles(histogram) ? "double" : "float";
    recipe->settings[SETTING_HAS_RANGE] = histogram->low != 0 || histogram->high != 0;
    if (recipe->settings[SETTING_HAS_RANGE])
        return check_range(histogram);
    if (from && type_is_integer(&from->type))
        recipe->texts[TEXT_TO_TYPE] = "long";
    else if (!has_doubles(histogram) && histogram->bins > FLOAT_BINS)
        return error_set(GPC_ERROR_LIMIT,
                         "without doubles, more than %d bins take integers and no `transform`",
                         FLOAT_BINS);
    return GPC_OK;
}

static void launch(const struct histogram *histogram, enum kernel kernel, uint64_t groups,
                   struct memory scratch, struct division division)
{
    double width = histogram->high - histogram->low, bins = (double)histogram->bins;
    const struct argument arguments[] = {
        MEMORY(histogram->to->memory),
        MEMORY(scratch),
        U64(histogram->count),
        U64(division.span),
        U32(division.parts),
        U64(histogram->bins),
        U32(histogram->to->type.size / sizeof(uint32_t)),
        real(histogram, histogram->low),
        real(histogram, histogram->high),
        real(histogram, width / bins),
        real(histogram, width > 0 ? bins / width : 0),
        MEMORY(memory_in(histogram->from)),
    };
    call_launch(histogram->call, kernel, groups, arguments, COUNT_OF(arguments));
}

static gpc_status plan(struct histogram *histogram)
{
    struct call *call = histogram->call;
    uint32_t *settings = histogram->recipe.settings;
    uint64_t count = histogram->count, bins = histogram->bins;
    uint64_t units = max_u64(call->device->info.compute_units, 1);
    uint32_t size = settings[SETTING_FROM_SIZE];
    settings[SETTING_WIDE] = count > UINT32_MAX;
    settings[SETTING_RUN] = size < 16 && 16 % size == 0 && histogram->from ? 16 / size : 1;
    settings[SETTING_FROM_BLOCK] = block_for(settings[SETTING_RUN] * size);
    TRY(call_build(call, &histogram->recipe));
    if (bins == 0)
        return GPC_OK;

    if (settings[SETTING_METHOD] == GPC_SERIAL) {
        /* The bins of all the parts together are no more than the elements. */
        struct division division = divide(count, SERIAL_UNIT, min_u64(units, count / bins));
        struct memory scratch;
        TRY(call_scratch(call, division.parts * (bins + 1) * (settings[SETTING_WIDE] ? 8 : 4),
                         &scratch));
        launch(histogram, KERNEL_PREPARE, division.parts, scratch, division);
        launch(histogram, KERNEL_HISTOGRAM, divide(bins, SERIAL_UNIT, units).parts, scratch,
               division);
        return GPC_OK;
    }
    /* A group's own bins have 32 bits. */
    uint64_t groups = max_u64(units * GROUPS_PER_UNIT, count >> 30);
    struct division division = divide(count, (uint64_t)call->group * 16, groups);
    launch(histogram, KERNEL_PREPARE, divide(bins, (uint64_t)call->group * 4, groups).parts,
           NO_MEMORY, division);
    launch(histogram, KERNEL_HISTOGRAM, division.parts, NO_MEMORY, division);
    return GPC_OK;
}

static gpc_status count_in_bins(struct call *call, const gpc_array *to, uint64_t bins,
                                const gpc_array *from, uint64_t count,
                                const gpc_histogram_desc *given)
{
    gpc_histogram_desc desc;
    TRY(api_read_desc(given, &desc, sizeof desc));
    TRY(api_check_flags(desc.flags, 0));
    call->source = desc.source;
    call->args = desc.args;
    struct histogram histogram = {call,
                                  device_recipe(call->device, PROGRAM_HISTOGRAM),
                                  count,
                                  bins,
                                  .low = desc.low,
                                  .high = desc.high};
    histogram.recipe.settings[SETTING_JOB] = GPC_HISTOGRAM;
    histogram.recipe.texts[TEXT_SOURCE] = desc.source;
    histogram.recipe.texts[TEXT_TRANSFORM] = desc.transform;
    histogram.recipe.texts[TEXT_PARAMS] = desc.params;
    TRY(call_add_counts(call, "to", to, bins, count, &histogram.to));
    TRY(call_add_elements(call, from, count, &histogram.recipe, &histogram.from));
    TRY(call_check_overlaps(call));
    TRY(choose_item(&histogram));
    return plan(&histogram);
}

gpc_status gpc_enqueue_histogram(gpc_queue *queue, const gpc_array *to, uint64_t bins,
                                 const gpc_array *from, uint64_t count,
                                 const gpc_histogram_desc *desc, const gpc_wait_list *after,
                                 gpc_event **done)
{
    struct call call;
    gpc_status status = call_begin(&call, __func__, queue, done);
    if (status == GPC_OK)
        status = count_in_bins(&call, to, bins, from, count, desc);
    return call_end(&call, status, after, done);
}
