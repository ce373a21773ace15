/* Writing and reading byte strings. A failure sticks, so a run of calls needs one check at its end.
 * Numbers are little-endian. */
#ifndef COMPILE_BYTES_H
#define COMPILE_BYTES_H

#include "base/base.h"

/* Starts zeroed. `data`, once there is any, is followed by a NUL; its owner frees it. */
struct writer {
    char *data;
    size_t size, capacity;
    bool failed;
};

void write_bytes(struct writer *writer, const void *data, size_t size);
void write_format(struct writer *writer, const char *format, ...) PRINTF_LIKE(2, 3);
void write_u32(struct writer *writer, uint32_t value);
void write_u64(struct writer *writer, uint64_t value);
/* These two put the length first. NULL is written as the empty string. */
void write_blob(struct writer *writer, const void *data, size_t size);
void write_string(struct writer *writer, const char *string);

/* GPC_OK and `data` is not NULL; or out of memory, and the writer is zeroed. */
gpc_status writer_finish(struct writer *writer);

/* A view of someone else's bytes. After a read past the end, every read gives zero or NULL. */
struct reader {
    const char *data;
    size_t size;
    bool failed;
    bool out_of_memory; /* the reason that it failed */
};

static inline struct reader reader_of(const void *data, size_t size)
{
    return (struct reader){.data = data, .size = size};
}

/* `size` bytes of `whole` from `offset`; a failed reader if they are not all there. */
struct reader reader_slice(struct reader whole, uint64_t offset, uint64_t size);
bool reader_equals(struct reader reader, const char *text);
bool reader_starts_with(struct reader reader, const char *text);

struct reader read_bytes(struct reader *reader, uint64_t size);
void read_into(struct reader *reader, void *value, size_t size);
uint32_t read_u32(struct reader *reader);
uint64_t read_u64(struct reader *reader);
struct reader read_blob(struct reader *reader);
/* A copy for the caller to free, or NULL for the empty string. */
char *read_string(struct reader *reader);
/* Reads a count, and gives that many zeroed items for the caller to free. Each takes at least four
 * bytes of the input, which bounds the allocation. */
void *read_array(struct reader *reader, size_t item_size, uint32_t *count);

/* A copy with a NUL after it, or NULL if there is no memory. */
char *copy_bytes(const void *data, size_t size);

/* For the lists that read_array() also makes, which are only a pointer and a count; others are an
 * ARRAY. Gives `items` with a zeroed item after the first `count`, or NULL, leaving them as they
 * were. */
void *array_grow(void *items, size_t count, size_t item_size);

#endif
