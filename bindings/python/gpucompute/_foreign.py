"""Other libraries' arrays, as Arrays."""

import math
from typing import Any

from . import _dtype, _native, _streams
from ._array import Array, Kind
from ._device import Device

_NOT_CONTIGUOUS = "the array is not contiguous in row order, so a kernel would misread it"


def asarray(source: object, device: Device) -> Array:
    """A view, with no copy, of anything that has the buffer protocol or DLPack.

    Commands do this by themselves. An array on a GPU must be on one of `device`'s context.
    """
    if isinstance(source, Array):
        return source
    try:
        view = memoryview(source)  # type: ignore[arg-type]
    except TypeError:
        if not hasattr(source, "__dlpack__"):
            raise TypeError(f"expected an array, and got {type(source).__name__}") from None
    else:
        return _from_buffer(view, device)
    return _from_dlpack(source, device)


def _from_buffer(view: memoryview, device: Device) -> Array:
    if not view.c_contiguous:
        raise BufferError(_NOT_CONTIGUOUS)
    if view.format == "O" or (view.format.startswith((">", "!")) and view.itemsize > 1):
        raise BufferError("the array holds Python objects or big-endian numbers")
    dtype, shape = _dtype.from_format(view.format, view.itemsize), view.shape or ()
    if dtype is None:
        dtype, shape = _dtype.BYTE, (view.nbytes,)
    address = _native.memory_address(view)
    return Array._borrow(view, address, (device, "host"), shape, dtype, view.readonly)


def _locate(source: Any, near: Device) -> tuple[Device, Kind]:
    kind, index = source.__dlpack_device__()
    if kind in (_streams.CPU, _streams.CUDA_HOST, _streams.ROCM_HOST):
        return near, "host"
    wanted = _streams.CUDA if kind == _streams.CUDA_MANAGED else kind, index
    for device in [near] if _streams.dlpack_device(near) == wanted else near.context.devices:
        if _streams.dlpack_device(device) == wanted:
            return device, "shared" if kind == _streams.CUDA_MANAGED else "device"
    raise BufferError(f"the array is on DLPack device {kind!r}:{index}, which the context lacks")


def _is_contiguous(shape: tuple[int, ...], strides: tuple[int, ...]) -> bool:
    return 0 in shape or all(
        shape[axis] == 1 or stride == math.prod(shape[axis + 1 :])
        for axis, stride in enumerate(strides)
    )


def _from_dlpack(source: Any, near: Device) -> Array:
    device, kind = _locate(source, near)
    stream = None if kind == "host" else _streams.current_stream(source, device)
    try:
        capsule = source.__dlpack__(stream=stream, max_version=(1, 0))
    except TypeError:  # it predates version 1
        capsule = source.__dlpack__(stream=stream)

    owner, address, element, shape, strides, readonly = _native.dlpack_take(capsule)
    if not _is_contiguous(shape, strides):
        raise BufferError(_NOT_CONTIGUOUS)
    dtype = _dtype.from_dlpack(*element)
    if dtype is None:
        dtype, shape = _dtype.BYTE, (math.prod(shape) * element[1] * element[2] // 8,)
    array = Array._borrow(owner, address, (device, kind), shape, dtype, readonly)
    array._source = None if kind == "host" else source
    return array
