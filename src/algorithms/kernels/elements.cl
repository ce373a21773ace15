/* Reading elements through the caller's transform, for all but the sort. */

#if GPC_FROM_HALF
GPC_INLINE gpc_element gpc_unpack(gpc_stored stored)
{
    return vload_half(0, (const private half *)&stored);
}
#else
#define gpc_unpack(stored) (stored)
#endif

#if GPC_HAS_FROM
#define GPC_STORED(i) from[i]
#else
#define GPC_STORED(i) 0
#endif

#define gpc_item_of(stored, i) gpc_transform(gpc_unpack(stored), i GPC_ARGS)

#if GPC_METHOD != GPC_SERIAL
/* A run is GPC_RUN neighbouring elements. If it is aligned, an item reads or writes it as blocks of
 * up to 16 bytes. */
typedef uchar gpc_block_1;
typedef ushort gpc_block_2;
typedef uint gpc_block_4;
typedef uint2 gpc_block_8;
typedef uint4 gpc_block_16;
#define GPC_PASTE(a, b) a##b
#define GPC_BLOCK_OF(bytes) GPC_PASTE(gpc_block_, bytes)
#define GPC_RUN_OF(type, block)                                                                    \
    union {                                                                                        \
        GPC_BLOCK_OF(block) blocks[sizeof(type) * GPC_RUN / (block)];                              \
        type at[GPC_RUN];                                                                          \
    }

typedef GPC_BLOCK_OF(GPC_FROM_BLOCK) gpc_from_block;
typedef GPC_RUN_OF(gpc_stored, GPC_FROM_BLOCK) gpc_stored_run;

GPC_INLINE gpc_stored_run gpc_read_run(global const gpc_stored *from, ulong first)
{
    gpc_stored_run run;
    GPC_EACH(k, sizeof run / GPC_FROM_BLOCK)
        run.blocks[k] = GPC_HAS_FROM ? ((global const gpc_from_block *)(from + first))[k]
                                     : (gpc_from_block)0;
    return run;
}
#endif
