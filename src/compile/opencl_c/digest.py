#!/usr/bin/env python3
"""Print a header that defines TRANSLATOR_DIGEST, which changes with any of the given files."""

import hashlib
import sys
from pathlib import Path


def main() -> None:
    digest = hashlib.sha256()
    for name in sys.argv[1:]:
        digest.update(Path(name).read_bytes())
    print(f"#define TRANSLATOR_DIGEST 0x{digest.hexdigest()[:16]}ULL")


if __name__ == "__main__":
    main()
