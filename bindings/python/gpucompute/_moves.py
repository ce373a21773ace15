"""Moving elements between arrays of any strides, and between an array and the host."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _algorithms, _array, _dtype, _elementwise, _foreign, _launching, _layout
from ._errors import Error
from ._numpy import np

if TYPE_CHECKING:
    from ._array import Array, Kind
    from ._device import Device
    from ._queue import Queue


def copy(self: Array, order: str = "C") -> Array:
    """A contiguous array with the same elements."""
    check_order(order)
    result = self._new(self.shape, self._dtype)
    move(result, self)
    return result


def check_order(order: str) -> None:
    if order != "C":
        raise ValueError(f"order is {order!r}, and only 'C', row order, is supported")


def astype(self: Array, dtype: Any, *, copy: bool = True) -> Array:
    """The elements converted to another type."""
    element = _dtype.parse(dtype)
    if element == self._dtype and not copy:
        return self
    result = self._new(self.shape, element)
    assign(result, self)
    return result


def packed(array: Array, dtype: _dtype.Dtype | None = None) -> Array:
    """The array, or a copy of it, that is contiguous, aligned and of the type `dtype`."""
    if dtype not in (None, array._dtype):
        return array.astype(dtype)
    return array if array._is_contiguous and array._is_aligned else array.copy()


def to_numpy(self: Array) -> Any:
    """A copy on the host, once the commands that use the array have ended."""
    queue = _launching.waiting_queue_of(self.device)
    result = np.empty(self.shape, self._dtype.numpy)
    # Waiting here keeps another queue's failure from stopping this one too.
    for event in self._usage.running(besides=queue._history):
        event.wait()
    self._usage.raise_failure(besides=queue._history)
    _copy_and_wait(queue, _bytes_of(result), self if self._is_contiguous else self.copy())
    return result


def _copy_and_wait(queue: Queue, to: object, source: object) -> None:
    try:
        queue.copy(to, source).wait()
    except Error as error:
        if queue._history._is_default:
            error.add_note("The default queue runs commands again after device.finish().")
        raise


def to_scalar(array: Array) -> Any:
    """NumPy's scalar of a record is a view. This one is a copy, so it refuses to be changed."""
    host = array.to_numpy()
    host.flags.writeable = False
    return host[()]


def _bytes_of(host: Any) -> Any:
    return host.reshape(-1).view("uint8")


def upload(device: Device, host: Any, kind: Kind = "device") -> Array:
    """A copy of a NumPy array, which may be changed as soon as this returns."""
    host = host.astype(host.dtype.newbyteorder("="), order="C", copy=False)
    result = _array.Array(device, host.shape, host.dtype, kind=kind)
    _copy_and_wait(_launching.waiting_queue_of(device), result, _bytes_of(host))
    return result


def view_on(device: Device, value: object) -> Array | None:
    """An Array, or another library's array that is on a GPU, as an Array. Otherwise None."""
    if not isinstance(value, _array.Array) and not _foreign.is_on_gpu(value):
        return None
    array = _foreign.asarray(value, device)
    if array.device != device:
        raise ValueError(
            f"one array is on {device!r}, and another is on {array.device!r}, a different Device:"
            " copy it with to_device()"
        )
    return array


def operand(device: Device, value: object) -> Array:
    """Any array or list as an Array on the device. What is on the host is copied."""
    array = view_on(device, value)
    return upload(device, _foreign.host_values(value)) if array is None else array


def to_assign(target: Array, value: Any, shape: _layout.Ints) -> Array | bytes:
    """What NumPy would assign to a part of `target` of that shape: an array, or one element."""
    source = view_on(target.device, value)
    if source is None:
        dtype = target._dtype.numpy
        if isinstance(value, np.generic):  # unlike an array, it is checked for overflow
            host = np.empty((), dtype)
            host[...] = value
        else:
            host = _foreign.host_values(value, dtype)
        if not host.shape:
            return host.tobytes()
        source = upload(target.device, host)
    extra = source.ndim - len(shape)
    if extra > 0 and set(source.shape[:extra]) == {1}:
        source = source.reshape(source.shape[extra:])
    return source._broadcast(shape) if source.shape != shape else source


def assign(target: Array, value: Any) -> None:
    """As NumPy's target[...] = value."""
    check_writable(target)
    source = to_assign(target, value, target.shape)
    if not target.size:
        return
    if isinstance(source, bytes):
        if target._is_contiguous:
            _launching.queue_of(target.device).fill(target, source)
            return
        source = repeated(target, source, target.shape)
    if source._dtype != target._dtype:
        _elementwise.convert(target, source)
    elif not target._is_same_view(source):
        move(target, source.copy() if target._overlaps(source) else source)


def check_writable(target: Array) -> None:
    if target.readonly:
        raise ValueError("the destination is read-only")


def check_out(out: Array, device: Device, shape: _layout.Ints, dtype: Any = None) -> None:
    """Checks the `out` that a caller gave for a result of that shape and type."""
    if not isinstance(out, _array.Array):
        raise TypeError(f"out must be an Array, and is {type(out).__name__}")
    check_writable(operand(device, out))
    if out.shape != shape:
        raise ValueError(f"out has the shape {out.shape}, and the result has {shape}")
    if dtype is not None and _dtype.parse(dtype) != out._dtype:
        raise TypeError(f"out is {out.dtype}, and dtype is {dtype}")


def repeated(like: Array, element: bytes, shape: _layout.Ints) -> Array:
    """One element on the device, seen as an array of that shape."""
    single = like._new((), like._dtype)
    _launching.queue_of(like.device).fill(single, element)
    return single._broadcast(shape)


class Picks(NamedTuple):
    """A further offset in bytes for each element of one end of a move."""

    offsets: Array
    unit: int
    """It divides them all."""
    are_in_target: bool


def move(target: Array, source: Array, picks: Picks | None = None) -> None:
    """The two have one shape and type, and do not overlap."""
    if picks is None and target._is_contiguous and source._is_contiguous:
        _launching.queue_of(target.device).copy(target, source)
        return
    size, strides = target.itemsize, [target.strides, source.strides]
    unit = math.gcd(size, picks.unit if picks else 0, *strides[0], *strides[1])
    word = math.gcd(8, unit, target.address, source.address)
    strides.append(picks.offsets.strides if picks else (0,) * target.ndim)
    # The words of an element are one more axis.
    strides = [(*each, step) for each, step in zip(strides, (word, word, 0), strict=True)]
    _launching.launch_strided(
        target.device,
        _launching.read("move.cl"),
        f"move{word}",
        (*target.shape, size // word),
        strides,
        target._origin(),
        source._origin(),
        picks.offsets._origin() if picks else None,
        int(picks.are_in_target) if picks else 0,
    )


def skip_overwritten(offsets: Array) -> None:
    """Marks all but the last of each set of equal offsets, so that a move leaves them out."""
    flat = offsets.reshape(-1)
    in_order, order = flat._new(flat.shape, flat._dtype), flat._new(flat.shape, flat._dtype)
    _algorithms.enqueue_sort(in_order, flat, order)
    source = _launching.strided_source(_launching.read("move.cl"), 3)
    _launching.launch(flat.device, source, "skip_overwritten", flat.size - 1, flat, in_order, order)
