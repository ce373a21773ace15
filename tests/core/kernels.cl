/* One module for the whole suite, so that a driver's cache serves every program after the first. */

kernel void nothing(void)
{
}

kernel void add(global uint *to, uint value)
{
    to[get_global_id(0)] += value;
}

/* Does not commute with itself, so the result shows the order of launches. */
kernel void fold(global uint *to, uint value)
{
    *to = *to * 31 + value;
}

/* Counts visits to each id, and the ids outside the range in one more cell. */
kernel void visit(global uint *visits, ulong width, ulong height, ulong depth)
{
    ulong x = get_global_id(0) - get_global_offset(0);
    ulong y = get_global_id(1) - get_global_offset(1);
    ulong z = get_global_id(2) - get_global_offset(2);
    bool inside = x < width && y < height && z < depth;
    atomic_inc(&visits[inside ? (z * height + y) * width + x : width * height * depth]);
}

/* The last item reports what the work-item functions give it. */
kernel void introduce(global ulong *out)
{
    for (uint axis = 0; axis < 3; axis++) {
        if (get_global_id(axis) + 1 != get_global_offset(axis) + get_global_size(axis))
            return;
    }
    for (uint axis = 0; axis < 3; axis++) {
        *out++ = get_global_id(axis);
        *out++ = get_global_size(axis);
        *out++ = get_global_offset(axis);
        *out++ = get_local_id(axis);
        *out++ = get_local_size(axis);
        *out++ = get_group_id(axis);
        *out++ = get_num_groups(axis);
    }
    *out = get_work_dim();
}

kernel void mark_sparse(global uint *marks)
{
    size_t id = get_global_id(0);
    if (id % (1 << 24) == 1023)
        marks[id >> 24] += 1;
}

/* Sums each group through one local argument, and reverses it through another. */
kernel void sum_and_reverse(global int *sums, global int *values, local int *partial,
                            local int *copy)
{
    size_t lane = get_local_id(0), lanes = get_local_size(0);
    partial[lane] = copy[lane] = values[get_global_id(0)];
    for (size_t stride = lanes / 2; stride > 0; stride /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < stride)
            partial[lane] += partial[lane + stride];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    values[get_global_id(0)] = copy[lanes - 1 - lane];
    if (lane == 0)
        sums[get_group_id(0)] = partial[0];
}

__attribute__((reqd_work_group_size(8, 2, 1))) kernel void fixed_group(global uint *out)
{
    if (get_global_id(0) == 0 && get_global_id(1) == 0)
        *out = get_local_size(0) * 100 + get_local_size(1);
}

struct mixed {
    char tag;
    long wide;
    float real;
};

kernel void echo(global long *out, char a, uchar b, short c, ushort d, int e, uint f, long g,
                 float h, struct mixed i, int4 j, global const int *maybe)
{
    const long values[] = {a, b, c, d, e, f, g, h * 4, i.tag, i.wide, i.real * 4, j.x, j.w,
                           maybe ? *maybe : -1};
    for (int k = 0; k < 14; k++)
        out[k] = values[k];
}

#define FIVE(prefix, x) prefix x##0, prefix x##1, prefix x##2, prefix x##3, prefix x##4
#define THIRTY(prefix)                                                                             \
    FIVE(prefix, a), FIVE(prefix, b), FIVE(prefix, c), FIVE(prefix, d), FIVE(prefix, e),           \
        FIVE(prefix, f)

kernel void gather(global int *out, THIRTY(int), int last)
{
    const int values[] = {THIRTY(+), last};
    for (int k = 0; k < 31; k++)
        out[k] = values[k];
}

kernel void crash(global int *out, ulong address)
{
    *(global int *)address = *out;
}
