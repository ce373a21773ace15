#include "compile/seal.h"

#include "base/error.h"

#include <inttypes.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

struct envelope {
    char magic[8];
    uint32_t version, zero;
    uint64_t size;
    struct digest digest;
};

_Static_assert(sizeof(struct envelope) == SEAL_SIZE, "it has no padding");

struct digest digest_of(const void *data, size_t size)
{
    XXH128_hash_t hash = XXH3_128bits(data, size);
    return (struct digest){hash.low64, hash.high64};
}

void seal_begin(struct writer *writer, const struct seal *seal)
{
    struct envelope envelope = {.version = seal->version};
    memcpy(envelope.magic, seal->magic, sizeof envelope.magic);
    write_bytes(writer, &envelope, sizeof envelope);
}

gpc_status seal_end(struct writer *writer)
{
    TRY(writer_finish(writer));
    struct envelope envelope;
    memcpy(&envelope, writer->data, sizeof envelope);
    envelope.size = writer->size - sizeof envelope;
    envelope.digest = digest_of(writer->data + sizeof envelope, envelope.size);
    memcpy(writer->data, &envelope, sizeof envelope);
    return GPC_OK;
}

gpc_status seal_open(struct reader file, const struct seal *seal, struct reader *payload)
{
    size_t file_size = file.size;
    struct envelope envelope;
    read_into(&file, &envelope, sizeof envelope);
    if (file.failed)
        return error_set(GPC_ERROR_INVALID_BINARY, "the %s is truncated: it has only %zu bytes",
                         seal->name, file_size);
    if (memcmp(envelope.magic, seal->magic, sizeof envelope.magic) != 0 || envelope.zero)
        return error_set(GPC_ERROR_INVALID_BINARY,
                         "the %s's header is damaged, as it would be if copied as text",
                         seal->name);
    if (envelope.version != seal->version)
        return error_set(GPC_ERROR_INVALID_BINARY,
                         "the %s has format version %u, and this library reads version %u",
                         seal->name, envelope.version, seal->version);

    *payload = read_bytes(&file, envelope.size);
    if (payload->failed)
        return error_set(GPC_ERROR_INVALID_BINARY,
                         "the %s is truncated: it has %zu of its %" PRIu64 " bytes", seal->name,
                         file_size, envelope.size + sizeof envelope);
    if (!digest_equals(envelope.digest, digest_of(payload->data, payload->size)))
        return error_set(GPC_ERROR_INVALID_BINARY, "the %s is damaged: its checksum is wrong",
                         seal->name);
    return GPC_OK;
}
