/* What the rewriter gives for a whole program. */
#ifndef COMPILE_OPENCL_C_REWRITER_PROGRAM_H
#define COMPILE_OPENCL_C_REWRITER_PROGRAM_H

#include "compile/opencl_c/lexer.h"
#include "compile/opencl_c/options.h"

/* Everything in it belongs to the unit. */
struct program {
    struct chars text; /* all that follows the prelude */
    ARRAY_OF(struct signature) signatures;
    uint64_t variable_size; /* of the variables that it defines in global memory */
    bool uses_later_rules;  /* generic pointers, or variables that outlive a launch */
};

/* `tokens` ends with TOKEN_END. */
void program_rewrite(struct unit *unit, const struct translate_request *request,
                     const struct options *options, const struct token *tokens,
                     struct program *program);

#endif
