"""Debian's applications for Open MPI give in a live run what they give under Open MPI.

`make check-applications` runs them on 64 ranks, with those that the quick tests leave out."""
import os
import re
import shutil
import unittest
from pathlib import Path

from live import LiveTest, without_sanitizer
from real_mpi import ENVIRONMENT, run_on
from support import ROOT, run

RANKS = int(os.environ.get("REHEARSE_RANKS", 4))
PYTHON = "/usr/bin/python3"  # the one that Debian's modules are for
VARIABLES = {"PETSC_DIR": str(next(Path("/usr/lib/petscdir").glob("*/*-real"), "")), "OMP_NUM_THREADS": "1"}
only_when_asked = unittest.skipUnless("REHEARSE_RANKS" in os.environ, "it is part of 'make check-applications'")

WATER = """#include "oplsaa.ff/forcefield.itp"
#include "oplsaa.ff/spce.itp"
[ system ]
water
[ molecules ]
SOL 5832
"""
STEPS = "nsteps = 20\ndt = 0.002\nnstlog = 10\nnstcalcenergy = 10\ncoulombtype = PME\nrcoulomb = 0.8\nrvdw = 0.8\n"


@without_sanitizer
class Applications(LiveTest):
    def both(self, *command, result=None):
        """The output under Open MPI, and that of a live run. `result` names a file to read in its place."""
        simulated = ["run", "-n", RANKS, "--", *command]
        outputs = []
        for start in (
            lambda **options: run_on("openmpi", RANKS, command, self.folder, **options),
            lambda **options: self.rehearse(*simulated, **options),
        ):
            done = start(env={**ENVIRONMENT, **VARIABLES}, timeout=60 * RANKS)
            self.assertEqual(done.returncode, 0, done.stderr)
            outputs.append((self.folder / result).read_bytes() if result else done.stdout)
            if result:
                (self.folder / result).unlink()
        return outputs

    def assert_same_matches(self, pattern, outputs, least):
        theirs, ours = (re.findall(pattern, output) for output in outputs)
        self.assertGreaterEqual(len(theirs), least)
        self.assertEqual(ours, theirs)

    def test_lammps(self):
        steps = Path("/usr/share/lammps/examples/melt/in.melt").read_text().replace("250", "100")
        outputs = self.both("lmp", "-in", self.write("in.melt", steps), "-log", "none")
        self.assert_same_matches(r"(?m)^(?: +\d+(?: +[-.\d]+){5} *|Nghost:.*|Total # of neighbors.*)$", outputs, 5)

    def test_hpcc(self):
        text = Path("/usr/share/doc/hpcc/examples/_hpccinf.txt").read_text()
        side = int(RANKS**0.5)
        text = re.sub(r"(?m)^2( +[PQ]s)", rf"{side}\1", re.sub(r"(?m)^1000( +Ns)", rf"{50 * side}\1", text))
        self.write("hpccinf.txt", re.sub(r"(?m)^80( +NBs)", r"20\1", text))
        outputs = self.both("hpcc", result="hpccoutf.txt")
        self.assertIn(b"Success=1", outputs[1])
        fields = rb"Success|CommWorldProcs|HPL_[ABX]norm[I1]|PTRANS_residual|MPIFFT_maxErr|MPIRandomAccess\w*_Errors"
        self.assert_same_matches(rb"(?m)^(?:%s)=.*" % fields, outputs, 10)

    def python(self, case, **options):
        return self.both(PYTHON, ROOT / "tests/mpi/from_python.py", case, **options)

    def test_mpi4py(self):
        self.assert_same_matches(r".+", self.python("messages"), 8)

    @only_when_asked
    def test_petsc4py(self):
        self.assert_same_matches(r".+", self.python("solver"), 1)

    @only_when_asked
    def test_h5py(self):
        theirs, ours = self.python("table", result="table.h5")
        self.assertGreater(len(theirs), 8000 * RANKS)
        self.assertEqual(ours, theirs)

    @only_when_asked
    def test_gromacs(self):
        self.write("topol.top", WATER)
        self.write("grompp.mdp", STEPS)
        for words in "genconf -f /usr/share/gromacs/top/spc216.gro -nbox 3 3 3 -o conf.gro", "grompp":
            done = run(["gmx", *words.split()], self.folder)
            self.assertEqual(done.returncode, 0, done.stderr)
        outputs = self.both("gmx_mpi", "mdrun", "-dlb", "no", "-notunepme", "-nobackup", result="md.log")
        theirs, ours = (re.findall(rb"Total Energy.*\n.*?(\S+)\n", output) for output in outputs)
        self.assertGreaterEqual(len(theirs), 3)
        self.assertEqual(len(ours), len(theirs))
        for own, real in zip(ours, theirs):
            self.assert_close(float(own), float(real), 1e-4)

    @only_when_asked
    @unittest.skipUnless(shutil.which("ior"), "IOR is not installed")
    def test_ior(self):
        for collective in [], ["-c"]:
            checked = ["-w", "-r", "-W", "-R", "-G", "7", "-k", "-b", "64k", "-t", "16k", "-s", "3", "-o", "blocks"]
            theirs, ours = self.both("ior", "-a", "MPIIO", *collective, *checked, result="blocks")
            self.assertEqual(len(theirs), 3 * 65536 * RANKS)
            self.assertEqual(ours, theirs)
