/* Binary operators, the conditional operator and assignments. */
#include "compile/opencl_c/literal.h"
#include "compile/opencl_c/rewriter/expression.h"

static bool is_pointer(const struct expression *expression)
{
    return expression->type->kind == TYPE_POINTER;
}

static bool is_void_pointer(const struct expression *expression)
{
    return is_pointer(expression) && expression->type->target->kind == TYPE_VOID;
}

static struct text join(struct parser *parser, struct text left, const struct token *operation,
                        struct text right)
{
    return COMPOSE("%t %t %t", left, text_at(parser->unit, operation, operation->word->text),
                   right);
}

/* OpenCL C takes a shift count modulo the width of the promoted left operand. */
static struct text shift_count(struct parser *parser, const struct type *shifted,
                               const struct expression *count)
{
    const struct type *type = promoted_type(shifted);
    if (type->kind != TYPE_INTEGER)
        return count->value.known && count->value.integer < 8
                   ? count->text
                   : COMPOSE("__cl::__count(%t)", count->text);
    if (count->value.known && count->value.integer < 8ULL * type->size)
        return count->text;
    return COMPOSE(type->size == 8 ? "((%t) & 63)" : "((%t) & 31)", count->text);
}

/* A CPU would trap on dividing by zero, or the lowest integer by -1. `type` is the result's. */
static struct text divisor(struct parser *parser, const struct type *type,
                           const struct expression *by)
{
    const struct type *component = type->kind == TYPE_VECTOR ? type->target : type;
    bool is_harmless =
        by->value.known && (uint8_t)by->value.integer != UINT8_MAX && (uint8_t)by->value.integer;
    if (!parser->for_cpu || parser->needs_constant || component->kind == TYPE_REAL || is_harmless ||
        (by->value.known && type->kind == TYPE_INTEGER && (int32_t)by->value.integer > 0))
        return by->text;
    facts_add(parser, (struct fact){.kind = FACT_DIVISION});
    return COMPOSE("__cl::__divisor(%t)", by->text);
}

static bool divides(const struct token *operation)
{
    return strchr("/%", operation->word->text[0]);
}

static struct text as_bytes(struct parser *parser, const struct expression *expression)
{
    return COMPOSE(is_pointer(expression) ? "((char *)(%t))" : "((char *)(long)(%t))",
                   expression->text);
}

/* Whether it is + or += on a pointer that the checking device follows: see check_support.hpp. */
static bool is_checked_move(const struct parser *parser, const struct expression *left,
                            const struct token *operation)
{
    return parser->checks && !parser->needs_constant && *operation->word->text == '+' &&
           is_pointer(left) && !is_void_pointer(left) && !left->is_unaligned &&
           !(left->type->qualifiers & (QUALIFIER_VOLATILE | QUALIFIER_RESTRICT));
}

void use_checked_sum(const struct expression *pointer)
{
    if (pointer->checked_use)
        piece_set(pointer->checked_use, "::CHECK_USED_LOOSELY");
}

static struct expression *pointer_sum(struct parser *parser, struct expression *left,
                                      const struct token *operation, struct expression *right)
{
    const struct type *type = is_pointer(left) ? left->type : right->type;
    if (is_pointer(left) && is_pointer(right))
        type = type_integer(8, false);
    if (is_checked_move(parser, left, operation)) {
        struct text use = text_at(parser->unit, left->at, "::CHECK_UNUSED");
        struct expression *moved =
            expression_new(parser, left->at, type,
                           COMPOSE("__moved<%t, false>(%t, %t)", use, left->text, right->text));
        moved->checked_use = use.first;
        return moved;
    }
    if (!is_void_pointer(left) && !is_void_pointer(right))
        return expression_new(parser, left->at, type,
                              join(parser, left->text, operation, right->text));

    /* GNU C counts a void pointer in bytes. */
    struct text sum = join(parser, is_pointer(left) ? as_bytes(parser, left) : left->text,
                           operation, is_pointer(right) ? as_bytes(parser, right) : right->text);
    return expression_new(parser, left->at, type,
                          COMPOSE("((%s)(%t))", type_spell(parser->unit, type), sum));
}

static void check_operand(struct parser *parser, const struct token *operation,
                          const struct expression *operand, bool takes_pointers)
{
    enum type_kind kind = operand->type->kind;
    if (kind == TYPE_VOID || kind == TYPE_RECORD || kind == TYPE_IMAGE ||
        (kind == TYPE_POINTER && !takes_pointers))
        FAIL(operation, "'%s' cannot take a value of type '%s'", operation->word->text,
             type_spell(parser->unit, operand->type));
}

static struct expression *combine(struct parser *parser, struct expression *left,
                                  const struct token *operation, struct expression *right)
{
    enum precedence level = precedence_of(operation);
    bool compares = level == PRECEDENCE_EQUALITY || level == PRECEDENCE_ORDER;
    bool tests = compares || level <= PRECEDENCE_AND;
    check_operand(parser, operation, as_value(parser, left), tests || level == PRECEDENCE_SUM);
    check_operand(parser, operation, as_value(parser, right), tests || level == PRECEDENCE_SUM);
    bool has_pointer = is_pointer(left) || is_pointer(right);
    if (has_pointer && level == PRECEDENCE_SUM)
        return pointer_sum(parser, left, operation, right);
    if (has_pointer && compares && !type_same(left->type, right->type)) {
        left->text = as_bytes(parser, left);
        right->text = as_bytes(parser, right);
    }

    const struct type *type = common_type(left->type, right->type);
    if (type_may_be_vector(type)) {
        left = as_argument(parser, left);
        right = as_argument(parser, right);
    }
    if (level == PRECEDENCE_SHIFT) {
        type = common_type(left->type, left->type);
        right->text = shift_count(parser, type, right);
    }
    if (divides(operation))
        right->text = divisor(parser, type, right);
    struct expression *result =
        expression_new(parser, left->at, tests ? truth_type(parser, type) : type,
                       join(parser, left->text, operation, right->text));
    result->is_truth = tests && !type_may_be_vector(type);
    result->value = value_of_binary(operation, type, left, right);
    if (level == PRECEDENCE_SUM)
        facts_add_terms(result, left);
    if (token_is(operation, "+"))
        facts_add_terms(result, right);
    return result;
}

static struct expression *parse_binary(struct parser *parser, enum precedence looser)
{
    struct expression *left = parse_unary(parser);
    for (enum precedence level; (level = precedence_of(parser->next)) > looser;) {
        const struct token *operation = parser->next++;
        bool may_skip = token_is(operation, "&&") || token_is(operation, "||");
        parser->body.short_circuits += may_skip;
        struct expression *right = parse_binary(parser, level);
        parser->body.short_circuits -= may_skip;
        left = combine(parser, left, operation, right);
    }
    return left;
}

static const struct type *pointer_choice_type(struct parser *parser, const struct expression *yes,
                                              const struct expression *no)
{
    if (!is_pointer(no) || (is_pointer(yes) && is_null_pointer(no)))
        return yes->type;
    if (!is_pointer(yes) || is_null_pointer(yes))
        return no->type;
    const struct type *a = yes->type->target, *b = no->type->target;
    unsigned qualifiers = a->qualifiers | (b->qualifiers & ~(unsigned)SPACE_ANY);
    if ((a->qualifiers ^ b->qualifiers) & SPACE_ANY &&
        !((a->qualifiers | b->qualifiers) & SPACE_CONSTANT)) {
        parser->uses_later_rules |= (a->qualifiers | b->qualifiers) & SPACE_SHARED;
        qualifiers &= ~(unsigned)SPACE_ANY;
    }
    const struct type *target =
        type_same(a, b) ? type_without(parser->unit, a, SPACE_ANY) : &type_void;
    return type_derive(parser->unit, yes->at, TYPE_POINTER,
                       type_qualify(parser->unit, target, qualifiers), 0);
}

static const struct type *choice_type(struct parser *parser, const struct expression *yes,
                                      const struct expression *no)
{
    if (yes->type->kind == TYPE_VOID || no->type->kind == TYPE_VOID)
        return &type_void;
    if (is_pointer(yes) || is_pointer(no))
        return pointer_choice_type(parser, yes, no);
    return yes->type->kind > TYPE_VECTOR ? yes->type : common_type(yes->type, no->type);
}

/* Of a vector's choice between two scalars, which are not promoted. */
static const struct type *spread_choice_type(struct parser *parser, const struct type *test,
                                             const struct type *a, const struct type *b)
{
    if (test->kind != TYPE_VECTOR || !type_is_known_scalar(a) || !type_is_known_scalar(b))
        return &type_some_value;
    const struct type *component = common_type(a, b);
    if (a->kind == TYPE_INTEGER && b->kind == TYPE_INTEGER && a->size < 4 && b->size < 4)
        component = a->size > b->size || (a->size == b->size && a->is_unsigned) ? a : b;
    return type_vector(parser->unit, component, test->length);
}

/* Unlike a cast, which sets every bit for true, the usual conversions widen a bool as 1. */
static struct expression *as_branch(struct parser *parser, struct expression *branch,
                                    const struct type *type)
{
    if (type->kind == TYPE_VECTOR && branch->type->kind == TYPE_BOOL)
        branch = cast_to(parser, branch, type->target);
    return cast_to(parser, branch, type);
}

static struct expression *choose(struct parser *parser, struct expression *test,
                                 struct expression *yes, struct expression *no)
{
    const struct type *type = choice_type(parser, as_value(parser, yes), as_value(parser, no));
    bool by_component =
        type_may_be_vector(test->type) && type->kind != TYPE_VOID && type->kind <= TYPE_VECTOR;
    if (by_component || (type_is_unknown(type) && parser->mentions_half)) {
        const struct type *lanes = spread_choice_type(parser, test->type, yes->type, no->type);
        struct text text =
            COMPOSE("__cl::__choose(%t, [&] { return %t; }, [&] { return %t; })", test->text,
                    as_argument(parser, yes)->text, as_argument(parser, no)->text);
        if (by_component && type->kind != TYPE_VECTOR)
            type = lanes;
        struct expression *result = expression_new(parser, test->at, type, text);
        result->may_be_narrow = type->kind == TYPE_SOME_SCALAR;
        return result;
    }
    if (!type_is_unknown(type)) {
        yes = as_branch(parser, yes, type);
        no = as_branch(parser, no, type);
    }
    struct expression *result = expression_new(
        parser, test->at, type, COMPOSE("%t ? %t : %t", test->text, yes->text, no->text));
    if (test->value.known && !type_is_unknown(type))
        result->value = value_is_true(test) ? yes->value : no->value;
    result->may_be_narrow = type->kind == TYPE_SOME_SCALAR;
    return result;
}

/* GNU C's "a ?: b", whose first operand is evaluated once. */
static struct expression *repeat_test(struct parser *parser, struct expression *test)
{
    if (test->value.known && type_is_integer(test->type))
        return expression_integer(parser, test->at, test->type, test->value.integer);
    if (type_is_unknown(test->type) || !parser->body.function)
        FAIL(test->at, "'?:' with no middle operand is not supported here");
    const char *name = add_temporary(parser, test->type);
    facts_add(parser, (struct fact){.kind = FACT_OPAQUE});
    test->text = COMPOSE("(%s = %t)", name, test->text);
    return expression_new(parser, test->at, test->type, COMPOSE("%s", name));
}

struct expression *parse_conditional(struct parser *parser)
{
    struct expression *test = parse_binary(parser, PRECEDENCE_NONE);
    const struct token *operation = parser->next;
    if (!parser_accept(parser, "?"))
        return test;
    check_operand(parser, operation, as_value(parser, test), true);
    unit_descend(parser->unit, operation->where);
    struct expression *yes =
        token_is(parser->next, ":") ? repeat_test(parser, test) : parse_expression(parser);
    parser_expect(parser, ":");
    struct expression *no = parse_conditional(parser);
    unit_ascend(parser->unit);
    return choose(parser, test, yes, no);
}

static bool is_assignment(const struct token *token)
{
    const struct word *word = token->word;
    return token->kind == TOKEN_PUNCTUATOR && word->text[word->length - 1] == '=' &&
           precedence_of(token) == PRECEDENCE_NONE;
}

struct expression *parse_assignment(struct parser *parser)
{
    struct expression *target = parse_conditional(parser);
    const struct token *operation = parser->next;
    if (!is_assignment(operation))
        return target;
    const struct type *type = as_target(parser, target)->type;
    unit_descend(parser->unit, parser->next++->where);
    struct expression *value = parse_assignment(parser);
    unit_ascend(parser->unit);

    value = token_is(operation, "=") ? convert_to(parser, value, type) : as_argument(parser, value);
    if (token_is(operation, "<<=") || token_is(operation, ">>="))
        value->text = shift_count(parser, type, value);
    if (divides(operation))
        value->text = divisor(parser, common_type(type, value->type), value);
    bool replaces = token_is(operation, "=") && facts_forget_old_value(parser, target);
    if (replaces)
        facts_mark_terms(parser, value);
    struct text text;
    if (is_void_pointer(target) && !token_is(operation, "="))
        text = COMPOSE("__advance(%t, %s(long)(%t))", target->text,
                       token_is(operation, "-=") ? "-" : "", value->text);
    else if (is_checked_move(parser, target, operation))
        text = COMPOSE("__move_by(%t, %t)", target->text, value->text);
    else
        text = join(parser, target->text, operation, value->text);
    struct expression *result = finish_change(parser, target, text);
    result->assigned = replaces ? target->variable : NULL;
    return result;
}

struct expression *parse_expression(struct parser *parser)
{
    struct expression *left = parse_assignment(parser);
    while (parser_accept(parser, ",")) {
        struct expression *right = as_argument(parser, parse_assignment(parser));
        left = expression_new(parser, left->at, right->type,
                              COMPOSE("%t, %t", left->text, right->text));
    }
    return left;
}

struct expression *parse_integer_constant(struct parser *parser)
{
    struct expression *constant = parse_conditional(parser);
    if (!constant->value.known || !type_is_integer(constant->type))
        FAIL(constant->at, "expected an integer constant");
    return constant;
}
