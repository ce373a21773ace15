"""Kernels that compute each element of an array from an expression.

The expression becomes a function of the operands' values. One kernel calls it for contiguous
arrays, and another for any strides. Both are built at the first call with those types.
"""

from __future__ import annotations

import contextlib
import functools
import re
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from . import _array, _dtype, _launching, _moves, _structs
from ._dtype import Dtype
from ._errors import BuildError
from ._numpy import np

if TYPE_CHECKING:
    from ._array import Array
    from ._device import Device


class Operand(NamedTuple):
    name: str
    role: Literal["element", "pointer", "scalar"]
    stored: Dtype
    seen: Dtype
    """The type that the expression sees."""


class Formula(NamedTuple):
    expression: str
    source: str
    operands: tuple[Operand, ...]
    result: Dtype
    """The expression's type, which is converted to that of the output."""


def elementwise(
    expression: str,
    /,
    *,
    out: Array | None = None,
    dtype: Any = None,
    source: str = "",
    **operands: Any,
) -> Array:
    """Computes each element of an array from an expression in OpenCL C.

        y = elementwise("a * x + sin(y)", a=2.0, x=x, y=y)

    The expression sees each keyword. An array stands for its element, and is broadcast as in NumPy.
    One that the expression subscripts, as in "table[x]", is a pointer to all of it. `i` is the
    element's position in row order, and `source` declares functions.

    The result's type is `dtype`, or that of `out`, or else NumPy's result_type() of the operands.
    """
    device = device_of(out, *operands.values())
    if "i" in operands:
        raise ValueError("an operand cannot be named i, which is the element's position")
    values = typed_operands(device, operands)
    arrays = {name: each for name, each in values.items() if isinstance(each, _array.Array)}
    pointers = {name for name in arrays if re.search(rf"(?<![\w.]){name}\s*\[", expression)}
    described = []
    for name, value in values.items():
        stored = value._dtype if name in arrays else _dtype.parse(value.dtype)
        role: Any = "pointer" if name in pointers else "element" if name in arrays else "scalar"
        described.append(Operand(name, role, stored, stored))

    def compute(text: str, result: Array) -> Array:
        run(Formula(text, source, tuple(described), result._dtype), result, list(values.values()))
        return result

    if out is not None:
        _moves.check_out(out, device, getattr(out, "shape", ()), dtype)
        return compute(expression, out)
    shapes = [each.shape for name, each in arrays.items() if name not in pointers]
    first = next(iter(arrays.values()))
    shape = np.broadcast_shapes(*shapes) if shapes else first.shape
    out = first._new(shape, _result_type(operands, arrays) if dtype is None else dtype)
    without_truncation(expression, out, dtype, lambda text: compute(text, out))
    return out


def without_truncation(
    expression: str | None, out: Array, asked: object, compute: Callable[[Any], object]
) -> None:
    """Calls `compute` with the expression. Unless the type of `out` was `asked` for, one that is
    floating-point is not put in integers. A float has no operator |, which tells the two apart."""
    if expression is None or asked is not None or out._dtype.kind not in "biu":
        compute(expression)
        return
    with contextlib.suppress(BuildError):
        compute(f"({expression}\n) | 0")
        return
    compute(expression)  # raises any other error in the expression
    raise TypeError("the arrays are of integers and the expression is not: pass dtype=")


def device_of(*values: object) -> Device:
    for value in values:
        if isinstance(value, _array.Array):
            return value.device
    raise TypeError("one of the arrays must be an Array, to say which device: use to_device()")


def is_scalar(value: object) -> bool:
    return isinstance(value, bool | int | float | complex | np.generic)


def typed_operands(device: Device, operands: Mapping[str, Any]) -> dict[str, Any]:
    """Each as an Array or a NumPy scalar. A Python int is an `int` if it fits, and a Python float
    is a `double` only if an array is, or if no array is floating-point."""
    values = {
        _structs.check_name(name): value if is_scalar(value) else _moves.operand(device, value)
        for name, value in operands.items()
    }
    arrays = [each._dtype for each in values.values() if isinstance(each, _array.Array)]
    is_single = max((each.alignment for each in arrays if each.kind in "fc"), default=8) < 8
    for name, value in values.items():
        if type(value) is int and -(2**31) <= value < 2**31:
            values[name] = np.int32(value)
        elif type(value) in (float, complex) and is_single:
            values[name] = np.result_type(np.float32, value).type(value)
        elif is_scalar(value):
            values[name] = np.asarray(value)[()]
            if not isinstance(values[name], np.generic):
                raise OverflowError(f"{name} is {value}, which does not fit 64 bits")
    return values


def _result_type(operands: Mapping[str, Any], arrays: Mapping[str, Array]) -> Any:
    if any(array._dtype.fields is not None for array in arrays.values()):
        raise TypeError("with an array of records, the result's type must be given: pass dtype=")
    return np.result_type(
        *(arrays[n]._dtype.numpy if n in arrays else v for n, v in operands.items())
    )


def convert(out: Array, array: Array) -> None:
    """As NumPy's out[...] = array, for another type of number."""
    for dtype in (out._dtype, array._dtype):
        if dtype.kind == "V":
            raise TypeError(f"cannot convert {array.dtype} to {out.dtype}")
    if array._dtype.kind == "c" and out._dtype.kind not in "cb":
        raise TypeError(f"converting {array.dtype} to {out.dtype} would lose the imaginary part")
    operand = Operand("x", "element", array._dtype, array._dtype)
    run(Formula("x", "", (operand,), array._dtype), out, [array])


def run(formula: Formula, out: Array, values: list[Any]) -> None:
    """`values` are Arrays and NumPy scalars, in the order of the operands."""
    _moves.check_writable(out)
    if not out._is_aligned:
        aligned = out._new(out.shape, out._dtype)
        run(formula, aligned, values)
        _moves.move(out, aligned)
        return
    walked, others = [out], []
    for operand, value in zip(formula.operands, values, strict=True):
        if operand.role == "scalar":
            others.append(scalar_argument(value))
        elif operand.role == "pointer":
            others.append(value.copy() if out._overlaps(value) else _moves.packed(value))
        else:
            if not value._is_aligned or (out._overlaps(value) and not out._is_same_view(value)):
                value = value.copy()
            walked.append(value if value.shape == out.shape else value._broadcast(out.shape))

    is_flat = all(array._is_contiguous for array in walked)
    source = _write(formula, out._dtype, is_flat)
    if is_flat:
        _launching.launch(out.device, source, "elementwise", out.size, *walked, *others)
    else:
        strides, origins = [each.strides for each in walked], [each._origin() for each in walked]
        _launching.launch_strided(
            out.device, source, "elementwise", out.shape, strides, *origins, *others
        )


def scalar_argument(value: Any) -> Any:
    """What a launch takes for a parameter of the scalar's value_type()."""
    if value.dtype.kind == "V":
        return value.tobytes()
    number = value.item()
    if value.dtype.kind == "c":
        return number.real, number.imag
    return int(number) if value.dtype.kind == "b" else number


def value_type(name: str, dtype: Dtype) -> str:
    """The type of a value in an expression. A half is a float, and a complex number a vector."""
    if dtype.fields is not None:
        return f"{name}_t"
    return dtype.c_number.replace("half", "float") + "2" * (dtype.kind == "c")


def stored_type(name: str, dtype: Dtype) -> str:
    return "half" if dtype.name == "float16" else value_type(name, dtype)


def declare_records(dtypes: Mapping[str, Dtype]) -> str:
    """The typedef NAME_t for each that is a record. Equal dtypes are one type."""
    first: dict[Dtype, str] = {}
    text = ""
    for name, dtype in dtypes.items():
        if dtype.fields is not None and first.setdefault(dtype, name) == name:
            text += _structs.declare_struct(f"{name}_t", dtype.fields)
        elif dtype.fields is not None:
            text += f"typedef {first[dtype]}_t {name}_t;\n"
    return text


def _pointee(name: str, dtype: Dtype) -> str:
    """A complex number is less aligned than a vector, so it is read through its halves."""
    return value_type(name, dtype) if dtype.fields is not None else dtype.c_number


def _load(dtype: Dtype, pointer: str, index: str) -> str:
    function = "vload_half" if dtype.name == "float16" else "vload2" if dtype.kind == "c" else ""
    return f"{function}({index}, {pointer})" if function else f"({pointer})[{index}]"


def _store(value: str, given: Dtype, dtype: Dtype, pointer: str, index: str) -> str:
    if dtype.name == "float16":  # a double is rounded once
        value = value if given.kind == "f" else f"(float){value}"
        return f"vstore_half({value}, {index}, {pointer})"
    value = _converted(value, given, dtype)
    if dtype.kind == "c":
        return f"vstore2({value}, {index}, {pointer})"
    return f"({pointer})[{index}] = {value}"


def _converted(value: str, given: Dtype, wanted: Dtype) -> str:
    if given == wanted:
        return value
    kind = value_type("", wanted)
    if given.kind == "c":
        return (
            f"({value}.x != 0 || {value}.y != 0)"
            if wanted.kind == "b"
            else f"convert_{kind}({value})"
        )
    if wanted.kind == "c":
        return f"({kind})(({wanted.c_number}){value}, 0)"
    if wanted.kind == "b":
        return f"({value} != 0)"
    # A float that is negative or large wraps around in NumPy, where a GPU would clamp it.
    if given.kind == "f" and wanted.kind in "iu":
        return f"({kind})({value} < 0 ? (ulong)(long){value} : (ulong){value})"
    return f"({kind}){value}"


@functools.lru_cache(1024)
def _write(formula: Formula, out: Dtype, is_flat: bool) -> str:
    """The kernel takes the arrays that it walks, the output first, and then the other operands."""
    index = "get_global_id(0)" if is_flat else "0"
    walked: list[str] = []

    def walk(qualifier: str, name: str, dtype: Dtype) -> str:
        number, pointer = len(walked), f"global {qualifier}{_pointee(name, dtype)} *"
        walked.append(f"{pointer if is_flat else f'global {qualifier}uchar *'}array{number}")
        return f"array{number}" if is_flat else f"({pointer})(array{number} + offsets[{number}])"

    target = walk("", "out", out)
    others: list[str] = []
    seen, given = ["long i"], ["get_global_id(0)"]
    for name, role, stored, wanted in formula.operands:
        is_pointer = role == "pointer"
        kind = (
            f"global const {stored_type(name, stored)} *"
            if is_pointer
            else value_type(name, wanted)
        )
        seen.append(f"{kind} {name}")
        if role == "element":
            given.append(
                _converted(_load(stored, walk("const ", name, stored), index), stored, wanted)
            )
        else:
            given.append(f"other{len(others)}")
            others.append(f"{kind} {given[-1]}")

    result = value_type("out", formula.result)
    records = {"out": formula.result} | {each.name: each.stored for each in formula.operands}
    parameters = ["gpucompute_layout layout"] * (not is_flat) + walked + others
    return f"""{declare_records(records)}
#line 1 "source"
{formula.source}
static {result} gpucompute_expression({", ".join(seen)}) {{ return (
#line 1 "expression"
{formula.expression}
){" != 0" if formula.result.kind == "b" else ""}; }}
#line 1 "elementwise"
kernel void elementwise({", ".join(parameters)})
{{
    {"" if is_flat else "GPUCOMPUTE_LOCATE(offsets, layout)"}
    {result} result = gpucompute_expression({", ".join(given)});
    {_store("result", formula.result, out, target, index)};
}}
"""
