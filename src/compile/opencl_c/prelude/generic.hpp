/* How one expression on scalars becomes a built-in for every type and width. */

//: __CL_BUILTIN
/* A truth value is 1 in a scalar, and all ones in a vector. */
template <class F, class... A> __CL_FUNCTION auto __call_for_lane(int i, const A &...arguments)
{
    if constexpr (__same<typename F::__result, bool>)
        return F::__scalar(__lane(arguments, i)...) ? -1 : 0;
    else
        return F::__scalar(__lane(arguments, i)...);
}

template <class F, class Result, int... i, class... A>
__CL_FUNCTION Result __call_for_each(__lane_list<i...>, const A &...arguments)
{
    Result result{};
    ((result.__at[i] = __call_for_lane<F>(i, arguments...)), ...);
    return result;
}

/* Calls Each for each component, with the arguments' common element type. */
template <template <class, class> class Each, template <class> class Kind, class... A>
__CL_FUNCTION auto __for_lanes(A... arguments)
{
    using V = __common<A...>;
    using E = typename Kind<__element<V>>::__type;
    using F = Each<E, __if<__same<E, __half_float>, float, E>>;
    using R = typename F::__result;
    if constexpr (__width<V> == 1) {
        return __element<R>(F::__scalar(arguments...));
    } else {
        using Result = __vector<__if<__same<R, bool>, __signed_like<E>, R>, __width<V>>;
        return __call_for_each<F, Result>(__lanes_of<__width<V>>(), arguments...);
    }
}

/* The parameters, result and expression may use E, the element type that Kind makes of the
 * arguments', and T, the type to compute in: E itself, or float for half. */
#define __CL_BUILTIN(name, Kind, Result, parameters, ...)                                          \
    template <class E, class T> struct __each_##name {                                             \
        using __result = Result;                                                                   \
        static __CL_FUNCTION Result __scalar parameters                                            \
        {                                                                                          \
            return Result(__VA_ARGS__);                                                            \
        }                                                                                          \
    };                                                                                             \
    template <class... A> __CL_FUNCTION auto name(A... arguments)                                  \
    {                                                                                              \
        return __for_lanes<__each_##name, Kind>(arguments...);                                     \
    }

//: __any_kind
template <class Given> struct __any_kind {
    using __type = Given;
};

//: __real_kind __CL_REAL
/* Integer arguments are taken as float, as by a compiler without double. */
template <class Given> struct __real_kind {
    using __type = __if<__is_real<Given>, Given, float>;
};
#define __CL_REAL(name, ...) __CL_BUILTIN(name, __real_kind, E, __VA_ARGS__)

//: __integer_kind __CL_INTEGER
template <class Given> struct __integer_kind {
    static_assert(!__is_real<Given>, "this built-in function takes integers");
    using __type = Given;
};
#define __CL_INTEGER(name, ...) __CL_BUILTIN(name, __integer_kind, E, __VA_ARGS__)

//: __CL_VENDOR
/* Calls the vendor's float or double function, whichever fits T. Only that call is compiled. */
#define __CL_VENDOR(for_float, for_double, ...)                                                    \
    (sizeof(T) == 4 ? T(for_float(__VA_ARGS__)) : T(for_double(__VA_ARGS__)))
