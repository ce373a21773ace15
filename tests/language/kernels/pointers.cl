#include "check.cl"

typedef local float *local_floats;
typedef local int local_int;
struct view {
    global int *data;
    local float *tile;
    constant char *text;
};

#ifdef __SPIR__ /* Intel's compiler crashes without the length */
extern constant int declared_early[2];
#else
extern constant int declared_early[];
#endif
constant int base = 3;
constant float scale = 1.5f;
constant float doubled = scale * 2;
constant int table[base + 1] = {base, base * 2, [3] = 9};
constant int *constant middle = &table[1];
constant char greeting[] = "hi\0there";
constant char *constant names[] = {"zero", "one"};
static constant short hidden[2][2] = {1, 2, 3, 4};

int early(int index)
{
    return declared_early[index];
}

constant int declared_early[] = {5, 6};

void fill(local float values[restrict], const int count, float value)
{
    for (int i = 0; i < count; i++)
        values[i] = value;
}

int first_of(const global void *memory)
{
    const global int *numbers = memory;
    return *numbers;
}

int corner(int (*grid)[3])
{
    return grid[1][2];
}

int __attribute__((overloadable)) where(global int *pointer) { return 1; }
int __attribute__((overloadable)) where(local int *pointer) { return 2; }
int __attribute__((overloadable)) where(int *pointer) { return 3; }
float __attribute__((overloadable)) half_of(float value) { return value / 2; }
int2 __attribute__((overloadable)) half_of(int2 value) { return value / 2; }

kernel void store_seven(global int *to)
{
    *to = 7;
}

CASE(pointers)
{
    local float tile[2][4], *cursor, single;
    local_int counter;
    local_floats row = tile[1];
    global int *local shared_pointer;
    float local *private also = &single;
    cursor = tile[zero];
    fill(cursor, 8, 2);
    counter = 1;
    *also = row[3] + counter;
    shared_pointer = scratch + 1;
    *shared_pointer = 4;
    CHECK(single == 3 && scratch[1] == 4 && row - cursor == 4 && 1[scratch] == 4);

    store_seven(scratch);
    global void *anything = scratch;
    global uint *unsigned_view = scratch;
    struct view view = {anything, row, greeting};
    CHECK(first_of(scratch) == 7 && *unsigned_view == 7 && view.data[1] == 4 && view.text[3] == 't');
    CHECK(unsigned_view == scratch && anything != 0 && !(scratch < anything));
    anything += 3;
    anything++;
    CHECK(first_of(anything) == 4 && first_of(anything - 4) == 7 && anything - (global void *)scratch == 4);
    global int *maybe = zero ? scratch : 0;
    CHECK(!maybe && (zero ? (global void *)0 : scratch) == scratch && (zero ? 0 : scratch)[1] == 4);
    CHECK((zero ? maybe : scratch)[((int2)(zero, 1) + zero).y] == 4);
    CHECK((uint)scratch % 4 == 0 && *(global int *)((size_t)scratch + 4) == 4);

    constant float weights[] = {0.25f, doubled};
    CHECK(table[zero + 1] == 6 && table[2] == 0 && table[3] == 9 && middle[zero] == 6);
    CHECK(weights[zero + 1] == 3 && early(zero + 1) == 6 && hidden[1][zero] == 3);
    CHECK(sizeof greeting == 9 && names[zero + 1][2] == 'e' && "abc"[zero + 1] == 'b');

    int grid[2][3] = {{0}, {0, 0, 8}}, own = 0;
    CHECK(corner(grid) == 8 && where(scratch) == 1 && where(&counter) == 2 && where(&own) == 3);
    CHECK(half_of(3.0f) == 1.5f && half_of(sqrt(9.0f)) == 1.5f && half_of((int2)(4, 6)).y == 3);
}
