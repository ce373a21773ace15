"""Other libraries' arrays, as Arrays."""

from __future__ import annotations

import contextlib
import math
from typing import TYPE_CHECKING, Any

from . import _array, _dtype, _formats, _layout, _native, _streams
from ._formats import NOT_CONTIGUOUS, Record
from ._numpy import np
from ._usage import Usage, find_export

if TYPE_CHECKING:
    from ._array import Array, Kind
    from ._device import Device

_HOST_PLACES = _streams.CPU, _streams.CUDA_HOST, _streams.ROCM_HOST


def asarray(source: object, device: Device) -> Array:
    """A view, with no copy, of anything that has the buffer protocol, DLPack or the CUDA array
    interface.

    Commands do this by themselves. An array on a GPU must be on one of `device`'s context.
    """
    if isinstance(source, _array.Array):
        return source
    try:
        view = memoryview(source)  # type: ignore[arg-type]
    except TypeError:
        pass
    else:
        return _from_buffer(view, getattr(source, "dtype", None), device)
    if hasattr(source, "__dlpack__"):
        return _from_dlpack(source, device)
    if (interface := getattr(source, "__cuda_array_interface__", None)) is not None:
        return _from_interface(source, interface, device)
    raise TypeError(f"expected an array, and got {type(source).__name__}")


def is_on_gpu(value: Any) -> bool:
    if hasattr(value, "__dlpack_device__"):
        return value.__dlpack_device__()[0] not in _HOST_PLACES
    return hasattr(value, "__cuda_array_interface__")


def host_values(values: Any, dtype: Any = None) -> Any:
    """A NumPy array of a list, a number, or any library's array on the host."""
    if getattr(values, "mask", None) is not None and np.ma.is_masked(values):
        raise TypeError("an Array has no mask: call filled() first")
    if hasattr(values, "__dlpack__") and not hasattr(values, "__array__"):
        values = np.from_dlpack(values)
    if dtype is None:
        return np.asarray(values)
    return np.asarray(values, _dtype.parse(dtype).numpy)


def _can_reach(device: Device, array: Array) -> bool:
    if array._is_on_host and "system_memory" in device.info.capabilities:
        return True
    if array._is_foreign and array.kind == "host":
        return _native.pointer_is_known(device.context, array.address)
    if not array._is_foreign and array.device.context is device.context:
        return True  # the library knows the memory, and judges it
    gpu = _streams.dlpack_device(device)
    return device.info.backend == array.device.info.backend or (
        gpu is not None and gpu == _streams.dlpack_device(array.device)
    )


def check_reachable(array: Array, device: Device) -> None:
    """Checks that a kernel on the device can use the array."""
    if array.nbytes and not _can_reach(device, array):
        is_ordinary = array._is_foreign and array.kind == "host"
        memory = "ordinary host memory" if is_ordinary else f"the memory of {array.device!r}"
        raise ValueError(f"{device!r} cannot reach {memory}: copy it to an Array")


def _view(
    owner: object,
    address: int,
    place: tuple[Device, Kind],
    shape: tuple[int, ...],
    element: _dtype.Dtype | Record,
    readonly: bool,
    strides: tuple[int, ...] | None = None,
) -> Array:
    """If the memory is an Array's, the view shares what is known of its use."""
    usage = find_export(address) or Usage()
    if not isinstance(element, Record):
        return _array.Array._borrow(owner, usage, address, place, shape, element, readonly, strides)
    if strides and not _layout.is_contiguous(shape, strides, element.size):
        raise BufferError(NOT_CONTIGUOUS)
    size = math.prod(shape) * element.size
    array = _array.Array._borrow(owner, usage, address, place, (size,), _dtype.BYTE, readonly)
    array._record = element
    return array


def _from_buffer(view: memoryview, dtype: Any, device: Device) -> Array:
    if not view.c_contiguous:
        raise BufferError(NOT_CONTIGUOUS)
    element, address = _formats.element_of(view), _native.memory_address(view)
    if isinstance(element, Record) and getattr(dtype, "names", None):
        with contextlib.suppress(TypeError):  # it passes as bytes if a field has no type of ours
            element = _dtype.parse(dtype)
    return _view(view, address, (device, "host"), view.shape or (), element, view.readonly)


def _locate(source: Any, near: Device) -> tuple[Device, Kind]:
    kind, index = source.__dlpack_device__()
    if kind in _HOST_PLACES:
        return near, "host"
    wanted = _streams.CUDA if kind == _streams.CUDA_MANAGED else kind, index
    for device in [near] if _streams.dlpack_device(near) == wanted else near.context.devices:
        if _streams.dlpack_device(device) == wanted:
            return device, "shared" if kind == _streams.CUDA_MANAGED else "device"
    raise BufferError(f"the array is on DLPack device {kind!r}:{index}, which the context lacks")


def _from_dlpack(source: Any, near: Device) -> Array:
    # PyTorch exports such a view without its sign.
    if getattr(source, "is_neg", bool)():
        raise BufferError("the tensor is a negated view: call resolve_neg() first")
    device, kind = _locate(source, near)
    stream = None if kind == "host" else _streams.current_stream(source, device)
    try:
        capsule = source.__dlpack__(stream=stream, max_version=(1, 0))
    except TypeError:  # it predates version 1
        capsule = source.__dlpack__(stream=stream)

    owner, address, element, shape, strides, readonly = _native.dlpack_take(capsule)
    code, bits, lanes = element
    if bits * lanes % 8:
        raise BufferError(f"the array's elements have {bits * lanes} bits, which is no whole byte")
    dtype = _dtype.from_dlpack(code, bits, lanes) or Record(bits * lanes // 8, 0)
    in_bytes = tuple(stride * dtype.size for stride in strides) or None
    array = _view(owner, address, (device, kind), shape, dtype, readonly, in_bytes)
    array._source = None if kind == "host" else source
    return array


def _from_interface(source: object, interface: dict[str, Any], device: Device) -> Array:
    """The interface does not say which GPU has the memory, so it is taken to be `device`."""
    if _streams.dlpack_device(device) is None:
        raise BufferError(f"the array is in the memory of a CUDA or HIP device, not of {device!r}")
    if interface.get("mask") is not None:
        raise BufferError("the array has a mask")
    if interface.get("stream") == 0:
        raise BufferError("the array's stream is 0, which the CUDA array interface forbids")
    text, fields = interface["typestr"], interface.get("descr")
    dtype = _dtype.parse(
        np.lib.format.descr_to_dtype(fields if text[1] == "V" and fields else text)
    )
    shape, strides = (
        _layout.parse_shape(interface["shape"]),
        tuple(interface.get("strides") or ()) or None,
    )
    address, readonly = interface["data"]
    array = _view(source, address or 0, (device, "device"), shape, dtype, bool(readonly), strides)
    array._source = _streams.NamedStream(interface.get("stream"))
    return array
