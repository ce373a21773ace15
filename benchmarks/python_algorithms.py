#!/usr/bin/env python3
"""Times the algorithms beside NumPy's, from Python: python_algorithms.py [COUNT...].

Each side makes a new result from an array in its own memory. The rounds are interleaved, and a cell
has the library's shortest time and that over NumPy's. Floats are normal, and integers uniform.
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import gpucompute as gpc
import numpy

ROUNDS = 9
TYPES = "uint32", "float32", "float64"


def sort(x: Any) -> Any:
    result = x.copy()
    result.sort()
    return result


OPERATIONS: dict[str, Callable[[Any], Any]] = {
    "sum": lambda x: x.sum(),
    "argmin": lambda x: x.argmin(),
    "cumsum": lambda x: x.cumsum(),
    "sort": sort,
    "argsort": lambda x: x.argsort(),
}


def compare(device: gpc.Device, name: str, host: Any) -> str:
    operation, array = OPERATIONS[name], gpc.to_device(device, host)
    ours, theirs = [], []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        result = operation(array)
        device.finish()
        middle = time.perf_counter()
        expected = operation(host)
        ours.append(middle - start)
        theirs.append(time.perf_counter() - middle)
    result = numpy.asarray(result.to_numpy() if isinstance(result, gpc.Array) else result)
    if name == "argsort":  # NumPy's is not stable
        result, expected = host[result], host[expected]
    numpy.testing.assert_allclose(
        result, expected, atol=1e-3 + host.size * 1e-6 if "sum" in name else 0
    )
    return f"{min(ours) * 1e3:8.3f} ms {min(ours) / min(theirs):5.2f}"


def main() -> None:
    device, random = gpc.Device(), numpy.random.default_rng(0)
    for count in [int(word) for word in sys.argv[1:]] or [1 << 16, 1 << 20, 1 << 24]:
        print(f"{count:<9}", *(f"{name:>17}" for name in TYPES))
        whole = random.integers(1 << 32, size=count, dtype="uint32")
        real = random.standard_normal(count)
        arrays = whole, real.astype("float32"), real
        for name in OPERATIONS:
            print(f"{name:<9}", *(compare(device, name, array) for array in arrays), flush=True)


if __name__ == "__main__":
    main()
