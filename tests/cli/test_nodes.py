"""Each rule of docs/nodes.md, against its formula."""
import random

from support import PLAIN_MODEL, ReplayTest, cluster
from varied_cases import random_trace

US, MB, GB = 1e-6, 1e6, 1e9
L, B = 2 * US, 10 * GB  # from host to host
ENVELOPE = 16
LADDER = (
    "curve-cache=0:1us;1MB:101us,curve-numa=0:2us;1MB:202us,curve-socket=0:3us;1MB:303us,curve-node=0:4us;1MB:404us"
)
TWO_SOCKETS = "cores=16,sockets=2,numa=4,caches=8"


class NodeTest(ReplayTest):
    def on(self, keys, *ranks, options=(), header=""):
        trace = self.own_trace(*ranks, header=header)
        return self.result(trace, f"--platform=cluster:bw=10GBps,lat=1us,{keys}", *options)

    def assert_takes(self, seconds, keys, *ranks, options=(), header=""):
        result = self.on(keys, *ranks, options=options, header=header)
        self.assert_close(result["simulated_time"], seconds, 1e-4)
        self.assert_close(sum(result["analysis"]["critical_path"].values()), seconds, 1e-4)
        return result

    def pairs(self, count, size, apart=None):
        """Rank i sends to rank i + apart."""
        apart = apart or count
        senders = [f"send to={rank + apart} bytes={size}" for rank in range(count)]
        return [*senders, *[""] * (apart - count), *(f"recv from={rank}" for rank in range(count))]


class LoneMessages(NodeTest):
    def test_overhead_is_paid_at_both_ends(self):
        result = self.assert_takes(6 * US + L + (84 + ENVELOPE) / B, "overhead=3us", *self.pairs(1, 84))
        self.assertEqual(result["analysis"]["limit"], "overhead")

    def test_an_eager_message_is_copied_at_both_ends(self):
        keys = "overhead=1us,copy-bw=1GBps,eager=2MB"
        self.assert_takes(2 * (US + MB / GB) + L + (MB + ENVELOPE) / B, keys, *self.pairs(1, "1MB"))
        self.assert_takes(2 * (US + MB / GB), f"{keys},cores=2", *self.pairs(1, "1MB"))

    def test_a_rendezvous_has_a_handshake_and_one_copy(self):
        keys = "overhead=1us,copy-bw=1GBps,eager=1000"
        self.assert_takes(2 * US + 3 * L + (1000 + ENVELOPE) / B, keys, *self.pairs(1, 1000))
        self.assert_takes(2 * US + 3 * US + 1000 / GB, f"{keys},cores=2,loopback-lat=1us", *self.pairs(1, 1000))

    def test_a_late_receiver_finds_the_request_there(self):
        self.assert_takes(
            100 * US + 2 * L + (84 + ENVELOPE) / B, "eager=0", "send to=1 bytes=84", "sleep 100us; recv from=0"
        )

    def test_an_eager_message_travels_while_its_receiver_is_away(self):
        self.assert_takes(1e-3, "eager=2MB", "send to=1 bytes=1MB", "sleep 1ms; recv from=0")

    def test_each_level_has_its_curve(self):
        for eager in (0, "2MB"):
            for apart, factor in ((1, 1), (2, 2), (4, 3), (8, 4)):
                with self.subTest(eager=eager, apart=apart):
                    keys = f"{TWO_SOCKETS},{LADDER},eager={eager}"
                    self.assert_takes(factor * 51 * US, keys, *self.pairs(1, "500kB", apart))

    def test_mapping_chooses_the_level(self):
        for domain, factor in (("core", 1), ("numa", 3), ("socket", 4)):
            self.assert_takes(factor * US, f"{TWO_SOCKETS},{LADDER}", *self.pairs(1, 0), options=[f"--map-by={domain}"])

    def test_each_level_has_its_protocol(self):
        keys, exchange = "cores=2,copy-bw=1GBps,eager=1MB,eager-network=10", "send to={0} bytes=100; recv from={0}"
        self.assert_takes(200e-9, keys, exchange.format(1), exchange.format(0))
        trace = self.own_trace(exchange.format(2), "", exchange.format(0))
        self.assert_fails(1, "deadlock", trace, f"--platform=cluster:{keys}")

    def test_the_networks_curve_slows_no_other_message(self):
        keys = "cores=32,curve-network=0:50us"
        self.assert_takes(50 * US + L + (984 + ENVELOPE) / B, keys, *self.pairs(1, 984, 32))
        self.assert_takes(50 * US + L + 32 * (984 + ENVELOPE) / B, keys, *self.pairs(32, 984))

    def test_a_put_has_no_handshake(self):
        keys, start = "cores=2,copy-bw=1GBps,eager=0", "win_create win=w bytes=1MB; win_lock_all win=w no_check"
        before = self.on(keys, start, start, header="window w")["simulated_time"]
        put = f"{start}; put win=w to=1 bytes=1MB; win_unlock_all win=w"
        self.assert_takes(before + MB / GB, keys, put, start, header="window w")

    def test_the_origin_copies_a_get_too(self):
        keys, start = "cores=2,copy-bw=1GBps", "win_create win=w bytes=1MB; win_lock_all win=w no_check"
        before = self.on(keys, start, start, header="window w")["simulated_time"]
        get = f"{start}; get win=w to=1 bytes=1MB; win_unlock_all win=w"
        self.assert_takes(before + 1e-3, keys, get, f"{start}; compute 1ms", header="window w")


class Connections(NodeTest):
    def stream(self, cores, **keys):
        properties = "".join(
            f'<prop id="rehearse/{key.replace("_", "-")}" value="{value}"/>' for key, value in keys.items()
        )
        body = cluster(2, core=cores, bw="10GBps", lat="1us").replace("/>", f">{properties}</cluster>")
        sender = ";".join(f"isend to=1 bytes=0 req={n}" for n in range(1, 51))
        return self.time(self.own_trace(sender, "recv from=0;" * 50), "--platform", self.platform(body, PLAIN_MODEL))

    def test_keeping_order_does_not_raise_the_message_rate(self):
        self.assert_close(self.stream(1, in_order=1, eager="1kB", msg_rate="1e5"), 49 * 10 * US, 0.01)

    def test_their_latencies_overlap_within_a_host_too(self):
        self.assert_close(self.stream(2, in_order=1, eager="1kB", fabric_bw="1GBps", fabric_lat="5us"), 5 * US)


class Cores(NodeTest):
    def test_sends_start_one_after_another(self):
        root = ";".join(f"isend to={rank} bytes=84 req={rank}" for rank in range(1, 9))
        self.assert_takes(8 * US + L + 100 / B + US, "overhead=1us,eager=1kB", root, *["recv from=0"] * 8)

    def test_a_copy_takes_the_receivers_core(self):
        receiver = "irecv from=0 req=1; compute 3ms; wait req=1"
        self.assert_takes(4e-3, "cores=2,copy-bw=1GBps", "send to=1 bytes=1MB", receiver)

    def test_senders_take_turns_at_one_receiver(self):
        senders = ["enter send; send to=0 bytes=0; leave send"] * 9
        result = self.on("cores=10,curve-node=0:4us,eager=1kB", ";".join(["recv from=any"] * 9), *senders)
        self.assert_close(10 * result["regions"][0]["mean_time"], sum(turn * US + 2 * US for turn in range(9)))

    def test_a_message_between_new_partners_is_cold(self):
        keys = f"{TWO_SOCKETS},{LADDER},eager=2MB"
        idle = [""] * 6
        ping_pong = ["send to=1 bytes=1MB; recv from=1", "recv from=0; send to=0 bytes=1MB", "", *idle]
        self.assert_takes(2 * 101 * US, keys, *ping_pong)
        relay = ["send to=1 bytes=1MB", "recv from=0; send to=2 bytes=1MB", "recv from=1", *idle]
        self.assert_takes(101 * US + (2 + 200 * 4 / 3 + 4 / 2) * US, keys, *relay)
        self.assert_takes(101 * US + (2 + 200 * 2 + 4 / 2) * US, keys.replace("2MB", "1kB"), *relay)

    def test_a_sender_is_held_back_while_its_receiver_is_away(self):
        keys = "cores=2,overhead=1us,copy-bw=1GBps,eager=1kB"
        for count, seconds in ((64, 64 * US), (65, 1e-3 + US)):
            sender = ";".join(["enter sends", *["send to=1 bytes=0"] * count, "leave sends"])
            result = self.on(keys, sender, ";".join(["compute 1ms", *["recv from=0"] * count]))
            self.assert_close(2 * result["regions"][0]["mean_time"], seconds, 1e-4)

    def test_a_receiver_is_not_away_while_another_of_its_streams_is_in_mpi(self):
        platform = "--platform=cluster:cores=2,overhead=1us,copy-bw=1GBps,eager=1kB"
        sender, receive = "0 send to=1 bytes=0\n" * 100 + "0 compute 10ms\n", "recv from=0\n"
        for away in "sleep", "compute":
            for receiver, held in (
                (f"1/1 {away} 5ms\n" + f"1 {receive}" * 100, 0),
                (f"1 {away} 5ms\n" + f"1/1 {receive}" * 100, 0),
                (f"1/1 {away} 5ms\n" + f"1/1 {receive}" * 100, 5e-3),
            ):
                trace = self.write("t.trace", f"rehearse-trace 2\nranks 2\n{sender}{receiver}end\n")
                with self.subTest(receiver[:30]):
                    self.assert_close(self.time(trace, platform), held + 10e-3, 0.02)

    def test_nor_while_a_further_cpu_of_its_graph_computes(self):
        sender = "".join(f"s{n}: send 8b to 1\nwork requires s{n}\n" for n in range(100))
        for cpu, held in (0, 5e-3), (1, 0):
            receiver = f"calc 5000000 cpu {cpu}\n" + "recv 8b from 0\n" * 100
            graph = f"num_ranks 2\nrank 0 {{\nwork: calc 10000000\n{sender}}}\nrank 1 {{\n{receiver}}}\n"
            seconds = self.time(self.write("g.goal", graph), "--platform=cluster:cores=2,overhead=100ns,eager=1kB")
            self.assert_close(seconds, held + 10e-3, 0.01)

    def test_messages_from_the_network_leave_room_for_the_hosts_own(self):
        receiver = "sleep 1ms; recv from=1;" + "recv from=2;" * 100
        neighbour = "sleep 500us; enter send; send to=0 bytes=0; leave send"
        result = self.on("cores=2,overhead=1us,eager=1kB", receiver, neighbour, "send to=0 bytes=0;" * 100)
        self.assert_close(3 * result["regions"][0]["mean_time"], US)

    def test_a_held_send_does_not_hold_up_a_rank_that_does_not_wait(self):
        sender = ";".join([*(f"isend to=1 bytes=0 req={n}" for n in range(1, 101)), "compute 1ms", "wait_all"])
        receiver = ";".join(["compute 1ms", *["recv from=0"] * 100])
        self.assert_takes(1e-3 + 100 * US, "cores=2,overhead=1us,copy-bw=1GBps,eager=1kB", sender, receiver)

    def test_ranks_that_outnumber_the_cores_share_them(self):
        self.assert_takes(2.5e-3, "hosts=1,cores=2,overhead=1us", *["compute 1ms"] * 5)


class Memory(NodeTest):
    def test_copies_share_the_memory(self):
        keys = "cores=64,mem-bw=90GBps,copy-bw=10GBps"
        self.assert_takes(100 * MB / B, keys, *self.pairs(1, "100MB"))
        result = self.assert_takes(32 * 3 * 100 * MB / (90 * GB), keys, *self.pairs(32, "100MB"))
        self.assertEqual(result["analysis"]["limit"], "memory")

    def test_copies_that_fit_the_cache_do_not(self):
        keys = "cores=64,mem-bw=90GBps,copy-bw=10GBps,cache=128MB"
        self.assert_takes(MB / B, keys, *self.pairs(32, "1MB"))
        self.assert_takes(32 * 3 * 0.5 * 1.5 * MB / (90 * GB), keys, *self.pairs(32, "1.5MB"))

    def test_each_numa_domain_has_its_own(self):
        work = ["compute 1ms bytes=100MB"] * 4
        self.assert_takes(16e-3, "cores=16,numa=4,mem-bw=100GBps", *work)
        self.assert_takes(4e-3, "cores=16,numa=4,mem-bw=100GBps", *work, options=["--map-by=numa"])

    def test_computation_takes_the_longer_of_its_two_times(self):
        self.assert_takes(1e-3, "cores=64,mem-bw=100GBps", "compute 1ms bytes=10MB")
        result = self.assert_takes(6.4e-3, "cores=64,mem-bw=100GBps", *["compute 1ms bytes=10MB"] * 64)
        self.assert_close(result["analysis"]["critical_path"]["memory"], 5.4e-3, 1e-4)
        self.assertIn("limited by memory", result["analysis"]["verdict"])

    def test_a_recording_takes_its_traffic_from_the_option(self):
        self.assert_takes(6.4e-3, "cores=64,mem-bw=100GBps", *["compute 1ms"] * 64, options=["--memory-traffic=10GBps"])

    def test_the_link_between_sockets(self):
        keys = "cores=16,sockets=2,copy-bw=10GBps,die-bw=20GBps"
        self.assert_takes(8 * MB / (20 * GB), keys, *self.pairs(8, "1MB"))
        self.assert_takes(MB / B, keys, *self.pairs(4, "1MB"))
        self.assert_takes(1.5 * 8 * MB / (20 * GB) + MB / B, f"{keys},eager=2MB", *self.pairs(8, "1MB"))

    def test_the_bandwidth_of_a_cache(self):
        self.assert_takes(8 * MB / (20 * GB), "cores=16,copy-bw=10GBps,cache-bw=20GBps", *self.pairs(8, "1MB"))

    def test_many_copies_out_of_one_rank(self):
        root = ";".join(f"isend to={rank} bytes=1MB req={rank}" for rank in range(1, 7))
        self.assert_takes(6 * MB / (15 * GB), "cores=8,copy-bw=10GBps,source-bw=15GBps", root, *["recv from=0"] * 6)


class Ports(NodeTest):
    def test_a_port_takes_so_many_messages_a_second(self):
        result = self.assert_takes(31 * US + L + 100 / B, "cores=32,msg-rate=1e6", *self.pairs(32, 84))
        self.assertEqual(result["analysis"]["limit"], "message_rate")
        self.assertIn("limited by message rate", result["analysis"]["verdict"])

    def test_so_does_the_port_at_which_they_arrive(self):
        self.assert_takes(
            7 * US + L + 100 / B, "msg-rate=1e6,eager=1kB", ";".join(["recv from=any"] * 8), *["send to=0 bytes=84"] * 8
        )

    def test_a_fabric_gives_each_rank_a_port(self):
        keys = "cores=8,fabric-bw=100GBps,fabric-lat=3us,mem-bw=1GBps"
        self.assert_takes(3 * US + 10 * US, keys, *self.pairs(4, "1MB"))
        gather = ";".join(f"irecv from={rank} req={rank}" for rank in range(1, 8))
        self.assert_takes(3 * US + 70 * US, keys, gather, *["send to=0 bytes=1MB"] * 7)


class Collectives(NodeTest):
    def copying_in(self, call, algorithm, ranks=4):
        """What copies of 1 GB/s add to the call, in milliseconds."""
        options = [f"--coll={call.split()[0]}={algorithm}"]
        slow, fast = (self.on(f"copy-bw={rate}", *[call] * ranks, options=options) for rate in ("1GBps", "1e18Bps"))
        return round(1e3 * (slow["simulated_time"] - fast["simulated_time"]), 4)

    def test_a_reduction_in_phases_copies_its_vector_once(self):
        for algorithm in "binomial", "two-level":
            self.assertEqual(self.copying_in("reduce root=0 bytes=10MB", algorithm), 10)
        for algorithm in "rabenseifner", "by-host", "reduce-then-bcast:reduce=binomial":
            self.assertEqual(self.copying_in("allreduce bytes=10MB", algorithm), 10)

    def test_a_call_in_place_copies_nothing(self):
        for call, algorithm in ("allgather", "ring"), ("allreduce", "recursive-doubling"):
            self.assertEqual(self.copying_in(f"{call} bytes=10MB", algorithm, 2), 10)
            self.assertEqual(self.copying_in(f"{call} bytes=10MB in_place", algorithm, 2), 0)

    def test_copying_and_reducing_take_the_core(self):
        call, options = "allreduce bytes=1MB element=8", ["--coll=allreduce=recursive-doubling"]
        wire = L + (MB + ENVELOPE) / B
        self.assert_takes(wire + MB / GB + MB / (2 * GB), "copy-bw=1GBps,reduce=2GBps", call, call, options=options)

    def test_a_non_blocking_one_takes_it_from_the_computation(self):
        work, options = "iallreduce bytes=1MB element=8 req=1; compute 5ms; wait req=1", [
            "--coll=allreduce=recursive-doubling"
        ]
        self.assert_takes(5e-3 + MB / GB, "reduce=1GBps,overhead=0,eager=0", work, work, options=options)

    def test_reduce_alone_takes_no_core_and_a_note_says_where_that_matters(self):
        blocking, overlapped = "allreduce bytes=1MB", "iallreduce bytes=1MB req=1; compute 1ms; wait req=1"
        for keys, work, expected in (
            ("hosts=4", overlapped, "a non-blocking reduction"),
            ("hosts=1", blocking, "ranks that share a core"),
            ("hosts=4", blocking, None),
            ("hosts=4", f"{overlapped}; compute 1s", None),
            ("hosts=1,overhead=1ns", overlapped, None),
        ):
            notes = [note for note in self.on(f"reduce=1GBps,{keys}", *[work] * 4)["notes"] if "no core" in note]
            self.assertEqual([expected in note for note in notes], [True] if expected else [], notes)

    def test_several_at_once_share_the_core(self):
        calls = ";".join(f"iallreduce bytes=100MB element=8 req={n}" for n in range(1, 5))
        wire, options = 4 * 100 * MB / B, ["--coll=allreduce=recursive-doubling"]
        self.assert_takes(wire + 4 * 100 * MB / GB, "reduce=1GBps,eager=0", calls, calls, options=options)


class Omissions(NodeTest):
    def omitted(self, keys, *ranks):
        notes = [note for note in self.on(keys, *ranks)["notes"] if "leaves out" in note]
        self.assertLessEqual(len(notes), 1)
        return [key for key in ("overhead", "mem-bw", "copy-bw", "reduce", "msg-rate") if f"({key})" in "".join(notes)]

    def test_a_key_is_named_only_where_it_would_matter(self):
        self.assertEqual(self.omitted("cores=64", *self.pairs(32, "100MB")), ["mem-bw"])
        self.assertEqual(self.omitted("cores=64,mem-bw=1TBps", *self.pairs(32, "100MB")), [])
        self.assertEqual(self.omitted("cores=1", *self.pairs(32, "100MB")), [])
        self.assertEqual(self.omitted("cores=32", *self.pairs(32, 8)), ["msg-rate"])
        self.assertEqual(self.omitted("cores=2", *self.pairs(1, 8)), ["overhead"])
        self.assertEqual(self.omitted("cores=1", *["allreduce bytes=10MB element=8"] * 2), ["copy-bw", "reduce"])
        self.assertEqual(self.omitted("cores=1", "compute 1s bytes=1"), ["mem-bw"])


class Properties(NodeTest):
    def test_random_programs_on_random_nodes(self):
        keys = (
            "sockets=2 numa=4 cache=1MB mem-bw=20GBps copy-bw=5GBps cache-bw=9GBps die-bw=4GBps source-bw=6GBps".split()
        )
        keys += ["overhead=1us", "eager=100kB", "reduce=1GBps", "msg-rate=1e5", LADDER, "curve-network=0:3us;1MB:9us"]
        for seed in range(12):
            rng = random.Random(seed)
            trace = self.write("run", random_trace(rng, has_eager_sends=True))
            platform = "--platform=cluster:cores=8," + ",".join(rng.sample(keys, rng.randint(1, len(keys))))
            with self.subTest(seed=seed, platform=platform):
                result = self.result(trace, platform, "--critical-path")
                self.assertEqual(self.time(trace, platform), result["simulated_time"])
                analysis = result["analysis"]
                self.assert_close(sum(analysis["critical_path"].values()), result["simulated_time"])
                for part, seconds in analysis["critical_path"].items():
                    by_rank = sum(share["parts"][part] for share in analysis["path_by_rank"])
                    self.assertAlmostEqual(by_rank, seconds, delta=1e-9)
                    self.assertGreaterEqual(seconds, -1e-12)
