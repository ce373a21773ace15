"""The kernel arguments that native/arguments.c leaves to Python, and why one is wrong."""

import operator
import struct
from collections.abc import Sequence
from numbers import Number
from typing import Any

from . import _dtype, _native
from ._array import Array
from ._buffer import Buffer
from ._device import Device
from ._foreign import asarray
from ._image import Image, Sampler
from ._kernel import Kernel, Local, Parameter

_UNKNOWN = Parameter("unknown", "", "", 0, False)
_FLOAT_FORMATS = {2: "e", 4: "f", 8: "d"}


def convert_all(kernel: Kernel, device: Device, values: Sequence[object]) -> tuple[object, ...]:
    """Gives each as None, a handle or bytes."""
    if not isinstance(kernel, Kernel):
        raise TypeError(f"expected a Kernel, and got {type(kernel).__name__}")
    parameters = kernel.parameters or ()
    count = len(values) - bool(len(values) > len(parameters) and isinstance(values[-1], Local))
    if kernel.parameters is not None and count != len(parameters):
        raise TypeError(f"{kernel.name} takes {len(parameters)} arguments, not {len(values)}")
    converted = []
    for index, value in enumerate(values):
        parameter = parameters[index] if index < len(parameters) else _UNKNOWN
        try:
            converted.append(_convert(value, parameter, device))
        except (TypeError, ValueError, OverflowError, BufferError, struct.error) as error:
            declared = f" ({parameter.type} {parameter.name})" if parameter.type else ""
            kind = TypeError if isinstance(error, struct.error) else type(error)
            raise kind(f"argument {index}{declared} of {kernel.name}: {error}") from None
    return tuple(converted)


def _convert(value: Any, parameter: Parameter, device: Device) -> object:
    if value is None or isinstance(value, Buffer | Image | Sampler | Local):
        return value
    if parameter.kind == "integer":
        return _pack_integer(operator.index(value), parameter)
    if parameter.kind == "float":
        return struct.pack("<" + _FLOAT_FORMATS[parameter.size], value)
    if parameter.kind == "bytes":
        return _pack_bytes(value, parameter)
    if parameter.kind == "pointer":
        if isinstance(value, Number):  # NumPy's have the buffer protocol
            raise TypeError(f"expected an array, and got {type(value).__name__}")
        return _check_array(asarray(value, device), parameter, device)
    if parameter.kind != "unknown":
        wanted = {"local": "Local(nbytes)", "image": "an Image", "sampler": "a Sampler"}
        raise TypeError(f"expected {wanted[parameter.kind]}, and got {type(value).__name__}")
    return _convert_unknown(value, parameter, device)


def _convert_unknown(value: Any, parameter: Parameter, device: Device) -> object:
    """The value's own type has to say what it is."""
    if type(value) in (int, bool, float):
        if not parameter.size:
            raise TypeError("its size is not known, so pass a NumPy scalar or bytes")
        if isinstance(value, int):
            return _pack_integer(value, parameter)
        return struct.pack("<" + _FLOAT_FORMATS.get(parameter.size, "d"), value)
    if isinstance(value, Array) or hasattr(value, "__dlpack__"):
        return _check_array(asarray(value, device), parameter, device)
    return bytes(memoryview(value))


def _pack_integer(value: int, parameter: Parameter) -> bytes:
    dtype, _ = _dtype.from_c(parameter.type) or (None, 1)
    try:
        return value.to_bytes(
            parameter.size, "little", signed=dtype.sign < 0 if dtype else value < 0
        )
    except OverflowError:
        raise OverflowError(f"{value} does not fit") from None


def _pack_bytes(value: Any, parameter: Parameter) -> bytes:
    vector = _dtype.from_c(parameter.type)
    if vector is None:
        return bytes(memoryview(value))
    if isinstance(value, bytes):
        return value
    dtype, width = vector
    return struct.pack(f"{width}{dtype.format}", *value).ljust(parameter.size, b"\0")


def _check_array(array: Array, parameter: Parameter, device: Device) -> Array:
    dtype, _ = _dtype.from_c(parameter.type) or (_dtype.BYTE, 1)
    if dtype.element and array._dtype.element not in (0, dtype.element):
        raise TypeError(f"the array is {array.dtype}, not {dtype.name}; Array.view() reinterprets")
    if array.readonly and parameter.kind == "pointer" and not parameter.readonly:
        raise ValueError("the array is read-only, and the pointer is not const")
    if (
        array._is_foreign
        and array.kind == "host"
        and array.nbytes
        and "system_memory" not in device.info.capabilities
        and not _native.pointer_is_known(device.context, array.address)
    ):
        raise ValueError(f"{device!r} cannot reach ordinary host memory: copy it to an Array")
    return array


def pack_element(value: Any, dtype: _dtype.Dtype | None) -> bytes:
    """A fill pattern: a number as one element of an array, or else bytes as they are."""
    if isinstance(value, bytes | bytearray | memoryview):
        return bytes(value)
    if dtype is None or not dtype.format:
        if type(value) is int and value == 0:
            return b"\0"
        if type(value) in (int, float):
            raise TypeError("the element type is not known here, so pass a NumPy scalar or bytes")
        return bytes(memoryview(value))
    try:
        # Only with a byte order does struct refuse a number too large for a float.
        if dtype.format.startswith("Z"):
            return struct.pack("<2" + dtype.format[1], value.real, value.imag)
        return struct.pack("<f" if dtype.format == "f" else dtype.format, value)
    except (struct.error, OverflowError) as error:
        raise ValueError(f"{value!r} is no {dtype.name}: {error}") from None
