/* The sort of more than a tile on a GPU, with a launch for each pass.
 *
 * A group writes its keys of each digit out together, and for that has to know how many keys with
 * the digit are in earlier tiles. In a single pass, each group posts its counts and adds up those
 * of the groups before it. Otherwise a launch counts the digits of each part beforehand, and
 * another scans the counts. */

/* Keys of one byte take a second pass to be sorted in place, in which every digit is 0. */
#define GPC_PASSES (GPC_FROM_SIZE > 1 ? GPC_FROM_SIZE : 2)

/* The rank in the tile that this item writes out for a row. */
#define gpc_written_at(row) ((row)*GPC_GROUP + (uint)get_local_id(0))

GPC_INLINE void gpc_read_words(gpc_tile tile, uint word, gpc_word *words)
{
#if GPC_VALUE_WORDS
    if (tile.size == GPC_TILE && tile.values_from) {
        global const gpc_value *from = tile.values_from + tile.first + gpc_read_at(0, tile);
        GPC_EACH(row, GPC_ROWS)
            words[row] = from[row * GPC_SQUAD].words[word];
    } else {
        GPC_EACH(row, GPC_ROWS)
            words[row] = gpc_word_at(tile.values_from,
                                     tile.first + min(gpc_read_at(row, tile), tile.size - 1), word);
    }
#endif
}

/* Item d gives the `shift` for the digit d. The values follow the keys through the stage a word at
 * a time, and `words` starts with the first. */
GPC_INLINE void gpc_write_tile(local gpc_sorter *sorter, gpc_tile tile, const uint *ranks,
                               gpc_word *words, gpc_index shift, local ulong *stage)
{
    if (get_local_id(0) < GPC_DIGITS)
        sorter->shifts[get_local_id(0)] = shift;
    barrier(CLK_LOCAL_MEM_FENCE);
    gpc_index places[GPC_ROWS];
    GPC_EACH(row, GPC_ROWS) {
        gpc_key key = ((local gpc_key *)stage)[gpc_written_at(row)];
        places[row] = sorter->shifts[gpc_digit(key, tile.flip, tile.pass)] + gpc_written_at(row);
        if (gpc_written_at(row) < tile.size && (!GPC_VALUE_WORDS || tile.to))
            tile.to[places[row]] = key;
    }
#if GPC_VALUE_WORDS
    for (uint word = 0; word < GPC_VALUE_WORDS; word++) {
        if (word > 0)
            gpc_read_words(tile, word, words);
        barrier(CLK_LOCAL_MEM_FENCE);
        GPC_EACH(row, GPC_ROWS)
            ((local gpc_word *)stage)[ranks[row]] = words[row];
        barrier(CLK_LOCAL_MEM_FENCE);
        GPC_EACH(row, GPC_ROWS)
            if (gpc_written_at(row) < tile.size)
                tile.values_to[places[row]].words[word] =
                    ((local gpc_word *)stage)[gpc_written_at(row)];
    }
#endif
}

/* Counts the digits of keys for `passes` passes from `pass` on. */
GPC_INLINE void gpc_count_digits(local uint *counts, global const gpc_key *from, ulong first,
                                 ulong end, gpc_key flip, uint pass, uint passes)
{
    for (uint i = get_local_id(0); i < passes * GPC_DIGITS; i += GPC_GROUP)
        counts[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    ulong i = first + get_local_id(0);
    for (; i + 7 * GPC_GROUP < end; i += 8 * GPC_GROUP) {
        gpc_key keys[8];
        GPC_EACH(row, 8)
            keys[row] = from[i + row * GPC_GROUP];
        GPC_EACH(row, 8)
            GPC_EACH(k, passes)
                atomic_inc(counts + k * GPC_DIGITS + gpc_digit(keys[row], flip, pass + k));
    }
    for (; i < end; i += GPC_GROUP)
        GPC_EACH(k, passes)
            atomic_inc(counts + k * GPC_DIGITS + gpc_digit(from[i], flip, pass + k));
    barrier(CLK_LOCAL_MEM_FENCE);
}

#if GPC_METHOD == GPC_SINGLE_PASS
/* The scratch memory has each pass's totals and its counter of tickets. Two sets of posts follow,
 * of which each pass uses one and clears the other. A post is a count, with a mark that says
 * whether it is for one tile, or is the place of the digit's next key after that tile. */
#define gpc_totals(pass) (scratch + (pass)*GPC_DIGITS)
#define gpc_tickets(pass) ((global uint *)(scratch + GPC_PASSES * GPC_DIGITS + (pass)))
#define gpc_posts(pass) (scratch + GPC_SORT_HEAD + (pass) % 2 * (ulong)parts * GPC_DIGITS)
#define GPC_PLACE ((gpc_index)1 << (8 * sizeof(gpc_index) - 1))
#define GPC_COUNT (GPC_PLACE >> 1)

#if GPC_WIDE
typedef atomic_ulong gpc_atomic_index;
#else
typedef atomic_uint gpc_atomic_index;
#endif

GPC_INLINE void gpc_post(global gpc_index *post, gpc_index value)
{
    atomic_store_explicit((global gpc_atomic_index *)post, value, memory_order_relaxed,
                          memory_scope_device);
}

/* Adds up a digit's posts for the tiles before this one, back to one that is a place. The first
 * tile's always is. Several are read at a time, since each read takes long. */
GPC_INLINE gpc_index gpc_look_back(global gpc_index *posts, uint tile)
{
    for (gpc_index place = 0;;) {
        gpc_index seen[GPC_RUN];
        GPC_EACH(k, GPC_RUN)
            seen[k] = atomic_load_explicit(
                (global gpc_atomic_index *)posts + (ulong)(max(tile, k + 1) - k - 1) * GPC_DIGITS,
                memory_order_relaxed, memory_scope_device);
        GPC_EACH(k, GPC_RUN) {
            if (!seen[k])
                break;
            place += seen[k] & (GPC_COUNT - 1);
            if (seen[k] & GPC_PLACE)
                return place;
            tile--;
        }
    }
}

GPC_SORT_KERNEL(gpc_sort_prepare)
{
    gpc_clear_words((global uint *)scratch, GPC_SORT_HEAD * (sizeof(gpc_index) / 4));
}

/* Counts the digits of all passes at once. Here `span` is each group's share. */
GPC_SORT_KERNEL(gpc_sort_count)
{
    local uint counts[GPC_PASSES * GPC_DIGITS];
    gpc_clear_words((global uint *)gpc_posts(0),
                    (ulong)parts * GPC_DIGITS * (sizeof(gpc_index) / 4));
    ulong first = get_group_id(0) * span;
    gpc_count_digits(counts, from, first, min(first + span, count), (gpc_key)flip, 0, GPC_PASSES);
    for (uint i = get_local_id(0); i < GPC_PASSES * GPC_DIGITS; i += GPC_GROUP)
        if (counts[i])
            atomic_fetch_add_explicit((global gpc_atomic_index *)gpc_totals(0) + i, counts[i],
                                      memory_order_relaxed, memory_scope_device);
}

/* A part is one tile. */
GPC_SORT_KERNEL(gpc_sort)
{
    local gpc_sorter sorter;
    local uint ticket;
    uint part = gpc_take_ticket(gpc_tickets(pass), &ticket), own = get_local_id(0);
    ulong first = (ulong)part * GPC_TILE;
    uint size = (uint)min(count - first, (ulong)GPC_TILE);
    gpc_tile tile = {to, from, values_to, values_from, first, size, GPC_ROWS, pass, (gpc_key)flip};
    gpc_key keys[GPC_ROWS];
    gpc_word words[GPC_ROWS];
    uint ranks[GPC_ROWS], first_rank;
    gpc_read_keys(tile, keys);
    uint total = gpc_count_tile(&sorter, tile, keys, &first_rank);

    ulong post = (ulong)part * GPC_DIGITS + own;
    gpc_index place = 0;
    if (part == 0)
        place =
            gpc_scan_group(&sorter.exchange, own < GPC_DIGITS ? gpc_totals(pass)[own] : 0).before;
    if (own < GPC_DIGITS) {
        gpc_post(gpc_posts(pass) + post, (part ? GPC_COUNT : GPC_PLACE) | (place + total));
        gpc_posts(pass + 1)[post] = 0;
    }
    gpc_rank_tile(&sorter, tile, keys, ranks, stage);
    gpc_read_words(tile, 0, words);
    if (own < GPC_DIGITS && part > 0) {
        place = gpc_look_back(gpc_posts(pass) + own, part);
        gpc_post(gpc_posts(pass) + post, GPC_PLACE | (place + total));
    }
    gpc_write_tile(&sorter, tile, ranks, words, place - first_rank, stage);
}

#else
/* The scratch memory has each digit's total, and then for each digit a count from each part. */
#define gpc_counts_of(digit) (scratch + GPC_SORT_HEAD + (digit)*parts)

GPC_SORT_KERNEL(gpc_sort_count)
{
    local uint counts[GPC_DIGITS];
    ulong first = get_group_id(0) * span;
    gpc_count_digits(counts, from, first, min(first + span, count), (gpc_key)flip, pass, 1);
    if (get_local_id(0) < GPC_DIGITS)
        gpc_counts_of(get_local_id(0))[get_group_id(0)] = counts[get_local_id(0)];
}

/* A group for each digit replaces its counts by their exclusive scan. */
GPC_SORT_KERNEL(gpc_sort_prepare)
{
    GPC_DECLARE_EXCHANGE;
    global gpc_index *counts = gpc_counts_of(get_group_id(0));
    gpc_index total = 0;
    for (uint first = 0; first < parts; first += GPC_GROUP) {
        uint part = first + get_local_id(0);
        gpc_scanned scanned = gpc_scan_group(&exchange, part < parts ? counts[part] : 0);
        if (part < parts)
            counts[part] = total + scanned.before;
        total += scanned.total;
    }
    if (get_local_id(0) == 0)
        scratch[get_group_id(0)] = total;
}

GPC_SORT_KERNEL(gpc_sort)
{
    local gpc_sorter sorter;
    uint part = get_group_id(0), own = get_local_id(0);
    gpc_index place = gpc_scan_group(&sorter.exchange, own < GPC_DIGITS ? scratch[own] : 0).before;
    if (own < GPC_DIGITS)
        place += gpc_counts_of(own)[part];
    ulong end = min((part + 1) * span, count);
    for (ulong first = part * span; first < end; first += GPC_TILE) {
        uint size = (uint)min(end - first, (ulong)GPC_TILE);
        gpc_tile tile =
            {to, from, values_to, values_from, first, size, GPC_ROWS, pass, (gpc_key)flip};
        gpc_key keys[GPC_ROWS];
        gpc_word words[GPC_ROWS];
        uint ranks[GPC_ROWS], first_rank;
        gpc_read_keys(tile, keys);
        uint total = gpc_count_tile(&sorter, tile, keys, &first_rank);
        gpc_rank_tile(&sorter, tile, keys, ranks, stage);
        gpc_read_words(tile, 0, words);
        gpc_write_tile(&sorter, tile, ranks, words, place - first_rank, stage);
        place += total;
    }
}
#endif
