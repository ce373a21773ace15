/* Atomic functions on 32 and 64 bits. Each is one of the target's relaxed operations, between the
 * fences that its order asks for. */

//: __atomic_word __fence_before __fence_after
/* The vendors spell the 64-bit types long long, and have most operations only for unsigned ones. */
template <class T, bool keep_sign> struct __atomic_word_of {
    static_assert(sizeof(T) == 4 || sizeof(T) == 8, "atomic operations take 32 or 64 bits");
    using __type = __if<keep_sign && __signed_type<T>, __if<sizeof(T) == 4, int, long long>,
                        __if<sizeof(T) == 4, uint, unsigned long long>>;
};
template <class T, bool keep_sign = false>
using __atomic_word = typename __atomic_word_of<T, keep_sign>::__type;

__CL_FUNCTION void __fence_before(uint order, uint scope)
{
    if (__releases(order))
        __fence(order == __order_sequential ? order : __order_release, scope);
}

__CL_FUNCTION void __fence_after(uint order, uint scope)
{
    if (__acquires(order))
        __fence(__order_acquire, scope);
}

//: __may_be_polling
/* Comes before each function that reads, for a target that must then let other sub-groups run. */
__CL_FUNCTION void __may_be_polling()
{
}

//: __update
/* For what the target has no instruction for. It compares bits, since a NaN equals nothing. */
template <__operation operation, class T>
__CL_FUNCTION T __update_by_swapping(__atomic_word<T> *place, T by, uint scope)
{
    using W = __atomic_word<T>;
    for (W seen = __load_word(place, false, scope);;) {
        W expected = seen,
          wanted = __reinterpret<W>(__apply<operation>(__reinterpret<T>(seen), by));
        seen = __swap_word_if(place, expected, wanted, scope);
        if (seen == expected)
            return __reinterpret<T>(seen);
    }
}

template <__operation operation, class T>
__CL_FUNCTION T __update(volatile T *place, T by, uint order, uint scope)
{
    using W = __atomic_word<T, operation == __operation_min || operation == __operation_max>;
    T before;
    __may_be_polling();
    __fence_before(order, scope);
    if constexpr (!__is_real<T> || operation == __operation_replace)
        before =
            __reinterpret<T>(__update_word<operation>((W *)place, __reinterpret<W>(by), scope));
    else if constexpr (operation == __operation_add && __adds_atomically<T>)
        before = __update_word<operation>((T *)place, by, scope);
    else
        before = __update_by_swapping<operation>((W *)place, by, scope);
    __fence_after(order, scope);
    return before;
}

//: __CL_UPDATE __negated
template <class T> __CL_FUNCTION T __negated(T value)
{
    return T(-__if<__is_real<T>, T, __wrapping<T>>(value));
}

/* The functions of OpenCL C 1.2 are relaxed, and the later ones sequentially consistent. */
#define __CL_UPDATE(name, default_order, operation, operand)                                       \
    template <class T, class V>                                                                    \
    __CL_FUNCTION T name(volatile T *place, V given, uint order = default_order,                   \
                         uint scope = __scope_device)                                              \
    {                                                                                              \
        T value = T(given);                                                                        \
        return __update<operation>(place, operand, order, scope);                                  \
    }
__CL_UPDATE($family_$update, __order_relaxed, __operation_$update, value)
__CL_UPDATE($family_sub, __order_relaxed, __operation_add, __negated(value))
__CL_UPDATE($family_xchg, __order_relaxed, __operation_replace, value)
__CL_UPDATE(atomic_fetch_$update$explicit, __order_sequential, __operation_$update, value)
__CL_UPDATE(atomic_fetch_sub$explicit, __order_sequential, __operation_add, __negated(value))
__CL_UPDATE(atomic_exchange$explicit, __order_sequential, __operation_replace, value)

//: __CL_ATOMIC_STEP
#define __CL_ATOMIC_STEP(name, amount)                                                             \
    template <class T> __CL_FUNCTION T name(volatile T *place)                                     \
    {                                                                                              \
        return atomic_add(place, amount);                                                          \
    }
__CL_ATOMIC_STEP($family_inc, 1)
__CL_ATOMIC_STEP($family_dec, -1)

//: __CL_CMPXCHG
#define __CL_CMPXCHG(name)                                                                         \
    template <class T, class A, class B>                                                           \
    __CL_FUNCTION T name(volatile T *place, A expected, B value)                                   \
    {                                                                                              \
        static_assert(!__is_real<T>, #name " takes integers");                                     \
        using W = __atomic_word<T>;                                                                \
        __may_be_polling();                                                                        \
        return T(__swap_word_if((W *)place, W(T(expected)), W(T(value)), __scope_device));         \
    }
__CL_CMPXCHG($family_cmpxchg)

//: __CL_COMPARE_EXCHANGE
#define __CL_COMPARE_EXCHANGE(name)                                                                \
    template <class T, class E, class V>                                                           \
    __CL_FUNCTION bool name(volatile T *place, E *expected, V value,                               \
                            uint order = __order_sequential, uint on_failure = __order_sequential, \
                            uint scope = __scope_device)                                           \
    {                                                                                              \
        using W = __atomic_word<T>;                                                                \
        W wanted = __reinterpret<W>(*expected);                                                    \
        __may_be_polling();                                                                        \
        __fence_before(on_failure == __order_sequential ? on_failure : order, scope);              \
        W seen = __swap_word_if((W *)place, wanted, __reinterpret<W>(T(value)), scope);            \
        __fence_after(seen == wanted ? order : on_failure, scope);                                 \
        if (seen != wanted)                                                                        \
            *expected = __reinterpret<decltype(+*expected)>(seen);                                 \
        return seen == wanted;                                                                     \
    }
__CL_COMPARE_EXCHANGE(atomic_compare_exchange_strong$explicit)
__CL_COMPARE_EXCHANGE(atomic_compare_exchange_weak$explicit)

//: __CL_ATOMIC_LOAD
#define __CL_ATOMIC_LOAD(name)                                                                     \
    template <class T>                                                                             \
    __CL_FUNCTION T name(const volatile T *place, uint order = __order_sequential,                 \
                         uint scope = __scope_device)                                              \
    {                                                                                              \
        __may_be_polling();                                                                        \
        if (order == __order_sequential)                                                           \
            __fence(order, scope);                                                                 \
        return __reinterpret<T>(__load_word((__atomic_word<T> *)place, __acquires(order), scope)); \
    }
__CL_ATOMIC_LOAD(atomic_load$explicit)

//: __CL_ATOMIC_STORE
#define __CL_ATOMIC_STORE(name)                                                                    \
    template <class T, class V>                                                                    \
    __CL_FUNCTION void name(volatile T *place, V value, uint order = __order_sequential,           \
                            uint scope = __scope_device)                                           \
    {                                                                                              \
        using W = __atomic_word<T>;                                                                \
        __fence_before(order, scope);                                                              \
        __store_word((W *)place, __reinterpret<W>(T(value)), scope);                               \
    }
__CL_ATOMIC_STORE(atomic_store$explicit)

//: atomic_init
template <class T, class V> __CL_FUNCTION void atomic_init(volatile T *place, V value)
{
    *place = T(value);
}

//: __CL_FLAG
#define __CL_FLAG(name, Result, function, value)                                                   \
    template <class... A> __CL_FUNCTION Result name(volatile int *flag, A... order_and_scope)      \
    {                                                                                              \
        return Result(function(flag, value, order_and_scope...));                                  \
    }
__CL_FLAG(atomic_flag_test_and_set$explicit, bool, atomic_exchange, 1)
__CL_FLAG(atomic_flag_clear$explicit, void, atomic_store, 0)
