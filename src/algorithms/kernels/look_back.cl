/* How a group of a single-pass scan learns the fold of all the tiles before its own.
 *
 * The tiles are the leaves of a tree in which a node has GPC_TEAM children. Each group posts its
 * tile's total, and the group with the last tile under a node posts that node's. What comes before
 * a tile is then the earlier siblings of each of its ancestors, which one team reads for each
 * level. No post waits for another of its own level, so there is no chain through the tiles. And
 * the tree fixes how terms are grouped, so floating-point results do not depend on timing.
 *
 * A post is a 64-bit slot for each word of the term, whose upper half says that it has been
 * written. It therefore needs no fence. The slots start as zeros, and the levels follow each
 * other. */

#define GPC_POSTED ((ulong)1 << 32)

GPC_INLINE global atomic_ulong *gpc_node(global ulong *slots, uint tiles, uint level, uint node)
{
    for (; level > 0; level--, tiles /= GPC_TEAM)
        node += tiles;
    return (global atomic_ulong *)slots + (ulong)node * GPC_TERM_WORDS;
}

GPC_INLINE void gpc_post(global atomic_ulong *node, gpc_term term)
{
    gpc_term_bits bits = gpc_bits_of(term);
    for (uint i = 0; i < GPC_TERM_WORDS; i++)
        atomic_store_explicit(node + i, GPC_POSTED | bits.words[i], memory_order_relaxed,
                              memory_scope_device);
}

GPC_INLINE gpc_term gpc_await(global atomic_ulong *node)
{
    gpc_term_bits bits;
    for (ulong posted = 0; !posted;) {
        posted = GPC_POSTED;
        for (uint i = 0; i < GPC_TERM_WORDS; i++) {
            ulong slot = atomic_load_explicit(node + i, memory_order_relaxed, memory_scope_device);
            bits.words[i] = (uint)slot;
            posted &= slot;
        }
    }
    return bits.term;
}

/* The fold of the earlier siblings of the tile's ancestor at a level. A whole team calls it. */
GPC_INLINE gpc_term gpc_fold_siblings(local gpc_exchange *exchange, global ulong *slots, uint tiles,
                                      uint tile, uint level)
{
    uint node = tile >> level * GPC_TEAM_BITS, earlier = node % GPC_TEAM;
    gpc_term term = gpc_identity();
    if (gpc_lane() < earlier)
        term = gpc_await(gpc_node(slots, tiles, level, node - earlier + gpc_lane()));
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    return gpc_scan_team(exchange, term).total;
}

GPC_INLINE gpc_term gpc_look_back(local gpc_exchange *exchange, global ulong *slots, uint tiles,
                                  uint tile, gpc_term total)
{
    if (get_local_id(0) == 0)
        gpc_post(gpc_node(slots, tiles, 0, tile), total);

    /* The first team has the highest level, so that the teams are in the order of their tiles. */
    uint level = GPC_TEAMS - 1 - gpc_team();
    gpc_term before = gpc_identity();
    if (level * GPC_TEAM_BITS < 32 && tile >> level * GPC_TEAM_BITS != 0) {
        bool ends_parent = ctz(tile + 1) >= (level + 1) * GPC_TEAM_BITS;
        for (uint below = ends_parent ? 0 : level; below <= level; below++) {
            before = gpc_fold_siblings(exchange, slots, tiles, tile, below);
            total = gpc_combine(before, total);
        }
        if (ends_parent && gpc_lane() == 0)
            gpc_post(gpc_node(slots, tiles, level + 1, tile >> (level + 1) * GPC_TEAM_BITS), total);
    }
    return gpc_scan_teams(exchange, before).total;
}
