#!/usr/bin/env python3
"""Write a header that holds a file as a NUL-terminated array: fill.cl becomes embedded_fill_cl."""

import re
import sys
from pathlib import Path

BYTES_PER_LINE = 16


def main() -> None:
    source, header = (Path(argument) for argument in sys.argv[1:])
    name = "embedded_" + re.sub(r"\W", "_", source.name, flags=re.ASCII)
    data = source.read_bytes() + b"\0"
    # Characters, because C promises string literals of only 4,095 bytes.
    lines = (
        "".join(f"'\\x{byte:02x}'," for byte in data[start : start + BYTES_PER_LINE])
        for start in range(0, len(data), BYTES_PER_LINE)
    )
    body = "\n".join(lines)
    header.write_text(f"static const char {name}[] = {{\n{body}\n}};\n", encoding="ascii")


if __name__ == "__main__":
    main()
