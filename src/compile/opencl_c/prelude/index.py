#!/usr/bin/env python3
"""Cut the prelude's sources into parts, and write their text and the tables that prelude.c reads.

Usage: index.py TEXT INDEX SOURCE...   README.md describes the parts and the $variables.
"""

import hashlib
import itertools
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

WIDTHS = ["2", "3", "4", "8", "16"]
INTEGERS = ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"]
VARIABLES = {
    "$type": [*INTEGERS, "half", "float", "double"],
    "$integer": INTEGERS,
    "$n": WIDTHS,
    "$width": ["", *WIDTHS],
    "$rounding": ["", "_rte", "_rtz", "_rtp", "_rtn"],
    "$family": ["atomic", "atom"],
}
VARIABLE = re.compile("|".join(re.escape(name) for name in VARIABLES))
MARKER = "//:"
ROW = re.compile(r"__CL_\w+\(([\w$]+)")
COMMENT = re.compile(r"/\*.*?\*/|//(?!:)[^\n]*", re.DOTALL)
# Strings, members and the vendor's ::names are matched so that they do not count as uses.
TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|(?<!\.)\.\w+|(?<![\w>])::\w+|\w+')


@dataclass
class Part:
    names: list[str]
    text: str = ""
    is_row: bool = False


def cut(source: str) -> list[Part]:
    """Give the parts of one file, without their comments."""
    parts: list[Part] = []
    for line in COMMENT.sub("", source).splitlines():
        if line.startswith(MARKER):
            if not parts or parts[-1].text:
                parts.append(Part([]))
            parts[-1].names += line.removeprefix(MARKER).split()
            continue
        if row := ROW.match(line):
            parts.append(Part([row[1]], is_row=True))
        if line.strip():
            parts[-1].text += re.sub(r"\s+\\$", r" \\", line.strip()) + "\n"
    return parts


def expand(part: Part) -> Iterator[Part]:
    """Give a row once for every value of the variables in its name."""
    variables = VARIABLE.findall(part.names[0]) if part.is_row else []
    for values in itertools.product(*(VARIABLES[variable] for variable in variables)):
        names, text = part.names, part.text
        for variable, value in zip(variables, values, strict=True):
            names = [name.replace(variable, value) for name in names]
            text = text.replace(variable, value)
        yield Part(names, text)


def find_definers(parts: list[Part]) -> dict[str, int]:
    definers: dict[str, int] = {}
    for number, part in enumerate(parts):
        for name in part.names:
            if definers.setdefault(name, number) != number:
                sys.exit(f"two parts define {name}")
    return definers


def find_needs(number: int, part: Part, definers: dict[str, int]) -> list[int]:
    """Give the other parts that this one uses, which must all come before it."""
    used = definers.keys() & TOKEN.findall(part.text)
    if late := sorted(name for name in used if definers[name] > number):
        sys.exit(f"{part.names[0]} comes before {', '.join(late)}, which it uses")
    return sorted({definers[name] for name in used} - {number})


def c_array(declaration: str, items: Iterable[object]) -> str:
    return f"static const {declaration}[] = {{\n" + "".join(f"{item},\n" for item in items) + "};\n"


def c_index(parts: list[Part], text: str) -> str:
    definers = find_definers(parts)
    rows: list[str] = []
    needs: list[int] = []
    start = 0
    for number, part in enumerate(parts):
        own = find_needs(number, part, definers)
        rows.append(f"{{{start}, {len(part.text)}, {len(needs)}, {len(own)}}}")
        start += len(part.text)
        needs += own
    names = (f'{{"{name}", {number}}}' for name, number in sorted(definers.items()))
    tables = (
        c_array("struct part parts", rows)
        + c_array("uint16_t needs", needs)
        + c_array("struct definition definitions", names)
    )
    digest = hashlib.sha256((tables + text).encode()).hexdigest()[:16]
    return f"{tables}#define PARTS_HASH UINT64_C(0x{digest})\n"


def main() -> None:
    text_path, index_path, *sources = (Path(argument) for argument in sys.argv[1:])
    written = (part for source in sources for part in cut(source.read_text(encoding="ascii")))
    parts = [each for part in written for each in expand(part)]
    text = "".join(part.text for part in parts)
    index_path.write_text(c_index(parts, text), encoding="ascii")
    text_path.write_text(text, encoding="ascii")


if __name__ == "__main__":
    main()
