"""Features that were built apart, used together.

REHEARSE_COMBINATIONS=N draws N seeded combinations, and REHEARSE_COMBINATIONS=FIRST-LAST draws those."""
import json
import os
import random
import re
import shlex
import unittest

from fabric_files import ibnetdiscover, two_levels
from live import LiveTest, built_live
from real_mpi import RecordTest, built, launcher
from schedules import ALLREDUCE, COLLECTIVE, COMPUTE, chakra_file, node, schedule_text
from support import REHEARSE, ROOT, ReplayTest, run
from test_python import PythonTest

*FIRST, LAST = map(int, os.environ.get("REHEARSE_COMBINATIONS", "80").split("-"))
DRAWS = range(FIRST[0] if FIRST else 1, LAST + 1)
FABRICS = ROOT / "tests/data/fabrics"
IN_STEP = ("--noise", "every=10ms,length=1ms,in-step=yes")

# In every trace, each rank gets SIZE bytes to a rank that is two away. No host holds more than two ranks.
RANKS, SIZE, BANDWIDTH = 4, 400_000, 1e9
LOGGOPS = "loggops:G=1ns"
ROUTINGS = ("static", "ecmp", "valiant", "adaptive", "spray")
# With the number of cables that a host has.
PLATFORMS = {
    **{f"{shape}:hosts=16,routing={routing}": 1 for shape in ("fat-tree", "dragonfly+") for routing in ROUTINGS},
    "torus:dims=4x4,routing=adaptive": 4,
    "hyperx:hosts=16,routing=valiant": 1,
    "rail:hosts=8,cores=2,nics=2": 2,
    "cluster:hosts=8,cores=2,mem-bw=5GBps,overhead=1us,eager=4kB,reduce=2GBps": 1,
    "cluster:hosts=16": 1,
    str(FABRICS / "tree.conf"): 1,
    str(FABRICS / "blocks.conf"): 1,
    "ibnetdiscover.txt": 1,
}
# What cannot go together, each by the words that the message must have.
CONFLICTS = (
    ("--job", "loggops:"),
    ("--job", "--only"),
    ("--precision", "loggops:"),
    ("--at", "bandwidth", "loggops:"),
    ("--at", "latency", "loggops:"),
    ("--job", "--network simgrid"),
    ("--at", "--network simgrid"),
    ("--network", "simgrid", "loggops:"),
    ("threads.trace", "storage-bw", "--network simgrid"),
)


def peer(rank):
    return (rank + 2) % RANKS


class Drawn(ReplayTest):
    def text_trace(self, name, header, actions):
        lines = [line for rank in range(RANKS) for line in (f"{rank} enter main", *actions(rank), f"{rank} leave main")]
        return self.write(name, "\n".join(["rehearse-trace 2", f"ranks {RANKS}", *header, *lines, "end\n"]))

    def threads_and_files(self, rank):
        yield from (f"{rank} compute {rank + 1}00us", f"{rank} file_open", f"{rank} mark 1")
        yield f"{rank}/1 after stream=0 mark=1"
        yield f"{rank}/1 compute 150us"
        yield f"{rank}/1 sendrecv to={peer(rank)} from={peer(rank)} bytes={SIZE}"
        yield from (f"{rank} file_write bytes=100kB", f"{rank} compute 200us", f"{rank} after stream=1")
        yield from (f"{rank} file_close", f"{rank} barrier")

    def windows(self, rank):
        put = f"put win=w to={peer(rank)} bytes={SIZE}"
        actions = ("win_allocate win=w bytes=1MB", "win_fence win=w", f"compute {rank + 1}00us", put, "win_fence win=w")
        return (f"{rank} {action}" for action in (*actions, "allreduce bytes=8kB", "win_free win=w"))

    def setUp(self):
        super().setUp()
        block = (
            "a: calc {0}00000; b: send {1}b to {2} tag 1; b requires a; c: recv {1}b from {2} tag 1;"
            "d: calc 300000 cpu 1; e: calc 50000; e requires c; e requires d"
        )
        nodes = (
            node(1, COMPUTE, microseconds=200, is_cpu_op=True),
            node(2, COLLECTIVE, [1], comm_type=ALLREDUCE, comm_size=SIZE),
            node(3, COMPUTE, [1], microseconds=300, is_cpu_op=False),
            node(4, COMPUTE, [2, 3], microseconds=50, is_cpu_op=True),
        )
        for rank in range(RANKS):
            self.write(f"chakra/step.{rank}.et", chakra_file(*nodes))
        self.traces = (
            f"shift:ranks={RANKS},distance=2,bytes={SIZE},compute=200us",
            self.text_trace("threads.trace", [], self.threads_and_files),
            self.text_trace("windows.trace", ["window w"], self.windows),
            self.write("a.goal", schedule_text(*(block.format(rank + 1, SIZE, peer(rank)) for rank in range(RANKS)))),
            "chakra",
        )
        self.write("ibnetdiscover.txt", ibnetdiscover(two_levels(4, 3, 2)))
        self.write("noise.txt", "period 1ms\n100us 20us\n500us 150us\n")

    def draw(self, seed):
        """The arguments, and the time that the first job's bytes need at the least."""
        draw = random.Random(seed)
        trace = draw.choice(self.traces)
        platform = LOGGOPS if draw.random() < 0.15 else draw.choice(list(PLATFORMS))
        arguments = [trace, "--platform", platform, "--seed", seed, "--set", "storage-bw=2GBps"]
        arguments += ["--set", f"bandwidth={BANDWIDTH}"] * (platform != LOGGOPS)

        def maybe(chance, option, *values):
            arguments.extend([option, draw.choice(values)] * (draw.random() < chance))

        maybe(0.4, "--job", *(trace + keys for trace in self.traces for keys in ("", ",start=300us")))
        if "--job" in arguments:
            maybe(0.3, "--job", "incast:ranks=2,bytes=50kB,repeat=yes")
            maybe(0.5, "--allot", "scattered", "random")
        for _ in range(2):
            maybe(0.3, "--noise", "every=170us,length=30us", "noise.txt", "noise.txt,hosts=0-1,in-step=yes")
            maybe(0.25, "--at", "350us:bandwidth=x0.3", "0:latency=x5", "150us:speed=x0.5", "450us:speed=x3")
        maybe(0.4, "--set", "watts=100:300")
        maybe(0.15, "--waiting", "sleep")
        maybe(0.2, "--set", "speed-spread=10%", "clock=x0.8")
        maybe(0.15, "--until", "250us", "600us", "1s")
        maybe(0.3 if trace.endswith(".trace") else 0, "--only", "main")
        maybe(0.4, "--rules", "nccl", "nccl", "openmpi", "smpi")
        maybe(0.15, "--precision", "1%")
        maybe(0.1, "--repeat", 2, 3)
        maybe(0.4, "--timeline", "t.otf2", "t.otf2", "t.json")
        maybe(0.15, "--report", "r.html")
        maybe(0.3 if platform in (LOGGOPS, "cluster:hosts=16") else 0, "--network", "simgrid")
        return list(map(str, arguments)), 0.98 * SIZE / (BANDWIDTH * PLATFORMS.get(platform, 1))

    def assert_sound(self, result, least):
        time = result["simulated_time"]
        if time is None:
            return
        self.assert_close(sum(result["analysis"]["critical_path"].values()), time)
        self.assertGreaterEqual(min(result["analysis"]["critical_path"].values()), -1e-12)
        if not result["incomplete"]:
            self.assertGreaterEqual(time, least)

    def check(self, arguments, least):
        done = self.rehearse("replay", *arguments, "--json")
        command = " ".join(arguments)
        conflicts = [words for words in CONFLICTS if all(re.search(f"{word}(?!=1000)", command) for word in words)]
        if conflicts:
            self.assertEqual(done.returncode, 2, done.stderr)
            told = done.stderr.replace("SimGrid's network", "--network simgrid")
            self.assertTrue(any(all(word in told for word in words) for words in conflicts), done.stderr)
            return
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual([line for line in done.stderr.splitlines() if not line.startswith("note: ")], [])
        result = json.loads(done.stdout)
        self.assertEqual(self.result(*arguments), result)
        for job in result.get("jobs", [result]):
            self.assert_sound(job, 0 if job.get("repeats") else least)
        if result["energy"] is not None and "clock=x0.8" not in arguments:
            watts = result["energy"] / result["whole_time"] / result["hosts_used"]
            self.assertTrue(100 * (1 - 1e-9) <= watts <= 300 * (1 + 1e-9), watts)
        if "r.html" in arguments:
            self.assertNotIn("(null)", (self.folder / "r.html").read_text())
        if "t.otf2" in arguments:
            started = [job["name"] for job in result.get("jobs", []) if job["start"] is not None]
            for archive in [f"t.{name}.otf2" for name in started] or ["t.otf2"]:
                printed = run(["otf2-print", "-Werror", "--silent", archive], self.folder)
                self.assertEqual((printed.returncode, printed.stderr), (0, ""))

    def test_each_runs_soundly_or_is_refused_by_name(self):
        for seed in DRAWS:
            arguments, least = self.draw(seed)
            with self.subTest(seed=seed, command=shlex.join(arguments)):
                self.check(arguments, least)


class UnderLogGops(ReplayTest):
    """A message of 1,001 bytes: 10 ms at each end, 5 ms between them, and 4 ms for its bytes at the receiver."""

    PLATFORM = ("--platform", "loggops:L=5ms,o=10ms,g=0,G=4us,O=0")

    def messages(self):
        yield self.write("m.goal", schedule_text("a: send 1001b to 1 tag 0", "a: recv 1001b from 0 tag 0"))
        yield self.own_trace("send to=1 bytes=1001", "recv from=0 bytes=1001")

    def test_noise_interrupts_all_that_holds_a_cpu(self):
        # The sender meets the detour at 9 ms, and the receiver those at 19 and 29 ms.
        for trace in self.messages():
            self.assert_close(self.time(trace, *self.PLATFORM), 0.029)
            result = self.result(trace, *self.PLATFORM, *IN_STEP)
            self.assert_close(result["simulated_time"], 0.032)
            self.assert_close(result["analysis"]["critical_path"]["noise"], 0.003)

    def test_a_hosts_speed_leaves_the_parameters_alone(self):
        for trace in self.messages():
            for change in ("--set=speed=x0.5", "--at=0:speed=x0.5", "--at=17ms:speed=x4"):
                self.assert_close(self.time(trace, *self.PLATFORM, change), 0.029)

    def test_the_energy_of_overheads(self):
        trace = next(self.messages())
        self.assert_close(self.result(trace, *self.PLATFORM, "--set=watts=0:100")["energy"], 100 * (0.010 + 0.029))
        self.assert_noted("energy is a lower bound", trace, *self.PLATFORM, "--set=watts=0:100", "--waiting=sleep")


class Graphs(ReplayTest):
    def test_each_cpu_meets_noise_and_follows_the_speed(self):
        for cpu in (0, 1):
            graph = self.write("c.goal", schedule_text(f"a: calc 20000000 cpu {cpu}"))
            for platform in ("--platform=loggops:", "--platform=ideal:"):
                self.assert_close(self.time(graph, platform, *IN_STEP), 0.022)
                self.assert_close(self.time(graph, platform, "--at=10ms:speed=x0.5"), 0.03)
                slow = self.result(graph, platform, "--set=clock=x0.5", "--set=watts=100:500")
                self.assert_close(slow["energy"], 0.04 * (100 + 400 / 8))

    def test_two_as_jobs_share_a_bottleneck(self):
        graph = self.write("s.goal", schedule_text("a: send 999999984b to 1 tag 0", "a: recv 999999984b from 0 tag 0"))
        for job in self.result(graph, "--job", graph, "--platform=cluster:lat=0s,backbone-bw=1GBps")["jobs"]:
            self.assert_close(job["simulated_time"], 2)
            self.assert_close(job["slowdown"], 2)

    @unittest.skipUnless(os.geteuid() == 0, "slurmd and a network namespace need root")
    def test_one_in_a_sweep_on_slurm(self):
        for rank in range(2):
            nodes = node(1, COMPUTE, microseconds=20000), node(
                2, COLLECTIVE, [1], comm_type=ALLREDUCE, comm_size=10**6
            )
            self.write(f"chakra/step.{rank}.et", chakra_file(*nodes))
        options = ["--platform=ideal:bw=1GBps", "--coll=allreduce=ring", "--vary=latency=1ms,2ms", *IN_STEP]
        sweep = [REHEARSE, "sweep", "chakra", *options, "--slurm", "-o", "out.csv"]
        done = run(["unshare", "--net", "sh", ROOT / "tests/cli/with_slurm.sh", *sweep], self.folder)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertTrue(list(self.folder.glob("out.csv.points/slurm-*.log")))
        # Two detours, and two rounds with half the vector each.
        times = [round(float(row["simulated_time"]), 6) for row in self.rows("out.csv")]
        self.assertEqual(times, [0.025, 0.027])


class Jobs(ReplayTest):
    def test_with_noise_on_an_imported_fabric(self):
        # Both jobs compute, and then send 10 MB from one switch to the other. Only the second job has noise.
        fabric = "SwitchName=a Nodes=n[0-1]\nSwitchName=b Nodes=n[2-3]\nSwitchName=top Switches=a,b\n"
        trace = self.own_trace("compute 20ms; send to=1 bytes=9999984", "recv from=0 bytes=9999984")
        result = self.result(
            *("--job", f"{trace},hosts=n0+n2", "--job", f"{trace},hosts=n1+n3", "--noise", f"{IN_STEP[1]},hosts=n1"),
            *("--platform", self.write("topology.conf", fabric), "--set=latency=0"),
            *("--set=bandwidth=100GBps", "--set=bandwidth:a_to_top=1GBps"),
        )
        # The first sends alone for 2 ms, they share for 16, and the second sends alone for 2.
        for job, time, alone, noise in zip(result["jobs"], (0.038, 0.040), (0.030, 0.032), (0, 0.002)):
            self.assert_close(job["simulated_time"], time)
            self.assert_close(job["time_alone"], alone)
            self.assert_close(job["analysis"]["critical_path"]["noise"], noise)

    def test_each_has_an_otf2_archive_that_replays_to_its_time(self):
        pattern = "halo:ranks=4,steps=3,compute=8ms,allreduce=8"
        result = self.result(pattern, "--job", f"{pattern},start=4.5ms,name=b", *IN_STEP, "--timeline", "t.otf2")
        again = self.result("t.job1.otf2", "--job=t.b.otf2,start=4.5ms", *IN_STEP)
        for job, replayed in zip(result["jobs"], again["jobs"], strict=True):
            self.assertGreater(job["simulated_time"], 0.026)
            self.assert_close(replayed["simulated_time"], job["simulated_time"], 1e-3)

    def test_diff_does_not_take_their_missing_path_for_zeros(self):
        self.rehearse("replay", "halo:ranks=2", "--json=one.json")
        self.rehearse("replay", "halo:ranks=2", "--job=halo:ranks=2", "--json=two.json")
        for files in (("one.json", "two.json"), ("two.json", "one.json")):
            done = self.rehearse("diff", *files)
            self.assertEqual(done.returncode, 2)
            self.assertRegex(done.stderr, "^two.json: a run with --job")

    def test_diff_gives_each_jobs_time_and_the_energy(self):
        for name, work in ("a", "1ms"), ("b", "3ms"):
            jobs = f"--job=halo:ranks=1,steps=1,compute={work},name=Short", "--job=halo:ranks=1,steps=1,compute=1s"
            self.rehearse("replay", *jobs, f"--set=watts=0:{100 * int(work[0])}", f"--json={name}.json")
        found = json.loads(self.rehearse("diff", "a.json", "b.json", "--json").stdout)
        self.assertEqual([job["name"] for job in found["jobs"]], ["Short", "job2"])
        self.assert_close(found["jobs"][0]["change"], 2e-3)
        self.assert_close(found["energy"]["change"], 300 * 1.003 - 100 * 1.001)
        text = self.rehearse("diff", "a.json", "b.json").stdout
        self.assertRegex(text, r"(?s)\+200.8 J  energy.*\+2 ms  Short.*the time of Short changes")


class LoneCollectives(ReplayTest):
    def test_a_change_that_comes_too_late_gets_a_note(self):
        for command in "compare bcast --size=1MB", "explain bcast binomial --size=1MB", "tune bcast --sizes=1MB -o r":
            for time, is_late in ("1s", True), ("1us", False):
                with self.subTest(command, time=time):
                    done = self.rehearse(
                        "coll", *command.split(), "-n4", "--platform=cluster:", f"--at={time}:bandwidth=x0.5"
                    )
                    self.assertEqual(done.returncode, 0, done.stderr)
                    self.assertEqual("the run has ended by then" in done.stdout + done.stderr, is_late)


class Tolerance(ReplayTest):
    def test_a_value_of_at_does_not_hide_the_search(self):
        trace = self.own_trace("send to=1 bytes=1GB", "recv from=0 bytes=1GB")
        done = self.rehearse("tolerance", trace, "--at=0:bandwidth=1GBps", "--of=bandwidth", "--slowdown=25", "--json")
        answer = json.loads(done.stdout)
        self.assert_close(answer["tolerances"][0]["factor"], 0.8, 1e-2)
        self.assertIn("scales the values of --at", str(answer["notes"]))
        self.assertIsNone(answer["tolerances"][0]["route_value"])
        done = self.rehearse("tolerance", trace, "--at=0:bandwidth=1GBps", "--of=bandwidth", "--slowdown=25")
        self.assertRegex(done.stdout, r"12.5 GBps, before --at\n.* at 0\.\d+ times each bandwidth")


class VariedConditions(ReplayTest):
    def test_a_varied_change_replaces_that_of_its_time_and_key(self):
        changes = "--at=2ms:speed=x0.5", "--at=1ms:speed=x1", "--vary=2ms:speed=x0.5,x0.25"
        self.rehearse("sweep", self.own_trace("compute 10ms"), *changes, "-o", "out.csv")
        for row, seconds in zip(self.rows("out.csv"), (0.018, 0.034), strict=True):
            self.assert_close(float(row["simulated_time"]), seconds)
        self.assert_close(self.time("run.trace", "--at=2ms:speed=x0.5", "--at=2ms:speed=x0.5"), 0.034)

    def test_a_regions_time_comes_with_the_whole_runs_energy(self):
        trace = self.own_trace("compute 10ms;enter a;compute 5ms;leave a")
        done = self.rehearse("sweep", trace, "--set=watts=100:200", "--vary=only=a", "-o", "out.csv")
        self.assertIn("the energy is that of the whole run", done.stdout + done.stderr)

    def test_a_platform_has_no_computation(self):
        self.assertIn("not part of a platform", self.rehearse("platform", "cluster:", "--set=compute=x2").stderr)


class Programs(LiveTest, RecordTest):
    def test_a_live_run_meets_noise_and_changes_but_its_recording_does_not(self):
        source = """#include <mpi.h>
            #include <rehearse.h>
            #include <stdio.h>
            int main(void) { MPI_Init(0, 0); rehearse_compute(2e7); printf("%.4f", MPI_Wtime()); MPI_Finalize(); }"""
        program = built_live(str(self.folder / self.write("work.c", source)))
        for options, seconds in ((IN_STEP, 0.022), (["--at=10ms:speed=x0.5"], 0.03)):
            output, result = self.succeed(program, ranks=1, flags=[*options, "--set=watts=1:300", "--record=r.rtz"])
            self.assertEqual(float(output), seconds)
            self.assert_close(result["energy"], 300 * seconds, 1e-3)
            self.assert_close(self.time("r.rtz"), 0.02, 1e-3)

    def test_threads_with_files_in_a_recording(self):
        # The writes are not collective, since MPICH hangs when two threads are in collective ones.
        source = """#include <mpi.h>
            #include <pthread.h>
            static MPI_File files[2];
            static pthread_barrier_t both;
            static void *write_ten(void *file) {
                pthread_barrier_wait(&both);
                for (int i = 0; i < 10; i++)
                    MPI_File_write_at(*(MPI_File *)file, 4 * i, &i, 1, MPI_INT, MPI_STATUS_IGNORE);
                return 0;
            }
            int main(void) {
                pthread_t other;
                MPI_Init_thread(0, 0, MPI_THREAD_MULTIPLE, &(int){0});
                for (int i = 0; i < 2; i++)
                    MPI_File_open(MPI_COMM_WORLD, i ? "a" : "b", MPI_MODE_CREATE | MPI_MODE_WRONLY,
                                  MPI_INFO_NULL, files + i);
                pthread_barrier_init(&both, 0, 2);
                pthread_create(&other, 0, write_ten, files + 1);
                write_ten(files);
                pthread_join(other, 0);
                for (int i = 0; i < 2; i++) MPI_File_close(files + i);
                MPI_Finalize();
            }"""
        program = built("mpich", str(self.folder / self.write("writers.c", source)), "-pthread")
        done = self.record(*launcher("mpich", 1), program)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(len(re.findall(r"(?m)^0(/1)? file_write", self.recorded_text())), 20)
        self.assertRegex(self.recorded_text(), r"(?m)^0/1 file_write")
        # Two opens, the writes and two closes. How far the threads overlap depends on the recorded run.
        latencies = self.time("run.trace", "--set=storage-bw=1GBps", "--set=storage-lat=1000s") / 1000
        self.assertTrue(2 + 10 + 2 <= round(latencies) <= 2 + 20 + 2, latencies)


class FromPython(PythonTest):
    def test_jobs_noise_changes_and_watts_as_keywords(self):
        self.own_trace("compute 20ms")
        shown = self.python(
            """
            noise = {"every": 0.01, "length": "1ms", "in_step": True}
            for value in noise, [noise], "every=10ms,length=1ms,in-step=yes":
                show([rehearse.replay("run.trace", noise=value).simulated_time])
            for value in "10ms:speed=x0.5", {"10ms:speed": "x0.5"}, [{"0.01:speed": 5e8}]:
                show([rehearse.replay("run.trace", at=value).simulated_time])
            show([rehearse.replay("run.trace", set={"watts": "100:300"}).energy])
            with rehearse.load("run.trace") as trace:
                for job in "run.trace,start=1,hosts=2", {"start": 1, "trace": "run.trace", "hosts": [2, 3]}:
                    table = rehearse.replay(trace, job=[job, "run.trace"], noise=noise).jobs.to_pandas()
                    show(table["end"].tolist())
            """
        )
        rounded = [[round(figure, 9) for figure in figures] for figures in shown]
        self.assertEqual(rounded, [[0.022]] * 3 + [[0.03]] * 3 + [[6]] + [[0.022, 1.022, 0.022]] * 2)

    def test_their_sweeps_reach_a_table(self):
        self.own_trace("compute 20ms")
        shown = self.python(
            """
            def columns(*names, **options):
                table = rehearse.sweep(rehearse.load("run.trace"), **options).to_pandas()
                show([table[name].round(9).tolist() for name in names])
            noise = {"every": 0.01, "length": 0.001, "in_step": True}
            columns("noise:length", "path_noise", noise=noise, vary={"noise:length": [0, "2ms"]})
            columns("path_noise", vary={"noise": ["none", noise]})
            columns("at:time", "simulated_time", at="0:speed=x0.5", vary={"at:time": [0.005, "10ms"]})
            columns("energy", vary={"watts": ["100:300", "100:200"]})
            job = {"trace": "run.trace", "name": "b"}
            columns("b:start", "simulated_time", "b_slowdown", job=job, vary={"b:start": [0, "1s"]})
            """
        )
        expected = [
            [[0, 0.002], [0, 0.004]],
            [[0, 0.002]],
            [[0.005, 0.01], [0.035, 0.03]],
            [[6, 4]],
            [[0, 1], [0.02, 1.02], [1, 1]],
        ]
        self.assertEqual(shown, expected)
