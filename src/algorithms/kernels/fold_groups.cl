/* Reduce, scan and select for a GPU. A group works through its part a tile at a time.
 *
 * Each team has a stretch of the tile, as GPC_ROWS rows in which each item has a run of GPC_RUN
 * elements. So a row is one wide access to memory, and the elements can still be folded in order.
 * Which item gets an element depends only on its position, and not on its address. */
#include "gpc_teams.cl"

#define GPC_ROW (GPC_TEAM * GPC_RUN)
#define GPC_TILE (GPC_GROUP * GPC_RUN * GPC_ROWS)

/* The position of this item's first element of a tile. */
#define gpc_first_in(tile) ((tile) + (gpc_team() * GPC_ROWS * GPC_ROW + gpc_lane() * GPC_RUN))

typedef struct {
    gpc_term at[GPC_RUN];
} gpc_term_run;

/* `whole` is a constant, which says that the run is aligned and before `end`. */
GPC_INLINE gpc_term_run gpc_read_terms(bool whole, ulong first, ulong end, GPC_INPUT_PARAMS)
{
    gpc_term_run terms;
    if (whole) {
        gpc_stored_run run = gpc_read_run(from, first);
        GPC_EACH(k, GPC_RUN)
            terms.at[k] = gpc_term_of(run.at[k], first + k);
        return terms;
    }
    GPC_EACH(k, GPC_RUN) {
        terms.at[k] = gpc_identity();
        if (first + k < end)
            terms.at[k] = gpc_term_of(GPC_STORED(first + k), first + k);
    }
    return terms;
}

GPC_INLINE gpc_term gpc_total_of_run(gpc_term_run terms)
{
    gpc_term total = terms.at[0];
    GPC_EACH(k, GPC_RUN - 1)
        total = gpc_combine(total, terms.at[k + 1]);
    return total;
}

/* Replaces the total of each of this item's runs by the fold of all before that run in the tile.
 * Gives the tile's total. */
GPC_INLINE gpc_term gpc_scan_tile(local gpc_exchange *exchange, gpc_term *runs)
{
    gpc_term team_total = gpc_identity();
    GPC_EACH(row, GPC_ROWS) {
        gpc_scanned in_row = gpc_scan_team(exchange, runs[row]);
        runs[row] = gpc_combine(team_total, in_row.before);
        team_total = gpc_combine(team_total, in_row.total);
    }
    gpc_scanned teams = gpc_scan_teams(exchange, team_total);
    GPC_EACH(row, GPC_ROWS)
        runs[row] = gpc_combine(teams.before, runs[row]);
    return teams.total;
}

GPC_INLINE gpc_term gpc_total_of_part(local gpc_exchange *exchange, ulong tile, ulong end,
                                      GPC_INPUT_PARAMS)
{
    gpc_term total = gpc_identity();
    for (; tile < end; tile += GPC_TILE) {
        ulong first = gpc_first_in(tile);
        gpc_term runs[GPC_ROWS];
        if (tile + GPC_TILE <= end && (size_t)from % GPC_FROM_BLOCK == 0) {
            GPC_EACH(row, GPC_ROWS)
                runs[row] =
                    gpc_total_of_run(gpc_read_terms(true, first + row * GPC_ROW, end, GPC_INPUT));
        } else {
            GPC_EACH(row, GPC_ROWS)
                runs[row] =
                    gpc_total_of_run(gpc_read_terms(false, first + row * GPC_ROW, end, GPC_INPUT));
        }
#if GPC_COMMUTES
        GPC_EACH(row, GPC_ROWS)
            total = gpc_combine(total, runs[row]);
#else
        total = gpc_combine(total, gpc_scan_tile(exchange, runs));
#endif
    }
#if GPC_COMMUTES
    total = gpc_scan_group(exchange, total).total;
#endif
    return total;
}

GPC_INLINE gpc_term gpc_total_of_terms(local gpc_exchange *exchange, global const gpc_term *terms,
                                       uint count)
{
    uint each = (count + GPC_GROUP - 1) / GPC_GROUP, first = (uint)get_local_id(0) * each;
    gpc_term total = gpc_identity();
    for (uint i = first; i < min(first + each, count); i++)
        total = gpc_combine(total, terms[i]);
    return gpc_scan_group(exchange, total).total;
}

#if GPC_JOB == GPC_SCAN || GPC_JOB == GPC_SELECT

typedef GPC_BLOCK_OF(GPC_TO_BLOCK) gpc_to_block;
typedef GPC_RUN_OF(gpc_result, GPC_TO_BLOCK) gpc_result_run;

#if GPC_JOB == GPC_SCAN
/* `before` is the fold of all that comes before the run. */
GPC_INLINE void gpc_write_run(bool whole, global gpc_result *to, ulong first, ulong end,
                              gpc_term_run terms, gpc_term before, uint flags)
{
    gpc_result_run results;
    GPC_EACH(k, GPC_RUN) {
        gpc_term result = gpc_from_nothing(before);
        before = gpc_combine(before, terms.at[k]);
        if (!(flags & GPC_EXCLUSIVE))
            result = before;
        results.at[k] = gpc_pack(result);
    }
    if (whole) {
        GPC_EACH(k, sizeof results / GPC_TO_BLOCK)
            ((global gpc_to_block *)(to + first))[k] = results.blocks[k];
        return;
    }
    GPC_EACH(k, GPC_RUN)
        if (first + k < end)
            to[first + k] = results.at[k];
}
#endif

#if GPC_METHOD == GPC_SINGLE_PASS
#include "gpc_look_back.cl"

/* The scratch memory is the counter of tickets, in a slot of its own, and then the posts. */
GPC_FOLD_KERNEL(gpc_prepare)
{
    gpc_clear_words(scratch, 2 * (1 + (ulong)GPC_NODES(parts) * GPC_TERM_WORDS));
}
#endif

/* In a single pass, a part is one tile unless it is the only part. */
GPC_FOLD_KERNEL(gpc_scan)
{
    GPC_DECLARE_EXCHANGE;
#if GPC_METHOD == GPC_SINGLE_PASS
    local uint ticket;
    uint part = parts > 1 ? gpc_take_ticket(scratch, &ticket) : 0;
    gpc_term carry = gpc_identity();
#else
    uint part = get_group_id(0);
    gpc_term carry = gpc_total_of_terms(&exchange, (global const gpc_term *)scratch, part);
#endif
    ulong end = min((part + 1) * span, count);
    for (ulong tile = part * span; tile < end; tile += GPC_TILE) {
        ulong first = gpc_first_in(tile);
        bool whole = tile + GPC_TILE <= end && (size_t)from % GPC_FROM_BLOCK == 0 &&
                     (size_t)to % GPC_TO_BLOCK == 0;
        gpc_term_run terms[GPC_ROWS];
        if (whole) {
            GPC_EACH(row, GPC_ROWS)
                terms[row] = gpc_read_terms(true, first + row * GPC_ROW, end, GPC_INPUT);
        } else {
            GPC_EACH(row, GPC_ROWS)
                terms[row] = gpc_read_terms(false, first + row * GPC_ROW, end, GPC_INPUT);
        }
#if GPC_JOB == GPC_SELECT
        gpc_result_run selected[GPC_ROWS];
        GPC_EACH(row, GPC_ROWS)
            GPC_EACH(k, GPC_RUN)
                if (terms[row].at[k])
                    selected[row].at[k] = gpc_selected(first + row * GPC_ROW + k);
#endif

        gpc_term runs[GPC_ROWS];
        GPC_EACH(row, GPC_ROWS)
            runs[row] = gpc_total_of_run(terms[row]);
        gpc_term total = gpc_scan_tile(&exchange, runs);
#if GPC_METHOD == GPC_SINGLE_PASS
        if (parts > 1)
            carry = gpc_look_back(&exchange, (global ulong *)scratch + 1, parts, part, total);
#endif

#if GPC_JOB == GPC_SCAN
        if (whole) {
            GPC_EACH(row, GPC_ROWS)
                gpc_write_run(true, to, first + row * GPC_ROW, end, terms[row],
                              gpc_combine(carry, runs[row]), flags);
        } else {
            GPC_EACH(row, GPC_ROWS)
                gpc_write_run(false, to, first + row * GPC_ROW, end, terms[row],
                              gpc_combine(carry, runs[row]), flags);
        }
#else
        GPC_EACH(row, GPC_ROWS)
            GPC_EACH(k, GPC_RUN)
                if (terms[row].at[k])
                    to[carry + runs[row]++] = selected[row].at[k];
#endif
        carry = gpc_combine(carry, total);
    }
#if GPC_JOB == GPC_SELECT
    if (part == parts - 1 && get_local_id(0) == 0)
        gpc_write_tally(tally, flags, carry);
#endif
}
#endif
