#!/usr/bin/env python3
"""Check that gpucompute-bench runs, reports and refuses as it says: smoke_test.py PROGRAM."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

PROGRAM = sys.argv.pop(1)
CHART = Path(__file__).with_name("chart.py")
ON_EVERY_DEVICE = {
    *("launch", "launch-buffers", "graph", "graph-buffers", "burst-repeating", "burst-random"),
    *("read-back", "read-back-buffers", "write-launch", "temporary-buffer", "fill", "pipeline"),
    *("kernel-gemm", "builtin-bytes", "builtin-divide", "decode-launches", "decode-graph"),
    *("graph-loop", "algorithm-sum", "algorithm-scan", "algorithm-sort"),
}


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, check=False)


def labels(chart: str) -> set[str | None]:
    return {node.text for node in ElementTree.fromstring(chart)}


class Benchmark(unittest.TestCase):
    def output_of(self, *command: str | Path) -> str:
        result = run(*command)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def test_every_case_gives_right_results_and_a_chart(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "report.json"
            table = self.output_of(PROGRAM, "--quick", "--json", path)
            cases = {case["name"]: case for case in json.loads(path.read_text())["cases"]}
            chart = self.output_of(sys.executable, CHART, path)
            part = self.output_of(sys.executable, CHART, path, "batching-cpu*")
        for line in self.output_of(PROGRAM, "--list").splitlines():
            self.assertIn(f"\n{line.split()[0]} ", table)
        self.assertLessEqual(ON_EVERY_DEVICE, cases.keys())
        for case in cases.values():
            self.assertGreater(case["entrants"][0]["seconds"]["median"], 0, case["name"])
        compared = {name for name, case in cases.items() if case["entrants"][0]["ratio"]}
        self.assertLessEqual({"restrict-decode-graph", "batching-cpu-2ms"}, compared)
        self.assertEqual(labels(chart) & cases.keys(), compared)
        self.assertEqual(labels(part) & cases.keys(), {"batching-cpu-200us", "batching-cpu-2ms"})

    def test_cases_are_chosen_by_pattern_and_once(self) -> None:
        report = json.loads(self.output_of(PROGRAM, "--quick", "--json=-", "alloc-4kib", "alloc*"))
        self.assertEqual([case["name"] for case in report["cases"]], ["alloc-4KiB", "alloc-16MiB"])

    def test_bad_arguments_are_named(self) -> None:
        for arguments in (["lunch"], ["--effort", "much"], ["--json", "/dev/null/report"]):
            result = run(PROGRAM, *arguments)
            self.assertEqual(result.returncode, 1)
            self.assertIn(arguments[-1], result.stderr)


if __name__ == "__main__":
    unittest.main()
