"""Runs the hard cases at a size and at ten times that, and prints how their cost grows."""
import argparse
import json
import os
import random
import sys
import tempfile
from pathlib import Path

from hard_cases import SMALLER_SIZES, Trace, alltoallv_at_once, uneven_alltoallv
from run import Run, measure, median, print_header, print_row

REHEARSE = Path(os.environ["REHEARSE"])
PRECISION = 0.01
LIVE_CORNERS = {"testall": (10000, "--compute=none"), "puts": (30000, "--check-conflicts")}


def replay(trace: Trace, folder: Path, repeats: int, *options: str) -> Run:
    (folder / "hard.trace").write_text(trace.text())
    command = [str(REHEARSE), "replay", "hard.trace", "--json", *trace.options, *options]
    if trace.zone:
        (folder / "hard.xml").write_text(f'<platform version="4.1">{trace.zone}</platform>')
        command.append("--platform=hard.xml")
    first = measure(command, folder)
    return median([first, *(measure(command, folder) for _ in range(repeats - 1 if first.seconds < 5 else 0))])


def print_growth(name: str, size: int, runs: list[Run], error: str = "") -> None:
    small, large = (run.seconds for run in runs)
    print_row([name, f"{size:,}", f"{small:.2f}", f"{large:.2f}", f"**{large / small:.1f}**", error])


def compare_with_exact(name: str, exact: list[Run], rough: list[Run]) -> float:
    times = [[json.loads(run.output)["simulated_time"] for run in runs] for runs in (exact, rough)]
    error = float(max(abs(estimate / time - 1) for time, estimate in zip(*times)))
    if error > PRECISION:
        sys.exit(f"{name}: with a precision of {PRECISION:.0%}, the answer is off by {error:.2%}")
    return error


def run_replays(folder: Path, seed: int, repeats: int) -> None:
    for make, size in SMALLER_SIZES.items():
        name = make.__name__.replace("_", " ")
        traces = [make(each, random.Random(seed)) for each in (size, 10 * size)]
        exact = [replay(trace, folder, repeats) for trace in traces]
        print_growth(name, size, exact)
        if make in (uneven_alltoallv, alltoallv_at_once):
            rough = [replay(trace, folder, repeats, f"--precision={PRECISION:.0%}") for trace in traces]
            print_growth(f"the same, to {PRECISION:.0%}", size, rough, f"{compare_with_exact(name, exact, rough):.2%}")


def run_live(folder: Path, repeats: int, *arguments: str) -> Run:
    return median([measure([str(REHEARSE), "run", *arguments], folder) for _ in range(repeats)])


def run_programs(folder: Path, repeats: int) -> None:
    source = Path(__file__).with_name("corners.c").resolve()
    measure([str(REHEARSE.with_name("rehearse-mpicc")), "-O2", str(source), "-o", "corners"], folder)
    for case, (size, option) in LIVE_CORNERS.items():
        runs = [run_live(folder, repeats, "-n2", option, "--", "./corners", case, str(n)) for n in (size, 10 * size)]
        print_growth(f"live: {case}", size, runs)
    one, two = (
        run_live(folder, repeats, "-n16", f"--use-cores={n}", "--", "./corners", "compute", "10") for n in (1, 2)
    )
    print(f"\nA program that mostly computes takes {one.seconds:.2f} s on one core and {two.seconds:.2f} s on two:")
    print(
        f"{one.seconds / two.seconds:.2f} times as fast. It predicts {float(one.output):.3f} and {float(two.output):.3f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_known_args()[0]
    print_header(["Hard case", "Size", "Seconds", "At ten times the size", "Ratio", "Off the exact answer by"])
    with tempfile.TemporaryDirectory(prefix="rehearse-bench-") as name:
        run_replays(Path(name), options.seed, options.repeats)
        run_programs(Path(name), options.repeats)


if __name__ == "__main__":
    main()
