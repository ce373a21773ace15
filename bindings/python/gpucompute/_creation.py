"""New arrays, by NumPy's names."""

from typing import Any

from . import _elementwise, _foreign, _launching, _moves
from ._array import Array, Kind
from ._device import Device
from ._layout import Shape
from ._numpy import np


def to_device(device: Device, values: Any, dtype: Any = None, *, kind: Kind = "device") -> Array:
    """A copy of a list, or of an array of any library. The original may be changed at once."""
    if not isinstance(device, Device):
        raise TypeError(f"expected a Device and then the values, and got {type(device).__name__}")
    if isinstance(values, Array) and values.device != device:
        if values.device.context is device.context:
            moved = Array(device, values.shape, values._dtype, kind=kind)
            _launching.queue_of(device).copy(moved, _moves.packed(values))
            return moved if dtype is None else moved.astype(dtype, copy=False)
        values = values.to_numpy()
    source = _moves.view_on(device, values)
    if source is None:
        return _moves.upload(device, _foreign.host_values(values, dtype), kind)
    result = Array(device, source.shape, source._dtype if dtype is None else dtype, kind=kind)
    result[...] = source
    return result


def empty(device: Device, shape: Shape, dtype: Any = float, *, kind: Kind = "device") -> Array:
    """An array whose contents are undefined."""
    return Array(device, shape, dtype, kind=kind)


def zeros(device: Device, shape: Shape, dtype: Any = float, *, kind: Kind = "device") -> Array:
    result = Array(device, shape, dtype, kind=kind)
    _launching.queue_of(device).fill(result, b"\0")
    return result


def ones(device: Device, shape: Shape, dtype: Any = float, *, kind: Kind = "device") -> Array:
    return full(device, shape, 1, float if dtype is None else dtype, kind=kind)


def full(
    device: Device, shape: Shape, fill_value: Any, dtype: Any = None, *, kind: Kind = "device"
) -> Array:
    """Without a dtype, it has that of the value."""
    if dtype is None:
        dtype = (fill_value if hasattr(fill_value, "dtype") else np.asarray(fill_value)).dtype
    result = Array(device, shape, dtype, kind=kind)
    result[...] = fill_value
    return result


def empty_like(array: Array, dtype: Any = None) -> Array:
    if not isinstance(array, Array):
        raise TypeError(f"expected an Array, and got {type(array).__name__}")
    return array._new(array.shape, array._dtype if dtype is None else dtype)


def zeros_like(array: Array, dtype: Any = None) -> Array:
    result = empty_like(array, dtype)
    _launching.queue_of(array.device).fill(result, b"\0")
    return result


def arange(device: Device, *bounds: Any, dtype: Any = None, kind: Kind = "device") -> Array:
    """NumPy's arange(stop) or arange(start, stop, step)."""
    if not all(type(bound) is int for bound in bounds) or np.dtype(dtype or int).kind not in "iu":
        return to_device(device, np.arange(*bounds, dtype=dtype), kind=kind)
    numbers = range(*bounds)
    result = Array(device, len(numbers), dtype or int, kind=kind)
    np.array(numbers[:2], result.dtype)  # NumPy refuses these two if they do not fit
    start, step = (np.uint64(number % 2**64) for number in (numbers.start, numbers.step))
    return _elementwise.elementwise("start + i * step", out=result, start=start, step=step)
