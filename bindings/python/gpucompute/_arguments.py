"""The kernel arguments that native/arguments.c leaves to Python, and why one is wrong."""

import ctypes
import math
import operator
import struct
from collections.abc import Sequence
from numbers import Integral, Number
from typing import Any

from . import _dtype, _formats
from ._array import Array
from ._buffer import Buffer
from ._device import Device
from ._foreign import asarray, check_reachable
from ._formats import Record
from ._image import Image, Sampler
from ._kernel import Kernel, Local, Parameter
from ._numpy import np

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
            declared = f"{parameter.type or parameter.resolved_type} {parameter.name}".strip()
            declared = f" ({declared})" if declared else ""
            kind = TypeError if isinstance(error, struct.error) else type(error)
            raise kind(f"argument {index}{declared} of {kernel.name}: {error}") from None
    return tuple(converted)


def _convert(value: Any, parameter: Parameter, device: Device) -> object:
    if value is None or isinstance(value, Buffer | Image | Sampler | Local):
        return value
    form = parameter._form
    # An array of no dimensions, such as a sum, is a number to a parameter that is no pointer.
    is_integer = isinstance(value, Integral) or (
        getattr(value, "ndim", None) == 0 and not parameter._is_pointer
    )
    if form == "integer" or (form == "address" and is_integer):
        return _pack_integer(operator.index(value), parameter)
    if form == "float":
        return struct.pack("<" + _FLOAT_FORMATS[parameter.size], value)
    if form == "bytes":
        return _pack_bytes(value, parameter)
    if form == "address" and isinstance(value, bytes | ctypes._SimpleCData):
        return bytes(value)
    if form in ("pointer", "address"):
        if isinstance(value, Number):  # NumPy's have the buffer protocol
            wanted = "an array" if parameter._is_pointer else "an integer"
            raise TypeError(f"expected {wanted}, and got {type(value).__name__}")
        return _check_array(asarray(value, device), parameter, device)
    if form != "unknown":
        classes = {"local": "Local(nbytes)", "image": "an Image", "sampler": "a Sampler"}
        raise TypeError(f"expected {classes[form]}, and got {type(value).__name__}")
    return _convert_unknown(value, parameter, device)


def _convert_unknown(value: Any, parameter: Parameter, device: Device) -> object:
    """The value's own type has to say what it is."""
    if type(value) in (int, bool, float):
        if not parameter.size:
            raise TypeError("its size is not known, so pass a NumPy scalar or bytes")
        if isinstance(value, int):
            return _pack_integer(value, parameter)
        return struct.pack("<" + _FLOAT_FORMATS.get(parameter.size, "d"), value)
    if hasattr(value, "__dlpack__") or hasattr(value, "__cuda_array_interface__"):
        return _check_array(asarray(value, device), parameter, device)
    return _formats.bytes_of(value)


def _pack_integer(value: int, parameter: Parameter) -> bytes:
    is_signed = parameter._sign < 0 if parameter._sign else value < 0
    try:
        return value.to_bytes(parameter.size, "little", signed=is_signed)
    except OverflowError:
        raise OverflowError(f"{value} does not fit") from None


def _pack_numbers(values: Sequence[Any], dtype: _dtype.Dtype) -> bytes:
    """Only with a byte order does struct refuse a number too large for a float."""
    code = {"l": "q", "L": "Q"}.get(dtype.format, dtype.format[-1])
    return struct.pack(f"<{len(values)}{code}", *values)


def _pack_bytes(value: Any, parameter: Parameter) -> bytes:
    """A vector's numbers are converted. Anything else must hold the parameter's own bytes."""
    if isinstance(value, bytes | bytearray):
        return bytes(value)
    vector = _dtype.from_c(parameter.resolved_type)
    try:
        element = _formats.element_of(memoryview(value))
    except TypeError:
        if vector is None:
            raise
        element = None
    # A half is often given as its bits.
    if parameter.resolved_type == "half" and getattr(element, "name", "") == "uint16":
        return _formats.bytes_of(value)
    if vector is None or isinstance(element, Record):
        _check_element(element or _dtype.BYTE, parameter)
        return _formats.bytes_of(value)

    dtype, width = vector
    numbers = [value] if width == 1 else list(value)
    if len(numbers) not in (width, parameter.size // dtype.size):
        raise TypeError(f"expected {width} numbers, and got {len(numbers)}")
    return _pack_numbers(numbers, dtype).ljust(parameter.size, b"\0")


def _check_element(element: _dtype.Dtype | Record, parameter: Parameter) -> None:
    scalar, size = parameter._scalar, parameter.data_size
    if not isinstance(element, Record):
        if not element.element & parameter._elements:
            wanted = scalar.name if scalar else "the struct's records"
            raise TypeError(f"the array is {element.name}, not {wanted}; view() reinterprets")
    elif parameter._elements == _dtype.ANY_ELEMENT and size <= 1:
        return
    elif parameter.resolved_type.startswith("struct") or not element.families:
        if size > 1 and element.size != size:
            raise TypeError(f"its records have {element.size} bytes, and the kernel's have {size}")
        if scalar and element.families and not element.families & scalar.family:
            raise TypeError(f"its records hold no {scalar.name}, and the kernel's hold only that")
    elif scalar and size > 1 and element.families != scalar.family:
        raise TypeError(f"its records are not all {scalar.name}; view() reinterprets")


def _check_array(array: Array, parameter: Parameter, device: Device) -> Array:
    array._check_contiguous()
    if parameter._is_pointer:
        _check_element(array._record or array._dtype, parameter)
    if array.readonly and parameter._is_pointer and not parameter.readonly:
        raise ValueError("the array is read-only, and the pointer is not const")
    # The library checks the alignment of a parameter whose type it knows.
    if not parameter.alignment and array.address % array._dtype.alignment:
        raise ValueError(
            f"the array is not aligned to the {array._dtype.alignment} bytes of its type"
        )
    check_reachable(array, device)
    return array


def pack_element(value: Any, dtype: _dtype.Dtype | None) -> bytes:
    """A fill pattern: a number as one element of an array, or else bytes as they are."""
    if isinstance(value, bytes | bytearray | memoryview):
        return bytes(value)
    if dtype is not None and dtype.fields is not None:
        return bytes(np.array(value, dtype.fields).tobytes())
    if dtype is None:
        if type(value) is int and value == 0:
            return b"\0"
        if type(value) in (int, float):
            raise TypeError("the element type is not known here, so pass a NumPy scalar or bytes")
        return _formats.bytes_of(value)
    try:
        if dtype.name == "bfloat16":
            return _pack_bfloat16(value)
        is_complex = dtype.format.startswith("Z")
        return _pack_numbers([value.real, value.imag] if is_complex else [value], dtype)
    except (struct.error, OverflowError) as error:
        raise ValueError(f"{value!r} is no {dtype.name}: {error}") from None


def _pack_bfloat16(value: Any) -> bytes:
    """The upper half of a float, rounded to the nearest and to even."""
    bits = int.from_bytes(struct.pack("<f", value), "little")
    if math.isfinite(value):
        bits += 0x7FFF + (bits >> 16 & 1)
        if bits >> 23 & 0xFF == 0xFF:
            raise OverflowError("it is too large")
    return (bits >> 16).to_bytes(2, "little")
