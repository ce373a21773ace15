#!/usr/bin/env python3
"""Count the library's own instructions and heap allocations in an in-order launch, with callgrind.

Two runs of launch-loop differ only in how many launches they make, so their difference is the cost
of those. The exit status is 1 if it is over the budget.
"""

import argparse
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

INSTRUCTION_BUDGET = 300
# Enough for the shorter run to make all the events that a queue's checkpoints then reuse.
LAUNCHES = 5000
ALLOCATORS = {"malloc", "calloc", "realloc", "reallocarray", "aligned_alloc", "posix_memalign"}
ALLOCATORS |= {"memalign", "strdup", "mmap"}


@dataclass
class Cost:
    """Instructions by function: the library's own, and those of its calls into libc."""

    own: Counter[str] = field(default_factory=Counter)
    libc: Counter[str] = field(default_factory=Counter)
    allocations: int = 0


def read_profile(path: Path) -> Cost:
    cost = Cost()
    names: dict[str, str] = {}
    for line in path.read_text().splitlines():
        key, equals, value = line.partition("=")
        if equals:
            names[key] = value
            continue
        if not line[:1].isdigit():
            continue
        # After a "calls=" line, this one holds the whole cost of those calls.
        calls, called_object = names.pop("calls", None), names.pop("cob", "")
        if "libgpucompute" not in Path(names["ob"]).name:
            continue
        instructions = int([*line.split(), "0"][1])
        if calls is None:
            cost.own[names["fn"]] += instructions
        elif Path(called_object).name.startswith(("libc.", "ld-")):
            callee = names["cfn"].partition("@")[0]
            cost.libc[callee] += instructions
            cost.allocations += int(calls.split()[0]) if callee in ALLOCATORS else 0
    return cost


def profile(program: Path, launches: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "profile"
        options = ["--compress-strings=no", "--compress-pos=no", f"--callgrind-out-file={output}"]
        options += ["--quiet", "--tool=callgrind", "--toggle-collect=gpc_enqueue_launch"]
        subprocess.run(["valgrind", *options, program, str(launches)], check=True)
        return read_profile(output)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="launch-loop, from an optimised build")
    program = parser.parse_args().program.absolute()
    try:
        # This fills the disk cache, which spares valgrind the compiler.
        subprocess.run([program, "1"], check=True)
        short, long = profile(program, LAUNCHES), profile(program, 2 * LAUNCHES)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"{parser.prog}: {error}")

    own, libc = long.own - short.own, long.libc - short.libc
    for function, count in (own + libc).most_common():
        print(f"{count / LAUNCHES:8.1f}    {function}")
    instructions = own.total() / LAUNCHES
    allocations = (long.allocations - short.allocations) / LAUNCHES
    print(f"{instructions:8.1f}  instructions of the library, of at most {INSTRUCTION_BUDGET}")
    print(f"{libc.total() / LAUNCHES:8.1f}  more in its calls into libc")
    print(f"{allocations:8g}  heap allocations, of none")
    return 0 if 0 < instructions <= INSTRUCTION_BUDGET and allocations == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
