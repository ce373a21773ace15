"""k-means: a kernel gives each point its nearest centre, and sums move the centres."""

import gpucompute as gpc
import numpy as np

SOURCE = """
kernel void assign(global const float2 *at, global const float2 *centres, int k, global int *label,
                   global float *gap) {
    size_t i = get_global_id(0);
    for (int c = 0; c < k; c++)
        if (c == 0 || distance(at[i], centres[c]) < gap[i])
            gap[i] = distance(at[i], centres[c]), label[i] = c;
}"""
n, k, device = 100_000, 4, gpc.Device()
truth = np.array([[0, 0], [9, 0], [0, 9], [9, 9]])
points = gpc.to_device(device, np.random.default_rng(1).normal(np.resize(truth, (n, 2))), "f4")
centres, label, gap = points[:k].copy(), gpc.empty(device, n, "i4"), gpc.empty(device, n, "f4")
assign = gpc.Module(device, SOURCE).assign
for _ in range(10):
    assign(n, points, centres, k, label, gap)
    for c in range(k):
        centres[c] = points[label == c].mean(axis=0)
gap.sort()
print(centres, f"\nmean distance {gap.sum() / n:.3f}, median {gap[n // 2]:.3f}")
