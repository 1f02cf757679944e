"""Builds programs against Rehearse's MPI library, and runs them live."""
import functools
import json
import os
import re
import tempfile
import unittest
from pathlib import Path

from real_mpi import COMPILERS, build_folder, run_on
from support import IS_SANITIZED, REHEARSE, ROOT, ReplayTest, run

MPICC = Path(REHEARSE).with_name("rehearse-mpicc")
SEEDS = range(int(os.environ.get("REHEARSE_SEEDS", 3)))
without_sanitizer = unittest.skipIf(IS_SANITIZED, "ASan has its own malloc, and reserves terabytes of addresses")


@functools.cache
def built_live(source, compiler=None, flags=()):
    path = ROOT / source if "/" in source else ROOT / "tests/mpi" / source
    compiler = compiler or MPICC.with_name(f"rehearse-{COMPILERS[path.suffix.replace('f90', 'F90')]}")
    program = Path(tempfile.mkdtemp(dir=build_folder())) / path.stem
    done = run([compiler, "-g", "-w", "-pthread", *flags, "-o", program, path, "-lm"], program.parent)
    assert done.returncode == 0, done.stderr
    return program


def line_of(source, comment):
    lines = (ROOT / "tests/mpi" / source).read_text().splitlines()
    return f"{source}:{next(n for n, line in enumerate(lines, 1) if re.search(f'/[*/] {comment}( [*]/|$)', line))}"


def cases_of(source):
    return re.findall(r"CASE\((\w+)\)", (ROOT / "tests/mpi" / source).read_text().split("int main")[1])


class LiveTest(ReplayTest):
    def live(self, *command, ranks=4, flags=(), compute="none", **options):
        return self.rehearse(
            "run", "-n", ranks, "--compute", compute, "--json=run.json", *flags, "--", *command, **options
        )

    def succeed(self, *command, **options):
        """Returns the program's output and the result."""
        done = self.live(*command, **options)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout, json.loads((self.folder / "run.json").read_text())

    def assert_prints_as_open_mpi(self, theirs, ours, *arguments, ranks=4, flags=(), mpi="openmpi"):
        real = run_on(mpi, ranks, [theirs, *arguments], self.folder)
        self.assertEqual(real.returncode, 0, real.stderr)
        output, _ = self.succeed(ours, *arguments, ranks=ranks, flags=flags)
        self.assertEqual(sorted(output.splitlines()), sorted(real.stdout.splitlines()))
        return output

    def assert_replays(self, command, *flags, compute="none", ranks=4, tolerance=1e-3):
        """Returns the program's output, and the results of the run and of its replay."""
        output, live = self.succeed(*command, flags=["--record", "run.rtz", *flags], compute=compute, ranks=ranks)
        replayed = self.result("run.rtz", *flags)
        self.assert_close(replayed["simulated_time"], live["simulated_time"], tolerance)
        return output, live, replayed
