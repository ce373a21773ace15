"""Writes the API reference, in Markdown, from the description."""

import re
import textwrap
from collections.abc import Iterator
from itertools import groupby

from .description import Entry

INTRODUCTION = """\
# API reference

Every function, type and constant of the C API, by header. `scripts/api_reference.py` writes this
page from the headers' own comments. Fields are listed in their order in the struct."""
CODE_WORD = re.compile(
    r'(`[^`]*`)|("[^"\n]*[<*][^"\n]*"'
    r"|\b(?:gpc|GPC|GPUCOMPUTE)_\w*(?:\(\))?(?: \*)?|#include|\b__\w+)"
)


def with_code_marked(text: str) -> str:
    return CODE_WORD.sub(lambda match: match[1] or f"`{match[2]}`", text)


def prose(comment: str) -> str:
    """Lines that are indented by two are a list in fixed columns, unless they continue a bullet."""
    output = []
    in_block = False
    for line in comment.splitlines():
        is_block = bool(re.match(r"  \S", line))
        if is_block != in_block:
            output.append("```text" if is_block else "```")
        in_block = is_block
        output.append(line if is_block else with_code_marked(line))
    return "\n".join(output + ["```"] * in_block)


def declarator(c_type: Entry, name: str) -> str:
    if "length" in c_type:
        return str(c_type["c"].replace("[", f" {name}["))
    return f"{c_type['c']}{'' if c_type['c'].endswith('*') else ' '}{name}"


def variable(entry: Entry) -> str:
    if "result" in entry:
        return prototype(entry, f"(*{entry['name']})").replace("\xa0", " ")
    return declarator(entry["type"], entry["name"])


def prototype(entry: Entry, name: str) -> str:
    """Uses no-break spaces inside each parameter, so that lines are wrapped between them."""
    listed = ", ".join(variable(p).replace(" ", "\xa0") for p in entry["parameters"])
    return declarator(entry["result"], f"{name}({listed or 'void'})")


def wrapped(code: str) -> str:
    indent = " " * (code.rindex("(", 0, code.find("\xa0")) + 1)
    return textwrap.fill(code + ";", 100, subsequent_indent=indent).replace("\xa0", " ")


def table(head: str, rows: list[tuple[str, str]]) -> str:
    lines = [f"| `{code}` | {with_code_marked(' '.join(doc.split()))} |" for code, doc in rows]
    return "\n".join([f"| {head} | |", "|---|---|", *lines])


def constant_table(head: str, constants: list[Entry]) -> str:
    return table(head, [(f"{c['name']} = {c['value']}", c["doc"]) for c in constants])


def as_code(entry: Entry) -> str | None:
    match entry["kind"]:
        case "function":
            return wrapped(prototype(entry, entry["name"]))
        case "callback":
            return wrapped("typedef " + prototype(entry, f"(*{entry['name']})"))
        case "handle":
            return f"typedef struct {entry['name']} {entry['name']};"
        case "constant":
            return f"#define {entry['name']} {entry['value']}"
    return None


def as_table(entry: Entry) -> str:
    match entry["kind"]:
        case "struct" | "union":
            rows = [(variable(f), f["doc"]) for f in entry["fields"]]
            return table(f"{entry['kind']} `{entry['name']}`", rows)
        case "integer":
            return constant_table(f"`{entry['name']}` (`{entry['type']['c']}`)", entry["constants"])
        case "flags":
            return constant_table("Flag", entry["constants"])
    return ""


def section(header: Entry) -> Iterator[str]:
    yield f"## [{header['name']}](../include/gpucompute/{header['name']})"
    yield prose(header["doc"])
    # A macro has nothing to show but a comment that says how it is used.
    shown = [e for e in header["declarations"] if e["kind"] != "macro" or e["name"] in e["doc"]]
    for (doc, is_code), entries in groupby(
        shown, lambda entry: (entry["doc"], as_code(entry) is not None)
    ):
        if is_code:
            code = "\n".join(filter(None, map(as_code, entries)))
            yield f"```h\n{code}\n```\n{prose(doc)}".rstrip()
        else:
            yield from filter(None, [prose(doc), *map(as_table, entries)])


def write(api: Entry) -> str:
    parts = [part for header in api["headers"] for part in section(header)]
    return "\n\n".join([INTRODUCTION, *parts]) + "\n"
