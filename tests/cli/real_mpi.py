"""Builds the programs of tests/mpi for the machine's MPIs, and records them."""
import atexit
import functools
import os
import re
import shutil
import tempfile
from pathlib import Path

import conda_mpi
from support import ROOT, ReplayTest, run

MPIS = ("openmpi", "mpich")
COMPILERS = {".c": "mpicc", ".cpp": "mpicxx", ".F90": "mpifort", ".f": "mpifort"}

# No network but loopback, and no core that is kept by a waiting rank. Open MPI 5 has other names for some of these
# settings, and warns of the old ones. Its launcher cannot be held to loopback, unless there is no other interface.
OPEN_MPI_4 = {
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "OMPI_MCA_osc": "sm,pt2pt",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
}
OPEN_MPI_5 = {
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_btl": "self,sm",
    "OMPI_MCA_osc": "sm,rdma",
}
HAS_OPEN_MPI_5 = run(["pkg-config", "--atleast-version=5", "ompi-c"], "/").returncode == 0
ENVIRONMENT = {
    **os.environ,
    **(OPEN_MPI_5 if HAS_OPEN_MPI_5 else OPEN_MPI_4),
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_pml": "ob1",
    "HYDRA_IFACE": "lo",
    "UCX_TLS": "self,posix",
}
SWITCH_TO_OPEN_MPI_5 = ["env", *(f"--unset={name}" for name in OPEN_MPI_4), *map("=".join, OPEN_MPI_5.items())]

MONITORING = {
    "OMPI_MCA_pml": "ob1,monitoring",
    "OMPI_MCA_pml_monitoring_enable": "2",
    "OMPI_MCA_pml_monitoring_enable_output": "3",
    "OMPI_MCA_pml_monitoring_filename": "monitored",
}


@functools.cache
def build_folder():
    folder = tempfile.mkdtemp(prefix="rehearse-test-")
    atexit.register(shutil.rmtree, folder)
    return Path(folder)


@functools.cache
def built(mpi, source, *flags):
    path = ROOT / "tests/mpi" / source
    program = build_folder() / "".join([mpi, "-", path.stem, *(Path(flag).name for flag in flags)])
    if mpi in conda_mpi.PACKAGES:
        return conda_mpi.build(mpi, path, program, *flags)
    # mpif.h declares no interfaces, so gfortran sees one routine called with several types.
    lenient = ["-fallow-argument-mismatch"] if path.suffix == ".F90" else []
    done = run([f"{COMPILERS[path.suffix]}.{mpi}", "-w", *lenient, *flags, "-o", program, path, "-lm"], build_folder())
    assert done.returncode == 0, done.stderr
    return program


def launcher(mpi, ranks=4):
    if mpi in conda_mpi.PACKAGES:
        return [*(SWITCH_TO_OPEN_MPI_5 if mpi == "openmpi5" else []), conda_mpi.mpiexec(mpi), "-n", ranks]
    return [f"mpirun.{mpi}", "-n", ranks]


def run_on(mpi, ranks, command, cwd, env=ENVIRONMENT, **options):
    """A launcher forwards output in blocks, which can splice two ranks' lines. So each rank prints to a file."""
    with tempfile.TemporaryDirectory(prefix="rehearse-test-") as folder:
        redirected = ["sh", "-c", 'exec "$@" >"$0/$$"', folder, *command]
        done = run([*launcher(mpi, ranks), *redirected], cwd, env=env, **options)
        done.stdout += "".join(path.read_text() for path in sorted(Path(folder).iterdir()))
    return done


def calls_in(text):
    """The lines of a text trace, without the time between calls, their sites or the facts of the recording."""
    lines = re.sub(r"(?m) at=\S+$", "", text).splitlines()
    return [line for line in lines if not re.match(r"\d+ (compute|sleep) |recorded |note |site |$", line)]


class RecordTest(ReplayTest):
    def record(self, *command, output="run.trace", **variables):
        return self.rehearse("record", "-o", output, "--", *command, env={**ENVIRONMENT, **variables})

    def record_case(self, mpi, source, case, *flags):
        """Returns the result of the replay."""
        done = self.record(*launcher(mpi), built(mpi, source, *flags), case)
        self.assertEqual((done.returncode, done.stdout), (0, "passed\n"), done.stderr)
        return self.result("run.trace")

    def recorded_text(self):
        return (self.folder / "run.trace").read_text()

    def recorded_calls(self, rank):
        return [line.split(" ", 1)[1] for line in calls_in(self.recorded_text()) if line.startswith(f"{rank} ")]

    def recorded_seconds(self, verb, rank):
        """All of a rank's `compute` or `sleep`."""
        return sum(map(int, re.findall(rf"(?m)^{rank} {verb} (\d+)ns", self.recorded_text()))) / 1e9
