#include "base/binary.h"

#include <stdlib.h>

bool param_may_have_type(const struct param *param, struct data_type data, bool is_pointer)
{
    if (is_pointer)
        return param->size == sizeof(void *) &&
               (param->kind == PARAM_UNKNOWN || param->kind == PARAM_POINTER);
    return !data_type_is_known(data) || (param->size == data.size && param->kind != PARAM_POINTER);
}

void param_learn_type(struct param *param, struct data_type data, bool is_pointer, bool is_const)
{
    if (!is_pointer && !data_type_is_known(data))
        return;
    /* PTX may promise more alignment than the type has. */
    data.alignment = (uint32_t)max_u64(data.alignment, param->data.alignment);
    param->data = data;
    param->is_cxx_pointer = is_pointer && param->kind == PARAM_UNKNOWN;
    param->is_cxx_const = is_pointer && is_const;
    if (is_pointer || param->kind != PARAM_UNKNOWN || data.lanes != 1)
        return;
    if (data.scalar == SCALAR_FLOAT || data.scalar == SCALAR_DOUBLE)
        param->kind = PARAM_FLOAT;
    else if (data.scalar != SCALAR_HALF && data.size < sizeof(void *))
        param->kind = PARAM_INTEGER;
}

void signature_clear(struct signature *signature)
{
    for (uint32_t i = 0; i < signature->param_count; i++) {
        free(signature->params[i].name);
        free(signature->params[i].type);
    }
    free(signature->params);
    free(signature->name);
    free(signature->symbol);
    free(signature->attributes);
    *signature = (struct signature){0};
}

void binary_clear(struct binary *binary)
{
    for (uint32_t i = 0; i < binary->signature_count; i++)
        signature_clear(&binary->signatures[i]);
    free(binary->signatures);
    free(binary->code);
    *binary = (struct binary){0};
}
