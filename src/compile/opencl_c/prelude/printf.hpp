/* printf. The vendors' knows no vectors, so the format is rewritten while compiling: a vector's
 * conversion is repeated for each component, and every integer is printed as a long long. */

//: __prints_capital_f
constexpr bool __prints_capital_f = true;

//: __CL_PRINTF
constexpr int __printf_limit = 32; /* values in one call, which is all that CUDA prints */

template <int capacity> struct __format {
    char __text[capacity];
    /* For each argument: its conversion's letter, an integer's size, and the components. */
    char __letters[__printf_limit + 1], __sizes[__printf_limit + 1], __widths[__printf_limit + 1];
    int __length, __arguments, __values;
    bool __malformed;
    char __for_capital_f; /* the letter that is written in its place */
    ulong __capitals;     /* a bit for each value that has that conversion */

    __CL_CONSTEXPR void __add(char letter)
    {
        if (__length < capacity)
            __text[__length] = letter;
        __length++;
    }

    static __CL_CONSTEXPR bool __among(char letter, const char *set)
    {
        while (*set && *set != letter)
            set++;
        return *set;
    }

    /* Takes what follows a percent sign, and gives what follows the conversion. */
    __CL_CONSTEXPR const char *__add_conversion(const char *start)
    {
        const char *end = start;
        while (__among(*end, "-+ #0123456789."))
            end++;
        const char *next = end;
        int lanes = *next != 'v', size = 4;
        if (*next == 'v')
            for (next++; __among(*next, "0123456789"); next++)
                lanes = lanes * 10 + *next - '0';
        for (; __among(*next, "hlz"); next++)
            size = *next == 'h' ? size / 2 : size == 2 ? 4 : 8;
        bool is_integer = __among(*next, "diouxX");
        __malformed |= !is_integer && !__among(*next, "aAeEfFgGcsp");
        __values += lanes;
        if (__malformed || __values > __printf_limit || __arguments == __printf_limit)
            return "";

        for (int lane = 0; lane < lanes; lane++) {
            for (const char *lead = lane ? ",%" : "%"; *lead; lead++)
                __add(*lead);
            for (const char *flag = start; flag != end; flag++)
                __add(*flag);
            for (int i = 0; is_integer && i < 2; i++)
                __add('l');
            __add(*next == 'F' ? __for_capital_f : *next);
            __capitals |= ulong(*next == 'F') << (__values - lanes + lane);
        }
        __letters[__arguments] = *next;
        __sizes[__arguments] = char(size);
        __widths[__arguments++] = char(lanes);
        return next + 1;
    }
};

template <int capacity>
__CL_CONSTEXPR __format<capacity> __parse_format(const char *next, char for_capital_f = 'F')
{
    __format<capacity> format{};
    format.__for_capital_f = for_capital_f;
    while (*next) {
        if (next[0] == '%' && next[1] != '%') {
            next = format.__add_conversion(next + 1);
            continue;
        }
        if (*next == '%')
            format.__add(*next++);
        format.__add(*next++);
    }
    return format;
}

template <char letter, int size, class T> __CL_FUNCTION auto __promote(T value)
{
    constexpr int unused = 64 - 8 * size;
    if constexpr (letter == 's' || letter == 'p')
        return (const char *)value;
    else if constexpr (letter == 'c')
        return int(value);
    else if constexpr (letter == 'd' || letter == 'i')
        return (long long)(ulong(long(value)) << unused) >> unused;
    else if constexpr (__format<1>::__among(letter, "ouxX"))
        return (unsigned long long)(value) << unused >> unused;
    else
        return double(value);
}

/* Whether any of the values that have a bit in `chosen` is finite. */
template <class First, class... Rest>
__CL_FUNCTION bool __any_finite(ulong chosen, First first, Rest... rest)
{
    bool found = false;
    if constexpr (__same<First, double>)
        found = (chosen & 1) && first - first == 0;
    if constexpr (sizeof...(Rest) > 0)
        found |= __any_finite(chosen >> 1, rest...);
    return found;
}

/* Moves one component from the `left` arguments at the front to the promoted values at the back.
 * `text` is a lambda that gives the format, since an argument is never a constant. */
template <int left, int argument, int lane, class Text, class First, class... Rest>
__CL_FUNCTION int __print(Text text, First first, Rest... rest)
{
    constexpr auto parsed = __parse_format<1>(text());
    if constexpr (left == 0) {
        /* `first` is a spare value, without which compilers warn of a format that is no literal. */
        constexpr int size = parsed.__length + 1;
        static constexpr auto format = __parse_format<size>(text(), __prints_capital_f ? 'F' : 'f');
        /* %F differs from %f only for infinity and NaN, which %E prints as it would. */
        if constexpr (!__prints_capital_f && parsed.__capitals != 0) {
            static constexpr auto capitals = __parse_format<size>(text(), 'E');
            if (!__any_finite(parsed.__capitals, rest...))
                return ::printf(capitals.__text, rest..., first) < 0 ? -1 : 0;
        }
        return ::printf(format.__text, rest..., first) < 0 ? -1 : 0;
    } else if constexpr (argument >= parsed.__arguments) {
        return __print<left - 1, argument, 0>(text, rest...);
    } else {
        static_assert(__width<First> == parsed.__widths[argument],
                      "printf's conversion and argument differ in their number of components");
        auto value =
            __promote<parsed.__letters[argument], parsed.__sizes[argument]>(__lane(first, lane));
        if constexpr (lane + 1 < __width<First>)
            return __print<left, argument, lane + 1>(text, first, rest..., value);
        else
            return __print<left - 1, argument + 1, 0>(text, rest..., value);
    }
}

template <class Text, class... A>
__CL_FUNCTION int __printf(Text text, const char *, A... arguments)
{
    constexpr auto parsed = __parse_format<1>(text());
    static_assert(!parsed.__malformed, "printf's format has an unknown conversion");
    static_assert(parsed.__values <= __printf_limit, "one printf takes at most 32 values");
    static_assert(int(sizeof...(A)) >= parsed.__arguments, "too few arguments for printf's format");
    return __print<sizeof...(A), 0, 0>(text, arguments..., 0);
}

#define __CL_FIRST(first, ...) first
#define __CL_PRINTF(...) __cl::__printf([] { return __CL_FIRST(__VA_ARGS__, 0); }, __VA_ARGS__)
