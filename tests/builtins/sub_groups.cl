/* The kernel for sub_groups.c, whose struct report this fills. Every value is a whole number. */
#pragma OPENCL EXTENSION cl_khr_subgroups : enable

#define COLLECT(T)                                                                                 \
    {                                                                                              \
        T value = (T)values[item];                                                                 \
        *out++ = sub_group_reduce_add(value);                                                      \
        *out++ = sub_group_reduce_min(value);                                                      \
        *out++ = sub_group_reduce_max(value);                                                      \
        *out++ = sub_group_scan_inclusive_add(value);                                              \
        *out++ = sub_group_scan_inclusive_min(value);                                              \
        *out++ = sub_group_scan_inclusive_max(value);                                              \
        *out++ = convert_long_sat(sub_group_scan_exclusive_add(value));                            \
        *out++ = convert_long_sat(sub_group_scan_exclusive_min(value));                            \
        *out++ = convert_long_sat(sub_group_scan_exclusive_max(value));                            \
        *out++ = sub_group_broadcast(value, get_sub_group_size() - 1);                             \
    }

kernel void collect(global long *reports, uint report_size, global const long *values)
{
    size_t item = get_local_id(1) * get_local_size(0) + get_local_id(0);
    global long *out = reports + item * report_size;
    *out++ = get_sub_group_id();
    *out++ = get_sub_group_local_id();
    *out++ = get_sub_group_size();
    *out++ = get_max_sub_group_size();
    *out++ = get_num_sub_groups();
    sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
    *out++ = sub_group_any(item == 3) != 0;
    *out++ = sub_group_all(item != 3) != 0;
    COLLECT(int)
    COLLECT(uint)
    COLLECT(long)
    COLLECT(ulong)
    COLLECT(float)
#if defined(cl_khr_subgroup_shuffle) && defined(cl_khr_subgroup_shuffle_relative)
    *out++ = 1;
    *out++ = sub_group_shuffle(values[item] << 32, get_sub_group_local_id() / 2) >> 32;
    *out++ = sub_group_shuffle_xor((short)values[item], 1);
    *out++ = sub_group_shuffle_up((float)values[item], 2);
    *out++ = sub_group_shuffle_down((int)values[item], 3);
    /* Only some items reach this one. */
    *out = get_sub_group_local_id() < 2 ? sub_group_shuffle((int)values[item], 0) : 0;
    barrier(CLK_GLOBAL_MEM_FENCE);
#else
    *out = 0;
#endif
}
