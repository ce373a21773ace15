/* Races and divergence, in both languages. The cases run as those of addresses.h do. */

CASE(read_before_write)
{
    LOCAL int tile[64];
    tile[ITEM] = ID; /* @read_before_write */
    if (!bug)
        BARRIER();
    a[ID] = tile[63 - ITEM]; /* @read_before_write */
}

CASE(write_after_read)
{
    LOCAL int tile[64];
    for (int round = 0; round < 2; round++) {
        tile[ITEM] = round; /* @write_after_read */
        BARRIER();
        a[ID] += tile[63 - ITEM]; /* @write_after_read */
        if (!bug)
            BARRIER();
    }
}

/* All read, and the last or the first then writes. */
CASE(last_reader_writes)
{
    a[ID] = b[GROUP]; /* @last_reader_writes */
    if (!bug)
        BARRIER();
    if (ITEM == 63)
        b[GROUP] = 1; /* @last_reader_writes */
}

CASE(between_groups)
{
    a[ID] = ID; /* @between_groups */
    BARRIER();
    b[ID] = a[ID ^ (bug ? 64 : 1)]; /* @between_groups */
}

CASE(same_value)
{
    for (int round = 0; round < 2; round++) {
        a[0] = bug && ID == 200 ? 2 : 1; /* @same_value */
        b[ID] += fetch(a, bug);
    }
}

CASE(bytes)
{
    b[ID] = a[200];
    ((GLOBAL char *)a)[ID - (bug && ID == 9)] = ID; /* @bytes */
}

CASE(lost_update)
{
    if (bug)
        *(volatile GLOBAL int *)a += 1; /* @lost_update */
    else
        ADD(a, 1);
}

CASE(histogram)
{
    LOCAL int count;
    if (ITEM == 0)
        count = 0; /* @histogram */
    if (!bug)
        BARRIER();
    ADD(&count, 1); /* @histogram */
    BARRIER();
    a[ID] = count;
}

CASE(read_of_atomic)
{
    ADD(&b[GROUP], 1); /* @read_of_atomic */
    if (!bug)
        BARRIER();
    a[ID] = b[GROUP]; /* @read_of_atomic */
}

CASE(atomic_scope)
{
    ADD_IN_GROUP(&a[bug ? 0 : GROUP], 1); /* @atomic_scope */
}

CASE(compare_loop)
{
    int seen = *a, expected; /* @compare_loop */
    if (bug)
        EXCHANGE(a, seen + 2); /* @compare_loop */
    else
        do
            expected = seen;
        while ((seen = COMPARE(a, expected, expected + 2)) != expected);
}

CASE(last_group)
{
    LOCAL int is_last;
    a[ID] = ID; /* @last_group */
    if (!bug)
        FENCE();
    BARRIER();
    if (ITEM == 0)
        is_last = ADD(b, 1) == 3;
    BARRIER();
    if (is_last) {
        fresh[ITEM] = a[ITEM] + a[ITEM + 64]; /* @last_group */
        if (ITEM == 0)
            *b = 0;
    }
}

CASE(fence_scope)
{
    if (ID == 0) {
        a[0] = 5; /* @fence_scope */
        if (bug)
            GROUP_FENCE();
        else
            FENCE();
        *(volatile GLOBAL int *)b = 1;
    }
    if (ID == 255) {
        while (!*(volatile GLOBAL int *)b) {
        }
        a[1] = a[0]; /* @fence_scope */
    }
}

/* Each group hears only from the one before it, and reads what the first wrote. */
CASE(chain)
{
    if (ITEM != 0)
        return;
    while (GROUP && !ADD(&b[GROUP - 1], 0)) {
    }
    if (GROUP == 0 && !bug)
        a[0] = 5;
    FENCE();
    if (GROUP == 0 && bug)
        a[0] = 5; /* @chain */
    EXCHANGE(&b[GROUP], 1);
    if (GROUP == 3)
        a[1] = a[0]; /* @chain */
}

CASE(lock)
{
    GLOBAL int *lock = &b[bug ? ID % 2 : 0];
    for (bool done = false; !done;) {
        if (COMPARE(lock, 0, 1) == 0) {
            FENCE();
            a[0]++; /* @lock */
            FENCE();
            EXCHANGE(lock, 0);
            done = true;
        }
    }
}

/* The first item waits for the last. */
CASE(relay)
{
    LOCAL int flag, message;
    if (ITEM == 0)
        flag = 0;
    BARRIER();
    if (ITEM == 0) {
        while (!ADD(&flag, 0)) {
        }
        a[GROUP] = message; /* @relay */
    }
    if (ITEM == 63) {
        message = 5; /* @relay */
        if (!bug)
            GROUP_FENCE();
        EXCHANGE(&flag, 1);
    }
}

CASE(in_step)
{
    LOCAL int tile[64];
    volatile LOCAL_POINTER int *shared = tile;
    shared[ITEM] = ID; /* @in_step */
    if (!bug)
        SUB_GROUP_BARRIER();
    a[ID] = shared[ITEM ^ 1]; /* @in_step */
}

/* The end of the classic reduction, in which each item reads a word before its owner adds to it. */
CASE(unrolled_sum)
{
    LOCAL int tile[64];
    volatile LOCAL_POINTER int *shared = tile;
    tile[ITEM] = ID;
    BARRIER();
    for (int step = 16; step > 0; step /= 2) {
        if (ITEM < step)
            shared[ITEM] += shared[ITEM + step]; /* @unrolled_sum */
        if (!bug)
            SUB_GROUP_BARRIER();
    }
}

/* A compiler can see that nothing needs this variable. */
CASE(forwarded)
{
    LOCAL int word;
    int own = bug ? ID : 1;
    word = own; /* @forwarded */
    a[ID] = word;
}

CASE(other_sub_group)
{
    LOCAL int tile[64];
    tile[ITEM] = ID; /* @other_sub_group */
    int first = BROADCAST(ID);
    a[ID] = first + tile[ITEM ^ (bug ? 32 : 1)]; /* @other_sub_group */
}

CASE(early_return)
{
    if (ID >= 256 - bug)
        return;
    BARRIER(); /* @early_return */
}

CASE(two_barriers)
{
    /* clang-format off */
    if (bug ? ITEM < 32 : GROUP < 2) BARRIER(); else BARRIER(); /* @two_barriers */
    /* clang-format on */
}

FUNCTION void meet(void)
{
    BARRIER();
}

CASE(two_calls)
{
    if (bug ? ITEM < 32 : GROUP < 2) {
        a[ID] = 1;
        meet(); /* @two_calls */
        b[ID] = 2;
    } else {
        b[ID] = 3;
        meet(); /* @two_calls */
        a[ID] = 4;
    }
}

CASE(part_of_sub_group)
{
    if (ITEM < (bug ? 40 : 32))
        a[ID] = BROADCAST(ID); /* @part_of_sub_group */
}

CASE(endless)
{
    if (ID == (bug ? 255 : 0))
        EXCHANGE(b, 1);
    while (ID == 64 && !*(volatile GLOBAL int *)b) { /* @endless */
    }
}
