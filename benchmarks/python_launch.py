#!/usr/bin/env python3
"""Times a launch from Python with gpucompute, cuda.core and CuPy, on an NVIDIA GPU.

Each launches the same four-argument CUDA kernel on 1,024 items, 500 times to a round, until its
stream is idle. The rounds are interleaved in one process.
"""

import statistics
import time
from collections.abc import Callable
from typing import Any

import cupy
import gpucompute as gpc
import numpy

try:
    from cuda import core as cuda_core
except ImportError:
    from cuda.core import experimental as cuda_core

ITEMS, GROUP, LAUNCHES, ROUNDS, WARM_ROUNDS = 1024, 256, 500, 101, 10
SOURCE = """
extern "C" __global__ void saxpy(float *y, const float *x, float a, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] += a * x[i];
}
"""

# Each gives a function that runs one round, and the array that it adds to.
Contender = tuple[Callable[[], None], Any]


def operands() -> tuple[Any, Any]:
    y, x = cupy.zeros(ITEMS, "float32"), cupy.ones(ITEMS, "float32")
    cupy.cuda.Device().synchronize()
    return y, x


def with_gpucompute() -> Contender:
    device = gpc.Device(gpc.Context("cuda:0"))
    queue, kernel = gpc.Queue(device), gpc.Module(device, SOURCE)["saxpy"]
    y, x = gpc.Array(device, ITEMS, "float32"), gpc.Array(device, ITEMS, "float32")
    queue.fill(y, 0)
    queue.fill(x, 1)

    def run() -> None:
        for _ in range(LAUNCHES):
            queue.launch(kernel, ITEMS, y, x, 1.0, ITEMS, group=GROUP)
        queue.finish()

    return run, y


def with_cuda_core() -> Contender:
    device = cuda_core.Device(0)
    device.set_current()
    stream = device.create_stream()
    architecture = "sm_{}{}".format(*device.compute_capability)
    program = cuda_core.Program(SOURCE, "c++", cuda_core.ProgramOptions(arch=architecture))
    kernel = program.compile("cubin").get_kernel("saxpy")
    config = cuda_core.LaunchConfig(grid=ITEMS // GROUP, block=GROUP)
    arrays = operands()
    y, x = (array.data.ptr for array in arrays)
    a, n, launch = numpy.float32(1), numpy.int32(ITEMS), cuda_core.launch

    def run(_kept: object = arrays) -> None:
        for _ in range(LAUNCHES):
            launch(stream, config, kernel, y, x, a, n)
        stream.sync()

    return run, arrays[0]


def with_cupy() -> Contender:
    stream, kernel = cupy.cuda.Stream(non_blocking=True), cupy.RawKernel(SOURCE, "saxpy")
    y, x = operands()
    a, n, grid, block = numpy.float32(1), numpy.int32(ITEMS), (ITEMS // GROUP,), (GROUP,)

    def run() -> None:
        with stream:
            for _ in range(LAUNCHES):
                kernel(grid, block, (y, x, a, n))
        stream.synchronize()

    return run, y


def main() -> None:
    contenders = {
        "gpucompute": with_gpucompute(),
        "cuda.core": with_cuda_core(),
        "CuPy": with_cupy(),
    }
    times: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(WARM_ROUNDS + ROUNDS):
        for name, (run, _) in contenders.items():
            start = time.perf_counter()
            run()
            times[name].append((time.perf_counter() - start) / LAUNCHES * 1e6)

    print(gpc.Device(gpc.Context("cuda:0")).info.name)
    for name, (_, result) in contenders.items():
        if not (cupy.from_dlpack(result) == (WARM_ROUNDS + ROUNDS) * LAUNCHES).all():
            raise SystemExit(f"{name} gave a wrong result")
        pairs = zip(times["gpucompute"][WARM_ROUNDS:], times[name][WARM_ROUNDS:], strict=True)
        low, middle, high = statistics.quantiles(ours / theirs for ours, theirs in pairs)
        print(
            f"{name:<11}{statistics.median(times[name][WARM_ROUNDS:]):.2f} us a launch; "
            f"gpucompute takes {middle:.2f}x that (quartiles {low:.2f} to {high:.2f})"
        )


if __name__ == "__main__":
    main()
