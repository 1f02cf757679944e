"""Energy, power states and clocks."""
import json
import random
import re
import unittest

from support import SIMGRID_EXAMPLES, ReplayTest, cluster

WATTAGES = '<prop id="wattage_per_state" value="100:120:200, 93:95:170, 90:150"/><prop id="wattage_off" value="10"/>'
STATES = cluster(3, speed="1Gf,500Mf,200Mf", core="2")[:-2] + f">{WATTAGES}</cluster>"
# Rank 1 waits for a second.
LATE = ("compute 2s; send to=1 bytes=0", "compute 1s; recv from=0 bytes=0")


class Energy(ReplayTest):
    def energy(self, *arguments):
        return self.result(*arguments)["energy"]

    def test_a_waiting_rank_spins_unless_it_is_told_to_sleep(self):
        trace = self.own_trace(*LATE)
        for options, expected in (((), 2 * 300), (("--waiting", "sleep"), 300 + 200)):
            for network in ("flow", "simgrid"):
                platform = ("--platform", "ideal:lat=0s,cores=2,watts=100:300", "--network", network)
                self.assert_close(self.energy(trace, *platform, *options), expected)
        self.assertRegex(
            self.rehearse("replay", trace, "--set", "watts=100W:0.3kW").stdout,
            "Energy: +1.2 kJ, at a mean of 600 W; waiting ranks spin\n",
        )

    def test_watts_by_name_come_last(self):
        trace = self.own_trace("compute 1s", "compute 1s")
        flags = ("--set=watts:n0=90:700", "--set=watts=60:200")
        result = self.assert_noted("watts:n0=90:700 hides watts=60:200 on the hosts that it names", trace, *flags)
        self.assert_close(result["energy"], 700 + 200)
        self.assert_noted("watts=60:200 hides the spec's watts=1:2", trace, "--platform=cluster:watts=1:2", flags[1])
        self.assert_noted("watts=60:200 hides the earlier watts=1:2", trace, "--set=watts=1:2", flags[1])
        self.assertNotIn("hides", str(self.result(trace, "--platform=cluster:watts=1:2", flags[0])["notes"]))

    def test_a_speed_replaces_that_of_the_power_state(self):
        run = (self.own_trace("compute 1e9flop"), "--platform", self.platform(STATES), "--set=pstate=1")
        result = self.assert_noted("speed=4Gf hides the speed that pstate=1 gives", *run, "--set=speed=4Gf")
        self.assert_close(result["simulated_time"], 1 / 4)
        self.assert_close(self.time(*run, "--set=speed=x4"), 1 / 2)

    def test_loggops_takes_watts(self):
        self.assert_close(self.energy(self.own_trace("compute 2s"), "--platform=loggops:watts=60:200"), 400)

    def test_watts_in_xml_stand_once_and_not_on_a_link(self):
        watts = '<prop id="rehearse/watts" value="1:2"/>'
        for host, link, cause in (watts * 2, "", "is given twice"), ("", watts, "not to a <link>"):
            body = f'<host id="a" speed="1Gf">{host}</host><link id="l" bandwidth="1GBps">{link}</link>'
            platform = self.platform(f'<zone id="z" routing="Full">{body}</zone>')
            self.assert_fails(2, f"rehearse/watts .*{cause}", "shift:ranks=1", "--platform", platform)

    def test_unused_hosts_are_counted_apart(self):
        result = self.result(self.own_trace("compute 2s"), "--platform", "cluster:hosts=3,watts=100:300")
        self.assertEqual(
            (result["energy"], result["power"]), (600, {"mean": 300, "waiting": "spin", "energy_of_all_hosts": 1000})
        )

    def test_without_watts_there_is_no_energy(self):
        result = self.assert_noted("--waiting changes nothing", "halo:ranks=2", "--waiting", "spin")
        self.assertEqual((result["energy"], result["power"]), (None, None))
        self.assert_noted("host 'n1' has no watts", "halo:ranks=2", "--set", "watts:n0=1:2")

    def test_threads_keep_several_cores_at_work(self):
        trace = self.write("t.trace", "rehearse-trace 2\nranks 1\n0 compute 1s\n0/1 compute 2s\nend\n")
        self.assert_close(self.energy(trace, "--platform", "cluster:cores=4,watts=0:400", "--cores-per-rank", 2), 300)

    def assert_agrees_with_smpirun(self, platform, hosts, seed):
        generator = random.Random(seed)
        ranks = generator.choice((2, 5, 9))
        actions = [[] for _ in range(ranks)]
        for _ in range(3):
            call = generator.choice(("barrier", "bcast 3000", "allreduce 20000 0", "sleep 0.5"))
            for each in actions:
                each += [f"compute {generator.randint(1, 400)}e6", call]
        trace = self.indexed_trace(actions)
        hostfile = self.write("hosts", "\n".join(hosts) + "\n")
        output = self.smpirun(ranks, platform, hostfile, "-replay", trace, "--cfg=plugin:host_energy").stderr
        total, used = map(
            float, re.search(r"Total energy consumption: (\S+) Joules \(used hosts: (\S+)", output).groups()
        )
        result = self.result(trace, "--platform", platform, "--hostfile", hostfile, "--rules", "smpi")
        self.assert_close(result["energy"], used, 1e-3)
        self.assert_close(result["power"]["energy_of_all_hosts"], total, 1e-3)

    def test_it_agrees_with_smpirun(self):
        for seed in range(4):
            self.assert_agrees_with_smpirun(self.platform(STATES), ["n0", "n1"], seed)

    @unittest.skipUnless(SIMGRID_EXAMPLES, "needs SimGrid's example platforms")
    def test_it_agrees_on_simgrids_example_platforms(self):
        for seed in range(3):
            self.assert_agrees_with_smpirun(
                f"{SIMGRID_EXAMPLES}/energy_platform.xml", ["MyHost1", "MyHost2", "MyHost3"], seed
            )
            self.assert_agrees_with_smpirun(f"{SIMGRID_EXAMPLES}/energy_cluster.xml", ["MyHost1", "MyHost2"], seed)

    def test_a_sweep_over_power_states(self):
        # One of two cores is at work, which is half way from the least load to the most.
        arguments = (self.own_trace("compute 1s"), "--platform", self.platform(STATES), "--vary", "pstate=0,1,2")
        done = self.rehearse("sweep", *arguments, "-o", "o.csv", "--report", "o.html")
        rows = self.rows("o.csv")
        figures = [[float(row[column]) for column in ("simulated_time", "mean_power", "energy")] for row in rows]
        self.assertEqual(figures, [[1, 160, 160], [2, 132.5, 265], [5, 120, 600]])
        self.assertIn("pstate=0 takes least energy, 160 J.", done.stdout)

    def test_a_lower_clock_takes_longer_and_draws_less(self):
        arguments = (self.own_trace("compute 1s"), "--platform", "cluster:watts=100:500")
        result = self.assert_noted("cube of the clock", *arguments, "--set", "clock=x0.5")
        self.assertEqual((result["simulated_time"], result["energy"]), (2, 2 * (100 + 400 / 8)))
        self.assertEqual(self.assert_noted("leaves a host's watts", *arguments, "--set", "speed=x0.5")["energy"], 1000)

    def test_an_exported_spec_keeps_its_watts(self):
        for spec in ("cluster:hosts=2,watts=100:300", "hyperx:hosts=4,watts=100:300"):
            self.rehearse("platform", spec, "-o", "p.xml")
            trace = self.own_trace(*LATE)
            self.assert_close(self.energy(trace, "--platform", "p.xml"), self.energy(trace, "--platform", spec))

    def test_bad_figures_are_refused(self):
        for pattern, *options in (
            ("as IDLE:BUSY", "--platform", "cluster:watts=100"),
            ("would draw less", "--set", "watts=300:100"),
            ("decimal mark", "--set", "watts=1,5:2"),
            ("no host is named 'm'", "--set", "watts:m=1:2"),
            ("numbered 0 to 0; clock=", "--set", "pstate=1"),
            ("takes a factor", "--set", "clock=2GHz"),
            (
                "platform.xml:4: .*each of the 3 speeds, and has 2",
                "--platform",
                self.platform(STATES.replace(", 90:150", "")),
            ),
        ):
            done = self.rehearse("replay", "halo:ranks=2", *options, "--json")
            self.assertRegex(json.loads(done.stdout)["error"], pattern)
