"""Runs the unit tests and the command-line tests on all cores, and ends with one line that counts them all.

Usage: run.py UNIT_TESTS [NAME...]. A NAME, such as test_ti or unit, limits the run to that file.
With REHEARSE_SAMPLE=N, it takes every Nth test of each file of command-line tests."""
import io
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
import unittest
import zlib
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path

CLI = Path(__file__).parent / "cli"
SAMPLE = int(os.environ.get("REHEARSE_SAMPLE", 1))
SLOW_SECONDS = 5
# These start first, so that none is left running by itself at the end.
LONGEST = ["test_live_calls", "test_analysis", "test_live_windows", "test_record", "test_live_languages"]


def run_unit_tests(program):
    """Returns how many passed, failed and were skipped, and the report."""
    with tempfile.NamedTemporaryFile("r") as log:
        environment = {**os.environ, "CK_TAP_LOG_FILE_NAME": log.name, "CK_VERBOSITY": "normal"}
        done = subprocess.run([program], env=environment, stdout=subprocess.PIPE, text=True)
        lines = log.readlines()
    failed = max(sum(line.startswith("not ok") for line in lines), done.returncode != 0)
    return sum(line.startswith("ok") for line in lines), failed, 0, done.stdout if failed else ""


def core_seconds():
    return sum(os.times()[:4])


class TimedResult(unittest.TextTestResult):
    """Names the tests that make the suite slow."""

    slow_tests = ""

    def startTest(self, test):
        super().startTest(test)
        self.start = core_seconds()

    def stopTest(self, test):
        super().stopTest(test)
        if (seconds := core_seconds() - self.start) > SLOW_SECONDS:
            self.slow_tests += f"slow: {test.id()} took {seconds:.0f} core-seconds\n"


def tests_in(suite):
    for member in suite:
        yield from tests_in(member) if isinstance(member, unittest.TestSuite) else [member]


def run_module(name):
    """The same, for one file of command-line tests."""
    report = io.StringIO()
    tests = list(tests_in(unittest.defaultTestLoader.discover(str(CLI), f"{name}.py")))
    # Each file starts at another test, so that small files are not sampled more than large ones.
    sample = tests[zlib.crc32(name.encode()) % SAMPLE :: SAMPLE]
    result = unittest.TextTestRunner(stream=report, resultclass=TimedResult).run(unittest.TestSuite(sample))
    failed = len({getattr(test, "test_case", test).id() for test, _ in result.failures + result.errors})
    skips = "".join(f"skipped {test.id()}: {reason}\n" for test, reason in result.skipped)
    skipped = {getattr(test, "test_case", test).id() for test, _ in result.skipped}
    passed = max(0, result.testsRun - failed - len(skipped))
    return passed, failed, len(skipped), (report.getvalue() if failed else "") + skips + result.slow_tests


def timed(run, name):
    start, used = time.monotonic(), core_seconds()
    *counts, report = run(name)
    times = f"{time.monotonic() - start:.0f} s and {core_seconds() - used:.0f} core-seconds"
    return counts, f"{report}{name}: {counts[0]} passed in {times}"


def run_jobs(jobs):
    with ProcessPoolExecutor(len(os.sched_getaffinity(0)), multiprocessing.get_context("spawn")) as pool:
        for finished in as_completed([pool.submit(timed, *job) for job in jobs]):
            counts, report = finished.result()
            print(report, flush=True)
            yield counts


def main():
    if not Path(sys.argv[1]).exists():
        sys.exit("The unit tests need the Check library: install it, and run ./configure again.")
    modules = sorted((path.stem for path in CLI.glob("test_*.py")), key=lambda name: (name not in LONGEST, name))
    jobs = {name: (run_module, name) for name in modules} | {"unit": (run_unit_tests, sys.argv[1])}
    counts = run_jobs([jobs[name] for name in sys.argv[2:] or jobs])
    passed, failed, skipped = map(sum, zip(*counts))
    if skipped:
        print(f"{skipped} skipped")
    print(f"{passed} passed, {failed} failed")
    return failed > 0


if __name__ == "__main__":
    sys.exit(main())
