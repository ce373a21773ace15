#include "compile/opencl_c/lexer.h"

static bool starts_with(const char *text, size_t size, const char *prefix)
{
    return size >= strlen(prefix) && memcmp(text, prefix, strlen(prefix)) == 0;
}

/* Takes one character of the physical source, and says how many bytes it was. */
static size_t take_physical(const char *text, size_t size, char *c)
{
    static const char trigraphs[] = "=(/)'<!>-", meanings[] = "#[\\]^{|}~";
    *c = text[0];
    if (*c == '\r') {
        *c = '\n';
        return starts_with(text, size, "\r\n") ? 2 : 1;
    }
    if (*c == '?' && size > 2 && text[1] == '?' && text[2] && strchr(trigraphs, text[2])) {
        *c = meanings[strchr(trigraphs, text[2]) - trigraphs];
        return 3;
    }
    if (*c == '\0' || (*c == '\x1a' && size == 1)) /* DOS editors end a file with Ctrl-Z */
        *c = ' ';
    return 1;
}

const char *lexer_clean(struct unit *unit, const char *name, const char *text, size_t size)
{
    if (starts_with(text, size, "\xff\xfe") || starts_with(text, size, "\xfe\xff"))
        unit_error(unit, (struct location){name, 1, 1}, "the file is UTF-16; save it as UTF-8");

    char *clean = unit_allocate(unit, size + 1);
    size_t length = 0;
    for (size_t i = starts_with(text, size, "\xef\xbb\xbf") ? 3 : 0; i < size;) {
        char c;
        i += take_physical(text + i, size - i, &c);
        if (c == '\n') {
            size_t end = length;
            while (end > 0 && (clean[end - 1] == ' ' || clean[end - 1] == '\t'))
                end--;
            if (end > 0 && clean[end - 1] == '\\')
                length = end;
        }
        clean[length++] = c;
    }
    clean[length] = '\0';
    return clean;
}

static const char *after_splices(const char *text)
{
    while (text[0] == '\\' && text[1] == '\n')
        text += 2;
    return text;
}

static char peek(const struct lexer *lexer, int ahead)
{
    const char *text = after_splices(lexer->next);
    for (; ahead > 0 && *text; ahead--)
        text = after_splices(text + 1);
    return *text;
}

static void move_to(struct lexer *lexer, const char *place)
{
    for (; lexer->next < place; lexer->next++) {
        lexer->where.column++;
        if (*lexer->next == '\n') {
            lexer->where.line++;
            lexer->where.column = 1;
        }
    }
}

static void skip(struct lexer *lexer, size_t count)
{
    for (; count > 0; count--)
        move_to(lexer, after_splices(lexer->next) + 1);
}

static void keep(struct lexer *lexer)
{
    char c = peek(lexer, 0);
    APPEND(lexer->unit, lexer->scratch) = c;
    skip(lexer, 1);
}

static bool comes_next(const struct lexer *lexer, const char *text)
{
    for (int i = 0; text[i]; i++)
        if (peek(lexer, i) != text[i])
            return false;
    return true;
}

/* Web pages, East Asian keyboards and concatenated files leave no-break spaces, ideographic spaces
 * and byte-order marks in sources. */
static size_t unicode_space_length(const struct lexer *lexer)
{
    if (comes_next(lexer, "\xc2\xa0"))
        return 2;
    return comes_next(lexer, "\xe3\x80\x80") || comes_next(lexer, "\xef\xbb\xbf") ? 3 : 0;
}

static void skip_block_comment(struct lexer *lexer)
{
    struct location start = lexer->where;
    skip(lexer, 2);
    while (!comes_next(lexer, "*/")) {
        if (!peek(lexer, 0))
            unit_error(lexer->unit, start, "the comment does not end");
        skip(lexer, 1);
    }
    skip(lexer, 2);
}

static bool skip_space(struct lexer *lexer)
{
    for (bool skipped = false;; skipped = true) {
        move_to(lexer, after_splices(lexer->next));
        char c = *lexer->next;
        if (c == ' ' || c == '\t' || c == '\v' || c == '\f') {
            skip(lexer, 1);
        } else if (comes_next(lexer, "/*")) {
            skip_block_comment(lexer);
        } else if (comes_next(lexer, "//")) {
            while (peek(lexer, 0) && peek(lexer, 0) != '\n')
                skip(lexer, 1);
        } else if (unicode_space_length(lexer)) {
            skip(lexer, unicode_space_length(lexer));
        } else {
            return skipped;
        }
    }
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool at_word_character(const struct lexer *lexer)
{
    char c = peek(lexer, 0);
    if ((unsigned char)c >= 0x80)
        return !unicode_space_length(lexer);
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || is_digit(c) || c == '_' || c == '$';
}

static void read_number(struct lexer *lexer)
{
    while (at_word_character(lexer) || peek(lexer, 0) == '.') {
        bool exponent = strchr("eEpP", peek(lexer, 0));
        keep(lexer);
        if (exponent && (peek(lexer, 0) == '+' || peek(lexer, 0) == '-'))
            keep(lexer);
    }
}

/* Without its closing quote it takes the rest of the line, as in other compilers. */
static bool read_quoted(struct lexer *lexer, char closing, bool escapes)
{
    keep(lexer);
    for (bool escaped = false; peek(lexer, 0) && peek(lexer, 0) != '\n';) {
        char c = peek(lexer, 0);
        keep(lexer);
        if (c == closing && !escaped)
            return true;
        escaped = escapes && !escaped && c == '\\';
    }
    return false;
}

static enum token_kind read_punctuator(struct lexer *lexer)
{
    /* Longest first. A digraph has its meaning beside it. */
    static const char *const compounds[][2] = {
        {"%:%:", "##"}, {"<<="},     {">>="},     {"..."},     {"->"},      {"++"}, {"--"}, {"<<"},
        {">>"},         {"<="},      {">="},      {"=="},      {"!="},      {"&&"}, {"||"}, {"*="},
        {"/="},         {"%="},      {"+="},      {"-="},      {"&="},      {"^="}, {"|="}, {"##"},
        {"<:", "["},    {":>", "]"}, {"<%", "{"}, {"%>", "}"}, {"%:", "#"},
    };
    char c = peek(lexer, 0);
    for (size_t i = 0; i < COUNT_OF(compounds); i++) {
        if (compounds[i][0][0] != c || !comes_next(lexer, compounds[i][0]))
            continue;
        skip(lexer, strlen(compounds[i][0]));
        chars_add_string(lexer->unit, lexer->scratch, compounds[i][compounds[i][1] ? 1 : 0]);
        return TOKEN_PUNCTUATOR;
    }
    keep(lexer);
    return strchr("[](){}.&*+-~!/%<>^|?:;=,#", c) ? TOKEN_PUNCTUATOR : TOKEN_STRAY;
}

static enum token_kind read_token(struct lexer *lexer)
{
    char c = peek(lexer, 0);
    if (!c)
        return TOKEN_END;
    if (c == '\n') {
        skip(lexer, 1);
        return TOKEN_NEWLINE;
    }
    if (is_digit(c) || (c == '.' && is_digit(peek(lexer, 1)))) {
        read_number(lexer);
        return TOKEN_NUMBER;
    }
    if (c == '"')
        return read_quoted(lexer, c, true) ? TOKEN_STRING : TOKEN_STRAY;
    if (c == '\'')
        return read_quoted(lexer, c, true) ? TOKEN_CHARACTER : TOKEN_STRAY;
    if (!at_word_character(lexer))
        return read_punctuator(lexer);
    while (at_word_character(lexer))
        keep(lexer);
    return TOKEN_IDENTIFIER;
}

static struct word *kept_word(const struct lexer *lexer)
{
    const struct chars *kept = lexer->scratch;
    return unit_intern(lexer->unit, kept->count ? kept->data : "", kept->count);
}

struct token lexer_next(struct lexer *lexer)
{
    struct token token = {.spaced = skip_space(lexer)};
    token.where = lexer->where;
    lexer->scratch->count = 0;
    token.kind = (uint8_t)read_token(lexer);
    token.word = kept_word(lexer);
    return token;
}

const struct token *lexer_line(struct lexer *lexer)
{
    struct tokens line = {0};
    struct token token = lexer_next(lexer);
    for (; token.kind != TOKEN_NEWLINE && token.kind != TOKEN_END; token = lexer_next(lexer))
        APPEND(lexer->unit, &line) = token;
    token.kind = TOKEN_END;
    APPEND(lexer->unit, &line) = token;
    return line.data;
}

struct word *lexer_header_name(struct lexer *lexer)
{
    skip_space(lexer);
    char opening = peek(lexer, 0);
    if (opening != '"' && opening != '<')
        return NULL;
    lexer->scratch->count = 0;
    return read_quoted(lexer, opening == '<' ? '>' : '"', false) ? kept_word(lexer) : NULL;
}
