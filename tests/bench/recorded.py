"""Replays recordings of LAMMPS and of a one-sided program, which smpirun cannot, on both network back ends."""
import argparse
import json
import os
import re
import sys
import tempfile
from pathlib import Path

from overhead import MELT
from run import TOLERANCE, measure, median, print_header, print_row

REHEARSE = Path(os.environ["REHEARSE"])
MPIRUN = "mpirun.openmpi --allow-run-as-root --oversubscribe --mca btl self,vader --mca oob_tcp_if_include lo".split()
RMA_HALO = Path(__file__).resolve().parents[2] / "traces" / "rma-halo.c"


def record(folder: Path) -> None:
    (folder / "in").write_text(re.sub(r"(?m)^run\s+\d+", "run 1500", MELT.read_text()))
    for command in (
        [REHEARSE, "record", "-o", "lammps.rtz", "--", *MPIRUN, "-n", "16", "lmp", "-in", "in", "-log", "none"],
        [REHEARSE.with_name("rehearse-mpicc"), "-O2", RMA_HALO, "-o", "rma-halo"],
        [REHEARSE, "run", "-n", "512", "--record", "rma-halo.rtz", "--", "./rma-halo"],
    ):
        measure([str(word) for word in command], folder)


def run_case(name: str, folder: Path, repeats: int) -> None:
    command = [str(REHEARSE), "replay", f"{name}.rtz", "--platform", "fat-tree:", "--json", "--network"]
    pairs = [[measure([*command, network], folder) for network in ("flow", "simgrid")] for _ in range(repeats)]
    ours, theirs = (median([pair[side] for pair in pairs]) for side in (0, 1))
    result, expected = json.loads(ours.output), json.loads(theirs.output)
    difference = abs(result["simulated_time"] / expected["simulated_time"] - 1)
    if difference > TOLERANCE or result["messages"] != expected["messages"]:
        sys.exit(f"{name}: the back ends predict {result['simulated_time']} s and {expected['simulated_time']} s")
    cells = [name, f"{result['ranks']:,}", f"{result['messages']:,}", f"{result['messages'] / ours.seconds:,.0f}"]
    cells += [f"{theirs.seconds:.2f}", f"{ours.seconds:.2f}", f"**{theirs.seconds / ours.seconds:.1f}**"]
    print_row([*cells, f"{ours.megabytes:.0f}", f"{difference:.0e}"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    repeats = parser.parse_known_args()[0].repeats
    with tempfile.TemporaryDirectory(prefix="rehearse-bench-") as name:
        record(Path(name))
        columns = ["Recording", "Ranks", "Messages", "Messages a second", "SimGrid's network, s", "Ours, s"]
        print_header([*columns, "Times faster", "MB", "Answers differ by"])
        for case in ("lammps", "rma-halo"):
            run_case(case, Path(name), repeats)


if __name__ == "__main__":
    main()
