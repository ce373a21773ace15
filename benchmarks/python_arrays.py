#!/usr/bin/env python3
"""Times operations on float32 arrays with gpucompute and CuPy, on an NVIDIA GPU.

A round repeats one operation and waits for the device. The two libraries take turns.
"""

import statistics
import time
from collections.abc import Callable
from typing import Any

import cupy
import gpucompute as gpc
import numpy

SIZES, REPEATS, ROUNDS = (2**10, 2**24), 10, 7
OPERATIONS: dict[str, Callable[[Any], Any]] = {
    "a + a": lambda a: a + a,
    "float(a.sum())": lambda a: float(a.sum()),
    "a.cumsum()": lambda a: a.cumsum(),
    "a.argsort()": lambda a: a.argsort(),
    "a[a > 0.5]": lambda a: a[a > 0.5],
    "a[::2].copy()": lambda a: a[::2].copy(),
    "a.reshape(4, -1).sum(1)": lambda a: a.reshape(4, -1).sum(1),
}


def microseconds(operation: Callable[[Any], Any], array: Any, wait: Callable[[], None]) -> float:
    start = time.perf_counter()
    for _ in range(REPEATS):
        operation(array)
    wait()
    return (time.perf_counter() - start) / REPEATS * 1e6


def main() -> None:
    device = gpc.Device("cuda:0")
    print(device.info.name)
    for size in SIZES:
        values = numpy.random.default_rng(0).random(size, numpy.float32)
        ours, theirs = gpc.to_device(device, values), cupy.asarray(values)
        contenders = (ours, device.finish), (theirs, cupy.cuda.Device().synchronize)
        for name, operation in OPERATIONS.items():
            if not cupy.allclose(cupy.asarray(operation(ours)), operation(theirs), rtol=1e-4):
                raise SystemExit(f"the results of {name} differ")
            rounds = [
                [microseconds(operation, *each) for each in contenders] for _ in range(ROUNDS)
            ]
            our_time, their_time = map(statistics.median, zip(*rounds, strict=True))
            print(f"{size:>9} {name:<24} gpucompute {our_time:5.0f} us, CuPy {their_time:5.0f} us")


if __name__ == "__main__":
    main()
