"""The manual's examples that need no GPU, and the example program."""

import re
import runpy
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[3]


def examples_in(page):
    return re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


def test_the_examples_of_kernels_and_queues_run():
    first, second, third, *_ = examples_in("python.md")
    names = {}
    exec(first + second, names)
    assert names["y"].tolist() == list(range(1, 2000, 2))
    if "images" not in names["device"].info.capabilities:
        pytest.skip("the device has no images")
    exec(third, names)
    assert names["picture"].min() == 255


def test_the_examples_of_arrays_run():
    names = {}
    exec("".join(examples_in("python-arrays.md")), names)
    assert names["particles"]["mass"].tolist() == [0, 1, 2, 3]


def test_k_means_finds_the_clusters():
    names = runpy.run_path(str(ROOT / "examples" / "kmeans.py"))
    points, centres = names["points"].to_numpy(), names["centres"].to_numpy()
    np.testing.assert_allclose(centres, names["truth"], atol=0.03)
    nearest = np.linalg.norm(points[:, None] - centres, axis=2).min(axis=1)
    np.testing.assert_allclose(names["gap"].to_numpy(), np.sort(nearest), atol=1e-4)
