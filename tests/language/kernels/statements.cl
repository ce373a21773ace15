#include "check.cl"

int defined_later();
inline static __attribute__((always_inline)) int inlined(int value)
{
    return value + 1;
}

__attribute__((noinline)) size_t own_id(void)
{
    return get_global_id(0) + get_work_dim();
}

/* Its callers do not use the value that it fails to return. */
int falls_off(global int *to)
{
    *to = 3;
}

int jumps(int how)
{
    int total = 0;
    if (how)
        goto skipped;
    const int added = 5;
    int list[3] = {1, 2, 3};
    float2 pair = (float2)(1, 2);
    total = added + list[2] + pair.y;
skipped:
    for (int i = 0; i < 2; i++) {
        int i = 10;
        total += i;
        if (total > 25)
            goto total;
    }
total:
    return total;
}

int classify(char letter)
{
    const int four = 4;
    switch (letter) {
        int unreached = 1;
    case 'a' ... 'c':
        unreached = 2;
        int value = unreached + 1;
        return value;
    case four:
    case -1:
        break;
    default:
        return 0;
    }
    return 9;
}

CASE(statements)
{
    CHECK(jumps(zero) == 30 && jumps(zero + 1) == 20 && defined_later() == 1 && inlined(zero) == 1);
    CHECK(classify('b' + zero) == 3 && classify(4) == 9 && classify(-1 + zero) == 9 && !classify('z'));
    falls_off(scratch);
    CHECK(*scratch == 3 && own_id() == 1 && __func__[0] == 's');

    const int length = 2 * 3;
    int values[length + (int)3.5f], total = 0;
#define FACTOR 2
#pragma unroll FACTOR * 2
    for (int i = 0; i < 9; i++)
        values[i] = i;
    int i = zero;
    __attribute__((opencl_unroll_hint(2))) while (i < 4) total += values[i++];
    _Pragma("nounroll") do {
        if (i == 5)
            continue;
        else if (i == 7)
            break;
        else
            total += 10;
    } while (++i);
    CHECK(total == 26 && sizeof values == 36);
    if (zero)
#pragma unroll
        for (i = 0; i < 2; i++)
            total = 0;
    else if (total)
        if (zero)
            total = 1;
        else
            total = 2;
    CHECK(total == 2);
    switch (max(zero - 1u, 1u)) {
    case -1:
        ({
            total = 3;
            break;
        });
    default:
        total = 4;
    }
    CHECK(total == 3);
}

int defined_later(void)
{
    return 1;
}
