/* GCC turns `(c ? a : b)[i]` into `c ? a[i] : b[i]`, and computes the temporaries of `i` in only
 * one of the branches, so the other uses values that were never set. An index has temporaries if it
 * makes an object, and on the checking device even if it divides. No option turns this off. So each
 * such choice is passed through a function that gives it back, which hides it from the subscript.
 *
 * Tokens alone do not tell `(int)(c ? a : b)[i]` from `f<int>(c ? a : b)[i]`. They need not, since
 * the function does no harm to the only argument of a call. */
#include "compile/cxx/choices.h"

#include "base/array.h"
#include "compile/token.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char definition[] =
    "# 1 \"<built-ins>\"\n"
    "template <class T> __attribute__((always_inline)) constexpr T &&__gpc_chosen(T &&choice)\n"
    "{ return static_cast<T &&>(choice); }\n";

/* A bracket of any kind that is still open. */
struct bracket {
    const char *inside;
    bool may_be_operand; /* it is a parenthesis, and follows no name */
    bool may_be_call;
    bool has_choice, has_comma;
};

struct insertion {
    const char *at, *text;
};

struct search {
    ARRAY(struct bracket) open;
    ARRAY(struct insertion) insertions;
};

/* Passes over line markers and pragmas, which may be in the middle of an expression. */
static struct reader next_token(struct reader *text)
{
    struct reader token;
    while (reader_equals(token = token_next(text), "#")) {
        const char *end = memchr(text->data, '\n', text->size);
        read_bytes(text, end ? (size_t)(end - text->data) : text->size);
    }
    return token;
}

static bool is_name(struct reader token)
{
    static const char *const before_operands[] = {
        "return", "else",   "do",    "delete", "not",    "and",   "or",     "xor",
        "compl",  "bitand", "bitor", "not_eq", "and_eq", "or_eq", "xor_eq", "__extension__"};
    for (size_t i = 0; i < COUNT_OF(before_operands); i++)
        if (reader_equals(token, before_operands[i]))
            return false;
    unsigned char last = (unsigned char)token.data[token.size - 1];
    return isalnum(last) || last == '_';
}

/* Two brackets start an attribute. */
static bool starts_with_subscript(struct reader text)
{
    return reader_equals(next_token(&text), "[") && !reader_equals(next_token(&text), "[");
}

static gpc_status close_bracket(struct search *search, const char *at, struct reader rest)
{
    struct bracket closed = search->open.items[--search->open.count];
    if (!closed.may_be_operand || !closed.has_choice || (closed.may_be_call && closed.has_comma))
        return GPC_OK;
    if (starts_with_subscript(rest)) {
        TRY(array_push(&search->insertions, (struct insertion){closed.inside, "::__gpc_chosen(("}));
        return array_push(&search->insertions, (struct insertion){at, "))"});
    }
    if (search->open.count)
        search->open.items[search->open.count - 1].has_choice = true;
    return GPC_OK;
}

static gpc_status find_choices(struct reader text, struct search *search)
{
    for (struct reader token, before = reader_of(";", 1); (token = next_token(&text)).size;
         before = token) {
        char first = *token.data;
        if (strchr("([{", first)) {
            struct bracket opened = {.inside = text.data,
                                     .may_be_operand = first == '(' && !is_name(before),
                                     .may_be_call = strchr(")]}>", *before.data)};
            TRY(array_push(&search->open, opened));
        } else if (search->open.count && strchr(")]}", first)) {
            TRY(close_bracket(search, token.data, text));
        } else if (search->open.count) {
            search->open.items[search->open.count - 1].has_choice |= first == '?';
            search->open.items[search->open.count - 1].has_comma |= first == ',';
        }
    }
    return GPC_OK;
}

static int compare_insertions(const void *left, const void *right)
{
    const struct insertion *a = left, *b = right;
    return (a->at > b->at) - (a->at < b->at);
}

gpc_status choices_mend(struct reader source, struct writer *mended)
{
    struct search search = {0};
    gpc_status status = find_choices(source, &search);
    if (status == GPC_OK && search.insertions.count) {
        struct insertion *insertions = search.insertions.items;
        qsort(insertions, search.insertions.count, sizeof *insertions, compare_insertions);
        write_format(mended, "%s", definition);
        for (size_t i = 0; i < search.insertions.count; i++) {
            struct reader kept = read_bytes(&source, (size_t)(insertions[i].at - source.data));
            write_bytes(mended, kept.data, kept.size);
            write_format(mended, "%s", insertions[i].text);
        }
        write_bytes(mended, source.data, source.size);
        status = writer_finish(mended);
    }
    array_clear(&search.open);
    array_clear(&search.insertions);
    return status;
}
