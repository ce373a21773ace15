"""Reductions, scans and sorts beside NumPy's, and the library's algorithms with the user's code."""

import gpucompute as gpc
import numpy as np
import pytest
from comparing import (
    NUMBERS,
    PARTICLE,
    REALS,
    assert_same,
    compare,
    few,
    sample,
    sample_shape,
    sample_view,
)

METHODS = "sum", "prod", "mean", "min", "max", "argmin", "argmax", "any", "all", "cumsum", "cumprod"
USUAL = [("sum", "i4"), ("cumsum", "i4"), ("min", "f4"), ("argmax", "f4")]
EVERY = [(name, dtype) for name in METHODS for dtype in REALS] + [("sum", "c8"), ("cumsum", "c16")]


def sample_axis(random, ndim, may_be_many):
    if may_be_many and random.random() < 0.3:
        return tuple(int(axis) for axis in random.permutation(ndim)[: random.integers(ndim + 1)])
    return None if random.random() < 0.3 else int(random.integers(-ndim - 1, ndim + 1))


def sample_shapes(random):
    yield from [(), (0,), (1,), (5000,), (3, 1100), (1100, 3), (2, 70, 2)]
    yield from (sample_shape(random) for _ in range(few(40, 150)))


@pytest.mark.parametrize(("name", "dtype"), few(USUAL, EVERY))
def test_a_reduction_or_scan_is_numpys(device, name, dtype):
    random = np.random.default_rng(8)
    # Sums and products of floats depend on their order unless they are exact.
    is_rounded = dtype[0] in "fc" and name in ("sum", "prod", "mean", "cumsum", "cumprod")
    for shape in sample_shapes(random):
        host = sample(
            random, shape, dtype, not is_rounded and name != "mean" and random.random() < 0.7
        )
        if is_rounded and "prod" in name:
            host = np.asarray(np.copysign(1, host), dtype)
        view = sample_view(random, host.ndim)
        given = {"axis": sample_axis(random, host.ndim, name[:3] not in ("arg", "cum"))}
        if name[:3] != "cum":
            given["keepdims"] = random.random() < 0.3

        def apply(array, view=view, given=given):
            return getattr(view(array), name)(**given)

        compare(device, apply, host, tolerance=1, what=str(given))


@pytest.mark.parametrize(
    ("dtype", "to"), few([("i4", "i8")], [(a, b) for a in ("?", "i2", "f4") for b in NUMBERS])
)
def test_a_sum_takes_a_dtype_and_an_output(device, dtype, to):
    host = abs(sample(np.random.default_rng(9), (4, 5), dtype, extremes=False))
    compare(device, lambda a: (a.sum(dtype=to), a.sum(0, to), np.sum(a), np.cumsum(a)), host)
    compare(device, lambda a, out: a.sum(1, to, out), host, np.zeros(4, to))
    compare(device, lambda a, out: a.sum(dtype=to, out=out), host, np.zeros((), to))
    compare(device, lambda a, out: a.sum(0, out=out), host, np.zeros(4, to))


def test_a_long_sum_of_floats_keeps_its_precision(device):
    values = gpc.full(device, (2**18, 2), 0.1, "f4")
    np.testing.assert_allclose(values.sum(0).to_numpy(), 2**18 * np.float32(0.1), 2e-6)


@pytest.mark.parametrize("dtype", few(["f4"], REALS))
def test_sorting_is_numpys_stable_sort(device, dtype):
    random = np.random.default_rng(10)
    for shape in sample_shapes(random):
        host = sample(random, shape, dtype)
        view, axis = sample_view(random, host.ndim), sample_axis(random, host.ndim, False)
        compare(
            device, lambda a, v=view, n=axis: v(a).argsort(n, kind="stable"), host, what=str(axis)
        )
        compare(device, lambda a, v=view, n=axis: v(a).sort(n, stable=True), host, what=str(axis))


@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize("dtype", few(["f4"], ["f4", "i2"]))
def test_values_move_with_their_keys(device, dtype, descending):
    random = np.random.default_rng(11)
    keys = sample(random, 300, dtype)
    order = np.argsort(-keys.astype(float) if descending else keys, kind="stable")
    assert_same(gpc.to_device(device, keys).argsort(descending=descending), order)
    for values in (np.arange(300), sample(random, (300, 2), PARTICLE)):
        ours = gpc.to_device(device, keys), gpc.to_device(device, values)
        gpc.sort_by_key(*ours, descending=descending)
        assert_same(ours, (keys[order], values[order]))


def test_nonzero_is_numpys(device):
    random = np.random.default_rng(12)
    for shape in few([(0,), (50,)], [(), (0,), (50,), (3, 0), (4, 5, 6)]):
        compare(device, lambda a: a.nonzero(), sample(random, shape, few("?", "f4")))


def test_a_reduction_takes_the_users_code(device):
    u, v = np.arange(100, dtype="f4"), np.full(100, 0.5, "f4")
    dot = gpc.reduce(gpc.to_device(device, u), transform="x * v[i] * scale", v=v, scale=2.0)
    assert_same(dot, u.sum())
    assert gpc.reduce(gpc.to_device(device, np.complex64([1j, 2]))) == 2 + 1j

    span = np.dtype([("low", "f4"), ("high", "f4")])
    source = "out_t span(float low, float high) { out_t made = {low, high}; return made; }"
    out = gpc.empty(device, (), span)
    gpc.reduce(
        gpc.to_device(device, sample(np.random.default_rng(13), 99, PARTICLE)),
        "span(min(a.low, b.low), max(a.high, b.high))",
        "span(INFINITY, -INFINITY)",
        transform="span(x.at[1], x.at[1])",
        source=source,
        out=out,
    )
    assert out.item() == (-2.5, 2.5)


def test_a_scan_takes_the_users_code(device):
    host = np.random.default_rng(14).integers(-99, 99, (3, 50), "i4")
    array = gpc.to_device(device, host)
    assert gpc.scan(array, "a & b", -1, exclusive=True, out=array) is array
    assert array.ravel().tolist() == [-1, *np.bitwise_and.accumulate(host.ravel())[:-1]]


def test_select_keeps_what_a_predicate_likes(device):
    host = sample(np.random.default_rng(15), 1000, "f4")
    array = gpc.to_device(device, host)
    for limit in (1.0, np.inf):
        assert_same(gpc.select(array, "x > limit", limit=limit), host[host > limit])
    assert_same(gpc.select(array[:0], "x > limit", limit=1.0), host[:0])


@pytest.mark.parametrize("dtype", few(["f4"], REALS[1:]))
def test_a_histogram_is_numpys(device, dtype):
    host = (np.random.default_rng(16).integers(0, 200, 3000) / 10).astype(dtype)
    cases = [{}, {"bins": 30, "range": (0.1, 3.1)}, {"bins": np.float32([-1, 0.3, 0.3, 7])}]
    cases += few([], [{"bins": [0, 1, 5]}])
    for values, given in [(host[:0], {}), *((host, given) for given in cases)]:
        assert_same(
            gpc.histogram(gpc.to_device(device, values), **given), np.histogram(values, **given)
        )


def test_bincount_is_numpys(device):
    for values in (np.int32([3, 0, 3, 7]), np.int32([])):
        assert_same(
            gpc.bincount(gpc.to_device(device, values), minlength=5),
            np.bincount(values, minlength=5),
        )
    with pytest.raises(ValueError, match="negative"):
        gpc.bincount(gpc.to_device(device, np.int32([1, -1])))


def test_a_wrong_call_is_refused_with_the_cause(device):
    array = gpc.zeros(device, 4, "i4")
    with pytest.raises(gpc.BuildError, match="nothing"):
        gpc.reduce(array, transform="x + nothing")
    with pytest.raises(TypeError, match="pass dtype="):
        gpc.reduce(array, transform="x * 0.5f")
    with pytest.raises(ValueError, match="needs an identity"):
        gpc.reduce(array, "a + b")
    with pytest.raises(TypeError, match=r"array\[mask\]"):
        gpc.select(array, array)
    with pytest.raises(TypeError, match="no 'max' of complex"):
        gpc.reduce(gpc.zeros(device, 4, complex), "max")
    with pytest.raises(TypeError, match="to_device"):
        gpc.scan(np.zeros(4))
    with pytest.raises(ValueError, match="shape"):
        gpc.sort_by_key(array, array[1:])
    with pytest.raises(TypeError, match="sort_by_key"):
        gpc.zeros(device, 4, PARTICLE).sort(order="mass")
    with pytest.raises(TypeError, match="not supported for complex"):
        gpc.zeros(device, 4, complex).max()
