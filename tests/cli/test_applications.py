"""Debian's own binaries are recorded and replayed. Open MPI's monitoring counts the same run's messages."""
import re
from pathlib import Path

from real_mpi import MONITORING, RecordTest, launcher

MELT = "/usr/share/lammps/examples/melt/in.melt"


class Applications(RecordTest):
    def record_monitored(self, *program, **variables):
        done = self.record(*launcher("openmpi"), *program, output="run.rtz", **MONITORING, **variables)
        self.assertEqual(done.returncode, 0, done.stderr)
        text = "".join(path.read_text() for path in self.folder.glob("monitored.*"))
        pairs = re.findall(r"^E\t\d+\t\d+\t(\d+) bytes\t(\d+) msgs", text, re.M)
        self.assertTrue(pairs)
        result = self.result("run.rtz")
        self.assertEqual(result["p2p_messages"], sum(int(messages) for _, messages in pairs))
        self.assertEqual(result["p2p_bytes"], sum(int(size) for size, _ in pairs))
        return result

    def test_lammps(self):
        packed = self.record_monitored("lmp", "-in", MELT, "-log", "none")
        self.assertEqual(self.rehearse("convert", "run.rtz", "run.trace").returncode, 0)
        self.assertEqual(self.time("run.trace"), packed["simulated_time"])
        self.assertLessEqual(5 * (self.folder / "run.rtz").stat().st_size, (self.folder / "run.trace").stat().st_size)

    def test_hpcc(self):
        example = Path("/usr/share/doc/hpcc/examples/_hpccinf.txt").read_text()
        self.write("hpccinf.txt", re.sub(r"^1000( +Ns)", r"300\1", example, flags=re.M))
        # The monitoring counts the messages inside Open MPI's linear alltoall as the program's own.
        pairwise = {"OMPI_MCA_coll_tuned_use_dynamic_rules": "1", "OMPI_MCA_coll_tuned_alltoall_algorithm": "2"}
        self.record_monitored("hpcc", **pairwise)
        self.assertIn("Success=1", (self.folder / "hpccoutf.txt").read_text())

    def test_scalapack_under_mpich(self):
        (tests,) = Path("/usr/lib").glob("*/scalapack/mpich-tests")
        settings = (tests / "LU.dat").read_text()
        # MPICH's ranks spin, so there is one for each of two cores.
        self.write("LU.dat", re.sub(r"4(\s+number of process grids.*\n).*\n.*\n", r"2\g<1>1 2\n2 1\n", settings))
        done = self.record(*launcher("mpich", 2), tests / "xdlu", output="run.rtz")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertRegex(done.stdout, r"\b0 tests completed and failed")
        result = self.result("run.rtz")
        self.assertGreater(result["p2p_messages"], 0)
        self.assertFalse(result["incomplete"])
