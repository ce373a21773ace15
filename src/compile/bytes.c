#include "compile/bytes.h"

#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are copied as they are");

/* Room for `size` more bytes and a NUL. */
static char *reserve(struct writer *writer, size_t size)
{
    if (writer->failed || size > SIZE_MAX / 4 - writer->size) {
        writer->failed = true;
        return NULL;
    }
    if (!writer->data || writer->size + size >= writer->capacity) {
        size_t capacity = max_u64(writer->size + size + 256, 2 * writer->capacity);
        char *data = realloc(writer->data, capacity);
        if (!data) {
            writer->failed = true;
            return NULL;
        }
        writer->data = data;
        writer->capacity = capacity;
    }
    char *place = writer->data + writer->size;
    writer->size += size;
    place[size] = '\0';
    return place;
}

void write_bytes(struct writer *writer, const void *data, size_t size)
{
    char *place = reserve(writer, size);
    if (place && size)
        memcpy(place, data, size);
}

void write_format(struct writer *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    char *place = reserve(writer, length);
    if (!place)
        return;
    va_start(arguments, format);
    vsnprintf(place, length + 1, format, arguments);
    va_end(arguments);
}

void write_u32(struct writer *writer, uint32_t value)
{
    write_bytes(writer, &value, sizeof value);
}

void write_u64(struct writer *writer, uint64_t value)
{
    write_bytes(writer, &value, sizeof value);
}

void write_blob(struct writer *writer, const void *data, size_t size)
{
    write_u64(writer, size);
    write_bytes(writer, data, size);
}

void write_string(struct writer *writer, const char *string)
{
    write_blob(writer, string, string ? strlen(string) : 0);
}

gpc_status writer_finish(struct writer *writer)
{
    if (reserve(writer, 0))
        return GPC_OK;
    free(writer->data);
    *writer = (struct writer){0};
    return error_no_memory();
}

struct reader reader_slice(struct reader whole, uint64_t offset, uint64_t size)
{
    if (whole.failed || offset > whole.size || size > whole.size - offset)
        return (struct reader){.data = "", .failed = true};
    return reader_of(whole.data + offset, size);
}

bool reader_starts_with(struct reader reader, const char *text)
{
    size_t length = strlen(text);
    return reader.size >= length && memcmp(reader.data, text, length) == 0;
}

bool reader_equals(struct reader reader, const char *text)
{
    return reader.size == strlen(text) && reader_starts_with(reader, text);
}

struct reader read_bytes(struct reader *reader, uint64_t size)
{
    struct reader part = reader_slice(*reader, 0, size);
    reader->failed = part.failed;
    reader->data += part.size;
    reader->size = part.failed ? 0 : reader->size - part.size;
    return part;
}

void read_into(struct reader *reader, void *value, size_t size)
{
    struct reader part = read_bytes(reader, size);
    if (part.failed)
        memset(value, 0, size);
    else
        memcpy(value, part.data, size);
}

uint32_t read_u32(struct reader *reader)
{
    uint32_t value;
    read_into(reader, &value, sizeof value);
    return value;
}

uint64_t read_u64(struct reader *reader)
{
    uint64_t value;
    read_into(reader, &value, sizeof value);
    return value;
}

struct reader read_blob(struct reader *reader)
{
    return read_bytes(reader, read_u64(reader));
}

char *read_string(struct reader *reader)
{
    struct reader text = read_blob(reader);
    reader->failed |= memchr(text.data, '\0', text.size) != NULL;
    if (reader->failed || !text.size)
        return NULL;
    char *copy = copy_bytes(text.data, text.size);
    if (!copy)
        reader->failed = reader->out_of_memory = true;
    return copy;
}

void *read_array(struct reader *reader, size_t item_size, uint32_t *count)
{
    uint32_t claimed = read_u32(reader);
    *count = 0;
    if (claimed > reader->size / sizeof(uint32_t))
        reader->failed = true;
    if (reader->failed || !claimed)
        return NULL;
    void *items = calloc(claimed, item_size);
    if (items)
        *count = claimed;
    else
        reader->failed = reader->out_of_memory = true;
    return items;
}

char *copy_bytes(const void *data, size_t size)
{
    char *copy = malloc(size + 1);
    if (copy) {
        memcpy(copy, data, size);
        copy[size] = '\0';
    }
    return copy;
}

void *array_grow(void *items, size_t count, size_t item_size)
{
    char *grown = reallocarray(items, count + 1, item_size);
    if (grown)
        memset(grown + count * item_size, 0, item_size);
    return grown;
}
