/* The sort: see kernels/sort.cl. */
#include "algorithms/call.h"

enum {
    /* On a CPU: the keys that a thread deals at least, and the bytes that a bucket should have. */
    SERIAL_UNIT = 1 << 13,
    BUCKET_BYTES = 64 << 10,
    /* Dealing pays for this many buckets, or with several threads for this many keys. */
    FEWEST_BUCKETS = 8,
    SHARED_KEYS = 1 << 15,
    /* A post of a single pass has two bits less than a count, and the last tile is filled up. */
    NARROW_LIMIT = (1 << 30) - (1 << 16),
    /* On a GPU: the local memory that a group needs for each item, besides its stage. */
    COUNTER_BYTES = 84,
    ONE_TILE_ROWS = 19,
    LOOK_BACK_POSTS = 8, /* that are read at once */
};

struct pairs {
    struct memory keys, values;
};

struct sort {
    struct call *call;
    struct recipe recipe;
    uint64_t count, flip;
    uint32_t key_size, value_size, word_size; /* the last two are 0 with no values */
    struct pairs to, from, spare;
    struct memory scratch;
    uint64_t stage_size; /* in local memory */
    bool is_in_place;    /* the keys or the values are */
};

static uint64_t index_size(const struct sort *sort)
{
    return sort->recipe.settings[SETTING_WIDE] ? sizeof(uint64_t) : sizeof(uint32_t);
}

/* `which` is the pass on a GPU, and the number of buckets on a CPU. */
static void launch(const struct sort *sort, enum kernel kernel, uint64_t groups, struct pairs to,
                   struct pairs from, struct division division, uint32_t which)
{
    uint64_t stage = kernel == KERNEL_SORT ? sort->stage_size : sizeof(uint64_t);
    const struct argument arguments[] = {
        MEMORY(to.keys),
        MEMORY(from.keys),
        MEMORY(to.values),
        MEMORY(from.values),
        MEMORY(sort->spare.keys),
        MEMORY(sort->spare.values),
        MEMORY(sort->scratch),
        U64(sort->count),
        U64(division.span),
        U32(division.parts),
        U32(which),
        U64(sort->flip),
        {GPC_ARG_LOCAL, sizeof(size_t), {.u64 = stage}},
    };
    bool has_stage = sort->recipe.settings[SETTING_METHOD] != GPC_SERIAL;
    call_launch(sort->call, kernel, groups, arguments, COUNT_OF(arguments) - !has_stage);
}

/* The keys need a place between passes even if they are not wanted. */
static gpc_status place_keys(struct sort *sort)
{
    if (sort->to.keys.handle)
        return GPC_OK;
    return call_scratch(sort->call, sort->count * sort->key_size, &sort->to.keys);
}

static gpc_status take_spares(struct sort *sort)
{
    TRY(call_scratch(sort->call, sort->count * sort->key_size, &sort->spare.keys));
    return call_scratch(sort->call, sort->count * sort->value_size, &sort->spare.values);
}

/* Enough for each to fit the cache, and for each thread to have some. */
static uint64_t count_buckets(const struct sort *sort, uint64_t units)
{
    uint64_t buckets = sort->count * (sort->key_size + sort->value_size) / BUCKET_BYTES;
    if (units > 1 && sort->count >= SHARED_KEYS)
        buckets = max_u64(buckets, min_u64(4 * units, sort->count / (SHARED_KEYS / 8)));
    buckets = min_u64(min_u64(buckets, sort->count / GPC_SAMPLES), GPC_BUCKETS);
    return buckets < FEWEST_BUCKETS ? 1 : buckets;
}

static gpc_status plan_serial(struct sort *sort)
{
    uint64_t units = max_u64(sort->call->device->info.compute_units, 1);
    uint64_t buckets = count_buckets(sort, units);
    struct division division = divide(sort->count, SERIAL_UNIT, 2 * units);
    TRY(place_keys(sort));
    TRY(take_spares(sort));
    if (buckets > 1) {
        uint64_t dealer = 2 * sizeof(uint64_t) + GPC_CELLS * sizeof(uint16_t);
        TRY(call_scratch(sort->call, dealer + division.parts * buckets * index_size(sort),
                         &sort->scratch));
        launch(sort, KERNEL_SORT_SAMPLE, 1, sort->to, sort->from, division, buckets);
        launch(sort, KERNEL_SORT_COUNT, division.parts, sort->to, sort->from, division, buckets);
        launch(sort, KERNEL_SORT_PREPARE, 1, sort->to, sort->from, division, buckets);
        launch(sort, KERNEL_SORT_DEAL, division.parts, sort->to, sort->from, division, buckets);
    }
    launch(sort, KERNEL_SORT, buckets, sort->to, sort->from, division, buckets);
    return GPC_OK;
}

/* As many as are wanted, or as the stage has room for with `staged` bytes for each key. */
static uint32_t fit_rows(const struct sort *sort, uint32_t wanted, uint64_t staged)
{
    uint64_t each =
        sort->call->device->info.local_memory_size / sort->recipe.settings[SETTING_GROUP];
    return (uint32_t)min_u64(wanted, (each - COUNTER_BYTES) / staged);
}

/* Keys that fit one tile take a program of their own. */
static void choose_tile(struct sort *sort)
{
    uint32_t *settings = sort->recipe.settings;
    uint64_t group = settings[SETTING_GROUP], staged = sort->key_size + sizeof(uint16_t);
    uint32_t rows = fit_rows(sort, ONE_TILE_ROWS, staged);
    settings[SETTING_ONE_TILE] = sort->count <= group * rows;
    if (!settings[SETTING_ONE_TILE]) {
        staged = max_u64(sort->key_size, sort->word_size);
        rows = staged > sizeof(uint32_t) ? 20 : 32;
        /* Those were measured on NVIDIA. Other GPUs have fewer registers for each item. */
        rows =
            fit_rows(sort, settings[SETTING_METHOD] == GPC_SINGLE_PASS ? rows : rows / 2, staged);
        settings[SETTING_RUN] = LOOK_BACK_POSTS;
    }
    settings[SETTING_ROWS] = rows;
    sort->stage_size = group * rows * staged;
}

/* The passes go back and forth between the spares and the result, and end in the result. */
static gpc_status plan_passes(struct sort *sort, uint64_t tile)
{
    const struct device *device = sort->call->device;
    bool is_single = device->method == GPC_SINGLE_PASS;
    uint32_t passes = sort->key_size == 1 && sort->is_in_place ? 2 : sort->key_size;
    struct pairs wanted = sort->to;
    if (passes > 2)
        TRY(place_keys(sort));
    if (passes > 1)
        TRY(take_spares(sort));

    uint64_t groups = max_u64(device->info.compute_units, 1) * 8;
    struct division shares = divide(sort->count, tile, max_u64(groups, sort->count >> 30));
    struct division parts = is_single ? divide(sort->count, tile, UINT32_MAX) : shares;
    uint64_t counts = GPC_SORT_HEAD + (uint64_t)parts.parts * GPC_DIGITS * (is_single ? 2 : 1);
    TRY(call_scratch(sort->call, counts * index_size(sort), &sort->scratch));

    struct pairs from = sort->from;
    if (is_single) {
        launch(sort, KERNEL_SORT_PREPARE, 1, wanted, from, parts, 0);
        launch(sort, KERNEL_SORT_COUNT, shares.parts, wanted, from,
               (struct division){shares.span, parts.parts}, 0);
    }
    for (uint32_t pass = 0; pass < passes; pass++) {
        uint32_t left = passes - 1 - pass;
        struct pairs to = left == 0 ? wanted : left % 2 ? sort->spare : sort->to;
        if (!is_single) {
            launch(sort, KERNEL_SORT_COUNT, parts.parts, to, from, parts, pass);
            launch(sort, KERNEL_SORT_PREPARE, GPC_DIGITS, to, from, parts, pass);
        }
        launch(sort, KERNEL_SORT, parts.parts, to, from, parts, pass);
        from = to;
    }
    return GPC_OK;
}

static gpc_status plan(struct sort *sort)
{
    uint32_t *settings = sort->recipe.settings;
    bool is_serial = settings[SETTING_METHOD] == GPC_SERIAL;
    settings[SETTING_WIDE] = sort->count >= NARROW_LIMIT;
    if (!is_serial)
        choose_tile(sort);
    TRY(call_build(sort->call, &sort->recipe));
    if (sort->count == 0)
        return GPC_OK;
    if (is_serial)
        return plan_serial(sort);
    uint64_t tile = (uint64_t)settings[SETTING_GROUP] * settings[SETTING_ROWS];
    if (!settings[SETTING_ONE_TILE])
        return plan_passes(sort, tile);
    launch(sort, KERNEL_SORT, 1, sort->to, sort->from, (struct division){tile, 1}, 0);
    return GPC_OK;
}

static gpc_status check_same_type(const struct array *to, const struct array *from)
{
    if (to && from && !types_are_same(&to->type, &from->type))
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "`%s` is of %s, and `%s` of %s", to->name,
                         to->type.name, from->name, from->type.name);
    return GPC_OK;
}

static gpc_status take_keys(struct sort *sort, const gpc_array *given_to,
                            const gpc_array *given_from, const gpc_sort_desc *desc)
{
    struct array *to = NULL, *from;
    if (given_to || !desc->values_to)
        TRY(call_add_array(sort->call, "to", given_to, sort->count, ARRAY_OVERWRITTEN, &to));
    TRY(call_add_array(sort->call, "from", given_from, sort->count, ARRAY_READ, &from));
    const struct type *type = &from->type;
    if (type->number == NUMBER_NONE)
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "the keys are of %s, which is not a number type", type->name);
    TRY(check_same_type(to, from));
    sort->is_in_place |= arrays_work_in_place(to, from);
    sort->to.keys = memory_in(to);
    sort->from.keys = from->memory;

    sort->key_size = type->size;
    sort->flip = desc->flags & GPC_SORT_DESCENDING ? UINT64_MAX : 0;
    sort->flip ^= (uint64_t)(type->number == NUMBER_SIGNED) << (8 * type->size - 1);
    sort->recipe.settings[SETTING_FROM_SIZE] = type->size;
    sort->recipe.settings[SETTING_FRACTION_BITS] = type->fraction_bits;
    sort->recipe.texts[TEXT_FROM_TYPE] = type_unsigned(type->size)->name;
    return GPC_OK;
}

static gpc_status take_values(struct sort *sort, const gpc_sort_desc *desc)
{
    struct call *call = sort->call;
    struct array *to, *from = NULL;
    if (desc->values_from) {
        TRY(call_add_array(call, "values_to", desc->values_to, sort->count, ARRAY_OVERWRITTEN,
                           &to));
        TRY(call_add_array(call, "values_from", desc->values_from, sort->count, ARRAY_READ, &from));
    } else {
        TRY(call_add_counts(call, "values_to", desc->values_to, sort->count, sort->count, &to));
    }
    TRY(check_same_type(to, from));
    sort->is_in_place |= arrays_work_in_place(to, from);
    sort->to.values = to->memory;
    sort->from.values = memory_in(from);

    sort->value_size = to->type.size;
    sort->word_size = (uint32_t)min_u64(to->type.alignment, sizeof(uint64_t));
    sort->recipe.settings[SETTING_VALUE_WORDS] = sort->value_size / sort->word_size;
    sort->recipe.texts[TEXT_TO_TYPE] = type_unsigned(sort->word_size)->name;
    return GPC_OK;
}

static gpc_status sort_keys(struct call *call, const gpc_array *to, const gpc_array *from,
                            uint64_t count, const gpc_sort_desc *given)
{
    gpc_sort_desc desc;
    TRY(api_read_desc(given, &desc, sizeof desc));
    TRY(api_check_flags(desc.flags, GPC_SORT_DESCENDING));
    call->source = desc.source;
    struct sort sort = {call, device_recipe(call->device, PROGRAM_SORT), .count = count};
    sort.to = sort.from = sort.spare = (struct pairs){NO_MEMORY, NO_MEMORY};
    sort.scratch = NO_MEMORY;
    TRY(take_keys(&sort, to, from, &desc));
    if (desc.values_to || desc.values_from)
        TRY(take_values(&sort, &desc));
    TRY(call_check_overlaps(call));
    return plan(&sort);
}

gpc_status gpc_enqueue_sort(gpc_queue *queue, const gpc_array *to, const gpc_array *from,
                            uint64_t count, const gpc_sort_desc *desc, const gpc_wait_list *after,
                            gpc_event **done)
{
    struct call call;
    gpc_status status = call_begin(&call, __func__, queue, done);
    if (status == GPC_OK)
        status = sort_keys(&call, to, from, count, desc);
    return call_end(&call, status, after, done);
}
