/* The operators on vectors, and the vector types' names, which bring them in. */

//: __vector_operators
template <class... A> constexpr bool __any_vector = ((__width<A> != 1) || ...);
template <class A, class B> using __if_vector = __only_if<__any_vector<A, B>>;

/* Defines a function that gives each component `i` of a Result the value, which may use T. */
#define __CL_BY_LANES(name, ...)                                                                   \
    template <class Result, class T, class A, class B, int... i>                                   \
    __CL_CONSTEXPR Result __lanes_##name(const A &a, const B &b, __lane_list<i...>)                \
    {                                                                                              \
        Result result{};                                                                           \
        ((result.__at[i] = __element<Result>(__VA_ARGS__)), ...);                                  \
        return result;                                                                             \
    }

template <class V> using __mask_like = __vector<__signed_like<__element<V>>, __width<V>>;

#define __CL_BINARY(op, name, Result, ...)                                                         \
    __CL_BY_LANES(name, __VA_ARGS__)                                                               \
    template <class A, class B, class = __if_vector<A, B>>                                         \
    __CL_CONSTEXPR auto operator op(A a, B b)                                                      \
    {                                                                                              \
        using V = __common<A, B>;                                                                  \
        using T = __element<V>;                                                                    \
        static_assert(__is_real<T> || !(__is_real<__element<A>> || __is_real<__element<B>>),       \
                      "a floating-point operand cannot be combined with an integer vector");       \
        return __lanes_##name<Result, T>(a, b, __lanes_of<__width<V>>());                          \
    }
/* The target is a vector, or some components of one. */
#define __CL_ASSIGNING(op, name, ...)                                                              \
    __CL_BINARY(op, name, V, __VA_ARGS__)                                                          \
    template <class Target, class B>                                                               \
    __CL_FUNCTION auto operator op##=(Target &&target, B b)->decltype(__value_of(target))          \
    {                                                                                              \
        return target = __value_of(target) op b;                                                   \
    }
#define __CL_ARITHMETIC(op, name) __CL_ASSIGNING(op, name, T(__lane(a, i)) op T(__lane(b, i)))
#define __CL_SHIFT(op, name)                                                                       \
    __CL_ASSIGNING(op, name, T(__lane(a, i)) op(__lane(b, i) & (8 * sizeof(T) - 1)))
#define __CL_COMPARISON(op, name)                                                                  \
    __CL_BINARY(op, name, __mask_like<V>, -(T(__lane(a, i)) op T(__lane(b, i))))

#define __CL_UNARY(op, name, Result, ...)                                                          \
    __CL_BY_LANES(name, __VA_ARGS__)                                                               \
    template <class T, int N> __CL_CONSTEXPR auto operator op(__vector<T, N> a)                    \
    {                                                                                              \
        using V = __vector<T, N>;                                                                  \
        return __lanes_##name<Result, T>(a, 0, __lanes_of<N>());                                   \
    }
#define __CL_STEP(op, amount)                                                                      \
    template <class Target>                                                                        \
    __CL_FUNCTION auto operator op(Target &&target)->decltype(__value_of(target))                  \
    {                                                                                              \
        return target += amount;                                                                   \
    }                                                                                              \
    template <class Target>                                                                        \
    __CL_FUNCTION auto operator op(Target &&target, int)->decltype(__value_of(target))             \
    {                                                                                              \
        auto before = __value_of(target);                                                          \
        target += amount;                                                                          \
        return before;                                                                             \
    }

template <class T, int N> __CL_FUNCTION __vector<T, N> __value_of(const __vector<T, N> &vector)
{
    return vector;
}

__CL_ARITHMETIC(+, add)
__CL_ARITHMETIC(-, subtract)
__CL_ARITHMETIC(*, multiply)
__CL_ARITHMETIC(/, divide)
__CL_ARITHMETIC(%, rest)
__CL_ARITHMETIC(&, bit_and)
__CL_ARITHMETIC(|, bit_or)
__CL_ARITHMETIC(^, bit_xor)
__CL_SHIFT(<<, shift_left)
__CL_SHIFT(>>, shift_right)
__CL_COMPARISON(==, equal)
__CL_COMPARISON(!=, unequal)
__CL_COMPARISON(<, less)
__CL_COMPARISON(>, greater)
__CL_COMPARISON(<=, at_most)
__CL_COMPARISON(>=, at_least)
__CL_COMPARISON(&&, both)
__CL_COMPARISON(||, either)
__CL_UNARY(+, keep, V, a.__at[i])
__CL_UNARY(-, negate, V, -a.__at[i])
__CL_UNARY(~, complement, V, ~a.__at[i])
__CL_UNARY(!, is_zero, __mask_like<V>, -!a.__at[i])
__CL_STEP(++, 1)
__CL_STEP(--, -1)

//: __CL_VECTOR_TYPE
/* This macro is never used. Naming the two parts makes every vector type bring them in. */
#define __CL_VECTOR_PARTS __vector_definition __vector_operators
#define __CL_VECTOR_TYPE(name, T, N) using name = __vector<T, N>;
__CL_VECTOR_TYPE($type$n, $type, $n)

//: __count
/* A shift count. OpenCL C uses only as many of its bits as the left operand's width needs. */
template <class T> struct __shift_count {
    T __amount;
};

template <class T> __CL_CONSTEXPR auto __count(T amount)
{
    if constexpr (__width<T> == 1)
        return __shift_count<T>{amount};
    else
        return amount;
}

#define __CL_COUNTED_SHIFT(op)                                                                     \
    template <class A, class T> __CL_CONSTEXPR auto operator op(A a, __shift_count<T> count)       \
    {                                                                                              \
        if constexpr (__width<A> == 1)                                                             \
            return a op(count.__amount & (8 * sizeof(+a) - 1));                                    \
        else                                                                                       \
            return a op count.__amount;                                                            \
    }                                                                                              \
    template <class A, class T> __CL_FUNCTION auto operator op##=(A &&a, __shift_count<T> count)   \
    {                                                                                              \
        return a = +a op count;                                                                    \
    }
__CL_COUNTED_SHIFT(<<)
__CL_COUNTED_SHIFT(>>)

//: __choose
/* What two scalars are brought to when a vector chooses between them: they are not promoted. */
template <class A, class B, class Wider = __if<(sizeof(A) > sizeof(B)), A, B>>
using __unpromoted = __if<__is_real<A> || __is_real<B> || sizeof(Wider) >= 4, __common<A, B>,
                          __if<sizeof(A) == sizeof(B) && __signed_type<B>, A, Wider>>;

/* ?: for a condition that may be a vector, whose components choose by their highest bit. */
template <class C, class Then, class Else>
__CL_FUNCTION auto __choose(C condition, Then then, Else otherwise)
{
    if constexpr (__width<C> == 1 && __same<decltype(then()), decltype(otherwise())>) {
        return condition ? then() : otherwise();
    } else {
        using Both = __common<decltype(then()), decltype(otherwise())>;
        if constexpr (__width<C> == 1) {
            return condition ? Both(then()) : Both(otherwise());
        } else {
            using T =
                __if<__width<Both> == 1,
                     __unpromoted<__element<decltype(then())>, __element<decltype(otherwise())>>,
                     __element<Both>>;
            __vector<T, __width<C>> result = otherwise(), chosen = then();
            __CL_UNROLL
            for (int i = 0; i < __width<C>; i++)
                if (__signed_like<__element<C>>(condition.__at[i]) < 0)
                    result.__at[i] = chosen.__at[i];
            return result;
        }
    }
}
