"""Builds programs against Rehearse's MPI library, and runs them live."""
import functools
import json
import re
from pathlib import Path

from real_mpi import build_folder
from support import REHEARSE, ROOT, ReplayTest, run

MPICC = Path(REHEARSE).with_name("rehearse-mpicc")


@functools.cache
def built_live(source, compiler=MPICC):
    path = ROOT / source if "/" in source else ROOT / "tests/mpi" / source
    program = build_folder() / f"{Path(compiler).name}-{path.stem}"
    done = run([compiler, "-g", "-w", "-pthread", "-o", program, path, "-lm"], build_folder())
    assert done.returncode == 0, done.stderr
    return program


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
