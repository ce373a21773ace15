"""NumPy's reductions and scans.

Each is first tried on a NumPy array of at most one element with as many axes. That raises what
NumPy would, and gives the result's type. The work is then on a contiguous array of the shape
(outer, length, inner). The library takes one that is a single line, and kernels/axis.cl the rest.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _algorithms, _dtype, _elementwise, _launching, _layout, _moves
from ._dtype import Dtype
from ._numpy import np

if TYPE_CHECKING:
    from ._array import Array

Axes: TypeAlias = int | tuple[int, ...] | None
_RUN = 32


def sum_(
    self: Array,
    axis: Axes = None,
    dtype: Any = None,
    out: Array | None = None,
    keepdims: bool = False,
) -> Any:
    """As NumPy's: a scalar on the host, or an Array if it has axes or goes to `out`."""
    return _reduce(self, "sum", axis, out, keepdims, dtype=_wanted(dtype, out))


def prod(
    self: Array,
    axis: Axes = None,
    dtype: Any = None,
    out: Array | None = None,
    keepdims: bool = False,
) -> Any:
    return _reduce(self, "prod", axis, out, keepdims, dtype=_wanted(dtype, out))


def min_(self: Array, axis: Axes = None, out: Array | None = None, keepdims: bool = False) -> Any:
    return _reduce(self, "min", axis, out, keepdims)


def max_(self: Array, axis: Axes = None, out: Array | None = None, keepdims: bool = False) -> Any:
    return _reduce(self, "max", axis, out, keepdims)


def any_(self: Array, axis: Axes = None, out: Array | None = None, keepdims: bool = False) -> Any:
    return _reduce(self, "sum", axis, out, keepdims, dtype=bool)


def all_(self: Array, axis: Axes = None, out: Array | None = None, keepdims: bool = False) -> Any:
    return _reduce(self, "prod", axis, out, keepdims, dtype=bool)


def mean(
    self: Array,
    axis: Axes = None,
    dtype: Any = None,
    out: Array | None = None,
    keepdims: bool = False,
) -> Any:
    result = _dtype.parse(_sample(self).dtype if dtype is None else dtype)
    if dtype is None and result.kind in "biu":
        result = _dtype.parse(float)
    if result.kind != "f":
        raise TypeError(f"mean is not supported for {result.name}")
    np.zeros((1,) * self.ndim).mean(axis)
    axes = _parse_axes(self, axis)
    totals = _fold(self, axes, "sum", _accumulator(result))
    totals /= math.prod(self.shape[each] for each in axes)
    return _deliver(totals.astype(result, copy=False), _shape_without(self, axes, keepdims), out)


def argmin(
    self: Array, axis: int | None = None, out: Array | None = None, *, keepdims: bool = False
) -> Any:
    return _find(self, "min", axis, out, keepdims)


def argmax(
    self: Array, axis: int | None = None, out: Array | None = None, *, keepdims: bool = False
) -> Any:
    return _find(self, "max", axis, out, keepdims)


def cumsum(
    self: Array, axis: int | None = None, dtype: Any = None, out: Array | None = None
) -> Any:
    return _accumulate(self, "sum", axis, _wanted(dtype, out), out)


def cumprod(
    self: Array, axis: int | None = None, dtype: Any = None, out: Array | None = None
) -> Any:
    return _accumulate(self, "prod", axis, _wanted(dtype, out), out)


def _wanted(dtype: Any, out: Array | None) -> Any:
    dtype = getattr(out, "dtype", None) if dtype is None else dtype
    return None if dtype is None else _dtype.parse(dtype).numpy


def _sample(array: Array) -> Any:
    if array._dtype.kind == "V":
        raise TypeError(f"there is no arithmetic on {array.dtype}")
    return np.zeros([min(length, 1) for length in array.shape], array._dtype.numpy)


def _parse_axes(array: Array, axis: Axes) -> list[int]:
    if axis is None or not array.shape:
        return list(range(array.ndim))
    return sorted(_layout.parse_axis(each, array.ndim) for each in _layout.as_ints(axis))


def _shape_without(array: Array, axes: list[int], keepdims: bool) -> _layout.Ints:
    if keepdims:
        return tuple(1 if axis in axes else length for axis, length in enumerate(array.shape))
    return tuple(length for axis, length in enumerate(array.shape) if axis not in axes)


def _deliver(result: Array, shape: _layout.Ints, out: Array | None) -> Any:
    if result.shape != shape:
        result = result._part(0, shape, result._dtype)
    if out is None:
        return result if shape else _moves.to_scalar(result)
    _moves.check_out(out, result.device, shape)
    out[...] = result
    return out


def _as_lines(array: Array, axes: list[int]) -> Array:
    """The shape (outer, length, inner), in which `axes` have become the middle one."""
    length = math.prod(array.shape[axis] for axis in axes)
    if not axes or axes[-1] - axes[0] >= len(axes):
        others = [axis for axis in range(array.ndim) if axis not in axes]
        shape = math.prod(array.shape[axis] for axis in others), length, 1
        array = array.transpose(others + axes)
    else:
        shape = math.prod(array.shape[: axes[0]]), length, math.prod(array.shape[axes[-1] + 1 :])
    return _moves.packed(array)._part(0, shape, array._dtype)


def _accumulator(dtype: Dtype) -> Dtype:
    return _dtype.parse("float32") if dtype.name == "float16" else dtype


def _prepare(
    array: Array, axes: list[int], operation: str, dtype: Dtype
) -> tuple[Array, str, Dtype]:
    """Lines of real numbers, which C's conversions and operators treat as NumPy's do; and the
    operation and the type of real number that stand for those given."""
    if dtype.kind == "c" and operation != "sum":
        raise TypeError(f"{operation} is not supported for {dtype.name}")
    if dtype.kind in "bc" or not np.can_cast(array._dtype.numpy, dtype.numpy):
        array = array.astype(dtype, copy=False)
    lines = _as_lines(array, axes)
    if dtype.kind == "c":
        dtype = _dtype.parse(f"float{4 * dtype.size}")
        lines = lines.view(dtype, (*lines.shape[:2], 2 * lines.shape[2]))
    if dtype.kind == "b":
        operation = {"sum": "max", "prod": "min"}.get(operation, operation)
    return lines, operation, dtype


def _reduce(
    array: Array, operation: str, axis: Axes, out: Array | None, keepdims: bool, **given: Any
) -> Any:
    dtype = _dtype.parse(getattr(_sample(array), operation)(axis, **given).dtype)
    axes = _parse_axes(array, axis)
    return _deliver(
        _fold(array, axes, operation, dtype), _shape_without(array, axes, keepdims), out
    )


def _fold(array: Array, axes: list[int], operation: str, dtype: Dtype) -> Array:
    """The reduction, with its elements in the right order but in any shape."""
    if not array.size:
        result = array._new(_shape_without(array, axes, False), dtype)
        result.fill(int(operation == "prod"))
        return result
    lines, operation, real = _prepare(array, axes, operation, dtype)
    if lines.size == lines.shape[1]:
        result = array._new((), dtype)
        _algorithms.enqueue_reduce(result, lines, operation)
        return result
    totals = _fold_runs(_moves.packed(lines, _accumulator(real)), operation)
    while totals.shape[1] > 1:
        totals = _fold_runs(totals, operation)
    return totals.astype(real, copy=False).view(dtype)


def _launch(name: str, operation: str, lines: Array, *arrays: Array | None) -> None:
    """Launches one of kernels/axis.cl, with an item for each run of `lines`."""
    (outer, length, inner), dtype = lines.shape, lines._dtype
    wide = dtype.c_number if dtype.kind == "f" else "ulong"
    source = f"typedef {dtype.c_number} T;\ntypedef {wide} WIDE;\n#define RUN {_RUN}\n"
    parts = -(-length // _RUN)
    numbers = length, inner, parts, _algorithms.OPERATIONS.index(operation)
    source += _launching.read("axis.cl")
    _launching.launch(lines.device, source, name, outer * parts * inner, *arrays, *numbers)


def _fold_runs(lines: Array, operation: str) -> Array:
    outer, length, inner = lines.shape
    totals = lines._new((outer, -(-length // _RUN), inner), lines._dtype)
    _launch("fold", operation, lines, totals, lines)
    return totals


def _scan_lines(lines: Array, operation: str) -> Array:
    totals = _scan_lines(_fold_runs(lines, operation), operation) if lines.shape[1] > _RUN else None
    result = lines._new(lines.shape, lines._dtype)
    _launch("sweep", operation, lines, result, lines, totals)
    return result


def _accumulate(
    array: Array, operation: str, axis: int | None, dtype: Any, out: Array | None
) -> Any:
    element = _dtype.parse(getattr(_sample(array), "cum" + operation)(axis, dtype).dtype)
    shape = (array.size,) if axis is None or not array.shape else array.shape
    lines, operation, real = _prepare(array, _parse_axes(array, axis), operation, element)
    if lines.size == lines.shape[1] or not lines.size:
        result = array._new(lines.shape, real)
        if lines.size:
            _algorithms.enqueue_scan(result, lines, operation)
    else:
        result = _scan_lines(_moves.packed(lines, _accumulator(real)), operation)
    return _deliver(result.astype(real, copy=False).view(element), shape, out)


def _find(array: Array, operation: str, axis: int | None, out: Array | None, keepdims: bool) -> Any:
    """The position of the first element that is the extreme, or NaN."""
    getattr(_sample(array), "arg" + operation)(axis)
    axes = _parse_axes(array, axis)
    lines, _, dtype = _prepare(array, axes, operation, array._dtype)
    outer, length, inner = lines.shape
    if outer * inner == 1:
        found = array._new((), "int64")
        _algorithms.enqueue_reduce(array._new((), dtype), lines, operation, found)
    else:
        positions = _elementwise.elementwise(
            "x == extreme || x != x ? i / inner % length : length",
            dtype="int64",
            x=lines,
            extreme=_fold(lines, [1], operation, dtype).reshape(outer, 1, inner),
            inner=np.int64(inner),
            length=np.int64(length),
        )
        found = _fold(positions, [1], "min", positions._dtype)
    return _deliver(found, _shape_without(array, axes, keepdims), out)
