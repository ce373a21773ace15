/* Right kernels in which one barrier can be dropped, or one index shifted, by an argument. This file
 * is also C: kernel_mutants.c includes it with macros that log each access instead. No index depends
 * on data, and items never write equal values. */
#ifdef __OPENCL_VERSION__
#define KERNEL(name)                                                                               \
    kernel void name(global uint *out, global const uint *in, int dropped, int site, int shift,    \
                     int culprit)
#define BEGIN                                                                                      \
    local uint tile[GROUP], other[GROUP];                                                          \
    int barriers = 0, item = get_local_id(0), id = get_global_id(0)
#define SYNC()                                                                                     \
    if (++barriers != dropped)                                                                     \
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define LOAD(array, index) array[SHIFTED(index)]
#define STORE(array, index, value) array[SHIFTED(index)] = (value) * 2654435761u + id * 40503u + __LINE__
#endif

/* A site is a line, so each line has one access. With a negative culprit, every item is shifted. */
#define SHIFTED(index) ((index) + (site == __LINE__ && (culprit < 0 || culprit == id) ? shift : 0))
#define GROUP 64
#define GROUPS 2

KERNEL(reduce)
{
    BEGIN;
    uint value = LOAD(in, id);
    STORE(tile, item, value);
    for (int half_way = GROUP / 2; half_way > 0; half_way /= 2) {
        SYNC();
        if (item < half_way) {
            value += LOAD(tile, item + half_way);
            STORE(tile, item, value);
        }
    }
    SYNC();
    if (item == 0)
        STORE(out, id / GROUP, value);
}

KERNEL(scan)
{
    BEGIN;
    uint value = LOAD(in, id);
    for (int distance = 1; distance < GROUP; distance *= 2) {
        STORE(tile, item, value);
        SYNC();
        if (item >= distance)
            value += LOAD(tile, item - distance);
        SYNC();
    }
    STORE(out, id, value);
}

KERNEL(transpose)
{
    BEGIN;
    uint value = LOAD(in, id);
    STORE(tile, item % 8 * 8 + item / 8, value);
    SYNC();
    value = LOAD(tile, item);
    STORE(other, item, value);
    SYNC();
    value = LOAD(other, item);
    STORE(out, id, value);
}

KERNEL(smooth)
{
    BEGIN;
    uint value = LOAD(in, id);
    for (int turn = 0; turn < 2; turn++) {
        STORE(tile, item, value);
        SYNC();
        value += LOAD(tile, (item + 1) % GROUP);
        STORE(other, item, value);
        SYNC();
        value += LOAD(other, (item + GROUP - 1) % GROUP);
    }
    if (item % 2 == 0)
        STORE(out, id, value);
}

KERNEL(reverse_in_place)
{
    BEGIN;
    uint value = LOAD(in, id);
    STORE(out, id, value);
    SYNC();
    value = LOAD(out, id - item + GROUP - 1 - item);
    SYNC();
    STORE(out, id, value);
}

KERNEL(sparse)
{
    BEGIN;
    uint value = LOAD(in, id / 2 + 8);
    if (item % 4 == 0)
        STORE(tile, item, value);
    SYNC();
    value += LOAD(tile, item / 8 * 8);
    if (item % 4 == 1)
        STORE(out, id, value);
}
