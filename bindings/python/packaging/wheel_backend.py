"""meson-python's build backend, made to depend less on the headers that a machine happens to have.

A backend is built only if its vendor's headers are found. Those of CUDA and OpenCL are in wheels of
NVIDIA's and Intel's, which become build requirements where the machine has none. No vendor's wheel
has those of HIP or Level Zero. pip hides the output of a build that succeeds, so what a wheel lacks
is put in its file name, which pip prints, and is explained on the terminal if there is one.
"""

import contextlib
import importlib.metadata
import os
import shlex
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import Any, NamedTuple

import mesonpy
from mesonpy import build_editable, build_sdist, get_requires_for_build_editable

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_editable",
    "get_requires_for_build_wheel",
]


class Headers(NamedTuple):
    header: str
    condition: str
    package: str
    requirement: str


_FROM_WHEELS = (
    Headers(
        "cuda.h",
        "CUDA_VERSION >= 12000",
        "nvidia-cuda-runtime",
        "==13.0.96; platform_machine in 'x86_64 aarch64'",
    ),
    # Later releases are several times as large.
    Headers("CL/cl_icd.h", "1", "intel-sycl-rt", "==2025.0.5; platform_machine == 'x86_64'"),
)

_DEBIAN_PACKAGES = {
    "cuda": "nvidia-cuda-dev",
    "hip": "libamdhip64-dev",
    "level_zero": "libze-dev",
    "opencl": "opencl-c-headers",
    "command": "libjansson-dev",
}


def _is_missing(headers: Headers) -> bool:
    source = f"#include <{headers.header}>\n#if !({headers.condition})\n#error\n#endif\n"
    compiler = shlex.split(f"{os.environ.get('CC', 'cc')} {os.environ.get('CFLAGS', '')}")
    command = [*compiler, "-idirafter", "/usr/local/cuda/include", "-E", "-xc", "-"]
    try:
        return subprocess.run(command, input=source.encode(), capture_output=True).returncode != 0
    except FileNotFoundError:  # Meson finds another compiler, or says that there is none
        return True


def get_requires_for_build_wheel(config_settings: dict[str, Any] | None = None) -> list[str]:
    needed = [each.package + each.requirement for each in filter(_is_missing, _FROM_WHEELS)]
    return [*mesonpy.get_requires_for_build_wheel(config_settings), *needed]


def _include_folders() -> list[str]:
    folders = []
    for headers in filter(_is_missing, _FROM_WHEELS):
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            for file in importlib.metadata.files(headers.package) or ():
                if file.match(headers.header):
                    folders.append(str(file.locate()).removesuffix(headers.header))
    return folders


def _announce(wheel: Path, lacking: list[str]) -> Path:
    packages = " ".join(_DEBIAN_PACKAGES[name] for name in lacking)
    message = (
        f"\ngpucompute was built without: {', '.join(lacking)}. To have those too, install their"
        f" headers (on Debian, {packages}), and install it again with --no-cache-dir.\n"
    )
    print(message, flush=True)
    with contextlib.suppress(OSError):
        Path("/dev/tty").write_text(message)
    tag = ".".join(["0without", *lacking])  # a build tag starts with a digit
    command = [sys.executable, "-m", "wheel", "tags", "--remove", f"--build={tag}", str(wheel)]
    return wheel.with_name(subprocess.check_output(command, text=True).strip())


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, Any] | None = None,
    metadata_directory: str | None = None,
) -> str:
    if folders := _include_folders():
        given = os.environ.get("C_INCLUDE_PATH")
        os.environ["C_INCLUDE_PATH"] = os.pathsep.join(filter(None, [given, *folders]))
    name = mesonpy.build_wheel(wheel_directory, config_settings, metadata_directory)
    wheel = Path(wheel_directory, name)
    with zipfile.ZipFile(wheel) as archive:
        lacking = archive.read("gpucompute/lacking.txt").decode().split()
    return (_announce(wheel, lacking) if lacking else wheel).name
