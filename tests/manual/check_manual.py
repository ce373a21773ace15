"""check_manual.py TOOL CC...: compiles the manual's samples, and checks its links and API names.

A sample in C must also be valid C++, where a descriptor's fields are given in their order.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FILE_SCOPE = re.compile(
    r"^#.*$|^(?!(?:for|if|while|switch)\b)\w[\w *]*\([^;{}=]*\)\s*\{\n(?s:.*?)^\}$"
    r"|^(?:struct|template)\b[^;=]*\{\n(?s:.*?)^\};$",
    re.MULTILINE,
)


def as_program(sample, place, names):
    """Puts statements in a function, and what cannot stand there before it."""
    if re.search(r"^int main\(", sample, re.MULTILINE):
        return place + sample
    outside = "\n".join(FILE_SCOPE.findall(sample))
    inside = FILE_SCOPE.sub(lambda match: "\n" * match[0].count("\n"), sample)
    return f'#include "{names}"\n{outside}\nint sample(void)\n{{\n{place}{inside}\nreturn 0;\n}}\n'


def builds(language, sample, place, tool, compiler):
    """Gives the sample as a file's name and text, and the commands that must accept that file."""
    check = ["-Werror", "-fsyntax-only", f"-I{ROOT / 'include'}", f"-I{HERE}"]
    if language == "c":
        commands = [[*compiler, "-std=gnu11", *check], ["g++", "-xc++", "-std=gnu++17", *check]]
        return "sample.c", as_program(sample, place, "names.h"), commands
    if language == "cpp":
        check += ["-Wall", "-Wextra", "-Wpedantic", "-Wno-unused"]
        commands = [["clang++-14", "-std=c++20", *check]]
        return "sample.cpp", as_program(sample, place, "names.hpp"), commands
    if language == "fortran":
        module = ROOT / "bindings/fortran/gpucompute.f90"
        return "sample.f90", sample, [["gfortran", "-std=f2018", "-fsyntax-only", module]]
    if language == "opencl":
        command = [tool, "compile", "--target=compute_75", "-o", "sample.gpc"]
        return "sample.cl", place + sample, [command]
    return "sample", sample, []


def sample_faults(page, text, tool, compiler):
    for block in BLOCK.finditer(text):
        line = text.count("\n", 0, block.start(2)) + 1
        place = f'#line {line} "{page.relative_to(ROOT)}"\n'
        name, source, commands = builds(*block.groups(), place, tool, compiler)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, name).write_text(source)
            for command in commands:
                if subprocess.run([*command, name], cwd=folder, check=False).returncode != 0:
                    yield f"the sample at line {line} does not compile with {command[0]}"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def reference_faults(page, text, known_names):
    for target, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", BLOCK.sub("", text)):
        path = page.parent / target if target else page
        if not path.exists() or (anchor and anchor not in anchors(path)):
            yield f"the link to {target}{anchor and '#'}{anchor} is broken"
    for name in set(re.findall(r"\b(?:gpc|GPC|GPUCOMPUTE)_\w+", text)):
        is_prefix = name.endswith("_") and any(known.startswith(name) for known in known_names)
        if name not in known_names and not is_prefix:
            yield f"{name} does not exist"


def main():
    tool, *compiler = sys.argv[1:]
    code = [
        p for part in ("include", "src", "tests/support") for p in (ROOT / part).rglob("*.[ch]")
    ]
    code.append(ROOT / "bindings/fortran/gpucompute.f90")
    known_names = {name for path in code for name in re.findall(r"\w+", path.read_text())}
    library = "".join(path.read_text() for path in (ROOT / "src").rglob("*.c"))
    listed = (ROOT / "docs/environment.md").read_text()
    variables = set(re.findall(r'"(GPUCOMPUTE_\w+)"', library))
    faults = [f"docs/environment.md lacks {name}" for name in variables if name not in listed]
    for page in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]:
        text = page.read_text()
        found = [
            *sample_faults(page, text, Path(tool).resolve(), compiler),
            *reference_faults(page, text, known_names),
        ]
        faults += [f"{page.relative_to(ROOT)}: {fault}" for fault in found]
    return "\n".join(faults) or 0


sys.exit(main())
