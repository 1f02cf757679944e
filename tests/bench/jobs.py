"""What a message costs among 100 jobs of 1,000 ranks, against one job of 100,000."""
import argparse
import json
import os
import tempfile
from pathlib import Path

from run import Run, measure, median, print_header, print_row

JOBS, RANKS = 100, 1000
PATTERN = "halo:steps=2,compute=100us,allreduce=8"
# Each way of allotting hosts, and the placement that spreads one job as much.
CASES = (("contiguous", "block"), ("random", "shuffle"))


def microseconds_a_message(run: Run) -> float:
    result = json.loads(run.output)
    return 1e6 * run.seconds / sum(int(job["messages"]) for job in result.get("jobs", [result]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    repeats = parser.parse_known_args()[0].repeats
    replay = [os.environ["REHEARSE"], "replay", "--json", "--platform", "fat-tree:"]
    print_header(
        ["Allotment", "One job, µs a message", "100 jobs, µs a message", "Ratio", "One job, MB", "100 jobs, MB"]
    )
    with tempfile.TemporaryDirectory(prefix="rehearse-bench-") as folder:
        for allotment, placement in CASES:
            commands = (
                [*replay, f"{PATTERN},ranks={JOBS * RANKS}", "--placement", placement],
                [*replay, *[f"--job={PATTERN},ranks={RANKS}"] * JOBS, "--allot", allotment],
            )
            pairs = [[measure(command, Path(folder)) for command in commands] for _ in range(repeats)]
            runs = [median(list(column)) for column in zip(*pairs)]
            one, many = map(microseconds_a_message, runs)
            cells = [allotment, f"{one:.2f}", f"{many:.2f}", f"**{many / one:.2f}**"]
            print_row(cells + [f"{run.megabytes:,.0f}" for run in runs])


if __name__ == "__main__":
    main()
