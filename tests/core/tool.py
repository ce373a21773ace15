#!/usr/bin/env python3
"""tool.py GPUCOMPUTE: the tool's command line, and `gpucompute devices`."""

import json
import os
import re
import subprocess
import sys
import unittest
from pathlib import Path

TOOL = sys.argv.pop(1)
ROOT = Path(__file__).resolve().parents[2]


def run(*arguments, stdout=subprocess.PIPE, **settings):
    return subprocess.run(
        [TOOL, *arguments],
        env=os.environ | settings,
        stdout=stdout,
        stderr=subprocess.PIPE,
        errors="replace",
        check=False,
    )


class Tool(unittest.TestCase):
    def test_help_and_the_man_page_have_the_same_commands(self):
        commands = re.findall(r"^  (\w+) ", run("--help").stdout, re.MULTILINE)
        page = (ROOT / "tools/gpucompute.1").read_text()
        self.assertEqual(commands, re.findall(r"^\.SS (\w+)", page, re.MULTILINE))
        for command in commands:
            self.assertIn(f"Usage: gpucompute {command}", run(command, "--help").stdout)

    def test_a_wrong_command_line_exits_with_2(self):
        for arguments in [], ["device"], ["devices", "--jsno"], ["devices", "extra"]:
            result = run(*arguments)
            self.assertEqual((result.returncode, result.stdout), (2, ""))
            self.assertIn("--help", result.stderr)

    def test_json_has_every_field_of_the_info_struct(self):
        api = json.loads((ROOT / "bindings/api.json").read_text())
        declarations = [each for header in api["headers"] for each in header["declarations"]]
        info = next(each for each in declarations if each.get("name") == "gpc_device_info")
        fields = {field["name"] for field in info["fields"]}
        device = json.loads(run("devices", "--json").stdout)["devices"][0]
        self.assertEqual(set(device), fields - {"struct_size", "reserved"})

    def test_a_listed_name_selects_that_device(self):
        selector, name = re.match(r"(\S+)  (.*) \(", run("devices").stdout).groups()
        report = json.loads(run("devices", "--json", GPUCOMPUTE_BACKEND=selector).stdout)
        self.assertEqual([device["name"] for device in report["devices"]], [name])

    def test_a_misspelt_backend_fails_and_still_lists_the_backends(self):
        result = run("devices", "--json", GPUCOMPUTE_BACKEND='cu"da')
        self.assertEqual(result.returncode, 1)
        self.assertIn('cu"da', result.stderr)
        report = json.loads(result.stdout)
        self.assertEqual(report["devices"], [])
        for backend in report["backends"]:
            self.assertNotEqual(bool(backend["device_count"]), bool(backend["reason"]))

    def test_a_full_disk_is_an_error(self):
        with Path("/dev/full").open("w") as full:
            self.assertEqual(run("--help", stdout=full).returncode, 1)


unittest.main()
