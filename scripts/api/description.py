"""Turns the public headers into the description that docs/bindings.md documents.

libclang gives the declarations, with their types, values and layouts. Comments are matched to them
by line, because one comment may cover several declarations, which clang does not allow for.
"""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from clang.cindex import Cursor, CursorKind, Diagnostic, Index, TranslationUnit, Type, TypeKind

Entry = dict[str, Any]

# The order in which a newcomer would read the headers. Any others follow.
ORDER = [
    *("base", "context", "device", "queue", "event", "module", "kernel", "arguments", "launch"),
    *("bundle", "cache", "memory", "buffer", "image", "graph", "algorithms", "interop"),
]
# C cannot tell these from parameters that receive one value.
OUTPUT_ARRAYS = {("gpc_device_partition", "parts")}

COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
PRIVATE = re.compile(r"_\d*$|^GPC_API$|^GPUCOMPUTE_")
PLAIN_MACRO = re.compile(r"^#define (\w+) ", re.MULTILINE)
LIST_ITEM = re.compile(r'X\((GPC_\w+), \w+, "(.*)"\)')
PROBE = "value_of_"


class Comments:
    """The comments of one header, by the lines that they stand above or beside."""

    def __init__(self, text: str) -> None:
        self.above: dict[int, str] = {}
        self.beside: dict[int, str] = {}
        self.listed = dict(LIST_ITEM.findall(text))
        lines = text.splitlines()
        for match in COMMENT.finditer(text):
            first = text.count("\n", 0, match.start()) + 1
            words = re.sub(r"^( *\*|/\*) ?", "", match[0][:-2], flags=re.MULTILINE).rstrip()
            if match.start() == 0:
                self.opening = words
            elif not lines[first - 1].lstrip().startswith("/*"):
                self.beside[first] = words
            elif not words.startswith("clang-format"):
                line = first + match[0].count("\n") + 1
                self.above[line] = words
                # A comment reaches across preprocessor lines to the macro that it describes.
                if words.startswith("GPC_"):
                    self.listed.setdefault(re.split(r"\W", words)[0], words)

    def of(self, cursor: Cursor) -> str:
        parts = [self.above.get(cursor.extent.start.line), self.beside.get(cursor.extent.end.line)]
        return "\n".join(filter(None, parts)) or self.listed.get(cursor.spelling, "")


def describe_type(c_type: Type) -> Entry:
    result: Entry = {"c": c_type.spelling}
    if c_type.kind == TypeKind.CONSTANTARRAY:
        result["length"] = c_type.element_count
        c_type = c_type.element_type
    pointers = 0
    while c_type.kind == TypeKind.POINTER:
        pointers += 1
        c_type = c_type.get_pointee()
    if c_type.get_canonical().kind == TypeKind.FUNCTIONPROTO:
        return {**result, "base": "function", "pointers": pointers}
    return {**result, "base": c_type.spelling.removeprefix("const "), "pointers": pointers}


def how_passed(function: str, parameter: Cursor) -> str:
    canonical = parameter.type.get_canonical()
    if canonical.kind != TypeKind.POINTER:
        return "value"
    target = canonical.get_pointee()
    if target.kind == TypeKind.FUNCTIONPROTO:
        return "callback"
    if target.kind == TypeKind.RECORD:
        fields = [field.spelling for field in target.get_fields()]
        if not fields:
            return "value"  # a handle
        if target.is_const_qualified():
            return "in"
        return "inout" if fields[0] == "struct_size" else "out"
    if not target.is_const_qualified():
        if target.kind in (TypeKind.VOID, TypeKind.CHAR_S):
            return "address"
        return "out_array" if (function, parameter.spelling) in OUTPUT_ARRAYS else "out"
    if target.kind == TypeKind.POINTER:
        return "in_array"
    return "text" if target.kind == TypeKind.CHAR_S else "address"


def describe_variable(cursor: Cursor) -> Entry:
    """A parameter or a field. One that points to a function of no named type has its signature."""
    entry: Entry = {"name": cursor.spelling, "type": describe_type(cursor.type)}
    if entry["type"]["base"] == "function":
        entry |= signature(cursor, cursor.type.get_pointee().get_result())
    return entry


def signature(cursor: Cursor, result: Type) -> Entry:
    parameters = [
        {**describe_variable(child), "passed": how_passed(cursor.spelling, child)}
        for child in cursor.get_children()
        if child.kind == CursorKind.PARM_DECL
    ]
    return {"result": describe_type(result), "parameters": parameters}


def describe_typedef(cursor: Cursor, comments: Comments) -> Entry:
    target = cursor.underlying_typedef_type
    canonical = target.get_canonical()
    if canonical.kind == TypeKind.POINTER:
        return {"kind": "callback", **signature(cursor, target.get_pointee().get_result())}
    if canonical.kind != TypeKind.RECORD:
        return {"kind": "integer", "type": describe_type(target), "constants": []}
    fields = [
        {
            **describe_variable(field),
            "offset": field.get_field_offsetof() // 8,
            "doc": comments.of(field),
        }
        for field in canonical.get_fields()
    ]
    if not fields:
        return {"kind": "handle"}
    is_union = canonical.get_declaration().kind == CursorKind.UNION_DECL
    return {
        "kind": "union" if is_union else "struct",
        "size": canonical.get_size(),
        "alignment": canonical.get_align(),
        "fields": fields,
    }


def describe_macro(cursor: Cursor, probes: dict[str, Cursor]) -> Entry:
    probe = probes.get(cursor.spelling)
    if probe is None:
        return {"kind": "macro"}
    variable, enumeration = probe.get_children()
    size = variable.type.get_size()
    is_signed = variable.type.get_canonical().kind in (TypeKind.INT, TypeKind.LONG)
    name = f"{'' if is_signed else 'u'}int{8 * size}_t"
    value = next(enumeration.get_children()).enum_value
    return {
        "kind": "constant",
        "type": {"c": name, "base": name, "pointers": 0},
        "value": value if is_signed else value % 2 ** (8 * size),
    }


def declarations(
    cursors: list[Cursor], comments: Comments, probes: dict[str, Cursor]
) -> Iterator[Entry]:
    previous: Entry = {}
    previous_end = 0
    for cursor in sorted(cursors, key=lambda cursor: cursor.extent.start.offset):
        follows = cursor.extent.start.line == previous_end + 1
        entry = {"kind": "", "name": cursor.spelling, "doc": comments.of(cursor)}
        if cursor.kind == CursorKind.ENUM_DECL:
            constants = [
                {"name": child.spelling, "value": child.enum_value, "doc": comments.of(child)}
                for child in cursor.get_children()
            ]
            if follows and previous["kind"] == "integer":
                previous["constants"] = constants
                continue
            entry = {"kind": "flags", "doc": entry["doc"], "constants": constants}
        elif PRIVATE.search(cursor.spelling):
            continue
        elif cursor.kind == CursorKind.TYPEDEF_DECL:
            entry |= describe_typedef(cursor, comments)
        elif cursor.kind == CursorKind.FUNCTION_DECL:
            entry |= {"kind": "function", **signature(cursor, cursor.result_type)}
        elif cursor.kind == CursorKind.MACRO_DEFINITION:
            entry |= describe_macro(cursor, probes)
        else:
            continue
        if follows and entry["kind"] == previous["kind"]:
            entry["doc"] = entry["doc"] or previous["doc"]
        previous, previous_end = entry, cursor.extent.end.line
        yield entry


def parse(include: Path, macros: list[str]) -> TranslationUnit:
    """libclang does not evaluate macros, so each constant is put in a struct that shows its type
    and in an enumeration that shows its value."""
    source = "#include <gpucompute/gpucompute.h>\n" + "".join(
        f"struct {PROBE}{name} {{ __typeof__({name}) x; enum {{ {PROBE}{name}_ = {name} }}; }};\n"
        for name in macros
    )
    built_in = subprocess.check_output(["gcc", "-print-file-name=include"], text=True).strip()
    unit = Index.create().parse(
        "api.c",
        [
            "-std=c11",
            "--target=x86_64-linux-gnu",
            "-ffreestanding",
            f"-I{include}",
            f"-I{built_in}",
        ],
        [("api.c", source)],
        TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD,
    )
    if errors := [str(fault) for fault in unit.diagnostics if fault.severity >= Diagnostic.Error]:
        raise SystemExit("\n".join(errors))
    return unit


def describe(include: Path) -> Entry:
    folder = include / "gpucompute"
    names = ORDER + sorted({path.stem for path in folder.glob("*.h")} - {*ORDER, "gpucompute"})
    texts = {f"{name}.h": (folder / f"{name}.h").read_text() for name in names}
    macros = PLAIN_MACRO.findall("".join(texts.values()))
    unit = parse(include, [name for name in macros if not PRIVATE.search(name)])
    cursors = [cursor for cursor in unit.cursor.get_children() if cursor.location.file]
    probes = {c.spelling.removeprefix(PROBE): c for c in cursors if c.spelling.startswith(PROBE)}
    headers = []
    for name, text in texts.items():
        own = [cursor for cursor in cursors if cursor.location.file.name == str(folder / name)]
        comments = Comments(text)
        found = list(declarations(own, comments, probes))
        headers.append({"name": name, "doc": comments.opening, "declarations": found})
    return {"format": 1, "headers": headers}
