/* Reduce, scan and select, which are one program: see kernels/fold.cl. */
#include "algorithms/call.h"

enum {
    /* On a CPU, fewer elements than this are not worth another thread. */
    SERIAL_UNIT = 1 << 16,
    SERIAL_PARTS_PER_UNIT = 4,
    /* On a GPU, one launch of one group beats two launches for this many tiles. */
    FEW_TILES = 2,
    /* A launch of no more groups than this lets the next one start at once. */
    CLEARING_GROUPS = 8,
    EXCHANGE_BYTES = 24 << 10,
    /* A larger term fits no registers, and would only take long to compile. */
    UNROLLED_TERM_BYTES = 64,
    GROUPS_PER_UNIT = 16,
};

struct fold {
    struct call *call;
    struct recipe recipe;
    uint64_t count;
    struct array *to, *from, *keep, *tally; /* all but the first may be NULL */
    uint32_t flags;                         /* of the kernels */
    uint32_t term_size;                     /* at least that of a gpc_term */
    bool is_in_place;
};

static uint32_t job_of(const struct fold *fold)
{
    return fold->recipe.settings[SETTING_JOB];
}

static bool reduces(const struct fold *fold)
{
    return job_of(fold) == GPC_REDUCE || job_of(fold) == GPC_LOCATE;
}

/* The largest power of two that is at most `most`, or else 1. */
static uint32_t power_within(uint32_t most)
{
    return most ? 1U << (31 - __builtin_clz(most)) : 1;
}

/* Gives how many elements a tile has. */
static uint64_t choose_tile(struct fold *fold)
{
    uint32_t *settings = fold->recipe.settings;
    uint32_t from = fold->from ? fold->from->type.size : sizeof(uint32_t), to = fold->to->type.size;
    uint32_t widest = (uint32_t)max_u64(from, reduces(fold) ? fold->term_size / 4 : to);
    uint32_t run = power_within(16 / widest), rows;
    if (reduces(fold)) {
        rows = power_within((uint32_t)min_u64(4, 64 / max_u64(widest, fold->term_size)));
    } else {
        /* An item holds all its terms in registers, or for a selection its elements. */
        uint32_t held = job_of(fold) == GPC_SELECT ? to : fold->term_size;
        if (job_of(fold) == GPC_SELECT)
            run = (uint32_t)min_u64(run, 4);
        rows = power_within(128 / ((uint32_t)max_u64(held, sizeof(uint32_t)) * run));
    }
    if (!settings[SETTING_SUB_GROUPS]) {
        /* Each row would take barriers of its own, and each item needs a term in local memory. */
        run *= rows;
        rows = 1;
        settings[SETTING_GROUP] = (uint32_t)min_u64(settings[SETTING_GROUP],
                                                    power_within(EXCHANGE_BYTES / fold->term_size));
    }
    settings[SETTING_UNROLLS] &= max_u64(to, fold->term_size) <= UNROLLED_TERM_BYTES;
    settings[SETTING_RUN] = run;
    settings[SETTING_ROWS] = rows;
    settings[SETTING_FROM_BLOCK] = block_for(run * settings[SETTING_FROM_SIZE]);
    settings[SETTING_TO_BLOCK] = block_for(run * to);
    return (uint64_t)settings[SETTING_GROUP] * run * rows;
}

static bool looks_back(const struct fold *fold)
{
    return !reduces(fold) && fold->recipe.settings[SETTING_METHOD] == GPC_SINGLE_PASS;
}

static struct division divide_fold(struct fold *fold)
{
    const struct device *device = fold->call->device;
    uint64_t units = max_u64(device->info.compute_units, 1);
    if (device->method == GPC_SERIAL)
        return divide(fold->count, SERIAL_UNIT,
                      units > 1 || reduces(fold) ? units * SERIAL_PARTS_PER_UNIT : 1);
    uint64_t tile = choose_tile(fold);
    /* The look-back has a team for each level of its tree. */
    if (fold->count / tile >= UINT64_C(1) << 24)
        fold->recipe.settings[SETTING_METHOD] = GPC_MULTI_PASS;
    uint64_t most = looks_back(fold) ? UINT32_MAX : units * GROUPS_PER_UNIT;
    return divide(fold->count, tile, fold->count <= FEW_TILES * tile ? 1 : most);
}

static void launch(const struct fold *fold, enum kernel kernel, uint64_t groups, struct memory to,
                   struct memory from, struct memory scratch, struct division division)
{
    const struct argument arguments[] = {
        MEMORY(to),
        MEMORY(memory_in(fold->tally)),
        MEMORY(scratch),
        U64(fold->count),
        U64(division.span),
        U32(division.parts),
        U32(fold->flags),
        MEMORY(from),
        MEMORY(memory_in(fold->keep)),
    };
    call_launch(fold->call, kernel, groups, arguments, COUNT_OF(arguments));
}

static gpc_status plan(struct fold *fold)
{
    struct call *call = fold->call;
    const struct type *type = &fold->to->type;
    TRY(call_check_arithmetic(call, fold->to));
    TRY(call_check_overlaps(call));
    fold->recipe.settings[SETTING_TO_HALF] = type_is_half(type);
    fold->recipe.texts[TEXT_TO_TYPE] = type->name;
    if (fold->tally && fold->tally->type.size == sizeof(uint64_t))
        fold->flags |= GPC_LONG_TALLY;
    struct division division = divide_fold(fold);
    TRY(call_build(call, &fold->recipe));

    uint64_t parts = division.parts, size = parts * fold->term_size;
    if (looks_back(fold))
        size = sizeof(uint64_t) * (1 + GPC_NODES(parts) * ((fold->term_size + 3) / 4));
    struct memory to = fold->to->memory, from = memory_in(fold->from), scratch;
    TRY(call_scratch(call, parts > 1 ? size : 0, &scratch));
    if (job_of(fold) == GPC_SELECT && fold->is_in_place) {
        TRY(call_scratch(call, fold->to->size, &from));
        launch(fold, KERNEL_COPY, parts, from, to, scratch, division);
    }

    uint64_t preparing = looks_back(fold) ? min_u64(size / 4096 + 1, CLEARING_GROUPS) : parts;
    if (reduces(fold) || parts > 1)
        launch(fold, KERNEL_PREPARE, preparing, to, from, scratch, division);
    if (!reduces(fold))
        launch(fold, KERNEL_SCAN, parts, to, from, scratch, division);
    else if (parts > 1)
        launch(fold, KERNEL_REDUCE, 1, to, from, scratch, division);
    return GPC_OK;
}

/* The built-in operators are text too. Integers are combined as unsigned ones, which wrap around.
 */
static void choose_operator(gpc_operator operation, const struct type *type, const char **texts)
{
    static const struct {
        const char *real, *integer, *wide;
    } combines[] = {
        [GPC_OPERATOR_SUM] = {"a + b", "(uint)a + (uint)b", "(ulong)a + (ulong)b"},
        [GPC_OPERATOR_PRODUCT] = {"a * b", "(uint)a * (uint)b", "(ulong)a * (ulong)b"},
        [GPC_OPERATOR_MIN] = {"(b < a) | (b != b) ? b : a", "b < a ? b : a", "b < a ? b : a"},
        [GPC_OPERATOR_MAX] = {"(b > a) | (b != b) ? b : a", "b > a ? b : a", "b > a ? b : a"},
    };
    bool is_real = type->number == NUMBER_REAL;
    const char *identities[] = {[GPC_OPERATOR_SUM] = is_real ? "-0.0f" : "0",
                                [GPC_OPERATOR_PRODUCT] = "1",
                                [GPC_OPERATOR_MIN] = type->highest,
                                [GPC_OPERATOR_MAX] = type->lowest};
    texts[TEXT_COMBINE] = is_real                          ? combines[operation].real
                          : type->size == sizeof(uint64_t) ? combines[operation].wide
                                                           : combines[operation].integer;
    texts[TEXT_IDENTITY] = identities[operation];
}

static gpc_status take_operator(struct fold *fold, const gpc_reduce_desc *desc)
{
    const struct type *type = &fold->to->type;
    if (desc->operation > GPC_OPERATOR_MAX)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "the operation %u is unknown",
                         desc->operation);
    if (!desc->combine != !desc->identity)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "`combine` and `identity` need each other");
    if (desc->combine && desc->operation)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "both `operation` and `combine` are set");
    if (desc->combine) {
        fold->recipe.texts[TEXT_COMBINE] = desc->combine;
        fold->recipe.texts[TEXT_IDENTITY] = desc->identity;
        return GPC_OK;
    }
    if (type->number == NUMBER_NONE)
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "`to` is of %s, which is not a number type and so needs `combine`",
                         type->name);
    choose_operator(desc->operation, type, fold->recipe.texts);
    fold->recipe.settings[SETTING_COMMUTES] = true;
    fold->recipe.settings[SETTING_ADDS_REALS] =
        desc->operation == GPC_OPERATOR_SUM && type->number == NUMBER_REAL;
    return GPC_OK;
}

static gpc_status take_position(struct fold *fold, const gpc_reduce_desc *desc)
{
    if (job_of(fold) != GPC_REDUCE ||
        (desc->operation != GPC_OPERATOR_MIN && desc->operation != GPC_OPERATOR_MAX))
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "`position` is only for a reduction by GPC_OPERATOR_MIN or _MAX");
    fold->recipe.settings[SETTING_JOB] = GPC_LOCATE;
    fold->term_size = 2 * sizeof(uint64_t);
    return call_add_counts(fold->call, "position", desc->position, 1, fold->count, &fold->tally);
}

static struct fold begin_fold(struct call *call, uint32_t job, uint64_t count,
                              const char *transform, const char *params)
{
    struct fold fold = {call, device_recipe(call->device, PROGRAM_FOLD), .count = count};
    fold.recipe.settings[SETTING_JOB] = job;
    fold.recipe.texts[TEXT_SOURCE] = call->source;
    fold.recipe.texts[TEXT_TRANSFORM] = transform;
    fold.recipe.texts[TEXT_PARAMS] = params;
    return fold;
}

static gpc_status reduce_or_scan(struct call *call, uint32_t job, const gpc_array *to,
                                 const gpc_array *from, uint64_t count,
                                 const gpc_reduce_desc *given)
{
    gpc_reduce_desc desc;
    TRY(api_read_desc(given, &desc, sizeof desc));
    TRY(api_check_flags(desc.flags, job == GPC_SCAN ? GPC_SCAN_EXCLUSIVE : 0));
    TRY(api_check_reserved(desc.reserved));
    call->source = desc.source;
    call->args = desc.args;
    struct fold fold = begin_fold(call, job, count, desc.transform, desc.params);
    fold.flags = desc.flags & GPC_SCAN_EXCLUSIVE ? GPC_EXCLUSIVE : 0;
    TRY(call_add_array(call, "to", to, job == GPC_SCAN ? count : 1, ARRAY_OVERWRITTEN, &fold.to));
    TRY(call_add_elements(call, from, count, &fold.recipe, &fold.from));
    fold.is_in_place = job == GPC_SCAN && arrays_work_in_place(fold.to, fold.from);
    fold.term_size = type_is_half(&fold.to->type) ? sizeof(float) : fold.to->type.size;
    TRY(take_operator(&fold, &desc));
    if (desc.position)
        TRY(take_position(&fold, &desc));
    return plan(&fold);
}

static gpc_status take_condition(struct fold *fold, const gpc_select_desc *desc)
{
    if (desc->keep && desc->predicate)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "both `keep` and `predicate` are set");
    if (!desc->keep && !desc->predicate && (!fold->from || fold->from->type.number == NUMBER_NONE))
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "it needs `keep` or `predicate`, unless `from` is of a number type");
    fold->recipe.texts[TEXT_PREDICATE] = desc->keep ? "true" : desc->predicate;
    if (!desc->keep)
        return GPC_OK;
    TRY(call_add_array(fold->call, "keep", desc->keep, fold->count, ARRAY_READ, &fold->keep));
    const struct type *type = &fold->keep->type;
    if (!type_is_integer(type))
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "`keep` is of %s, and must be of integers",
                         type->name);
    fold->recipe.settings[SETTING_HAS_KEEP] = true;
    fold->recipe.texts[TEXT_KEEP_TYPE] = type_unsigned(type->size)->name;
    return GPC_OK;
}

static gpc_status select_elements(struct call *call, const gpc_array *to, const gpc_array *kept,
                                  const gpc_array *from, uint64_t count,
                                  const gpc_select_desc *given)
{
    gpc_select_desc desc;
    TRY(api_read_desc(given, &desc, sizeof desc));
    TRY(api_check_flags(desc.flags, 0));
    call->source = desc.source;
    call->args = desc.args;
    struct fold fold = begin_fold(call, GPC_SELECT, count, desc.transform, desc.params);
    TRY(call_add_array(call, "to", to, count, ARRAY_WRITTEN, &fold.to));
    TRY(call_add_counts(call, "kept", kept, 1, count, &fold.tally));
    TRY(call_add_elements(call, from, count, &fold.recipe, &fold.from));
    TRY(take_condition(&fold, &desc));
    fold.is_in_place = arrays_work_in_place(fold.to, fold.from);
    uint32_t *settings = fold.recipe.settings;
    settings[SETTING_COMMUTES] = true;
    settings[SETTING_WIDE] = count > UINT32_MAX;
    settings[SETTING_MOVES] =
        fold.from && !desc.transform && types_are_same(&fold.to->type, &fold.from->type);
    fold.term_size = settings[SETTING_WIDE] ? sizeof(uint64_t) : sizeof(uint32_t);
    return plan(&fold);
}

gpc_status gpc_enqueue_reduce(gpc_queue *queue, const gpc_array *to, const gpc_array *from,
                              uint64_t count, const gpc_reduce_desc *desc,
                              const gpc_wait_list *after, gpc_event **done)
{
    struct call call;
    gpc_status status = call_begin(&call, __func__, queue, done);
    if (status == GPC_OK)
        status = reduce_or_scan(&call, GPC_REDUCE, to, from, count, desc);
    return call_end(&call, status, after, done);
}

gpc_status gpc_enqueue_scan(gpc_queue *queue, const gpc_array *to, const gpc_array *from,
                            uint64_t count, const gpc_reduce_desc *desc, const gpc_wait_list *after,
                            gpc_event **done)
{
    struct call call;
    gpc_status status = call_begin(&call, __func__, queue, done);
    if (status == GPC_OK)
        status = reduce_or_scan(&call, GPC_SCAN, to, from, count, desc);
    return call_end(&call, status, after, done);
}

gpc_status gpc_enqueue_select(gpc_queue *queue, const gpc_array *to, const gpc_array *kept,
                              const gpc_array *from, uint64_t count, const gpc_select_desc *desc,
                              const gpc_wait_list *after, gpc_event **done)
{
    struct call call;
    gpc_status status = call_begin(&call, __func__, queue, done);
    if (status == GPC_OK)
        status = select_elements(&call, to, kept, from, count, desc);
    return call_end(&call, status, after, done);
}
