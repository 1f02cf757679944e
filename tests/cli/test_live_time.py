"""Simulated time, output and input in live runs."""
import re

from live import LiveTest, built_live
from support import BACK_ENDS


class Clocks(LiveTest):
    def case(self, name, *flags, **options):
        output, result = self.succeed(built_live("clocks.c"), name, flags=flags, **options)
        return [line.split(": ", 1)[1] for line in output.splitlines() if ": " in line], result

    def test_sleeps_take_simulated_time_on_every_clock(self):
        lines, result = self.case("sleeps")
        self.assertEqual(lines, ["1003.8750 1003.8750 1003.8750 1003"] * 4)
        self.assert_close(result["mean_time"]["sleeping"], 1003.875)

    def test_declared_work_takes_its_hosts_time_and_output_follows_it(self):
        for network in BACK_ENDS:
            lines, _ = self.case("declared", "--platform=cluster:speed=2Gf", "--network", network)
            self.assertEqual(lines, [f"n{3 - turn} at {(turn + 1) / 2:.6f}, on day 10957" for turn in range(4)])

    def test_ranks_that_share_a_core_slow_each_other(self):
        self.assert_close(self.case("declared", "--platform=cluster:hosts=1")[1]["simulated_time"], 4 + 3 + 2 + 1)

    def test_measured_computation_is_cpu_time_scaled_to_the_host(self):
        for flags, seconds in ((), 0.05), (("--recorded-speed=4Gf",), 0.2), (("--platform=cluster:hosts=2",), 0.1):
            lines, _ = self.case("measured", *flags, compute="measured")
            for line in lines:
                self.assertTrue(0.99 * seconds < float(line) < 1.5 * seconds, line)
        self.assertEqual(self.case("measured")[0], ["0.000000"] * 4)

    def test_work_between_polls_is_not_lost(self):
        self.assertGreater(self.case("work_between_polls", compute="measured")[1]["mean_time"]["computing"], 0.049)

    def test_loops_that_watch_the_clock_end(self):
        self.assert_close(self.case("watches_the_clock")[1]["simulated_time"], 0.001, 1e-4)
        self.assert_close(self.case("polls_with_a_deadline")[1]["simulated_time"], 0.002, 0.005)

    def test_a_spin_ends_when_a_wait_would(self):
        lines, result = self.case("long_spins")
        self.assertNotIn("gives up", str(result["notes"]))
        self.assertEqual(lines[:2], ["100.00000"] * 2)
        self.assert_close(float(lines[2]), 100.2, 1e-5)

    def test_polls_that_are_given_up_cost_what_was_set(self):
        _, result = self.case("work_between_polls", "--cfg=smpi/iprobe:1e-4")
        self.assertTrue(0.5 <= result["simulated_time"] <= 0.5 * 17 / 16, result["simulated_time"])
        _, result = self.case("gives_up_late", "--record=run.rtz")
        self.assertRegex(result["notes"][0], "gives up after 300000 polls.*on 4 ranks")
        self.assert_noted("gives up after 300000 polls", "run.rtz")

    def test_a_test_of_something_else_does_not_hide_them(self):
        self.assertRegex(self.case("gives_up_and_tests")[1]["notes"][0], r"gives up after 30000\d polls")

    def test_growing_pauses_on_a_window_are_noted(self):
        self.assertRegex(self.case("looks_at_its_window")[1]["notes"][0], "window unchanged more than 1024 times")

    def test_a_loop_that_stores_to_its_window_is_no_spin(self):
        _, result = self.case("stores_to_its_window", "--cfg=smpi/test:1e-4")
        self.assert_close(result["simulated_time"], 5000 * 1e-4, 0.02)
        self.assertNotIn("spin", str(result["notes"]))

    def test_a_warning_counts_each_rank_once(self):
        self.assertIn("(20 times, on 4 ranks)", str(self.case("leaves_no_region")[1]["notes"]))

    def test_input_goes_to_rank_0(self):
        self.assertEqual(self.case("reads_input", input="typed")[0], ["typed"] + ["nothing"] * 3)


class Examples(LiveTest):
    def test_runs_repeat_bit_for_bit(self):
        def everything():
            done = self.live(built_live("examples/task_farm.c"), ranks=7, flags=["--record", "run.rtz"])
            return done.stdout, done.stderr, [(self.folder / name).read_bytes() for name in ("run.json", "run.rtz")]

        first = everything()
        self.assertEqual(sum(map(int, re.findall(r"did (\d+)", first[0]))), 40)
        self.assertEqual(everything(), first)

    def test_ping_pong_sees_the_platform(self):
        flags = ["--platform=ideal:lat=5us,bw=1GBps"]
        output, _ = self.succeed(built_live("examples/ping_pong.c"), ranks=2, flags=flags)
        rows = [line.split() for line in output.splitlines()]
        self.assertEqual(len(rows), 7)
        for row in rows:
            self.assert_close(float(row[2]), 5 + int(row[0]) / 1000, 1e-3)

    def test_heat_is_the_same_on_any_number_of_ranks(self):
        # After two steps the top row has 25 + 50 / 4 a cell, less 25 / 4 at each end, and the next has 25 / 4.
        heat = 64 * 37.5 - 12.5 + 64 * 6.25
        for ranks in 1, 6, 16:
            self.assertIn(f"heat {heat:.3f} ", self.succeed(built_live("examples/heat.c"), 64, 2, ranks=ranks)[0])

    def test_the_program_keeps_standard_output(self):
        done = self.rehearse("run", "-n", 2, "--traffic", "pairs.csv", built_live("examples/task_farm.c"))
        self.assertRegex(done.stdout, r"\Aworker 1 did 40 tasks.*\n\Z")
        self.assertRegex(done.stderr, r"Predicted time: .*\nSpread: .*\n\n  Program +\S+task_farm\n")
        self.assertIn("0,1,41,164", (self.folder / "pairs.csv").read_text())

    def test_a_thousand_ranks(self):
        _, result = self.succeed(built_live("tests/bench/halo.c"), 4096, 2, ranks=1024)
        self.assertEqual(result["p2p_bytes"], 1024 * 4 * 2 * 4096)
