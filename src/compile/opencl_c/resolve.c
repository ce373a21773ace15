/* The next compiler decides the conditionals, so the includes of every branch are written in, and
 * one that cannot be becomes an #error that counts only if its branch does. */
#include "compile/opencl_c/resolve.h"

/* A guarded file that includes itself is entered once more, and then does nothing. */
enum {
    MOST_REENTRIES = 2
};

struct inlining {
    struct word *guard; /* if it is this file's alone */
    bool once;
    unsigned serial, entries;
    /* The innermost branch around its last copy. While that is open, no other copy is needed. */
    size_t depth;
    unsigned branch;
};

struct resolver {
    struct unit *unit;
    const struct preprocessor *trial;
    struct chars *out;
    ARRAY_OF(unsigned) branches; /* the open ones, by serial number */
    unsigned serial, depth;
};

struct directive {
    const char *start; /* of its line */
    struct token name; /* TOKEN_END if the line is not a directive */
    const char *operand_place;
    struct word *header;
    struct word *operand;
    bool blank;
};

static void copy_file(struct resolver *resolver, struct included *file, struct location from);

static struct directive read_directive(struct lexer *lexer)
{
    struct directive directive = {.start = lexer->next};
    struct token token = lexer_next(lexer);
    directive.blank = token.kind == TOKEN_NEWLINE || token.kind == TOKEN_END;
    directive.name = (struct token){.word = unit_word(lexer->unit, ""), .where = token.where};
    directive.operand = directive.name.word;
    if (token_is(&token, "#")) {
        directive.name = token = lexer_next(lexer);
        directive.operand_place = lexer->next;
        if (token_is(&token, "include"))
            directive.header = lexer_header_name(lexer);
        if (token.kind == TOKEN_IDENTIFIER)
            directive.operand = (token = lexer_next(lexer)).word;
    }
    while (token.kind != TOKEN_NEWLINE && token.kind != TOKEN_END)
        token = lexer_next(lexer);
    return directive;
}

static bool is_if(const struct token *name)
{
    return token_is(name, "if") || token_is(name, "ifdef") || token_is(name, "ifndef");
}

static bool is_else(const struct token *name)
{
    return token_is(name, "else") || token_is(name, "elif");
}

/* Looks for "#pragma once", and for "#ifndef X, #define X ... #endif" around all of the file. */
static struct inlining *study(struct resolver *resolver, struct lexer lexer)
{
    struct inlining *inlining = NEW(resolver->unit, struct inlining);
    inlining->serial = ++resolver->serial;
    for (size_t lines = 0, depth = 0; *lexer.next;) {
        struct directive line = read_directive(&lexer);
        if (line.blank)
            continue;
        if (token_is(&line.name, "pragma") && strcmp(line.operand->text, "once") == 0) {
            inlining->once |= depth == (inlining->guard != NULL);
            continue;
        }
        if (++lines == 1 && token_is(&line.name, "ifndef") && !line.operand->guard_of)
            inlining->guard = line.operand;
        else if (depth == 0 || (depth == 1 && is_else(&line.name)) ||
                 (lines == 2 &&
                  !(token_is(&line.name, "define") && line.operand == inlining->guard)))
            inlining->guard = NULL;
        depth += is_if(&line.name);
        depth -= depth && token_is(&line.name, "endif");
    }
    if (inlining->guard)
        inlining->guard->guard_of = inlining;
    return inlining;
}

static bool is_redundant(const struct resolver *resolver, const struct inlining *inlining)
{
    return inlining && (inlining->guard || inlining->once) &&
           inlining->depth < resolver->branches.count &&
           resolver->branches.data[inlining->depth] == inlining->branch;
}

static struct word *computed_header(const struct resolver *resolver, const char *place)
{
    struct word *header = NULL;
    for (size_t i = 0; i < resolver->trial->computed.count; i++) {
        const struct computed_include *seen = &resolver->trial->computed.data[i];
        if (seen->place == place && header && header != seen->header)
            return NULL;
        header = seen->place == place ? seen->header : header;
    }
    return header;
}

static void write_include(struct resolver *resolver, const struct included *from,
                          const struct directive *line)
{
    struct unit *unit = resolver->unit;
    struct location where = line->name.where;
    struct word *header =
        line->header ? line->header : computed_header(resolver, line->operand_place);
    struct included *file = header ? files_find(resolver->trial->files, from, header, where) : NULL;
    const char *fault = NULL;
    if (!header)
        fault = "the file that this #include names cannot be told in advance";
    else if (!file)
        fault = unit_format(unit, "the header %s is not found", header->text);
    else if (is_redundant(resolver, file->inlining))
        return;
    else if (resolver->depth > LIMIT_INCLUDE_DEPTH ||
             (file->inlining && file->inlining->entries == MOST_REENTRIES))
        fault =
            unit_format(unit, "the header %s includes itself or nests too deeply", header->text);
    if (fault)
        chars_add_string(unit, resolver->out, unit_format(unit, "#error %s\n", fault));
    else
        copy_file(resolver, file, where);
}

/* Keeps track of the open branches. A file's own guard is no branch: its contents have been seen
 * afterwards whichever way it went. */
static void follow(struct resolver *resolver, const struct directive *line, size_t outer,
                   bool *guard_is_next)
{
    bool is_inner = resolver->branches.count > outer;
    if (is_if(&line->name) && *guard_is_next) {
        *guard_is_next = false;
        return;
    }
    if (is_inner && (is_else(&line->name) || token_is(&line->name, "endif")))
        resolver->branches.count--;
    if (is_if(&line->name) || (is_inner && is_else(&line->name)))
        APPEND(resolver->unit, &resolver->branches) = ++resolver->serial;

    struct inlining *guarded = line->operand->guard_of;
    if (token_is(&line->name, "undef") && guarded)
        guarded->guard = NULL;
    if (token_is(&line->name, "define") && !guarded)
        line->operand->guard_of = NEW(resolver->unit, struct inlining); /* of no file */
}

static void copy_lines(struct resolver *resolver, const struct included *file, struct lexer lexer)
{
    struct unit *unit = resolver->unit;
    size_t outer = resolver->branches.count;
    bool guard_is_next = file->inlining->guard, shifted = false;
    chars_add_line_marker(unit, resolver->out, lexer.where);
    while (*lexer.next) {
        struct directive line = read_directive(&lexer);
        bool includes = token_is(&line.name, "include");
        follow(resolver, &line, outer, &guard_is_next);
        if (includes)
            write_include(resolver, file, &line);
        else if (token_is(&line.name, "pragma") && strcmp(line.operand->text, "once") == 0)
            chars_add_string(unit, resolver->out,
                             unit_format(unit, "#define __ONCE_%u\n", file->inlining->serial));
        else
            chars_add(unit, resolver->out, line.start, (size_t)(lexer.next - line.start));
        /* A #line in a branch that is not taken has no effect, so it is said again after it. */
        shifted |= includes;
        if (includes || (shifted && (is_else(&line.name) || token_is(&line.name, "endif"))))
            chars_add_line_marker(unit, resolver->out, lexer.where);
    }
    resolver->branches.count = outer;
    chars_add_string(unit, resolver->out, "\n\n"); /* the first may follow a backslash */
}

static void copy_file(struct resolver *resolver, struct included *file, struct location from)
{
    struct unit *unit = resolver->unit;
    struct lexer lexer = files_open(resolver->trial->files, file, from);
    if (!file->inlining)
        file->inlining = study(resolver, lexer);
    struct inlining *inlining = file->inlining;
    inlining->depth = resolver->branches.count - 1;
    inlining->branch = resolver->branches.data[inlining->depth];

    bool wrapped = resolver->depth > 0 && strstr(file->clean, "once");
    if (wrapped)
        chars_add_string(unit, resolver->out,
                         unit_format(unit, "#ifndef __ONCE_%u\n", inlining->serial));
    inlining->entries++;
    resolver->depth++;
    copy_lines(resolver, file, lexer);
    resolver->depth--;
    inlining->entries--;
    if (wrapped)
        chars_add_string(unit, resolver->out, "#endif\n");
}

void resolve_includes(const struct preprocessor *trial, struct chars *out)
{
    struct files *files = trial->files;
    struct resolver resolver = {.unit = trial->unit, .trial = trial, .out = out};
    APPEND(resolver.unit, &resolver.branches) = 0;
    files->opened_count = files->opened_bytes = 0;

    struct included *options = NEW(resolver.unit, struct included);
    *options = (struct included){.path = "<options>", .clean = files->options->directives.data};
    if (*options->clean)
        copy_file(&resolver, options, (struct location){options->path, 1, 1});
    copy_file(&resolver, files->source, (struct location){files->source->path, 1, 1});
}
