"""Changes during a run: --at, and SimGrid's profiles."""
import random
import resource

from support import PLAIN_MODEL, SIMGRID, ReplayTest

# One message of 1 GB, envelope and all.
STREAM = ("send to=1 bytes=999999984", "recv from=0 bytes=999999984")
PAIR = ("--platform", "cluster:bw=1GBps,lat=0s")
SHAPES = (
    "fat-tree:",
    "fat-tree:routing=spray",
    "torus:routing=adaptive",
    "dragonfly:routing=valiant",
    "rail:nics=2,stripe=1kB",
    "cluster:backbone-bw=20GBps",
    "ideal:",
    "hyperx:routing=ecmp,cores=2,overhead=1us,eager=4kB",
)


def bytes_by_link(result):
    return {link["label"]: link["bytes"] for link in result["analysis"]["busiest_links"]}


class At(ReplayTest):
    def test_a_bandwidth_changes_under_a_message(self):
        trace = self.own_trace(*STREAM)
        for changes, expected in (
            (["0.5s:bandwidth=x0.5"], 1.5),
            (["0.5s:bandwidth=5GBps"], 0.6),
            (["0.75s:bandwidth=x10", "0.25s:bandwidth:n0_*=x0.1"], 0.25 + 0.5 + 0.7),
        ):
            result = self.result(trace, *PAIR, *(f"--at={change}" for change in changes))
            self.assert_close(result["simulated_time"], expected)
            self.assert_close(result["analysis"]["critical_path"]["bandwidth"], expected)
            for carried in bytes_by_link(result).values():
                self.assert_close(carried, 1e9)

    def test_a_message_keeps_the_latency_that_it_left_with(self):
        trace = self.own_trace("send to=1 bytes=0; recv from=1 bytes=0", "recv from=0 bytes=0; send to=0 bytes=0")
        self.assert_close(self.time(trace, "--platform", "ideal:lat=1s", "--at", "0.5:latency=3s"), 4)

    def test_a_speed_changes_under_a_computation(self):
        changes = ("--at", "0.5:speed=x0.25", "--at", "1.5:speed=2Gf")
        for ranks, options, expected in (
            (["compute 1s"], (), 1.625),
            (["compute 1s"], ("--set", "mem-bw=1GBps"), 1.625),
            (["compute 0.5s"] * 2, ("--platform", "cluster:hosts=1"), 1.625),
        ):
            self.assert_close(self.time(self.own_trace(*ranks), *changes, *options), expected)

    def test_a_speed_changes_under_a_computation_that_others_have_stretched(self):
        crowded = ("--platform", "cluster:hosts=1,overhead=1ns")
        for ranks, time, expected in (
            (2, 0.15, 0.15 + 2 * 0.05),
            (2, 0.05, 0.05 + 2 * 0.15),
            (2, 0.2, 0.2),
            (300, 20, 20 + 2 * 10),
        ):
            trace = self.own_trace(*["compute 100ms"] * ranks)
            self.assert_close(self.time(trace, *crowded, f"--at={time}:speed=x0.5"), expected)
        # Memory halves their pace until the change, and is no limit after it.
        trace = self.own_trace(*["compute 100ms bytes=1GB"] * 2)
        result = self.result(trace, "--platform=cluster:cores=2,mem-bw=10GBps", "--at=120ms:speed=x0.01")
        self.assert_close(result["simulated_time"], 0.12 + 0.04 / 0.01)
        self.assert_close(result["analysis"]["critical_path"]["memory"], 0.06)

    def test_a_speed_changes_under_threads_that_share_a_core(self):
        trace = self.write("t.trace", "rehearse-trace 2\nranks 1\n0 compute 0.25s\n0/1 compute 0.75s\nend\n")
        self.assert_close(self.time(trace, "--at", "0.25:speed=x0.5"), 1.75)

    def test_an_access_to_a_file_follows_its_hosts_link(self):
        trace = self.write(
            "t.trace", "rehearse-trace 2\nranks 1\n0 file_open\n0 file_write bytes=1GB\n0 file_close\nend\n"
        )
        platform = ("--platform", "cluster:hosts=2,bw=1GBps,storage-bw=9GBps,storage-lat=0.1")
        self.assert_close(
            self.time(trace, *platform, "--at", "0.6:bandwidth=x0.5") - self.time(trace, *platform), 0.6, 1e-3
        )

    def test_a_change_at_the_start_is_a_set(self):
        for shape in SHAPES:
            for change in ("bandwidth=2GBps", "latency=7us", "latency=x3", "speed:n1*=x0.5"):
                with self.subTest(shape=shape, change=change):
                    arguments = ("halo:ranks=24,steps=2,compute=10us", "--platform", shape)
                    self.assert_close(
                        self.time(*arguments, "--at", f"0:{change}"), self.time(*arguments, "--set", change)
                    )

    def test_a_poll_keeps_its_seconds_as_under_set(self):
        trace = self.trace("irecv 1 0 1; test 1 0 0; wait 1 0 0", "send 0 0 1")
        for platform in ("cluster:", "cluster:hosts=1"):
            arguments = (trace, "--platform", platform, "--cfg=smpi/test:1")
            self.assertGreater(self.time(*arguments), 0.99)
            self.assert_close(self.time(*arguments, "--at=0:speed=x0.5"), self.time(*arguments, "--set=speed=x0.5"))

    def test_hosts_whose_speeds_part_ways(self):
        # n0 runs at 1, 2, 2 and 1; n1 at 1, 2, 4 and 2; and n2 at 1, 2, 2 and then 3.
        changes = [f"--at={change}" for change in ("1:speed=x2", "2:speed:n1=x2", "3:speed=x0.5", "3:speed:n2=3Gf")]
        for rank, expected in enumerate((3 + 6, 3 + 2, 3 + 2)):
            trace = self.own_trace(*("compute 11s" * (each == rank) for each in range(3)))
            self.assert_close(self.time(trace, *changes), expected)

    def test_the_most_changes_take_little_memory(self):
        # Each second has two changes, and 1.5 s of work.
        changes = [f"--at={step / 2}:speed=x{(2, 0.5)[step % 2]}" for step in range(10000)]
        arguments = (self.own_trace(*["compute 6000s"] * 8), *changes)
        self.assert_close(self.time(*arguments, limits={resource.RLIMIT_AS: 1 << 30}), 4000)
        self.assert_fails(2, "the limit is 10000 changes", *arguments, changes[0])

    def test_a_pattern_that_is_not_utf8_matches_nothing(self):
        for option in ("--at=1:speed:{}=x2", "--set=bandwidth:{}=x2", "--noise=every=1,length=0,hosts={}"):
            self.assert_fails(2, " no (host|link)", "halo:ranks=2", option.format("n*\udce2?"), errors="replace")

    def test_a_change_that_changes_nothing_keeps_the_time_and_the_loads(self):
        generator = random.Random(7)
        for shape in SHAPES:
            arguments = ("transpose:ranks=24,bytes=300kB,steps=2", "--platform", shape, "--coll", "alltoall=flat")
            plain = self.result(*arguments)
            changes = [f"--at={generator.random() * plain['simulated_time']}:bandwidth=x1" for _ in range(4)]
            changed = self.result(*arguments, *changes)
            with self.subTest(shape):
                self.assert_close(changed["simulated_time"], plain["simulated_time"], 1e-4)
                self.assert_close(max(bytes_by_link(changed).values()), max(bytes_by_link(plain).values()), 1e-4)

    def test_a_change_to_an_idle_link_keeps_the_time_and_the_loads(self):
        for shape in ("fat-tree:hosts=32", "cluster:hosts=32,backbone-bw=20GBps", "hyperx:hosts=32,routing=ecmp"):
            arguments = ("transpose:ranks=24,bytes=300kB,steps=2", "--platform", shape, "--coll", "alltoall=flat")
            plain = self.result(*arguments)
            changes = [f"--at={part * plain['simulated_time']}:bandwidth:n31_*=x0.5" for part in (0.1, 0.4, 0.7)]
            changed = self.result(*arguments, *changes)
            with self.subTest(shape):
                self.assert_close(changed["simulated_time"], plain["simulated_time"], 1e-4)
                self.assert_close(max(bytes_by_link(changed).values()), max(bytes_by_link(plain).values()), 1e-4)

    def test_a_change_that_changes_nothing_leaves_adaptive_routes_alone(self):
        dragonfly = "--platform=dragonfly:groups=9,chassis=1,routers=4,nodes=2,routing=adaptive"
        run = ("shift:ranks=72,bytes=10MB,distance=8", dragonfly)
        for changes in (["--at=400us:bandwidth=x1"], ["--at=400us:remove=n1", "--at=400us:restore=n1"]):
            self.assert_close(self.time(*run, *changes), self.time(*run))

    def test_flows_go_round_a_link_that_is_down(self):
        # Two streams have a spine each, until one goes.
        sends = [f"send to={rank} bytes=999999984" for rank in (2, 3)]
        trace = self.own_trace(*sends, *(f"recv from={rank} bytes=999999984" for rank in (0, 1)))
        for routing in ("static", "spray", "adaptive"):
            platform = ("--platform", f"fat-tree:down=2x2,up=1x2,bw=1GBps,lat=0s,routing={routing}")
            with self.subTest(routing):
                result = self.result(trace, *platform, "--at", "0.5:remove=spine0")
                self.assert_close(result["simulated_time"], 1.5)
                self.assert_close(bytes_by_link(result)["leaf0_to_spine0"], 0.5e9)
                self.assert_close(bytes_by_link(result)["leaf0_to_spine1"], 1.5e9)
                self.assert_close(self.time(trace, *platform, "--at=0.5:remove=spine0", "--at=1:restore=spine0"), 1.25)

    def test_a_tree_is_even_again_once_its_links_are_restored(self):
        tree = "--platform=fat-tree:radix=16,taper=2,routing=adaptive"
        # The change of latency makes the model anew, whatever the other two come to.
        run = ("random:ranks=64,bytes=1MB,steps=5,compute=10us", tree, "--at=3us:latency=x2")
        self.assert_close(self.time(*run, "--at=1us:remove=spine0", "--at=2us:restore=spine0"), self.time(*run))

    def test_with_no_other_route_the_program_fails(self):
        trace = self.own_trace(*STREAM)
        self.assert_fails(1, "route from host 'n0' to host 'n1' fails at 0.5 s", trace, *PAIR, "--at", "0.5:remove=n1")
        late = self.own_trace(*(f"compute 1s; {action}" for action in STREAM))
        self.assert_close(self.time(late, *PAIR, "--at=0.2:remove=n1", "--at=0.8:restore=n1"), 2)

    def test_the_path_by_period(self):
        trace = self.own_trace(*(f"compute 1s; {action}" for action in STREAM))
        result = self.result(trace, *PAIR, "--at", "1.5:bandwidth=x0.5", "--critical-path")
        periods = [(each["from"], each["time"]) for each in result["analysis"]["path_by_period"]]
        self.assertEqual(periods, [(0, 1.5), (1.5, 1)])
        self.assertEqual(result["changes"], [{"time": 1.5, "change": "bandwidth=x0.5", "links": 4}])

    def test_what_matches_nothing_is_refused_and_what_comes_too_late_is_noted(self):
        for pattern, change in (
            (r"speed:m\*=x2 matches no host", "1:speed:m*=x2"),
            ("bandwidth:wire=x2 matches no link", "1:bandwidth:wire=x2"),
            ("remove=spine9 matches no link or switch", "1:remove=spine9"),
            ("'routing' cannot change during a run", "1:routing=ecmp"),
            ("has no time", "speed:n0=x2"),
            ("is not TIME:KEY=VALUE", "1ms"),
        ):
            self.assert_fails(2, f"^--at: .*{pattern}", "halo:ranks=2", "--at", change)
        self.assert_fails(2, "--at: .*--network simgrid", "halo:ranks=2", "--at", "0:speed=x2", "--network", "simgrid")
        self.assert_noted("at 1 s changes nothing: the run has ended", "halo:ranks=2", "--at", "1:speed=x2")

    def test_a_sweep_varies_the_time_or_the_value(self):
        for options, expected in (
            (("--at", "0:speed=x0.5", "--vary", "at:time=0.25,0.5"), [1.75, 1.5]),
            (("--vary", "0.5s:speed:n0=x0.5,x2"), [1.5, 0.75]),
            (("--vary", "at=none,0.5:speed=x0.5"), [1, 1.5]),
        ):
            done = self.rehearse("sweep", self.own_trace("compute 1s"), *options, "-o", "o.csv")
            rows = self.rows("o.csv")
            self.assertEqual([float(row["simulated_time"]) for row in rows], expected, done.stderr)


def three_hosts(host="", link="", ending=""):
    """The latencies are short, since SimGrid mishandles a change that comes during a message's latency."""
    hosts = f'<host id="a" speed="1Gf" {host}/><host id="b" speed="1Gf"/><host id="c" speed="2Gf"/>'
    links = f'<link id="ab" bandwidth="10MBps" latency="1us" {link}/><link id="bc" bandwidth="20MBps" latency="2us"/>'
    routes = "".join(
        f'<route src="{ends[0]}" dst="{ends[1]}">' + "".join(f'<link_ctn id="{each}"/>' for each in used) + "</route>"
        for ends, used in (("ab", ["ab"]), ("bc", ["bc"]), ("ac", ["ab", "bc"]))
    )
    return f'<zone id="z" routing="Full">{hosts}{links}{routes}{ending}</zone>'


class Profiles(ReplayTest):
    def write_profile(self, name, generator, least, most):
        times = sorted(generator.uniform(0, 1) for _ in range(generator.randint(1, 5)))
        lines = [f"{time:.6f} {generator.uniform(least, most):.6g}" for time in times]
        ending = generator.choice(("", "PERIODICITY 1.25", "LOOPAFTER 0.3"))
        return self.write(name, "\n".join([*lines, ending]))

    def test_random_profiles_agree_with_simgrid(self):
        generator = random.Random(2024)
        # With no window, SimGrid 4 holds a message to its first rate, and 3.32 does not. With a huge one, both do.
        plain = PLAIN_MODEL if SIMGRID < (4,) else {**PLAIN_MODEL, "network/TCP-gamma": "1e12"}
        for case in range(16):
            host = f'speed_file="{self.write_profile("speed", generator, 0.2, 1)}"'
            link = f'bandwidth_file="{self.write_profile("bandwidth", generator, 2e6, 3e7)}"'
            platform = self.platform(three_hosts(host, link), generator.choice((None, plain)))
            pattern = f"{generator.choice(('halo:dims=1,', 'transpose:', 'shift:'))}ranks={generator.choice((3, 5))}"
            arguments = (f"{pattern},steps=4,bytes=1MB,compute=0.2Gf", "--platform", platform)
            with self.subTest(case=case, pattern=pattern):
                ours = self.result(*arguments)
                self.assertEqual(ours["network"], "flow")
                self.assert_close(ours["simulated_time"], self.time(*arguments, "--network", "simgrid"), 1e-3)

    def test_a_latency_profile_in_a_file_or_inline(self):
        lines = "0.3 0.005\n0.8 0.001\n"
        pattern = ("shift:ranks=2,steps=5,bytes=100,compute=0.45Gf", "--platform", "platform.xml")
        self.platform(three_hosts(link=f'latency_file="{self.write("p", lines + "PERIODICITY 1")}"'))
        expected = self.time(*pattern, "--network", "simgrid")
        self.assert_close(self.time(*pattern), expected)
        trace = f'<trace id="t" periodicity="1">{lines}</trace><trace_connect kind="LATENCY" trace="t" element="ab"/>'
        self.platform(three_hosts(ending=trace))
        self.assert_close(self.time(*pattern), expected)

    def test_many_hosts_share_a_long_profile(self):
        self.write("p", "".join(f"{step} {(0.5, 1)[step % 2]}\n" for step in range(100_000)))
        hosts = "".join(f'<host id="h{host}" speed="1Gf" speed_file="p" state_file="p"/>' for host in range(300))
        arguments = (
            self.own_trace("compute 3Gf"),
            "--platform",
            self.platform(f'<zone id="z" routing="None">{hosts}</zone>'),
        )
        self.assert_close(self.time(*arguments, limits={resource.RLIMIT_AS: 1 << 30}), 4)

    def test_a_speed_of_zero_is_a_pause(self):
        self.write("p", "0.5 0\n2.5 1")
        self.assert_close(
            self.time(self.own_trace("compute 1Gf"), "--platform", self.platform(three_hosts('speed_file="p"'))), 3
        )

    def test_a_node_that_costs_nothing_follows_a_speed_as_a_plain_host_does(self):
        self.write("p", "0.1 0.5\n0.25 0\n0.3 2\nPERIODICITY 0.4")
        trace = self.own_trace(*["compute 0.1Gf; compute 1Gf"] * 2)
        options = ("--platform", self.platform(three_hosts('speed_file="p"')), "--hostfile", self.write("h", "a\na\n"))
        for source in ([trace], ["--job", f"{trace},start=0.27"]):
            placed = options if len(source) == 1 else options[:2]
            self.assert_close(self.time(*source, *placed, "--set=overhead=1ns"), self.time(*source, *placed))

    def test_a_host_that_is_down_matters_only_under_a_running_rank(self):
        platform = ("--platform", self.platform(three_hosts(f'state_file="{self.write("p", "2 0")}"')))
        self.assert_time(3, self.own_trace("compute 1Gf", "compute 3Gf"), *platform)
        trace = self.own_trace("compute 1Gf")
        self.assert_fails(1, "job 'job1': host 'a' is down at 2 s", "--job", f"{trace},start=1.5", *platform)

    def test_what_our_model_cannot_follow_goes_to_simgrid(self):
        self.write("p", "STOCHASTIC\nDET 0 DET 0.5")
        platform = self.platform(three_hosts('speed_file="p"'))
        result = self.assert_noted("stochastic profiles", self.own_trace("compute 1Gf"), "--platform", platform)
        self.assertEqual((result["network"], result["simulated_time"]), ("simgrid", 2))

    def test_a_bad_profile_gets_its_place(self):
        platform = self.platform(three_hosts('speed_file="p"'))
        for pattern, text in (
            (":2: the times", "2 1\n1 1"),
            (":1: a line of", "1"),
            (":1: .*periodicity", "2 1\nPERIODICITY 1"),
            (":1: .*repeat at most every", "0 1\nPERIODICITY 1e-300"),
        ):
            self.write("p", text)
            self.assert_fails(2, f"/p{pattern}", "halo:ranks=2", "--platform", platform)
        self.write("p", "0 1")
        self.assert_fails(2, "follows a profile", "halo:ranks=2", "--platform", platform, "--at", "1:speed=x2")
