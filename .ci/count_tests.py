"""Prints how many test cases passed, failed and were skipped in the given Meson build folders."""

import json
import re
import sys
from collections import Counter
from pathlib import Path

CMOCKA_CASE = re.compile(r"^\[ +(OK|SKIPPED|FAILED) +\] \w+$", re.MULTILINE)
PYTEST_TOTAL = re.compile(r"(\d+) (passed|skipped)\b.* in [\d.]+s")
OUTCOMES = {"OK": "passed", "EXPECTEDFAIL": "passed", "SKIP": "skipped", "SKIPPED": "skipped"}


def count_program(result: str, output: str) -> Counter[str]:
    """A program that lists no cases counts as one, and so does one that dies between cases."""
    counts = Counter(OUTCOMES.get(word, "failed") for word in CMOCKA_CASE.findall(output))
    if total := PYTEST_TOTAL.search(output):
        counts.update({word: int(n) for n, word in re.findall(r"(\d+) ([a-z]+)", total[0])})
    outcome = OUTCOMES.get(result, "failed")
    if not counts or (outcome == "failed" and not counts["failed"]):
        counts[outcome] += 1
    return counts


def main() -> None:
    counts: Counter[str] = Counter()
    for folder in sys.argv[1:]:
        for log in Path(folder, "meson-logs").glob("testlog*.json"):
            for line in log.read_text().splitlines():
                program = json.loads(line)
                counts += count_program(program["result"], program.get("stdout", ""))
    print(f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped")


if __name__ == "__main__":
    main()
