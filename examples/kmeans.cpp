/* k-means of points on a plane, with a sum for the spread and a sort for the median distance. */
#include <gpucompute/gpucompute.hpp>

#include <cstdio>
#include <random>

static const char source[] = R"(
kernel void assign(global const float2 *point, global const float2 *centre, int k,
                   global int *label, global float *gap) {
    size_t i = get_global_id(0);
    gap[i] = INFINITY;
    for (int c = 0; c < k; c++)
        if (distance(point[i], centre[c]) < gap[i])
            gap[i] = distance(point[i], centre[c]), label[i] = c;
})";

int main()
{
    const int n = 100000, k = 4;
    std::vector<float> xy(2 * n);
    std::mt19937 random;
    for (int i = 0; i < 2 * n; i++) /* k clouds along the diagonal */
        xy[i] = std::normal_distribution<float>(i / 2 % k * 10.0f, 1)(random);
    std::vector<float> centres(xy.begin(), xy.begin() + 2 * k);

    gpc::device device;
    gpc::queue queue(device);
    gpc::kernel assign(gpc::module(device, source), "assign");
    gpc::buffer<float> points(device, xy), gaps(device, n);
    gpc::buffer<int> labels(device, n), sizes(device, k);
    auto member = gpc::input(labels).transform("x == j / 2 ? xy[2 * i + j % 2] : 0");
    for (int turn = 0; turn < 10; turn++) {
        queue.launch(assign, n, points, gpc::buffer(device, centres), k, labels, gaps);
        gpc::histogram(queue, sizes, labels);
        for (int j = 0; j < 2 * k; j++)
            centres[j] =
                gpc::sum<float>(queue, member.params("global float *xy, int j", points, j)) /
                queue.read(sizes)[j / 2];
    }
    float spread = gpc::sum(queue, gpc::input(gaps).transform("x * x")) / n;
    gpc::sort(queue, gaps);
    float median = queue.read(gaps.sub(n / 2, 1))[0];
    std::printf("mean squared distance %.2f, median distance %.2f\n", spread, median);
    return !(std::abs(spread - 2) < 0.05 && std::abs(median - 1.177) < 0.02); /* as theory says */
}
