"""What an object with the buffer protocol holds, read from its format string."""

import functools
import re
from typing import NamedTuple

from . import _dtype

NOT_CONTIGUOUS = (
    "the array is not contiguous in row order, so a kernel would misread it: copy it first"
)
_NAMES = re.compile(r":[^:]*:")
_TOKENS = re.compile(r"[@=<>!^]|Z?[A-Za-z?&]")


class Record(NamedTuple):
    """An element that is no single number, which passes as bytes."""

    size: int
    families: int
    """Those of the numbers in it, as Dtype.family gives them; 0 if they are not known."""


def element_of(view: memoryview) -> _dtype.Dtype | Record:
    """Raises BufferError for what no kernel can read."""
    return _element_of(view.format, view.itemsize)


@functools.lru_cache
def _element_of(text: str, itemsize: int) -> _dtype.Dtype | Record:
    codes, is_big_endian = [], False
    for token in _TOKENS.findall(_NAMES.sub("", text)):
        if token in "@=<>!^":
            is_big_endian = token in ">!"
        elif token == "O":
            raise BufferError("the array holds Python objects")
        elif is_big_endian and token not in "TbB?csx":
            raise BufferError("the array holds big-endian numbers: convert it with astype()")
        else:
            codes.append(token)

    if codes[0] == "T":
        families = 0
        for code in codes:
            families |= _dtype.family_of_format(code)
        return Record(itemsize, families)
    if dtype := _dtype.from_format(codes[0], itemsize):
        return dtype
    # NumPy's void, and the unions and packed structs of ctypes.
    if codes[0] in "xB":
        return Record(itemsize, 0)
    what = "text" if codes[0] in "spuw" else f"elements of format {text!r}"
    raise BufferError(f"the array holds {what}, which no kernel has a type for")


def bytes_of(value: object) -> bytes:
    """The contents of a NumPy scalar or anything else that has the buffer protocol."""
    with memoryview(value) as view:  # type: ignore[arg-type]
        element_of(view)
        return bytes(view)
