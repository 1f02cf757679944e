"""GOAL schedules: what they mean on the flow model, how they are read, and what convert writes."""
import json
import random
import re

from schedules import random_schedule, schedule_text
from support import ROOT, ReplayTest

# A message of a million bytes takes 1 ms and 1 us there, and every send waits for its receive.
IDEAL = ("--platform", "ideal:bw=1GBps,lat=1us")
MESSAGE = 1.001e-3
SEND, RECEIVE = "s: send 1000000b to 1", "r: recv 1000000b from 0"


class Graphs(ReplayTest):
    def goal(self, *blocks):
        return self.write("run.goal", schedule_text(*blocks))

    def test_a_comment_may_end_on_a_line_that_starts_with_a_hash(self):
        text = "num_ranks 1\nrank 0 {\n/* a\n# b */\ncalc 1000000\n/* c */\n# d\ncalc 5\n}\n"
        self.assert_close(self.time(self.write("a.goal", text)), 1000005e-9)

    def test_computation_hides_a_message_unless_it_requires_it(self):
        for word, expected, hidden in (("irequires", 3e-3, MESSAGE), ("requires", 3e-3 + MESSAGE, 0)):
            with self.subTest(word):
                trace = self.goal(f"{SEND}; c: calc 3000000; c {word} s", RECEIVE)
                self.assert_time(expected, trace, *IDEAL)
                result = self.result(trace, *IDEAL)
                self.assertAlmostEqual(result["communication"]["hidden"], hidden / 2)
                self.assertAlmostEqual(result["communication"]["exposed"], MESSAGE - hidden / 2)
                self.assertAlmostEqual(result["analysis"]["ideal_time"], 3e-3)

    def test_a_cpu_does_one_thing_at_a_time(self):
        self.assert_time(5e-6, self.goal("calc 2000; calc 3000"))
        self.assert_time(3e-6, self.goal("calc 2000; calc 3000 cpu 7"))
        self.assert_time(5e-6, self.goal("a: calc 2000; b: calc 3000 cpu 7; b requires a"))
        self.assert_time(6e-6, self.goal("z: calc 3000; a: calc 2000; b: calc 3000 cpu 1; a requires z; b irequires a"))

    def test_a_second_nic_is_a_second_port(self):
        size, rails = 10**6 - 16, "cluster:bw=1GBps,lat=0,nics=2"
        for nic, expected in ((0, 2e-3), (1, 1e-3)):
            trace = self.goal(f"send {size}b to 1; send {size}b to 1 nic {nic}", [f"recv {size}b from 0"] * 2)
            self.assert_close(self.time(trace, "--platform", rails), expected)
        self.assert_noted("uses 2 NICs, which share the 1", trace)

    def test_the_path_and_the_waiting_lead_to_the_late_sender(self):
        trace = self.goal(f"c: calc 2000000; {SEND}; s requires c", f"{RECEIVE}; d: calc 500000 cpu 1; d requires r")
        analysis = self.result(trace, *IDEAL, "--critical-path")["analysis"]
        self.assertAlmostEqual(analysis["critical_path"]["computation"], 2.5e-3)
        self.assertAlmostEqual(analysis["critical_path"]["bandwidth"], 1e-3)
        self.assertAlmostEqual(analysis["mean_waiting"]["late_sender"], 1e-3)
        self.assertEqual([share["rank"] for share in analysis["path_by_rank"]], [0, 1])

    def test_the_parts_of_random_schedules_add_up(self):
        for seed, platform in enumerate(["cluster:", "loggops:", "fat-tree:node=archer2", "loggops:O=9ns,g=8us"] * 2):
            with self.subTest(seed=seed):
                trace = self.write("run.goal", random_schedule(seed, 1 + seed % 3, 2))
                result = self.result(trace, "--platform", platform, "--critical-path")
                whole, analysis = result["simulated_time"], result["analysis"]
                self.assert_close(sum(analysis["critical_path"].values()), whole)
                self.assert_close(sum(share["time"] for share in analysis["path_by_call"]), whole)
                self.assert_close(sum(analysis["mean_waiting"].values()), result["communication"]["exposed"])
                self.assertLessEqual(sum(result["mean_time"].values()), whole * (1 + 1e-9))
                self.assertLessEqual(analysis["ideal_time"], whole * (1 + 1e-9))

    def test_overheads_are_paid_on_the_cpu(self):
        trace = self.goal("s: send 8b to 1; c: calc 0; c requires s", "r: recv 8b from 0")
        free = self.time(trace)
        self.assert_close(self.time(trace, "--cfg", "smpi/os:0:1e-3:0", "--cfg", "smpi/or:0:2e-3:0"), free + 3e-3)

    def test_the_other_commands_take_a_graph(self):
        trace = self.goal(f"c: calc 1000000; {SEND}; s requires c", RECEIVE)
        whole = 1e-3 + MESSAGE
        self.assert_close(self.time(trace, *IDEAL, "--set", "compute=x3"), whole + 2e-3)
        self.assertTrue(self.result(trace, *IDEAL, "--until", "1.5ms")["incomplete"])
        self.result(trace, "--report", "page.html", "--timeline", "line.json", "--buffers", "private")
        names = {event["name"] for event in json.loads((self.folder / "line.json").read_text())["traceEvents"]}
        self.assertLessEqual({"compute", "wait", "message"}, names)
        self.result(self.write("two.goal", schedule_text("calc 1000; calc 3000 cpu 1")), "--report", "page.html")
        calls = json.loads(re.search(r'"calls": ?(\[.*?\])', (self.folder / "page.html").read_text())[1])
        self.assertEqual(sum(calls[2::5]) - sum(calls[1::5]), 10**9, "a rank's row has each moment once")
        done = self.rehearse("tolerance", trace, *IDEAL, "--of", "latency", "--slowdown", "10", "--json")
        self.assert_close(json.loads(done.stdout)["tolerances"][0]["route_value"], 1e-6 + whole / 10, 1e-2)
        info = json.loads(self.rehearse("info", trace, "--json").stdout)
        self.assertEqual((info["actions"], info["graph"]), (3, {"dependencies": 1, "cpus": 1, "nics": 1}))
        self.assert_fails(2, "a graph cannot be balanced", trace, "--set", "compute=balanced")
        self.assert_fails(2, "--ranks: .*Only the graph of one rank", trace, "--ranks", "4")
        self.assert_fails(2, "--groups: only a Chakra trace", trace, "--groups", "groups.json")

    def test_a_deadlock_names_the_operations(self):
        trace = self.goal("r: recv 8b from 1; s: send 8b to 1; s requires r", "r: recv 8b from 0 cpu 1")
        self.assert_fails(1, r"(?s)rank 0 waits to receive from rank 1 .*line 3.*The cycle: rank 0 -> 1 -> 0", trace)


class Reading(ReplayTest):
    def test_other_spellings_read_as_the_clean_file(self):
        clean = random_schedule(5, 2, 2)
        expected = self.time(self.write("clean.goal", clean))
        for name, text in {
            "crlf": clean.replace("\n", "\r\n"),
            "cr": clean.replace("\n", "\r"),
            "marked": "\ufeff// a comment\n" + clean.rstrip(),
            "upper": clean.upper(),
            "mixed": clean.replace("requires l", "Requires L"),
            "spaced": clean.replace(" ", " \t ").replace(":", " : ").replace("b ", " b ").replace("\n", "  \n\n"),
            "tight": clean.replace(": ", ":").replace(" {\n", "{").replace("\n}\n", "} "),
            "braces": clean.replace(" {", "\n{"),
            "comments": clean.replace(": ", ": /* } */ ").replace("{\n", "{ // x\n/* a\n b */\n"),
            "sparse": clean.replace("l1", "l90001").replace("l2", "label_2"),
        }.items():
            with self.subTest(name):
                self.assertEqual(self.time(self.write("any.name", text)), expected)

    def test_labels_may_come_late_and_tags_may_be_large(self):
        blocks = "b requires a; a: calc 1000; b: send 1b to 1 tag 4000000000", "recv 1b from -1 tag 4000000000"
        self.assert_close(self.time(self.write("run.goal", schedule_text(*blocks)), *IDEAL), 2.001e-6)

    def test_faults_have_their_place(self):
        whole = schedule_text("a: calc 1", "b: calc 2")
        for text, message in (
            (schedule_text("a: calc 1; b: calc 1; a requires b; b irequires a"), ":3: .* cycle: a -> b -> a"),
            (schedule_text("a: calc 1; a requires a"), ":3: .* cycle: a -> a"),
            (schedule_text("a: calc 1; a requires b"), ":4: no operation of rank 0 has the label 'b'"),
            (schedule_text("a: calc 1; a: calc 2"), ":4: the label 'a' is already defined, on line 3"),
            (schedule_text("send 1b to 1"), ":3: expected a rank, a whole number from 0 to 0, not '1'"),
            (schedule_text("calc 1,5"), ":3: expected nanoseconds.* not '1,5'"),
            (schedule_text("send 1kb to 0"), ":3: expected 'b' after the size, not 'kb'"),
            (schedule_text("calc 1 cpu 256"), ":3: expected a CPU, a whole number from 0 to 255"),
            (schedule_text("calc 1 cpu 1 cpu 2"), ":3: expected cpu, or the line's end"),
            (whole[: whole.index("rank 1")], ":4: .*no block for rank 1"),
            (whole[:-2], ":6: the file stops here, inside the block of rank 1"),
            (whole[:-6], ":6: .*may be cut short"),
            (whole + "/* ", ":8: this comment has no"),
            (whole.replace("rank 1", "rank 0"), ":5: rank 0 already has a block"),
            ("rank 0 {\n}\n", ":1: expected 'num_ranks' first"),
        ):
            with self.subTest(message):
                self.assert_fails(2, "run.goal" + message, self.write("run.goal", text))

    def test_our_own_format_checks_a_graph(self):
        for body, message in (
            ("0 operation before=3;0 compute 1ms", ":3: there is no operation 3"),
            ("0 operation before=1;0 compute 1ms", ":4: .*cycle: operation 1 -> operation 1"),
            ("0 operation", ":3: rank 0's action must follow"),
            ("0 operation;0 irecv from=0 req=1", ":4: a graph holds only"),
            ("0 operation pushed;0 barrier", ":4: only a send can be pushed"),
            ("0 operation;0 barrier;0/1 barrier", "either operations or streams"),
        ):
            with self.subTest(message):
                text = f"rehearse-trace 2;ranks 1;{body};end;".replace(";", "\n")
                self.assert_fails(2, message, self.write("run.trace", text))


def random_trace(seed, ranks=6):
    draw = random.Random(seed)
    lines = ["rehearse-trace 1", f"ranks {ranks}", "comm odd ranks=5,1,3"]
    for step in range(1, 12):
        size = draw.choice([8, 4096, 480000])
        lines += [f"{rank} compute {draw.randrange(1, 300)}us" for rank in range(ranks)]
        kind = draw.choice(["allreduce", "bcast root=2", "alltoall", "allgather", "reduce_scatter", "gather root=0"])
        ring = [(rank, (rank + 1) % ranks, (rank - 1) % ranks) for rank in range(ranks)]
        lines += draw.choice(
            [
                [f"all {kind} bytes={size}"],
                [f"1,3,5 {kind} bytes={size} comm=odd"],
                [f"all i{kind} bytes={size} req={step}", "all compute 100us", f"all wait req={step}"],
                [f"{rank} sendrecv to={to} bytes={size} from={source}" for rank, to, source in ring],
                [f"{rank} irecv from={source} req=1" for rank, _, source in ring]
                + [f"{rank} isend to={to} bytes={size} req=2" for rank, to, _ in ring]
                + ["all compute 50us", "all wait_all"],
                [f"5 send to=1 bytes={size} comm=odd", "1 recv from=0 comm=odd"],
            ]
        )
    return "\n".join([*lines, "end\n"])


class Converting(ReplayTest):
    def convert(self, *arguments):
        done = self.rehearse("convert", *arguments)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stderr

    def test_a_trace_keeps_its_time_as_goal(self):
        traces = [self.write(f"{seed}.trace", random_trace(seed)) for seed in range(5)]
        for trace in [*traces, ROOT / "traces/halo.txt"]:
            self.convert(trace, "out.goal")
            for platform in ("cluster:", "loggops:"):
                with self.subTest(trace=trace, platform=platform):
                    before, after = (self.result(each, "--platform", platform) for each in (trace, "out.goal"))
                    self.assert_close(after["simulated_time"], before["simulated_time"], 0.01)
                    self.assertEqual((after["messages"], after["bytes"]), (before["messages"], before["bytes"]))

    def test_ties_fall_alike_under_loggops(self):
        """These seeds have a tie at the end of a non-blocking collective, or within a sendrecv."""
        for seed in 8, 22, 38, 67, 85, 91, 96:
            trace = self.write("run.trace", random_trace(seed))
            self.convert(trace, "out.goal")
            for platform in "loggops:", "loggops:O=1ns":
                with self.subTest(seed=seed, platform=platform):
                    self.assert_close(*(self.time(each, "--platform", platform) for each in ("out.goal", trace)))

    def test_a_platform_times_the_copying_and_reducing(self):
        trace = self.own_trace(*["allreduce bytes=1MB"] * 2)
        self.convert(trace, "out.goal", "--platform=cluster:reduce=2GBps", "--coll=allreduce=recursive-doubling")
        self.assertEqual(re.findall(r"calc (\d+)", (self.folder / "out.goal").read_text()), ["500000"] * 2)
        cases = [(self.write(f"{seed}.trace", random_trace(seed)), "--platform=gigabit-ethernet") for seed in range(5)]
        cases += [("lammps-melt", "--platform=gigabit-ethernet"), (trace, "--platform=cluster:cores=2,reduce=1GBps")]
        cases += [(ROOT / "examples/training-step.trace", "--platform=cluster:reduce=5GBps", "--ranks=8")]
        for trace, platform, *ranks in cases:
            with self.subTest(trace):
                self.assertIn("takes to copy and reduce", self.convert(trace, "out.goal", platform, *ranks))
                self.assert_close(self.time("out.goal", platform), self.time(trace, platform, *ranks), 0.01)
        self.assertIn("only GOAL needs it", self.rehearse("convert", trace, "out.rtz", platform).stderr)

    def test_persistent_collectives_may_start_in_any_order(self):
        definitions = "bcast_init bytes=8 root=0 req=1;bcast_init bytes=100MB root=0 req=2"
        first = f"{definitions};start req=1;start req=2;wait req=1,2;start req=2;wait req=2"
        second = f"{definitions};start req=2;start req=1;wait req=1;compute 10ms;wait req=2;start req=2;wait req=2"
        trace = self.own_trace(first, second)
        self.convert(trace, "out.goal")
        self.assert_close(self.time("out.goal"), self.time(trace))

    def test_a_graph_with_collectives_keeps_its_time_as_goal(self):
        trace, choices = ROOT / "examples/training-step.trace", ("--ranks", "8", "--coll", "allreduce=ring")
        self.assertIn("without their copying and reducing", self.convert(trace, "out.goal", *choices))
        self.assert_close(self.time("out.goal"), self.time(trace, *choices))

    def test_a_graph_passes_through_our_own_format_without_loss(self):
        trace = self.write("run.goal", random_schedule(7, 2, 2))
        self.convert(trace, "a.rtz")
        self.convert("a.rtz", "b.trace")
        self.convert("b.trace", "c.goal")
        self.convert("c.goal", "d.trace")
        self.assertEqual((self.folder / "b.trace").read_text(), (self.folder / "d.trace").read_text())
        times = {self.time(each, "--platform", "loggops:") for each in (trace, "a.rtz", "b.trace", "c.goal")}
        self.assertEqual(len(times), 1)

    def test_what_goal_cannot_hold_is_refused_or_noted(self):
        done = self.rehearse("convert", ROOT / "examples/fences.trace", "out.goal")
        self.assertRegex(done.stderr, "fences.trace:5: GOAL .* cannot hold this win_allocate")
        done = self.rehearse(
            "convert", self.own_trace("barrier; send to=1 bytes=8", "barrier; recv from=0 tag=any"), "out.goal"
        )
        self.assertRegex(done.stderr, "run.trace:6: GOAL has no communicators")
        self.assertFalse((self.folder / "out.goal").exists())
        notes = self.convert(self.own_trace("ssend to=1 bytes=8", "probe from=0; recv from=0"), "out.goal")
        self.assertRegex(notes, r"(?s)synchronous and buffered sends \(1\).*probes and failed polls \(1\)")
        notes = self.convert(self.own_trace("sleep 1ms"), "out.goal", "--coll=bcast=binomial")
        self.assertRegex(notes, r"(?s)bcast=binomial changes nothing.*sleeps \(1\) become computation")
        trace = self.own_trace(*["ibarrier req=1;wait req=1"] * 2)
        self.assertIn("a CPU of their own", self.convert(trace, "out.goal", "--platform=cluster:overhead=1us"))
        self.assertIn("take a port in another order", self.convert(trace, "out.goal", "--platform=ideal:one-port=yes"))
        self.assertIn("this trace is a graph", self.rehearse("convert", "out.goal", "out.ti").stderr)
