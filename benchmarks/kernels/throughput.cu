/* The twins of throughput.cl. */
#define GROUP 256
#define PER_ITEM 16
#define TILE 16

extern "C" __global__ void triad(float *out, const float *a, const float *b, unsigned n)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = a[i] + 3.0f * b[i];
}

extern "C" __global__ void reduction(float *out, const float *a, const float *b, unsigned n)
{
    __shared__ float sums[GROUP];
    unsigned first = blockIdx.x * (GROUP * PER_ITEM) + threadIdx.x;
    float sum = 0.0f;
    for (unsigned k = 0; k < PER_ITEM; k++)
        sum += a[first + k * GROUP];
    sums[threadIdx.x] = sum;
    for (unsigned stride = GROUP / 2; stride > 0; stride /= 2) {
        __syncthreads();
        if (threadIdx.x < stride)
            sums[threadIdx.x] += sums[threadIdx.x + stride];
    }
    if (threadIdx.x == 0)
        out[blockIdx.x] = sums[0];
}

extern "C" __global__ void gemm(float *out, const float *a, const float *b, unsigned n)
{
    __shared__ float left[TILE][TILE], right[TILE][TILE];
    unsigned x = threadIdx.x, y = threadIdx.y;
    unsigned column = blockIdx.x * blockDim.x + x, row = blockIdx.y * blockDim.y + y;
    float sum = 0.0f;
    for (unsigned start = 0; start < n; start += TILE) {
        left[y][x] = a[row * n + start + x];
        right[y][x] = b[(start + y) * n + column];
        __syncthreads();
        for (unsigned k = 0; k < TILE; k++)
            sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    out[row * n + column] = sum;
}

extern "C" __global__ void stencil(float *out, const float *a, const float *b, unsigned n)
{
    unsigned x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    unsigned i = y * n + x;
    if (x == 0 || y == 0 || x == n - 1 || y == n - 1)
        out[i] = a[i];
    else
        out[i] = 0.2f * (a[i] + a[i - 1] + a[i + 1] + a[i - n] + a[i + n]);
}

static __device__ float normal_distribution(float x)
{
    return 0.5f * erfcf(-0.70710678f * x);
}

extern "C" __global__ void black_scholes(float *out, const float *a, const float *b, unsigned n)
{
    const float strike = 50.0f, rate = 0.02f, volatility = 0.3f;
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    float price = 30.0f + 40.0f * a[i], years = 0.25f + 4.0f * b[i];
    float deviation = volatility * sqrtf(years);
    float d = (logf(price / strike) + rate * years) / deviation + 0.5f * deviation;
    out[i] = price * normal_distribution(d) -
             strike * expf(-rate * years) * normal_distribution(d - deviation);
}
