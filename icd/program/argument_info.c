/* How a kernel's parameters are declared. */
#include "kernel.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* `list` has a space before and after each of its words. */
static bool is_listed(const char *list, const char *word, size_t length)
{
    for (const char *space = list; (space = strchr(space, ' ')); space++)
        if (strncmp(space + 1, word, length) == 0 && space[length + 1] == ' ')
            return true;
    return false;
}

static bool is_qualifier(const char *word, size_t length)
{
    static const char qualifiers[] = " const volatile restrict register global local constant "
                                     "private read_only write_only read_write ";
    if (length > 2 && strncmp(word, "__", 2) == 0) {
        word += 2;
        length -= length > 4 && strncmp(word + length - 4, "__", 2) == 0 ? 4 : 2;
    }
    return is_listed(qualifiers, word, length);
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (text[length] == '_' || isalnum((unsigned char)text[length]))
        length++;
    return length;
}

/* Gives what follows the bracket that closes the one at `text`. */
static const char *after_brackets(const char *text)
{
    for (int depth = 0; *text; text++) {
        depth += (*text == '(' || *text == '[') - (*text == ')' || *text == ']');
        if (depth == 0)
            return text + 1;
    }
    return text;
}

/* Writes the type as OpenCL names it: with no qualifiers, attributes or needless spaces, with
 * "uint" for "unsigned int", and with an array as a pointer. `name` has room for both of the types.
 */
static void name_type(const gpc_param_info *param, char *name)
{
    char *end = name;
    size_t stars = 0;
    bool is_integer = false;
    for (const char *text = *param->type ? param->type : param->resolved_type; *text;) {
        size_t length = word_length(text);
        stars += *text == '*' || *text == '[';
        if (*text == '[' || strncmp(text, "__attribute", strlen("__attribute")) == 0) {
            text = after_brackets(text + length);
            continue;
        }
        if (length && !is_qualifier(text, length)) {
            is_integer |= is_listed(" signed unsigned int long ", text, length);
            end = mempcpy(stpcpy(end, end > name ? " " : ""), text, length);
        }
        text += length ? length : 1;
    }
    if (is_integer && stars < 2 && *param->scalar_type)
        end = stpcpy(name, param->scalar_type);
    memset(end, '*', stars);
    end[stars] = '\0';
}

static cl_int answer_type_name(const gpc_param_info *param, const struct answer *answer)
{
    char *name = malloc(2 * strlen(param->type) + strlen(param->resolved_type) + sizeof "ushort*");
    if (!name)
        return REFUSE_NO_MEMORY(answer->context);
    name_type(param, name);
    cl_int status = answer_text(answer, name);
    free(name);
    return status;
}

static cl_kernel_arg_address_qualifier address_space_of(const gpc_param_info *param)
{
    if (param->kind == GPC_PARAM_LOCAL)
        return CL_KERNEL_ARG_ADDRESS_LOCAL;
    if (param->kind != GPC_PARAM_POINTER && param->kind != GPC_PARAM_IMAGE)
        return CL_KERNEL_ARG_ADDRESS_PRIVATE;
    return param->qualifiers & GPC_QUALIFIER_CONSTANT ? CL_KERNEL_ARG_ADDRESS_CONSTANT
                                                      : CL_KERNEL_ARG_ADDRESS_GLOBAL;
}

static cl_kernel_arg_access_qualifier access_of(const gpc_param_info *param)
{
    if (param->kind != GPC_PARAM_IMAGE)
        return CL_KERNEL_ARG_ACCESS_NONE;
    if (param->read_only)
        return CL_KERNEL_ARG_ACCESS_READ_ONLY;
    return param->write_only ? CL_KERNEL_ARG_ACCESS_WRITE_ONLY : CL_KERNEL_ARG_ACCESS_READ_WRITE;
}

static cl_kernel_arg_type_qualifier qualifiers_of(const gpc_param_info *param)
{
    uint32_t bits = param->qualifiers;
    return (bits & (GPC_QUALIFIER_CONST | GPC_QUALIFIER_CONSTANT) ? CL_KERNEL_ARG_TYPE_CONST : 0) |
           (bits & GPC_QUALIFIER_VOLATILE ? CL_KERNEL_ARG_TYPE_VOLATILE : 0) |
           (bits & GPC_QUALIFIER_RESTRICT ? CL_KERNEL_ARG_TYPE_RESTRICT : 0);
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint arg_indx, cl_kernel_arg_info param_name,
                          size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
    ENTER();
    TRY(object_check(kernel, KIND_KERNEL));
    TRY(arguments_check_index(kernel, arg_indx));
    const gpc_param_info *param = &kernel->definition->params[arg_indx];
    struct answer answer = {kernel->context, param_value_size, param_value, param_value_size_ret};
    switch (param_name) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        return ANSWER(&answer, cl_kernel_arg_address_qualifier, address_space_of(param));
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
        return ANSWER(&answer, cl_kernel_arg_access_qualifier, access_of(param));
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
        return ANSWER(&answer, cl_kernel_arg_type_qualifier, qualifiers_of(param));
    case CL_KERNEL_ARG_TYPE_NAME:
        return answer_type_name(param, &answer);
    case CL_KERNEL_ARG_NAME:
        return answer_text(&answer, param->name);
    default:
        return answer_unknown(&answer, param_name);
    }
}
