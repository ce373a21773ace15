/* Declarations of types and variables. Each declarator becomes a C++ declaration of its own. */
#include "compile/opencl_c/rewriter/expression.h"

/* A module has 64 KiB of constant memory. What does not fit goes to global memory. */
enum {
    CONSTANT_BANK_BYTES = 56 << 10,
    WIDEST_ACCESS = 16,
    DEEPEST_CHECKED_ARRAY = 3, /* in structs inside structs */
};

/* Sources often read an array through a pointer to a wider type, which a GPU needs to be aligned.
 */
const char *declare_object(struct parser *parser, const struct type *type, const char *name)
{
    const char *declaration = type_declare(parser->unit, type, name);
    unsigned least = type->kind == TYPE_ARRAY ? WIDEST_ACCESS : 1;
    while (least > type_size(type))
        least /= 2;
    if (!type->asked_alignment && least <= 1)
        return declaration;
    return FORMAT("%s __attribute__((aligned(%u)))", declaration,
                  (unsigned)max_u64(type_alignment(type), least));
}

/* Loops on the CPU move declarations, so there a name may not hide another. */
const char *variable_name(struct parser *parser, const struct token *name)
{
    return (parser->for_cpu ? parser_unique_name : parser_user_name)(parser, name);
}

const char *add_temporary(struct parser *parser, const struct type *type)
{
    const char *name = parser_unique_name(parser, NULL);
    text_append(
        &parser->body.function->temporaries,
        COMPOSE("%s; ", declare_object(parser, type_without(parser->unit, type, ~0U), name)));
    return name;
}

static void require_size(struct parser *parser, const struct declared *declared)
{
    if (!type_size(declared->type))
        FAIL(declared->name, "'%s' has an incomplete type", declared->name->word->text);
}

static bool is_constant(const struct type *type)
{
    return (type->qualifiers & (QUALIFIER_CONST | SPACE_CONSTANT) || type->kind == TYPE_SAMPLER) &&
           !(type->qualifiers & QUALIFIER_VOLATILE);
}

static struct text initialize(struct parser *parser, struct declared *declared,
                              struct symbol *symbol)
{
    struct value value = {0};
    if (declared->type->kind != TYPE_ARRAY)
        require_size(parser, declared);
    struct text text = parse_initializer(parser, &declared->type, &value);
    symbol->type = declared->type;
    if (is_constant(declared->type)) {
        symbol->value = value;
        if (parser->needs_constant && declared->type->kind != TYPE_ARRAY)
            symbol->initial = text_flatten(parser->unit, text);
    }
    return text;
}

static const char *memory_of(struct parser *parser, const struct global *global)
{
    const struct type *type = global->declared.type;
    uint64_t bytes = align_up(type_size(type), max_u64(type_alignment(type), WIDEST_ACCESS));
    /* Modules that are linked must agree, and cannot know each other's sizes. */
    if (!(type->qualifiers & SPACE_CONSTANT) || parser->relocatable ||
        parser->constant_bytes + bytes > CONSTANT_BANK_BYTES)
        return "__device__";
    parser->constant_bytes += bytes;
    return "__constant__";
}

/* With no initialiser it only declares. */
static void write_global(struct parser *parser, struct global *global, struct text initializer)
{
    const struct declared *declared = &global->declared;
    bool hidden = declared->storage & STORAGE_STATIC;
    struct text linkage =
        text_at(parser->unit, declared->name, hidden ? "static" : "extern \"C\" { extern");
    struct text memory = COMPOSE("%s", memory_of(parser, global));
    global->memory = memory.first;
    text_append(&parser->variables,
                COMPOSE("%t %t %s%s%t;%s ", linkage, memory,
                        declare_object(parser, declared->type, global->cxx_name),
                        initializer.first ? " = " : "", initializer, hidden ? "" : " }"));
}

static bool same_object_type(const struct type *a, const struct type *b)
{
    if (a->kind == TYPE_ARRAY && b->kind == TYPE_ARRAY && (!a->length || !b->length))
        return type_same(a->target, b->target);
    return type_same(a, b);
}

static struct global *find_global(struct parser *parser, const struct declared *declared)
{
    bool linked = parser->scope == SCOPE_FILE || declared->storage & STORAGE_EXTERN;
    struct symbol *link = linked ? scope_linked(parser, declared->name, SYMBOL_VARIABLE) : NULL;
    if (link && link->global) {
        struct declared *earlier = &link->global->declared;
        if (!same_object_type(earlier->type, declared->type))
            FAIL(declared->name, "'%s' was declared with another type", declared->name->word->text);
        if (!type_size(earlier->type))
            earlier->type = declared->type;
        earlier->storage &= declared->storage | ~(unsigned)STORAGE_EXTERN;
        return link->global;
    }
    struct global *global = NEW(parser->unit, struct global);
    global->declared = *declared;
    global->declared.storage |= linked ? 0 : STORAGE_STATIC;
    global->cxx_name = (linked ? parser_user_name : parser_unique_name)(parser, declared->name);
    if (link)
        link->global = global;
    APPEND(parser->unit, &parser->globals) = global;
    return global;
}

static void declare_global(struct parser *parser, struct declared *declared)
{
    if (declared->type->qualifiers & (SPACE_LOCAL | SPACE_PRIVATE))
        FAIL(declared->name, "a variable that outlives its function cannot be local or private");
    if (declared->type->kind == TYPE_SAMPLER) {
        declared->type = type_qualify(parser->unit, declared->type, SPACE_CONSTANT);
        declared->storage |= STORAGE_STATIC;
    }
    parser->uses_later_rules |= !(declared->type->qualifiers & SPACE_CONSTANT);
    struct global *global = find_global(parser, declared);
    struct symbol *symbol = declared->name->word->symbol;
    if (!symbol || symbol->global != global)
        symbol = scope_declare(parser, declared->name, SYMBOL_VARIABLE, NULL);
    symbol->type = global->declared.type;
    symbol->global = global;
    symbol->cxx_name =
        parser->scope == SCOPE_FILE ? global->cxx_name : FORMAT("user::%s", global->cxx_name);
    if (!parser_accept(parser, "="))
        return;
    if (global->memory)
        FAIL(declared->name, "'%s' is defined twice", declared->name->word->text);

    bool outer = parser->needs_constant;
    parser->needs_constant = true;
    global->declared.name = declared->name;
    struct text initializer = initialize(parser, &global->declared, symbol);
    parser->needs_constant = outer;
    write_global(parser, global, initializer);
}

/* Deals with the globals that never got an initialiser. */
static void finish_global(struct parser *parser, struct global *global)
{
    const struct declared *declared = &global->declared;
    if (!(declared->storage & STORAGE_EXTERN)) {
        if (declared->type->qualifiers & SPACE_CONSTANT)
            FAIL(declared->name, "the constant '%s' has no initialiser",
                 declared->name->word->text);
        require_size(parser, declared);
        write_global(parser, global, COMPOSE("{}"));
    } else if (global->first_use && parser->relocatable) {
        write_global(parser, global, (struct text){0});
    } else if (global->first_use) {
        FAIL(global->first_use, "'%s' is never defined", declared->name->word->text);
    }
}

static bool holds_array(const struct type *type, unsigned depth)
{
    for (size_t i = 0; type->record && depth && i < type->record->members.count; i++)
        if (holds_array(type->record->members.data[i].type, depth - 1))
            return true;
    return type->kind == TYPE_ARRAY;
}

/* The checking device keeps the variable where no index can lead from it into another. Its name
 * becomes a reference, which is bound ahead of anything that could jump past it. */
static struct text write_checked(struct parser *parser, const struct declared *declared,
                                 const char *name, struct text initializer)
{
    const struct type *type =
        type_without(parser->unit, declared->type, QUALIFIER_CONST | QUALIFIER_RESTRICT);
    const char *spelling = type_declare(parser->unit, type, "");
    text_append(&parser->body.function->temporaries,
                COMPOSE("%s", FORMAT("__CL_CHECKED_VARIABLE(%s, \"%s\", %d, %s); ", name,
                                     declared->name->word->text,
                                     (type->qualifiers & SPACE_LOCAL) != 0, spelling)));
    if (!initializer.first)
        return text_at(parser->unit, declared->name, "; ");
    return COMPOSE("%t(%s, __box<%s>{%t}); ", text_at(parser->unit, declared->name, "__store"),
                   name, type_spell(parser->unit, type), initializer);
}

static struct text write_automatic(struct parser *parser, const struct declared *declared,
                                   const char *name, struct text initializer)
{
    if (parser->checks && (declared->type->qualifiers & SPACE_LOCAL ||
                           holds_array(declared->type, DEEPEST_CHECKED_ARRAY) ||
                           declared->name->word->addressed == parser->body.function))
        return write_checked(parser, declared, name, initializer);
    /* C++ may not jump past an initialiser, but may past an assignment. */
    bool may_be_skipped = parser->body.function->has_goto || parser->body.switch_type;
    const struct type *type = declared->type;
    if (!initializer.first || may_be_skipped)
        type = type_without(parser->unit, type, QUALIFIER_CONST | QUALIFIER_RESTRICT);
    struct text text =
        text_at(parser->unit, declared->name, type->qualifiers & SPACE_LOCAL ? "__shared__ " : "");
    text_append(&text, COMPOSE("%s", declare_object(parser, type, name)));
    if (!initializer.first)
        return COMPOSE("%t; ", text);
    if (!may_be_skipped)
        return COMPOSE("%t = %t; ", text, initializer);
    return COMPOSE("%t; __store(%s, __box<%s>{%t}); ", text, name, type_spell(parser->unit, type),
                   initializer);
}

static void declare_automatic(struct parser *parser, struct declared *declared,
                              struct statements *list)
{
    const struct token *name = declared->name;
    bool is_local = declared->type->qualifiers & SPACE_LOCAL;
    if (declared->type->qualifiers & SPACE_GLOBAL)
        FAIL(name, "a variable in a function cannot itself be global");
    if (is_local && token_is(parser->next, "="))
        FAIL(name, "a local variable cannot have an initialiser");
    parser->body.function->observes_group |= is_local;

    struct symbol *symbol = scope_declare(parser, name, SYMBOL_VARIABLE, declared->type);
    symbol->cxx_name = variable_name(parser, name);
    struct statement *statement = statements_add(
        parser->unit, list, is_local ? STATEMENT_LOCAL : STATEMENT_DECLARATION, name);
    statement->name = symbol->cxx_name;
    statement->type = declared->type;
    statement->value.first = facts_count(parser);
    struct variable *variable =
        is_local ? NULL : facts_add_variable(parser, declared->type, symbol->cxx_name);
    statement->variable = symbol->variable = variable;
    if (variable)
        facts_add(parser, (struct fact){FACT_DECLARE, .variable = variable});
    if (parser_accept(parser, "=")) {
        statement->value.text = initialize(parser, declared, symbol);
        facts_add(parser, (struct fact){FACT_WRITE, .variable = variable});
    }
    statement->value.end = facts_count(parser);
    require_size(parser, declared);

    /* The initialiser may have given an array its length. */
    if (variable && !type_size(variable->type)) {
        variable->type = type_without(parser->unit, declared->type, QUALIFIER_CONST);
        variable->declaration = declare_object(parser, variable->type, variable->name);
    }
    if (is_local)
        parser->body.function->local_bytes += type_size(declared->type);
    statement->text = write_automatic(parser, declared, symbol->cxx_name, statement->value.text);
}

static void declare_type(struct parser *parser, const struct declared *declared)
{
    if (declared->attributes.alignment &&
        declared->attributes.alignment < type_alignment(declared->type))
        FAIL(declared->name,
             "a typedef that lowers an alignment is not supported; use vloadn and vstoren");
    const struct symbol *earlier = declared->name->word->symbol;
    if (earlier && earlier->kind == SYMBOL_TYPE && type_same(earlier->type, declared->type))
        scope_add(parser, declared->name->word, SYMBOL_TYPE, declared->type);
    else
        scope_declare(parser, declared->name, SYMBOL_TYPE, declared->type);
}

bool parse_static_assertion(struct parser *parser)
{
    const struct token *at = parser->next;
    if (!parser_accept(parser, "_Static_assert"))
        return false;
    parser_expect(parser, "(");
    bool holds = parse_integer_constant(parser)->value.integer;
    const struct chars *message = parser_accept(parser, ",") ? parse_primary(parser)->string : NULL;
    if (!holds)
        FAIL(at, "the static assertion fails: %s", message ? message->data : "");
    parser_expect(parser, ")");
    parser_expect(parser, ";");
    return true;
}

void parse_declaration(struct parser *parser, struct statements *list)
{
    struct declared specifiers = parse_specifiers(parser);
    if (parser_accept(parser, ";"))
        return;
    do {
        struct declared declared = parse_declarator(parser, &specifiers);
        if (!declared.name) {
            parser->next = declared.at;
            parser_unexpected(parser, "a name");
        }
        if (declared.storage & STORAGE_TYPEDEF) {
            declare_type(parser, &declared);
        } else if (declared.type->kind == TYPE_FUNCTION) {
            struct function *function = function_declare(parser, &declared);
            if (parser->scope == SCOPE_FILE && token_is(parser->next, "{")) {
                parse_function_body(parser, function, &declared);
                return;
            }
        } else if (!parser->body.function || declared.storage & (STORAGE_STATIC | STORAGE_EXTERN) ||
                   declared.type->qualifiers & SPACE_CONSTANT) {
            declare_global(parser, &declared);
        } else {
            declare_automatic(parser, &declared, list);
        }
    } while (parser_accept(parser, ","));
    parser_expect(parser, ";");
}

void parse_program(struct parser *parser)
{
    vocabulary_install(parser);
    scope_open(parser);
    while (parser->next->kind != TOKEN_END) {
        if (parser->next->kind == TOKEN_PRAGMA)
            parse_pragma(parser);
        else if (!parser_accept(parser, ";") && !parser_accept(parser, "__extension__") &&
                 !parse_static_assertion(parser))
            parse_declaration(parser, &(struct statements){0});
    }
    for (size_t i = 0; i < parser->globals.count; i++)
        if (!parser->globals.data[i]->memory)
            finish_global(parser, parser->globals.data[i]);
}
