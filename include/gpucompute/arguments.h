/* Kernel arguments, and macros that build them from C or C++ values. */
#ifndef GPUCOMPUTE_ARGUMENTS_H
#define GPUCOMPUTE_ARGUMENTS_H

#include <gpucompute/base.h>

/* What gpc_arg.value points to. */
typedef uint32_t gpc_arg_kind;
enum {
    GPC_ARG_INTEGER = 1,     /* an integer, signed or not */
    GPC_ARG_FLOAT = 2,       /* a half, float or double */
    GPC_ARG_BYTES = 3,       /* a struct, union or vector; also taken for a number of its size */
    GPC_ARG_POINTER = 4,     /* a pointer that the device can use, or NULL */
    GPC_ARG_LOCAL = 5,       /* a size_t: how many bytes of local memory */
    GPC_ARG_BUFFER = 6,      /* a gpc_buffer *, used as the kernel's parameter allows */
    GPC_ARG_BUFFER_READ = 7, /* a gpc_buffer * that the kernel only reads */
    GPC_ARG_BUFFER_OVERWRITE = 8, /* a gpc_buffer * that the kernel overwrites whole, unread */
    GPC_ARG_IMAGE = 9,            /* a gpc_image * */
    GPC_ARG_SAMPLER = 10,         /* a gpc_sampler * */
};

typedef struct gpc_arg {
    gpc_arg_kind kind;
    uint32_t size; /* of what `value` points to */
    const void *value;
} gpc_arg;

/* One for each of a kernel's parameters. A CUDA or HIP C++ kernel may be given one more, of kind
 * GPC_ARG_LOCAL, for its dynamic shared memory. A NULL list is empty. */
typedef struct gpc_arg_list {
    const gpc_arg *args;
    size_t count;
} gpc_arg_list;

/* GPC_ARGS(y, x, 2.0f, GPC_LOCAL(1024), GPC_READ(buffer)) is a pointer to an argument list, to use
 * as an argument. It takes none to 32 values, evaluates each once, and gets its kind from its type.
 * A compound literal needs parentheses around it. */
typedef struct gpc_local_ {
    size_t size;
} gpc_local_;
typedef struct gpc_read_ {
    gpc_buffer *buffer;
} gpc_read_;
typedef struct gpc_overwrite_ {
    gpc_buffer *buffer;
} gpc_overwrite_;

#ifdef __cplusplus

#define GPC_LOCAL(bytes) (gpc_local_{static_cast<size_t>(bytes)})
#define GPC_READ(buffer) (gpc_read_{buffer})
#define GPC_OVERWRITE(buffer) (gpc_overwrite_{buffer})
#define GPC_ARGS(...) (gpc_address_(gpc_args_{__VA_ARGS__})->address())

extern "C++" {
#include <tuple>
#include <type_traits>

template <typename T> constexpr gpc_arg_kind gpc_kind_()
{
    static_assert(std::is_trivially_copyable_v<T>, "a kernel argument is copied as bytes");
    return std::is_same_v<T, gpc_local_>                       ? GPC_ARG_LOCAL
           : std::is_same_v<T, gpc_read_>                      ? GPC_ARG_BUFFER_READ
           : std::is_same_v<T, gpc_overwrite_>                 ? GPC_ARG_BUFFER_OVERWRITE
           : std::is_same_v<T, gpc_buffer *>                   ? GPC_ARG_BUFFER
           : std::is_same_v<T, gpc_image *>                    ? GPC_ARG_IMAGE
           : std::is_same_v<T, gpc_sampler *>                  ? GPC_ARG_SAMPLER
           : std::is_pointer_v<T> || std::is_null_pointer_v<T> ? GPC_ARG_POINTER
           : std::is_floating_point_v<T>                       ? GPC_ARG_FLOAT
           : std::is_integral_v<T> || std::is_enum_v<T>        ? GPC_ARG_INTEGER
                                                               : GPC_ARG_BYTES;
}

template <typename... T> struct gpc_args_ {
    std::tuple<T...> values;
    gpc_arg args[sizeof...(T) + 1] = {};
    gpc_arg_list list = {};

    explicit gpc_args_(T... given) : values(given...)
    {
    }

    const gpc_arg_list *address()
    {
        list = {args, 0};
        std::apply(
            [&](const T &...value) {
                ((args[list.count++] = gpc_arg{gpc_kind_<T>(), sizeof(T), &value}), ...);
            },
            values);
        return &list;
    }
};
template <typename... T> gpc_args_(T...) -> gpc_args_<T...>;
}

#else

#define GPC_LOCAL(bytes) ((gpc_local_){(size_t)(bytes)})
#define GPC_READ(buffer) ((gpc_read_){(buffer)})
#define GPC_OVERWRITE(buffer) ((gpc_overwrite_){(buffer)})
#define GPC_ARGS(...) GPC_JOIN_(GPC_LIST_, GPC_SEVERAL_(__VA_ARGS__), _)(__VA_ARGS__)

/* The type after arrays have become pointers. */
#define GPC_TYPE_(x) __typeof__((void)0, (x))
#define GPC_IS_LIKE_(x, example)                                                                   \
    (__builtin_classify_type(*(GPC_TYPE_(x) *)0) == __builtin_classify_type(example))
/* clang-format off */
#define GPC_KIND_(x)                                                                               \
    _Generic((GPC_TYPE_(x) *)0,                                                                    \
        gpc_local_ *: GPC_ARG_LOCAL,                                                               \
        gpc_read_ *: GPC_ARG_BUFFER_READ,                                                          \
        gpc_overwrite_ *: GPC_ARG_BUFFER_OVERWRITE,                                                        \
        gpc_buffer **: GPC_ARG_BUFFER,                                                             \
        gpc_image **: GPC_ARG_IMAGE,                                                               \
        gpc_sampler **: GPC_ARG_SAMPLER,                                                           \
        _Bool *: GPC_ARG_INTEGER,                                                                  \
        default: GPC_IS_LIKE_(x, (void *)0) ? GPC_ARG_POINTER                                      \
               : GPC_IS_LIKE_(x, 0.0)       ? GPC_ARG_FLOAT                                        \
               : GPC_IS_LIKE_(x, 0)         ? GPC_ARG_INTEGER                                      \
                                            : GPC_ARG_BYTES)
#define GPC_ARG_(x) {GPC_KIND_(x), sizeof(GPC_TYPE_(x)), (GPC_TYPE_(x)[1]){(x)}}

#define GPC_JOIN_(a, b, c) GPC_JOIN_EXPANDED_(a, b, c)
#define GPC_JOIN_EXPANDED_(a, b, c) a##b##c
#define GPC_33RD_(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z,    \
                  A, B, C, D, E, F, chosen, ...) chosen
#define GPC_COUNT_(...) GPC_33RD_(__VA_ARGS__, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, \
                                  19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define GPC_SEVERAL_(...) GPC_33RD_(__VA_ARGS__, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,   \
                                    1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0)
/* clang-format on */

/* One argument or none look alike, but only nothing lets GPC_COMMA_ reach the () behind it. */
#define GPC_COMMA_(...) ,
#define GPC_LIST_0_(x)                                                                             \
    GPC_JOIN_(GPC_SHORT_, GPC_SEVERAL_(GPC_COMMA_ x), GPC_SEVERAL_(GPC_COMMA_ x()))(x)
#define GPC_SHORT_00 GPC_LIST_1_
#define GPC_SHORT_11 GPC_LIST_1_
#define GPC_SHORT_01(x) ((const gpc_arg_list *)0)
#define GPC_LIST_1_(...)                                                                           \
    (&(const gpc_arg_list){(const gpc_arg[]){GPC_ALL_(GPC_COUNT_(__VA_ARGS__), __VA_ARGS__)},      \
                           GPC_COUNT_(__VA_ARGS__)})
#define GPC_ALL_(count, ...) GPC_ALL_EXPANDED_(count, __VA_ARGS__)
#define GPC_ALL_EXPANDED_(count, ...) GPC_EACH_##count##_(__VA_ARGS__)

#define GPC_EACH_1_(x) GPC_ARG_(x)
#define GPC_EACH_2_(x, ...) GPC_ARG_(x), GPC_EACH_1_(__VA_ARGS__)
#define GPC_EACH_3_(x, ...) GPC_ARG_(x), GPC_EACH_2_(__VA_ARGS__)
#define GPC_EACH_4_(x, ...) GPC_ARG_(x), GPC_EACH_3_(__VA_ARGS__)
#define GPC_EACH_5_(x, ...) GPC_ARG_(x), GPC_EACH_4_(__VA_ARGS__)
#define GPC_EACH_6_(x, ...) GPC_ARG_(x), GPC_EACH_5_(__VA_ARGS__)
#define GPC_EACH_7_(x, ...) GPC_ARG_(x), GPC_EACH_6_(__VA_ARGS__)
#define GPC_EACH_8_(x, ...) GPC_ARG_(x), GPC_EACH_7_(__VA_ARGS__)
#define GPC_EACH_9_(x, ...) GPC_ARG_(x), GPC_EACH_8_(__VA_ARGS__)
#define GPC_EACH_10_(x, ...) GPC_ARG_(x), GPC_EACH_9_(__VA_ARGS__)
#define GPC_EACH_11_(x, ...) GPC_ARG_(x), GPC_EACH_10_(__VA_ARGS__)
#define GPC_EACH_12_(x, ...) GPC_ARG_(x), GPC_EACH_11_(__VA_ARGS__)
#define GPC_EACH_13_(x, ...) GPC_ARG_(x), GPC_EACH_12_(__VA_ARGS__)
#define GPC_EACH_14_(x, ...) GPC_ARG_(x), GPC_EACH_13_(__VA_ARGS__)
#define GPC_EACH_15_(x, ...) GPC_ARG_(x), GPC_EACH_14_(__VA_ARGS__)
#define GPC_EACH_16_(x, ...) GPC_ARG_(x), GPC_EACH_15_(__VA_ARGS__)
#define GPC_EACH_17_(x, ...) GPC_ARG_(x), GPC_EACH_16_(__VA_ARGS__)
#define GPC_EACH_18_(x, ...) GPC_ARG_(x), GPC_EACH_17_(__VA_ARGS__)
#define GPC_EACH_19_(x, ...) GPC_ARG_(x), GPC_EACH_18_(__VA_ARGS__)
#define GPC_EACH_20_(x, ...) GPC_ARG_(x), GPC_EACH_19_(__VA_ARGS__)
#define GPC_EACH_21_(x, ...) GPC_ARG_(x), GPC_EACH_20_(__VA_ARGS__)
#define GPC_EACH_22_(x, ...) GPC_ARG_(x), GPC_EACH_21_(__VA_ARGS__)
#define GPC_EACH_23_(x, ...) GPC_ARG_(x), GPC_EACH_22_(__VA_ARGS__)
#define GPC_EACH_24_(x, ...) GPC_ARG_(x), GPC_EACH_23_(__VA_ARGS__)
#define GPC_EACH_25_(x, ...) GPC_ARG_(x), GPC_EACH_24_(__VA_ARGS__)
#define GPC_EACH_26_(x, ...) GPC_ARG_(x), GPC_EACH_25_(__VA_ARGS__)
#define GPC_EACH_27_(x, ...) GPC_ARG_(x), GPC_EACH_26_(__VA_ARGS__)
#define GPC_EACH_28_(x, ...) GPC_ARG_(x), GPC_EACH_27_(__VA_ARGS__)
#define GPC_EACH_29_(x, ...) GPC_ARG_(x), GPC_EACH_28_(__VA_ARGS__)
#define GPC_EACH_30_(x, ...) GPC_ARG_(x), GPC_EACH_29_(__VA_ARGS__)
#define GPC_EACH_31_(x, ...) GPC_ARG_(x), GPC_EACH_30_(__VA_ARGS__)
#define GPC_EACH_32_(x, ...) GPC_ARG_(x), GPC_EACH_31_(__VA_ARGS__)

#endif

#endif
