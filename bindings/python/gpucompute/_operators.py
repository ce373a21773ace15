"""The operators and functions of arrays. NumPy gives each one's types, and a table its OpenCL C."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from . import _array, _dtype, _elementwise, _launching, _moves
from ._elementwise import Formula, Operand
from ._numpy import np

if TYPE_CHECKING:
    from ._array import Array

Method: TypeAlias = Callable[["Array", Any], Any]
Number = TypeVar("Number")

_COMPARISONS = {
    "equal": "==",
    "not_equal": "!=",
    "less": "<",
    "less_equal": "<=",
    "greater": ">",
    "greater_equal": ">=",
}

# These have the same name in NumPy and in OpenCL C.
_FUNCTIONS = "sqrt", "exp", "log", "sin", "cos", "tan", "tanh"

# By the name of NumPy's function, and then by its letters for the kinds of operand. Integers wrap
# around, which C promises only for WIDE, an unsigned type.
_EXPRESSIONS = {
    "add": {"b": "a | b", "iu": "(WIDE)a + (WIDE)b", "fc": "a + b"},
    "subtract": {"iu": "(WIDE)a - (WIDE)b", "fc": "a - b"},
    "multiply": {
        "b": "a & b",
        "iu": "(WIDE)a * (WIDE)b",
        "f": "a * b",
        "c": "(T)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x)",
    },
    "divide": {"f": "a / b"},
    "floor_divide": {"iuf": "floored_quotient(a, b)"},
    "remainder": {"iuf": "floored_remainder(a, b)"},
    "power": {"iu": "power(a, b)", "f": "b == 2 ? a * a : pow(a, b)"},
    "bitwise_and": {"biu": "a & b"},
    "bitwise_or": {"biu": "a | b"},
    "bitwise_xor": {"biu": "a ^ b"},
    "left_shift": {"iu": "(WIDE)b < 8 * sizeof a ? (WIDE)a << b : 0"},
    "right_shift": {"iu": "(WIDE)b < 8 * sizeof a ? a >> b : -(a < 0)"},
    "negative": {"iu": "-(WIDE)a", "fc": "-a"},
    "positive": {"iufc": "a"},
    "absolute": {"bu": "a", "i": "abs(a)", "f": "fabs(a)", "c": "hypot(a.x, a.y)"},
    "invert": {"b": "!a", "iu": "~a"},
    "minimum": {"biuf": "a < b || a != a ? a : b"},
    "maximum": {"biuf": "a > b || a != a ? a : b"},
    "isnan": {"biuf": "a != a"},
    **{name: {"f": f"{name}(a)"} for name in _FUNCTIONS},
    **{name: {"biuf": f"a {sign} b"} for name, sign in _COMPARISONS.items()},
}
_EXPRESSIONS["equal"]["c"] = "a.x == b.x && a.y == b.y"
_EXPRESSIONS["not_equal"]["c"] = "a.x != b.x || a.y != b.y"


def binary(name: str) -> tuple[Method, Method, Method]:
    """The methods for `array op other`, `other op array` and `array op= other`."""

    def forward(self: Array, other: Any) -> Any:
        return _apply(name, self, other) if _is_operand(other) else NotImplemented

    def reflected(self: Array, other: Any) -> Any:
        return _apply(name, other, self) if _is_operand(other) else NotImplemented

    def in_place(self: Array, other: Any) -> Any:
        return _apply(name, self, other, out=self) if _is_operand(other) else NotImplemented

    return forward, reflected, in_place


def unary(name: str) -> Callable[[Array], Any]:
    return lambda self: _apply(name, self)


def apply_ufunc(self: Array, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
    """NumPy calls this for its functions, and for its own arrays' operators. What the table lacks
    runs on the host, which can reach only some memory."""
    out, *others = options.get("out", (None,))
    is_plain = method == "__call__" and not others and options.keys() <= {"out"}
    is_ours = any(isinstance(each, _array.Array) for each in inputs)
    if (
        is_plain
        and is_ours
        and ufunc.__name__ in _EXPRESSIONS
        and isinstance(out, _array.Array | None)
    ):
        try:
            return _apply(ufunc.__name__, *inputs, out=out)
        except TypeError:
            if not self._is_on_host:
                raise

    def on_host(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(on_host, value))
        return np.asarray(value) if isinstance(value, _array.Array) else value

    return getattr(ufunc, method)(*on_host(inputs), **{k: on_host(v) for k, v in options.items()})


def truth(self: Array) -> bool:
    if self.size != 1:
        raise ValueError(
            f"the truth of an array of shape {self.shape} is ambiguous: use any(), all() or size"
        )
    return bool(self.item())


def scalar_as(kind: Callable[[Any], Number]) -> Callable[[Array], Number]:
    def convert(self: Array) -> Number:
        if self.shape:
            raise TypeError(f"an array of shape {self.shape} is not one number")
        return kind(self.item())

    return convert


def _is_operand(value: object) -> bool:
    protocols = "__array__", "__dlpack__", "__cuda_array_interface__"
    return isinstance(value, _array.Array | int | float | complex | list | tuple | range) or any(
        hasattr(value, protocol) for protocol in protocols
    )


def _apply(name: str, *given: Any, out: Array | None = None) -> Array:
    device = _elementwise.device_of(*given)
    values = [
        each if _elementwise.is_scalar(each) else _moves.operand(device, each) for each in given
    ]
    arrays = [each for each in values if isinstance(each, _array.Array)]
    if any(array._dtype.kind == "V" for array in arrays):
        raise TypeError(f"{name} needs numbers, and the array is {arrays[0].dtype}")
    if name in _COMPARISONS:
        values = [_widened(each, arrays[0]) for each in values]
    elif name == "power":
        name, values = _simplify_power(*values)
    formula = _formula(name, *map(_signature, values))

    for place, operand in enumerate(formula.operands):
        if operand.role == "scalar":
            values[place] = operand.seen.numpy.type(values[place])
    if name == "power" and formula.result.kind == "i" and _has_negative(values[1]):
        raise ValueError("integers to negative integer powers are not allowed")
    if out is None:
        shapes = {array.shape for array in arrays}
        shape = shapes.pop() if len(shapes) == 1 else np.broadcast_shapes(*shapes)
        out = arrays[0]._new(shape, formula.result)
    elif out.device != device:
        raise ValueError(f"the operands are on {device!r}, and out is on a different Device")
    elif not np.can_cast(formula.result.numpy, out._dtype.numpy, "same_kind"):
        raise TypeError(f"the result is {formula.result.name}, and cannot be put in {out.dtype}")
    elif formula.result.name == "float16" != out._dtype.name:  # it has to be rounded first
        out[...] = _apply(name, *values)
        return out
    _elementwise.run(formula, out, values)
    return out


def _widened(value: Any, array: Array) -> Any:
    """A Python int can be compared with an array of a type that cannot hold it."""
    if type(value) is int and array._dtype.kind in "iu":
        limits = np.iinfo(array._dtype.numpy)
        if not limits.min <= value <= limits.max:
            return np.int64(value) if value < 2**63 else np.uint64(value)
    return value


def _simplify_power(base: Any, exponent: Any) -> tuple[str, list[Any]]:
    """NumPy takes a square root for a power of a half, which differs at minus infinity."""
    if type(exponent) is float and exponent == 0.5 and base._dtype.kind == "f":
        return "sqrt", [base]
    return "power", [base, exponent]


def _has_negative(value: Any) -> bool:
    return bool(value.size and value.min() < 0)


def _signature(value: Any) -> tuple[bool, Any]:
    """Whether it is an array, and its type. A Python number adapts to the other operand's type."""
    if isinstance(value, _array.Array):
        return True, value._dtype
    if type(value) in (int, float, complex):
        return False, type(value)
    return False, _dtype.parse(np.asarray(value).dtype)


@functools.lru_cache(1024)
def _formula(name: str, *signatures: tuple[bool, Any]) -> Formula:
    given = (each.numpy if isinstance(each, _dtype.Dtype) else each for _, each in signatures)
    *seen, result = map(_dtype.parse, getattr(np, name).resolve_dtypes((*given, None)))
    dtype = seen[0]
    expression = next(
        (text for kinds, text in _EXPRESSIONS[name].items() if dtype.kind in kinds), ""
    )
    if not expression:
        raise TypeError(f"{name} is not supported for {dtype.name}")
    if dtype != seen[-1]:  # only an int64 and a uint64 are compared with no common type
        sign = _COMPARISONS[name]
        expression = f"a < 0 ? -1 {sign} 0 : b < 0 ? 0 {sign} -1 : (ulong)a {sign} (ulong)b"

    source = f"typedef {_elementwise.value_type('', dtype)} T;\n"
    source += f"typedef {'ulong' if dtype.size == 8 else 'uint'} WIDE;\n"
    if name in ("floor_divide", "remainder", "power"):
        source += "#define IS_FLOAT\n" * (dtype.kind == "f") + _launching.read("operators.cl")
    operands = (
        Operand(letter, "element", stored, wanted)
        if is_array
        else Operand(letter, "scalar", wanted, wanted)
        for letter, (is_array, stored), wanted in zip("ab", signatures, seen, strict=False)
    )
    return Formula(expression, source, tuple(operands), result)
