/* PoCL reads its binaries without regard to their size. The layout is that of its pocl_binary.c. */
#include "compile/formats/formats.h"

#include "base/error.h"

enum {
    FIRST_KNOWN_VERSION = 9,
    LAST_KNOWN_VERSION = 12,
    HAS_VARIABLES = 1 << 1,
    BUILD_HASH_SIZE = 41,
};

gpc_status pocl_inspect(struct reader code, struct program *program)
{
    (void)program;
    size_t size = code.size;
    read_bytes(&code, sizeof "poclbin" + sizeof(uint64_t));
    uint32_t version = read_u32(&code), kernel_count = read_u32(&code);
    uint64_t flags = read_u64(&code);
    uint32_t file_count = read_u32(&code);
    read_bytes(&code, BUILD_HASH_SIZE + (flags & HAS_VARIABLES ? sizeof(uint64_t) : 0));

    bool known = version >= FIRST_KNOWN_VERSION && version <= LAST_KNOWN_VERSION;
    for (; known && file_count && !code.failed; file_count--)
        read_blob(&code);
    /* The size of a kernel's record counts its own eight bytes. */
    for (; known && kernel_count && !code.failed; kernel_count--)
        read_bytes(&code, read_u64(&code) - sizeof(uint64_t));
    if (code.failed)
        return error_set(GPC_ERROR_INVALID_BINARY, "the PoCL binary is truncated at %zu bytes",
                         size);
    return GPC_OK;
}
