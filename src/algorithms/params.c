#include "algorithms/params.h"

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
 * an attribute's keyword. The compiler reports whatever is wrong with it, in the caller's own text.
 */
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

static void write_declaration(FILE *stream, const char *text, const char *end, const char *name,
                              size_t index)
{
    fputs(", ", stream);
    while (text < end) {
        size_t skipped = blank_length(text);
        if (text == name) {
            fprintf(stream, "gpc_arg_%zu", index);
            text += word_length(text);
        } else {
            fputc(skipped ? ' ' : *text, stream);
            text += skipped ? skipped : 1;
        }
    }
}

size_t params_write_macros(FILE *stream, const char *params)
{
    size_t count = 0;
    fputs("#define GPC_PARAMS ", stream);
    for (const char *text = params ? params : ""; *text;) {
        const char *name, *end = find_end(text, &name);
        if (name)
            write_declaration(stream, text, end, name, count++);
        text = end + (*end == ',');
    }
    fputs("\n#define GPC_ARGS ", stream);
    for (size_t i = 0; i < count; i++)
        fprintf(stream, ", gpc_arg_%zu", i);
    fprintf(stream, "\n#define GPC_COMMA_IF_PARAMS %s\n", count ? "," : "");
    return count;
}
