/* The sort for a CPU, where a group is one item.
 *
 * A pass over all of memory for each byte would be slow. So one pass deals the keys into buckets of
 * about equal size, whose bounds come from a sample. Each bucket is then sorted in the cache, by
 * only as many of its highest varying bits as will tell most keys apart. The few that still tie are
 * put in order by insertion, or if they are many by their next bits. */

/* Every kernel takes the same arguments. The keys are divided into `parts` of `span` each, and are
 * dealt into `buckets`. */
#define GPC_SORT_KERNEL(name)                                                                      \
    GPC_KERNEL name(global gpc_key *to, global gpc_key *from, global gpc_value *values_to,         \
                    global gpc_value *values_from, global gpc_key *spare,                          \
                    global gpc_value *spare_values, global gpc_index *scratch, ulong count,        \
                    ulong span, uint parts, uint buckets, ulong flip)

#define GPC_FEW_KEYS 24
#define GPC_DIGIT_BITS 11

typedef struct {
    global gpc_key *keys;
    global gpc_value *values;
} gpc_pairs;

/* Keys are taken a block at a time: first their digits, which a compiler can vectorise, then their
 * places, and then the moves. In one loop, each read would wait for the address of the last
 * write. */
#define GPC_BLOCK 256
#define gpc_each_block(block, size, first, end)                                                    \
    for (ulong block = (first), size; size = min((end)-block, (ulong)GPC_BLOCK), size > 0;         \
         block += size)
#define gpc_each_key(k, size) for (ulong k = 0; k < (size); k++)

/* Moves each pair of a block to the next place for its digit. */
GPC_INLINE void gpc_scatter(gpc_pairs to, gpc_pairs from, ulong block, ulong size,
                            const uint *digits, gpc_index *next)
{
    gpc_index places[GPC_BLOCK];
    gpc_each_key(k, size)
        places[k] = next[digits[k]]++;
    gpc_each_key(k, size)
        to.keys[places[k]] = from.keys[block + k];
#if GPC_VALUE_WORDS
    gpc_each_key(k, size)
        for (uint word = 0; word < GPC_VALUE_WORDS; word++)
            to.values[places[k]].words[word] = gpc_word_at(from.values, block + k, word);
#endif
}

GPC_INLINE uint gpc_bit_length(ulong number)
{
    return 64 - (uint)clz(number);
}

/* Moves the pair at `i` down to its place among those from `first` on. */
GPC_INLINE void gpc_insert(gpc_pairs pairs, ulong first, ulong i, gpc_key flip)
{
    gpc_key key = pairs.keys[i], ordered = gpc_ordered(key, flip);
#if GPC_VALUE_WORDS
    gpc_value value = pairs.values[i];
#endif
    for (; i > first && gpc_ordered(pairs.keys[i - 1], flip) > ordered; i--) {
        pairs.keys[i] = pairs.keys[i - 1];
#if GPC_VALUE_WORDS
        pairs.values[i] = pairs.values[i - 1];
#endif
    }
    pairs.keys[i] = key;
#if GPC_VALUE_WORDS
    pairs.values[i] = value;
#endif
}

/* A stretch of pairs that is sorted by (ordered key - least) >> shift. */
typedef struct {
    ulong first, end;
    gpc_key least;
    uint shift;
} gpc_stretch;

GPC_INLINE uint gpc_prefix(gpc_key key, gpc_stretch stretch, gpc_key flip)
{
    return (uint)((gpc_key)(gpc_ordered(key, flip) - stretch.least) >> stretch.shift);
}

/* Sorts the pairs from `first` to `end` by their highest varying bits, in two passes. */
GPC_INLINE gpc_stretch gpc_sort_roughly(gpc_pairs pairs, gpc_pairs spare, ulong first, ulong end,
                                        gpc_key flip)
{
    gpc_key least = (gpc_key)~0ul, most = 0;
    for (ulong i = first; i < end; i++) {
        gpc_key ordered = gpc_ordered(pairs.keys[i], flip);
        least = ordered < least ? ordered : least;
        most = ordered > most ? ordered : most;
    }
    gpc_stretch stretch = {first, end, least, 0};
    if (most <= least)
        return stretch;
    uint varying = gpc_bit_length(most - least);
    uint bits = min(min(varying + 1, gpc_bit_length(end - first) + 8) / 2, (uint)GPC_DIGIT_BITS);
    stretch.shift = max(varying, 2 * bits) - 2 * bits;

    gpc_index low[1 << GPC_DIGIT_BITS], high[1 << GPC_DIGIT_BITS];
    uint mask = (1 << bits) - 1, digits[GPC_BLOCK];
    for (ulong digit = 0; digit <= mask; digit++)
        low[digit] = high[digit] = 0;
    gpc_each_block(block, size, first, end) {
        gpc_each_key(k, size)
            digits[k] = gpc_prefix(pairs.keys[block + k], stretch, flip);
        gpc_each_key(k, size) {
            low[digits[k] & mask]++;
            high[digits[k] >> bits]++;
        }
    }
    gpc_index low_place = (gpc_index)first, high_place = (gpc_index)first;
    for (ulong digit = 0; digit <= mask; digit++) {
        gpc_index lows = low[digit], highs = high[digit];
        low[digit] = low_place;
        high[digit] = high_place;
        low_place += lows;
        high_place += highs;
    }
    gpc_each_block(block, size, first, end) {
        gpc_each_key(k, size)
            digits[k] = gpc_prefix(pairs.keys[block + k], stretch, flip) & mask;
        gpc_scatter(spare, pairs, block, size, digits, low);
    }
    gpc_each_block(block, size, first, end) {
        gpc_each_key(k, size)
            digits[k] = gpc_prefix(spare.keys[block + k], stretch, flip) >> bits;
        gpc_scatter(pairs, spare, block, size, digits, high);
    }
    return stretch;
}

/* The first position from `i` on whose key belongs before the one before it, or else `end`. */
GPC_INLINE ulong gpc_find_descent(global const gpc_key *keys, ulong i, ulong end, gpc_key flip)
{
    for (; i + 32 <= end; i += 32) {
        uint descents = 0;
#pragma nounroll
        for (ulong k = 0; k < 32; k++)
            descents |= (uint)(gpc_ordered(keys[i + k - 1], flip) > gpc_ordered(keys[i + k], flip))
                << (uint)k;
        if (descents)
            return i + gpc_bit_length(descents & -descents) - 1;
    }
    while (i < end && gpc_ordered(keys[i - 1], flip) <= gpc_ordered(keys[i], flip))
        i++;
    return i;
}

/* Puts short runs of ties in order, from the start of the stretch. It stops after the first long
 * run that is out of order, gives where that starts, and leaves the rest in `stretch`. If there is
 * none, it gives the stretch's end. */
GPC_INLINE ulong gpc_settle_ties(gpc_pairs pairs, gpc_stretch *stretch, gpc_key flip)
{
    gpc_stretch rest = *stretch;
    global gpc_key *keys = pairs.keys;
    for (ulong i = rest.first + 1; rest.shift > 0;) {
        i = gpc_find_descent(keys, i, rest.end, flip);
        if (i >= rest.end)
            break;
        ulong prefix = gpc_prefix(keys[i], rest, flip), first = i - 1, end = i + 1;
        while (first > rest.first && gpc_prefix(keys[first - 1], rest, flip) == prefix)
            first--;
        while (end < rest.end && gpc_prefix(keys[end], rest, flip) == prefix)
            end++;
        if (end - first > GPC_FEW_KEYS) {
            stretch->first = end;
            return first;
        }
        for (; i < end; i++)
            gpc_insert(pairs, first, i, flip);
    }
    stretch->first = rest.end;
    return rest.end;
}

static void gpc_sort_in_cache(gpc_pairs pairs, gpc_pairs spare, ulong first, ulong end,
                              gpc_key flip)
{
    /* Each level takes at least 8 bits. */
    gpc_stretch levels[GPC_FROM_SIZE + 1];
    uint depth = 0;
    do {
        if (first < end)
            levels[depth++] = gpc_sort_roughly(pairs, spare, first, end, flip);
        first = gpc_settle_ties(pairs, &levels[depth - 1], flip);
        end = levels[depth - 1].first;
        depth -= first == end;
    } while (depth > 0);
}

GPC_INLINE void gpc_copy_pairs(gpc_pairs to, gpc_pairs from, ulong first, ulong end)
{
    for (ulong i = first; to.keys != from.keys && i < end; i++)
        to.keys[i] = from.keys[i];
#if GPC_VALUE_WORDS
    for (ulong i = first; to.values != from.values && i < end; i++)
        for (uint word = 0; word < GPC_VALUE_WORDS; word++)
            to.values[i].words[word] = gpc_word_at(from.values, i, word);
#endif
}

/* The range of the sampled keys is cut into GPC_CELLS, and a table gives each cell's bucket. The
 * scratch memory has this, and then each part's place in each bucket. */
typedef struct {
    ulong least, shift;
    ushort buckets[GPC_CELLS];
} gpc_dealer;

#define gpc_places_of(part)                                                                        \
    ((global gpc_index *)((global gpc_dealer *)scratch + 1) + (ulong)(part)*buckets)

GPC_INLINE uint gpc_cell(gpc_key key, gpc_key flip, gpc_key least, uint shift)
{
    gpc_key ordered = gpc_ordered(key, flip);
    gpc_key cell = (ordered > least ? ordered - least : 0) >> shift;
    return cell < GPC_CELLS - 1 ? (uint)cell : GPC_CELLS - 1;
}

GPC_INLINE void gpc_find_buckets(uint *buckets, global const gpc_dealer *dealer,
                                 global const gpc_key *keys, ulong size, gpc_key flip)
{
    gpc_each_key(k, size)
        buckets[k] = gpc_cell(keys[k], flip, (gpc_key)dealer->least, (uint)dealer->shift);
    gpc_each_key(k, size)
        buckets[k] = dealer->buckets[buckets[k]];
}

/* One key from each of `samples` equal stretches, at a place that follows no pattern of theirs. */
GPC_INLINE gpc_key gpc_sample(global const gpc_key *from, ulong count, uint samples, uint i)
{
    ulong stride = count / samples;
    return from[i * stride + mul_hi(i * 0x9E3779B97F4A7C15ul, stride)];
}

GPC_SORT_KERNEL(gpc_sort_sample)
{
    global gpc_dealer *dealer = (global gpc_dealer *)scratch;
    uint samples = GPC_SAMPLES * buckets;
    ulong least = ~0ul, most = 0;
    for (uint i = 0; i < samples; i++) {
        ulong ordered = gpc_ordered(gpc_sample(from, count, samples, i), (gpc_key)flip);
        least = min(least, ordered);
        most = max(most, ordered);
    }
    uint shift = gpc_bit_length((most - least) / GPC_CELLS);
    dealer->least = least;
    dealer->shift = shift;
    for (uint cell = 0; cell < GPC_CELLS; cell++)
        dealer->buckets[cell] = 0;
    for (uint i = 0; i < samples; i++)
        dealer->buckets[gpc_cell(gpc_sample(from, count, samples, i), (gpc_key)flip, (gpc_key)least,
                                 shift)]++;
    for (uint cell = 0, before = 0; cell < GPC_CELLS; cell++) {
        uint in_cell = dealer->buckets[cell];
        dealer->buckets[cell] = (ushort)min(before / GPC_SAMPLES, buckets - 1);
        before += in_cell;
    }
}

GPC_SORT_KERNEL(gpc_sort_count)
{
    ulong part = get_group_id(0);
    uint digits[GPC_BLOCK];
    gpc_index counts[GPC_BUCKETS];
    for (uint bucket = 0; bucket < buckets; bucket++)
        counts[bucket] = 0;
    gpc_each_block(block, size, part * span, min((part + 1) * span, count)) {
        gpc_find_buckets(digits, (global gpc_dealer *)scratch, from + block, size, (gpc_key)flip);
        gpc_each_key(k, size)
            counts[digits[k]]++;
    }
    for (uint bucket = 0; bucket < buckets; bucket++)
        gpc_places_of(part)[bucket] = counts[bucket];
}

GPC_SORT_KERNEL(gpc_sort_prepare)
{
    gpc_index place = 0;
    for (uint bucket = 0; bucket < buckets; bucket++) {
        for (uint part = 0; part < parts; part++) {
            gpc_index keys = gpc_places_of(part)[bucket];
            gpc_places_of(part)[bucket] = place;
            place += keys;
        }
    }
}

GPC_SORT_KERNEL(gpc_sort_deal)
{
    ulong part = get_group_id(0);
    uint digits[GPC_BLOCK];
    gpc_index places[GPC_BUCKETS];
    for (uint bucket = 0; bucket < buckets; bucket++)
        places[bucket] = gpc_places_of(part)[bucket];
    gpc_pairs given = {from, values_from}, dealt = {spare, spare_values};
    gpc_each_block(block, size, part * span, min((part + 1) * span, count)) {
        gpc_find_buckets(digits, (global gpc_dealer *)scratch, from + block, size, (gpc_key)flip);
        gpc_scatter(dealt, given, block, size, digits, places);
    }
}

/* A group for each bucket. If there is only one, nothing has been dealt. */
GPC_SORT_KERNEL(gpc_sort)
{
    gpc_pairs result = {to, values_to}, given = {from, values_from}, dealt = {spare, spare_values};
    uint bucket = get_group_id(0);
    ulong first = bucket > 0 ? gpc_places_of(0)[bucket] : 0;
    ulong end = bucket + 1 < buckets ? gpc_places_of(0)[bucket + 1] : count;
    if (first == end)
        return;
    if (buckets > 1)
        given = dealt;
    gpc_copy_pairs(result, given, first, end);
    gpc_sort_in_cache(result, dealt, first, end, (gpc_key)flip);
}
