/* What rewritten code needs to say things that C can and C++ cannot. */

/* Makes any initialiser a value, an array's included. */
template <class T> struct __box {
    T value;
};

/* Chooses the constructor of a union that initialises this member. */
template <int index> struct __member {
};

template <class Object, class T>
__device__ __forceinline__ Object &__store(Object &object, const __box<T> &box)
{
    *(__box<T> *)&object = box;
    return object;
}

/* A volatile vector or struct, as one that can be copied. The compiler must still access it. */
template <class T> __device__ __forceinline__ T &__steady(volatile T &object)
{
    asm volatile("" ::: "memory");
    return const_cast<T &>(object);
}

/* An aligned copy of a member of a packed struct, which lasts until the end of the statement. Only
 * the bytes that have changed go back, so it serves for reading and for writing components. */
template <class T, class Byte> struct __staged {
    Byte *place;
    T before, value;

    __device__ __forceinline__ __staged(const volatile void *member) : place((Byte *)member)
    {
#ifdef __GPC_CHECK
        ::__gpc_check_peek(&before, member, sizeof(T));
        value = before;
#else
        __CL_UNROLL
        for (unsigned i = 0; i < sizeof(T); i++)
            ((char *)&before)[i] = ((char *)&value)[i] = place[i];
#endif
    }

    __device__ __forceinline__ ~__staged()
    {
        __CL_UNROLL
        for (unsigned i = 0; i < sizeof(T); i++)
            if (((char *)&value)[i] != ((char *)&before)[i])
                place[i] = ((char *)&value)[i];
    }

    __device__ __forceinline__ T &get()
    {
        return value;
    }
};

/* Makes a temporary an object, which can be copied and whose members have addresses. */
template <class T> __device__ __forceinline__ const T &__in_memory(const T &object)
{
    return object;
}

/* Arithmetic in place on a void pointer, and ++ and -- on a bool. */
template <class T>
__device__ __forceinline__ T *__advance(T *&pointer, long step, bool after = false)
{
    T *before = pointer;
    pointer = (T *)((char *)pointer + step);
    return after ? before : pointer;
}

template <class T> __device__ __forceinline__ bool __step(T &truth, int step, bool after)
{
    bool before = truth;
    truth = truth + step;
    return after ? before : truth;
}
