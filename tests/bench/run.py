"""Runs the speed cases under rehearse and under smpirun, checks that they agree, and prints the ratios."""
import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

TOLERANCE = 1e-3


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str


def measure(command: list[str], folder: Path) -> Run:
    """Whole-process wall time, and the peak of resident memory in the largest process."""
    start = time.perf_counter()
    done = subprocess.run(["/usr/bin/time", "-f", "%M", *command], cwd=folder, capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr[-2000:]}")
    return Run(seconds, int(done.stderr.split()[-1]) * 1024 / 1e6, done.stdout or done.stderr)


def print_row(cells: list[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_header(columns: list[str]) -> None:
    print()
    print_row(columns)
    print("|---|" + "--:|" * (len(columns) - 1), flush=True)


def commands(case: dict[str, Any]) -> tuple[list[str], list[str]]:
    ours = [os.environ["REHEARSE"], "replay", case["trace"], "--json", *case["flags"]]
    ours += ["--platform", case["platform"], "--hostfile", case["hostfile"]]
    theirs = ["smpirun", "-np", str(case["ranks"]), "-replay", case["trace"], *case["smpi_flags"]]
    theirs += ["-platform", case["platform"], "-hostfile", case["hostfile"], "--log=smpi_replay.fmt:%.15r%e%m%n"]
    return ours, theirs


def disagreement(name: str, ours: Run, theirs: Run) -> float:
    found = re.search(r"([0-9.]+) Simulation time", theirs.output)
    if found is None:
        sys.exit(f"{name}: smpirun printed no time:\n{theirs.output[-2000:]}")
    expected, predicted = float(found[1]), float(json.loads(ours.output)["simulated_time"])
    if abs(predicted / expected - 1) > TOLERANCE:
        sys.exit(f"{name}: rehearse predicts {predicted} s, and smpirun {expected} s")
    return abs(predicted / expected - 1)


def median(runs: list[Run]) -> Run:
    seconds = statistics.median(run.seconds for run in runs)
    return Run(seconds, statistics.median(run.megabytes for run in runs), runs[0].output)


def run_case(case: dict[str, Any], folder: Path, repeats: int) -> float:
    """Prints the case's row and returns the speed-up. The two take turns, so that a busy spell slows both."""
    pairs = [[measure(command, folder) for command in commands(case)] for _ in range(repeats)]
    difference = max(disagreement(case["name"], ours, theirs) for ours, theirs in pairs)
    ours, theirs = median([pair[0] for pair in pairs]), median([pair[1] for pair in pairs])
    speed_up = theirs.seconds / ours.seconds
    messages = json.loads(ours.output)["messages"]
    cells = [case["name"], f"{case['ranks']:,}", f"{messages:,}", f"{messages / ours.seconds:,.0f}"]
    cells += [f"{theirs.seconds:.2f}", f"{ours.seconds:.2f}", f"**{speed_up:.1f}**"]
    cells += [f"{theirs.megabytes:.0f}", f"{ours.megabytes:.0f}", f"{ours.megabytes / theirs.megabytes:.2f}"]
    print_row([*cells, f"{difference:.0e}"])
    return speed_up


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", default="1")
    parser.add_argument("--scale", default="1", help="multiplies the iterations of each case")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_known_args()[0]
    with tempfile.TemporaryDirectory(prefix="rehearse-bench-") as name:
        folder = Path(name)
        writer = [sys.executable, str(Path(__file__).with_name("make_cases.py")), name]
        subprocess.run([*writer, "--seed", arguments.seed, "--scale", arguments.scale], check=True)
        columns = ["Case", "Ranks", "Messages", "Messages a second", "smpirun, s", "Rehearse, s", "Times faster"]
        columns += ["smpirun, MB", "Rehearse, MB", "Memory ratio", "Answers differ by"]
        print_header(columns)
        cases = json.loads((folder / "cases.json").read_text())
        speed_ups = [run_case(case, folder, arguments.repeats) for case in cases]
    print(f"\nGeometric mean: {statistics.geometric_mean(speed_ups):.1f} times faster")


if __name__ == "__main__":
    main()
