#include "compile/opencl_c/rewriter/expression.h"

static unsigned parse_qualifiers(struct parser *parser, struct attributes *attributes)
{
    for (unsigned qualifiers = 0;; parser->next++) {
        parse_attributes(parser, attributes);
        const struct keyword *keyword = parser->next->word->keyword;
        if (!keyword || keyword->role != KEYWORD_QUALIFIER)
            return qualifiers;
        qualifiers |= keyword->value;
    }
}

static struct field parse_parameter(struct parser *parser)
{
    struct field parameter = {.first = parser->next};
    struct declared specifiers = parse_specifiers(parser);
    struct declared declared = parse_declarator(parser, &specifiers);
    parameter.end = parser->next;
    parameter.name = declared.name;
    parameter.type = declared.type;
    if (declared.type->kind == TYPE_ARRAY || declared.type->kind == TYPE_FUNCTION) {
        const struct type *target =
            declared.type->kind == TYPE_ARRAY ? declared.type->target : declared.type;
        parameter.type = type_derive(parser->unit, declared.at, TYPE_POINTER, target, 0);
    }
    if (parameter.type->kind == TYPE_IMAGE)
        parameter.type = type_without(parser->unit, parameter.type, SPACE_ANY);
    if (parameter.type->qualifiers & SPACE_SHARED)
        FAIL(declared.at, "a parameter cannot itself be global, local or constant");
    if (declared.name)
        scope_declare(parser, declared.name, SYMBOL_VARIABLE, parameter.type);
    return parameter;
}

static struct fields parse_parameters(struct parser *parser, const struct token *name)
{
    struct fields parameters = {0};
    if (parser_accept(parser, ")"))
        return parameters;
    scope_open(parser);
    do {
        if (name && token_is(name, "printf") && parser_accept(parser, "..."))
            break;
        if (token_is(parser->next, "..."))
            FAIL(parser->next, "OpenCL C has no functions with a variable number of arguments");
        struct field parameter = parse_parameter(parser);
        if (parameter.type->kind != TYPE_VOID)
            APPEND(parser->unit, &parameters) = parameter;
        else if (parameter.name || parameters.count || !token_is(parser->next, ")"))
            FAIL(parameter.first, "a parameter cannot be void");
    } while (parser_accept(parser, ","));
    scope_close(parser);
    parser_expect(parser, ")");
    return parameters;
}

/* -1 if none is given. */
static int64_t parse_array_length(struct parser *parser)
{
    struct attributes ignored = {0};
    do
        parse_qualifiers(parser, &ignored);
    while (parser_accept(parser, "static"));
    if (parser_accept(parser, "]"))
        return -1;
    const struct expression *length = parse_assignment(parser);
    if (!length->value.known || !type_is_integer(length->type))
        FAIL(length->at, "the length of an array must be an integer constant");
    if ((int64_t)length->value.integer < 0)
        FAIL(length->at, "the length of an array cannot be negative");
    parser_expect(parser, "]");
    return (int64_t)length->value.integer;
}

static const struct type *parse_suffixes(struct parser *parser, const struct type *type,
                                         const struct token *name)
{
    const struct token *at = parser->next;
    if (parser_accept(parser, "(")) {
        if (type->kind == TYPE_ARRAY)
            FAIL(at, "a function cannot return an array");
        const struct type *result = type_without(parser->unit, type, ~0U);
        struct type *function = type_derive(parser->unit, at, TYPE_FUNCTION, result, 0);
        function->parameters = parse_parameters(parser, name);
        return function;
    }
    if (!parser_accept(parser, "["))
        return type;
    int64_t length = parse_array_length(parser);
    unit_descend(parser->unit, at->where);
    type = parse_suffixes(parser, type, NULL);
    unit_ascend(parser->unit);
    struct type *array = type_derive(parser->unit, at, TYPE_ARRAY, type,
                                     length < 0 ? 0 : max_u64((uint64_t)length, 1));
    array->is_empty |= length == 0;
    return array;
}

static bool opens_inner_declarator(const struct token *token)
{
    return token_is(token, "(") && !token_is(token + 1, ")") && !starts_declaration(token + 1);
}

static void parse_derivations(struct parser *parser, struct declared *declared)
{
    while (token_is(parser->next, "*")) {
        struct type *pointer =
            type_derive(parser->unit, parser->next++, TYPE_POINTER, declared->type, 0);
        pointer->qualifiers = parse_qualifiers(parser, &declared->attributes);
        /* It would let the compiler keep a value across a barrier while another item writes it. */
        if (parser->shares_memory &&
            !(declared->type->qualifiers & (QUALIFIER_CONST | SPACE_CONSTANT)))
            pointer->qualifiers &= ~(unsigned)QUALIFIER_RESTRICT;
        declared->type = pointer;
    }
    if (!opens_inner_declarator(parser->next)) {
        declared->at = parser->next;
        declared->name = token_is_name(parser->next) ? parser->next++ : NULL;
        declared->type = parse_suffixes(parser, declared->type, declared->name);
        return;
    }
    /* What follows the parentheses applies before what is inside them. */
    const struct token *opening = parser->next;
    parser->next = parser_after_brackets(parser, opening);
    declared->type = parse_suffixes(parser, declared->type, NULL);
    const struct token *end = parser->next;
    parser->next = opening + 1;
    unit_descend(parser->unit, opening->where);
    parse_derivations(parser, declared);
    unit_ascend(parser->unit);
    parser_expect(parser, ")");
    parser->next = end;
}

struct declared parse_declarator(struct parser *parser, const struct declared *specifiers)
{
    struct declared declared = *specifiers;
    unit_descend(parser->unit, parser->next->where);
    parse_attributes(parser, &declared.attributes);
    parse_derivations(parser, &declared);
    parse_attributes(parser, &declared.attributes);
    unit_ascend(parser->unit);

    if (declared.attributes.vector_length) {
        declared.type = type_vector(parser->unit, declared.type, declared.attributes.vector_length);
        if (!declared.type)
            FAIL(declared.at, "OpenCL C has no vector of this type and length");
    }
    if (declared.attributes.alignment && declared.type->kind != TYPE_FUNCTION) {
        struct type *aligned = type_copy(parser->unit, declared.type);
        aligned->asked_alignment = declared.attributes.alignment;
        declared.type = aligned;
    }
    return declared;
}

const struct type *parse_type_name(struct parser *parser)
{
    struct declared specifiers = parse_specifiers(parser);
    struct declared declared = parse_declarator(parser, &specifiers);
    if (declared.name)
        FAIL(declared.name, "expected ')', but found '%s'", declared.name->word->text);
    if (declared.type->kind == TYPE_FUNCTION)
        FAIL(declared.at, "OpenCL C has no values of function type");
    return declared.type;
}
