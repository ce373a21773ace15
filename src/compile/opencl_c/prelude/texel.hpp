/* The image types and the encodings of their texels, over which each target loads and stores one.
 */

//: image1d_t image2d_t image3d_t image1d_array_t image2d_array_t image1d_buffer_t __image
/* The shape of a plain image is the number of its dimensions. These are the others. */
enum {
    __array_of_1d = 4,
    __array_of_2d,
    __buffer_1d
};
template <int shape> struct __image : ::portable_image {
    static constexpr bool __has_layers = shape == __array_of_1d || shape == __array_of_2d;
    /* The dimensions that a sampler applies to. The layers, if any, are one more axis. */
    static constexpr int __rank = shape == __buffer_1d ? 1 : __has_layers ? shape - 3 : shape;
    static constexpr int __axes = __rank + __has_layers;
};
using image1d_t = __image<1>;
using image2d_t = __image<2>;
using image3d_t = __image<3>;
using image1d_array_t = __image<__array_of_1d>;
using image2d_array_t = __image<__array_of_2d>;
using image1d_buffer_t = __image<__buffer_1d>;

//: __extent __clamp_to_edge
__CL_FUNCTION int4 __extent(const ::portable_image &image)
{
    return {image.width, image.height, image.depth};
}

/* The texel at a place, or else the nearest one. P is int or float. */
template <int S, class P>
__CL_FUNCTION int4 __clamp_to_edge(const __image<S> &image, __vector<P, 4> place)
{
    int4 at = 0;
    __CL_UNROLL
    for (int axis = 0; axis < __image<S>::__axes; axis++)
        at[axis] = int(clamp(place[axis], P(0), P(__extent(image)[axis] - 1)));
    return at;
}

//: __normalized __address_bits __address_border __address_repeat __address_mirror __filter_linear
/* The CLK_ bits of a sampler. */
enum : sampler_t {
    __normalized = 1,
    __address_bits = 14,
    __address_border = 4,
    __address_repeat = 6,
    __address_mirror = 8,
    __filter_linear = 0x20,
};

//: __channel_count __channel_size __has_sign __order_r __order_rg __order_bgra
/* The CLK_ values of the formats that an image can be created with. */
enum {
    __order_r = 0x10B0,
    __order_rg = 0x10B2,
    __order_rgba = 0x10B5,
    __order_bgra
};
enum {
    __type_snorm_8 = 0x10D0,
    __type_snorm_16,
    __type_unorm_8,
    __type_unorm_16,
    __type_signed_8 = 0x10D7,
    __type_signed_16,
    __type_signed_32,
    __type_unsigned_8,
    __type_unsigned_16,
    __type_unsigned_32,
    __type_half,
    __type_float,
};

__CL_FUNCTION int __channel_count(int order)
{
    return order == __order_r ? 1 : order == __order_rg ? 2 : 4;
}

__CL_FUNCTION int __channel_size(int type)
{
    if (type == __type_signed_32 || type == __type_unsigned_32 || type == __type_float)
        return 4;
    return type == __type_snorm_8 || type == __type_unorm_8 || type == __type_signed_8 ||
                   type == __type_unsigned_8
               ? 1
               : 2;
}

__CL_FUNCTION bool __has_sign(int type)
{
    return type <= __type_snorm_16 || (type >= __type_signed_8 && type <= __type_signed_32);
}

//: __channel_highest
/* The largest value of a channel that holds an integer, or of one that stands for 1.0. */
__CL_FUNCTION uint __channel_highest(int type)
{
    return ~0u >> (32 - 8 * __channel_size(type) + __has_sign(type));
}

//: __texel_address
__CL_FUNCTION char *__texel_address(const ::portable_image &image, int4 at)
{
    size_t size = __channel_count(image.channel_order) * __channel_size(image.channel_type);
    return (char *)(image.address + at[2] * image.slice_pitch + at[1] * image.row_pitch +
                    at[0] * size);
}

//: __load_from_memory
template <class T> __CL_FUNCTION T __decode_channel(int type, uint4 words, int channel)
{
    int size = __channel_size(type), unused = 32 - 8 * size;
    uint raw = size == 1   ? uchar(words[0] >> 8 * channel)
               : size == 2 ? ushort(words[channel / 2] >> 16 * (channel % 2))
                           : words[channel];
    int whole = __has_sign(type) ? int(raw << unused) >> unused : int(raw);
    if constexpr (!__is_real<T>)
        return T(whole);
    else if (type == __type_float)
        return as_float(raw);
    else if (type == __type_half)
        return __half_value(ushort(raw));
    else /* as texture hardware gives it, whatever the precision of `/` */
        return fmax(__rounded_quotient(float(whole), float(__channel_highest(type))), -1.0f);
}

/* As texture hardware does, this gives 0 for a channel that is not stored. */
template <class T>
__CL_FUNCTION __vector<T, 4> __load_from_memory(const ::portable_image &image, int4 at)
{
    const char *place = __texel_address(image, at);
    int size = __channel_count(image.channel_order) * __channel_size(image.channel_type);
    uint4 words = 0;
    if (size == 16) {
        words = *(const uint4 *)place;
    } else if (size == 8) {
        ulong both = *(const ulong *)place;
        words[0] = uint(both), words[1] = uint(both >> 32);
    } else {
        words[0] = size == 4   ? *(const uint *)place
                   : size == 2 ? *(const ushort *)place
                               : *(const uchar *)place;
    }
    __vector<T, 4> texel;
    __CL_UNROLL
    for (int i = 0; i < 4; i++)
        texel[i] = __decode_channel<T>(image.channel_type, words, i);
    return texel;
}

//: __encode_channels
template <class T> __CL_FUNCTION uint __encode_channel(int type, T value)
{
    uint highest = __channel_highest(type);
    int lowest = __has_sign(type) ? ~int(highest) : 0;
    if constexpr (__same<T, uint>)
        return __smaller(value, highest);
    else if constexpr (__same<T, int>)
        return __smaller(__larger(value, lowest), int(highest));
    else if (type == __type_float)
        return __reinterpret<uint>(value);
    else if (type == __type_half)
        return __half_bits_of(value);
    else
        return __encode_channel(type, __to_integer<int, true, __round_rte>(value * float(highest)));
}

template <class T> __CL_FUNCTION uint4 __encode_channels(int type, __vector<T, 4> texel)
{
    uint4 words;
    __CL_UNROLL
    for (int i = 0; i < 4; i++)
        words[i] = __encode_channel(type, texel[i]);
    return words;
}

//: __first_bytes __store_encoded
template <class Bytes> __CL_FUNCTION Bytes __first_bytes(uint4 words)
{
    union {
        uint4 whole;
        Bytes first;
    } texel = {words};
    return texel.first;
}

/* The target defines this, to store the first bytes of `words` as one texel. */
template <class Bytes, int D>
__CL_FUNCTION void __store_bytes(const __image<D> &image, int4 at, uint4 words);

/* Packs a word for each channel and stores them. Two and Four are the target's types of words. */
template <class Two, class Four, int D>
__CL_FUNCTION void __store_encoded(const __image<D> &image, int4 at, uint4 words)
{
    int size = __channel_size(image.channel_type);
    if (size == 1) {
        words[0] = uchar(words[0]) | uchar(words[1]) << 8 | uchar(words[2]) << 16 | words[3] << 24;
    } else if (size == 2) {
        words[0] = ushort(words[0]) | words[1] << 16;
        words[1] = ushort(words[2]) | words[3] << 16;
    }
    switch (size * __channel_count(image.channel_order)) {
    case 1:
        return __store_bytes<uchar>(image, at, words);
    case 2:
        return __store_bytes<ushort>(image, at, words);
    case 4:
        return __store_bytes<uint>(image, at, words);
    case 8:
        return __store_bytes<Two>(image, at, words);
    default:
        return __store_bytes<Four>(image, at, words);
    }
}
