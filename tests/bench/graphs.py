"""Reads and runs a long GOAL schedule, and holds it against LogGOPSim's two steps if their folder is given."""
import argparse
import json
import os
import re
import sys
import tempfile
from pathlib import Path

from run import measure, median, print_header, print_row

OPERATIONS_PER_STEP = 5


def write_halo(path: Path, ranks: int, steps: int) -> None:
    """In each step a rank computes, and then exchanges with both its neighbours in a ring."""
    with path.open("w") as schedule:
        schedule.write(f"num_ranks {ranks}\n")
        for rank in range(ranks):
            left, right = (rank - 1) % ranks, (rank + 1) % ranks
            schedule.write(f"rank {rank} {{\n")
            for step in range(steps):
                first, size = OPERATIONS_PER_STEP * step, 100000 if step % 10 == 0 else 1024
                lines = [f"l{first}: calc {5000 + (rank * 7919 + step * 104729) % 3000}"]
                lines += [f"l{first} requires l{first - back}" for back in (1, 2) if step > 0]
                ends = [f"send {size}b to {left}", f"send {size}b to {right}"]
                ends += [f"recv {size}b from {left}", f"recv {size}b from {right}"]
                for label, end in enumerate(ends, first + 1):
                    lines += [f"l{label}: {end} tag {step}", f"l{label} requires l{first}"]
                schedule.write("\n".join(lines) + "\n")
            schedule.write("}\n")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--loggopsim", type=Path, help="the folder that holds txt2bin and LogGOPSim")
    options.add_argument("--operations", type=int, default=10_000_000)
    options.add_argument("--ranks", type=int, default=1000)
    options.add_argument("--repeats", type=int, default=3)
    given = options.parse_args()
    commands = {"Rehearse": [os.environ["REHEARSE"], "replay", "halo.goal", "--platform", "loggops:", "--json"]}
    if given.loggopsim is not None:
        commands["txt2bin"] = [str(given.loggopsim.resolve() / "txt2bin"), "-i", "halo.goal", "-o", "halo.bin"]
        commands["LogGOPSim"] = [str(given.loggopsim.resolve() / "LogGOPSim"), "-f", "halo.bin", "--batchmode"]
    with tempfile.TemporaryDirectory() as scratch:
        write_halo(Path(scratch, "halo.goal"), given.ranks, given.operations // given.ranks // OPERATIONS_PER_STEP)
        rounds = [[measure(command, Path(scratch)) for command in commands.values()] for _ in range(given.repeats)]
    runs = {name: median([each[place] for each in rounds]) for place, name in enumerate(commands)}
    print_header(["Program", "Seconds", "MB"])
    for name, run in runs.items():
        print_row([name, f"{run.seconds:.1f}", f"{run.megabytes:.0f}"])
    predicted = json.loads(runs["Rehearse"].output)["simulated_time"] * 1e9
    print(f"\nRehearse predicts {predicted:.0f} ns.")
    if given.loggopsim is not None:
        expected = int(re.findall(r"host \d+: (\d+)", runs["LogGOPSim"].output)[0])
        print(f"LogGOPSim predicts {expected} ns.")
        sys.exit(abs(predicted / expected - 1) > 0.01)


if __name__ == "__main__":
    main()
