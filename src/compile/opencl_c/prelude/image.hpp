/* The image built-ins: samplers, channel orders and sizes, over texel.hpp. */

//: __CL_IMAGE_QUERY
#define __CL_IMAGE_QUERY(name, field)                                                              \
    __CL_FUNCTION int name(const ::portable_image &image)                                          \
    {                                                                                              \
        return int(image.field);                                                                   \
    }
__CL_IMAGE_QUERY(get_image_width, width)
__CL_IMAGE_QUERY(get_image_height, height)
__CL_IMAGE_QUERY(get_image_depth, depth)
__CL_IMAGE_QUERY(get_image_channel_order, channel_order)
__CL_IMAGE_QUERY(get_image_channel_data_type, channel_type)

//: get_image_dim
__CL_FUNCTION int2 get_image_dim(const image2d_t &image)
{
    return {image.width, image.height};
}

__CL_FUNCTION int4 get_image_dim(const image3d_t &image)
{
    return {image.width, image.height, image.depth};
}

__CL_FUNCTION int2 get_image_dim(const image2d_array_t &image)
{
    return {image.width, image.height};
}

//: get_image_array_size
template <int S> __CL_FUNCTION size_t get_image_array_size(const __image<S> &image)
{
    static_assert(__image<S>::__has_layers, "the image is not an array");
    return __extent(image)[__image<S>::__rank];
}

//: __position __inside
/* Coordinates as four components, of which those past the image's axes are 0. */
template <class P, int S, class C> __CL_FUNCTION __vector<P, 4> __position(C coordinates)
{
    constexpr int axes = __image<S>::__axes;
    static_assert(__width<C> == 1 || __width<C> == (axes == 3 ? 4 : axes),
                  "the coordinates do not fit the image's dimensions");
    __vector<P, 4> at = 0;
    __CL_UNROLL
    for (int axis = 0; axis < axes; axis++)
        at[axis] = P(__lane(coordinates, axis));
    return at;
}

template <int S, class P> __CL_FUNCTION bool __inside(const __image<S> &image, __vector<P, 4> at)
{
    bool inside = true;
    __CL_UNROLL
    for (int axis = 0; axis < __image<S>::__axes; axis++) {
        if constexpr (__is_real<P>)
            inside &= at[axis] >= 0 && at[axis] < P(__extent(image)[axis]);
        else
            inside &= uint(at[axis]) < uint(__extent(image)[axis]);
    }
    return inside;
}

//: __note_outside
/* Is given coordinates that OpenCL C needs to be inside the image, for a target that checks. */
template <int S, class P> __CL_FUNCTION void __note_outside(const __image<S> &, __vector<P, 4>, bool)
{
}

//: __swap_if_bgra
template <class T> __CL_FUNCTION __vector<T, 4> __swap_if_bgra(int order, __vector<T, 4> colour)
{
    T first = colour[0];
    colour[0] = order == __order_bgra ? colour[2] : first;
    colour[2] = order == __order_bgra ? first : colour[2];
    return colour;
}

//: __CL_READ_IMAGE
template <class T> __CL_FUNCTION __vector<T, 4> __to_rgba(int order, __vector<T, 4> texel)
{
    /* The hardware gives 0 for a channel that is not stored. */
    if (order <= __order_rg)
        texel[3] = 1;
    return __swap_if_bgra(order, texel);
}

/* The border is a texel of zeros, which gives an alpha of 1 to the orders that store none. */
template <class T, int S, class P>
__CL_FUNCTION __vector<T, 4> __fetch(const __image<S> &image, sampler_t sampler, __vector<P, 4> at)
{
    if (!(sampler & (__address_bits | __filter_linear)))
        __note_outside(image, at, false);
    __vector<T, 4> texel = __load_texel<T>(image, at);
    return (sampler & __address_bits) == __address_border && !__inside(image, at)
               ? __vector<T, 4>(0)
               : texel;
}

/* A coordinate counted in texels, and inside the image if the sampler repeats it. */
__CL_FUNCTION float __in_texels(float coordinate, float size, sampler_t sampler)
{
    uint addressing = sampler & __address_bits;
    if (addressing == __address_repeat)
        coordinate -= floor(coordinate);
    else if (addressing == __address_mirror)
        coordinate = fabs(coordinate - 2 * rint(coordinate / 2));
    return sampler & __normalized ? coordinate * size : coordinate;
}

/* Brings back a coordinate that is at most one texel outside an image that repeats. */
__CL_FUNCTION float __wrap(float coordinate, float size, sampler_t sampler)
{
    if ((sampler & __address_bits) != __address_repeat)
        return coordinate;
    return coordinate < 0 ? coordinate + size : coordinate >= size ? coordinate - size : coordinate;
}

/* Weighs the texels around a place that is counted in texels. */
template <int S>
__CL_FUNCTION float4 __filter_in_float(const __image<S> &image, sampler_t sampler, float4 place)
{
    constexpr int rank = __image<S>::__rank;
    float4 sum = 0;
    __CL_UNROLL
    for (int corner = 0; corner < 1 << rank; corner++) {
        float4 at = place;
        float weight = 1;
        __CL_UNROLL
        for (int axis = 0; axis < rank; axis++) {
            bool far = corner >> axis & 1;
            float from_centre = place[axis] - 0.5f, first = floor(from_centre);
            at[axis] = __wrap(far ? first + 1 : first, float(__extent(image)[axis]), sampler);
            weight *= far ? from_centre - first : 1 - (from_centre - first);
        }
        sum += weight * __fetch<float>(image, sampler, at);
    }
    return sum;
}

template <class T, int S>
__CL_FUNCTION __vector<T, 4> __sample(const __image<S> &image, sampler_t sampler, float4 given)
{
    float4 place = given;
    __CL_UNROLL
    for (int axis = 0; axis < __image<S>::__rank; axis++)
        place[axis] = __in_texels(given[axis], float(__extent(image)[axis]), sampler);
    if constexpr (__is_real<T>) {
        uint addressing = sampler & __address_bits;
        if (sampler & __filter_linear) {
            if constexpr (__filters_texels)
                return __filter_texels(image, addressing,
                                       addressing == __address_repeat ? given : place);
            else
                return __filter_in_float(image, sampler, place);
        }
    }
    __CL_UNROLL
    for (int axis = 0; axis < __image<S>::__rank; axis++)
        place[axis] = __wrap(floor(place[axis]), float(__extent(image)[axis]), sampler);
    return __fetch<T>(image, sampler, place);
}

template <class T, int S, class C>
__CL_FUNCTION __vector<T, 4> __read_image(const __image<S> &image, sampler_t sampler, C coordinates)
{
    constexpr int rank = __image<S>::__rank;
    /* The layer is the nearest one that exists, whatever the sampler. */
    int last_layer = __extent(image)[rank] - 1;
    if constexpr (__is_real<__element<C>>) {
        float4 at = __position<float, S>(coordinates);
        if (__image<S>::__has_layers)
            at[rank] = clamp(rint(at[rank]), 0.0f, float(last_layer));
        return __to_rgba(image.channel_order, __sample<T>(image, sampler, at));
    } else {
        int4 at = __position<int, S>(coordinates);
        if (__image<S>::__has_layers)
            at[rank] = clamp(at[rank], 0, last_layer);
        return __to_rgba(image.channel_order, __fetch<T>(image, sampler, at));
    }
}

#define __CL_READ_IMAGE(name, T, finish)                                                           \
    template <int D, class C>                                                                      \
    __CL_FUNCTION auto name(const __image<D> &image, sampler_t sampler, C at)                      \
    {                                                                                              \
        return finish(__read_image<T>(image, sampler, at));                                        \
    }                                                                                              \
    template <int D, class C> __CL_FUNCTION auto name(const __image<D> &image, C at)               \
    {                                                                                              \
        return name(image, 0, at);                                                                 \
    }
__CL_READ_IMAGE(read_imagef, float, float4)
__CL_READ_IMAGE(read_imagei, int, int4)
__CL_READ_IMAGE(read_imageui, uint, uint4)
__CL_READ_IMAGE(read_imageh, float, convert_half4)

//: __CL_WRITE_IMAGE
/* A write outside the image is dropped: on a surface it would be a fault. */
#define __CL_WRITE_IMAGE(name, Colour, widen)                                                      \
    template <int D, class C>                                                                      \
    __CL_FUNCTION void name(const __image<D> &image, C coordinates, Colour colour)                 \
    {                                                                                              \
        int4 at = __position<int, D>(coordinates);                                                 \
        __note_outside(image, at, true);                                                           \
        if (__inside(image, at))                                                                   \
            __store_texel(image, at, __swap_if_bgra(image.channel_order, widen(colour)));          \
    }
__CL_WRITE_IMAGE(write_imagef, float4, float4)
__CL_WRITE_IMAGE(write_imagei, int4, int4)
__CL_WRITE_IMAGE(write_imageui, uint4, uint4)
__CL_WRITE_IMAGE(write_imageh, half4, convert_float4)
