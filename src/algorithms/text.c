#include "algorithms/text.h"

#include <stdbool.h>
#include <string.h>

/* How many characters of white space or a comment start here. */
static size_t blank_length(const char *text)
{
    if (strncmp(text, "//", 2) == 0)
        return strcspn(text, "\r\n");
    if (strncmp(text, "/*", 2) == 0) {
        const char *end = strstr(text + 2, "*/");
        return end ? (size_t)(end + 2 - text) : strlen(text);
    }
    return strspn(text, " \t\r\n\v\f\\");
}

static size_t word_length(const char *text)
{
    return strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
}

/* Finds where a declaration ends, and its name: the last word that is outside brackets and is not
 * an attribute's keyword. */
static const char *find_end(const char *text, const char **name)
{
    *name = NULL;
    for (int depth = 0; *text && (*text != ',' || depth > 0);) {
        size_t skipped = blank_length(text), word = word_length(text);
        if (word && depth == 0 && strncmp(text, "__attribute", strlen("__attribute")) != 0)
            *name = text;
        depth += (*text == '(' || *text == '[') - (*text == ')' || *text == ']');
        text += skipped + word ? skipped + word : 1;
    }
    return text;
}

/* Writes each declaration, or only its name, after a comma. Gives how many there are. */
static size_t write_params(FILE *stream, const char *text, bool only_names)
{
    size_t count = 0;
    for (const char *name, *end; text && *text; text = end + (*end == ',')) {
        end = find_end(text, &name);
        if (!name)
            continue;
        count++;
        fputs(", ", stream);
        for (size_t length; text < end; text += length ? length : 1) {
            length = text == name ? word_length(text) : blank_length(text);
            if (text == name)
                fprintf(stream, "gpc_arg_%.*s", (int)length, name);
            else if (!only_names)
                fputc(length ? ' ' : *text, stream);
        }
    }
    return count;
}

size_t text_define_params(FILE *stream, const char *params)
{
    fputs("#define GPC_PARAMS ", stream);
    size_t count = write_params(stream, params, false);
    fputs("\n#define GPC_ARGS ", stream);
    write_params(stream, params, true);
    fprintf(stream, "\n#define GPC_COMMA_IF_PARAMS %s\n", count ? "," : "");
    return count;
}

static bool has_word(const char *text, const char *word, size_t length)
{
    for (size_t own; text && *text; text += own ? own : 1) {
        own = word_length(text);
        if (own == length && memcmp(text, word, length) == 0)
            return true;
    }
    return false;
}

void text_remove_macros(FILE *stream, const char *source, const char *params)
{
    for (const char *text = source; text && *text;) {
        size_t skipped = blank_length(text);
        bool is_directive = *text == '#';
        text += skipped ? skipped : 1;
        if (!is_directive)
            continue;
        text += blank_length(text);
        if (word_length(text) != strlen("define") || strncmp(text, "define", strlen("define")) != 0)
            continue;
        text += strlen("define");
        text += blank_length(text);
        /* A macro in capitals is harmless, and may be one that the language has too. */
        size_t length = word_length(text);
        if (length && *text >= 'a' && !has_word(params, text, length))
            fprintf(stream, "#undef %.*s\n", (int)length, text);
    }
}
