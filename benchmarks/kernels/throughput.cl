/* Textbook kernels, with one signature. `n` counts elements, or the side of a square. */
#define GROUP 256
#define PER_ITEM 16
#define TILE 16

kernel void triad(global float *out, global const float *a, global const float *b, uint n)
{
    size_t i = get_global_id(0);
    out[i] = a[i] + 3.0f * b[i];
}

kernel void reduction(global float *out, global const float *a, global const float *b, uint n)
{
    local float sums[GROUP];
    uint item = get_local_id(0);
    uint first = get_group_id(0) * (GROUP * PER_ITEM) + item;
    float sum = 0.0f;
    for (uint k = 0; k < PER_ITEM; k++)
        sum += a[first + k * GROUP];
    sums[item] = sum;
    for (uint stride = GROUP / 2; stride > 0; stride /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < stride)
            sums[item] += sums[item + stride];
    }
    if (item == 0)
        out[get_group_id(0)] = sums[0];
}

kernel void gemm(global float *out, global const float *a, global const float *b, uint n)
{
    local float left[TILE][TILE], right[TILE][TILE];
    uint x = get_local_id(0), y = get_local_id(1);
    uint column = get_global_id(0), row = get_global_id(1);
    float sum = 0.0f;
    for (uint start = 0; start < n; start += TILE) {
        left[y][x] = a[row * n + start + x];
        right[y][x] = b[(start + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint k = 0; k < TILE; k++)
            sum += left[y][k] * right[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[row * n + column] = sum;
}

kernel void stencil(global float *out, global const float *a, global const float *b, uint n)
{
    uint x = get_global_id(0), y = get_global_id(1);
    uint i = y * n + x;
    if (x == 0 || y == 0 || x == n - 1 || y == n - 1)
        out[i] = a[i];
    else
        out[i] = 0.2f * (a[i] + a[i - 1] + a[i + 1] + a[i - n] + a[i + n]);
}

float normal_distribution(float x)
{
    return 0.5f * erfc(-0.70710678f * x);
}

/* The price of a call, struck at 50. */
kernel void black_scholes(global float *out, global const float *a, global const float *b, uint n)
{
    const float strike = 50.0f, rate = 0.02f, volatility = 0.3f;
    size_t i = get_global_id(0);
    float price = 30.0f + 40.0f * a[i], years = 0.25f + 4.0f * b[i];
    float deviation = volatility * sqrt(years);
    float d = (log(price / strike) + rate * years) / deviation + 0.5f * deviation;
    out[i] = price * normal_distribution(d) -
             strike * exp(-rate * years) * normal_distribution(d - deviation);
}
