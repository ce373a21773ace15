/* A 3x3 binomial blur. Each linear sample, taken at a corner of the texel, averages four texels. */
kernel void blur(write_only image2d_t to, read_only image2d_t from, sampler_t smooth)
{
    int2 place = (int2)((int)get_global_id(0), (int)get_global_id(1));
    float2 corner = convert_float2(place);
    float4 sum = read_imagef(from, smooth, corner) +
                 read_imagef(from, smooth, corner + (float2)(1.0f, 0.0f)) +
                 read_imagef(from, smooth, corner + (float2)(0.0f, 1.0f)) +
                 read_imagef(from, smooth, corner + (float2)(1.0f, 1.0f));
    write_imagef(to, place, sum / 4.0f);
}
