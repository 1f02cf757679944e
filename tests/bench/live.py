"""Runs a halo exchange live, under rehearse and under smpirun, checks that they agree, and prints the ratios."""
import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from run import print_header, print_row

REHEARSE = Path(os.environ["REHEARSE"])
TOLERANCE = 1e-3
PLATFORM = """<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
<cluster id="c" prefix="n" suffix="" radical="0-1023" speed="1Gf" bw="12.5GBps" lat="1us"/>
</platform>
"""


@dataclass(frozen=True)
class Case:
    name: str
    ranks: int
    message_bytes: int
    steps: int


CASES = [
    Case("small, few ranks", 4, 64, 10000),
    Case("small", 256, 1024, 200),
    Case("large", 16, 1 << 20, 100),
    Case("wide", 1024, 1 << 16, 10),
]


def run_once(command: list[str], folder: Path) -> tuple[float, float]:
    """The wall time, and the simulated time that the program prints."""
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr[-2000:]}")
    return time.perf_counter() - start, float(done.stdout.split()[-1])


def kilobytes_in(group: int) -> int:
    """A page that several processes share counts once, and page tables count too."""
    total = 0
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if os.getpgid(int(process.name)) == group:
                lines = ((process / "smaps_rollup").read_text() + (process / "status").read_text()).splitlines()
                total += sum(int(line.split()[1]) for line in lines if line.startswith(("Pss:", "VmPTE:")))
        except OSError:
            continue
    return total


def peak_megabytes(command: list[str], folder: Path) -> float:
    """In a run of its own, since looking slows it."""
    quiet = subprocess.DEVNULL
    peak = 0
    with subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet, start_new_session=True) as process:
        while process.poll() is None:
            peak = max(peak, kilobytes_in(process.pid))
            time.sleep(0.02)
    return peak * 1024 / 1e6


def run_case(case: Case, folder: Path, repeats: int) -> None:
    arguments = [str(case.message_bytes), str(case.steps)]
    ours = [str(REHEARSE), "run", "-n", str(case.ranks), "--platform", "platform.xml", "--hostfile", "hosts"]
    ours += ["--rules", "smpi", "--compute", "none", "--", "./ours", *arguments]
    theirs = ["smpirun", "-np", str(case.ranks), "-platform", "platform.xml", "-hostfile", "hosts"]
    theirs += ["--cfg=smpi/simulate-computation:no", "./theirs", *arguments]
    pairs = [(run_once(ours, folder), run_once(theirs, folder)) for _ in range(repeats)]
    difference = max(abs(our[1] / their[1] - 1) for our, their in pairs)
    if difference > TOLERANCE:
        sys.exit(f"{case.name}: rehearse predicts {pairs[0][0][1]} s, and smpirun {pairs[0][1][1]} s")
    our_seconds, their_seconds = (statistics.median(pair[side][0] for pair in pairs) for side in (0, 1))
    cells = [case.name, f"{case.ranks:,}", f"{case.message_bytes:,}", f"{4 * case.ranks * case.steps:,}"]
    cells += [f"{their_seconds:.2f}", f"{our_seconds:.2f}", f"**{their_seconds / our_seconds:.1f}**"]
    cells += [f"{peak_megabytes(command, folder):.0f}" for command in (theirs, ours)]
    print_row([*cells, f"{difference:.0e}"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    repeats = parser.parse_known_args()[0].repeats
    source = str(Path(__file__).with_name("halo.c").resolve())
    with tempfile.TemporaryDirectory(prefix="rehearse-bench-") as name:
        folder = Path(name)
        (folder / "platform.xml").write_text(PLATFORM)
        (folder / "hosts").write_text("".join(f"n{host}\n" for host in range(1024)))
        for compiler, program in ((str(REHEARSE.with_name("rehearse-mpicc")), "ours"), ("smpicc", "theirs")):
            subprocess.run([compiler, "-O2", source, "-o", program], cwd=folder, check=True)
        columns = ["Live case", "Ranks", "Bytes", "Messages", "smpirun, s", "Rehearse, s", "Times faster"]
        columns += ["smpirun, MB", "Rehearse, MB", "Answers differ by"]
        print_header(columns)
        for case in CASES:
            run_case(case, folder, repeats)


if __name__ == "__main__":
    main()
