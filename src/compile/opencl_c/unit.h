/* What all the stages of one translation share: memory, interned words and diagnostics.
 *
 * Everything is allocated from the unit and freed with it. That lets a failure anywhere, a lack of
 * memory included, jump straight back to unit_try(), so no stage checks for errors or cleans up. */
#ifndef COMPILE_OPENCL_C_UNIT_H
#define COMPILE_OPENCL_C_UNIT_H

#include "base/base.h"

#include <setjmp.h>

/* docs/language.md states these. */
enum {
    LIMIT_SOURCE_BYTES = 64 << 20, /* of the source and of each header each time it is included */
    LIMIT_INCLUDE_DEPTH = 200,
    LIMIT_INCLUDES = 1 << 16,
    LIMIT_TOKENS = 1 << 22,          /* after preprocessing */
    LIMIT_EXPANSION = 1 << 24,       /* tokens that macros copy, in all */
    LIMIT_NESTING = 512,             /* of brackets, statements, operators and macro arguments */
    LIMIT_DERIVATIONS = 64,          /* pointers, arrays and structs within one type */
    LIMIT_MEMBERS = 1 << 14,         /* of one struct */
    LIMIT_INITIALIZERS = 1 << 22,    /* elements of one array that an initialiser reaches */
    LIMIT_WORKING_BYTES = 768 << 20, /* a backstop behind all the others */
};

struct location {
    const char *file;
    uint32_t line, column;
};

/* The spelling of a token. There is one for each spelling, so they compare by address. */
struct word {
    struct word *next; /* in its hash chain */
    struct macro *macro;
    struct symbol *symbol, *tag;   /* the innermost declarations */
    const struct keyword *keyword; /* NULL for any other word */
    uint32_t hash, length;
    const struct macro *parameter_of; /* the last macro that had a parameter of this name */
    uint32_t parameter;               /* its place among them */
    uint32_t member;           /* in a key that record.c made: 1 + the member's place, or 0 */
    bool doubtful;             /* another compiler may see another macro of this name */
    bool wanted;               /* the prelude has been asked for it */
    bool consulted;            /* it is in the preprocessor's list of that name */
    bool tracked;              /* a computed #include asks which of its definitions is in force */
    bool designated;           /* some initialiser has it after a dot */
    struct included *file;     /* the file whose path this is */
    struct inlining *guard_of; /* the file that resolve.c first saw define this macro */
    const struct definition *definition; /* the last that resolve.c has passed */
    const struct function *label;        /* the last function that had a label of this name */
    const struct function *addressed;    /* the last that had a unary & before this name */
    char text[];
};

/* A growing string, followed by a NUL once anything has been added. */
struct chars {
    char *data;
    size_t count, capacity;
};

struct unit {
    struct block *blocks;
    char *spare;
    size_t spare_size, allocated;

    struct word **buckets;
    size_t bucket_count, word_count;

    struct chars log;
    unsigned warning_count, depth;
    bool past_limit; /* the failure is one that another compiler should be spared too */
    bool hide_warnings, warnings_are_errors;

    jmp_buf *escape;
    gpc_status failure;
};

/* Calls `work`, and gives GPC_OK or the status that it failed with. The cause is in the log, unless
 * memory ran out. */
gpc_status unit_try(struct unit *unit, void (*work)(void *), void *argument);
/* Calls `work` within unit_try(), and says whether it succeeded. A fault of the source is
 * forgotten; a limit, or a lack of memory, still ends the outer work. */
bool unit_attempt(struct unit *unit, void (*work)(void *), void *argument);
void unit_clear(struct unit *unit);

/* Zeroed memory. */
void *unit_allocate(struct unit *unit, size_t size);
#define NEW(unit, type) ((type *)unit_allocate(unit, sizeof(type)))

/* Gives `data`, or a larger copy of it, with room for `count` items. */
void *unit_reserve(struct unit *unit, void *data, size_t *capacity, size_t count, size_t item_size);

#define ARRAY_OF(type)                                                                             \
    struct {                                                                                       \
        type *data;                                                                                \
        size_t count, capacity;                                                                    \
    }

/* Adds an item to a struct of `data`, `count` and `capacity`, and is that item. */
#define APPEND(unit, array)                                                                        \
    (*((array)->data = unit_reserve(unit, (array)->data, &(array)->capacity, (array)->count + 1,   \
                                    sizeof(__typeof__(*(array)->data))),                           \
       &(array)->data[(array)->count++]))

char *unit_format(struct unit *unit, const char *format, ...) PRINTF_LIKE(2, 3);
struct word *unit_intern(struct unit *unit, const char *text, size_t length);
struct word *unit_word(struct unit *unit, const char *text);

void chars_add(struct unit *unit, struct chars *chars, const char *text, size_t length);
void chars_add_string(struct unit *unit, struct chars *chars, const char *text);
/* Adds `text` as it is written between the quotes of a C string. */
void chars_add_escaped(struct unit *unit, struct chars *chars, const char *text, size_t length);
/* Adds a #line directive, on a line of its own. */
void chars_add_line_marker(struct unit *unit, struct chars *chars, struct location where);

_Noreturn void unit_fail(struct unit *unit, gpc_status status, const char *cause);
_Noreturn void unit_out_of_memory(struct unit *unit);
_Noreturn void unit_error(struct unit *unit, struct location where, const char *format, ...)
    PRINTF_LIKE(3, 4);
#define unit_limit_error(unit, ...) ((unit)->past_limit = true, unit_error(unit, __VA_ARGS__))
void unit_warn(struct unit *unit, struct location where, const char *format, ...) PRINTF_LIKE(3, 4);

/* Every recursion that the source can drive goes between these, which bounds the stack. */
void unit_descend(struct unit *unit, struct location where);
void unit_ascend(struct unit *unit);

#endif
