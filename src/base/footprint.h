/* The bytes that one command touched, exactly, in a form that is small and quick to compare.
 *
 * Memory is taken in lines of 64 bytes. A piece is a run of lines with one mask that says which
 * bytes of each were touched, so a long range or a short stride is a single piece, and scattered
 * bytes take one for each line at most. The pieces are kept in layers, one for each kind of access
 * and place in the source. A footprint that is all zero is empty. */
#ifndef BASE_FOOTPRINT_H
#define BASE_FOOTPRINT_H

#include "base/array.h"
#include "base/range_map.h"

enum touch_kind {
    TOUCH_READ,
    TOUCH_WRITE,
    TOUCH_ATOMIC, /* may change the bytes, and does not conflict with other atomics */
    TOUCH_POLL,   /* an atomic or volatile read, which conflicts with no atomic either */
    TOUCH_ALLOC,  /* these two count as writes, since the memory may change hands */
    TOUCH_FREE,
};

struct footprint_piece {
    struct span lines;
    uint64_t mask;
};

/* Names one launch's places in the source. That is slow, so it waits until a report needs it. */
struct footprint_places {
    /* Gives "file:line", or NULL. */
    const char *(*name)(struct footprint_places *places, uint32_t place);
    void (*destroy)(struct footprint_places *places);
    struct footprint_places *earlier;
};

struct footprint_layer {
    enum touch_kind kind;
    struct footprint_places *places; /* or NULL */
    uint32_t place;                  /* one of those */
    ARRAY(struct footprint_piece) pieces;
    size_t tidy_count; /* the first so many are disjoint and in order */
};

struct footprint {
    struct footprint_places
        *places; /* of the latest launch, or NULL; it owns these and the earlier */
    ARRAY(struct footprint_layer) layers;
    size_t latest; /* the layer that was added to last */
    /* These are set by footprint_seal(). */
    struct span lines; /* from its first to its last */
    uint64_t hash;
    size_t piece_count;
};

/* The footprint takes these, and later additions name places among them. */
void footprint_use_places(struct footprint *footprint, struct footprint_places *places);
/* Bytes may be added in any order and more than once, though ascending order is quickest. */
gpc_status footprint_add(struct footprint *footprint, enum touch_kind kind, uint32_t place,
                         uint64_t address, uint64_t size);
void footprint_clear(struct footprint *footprint);

/* Ends the adding. The functions after this one take sealed footprints. */
gpc_status footprint_seal(struct footprint *footprint);

/* A byte that two footprints share, where one of them may change it. */
struct footprint_clash {
    uint64_t address;
    const struct footprint_layer *layers[2];
};

/* Finds the lowest such byte, if there is any. */
bool footprints_clash(const struct footprint *a, const struct footprint *b,
                      struct footprint_clash *clash);

/* Drops at least the lines that hold these bytes. The hash stays, so that it still equals that of
 * a footprint which covers this one. */
void footprint_cut(struct footprint *footprint, struct span bytes);

#endif
