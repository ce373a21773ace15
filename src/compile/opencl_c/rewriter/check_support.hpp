/* What rewritten code needs on the checking device, beyond support.hpp. */

/* `from + count`. The checker is told of a move that may have reached other memory, so that it
 * knows which allocation the pointer came from. Variables at program scope lie side by side, and
 * the compiler does not report reads of constant ones, so it is told of every move in those. */
template <::check_use use, bool always, class T>
__forceinline__ T *__moved(T *from, long count)
{
    T *to = from + count;
    unsigned long safe = ::__gpc_check_safe_distance();
    if (always || count * sizeof(T) + safe > 2 * safe)
        ::__gpc_check_move(from, to, use);
    return to;
}

/* For a vector, and for an array in a private struct, which may be a parameter. */
static __forceinline__ long __index(long index, unsigned long count)
{
    if (index + 0ul >= count)
        ::__gpc_check_bad_index(index, count);
    return index;
}

/* clang checks the alignment of a struct that is copied only if a reference is bound to it. */
template <class T> __forceinline__ T &__object_at(T *address)
{
    return *address;
}

/* GCC reports no access for a struct that goes straight between memory and a call. */
template <class T> __forceinline__ T __copied(const T &object)
{
    T copy = object;
    return copy;
}

template <class T> __forceinline__ T *&__move_by(T *&pointer, long count)
{
    return pointer = __moved<::CHECK_UNUSED, false>(pointer, count);
}

#define __CL_CHECKED_VARIABLE(name, source_name, is_local, ...)                                    \
    static constexpr ::check_variable name##_about = {source_name, sizeof(__VA_ARGS__), is_local}; \
    auto &name = ((__box<__VA_ARGS__> *)::__gpc_check_variable(&name##_about))->value

#define barrier(...) barrier(::__gpc_check_barrier(__COUNTER__, __VA_ARGS__))
#define sub_group_barrier(flags, ...)                                                              \
    sub_group_barrier(::__gpc_check_barrier(__COUNTER__, flags), ##__VA_ARGS__)
#define work_group_barrier(flags, ...)                                                             \
    work_group_barrier(::__gpc_check_barrier(__COUNTER__, flags), ##__VA_ARGS__)
