#include "compile/opencl_c/rewriter/parser.h"

bool parser_accept(struct parser *parser, const char *text)
{
    bool found = token_is(parser->next, text);
    parser->next += found;
    return found;
}

void parser_unexpected(struct parser *parser, const char *expected)
{
    const struct token *token = parser->next;
    if (token->kind == TOKEN_END || token->kind == TOKEN_NEWLINE)
        FAIL(token, "expected %s, but the %s ends", expected,
             token->kind == TOKEN_END ? "source" : "line");
    if (token->kind == TOKEN_STRAY && strchr("\"'", token->word->text[0]))
        FAIL(token, "the closing %c is missing", token->word->text[0]);
    FAIL(token, "expected %s, but found '%s'", expected, token->word->text);
}

const struct token *parser_expect(struct parser *parser, const char *text)
{
    if (parser_accept(parser, text))
        return parser->next - 1;
    const struct token *last = parser->next - 1;
    if (*text == ';' && last->where.line != parser->next->where.line)
        FAIL(last, "expected ';' after '%s'", last->word->text);
    parser_unexpected(parser, FORMAT("'%s'", text));
}

bool token_is_name(const struct token *token)
{
    return token->kind == TOKEN_IDENTIFIER && !token->word->keyword;
}

const struct token *parser_expect_name(struct parser *parser)
{
    if (!token_is_name(parser->next))
        parser_unexpected(parser, "a name");
    return parser->next++;
}

const struct token *parser_after_brackets(struct parser *parser, const struct token *opening)
{
    const char *closing = token_is(opening, "(") ? ")" : "}";
    size_t depth = 0;
    for (const struct token *token = opening; token->kind != TOKEN_END; token++) {
        depth += token->word == opening->word;
        if (token_is(token, closing) && --depth == 0)
            return token + 1;
    }
    FAIL(opening, "this '%s' has no '%s'", opening->word->text, closing);
}

/* The next compilers differ in what they take beyond ASCII, so those bytes are written in hex. */
static const char *prefixed_name(struct parser *parser, const char *prefix, const struct word *word)
{
    struct chars name = {0};
    name.data =
        unit_reserve(parser->unit, NULL, &name.capacity, strlen(prefix) + word->length + 1, 1);
    chars_add_string(parser->unit, &name, prefix);
    for (const char *c = word->text; *c; c++) {
        if ((unsigned char)*c < 0x80 && *c != '$')
            chars_add(parser->unit, &name, c, 1);
        else
            chars_add_string(parser->unit, &name, FORMAT("_X%02X_", (unsigned char)*c));
    }
    return name.data;
}

const char *parser_user_name(struct parser *parser, const struct token *name)
{
    return prefixed_name(parser, TRANSLATE_NAME_PREFIX, name->word);
}

const char *parser_unique_name(struct parser *parser, const struct token *name)
{
    const char *prefix = FORMAT("_%u_", ++parser->serial);
    return name ? prefixed_name(parser, prefix, name->word) : prefix;
}

static struct symbol **binding(struct word *word, enum symbol_kind kind)
{
    return kind == SYMBOL_TAG ? &word->tag : &word->symbol;
}

void scope_open(struct parser *parser)
{
    parser->scope++;
}

void scope_close(struct parser *parser)
{
    for (; parser->symbols.count; parser->symbols.count--) {
        struct symbol *symbol = parser->symbols.data[parser->symbols.count - 1];
        if (symbol->scope < parser->scope)
            break;
        *binding(symbol->word, symbol->kind) = symbol->shadowed;
    }
    parser->scope--;
}

struct symbol *scope_add(struct parser *parser, struct word *word, enum symbol_kind kind,
                         const struct type *type)
{
    struct symbol *symbol = NEW(parser->unit, struct symbol);
    *symbol = (struct symbol){.kind = kind, .scope = parser->scope, .word = word, .type = type};
    symbol->shadowed = *binding(word, kind);
    *binding(word, kind) = symbol;
    APPEND(parser->unit, &parser->symbols) = symbol;
    return symbol;
}

struct symbol *scope_declare(struct parser *parser, const struct token *name, enum symbol_kind kind,
                             const struct type *type)
{
    const struct symbol *earlier = *binding(name->word, kind);
    if (earlier && earlier->scope == parser->scope)
        FAIL(name, "'%s' is already declared in this scope", name->word->text);
    return scope_add(parser, name->word, kind, type);
}

struct symbol *scope_linked(struct parser *parser, const struct token *name, enum symbol_kind kind)
{
    struct word *key = unit_word(parser->unit, FORMAT("extern %s", name->word->text));
    if (!key->symbol) {
        key->symbol = NEW(parser->unit, struct symbol);
        key->symbol->kind = kind;
    }
    if (key->symbol->kind != kind)
        FAIL(name, "'%s' is both a function and a variable", name->word->text);
    return key->symbol;
}

char *spell_tokens(struct parser *parser, const struct token *first, const struct token *end,
                   const struct token *left_out)
{
    struct chars spelling = {0};
    for (const struct token *token = first; token < end; token++) {
        if (token == left_out)
            continue;
        bool spaced = spelling.count && (token->kind == TOKEN_IDENTIFIER || token_is(token, "*")) &&
                      spelling.data[spelling.count - 1] != '*';
        chars_add_string(parser->unit, &spelling, spaced ? " " : "");
        chars_add_string(parser->unit, &spelling, token->word->text);
    }
    return spelling.data;
}
