"""The manual's first example."""

import re
from pathlib import Path

import numpy as np


def test_the_example_runs():
    page = (Path(__file__).parents[3] / "docs" / "python.md").read_text()
    names = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    assert np.asarray(names["y"]).tolist() == list(range(1, 2000, 2))
