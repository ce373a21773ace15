/* Each CASE has a bug if its argument `bug` is not 0, and is right otherwise. A comment with "@"
 * and its name marks each line that the finding must name. */
#define KERNEL kernel void
#define CASE(name)                                                                                 \
    KERNEL name(global int *a, global int *b, global int *fresh, long bug, local int *dynamic)
#define DYNAMIC_MEMORY
#define FUNCTION
#define GLOBAL global
#define LOCAL local
#define LOCAL_POINTER local
#define CONSTANT constant
#define ID ((int)get_global_id(0))
#define ITEM ((int)get_local_id(0))
#define GROUP ((int)get_group_id(0))
#define LANE ((int)get_sub_group_local_id())
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define FENCE() mem_fence(CLK_GLOBAL_MEM_FENCE)
#define GROUP_FENCE() mem_fence(CLK_LOCAL_MEM_FENCE)
#define SUB_GROUP_BARRIER() sub_group_barrier(CLK_LOCAL_MEM_FENCE)
#define BROADCAST(value) sub_group_broadcast(value, 0)
#define ADD atomic_add
#define ADD_IN_GROUP(at, value) atomic_fetch_add_explicit((volatile global atomic_int *)(at), value, memory_order_relaxed, memory_scope_work_group)
#define EXCHANGE atomic_xchg
#define COMPARE atomic_cmpxchg

#include "addresses.h"
#include "races.h"

CASE(barrier_flags)
{
    a[ID] = ID; /* @barrier_flags */
    barrier(bug ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE);
    b[ID] = a[ID ^ 1]; /* @barrier_flags */
}

CASE(barrier_flags_local)
{
    dynamic[ITEM] = ID; /* @barrier_flags_local */
    work_group_barrier(bug ? CLK_GLOBAL_MEM_FENCE : CLK_LOCAL_MEM_FENCE);
    b[ID] = dynamic[ITEM ^ 1]; /* @barrier_flags_local */
}

CASE(acquire)
{
    volatile global atomic_int *flag = (volatile global atomic_int *)b;
    if (ID == 0) {
        a[0] = 5; /* @acquire */
        atomic_store_explicit(flag, 1, memory_order_release);
    }
    if (ID == 255 && atomic_load_explicit(flag, bug ? memory_order_relaxed : memory_order_acquire))
        a[1] = a[0]; /* @acquire */
}

CASE(collective)
{
    if (!bug || ITEM < 40)
        a[ID] = work_group_reduce_add(ID); /* @collective */
}

CASE(copy_in_flight)
{
    event_t copy = async_work_group_copy(dynamic, (const global int *)a, 64, 0); /* @copy_in_flight */
    if (!bug)
        wait_group_events(1, &copy);
    b[ID] = dynamic[63 - ITEM]; /* @copy_in_flight */
}

CASE(into_argument)
{
    a[bug ? b - a + ID : ID] = 1; /* @into_argument */
}

CASE(moved_into_argument)
{
    a += bug ? b - a : 0; /* @moved_into_argument */
    a[ID] = 1;
}

CASE(vector_into_argument)
{
    if (ID < 64)
        vstore4((int4)1, (bug ? (b - a) / 4 : 0) + ID, a); /* @vector_into_argument */
}

CASE(built_in)
{
    vstore4((int4)ITEM, ITEM + bug, a); /* @built_in */
}

/* Each form accesses `p[index]`. The last two get there by way of an address outside `p`. */
kernel void reach(global int *p, long index, int form, global int *other)
{
    int4 seen = 0;
    switch (form) {
    case 0: seen = vload4(index / 4, p); break;
    case 1: seen = vload4(0, p + index); break;
    case 2: vstore4(seen, index / 4, p); break;
    case 3: vstore4(seen, 0, p + index); break;
    case 4: seen = as_int4(vload_half4(index / 2, (global half *)p)); break;
    case 5: seen = *(p + index); break;
    case 6: seen = *(global int4 *)(p + index); break;
    case 7: seen = vload4(1, p - 4 + index); break;
    case 8: seen = *(p - 1 + (index + 1)) + (int)(&*(p + 16) - p); break;
    }
    *other = seen.x + seen.y + seen.z + seen.w;
}

void count_down(int *from, int count)
{
    while (count)
        *from++ = count--; /* @private_pointer */
}

CASE(private_pointer)
{
    int own[4];
    count_down(own, 4 + bug); /* @private_pointer */
    a[ID] = own[ID % 4];
}

/* One row may run on into the next. */
CASE(rows)
{
    local int tile[8][8];
    tile[bug][ITEM] = ID; /* @rows */
    BARRIER();
    a[ID] = tile[ITEM / 8][ITEM % 8];
}

/* The fourth component of a vector of three is padding. */
CASE(threes)
{
    global int3 *threes = (global int3 *)fresh;
    if (ID < 32) {
        vstore3((int3)0, 0, fresh + 4 * ID);
        ((global int3 *)a)[ID] = threes[ID + 32 * bug] + 1; /* @threes */
    }
}

CASE(vector_index)
{
    int4 four = ID;
    a[ID] = four[ID % 4 + bug]; /* @vector_index */
}

CASE(private_scalar)
{
    int own = ID, *pointer = &own;
    a[ID] = pointer[bug]; /* @private_scalar */
}

struct four {
    int at[4];
};

int pick(struct four from, long index)
{
    return from.at[index]; /* @by_value */
}

CASE(by_value)
{
    a[ID] = pick((struct four){{1, 2, 3, 4}}, ID % 4 + bug); /* @by_value */
}

struct __attribute__((packed)) tight {
    char tag;
    int2 pair;
};

CASE(packed)
{
    if (ID < 113 + bug)
        ((global struct tight *)fresh)[ID].pair = ID; /* @packed */
}

CASE(sub_group_flags)
{
    a[ID] = ID; /* @sub_group_flags */
    sub_group_barrier(bug ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE);
    b[ID] = a[ID ^ 1]; /* @sub_group_flags */
}

KERNEL draw(write_only image2d_t image, int x)
{
    write_imagef(image, (int2)(x + ID, 0), (float4)ID); /* @draw */
}

KERNEL look(read_only image2d_t image, int x, global float4 *out)
{
    *out = read_imagef(image, (int2)(x, 0)); /* @look */
}

#line 500 "generated.cl"
CASE(renamed)
{
    a[ID + bug] = 1;
}
