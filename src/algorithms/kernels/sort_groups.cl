/* The sort for a GPU: a stable pass for each byte of the keys, from the lowest.
 *
 * A group ranks a tile's keys by that digit, and puts them in order in local memory. */

typedef gpc_index gpc_term;
#define gpc_identity() ((gpc_term)0)
#define gpc_combine(a, b) ((a) + (b))
#include "gpc_teams.cl"

#define GPC_TILE (GPC_GROUP * GPC_ROWS)

/* Keys are ranked by squads of neighbouring items, each of which has a stretch of the tile. */
#define GPC_SQUAD 16
#define GPC_SQUADS (GPC_GROUP / GPC_SQUAD)

#if GPC_SUB_GROUPS
#define gpc_squad_barrier() sub_group_barrier(CLK_LOCAL_MEM_FENCE)
#else
#define gpc_squad_barrier() barrier(CLK_LOCAL_MEM_FENCE)
#endif

typedef struct {
    /* The odd length puts one digit's counters for neighbouring squads in different banks. */
    uint counters[GPC_SQUADS][GPC_DIGITS + 1];
    gpc_index shifts[GPC_DIGITS]; /* from a key's rank in the tile to its place in the result */
    gpc_exchange exchange;
} gpc_sorter;

/* Every kernel takes the same arguments. The keys are divided into `parts` of `span` each. `stage`
 * has room for a tile of keys, or of words. */
#define GPC_SORT_KERNEL(name)                                                                      \
    GPC_KERNEL name(global gpc_key *to, global gpc_key *from, global gpc_value *values_to,         \
                    global gpc_value *values_from, global gpc_key *spare,                          \
                    global gpc_value *spare_values, global gpc_index *scratch, ulong count,        \
                    ulong span, uint parts, uint pass, ulong flip, local ulong *stage)

GPC_INLINE uint gpc_digit(gpc_key key, gpc_key flip, uint pass)
{
    return (uint)(gpc_ordered(key, flip) >> 8 * pass) % GPC_DIGITS;
}

/* A key whose digits are all the highest, to fill up the last tile. */
GPC_INLINE gpc_key gpc_last_key(gpc_key flip)
{
#if GPC_FRACTION_BITS
    return flip ? (gpc_key)(~0ul << GPC_FRACTION_BITS) : (gpc_key)~0ul;
#else
    return ~flip;
#endif
}

/* Each item of a squad gives a digit, and gets the next rank for it, in the order of the items. The
 * low half of a counter is that rank. In the high half, the items that have the digit find each
 * other. */
GPC_INLINE uint gpc_take_rank(local uint *counters, uint digit)
{
    uint own = 0x10000u << get_local_id(0) % GPC_SQUAD;
    atomic_or(counters + digit, own);
    gpc_squad_barrier();
    uint counter = counters[digit];
    uint rank = (counter & 0xFFFF) + popcount(counter & (own - 0x10000));
    gpc_squad_barrier();
    if (counter - own < own)
        counters[digit] = rank + 1;
    gpc_squad_barrier();
    return rank;
}

/* One pass over one tile. */
typedef struct {
    global gpc_key *to; /* NULL if the keys are not wanted */
    global const gpc_key *from;
    global gpc_value *values_to;
    global const gpc_value *values_from;
    ulong first;
    uint size, rows;
    uint pass;
    gpc_key flip;
} gpc_tile;

#define gpc_each_row(row, tile) GPC_EACH(row, GPC_ROWS) if (row < (tile).rows)
#define gpc_squad() ((uint)get_local_id(0) / GPC_SQUAD)

/* Where in the tile this item's key of a row is. */
#define gpc_read_at(row, tile)                                                                     \
    ((gpc_squad() * (tile).rows + (row)) * GPC_SQUAD + (uint)get_local_id(0) % GPC_SQUAD)

GPC_INLINE void gpc_read_keys(gpc_tile tile, gpc_key *keys)
{
    global const gpc_key *from = tile.from + tile.first + gpc_read_at(0, tile);
    if (tile.size == GPC_TILE) {
        GPC_EACH(row, GPC_ROWS)
            keys[row] = from[row * GPC_SQUAD];
    } else {
        gpc_each_row(row, tile)
            keys[row] = gpc_read_at(row, tile) < tile.size ? from[row * GPC_SQUAD]
                                                           : gpc_last_key(tile.flip);
    }
}

/* Leaves each counter at the first rank for its squad and digit. Item d gets how many keys have the
 * digit d, and in `first_rank` how many have a lower one. */
GPC_INLINE uint gpc_count_tile(local gpc_sorter *sorter, gpc_tile tile, const gpc_key *keys,
                               uint *first_rank)
{
    uint own = get_local_id(0), total = 0;
    for (uint i = own; i < GPC_SQUADS * (GPC_DIGITS + 1); i += GPC_GROUP)
        ((local uint *)sorter->counters)[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    gpc_each_row(row, tile)
        atomic_inc(&sorter->counters[gpc_squad()][gpc_digit(keys[row], tile.flip, tile.pass)]);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (own < GPC_DIGITS)
        GPC_EACH(squad, GPC_SQUADS)
            total += sorter->counters[squad][own];
    uint rank = *first_rank = (uint)gpc_scan_group(&sorter->exchange, total).before;
    if (own < GPC_DIGITS)
        GPC_EACH(squad, GPC_SQUADS) {
            uint keys_of_squad = sorter->counters[squad][own];
            sorter->counters[squad][own] = rank;
            rank += keys_of_squad;
        }
    barrier(CLK_LOCAL_MEM_FENCE);
    return total;
}

GPC_INLINE void gpc_rank_tile(local gpc_sorter *sorter, gpc_tile tile, const gpc_key *keys,
                              uint *ranks, local ulong *stage)
{
    local uint *counters = sorter->counters[gpc_squad()];
    gpc_each_row(row, tile) {
        ranks[row] = gpc_take_rank(counters, gpc_digit(keys[row], tile.flip, tile.pass));
        ((local gpc_key *)stage)[ranks[row]] = keys[row];
    }
}

#if GPC_ONE_TILE
/* One group sorts at most a tile, in one launch. The keys stay in the group between passes, and
 * take along the positions from which their values are fetched at the end. */
GPC_SORT_KERNEL(gpc_sort)
{
    local gpc_sorter sorter;
    local ushort *staged_origins = (local ushort *)(stage + GPC_TILE * GPC_FROM_SIZE / 8);
    uint rows = ((uint)count + GPC_GROUP - 1) / GPC_GROUP;
    gpc_tile tile = {to, from, values_to, values_from, 0, (uint)count, rows, 0, (gpc_key)flip};
    gpc_key keys[GPC_ROWS];
    uint origins[GPC_ROWS], ranks[GPC_ROWS], first_rank;
    gpc_read_keys(tile, keys);
    GPC_EACH(row, GPC_ROWS)
        origins[row] = gpc_read_at(row, tile);
    for (; tile.pass < GPC_FROM_SIZE; tile.pass++) {
        gpc_count_tile(&sorter, tile, keys, &first_rank);
        gpc_rank_tile(&sorter, tile, keys, ranks, stage);
        gpc_each_row(row, tile)
            if (GPC_VALUE_WORDS)
                staged_origins[ranks[row]] = (ushort)origins[row];
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        gpc_each_row(row, tile) {
            keys[row] = ((local gpc_key *)stage)[gpc_read_at(row, tile)];
            if (GPC_VALUE_WORDS)
                origins[row] = staged_origins[gpc_read_at(row, tile)];
        }
    }

    gpc_each_row(row, tile)
        if (to && gpc_read_at(row, tile) < tile.size)
            to[gpc_read_at(row, tile)] = keys[row];
#if GPC_VALUE_WORDS
    for (uint word = 0; word < GPC_VALUE_WORDS; word++) {
        gpc_word words[GPC_ROWS];
        gpc_each_row(row, tile)
            words[row] = gpc_word_at(values_from, min(origins[row], tile.size - 1), word);
        barrier(CLK_GLOBAL_MEM_FENCE);
        gpc_each_row(row, tile)
            if (gpc_read_at(row, tile) < tile.size)
                values_to[gpc_read_at(row, tile)].words[word] = words[row];
    }
#endif
}
#else
#include "gpc_sort_passes.cl"
#endif
