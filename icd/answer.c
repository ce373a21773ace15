#include "answer.h"

#include <string.h>

cl_int answer_size(const struct answer *answer, size_t size)
{
    if (answer->value && answer->room < size)
        return REFUSE(answer->context, CL_INVALID_VALUE,
                      "the answer takes %zu bytes, and there is room for %zu", size, answer->room);
    if (answer->size)
        *answer->size = size;
    return CL_SUCCESS;
}

cl_int answer_bytes(const struct answer *answer, const void *bytes, size_t size)
{
    TRY(answer_size(answer, size));
    if (answer->value && size)
        memcpy(answer->value, bytes, size);
    return CL_SUCCESS;
}

cl_int answer_text(const struct answer *answer, const char *text)
{
    return answer_bytes(answer, text, strlen(text) + 1);
}

cl_int answer_unknown(const struct answer *answer, cl_uint name)
{
    return REFUSE(answer->context, CL_INVALID_VALUE, "the query 0x%X is unknown", name);
}
