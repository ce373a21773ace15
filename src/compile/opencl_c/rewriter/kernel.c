#include "compile/opencl_c/rewriter/kernel.h"

#include <stdlib.h>

enum {
    LARGEST_GROUP = 1024,
    MEMBER_VISIT_LIMIT = 4096,
    FIRST_EARLY_START_ARCHITECTURE = 90
};

/* The type of every number in `type`, if they have one. Structs can share members to a number that
 * is exponential in the source's size, so the search gives up when `visits_left` runs out. */
static enum scalar find_scalar(const struct type *type, unsigned *visits_left)
{
    while (type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR)
        type = type->target;
    if (type->kind == TYPE_BOOL)
        return SCALAR_BOOL;
    if (type->kind == TYPE_REAL)
        return scalar_real(type->size);
    if (type->kind == TYPE_INTEGER || type->kind == TYPE_POINTER)
        return scalar_integer(type->size, type->is_unsigned || type->kind == TYPE_POINTER);

    enum scalar common = SCALAR_NONE;
    for (size_t i = 0; type->record && i < type->record->members.count; i++) {
        if (*visits_left == 0)
            return SCALAR_NONE;
        --*visits_left;
        enum scalar scalar = find_scalar(type->record->members.data[i].type, visits_left);
        if (scalar == SCALAR_NONE || (i > 0 && scalar != common))
            return SCALAR_NONE;
        common = scalar;
    }
    return common;
}

/* An array is described by its element. */
static struct data_type describe_data(const struct type *type)
{
    struct data_type data = {.alignment = type_alignment(type)};
    while (type->kind == TYPE_ARRAY)
        type = type->target;
    data.scalar = find_scalar(type, &(unsigned){MEMBER_VISIT_LIMIT});
    data.size = (uint32_t)type_size(type);
    if (data.scalar != SCALAR_NONE && !type->record)
        data.lanes = type->kind == TYPE_VECTOR ? (uint32_t)type->length : 1;
    return data;
}

/* The tokens are searched for `restrict` too, since the type loses it where it would be unsafe. */
static uint32_t describe_qualifiers(const struct field *pointer)
{
    bool is_restrict = pointer->type->qualifiers & QUALIFIER_RESTRICT;
    for (const struct token *token = pointer->first; token < pointer->end; token++) {
        const struct keyword *keyword = token->word->keyword;
        is_restrict |=
            keyword && keyword->role == KEYWORD_QUALIFIER && keyword->value == QUALIFIER_RESTRICT;
    }
    unsigned target = pointer->type->target->qualifiers;
    return (is_restrict ? PARAM_IS_RESTRICT : 0) | (target & QUALIFIER_CONST ? PARAM_IS_CONST : 0) |
           (target & QUALIFIER_VOLATILE ? PARAM_IS_VOLATILE : 0) |
           (target & SPACE_CONSTANT ? PARAM_IS_CONSTANT : 0);
}

static struct param describe_parameter(struct parser *parser, const struct field *parameter)
{
    static const enum param_kind kinds[TYPE_EVENT + 1] = {
        [TYPE_INTEGER] = PARAM_INTEGER, [TYPE_REAL] = PARAM_FLOAT,      [TYPE_VECTOR] = PARAM_BYTES,
        [TYPE_RECORD] = PARAM_BYTES,    [TYPE_POINTER] = PARAM_POINTER, [TYPE_IMAGE] = PARAM_IMAGE,
        [TYPE_SAMPLER] = PARAM_SAMPLER,
    };
    const struct type *type = parameter->type;
    struct param param = {.kind = kinds[type->kind]};
    param.type = spell_tokens(parser, parameter->first, parameter->end, parameter->name);
    param.name = parameter->name ? parameter->name->word->text : NULL;
    if (param.kind == PARAM_UNKNOWN)
        FAIL(parameter->first, "a kernel cannot have a parameter of type '%s'", param.type);
    if (param.kind == PARAM_POINTER) {
        unsigned qualifiers = type->target->qualifiers;
        if (!(qualifiers & SPACE_SHARED))
            FAIL(parameter->first,
                 "a kernel's pointer must be to global, constant or local memory");
        param.kind = qualifiers & SPACE_LOCAL ? PARAM_LOCAL : PARAM_POINTER;
        param.read_only = qualifiers & (QUALIFIER_CONST | SPACE_CONSTANT);
        param.qualifiers = describe_qualifiers(parameter);
    }
    if (param.kind == PARAM_IMAGE) {
        param.read_only = !(type->qualifiers & QUALIFIER_WRITABLE);
        if (!param.read_only && type->qualifiers & QUALIFIER_READABLE)
            param.qualifiers = PARAM_IS_READ_WRITE;
        param.data = data_type_parse_image(strrchr(type->name, ':') + 1);
    }
    if (param.kind <= PARAM_POINTER)
        param.size = (uint32_t)type_size(type);
    if (param.kind <= PARAM_LOCAL)
        param.data = describe_data(type->kind == TYPE_POINTER ? type->target : type);
    return param;
}

/* Whether the kernel, or anything that it calls, may see the work-group. */
static bool observes_group(struct parser *parser, struct function *kernel)
{
    ARRAY_OF(struct function *) waiting = {0};
    APPEND(parser->unit, &waiting) = kernel;
    bool observes = false;
    while (waiting.count) {
        const struct function *function = waiting.data[--waiting.count];
        if (!function->defined && !parser->relocatable)
            FAIL(function->first_call, "'%s' is never defined",
                 function->declared.name->word->text);
        observes |= function->observes_group || !function->defined;
        for (size_t i = 0; i < function->callees.count; i++) {
            struct function *callee = function->callees.data[i];
            if (callee->visitor != kernel)
                APPEND(parser->unit, &waiting) = callee;
            callee->visitor = kernel;
        }
    }
    return observes;
}

static bool can_start_early(const struct target *target)
{
    const char *number = target->architecture + strcspn(target->architecture, "0123456789");
    return target->family == TARGET_NVIDIA &&
           strtoul(number, NULL, 10) >= FIRST_EARLY_START_ARCHITECTURE;
}

/* A kernel that only reads one may use loads that the wait for the previous kernel does not order.
 */
static bool has_mutable_global(const struct parser *parser)
{
    for (size_t i = 0; i < parser->globals.count; i++)
        if (!(parser->globals.data[i]->declared.type->qualifiers &
              (QUALIFIER_CONST | SPACE_CONSTANT)))
            return true;
    return false;
}

static const char *spell_group(struct parser *parser, const char *name, const uint32_t group[3])
{
    return group[0] ? FORMAT(" %s(%u,%u,%u)", name, group[0], group[1], group[2]) : "";
}

static char *spell_attributes(struct parser *parser, const struct attributes *attributes)
{
    const char *type = attributes->hinted_type;
    char *text =
        FORMAT("%s%s%s", spell_group(parser, "reqd_work_group_size", attributes->required_group),
               spell_group(parser, "work_group_size_hint", attributes->hinted_group),
               type ? FORMAT(" vec_type_hint(%s)", type) : "");
    return *text ? text + 1 : NULL;
}

struct signature kernel_describe(struct parser *parser, struct function *kernel,
                                 const struct target *target)
{
    const struct declared *declared = &kernel->declared;
    const struct fields *parameters = &declared->type->parameters;
    if (declared->type->target->kind != TYPE_VOID || declared->attributes.overloadable)
        FAIL(declared->name, "a kernel must return void, and cannot be overloaded");

    struct signature signature = {.name = declared->name->word->text};
    /* Its own name may be taken by a vendor's C function, such as norm or y1. */
    signature.symbol = FORMAT("kernel_%s", kernel->cxx_name + strlen(TRANSLATE_NAME_PREFIX));
    memcpy(signature.required_group, declared->attributes.required_group,
           sizeof(signature.required_group));
    signature.attributes = spell_attributes(parser, &declared->attributes);
    signature.param_count = (uint32_t)parameters->count;
    signature.params = unit_allocate(parser->unit, (parameters->count + 1) * sizeof(struct param));
    bool guarded = !observes_group(parser, kernel) && !signature.required_group[0];
    bool early = can_start_early(target) && !has_mutable_global(parser);
    for (size_t i = 0; i < parameters->count; i++) {
        signature.params[i] = describe_parameter(parser, &parameters->data[i]);
        guarded &= signature.params[i].kind != PARAM_LOCAL;
        /* ptxas moves texture reads above the wait for the previous kernel. */
        early &= signature.params[i].kind != PARAM_IMAGE;
    }
    signature.flags = SIGNATURE_PORTABLE | SIGNATURE_HAS_PARAMS | SIGNATURE_IMAGE_VIEWS |
                      (guarded ? SIGNATURE_GUARDED : 0) | (early ? SIGNATURE_EARLY_START : 0);
    return signature;
}

static const char *write_bounds(struct parser *parser, const uint32_t group[3])
{
    uint64_t items = 1;
    for (int i = 0; i < 3; i++)
        items *= min_u64(group[i], LARGEST_GROUP + 1);
    return items && items <= LARGEST_GROUP ? FORMAT("__launch_bounds__(%u) ", (unsigned)items) : "";
}

struct text kernel_write_entry(struct parser *parser, const struct function *kernel,
                               const struct signature *signature)
{
    struct text parameters = {0}, arguments = {0};
    bool early = signature->flags & SIGNATURE_EARLY_START;
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const struct field *parameter = &kernel->declared.type->parameters.data[i];
        const struct type *type = type_without(parser->unit, parameter->type,
                                               early ? ~0U : ~(unsigned)QUALIFIER_RESTRICT);
        const char *name = parameter->cxx_name, *argument = name;
        if (early && signature->params[i].kind == PARAM_POINTER)
            argument = FORMAT("__cl::__global_argument(%s)", name);
        if (signature->params[i].kind == PARAM_LOCAL) {
            argument =
                FORMAT("(%s)__cl::__local_argument(%s)", type_spell(parser->unit, type), name);
            type = type_integer(4, true);
        }
        text_append(&parameters, COMPOSE("%s, ", type_declare(parser->unit, type, name)));
        text_append(&arguments, COMPOSE(", %s", argument));
    }
    const char *guarded = signature->flags & SIGNATURE_GUARDED ? "true" : "false";
    return COMPOSE("%t%s%s(%t__CL_ENTRY_LAUNCH) "
                   "{ if (__cl::__enter<%s>(__launch)) user::%s(__launch%t); } ",
                   text_at(parser->unit, kernel->declared.name, "extern \"C\" __global__ void "),
                   write_bounds(parser, signature->required_group), signature->symbol, parameters,
                   guarded, kernel->cxx_name, arguments);
}
