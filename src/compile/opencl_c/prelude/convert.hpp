/* as_type and convert_type. */

//: __CL_AS
#define __CL_AS(name, To)                                                                          \
    template <class From> __CL_FUNCTION To name(From from)                                         \
    {                                                                                              \
        return __reinterpret<To>(__shaped<__element<From>, __width<From>>(from));                  \
    }
__CL_AS(as_$type$width, $type$width)
__CL_AS(as_size_t, size_t)
__CL_AS(as_ptrdiff_t, ptrdiff_t)
__CL_AS(as_intptr_t, intptr_t)
__CL_AS(as_uintptr_t, uintptr_t)

//: __rounding __round __round_rte __round_rtz __round_rtp __round_rtn
/* The first is the default: toward zero for an integer, and to the nearest for a real. */
enum __rounding {
    __round,
    __round_rte,
    __round_rtz,
    __round_rtp,
    __round_rtn
};

//: __truncate_by_comparing
template <class To, class T> __CL_FUNCTION To __truncate_by_comparing(T x)
{
    return x != x                  ? To(0)
           : x <= T(__lowest<To>)  ? __lowest<To>
           : x >= T(__highest<To>) ? __highest<To>
                                   : To(x);
}

//: __truncate_saturated
template <class To, class T> __CL_FUNCTION To __truncate_saturated(T x)
{
    return __truncate_by_comparing<To>(x);
}

//: __to_integer
template <class To, bool saturated, __rounding mode, class From>
__CL_FUNCTION To __to_integer(From given)
{
    if constexpr (!__is_real<From>) {
        return saturated ? __saturate_integer<To>(given) : To(given);
    } else {
        using T = __if<sizeof(From) == 8, double, float>;
        T x = given;
        if constexpr (mode == __round_rte)
            x = __CL_VENDOR(::rintf, ::rint, x);
        else if constexpr (mode == __round_rtp)
            x = __CL_VENDOR(::ceilf, ::ceil, x);
        else if constexpr (mode == __round_rtn)
            x = __CL_VENDOR(::floorf, ::floor, x);

        if constexpr (saturated)
            return __truncate_saturated<To>(x);
        else
            return To(x);
    }
}

//: __to_real
/* The sign of `nearest` minus the value that it was rounded from. */
template <class To, class From> __CL_FUNCTION int __rounding_error(To nearest, From exact)
{
    __if<sizeof(To) == 8, double, float> wide = nearest;
    if constexpr (!__is_real<From>) {
        if (wide >= 2 * decltype(wide)(__highest<From> / 2 + 1))
            return 1;
        if (wide < decltype(wide)(__lowest<From>))
            return -1;
    }
    return (From(wide) > exact) - (From(wide) < exact);
}

/* A directed result is the nearest one, or its neighbour if that lies on the wrong side. */
template <class To, __rounding mode, class From> __CL_FUNCTION To __to_real(From x)
{
    constexpr bool exact = sizeof(To) > sizeof(From) || __same<To, From>;
    if constexpr (exact || mode == __round || mode == __round_rte) {
        return To(x);
    } else {
        auto bits = __reinterpret<__signed_like<To>>(To(x));
        int error = __rounding_error(To(x), x), outward = bits < 0 ? -1 : 1;
        int forbidden = mode == __round_rtp ? -1 : mode == __round_rtn ? 1 : outward;
        if (error == forbidden)
            bits -= error * outward;
        return __reinterpret<To>(bits);
    }
}

//: __convert __CL_CONVERT
template <class To, bool saturated, __rounding mode, class From>
__CL_FUNCTION To __convert(From from);

template <class To, bool saturated, __rounding mode, class From, int... i>
__CL_FUNCTION To __convert_each(const From &from, __lane_list<i...>)
{
    To result{};
    ((result.__at[i] = __convert<__element<To>, saturated, mode>(from.__at[i])), ...);
    return result;
}

template <class To, bool saturated, __rounding mode, class From>
__CL_FUNCTION To __convert(From from)
{
    static_assert(__width<To> == __width<From>, "convert_type needs the same number of components");
    if constexpr (__width<To> != 1) {
        return __convert_each<To, saturated, mode>(from, __lanes_of<__width<To>>());
    } else if constexpr (__is_real<To>) {
        return __to_real<To, mode>(__element<From>(from));
    } else {
        return __to_integer<To, saturated, mode>(__element<From>(from));
    }
}

#define __CL_CONVERT(name, To, saturated, mode)                                                    \
    template <class From> __CL_FUNCTION To name(From from)                                         \
    {                                                                                              \
        return __convert<To, saturated, mode>(from);                                               \
    }
__CL_CONVERT(convert_$type$width$rounding, $type$width, false, __round$rounding)
__CL_CONVERT(convert_$integer$width_sat$rounding, $integer$width, true, __round$rounding)
