"""The library's reduce, scan, sort, select and histogram, over all of an array in row order."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from . import _array, _dtype, _elementwise, _foreign, _launching, _moves, _native, _ordering
from ._numpy import np

if TYPE_CHECKING:
    from ._array import Array
    from ._event import Event

OPERATIONS = "sum", "prod", "min", "max"
"""In the order of gpc_operator."""


class _Code:
    """The user's OpenCL C for one call, and the arguments that it names."""

    def __init__(
        self,
        array: Array,
        out: Array,
        transform: str | None,
        source: str,
        operands: Mapping[str, Any],
    ) -> None:
        if reserved := {"x", "i", "a", "b"} & set(operands):
            raise ValueError(
                f"an operand cannot be named {min(reserved)}, which has a meaning here"
            )
        values = _elementwise.typed_operands(array.device, {"x": array, **operands})
        dtypes, params = {"x": values.pop("x")._dtype, "out": out._dtype}, []
        self.arguments: list[Any] = []
        for name, value in values.items():
            if isinstance(value, _array.Array):
                dtypes[name] = value._dtype
                params.append(
                    f"global const {_elementwise.stored_type(name, value._dtype)} *{name}"
                )
                self.arguments.append(
                    value.copy() if out._overlaps(value) else _moves.packed(value)
                )
            else:
                dtypes[name] = _dtype.parse(value.dtype)
                params.append(f"{_elementwise.value_type(name, dtypes[name])} {name}")
                self.arguments.append(
                    (np.float32(value) if value.dtype == "f2" else value).tobytes()
                )
        # The structs share a line with the source, whose own lines then keep their numbers.
        records = _elementwise.declare_records(dtypes).replace("\n", " ")
        separator = "\n" if records and source.lstrip(" ").startswith("#") else ""
        self.texts = records + separator + source or None, transform, ", ".join(params) or None


def _enqueue(
    call: Callable[..., Event],
    outputs: Sequence[Array | None],
    inputs: Sequence[Array | None],
    code: _Code | None,
    *settings: object,
) -> None:
    """Calls one of native/algorithms.c's functions. The first input has the elements. Records are
    of the type out_t in an output, and x_t in an input."""
    first = inputs[0]
    assert first is not None
    queue, count = _launching.queue_of(first.device), len(outputs) + len(inputs)
    arrays = [*outputs, *inputs]
    arguments = code.arguments if code else []
    for array in [*arrays, *arguments]:
        if isinstance(array, _array.Array):
            _foreign.check_reachable(array, first.device)
    types = [
        None
        if each is None
        else _elementwise.stored_type("out" if n < len(outputs) else "x", each._dtype)
        for n, each in enumerate(arrays)
    ]

    def enqueue(awaited: list[Event], operands: Sequence[Any]) -> Event:
        described = [
            None if each is None else (each.address, kind)
            for each, kind in zip(operands[:count], types, strict=True)
        ]
        texts = (*(code.texts if code else (None, None, None)), tuple(operands[count:]))
        return call(queue, awaited, tuple(described), first.size, texts, settings)

    operands = [*arrays, *arguments]
    _ordering.run(queue, enqueue, (), operands, range(len(outputs), len(operands)))


def enqueue_reduce(out: Array, array: Array, operation: str, position: Array | None = None) -> None:
    settings = OPERATIONS.index(operation), None, None, False, False
    _enqueue(_native.enqueue_reduce, [out, position], [array], None, *settings)


def enqueue_scan(out: Array, array: Array, operation: str) -> None:
    settings = OPERATIONS.index(operation), None, None, True, False
    _enqueue(_native.enqueue_reduce, [out, None], [array], None, *settings)


def enqueue_sort(
    keys_to: Array | None,
    keys: Array,
    values_to: Array | None = None,
    values: Array | None = None,
    descending: bool = False,
) -> None:
    """With no `values`, `values_to` receives the position that each key had."""
    _enqueue(_native.enqueue_sort, [keys_to, values_to], [keys, values], None, descending)


def _checked(array: Array) -> Array:
    if not isinstance(array, _array.Array):
        raise TypeError(f"expected an Array, and got {type(array).__name__}: use to_device()")
    return _moves.packed(array)


def _enqueue_with_code(
    call: Callable[..., Event],
    outputs: tuple[Array, Array | None],
    array: Array,
    code: tuple[str | None, str, Mapping[str, Any]],
    asked: object,
    *settings: object,
) -> None:
    """`code` is the transform, the source and the operands. `asked` is the user's dtype or out."""
    (transform, source, operands), out = code, outputs[0]
    if out._dtype.kind == "b" and (transform or array._dtype.kind != "b"):
        transform = f"({transform or 'x'}\n) != 0"

    def enqueue(text: str | None) -> None:
        _enqueue(call, outputs, [array], _Code(array, out, text, source, operands), *settings)

    _elementwise.without_truncation(transform, out, asked, enqueue)


def _operator(operation: str, identity: object, out: Array) -> tuple[int, str | None, str | None]:
    """The fields operation, combine and identity of a gpc_reduce_desc."""
    if operation not in OPERATIONS:
        if identity is None:
            raise ValueError(f"{operation!r} is not one of {OPERATIONS}, so it needs an identity")
        return 0, operation, _constant(identity)
    if identity is not None:
        raise ValueError(f"{operation!r} has its own identity")
    if out._dtype.kind == "c" and operation == "sum":
        return 0, "a + b", f"({out._dtype.c_number}2)(0)"
    if out._dtype.kind in "cV":
        raise TypeError(f"there is no {operation!r} of {out.dtype}: give an expression or a dtype")
    if out._dtype.kind == "b":
        return (0, "a | b", "0") if operation in ("sum", "max") else (0, "a & b", "1")
    return OPERATIONS.index(operation), None, None


def _constant(value: Any) -> str:
    """A number in OpenCL C. Text is that already."""
    if isinstance(value, str):
        return value
    if isinstance(value, int | np.integer | np.bool_):
        return f"(long){int(value) % 2**64}ul"
    return str(float(value)).replace("inf", "INFINITY").replace("nan", "NAN")


def _result(
    array: Array, operation: str, shape: tuple[int, ...], dtype: Any, out: Array | None
) -> Array:
    if out is not None:
        _moves.check_out(out, array.device, shape, dtype)
        out._check_contiguous()
        return out
    if dtype is None and operation in ("sum", "prod") and array._dtype.kind in "biu":
        dtype = "uint64" if array._dtype.kind == "u" else "int64"
    return array._new(shape, array._dtype if dtype is None else dtype)


def reduce(
    array: Array,
    operation: str = "sum",
    identity: object = None,
    *,
    transform: str | None = None,
    dtype: Any = None,
    out: Array | None = None,
    source: str = "",
    **operands: Any,
) -> Any:
    """Combines all the elements into a NumPy scalar, or with no wait into `out`.

        dot = reduce(u, transform="x * v[i]", v=v)
        bits = reduce(masks, "a | b", 0)

    `operation` is "sum", "prod", "min" or "max", or an associative expression of `a` and a later
    `b` in OpenCL C with its `identity`. `transform` replaces each element `x`, which is at position
    `i`, and sees the other keywords, arrays as pointers. Elements are combined in the type `dtype`,
    by default the array's, or 64 bits for a sum or product of integers. Records have the types x_t,
    out_t and NAME_t, which `source` may use.
    """
    array = _checked(array)
    result, code = _result(array, operation, (), dtype, out), (transform, source, operands)
    settings = *_operator(operation, identity, result), False, False
    asked = dtype if out is None else out
    _enqueue_with_code(_native.enqueue_reduce, (result, None), array, code, asked, *settings)
    return _moves.to_scalar(result) if out is None else out


def scan(
    array: Array,
    operation: str = "sum",
    identity: object = None,
    *,
    exclusive: bool = False,
    transform: str | None = None,
    dtype: Any = None,
    out: Array | None = None,
    source: str = "",
    **operands: Any,
) -> Array:
    """For each position in row order, the reduce() of the elements up to it, or if `exclusive`, of
    those before it. `out` may be the array."""
    array = _checked(array)
    result, code = _result(array, operation, array.shape, dtype, out), (transform, source, operands)
    if result._overlaps(array) and not result._is_same_view(array):
        array = array.copy()
    settings = *_operator(operation, identity, result), True, exclusive
    asked = dtype if out is None else out
    _enqueue_with_code(_native.enqueue_reduce, (result, None), array, code, asked, *settings)
    return result


def select(
    array: Array,
    predicate: str,
    *,
    transform: str | None = None,
    dtype: Any = None,
    source: str = "",
    **operands: Any,
) -> Array:
    """The elements `x` for which an expression in OpenCL C is true, in order. It waits for their
    number. The keywords are reduce()'s: transform="i" with dtype=int gives their positions."""
    array = _checked(array)
    if not isinstance(predicate, str):
        raise TypeError("the predicate is an expression in OpenCL C; for a mask, use array[mask]")
    room = array._new((array.size,), array._dtype if dtype is None else dtype)
    kept, code = array._new((), "int64"), (transform, source, operands)
    _launching.waiting_queue_of(array.device)
    _enqueue_with_code(_native.enqueue_select, (room, kept), array, code, dtype, predicate)
    result = room._part(0, (kept.item(),), room._dtype)
    return result.copy() if 2 * result.size < room.size else result


def flat_nonzero(mask: Array) -> Array:
    return select(mask, "x", transform="i", dtype="int64")


def histogram(
    array: Array, bins: Any = 10, range: tuple[float, float] | None = None
) -> tuple[Array, Array]:
    """NumPy's, for a number of bins or a list of their edges. Gives the counts and the edges."""
    array = _checked(array)
    if array._dtype.kind not in "biuf":
        raise TypeError(f"a histogram needs real numbers, and the array is {array.dtype}")
    if isinstance(bins, str):
        raise TypeError(f"bins is {bins!r}, and must be a number or a list of edges")
    if array._dtype.kind == "b":
        array = array.view("uint8")
    bins = bins.to_numpy() if isinstance(bins, _array.Array) else bins
    needs_range = range is None and array.size and np.ndim(bins) == 0
    extremes = np.array([array.min(), array.max()] if needs_range else [], array.dtype)
    edges = np.histogram_bin_edges(extremes, bins, range)

    # The bin is found among NumPy's own edges, since rounding can put a number on either side.
    common = np.result_type(edges, extremes)
    common = np.dtype("float32") if common == "float16" else common
    count, source = len(edges) - 1, _launching.read("bins.cl")
    found = _elementwise.elementwise(
        "bin_of(x, &edges[0], bins)",
        dtype="int64" if count >= 2**31 else "int32",
        source=f"typedef {_dtype.parse(common).c_number} T;\n{source}",
        x=array,
        edges=edges.astype(common),
        bins=np.int64(count),
    )
    return _count(found, count), _moves.upload(array.device, edges)


def bincount(array: Array, *, minlength: int = 0) -> Array:
    """NumPy's: how often each integer from 0 on occurs."""
    array = _checked(array)
    if array._dtype.kind not in "biu" or array.ndim != 1:
        raise TypeError(f"bincount needs one axis of integers, and got {array!r}")
    if minlength < 0 or (array.size and array._dtype.kind == "i" and array.min() < 0):
        raise ValueError("bincount takes no negative element or minlength")
    return _count(array, max(int(array.max()) + 1 if array.size else 0, minlength))


def _count(array: Array, bins: int) -> Array:
    counts = array._new((bins,), "int64")
    if bins:
        _enqueue(_native.enqueue_histogram, [counts], [array], None, bins)
    return counts
