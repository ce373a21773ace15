#!/usr/bin/env python3
"""Check other people's OpenCL programs on the driver: gpucompute opencl python3 programs.py.

It needs clinfo, CLBlast's tests and PyOpenCL, whose wheel has a loader of its own.
"""

import re
import subprocess
import unittest
from typing import Any

import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array
from pyopencl import algorithm, clmath, reduction, scan

# More than one group's share, and a multiple of nothing.
COUNT = 100_003


def output_of(*command: str) -> str:
    result = subprocess.run(command, capture_output=True, text=True, timeout=240, check=False)
    output = re.sub(r"\x1b\[\d*m", "", result.stdout + result.stderr)
    assert result.returncode == 0, output
    return output


class Commands(unittest.TestCase):
    def test_clinfo_gets_an_answer_to_every_question(self) -> None:
        output = output_of("clinfo")
        self.assertRegex(output, r"Number of platforms +1\n +Platform Name +libgpucompute\n")
        self.assertRegex(output, r"Preferred work group size multiple \(kernel\) +[1-9]")
        self.assertNotRegex(output, r"<[^>]*error[^>]*>|size mismatch")

    def test_clblast_agrees_with_the_reference(self) -> None:
        for routine in ("xaxpy", "xdot", "xgemv"):
            with self.subTest(routine):
                output = output_of(f"clblast_test_{routine}")
                self.assertRegex(output, r"[1-9]\d* test\(s\) passed")
                self.assertNotRegex(output, r"[1-9]\d* test\(s\) failed|\n +[:.-]*\\[:.\\-]*\n")


class PyOpenCL(unittest.TestCase):
    context: Any
    queue: Any

    @classmethod
    def setUpClass(cls) -> None:
        [platform] = cl.get_platforms()
        assert platform.name == "libgpucompute"
        cls.context = cl.Context(platform.get_devices()[:1])
        cls.queue = cl.CommandQueue(cls.context)

    def setUp(self) -> None:
        self.values = np.random.default_rng(1).integers(-1000, 1000, COUNT, dtype=np.int32)
        self.array: Any = cl_array.to_device(self.queue, self.values)

    def test_arrays(self) -> None:
        np.testing.assert_array_equal((self.array * 2 + self.array).get(), self.values * 3)
        self.array[5:9].fill(7)
        self.values[5:9] = 7
        sines = clmath.sin(self.array.astype(np.float32)).get()
        np.testing.assert_allclose(sines, np.sin(self.values), atol=1e-6)

    def test_reductions(self) -> None:
        self.assertEqual(cl_array.sum(self.array).get(), self.values.sum())
        largest = reduction.ReductionKernel(
            self.context, np.float64, "0", "fmax(a, b)", "fabs(x[i] * 0.5)", "int *x"
        )
        self.assertEqual(largest(self.array).get(), np.abs(self.values).max() / 2)

    def test_scans(self) -> None:
        sums = cl_array.empty_like(self.array)
        scan.InclusiveScanKernel(self.context, np.int32, "a + b", "0")(self.array, sums)
        np.testing.assert_array_equal(sums.get(), self.values.cumsum())
        kept, count, _ = algorithm.copy_if(self.array, "ary[i] > 300")
        np.testing.assert_array_equal(kept.get()[: count.get()], self.values[self.values > 300])

    def test_sorts(self) -> None:
        sort = algorithm.RadixSort(self.context, "int *a", "a[i] + 1000", ["a"])
        [ordered], _ = sort(self.array, key_bits=11)
        np.testing.assert_array_equal(ordered.get(), np.sort(self.values))


if __name__ == "__main__":
    unittest.main()
