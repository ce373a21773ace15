"""Making arrays, their types, and indexing and reshaping them, beside NumPy."""

import copy
import ctypes
import subprocess
import sys

import gpucompute as gpc
import numpy as np
import pytest
from comparing import (
    NUMBERS,
    PACKED,
    PARTICLE,
    assert_same,
    compare,
    few,
    sample,
    sample_shape,
    sample_view,
)

SPELLINGS = [
    *("f4", "<f4", "=f4", "f", "single", "double", "int", "long", "q", "?", "intp", "half", "F"),
    *(np.intc, np.longlong, np.bool_, np.dtype("u2"), ctypes.c_float, ctypes.c_ubyte),
    *(int, float, bool, complex, None, "i4,f8", ("f4", (2, 3)), "3i2", "V3", PARTICLE, PACKED),
    [("name", "S3"), ("at", "f4", 2)],
    {"names": ["a", "b"], "formats": ["u1", "f4"], "offsets": [8, 0], "itemsize": 16},
]


@pytest.mark.parametrize("spelling", SPELLINGS, ids=str)
def test_every_spelling_of_a_dtype_is_numpys(device, spelling):
    array, expected = gpc.zeros(device, (2, 1), spelling), np.zeros((2, 1), spelling)
    assert_same(array, expected)
    assert (array.itemsize, array.strides) == (expected.itemsize, expected.strides)
    assert (array.dtype.kind, array.dtype.names) == (expected.dtype.kind, expected.dtype.names)
    assert expected.dtype == array.dtype == np.dtype(array.dtype)


def test_a_dtype_is_a_name_that_equals_numpys_types(device):
    dtype = gpc.empty(device, 1, "f4").dtype
    assert dtype == np.float32 and np.float32 == dtype and dtype in ("f4",)
    assert dtype != np.float64 and dtype != "nonsense" and dtype != ">f4" and dtype != 3
    assert {"float32": 1}[dtype] and f"{dtype}" == "float32" and dtype.type(2).nbytes == 4
    assert np.issubdtype(dtype, np.floating) and copy.deepcopy(dtype) == dtype


@pytest.mark.parametrize(
    "spelling", [">f4", "U3", object, "M8[s]", np.longdouble, "i4,O", "i4,>i4"]
)
def test_a_dtype_that_no_kernel_has_is_refused(device, spelling):
    with pytest.raises(TypeError, match="a dtype is one of"):
        gpc.empty(device, 1, spelling)


def test_to_device_copies_whatever_numpy_takes(device):
    grid = np.arange(12.0).reshape(3, 4)
    for values in (grid.T, grid[::-1, 1], [[1, 2], [3, 4]], 2.5, [], range(3), bytearray(b"ab")):
        assert_same(gpc.to_device(device, values), np.array(values))
    assert_same(gpc.to_device(device, grid.astype(">i4")), grid.astype("i4"))
    array = gpc.to_device(device, grid, "f4", kind="shared")
    expected, grid[:] = grid.astype("f4"), 0
    assert_same(array, expected)
    assert_same(gpc.to_device(gpc.Device(), array), expected)
    assert gpc.to_device(device, array).address != array.address
    with pytest.raises(TypeError, match="mask"):
        gpc.to_device(device, np.ma.masked_equal([1, 2], 1))
    with pytest.raises(TypeError, match="expected a Device"):
        gpc.to_device(grid, device)
    with pytest.raises(TypeError, match="expected a Device, and got tuple"):
        gpc.zeros((3, 4), "f4")


def test_to_device_copies_between_the_devices_of_a_context():
    first, *others = gpc.Context().devices
    if not others:
        pytest.skip("the context has one device")
    array = gpc.to_device(first, np.arange(6))
    moved = gpc.to_device(others[-1], array)
    array.fill(0)
    assert (moved.device, moved.tolist()) == (others[-1], list(range(6)))


def test_new_arrays_are_numpys(device):
    assert_same(gpc.ones(device, (2, 0)), np.ones((2, 0)))
    assert_same(gpc.ones(device, np.int8(2), PARTICLE), np.ones(2, PARTICLE))
    assert_same(gpc.full(device, (2, 2), [1, 2]), np.full((2, 2), [1, 2]))
    assert_same(gpc.full(device, (), np.float16(2)), np.full((), np.float16(2)))
    assert_same(gpc.zeros_like(gpc.empty(device, 3), "i2"), np.zeros(3, "i2"))
    for bounds in [(5,), (0,), (-3, 4), (9, -9, -4), (3, 1), (0, 1, 0.3), (np.int64(2),)]:
        assert_same(gpc.arange(device, *bounds), np.arange(*bounds))
    assert_same(gpc.arange(device, 3, dtype="f4"), np.arange(3, dtype="f4"))


def sample_index(random, shape, arrays):
    """Mostly valid. With `arrays`, it may have lists, arrays of indexes and masks."""
    parts, axis = [], 0
    while random.random() < (0.8 if axis < len(shape) else 0.1):
        length, kind = (*shape, 1, 1, 1, 1, 1, 1)[axis], random.integers(10 if arrays else 7)
        bound = length + (random.random() < 0.05 or not length)
        if kind < 2:
            parts.append(int(random.integers(-bound, bound)))
        elif kind < 5:
            ends = [random.choice([None, *range(-length - 1, length + 2)]) for _ in range(2)]
            parts.append(slice(*ends, random.choice([None, 1, 2, 3, -1, -2])))
        elif kind < 7:
            parts.append(None if kind == 5 else ...)
            axis -= 1
        elif kind < 9:
            picks = random.integers(
                -bound, bound, [(3,), (3,), (2, 1), (0,), ()][random.integers(5)]
            )
            parts.append(picks if kind == 7 else picks.tolist())
        else:
            parts.append(random.random(shape[axis : axis + random.integers(1, 3)] or 1) < 0.5)
            axis += parts[-1].ndim - 1
        axis += 1
    return parts[0] if len(parts) == 1 else tuple(parts)


@pytest.mark.parametrize("arrays", [False, True])
@pytest.mark.parametrize("dtype", few(["i4", PACKED], ["u1", "f2", "i4", "c16", PARTICLE, PACKED]))
def test_indexing_and_assignment_are_numpys(device, dtype, arrays):
    random = np.random.default_rng(1)
    for _ in range(few(150, 600)):
        host = sample(random, sample_shape(random), dtype)
        view = sample_view(random, host.ndim)
        index = sample_index(random, view(host).shape, arrays)
        compare(device, lambda a, v=view, i=index: v(a)[i], host, what=str(index))
        try:
            shape = np.shape(view(host)[index])
        except IndexError:
            continue
        shape = [1 if random.random() < 0.2 else n for n in shape[random.integers(-1, 1) % 9 :]]
        value = sample(random, shape, dtype)
        compare(device, lambda a, b, v=view, i=index: v(a).__setitem__(i, b), host, value)
        compare(device, lambda a, v=view, i=index, b=value: v(a).__setitem__(i, b), host)


@pytest.mark.parametrize(
    "statement",
    [
        "a[1:] = a[:-1]",
        "a[:-1] = a[1:]",
        "a[::-1] = a",
        "a[:, 1:] = a[:, :-1]",
        "a[...] = a.T",
        "a[:] = a[0]",
        "a[::2] = a[1::2]",
        "a[[1, 0]] = a[:2]",
        "a[[0, 0, 1, 0], 1] = [5, 6, 7, 8]",
        "a[:, 1][2] = 9",
        "a[1, 1] = 2.9",
        "a[0] = np.ones((1, 1, 4))",
        "a[0] = [1, 2]",
        "a[0] = 2**40",
        "a[0] = np.int64(2**40)",
        "a[0] = float('nan')",
        "a[0] = None",
        "a[1.0]",
        "a[[0.5]]",
        "a['field']",
        "a[::0]",
        "a[2**70]",
        "a[[True, False]]",
        "a.T.fill(7)",
        "a.T.reshape(-1)[0] = 99",
        "a[:, ::2].reshape(2, 2, 2)[0] = 99",
        "a.ravel()[0] = 99",
        "a.flatten()[0] = 99",
        "copy.copy(a)[0] = copy.deepcopy(a)[1] = 99",
        "a[0, 0] = len(f'{a[3, 3, ...]:.3f}')",
        "a[0, 0] = len(list(a)) + sum(a[1]) + a[2, 2, ...].item() + int(a[3, 3, ...])",
        "a[0, 0] = [7, 8][a[0, 1, ...]]",
        "[7, 8][a[0, :1]]",
        "bool(a)",
        "float(a)",
        "list(a[0, 0, ...])",
    ],
)
def test_a_statement_does_what_it_does_in_numpy(device, statement):
    host = np.arange(16, dtype="i4").reshape(4, 4)
    compare(device, lambda a: exec(statement, {"a": a, "np": np, "copy": copy}), host)


def test_the_last_of_repeated_indexes_wins_beside_a_mask(device):
    array, rows = gpc.zeros(device, (2, 3), "i4"), np.zeros((50_000, 1), int)
    array[rows, [True, False, True]] = np.arange(100_000, dtype="i4").reshape(-1, 2)
    assert array.tolist() == [[99_998, 0, 99_999], [0, 0, 0]]


def test_a_reshape_is_a_view_whenever_numpys_is(device):
    def write_through(array):
        reshaped = view(array).reshape(shape)
        before = reshaped.copy()
        reshaped[...] = 77
        return before

    random = np.random.default_rng(2)
    for _ in range(few(200, 600)):
        host = sample(random, sample_shape(random, (0, 1, 2, 2, 3, 4, 4, 6)), "i4")
        view, shape = sample_view(random, host.ndim), [*sample_shape(random, (1, 2, 2, 3))]
        shape.insert(random.integers(len(shape) + 1), -1)
        compare(device, write_through, host, what=str(shape))


@pytest.mark.parametrize("dtype", [PARTICLE, PACKED])
def test_a_field_is_a_view(device, dtype):
    host = sample(np.random.default_rng(3), (3, 2), dtype)
    for name in (*dtype.names, "missing"):
        compare(device, lambda a, name=name: a[::-1][name], host)
        compare(device, lambda a, name=name: a[name].__setitem__(0, a[name][1:2]), host)
    compare(device, lambda a: a.__setitem__((0, 1), host[2, 0].item()), host)
    with pytest.raises(ValueError, match="read-only"):
        gpc.to_device(device, host)[0, 0]["tag"] = 1
    assert_same(gpc.to_device(device, host), np.asarray(gpc.to_device(device, host, kind="host")))


@pytest.mark.parametrize("to", few(["u1"], NUMBERS))
@pytest.mark.parametrize("dtype", few(["f4"], NUMBERS))
def test_astype_is_numpys(device, dtype, to):
    is_defined = np.dtype(dtype).kind != "f" or np.dtype(to).kind not in "iu"
    host = sample(np.random.default_rng(4), 200, dtype, extremes=is_defined)
    if dtype[0] == "c" and to[0] not in "c?":
        with pytest.raises(TypeError, match="imaginary"):
            gpc.to_device(device, host).astype(to)
    else:
        host = host if is_defined or to not in ("u4", "u8") else abs(host)
        compare(device, lambda a: a.astype(to), host)


def test_a_view_with_gaps_is_lent_with_its_strides_and_refused_by_commands(queue, module):
    host = np.arange(12, dtype="f4").reshape(3, 4)
    array = gpc.to_device(queue.device, host, kind="host")
    assert np.asarray(array[::-1, 1::2]).tolist() == host[::-1, 1::2].tolist()
    assert np.from_dlpack(array.T[1:]).tolist() == host.T[1:].tolist()
    assert np.from_dlpack(array[::-1], copy=True).tolist() == host[::-1].tolist()
    assert np.asarray(array.T).ctypes.data == array.address
    assert str(array.T) == str(host.T)
    for use in (
        lambda: queue.launch(module.saxpy, 3, array[:, 0], array, 1),
        lambda: queue.copy(np.empty(3, "f4"), array[:, 0]),
        lambda: queue.fill(array[:, 0], 0),
        lambda: array[:, 0].view("i4"),
        lambda: bytes(array[:, 0]),
        lambda: np.from_dlpack(array[::-1]),
    ):
        with pytest.raises(BufferError, match="copy"):
            use()


def test_many_axes_and_long_chains_of_views(device):
    compare(device, lambda a: a.T.copy(), np.arange(2**9).reshape((2,) * 9))
    array = gpc.zeros(device, 20_001, "u1")
    for _ in range(20_000):
        array = array[1:]
    assert array.tolist() == [0]


def test_only_what_is_numpys_needs_numpy():
    program = """
import sys; sys.modules["numpy"] = None
import gpucompute as gpc
array = gpc.zeros(gpc.Device(), (2, 3), "int16", kind="host")
assert array.dtype == "int16" and bytes(array.reshape(-1)[1:3]) == bytes(4)
array.to_numpy()
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.stderr.endswith("this needs NumPy: pip install numpy\n")
