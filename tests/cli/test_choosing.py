"""Parameters, rules files, the cost of reducing, and `coll explain` and `coll compare`."""
import csv
import json

from support import ReplayTest

IDEAL = ("--platform", "ideal:lat=10us,bw=1GBps")
RULES = """# Mine
bcast ranks<=4 bytes<2KiB k-nomial:radix=3
bcast,reduce not-nonblocking chain:segment=1kB
allreduce reduce-then-bcast:reduce=[binary:segments=2],bcast=rules
otherwise smpi
"""
CALLS = "bcast root=0 bytes=2047; bcast root=0 bytes=2048; ibcast root=0 bytes=4000 req=1; wait_all; allreduce bytes=8"


class Choosing(ReplayTest):
    def algorithms(self, *arguments):
        return [(use["algorithm"], use["calls"]) for use in self.result(*arguments)["algorithms"]]

    def coll(self, *arguments):
        done = self.rehearse("coll", *arguments, "--json")
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def test_parameters(self):
        trace = self.own_trace(*["bcast root=0 bytes=6000"] * 9)
        self.assert_time(2 * (10e-6 + 2 * 6e-6), trace, *IDEAL, "--coll", "bcast=k-nomial:radix=3")
        self.assert_time((7 + 3) * (10e-6 + 2e-6), trace, *IDEAL, "--coll", "MPI_Bcast = Chain: segment = 2kB")
        self.assert_fails(2, "takes radix=", trace, "--coll", "bcast=k-nomial:k=3")
        self.assert_fails(2, "--coll: radix", trace, "--coll", "bcast=k-nomial:radix=1")

    def test_a_forced_algorithm_that_does_not_apply_says_what_ran(self):
        trace = self.own_trace(*["allgather bytes=8; allreduce bytes=8 noncommutative"] * 3)
        self.assert_noted("needs an even number of ranks, so bruck ran", trace, "--coll", "allgather=neighbor-exchange")
        self.assert_noted(
            "needs a commutative operation, so recursive-doubling ran", trace, "--coll", "allreduce=swing"
        )

    def test_a_rooted_call_is_never_in_place_whichever_rank_comes_first(self):
        rules = ("--rules", self.write("mine.rules", "reduce in-place flat\nreduce binomial\notherwise mpich\n"))
        for late in 0, 1:
            calls = ["reduce root=0 bytes=8 in_place", "reduce root=0 bytes=8"]
            calls[late] = "sleep 1ms; " + calls[late]
            trace = self.own_trace(*calls)
            self.assertEqual(self.algorithms(trace, *rules), [("binomial", 1)])
            self.assert_noted("only the root of a reduce knows", trace, *rules)

    def test_reducing_costs_what_is_set(self):
        trace = self.own_trace(*["allreduce bytes=4000"] * 4)
        forced = (*IDEAL, "--coll", "allreduce=recursive-doubling")
        self.assert_time(2 * (10e-6 + 4e-6 + 2e-6), trace, *forced, "--set", "reduce=2GBps")
        self.assert_noted("changes nothing", self.own_trace("barrier"), "--set", "reduce=2GBps")

    def test_the_first_row_that_fits_wins(self):
        trace = self.own_trace(*[CALLS] * 4)
        expected = [("k-nomial:radix=3", 1), ("chain:segment=1000", 1), ("flat", 1)]
        expected += [("reduce-then-bcast:reduce=[binary:segments=2],bcast=[k-nomial:radix=3]", 1)]
        typed = RULES.replace("<", " <").replace("=", "= ").replace(",", " , ").replace("\n", " \t# why\r\n\r\n")
        for text in (RULES, typed, "\ufeff" + RULES.upper()):
            self.assertEqual(self.algorithms(trace, "--rules", self.write("my.rules", text)), expected)

    def test_what_a_rules_file_leaves_open_is_said(self):
        trace = self.own_trace(*["allgather bytes=8"] * 3)
        rules = self.write("my.rules", "allgather recursive-doubling\n")
        self.assert_noted("my.rules:1: .*passed over\nmy.rules: no row fits some allgather", trace, "--rules", rules)

    def test_mistakes_in_a_rules_file(self):
        trace = self.own_trace("barrier")
        for line, message in (
            ("bcast rank<4 flat", "did you mean 'ranks'"),
            ("bcast bytes<4KiB", "ends with its algorithm"),
            ("bcast bytes<1,000 flat", "whole number of bytes"),
            ("bcast ranks<4 ranks>8 flat", "no call can meet"),
            ("bcast ring", "has no algorithm 'ring'"),
            ("broadcast flat", "no collective 'broadcast'"),
            ("alltoallv bytes<8 flat", "do not know each other's sizes"),
            ("bcast ranks<2*bites binomial", "cannot compare ranks with .*a form like"),
            ("bcast ranks<bytes block>ranks binomial", "only once"),
            ("alltoallv ranks<bytes flat", "do not know each other's sizes"),
            ("otherwise mine", "otherwise mpich"),
        ):
            self.assert_fails(2, f"^my.rules:2: .*{message}", trace, "--rules", self.write("my.rules", f"\n{line}\n"))

    def test_open_mpis_rules_say_that_they_are_for_blocking_calls(self):
        self.assert_noted("blocking collectives", self.own_trace(*[CALLS] * 2), "--rules", "openmpi")

    def test_explain_gives_the_messages_of_a_replay(self):
        told = self.coll("explain", "bcast", "binomial", "-n", 5, "--root", 3, "--size", "1kB", *IDEAL)
        pairs = [[(each["from"], each["to"]) for each in round["messages"]] for round in told["rounds"]]
        self.assertEqual(pairs, [[(3, 2)], [(3, 0)], [(0, 1), (3, 4)]])
        self.assertEqual(
            told["rounds"][1]["holdings"], ["the vector", "nothing", "the vector", "the vector", "nothing"]
        )
        replayed = self.result(self.own_trace(*["bcast root=3 bytes=1kB"] * 5), *IDEAL)
        for field in ("simulated_time", "messages", "bytes"):
            self.assertEqual(told[field], replayed[field])

    def test_explain_takes_every_collective(self):
        for collective in {name for each in self.coll("list")["algorithms"] for name in each["collectives"]}:
            uneven = ["--uneven"] if collective.endswith("v") or "neighbor" in collective else []
            told = self.coll("explain", collective, "flat", "-n", 5, *uneven, "--report", "page.html")
            self.assertGreater(told["simulated_time"], 0, collective)

    def test_compare_finds_the_crossover_of_the_formulas(self):
        names = ("recursive-doubling", "rabenseifner")
        found = self.coll(
            "compare", "allreduce", *names, "-n", 16, *IDEAL, "--csv", "t.csv", "--write-rules", "t.rules"
        )
        (crossover,) = found["crossovers"]
        # 4 (a + nb) = 8a + 2 (15 / 16) nb
        self.assert_close(crossover["bytes"], 4 * 10e-6 / (4 - 30 / 16) * 1e9, 0.011)
        self.assertEqual([size["mpich"]["algorithm"] for size in found["sizes"][1:3]], list(names))
        with open(self.folder / "t.csv") as table:
            winners = [row["algorithm"] for row in csv.DictReader(table) if row["fastest"] == "1"]
        self.assertEqual(winners, [size["fastest"] for size in found["sizes"]])
        trace = self.own_trace(*["allreduce bytes=18000; allreduce bytes=20000"] * 16)
        self.assertEqual(self.algorithms(trace, "--rules", "t.rules"), [(name, 1) for name in names])

    def test_bad_usage(self):
        for arguments, message in (
            ("explain bcast binomial", "how many ranks"),
            ("explain bcast binomial -n 65", "limit is 64"),
            ("explain bcast binomial -n 4 --root 4", "ranks are 0 to 3"),
            ("explain allgather recursive-doubling -n 6", "needs a number of ranks that is a power of two"),
            ("explain bcast chain:segments=500 -n 4", "fewer ranks or segments"),
            ("compare bcast -n 4 --report plot.png", "in .html or .svg"),
            ("compare bcast -n 4 --sizes 1MiB-1KiB", "upwards"),
            ("check allgather recursive-doubling -n 3", "nothing was proved"),
        ):
            done = self.rehearse("coll", *arguments.split())
            self.assertEqual(done.returncode, 2, arguments)
            self.assertRegex(done.stderr, message)
