/* A kernel's entry for the CPU: loops where they are sure to be right, and else one fiber's item.
 */
#include "base/host_kernel.h"
#include "compile/opencl_c/loops/plan.h"

enum {
    MOST_CARRIED_BYTES = 16 << 10 /* for each item; a fiber's stack is only paid for when touched */
};

struct entry {
    struct text body;
    bool needs_fibers;
    uint64_t item_size;
};

static const char **spell_arguments(struct parser *parser, const struct function *kernel,
                                    const struct signature *signature)
{
    const char **arguments =
        (const char **)unit_allocate(parser->unit, (signature->param_count + 1) * sizeof(char *));
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const char *type = type_spell(parser->unit, kernel->declared.type->parameters.data[i].type);
        arguments[i] =
            signature->params[i].kind == PARAM_LOCAL && !parser->checks
                ? FORMAT("(%s)(work->local_memory + __argument<uint>(work, %u))", type, i)
                : FORMAT("__argument<%s>(work, %u)", type, i);
    }
    return arguments;
}

static struct text write_call(struct parser *parser, const struct function *kernel,
                              const char *const *arguments)
{
    struct text text = COMPOSE("user::%s(__launch", kernel->cxx_name);
    for (; *arguments; arguments++)
        text_append(&text, COMPOSE(", %s", *arguments));
    return COMPOSE("%t); ", text);
}

/* Gives each carried variable its column of the item memory. */
static struct text write_carried(struct plan *plan, uint64_t *item_size)
{
    struct text text = {0};
    for (size_t i = 0; i < plan->carried.count; i++) {
        const struct slot *slot = plan->carried.data[i];
        const struct type *type = slot->variable->type;
        uint64_t alignment = max_u64(type_alignment(type), slot->variable->in_memory ? 16 : 4);
        uint64_t size = align_up(type_size(type), alignment);
        const char *column =
            slot->variable->in_memory
                ? SPELL("__objects<%s, %ju>", type_declare(plan->unit, type, ""), (uintmax_t)size)
                : SPELL("__column<%s, %d>", type_spell(plan->unit, type), slot->is_row);
        text_append(&text, WRITE("%s", SPELL("const %s __carried%zu(work, %ju); ", column,
                                             slot->declared, (uintmax_t)*item_size)));
        *item_size += size;
        plan->refused |= alignment > HOST_ALIGNMENT || *item_size > MOST_CARRIED_BYTES;
    }
    return text;
}

static struct entry write_body(struct parser *parser, struct function *kernel,
                               const struct signature *signature)
{
    const char **arguments = spell_arguments(parser, kernel, signature);
    const struct summary *summary = summary_of(parser->unit, kernel);
    bool guarded = signature->flags & SIGNATURE_GUARDED;
    bool needs_fibers = parser->checks || (!guarded && (summary_has(summary, FACT_COLLECTIVE) ||
                                                        parser->options->flags & OPTION_FIBERS));
    struct plan plan = {.unit = parser->unit};
    plan.refused = needs_fibers;
    if (!plan.refused)
        plan_build(&plan, kernel, arguments);
    if (!plan.refused) {
        plan_choose_axis(&plan, signature->required_group);
        plan_group(&plan);
    }
    const char *groups = FORMAT("for (__groups<%s, %d> __group(work); __group.next();)",
                                guarded ? "true" : "false", plan.along == FACT_ROW_ID);
    struct entry entry = {0};
    struct text carried = write_carried(&plan, &entry.item_size);
    /* Groups that are joined have more items than the item memory holds. */
    if (!plan.refused && !(guarded && (entry.item_size || plan.parks))) {
        entry.body =
            COMPOSE("%t%t%s%s { %t} ", plan.locals, carried,
                    plan.parks ? "__attendance __party(work); " : "", groups, write_group(&plan));
        return entry;
    }

    struct text call = write_call(parser, kernel, arguments);
    if (needs_fibers || summary_has(summary, FACT_BARRIER))
        return (struct entry){COMPOSE("const __item __launch = __fiber_item(work); %t", call), true,
                              0};
    return (struct entry){
        .body = COMPOSE("%s __CL_RUNS(__longest_row) for (int __lane = 0; __lane < __run.count; "
                        "__lane++) { const __item __launch = __run.item(__lane); %t} ",
                        groups, call)};
}

/* Only kernels have local variables, but one may call another. */
static uint64_t count_local_bytes(struct parser *parser, struct function *kernel)
{
    uint64_t bytes = kernel->local_bytes;
    for (size_t i = 0; i < parser->functions.count; i++) {
        const struct function *function = parser->functions.data[i];
        /* kernel_describe() has just marked all that the kernel calls. */
        if (function != kernel && function->visitor == kernel)
            bytes += function->local_bytes;
    }
    return bytes;
}

struct text loops_write_entry(struct parser *parser, struct function *kernel,
                              struct signature *signature)
{
    /* Fibers do not leave out the items that are beyond the range. */
    if (summary_has(summary_of(parser->unit, kernel), FACT_COLLECTIVE))
        signature->flags &= ~(uint32_t)SIGNATURE_GUARDED;
    struct entry entry = write_body(parser, kernel, signature);
    bool flushes = parser->options->flags & (OPTION_FLUSH_DENORMALS | OPTION_FAST_MATH);
    const char *about =
        FORMAT("%u, 0, %ju, %ju",
               (entry.needs_fibers ? HOST_KERNEL_FIBERS : 0U) |
                   (flushes ? HOST_KERNEL_FLUSHES_DENORMALS : 0U),
               (uintmax_t)count_local_bytes(parser, kernel), (uintmax_t)entry.item_size);
    /* The checking device names the calls that led to a finding, and this is none of the user's. */
    static const struct token nowhere = {.where = {"<kernel entries>", 1, 1}};
    const char *head =
        parser->checks ? "extern \"C\" __GPC_CHECK_FLAT void " : "extern \"C\" void ";
    return COMPOSE("%t%s(::host_work *work) { __work = work; %t} "
                   "extern \"C\" const ::host_kernel " HOST_ABOUT_PREFIX "%s = {%s}; ",
                   text_at(parser->unit, parser->checks ? &nowhere : kernel->declared.name, head),
                   signature->symbol, entry.body, signature->symbol, about);
}
