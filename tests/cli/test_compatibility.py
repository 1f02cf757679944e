"""What scripts and programs may rely on. The lists in tests/data/released only ever grow.

`python3 test_compatibility.py` adds today's names to them, for a release."""
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from live import built_live
from support import REHEARSE, ROOT, run

RELEASED = ROOT / "tests/data/released"
COMMANDS = "replay run record sweep tolerance platform calibrate info convert diff mark".split()
COMMANDS += [f"coll {name}" for name in ("list", "check", "explain", "compare", "explore", "tune")]
# The help shows these under another name.
RENAMED = {"coll compare --csv"}
LIBRARIES = ["rehearse", "librehearse.so", "librehearse-mpi.so", "librehearse-malloc.so"]


def output_of(*arguments):
    with tempfile.TemporaryDirectory() as folder:
        done = run([REHEARSE, *arguments], folder)
        assert done.returncode == 0, done.stderr
        written = Path(folder, "out.json")
        return written.read_text() if written.exists() else done.stdout


def options():
    for command in COMMANDS:
        for line in re.findall(r"(?m)^  (-\S+(?: --\S+)?)", output_of(*command.split(), "--help")):
            yield from (f"{command} {option}" for option in re.findall(r"--?[a-z][a-z-]*", line))
    for entry in json.loads(output_of("coll", "list", "--json"))["algorithms"]:
        yield from (f"replay --coll={collective}={entry['name']}" for collective in entry["collectives"])


def fields_in(value, path):
    if isinstance(value, dict):
        for key, member in value.items():
            yield from fields_in(member, f"{path}.{key}")
    elif isinstance(value, list):
        for member in value:
            yield from fields_in(member, f"{path}[]")
    elif value is not None:
        yield f"{path} {'number' if type(value) in (int, float) else type(value).__name__}"


def fields():
    sample = ROOT / "tests/data/version-1.trace"
    for name, arguments in {
        "replay": [sample, "--critical-path", "--json"],
        "run": ["-n", 2, "--json=out.json", "--", built_live("examples/ping_pong.c")],
        "sweep": [sample, "--vary=latency=x1,x2", "-o", "out.csv", "--json"],
        "tolerance": [sample, "--json"],
        "platform": ["fat-tree:", "--json"],
        "info": [sample, "--json"],
        "coll list": ["--json"],
        "coll explain": ["allreduce", "ring", "-n", 3, "--json"],
        "coll compare": ["bcast", "-n", 4, "--json"],
    }.items():
        yield from fields_in(json.loads(output_of(*name.split(), *arguments)), f"{name} ")
    disturbed = ["--noise=every=3ms,length=1ms", "--at=1ms:speed=x2", "--at=2ms:latency=x2", "--set=watts=1:2"]
    machine = "--platform=fat-tree:hosts=4,cores=4,overhead=1us,storage-bw=1GBps"
    for arguments in (
        [RELEASED / "version-2.rtz", machine, *disturbed, "--critical-path", "--repeat=2"],
        [RELEASED / "version-2-graph.rtz"],
        ["shift:ranks=2", "--job=shift:ranks=2,bytes=8,repeat=yes", "--platform=cluster:backbone-bw=1GBps"],
    ):
        yield from fields_in(json.loads(output_of("replay", *arguments, "--json")), "replay ")
        with tempfile.NamedTemporaryFile(suffix=".json") as result:
            output_of("replay", *arguments, f"--json={result.name}")
            yield from fields_in(json.loads(output_of("diff", result.name, result.name, "--json")), "diff ")


def symbols():
    for library in LIBRARIES:
        table = subprocess.check_output(["nm", "-D", "--defined-only", Path(REHEARSE).with_name(library)], text=True)
        names = {line.split()[-1].partition("@")[0] for line in table.splitlines()}
        # The other spellings of a Fortran name, and the profiling names, follow from these.
        kept = r"rh_\w+|rehearse_(?!abi_)\w+|smpi_\w+|MPI_[A-Z][a-z]\w*|mpi_\w*[^_]_|[a-z]+"
        yield from (f"{library} {name}" for name in names if re.fullmatch(kept, name))


def python_names():
    """The package's functions and classes, with their parameters and their public members."""
    code = """import inspect, rehearse
def show(path, value):
    print(path)
    for name in inspect.signature(value).parameters if inspect.isfunction(value) else ():
        print(f"{path}({name})" if name != "self" else path)
for name in rehearse.__all__:
    show(name, value := getattr(rehearse, name))
    for member in vars(value) if inspect.isclass(value) else ():
        if not member.startswith("_"):
            show(f"{name}.{member}", getattr(value, member))"""
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "python")}
    return subprocess.check_output([sys.executable, "-B", "-c", code], env=environment, text=True).split()


LISTS = {"python.txt": python_names, "options.txt": options, "fields.txt": fields, "symbols.txt": symbols}


def released(name):
    return set((RELEASED / name).read_text().splitlines())


class Released(unittest.TestCase):
    def test_nothing_is_gone(self):
        for name, today in LISTS.items():
            with self.subTest(name):
                self.assertGreater(len(released(name)), 50)
                self.assertEqual(released(name) - set(today()) - RENAMED, set())

    def test_each_option_is_still_taken(self):
        for line in released("options.txt"):
            if "=" not in line:
                self.assertNotIn("unknown option", run([REHEARSE, *line.split()], "/").stderr, line)
        self.assertIn("unknown option", run([REHEARSE, "replay", "--never-released"], "/").stderr)


if __name__ == "__main__":
    for list_name, names_today in LISTS.items():
        (RELEASED / list_name).write_text(
            "".join(f"{line}\n" for line in sorted(released(list_name) | {*names_today()}))
        )
