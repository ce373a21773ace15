/* Calls of the source's functions and of built-in ones. */
#include "compile/opencl_c/rewriter/expression.h"

static struct arguments parse_arguments(struct parser *parser)
{
    struct arguments arguments = {0};
    parser_expect(parser, "(");
    APPEND(parser->unit, &arguments.starts) = facts_count(parser);
    if (parser_accept(parser, ")"))
        return arguments;
    do {
        struct expression *argument = as_argument(parser, parse_assignment(parser));
        APPEND(parser->unit, &arguments) = argument;
        APPEND(parser->unit, &arguments.starts) = facts_count(parser);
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

static bool starts_with(const struct token *name, const char *prefix)
{
    return strncmp(name->word->text, prefix, strlen(prefix)) == 0;
}

/* The prelude reads the format while compiling, so it is always given a literal. */
static struct expression *call_printf(struct parser *parser, const struct token *name,
                                      const struct arguments *arguments)
{
    const struct expression *format = arguments->count ? arguments->data[0] : NULL;
    if (!format || format->type->kind != TYPE_POINTER || !format->value.string)
        FAIL(name, "the format of printf must be a string literal, or a constant that one "
                   "initialises");
    arguments->data[0] = expression_string(parser, format->at, format->value.string);
    /* A #line may not come between a macro's parentheses. */
    const char *flat = text_flatten(parser->unit, write_arguments(parser, false, arguments));
    facts_add(parser, (struct fact){.kind = FACT_OPAQUE});
    return write_call(parser, name, "__CL_PRINTF", type_integer(4, false), COMPOSE("%s", flat));
}

/* NVRTC keeps a branch for && or || if the right operand works out a global id, which makes a tight
 * loop several times slower. So there the id is read from a variable that the function sets first.
 */
static void read_id_early(struct parser *parser, struct expression *call,
                          const struct arguments *arguments)
{
    if (parser->for_cpu || !parser->body.function || !parser->body.short_circuits ||
        !token_is(call->at, "get_global_id") || arguments->count != 1 ||
        !arguments->data[0]->value.known || !type_is_integer(arguments->data[0]->type))
        return;
    const char *name = parser_unique_name(parser, NULL);
    text_append(&parser->body.function->temporaries,
                COMPOSE("%s", FORMAT("auto %s = __cl::get_global_id(__launch, %uu); ", name,
                                     (unsigned)arguments->data[0]->value.integer)));
    call->text = text_at(parser->unit, call->at, name);
    call->is_launch_index = false;
}

static struct expression *call_built_in(struct parser *parser, const struct token *name,
                                        const struct arguments *arguments)
{
    if (token_is(name, "printf"))
        return call_printf(parser, name, arguments);
    const char *text = name->word->text;
    struct built_in built_in = built_in_named(name->word);
    /* One of these that the table lacks is passed on, for the next compiler may have it. */
    bool is_compilers = starts_with(name, "__builtin_");
    if (!is_compilers && !built_in.result.length)
        FAIL(name, "the function '%s' is not declared", text);
    if (parser->body.function)
        parser->body.function->observes_group |=
            built_in.traits & BUILT_IN_GROUP || (is_compilers && !built_in.result.length);

    const struct type *type = built_in_result(parser, name, arguments);
    /* A loop on the CPU has its item's place in the group only there. */
    bool takes_launch = built_in.traits & BUILT_IN_LAUNCH ||
                        (parser->for_cpu && starts_with(name, "get_") && strstr(text, "_local_") &&
                         !strstr(text, "sub_group"));
    struct expression *call =
        write_call(parser, name, is_compilers ? text : FORMAT("__cl::%s", text), type,
                   write_arguments(parser, takes_launch, arguments));
    /* The table decides the type, whatever a vendor's function gives. */
    if (type_is_known_scalar(type))
        call->text = COMPOSE("((%s)%t)", type->name, call->text);
    call->is_launch_index = takes_launch && type->size == 8;
    read_id_early(parser, call, arguments);
    facts_add_built_in(parser, call, arguments);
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

/* On the checking device all calls are inlined, but for those between modules. */
static void copy_for_checks(struct parser *parser, struct expression *value)
{
    if (parser->checks && parser->relocatable &&
        (type_is_class(value->type) || value->type->kind == TYPE_RECORD))
        value->text = COMPOSE("__copied(%t)", value->text);
}

static struct expression *call_function(struct parser *parser, const struct token *name,
                                        struct function *callee, const struct arguments *arguments)
{
    const struct type *type = callee->declared.type;
    if (arguments->count != type->parameters.count)
        FAIL(name, "'%s' takes %zu arguments, but is given %zu", name->word->text,
             type->parameters.count, arguments->count);
    for (size_t i = 0; i < arguments->count; i++) {
        arguments->data[i] = convert_to(parser, arguments->data[i], type->parameters.data[i].type);
        copy_for_checks(parser, arguments->data[i]);
    }
    note_call(parser, name, callee);
    struct expression *call = write_call(parser, name, qualified(parser, name, callee->cxx_name),
                                         type->target, write_arguments(parser, true, arguments));
    facts_add_call(parser, call, callee, arguments);
    copy_for_checks(parser, call);
    return call;
}

static bool matches_exactly(const struct fields *parameters, const struct fields *given)
{
    struct type a = {.kind = TYPE_FUNCTION, .target = &type_void, .parameters = *parameters}, b = a;
    b.parameters = *given;
    return type_same(&a, &b);
}

/* Overloads for different address spaces have different names in C++. This gives the name of those
 * that take the arguments' spaces with the fewest conversions to a generic pointer. */
static const char *name_for_spaces(struct parser *parser, const struct token *name,
                                   const struct function *overloads, const struct fields *given)
{
    const char *wanted =
        FORMAT("%s%s", parser_user_name(parser, name), overload_suffix(parser, given));
    const char *best = wanted;
    size_t fewest = SIZE_MAX;
    for (const struct function *callee = overloads; callee; callee = callee->overload) {
        const char *own = callee->cxx_name;
        size_t conversions = 0, i = 0;
        for (; own[i] && (own[i] == wanted[i] || (own[i] == 'p' && wanted[i])); i++)
            conversions += own[i] != wanted[i];
        if (own[i] == wanted[i] && conversions < fewest) {
            best = own;
            fewest = conversions;
        }
    }
    parser->uses_later_rules |= strcmp(best, wanted) != 0;
    return best;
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
    /* To a source in OpenCL C 1.2, a later function's name is free. */
    struct built_in built_in = built_in_named(name->word);
    if (built_in.result.length &&
        (!(built_in.traits & BUILT_IN_LATER) || parser->options->language_version >= 200)) {
        if (!certain)
            FAIL(name, "cast the arguments of '%s', which overloads a built-in function",
                 name->word->text);
        return call_built_in(parser, name, arguments);
    }

    const char *cxx_name = name_for_spaces(parser, name, overloads, &given);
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
        facts_add(parser, (struct fact){FACT_CALL, .callee = callee});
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

/* With an offset of 0, vloadn and vstoren access what their last argument points to. */
static void note_vector_access(const struct token *name, const struct arguments *arguments)
{
    const char *text = name->word->text;
    if (arguments->count < 2 || (strncmp(text, "vload", 5) != 0 && strncmp(text, "vstore", 6) != 0))
        return;
    struct value offset = arguments->data[arguments->count - 2]->value;
    if (offset.known && offset.integer == 0)
        use_checked_sum(arguments->data[arguments->count - 1]);
}

struct expression *parse_call(struct parser *parser, const struct token *name)
{
    const struct symbol *symbol = name->word->symbol;
    struct expression *form = symbol ? NULL : parse_type_choice(parser, name);
    if (form)
        return form;
    struct arguments arguments = parse_arguments(parser);
    if (!symbol)
        note_vector_access(name, &arguments);
    if (!symbol || (token_is(name, "printf") && !symbol->function->defined))
        return call_built_in(parser, name, &arguments);
    if (symbol->function->declared.attributes.overloadable)
        return call_overloaded(parser, name, symbol->function, &arguments);
    return call_function(parser, name, symbol->function, &arguments);
}
