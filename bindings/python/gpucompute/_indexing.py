"""NumPy's indexing, and the other ways to rearrange an array.

Integers, slices, None and `...` give a view. Arrays of indexes and masks are first turned into one
array of offsets in bytes, through which a single kernel gathers or scatters.
"""

from __future__ import annotations

import math
import operator
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _algorithms, _array, _dtype, _elementwise, _layout, _moves
from ._layout import Ints
from ._numpy import np

if TYPE_CHECKING:
    from ._array import Array

_VALID = "integers, slices, `...`, None, a field's name, and arrays of integers or booleans"


class _Picker(NamedTuple):
    """An array of indexes or a mask, with the axes that it indexes."""

    values: Array
    axis: int
    lengths: Ints
    strides: Ints


class _Selection(NamedTuple):
    view: Array
    """What is selected if there are no picks, and otherwise what they are added to."""
    picks: _moves.Picks | None = None


def get_item(self: Array, index: Any) -> Any:
    """As in NumPy, one element is a scalar on the host."""
    if _is_whole_mask(self, index):
        return _algorithms.select(self, "keep[i]", keep=index)
    view, picks = _select(self, index, is_target=False)
    if picks:
        source, view = view, self._new(view.shape, self._dtype)
        _moves.move(view, source, picks)
    parts = index if isinstance(index, tuple) else (index,)
    if view.shape or isinstance(index, str) or any(part is ... for part in parts):
        return view
    return _moves.to_scalar(view)


def _is_whole_mask(array: Array, index: Any) -> bool:
    """The commonest use of a mask needs no offsets."""
    is_mask = isinstance(index, _array.Array) and index._dtype.kind == "b"
    return is_mask and index.shape == array.shape != () and array._dtype.kind in "biuf"


def set_item(self: Array, index: Any, value: Any) -> None:
    _moves.check_writable(self)
    view, picks = _select(self, index, is_target=True)
    if not picks:
        _moves.assign(view, value)
        return
    source = _moves.to_assign(self, value, view.shape)
    if isinstance(source, bytes):
        source = _moves.repeated(self, source, view.shape)
    elif source._dtype != self._dtype or self._overlaps(source):
        source = source.astype(self._dtype)
    _moves.move(view, source, picks)


def _select(array: Array, index: Any, is_target: bool) -> _Selection:
    if isinstance(index, str):
        return _Selection(_field(array, index))
    parts = [_parse(array, part) for part in (index if isinstance(index, tuple) else (index,))]
    shape: list[int] = []
    strides: list[int] = []
    offset, pickers, first_picked = 0, [], None
    for part, axis, end in _with_axes(parts, array.ndim):
        own_lengths, own_strides = array.shape[axis:end], array.strides[axis:end]
        if first_picked is None and _counts_as_picker(part):
            first_picked = len(shape)
        if part is None:
            shape.append(1)
            strides.append(0)
        elif part is ...:
            shape += own_lengths
            strides += own_strides
        elif isinstance(part, slice):
            kept = range(*part.indices(own_lengths[0]))
            offset += kept.start * own_strides[0]
            shape.append(len(kept))
            strides.append(kept.step * own_strides[0] if len(kept) > 1 else own_strides[0])
        elif isinstance(part, int):
            _check_index(part, axis, own_lengths[0])
            offset += part % own_lengths[0] * own_strides[0]
        else:
            pickers.append(_Picker(part, axis, own_lengths, own_strides))
    if not pickers:
        return _Selection(array._part(offset, tuple(shape), array._dtype, tuple(strides)))

    # The picked axes take the place of their indexes if those are neighbours, and else come first.
    places = [place for place, part in enumerate(parts) if _counts_as_picker(part)]
    at = (first_picked or 0) if places[-1] - places[0] < len(places) else 0
    offsets = _offsets(pickers, is_target)
    whole = (*shape[:at], *offsets.shape, *shape[at:])
    view = array._part(
        offset, whole, array._dtype, (*strides[:at], *(0,) * offsets.ndim, *strides[at:])
    )
    offsets = offsets.reshape(offsets.shape + (1,) * (len(shape) - at))._broadcast(whole)
    return _Selection(view, _moves.Picks(offsets, math.gcd(*array.strides), is_target))


def _counts_as_picker(part: object) -> bool:
    return isinstance(part, int | _array.Array)


def _parse(array: Array, part: Any) -> Any:
    """Gives None, `...`, a slice, an int or an Array."""
    if part is None or part is ... or type(part) in (slice, int):
        return part
    if isinstance(part, np.integer):
        return operator.index(part)
    index = _moves.view_on(array.device, part)
    if index is None:
        host = np.asarray(part)
        if not host.size and not isinstance(part, np.ndarray):
            host = host.astype(int)
        index = _moves.upload(array.device, host) if host.dtype.kind in "biu" else None
    if index is None or index._dtype.kind not in ("biu" if index.ndim else "iu"):
        raise IndexError(f"an index is made of {_VALID}, and this has {part!r}")
    return index


def _with_axes(parts: list[Any], ndim: int) -> list[tuple[Any, int, int]]:
    """Each part with the range of axes that it indexes. Those left over go to `...`."""

    def count(part: Any) -> int:
        if isinstance(part, _array.Array) and part._dtype.kind == "b":
            return part.ndim
        return int(part is not None and part is not ...)

    indexed, ellipses = sum(map(count, parts)), sum(part is ... for part in parts)
    if indexed > ndim:
        raise IndexError(f"too many indices: the array has {ndim} axes, and {indexed} were indexed")
    if ellipses > 1:
        raise IndexError("an index can only have a single ellipsis")
    ranges, axis = [], 0
    for part in parts if ellipses else [*parts, ...]:
        end = axis + (ndim - indexed if part is ... else count(part))
        ranges.append((part, axis, end))
        axis = end
    return ranges


def _check_index(index: int, axis: int, length: int) -> None:
    if not -length <= index < length:
        raise IndexError(f"index {index} is out of bounds for axis {axis} with size {length}")


def _check_indexes(indexes: Array, axis: int, length: int) -> None:
    indexes, extremes = _moves.packed(indexes), indexes._new((2,), indexes._dtype)
    for place, operation in enumerate(("min", "max")):
        _algorithms.enqueue_reduce(extremes[place, ...], indexes, operation)
    for extreme in extremes.tolist():
        _check_index(extreme, axis, length)


def _offsets(pickers: list[_Picker], is_target: bool) -> Array:
    """An index of a mask's elements counts them in row order, so `step` of them make one step along
    an axis. An ordinary index is the same for one axis."""
    indexes = [_positions(picker) for picker in pickers]
    try:
        shape = np.broadcast_shapes(*(index.shape for index in indexes))
    except ValueError as error:
        raise IndexError(f"the arrays of indexes cannot be broadcast together: {error}") from None
    total = indexes[0]._new(shape, "int64")
    total.fill(0)
    for picker, index in zip(pickers, indexes, strict=True):
        # NumPy checks no index if nothing is selected, except one that is a single number.
        if picker.values._dtype.kind != "b" and (total.size or not index.shape):
            _check_indexes(index, picker.axis, picker.lengths[0])
        if not total.size:
            continue
        steps = _layout.row_strides(picker.lengths, 1)
        for numbers in zip(picker.lengths, picker.strides, steps, strict=True):
            length, stride, step = map(np.int64, numbers)
            _elementwise.elementwise(
                "total + (k < 0 ? k + length : k) / step % length * stride",
                out=total,
                total=total,
                k=index.astype("int64", copy=False),
                length=length,
                stride=stride,
                step=step,
            )
    # A mask picks no element twice, unless it is repeated to match other indexes.
    is_distinct = total.size < 2 or any(
        picker.values._dtype.kind == "b" and index.size == total.size
        for picker, index in zip(pickers, indexes, strict=True)
    )
    if is_target and not is_distinct:
        _moves.skip_overwritten(total)
    return total


def _positions(picker: _Picker) -> Array:
    if picker.values._dtype.kind != "b":
        return picker.values
    pairs = zip(picker.values.shape, picker.lengths, strict=True)
    if any(own not in (0, length) for own, length in pairs):  # as in NumPy, 0 suits any axis
        raise IndexError(
            f"a mask of shape {picker.values.shape} does not match axes of shape {picker.lengths}"
        )
    return _algorithms.flat_nonzero(picker.values)


def _field(array: Array, name: str) -> Array:
    fields = array._dtype.fields
    if fields is None or fields.names is None:
        raise IndexError(f"the array is {array.dtype}, which has no fields")
    if name not in fields.fields:
        raise ValueError(f"there is no field {name!r}, only {', '.join(fields.names)}")
    field, offset = fields.fields[name][:2]
    dtype, inner = _dtype.parse_with_shape(field)
    strides = array.strides + _layout.row_strides(inner, dtype.size)
    return array._part(offset, array.shape + inner, dtype, strides)


def _one_or_many(numbers: tuple[Any, ...]) -> Ints:
    return _layout.as_ints(numbers[0] if len(numbers) == 1 else numbers)


def reshape(self: Array, *shape: Any, order: str = "C") -> Array:
    """A view if strides can describe it, and otherwise a copy. One size may be -1."""
    _moves.check_order(order)
    sizes = _layout.infer_shape(_one_or_many(shape), self.size)
    if self._is_contiguous:
        return self._part(0, sizes, self._dtype)
    strides = _layout.reshaped_strides(self.shape, self.strides, sizes)
    return (self.copy() if strides is None else self)._part(0, sizes, self._dtype, strides)


def ravel(self: Array, order: str = "C") -> Array:
    """The elements in row order: a view if the array is contiguous, and otherwise a copy."""
    return (self if self._is_contiguous else self.copy()).reshape(-1, order=order)


def flatten(self: Array, order: str = "C") -> Array:
    """A copy of the elements in row order."""
    return self.copy(order).reshape(-1)


def transpose(self: Array, *axes: Any) -> Array:
    """A view with the axes in the order given, or reversed."""
    if not axes or axes[0] is None:
        order = list(reversed(range(self.ndim)))
    else:
        order = [_layout.parse_axis(axis, self.ndim) for axis in _one_or_many(axes)]
    if sorted(order) != list(range(self.ndim)):
        raise ValueError(f"the axes {order} are not each of the array's {self.ndim} once")
    shape, strides = (tuple(each[axis] for axis in order) for each in (self.shape, self.strides))
    return self._part(0, shape, self._dtype, strides)


def nonzero(self: Array) -> tuple[Array, ...]:
    """For each axis, the indexes of the elements that are not zero."""
    if not self.shape:
        raise ValueError("an array of no dimensions has no indexes")
    flat = _algorithms.flat_nonzero(self.astype(bool, copy=False))
    if self.ndim == 1:
        return (flat,)
    steps = _layout.row_strides(self.shape, 1)
    return tuple(flat // step % length for step, length in zip(steps, self.shape, strict=True))
