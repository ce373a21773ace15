/* Vector literals and the selection of components. */
#include "compile/opencl_c/rewriter/expression.h"

enum {
    MOST_COMPONENTS = 16
};

/* The C++ around the vector stays open to change: a further selection is folded into this one, and
 * an assignment turns reading into writing. */
struct selection {
    struct piece *before, *after;
    const char *name;
    const char *rule; /* for lo, hi, even and odd, which depend on the vector's length */
    uint8_t indices[MOST_COMPONENTS];
    unsigned count;   /* 0 if the length is not known */
    bool is_volatile; /* the vector is */
    bool is_checked;  /* against the vector's length; if that is not known, C++ has to do it */
};

static const char digits[] = "0123456789abcdef";

static bool read_half(struct selection *selection, uint64_t length)
{
    static const char *const names[] = {"lo", "hi", "even", "odd"};
    static const char *const rules[] = {"__CL_LO", "__CL_HI", "__CL_EVEN", "__CL_ODD"};
    for (unsigned which = 0; which < COUNT_OF(names); which++) {
        if (strcmp(selection->name, names[which]) != 0)
            continue;
        selection->rule = rules[which];
        selection->count = (unsigned)(length + 1) / 2;
        for (unsigned i = 0; i < selection->count; i++)
            selection->indices[i] =
                (uint8_t)(which < 2 ? which * selection->count + i : 2 * i + which - 2);
        return true;
    }
    return false;
}

static bool read_components(struct selection *selection, uint64_t length)
{
    const char *name = selection->name;
    bool numbered = (*name | 0x20) == 's';
    const char *alphabet = numbered ? digits : (strchr("rgba", *name) ? "rgba" : "xyzw");
    for (name += numbered; *name; name++) {
        const char *found = strchr(alphabet, numbered ? *name | 0x20 : *name);
        if (!found || selection->count == MOST_COMPONENTS ||
            (length && (uint64_t)(found - alphabet) >= length))
            return false;
        selection->indices[selection->count++] = (uint8_t)(found - alphabet);
    }
    unsigned count = selection->count;
    return (count >= 1 && count <= 4) || count == 8 || count == 16;
}

static void declare_swizzle(struct parser *parser, const struct selection *selection)
{
    struct word *key = unit_word(parser->unit, FORMAT(".%s", selection->name));
    if (key->wanted)
        return;
    key->wanted = true;
    struct text indices = selection->rule ? COMPOSE(", %s", selection->rule) : (struct text){0};
    for (unsigned i = 0; !selection->rule && i < selection->count; i++)
        text_append(&indices, COMPOSE("%s", FORMAT(", %u", selection->indices[i])));
    text_append(&parser->swizzles, COMPOSE("__CL_SWIZZLE(%s%t)\n", selection->name, indices));
}

static void write_selection(struct parser *parser, const struct selection *selection,
                            bool is_target)
{
    const char *opening = selection->is_volatile ? "__steady(" : "";
    const char *closing = selection->is_volatile ? ")" : "";
    if (selection->count == 1 && selection->is_checked) {
        piece_set(selection->before, "");
        piece_set(selection->after, FORMAT(".__at[%u]", selection->indices[0]));
        return;
    }
    declare_swizzle(parser, selection);
    piece_set(selection->before,
              FORMAT("__cl_%s_%s(%s", is_target ? "set" : "get", selection->name, opening));
    piece_set(selection->after, FORMAT("%s)", closing));
}

static void fold_into(struct parser *parser, struct selection *outer, const struct selection *inner)
{
    char *name = unit_allocate(parser->unit, MOST_COMPONENTS + 2);
    name[0] = 's';
    for (unsigned i = 0; i < outer->count; i++) {
        outer->indices[i] = inner->indices[outer->indices[i]];
        name[i + 1] = digits[outer->indices[i]];
    }
    outer->name = name;
    outer->rule = NULL;
    outer->before = inner->before;
    outer->after = inner->after;
    outer->is_volatile = inner->is_volatile;
}

static struct expression *apply(struct parser *parser, struct expression *vector,
                                struct selection *selection)
{
    const struct type *type = vector->type;
    if (vector->selection && type->kind == TYPE_VECTOR) {
        fold_into(parser, selection, vector->selection);
    } else {
        struct text before = text_at(parser->unit, vector->at, ""), after = COMPOSE(")");
        selection->before = before.first;
        selection->after = after.first;
        selection->is_volatile = vector->is_lvalue && type->qualifiers & QUALIFIER_VOLATILE;
        vector->text = COMPOSE("%t%t%t", before, vector->text, after);
    }
    selection->is_checked = type->kind == TYPE_VECTOR;
    write_selection(parser, selection, false);
    vector->selection = selection;
    vector->address.known = false;
    if (type->kind != TYPE_VECTOR) {
        vector->type = selection->count == 1 ? &type_some_scalar : &type_some_value;
    } else if (selection->count == 1) {
        vector->type = type_qualify(parser->unit, type->target, type->qualifiers);
    } else {
        vector->type =
            type_qualify(parser->unit, type_vector(parser->unit, type->target, selection->count),
                         type->qualifiers & ~(unsigned)QUALIFIER_VOLATILE);
    }
    return vector;
}

struct expression *vector_select(struct parser *parser, struct expression *vector,
                                 const struct token *name)
{
    stage_if_unaligned(parser, vector);
    struct selection *selection = NEW(parser->unit, struct selection);
    selection->name = name->word->text;
    if (!read_half(selection, vector->type->length) &&
        !read_components(selection, vector->type->length))
        FAIL(name, "'%s' does not name components of this vector", selection->name);
    return apply(parser, vector, selection);
}

struct expression *vector_subscript(struct parser *parser, struct expression *vector,
                                    struct expression *index)
{
    const struct type *type = vector->type;
    if (vector->selection && index->value.known && index->value.integer < type->length) {
        struct selection *selection = NEW(parser->unit, struct selection);
        selection->indices[selection->count++] = (uint8_t)index->value.integer;
        return apply(parser, vector, selection);
    }
    bool is_lvalue = vector->is_lvalue && !vector->selection;
    facts_expose(vector);
    facts_add(parser, (struct fact){.kind = FACT_OPAQUE});
    if (parser->checks && !parser->needs_constant && type->kind == TYPE_VECTOR)
        index->text =
            COMPOSE("__index((%t), %s)", index->text, FORMAT("%ju", (uintmax_t)type->length));
    type = type->kind == TYPE_VECTOR
               ? type_qualify(parser->unit, type->target,
                              type->qualifiers & ~(unsigned)QUALIFIER_VOLATILE)
               : &type_some_scalar;
    struct expression *component = expression_new(
        parser, vector->at, type, COMPOSE("%t[%t]", as_value(parser, vector)->text, index->text));
    component->is_lvalue = is_lvalue;
    component->is_staged = vector->is_staged;
    return component;
}

void vector_make_target(struct parser *parser, struct expression *selected)
{
    const struct selection *selection = selected->selection;
    unsigned seen = 0;
    for (unsigned i = 0; i < selection->count; i++) {
        if (seen & 1U << selection->indices[i])
            FAIL(selected->at, "a component is assigned to twice");
        seen |= 1U << selection->indices[i];
    }
    write_selection(parser, selection, true);
}

static struct expression *from_one_part(struct parser *parser, struct expression *part,
                                        const struct type *type)
{
    part->text = COMPOSE("(%t)", part->text);
    if (!type_may_be_vector(part->type))
        part = cast_to(parser, part, type->target);
    return cast_to(parser, part, type);
}

struct expression *parse_vector_parts(struct parser *parser, const struct type *type,
                                      const char *closing)
{
    const struct token *at = parser->next - 1;
    bool braced = *closing == '}', certain = true;
    struct text parts = {0};
    uint64_t components = 0;
    do {
        if (braced && token_is(parser->next, "}"))
            break;
        struct expression *part = as_value(parser, parse_assignment(parser));
        if (!components && !braced && parser_accept(parser, ")"))
            return from_one_part(parser, part, type);
        if (!type_may_be_vector(part->type))
            part = cast_to(parser, part, type->target);
        else if (part->type->target && !type_same(part->type->target, type->target))
            FAIL(part->at, "the parts of a vector literal must have its type of component");
        text_append(&parts, COMPOSE(components ? ", %t" : "%t", part->text));
        components += part->type->kind == TYPE_VECTOR ? part->type->length : 1;
        certain &= part->type->kind != TYPE_SOME_VALUE;
    } while (parser_accept(parser, ","));
    parser_expect(parser, closing);

    for (; braced && certain && components < type->length; components++)
        text_append(&parts, COMPOSE(", 0"));
    if (certain && components != type->length)
        FAIL(at, "the literal has %ju components, but its type has %ju", (uintmax_t)components,
             (uintmax_t)type->length);
    return expression_new(parser, at, type, COMPOSE("__cl::__make<%s>(%t)", type->name, parts));
}
