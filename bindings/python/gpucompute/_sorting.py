"""NumPy's sort and argsort, and a sort that carries values along.

The library sorts one line. To sort many at once, all their keys are sorted together, and are then
sorted again by the number of their line, which keeps the order within each.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import _algorithms, _array, _layout, _moves
from ._numpy import np

if TYPE_CHECKING:
    from ._array import Array


def sort(
    self: Array,
    axis: int = -1,
    kind: str | None = None,
    order: None = None,
    *,
    stable: bool | None = None,
    descending: bool = False,
) -> None:
    """Sorts in place. It is stable whatever `kind` is, and NaNs come last."""
    _check(self, kind, order, stable)
    _moves.check_writable(self)
    lines = _with_last(self, axis)
    if not self.size:
        return
    keys = _moves.packed(lines)
    if keys.size == keys.shape[-1] and not _must_negate(keys, descending):
        _algorithms.enqueue_sort(keys, keys, descending=descending)
        lines[...] = keys
    else:
        lines[...] = _take(keys.reshape(-1), _order(keys, descending))


def argsort(
    self: Array,
    axis: int | None = -1,
    kind: str | None = None,
    order: None = None,
    *,
    stable: bool | None = None,
    descending: bool = False,
) -> Array:
    """The indexes that would sort the array. Equal elements keep their order."""
    _check(self, kind, order, stable)
    if axis is None or not self.shape:
        return self.reshape(-1).argsort(-1 if axis is None else axis, descending=descending)
    keys = _moves.packed(_with_last(self, axis))
    positions = _order(keys, descending)
    if keys.size > keys.shape[-1]:
        positions %= keys.shape[-1]
    return _moves.packed(_with_last(positions, axis))


def sort_by_key(keys: Array, values: Array, *, descending: bool = False) -> None:
    """Sorts one axis of keys in place, as sort() does, and moves the rows of `values` with them."""
    for array in (keys, values):
        if not isinstance(array, _array.Array):
            raise TypeError(f"expected an Array, and got {type(array).__name__}: use to_device()")
        _moves.check_writable(_moves.operand(keys.device, array))
    if keys.ndim != 1 or values.shape[:1] != keys.shape:
        raise ValueError(f"keys of shape {keys.shape} do not suit values of shape {values.shape}")
    _check(keys, None, None, None)
    is_plain = all(each._is_contiguous and each._is_aligned for each in (keys, values))
    is_direct = values.ndim == 1 and values._dtype.kind in "biuf" and not keys._overlaps(values)
    if is_plain and is_direct and not _must_negate(keys, descending):
        _algorithms.enqueue_sort(keys, keys, values, values, descending)
    else:
        order = _order(_moves.packed(keys), descending)
        keys[...], values[...] = _take(keys, order), _take(values, order)


def _check(array: Array, kind: str | None, order: None, stable: bool | None) -> None:
    if array._dtype.kind not in "biuf" or order is not None:
        raise TypeError(
            f"only real numbers are sorted, and the array is {array.dtype}: use sort_by_key()"
        )
    np.zeros(0).sort(kind=kind, stable=stable)  # type: ignore[arg-type]


def _with_last(array: Array, axis: int) -> Array:
    """A view in which `axis` and the last have changed places."""
    axes, axis = list(range(array.ndim)), _layout.parse_axis(axis, array.ndim)
    axes[axis], axes[-1] = axes[-1], axes[axis]
    return array.transpose(axes)


def _must_negate(keys: Array, descending: bool) -> bool:
    """The library's descending order has NaNs first, and NumPy's has them last."""
    return descending and keys._dtype.kind == "f"


def _order(keys: Array, descending: bool) -> Array:
    """For each line of contiguous keys, the positions in the whole array that would sort it."""
    order, length = keys._new(keys.shape, "int64"), keys.shape[-1]
    if not keys.size:
        return order
    if _must_negate(keys, descending):
        keys, descending = -keys, False
    _algorithms.enqueue_sort(None, keys, order, descending=descending)
    if keys.size > length:
        lines = (order // length).astype("uint32" if keys.size // length < 2**32 else "int64")
        _algorithms.enqueue_sort(lines, lines, order, order)
    return order


def _take(array: Array, order: Array) -> Array:
    """As array[order], with no wait to check the indexes."""
    shape, rest = order.shape + array.shape[1:], array.ndim - 1
    result = array._new(shape, array._dtype)
    offsets = (order * array.strides[0]).reshape(order.shape + (1,) * rest)._broadcast(shape)
    first = array._part(0, shape, array._dtype, (0,) * order.ndim + array.strides[1:])
    _moves.move(result, first, _moves.Picks(offsets, array.strides[0], False))
    return result
