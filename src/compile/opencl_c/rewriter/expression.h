/* The rules for expressions. Those that take an expression may change it and give it back. */
#ifndef COMPILE_OPENCL_C_REWRITER_EXPRESSION_H
#define COMPILE_OPENCL_C_REWRITER_EXPRESSION_H

#include "compile/opencl_c/prelude/prelude.h"
#include "compile/opencl_c/rewriter/parser.h"

struct arguments {
    struct expression **data;
    size_t count, capacity;
    ARRAY_OF(size_t) starts; /* where the facts of each begin, and where the last one's end */
};

/* binary.c */
struct expression *parse_expression(struct parser *parser);
struct expression *parse_assignment(struct parser *parser);
struct expression *parse_conditional(struct parser *parser);
struct expression *parse_integer_constant(struct parser *parser);

/* unary.c */
struct expression *parse_unary(struct parser *parser);

/* postfix.c */
struct expression *expression_string(struct parser *parser, const struct token *at,
                                     struct chars *bytes);
struct expression *parse_primary(struct parser *parser);
struct expression *parse_postfix(struct parser *parser, struct expression *operand);
struct expression *select_member(struct parser *parser, struct expression *object,
                                 const struct token *name);
struct expression *step_by_one(struct parser *parser, struct expression *target,
                               const struct token *operation, bool is_prefix);

/* call.c. The name has been read, and the opening parenthesis is next. */
struct expression *parse_call(struct parser *parser, const struct token *name);

/* built_in.c */
struct built_in built_in_named(const struct word *name);
const struct type *built_in_result(struct parser *parser, const struct token *name,
                                   const struct arguments *arguments);

/* facts.c */
/* `object` is an lvalue that is `variable`, or that is in memory if that is NULL. */
void facts_add_object(struct parser *parser, struct expression *object, struct variable *variable);
/* Notes that its address is used. */
void facts_expose(const struct expression *object);
void facts_add_change(struct parser *parser, const struct expression *target);
/* For the target of `=`. Says whether all of it is replaced, so that it is not read after all. */
bool facts_forget_old_value(struct parser *parser, const struct expression *target);
void facts_add_terms(struct expression *sum, const struct expression *operand);
void facts_mark_terms(struct parser *parser, const struct expression *sum);
/* The subscript's facts begin at `first`. */
void facts_add_index(struct parser *parser, const struct expression *element,
                     const struct expression *index, size_t first);
void facts_add_built_in(struct parser *parser, struct expression *call,
                        const struct arguments *arguments);
void facts_add_call(struct parser *parser, const struct expression *call, struct function *callee,
                    const struct arguments *arguments);

/* type_choice.c. The name has been read. NULL if it is none of the forms that the file knows. */
struct expression *parse_type_choice(struct parser *parser, const struct token *name);

/* vector.c */
struct expression *vector_select(struct parser *parser, struct expression *vector,
                                 const struct token *name);
struct expression *vector_subscript(struct parser *parser, struct expression *vector,
                                    struct expression *index);
void vector_make_target(struct parser *parser, struct expression *selected);
/* Reads the parts of a literal, up to and including `closing`. */
struct expression *parse_vector_parts(struct parser *parser, const struct type *type,
                                      const char *closing);

/* conversion.c */
struct expression *expression_new(struct parser *parser, const struct token *at,
                                  const struct type *type, struct text text);
struct expression *expression_integer(struct parser *parser, const struct token *at,
                                      const struct type *type, uint64_t value);
/* Makes an unaligned vector or half refer to an aligned copy. */
void stage_if_unaligned(struct parser *parser, struct expression *object);
/* Gives the result of `change`, which writes to `target`, a result of as_target(). */
struct expression *finish_change(struct parser *parser, const struct expression *target,
                                 struct text change);
/* Makes it a value: an array becomes a pointer, and qualifiers go. */
struct expression *as_value(struct parser *parser, struct expression *expression);
/* Makes it a value with its C type even where C++ has bool, for an overload or a template. */
struct expression *as_argument(struct parser *parser, struct expression *expression);
/* For the checking device. An object is not accessed if it is an array, or if only its address is
 * taken. `start` is its first token. */
bool is_object_accessed(const struct token *start, const struct type *type);
/* Tells that device, if the pointer is a sum, that there is an access at it. */
void use_checked_sum(const struct expression *pointer);
/* Checks that it may be assigned to. */
struct expression *as_target(struct parser *parser, struct expression *expression);
struct expression *cast_to(struct parser *parser, struct expression *expression,
                           const struct type *type);
/* Converts as assignment does. */
struct expression *convert_to(struct parser *parser, struct expression *expression,
                              const struct type *type);
bool is_null_pointer(const struct expression *expression);
const struct type *promoted_type(const struct type *type);
/* Of an arithmetic operator's result. */
const struct type *common_type(const struct type *a, const struct type *b);
/* Of a comparison between values of the type. */
const struct type *truth_type(struct parser *parser, const struct type *type);

static inline bool is_unaligned_array(const struct expression *expression)
{
    return expression->is_unaligned && expression->type->kind == TYPE_ARRAY;
}

/* value.c: as much of constant expressions as sizes, labels and attributes need */
struct value value_convert(struct value value, const struct type *from, const struct type *to);
bool value_is_true(const struct expression *expression);
struct value value_of_unary(const struct token *operation, const struct expression *operand);
/* Both operands are converted to `type` first. */
struct value value_of_binary(const struct token *operation, const struct type *type,
                             const struct expression *left, const struct expression *right);

#endif
