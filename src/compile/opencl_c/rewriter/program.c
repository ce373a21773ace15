/* Puts the output in the order that C++ needs: structs, variables, prototypes, then functions. */
#include "compile/opencl_c/rewriter/program.h"

#include "base/check_kernel.h"
#include "check_support.hpp.h"
#include "compile/opencl_c/loops/loops.h"
#include "compile/opencl_c/rewriter/expression.h"
#include "compile/opencl_c/rewriter/kernel.h"
#include "support.hpp.h"

#define MOST_FUNCTIONS_KEPT_WHOLE 256

static const char *linkage_of(const struct parser *parser, const struct function *function)
{
    const struct declared *declared = &function->declared;
    bool only_here = declared->storage & STORAGE_STATIC ||
                     (declared->storage & (STORAGE_INLINE | STORAGE_EXTERN)) == STORAGE_INLINE;
    if (function->defined && (only_here || !parser->relocatable))
        return "static ";
    /* A mangled name would hold the names of structs, which differ between modules. */
    return declared->attributes.overloadable ? "" : "extern \"C\" ";
}

static struct text write_head(struct parser *parser, struct function *function)
{
    const struct declared *declared = &function->declared;
    const char *linkage = linkage_of(parser, function), *inlining = "";
    if (declared->attributes.never_inline && !parser->checks)
        inlining = "__attribute__((noinline)) ";
    else if (*linkage == 's' &&
             (declared->storage & STORAGE_KERNEL || declared->attributes.always_inline ||
              (parser->for_cpu && summary_suits_lanes(summary_of(parser->unit, function)))))
        inlining = "__forceinline__ ";

    struct text parameters = {0};
    for (size_t i = 0; i < declared->type->parameters.count; i++) {
        const struct field *parameter = &declared->type->parameters.data[i];
        const char *name = function->defined ? parameter->cxx_name : "";
        text_append(&parameters,
                    COMPOSE(", %s", type_declare(parser->unit, parameter->type, name)));
    }
    const char *call =
        FORMAT("%s(__CL_LAUNCH%s)", function->cxx_name, text_flatten(parser->unit, parameters));
    return COMPOSE("%t__device__ %s%s", text_at(parser->unit, declared->name, linkage), inlining,
                   type_declare(parser->unit, declared->type->target, call));
}

static struct text write_body(struct parser *parser, struct function *function)
{
    bool marks_branches =
        parser->has_sub_groups && summary_has(summary_of(parser->unit, function), FACT_COLLECTIVE);
    struct text items =
        statements_write(parser->unit, function->body, marks_branches ? &parser->branches : NULL);
    if (marks_branches)
        items = statements_mark(parser->unit, items, &parser->branches);
    /* C may run off the end of a function whose value is not used, and C++ may not. */
    bool is_void = function->declared.type->target->kind == TYPE_VOID;
    return COMPOSE(" { %t%t%t", function->temporaries, items,
                   text_at(parser->unit, function->closing, is_void ? "} " : "return {}; } "));
}

static bool calls_sub_group_function(const struct token *token)
{
    for (; token->kind != TOKEN_END; token++)
        if (token->kind == TOKEN_IDENTIFIER && token_is(token + 1, "(") &&
            strncmp(token->word->text, "sub_group_", strlen("sub_group_")) == 0)
            return true;
    return false;
}

static bool orders_memory(const struct token *token)
{
    for (; token->kind != TOKEN_END; token++)
        if (token->kind == TOKEN_IDENTIFIER && token_is(token + 1, "(") &&
            built_in_named(token->word).traits & BUILT_IN_ORDERS)
            return true;
    return false;
}

/* A library of headers may define thousands of functions for a kernel that calls ten, and the next
 * compiler would spend most of its time on the rest. A smaller source keeps all of its functions,
 * since that compiler finds a few faults that the rewriter does not. */
static void mark_needed_functions(struct parser *parser)
{
    ARRAY_OF(struct function *) needed = {0};
    for (size_t i = 0; i < parser->functions.count; i++) {
        struct function *function = parser->functions.data[i];
        function->is_needed = parser->functions.count <= MOST_FUNCTIONS_KEPT_WHOLE ||
                              function->declared.storage & STORAGE_KERNEL ||
                              (function->defined && *linkage_of(parser, function) != 's');
        if (function->is_needed)
            APPEND(parser->unit, &needed) = function;
    }
    for (size_t i = 0; i < needed.count; i++) {
        const struct function *caller = needed.data[i];
        for (size_t j = 0; j < caller->callees.count; j++) {
            struct function *callee = caller->callees.data[j];
            if (!callee->is_needed)
                APPEND(parser->unit, &needed) = callee;
            callee->is_needed = true;
        }
    }
}

void program_rewrite(struct unit *unit, const struct translate_request *request,
                     const struct options *options, const struct token *tokens,
                     struct program *program)
{
    struct parser *parser = NEW(unit, struct parser);
    *parser = (struct parser){.unit = unit, .options = options, .next = tokens};
    parser->relocatable = request->relocatable;
    parser->shares_memory = request->relocatable || orders_memory(tokens);
    parser->for_cpu = request->target->family == TARGET_HOST;
    parser->checks = checked_sub_group_size(request->target);
    parser->has_sub_groups = parser->for_cpu && calls_sub_group_function(tokens);
    mark_designators(tokens);
    parse_program(parser);
    program->uses_later_rules = parser->uses_later_rules;
    for (size_t i = 0; i < parser->globals.count; i++) {
        const struct declared *variable = &parser->globals.data[i]->declared;
        if (!(variable->type->qualifiers & SPACE_CONSTANT) && !(variable->storage & STORAGE_EXTERN))
            program->variable_size += type_size(variable->type);
    }

    mark_needed_functions(parser);
    struct text prototypes = {0}, definitions = {0};
    for (size_t i = 0; i < parser->functions.count; i++) {
        struct function *function = parser->functions.data[i];
        if (!function->is_needed)
            continue;
        text_append(&prototypes, COMPOSE("%t; ", write_head(parser, function)));
        if (!function->defined)
            continue;
        text_append(&definitions,
                    COMPOSE("%t%t", write_head(parser, function), write_body(parser, function)));
        if (function->declared.storage & STORAGE_KERNEL) {
            struct signature signature = kernel_describe(parser, function, request->target);
            text_append(&definitions, parser->for_cpu
                                          ? loops_write_entry(parser, function, &signature)
                                          : kernel_write_entry(parser, function, &signature));
            APPEND(unit, &program->signatures) = signature;
        }
    }
    text_print(unit,
               COMPOSE("%tnamespace __cl { namespace user {\n%s%s%t%t%t%t} }", parser->swizzles,
                       embedded_support_hpp, parser->checks ? embedded_check_support_hpp : "",
                       parser->records, parser->variables, prototypes, definitions),
               &program->text);
}
