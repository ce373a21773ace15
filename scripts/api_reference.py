#!/usr/bin/env python3
"""Write docs/api.md from the public headers. With --check, only fail if it is out of date."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ORDER = [
    *("base", "context", "device", "queue", "event", "module", "kernel", "arguments", "launch"),
    *("bundle", "cache", "memory", "buffer", "image", "graph", "algorithms", "interop"),
]
INTRODUCTION = """\
# API reference

Every function, with the comment on its declaration. The headers also describe each struct, flag
and macro. `scripts/api_reference.py` writes this page from them.
"""
COMMENT = r"/\*(?:(?!\*/).)*\*/"
# A comment and the declarations that follow it with no blank line between them.
GROUP = re.compile(rf"^(?:({COMMENT})\n)?((?:GPC_API [^;]*;\n)+)", re.MULTILINE | re.DOTALL)
CODE_WORD = re.compile(
    r'(`[^`]*`)|((?:\b(?:gpc|GPC|GPUCOMPUTE)_\w*(?:\(\))?|#include|\b__\w+|"[^"\n]*<[^"\n]*"))'
)


def prose(comment: str) -> str:
    """Indented lines of a comment are a list in fixed columns, unless they are bullets."""
    lines = [re.sub(r"^( \*|/\*) ?", "", line) for line in comment[:-2].rstrip().splitlines()]
    output = []
    in_block = False
    for line in lines:
        is_block = line.startswith("  ")
        if is_block != in_block:
            output.append("```text" if is_block else "```")
        in_block = is_block
        output.append(line if is_block else CODE_WORD.sub(lambda m: m[1] or f"`{m[2]}`", line))
    return "\n".join(output + ["```"] * in_block)


def unindented(declarations: str) -> str:
    return re.sub(r"^(GPC_API | {8})", "", declarations, flags=re.MULTILINE)


def section(header: Path) -> Iterator[str]:
    text = header.read_text()
    yield f"## [{header.name}](../include/gpucompute/{header.name})"
    yield prose(text[: text.index("*/") + 2])
    for comment, declarations in GROUP.findall(text):
        yield f"```h\n{unindented(declarations)}```" + (f"\n{prose(comment)}" if comment else "")


def main() -> int:
    folder = ROOT / "include" / "gpucompute"
    names = ORDER + sorted({path.stem for path in folder.glob("*.h")} - {*ORDER, "gpucompute"})
    parts = [part for name in names for part in section(folder / f"{name}.h")]
    page = INTRODUCTION + "\n" + "\n\n".join(parts) + "\n"
    target = ROOT / "docs" / "api.md"
    if "--check" not in sys.argv:
        target.write_text(page)
    elif target.read_text() != page:
        print("docs/api.md is out of date; run scripts/api_reference.py", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
