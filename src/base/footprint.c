#include "base/footprint.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

enum {
    LINE = 64,
    /* A layer is tidied when it has this many more pieces than twice its tidy ones. */
    UNTIDY_ALLOWANCE = 4096,
};

typedef __typeof__(((struct footprint_layer *)NULL)->pieces) piece_array;

/* Makes it the latest. */
static gpc_status find_layer(struct footprint *footprint, enum touch_kind kind, uint32_t place)
{
    size_t count = footprint->layers.count;
    for (size_t tried = 0; tried < count; tried++) {
        const struct footprint_layer *layer = &footprint->layers.items[footprint->latest];
        if (layer->kind == kind && layer->place == place && layer->places == footprint->places)
            return GPC_OK;
        footprint->latest = footprint->latest + 1 < count ? footprint->latest + 1 : 0;
    }
    TRY(array_reserve(&footprint->layers, 1));
    footprint->latest = footprint->layers.count++;
    footprint->layers.items[count] =
        (struct footprint_layer){.kind = kind, .places = footprint->places, .place = place};
    return GPC_OK;
}

/* Joins the last piece to the one before it if it carries on from that. */
static void join_last(piece_array *pieces)
{
    if (pieces->count < 2)
        return;
    struct footprint_piece *last = &pieces->items[pieces->count - 1], *before = last - 1;
    if (before->lines.end == last->lines.start && before->mask == last->mask) {
        before->lines.end = last->lines.end;
        pieces->count--;
    }
}

static int compare_pieces(const void *left, const void *right)
{
    uint64_t a = ((const struct footprint_piece *)left)->lines.start;
    uint64_t b = ((const struct footprint_piece *)right)->lines.start;
    return (a > b) - (a < b);
}

/* Adds a piece to those that cover the line which the sweep is at, or lengthens one of them. */
static gpc_status open_piece(piece_array *open, const struct footprint_piece *piece)
{
    for (size_t i = 0; i < open->count; i++) {
        struct footprint_piece *other = &open->items[i];
        if (other->lines.end == piece->lines.end || other->mask == piece->mask) {
            other->lines.end = max_u64(other->lines.end, piece->lines.end);
            other->mask |= piece->mask;
            return GPC_OK;
        }
    }
    return array_push(open, *piece);
}

/* Goes along pieces that are sorted by start, and cuts wherever one of them starts or ends. */
static gpc_status sweep(const piece_array *sorted, piece_array *open, piece_array *disjoint)
{
    uint64_t line = 0;
    for (size_t next = 0; next < sorted->count || open->count;) {
        if (open->count == 0)
            line = sorted->items[next].lines.start;
        for (; next < sorted->count && sorted->items[next].lines.start == line; next++)
            TRY(open_piece(open, &sorted->items[next]));
        struct footprint_piece piece = {{line, UINT64_MAX}, 0};
        if (next < sorted->count)
            piece.lines.end = sorted->items[next].lines.start;
        for (size_t i = 0; i < open->count; i++) {
            piece.lines.end = min_u64(piece.lines.end, open->items[i].lines.end);
            piece.mask |= open->items[i].mask;
        }
        TRY(array_push(disjoint, piece));
        join_last(disjoint);
        line = piece.lines.end;
        for (size_t i = open->count; i-- > 0;)
            if (open->items[i].lines.end == line)
                open->items[i] = open->items[--open->count];
    }
    return GPC_OK;
}

static gpc_status tidy(struct footprint_layer *layer)
{
    if (layer->pieces.count == 0)
        return GPC_OK;
    qsort(layer->pieces.items, layer->pieces.count, sizeof *layer->pieces.items, compare_pieces);
    piece_array open = {0}, disjoint = {0};
    gpc_status status = sweep(&layer->pieces, &open, &disjoint);
    array_clear(&open);
    array_clear(status == GPC_OK ? &layer->pieces : &disjoint);
    TRY(status);
    layer->pieces = disjoint;
    layer->tidy_count = disjoint.count;
    return GPC_OK;
}

static gpc_status add_piece(struct footprint_layer *layer, struct span lines, uint64_t mask)
{
    piece_array *pieces = &layer->pieces;
    if (pieces->count == 0)
        return array_push(pieces, (struct footprint_piece){lines, mask});
    struct footprint_piece *last = &pieces->items[pieces->count - 1];
    if (spans_equal(last->lines, lines) ||
        (span_covers(last->lines, lines) && (last->mask & mask) == mask)) {
        last->mask |= mask;
        return GPC_OK;
    }
    join_last(pieces);
    if (pieces->count > 2 * layer->tidy_count + UNTIDY_ALLOWANCE)
        TRY(tidy(layer));
    return array_push(pieces, (struct footprint_piece){lines, mask});
}

void footprint_use_places(struct footprint *footprint, struct footprint_places *places)
{
    places->earlier = footprint->places;
    footprint->places = places;
}

gpc_status footprint_add(struct footprint *footprint, enum touch_kind kind, uint32_t place,
                         uint64_t address, uint64_t size)
{
    TRY(find_layer(footprint, kind, place));
    struct footprint_layer *layer = &footprint->layers.items[footprint->latest];
    for (uint64_t step; size; address += step, size -= step) {
        uint64_t line = address / LINE, skipped = address % LINE;
        if (skipped == 0 && size >= LINE) {
            step = size / LINE * LINE;
            TRY(add_piece(layer, (struct span){line, line + step / LINE}, UINT64_MAX));
        } else {
            step = min_u64(size, LINE - skipped);
            TRY(add_piece(layer, (struct span){line, line + 1},
                          ((UINT64_C(1) << step) - 1) << skipped));
        }
    }
    return GPC_OK;
}

void footprint_clear(struct footprint *footprint)
{
    for (size_t i = 0; i < footprint->layers.count; i++)
        array_clear(&footprint->layers.items[i].pieces);
    for (struct footprint_places *places; (places = footprint->places); places->destroy(places))
        footprint->places = places->earlier;
    array_clear(&footprint->layers);
    *footprint = (struct footprint){0};
}

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 29;
}

gpc_status footprint_seal(struct footprint *footprint)
{
    footprint->lines = (struct span){UINT64_MAX, 0};
    for (size_t i = 0; i < footprint->layers.count; i++) {
        struct footprint_layer *layer = &footprint->layers.items[i];
        TRY(tidy(layer));
        uint64_t hash = mix(1, layer->kind + 2);
        for (size_t j = 0; j < layer->pieces.count; j++) {
            const struct footprint_piece *piece = &layer->pieces.items[j];
            hash = mix(mix(mix(hash, piece->lines.start), piece->lines.end), piece->mask);
            footprint->lines.start = min_u64(footprint->lines.start, piece->lines.start);
            footprint->lines.end = max_u64(footprint->lines.end, piece->lines.end);
        }
        footprint->hash += hash; /* a sum, since the layers may come in any order */
        footprint->piece_count += layer->pieces.count;
    }
    return GPC_OK;
}

/* The first piece from `index` on that ends after the line, or the count. */
static size_t first_past(const piece_array *pieces, size_t index, uint64_t line)
{
    for (size_t end = pieces->count; index < end;) {
        size_t middle = index + (end - index) / 2;
        if (pieces->items[middle].lines.end > line)
            end = middle;
        else
            index = middle + 1;
    }
    return index;
}

/* UINT64_MAX if there is none. */
static uint64_t first_shared_byte(const piece_array *a, const piece_array *b)
{
    for (size_t i = 0, j = 0; i < a->count && j < b->count;) {
        const struct footprint_piece *x = &a->items[i], *y = &b->items[j];
        if (spans_overlap(x->lines, y->lines) && (x->mask & y->mask))
            return max_u64(x->lines.start, y->lines.start) * LINE +
                   (uint64_t)__builtin_ctzll(x->mask & y->mask);
        if (x->lines.end <= y->lines.end)
            i = x->lines.end > y->lines.start ? i + 1 : first_past(a, i, y->lines.start);
        else
            j = y->lines.end > x->lines.start ? j + 1 : first_past(b, j, x->lines.start);
    }
    return UINT64_MAX;
}

static bool kinds_conflict(enum touch_kind a, enum touch_kind b)
{
    unsigned both = 1U << a | 1U << b, poll = 1U << TOUCH_POLL;
    return (both & ~(poll | 1U << TOUCH_READ)) && (both & ~(poll | 1U << TOUCH_ATOMIC));
}

bool footprints_clash(const struct footprint *a, const struct footprint *b,
                      struct footprint_clash *clash)
{
    clash->address = UINT64_MAX;
    for (size_t i = 0; spans_overlap(a->lines, b->lines) && i < a->layers.count; i++)
        for (size_t j = 0; j < b->layers.count; j++) {
            const struct footprint_layer *x = &a->layers.items[i], *y = &b->layers.items[j];
            if (!kinds_conflict(x->kind, y->kind))
                continue;
            uint64_t address = first_shared_byte(&x->pieces, &y->pieces);
            if (address < clash->address)
                *clash = (struct footprint_clash){address, {x, y}};
        }
    return clash->address != UINT64_MAX;
}

/* Gives how many pieces are gone. One that reaches past both ends keeps only its longer part. */
static size_t cut_pieces(piece_array *pieces, struct span hole)
{
    size_t kept = first_past(pieces, 0, hole.start), next = kept;
    for (; next < pieces->count && pieces->items[next].lines.start < hole.end; next++) {
        struct footprint_piece piece = pieces->items[next];
        uint64_t before = hole.start - min_u64(hole.start, piece.lines.start);
        uint64_t after = piece.lines.end - min_u64(hole.end, piece.lines.end);
        if (before > after)
            piece.lines.end = hole.start;
        else
            piece.lines.start = hole.end;
        if (before || after)
            pieces->items[kept++] = piece;
    }
    if (kept < next)
        memmove(pieces->items + kept, pieces->items + next,
                (pieces->count - next) * sizeof *pieces->items);
    pieces->count -= next - kept;
    return next - kept;
}

void footprint_cut(struct footprint *footprint, struct span bytes)
{
    struct span hole = {bytes.start / LINE, (bytes.end + LINE - 1) / LINE};
    for (size_t i = 0; spans_overlap(footprint->lines, hole) && i < footprint->layers.count; i++)
        footprint->piece_count -= cut_pieces(&footprint->layers.items[i].pieces, hole);
}
