/* Scanning one gpc_term from each item of a group, in order.
 *
 * A group is divided into teams of GPC_TEAM items. Where the size of a sub-group is known, a team
 * is a sub-group and passes terms by shuffles. Elsewhere it passes them through local memory, so
 * all the items of the group have to make each call together. */

#define GPC_TEAMS (GPC_GROUP / GPC_TEAM)
#define gpc_team() ((uint)get_local_id(0) / GPC_TEAM)
#define gpc_lane() ((uint)get_local_id(0) % GPC_TEAM)

typedef struct {
    gpc_term teams[GPC_TEAMS];
#if !GPC_SUB_GROUPS
    gpc_term items[GPC_GROUP];
#endif
} gpc_exchange;

#define GPC_DECLARE_EXCHANGE local gpc_exchange exchange
#define GPC_EXCHANGE (&exchange)

#define GPC_TERM_WORDS ((sizeof(gpc_term) + 3) / 4)
typedef union {
    uint words[GPC_TERM_WORDS];
    gpc_term term;
} gpc_term_bits;

GPC_INLINE gpc_term_bits gpc_bits_of(gpc_term term)
{
    gpc_term_bits bits;
    bits.words[GPC_TERM_WORDS - 1] = 0;
    bits.term = term;
    return bits;
}

/* The term of another item of the team. */
GPC_INLINE gpc_term gpc_from_lane(local gpc_exchange *exchange, gpc_term term, uint lane)
{
#if GPC_SUB_GROUPS
    gpc_term_bits bits = gpc_bits_of(term);
    for (uint i = 0; i < GPC_TERM_WORDS; i++)
        bits.words[i] = sub_group_shuffle(bits.words[i], lane % GPC_TEAM);
    return bits.term;
#else
    exchange->items[get_local_id(0)] = term;
    barrier(CLK_LOCAL_MEM_FENCE);
    term = exchange->items[gpc_team() * GPC_TEAM + lane % GPC_TEAM];
    barrier(CLK_LOCAL_MEM_FENCE);
    return term;
#endif
}

typedef struct {
    gpc_term before; /* the fold of the terms of the earlier items */
    gpc_term total;  /* and of all */
} gpc_scanned;

GPC_INLINE gpc_scanned gpc_scan_team(local gpc_exchange *exchange, gpc_term term)
{
    uint lane = gpc_lane();
    GPC_EACH(step, GPC_TEAM_BITS) {
        gpc_term earlier = gpc_from_lane(exchange, term, lane - (1 << step));
        if (lane >= 1 << step)
            term = gpc_combine(earlier, term);
    }
    gpc_scanned scanned;
    scanned.before = gpc_from_lane(exchange, term, lane - 1);
    scanned.total = gpc_from_lane(exchange, term, GPC_TEAM - 1);
    if (lane == 0)
        scanned.before = gpc_identity();
    return scanned;
}

/* The same for one term from each team, which all of its items give. */
GPC_INLINE gpc_scanned gpc_scan_teams(local gpc_exchange *exchange, gpc_term term)
{
    if (gpc_lane() == 0)
        exchange->teams[gpc_team()] = term;
    barrier(CLK_LOCAL_MEM_FENCE);
    gpc_scanned scanned;
    scanned.before = scanned.total = gpc_identity();
    GPC_EACH(team, GPC_TEAMS) {
        if (team == gpc_team())
            scanned.before = scanned.total;
        scanned.total = gpc_combine(scanned.total, exchange->teams[team]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return scanned;
}

GPC_INLINE gpc_scanned gpc_scan_group(local gpc_exchange *exchange, gpc_term term)
{
    gpc_scanned in_team = gpc_scan_team(exchange, term);
    gpc_scanned scanned = gpc_scan_teams(exchange, in_team.total);
    scanned.before = gpc_combine(scanned.before, in_team.before);
    return scanned;
}

#if GPC_METHOD == GPC_SINGLE_PASS
/* Numbers the groups in the order in which they start. A group that waits only for those with lower
 * numbers then waits only for groups that are running. */
GPC_INLINE uint gpc_take_ticket(global uint *counter, local uint *ticket)
{
    if (get_local_id(0) == 0)
        *ticket = atomic_inc(counter);
    barrier(CLK_LOCAL_MEM_FENCE);
    return *ticket;
}
#endif
