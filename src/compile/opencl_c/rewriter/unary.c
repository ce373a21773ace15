/* Prefix operators, casts, and the literals that begin like casts. */
#include "compile/opencl_c/rewriter/expression.h"

static bool at_type_in_parentheses(const struct parser *parser)
{
    return token_is(parser->next, "(") && starts_declaration(parser->next + 1);
}

static const struct type *parse_type_in_parentheses(struct parser *parser)
{
    parser->next++;
    const struct type *type = parse_type_name(parser);
    parser_expect(parser, ")");
    return type;
}

/* In C it is an object that lives to the end of its block, so it needs a variable. */
static struct expression *parse_compound_literal(struct parser *parser, const struct token *at,
                                                 const struct type *type)
{
    struct value ignored;
    if (type->kind != TYPE_ARRAY && !type_size(type))
        FAIL(at, "the compound literal has an incomplete type");
    struct text initializer = parse_initializer(parser, &type, &ignored);
    struct text box = COMPOSE("__box<%s>{%t}", type_spell(parser->unit, type), initializer);
    if (parser->needs_constant || !parser->body.function) {
        if (type->kind == TYPE_ARRAY && parser->needs_constant)
            FAIL(at, "an array literal is not supported in the initialiser of a constant");
        return expression_new(parser, at, type, COMPOSE("(%t.value)", box));
    }
    struct expression *literal = expression_new(
        parser, at, type, COMPOSE("__store(%s, %t)", add_temporary(parser, type), box));
    literal->is_lvalue = true;
    facts_add(parser, (struct fact){.kind = FACT_OPAQUE});
    return literal;
}

static struct expression *parse_after_type(struct parser *parser, const struct token *at,
                                           const struct type *type)
{
    if (token_is(parser->next, "{"))
        return parse_postfix(parser, parse_compound_literal(parser, at, type));
    if (type->kind == TYPE_VECTOR && !at_type_in_parentheses(parser) && parser_accept(parser, "("))
        return parse_postfix(parser, parse_vector_parts(parser, type, ")"));
    return cast_to(parser, parse_unary(parser), type);
}

static struct expression *parse_type_query(struct parser *parser)
{
    const struct token *operation = parser->next++, *at = parser->next;
    const struct type *type =
        at_type_in_parentheses(parser) ? parse_type_in_parentheses(parser) : NULL;
    if (!type || token_is(parser->next, "{")) {
        struct expression *operand =
            type ? parse_after_type(parser, at, type) : parse_unary(parser);
        type = operand->type;
        if (type_is_unknown(type) && token_is(operation, "vec_step"))
            return expression_new(
                parser, at, type_integer(4, false),
                COMPOSE("__CL_VEC_STEP((%s))", text_flatten(parser->unit, operand->text)));
        if (type_is_unknown(type))
            return expression_new(parser, at, type_integer(8, true),
                                  COMPOSE("sizeof(%t)", as_argument(parser, operand)->text));
    }
    if (token_is(operation, "vec_step"))
        return expression_integer(parser, at, type_integer(4, false),
                                  type->kind == TYPE_VECTOR ? type->size / type->target->size : 1);
    uint64_t size = type->kind == TYPE_VOID ? 1 : type_size(type);
    if (!size)
        FAIL(operation, "'%s' needs a complete type", operation->word->text);
    if (type->is_empty)
        size = 0;
    /* To the source, an image is a handle. */
    if (type->kind == TYPE_IMAGE)
        size = sizeof(uint64_t);
    return expression_integer(parser, at, type_integer(8, true),
                              token_is(operation, "sizeof") ? size : type_alignment(type));
}

static struct expression *take_address(struct parser *parser, const struct token *at,
                                       struct expression *object)
{
    if (!object->is_lvalue || object->is_staged ||
        (object->selection && object->type->kind == TYPE_VECTOR))
        FAIL(at, "this expression has no address");
    facts_expose(object);
    const struct type *type = type_derive(parser->unit, at, TYPE_POINTER, object->type, 0);
    /* The object may have lost its `const` in C++. */
    struct expression *pointer =
        expression_new(parser, at, type,
                       object->type->qualifiers & QUALIFIER_CONST
                           ? COMPOSE("((%s)&%t)", type_spell(parser->unit, type), object->text)
                           : COMPOSE("(&%t)", object->text));
    pointer->value = object->address;
    return pointer;
}

static struct expression *dereference(struct parser *parser, const struct token *at,
                                      struct expression *pointer)
{
    bool is_unaligned = is_unaligned_array(pointer);
    if (as_value(parser, pointer)->type->kind != TYPE_POINTER)
        FAIL(at, "'*' needs a pointer");
    const struct type *type = pointer->type->target;
    if (is_object_accessed(at, type))
        use_checked_sum(pointer);
    bool is_checked = parser->checks && !parser->needs_constant && !is_unaligned &&
                      type_size(type) && (type->kind == TYPE_VECTOR || type->kind == TYPE_RECORD) &&
                      !token_is(at - 1, "&");
    struct expression *object = expression_new(
        parser, at, type,
        COMPOSE(is_checked ? "%t%t)" : "%t%t",
                text_at(parser->unit, at, is_checked ? "__object_at(" : "*"), pointer->text));
    object->is_lvalue = true;
    facts_add_object(parser, object, NULL);
    object->is_unaligned = is_unaligned;
    object->address = pointer->value;
    return object;
}

static struct expression *apply_arithmetic(struct parser *parser, const struct token *operation,
                                           struct expression *operand)
{
    bool negates = token_is(operation, "!");
    const struct type *type = as_value(parser, operand)->type;
    if (type->kind == TYPE_VOID ||
        (type->kind > TYPE_VECTOR && !(negates && type->kind == TYPE_POINTER)))
        FAIL(operation, "'%s' cannot take a value of type '%s'", operation->word->text,
             type_spell(parser->unit, type));
    struct expression *result = expression_new(
        parser, operation, negates ? truth_type(parser, type) : promoted_type(type),
        COMPOSE(negates || operation[1].kind == TOKEN_NUMBER ? "%t%t" : "%t %t",
                text_at(parser->unit, operation, operation->word->text), operand->text));
    result->is_truth = negates && !type_may_be_vector(type);
    result->value = value_of_unary(operation, operand);
    return result;
}

static struct expression *parse_prefixed(struct parser *parser)
{
    const struct token *at = parser->next;
    if (at_type_in_parentheses(parser))
        return parse_after_type(parser, at, parse_type_in_parentheses(parser));
    if (token_is(at, "sizeof") || token_is(at, "vec_step") || token_is(at, "_Alignof") ||
        token_is(at, "__alignof") || token_is(at, "__alignof__"))
        return parse_type_query(parser);
    if (parser_accept(parser, "__extension__"))
        return parse_unary(parser);
    if (parser_accept(parser, "++") || parser_accept(parser, "--"))
        return step_by_one(parser, parse_unary(parser), at, true);
    if (parser_accept(parser, "&"))
        return take_address(parser, at, parse_unary(parser));
    if (parser_accept(parser, "*"))
        return dereference(parser, at, parse_unary(parser));
    if (parser_accept(parser, "-") || parser_accept(parser, "!") || parser_accept(parser, "~") ||
        parser_accept(parser, "+"))
        return apply_arithmetic(parser, at, parse_unary(parser));
    return parse_postfix(parser, parse_primary(parser));
}

struct expression *parse_unary(struct parser *parser)
{
    unit_descend(parser->unit, parser->next->where);
    struct expression *expression = parse_prefixed(parser);
    unit_ascend(parser->unit);
    return expression;
}
