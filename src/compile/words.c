#include "compile/words.h"

#include "base/error.h"
#include "compile/bytes.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char spaces[] = " \t\r\n\f\v";

void words_add(struct words *words, const char *format, ...)
{
    if (array_reserve(words, 1) != GPC_OK) {
        words->failed = true;
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&words->items[words->count], format, arguments) < 0)
        words->failed = true;
    else
        words->count++;
    va_end(arguments);
}

gpc_status words_check(const struct words *words)
{
    return words->failed ? error_no_memory() : GPC_OK;
}

gpc_status words_terminate(struct words *words)
{
    TRY(array_reserve(words, 1));
    words->items[words->count] = NULL;
    return words_check(words);
}

void words_clear(struct words *words)
{
    for (size_t i = 0; i < words->count; i++)
        free(words->items[i]);
    free(words->items);
    *words = (struct words){0};
}

int words_compare(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* The length of a backslash and the line end after it, or 0. */
static size_t continuation(const char *text)
{
    return strncmp(text, "\\\n", 2) == 0 ? 2 : strncmp(text, "\\\r\n", 3) == 0 ? 3 : 0;
}

/* Appends the next word, unquoted, to `word`, and moves `*text` past it. */
static gpc_status take_word(const char **text, struct writer *word)
{
    const char *at = *text;
    while (continuation(at) || (*at && strchr(spaces, *at)))
        at += max_u64(continuation(at), 1);

    const char *start = at;
    char quote = '\0';
    while (*at && (quote || !strchr(spaces, *at))) {
        if (quote != '\'' && continuation(at)) {
            at += continuation(at);
        } else if (*at == quote) {
            quote = '\0';
            at++;
        } else if (!quote && (*at == '"' || *at == '\'')) {
            quote = *at++;
        } else {
            if (*at == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\$`", at[1]))))
                at++;
            write_bytes(word, at++, 1);
        }
    }
    *text = at;
    if (quote)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "the options lack a closing %c in: %s", quote,
                         start);
    return word->failed ? error_no_memory() : GPC_OK;
}

static bool lacks_value(const struct writer *word)
{
    return word->size == 2 && word->data[0] == '-' && strchr("DIU", word->data[1]);
}

gpc_status words_split(struct words *words, const char *text)
{
    gpc_status status = GPC_OK;
    while (status == GPC_OK && *text) {
        struct writer word = {0};
        status = take_word(&text, &word);
        if (status == GPC_OK && lacks_value(&word))
            status = take_word(&text, &word);
        if (status == GPC_OK && lacks_value(&word))
            status = error_set(GPC_ERROR_INVALID_ARGUMENT, "the option %s has no value", word.data);
        if (status == GPC_OK && word.size)
            words_add(words, "%s", word.data);
        free(word.data);
    }
    return status == GPC_OK ? words_check(words) : status;
}
