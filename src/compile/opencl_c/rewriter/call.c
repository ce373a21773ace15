/* Calls of the source's functions and of built-in ones. */
#include "compile/opencl_c/prelude/prelude.h"
#include "compile/opencl_c/rewriter/expression.h"

#include <stdlib.h>

struct arguments {
    struct expression **data;
    size_t count, capacity;
};

static struct arguments parse_arguments(struct parser *parser)
{
    struct arguments arguments = {0};
    parser_expect(parser, "(");
    if (parser_accept(parser, ")"))
        return arguments;
    do {
        struct expression *argument = as_argument(parser, parse_assignment(parser));
        APPEND(parser->unit, &arguments) = argument;
    } while (parser_accept(parser, ","));
    parser_expect(parser, ")");
    return arguments;
}

static struct text write_arguments(struct parser *parser, bool takes_launch,
                                   const struct arguments *arguments)
{
    struct text text = COMPOSE(takes_launch ? "__launch" : "");
    for (size_t i = 0; i < arguments->count; i++)
        text_append(&text, COMPOSE(i || takes_launch ? ", %t" : "%t", arguments->data[i]->text));
    return text;
}

static struct expression *write_call(struct parser *parser, const struct token *name,
                                     const char *cxx_name, const struct type *type,
                                     struct text arguments)
{
    return expression_new(parser, name, type,
                          COMPOSE("%t(%t)", text_at(parser->unit, name, cxx_name), arguments));
}

static struct prelude_name prelude_name_of(const struct token *name)
{
    return (struct prelude_name){name->word->text, name->word->length};
}

static bool starts_with(const struct token *name, const char *prefix)
{
    return strncmp(name->word->text, prefix, strlen(prefix)) == 0;
}

/* Conversions and loads name their result's type or length. */
static const struct type *named_result(struct parser *parser, const struct token *name,
                                       const struct arguments *arguments)
{
    const char *text = name->word->text;
    if (starts_with(name, "convert_") || starts_with(name, "as_")) {
        text = strchr(text, '_') + 1;
        const struct symbol *symbol = unit_intern(parser->unit, text, strcspn(text, "_"))->symbol;
        while (symbol && symbol->scope != SCOPE_BUILT_IN)
            symbol = symbol->shadowed;
        return symbol ? symbol->type : &type_some_scalar;
    }
    if (!starts_with(name, "vload"))
        return NULL;
    const char *length = text + strcspn(text, "123456789");
    const struct type *pointer = arguments->count == 2 ? arguments->data[1]->type : &type_void;
    if (pointer->kind != TYPE_POINTER || !*length)
        return *length ? &type_some_value : &type_some_scalar;
    const struct type *vector =
        type_vector(parser->unit, strstr(text, "half") ? type_real(4) : pointer->target,
                    strtoul(length, NULL, 10));
    return vector ? vector : &type_some_value;
}

static const struct type *built_in_result(struct parser *parser, const struct token *name,
                                          const struct arguments *arguments)
{
    static const char *const reductions[] = {"any",      "all",         "dot",          "length",
                                             "distance", "fast_length", "fast_distance"};
    if (starts_with(name, "get_global_") || starts_with(name, "get_local_") ||
        token_is(name, "get_group_id") || token_is(name, "get_num_groups"))
        return type_integer(8, true);
    const struct type *named = named_result(parser, name, arguments);
    if (named)
        return named;
    for (size_t i = 0; i < COUNT_OF(reductions); i++)
        if (token_is(name, reductions[i]))
            return &type_some_scalar;
    for (size_t i = 0; i < arguments->count; i++)
        if (type_may_be_vector(arguments->data[i]->type))
            return &type_some_value;
    return starts_with(name, "read_image") || token_is(name, "get_image_dim") ? &type_some_value
                                                                              : &type_some_scalar;
}

static struct expression *call_built_in(struct parser *parser, const struct token *name,
                                        const struct arguments *arguments)
{
    struct prelude_name key = prelude_name_of(name);
    if (token_is(name, "printf")) {
        if (!arguments->count || !arguments->data[0]->string)
            FAIL(name, "the format of printf must be a string literal");
        /* A #line may not come between a macro's parentheses. */
        const char *flat = text_flatten(parser->unit, write_arguments(parser, false, arguments));
        return write_call(parser, name, "__CL_PRINTF", type_integer(4, false), COMPOSE("%s", flat));
    }
    bool is_compilers = starts_with(name, "__builtin_");
    if (!is_compilers && !prelude_defines(key))
        FAIL(name, "the function '%s' is not declared", key.text);
    if (parser->body.function)
        parser->body.function->observes_group |=
            prelude_observes_group(key) || starts_with(name, "__builtin_amdgcn");
    struct expression *call =
        write_call(parser, name, is_compilers ? key.text : FORMAT("__cl::%s", key.text),
                   built_in_result(parser, name, arguments),
                   write_arguments(parser, prelude_takes_launch(key), arguments));
    call->is_launch_index = prelude_takes_launch(key) && call->type->size == 8;
    return call;
}

static void note_call(struct parser *parser, const struct token *name, struct function *callee)
{
    if (!callee->first_call)
        callee->first_call = name;
    if (parser->body.function)
        APPEND(parser->unit, &parser->body.function->callees) = callee;
}

/* A declaration in a block can hide a variable of the same name that C++ still sees. */
static const char *qualified(struct parser *parser, const struct token *name, const char *cxx_name)
{
    return name->word->symbol->scope == SCOPE_FILE ? cxx_name : FORMAT("user::%s", cxx_name);
}

static struct expression *call_function(struct parser *parser, const struct token *name,
                                        struct function *callee, const struct arguments *arguments)
{
    const struct type *type = callee->declared.type;
    if (arguments->count != type->parameters.count)
        FAIL(name, "'%s' takes %zu arguments, but is given %zu", name->word->text,
             type->parameters.count, arguments->count);
    for (size_t i = 0; i < arguments->count; i++)
        arguments->data[i] = convert_to(parser, arguments->data[i], type->parameters.data[i].type);
    note_call(parser, name, callee);
    return write_call(parser, name, qualified(parser, name, callee->cxx_name), type->target,
                      write_arguments(parser, true, arguments));
}

static bool matches_exactly(const struct fields *parameters, const struct fields *given)
{
    struct type a = {.kind = TYPE_FUNCTION, .target = &type_void, .parameters = *parameters}, b = a;
    b.parameters = *given;
    return type_same(&a, &b);
}

/* C++ chooses among the overloads for these address spaces, unless the choice is plain. */
static struct expression *call_overloaded(struct parser *parser, const struct token *name,
                                          struct function *overloads,
                                          const struct arguments *arguments)
{
    struct fields given = {0};
    bool certain = true;
    for (size_t i = 0; i < arguments->count; i++) {
        APPEND(parser->unit, &given) = (struct field){.type = arguments->data[i]->type};
        certain &= !type_is_unknown(arguments->data[i]->type);
    }
    for (struct function *callee = overloads; callee; callee = callee->overload)
        if (matches_exactly(&callee->declared.type->parameters, &given))
            return call_function(parser, name, callee, arguments);
    if (prelude_defines(prelude_name_of(name))) {
        if (!certain)
            FAIL(name, "cast the arguments of '%s', which overloads a built-in function",
                 name->word->text);
        return call_built_in(parser, name, arguments);
    }

    const char *cxx_name =
        FORMAT("%s%s", parser_user_name(parser, name), overload_suffix(parser, &given));
    const struct type *type = NULL;
    for (struct function *callee = overloads; callee; callee = callee->overload) {
        const struct type *result = callee->declared.type->target;
        if (strcmp(callee->cxx_name, cxx_name) != 0)
            continue;
        if (type && !type_same(type, result) &&
            (type->kind > TYPE_VECTOR || result->kind > TYPE_VECTOR))
            FAIL(name, "cast the arguments of '%s' to choose one of its overloads",
                 name->word->text);
        type = !type || type_same(type, result) ? result : &type_some_value;
        if (callee->defined)
            note_call(parser, name, callee);
        else if (parser->body.function)
            parser->body.function->observes_group = true;
    }
    if (!type)
        FAIL(name, "no overload of '%s' takes these arguments", name->word->text);
    return write_call(parser, name, qualified(parser, name, cxx_name), type,
                      write_arguments(parser, true, arguments));
}

static struct expression *parse_offsetof(struct parser *parser, const struct token *name)
{
    parser_expect(parser, "(");
    struct expression *object =
        expression_new(parser, name, parse_type_name(parser), (struct text){0});
    object->address.known = true;
    parser_expect(parser, ",");
    object = parse_postfix(parser, select_member(parser, object, parser_expect_name(parser)));
    parser_expect(parser, ")");
    if (!object->address.known)
        FAIL(name, "the offset is not a constant");
    return expression_integer(parser, name, type_integer(8, true), object->address.integer);
}

struct expression *parse_call(struct parser *parser, const struct token *name)
{
    const struct symbol *symbol = name->word->symbol;
    if (token_is(name, "__builtin_offsetof"))
        return parse_offsetof(parser, name);
    struct arguments arguments = parse_arguments(parser);
    if (!symbol || (token_is(name, "printf") && !symbol->function->defined))
        return call_built_in(parser, name, &arguments);
    if (symbol->function->declared.attributes.overloadable)
        return call_overloaded(parser, name, symbol->function, &arguments);
    return call_function(parser, name, symbol->function, &arguments);
}
