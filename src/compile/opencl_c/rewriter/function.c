/* Declarations and definitions of functions. program.c writes them out. */
#include "compile/opencl_c/rewriter/parser.h"

const char *overload_suffix(struct parser *parser, const struct fields *parameters)
{
    struct chars suffix = {0};
    chars_add_string(parser->unit, &suffix, "_overload_");
    for (size_t i = 0; i < parameters->count; i++) {
        const struct type *type = parameters->data[i].type;
        unsigned space = type->kind == TYPE_POINTER ? type->target->qualifiers & SPACE_SHARED : 0;
        chars_add(parser->unit, &suffix, &"pgl?c???"[space / SPACE_GLOBAL], 1);
    }
    return suffix.data;
}

static struct function *add_function(struct parser *parser, const struct declared *declared,
                                     struct symbol *link)
{
    struct function *function = NEW(parser->unit, struct function);
    function->declared = *declared;
    function->cxx_name = parser_user_name(parser, declared->name);
    if (declared->attributes.overloadable)
        function->cxx_name = FORMAT("%s%s", function->cxx_name,
                                    overload_suffix(parser, &declared->type->parameters));
    function->overload = link->function;
    link->function = function;
    APPEND(parser->unit, &parser->functions) = function;
    return function;
}

struct function *function_declare(struct parser *parser, const struct declared *declared)
{
    const struct token *name = declared->name;
    struct symbol *link = scope_linked(parser, name, SYMBOL_FUNCTION);
    struct function *function = link->function;
    while (function && !type_same(function->declared.type, declared->type))
        function = function->overload;
    if (!function && link->function &&
        !(declared->attributes.overloadable && link->function->declared.attributes.overloadable))
        FAIL(name, "'%s' was declared with another type", name->word->text);
    if (!function)
        function = add_function(parser, declared, link);

    function->declared.storage |= declared->storage;
    attributes_merge(&function->declared.attributes, &declared->attributes);
    struct symbol *symbol = name->word->symbol;
    if (!symbol || symbol->kind != SYMBOL_FUNCTION)
        symbol = scope_declare(parser, name, SYMBOL_FUNCTION, declared->type);
    symbol->function = link->function;
    return function;
}

static void declare_parameters(struct parser *parser, const struct fields *parameters)
{
    for (size_t i = 0; i < parameters->count; i++) {
        struct field *parameter = &parameters->data[i];
        if (!type_size(parameter->type))
            FAIL(parameter->first, "the parameter has an incomplete type");
        parameter->cxx_name = parameter->name ? variable_name(parser, parameter->name)
                                              : parser_unique_name(parser, NULL);
        struct variable *variable =
            facts_add_variable(parser, parameter->type, parameter->cxx_name);
        if (!parameter->name)
            continue;
        struct symbol *symbol =
            scope_add(parser, parameter->name->word, SYMBOL_VARIABLE, parameter->type);
        symbol->cxx_name = parameter->cxx_name;
        symbol->variable = variable;
    }
}

static void check_labels(struct parser *parser)
{
    const struct body *body = &parser->body;
    for (size_t i = 0; i < body->labels.count; i++) {
        const struct token *label = body->labels.data[i];
        if (label->word->label == body->function)
            FAIL(label, "the label '%s' is defined twice", label->word->text);
        label->word->label = body->function;
    }
    for (size_t i = 0; i < body->gotos.count; i++)
        if (body->gotos.data[i]->word->label != body->function)
            FAIL(body->gotos.data[i], "there is no label '%s'", body->gotos.data[i]->word->text);
}

/* A guess from the tokens alone, for a variable whose declaration has yet to be read. */
static bool takes_address(const struct token *token)
{
    if (!token_is(token, "&") || token[1].kind != TOKEN_IDENTIFIER || token_is(token + 2, "[") ||
        token_is(token + 2, "->"))
        return false;
    const struct token *before = token - 1;
    return token_is(before, "=") || token_is(before, "(") || token_is(before, ",") ||
           (token_is(before, ")") && token_is(before - 1, "*"));
}

void parse_function_body(struct parser *parser, struct function *function,
                         const struct declared *declared)
{
    if (function->defined)
        FAIL(declared->name, "'%s' is defined twice", declared->name->word->text);
    function->defined = true;
    function->declared.type = declared->type;
    function->declared.name = declared->name;

    parser->body = (struct body){.function = function};
    const struct token *end = parser_after_brackets(parser, parser->next);
    for (const struct token *token = parser->next; token < end; token++) {
        function->has_goto |= token_is(token, "goto");
        if (parser->checks && takes_address(token))
            token[1].word->addressed = function;
    }

    scope_open(parser);
    declare_parameters(parser, &declared->type->parameters);
    parser->next++;
    function->body = parse_block_items(parser);
    function->closing = parser->next - 1;
    scope_close(parser);
    check_labels(parser);
    parser->body = (struct body){0};
}
