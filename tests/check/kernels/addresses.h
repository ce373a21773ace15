/* Bad addresses, and memory that nothing wrote, in both languages. A case runs as 4 groups of 64.
 * `a` and `b` have 256 zeros, `fresh` has room for as many, and `dynamic` has room for 64. */

CONSTANT int table[4] = {1, 2, 3, 4};

struct padded {
    char first;
    int second;
    long never_written;
};

CASE(past_the_end)
{
    a[ID + bug] = ID; /* @past_the_end */
}

CASE(before_the_start)
{
    a[ID] = b[ID - bug]; /* @before_the_start */
}

CASE(far_away)
{
    a[ID + (bug << 31)] = ID; /* @far_away */
}

CASE(atomic_outside)
{
    ADD(&a[ID + bug], 1); /* @atomic_outside */
}

FUNCTION struct padded with_second(struct padded value, int second)
{
    value.second = second;
    return value;
}

FUNCTION int fetch(GLOBAL const int *from, long index)
{
    return from[index]; /* @in_function */
}

CASE(in_function)
{
    a[ID] = fetch(b, ID + bug); /* @in_function */
}

CASE(struct_argument)
{
    GLOBAL struct padded *to = (GLOBAL struct padded *)a, *from = (GLOBAL struct padded *)b;
    if (ID < 64)
        to[ID] = with_second(from[ID + bug], ID); /* @struct_argument */
}

CASE(local_array)
{
    LOCAL int first[64], second[64];
    LOCAL_POINTER int *either = GROUP ? second : first;
    either[ITEM + bug] = ID; /* @local_array */
    BARRIER();
    a[ID] = either[63 - ITEM];
}

CASE(local_far)
{
    LOCAL int first[64], second[64], third[64];
    first[ITEM] = third[ITEM] = 0;
    second[ITEM + bug * 16384] = ID; /* @local_far */
    BARRIER();
    a[ID] = first[63 - ITEM] + second[63 - ITEM] + third[63 - ITEM];
}

CASE(local_dynamic)
{
    DYNAMIC_MEMORY
    dynamic[ITEM + bug] = ID; /* @local_dynamic */
    BARRIER();
    a[ID] = dynamic[63 - ITEM];
}

CASE(private_array)
{
    int own[4] = {1, 2, 3, 4};
    own[ID % 4 + bug] = ID; /* @private_array */
    a[ID] = own[b[ID]];
}

CASE(constant_array)
{
    a[ID] = table[ID % 4 + bug]; /* @constant_array */
}

CASE(misaligned)
{
    if (ID < 60)
        ((GLOBAL int4 *)b)[ID] = ((GLOBAL int4 *)(a + bug))[ID]; /* @misaligned */
}

CASE(unwritten)
{
    if (!bug || ID != 100)
        fresh[ID] = 0;
    BARRIER();
    a[ID] = fresh[ID ^ 1]; /* @unwritten */
}

/* What an earlier group left there does not count. */
CASE(unwritten_local)
{
    LOCAL int tile[64];
    if (!bug || ID != 100)
        tile[ITEM] = ID;
    BARRIER();
    a[ID] = tile[ITEM ^ 1]; /* @unwritten_local */
}

CASE(unwritten_counter)
{
    ADD(bug ? fresh : a, 1); /* @unwritten_counter */
}

CASE(padding)
{
    GLOBAL struct padded *records = (GLOBAL struct padded *)fresh;
    if (ID < 32) {
        records[ID].first = 0;
        records[ID].second = 0;
        struct padded copy = records[ID + 32 * bug]; /* @padding */
        copy.second++;
        ((GLOBAL struct padded *)a)[ID] = copy;
    }
}

KERNEL store(GLOBAL int *p, long index, GLOBAL int *other)
{
    p[index] = 7; /* @store */
}

KERNEL load(GLOBAL int *p, long index, GLOBAL int *out)
{
    *out = p[index]; /* @load */
}

KERNEL store_through(GLOBAL long *pointers)
{
    *(GLOBAL int *)pointers[1] = 7; /* @store_through */
}

KERNEL store_constant(GLOBAL const int *p)
{
    *(GLOBAL int *)p = 1; /* @store_constant */
}
