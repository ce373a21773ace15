"""The manual's examples that need no GPU."""

import re
from pathlib import Path

import numpy as np
import pytest


def test_the_examples_run():
    page = (Path(__file__).parents[3] / "docs" / "python.md").read_text()
    first, second, *_ = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    names = {}
    exec(first, names)
    assert np.asarray(names["y"]).tolist() == list(range(1, 2000, 2))
    if "images" not in names["device"].info.capabilities:
        pytest.skip("the device has no images")
    exec(second, names)
    assert names["picture"].min() == 255
