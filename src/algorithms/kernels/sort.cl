/* What the sorts have in common on every device. They are radix sorts of the keys' bits.
 *
 * Signed and unsigned keys, in either direction, share a program: `flip` has the bits that must be
 * inverted for a key to sort as an unsigned number. */

typedef
#include "from.type"
    gpc_key;

#define GPC_KEY_BITS (8 * GPC_FROM_SIZE)

/* A value is moved as words of the widest type that it is aligned for. */
typedef
#include "to.type"
    gpc_word;
typedef struct {
    gpc_word words[GPC_VALUE_WORDS ? GPC_VALUE_WORDS : 1];
} gpc_value;

/* An unsigned number that is in the order which the key is to have. */
GPC_INLINE gpc_key gpc_ordered(gpc_key key, gpc_key flip)
{
#if GPC_FRACTION_BITS
    /* The distance from minus infinity, which is the same for both zeros. */
    gpc_key sign = (gpc_key)1 << (GPC_KEY_BITS - 1), size = key & (sign - 1);
    gpc_key infinity = sign - ((gpc_key)1 << GPC_FRACTION_BITS);
    gpc_key negative = (gpc_key)0 - (key >> (GPC_KEY_BITS - 1));
    key = (gpc_key)(infinity + ((size ^ negative) - negative)) | ((gpc_key)0 - (size > infinity));
#endif
    return key ^ flip;
}

/* A word of the value at a position. With no values to read, the value is the position. */
GPC_INLINE gpc_word gpc_word_at(global const gpc_value *values, ulong i, uint word)
{
    return values ? values[i].words[word] : (gpc_word)i;
}

#if GPC_METHOD == GPC_SERIAL
#include "gpc_sort_serial.cl"
#else
#include "gpc_sort_groups.cl"
#endif
