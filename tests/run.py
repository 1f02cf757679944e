"""Runs the unit tests and the command-line tests, and ends with one line that counts them all."""
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path


def run_unit_tests(program):
    """Returns how many passed and how many failed."""
    if not Path(program).exists():
        sys.exit("The unit tests need the Check library: install it, and run ./configure again.")
    with tempfile.NamedTemporaryFile("r") as log:
        status = subprocess.run([program], env={**os.environ, "CK_TAP_LOG_FILE_NAME": log.name}).returncode
        lines = log.readlines()
    failed = sum(line.startswith("not ok") for line in lines)
    return sum(line.startswith("ok") for line in lines), max(failed, status != 0)


def run_command_line_tests():
    """Returns how many passed, failed and were skipped."""
    tests = unittest.defaultTestLoader.discover(str(Path(__file__).parent / "cli"))
    result = unittest.TextTestRunner(stream=sys.stdout).run(tests)
    failed = len({getattr(test, "test_case", test).id() for test, _ in result.failures + result.errors})
    for test, reason in result.skipped:
        print(f"skipped {test.id()}: {reason}")
    return result.testsRun - failed - len(result.skipped), failed, len(result.skipped)


def main():
    unit_passed, unit_failed = run_unit_tests(sys.argv[1])
    passed, failed, skipped = run_command_line_tests()
    failed += unit_failed
    if skipped:
        print(f"{skipped} skipped")
    print(f"{passed + unit_passed} passed, {failed} failed")
    return failed > 0


if __name__ == "__main__":
    sys.exit(main())
