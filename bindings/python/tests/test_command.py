"""The `gpucompute` command that pip installs, run away from the checkout."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import gpucompute as gpc
import pytest

# Prints the name of the first platform, through the system's loader.
OPENCL_PROGRAM = """
from ctypes import *
loader, platform, name = CDLL("libOpenCL.so.1"), c_void_p(), create_string_buffer(256)
assert loader.clGetPlatformIDs(1, byref(platform), None) == 0
assert loader.clGetPlatformInfo(platform, 0x902, c_size_t(256), name, None) == 0
print(name.value.decode())
"""


@pytest.fixture
def run(tmp_path):
    def run(*arguments):
        command = [sys.executable, "-m", "gpucompute", *arguments]
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    return run


def test_it_has_the_backends_that_the_wheel_does_not_say_it_lacks(run):
    assert run("--version").split() == ["gpucompute", gpc.__version__]
    backends = json.loads(run("devices", "--json"))["backends"]
    absent = {each["name"] for each in backends if "built without" in (each["reason"] or "")}
    assert absent == set(Path(gpc.__file__).with_name("lacking.txt").read_text().split())


def test_it_runs_an_opencl_program_on_the_wheels_driver(run):
    assert "gpucompute" in run("opencl", sys.executable, "-c", OPENCL_PROGRAM)
    ignored = run("opencl", "grep", "SigIgn", "/proc/self/status").split()[1]
    assert not int(ignored, 16) >> (signal.SIGPIPE - 1) & 1
