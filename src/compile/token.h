/* A rough tokeniser for skimming PTX and C++, with no preprocessing. */
#ifndef COMPILE_TOKEN_H
#define COMPILE_TOKEN_H

#include "compile/bytes.h"

/* Skips space and comments, and gives a word with any dot before it, a string or character with its
 * quotes, or one other byte. Empty at the end. */
struct reader token_next(struct reader *text);

static inline struct reader token_peek(struct reader text)
{
    return token_next(&text);
}

#endif
