"""--timeline FILE.otf2: otf2-print reads it without a warning, and its replay takes the run's time."""
import random
import re
import resource
import shutil
import unittest
from collections import Counter

from live import LiveTest, built_live
from support import ROOT, ReplayTest, run

PLATFORM = "--platform", "cluster:cores=2,bw=1GBps,lat=5us,storage-bw=200MBps,storage-lat=100us"


class Archives:
    def printed(self, *options):
        done = run(["otf2-print", "-Werror", *options, "run.otf2"], self.folder)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertNotIn("INVALID", done.stdout)
        return done.stdout

    def events(self, kinds):
        """Each as its kind, location, time in nanoseconds and details."""
        found = re.findall(rf"^({kinds}) +(\d+) +(\d+) *(.*)$", self.printed(), re.MULTILINE)
        return [(kind, int(location), int(time) // 1000, details) for kind, location, time, details in found]

    def assert_repeats(self, original, *options, tolerance=1e-4):
        stamps = re.findall(r"^[A-Z_]+ +(\d+ +\d+)\b", self.printed(), re.MULTILINE)
        self.assertEqual(len(set(stamps)), len(stamps))
        self.printed("-G")
        again = self.result("run.otf2", *options)
        self.assert_close(again["simulated_time"], original["simulated_time"], tolerance)
        self.assertEqual((again["messages"], again["bytes"]), (original["messages"], original["bytes"]))
        return again

    def has_trace(self):
        return (self.folder / "run/trace.rtz").exists()

    def assert_round_trip(self, trace, *options, **tolerance):
        return self.assert_repeats(self.result(trace, *options, "--timeline", "run.otf2"), *options, **tolerance)


def random_step(draw, ranks):
    """Lines that all the ranks can complete."""
    size = draw.choice([0, 8, 1000, 70000, 1000000])
    sender, receiver = draw.sample(range(ranks), 2)
    root = draw.randrange(ranks)
    blocks = ",".join(str(8 * draw.randrange(9000)) for _ in range(ranks))
    matrix = [[draw.choice([0, 0, 500000]) for _ in range(ranks)] for _ in range(ranks)]
    ring = [(rank, (rank + 1) % ranks, (rank - 1) % ranks) for rank in range(ranks)]
    busy = f"{draw.randrange(ranks)} compute {draw.randrange(1, 900)}us"
    mode = draw.choice(["send", "ssend", "bsend"])
    collective = draw.choice(
        [f"{verb} bytes={size}" for verb in "allreduce allgather alltoall scan exscan reduce_scatter".split()]
        + [f"{verb} root={root} bytes={size}" for verb in "bcast reduce gather scatter".split()]
        + [f"allgatherv bytes={blocks}", f"reduce_scatter bytes={blocks}", f"allreduce bytes={size} noncommutative"]
    )
    return draw.choice(
        [
            [f"{sender} {mode} to={receiver} bytes={size} tag=3", busy, f"{receiver} recv from={sender} tag=any"],
            [f"{sender} send to={receiver} bytes={size}", f"{receiver} probe from={sender}"]
            + [f"{receiver} compute 90us", f"{receiver} recv from={sender}"],
            [f"{a} irecv from={c} req=1;{a} i{mode} to={b} bytes={size} req=1" for a, b, c in ring]
            + [busy, "all wait_all"],
            [f"{a} sendrecv to={b} from={c} bytes={size}" for a, b, c in ring],
            [f"{a} recv_init from={c} req=7;{a} {mode}_init to={b} bytes={size} req=8" for a, b, c in ring]
            + ["all start req=7", "all start req=8", busy, "all wait req=7,8"] * 2
            + ["all request_free req=7", "all request_free req=8"],
            [f"all {collective}"],
            [f"all i{collective} req=2", busy, "all wait req=2"],
            ["all comm_create", f"0,2 allreduce bytes={size} comm=pair", f"2 send to=1 bytes={size} comm=pair"]
            + ["0 recv from=any comm=pair"],
            [f"0 bcast root=root bytes={size} comm=two", f"1,2 bcast root=0 bytes={size} comm=two"],
            [
                f"{rank} alltoallv send={','.join(map(str, row))} recv={','.join(str(each[rank]) for each in matrix)}"
                for rank, row in enumerate(matrix)
            ],
            [f"{a} neighbor_alltoall to={b} from={c} send={size} recv={size}" for a, b, c in ring],
            ["all win_fence win=w", f"{sender} put win=w to={receiver} bytes={size}", "all win_fence win=w"],
            [f"{sender} win_lock win=w to={receiver} {draw.choice(['', 'no_check', 'exclusive'])}"]
            + [f"{sender} rget win=w to={receiver} bytes={size} req=4", busy, f"{sender} wait req=4"]
            + [f"{sender} fetch_and_op win=w to={receiver} bytes=8", f"{sender} win_flush win=w to={receiver}"]
            + [f"{sender} win_unlock win=w to={receiver}", "all barrier"],
            [f"{receiver} win_post win=w from={sender}", f"{sender} win_start win=w to={receiver}"]
            + [f"{sender} accumulate win=w to={receiver} bytes={size}", f"{sender} win_complete win=w"]
            + [f"{receiver} win_wait win=w", "all barrier"],
            ["all file_open", f"all file_write_all bytes={size}", "0 file_sync", "1 file_metadata"]
            + [f"{root} file_iread bytes=8000 offset=64 span=1MB pieces=10 req=5", busy, f"{root} wait req=5"]
            + ["all file_close"],
            ["all enter MPI_Send", busy, f"{root} sleep 70us", f"{root} failed_tests count=300", "all leave MPI_Send"],
        ]
    )


@unittest.skipUnless(shutil.which("otf2-print"), "needs otf2-print")
class Replays(Archives, ReplayTest):
    def lines(self, ranks, *lines):
        text = "\n".join(["rehearse-trace 2", f"ranks {ranks}", *lines, "end", ""])
        return self.write("run.trace", text.replace(";", "\n"))

    def test_random_traces(self):
        for seed in range(12):
            with self.subTest(seed=seed):
                draw = random.Random(seed)
                ranks = draw.randint(3, 6)
                head = "comm pair ranks=2,0;comm two ranks=0 remote=1,2;window w;all win_create win=w bytes=1MB"
                steps = [line for _ in range(25) for line in random_step(draw, ranks)]
                again = self.assert_round_trip(self.lines(ranks, head, *steps, "all win_free win=w"), *PLATFORM)
                self.assertEqual([note for note in again["notes"] if note.startswith("run.otf2")], [])
                self.assertFalse(self.has_trace())

    def test_every_verb_and_the_shipped_traces(self):
        for trace in ROOT / "tests/data/version-1.trace", *sorted((ROOT / "traces").glob("*.t*")):
            with self.subTest(trace.name):
                self.assert_round_trip(trace, *PLATFORM, tolerance=1e-3)
                self.assertFalse(self.has_trace())

    def test_the_events_have_the_times_of_the_model(self):
        trace = self.own_trace("enter solve;compute 1ms;send to=1 bytes=1MB tag=7;leave solve", "recv from=any tag=any")
        self.result(trace, "--platform", "ideal:lat=10us,bw=1GBps", "--timeline", "run.otf2")
        (sent,), (received,) = self.events("MPI_SEND"), self.events("MPI_RECV")
        self.assertEqual((sent[1:3], received[1:3]), ((0, 1000000), (1, 2010000)))
        self.assertRegex(received[3], r'Sender: 0 .*"MPI_COMM_WORLD".*Tag: 7, Length: 1000000')
        entered = [(time, details.split('"')[1]) for _, rank, time, details in self.events("ENTER") if rank == 0]
        expected = [(0, "main"), (0, "MPI_Init"), (0, "solve"), (1000000, "MPI_Send"), (2010000, "MPI_Finalize")]
        self.assertEqual(entered, expected)
        self.assertRegex(self.printed("-G"), r'"MPI Rank 1".*Parent: "node::n1"')

    def test_the_records_alone_give_the_time_too(self):
        """Other tools know nothing of our attribute, so it is renamed here."""
        calls = [f"all {verb} bytes=80kB" for verb in "allreduce allgather alltoall scan exscan reduce_scatter".split()]
        calls += [f"all {verb} root=2 bytes=70kB" for verb in "bcast reduce gather scatter".split()]
        calls += [f"all {verb} bytes=8kB,0,16kB,800" for verb in ("allgatherv", "reduce_scatter")]
        calls += [
            "1 gatherv root=1 send=9kB recv=9kB",
            "0,2,3 gatherv root=1 send=9kB",
            "all alltoallv send=3kB recv=3kB",
        ]
        calls += ["1 scatterv root=1 send=9kB recv=9kB", "0,2,3 scatterv root=1 recv=9kB"]
        calls += ["all ibcast root=1 bytes=1MB req=1", "all wait req=1", "all win_create win=w bytes=1MB"]
        calls += [
            "0 win_lock win=w to=3",
            "0 put win=w to=3 bytes=1MB",
            "0 win_flush win=w to=3",
            "0 win_unlock win=w to=3",
        ]
        calls += [
            "all win_fence win=w",
            "1 win_post win=w from=2",
            "2 win_start win=w to=1",
            "2 get win=w to=1 bytes=9kB",
        ]
        calls += ["2 win_complete win=w", "1 win_wait win=w", "all win_free win=w"]
        original = self.result(self.lines(4, "window w", *calls), *PLATFORM, "--timeline", "run.otf2")
        definitions = self.folder / "run.def"
        definitions.write_bytes(definitions.read_bytes().replace(b"Rehearse action", b"Unknown to tool"))
        self.assertIn("read as Score-P writes them", str(self.assert_repeats(original, *PLATFORM)["notes"]))

    def test_a_damaged_attribute(self):
        self.result(self.own_trace("barrier", "barrier"), "--timeline", "run.otf2")
        (text,) = set(re.findall(r'"Rehearse action" <0>; STRING; "([^"]*)"', self.printed()))
        definitions = self.folder / "run.def"
        definitions.write_bytes(definitions.read_bytes().replace(text.encode(), b"/" * len(text)))
        self.assert_fails(2, "run.otf2: the attribute 'Rehearse action' of rank 0's MPI_Barrier is damaged", "run.otf2")

    def test_requests_that_are_cancelled_freed_or_left_open(self):
        sender = "isend to=1 bytes=1MB req=1;request_free req=1;isend to=null bytes=8 req=2;isend to=1 bytes=2MB req=3"
        receiver = "irecv from=0 tag=9 req=1;cancel req=1;wait req=1;irecv from=0 req=2;request_free req=2"
        receiver += ";irecv from=0 req=3;sendrecv to=1 from=1 bytes=8"
        self.assert_round_trip(self.own_trace(sender, receiver))
        counts = Counter(event[0] for event in self.events(r"MPI_\w+"))
        begun = counts["MPI_ISEND"], counts["MPI_IRECV_REQUEST"], counts["MPI_SEND"]
        ended = counts["MPI_ISEND_COMPLETE"], counts["MPI_IRECV"] + counts["MPI_REQUEST_CANCELLED"], counts["MPI_RECV"]
        self.assertEqual((begun, ended, counts["MPI_REQUEST_CANCELLED"]), ((2, 3, 1), (2, 3, 1), 1))

    def test_each_stream_is_a_location(self):
        trace = self.lines(2, "0 compute 1ms;0 mark 1;0/1 after stream=0 mark=1;0/1 compute 5ms;1 compute 1ms")
        self.assert_round_trip(trace, *PLATFORM)
        self.assertEqual({event[1] for event in self.events("ENTER")}, {0, 1, 1 << 32})
        trace = self.lines(2, "0/1 send to=1 bytes=1MB;1 recv from=0")
        self.assert_round_trip(trace, *PLATFORM)
        self.assertEqual([event[1] for event in self.events("MPI_SEND")], [1 << 32])

    def test_graphs_replay_on_any_platform(self):
        for trace, *ranks in ("overlap.goal",), ("training-step.trace", "--ranks=8"):
            for platform in "ideal:", "loggops:", "fat-tree:node=archer2":
                with self.subTest(trace, platform=platform):
                    graph = ROOT / "examples" / trace, *ranks
                    original = self.result(*graph, "--platform", platform, "--timeline", "run.otf2")
                    self.assert_repeats(original, "--platform", platform)
                    self.assertEqual(self.time("run.otf2", *PLATFORM), self.time(*graph, *PLATFORM))

    def test_computation_is_not_stretched_twice(self):
        for work in "1ms", "1Mflop":
            trace = self.own_trace(*[f"compute {work} bytes=1MB;barrier"] * 2)
            for options, seconds in (
                (["--set=speed=x0.5"], 2e-3),
                (["--ranks-per-host=2"], 2e-3),
                (["--set=mem-bw=250MBps"], 4e-3),
                (["--at=500us:speed=x0.25"], 2.5e-3),
                (["--noise=every=1ms,length=500us"], None),
            ):
                with self.subTest(work=work, options=options):
                    again = self.assert_round_trip(trace, "--platform=cluster:lat=1ns", *options)
                    self.assertGreater(again["simulated_time"], 1.4e-3)
                    if seconds:
                        self.assert_close(again["simulated_time"], seconds, 1e-2)

    def test_memory_traffic_and_energy_are_kept(self):
        for work in "1ms bytes=1MB", "1Mflop":
            options = "--platform=cluster:cores=4,mem-bw=10GBps", "--memory-traffic=5GBps"
            again = self.assert_round_trip(self.own_trace(*[f"compute {work}"] * 4), *options)
            self.assert_close(again["simulated_time"], 1e-3)
        again = self.assert_round_trip(self.own_trace("failed_tests count=1000"), "--set=watts=1:9")
        self.assert_close(again["energy"], 9 * 1000 * 100e-9)

    def test_a_pattern_and_a_job_keep_their_traces(self):
        self.assert_round_trip("halo:ranks=8,compute=1ms", "--set=speed=x2")
        graph = ROOT / "examples/overlap.goal"
        self.result("--job", f"{graph},name=a", "--job", "halo:ranks=2", "--timeline", "run.otf2")
        self.assertEqual(self.time("run.a.otf2"), self.time(graph))

    def test_a_random_job_keeps_the_pairs_that_it_drew(self):
        platform = "--platform=fat-tree:hosts=16,watts=100:200"
        jobs = "--job=shift:ranks=1", "--job=random:ranks=8,bytes=1MB,steps=3,name=r"
        self.result(*jobs, platform, "--timeline=run.otf2", "--traffic=first.csv")
        self.result("run.r.otf2", platform, "--traffic=again.csv")
        self.assertEqual(self.rows("again.csv"), self.rows("first.r.csv"))

    def test_no_output_replaces_an_archives_trace_that_is_being_read(self):
        self.result("halo:ranks=2,compute=1ms", "--set=speed=x2", "--timeline=run.otf2")
        self.assert_fails(2, "would overwrite this input", "run/trace.rtz", "--timeline=run.otf2")
        self.assertIn("would overwrite this input", self.rehearse("convert", "run.otf2", "run/trace.rtz").stderr)
        self.assertTrue(self.has_trace())

    def test_an_archive_that_has_lost_its_trace_says_so(self):
        self.result("halo:ranks=2,compute=1ms", "--set=speed=x2", "--timeline", "run.otf2")
        (self.folder / "run/trace.rtz").unlink()
        self.assert_noted("lacks its trace.rtz.*first stream", "run.otf2")
        self.result("halo:ranks=2,compute=1ms", "--set=speed=x2", "--timeline", "run.otf2")
        self.result("halo:ranks=2,compute=1ms", "--timeline", "run.otf2")
        self.assertFalse(self.has_trace())

    def test_a_graph_has_its_messages(self):
        ranks = (
            "rank 0 {\na: calc 1000\nb: send 100b to 1 tag 4\nb requires a\n}\nrank 1 {\nrecv 100b from -1 tag -1\n}\n"
        )
        trace = self.write("a.goal", f"num_ranks 2\n{ranks}")
        self.result(trace, "--platform", "ideal:lat=10us,bw=1GBps", "--timeline", "run.otf2")
        (sent,), (received,) = self.events("MPI_SEND"), self.events("MPI_IRECV")
        self.assertEqual((sent[1:3], received[1:3]), ((0, 1000), (1 << 32 | 1, 11100)))
        self.assertRegex(received[3], "Sender: 0 .*Tag: 4, Length: 100")

    def test_a_stopped_run_is_an_incomplete_trace(self):
        trace = self.own_trace("enter a;compute 5ms;send to=1 bytes=8;leave a", "irecv from=0 req=1;wait req=1")
        self.result(trace, "--until", "2ms", "--timeline", "run.otf2")
        self.assertEqual(len(self.events("ENTER")), len(self.events("LEAVE")))
        self.assertEqual(self.events("MPI_IRECV|MPI_REQUEST_CANCELLED"), [])
        self.assert_close(self.assert_noted("before MPI_Finalize", "run.otf2")["simulated_time"], 2e-3)

    def test_a_failure_to_write_leaves_the_earlier_archive(self):
        trace = self.own_trace(f"enter {'a' * 900}", "enter b", "enter " + "c" * 900)
        self.result(trace, "--timeline", "run.otf2")
        before = {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}
        options = {"limits": {resource.RLIMIT_FSIZE: 1500}, "restore_signals": False}
        done = self.rehearse("replay", trace, "--buffers=private", "--timeline", "run.otf2", **options)
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertIn("run.otf2: cannot write it", done.stderr)
        self.assertEqual({path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}, before)

    def test_only_an_earlier_timeline_is_replaced(self):
        self.result("halo:ranks=8,steps=1", "--timeline", "run.otf2")
        self.result("halo:ranks=2,steps=1", "--timeline", "run.otf2")
        files = sorted(str(path.relative_to(self.folder)) for path in self.folder.rglob("*"))
        self.assertEqual(files, ["run", "run.def", "run.otf2", "run/0.def", "run/0.evt", "run/1.def", "run/1.evt"])
        for theirs, name in ("run/notes", "run"), ("a/0.evt", "a"), ("b.def", "b"), ("c.otf2", "c"), ("d", "d"):
            self.write(theirs, "mine")
            self.assert_fails(2, "would overwrite '.*not from an earlier", "halo", "--timeline", f"{name}.otf2")
            self.assertEqual((self.folder / theirs).read_text(), "mine")
        self.assert_fails(2, "in lower case", "halo", "--timeline", "RUN.OTF2")
        self.assert_fails(2, "none/run.otf2: cannot write it", "halo", "--timeline", "none/run.otf2")


@unittest.skipUnless(shutil.which("otf2-print"), "needs otf2-print")
class LiveRuns(Archives, LiveTest):
    def test_wildcards_polls_windows_and_spawned_ranks(self):
        for source, *arguments in ("examples/task_farm.c",), ("traces/rma-halo.c",), ("spawning.c", "children"):
            with self.subTest(source):
                _, live = self.succeed(built_live(source), *arguments, flags=["--timeline", "run.otf2"])
                self.assertEqual(self.has_trace(), source == "spawning.c")
                # The events alone must do too.
                (self.folder / "run/trace.rtz").unlink(missing_ok=True)
                self.assert_repeats(live, tolerance=1e-3)

    def test_threads_and_stretched_computation(self):
        outputs = "--timeline", "run.otf2", "--record", "run.rtz"
        for source, *arguments in (
            ("threads.c", "requests_handed_over"),
            ("examples/task_farm.c",),
            ("spawning.c", "children"),
        ):
            with self.subTest(source):
                flags = *outputs, "--set=speed=x0.5", "--set=compute=x3"
                _, live = self.succeed(built_live(source), *arguments, flags=flags, compute="measured")
                self.assertTrue(self.has_trace())
                self.assert_repeats(live, "--set=speed=x0.5", tolerance=1e-3)
                self.assert_close(self.time("run.rtz", *flags[4:]), live["simulated_time"], 1e-3)
