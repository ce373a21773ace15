/* Names, literals, and the operators that follow their operand. */
#include "compile/opencl_c/literal.h"
#include "compile/opencl_c/rewriter/expression.h"

#include <math.h>

static struct expression *parse_number(struct parser *parser)
{
    const struct token *at = parser->next++;
    struct number number = literal_number(parser->unit, at);
    const char *text = at->word->text, *suffix = number.is_unsigned ? "u" : "";
    const struct type *type;
    if (number.is_real) {
        if (number.size == 8 && parser->options->flags & OPTION_SINGLE_CONSTANTS)
            number.size = 4;
        type = type_real(number.size);
        suffix = number.size == 4 ? "f" : "";
        number.real = number.size == 4 ? number.rounded_to_float : number.real;
    } else {
        type = type_integer(number.size, number.is_unsigned);
        if (number.size == 8)
            suffix = number.is_unsigned ? "ul" : "l";
    }
    int digits = (int)(at->word->length - number.suffix_length);
    if (strcmp(text + digits, suffix) != 0)
        text = FORMAT(number.size == 2 ? "__cl::half(%.*s%s)" : "%.*s%s", digits, text, suffix);
    parser->mentions_half |= number.size == 2;

    struct expression *literal = expression_new(parser, at, type, text_at(parser->unit, at, text));
    literal->value = value_convert((struct value){true, number.integer, number.real, NULL},
                                   number.is_real ? type_real(8) : type, type);
    /* NVRTC refuses a literal that is out of its type's range, where C rounds it. */
    if (number.is_real && literal->value.known &&
        (isinf(literal->value.real) || literal->value.real == 0))
        piece_set(literal->text.first, literal->value.real == 0
                                           ? FORMAT("0.0%s", suffix)
                                           : FORMAT("((%s)__builtin_inff())", type->name));
    return literal;
}

struct expression *expression_string(struct parser *parser, const struct token *at,
                                     struct chars *bytes)
{
    struct chars spelling = {0};
    chars_add_string(parser->unit, &spelling, "\"");
    chars_add_escaped(parser->unit, &spelling, bytes->data, bytes->count);
    chars_add_string(parser->unit, &spelling, "\"");
    const struct type *element = type_qualify(parser->unit, type_integer(1, false), SPACE_CONSTANT);
    struct expression *literal = expression_new(
        parser, at, type_derive(parser->unit, at, TYPE_ARRAY, element, bytes->count + 1),
        text_at(parser->unit, at, spelling.data));
    literal->string = literal->address.string = bytes;
    literal->is_lvalue = true;
    return literal;
}

static struct expression *parse_strings(struct parser *parser)
{
    const struct token *at = parser->next;
    struct chars *bytes = NEW(parser->unit, struct chars);
    while (parser->next->kind == TOKEN_STRING)
        literal_decode(parser->unit, parser->next++, bytes);
    return expression_string(parser, at, bytes);
}

static struct expression *use_variable(struct parser *parser, const struct token *at,
                                       const struct symbol *symbol)
{
    /* C++ lets the initialiser of a global read only some kinds of constant. */
    if (parser->needs_constant && !token_is(at - 1, "&")) {
        if (symbol->value.known && type_is_integer(symbol->type))
            return expression_integer(parser, at, symbol->type, symbol->value.integer);
        if (symbol->initial) {
            struct expression *copy =
                expression_new(parser, at, symbol->type,
                               COMPOSE("(__box<%s>{%s}.value)",
                                       type_spell(parser->unit, symbol->type), symbol->initial));
            copy->value = symbol->value;
            return copy;
        }
    }
    if (symbol->global && !symbol->global->first_use)
        symbol->global->first_use = at;
    /* NVRTC takes a stored address of constant memory for a null pointer. */
    if (symbol->global && symbol->global->memory && parser->needs_constant)
        piece_set(symbol->global->memory, "__device__");
    const char *name = symbol->cxx_name ? symbol->cxx_name : at->word->text;
    struct expression *variable =
        expression_new(parser, at, symbol->type, text_at(parser->unit, at, name));
    variable->is_lvalue = true;
    facts_add_object(parser, variable, symbol->variable);
    *(symbol->type->kind == TYPE_ARRAY ? &variable->address : &variable->value) = symbol->value;
    return variable;
}

static struct expression *parse_name(struct parser *parser)
{
    const struct token *at = parser->next++;
    const struct symbol *symbol = at->word->symbol;
    if ((!symbol || symbol->kind == SYMBOL_FUNCTION) && token_is(parser->next, "("))
        return parse_call(parser, at);
    if (!symbol && parser->body.function &&
        (token_is(at, "__func__") || token_is(at, "__FUNCTION__"))) {
        struct chars *name = NEW(parser->unit, struct chars);
        chars_add_string(parser->unit, name, parser->body.function->declared.name->word->text);
        return expression_string(parser, at, name);
    }
    if (!symbol)
        FAIL(at, "'%s' is not declared", at->word->text);
    if (symbol->kind == SYMBOL_FUNCTION)
        FAIL(at, "the function '%s' can only be called", at->word->text);
    if (symbol->kind == SYMBOL_TYPE)
        FAIL(at, "expected an expression, but '%s' is a type", at->word->text);
    if (symbol->kind == SYMBOL_ENUMERATOR)
        return expression_integer(parser, at, symbol->type, symbol->value.integer);
    return use_variable(parser, at, symbol);
}

struct expression *parse_primary(struct parser *parser)
{
    const struct token *at = parser->next;
    if (token_is_name(at))
        return parse_name(parser);
    if (at->kind == TOKEN_NUMBER)
        return parse_number(parser);
    if (at->kind == TOKEN_STRING)
        return parse_strings(parser);
    if (at->kind == TOKEN_CHARACTER)
        return expression_integer(parser, at, type_integer(4, false),
                                  (uint64_t)literal_character(parser->unit, parser->next++));
    if (parser_accept(parser, "true") || parser_accept(parser, "false"))
        return expression_integer(parser, at, &type_bool, token_is(at, "true"));
    if (!parser_accept(parser, "("))
        parser_unexpected(parser, "an expression");
    struct expression *inner =
        token_is(parser->next, "{") ? parse_statement_expression(parser) : parse_expression(parser);
    parser_expect(parser, ")");
    inner->text = COMPOSE("(%t)", inner->text);
    return inner;
}

bool is_object_accessed(const struct token *start, const struct type *type)
{
    const struct token *before = start - 1;
    while (token_is(before, "("))
        before--;
    return type->kind != TYPE_ARRAY && !token_is(before, "&");
}

/* For the checking device: see check_support.hpp. `type` is the pointer's own, which may be an
 * array. */
static struct text write_checked_element(struct parser *parser, const struct expression *pointer,
                                         const struct type *type, struct text index, bool is_member)
{
    bool is_accessed = is_object_accessed(pointer->at, type->target);
    bool is_array = type->kind == TYPE_ARRAY;
    bool is_struct = type->target->kind == TYPE_VECTOR || type->target->kind == TYPE_RECORD;
    bool always = type->target->qualifiers & SPACE_CONSTANT ||
                  (is_array && type->qualifiers & (SPACE_CONSTANT | SPACE_GLOBAL));
    if (is_accessed && is_array && is_member && type->length > 1 &&
        !(type->qualifiers & SPACE_SHARED))
        index = COMPOSE("__index((%t), %s)", index, FORMAT("%ju", (uintmax_t)type->length));
    return COMPOSE("%s__moved<%s, %s>(%t, (%t)))", is_accessed && is_struct ? "__object_at(" : "(*",
                   is_accessed ? "::CHECK_USED" : "::CHECK_UNUSED", always ? "true" : "false",
                   pointer->text, index);
}

static struct expression *parse_subscript(struct parser *parser, struct expression *base)
{
    bool is_member = token_is(parser->next - 3, ".") || token_is(parser->next - 3, "->");
    /* GCC moves a subscript into both branches of a choice, and its temporaries into one. */
    bool may_be_choice = !base->is_lvalue && token_is(parser->next - 2, ")");
    size_t first_fact = facts_count(parser);
    struct expression *index = as_value(parser, parse_expression(parser));
    if (type_may_be_vector(base->type))
        return vector_subscript(parser, base, index);
    bool is_unaligned = is_unaligned_array(base);
    const struct type *base_type = base->type;
    /* An element of a private array is a part of that variable, whose address stays unused. */
    struct variable *array = base->variable && base->variable->type->kind == TYPE_ARRAY &&
                                     !base->variable->in_memory && base->type->kind == TYPE_ARRAY
                                 ? base->variable
                                 : NULL;
    if (array)
        base->variable = NULL;
    const struct expression *pointer =
        as_value(parser, base)->type->kind == TYPE_POINTER ? base : index;
    if (pointer->type->kind != TYPE_POINTER)
        FAIL(base->at, "'[' needs an array, a pointer or a vector");
    bool is_checked = parser->checks && !parser->needs_constant && pointer == base && !is_unaligned;
    struct expression *element = expression_new(
        parser, base->at, pointer->type->target,
        is_checked ? write_checked_element(parser, base, base_type, index->text, is_member)
                   : COMPOSE(may_be_choice ? "(*(%t + (%t)))" : "%t[%t]", base->text, index->text));
    element->is_lvalue = true;
    element->variable = array;
    if (!array) {
        facts_add_index(parser, element, index, first_fact);
        facts_add_object(parser, element, NULL);
    }
    element->is_unaligned = is_unaligned;
    element->address.known = pointer == base && base->value.known && index->value.known;
    element->address.integer =
        base->value.integer + index->value.integer * type_size(element->type);
    return element;
}

static void enter_member(struct parser *parser, struct expression *object,
                         const struct field *member)
{
    bool starts_unaligned =
        !object->is_unaligned && member_is_unaligned(object->type->record, member);
    if (starts_unaligned && !object->is_lvalue)
        object->text = COMPOSE("__in_memory(%t)", object->text);
    object->is_unaligned |= starts_unaligned;
    object->text = COMPOSE("%t.%s", object->text, member->cxx_name);
    object->type = type_qualify(parser->unit, member->type, object->type->qualifiers);
    object->address.integer += member->offset;
}

struct expression *select_member(struct parser *parser, struct expression *object,
                                 const struct token *name)
{
    if (type_may_be_vector(object->type))
        return vector_select(parser, object, name);
    if (!object->type->record)
        FAIL(name, "'%s' is not being selected from a struct, a union or a vector",
             name->word->text);
    for (const struct field *member = NULL; !member || !member->name;) {
        member = record_find(parser, object->type->record, name->word);
        if (!member)
            FAIL(name, "there is no member named '%s'", name->word->text);
        enter_member(parser, object, member);
    }
    return object;
}

static struct expression *follow_arrow(struct parser *parser, struct expression *pointer)
{
    bool is_unaligned = is_unaligned_array(pointer);
    if (as_value(parser, pointer)->type->kind != TYPE_POINTER)
        FAIL(parser->next - 1, "'->' needs a pointer");
    struct expression *object =
        expression_new(parser, pointer->at, pointer->type->target, COMPOSE("(*%t)", pointer->text));
    object->is_lvalue = true;
    facts_add_object(parser, object, NULL);
    object->is_unaligned = is_unaligned;
    object->address = pointer->value;
    return object;
}

struct expression *step_by_one(struct parser *parser, struct expression *target,
                               const struct token *operation, bool is_prefix)
{
    const struct type *type = as_target(parser, target)->type;
    const char *symbol = operation->word->text;
    struct text text;
    if (type->kind == TYPE_BOOL || (type->kind == TYPE_POINTER && type->target->kind == TYPE_VOID))
        text = COMPOSE("%s(%t, %s, %s)", type->kind == TYPE_BOOL ? "__step" : "__advance",
                       target->text, *symbol == '+' ? "1" : "-1", is_prefix ? "false" : "true");
    else
        text = is_prefix ? COMPOSE("%s%t", symbol, target->text)
                         : COMPOSE("%t%s", target->text, symbol);
    return finish_change(parser, target, text);
}

struct expression *parse_postfix(struct parser *parser, struct expression *operand)
{
    for (;;) {
        const struct token *at = parser->next;
        if (parser_accept(parser, "[")) {
            operand = parse_subscript(parser, operand);
            parser_expect(parser, "]");
        } else if (parser_accept(parser, ".") || parser_accept(parser, "->")) {
            operand = token_is(at, "->") ? follow_arrow(parser, operand) : operand;
            operand = select_member(parser, operand, parser_expect_name(parser));
        } else if (parser_accept(parser, "++") || parser_accept(parser, "--")) {
            operand = step_by_one(parser, operand, at, false);
        } else if (token_is(at, "(")) {
            FAIL(at, "what comes before this '(' is not a function");
        } else {
            return operand;
        }
    }
}
