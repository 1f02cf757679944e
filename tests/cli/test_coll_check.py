"""`coll check` passes the catalogue, and tells a plug-in's author exactly what is wrong."""
import json
import re

from support import ROOT, ReplayTest, run

# A right allreduce for powers of two, which each test breaks in one place.
DOUBLING = """#include <rehearse/coll.h>
static void make_round(const rh_call *call, int rank, int round, rh_steps *steps) {
    rh_range sum = rh_whole_output(call, rank), incoming = rh_scratch(0, sum.bytes);
    int peer = rank ^ (1 << round);
    if (round == 0) rh_copy(steps, sum, rh_whole_input(call, rank));
    if (call->ranks == 1) return;
    rh_exchange(steps, peer, sum, peer, incoming);
    rh_reduce(steps, sum, incoming, peer < rank);
}
RH_PLUGIN(.name = "mine", .collectives = RH_FOR(RH_ALLREDUCE), .needs_power_of_two = true,
          .rounds = rh_log_rounds, .scratch_bytes = rh_one_vector, .round = make_round);
"""
EXCHANGE = "rh_exchange(steps, peer, sum, peer, incoming);"
REDUCE = "rh_reduce(steps, sum, incoming, peer < rank);"


class Check(ReplayTest):
    def changed(self, right, wrong, source=DOUBLING):
        self.assertIn(right, source)
        return self.write("mine.c", source.replace(right, wrong))

    def assert_caught(self, right, wrong, pattern, source=DOUBLING):
        done = self.rehearse("coll", "check", "--plugin", self.changed(right, wrong, source))
        self.assertEqual(done.returncode, 1, done.stdout + done.stderr)
        self.assertRegex(" ".join((done.stdout + done.stderr).split()), pattern)

    def test_the_whole_catalogue_is_right(self):
        done = self.rehearse("coll", "check")
        self.assertEqual(done.returncode, 0, done.stdout)
        self.assertGreaterEqual(len(re.findall(" ok, ", done.stdout)), 60)
        self.assertNotIn("not tried", done.stdout)

    def test_every_algorithm_serves_as_a_phase(self):
        for collective, name, phase in (
            ("allreduce", "reduce-then-bcast", "reduce"),
            ("allreduce", "reduce-then-bcast", "bcast"),
            ("reduce_scatter", "reduce-then-scatter", "scatter"),
            ("allgatherv", "gather-then-bcast", "gather"),
        ):
            for inner in re.findall(r"(?m)^\S+", self.rehearse("coll", "list", phase).stdout):
                done = self.rehearse("coll", "check", collective, f"{name}:{phase}={inner}", "-n", "1-9")
                self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_a_wrong_peer(self):
        self.assert_caught("(1 << round)", "(round + 1)", "fails: 8 ranks.* in round 2, rank 0 counts ranks 0-3 twice")
        self.assert_caught(
            "^ (1 << round)", "+ 1", "fails: 2 ranks.* in round 0, rank 1 sends to rank 2, but the ranks"
        )
        stray = "rh_send(steps, peer, sum); if (rank > 0) rh_recv(steps, peer, incoming); else return;"
        self.assert_caught(EXCHANGE, stray, "in round 0, rank 1 waits to send to rank 0, which ends without a matching")

    def test_explain_shows_the_message_that_is_never_received(self):
        stray = "rh_send(steps, peer, sum); if (rank > 0) rh_recv(steps, peer, incoming); else return;"
        arguments = "coll", "explain", "allreduce", "mine", "-n2", "--plugin", self.changed(EXCHANGE, stray)
        done = self.rehearse(*arguments, "--report=a.svg", "--json=a.json")
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertRegex(done.stdout, "1 -> 0 .* of rank 1, never received\n +rank 0 +holds the vector of rank 0\n")
        (only,) = json.loads((self.folder / "a.json").read_text())["rounds"]
        self.assertEqual([(each["from"], each["received"]) for each in only["messages"]], [(0, True), (1, False)])
        self.assertEqual(
            re.findall(r"<title>(\d to \d).*never received<", (self.folder / "a.svg").read_text()), ["1 to 0"]
        )

    def test_a_block_counted_twice(self):
        self.assert_caught(REDUCE, REDUCE * 2, "fails: 2 ranks.* in round 0, rank 0 counts rank 1 twice in the vector")

    def test_swapped_operands(self):
        self.assert_caught(
            "peer < rank", "peer > rank", "not commute in round 0, rank 0 .* rank 1 on the left and rank 0"
        )

    def test_a_cycle_of_sends(self):
        cycle = "rh_blocking_send(steps, peer, sum); rh_recv(steps, peer, incoming);"
        self.assert_caught(
            EXCHANGE, cycle, "rank 0 waits to send to rank 1; in round 0, rank 1 waits .* cycle of sends"
        )

    def test_misused_buffers(self):
        self.assert_caught(
            "rh_scratch(0,", "rh_scratch(4,", "writes 8 bytes at offset 4 of the scratch buffer, which has 8"
        )
        self.assert_caught(
            "peer, incoming);", "peer, sum);", "writes bytes 0 to 7 of the output .* send to rank 1 is still"
        )
        self.assert_caught("round == 0", "call->ranks == 1", "rank 0 sends bytes 0 to 7 .* nothing has been put yet")
        self.assert_caught(
            "peer, incoming);", "peer, rh_scratch(0, 4));", "sends 8 bytes to rank ., whose receive .* 4"
        )
        self.assert_caught("sum = rh_whole_output", "sum = rh_whole_input", "writes to the input buffer")

    def test_the_wrong_block(self):
        source = (ROOT / "examples/reduce_scatter_exercise.c").read_text()
        source = source.replace("peer, incoming);", "peer, incoming); rh_reduce(steps, kept, incoming, true);")
        source = source.replace(".rounds =", ".needs_commutativity = true, .rounds =")
        self.assertEqual(self.rehearse("coll", "check", "--plugin", self.write("mine.c", source)).returncode, 0)
        wrong_half = "in round 0, rank 1 reduces block 0 of rank 0 into block 1 of rank 1"
        self.assert_caught("sums_around(call, peer, half)", "kept", wrong_half, source)
        self.assert_caught(
            "rank, 1));", "0, 1));", "rank 1 should end with block 1 of ranks 0-1, but round 0 leaves", source
        )

    def test_a_claim_to_work_in_place_is_checked(self):
        late = DOUBLING.replace(
            REDUCE, REDUCE + "if (round == 0) { rh_copy(steps, sum, rh_whole_input(call, rank));" + REDUCE + "}"
        )
        self.assertEqual(self.rehearse("coll", "check", "--plugin", self.write("mine.c", late)).returncode, 0)
        self.assert_caught(".rounds =", ".works_in_place = true, .rounds =", "2 ranks.* in place .* twice", late)

    def test_a_barrier_that_lets_a_rank_go_early(self):
        barrier = DOUBLING.replace("RH_ALLREDUCE", "RH_BARRIER")
        self.assert_caught(
            "rh_log_rounds", "rh_one_round", "4 ranks .* rank 0 leaves the barrier with no news of ranks 2,3", barrier
        )

    def test_a_crash_has_its_place(self):
        crash = "if (round == 1) *(volatile int *)0 = 0;"
        self.assert_caught(REDUCE, REDUCE + crash, "allreduce=mine crashed .* on 4 ranks.*: in round 1, for rank")

    def test_files_that_are_no_plugin(self):
        for right, wrong, message in (
            ("rh_exchange", "rh_swap", r"mine.c:7:\d+: error(.|\n)*does not compile"),
            ('"mine"', '"ring"', "already has an algorithm 'ring'"),
            ('"mine"', '"=SUM(A1)"', "needs a .name"),
            (".rounds = rh_log_rounds,", "", "needs the functions"),
            (DOUBLING, "int x;", "must end with RH_PLUGIN"),
        ):
            done = self.rehearse("coll", "check", "--plugin", self.changed(right, wrong))
            self.assertEqual(done.returncode, 2)
            self.assertRegex(done.stderr, message)

    def test_a_plugin_works_in_every_command(self):
        self.write("mine.c", DOUBLING)
        run(
            ["cc", "-shared", "-fPIC", "-I", ROOT / "include", "-o", "mine.so", "mine.c"], self.folder
        ).check_returncode()
        trace = self.own_trace(*["allreduce bytes=8000 element=8"] * 8)
        expected = self.time(trace, "--coll", "allreduce=recursive-doubling")
        self.assertEqual(self.time(trace, "--coll", "allreduce=mine", "--plugin", "mine.c"), expected)
        self.assertEqual(
            self.time(trace, "--plugin", "mine.so", "--rules", self.write("r", "allreduce mine")), expected
        )
        self.assert_noted("no plug-in ran", trace, "--plugin", "mine.so")
        for command in (["list"], ["explain", "allreduce", "mine", "-n", 4], ["compare", "allreduce", "-n", 4]):
            self.assertIn("mine", self.rehearse("coll", *command, "--plugin", "mine.so").stdout)

    def test_a_wrong_plugin_gives_no_time(self):
        trace = self.own_trace(*["allreduce bytes=8000 element=8"] * 8)
        forced = (trace, "--coll", "allreduce=mine", "--plugin")
        self.assert_fails(1, "is wrong, so its time would mean nothing", *forced, self.changed(REDUCE, ""))
        done = self.rehearse("coll", "explain", "allreduce", "mine", "-n", 2, "--plugin", "mine.c")
        self.assertEqual((done.returncode, "0 -> 1" in done.stdout, "Simulated" in done.stdout), (1, True, False))
        only_here = self.changed("rh_scratch(0,", "rh_scratch(sum.bytes == 8000,")
        self.assert_fails(1, r"run.trace:\d: allreduce=mine on 8 ranks: in round 0, rank 0 writes", *forced, only_here)
