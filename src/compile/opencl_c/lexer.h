/* Splits text into C99's preprocessing tokens. */
#ifndef COMPILE_OPENCL_C_LEXER_H
#define COMPILE_OPENCL_C_LEXER_H

#include "compile/opencl_c/unit.h"

#include <string.h>

enum token_kind {
    TOKEN_END,
    TOKEN_NEWLINE,
    TOKEN_IDENTIFIER,
    TOKEN_NUMBER,
    TOKEN_CHARACTER,
    TOKEN_STRING,
    TOKEN_PUNCTUATOR,
    TOKEN_STRAY,     /* a lone quote or a byte that C has no use for: an error only if it is used */
    TOKEN_PARAMETER, /* in a macro's body */
    TOKEN_PRAGMA,    /* starts a pragma that the parser acts on; its tokens end with a newline */
};

struct token {
    struct word *word;
    struct location where;
    uint8_t kind;
    bool spaced;  /* white space comes before it */
    bool painted; /* it names a macro, but may never be expanded */
    uint32_t parameter;
};

struct tokens {
    struct token *data;
    size_t count, capacity;
};

struct lexer {
    struct unit *unit;
    const char *next;      /* ends with a NUL, and has been through lexer_clean() */
    struct location where; /* of `next` */
    struct chars *scratch;
};

/* Gives a copy with no byte-order mark, trigraph, carriage return or NUL, and with nothing between
 * a backslash and the newline that it escapes. Lines keep their numbers. */
const char *lexer_clean(struct unit *unit, const char *name, const char *text, size_t size);

struct token lexer_next(struct lexer *lexer);

/* The rest of the line, with TOKEN_END in the place of its newline. */
const struct token *lexer_line(struct lexer *lexer);

/* Reads "name" or <name>, in which nothing is an escape or a comment, if one comes next. The word
 * includes the delimiters. */
struct word *lexer_header_name(struct lexer *lexer);

static inline bool token_is(const struct token *token, const char *text)
{
    return token->word->text[0] == text[0] && strcmp(token->word->text, text) == 0;
}

#endif
