/* How the CPU's entries run work-items, and how those learn their ids. ../../loops/README.md
 * explains the terms. */

//: __argument
template <class T> __CL_FUNCTION const T &__argument(const ::host_work *work, int index)
{
    return *(const T *)work->arguments[index];
}

//: __located
/* Hides where an address came from. That of a thread-local variable would otherwise be asked for
 * again inside loops, by a call across which no vector register keeps its value. */
template <class T> __CL_FUNCTION T *__located(T *address)
{
    asm("" : "+r"(address));
    return (T *)__builtin_assume_aligned((const void *)address, 64);
}

//: __CL_LAUNCH __item __fiber_item
/* Every function is given its item. Once they are inlined, the ids are plain values in a loop. */
struct __item {
    const ::portable_launch &range;
    const ulong *group_count;
    size_t local_size[3], group_id[3], local_id[3], global_id[3];
};
#define __CL_LAUNCH const __item &__launch

#ifdef __GPC_CHECK
__GPC_UNCHECKED
#else
__CL_FUNCTION
#endif
__item __fiber_item(const ::host_work *work)
{
    __item item = {work->launch, (const ulong *)work->group_count};
    __CL_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        item.local_size[axis] = work->group_size[axis];
        item.group_id[axis] = work->group_id[axis];
        item.local_id[axis] = work->local_id[axis];
        item.global_id[axis] = work->launch.first_id[axis] + item.local_id[axis] +
                               item.group_id[axis] * item.local_size[axis];
    }
    return item;
}

//: __may_be_polling
/* One sub-group may wait for another by polling, and they share a thread. So an item that keeps
 * calling atomic functions now and then lets the rest of its group run. */
__CL_FUNCTION void __may_be_polling()
{
#if defined __CL_SEES_SUB_GROUPS && !defined __GPC_CHECK
    static thread_local uchar calls;
    if (++calls == 0)
        __work->pause(__work);
#endif
}

//: __CL_ITEM_FUNCTION
/* These compare, because an index that is not constant would keep the item in memory. */
#define __CL_ITEM_FUNCTION(name, field, beyond)                                                    \
    __CL_FUNCTION size_t name(__CL_LAUNCH, uint axis)                                              \
    {                                                                                              \
        return axis == 0   ? __launch.field[0]                                                     \
               : axis == 1 ? __launch.field[1]                                                     \
               : axis == 2 ? __launch.field[2]                                                     \
                           : beyond;                                                               \
    }
__CL_ITEM_FUNCTION(get_global_id, global_id, 0)
__CL_ITEM_FUNCTION(get_global_size, range.size, 1)
__CL_ITEM_FUNCTION(get_global_offset, range.offset, 0)
__CL_ITEM_FUNCTION(get_group_id, group_id, 0)
__CL_ITEM_FUNCTION(get_num_groups, group_count, 1)
__CL_ITEM_FUNCTION(get_local_id, local_id, 0)
__CL_ITEM_FUNCTION(get_local_size, local_size, 1)
__CL_ITEM_FUNCTION(get_enqueued_local_size, local_size, 1)

//: get_work_dim
__CL_FUNCTION uint get_work_dim(__CL_LAUNCH)
{
    return __launch.range.dimensions;
}

//: get_global_linear_id
__CL_FUNCTION size_t get_global_linear_id(__CL_LAUNCH)
{
    size_t id = 0;
    __CL_UNROLL
    for (int axis = 2; axis >= 0; axis--)
        id =
            id * __launch.range.size[axis] + __launch.global_id[axis] - __launch.range.offset[axis];
    return id;
}

//: get_local_linear_id
__CL_FUNCTION size_t get_local_linear_id(__CL_LAUNCH)
{
    const size_t *id = __launch.local_id, *size = __launch.local_size;
    return (id[2] * size[1] + id[1]) * size[0] + id[0];
}

/* For the prelude's own functions of groups, which only fibers call. */
__CL_FUNCTION size_t get_local_linear_id()
{
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

//: __groups __runs __CL_RUNS __longest_row
constexpr int __longest_row = 1 << 24;

/* Steps through a work's groups. With `joins`, for a kernel that cannot see its group, those that
 * are side by side count as one, which ends where the range does. If runs lie `along` the second
 * axis, the first two change places here, which only puts the groups in another order. */
template <bool joins, int along> struct __groups {
    static constexpr int axes[3] = {along, 1 - along, 2};
    const ::portable_launch range;
    const ulong *const group_count;
    ulong count[3], id[3], first_id[3], left, taken = 0;
    uint size[3];
    int extent[3];

    __CL_FUNCTION explicit __groups(const ::host_work *work)
        : range(work->launch), group_count((const ulong *)work->group_count),
          left(work->end_group - work->first_group)
    {
        ulong rest = work->first_group;
        __CL_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            count[axis] = work->group_count[axes[axis]];
            size[axis] = work->group_size[axes[axis]];
            id[axis] = rest % count[axis];
            rest /= count[axis];
        }
    }

    __CL_FUNCTION bool next()
    {
        if (!(left -= taken))
            return false;
        if ((id[0] += taken) == count[0]) {
            id[0] = 0;
            if (++id[1] == count[1])
                id[1] = 0, id[2]++;
        }
        taken = joins ? least(least(left, count[0] - id[0]), __longest_row / size[0]) : 1;
        __CL_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            ulong before = id[axis] * size[axis], whole = size[axis] * (axis ? 1 : taken);
            first_id[axis] = range.first_id[axes[axis]] + before;
            extent[axis] = int(joins ? least(whole, range.size[axes[axis]] - before) : whole);
        }
        return true;
    }

    static __CL_FUNCTION ulong least(ulong a, ulong b)
    {
        return a < b ? a : b;
    }

    __CL_FUNCTION __item item(long x, long y, long z) const
    {
        const size_t place[3] = {size_t(x), size_t(y), size_t(z)};
        __item result = {range, group_count};
        __CL_UNROLL
        for (int axis = 0; axis < 3; axis++) {
            result.local_size[axes[axis]] = size[axis];
            result.group_id[axes[axis]] = id[axis];
            result.local_id[axes[axis]] = place[axis];
            result.global_id[axes[axis]] = first_id[axis] + place[axis];
        }
        return result;
    }
};

/* Steps through a group's items, up to `most` neighbours in a row at a time. */
template <class Group, int most> struct __runs {
    static constexpr int last = most - 1;
    const Group &group;
    int y, z, x = 0, count = 0;
    long first; /* the first item's place in the group */

    __CL_FUNCTION __runs(const Group &group, int y, int z)
        : group(group), y(y), z(z), first((long(z) * group.extent[1] + y) * group.extent[0])
    {
    }

    __CL_FUNCTION void next()
    {
        x += most;
        first += most;
    }

    __CL_FUNCTION bool begin()
    {
        count = group.extent[0] - x < most ? group.extent[0] - x : most;
        return count > 0;
    }

    __CL_FUNCTION __item item(int lane) const
    {
        return group.item(x + lane, y, z);
    }

    __CL_FUNCTION bool is_whole() const
    {
        return count == most && group.first_id[0] + x <= 0x7fffffff - most;
    }

    /* For a whole run, whose ids fit an int. Compilers see that those rise evenly in any type. */
    __CL_FUNCTION __item lane(int lane) const
    {
        __item result = item(lane);
        result.global_id[Group::axes[0]] = int(group.first_id[0] + x) + lane;
        return result;
    }
};

#define __CL_RUNS(most)                                                                            \
    for (int __z = 0; __z < __group.extent[2]; __z++)                                              \
        for (int __y = 0; __y < __group.extent[1]; __y++)                                          \
            for (__runs<decltype(__group), most> __run(__group, __y, __z); __run.begin();          \
                 __run.next())

//: __CL_LANES __CL_INDEPENDENT_LANES
/* Each kernel has its own __lane_count. A loop that is unrolled before the vectoriser sees it is
 * vectorised badly or not at all. */
#ifdef __clang__
#define __CL_LANE_HINTS(how) _Pragma("clang loop unroll_count(2) interleave_count(1)") how
#define __CL_LANES __CL_LANE_HINTS() for (int __lane = 0; __lane < __lane_count; __lane++)
#define __CL_INDEPENDENT_LANES                                                                     \
    __CL_LANE_HINTS(_Pragma("clang loop vectorize(assume_safety) vectorize_width(__lane_count)"))  \
    for (int __lane = 0; __lane < __lane_count; __lane++)
#else
#define __CL_LANES _Pragma("GCC unroll 4") for (int __lane = 0; __lane < __lane_count; __lane++)
#define __CL_INDEPENDENT_LANES _Pragma("GCC ivdep") __CL_LANES
#endif

//: __line __CL_INLINED
#define __CL_INLINED __attribute__((always_inline))

/* An index that is one more in each next lane. Any overflow on the way would make it fall. */
struct __line {
    long first;
    bool intact;

    template <class Run, class Index>
    __CL_FUNCTION __line(const Run &run, Index index)
        : first(index(run.lane(0), 0)),
          intact(ulong(index(run.lane(Run::last), Run::last)) - first == Run::last)
    {
    }
};

//: __ballot
template <int __lane_count> struct __ballot {
    int yes = 0;

    __CL_FUNCTION void put(int, bool vote)
    {
        yes += vote;
    }

    __CL_FUNCTION bool all() const
    {
        return yes == __lane_count;
    }

    __CL_FUNCTION bool none() const
    {
        return yes == 0;
    }
};

//: __column __objects __run_values
/* A value is kept as its components, each in an array of its own, which is how vector registers
 * hold the lanes. A bool is widened to match the other values. */
template <class T> struct __parts {
    using Part = __if<__same<T, bool>, int, T>;
    static constexpr int count = 1;

    static __CL_FUNCTION T &at(T &value, int)
    {
        return value;
    }
};
template <class T, int N> struct __parts<__vector<T, N>> {
    using Part = T;
    static constexpr int count = N;

    static __CL_FUNCTION T &at(__vector<T, N> &value, int i)
    {
        return value.__at[i];
    }
};

template <class T, int N> struct __parts<T[N]> {
    using Part = typename __parts<T>::Part;
    static constexpr int each = __parts<T>::count, count = N * each;

    static __CL_FUNCTION Part &at(T (&value)[N], int i)
    {
        return __parts<T>::at(value[i / each], i % each);
    }
};

/* One lane's array, among those of a run. */
template <class T, int __lane_count> struct __view;
template <class T, int N, int __lane_count> struct __view<T[N], __lane_count> {
    typename __parts<T>::Part (*parts)[__lane_count];
    int lane;

    __CL_FUNCTION decltype(auto) operator[](long i) const
    {
        if constexpr (__same<T, typename __parts<T>::Part>)
            return (parts[i][lane]);
        else
            return __view<T, __lane_count>{parts + i * __parts<T>::count, lane};
    }
};

__CL_FUNCTION long __column_length(const ::host_work *work)
{
    long items = work->group_size[0] * work->group_size[1] * work->group_size[2];
    return (items + HOST_ALIGNMENT - 1) & -HOST_ALIGNMENT;
}

/* A value for each item of a group. With `by_item`, the parts of one value are side by side. */
template <class T, bool by_item> struct __column {
    using Part = typename __parts<T>::Part;
    long length;
    Part *start;

    __CL_FUNCTION __column(const ::host_work *work, long offset)
        : length(__column_length(work)), start((Part *)(work->item_memory + offset * length))
    {
    }

    __CL_FUNCTION Part &part(int i, long item) const
    {
        return start[by_item ? item * __parts<T>::count + i : i * length + item];
    }

    __CL_FUNCTION void get(long item, T &value) const
    {
        __CL_UNROLL
        for (int i = 0; i < __parts<T>::count; i++)
            __parts<T>::at(value, i) = part(i, item);
    }

    __CL_FUNCTION void put(long item, const T &value) const
    {
        __CL_UNROLL
        for (int i = 0; i < __parts<T>::count; i++)
            part(i, item) = __parts<T>::at((T &)value, i);
    }
};

/* An object with an address for each item of a group. */
template <class T, long size> struct __objects {
    char *start;

    __CL_FUNCTION __objects(const ::host_work *work, long offset)
        : start(work->item_memory + offset * __column_length(work))
    {
    }

    __CL_FUNCTION T &at(long item) const
    {
        return *(T *)(start + item * size);
    }
};

template <class T> constexpr size_t __step_size = 1;
template <class T> constexpr size_t __step_size<T *> = sizeof(T);

typedef int __piece __attribute__((vector_size(32), aligned(1), may_alias));

/* A value for each item of a run. */
template <class T, int __lane_count> struct __run_values {
    using Part = typename __parts<T>::Part;
    static constexpr int count = __parts<T>::count;
    alignas(64) Part parts[count][__lane_count];

    __CL_FUNCTION auto view(int lane)
    {
        return __view<T, __lane_count>{parts, lane};
    }

    __CL_FUNCTION void get(int lane, T &value) const
    {
        __CL_UNROLL
        for (int i = 0; i < count; i++)
            __parts<T>::at(value, i) = parts[i][lane];
    }

    __CL_FUNCTION void put(int lane, const T &value)
    {
        __CL_UNROLL
        for (int i = 0; i < count; i++)
            parts[i][lane] = __parts<T>::at((T &)value, i);
    }

    /* For an integer or a pointer. */
    __CL_FUNCTION bool rises_by_one()
    {
        using Word = __unsigned_like<Part>;
        /* The lanes may have no values yet, which must not let a compiler drop the code. */
        asm("" : "+m"(parts));
        Word step = __step_size<Part>, strays = 0;
        __CL_LANES
        strays |= Word(parts[0][__lane]) - __lane * step - Word(parts[0][0]);
        return !strays;
    }

    /* Compilers would copy in narrower pieces than are then loaded, which stalls the processor. */
    static __CL_FUNCTION void copy(Part *to, const Part *from)
    {
        __CL_UNROLL
        for (uint i = 0; i < sizeof(parts[0]) / 32; i++)
            ((__piece *)to)[i] = ((const __piece *)from)[i];
        if constexpr (sizeof(parts[0]) % 32)
            __builtin_memcpy(to, from, sizeof(parts[0]));
    }

    __CL_FUNCTION void fetch(const __column<T, false> &column, long first)
    {
        __CL_UNROLL
        for (int i = 0; i < count; i++)
            copy(parts[i], &column.part(i, first));
    }

    __CL_FUNCTION void keep(const __column<T, false> &column, long first) const
    {
        __CL_UNROLL
        for (int i = 0; i < count; i++)
            copy(&column.part(i, first), parts[i]);
    }

    __CL_FUNCTION void fetch(const __column<T, true> &column, long first)
    {
        for (int i = 0; i < count; i++)
            for (int lane = 0; lane < __lane_count; lane++)
                parts[i][lane] = column.part(i, first + lane);
    }

    __CL_FUNCTION void keep(const __column<T, true> &column, long first) const
    {
        for (int lane = 0; lane < __lane_count; lane++)
            for (int i = 0; i < count; i++)
                column.part(i, first + lane) = parts[i][lane];
    }
};

//: __attendance
/* Which of a group's items are sitting out. One that left a step early waits for the rest to
 * finish that step, which it knows by its depth. */
struct __attendance {
    int items, absent;
    uchar waits_for[HOST_LARGEST_GROUP];

    __CL_FUNCTION explicit __attendance(const ::host_work *work)
        : items(work->group_size[0] * work->group_size[1] * work->group_size[2]), absent(items)
    {
    }

    __CL_FUNCTION void gather()
    {
        if (absent)
            __builtin_memset(waits_for, 0, items);
        absent = 0;
    }

    __CL_FUNCTION void park(long item, uchar depth)
    {
        waits_for[item] = depth;
        absent++;
    }

    void wake(uchar depth)
    {
        int woken = 0;
        for (int item = 0, end = absent ? items : 0; item < end; item++) {
            woken += waits_for[item] == depth;
            waits_for[item] = waits_for[item] == depth ? 0 : waits_for[item];
        }
        absent -= woken;
    }

    __CL_FUNCTION bool has_any() const
    {
        return absent < items;
    }

    __CL_FUNCTION bool sits_out(long item) const
    {
        return waits_for[item];
    }

    template <int __lane_count> __CL_FUNCTION bool has_run(long first) const
    {
        ulong words[__lane_count / 8], any = 0;
        __builtin_memcpy(words, waits_for + first, __lane_count);
        for (ulong word : words)
            any |= word;
        return !any;
    }
};
