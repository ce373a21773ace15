/* The symbol of an extern "C" kernel says nothing of its parameters, so their types are skimmed
 * from its declaration in the source.
 *
 * This is no C++ parser, and a wrong type would refuse a right launch. So it knows only the
 * built-in types, and the typedefs and macros that stand for them at file scope outside any #if.
 * Whatever else a parameter names leaves its type unknown, and so do declarations that disagree
 * with each other or with the binary. */
#include "compile/formats/cxx_source.h"

#include "base/array.h"
#include "base/error.h"
#include "compile/token.h"

#include <stdlib.h>
#include <string.h>

enum {
    PARAM_LIMIT = 64,
    EXPANSION_LIMIT = 32, /* for one parameter */
};

/* A typedef or macro. A later one hides an earlier one of the same name. */
struct synonym {
    struct reader name, meaning;
    bool is_certain;
};

struct declared_type {
    struct data_type data;
    bool is_pointer, is_const;
};

struct declaration {
    unsigned times_seen;
    struct declared_type params[PARAM_LIMIT];
};

struct skim {
    const struct program *program;
    struct declaration *declarations; /* one for each of its kernels */
    ARRAY(struct synonym) synonyms;
    unsigned open_conditions, open_braces;
};

/* What has been read of one parameter. */
struct specifiers {
    struct data_type data;
    bool has_type, has_sign, is_unsigned, is_const, is_doubtful;
    unsigned stars, names, expansions;
};

static bool is_one_of(struct reader token, const char *const *words)
{
    while (*words && !reader_equals(token, *words))
        words++;
    return *words != NULL;
}

#define IS_ONE_OF(token, ...) is_one_of(token, (const char *const[]){__VA_ARGS__, NULL})

static bool is_identifier(struct reader token)
{
    return token.size && (token.data[0] == '_' ||
                          ((token.data[0] | 0x20) >= 'a' && (token.data[0] | 0x20) <= 'z'));
}

static struct reader text_between(const char *start, const char *end)
{
    return reader_of(start, (size_t)(end - start));
}

static struct data_type builtin_named(struct reader name)
{
    static const struct {
        const char *name;
        enum scalar scalar;
    } aliases[] = {
        {"int8_t", SCALAR_CHAR},     {"uint8_t", SCALAR_UCHAR},  {"int16_t", SCALAR_SHORT},
        {"uint16_t", SCALAR_USHORT}, {"int32_t", SCALAR_INT},    {"uint32_t", SCALAR_UINT},
        {"int64_t", SCALAR_LONG},    {"uint64_t", SCALAR_ULONG}, {"size_t", SCALAR_ULONG},
        {"ptrdiff_t", SCALAR_LONG},
    };
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (reader_equals(name, aliases[i].name))
            return data_type_cuda(aliases[i].scalar, 1);
    if (IS_ONE_OF(name, "void", "bool", "char", "short", "int", "long", "float", "double"))
        return data_type_named(name.data, name.size);
    return data_type_named_cuda(name.data, name.size);
}

static void add_word(struct reader word, struct specifiers *read)
{
    struct data_type builtin = builtin_named(word);
    if (IS_ONE_OF(word, "volatile", "__restrict__", "__restrict", "struct", "__grid_constant__"))
        return;
    if (reader_equals(word, "const")) {
        read->is_const |= !read->stars;
    } else if (IS_ONE_OF(word, "signed", "unsigned")) {
        read->has_sign = true;
        read->is_unsigned = word.data[0] == 'u';
    } else if (data_type_is_known(builtin) && !read->stars) {
        /* The "int" of "short int" or "long int" adds nothing. */
        if (!data_type_is_known(read->data) || builtin.scalar != SCALAR_INT)
            read->data = builtin;
        read->is_doubtful |= read->has_type && builtin.scalar == SCALAR_DOUBLE;
        read->has_type = true;
    } else if (read->has_type || read->has_sign) {
        read->names++;
    } else {
        read->has_type = true;
    }
}

/* Only the first `visible` synonyms apply to `text`. */
static void read_specifiers(const struct skim *skim, size_t visible, struct reader text,
                            struct specifiers *read)
{
    for (struct reader token; !read->is_doubtful && (token = token_next(&text)).size;) {
        if (IS_ONE_OF(token, "*", "[")) {
            read->stars++;
            while (token.data[0] == '[' && text.size && !reader_equals(token_next(&text), "]"))
                continue;
            continue;
        }
        size_t after = is_identifier(token) ? visible : 0;
        while (after &&
               (skim->synonyms.items[after - 1].name.size != token.size ||
                memcmp(skim->synonyms.items[after - 1].name.data, token.data, token.size) != 0))
            after--;
        if (!after) {
            read->is_doubtful |= !is_identifier(token);
            add_word(token, read);
        } else if (skim->synonyms.items[after - 1].is_certain &&
                   read->expansions++ < EXPANSION_LIMIT) {
            /* A const before a typedef of a pointer is the pointer's own. */
            bool was_const = read->is_const;
            unsigned stars = read->stars;
            read->is_const = false;
            read_specifiers(skim, after - 1, skim->synonyms.items[after - 1].meaning, read);
            read->is_const |= was_const && read->stars == stars;
        } else {
            read->is_doubtful = true;
        }
    }
}

static struct declared_type read_param(const struct skim *skim, struct reader text)
{
    struct specifiers read = {0};
    read_specifiers(skim, skim->synonyms.count, text, &read);
    if (read.is_doubtful || read.stars > 1 || read.names > 1)
        return (struct declared_type){0};
    if (read.has_sign)
        read.data =
            data_type_cuda(scalar_integer(read.has_type ? read.data.size : 4, read.is_unsigned), 1);
    return (struct declared_type){read.data, read.stars == 1, read.is_const};
}

static bool is_same_type(const struct declared_type *a, const struct declared_type *b)
{
    return memcmp(&a->data, &b->data, sizeof a->data) == 0 && a->is_pointer == b->is_pointer &&
           a->is_const == b->is_const;
}

/* Reads from after the "(" of a kernel's parameters. */
static void read_params(const struct skim *skim, struct reader text, uint32_t expected,
                        struct declaration *declaration)
{
    struct declared_type params[PARAM_LIMIT] = {0};
    uint32_t count = 0;
    const char *start = text.data;
    struct reader token;
    do {
        token = token_next(&text);
        if (IS_ONE_OF(token, ",", ")") && count < PARAM_LIMIT) {
            params[count++] = read_param(skim, text_between(start, token.data));
            start = text.data;
        }
    } while (token.size && !IS_ONE_OF(token, ")", "(", "#"));

    bool is_whole = reader_equals(token, ")") && count == expected;
    bool is_first = declaration->times_seen++ == 0;
    for (size_t i = 0; i < PARAM_LIMIT; i++) {
        bool agrees = is_whole && (is_first || is_same_type(&declaration->params[i], &params[i]));
        declaration->params[i] = agrees ? params[i] : (struct declared_type){0};
    }
}

/* Reads from after `__global__` to the kernel's name. Attributes may come between them. */
static void read_kernel(struct skim *skim, struct reader *text)
{
    const struct binary *binary = &skim->program->binary;
    while (text->size && !IS_ONE_OF(token_peek(*text), "{", ";", "#")) {
        struct reader token = token_next(text);
        if (!reader_equals(token_peek(*text), "("))
            continue;
        for (uint32_t i = 0; i < binary->signature_count; i++) {
            if (reader_equals(token, binary->signatures[i].symbol)) {
                token_next(text);
                read_params(skim, *text, binary->signatures[i].param_count, &skim->declarations[i]);
                return;
            }
        }
    }
}

static gpc_status add_synonym(struct skim *skim, struct reader name, struct reader meaning,
                              bool is_certain)
{
    return array_push(&skim->synonyms,
                      (struct synonym){name, meaning, is_certain && !skim->open_conditions});
}

/* Reads from after `typedef` or `using`, and leaves one that has a body or a directive in it. */
static gpc_status read_typedef(struct skim *skim, struct reader *text, bool name_is_first)
{
    struct reader name = name_is_first ? token_next(text) : token_peek(*text);
    if (name_is_first && !reader_equals(token_next(text), "="))
        return GPC_OK;
    const char *start = text->data;
    while (text->size && !IS_ONE_OF(token_peek(*text), ";", "{", "#")) {
        struct reader token = token_next(text);
        name = name_is_first ? name : token;
    }
    if (!reader_equals(token_peek(*text), ";") || !is_identifier(name))
        return GPC_OK;
    return add_synonym(skim, name, text_between(start, name_is_first ? text->data : name.data),
                       !skim->open_braces);
}

/* Reads from after the "#" to the end of the line. */
static gpc_status read_directive(struct skim *skim, struct reader *text)
{
    size_t length = 0;
    for (bool continues = false; length < text->size && (continues || text->data[length] != '\n');
         length++)
        continues = text->data[length] == '\\' || (continues && text->data[length] == '\r');
    struct reader line = read_bytes(text, length);
    struct reader directive = token_next(&line), name = token_next(&line);
    if (IS_ONE_OF(directive, "if", "ifdef", "ifndef"))
        skim->open_conditions++;
    else if (reader_equals(directive, "endif") && skim->open_conditions)
        skim->open_conditions--;
    else if (IS_ONE_OF(directive, "define", "undef"))
        return add_synonym(skim, name, line, reader_equals(directive, "define"));
    return GPC_OK;
}

/* Any option that looks like a definition counts as one, however the compiler spells it. */
static gpc_status read_options(struct skim *skim, const struct words *options)
{
    for (size_t i = 0; i < options->count; i++) {
        const char *option = options->items[i];
        if (strncmp(option, "--define-macro=", strlen("--define-macro=")) == 0)
            option += strlen("--define-macro=");
        else if (strncmp(option, "-D", 2) == 0)
            option += option[2] == '=' ? 3 : 2;
        const char *equals = strchr(option, '=');
        if (equals)
            TRY(add_synonym(skim, text_between(option, equals),
                            reader_of(equals + 1, strlen(equals + 1)), true));
    }
    return GPC_OK;
}

static gpc_status read_source(struct skim *skim, struct reader text)
{
    for (struct reader token; (token = token_next(&text)).size;) {
        if (reader_equals(token, "#"))
            TRY(read_directive(skim, &text));
        else if (IS_ONE_OF(token, "typedef", "using"))
            TRY(read_typedef(skim, &text, token.data[0] == 'u'));
        else if (reader_equals(token, "__global__"))
            read_kernel(skim, &text);
        else if (reader_equals(token, "\"C\"") && reader_equals(token_peek(text), "{"))
            token_next(&text); /* such a block is no scope */
        else if (reader_equals(token, "{"))
            skim->open_braces++;
        else if (reader_equals(token, "}") && skim->open_braces)
            skim->open_braces--;
    }
    return GPC_OK;
}

static void describe(struct signature *signature, const struct declaration *declaration)
{
    uint32_t count = signature->param_count <= PARAM_LIMIT ? signature->param_count : 0;
    const struct declared_type *types = declaration->params;
    for (uint32_t i = 0; i < count; i++)
        if (!param_may_have_type(&signature->params[i], types[i].data, types[i].is_pointer))
            return;
    for (uint32_t i = 0; i < count; i++)
        param_learn_type(&signature->params[i], types[i].data, types[i].is_pointer,
                         types[i].is_const);
}

gpc_status cxx_source_describe(struct reader source, const struct words *options,
                               struct program *program)
{
    struct binary *binary = &program->binary;
    struct skim skim = {
        .program = program,
        .declarations = calloc(binary->signature_count + 1, sizeof *skim.declarations),
    };
    if (!skim.declarations)
        return error_no_memory();
    gpc_status status = read_options(&skim, options);
    if (status == GPC_OK)
        status = read_source(&skim, source);
    for (uint32_t i = 0; status == GPC_OK && i < binary->signature_count; i++)
        describe(&binary->signatures[i], &skim.declarations[i]);
    free(skim.declarations);
    array_clear(&skim.synonyms);
    return status;
}
