#!/usr/bin/env python3
"""layouts.py API_JSON C_FILE FORTRAN_FILE: writes a program in both languages, which fails unless
Fortran's compiler finds the same sizes, offsets and constants in the module as C's does in the
headers, and as the description gives."""

import json
import sys
from pathlib import Path

# Fortran has friendlier types of these names. conversions.f90 tests what they turn into.
REPLACED = {"gpc_arg", "gpc_array"}


def facts(entry, taken):
    """Yields a C expression, the Fortran for it, and the described value if there is one."""
    name = entry.get("name")
    for constant in entry.get("constants", [entry] if entry["kind"] == "constant" else []):
        c = constant["name"]
        # Fortran has no unsigned numbers, so the two are compared as signed ones.
        signed = f"(sizeof({c}) == 4 ? (int32_t){c} : (int64_t){c})"
        yield signed, c + "_VALUE" * (c.lower() in taken), (c, constant["value"])
    if "fields" not in entry or name in REPLACED:
        return
    yield f"sizeof({name})", f"c_sizeof(a_{name})", (f"sizeof({name})", entry["size"])
    for field in entry["fields"][: 1 if entry["kind"] == "union" else None]:
        member, offset = f"a_{name}%{field['name']}", f"offsetof({name}, {field['name']})"
        yield offset, f"distance(c_loc(a_{name}), c_loc({member}))", (offset, field["offset"])
        yield f"sizeof((({name} *)0)->{field['name']})", f"c_sizeof({member})", None
        if field["name"] == "struct_size":
            yield f"sizeof({name})", member, None


def main():
    description, c_file, fortran_file = map(Path, sys.argv[1:])
    headers = json.loads(description.read_text())["headers"]
    entries = [entry for header in headers for entry in header["declarations"]]
    taken = {entry.get("name") for entry in entries}
    found = [fact for entry in entries for fact in facts(entry, taken)]
    structs = [entry["name"] for entry in entries if "fields" in entry]

    described = [pair for *_, pair in found if pair]
    c_lines = [
        "#include <gpucompute/gpucompute.h>",
        *(f'_Static_assert({c} == (__typeof__({c})){value}ull, "{c}");' for c, value in described),
        f"int64_t in_c[] = {{{', '.join(c for c, *_ in found)}}};",
    ]
    c_file.write_text("\n".join(c_lines) + "\n")

    variables = "\n".join(
        f"type({name}), target :: a_{name}" for name in structs if name not in REPLACED
    )
    checks = "\n".join(
        f'call compare(in_c({i}), int({fortran}, c_int64_t), &\n"{fortran}")'
        for i, (_, fortran, _) in enumerate(found, 1)
    )
    fortran_file.write_text(f"""\
module from_c
use gpucompute
integer(c_int64_t), bind(c) :: in_c({len(found)})
end module

program layouts
use from_c
{variables}
{checks}
contains
subroutine compare(c_value, value, what)
integer(c_int64_t), intent(in) :: c_value, value
character(*), intent(in) :: what
if (c_value /= value) error stop what // " differs from C's"
end subroutine
integer(c_intptr_t) function distance(from, to)
type(c_ptr), intent(in) :: from, to
distance = transfer(to, distance) - transfer(from, distance)
end function
end program
""")


main()
