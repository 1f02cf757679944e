"""Streams in a trace, and MPI_THREAD_MULTIPLE in live runs and recordings."""
import random
import re

from live import SEEDS, LiveTest, built_live, cases_of, line_of, without_sanitizer
from real_mpi import MPIS, RecordTest, built
from support import ReplayTest

CASES = cases_of("threads.c")
PLAIN = "--platform=cluster:hosts=4,speed=1Gf,bw=100MBps,lat=0s"


def timed(case):
    return [built_live("thread_times.c", flags=("-fopenmp",)), case]


class Streams(ReplayTest):
    def streams(self, lines, ranks=2):
        actions = "".join(f"{line.strip()}\n" for line in lines.split(";"))
        return self.write("run.trace", f"rehearse-trace 2\nranks {ranks}\n{actions}end\n")

    def test_a_transfer_overlaps_another_streams_computation(self):
        trace = self.streams(
            "0/1 send to=1 bytes=10MB; 0 compute 6e7f; 0 after stream=1; 0 compute 1e7f; 1 recv from=0"
        )
        self.assert_time(0.11, trace, PLAIN, tolerance=1e-4)

    def test_a_mark_releases_another_stream(self):
        trace = self.streams("0 sleep 1s; 0 mark 4; 0 sleep 1s; 0/1 after stream=0 mark=3; 0/1 sleep 5s")
        self.assert_time(6, trace, PLAIN)

    def test_streams_share_their_core_equally(self):
        """With equal shares, the k-th shortest of n works ends after the shorter ones and n - k times itself."""
        for seed in SEEDS:
            works = sorted(random.Random(seed).sample(range(10, 200), 4))
            lines = [f"0/{stream} compute {work}Mf" for stream, work in enumerate(works)]
            trace = self.streams(";".join([*lines, "0/1 sleep 10s"]))
            self.assert_time(10 + (works[0] + 3 * works[1]) / 1e3, trace, PLAIN, tolerance=5e-4)
            self.assert_noted("streams of rank 0 compute at the same time", trace, PLAIN)

    def test_streams_that_divide_their_work_share_the_cores(self):
        """Four threads and one share four cores until the one ends, after 5 ms with a fifth of the work done."""
        cores = ("--cores-per-rank=4", "--platform=cluster:cores=4")
        for model in (), ("--set=overhead=1us",), ("--set=overhead=1us", "--at=1s:speed=x2"):
            for lines, seconds in (
                (";".join(f"0/{stream} compute 8ms parallel=100%" for stream in range(4)), 8e-3),
                ("0 compute 80ms parallel=100% threads=4; 0/1 compute 4ms", 21e-3),
            ):
                result = self.assert_noted("compute at the same time", self.streams(lines, 1), *cores, *model)
                self.assert_close(result["simulated_time"], seconds, 1e-5)
            halves = self.streams("0 compute 8ms parallel=100% threads=2; 0/1 compute 8ms parallel=100% threads=2", 1)
            result = self.result(halves, *cores, *model)
            self.assert_close(result["simulated_time"], 4e-3, 1e-5)
            self.assertNotIn("at the same time", str(result["notes"]))

    def test_ti_refuses_divided_work(self):
        done = self.rehearse("convert", self.streams("all compute 8e6flop parallel=100%"), "out.txt")
        self.assertIn("that its threads divide it", done.stderr)

    def test_a_deadlock_names_each_stream(self):
        trace = self.streams("0/1 recv from=1 tag=3; 0/2 after stream=1 mark=2; 0 recv from=1 tag=4")
        self.assert_fails(
            1,
            r"rank 0 waits in stream 0 to receive from rank 1 \(which has ended\) with tag 4\n"
            r".*rank 0 waits in stream 1 to receive from rank 1 \(which has ended\) with tag 3\n"
            r".*rank 0 waits in stream 2 for mark 2 of stream 1\n",
            trace,
        )

    def test_a_wait_for_a_stream_that_is_not_there(self):
        self.assert_fails(
            2, "run.trace:3: .*stream 3, which the rank does not have", self.streams("0/1 after stream=3")
        )

    def test_both_of_our_forms_keep_streams_and_ti_refuses_them(self):
        trace = self.streams("0 sleep 1s; 0 mark 1; 0/2 after stream=0 mark=1; 0/2 sleep 2s")
        for source, target in (trace, "packed.rtz"), ("packed.rtz", "again.trace"):
            self.assertEqual(self.rehearse("convert", source, target).returncode, 0)
            self.assert_close(self.time(target), 3)
        self.assertIn("TI has one stream for each rank", self.rehearse("convert", trace, "out.txt").stderr)


class Live(LiveTest):
    def test_every_case_prints_as_under_open_mpi(self):
        # Open MPI's windows over messages do not take threads.
        for case in set(CASES) - {"one_window", "own_windows"}:
            with self.subTest(case=case):
                self.assert_prints_as_open_mpi(built("openmpi", "threads.c", "-pthread"), built_live("threads.c"), case)

    def test_every_case_replays_to_its_live_time(self):
        for command in [[built_live("threads.c"), case] for case in CASES] + [timed("races"), timed("shared_core")]:
            with self.subTest(case=command[1]):
                self.assert_replays(command, tolerance=0.01)
                self.assertGreater(self.time("run.rtz", "--platform=fat-tree:lat=300us,bw=1MBps"), 0)
                self.assert_replays(command, "--platform=cluster:hosts=2,cores=2", compute="measured", tolerance=0.01)

    @without_sanitizer
    def test_an_allocator_may_read_the_clock_under_its_lock(self):
        self.assertEqual(self.succeed(built_live("timed_allocator.c"))[1]["algorithms"][0]["collective"], "barrier")

    def test_a_run_repeats(self):
        runs = [self.succeed(*timed("races")) for _ in range(5)]
        self.assertEqual(len({(output, result["simulated_time"]) for output, result in runs}), 1)

    def test_a_transfer_overlaps_another_threads_computation(self):
        self.assert_close(self.succeed(*timed("overlap"), flags=[PLAIN])[1]["simulated_time"], 0.11, 1e-4)

    def test_threads_share_their_core(self):
        output, result = self.succeed(*timed("shared_core"), flags=[PLAIN])
        self.assertRegex(output, "thread 0 ends at 0.200\n.*thread 1 ends at 0.400")
        self.assertRegex("\n".join(result["notes"]), "threads of rank 0 compute at the same time")

    def test_waits_end_in_simulated_time(self):
        for case, seconds in ("timed_waits", 0.06), ("generalized_request", 0.03), ("thread_left_asleep", 0.01):
            with self.subTest(case=case):
                self.assert_close(self.succeed(built_live("threads.c"), case)[1]["simulated_time"], seconds, 0.01)

    def test_no_thread_sees_a_result_before_it_is_computed(self):
        _, result = self.succeed(*timed("joins_a_worker"), compute="measured")
        self.assertRegex("\n".join(result["notes"]), "threads of rank 0 waited .* for one another's computation")

    def test_threads_that_make_no_call_need_no_streams(self):
        for case, has_streams in ("idle_helpers", False), ("races", True):
            self.succeed(*timed(case), flags=["--record=run.trace"])
            self.assertEqual(bool(re.search(r"(?m)^\d+/\d+ ", (self.folder / "run.trace").read_text())), has_streams)

    def test_a_deadlock_names_each_thread(self):
        done = self.live(*timed("deadlock"))
        self.assertEqual(done.returncode, 1)
        self.assertIn("rank 0 waits in stream 0 outside MPI, for another thread", done.stderr)
        for stream, tag in (1, 5), (2, 6):
            wait = f"rank 1 waits in stream {stream} to receive from rank 0 with tag {tag}\n"
            self.assertIn(f"{line_of('thread_times.c', 'in vain')}: MPI_Recv: {wait}", done.stderr)

    def test_a_thread_that_a_real_timer_wakes_is_no_deadlock(self):
        _, result, _ = self.assert_replays(timed("real_timer"))
        self.assertRegex("\n".join(result["notes"]), "a thread that something outside the simulation woke")

    def test_any_thread_may_abort(self):
        done = self.live(*timed("aborts"))
        self.assertEqual(done.returncode, 1)
        self.assertIn("rank 2 aborts the run with code 7", done.stderr)


class Recorder(RecordTest, LiveTest):
    def test_recordings_hold_the_messages_of_a_live_run(self):
        for case in "blocking_messages", "collectives", "matched_probes", "requests_handed_over":
            _, live = self.succeed(built_live("threads.c"), case)
            for mpi in MPIS:
                with self.subTest(case=case, mpi=mpi):
                    replayed = self.record_case(mpi, "threads.c", case, "-pthread")
                    self.assertEqual((replayed["messages"], replayed["bytes"]), (live["messages"], live["bytes"]))
                    self.assertNotIn("unrecorded", self.recorded_text())

    def test_the_first_thread_waits_for_those_that_it_joins(self):
        self.record_case("openmpi", "threads.c", "collectives", "-pthread")
        text = self.recorded_text()
        awaited = set(re.findall(r"(?m)^0 after stream=(\d+)", text.split("\n0 comm_free")[0]))
        self.assertEqual(awaited, set(re.findall(r"(?m)^0/(\d+) allreduce", text)))
        self.assertIn("are stored as waits for those calls", text)
