/* k-means: a kernel gives each point its nearest centre, and sums move the centres. */
#include <cstdio>
#include <gpucompute/gpucompute.hpp>
#include <random>

static const char source[] = R"(kernel void assign(global const float2 *at,
        global const float2 *centres, int k, global int *label, global float *gap) {
    for (int i = get_global_id(0), c = 0; c < k; c++)
        if (c == 0 || distance(at[i], centres[c]) < gap[i])
            gap[i] = distance(at[i], centres[c]), label[i] = c; })";

int main()
{
    const int n = 100000, k = 4;
    std::vector<float> xy, centres = {0, 5, 8, 12, 25, 18, 40, 30};
    for (std::mt19937 random; xy.size() < 2 * n;) /* k clouds along the diagonal */
        xy.push_back(std::normal_distribution<float>(xy.size() / 2 % k * 10)(random));
    gpc::device device;
    gpc::queue queue(device);
    gpc::kernel assign(gpc::module(device, source), "assign");
    gpc::buffer<float> points(device, xy), gaps(device, n);
    gpc::buffer<int> labels(device, n);
    for (int turn = 0; turn < 10; turn++) {
        queue.launch(assign, n, points, gpc::buffer(device, centres), k, labels, gaps);
        for (int j = 0; j < 2 * k; j++) {
            auto in = gpc::input(labels).params("global float *xy, int j", points, j);
            centres[j] = gpc::sum<float>(queue, in.transform("(x == j / 2) * xy[2 * i + j % 2]")) /
                         gpc::sum(queue, in.transform("x == j / 2"));
        }
    }
    gpc::sort(queue, gaps);
    float mean = gpc::sum(queue, gaps) / n, median = queue.read(gaps)[n / 2];
    std::printf("mean distance %.3f, median %.3f\n", mean, median);
    return !(std::abs(mean - 1.253) < 0.02 && std::abs(median - 1.177) < 0.02); /* as theory says */
}
