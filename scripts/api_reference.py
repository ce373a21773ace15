#!/usr/bin/env python3
"""Write the API's description from the public headers, and from that the reference and the Fortran
module. With --check, only fail if one is out of date. Needs `pip install -r .ci/requirements.txt`.
"""

import json
import re
import sys
from pathlib import Path

from api import description, fortran, reference

ROOT = Path(__file__).resolve().parent.parent


def as_json(api: description.Entry) -> str:
    """Puts each innermost object on one line, which makes the file half as long."""
    innermost = re.compile(r'\{\n(?: *".*[^[{\n]\n)+ *\}')
    return innermost.sub(lambda m: json.dumps(json.loads(m[0])), json.dumps(api, indent=1)) + "\n"


def main() -> int:
    api = description.describe(ROOT / "include")
    template = (ROOT / "bindings/fortran/gpucompute.f90.in").read_text()
    files = {
        "bindings/api.json": as_json(api),
        "bindings/fortran/gpucompute.f90": fortran.write(api, template),
        "docs/api.md": reference.write(api),
    }
    for name, text in files.items():
        path = ROOT / name
        if path.exists() and path.read_text() == text:
            continue
        if "--check" in sys.argv:
            print(f"{name} is out of date; run scripts/api_reference.py", file=sys.stderr)
            return 1
        path.write_text(text)
    return 0


if __name__ == "__main__":
    sys.exit(main())
