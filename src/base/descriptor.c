#include "base/descriptor.h"

#include "base/error.h"

#include <string.h>

/* No version's struct will be this large, so a larger size was never filled in. */
#define STRUCT_SIZE_LIMIT 65536

static gpc_status read_struct_size(const void *given, uint32_t *size)
{
    memcpy(size, given, sizeof *size);
    if (*size < sizeof *size || *size > STRUCT_SIZE_LIMIT || *size % sizeof *size)
        return error_set(GPC_ERROR_INVALID_ARGUMENT,
                         "struct_size is %u, and must be the size of the struct", *size);
    return GPC_OK;
}

gpc_status api_read_desc(const void *given, void *desc, size_t size)
{
    memset(desc, 0, size);
    if (!given)
        return GPC_OK;
    uint32_t given_size;
    TRY(read_struct_size(given, &given_size));
    for (size_t i = size; i < given_size; i++)
        if (((const char *)given)[i])
            return error_set(GPC_ERROR_UNSUPPORTED,
                             "the descriptor sets a field at byte %zu, which version " GPC_VERSION
                             " does not have",
                             i);
    memcpy(desc, given, min_u64(size, given_size));
    return GPC_OK;
}

gpc_status api_write_info(void *given, const void *info, size_t size)
{
    if (!given)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "info is NULL");
    uint32_t given_size;
    TRY(read_struct_size(given, &given_size));
    memset(given, 0, given_size);
    memcpy(given, info, min_u64(size, given_size));
    memcpy(given, &given_size, sizeof given_size);
    return GPC_OK;
}

gpc_status api_check_flags(uint32_t flags, uint32_t known)
{
    if (flags & ~known)
        return error_set(GPC_ERROR_INVALID_ARGUMENT, "the flags 0x%x are unknown", flags & ~known);
    return GPC_OK;
}

gpc_status api_check_reserved(uint32_t reserved)
{
    return reserved ? error_set(GPC_ERROR_INVALID_ARGUMENT, "reserved is not 0") : GPC_OK;
}
