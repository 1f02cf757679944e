"""Noise, and hosts whose speeds differ at random."""
import json
import statistics

from real_mpi import ENVIRONMENT, launcher
from support import ReplayTest

IN_STEP = ("--noise", "every=10ms,length=1ms,in-step=yes")
LOOP = "halo:dims=1,bytes=0,allreduce=8,compute=1ms"
FREE = ("--platform", "ideal:lat=1ns")


class Detours(ReplayTest):
    def test_computation_grows_by_the_detours_within_it(self):
        # In step, a detour ends each period. 20 ms of work sees two.
        for options in ((), ("--network", "simgrid"), ("--set", "mem-bw=1GBps")):
            result = self.result(self.own_trace("compute 20ms"), *IN_STEP, *options)
            self.assert_close(result["simulated_time"], 22e-3)
            self.assert_close(result["analysis"]["critical_path"]["noise"], 2e-3)
            self.assert_close(result["noise"]["mean_interrupted"], 2e-3)

    def test_a_sleep_is_no_work_but_its_end_waits_for_the_core(self):
        self.assert_close(self.time(self.own_trace("sleep 25ms"), *IN_STEP), 25e-3)
        self.assert_close(self.time(self.own_trace("sleep 29.5ms"), *IN_STEP), 30e-3)

    def test_overheads_are_interrupted(self):
        trace = self.own_trace("send to=1 bytes=0", "recv from=0 bytes=0")
        for cost in (("--set", "overhead=10ms"), ("--cfg", "smpi/os:0:0.01:0 smpi/or:0:0.01:0")):
            self.assert_close(self.time(trace, *cost, *IN_STEP), self.time(trace, *cost) + 2e-3)

    def test_a_message_is_not_interrupted_but_its_receiver_may_be_away(self):
        trace = self.own_trace("send to=1 bytes=0", "recv from=0 bytes=0")
        for latency, expected in (("15ms", 15e-3), ("19.5ms", 20e-3)):
            self.assert_close(self.time(trace, "--platform", f"ideal:lat={latency}", *IN_STEP), expected)

    def test_a_detour_before_the_first_call_is_in_every_output(self):
        noise = ("--noise", self.write("n.txt", "period 1s\n0 3ms\n") + ",in-step=yes")
        result = self.result(self.own_trace("compute 20ms"), *noise, "--report", "r.html", "--timeline", "t.json")
        self.assert_close(result["simulated_time"], 23e-3)
        events = json.loads((self.folder / "t.json").read_text())["traceEvents"]
        self.assertLessEqual(
            {("start", 3000), ("compute", 20000)}, {(each.get("name"), round(each.get("dur", 0))) for each in events}
        )

    def test_noise_on_some_hosts(self):
        trace = self.own_trace("compute 20ms", "compute 21ms")
        for hosts, expected in (("0", 22e-3), ("n1", 23e-3)):
            self.assert_close(self.time(trace, "--noise", f"{IN_STEP[1]},hosts={hosts}"), expected)
        self.assert_noted(
            "noise on 2 changes nothing", trace, "--noise", f"{IN_STEP[1]},hosts=2", "--platform", "cluster:hosts=3"
        )

    def test_noise_across_a_change_of_speed_is_off_by_no_more_than_its_note_says(self):
        # By 15 ms, 14 of the 20 are done. The rest take 12, and one more detour.
        arguments = (self.own_trace("compute 20ms"), *IN_STEP, "--at", "15ms:speed=x0.5")
        result = self.assert_noted("off by their length", *arguments)
        self.assertAlmostEqual(result["simulated_time"], 28e-3, delta=2 * 1e-3)

    def test_two_sources_take_their_shares(self):
        noises = ("--noise", "every=1ms,length=100us", "--noise", "every=7ms,length=1.4ms")
        self.assert_close(self.time(self.own_trace("compute 10s"), *noises), 10 / 0.9 / 0.8, 1e-3)

    def test_an_allreduce_loop_grows_as_the_order_statistics_say(self):
        # A step is late by one detour if any of N cores has one in it, which one does with the chance p.
        compute, length, period = 1e-3, 20e-6, 64e-3
        steps = 64
        for ranks in (4, 32, 256):
            expected = length * (1 - (1 - compute / period) ** ranks)
            noise = ("--noise", f"every={period},length={length}", "--repeat", 400 // ranks + 3 if ranks > 4 else 20)
            pattern = f"{LOOP},ranks={ranks},steps={steps}"
            times = self.result(pattern, *FREE, *noise)["spread"]["times"]
            added = (statistics.mean(times) - self.time(pattern, *FREE)) / steps
            self.assert_close(added, expected, 0.06)

    def test_in_step_it_vanishes_as_a_cause_of_waiting(self):
        pattern = f"{LOOP},ranks=64,steps=100"
        apart, together = (
            self.result(pattern, *FREE, "--noise", f"every=10ms,length=100us,in-step={answer}")
            for answer in ("no", "yes")
        )
        self.assertEqual(together["noise"]["mean_waiting"], 0)
        self.assert_close(together["simulated_time"], 0.101, 1e-3)
        waiting = sum(apart["analysis"]["mean_waiting"].values())
        self.assertGreater(waiting, 0.008)
        self.assert_close(apart["noise"]["mean_waiting"], waiting, 0.03)

    def test_the_same_seed_gives_the_same_result(self):
        arguments = (f"{LOOP},ranks=8,steps=20", "--noise", "every=7ms,length=300us", "--set", "speed-spread=2%")
        first, again, other = (self.result(*arguments, "--seed", seed) for seed in (5, 5, 6))
        self.assertEqual(first, again)
        self.assertNotEqual(first["simulated_time"], other["simulated_time"])

    def test_bad_noise_is_refused(self):
        for pattern, noise in (
            ("give a period and a length", "every=1ms"),
            ("would leave no time", "every=1ms,length=1ms"),
            ("no key 'lenght'", "every=1ms,lenght=1us"),
            ("no host 'n9'", "every=1ms,length=1us,hosts=n9"),
            ("missing.txt", "missing.txt"),
            ("takes yes or no", "every=1ms,length=1us,in-step=maybe"),
        ):
            self.assert_fails(2, pattern, "halo:ranks=2", "--noise", noise)

    def test_a_sweep_varies_it_and_the_page_has_the_distribution(self):
        trace = self.own_trace("compute 20ms")
        for vary, expected in (
            (("--vary", "noise:length=0,2ms", *IN_STEP), [0, 4e-3]),
            (("--vary", f"noise=none,{IN_STEP[1]},every=5ms,length=1.1ms,in-step=yes"), [0, 2e-3, 5.5e-3]),
        ):
            done = self.rehearse("sweep", trace, *vary, "-o", "o.csv")
            rows = self.rows("o.csv")
            self.assertEqual([round(float(row["path_noise"]), 9) for row in rows], expected, done.stderr)
        self.result(trace, "--noise", "every=15ms,length=1ms", "--repeat", 9, "--report", "r.html")
        self.assertIn("The times of 9 runs", (self.folder / "r.html").read_text())


class Files(ReplayTest):
    def time_with(self, text):
        return self.time(self.own_trace("compute 20ms"), "--noise", self.write("n.txt", text) + ",in-step=yes")

    def test_a_file_as_people_save_it(self):
        # Each 10 ms lose 3, so 20 ms of work end 6 ms into the third period, and 1 more for its first detour.
        for text in (
            "period 10ms\n1ms 1ms\n8ms 2ms\n",
            '\ufeffStart,Length\r\n1 MS, 1 ms,\r\n\r\n"8ms","2ms"',
            "# netgauge\n1000000\t1000000\n8000000.0\t2e6 # two\n",
            "1ms 0.5ms\n1.2ms 0.8ms\n8ms;2ms\n",
            'sep=;\nLength;Cause;Start\n1 ms;a tick, #1;1ms\n;;\n2ms;"a; b";8ms\n',
            "start length\n1 ms 1 ms\n8ms 2 ms\n",
        ):
            self.assert_close(self.time_with(text), 27e-3)

    def test_a_bad_file_gets_its_place(self):
        for pattern, text in (
            (":2: .*starts before", "2ms 1us\n1ms 1us\n"),
            (":1: .*decimal mark", "1,5ms 1us\n"),
            (":1: the period ends before", "period 1ms\n2ms 1us\n"),
            (":1: the length is '-1us'", "1ms -1us\n"),
            (":2: .*spreadsheet's error, #N/A", "1ms,1us\n#N/A,1us\n"),
            (":2: .*each of the 2 headings.*decimal mark", "length,start\n1,5ms,2ms\n"),
            (": it lists no detour", "# empty\n"),
            (": its detours leave no time", "0 1ms\n"),
        ):
            self.assert_fails(2, "^n.txt" + pattern, "halo:ranks=2", "--noise", self.write("n.txt", text))

    def test_a_sweep_notices_a_changed_file(self):
        arguments = ("sweep", "halo:ranks=2", "--noise", "n.txt", "--vary", "seed=1", "-o", "o.csv")
        self.write("n.txt", "1ms 1us\n")
        self.rehearse(*arguments)
        self.write("n.txt", "1ms 2us\n")
        self.assertIn("1 earlier points were dropped", self.rehearse(*arguments).stderr)

    def assert_measures(self, *command):
        done = self.rehearse("calibrate", "--noise", "n.txt", "--noise-for", "50ms", *command, env=ENVIRONMENT)
        self.assertRegex(done.stdout, r"Noise: [\d,]+ detours in", done.stderr)
        lines = [line.replace("ns", "").split() for line in (self.folder / "n.txt").read_text().splitlines()[1:]]
        share = sum(int(length) for _, length in lines[1:]) / int(lines[0][1])
        self.assertGreaterEqual(int(lines[0][1]), 50e6)
        self.assert_close(self.time(self.own_trace("compute 1000s"), "--noise", "n.txt"), 1000 / (1 - share), 1e-2)

    def test_calibrate_measures_a_file(self):
        self.assert_measures()

    def test_calibrate_measures_under_a_launcher(self):
        self.assert_measures("--", *launcher("mpich", 2))


class Spread(ReplayTest):
    def test_speeds_have_the_spread_that_was_asked_for(self):
        arguments = (self.own_trace(*["compute 1s"] * 2000), "--set", "speed-spread=5%", "--timeline", "t.json")
        self.result(*arguments)
        events = json.loads((self.folder / "t.json").read_text())["traceEvents"]
        speeds = [1e6 / event["dur"] for event in events if event.get("name") == "compute"]
        self.assertEqual(len(speeds), 2000)
        self.assert_close(statistics.mean(speeds), 1, 0.005)
        self.assert_close(statistics.stdev(speeds), 0.05, 0.06)
        self.assertLessEqual(max(abs(speed - 1) for speed in speeds), 0.15)
