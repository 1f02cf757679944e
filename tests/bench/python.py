"""The Python package against the command: a sweep of 200 points, and replays of a loaded trace.

It measures the copy that `import rehearse` finds, or else the checkout's. Each sweep starts a process of its own."""
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from run import print_header, print_row

PYTHON = "/usr/bin/python3"  # the one that Debian's pandas is for
REPEATS = 7  # of which the quickest counts, since other work only adds time
START = f"import sys, time, pandas; sys.path.append({str(Path(__file__).resolve().parents[2] / 'python')!r})\n"
VARY = {"latency": "1us..20us:+1us", "bandwidth": "1GBps..10GBps:+1GBps"}


def seconds_of(setup: str, work: str) -> float:
    """Without the start of Python and of pandas, which a notebook pays once."""
    script = f"{START}{setup}\nstart = time.perf_counter()\n{work}\nprint(time.perf_counter() - start)"
    with tempfile.TemporaryDirectory(prefix="rehearse-bench-") as folder:
        return float(subprocess.check_output([PYTHON, "-W", "ignore", "-c", script], cwd=folder))


def main() -> None:
    def command(*words: str) -> str:
        return f"subprocess.run({[os.environ['REHEARSE'], *words]}, check=True, capture_output=True)"

    options = [f"--vary={key}={values}" for key, values in VARY.items()]
    table = f"assert len(rehearse.sweep(trace, vary={VARY}).to_pandas()) == 200"
    fifty = "for _ in range(50): "
    cases = {
        "A sweep of 200 points": (command("sweep", "lammps-melt", *options, "-o", "out.csv"), table),
        "50 replays": (fifty + command("replay", "lammps-melt", "--json"), fifty + "rehearse.replay(trace)"),
    }
    print_header(["lammps-melt", "Command, s", "Python, s", "Ratio", "Loaded beforehand, s", "Ratio"])
    for name, (in_shell, in_python) in cases.items():
        ways = [
            ("import subprocess", in_shell),
            ("import rehearse; trace = 'lammps-melt'", in_python),
            ("import rehearse; trace = rehearse.load('lammps-melt')", in_python),
        ]
        rounds = [[seconds_of(*way) for way in ways] for _ in range(REPEATS)]
        peer, *ours = (float(min(runs)) for runs in zip(*rounds))
        print_row([name, f"{peer:.2f}", *(cell for own in ours for cell in (f"{own:.2f}", f"**{own / peer:.2f}**"))])
        sys.stdout.flush()


if __name__ == "__main__":
    main()
