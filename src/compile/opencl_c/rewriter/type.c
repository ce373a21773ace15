#include "compile/opencl_c/rewriter/type.h"

static const uint64_t largest_object = (uint64_t)1 << 40;

const struct type type_void = {.kind = TYPE_VOID, .name = "void"};
const struct type type_bool = {.kind = TYPE_BOOL, .size = 1, .is_unsigned = true, .name = "bool"};
const struct type type_some_scalar = {.kind = TYPE_SOME_SCALAR, .name = "auto"};
const struct type type_some_value = {.kind = TYPE_SOME_VALUE, .name = "auto"};

const struct type *type_integer(unsigned size, bool is_unsigned)
{
    static const struct type integers[] = {
        {TYPE_INTEGER, .size = 1, .name = "char"},
        {TYPE_INTEGER, .size = 1, .is_unsigned = true, .name = "unsigned char"},
        {TYPE_INTEGER, .size = 2, .name = "short"},
        {TYPE_INTEGER, .size = 2, .is_unsigned = true, .name = "unsigned short"},
        {TYPE_INTEGER, .size = 4, .name = "int"},
        {TYPE_INTEGER, .size = 4, .is_unsigned = true, .name = "unsigned"},
        {TYPE_INTEGER, .size = 8, .name = "long"},
        {TYPE_INTEGER, .size = 8, .is_unsigned = true, .name = "unsigned long"},
    };
    return &integers[2 * __builtin_ctz(size) + is_unsigned];
}

const struct type *type_real(unsigned size)
{
    static const struct type reals[] = {
        {TYPE_REAL, .size = 2, .name = "__cl::half"},
        {TYPE_REAL, .size = 4, .name = "float"},
        {TYPE_REAL, .size = 8, .name = "double"},
    };
    return &reals[size / 4];
}

const struct type *type_vector(struct unit *unit, const struct type *element, uint64_t length)
{
    bool valid_length = (length >= 2 && length <= 4) || length == 8 || length == 16;
    if (!valid_length || (element->kind != TYPE_INTEGER && element->kind != TYPE_REAL))
        return NULL;
    struct type *vector = NEW(unit, struct type);
    vector->kind = TYPE_VECTOR;
    vector->length = length;
    vector->size = element->size * (length == 3 ? 4 : (unsigned)length);
    vector->target = element->kind == TYPE_REAL ? type_real(element->size)
                                                : type_integer(element->size, element->is_unsigned);
    const char *base =
        element->kind == TYPE_REAL ? element->name : type_integer(element->size, false)->name;
    vector->name = unit_format(unit, "__cl::%s%s%u", element->is_unsigned ? "u" : "",
                               vector->target == type_real(2) ? "half" : base, (unsigned)length);
    return vector;
}

struct type *type_derive(struct unit *unit, const struct token *at, enum type_kind kind,
                         const struct type *target, uint64_t length)
{
    if (target->kind == TYPE_FUNCTION)
        unit_error(unit, at->where, "OpenCL C has no pointers to functions");
    if (target->depth >= LIMIT_DERIVATIONS)
        unit_error(unit, at->where, "the type nests deeper than the limit of %d levels",
                   LIMIT_DERIVATIONS);
    if (kind == TYPE_ARRAY && !type_size(target))
        unit_error(unit, at->where, "the array's elements have an incomplete type");
    if (kind == TYPE_ARRAY && length > largest_object / type_size(target))
        unit_error(unit, at->where, "the array is larger than the limit of 1 TiB");

    struct type *type = NEW(unit, struct type);
    *type = (struct type){.kind = kind, .target = target, .length = length};
    type->depth = target->depth + 1;
    type->is_empty = kind == TYPE_ARRAY && target->is_empty;
    type->size = kind == TYPE_POINTER ? 8 : 0;
    type->qualifiers = kind == TYPE_ARRAY ? target->qualifiers : 0;
    return type;
}

struct type *type_copy(struct unit *unit, const struct type *type)
{
    struct type *copy = NEW(unit, struct type);
    *copy = *type;
    return copy;
}

static const struct type *requalify(struct unit *unit, const struct type *type, unsigned qualifiers)
{
    if (type->qualifiers == qualifiers)
        return type;
    struct type *copy = type_copy(unit, type);
    copy->qualifiers = qualifiers;
    if (type->kind == TYPE_ARRAY)
        copy->target = requalify(unit, type->target, qualifiers);
    return copy;
}

const struct type *type_qualify(struct unit *unit, const struct type *type, unsigned added)
{
    return requalify(unit, type, type->qualifiers | added);
}

const struct type *type_without(struct unit *unit, const struct type *type, unsigned removed)
{
    return requalify(unit, type, type->qualifiers & ~removed);
}

static bool same_parameters(const struct fields *a, const struct fields *b)
{
    if (a->count != b->count)
        return false;
    for (size_t i = 0; i < a->count; i++)
        if (!type_same(a->data[i].type, b->data[i].type))
            return false;
    return true;
}

bool type_same(const struct type *a, const struct type *b)
{
    const unsigned telling = QUALIFIER_CONST | QUALIFIER_VOLATILE | SPACE_SHARED;
    if (a->kind != b->kind || a->length != b->length || a->record != b->record)
        return false;
    if (!a->target)
        return a->name == b->name;
    if (a->kind == TYPE_POINTER && ((a->target->qualifiers ^ b->target->qualifiers) & telling))
        return false;
    return type_same(a->target, b->target) && same_parameters(&a->parameters, &b->parameters);
}

uint64_t type_size(const struct type *type)
{
    if (type->kind == TYPE_ARRAY)
        return type->length * type_size(type->target);
    return type->record ? type->record->size : type->size;
}

unsigned type_alignment(const struct type *type)
{
    unsigned natural = type->record ? type->record->alignment : type->size;
    if (type->kind == TYPE_ARRAY)
        natural = type_alignment(type->target);
    if (type->kind == TYPE_IMAGE)
        natural = 8;
    return (unsigned)max_u64(max_u64(natural, 1), type->asked_alignment);
}

static const char *spell_qualifiers(unsigned qualifiers)
{
    static const char *const spellings[] = {"", "const ", "volatile ", "const volatile "};
    if (qualifiers & SPACE_CONSTANT)
        qualifiers |= QUALIFIER_CONST;
    return spellings[qualifiers & (QUALIFIER_CONST | QUALIFIER_VOLATILE)];
}

const char *type_declare(struct unit *unit, const struct type *type, const char *name)
{
    for (; !type->name; type = type->target) {
        if (type->kind == TYPE_ARRAY) {
            const char *length =
                type->length ? unit_format(unit, "%ju", (uintmax_t)type->length) : "";
            name = unit_format(unit, *name == '*' ? "(%s)[%s]" : "%s[%s]", name, length);
        } else {
            /* Other work-items write to local memory, and `restrict` would let loads cross
             * barriers. */
            bool restricted = (type->qualifiers & QUALIFIER_RESTRICT) && *name && *name != '*' &&
                              !(type->target->qualifiers & SPACE_LOCAL);
            name = unit_format(unit, "*%s%s%s", spell_qualifiers(type->qualifiers),
                               restricted ? "__restrict__ " : "", name);
        }
    }
    const char *qualifiers = spell_qualifiers(type->qualifiers);
    if (!*qualifiers && !*name)
        return type->name;
    return unit_format(unit, "%s%s%s%s", qualifiers, type->name, *name ? " " : "", name);
}

const char *type_spell(struct unit *unit, const struct type *type)
{
    return type->name ? type->name : type_declare(unit, type_without(unit, type, ~0U), "");
}
