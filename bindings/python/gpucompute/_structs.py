"""NumPy's structured dtypes, as structs of OpenCL C."""

import re
from typing import Any

from . import _dtype


def declare_struct(name: str, dtype: Any) -> str:
    """A typedef in OpenCL C that has the layout of a structured dtype, to put before a kernel."""
    fields = _dtype.parse(dtype).fields
    if fields is None or fields.names is None:
        raise TypeError(f"{dtype!r} is no structured dtype")
    return f"typedef {_struct(fields)} {check_name(name)};\n"


def check_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
        raise ValueError(f"{name!r} cannot be a name in OpenCL C")
    return name


def _struct(fields: Any) -> str:
    """Padding is written only where C would add none, so that initialisers need not mention it."""
    alignment = _dtype.alignment_in_c(fields)
    members, end = [], 0

    def pad(offset: int, multiple: int) -> None:
        if offset < end:
            raise TypeError(f"the fields of {fields} overlap, as those of a struct cannot")
        if offset - end >= multiple:
            members.append(f"uchar padding_{end}[{offset - end}];")

    for name in sorted(fields.names, key=lambda name: fields.fields[name][1]):
        field, offset = fields.fields[name][:2]
        pad(offset, min(alignment, _dtype.alignment_in_c(field)))
        members.append(_member(check_name(name), field))
        end = offset + field.itemsize
    pad(fields.itemsize, alignment)
    packed = " __attribute__((packed))" if alignment == 1 else ""
    return f"struct{packed} {{ {' '.join(members)} }}"


def _member(name: str, field: Any) -> str:
    base, lengths = field.base, field.shape
    if base.names is not None:
        kind = _struct(base)
    elif base.kind in "SV":
        kind, lengths = "char", (*lengths, base.itemsize)
    else:
        kind = _dtype.parse(base).c_number
        lengths += (2,) * (base.kind == "c")
    return f"{kind} {name}{''.join(f'[{length}]' for length in lengths)};"
