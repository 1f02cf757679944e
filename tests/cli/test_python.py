"""The Python package, against the command and against formulas.

Each test starts Debian's Python, which has pandas, and which can be given the sanitizer's runtime."""
import csv
import json
import os
import re
import signal
import subprocess
import textwrap
import time
from pathlib import Path

from live import built_live
from support import REHEARSE, ROOT, ReplayTest, run, with_sanitizer

PYTHON = "/usr/bin/python3"
START = """import json, os, warnings, rehearse
warnings.simplefilter("ignore", rehearse.Note)
def show(value): print(json.dumps(value, default=rehearse.Record.to_dict), flush=True)
def failure(work, *operands, **keywords):
    try: work(*operands, **keywords)
    except rehearse.Error as error: return error
    raise AssertionError("it succeeded")
"""
ENDLESS = "halo:ranks=4096,steps=1000000"


class PythonTest(ReplayTest):
    def launch(self, code):
        (self.folder / "tmp").mkdir(exist_ok=True)
        environment = {
            **os.environ,
            "PYTHONPATH": str(ROOT / "python"),
            "REHEARSE_LIBRARY": str(Path(REHEARSE).with_name("librehearse.so.0")),
            "TMPDIR": str(self.folder / "tmp"),
            "MPLBACKEND": "agg",
        }
        # Matplotlib's C++ needs its runtime to be there when ASan starts.
        environment["LD_PRELOAD"] = "libstdc++.so.6"
        return [PYTHON, "-B", self.write("script.py", START + textwrap.dedent(code))], with_sanitizer(environment)

    def python(self, code):
        """Returns what the code gave to `show`. It must leave no temporary file."""
        command, environment = self.launch(code)
        done = run(command, self.folder, env=environment)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(list((self.folder / "tmp").iterdir()), [])
        self.printed = done
        return [json.loads(line) for line in done.stdout.splitlines() if line.startswith(("[", "{"))]

    def json_of(self, *arguments):
        return json.loads(self.rehearse(*arguments, "--json").stdout)

    def place_of(self, comment):
        lines = (self.folder / "script.py").read_text().splitlines()
        return [str(self.folder / "script.py"), 1 + [line.endswith(f"# {comment}") for line in lines].index(True)]


class Commands(PythonTest):
    def test_each_gives_the_commands_json(self):
        shown = self.python(
            """
            show(rehearse.replay("halo", platform="fat-tree:", set={"latency": 2e-6, "bandwidth": "x2"}, until=0.5,
                                 cfg={"network/TCP-gamma": 0}, ranks_per_host=2, critical_path=1, rules=None))
            show(rehearse.sweep("halo", vary={"latency": [1e-6, "2us"], "bandwidth": "x1..x2"}))
            show(rehearse.tolerance("halo", of="latency", slowdown=[1, 10]))
            show(rehearse.compare("bcast", "binomial", "chain", ranks=4, sizes=[8, "1MB"], platform="ideal:"))
            show(rehearse.platform("torus:", ranks=8, route=("n0", "n3"), set=["latency=x2", {"speed": 2e9}]))
            """
        )
        commands = [
            "replay halo --platform fat-tree: --set latency=2e-06 --set bandwidth=x2 --until 0.5 "
            "--cfg network/TCP-gamma:0 --ranks-per-host 2 --critical-path",
            "sweep halo --vary latency=1e-06,2us --vary bandwidth=x1..x2 -o out.csv",
            "tolerance halo --of latency --slowdown 1,10",
            "coll compare bcast binomial chain -n 4 --sizes 8,1MB --platform ideal:",
            "platform torus: -n 8 --route n0,n3 --set latency=x2 --set speed=2000000000",
        ]
        self.assertEqual(shown, [self.json_of(*command.split()) for command in commands])

    def test_every_option_of_the_help_is_a_keyword(self):
        names = ["replay", "run", "sweep", "tolerance", "compare", "platform"]
        texts, version = self.python(
            f"show([getattr(rehearse, n).__doc__ for n in {names}]); show([rehearse.__version__])"
        )
        for name, text in zip(names, texts):
            usage = self.rehearse(*["coll"] * (name == "compare"), name, "--help").stdout
            options = {option.replace("-", "_") for option in re.findall(r"(?m)^  (?:-\w, )?--([\w-]+)", usage)}
            self.assertEqual(options - set(re.findall(r"(?m)^ +(\w+)=", text)), {"help"})
        self.assertEqual(self.rehearse("--version").stdout.split()[1:], version)

    def test_a_live_run_and_a_sweep_of_it(self):
        heat = str(built_live("examples/heat.c"))
        self.write("input", "from a file\n")
        live, streams, ranks = self.python(
            f"""
            live = rehearse.run([{heat!r}, 64, 2], ranks=4, compute="none", record="heat.rtz")
            show(live)
            failed = failure(rehearse.run, ["sh", "-c", "cat; echo oh >&2; exit 3"], ranks=1, stdin="input")
            show([live.stdout, type(failed).__name__, failed.result.stdout, failed.result.stderr])
            scaling = rehearse.sweep([{heat!r}, 64, 2], vary={{"ranks": [1, 4]}}, compute="none")
            show([point.simulated_time for point in scaling.points])
            """
        )
        done = self.rehearse("run", "-n", 4, "--compute", "none", "--json=run.json", "--", heat, 64, 2)
        expected = json.loads((self.folder / "run.json").read_text())["simulated_time"]
        self.assertEqual((live["simulated_time"], ranks[1]), (expected, expected))
        self.assertEqual(streams, [done.stdout, "ProgramError", "from a file\n", "oh\n"])
        self.assert_close(self.time("heat.rtz"), expected)

    def test_errors_have_their_place(self):
        self.write("odd: name.trace", "rehearse-trace 1\nranks 2\n0 sned to=1\nend\n")
        self.write("bad.trace", "rehearse-trace 1\nranks 2\n0 sned to=1\nend\n")
        self.write("stuck.trace", "rehearse-trace 1\nranks 2\n\n0 recv from=1\n1 recv from=0\nend\n")
        shown = self.python(
            """
            for error in [
                failure(rehearse.replay, "bad.trace"),
                failure(rehearse.load, "odd: name.trace"),
                failure(rehearse.replay, "stuck.trace"),
                failure(rehearse.sweep, "stuck.trace", vary={"latency": [1e-6]}),
                failure(rehearse.replay, "halo", platform="absent.xml"),
                failure(rehearse.replay, "halo", ranks_per_host=0.5),
                failure(rehearse.compare, "bcast", ranks=0),
                failure(rehearse.run, "true", ranks=1, compute=False),
                failure(rehearse.replay, "halo", platfrom=None),
            ]:
                show([type(error).__name__, error.file, error.line, error.option])
            show([str(error), failure(rehearse.replay, "stuck.trace").result.stuck_count])
            """
        )
        expected = [
            ["InputError", "bad.trace", 3, None],
            ["InputError", str(self.folder / "odd: name.trace"), 3, None],
            ["ProgramError", "stuck.trace", 4, None],
            ["ProgramError", "stuck.trace", 4, None],
            ["InputError", "absent.xml", None, None],
            ["InputError", None, None, "ranks_per_host"],
            ["InputError", None, None, "ranks"],
            ["InputError", None, None, "compute"],
            ["InputError", None, None, None],
            ["unknown option 'platfrom'; did you mean 'platform'?", 2],
        ]
        self.assertEqual(shown, expected)

    def test_notes_are_warnings_at_the_users_line(self):
        (shown,) = self.python(
            """
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                rehearse.replay("lammps-melt")  # here
            show([[str(note.message), note.filename, note.lineno] for note in caught])
            """
        )
        self.assertTrue(shown)
        self.assertEqual(shown, [[note, *self.place_of("here")] for note in self.result("lammps-melt")["notes"]])


class Tables(PythonTest):
    def test_columns_are_numbers(self):
        self.own_trace("recv from=1", "")
        sweep, kinds, partial, others = self.python(
            """
            vary = {"latency": ["100ns", 2e-6], "bytes": "1kB..2kB", "routing": ["static"]}
            table = rehearse.sweep("halo:ranks=4", vary=vary, output="out.csv").to_pandas()
            show(table.to_dict("list"))
            show([name for name in table if table[name].dtype.kind not in "if"])
            error = failure(rehearse.sweep, "run.trace", vary={"latency": [5e-6]}, output="out.csv")
            show(error.result.to_pandas()[["latency", "limit", "error"]].values.tolist())
            tables = [rehearse.tolerance("halo", slowdown=5), rehearse.compare("bcast", "chain", ranks=2, sizes=8),
                      rehearse.replay("halo").analysis.busiest_links]
            show([{name: kind.kind for name, kind in table.to_pandas().dtypes.items()} for table in tables])
            """
        )
        self.assertEqual((sweep["latency"], sweep["bytes"]), ([1e-7, 1e-7, 2e-6, 2e-6], [1000, 2000] * 2))
        self.assertEqual(sweep["total_bytes"][1], self.result("halo:ranks=4,bytes=2kB")["bytes"])
        with open(self.folder / "out.csv") as table:
            self.assertEqual(sweep["simulated_time"], [float(row["simulated_time"]) for row in csv.DictReader(table)])
        self.assertEqual(kinds, ["routing", "limit", "error"])
        self.assertRegex(str(partial), r"^\[\[5e-06, None, 'deadlock: [^]]*\]\]$")
        self.assertEqual(others[0], {"of": "O", "slowdown": "f", "factor": "f", "route_value": "f"})
        self.assertEqual(others[1], {"bytes": "i", "chain": "f", "fastest": "O"})
        self.assertEqual((others[2]["bytes"], others[2]["load"]), ("f", "f"))

    def test_the_values_of_vary_arrive_whole(self):
        jobs, noises, left_out = self.python(
            """
            def values(**vary):
                points = rehearse.sweep("halo:ranks=2", vary=vary).points
                show([point["values"][key] for point in points for key in vary])
            values(job=[{"trace": "halo", "start": 0}, {"trace": "halo", "start": "1ms"}])
            values(noise=[{"every": "1ms", "length": "1us"}, {"hosts": [0, 1], "every": "2ms", "length": "1us"}])
            values(noise=[None, {"every": "1ms", "length": "1us", "hosts": None}])
            """
        )
        self.assertEqual(jobs, ["trace=halo,start=0", "trace=halo,start=1ms"])
        self.assertEqual(noises, ["every=1ms,length=1us", "hosts=0,1,every=2ms,length=1us"])
        self.assertEqual(left_out, ["none", "every=1ms,length=1us"])


class LoadedTraces(PythonTest):
    def test_replays_need_no_file_and_leave_each_other_alone(self):
        self.rehearse("convert", ROOT / "traces/lammps-melt.rtz", "run.rtz")
        path = self.folder / "run.rtz"
        changes = [["compute=x0.5"], ["latency=x9"], []]
        expected = [self.result(path, *(f"--set={change}" for change in each)) for each in changes]
        self.rehearse("sweep", path, "--vary=latency=x9", "-o", "out.csv")
        self.write("below/hosts", "n3\nn2\nn1\nn0\n")
        *shown, notes, ending = self.python(
            f"""
            import concurrent.futures, multiprocessing
            with concurrent.futures.ThreadPoolExecutor(1) as pool:
                trace = pool.submit(rehearse.load, "run.rtz").result()
            os.remove("run.rtz")
            def predict(change): return rehearse.replay(trace, set=change)
            show([predict(change) for change in {changes}])
            with concurrent.futures.ThreadPoolExecutor(3) as pool:
                show(list(pool.map(predict, {changes})))
            with multiprocessing.get_context("fork").Pool(2) as pool:
                show(pool.map(predict, {changes}))
            if os.fork() == 0:
                trace.close()
                os._exit(0)
            os.wait()
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always")
                rehearse.sweep(trace, vary={{"latency": "x9"}}, output="out.csv")
            show([str(note.message) for note in caught])
            os.chdir("below")
            times = [rehearse.tolerance(trace, of="latency", slowdown=5, hostfile="hosts").simulated_time]
            refusals = [failure(rehearse.load, "halo", platform="torus:").option, str(failure(rehearse.run, trace))]
            trace.close()
            show([*times, *refusals, str(failure(rehearse.replay, trace))])
            """
        )
        self.assertEqual(shown, [expected] * 3)
        self.assertIn("1 of 1 points were kept from an earlier sweep", notes)
        self.assertEqual(ending[:2], [expected[2]["simulated_time"], "platform"])
        self.assertRegex(str(ending[2:]), "serves replay, sweep and tolerance.*has been closed")

    def test_options_of_reading_hold_whenever_they_are_given(self):
        path = ROOT / "traces/halo.txt"
        shown = self.python(
            """
            show(rehearse.replay(rehearse.load("halo", ti_syntax="new")))
            show([str(failure(rehearse.replay, rehearse.load("halo"), ti_syntax="old"))])
            """
        )
        refusal = self.json_of("replay", path, "--ti-syntax=old")["error"]
        self.assertEqual(shown, [self.result(path, "--ti-syntax=new"), [refusal]])

    def test_a_loaded_pattern_can_still_vary(self):
        (shown,) = self.python('show(rehearse.sweep(rehearse.load("halo:ranks=2"), vary={"ranks": [4, 9]}).points)')
        self.assertEqual([point["simulated_time"] for point in shown], [self.time(f"halo:ranks={n}") for n in (4, 9)])

    def test_it_serves_as_the_first_job(self):
        (times,) = self.python(
            """
            builder = rehearse.TraceBuilder(ranks=2)
            builder.all.compute(2)
            with rehearse.load(builder) as trace:
                points = rehearse.sweep(trace, job="halo", vary={"job1:start": [1]}).points
                show([rehearse.replay(trace, job="halo").simulated_time, points[0].simulated_time])
            """
        )
        self.assertEqual(times, [2, 3])


class BuiltTraces(PythonTest):
    def test_random_chains_take_the_time_of_their_formula(self):
        shown = self.python(
            """
            import random
            for seed in range(5):
                draw = random.Random(seed)
                trace = rehearse.TraceBuilder(ranks=draw.randint(2, 6))
                latency, bandwidth, seconds = draw.uniform(1e-6, 1e-4), draw.uniform(1e8, 1e10), 0
                for rank in range(trace.ranks - 1):
                    work, size = draw.uniform(1e-5, 1e-2), draw.randint(1, 10**7)
                    trace[rank].compute(work)
                    trace[rank].send(to=rank + 1, bytes=size)
                    trace[rank + 1].recv(from_=rank)
                    seconds += work + latency + size / bandwidth
                show([seconds, rehearse.replay(trace, platform=f"ideal:lat={latency},bw={bandwidth}").simulated_time])
            """
        )
        self.assertEqual(len(shown), 5)
        for expected, predicted in shown:
            self.assert_close(predicted, expected)

    def test_it_writes_the_text_form_and_names_pythons_lines(self):
        name = 'a "b" #c\\\nend'
        built, bad, stuck = self.python(
            f"""
            trace = rehearse.TraceBuilder(4)
            trace.define("comm", "evens", ranks=[0, 2])
            trace.all.enter({name!r})
            trace[::2].allreduce(bytes="1kB", comm="evens", in_place=True, noncommutative=False)
            trace[4:].barrier()
            trace[1, 3].stream(1).sleep(1)
            trace.all.leave({name!r})
            trace.save("built.trace")
            show(rehearse.replay(trace))
            trace[0].recv(from_=1)  # stuck
            loaded = rehearse.load(trace)
            trace[0].send(to=9, bytes=1)  # bad
            for error in failure(rehearse.replay, trace), failure(rehearse.replay, loaded):
                show([error.file, error.line])
            """
        )
        self.assertEqual((built["simulated_time"], built["regions"][0]["name"]), (1, name))
        self.assertEqual({**built, "trace": "built.trace"}, self.result("built.trace"))
        self.assertIn("\n0,2 allreduce bytes=1kB comm=evens in_place\n", (self.folder / "built.trace").read_text())
        self.assertEqual([bad, stuck], [self.place_of("bad"), self.place_of("stuck")])


def has_processes(group):
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, own_group = path.read_text().rpartition(")")[2].split()[:3]
        except OSError:
            continue
        if int(own_group) == group and state != "Z":
            return True
    return False


class LongWork(PythonTest):
    def started(self, code):
        command, environment = self.launch(code)
        process = subprocess.Popen(
            command, cwd=self.folder, env=environment, stdout=subprocess.PIPE, text=True, start_new_session=True
        )
        self.addCleanup(process.stdout.close)
        return process

    def assert_all_end(self, process):
        process.wait(60)
        deadline = time.monotonic() + 60
        while has_processes(process.pid) and time.monotonic() < deadline:
            time.sleep(0.01)
        if has_processes(process.pid):
            os.killpg(process.pid, signal.SIGKILL)
            self.fail("a process was left behind")

    def test_ctrl_c_stops_the_work_and_spares_a_loaded_trace(self):
        process = self.started(
            f"""
            trace = rehearse.load("{ENDLESS}")
            for work in [
                lambda **more: rehearse.replay(trace, **more),
                lambda **more: rehearse.sweep("{ENDLESS}", vary={{"latency": "x1,x2"}}, **more),
                lambda **more: rehearse.run(["sh", "-c", "while :; do :; done"], ranks=1, **more),
            ] * 2:
                first = [True]
                try:
                    work(progress=lambda phase, fraction: first and first.pop() and show([]))
                except KeyboardInterrupt:
                    continue
                raise AssertionError("it ended")
            show([rehearse.replay(trace, until=1e-6).simulated_time, os.listdir("tmp")])
            """
        )
        # A terminal signals the whole group, and an editor may signal Python alone.
        for send in [os.killpg] * 3 + [os.kill] * 3:
            self.assertEqual(process.stdout.readline(), "[]\n")
            send(process.pid, signal.SIGINT)
        self.assertEqual(json.loads(process.stdout.readline()), [1e-6, []])
        self.assert_all_end(process)

    def test_the_work_ends_with_a_python_that_is_killed(self):
        code = f'rehearse.replay(rehearse.load("{ENDLESS}"), progress=lambda *_: os.kill(os.getpid(), 9))'
        process = self.started(code)
        self.assert_all_end(process)
        self.assertEqual(process.returncode, -9)

    def test_progress_has_a_phase_and_a_fraction(self):
        (shown,) = self.python(
            f"""
            from rehearse import _progress
            _progress.SECONDS_BEFORE_SHOWING = 0
            bar = _progress.Bar()
            def watch(phase, fraction):
                if fraction is not None:
                    show([phase, 0 <= fraction < 1])
                    bar(phase, 0.5)
                    raise SystemExit
            rehearse.replay("{ENDLESS}", progress=watch)
            """
        )
        self.assertEqual(shown, ["replaying", True])
        self.assertRegex(self.printed.stderr, r"replaying \[#{15} {15}\]  50% \d+ s")


class Notebooks(PythonTest):
    def test_a_result_shows_the_commands_report(self):
        trace = self.own_trace("compute 1ms; enter <b>; leave <b>")
        self.rehearse("replay", trace, "--report", "expected.html")
        (page, frame, stale), has_pages = self.python(
            """
            import sys
            first, second = rehearse.replay("run.trace"), rehearse.replay("run.trace")
            pages = [first.to_html(), first._repr_html_()]
            open("run.trace", "w").write("rehearse-trace 1\\nranks 1\\n0 compute 2ms\\nend\\n")
            show([*pages, second._repr_html_()])
            results = [rehearse.platform("torus:"), rehearse.compare("bcast", ranks=2, sizes=8, report=True)]
            sys.modules["ipykernel"] = sys
            results += [rehearse.sweep("halo", vary={"latency": "x1,x2"}, progress=False)]
            show([result._repr_html_().startswith("<iframe") for result in results])
            """
        )
        self.assertEqual(page, (self.folder / "expected.html").read_text())
        self.assertRegex(frame, r'\A<iframe [^<>]*srcdoc="[^<>"]+"></iframe>\Z')
        self.assertRegex(stale, r"(?s)\A<pre>Predicted time: 1 ms.*&lt;b&gt;")
        self.assertEqual(has_pages, [True] * 3)

    def test_the_example_reaches_its_decision(self):
        cells = json.loads((ROOT / "examples/network_study.ipynb").read_text())["cells"]
        code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
        (curves,) = self.python(
            f"{code}\nfigure.savefig('plot.svg')\nshow([len(line.get_xdata()) for line in axes.lines])"
        )
        seconds = self.time("lammps-melt", "--platform=gigabit-ethernet", "--set=bandwidth=x10", "--set=latency=x0.1")
        self.assertIn(f"Buy 10G, low latency: {seconds:.3f} s in place of 1.063 s.", self.printed.stdout)
        self.assertEqual(curves[:3], [8] * 3)

    def test_the_manuals_examples_run(self):
        """A line may end in a comment, `gives` and the start of its value. SciPy's example needs SciPy."""
        blocks = re.findall(r"```python\n([^`]*)```", (ROOT / "docs/python.md").read_text())
        has_scipy = run([PYTHON, "-c", "import scipy"], self.folder).returncode == 0
        code = "".join(block for block in blocks if has_scipy or "scipy" not in block)
        (self.folder / "heat").symlink_to(built_live("examples/heat.c"))
        shown = self.python(re.sub(r"(?m)^( *)(.*?) +# gives (.*)", r"\1show([str(\2), '\3'])", code))
        self.assertGreater(len(shown), 3)
        for value, start in shown:
            self.assertEqual(value[: len(start)], start)
