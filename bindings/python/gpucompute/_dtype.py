"""Element types, as NumPy, PyTorch, DLPack, the struct module and kernels each spell them."""

import re
from typing import NamedTuple

_INT, _UINT, _FLOAT, _BFLOAT, _COMPLEX, _BOOL = 0, 1, 2, 4, 5, 6


class Dtype(NamedTuple):
    name: str
    code: int
    """DLPack's."""
    size: int
    format: str
    """The buffer protocol's, if it has one."""

    @property
    def element(self) -> int:
        """Equal for types that a kernel may take for each other; 0 for bytes, which suit any."""
        if self.code == _COMPLEX:
            return _FLOAT * 100 + self.size // 2
        return 0 if self.size == 1 else max(self.code, _UINT) * 100 + self.size

    @property
    def sign(self) -> int:
        """-1 for a signed integer, 1 for an unsigned one."""
        return {_INT: -1, _UINT: 1}.get(self.code, 0)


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
_CODES = {dtype.format: dtype.code for dtype in _ALL if dtype.format} | {"q": _INT, "Q": _UINT}
_PYTHON_NAMES = {"float": "float64", "int": "int64", "complex": "complex128"}
_C_NAMES = {
    "char": "int8",
    "short": "int16",
    "int": "int32",
    "long": "int64",
    "half": "float16",
    "float": "float32",
    "double": "float64",
}
_C_TYPE = re.compile(rf"(u|unsigned )?({'|'.join(_C_NAMES)})(\d*)( int)? ?\*?")
_QUALIFIERS = re.compile(r"\b_*(const|volatile|restrict|global|constant|local|private|signed)\b ?")
BYTE = _BY_NAME["uint8"]


def parse(dtype: object) -> Dtype:
    """From "float32", or the float32 of NumPy, CuPy or PyTorch."""
    if isinstance(dtype, type):
        name = _PYTHON_NAMES.get(dtype.__name__, dtype.__name__)
    else:
        name = str(dtype).removeprefix("torch.")
    if name not in _BY_NAME:
        raise TypeError(f"dtype is {dtype!r}, and must be one of {', '.join(_BY_NAME)}")
    return _BY_NAME[name]


def from_dlpack(code: int, bits: int, lanes: int) -> Dtype | None:
    return _BY_CODE.get((code, bits // 8)) if lanes == 1 else None


def from_format(text: str, size: int) -> Dtype | None:
    return _BY_CODE.get((_CODES.get(text.lstrip("@=<"), -1), size))


def from_c(text: str) -> tuple[Dtype, int] | None:
    """The element and width of an OpenCL C type, such as "uint" or "const float4 *"."""
    match = _C_TYPE.fullmatch(_QUALIFIERS.sub("", text).strip())
    if match is None:
        return None
    return _BY_NAME["u" * bool(match[1]) + _C_NAMES[match[2]]], int(match[3] or 1)
