#include "base/binary.h"

#include <stdlib.h>

void signature_clear(struct signature *signature)
{
    for (uint32_t i = 0; i < signature->param_count; i++) {
        free(signature->params[i].name);
        free(signature->params[i].type);
    }
    free(signature->params);
    free(signature->name);
    free(signature->symbol);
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
