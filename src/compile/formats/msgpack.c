#include "compile/formats/msgpack.h"

static uint64_t read_big_endian(struct reader *reader, size_t size)
{
    struct reader bytes = read_bytes(reader, size);
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.size; i++)
        value = value << 8 | (unsigned char)bytes.data[i];
    return value;
}

/* A run of first bytes. The value or count is in the `width` bytes that follow, which doubles for
 * each step into the run; with no width it is the step itself. */
static const struct encoding {
    uint8_t first, last, width;
    enum msgpack_type type;
} encodings[] = {
    {0x00, 0x7f, 0, MSGPACK_NUMBER}, {0x80, 0x8f, 0, MSGPACK_MAP},
    {0x90, 0x9f, 0, MSGPACK_ARRAY},  {0xa0, 0xbf, 0, MSGPACK_STRING},
    {0xc0, 0xc0, 0, MSGPACK_OTHER},  {0xc2, 0xc3, 0, MSGPACK_NUMBER},
    {0xc4, 0xc6, 1, MSGPACK_STRING}, {0xca, 0xcb, 4, MSGPACK_OTHER},
    {0xcc, 0xcf, 1, MSGPACK_NUMBER}, {0xd0, 0xd3, 1, MSGPACK_OTHER},
    {0xd9, 0xdb, 1, MSGPACK_STRING}, {0xdc, 0xdd, 2, MSGPACK_ARRAY},
    {0xde, 0xdf, 2, MSGPACK_MAP},    {0xe0, 0xff, 0, MSGPACK_OTHER},
};

static struct msgpack nothing(void)
{
    return (struct msgpack){.text = reader_of("", 0), .items = reader_of("", 0)};
}

/* Reads a value up to its children, and adds their number to `*pending`. */
static struct msgpack read_head(struct reader *reader, uint64_t *pending)
{
    struct msgpack value = nothing();
    uint64_t byte = read_big_endian(reader, 1);
    for (size_t i = 0; i < COUNT_OF(encodings); i++) {
        const struct encoding *encoding = &encodings[i];
        if (byte < encoding->first || byte > encoding->last)
            continue;
        uint64_t number = byte - encoding->first;
        if (encoding->width)
            number = read_big_endian(reader, (size_t)encoding->width << number);

        value.type = encoding->type;
        if (value.type == MSGPACK_NUMBER)
            value.number = number;
        else if (value.type == MSGPACK_STRING)
            value.text = read_bytes(reader, number);
        else if (value.type != MSGPACK_OTHER)
            *pending += value.type == MSGPACK_MAP ? 2 * number : number;
        return value;
    }
    read_bytes(reader, UINT64_MAX);
    return value;
}

struct msgpack msgpack_next(struct reader *reader)
{
    uint64_t pending = 0;
    struct msgpack value = read_head(reader, &pending);
    const char *start = reader->data;
    for (; pending && !reader->failed; pending--)
        read_head(reader, &pending);
    value.items = reader_of(start, (size_t)(reader->data - start));
    return reader->failed ? nothing() : value;
}

struct msgpack msgpack_find(const struct msgpack *map, const char *key)
{
    for (struct reader items = map->items; map->type == MSGPACK_MAP && items.size;) {
        struct msgpack name = msgpack_next(&items), value = msgpack_next(&items);
        if (reader_equals(name.text, key))
            return value;
    }
    return nothing();
}
