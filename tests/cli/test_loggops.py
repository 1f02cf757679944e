"""The LogGOPS model, against its formulas and against what LogGOPSim prints."""
import csv
import json
import unittest

from live import built_live
from schedules import flat_all_to_all, loggops_spec, random_parameters, random_schedule, schedule_text
from support import SHARED, ReplayTest

LOGGOPS = ("--platform", "loggops:")
L, o, g, G = 2500e-9, 1500e-9, 1000e-9, 6e-9

# What LogGOPSim 76451de prints for each seed, in nanoseconds.
PRINTED = [
    16538085,
    12249622,
    498872,
    104612183,
    11098052,
    33190596,
    481196,
    684739,
    232699,
    131582637,
    650660,
    230931140,
    17692056,
    13947042,
    136461122,
    356836,
    1683575,
    2350558,
    280273,
    129300111,
    10320265,
    9630896,
    217164,
    239801,
]


def one_message(size):
    return 2 * o + L + (size - 1) * G


class LogGOPS(ReplayTest):
    def test_random_schedules_take_loggopsims_time(self):
        for seed, nanoseconds in enumerate(PRINTED):
            with self.subTest(seed=seed):
                trace = self.write("run.goal", random_schedule(seed, 1 + seed // 16, 1 + seed // 12))
                self.assert_close(
                    self.time(trace, "--platform", loggops_spec(random_parameters(seed))), nanoseconds / 1e9
                )

    def test_many_ready_sends_leave_in_loggopsims_order(self):
        self.assert_close(self.time(self.write("run.goal", flat_all_to_all(17, 100000)), *LOGGOPS), 17451826e-9)

    @unittest.skipUnless((SHARED / "data/goal").exists(), "needs the shared samples")
    def test_the_samples(self):
        for name, expected in (("binary_tree_32", 27500e-9), ("blocking", 8518e-9), ("non_blocking", 8518e-9)):
            self.assert_close(self.time(SHARED / f"data/goal/{name}.goal", *LOGGOPS), expected)

    def test_a_dependency_holds_across_cpus(self):
        trace = self.write(
            "run.goal", schedule_text("send 1001b to 1", "r: recv 1001b from 0; c: calc 500 cpu 1; c requires r")
        )
        self.assert_close(self.time(trace, *LOGGOPS), one_message(1001) + 500e-9)

    def test_a_trace_of_mpi_calls(self):
        result = self.result(self.own_trace("send to=1 bytes=1001", "recv from=0; compute 1us"), *LOGGOPS)
        self.assert_close(result["simulated_time"], one_message(1001) + 1e-6)
        self.assert_close(result["mean_time"]["computing"], 0.5e-6)
        self.assertEqual(result["network"], "loggops")
        path = result["analysis"]["critical_path"]
        for part, expected in (("latency", L), ("overhead", 2 * o), ("bandwidth", 1000 * G)):
            self.assert_close(path[part], expected)

    def test_the_gap_spaces_sends_out(self):
        trace = self.own_trace("send to=1 bytes=1001; send to=2 bytes=1001", "recv from=0", "recv from=0")
        self.assert_close(self.time(trace, *LOGGOPS), g + 1000 * G + one_message(1001))

    def test_only_a_send_above_s_waits_for_its_receive(self):
        trace = self.own_trace("send to=1 bytes=101; compute 1ms", "compute 1us; sleep 1ms; recv from=0")
        self.assert_close(self.time(trace, "--platform", "loggops:S=101"), o + 1e-3)
        self.assert_close(self.time(trace, "--platform", "loggops:S=100"), 2.001e-3)

    def test_a_put_pays_as_a_message(self):
        def epoch(size):
            accesses = f"win_create win=w bytes=1MB; win_fence win=w; put win=w to=1 bytes={size}; win_fence win=w"
            others = "win_create win=w bytes=1MB; win_fence win=w; win_fence win=w"
            return self.time(self.own_trace(accesses, others, header="window w"), *LOGGOPS)

        self.assert_close(epoch(200000) - epoch(100000), 100000 * G)

    def test_collectives_are_compared_on_it(self):
        done = self.rehearse(
            "coll",
            "compare",
            "allreduce",
            "recursive-doubling",
            "-n",
            "8",
            "--sizes",
            "1000",
            *LOGGOPS,
            "--csv",
            "out.csv",
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        row = next(csv.DictReader((self.folder / "out.csv").read_text().splitlines()))
        self.assert_close(float(row["simulated_time"]), 3 * one_message(1000))

    def test_its_keys_can_be_set_varied_and_searched(self):
        trace, base = self.own_trace("send to=1 bytes=1001", "recv from=0"), one_message(1001)
        for edit, added in (
            ("L=x2", L),
            ("latency=5us", L),
            ("G=x2", 1000 * G),
            ("bandwidth=x2", -500 * G),
            ("o=0", -2 * o),
            ("O=7ns", 1e-6),
            ("g=1s", 0),
        ):
            with self.subTest(edit):
                self.assert_close(self.time(trace, *LOGGOPS, "--set", edit), base + added)
        done = self.rehearse(
            "sweep", trace, *LOGGOPS, "--vary", "o=1500ns,2500ns", "--vary", "O=0,7ns", "-o", "out.csv"
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        rows = csv.DictReader((self.folder / "out.csv").read_text().splitlines())
        for row, added in zip(rows, (0, 1e-6, 2e-6, 3e-6), strict=True):
            self.assert_close(float(row["simulated_time"]), base + added)
        done = self.rehearse("tolerance", trace, *LOGGOPS, "--slowdown", "10", "--json")
        latency, bandwidth = json.loads(done.stdout)["tolerances"]
        self.assert_close(latency["route_value"], L + base / 10, 1e-2)
        self.assert_close(1 / bandwidth["route_value"], G + base / 10000, 1e-2)

    def test_what_it_has_no_place_for_is_refused(self):
        trace = self.own_trace("send to=1 bytes=8", "recv from=0")
        for option, value in (
            ("--network", "simgrid"),
            ("--precision", "1%"),
            ("--ranks-per-host", "2"),
            ("--cores-per-rank", "2"),
            ("--memory-traffic", "1GBps"),
            ("--set", "reduce=1GBps"),
            ("--set", "nics=2"),
            ("--set", "cores=2"),
            ("--set", "latency:*0*=1us"),
            ("--cfg", "smpi/os:0:1:1"),
        ):
            with self.subTest(option=option, value=value):
                self.assert_fails(2, f"{option}: .*loggops:", trace, *LOGGOPS, option, value)
        self.assert_fails(2, "L needs a unit, as in L=2500ns", trace, "--platform", "loggops:L=2500")
        self.assert_fails(2, "loggops: has no key 'bw'", trace, "--platform", "loggops:bw=1GBps")
        self.assert_fails(2, "L is a key of loggops:", trace, "--set", "L=1us")
        self.assertIn("no links to write", self.rehearse("platform", "loggops:", "-o", "out.xml").stderr)

    def test_a_program_reads_the_clock_after_its_message_is_taken_in(self):
        self.write(
            "clock.c",
            """#include <mpi.h>
            #include <stdio.h>
            int main(void) {
                char bytes[1001] = {0};
                int rank;
                MPI_Init(NULL, NULL);
                MPI_Comm_rank(MPI_COMM_WORLD, &rank);
                if (rank == 0)
                    MPI_Send(bytes, 1001, MPI_CHAR, 1, 0, MPI_COMM_WORLD);
                else if (MPI_Recv(bytes, 1001, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE) == 0)
                    printf("%.9f\\n", MPI_Wtime());
                return MPI_Finalize();
            }""",
        )
        done = self.rehearse("run", "-n", 2, "--compute", "none", *LOGGOPS, "--", built_live(f"{self.folder}/clock.c"))
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assert_close(float(done.stdout.split()[0]), one_message(1001), 1e-2)
