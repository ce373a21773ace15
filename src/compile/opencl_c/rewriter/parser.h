/* The rewriter: one pass of recursive descent over the preprocessed tokens, which gives a tree
 * of statements, and the C++ for each expression. It knows the type of everything that the source
 * declares and of each built-in function's result. prelude/README.md describes what it writes. */
#ifndef COMPILE_OPENCL_C_REWRITER_PARSER_H
#define COMPILE_OPENCL_C_REWRITER_PARSER_H

#include "compile/opencl_c/options.h"
#include "compile/opencl_c/rewriter/tree.h"

enum keyword_role {
    KEYWORD_OTHER,
    KEYWORD_BASE,      /* `value` is a BASE_ bit */
    KEYWORD_QUALIFIER, /* `value` is a QUALIFIER_ or SPACE_ bit, or 0 */
    KEYWORD_STORAGE,   /* `value` is a STORAGE_ bit, or 0 */
    KEYWORD_RECORD,
    KEYWORD_ENUM,
    KEYWORD_TYPEOF,
    KEYWORD_ATTRIBUTE,
    KEYWORD_REFUSED, /* a type that is not supported */
};

enum {
    BASE_VOID = 1 << 0,
    BASE_BOOL = 1 << 1,
    BASE_CHAR = 1 << 2,
    BASE_SHORT = 1 << 3,
    BASE_LONG = 1 << 4,
    BASE_HALF = 1 << 5,
    BASE_FLOAT = 1 << 6,
    BASE_DOUBLE = 1 << 7,
    BASE_INT = 1 << 8,
    BASE_SIGNED = 1 << 9,
    BASE_UNSIGNED = 1 << 10,
};

enum {
    STORAGE_TYPEDEF = 1 << 0,
    STORAGE_EXTERN = 1 << 1,
    STORAGE_STATIC = 1 << 2,
    STORAGE_INLINE = 1 << 3,
    STORAGE_KERNEL = 1 << 4,
};

struct keyword {
    const char *text;
    enum keyword_role role;
    unsigned value;
};

struct attributes {
    unsigned alignment, vector_length;
    uint32_t required_group[3], hinted_group[3];
    const char *hinted_type; /* as vec_type_hint spells it */
    bool packed, overloadable, never_inline, always_inline;
    const char *unroll; /* the pragma's text */
};

/* What the specifiers of a declaration say, and then what one of its declarators adds. */
struct declared {
    const struct type *type;
    const struct token *name; /* NULL if there is none */
    const struct token *at;   /* the name, or where it would be */
    unsigned storage;
    struct attributes attributes;
};

struct function {
    struct declared declared; /* the definition, with all that prototypes added */
    const char *cxx_name;
    struct text temporaries;     /* the declarations that come before `body` */
    struct statement *body;      /* the first statement */
    const struct token *closing; /* the last brace */
    bool has_goto;
    uint64_t local_bytes; /* of its own variables in local memory */
    ARRAY_OF(struct variable *) variables;
    ARRAY_OF(struct fact) facts;
    struct summary *summary;   /* for ../loops/ */
    struct function *overload; /* the one before it with the same name */
    ARRAY_OF(struct function *) callees;
    const struct token *first_call;
    bool defined, observes_group;
    bool is_needed;                 /* it is written out */
    const struct function *visitor; /* the last kernel whose calls were followed to here */
};

/* A variable that lives as long as the program. */
struct global {
    struct declared declared;
    const char *cxx_name;
    const struct token *first_use;
    struct piece *memory; /* where its definition says that it lives; NULL until that is written */
};

enum symbol_kind {
    SYMBOL_VARIABLE,
    SYMBOL_FUNCTION,
    SYMBOL_TYPE,
    SYMBOL_ENUMERATOR,
    SYMBOL_TAG,
};

struct value {
    bool known;
    uint64_t integer; /* extended from its type's width as its sign requires */
    double real;
    struct chars *string; /* that a pointer or an array is known to hold, though `known` is false */
};

struct symbol {
    enum symbol_kind kind;
    unsigned scope;
    struct word *word;
    struct symbol *shadowed;
    const struct type *type;
    const char *cxx_name;
    struct function *function;
    struct global *global;
    struct variable *variable;
    bool is_later;       /* built in, but missing from OpenCL C 1.2 */
    struct value value;  /* of an enumerator or a constant */
    const char *initial; /* C++ for a constant's value, to use where C++ needs a constant */
};

struct expression {
    const struct type *type;
    const struct token *at;
    struct text text;
    struct value value;
    struct value address;        /* of an lvalue that is reached from a constant pointer */
    struct selection *selection; /* if it is components of a vector */
    struct chars *string;        /* if it is a string literal */
    struct piece *checked_use;   /* if it is a pointer that the checking device sees moved */
    bool is_lvalue;
    bool is_launch_index; /* an id or a size, straight from a work-item function */
    bool is_truth;        /* an int in C that is a bool in C++ */
    bool may_be_narrow;   /* promoted in C, but perhaps not in C++ */
    bool is_unaligned;    /* in a packed struct, at less than its type's alignment */
    bool is_staged;       /* such an object's aligned copy, or a part of that */

    /* facts.c keeps these. */
    struct variable *variable;      /* that an lvalue is, or is a part of */
    struct variable *assigned;      /* that the expression gives a whole new value */
    size_t reached_by;              /* 1 + the place of the fact that an lvalue is read, or 0 */
    const struct type *whole_type;  /* of the lvalue then */
    struct term *terms, *last_term; /* the facts whose values are added up in this integer */
};

/* What belongs to the function being read. */
struct body {
    struct function *function;
    ARRAY_OF(const struct token *) labels, gotos;
    size_t cases; /* of the switches that are still open */
    unsigned loops;
    const struct type *switch_type; /* NULL outside every switch */
    unsigned statement_expressions;
    unsigned short_circuits; /* how many right operands of && and || are open */
};

struct parser {
    struct unit *unit;
    const struct options *options;
    bool relocatable, for_cpu;
    bool checks;         /* for the checking device, which is one of the CPU's */
    bool has_sub_groups; /* on the CPU, whose sub-groups need their branches marked */
    unsigned branches;   /* that have been marked */
    bool shares_memory;  /* work-items may read what others have written */
    const struct token *next;

    ARRAY_OF(struct symbol *) symbols; /* of the open scopes, outermost first */
    unsigned scope;
    struct body body;
    bool needs_constant; /* reading the initialiser of a global */
    unsigned serial;     /* makes names unique */
    unsigned packing;    /* from #pragma pack; 0 for none */
    ARRAY_OF(unsigned) outer_packings;

    struct text swizzles, records, variables;
    ARRAY_OF(struct function *) functions;
    ARRAY_OF(struct global *) globals;
    uint64_t constant_bytes;
    bool mentions_half;
    bool uses_later_rules; /* as struct program has it */
};

enum {
    SCOPE_BUILT_IN,
    SCOPE_FILE
};

#define COMPOSE(...) text_compose(parser->unit, __VA_ARGS__)
#define FORMAT(...) unit_format(parser->unit, __VA_ARGS__)
#define FAIL(token, ...) unit_error(parser->unit, (token)->where, __VA_ARGS__)
#define WARN(token, ...) unit_warn(parser->unit, (token)->where, __VA_ARGS__)

/* parser.c: tokens and scopes */
bool parser_accept(struct parser *parser, const char *text);
const struct token *parser_expect(struct parser *parser, const char *text);
_Noreturn void parser_unexpected(struct parser *parser, const char *expected);
bool token_is_name(const struct token *token);
const struct token *parser_expect_name(struct parser *parser);
/* Gives the token after the bracket that closes `opening`. */
const struct token *parser_after_brackets(struct parser *parser, const struct token *opening);
const char *parser_user_name(struct parser *parser, const struct token *name);
const char *parser_unique_name(struct parser *parser, const struct token *name);
/* A type as the source spells it. `left_out` is the name that it declares, or NULL. */
char *spell_tokens(struct parser *parser, const struct token *first, const struct token *end,
                   const struct token *left_out);
void scope_open(struct parser *parser);
void scope_close(struct parser *parser);
struct symbol *scope_add(struct parser *parser, struct word *word, enum symbol_kind kind,
                         const struct type *type);
/* Like scope_add(), but it is an error if this scope has the name already. */
struct symbol *scope_declare(struct parser *parser, const struct token *name, enum symbol_kind kind,
                             const struct type *type);
/* What every declaration of the name with linkage refers to, whatever its scope. */
struct symbol *scope_linked(struct parser *parser, const struct token *name, enum symbol_kind kind);

/* vocabulary.c */
void vocabulary_install(struct parser *parser);
/* The type that OpenCL C gives this name, whatever the source has declared, or NULL. */
const struct type *vocabulary_type(struct parser *parser, const char *name);

/* attribute.c */
void parse_attributes(struct parser *parser, struct attributes *attributes);
void attributes_merge(struct attributes *into, const struct attributes *from);
/* Reads a pragma. Gives the text of one that is about the next loop, or NULL. */
const char *parse_pragma(struct parser *parser);

/* specifier.c and declarator.c */
bool starts_declaration(const struct token *token);
struct declared parse_specifiers(struct parser *parser);
struct declared parse_declarator(struct parser *parser, const struct declared *specifiers);
const struct type *parse_type_name(struct parser *parser);

/* record.c */
const struct type *parse_record(struct parser *parser);
const struct type *parse_enumeration(struct parser *parser);
/* The member that is `name`, or the unnamed one that holds it, or NULL. */
const struct field *record_find(struct parser *parser, const struct record *record,
                                const struct word *name);

/* declaration.c and function.c */
void parse_program(struct parser *parser);
/* Adds a statement to `list` for each variable of a function that it declares. */
void parse_declaration(struct parser *parser, struct statements *list);
/* The C++ that declares `name`, aligned as sources expect. */
const char *declare_object(struct parser *parser, const struct type *type, const char *name);
const char *variable_name(struct parser *parser, const struct token *name);
bool parse_static_assertion(struct parser *parser);
/* Declares a variable in the function's outermost block, and gives its name. */
const char *add_temporary(struct parser *parser, const struct type *type);
struct function *function_declare(struct parser *parser, const struct declared *declared);
void parse_function_body(struct parser *parser, struct function *function,
                         const struct declared *declared);
/* What the address spaces of their pointers add to the name of an overloaded function. */
const char *overload_suffix(struct parser *parser, const struct fields *parameters);

/* initializer.c. It completes an array's type, and gives a scalar's value if that is known. */
struct text parse_initializer(struct parser *parser, const struct type **type, struct value *value);
/* Sets `designated` in the words that the source's designators hold. */
void mark_designators(const struct token *tokens);

/* statement.c */
struct statement *parse_block_items(struct parser *parser);
struct expression *parse_statement_expression(struct parser *parser);

/* facts.c. expression.h has the rest. */
size_t facts_count(const struct parser *parser);
void facts_add(struct parser *parser, struct fact fact);
/* NULL unless facts are being listed. */
struct variable *facts_add_variable(struct parser *parser, const struct type *type,
                                    const char *name);

/* assembly.c */
struct text parse_assembly(struct parser *parser);

#endif
