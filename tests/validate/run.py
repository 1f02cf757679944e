"""Predicts three real applications on shared memory and on a slow TCP link, and then runs them there.

It needs root, and starts in a network namespace of its own: `make validate` does that."""
import argparse
import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

REHEARSE = os.environ["REHEARSE"]
NETWORKS = ("shared memory", "TCP")
MPIRUN = "mpirun.openmpi --allow-run-as-root --mca pml ob1 --bind-to core".split()
MPB = """(set! geometry-lattice (make lattice (size 1 1 1)))
(set! geometry (list (make sphere (center 0 0 0) (radius 0.3) (material (make dielectric (epsilon 12))))))
(set! k-points (list (vector3 0.5 0 0) (vector3 0.5 0.5 0)))
(set! resolution 16)
(set! num-bands 4)
(set! deterministic? true)
(define (output-epsilon) 0)
(run)
"""


def write_inputs(folder: Path) -> dict[str, list[str]]:
    melt = Path("/usr/share/lammps/examples/melt/in.melt").read_text()
    (folder / "melt").write_text(re.sub(r"(?m)^run\s+\d+", "run 2500", melt.replace("0 10 0 10 0 10", "0 4 0 4 0 4")))
    lu = next(Path("/usr/lib").glob("*/scalapack/openmpi-tests/xdlu"))
    sizes = ["8", "400 " * 8, "400 " * 8, "3", "2 4 8", "1", "1", "1", "1", "2", "1 2", "2 1", "1.0", "F"]
    (folder / "LU.dat").write_text("\n".join(["'LU'", "'two ranks'", "'LU.out'", "6", *sizes, ""]))
    (folder / "bands.ctl").write_text(MPB)
    return {
        "LAMMPS": ["lmp", "-in", "melt", "-log", "none"],
        "ScaLAPACK LU": [str(lu)],
        "MPB": ["mpb-mpi", "bands.ctl"],
    }


def make_link(holder: int, rate: str) -> None:
    """Joins this namespace to the one that the process `holder` is in."""
    while os.readlink(f"/proc/{holder}/ns/net") == os.readlink("/proc/self/ns/net"):
        time.sleep(0.01)
    subprocess.run(f"ip link add va type veth peer name vb netns {holder}".split(), check=True)
    for prefix, end, address in (("", "va", "10.99.0.1"), (f"nsenter -t {holder} -n", "vb", "10.99.0.2")):
        for command in (
            "ip link set lo up",
            f"ip address add {address}/24 dev {end}",
            f"ip link set {end} up",
            f"tc qdisc add dev {end} root tbf rate {rate} burst 1600 latency 400ms",
        ):
            subprocess.run(f"{prefix} {command}".split(), check=True)


def launch(network: str, program: list[str], holder: int) -> list[str]:
    if network == NETWORKS[0]:
        return [*MPIRUN, "--mca", "btl", "self,vader", "-n", "2", *program]
    far = ["nsenter", "-t", str(holder), "-n", *program]
    return [*MPIRUN, "--mca", "btl", "self,tcp", "-n", "1", *program, ":", "-n", "1", *far]


def run(folder: Path, *command: str) -> str:
    environment = os.environ | {"PMIX_MCA_ptl_base_if_include": "va", "OMP_NUM_THREADS": "1"}
    done = subprocess.run(
        ["timeout", "-k", "5", "300", *command], cwd=folder, env=environment, capture_output=True, text=True
    )
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(command)} failed:\n{done.stdout[-1000:]}{done.stderr[-2000:]}")
    return done.stdout


def measure(folder: Path, network: str, program: list[str], holder: int) -> float:
    (folder / "seconds").write_text("")
    run(folder, *launch(network, ["env", "LD_PRELOAD=./timer.so", *program], holder))
    return max(map(float, (folder / "seconds").read_text().split()))


def predict(folder: Path, trace: str, network: str) -> tuple[float, float]:
    """The time, and the share of it in MPI."""
    result = json.loads(
        run(folder, REHEARSE, "replay", trace, "--platform", f"{network}.xml", "--rules=openmpi", "--json")
    )
    return result["simulated_time"], 1 - result["mean_time"]["computing"] / result["simulated_time"]


def validate(folder: Path, holder: int, repeats: int) -> None:
    run(
        folder,
        "mpicc.openmpi",
        "-shared",
        "-fPIC",
        str(Path(__file__).with_name("timer.c").resolve()),
        "-o",
        "timer.so",
    )
    for network in NETWORKS:
        outputs = ["-o", f"{network}.xml", "--report", f"{network}.svg"]
        print(f"{network}:\n{run(folder, REHEARSE, 'calibrate', *outputs, '--', *launch(network, ['{}'], holder))}")
    print("| Application | Network | In MPI | Predicted, s | Measured, s | Range of the runs, s | Error |")
    print("|---|---|--:|--:|--:|--:|--:|", flush=True)
    for name, program in write_inputs(folder).items():
        traces = [f"{name} {number}.rtz" for number in range(repeats)]
        runs: dict[str, list[float]] = {network: [] for network in NETWORKS}
        # They take turns, so that a busy spell touches all.
        for trace in traces:
            run(folder, REHEARSE, "record", "-o", trace, "--", *launch(NETWORKS[0], program, holder))
            for network in NETWORKS:
                runs[network].append(measure(folder, network, program, holder))
        for network, times in runs.items():
            predictions = [predict(folder, trace, network) for trace in traces]
            predicted, share = (statistics.median(pair[side] for pair in predictions) for side in (0, 1))
            measured = statistics.median(times)
            cells = [name, network, f"{share:.0%}", f"{predicted:.3f}", f"{measured:.3f}"]
            cells += [f"{min(times):.3f} to {max(times):.3f}", f"{predicted / measured - 1:+.1%}"]
            print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--rate", default="100mbit", help="of the link, as tc takes it")
    parser.add_argument("--keep", type=Path, help="a folder for the traces, platforms and plots")
    options = parser.parse_args()
    if [
        line
        for line in Path("/proc/net/dev").read_text().splitlines()[2:]
        if line.split()[0] != "lo:" and int(line.split()[1])
    ]:
        raise SystemExit("This network namespace is in use; run 'make validate'.")
    with tempfile.TemporaryDirectory() as name, subprocess.Popen(["unshare", "--net", "sleep", "7200"]) as holder:
        try:
            make_link(holder.pid, options.rate)
            validate(options.keep or Path(name), holder.pid, options.repeats)
        finally:
            holder.kill()


if __name__ == "__main__":
    main()
