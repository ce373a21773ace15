#!/usr/bin/env python3
"""Check `gpucompute opencl`: command.py TOOL LIBRARY DRIVER."""

import ctypes.util
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TOOL, LIBRARY, DRIVER = (Path(sys.argv.pop(1)).absolute() for _ in range(3))
POCL = Path("/etc/OpenCL/vendors/pocl.icd")

# Prints each platform's name with those of its devices, as the system's loader gives them.
LIST = """
import ctypes, json
cl = ctypes.CDLL("libOpenCL.so.1")
def handles(function, *first):
    found, count = (ctypes.c_void_p * 64)(), ctypes.c_uint()
    function(*first, 64, found, ctypes.byref(count))
    return [ctypes.c_void_p(handle) for handle in found[:count.value]]
def name(function, handle, what):
    text = ctypes.create_string_buffer(1024)
    function(handle, what, ctypes.c_size_t(len(text)), text, None)
    return text.value.decode()
print(json.dumps([
    [name(cl.clGetPlatformInfo, platform, 0x902),
     [name(cl.clGetDeviceInfo, device, 0x102B)
      for device in handles(cl.clGetDeviceIDs, platform, ctypes.c_uint64(0xFFFFFFFF))]]
    for platform in handles(cl.clGetPlatformIDs)]))
"""
LISTER = (sys.executable, "-c", LIST)


def run(*command: str | Path, **settings: str) -> subprocess.CompletedProcess[str]:
    environment = os.environ | {"GPUCOMPUTE_BACKEND": "host"} | settings
    return subprocess.run(
        command, capture_output=True, text=True, env=environment, timeout=120, check=False
    )


class Base(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        os.environ["TMPDIR"] = str(self.folder)

    def output_of(self, *command: str | Path, **settings: str) -> str:
        result = run(*command, **settings)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout


class Command(Base):
    def test_arguments_reach_the_program_as_they_are(self) -> None:
        arguments = ["--help", "", "two words", "--", "$HOME", "-V"]
        for start in ([], ["--"]):
            output = self.output_of(TOOL, "opencl", *start, "printf", "[%s]", *arguments)
            self.assertEqual(output, "".join(f"[{argument}]" for argument in arguments))

    def test_the_status_is_the_programs(self) -> None:
        self.assertEqual(run(TOOL, "opencl", "sh", "-c", "exit 42").returncode, 42)
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGPIPE):
            result = run(TOOL, "opencl", "sh", "-c", f"kill -{number.value} $$")
            self.assertEqual(result.returncode, -number)

    def test_what_cannot_run_is_named(self) -> None:
        for program, status in (("no-such-program", 127), (str(self.folder), 126)):
            result = run(TOOL, "opencl", program)
            self.assertEqual(result.returncode, status)
            self.assertIn(program, result.stderr)
        self.assertEqual(run(TOOL, "opencl").returncode, 2)

    def test_a_wrong_selection_is_named(self) -> None:
        for selection, status in (("cdua", 1), ("host:7", 0)):
            result = run(TOOL, "opencl", "true", GPUCOMPUTE_BACKEND=selection)
            self.assertEqual(result.returncode, status)
            self.assertIn(selection[:4], result.stderr)

    def test_a_folder_that_others_can_write_to_is_not_used(self) -> None:
        first = Path(self.output_of(TOOL, "opencl", "printenv", "OCL_ICD_VENDORS").strip())
        self.assertEqual(first.parent, self.folder.resolve())
        first.chmod(0o777)
        second = Path(self.output_of(TOOL, "opencl", "printenv", "OCL_ICD_VENDORS").strip())
        self.assertNotEqual(first, second)


@unittest.skipUnless(ctypes.util.find_library("OpenCL"), "there is no OpenCL loader")
class Platforms(Base):
    def devices_under(self, *command: str | Path, **settings: str) -> list[str]:
        [[platform, devices]] = json.loads(self.output_of(*command, *LISTER, **settings))
        self.assertEqual(platform, "libgpucompute")
        return list(devices)

    def selected(self, **settings: str) -> list[str]:
        report = json.loads(self.output_of(TOOL, "devices", "--json", **settings))
        return [device["name"] for device in report["devices"]]

    def test_ours_is_the_only_one_whatever_the_loader_was_told(self) -> None:
        for name in ("OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "TMPDIR"):
            devices = self.devices_under(TOOL, "opencl", **{name: "libpocl.so.2"})
            self.assertEqual(devices, self.selected())

    def test_an_installation_works_wherever_it_is(self) -> None:
        prefix = self.folder / 'it\'s a "prefix", 100% naïve: $x'
        for part, file, name in (
            ("tools", TOOL, TOOL.name),
            ("src", LIBRARY, "libgpucompute.so.1"),
            ("src", DRIVER, DRIVER.name),
        ):
            (prefix / part).mkdir(parents=True, exist_ok=True)
            shutil.copy(file, prefix / part / name)
        link = self.folder / "link"
        link.symlink_to(prefix / "tools" / TOOL.name)
        alone = {"LD_LIBRARY_PATH": ""}
        self.assertEqual(self.devices_under(link, "opencl", **alone), self.selected())
        (prefix / "src" / DRIVER.name).unlink()
        self.assertIn(DRIVER.name, run(link, "opencl", "true", **alone).stderr)

    @unittest.skipUnless(POCL.exists(), "PoCL is not installed")
    def test_the_opencl_backend_still_finds_the_vendors(self) -> None:
        shutil.copy(POCL, self.folder)
        on_pocl = {"GPUCOMPUTE_BACKEND": "opencl", "OCL_ICD_VENDORS": POCL.name}
        expected = self.selected(**on_pocl)
        self.assertEqual(self.devices_under(TOOL, "opencl", TOOL, "opencl", **on_pocl), expected)
        for vendors in (str(self.folder), str(POCL), POCL.read_text().strip()):
            settings = on_pocl | {"OCL_ICD_VENDORS": vendors}
            self.assertEqual(self.devices_under(TOOL, "opencl", **settings), expected)

    @unittest.skipUnless(POCL.exists(), "PoCL is not installed")
    def test_a_registered_driver_is_not_its_own_device(self) -> None:
        shutil.copy(POCL, self.folder)
        settings = {"GPUCOMPUTE_BACKEND": "opencl", "OCL_ICD_VENDORS": str(self.folder)}
        expected = self.selected(**settings)
        (self.folder / "gpucompute.icd").write_text(f"{DRIVER}\n")
        self.assertEqual(self.selected(**settings), expected)
        platforms = dict(json.loads(self.output_of(*LISTER, **settings)))
        self.assertEqual(len(platforms), 2)
        self.assertEqual(platforms["libgpucompute"], expected)


if __name__ == "__main__":
    unittest.main()
