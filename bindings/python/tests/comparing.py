"""Seeded arrays, and the comparison of an operation's outcome with NumPy's.

Each combination of types builds a kernel, so only a few are tried unless GPUCOMPUTE_TEST_FULL=1.
"""

import os
import warnings

import gpucompute as gpc
import numpy as np
import pytest

IS_FULL = os.environ.get("GPUCOMPUTE_TEST_FULL") == "1"
REALS = ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"]
NUMBERS = [*REALS, "c8", "c16"]
PARTICLE = np.dtype([("tag", "u1"), ("at", "f4", 3), ("mass", "f8")], align=True)
PACKED = np.dtype([("tag", "u1"), ("count", "i4"), ("inner", [("a", "i2"), ("b", "f4")])])


def few(usual, every):
    return every if IS_FULL else usual


def sample(random, shape, dtype, extremes=True):
    """Small numbers that repeat, and among them the type's extremes."""
    dtype = np.dtype(dtype)
    if dtype.names:
        values = np.zeros(shape, dtype)
        for name in dtype.names:
            values[name] = sample(random, values[name].shape, dtype[name].base, extremes=False)
        return values
    values = np.asarray(random.integers(0 if dtype.kind in "bu" else -5, 6, shape))
    if dtype.kind in "fc":
        values = values / 2 + (1j * random.integers(-3, 4, shape) if dtype.kind == "c" else 0)
    values = np.array(values % 2 if dtype.kind == "b" else values, dtype)
    if extremes and dtype.kind in "iuf":
        limits = np.finfo(dtype) if dtype.kind == "f" else np.iinfo(dtype)
        odd = [limits.min, limits.max] + [np.nan, np.inf, -np.inf, -0.0] * (dtype.kind == "f")
        np.copyto(
            values, random.choice(np.array(odd, dtype), shape), where=random.random(shape) < 0.1
        )
    return values


def sample_shape(random, lengths=(0, 1, 1, 2, 3, 3, 4, 5)):
    return tuple(int(random.choice(lengths)) for _ in range(random.integers(0, 5)))


def sample_view(random, ndim):
    """A function that reverses, thins out and transposes an array."""
    slices = tuple(slice(None, None, random.choice([1, 1, 1, -1, 2])) for _ in range(ndim))
    axes = random.permutation(ndim) if random.random() < 0.3 else range(ndim)
    return lambda array: array[(*slices, ...)].transpose(tuple(axes))


def assert_same(ours, theirs, tolerance=0, what=""):
    if isinstance(theirs, tuple):
        for pair in zip(ours, theirs, strict=True):
            assert_same(*pair, tolerance, what)
        return
    if theirs is None or isinstance(theirs, bool):
        assert ours is theirs, what
        return
    assert isinstance(ours, gpc.Array if isinstance(theirs, np.ndarray) else np.generic), what
    assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape), what
    host = ours.to_numpy() if isinstance(ours, gpc.Array) else ours
    if tolerance and theirs.dtype.kind in "fc":
        bound = tolerance * np.finfo(theirs.dtype).eps
        with np.errstate(over="ignore"):
            np.testing.assert_allclose(host, theirs, bound, bound, err_msg=what)
    else:
        np.testing.assert_array_equal(host, theirs, err_msg=what)
    if not tolerance and theirs.dtype.kind == "f":
        assert ((np.signbit(host) == np.signbit(theirs)) | np.isnan(theirs)).all(), what


def compare(device, operation, *hosts, tolerance=0, what=""):
    """Applies `operation` to NumPy's arrays and to ours. The result or the kind of error must be
    the same, and so must the arrays afterwards. `tolerance` counts the type's epsilon."""
    arrays, hosts = [gpc.to_device(device, host) for host in hosts], [host.copy() for host in hosts]
    what = f"{what} of {[(host.dtype, host.shape) for host in hosts]}"
    with warnings.catch_warnings(action="ignore"):
        try:
            expected = operation(*hosts)
        except (IndexError, ValueError, TypeError, OverflowError) as error:
            kinds = IndexError, ValueError, TypeError, OverflowError
            with pytest.raises(tuple(kind for kind in kinds if isinstance(error, kind))):
                operation(*arrays)
                pytest.fail(f"{what}: NumPy raised {error!r}")
            return
        assert_same(operation(*arrays), expected, tolerance, what)
    assert_same(tuple(arrays), tuple(hosts), tolerance, what)
