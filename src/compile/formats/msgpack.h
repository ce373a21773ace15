/* Reads MessagePack in place, as far as AMD's metadata needs. */
#ifndef COMPILE_FORMATS_MSGPACK_H
#define COMPILE_FORMATS_MSGPACK_H

#include "compile/bytes.h"

enum msgpack_type {
    MSGPACK_OTHER,
    MSGPACK_NUMBER, /* unsigned, or a boolean */
    MSGPACK_STRING,
    MSGPACK_ARRAY,
    MSGPACK_MAP,
};

struct msgpack {
    enum msgpack_type type;
    uint64_t number;    /* 0 unless it is one */
    struct reader text; /* empty unless it is a string */
    /* An array's items, or a map's keys and values in turn, for msgpack_next(). */
    struct reader items;
};

/* Reads one whole value. If it is malformed, the reader fails. */
struct msgpack msgpack_next(struct reader *reader);

/* The value of a key; empty, and of type MSGPACK_OTHER, if there is none. */
struct msgpack msgpack_find(const struct msgpack *map, const char *key);

#endif
