/* Scalar types, and the small tools that the other files share. */

//: __CL_FUNCTION __CL_CONSTEXPR __CL_UNROLL uchar ushort uint ulong size_t ptrdiff_t intptr_t
//: uintptr_t cl_mem_fence_flags event_t sampler_t
#define __CL_FUNCTION __device__ inline __attribute__((always_inline))
/* __host__, because clang reads a program-scope initialiser as host code. */
#define __CL_CONSTEXPR __host__ __CL_FUNCTION constexpr
#ifndef __CL_UNROLL
#define __CL_UNROLL _Pragma("unroll")
#endif

using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned int;
using ulong = unsigned long;
using size_t = ulong;
using ptrdiff_t = long;
using intptr_t = long;
using uintptr_t = ulong;
using cl_mem_fence_flags = uint;
using event_t = int;
using sampler_t = uint;

static_assert(char(-1) < 0 && sizeof(long) == 8, "OpenCL C needs a signed char and a 64-bit long");

//: __same __if __only_if
template <class A, class B> constexpr bool __same = false;
template <class A> constexpr bool __same<A, A> = true;

template <bool> struct __condition {
    template <class Then, class Else> using __pick = Else;
};
template <> struct __condition<true> {
    template <class Then, class Else> using __pick = Then;
    using __holds = void;
};
template <bool condition, class Then, class Else>
using __if = typename __condition<condition>::template __pick<Then, Else>;
template <bool condition> using __only_if = typename __condition<condition>::__holds;

//: __vector __half_float __traits __element __width __shaped __is_real
template <class T, int N> struct __vector;
struct __half_float;

/* A scalar counts as a vector of one. C++'s extra scalar types count as the ones C would have. */
template <class T> struct __traits {
    using __type = __if<
        __same<T, bool> || __is_enum(T), int,
        __if<__same<T, long long>, long,
             __if<__same<T, unsigned long long>, ulong, __if<__same<T, signed char>, char, T>>>>;
    static constexpr int __lanes = 1;
};
template <class T, int N> struct __traits<__vector<T, N>> {
    using __type = T;
    static constexpr int __lanes = N;
};
template <class T> using __element = typename __traits<T>::__type;
template <class T> constexpr int __width = __traits<T>::__lanes;
template <class T, int N> using __shaped = __if<N == 1, T, __vector<T, N>>;
template <class T>
constexpr bool __is_real = __same<T, float> || __same<T, double> || __same<T, __half_float>;

//: __lane_list __lanes_of
/* The numbers from 0 to N - 1. The commonest functions of vectors expand these in place of a loop,
 * since the time to unroll a kernel's loops grows with the square of their number. */
template <int... lanes> struct __lane_list {
};
template <int N, int... later> struct __count_down : __count_down<N - 1, N - 1, later...> {
};
template <int... lanes> struct __count_down<0, lanes...> {
    using __list = __lane_list<lanes...>;
};
template <int N> using __lanes_of = typename __count_down<N>::__list;

//: __signed_like __unsigned_like
template <class T>
using __signed_like =
    __if<sizeof(T) == 1, char, __if<sizeof(T) == 2, short, __if<sizeof(T) == 4, int, long>>>;
template <class T>
using __unsigned_like =
    __if<sizeof(T) == 1, uchar, __if<sizeof(T) == 2, ushort, __if<sizeof(T) == 4, uint, ulong>>>;

//: __bits __signed_type __highest __lowest
template <class T> constexpr int __bits = 8 * sizeof(T);
template <class T> constexpr bool __signed_type = __same<T, __signed_like<T>>;
template <class T> constexpr T __highest = T(~0ul >> (64 - __bits<T> + __signed_type<T>));
template <class T> constexpr T __lowest = T(~__highest<T>);

//: __lane
/* Component i of a vector, of what a pointer to one points to, or the scalar that stands for all.
 */
template <class T> __CL_CONSTEXPR T __lane(T scalar, int)
{
    return scalar;
}
template <class T, int N> __CL_CONSTEXPR T __lane(const __vector<T, N> &vector, int i)
{
    return vector.__at[i];
}
template <class T, int N> __CL_CONSTEXPR T *__lane(__vector<T, N> *vector, int i)
{
    return &vector->__at[i];
}

//: __common
/* The type that operands are brought to: the first vector's, or else as in C, except that equal
 * types are not promoted. A pointer for a second result decides the type if it is to a real. */
template <class A, class... Rest> struct __common_type {
    using __type = __shaped<__element<A>, __width<A>>;
};
template <class A, class B> __CL_FUNCTION auto __join(A a, B b)
{
    static_assert(__width<A> == __width<B> || __width<A> == 1 || __width<B> == 1,
                  "the vectors differ in their number of components");
    if constexpr (__width<A> != 1 || __same<A, B>)
        return a;
    else if constexpr (__width<B> != 1)
        return b;
    else
        return a + b;
}
template <class A, class B, class... Rest>
struct __common_type<A, B, Rest...> : __common_type<decltype(__join(A(), B())), Rest...> {
};
template <class A, class... Rest> struct __common_type<A, A, Rest...> : __common_type<A, Rest...> {
};
template <class A, class B>
struct __common_type<A, B *> : __common_type<__if<__is_real<__element<B>>, B, A>> {
};
template <class... A> using __common = typename __common_type<A...>::__type;

//: __reinterpret
template <class To, class From> __CL_FUNCTION To __reinterpret(From from)
{
    static_assert(sizeof(To) == sizeof(From), "as_type needs an operand of the same size");
    union {
        From before;
        To after;
    } both = {from};
    return both.after;
}

//: __operation __operation_add __operation_mul __operation_min __operation_max __operation_and
//: __operation_or __operation_xor __operation_replace
/* What atomic functions, reductions and scans do with two values. */
enum __operation {
    __operation_add,
    __operation_mul,
    __operation_min,
    __operation_max,
    __operation_and,
    __operation_or,
    __operation_xor,
    __operation_replace
};
