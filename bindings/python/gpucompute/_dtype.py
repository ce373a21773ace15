"""Element types, as NumPy, PyTorch, DLPack, the struct module and kernels each spell them."""

import contextlib
import functools
import re
from typing import Any, NamedTuple

from ._numpy import np

_INT, _UINT, _FLOAT, _BFLOAT, _COMPLEX, _BOOL, _RECORD = 0, 1, 2, 4, 5, 6, -1
_KINDS = {_INT: "i", _UINT: "u", _FLOAT: "f", _COMPLEX: "c", _BOOL: "b"}

BYTES = 1
"""The element of uint8 arrays, which suit any type."""
ANY_ELEMENT = 0xFFFF


class Dtype(NamedTuple):
    name: str
    code: int
    """DLPack's."""
    size: int
    format: str
    """The buffer protocol's, if it has one."""
    fields: Any = None
    """NumPy's dtype, if the element is a record."""

    @property
    def kind(self) -> str:
        """NumPy's letter for it."""
        return _KINDS.get(self.code, "V")

    @property
    def numpy(self) -> Any:
        if self.fields is not None:
            return self.fields
        try:
            return np.dtype(self.name)
        except TypeError:
            raise TypeError(f"NumPy has no {self.name}: view() gives its bits") from None

    @property
    def c_number(self) -> str:
        """OpenCL C's name for the number, or for each half of a complex one."""
        if self.kind == "V":
            raise TypeError(f"there is no arithmetic on {self.name}")
        if self.kind in "fc":
            return {2: "half", 4: "float", 8: "double"}[self.alignment]
        return "u" * (self.kind != "i") + {1: "char", 2: "short", 4: "int", 8: "long"}[self.size]

    @property
    def family(self) -> int:
        """A bit that the types share which a kernel may take for each other: integers of one size,
        or a float and the complex number that is made of it. A record has those of its numbers."""
        if self.code == _RECORD:
            return _families_in(self.fields)
        if self.code == _COMPLEX:
            return self.size // 2 << 8
        return self.size << {_FLOAT: 8, _BFLOAT: 12}.get(self.code, 4)

    @property
    def element(self) -> int:
        """The bit that stands for an array of this type."""
        return BYTES if self.name == "uint8" else self.family

    @property
    def alignment(self) -> int:
        if self.code == _RECORD:
            return alignment_in_c(self.fields)
        return self.size // 2 if self.code == _COMPLEX else self.size

    @property
    def sign(self) -> int:
        """-1 for a signed integer, 1 for an unsigned one."""
        return {_INT: -1, _UINT: 1}.get(self.code, 0)


class DtypeName(str):
    """An element type's name, such as "float32". It equals every spelling of that type, and has the
    attributes of NumPy's dtype."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        try:
            return other is not None and parse(other).name == str(self)
        except (TypeError, ValueError, ImportError):
            return False

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "dtype":
            raise AttributeError(name)
        return getattr(parse(self).numpy, name)


_ALL = (
    Dtype("bool", _BOOL, 1, "?"),
    Dtype("int8", _INT, 1, "b"),
    Dtype("uint8", _UINT, 1, "B"),
    Dtype("int16", _INT, 2, "h"),
    Dtype("uint16", _UINT, 2, "H"),
    Dtype("int32", _INT, 4, "i"),
    Dtype("uint32", _UINT, 4, "I"),
    Dtype("int64", _INT, 8, "l"),
    Dtype("uint64", _UINT, 8, "L"),
    Dtype("float16", _FLOAT, 2, "e"),
    Dtype("bfloat16", _BFLOAT, 2, ""),
    Dtype("float32", _FLOAT, 4, "f"),
    Dtype("float64", _FLOAT, 8, "d"),
    Dtype("complex64", _COMPLEX, 8, "Zf"),
    Dtype("complex128", _COMPLEX, 16, "Zd"),
)
_BY_NAME = {dtype.name: dtype for dtype in _ALL}
_BY_CODE = {(dtype.code, dtype.size): dtype for dtype in _ALL}
_CODES = {dtype.format: dtype.code for dtype in _ALL if dtype.format}
_CODES |= dict.fromkeys("qn", _INT) | dict.fromkeys("QNPc", _UINT)
_PYTHON_TYPES = {bool: "bool", int: "int64", float: "float64", complex: "complex128"}
_C_NAMES = {
    "bool": "bool",
    "char": "int8",
    "short": "int16",
    "int": "int32",
    "long": "int64",
    "half": "float16",
    "float": "float32",
    "double": "float64",
}
_C_TYPE = re.compile(rf"(u?)({'|'.join(_C_NAMES)})(\d*)")
BYTE = _BY_NAME["uint8"]


def parse(dtype: Any) -> Dtype:
    """From anything that NumPy takes for a dtype, or from PyTorch's."""
    if isinstance(dtype, Dtype):
        return dtype
    name = None
    if isinstance(dtype, str) or type(dtype).__module__ == "torch":
        name = str(dtype).removeprefix("torch.")
    elif isinstance(dtype, type):
        name = _PYTHON_TYPES.get(dtype)
    if name in _BY_NAME:
        return _BY_NAME[name]
    try:
        return _from_numpy(np.dtype(dtype))
    except TypeError as error:
        names = ", ".join(_BY_NAME)
        raise TypeError(f"{error}; a dtype is one of {names}, or a structure of those") from None


def parse_with_shape(dtype: Any) -> tuple[Dtype, tuple[int, ...]]:
    """A dtype such as ("float32", 3) adds axes to an array."""
    try:
        return parse(dtype), ()
    except TypeError:
        with contextlib.suppress(TypeError):
            return parse(np.dtype(dtype).base), np.dtype(dtype).shape
        raise


@functools.lru_cache
def _from_numpy(dtype: Any) -> Dtype:
    if not dtype.isnative:
        raise TypeError(f"{dtype} is big-endian")
    if dtype.name in _BY_NAME and dtype.names is None:
        return _BY_NAME[dtype.name]
    if dtype.kind != "V" or dtype.shape or not dtype.itemsize:
        raise TypeError(f"no kernel has a type for {dtype}")
    _families_in(dtype)  # refuses a field of such a type
    return Dtype("records", _RECORD, dtype.itemsize, "", dtype)


@functools.lru_cache
def _families_in(dtype: Any) -> int:
    families = 0
    for name in dtype.names or ():
        field = dtype[name].base
        families |= BYTE.family if field.kind == "S" else _from_numpy(field).family
    return families


@functools.lru_cache
def alignment_in_c(dtype: Any) -> int:
    """That of a struct's member of this NumPy dtype. A struct that has to be packed has 1."""
    base = dtype.base
    if base.names is None:
        return int(base.alignment)
    fields = [(alignment_in_c(field), offset) for field, offset, *_ in base.fields.values()]
    widest = max((alignment for alignment, _ in fields), default=1)
    is_packed = base.itemsize % widest or any(offset % alignment for alignment, offset in fields)
    return 1 if is_packed else widest


def from_dlpack(code: int, bits: int, lanes: int) -> Dtype | None:
    return _BY_CODE.get((code, bits // 8)) if lanes == 1 else None


def from_format(code: str, size: int) -> Dtype | None:
    """From one of the struct module's codes, whose size depends on a byte order before it."""
    return _BY_CODE.get((_CODES.get(code, -1), size)) if code != "B" or size == 1 else None


def family_of_format(code: str) -> int:
    """0 unless the code is a number's."""
    code = {"q": "l", "Q": "L", "P": "L", "c": "B", "s": "B"}.get(code, code)
    return next((dtype.family for dtype in _ALL if dtype.format == code), 0)


def from_c(name: str) -> tuple[Dtype, int] | None:
    """The element and width of an OpenCL C type, such as "uint" or "float4"."""
    match = _C_TYPE.fullmatch(name)
    return match and (_BY_NAME[match[1] + _C_NAMES[match[2]]], int(match[3] or 1))


def elements_for(scalar: Dtype | None, size: int, alignment: int) -> int:
    """The elements of the arrays that suit data of `size` bytes whose numbers are all `scalar`.

    If they differ, only numbers that the data cannot hold are ruled out.
    """
    if scalar is None:
        is_telling = size and alignment > 1
        too_wide = {dtype.family for dtype in _ALL if is_telling and dtype.alignment > alignment}
        return ANY_ELEMENT - sum(too_wide)
    # An integer is a usual way to hold a few bytes, such as those of a pixel.
    packed = _BY_CODE.get((_UINT, size)) if scalar.size == 1 else None
    return BYTES | scalar.family | (packed.family if packed else 0)
