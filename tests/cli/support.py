"""Runs rehearse and smpirun on files in a scratch folder."""
import csv
import json
import os
import re
import resource
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
REHEARSE = os.environ.get("REHEARSE", str(ROOT / "rehearse"))
SHARED = ROOT.parent / "shared"
# The folder examples/platforms of SimGrid's sources, for the tests that repeat its examples.
SIMGRID_EXAMPLES = os.environ.get("REHEARSE_SIMGRID_PLATFORMS")
os.environ["REHEARSE_CHECK_INVARIANTS"] = "1"
# A shell starts background jobs with Ctrl-C ignored, and the programs that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
IS_SANITIZED = "REHEARSE_SANITIZER_RUNTIME" in os.environ
SIMGRID = tuple(map(int, subprocess.check_output(["pkg-config", "--modversion", "simgrid"], text=True).split(".")))
WITH_DAMAGED_OTF2 = {**os.environ, "LSAN_OPTIONS": f"suppressions='{ROOT}/tests/cli/damaged_otf2.supp'"}
BACK_ENDS = ("flow", "simgrid")
PROLOGUE = '<?xml version="1.0"?>\n<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">\n'

# With these settings a message of n bytes takes latency + (n + 16) / bandwidth.
PLAIN_MODEL = {
    "smpi/bw-factor": "0:1",
    "smpi/lat-factor": "0:1",
    "network/TCP-gamma": "0",
    "network/crosstraffic": "no",
}


def platform_xml(body, config=None):
    # smpirun 4.0 crashes on a shaped cluster that is in no zone.
    if SIMGRID >= (4,) and re.fullmatch(r"<cluster [^>]*topology=[^>]*/>", body):
        body = f'<zone id="world" routing="Full">{body}</zone>'
    props = "".join(f'<prop id="{key}" value="{value}"/>' for key, value in (config or {}).items())
    config_line = f"<config>{props}</config>" if props else ""
    return f'{PROLOGUE}<platform version="4.1">{config_line}\n{body}\n</platform>\n'


def for_this_smpirun(config):
    """smpirun 4 charges an empty message no overhead, where 3.32 and Rehearse use a table's first row."""
    if SIMGRID < (4,):
        return config
    tables = {"smpi/os", "smpi/ois", "smpi/or"}
    return {key: f"0:0:0;1{value[1:]}" if key in tables else value for key, value in config.items()}


def cluster(hosts, **attributes):
    attributes = {"speed": "1Gf", "bw": "1GBps", "lat": "5us", **attributes}
    text = " ".join(f'{name}="{value}"' for name, value in attributes.items())
    return f'<cluster id="c" prefix="n" suffix="" radical="0-{hosts - 1}" {text}/>'


def as_simgrid_sees(xml):
    """The platform without the properties that only our own models know: its node, ports, routing and shape."""
    return re.sub(r'<prop id="rehearse/(?!envelope|in-order|gap)[^>]*/>', "", xml)


def notes_but_omissions(result):
    """A bare platform gets a note on the costs that it leaves out, which test_nodes.py covers."""
    return [note for note in result["notes"] if not note.startswith("the platform leaves out")]


def trace_text(*ranks):
    """One file from each rank's actions, which are given as a list or joined by ';'."""
    lines = []
    for rank, actions in enumerate(ranks):
        actions = actions.split(";") if isinstance(actions, str) else actions
        lines += [f"{rank} {action.strip()}" for action in ["init", *actions, "finalize"] if action.strip()]
    return "\n".join(lines) + "\n"


def with_sanitizer(environment):
    """Our libraries need ASan's runtime first in each process. `run` and `record` add theirs behind it."""
    if not IS_SANITIZED:
        return environment
    libraries = [os.environ["REHEARSE_SANITIZER_RUNTIME"], *environment.get("LD_PRELOAD", "").split()]
    return {**environment, "LD_PRELOAD": ":".join(libraries)}


def run(command, cwd, limits=None, **options):
    def apply_limits():
        for limit, value in (limits or {}).items():
            # ASan reserves terabytes of addresses, so it gets a cap on each allocation instead.
            if not (IS_SANITIZED and limit in (resource.RLIMIT_AS, resource.RLIMIT_DATA)):
                resource.setrlimit(limit, (value, value))

    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 300, **options}
    command = [str(word) for word in command]
    if IS_SANITIZED and resource.RLIMIT_AS in (limits or {}):
        environment = options.get("env", os.environ)
        largest = f"max_allocation_size_mb={limits[resource.RLIMIT_AS] >> 20}"
        options["env"] = {**environment, "ASAN_OPTIONS": f"{environment['ASAN_OPTIONS']}:{largest}"}
    if {(REHEARSE, "run"), (REHEARSE, "record")} & set(zip(command, command[1:])):
        options["env"] = with_sanitizer(options.get("env", os.environ))
    # Without preexec_fn, Python need not copy its own page tables for each child.
    return subprocess.run(command, cwd=cwd, text=True, preexec_fn=apply_limits if limits else None, **options)


class SmpiFailed(AssertionError):
    pass


class ReplayTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="rehearse-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def trace(self, *ranks):
        return self.write("trace.txt", trace_text(*ranks))

    def own_trace(self, *ranks, header=""):
        """A trace in our text form. The header's lines, and each rank's actions, are joined by ';'."""
        lines = ["rehearse-trace 1", f"ranks {len(ranks)}", *header.split(";")]
        for rank, actions in enumerate(ranks):
            lines += [f"{rank} {action.strip()}" for action in actions.split(";") if action.strip()]
        return self.write("run.trace", "".join(f"{line.strip()}\n" for line in [*lines, "end"] if line.strip()))

    def indexed_trace(self, ranks):
        for rank, actions in enumerate(ranks):
            lines = ["init", *actions, "finalize"]
            self.write(f"ranks/{rank}.txt", "".join(f"{rank} {line}\n" for line in lines))
        return self.write("index.txt", "".join(f"ranks/{rank}.txt\n" for rank in range(len(ranks))))

    def rows(self, name):
        return list(csv.DictReader((self.folder / name).read_text().splitlines()))

    def platform(self, body, config=None):
        return self.write("platform.xml", platform_xml(body, config))

    def rehearse(self, *arguments, cwd=None, **options):
        return run([REHEARSE, *arguments], cwd or self.folder, **options)

    def result(self, *arguments, **options):
        done = self.rehearse("replay", *arguments, "--json", **options)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def measured_result(self, *arguments):
        """The result, and the peak of resident memory in bytes."""
        if IS_SANITIZED:
            self.skipTest("ASan has its own use of memory")
        done = run(["/usr/bin/time", "-f", "%M", REHEARSE, "replay", *arguments, "--json"], self.folder)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout), int(done.stderr.split()[-1]) * 1024

    def time(self, *arguments, **options):
        return self.result(*arguments, **options)["simulated_time"]

    def assert_close(self, actual, expected, tolerance=1e-6):
        self.assertAlmostEqual(actual, expected, delta=tolerance * expected)

    def assert_time(self, expected, *arguments, tolerance=1e-6):
        for network in BACK_ENDS:
            with self.subTest(network=network):
                self.assert_close(self.time(*arguments, "--network", network), expected, tolerance)

    def assert_noted(self, pattern, *arguments):
        result = self.result(*arguments)
        self.assertRegex("\n".join(result["notes"]), pattern)
        return result

    def assert_fails(self, status, pattern, *arguments, **options):
        done = self.rehearse("replay", *arguments, **options)
        self.assertEqual((done.returncode, done.stdout), (status, ""), done.stderr)
        self.assertRegex(done.stderr, pattern)
        return done.stderr

    def smpirun(self, ranks, platform, hostfile, *arguments):
        command = ["smpirun", "-np", ranks, "-platform", platform, "-hostfile", hostfile, *arguments]
        done = run(command, self.folder)
        if done.returncode != 0 or "Deadlock detected" in done.stderr:
            raise SmpiFailed(done.stderr[-2000:])
        return done

    def smpi_time(self, ranks, trace, platform, hostfile, *flags):
        # The message has six decimals; the log's own clock has as many as we ask for.
        precise = "--log=smpi_replay.fmt:%.15r%e%m%n"
        done = self.smpirun(ranks, platform, hostfile, "-replay", trace, precise, *flags)
        return float(re.search(r"([0-9.]+) Simulation time", done.stderr)[1])
