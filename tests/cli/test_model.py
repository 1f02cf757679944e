"""Small programs take the time that docs/model.md gives, on both back ends."""
import math

from support import PLAIN_MODEL, ReplayTest, cluster

LATENCY = 10e-6  # two links of 5 us
IDEAL = ("--platform", "ideal:bw=1GBps,lat=10us")


def message(size):
    return LATENCY + (size + 16) / 1e9


class PlainCluster(ReplayTest):
    def plain(self, config=None, hosts=4, **attributes):
        return "--platform", self.platform(cluster(hosts, **attributes), {**PLAIN_MODEL, **(config or {})})


class Protocols(PlainCluster):
    def test_a_message_starts_when_both_sides_have_posted(self):
        self.assert_time(1e-3 + message(100), self.trace("send 1 0 100", "compute 1e6; recv 0 0 100"), *self.plain())

    def test_messages_that_keep_their_order_move_one_after_the_other(self):
        trace = self.trace(
            "isend 1 0 1000000; isend 1 1 1000000; waitall",
            "irecv 0 0 1000000; irecv 0 1 1000000; wait 0 1 0; compute 5e6; wait 0 1 1",
        )
        self.assert_close(self.time(trace, *self.plain()), 2 * message(1e6) - LATENCY + 5e-3)
        in_order = cluster(2).replace("/>", '><prop id="rehearse/in-order" value="1"/></cluster>')
        self.assert_time(message(1e6) + 5e-3, trace, "--platform", self.platform(in_order, PLAIN_MODEL))

    def test_a_gap_spaces_the_messages_of_a_stream(self):
        props = '<prop id="rehearse/in-order" value="1"/><prop id="rehearse/gap" value="0:20000:3"/>'
        platform = self.platform(cluster(2).replace("/>", f">{props}</cluster>"), PLAIN_MODEL)
        trace = self.trace("isend 1 0 10000;" * 5 + "waitall", "irecv 0 0 10000;" * 5 + "waitall")
        for factor in 1, 2:
            expected = (4 * 50000 + 10016) / (factor * 1e9)
            self.assert_close(self.time(trace, "--platform", platform, f"--set=bandwidth=x{factor}"), expected)
        self.assert_noted("streams take too long", trace, "--platform", platform, "--network=simgrid")

    def test_only_a_send_below_the_threshold_lets_its_rank_go_on(self):
        for size, expected in ((65535, 2e-3), (65536, 1e-3 + message(65536) + 2e-3)):
            trace = self.trace(f"send 1 0 {size}; compute 2e6", f"compute 1e6; recv 0 0 {size}")
            self.assert_time(expected, trace, *self.plain())

    def test_an_eager_message_does_not_wait_for_its_receive(self):
        config = {"smpi/async-small-thresh": "1000"}
        for size, expected in ((999, 1e-3), (1000, 1e-3 + message(1000))):
            trace = self.trace(f"send 1 0 {size}", f"compute 1e6; recv 0 0 {size}")
            self.assert_time(expected, trace, *self.plain(config))

    def test_synchronous_sends_wait_however_small(self):
        for send in ("Ssend 1 0 8 6", "ISsend 1 0 8 6; wait 0 1 0"):
            trace = self.trace(f"{send}; compute 2e6", "compute 1e6; recv 0 0 8 6")
            self.assert_time(3e-3 + message(8), trace, *self.plain({"smpi/async-small-thresh": "1000"}))

    def test_buffered_sends_never_wait(self):
        for send in ("bsend 1 0 1e6 6", "ibsend 1 0 1e6 6; wait 0 1 0"):
            self.assert_time(5e-3, self.trace(f"{send}; compute 5e6", "compute 1e6; recv 0 0 1e6 6"), *self.plain())

    def test_a_send_past_2_gib_is_not_buffered(self):
        trace = self.trace("send 1 0 3e9 6; compute 1e9", "recv 0 0 3e9 6")
        self.assert_time(message(3e9) + 1, trace, *self.plain())

    def test_overheads(self):
        config = {"smpi/os": "0:1e-4:1e-8", "smpi/ois": "0:2e-4:0", "smpi/or": "0:0:0;500:4e-4:0"}
        self.assert_time(
            1.1e-4 + message(1000) + 4e-4, self.trace("send 1 0 1000", "recv 0 0 1000"), *self.plain(config)
        )
        self.assert_time(2e-4 + message(500), self.trace("isend 1 0 500", "recv 0 0 500"), *self.plain(config))
        self.assert_time(message(1e5), self.trace("send 1 0 1e5", "recv 0 0 1e5"), *self.plain(config))

    def test_a_hosts_own_overheads_override_the_platforms(self):
        body = cluster(2).replace("/>", '><prop id="smpi/os" value="0:1ms:0"/></cluster>')
        platform = self.platform(body, {**PLAIN_MODEL, "smpi/os": "0:5:0", "smpi/or": "0:2ms:0"})
        self.assert_time(3e-3 + message(100), self.trace("send 1 0 100", "recv 0 0 100"), "--platform", platform)

    def test_a_threshold_may_have_an_exponent(self):
        config = {"smpi/bw-factor": "0:1;4e+05:0.5"}
        for size, factor in ((399984, 1), (399985, 0.5)):
            trace = self.trace(f"send 1 0 {size}", f"recv 0 0 {size}")
            self.assert_time(LATENCY + (size + 16) / 1e9 / factor, trace, *self.plain(config))


class Matching(PlainCluster):
    def test_messages_of_one_tag_do_not_overtake(self):
        """The first receive must get the large message, although the small one is eager."""
        trace = self.trace("isend 1 0 1e6; isend 1 0 10; waitall", "compute 1e6; recv 0 -444 1e6; recv 0 0 10")
        self.assert_time(1e-3 + message(1e6), trace, *self.plain({"smpi/async-small-thresh": "100"}))

    def test_a_message_goes_to_the_oldest_receive_that_accepts_it(self):
        sender = "compute 1e6; send 1 7 100; send 1 7 10"
        for receives in ("irecv -555 -444 100; irecv 0 7 10", "irecv 0 7 100; irecv -555 7 10"):
            self.assertEqual(self.result(self.trace(sender, receives + "; waitall"))["p2p_bytes"], 110)

    def test_a_wildcard_takes_the_message_that_was_sent_first(self):
        trace = self.trace("compute 5e6; recv -333 0 10; recv -333 0 99", "compute 2e6; send 0 0 99", "send 0 0 10")
        self.assert_time(5e-3 + message(10) + message(99), trace, *self.plain())

    def test_a_wildcard_never_takes_a_collectives_message(self):
        trace = self.trace("bcast 100 0 6; compute 1e6; send 1 0 8 6", "irecv -555 -444 8 6; bcast 100 0 6; waitall")
        self.assert_time(1e-3 + message(8), trace, *self.plain())

    def test_thousands_of_pending_messages_in_reverse(self):
        tags = range(20000)
        trace = self.trace([f"isend 1 {tag} 8 6" for tag in tags], [f"recv 0 {tag} 8 6" for tag in reversed(tags)])
        self.assert_close(self.time(trace, *self.plain()), len(tags) * message(8))

    def test_failed_polls_cost_more_and_more(self):
        trace = self.trace("compute 1e6; send 1 0 8 6", "irecv 0 0 8 6" + "; test 0 1 0" * 9 + "; waitall")
        self.assert_time((1 + 2 + 3 + 4 + 5) * 1e-4, trace, *self.plain())

    def test_a_receive_of_unknown_size_probes_first(self):
        trace = self.trace("compute 5e5; send 1 0 1000", "recv 0 0 -1")
        self.assert_time((1 + 2 + 3) * 1e-4 + message(1000), trace, *self.plain())
        self.assert_time(5e-4 + message(1000), trace, *self.plain({"smpi/iprobe": "0"}))

    def test_polls_of_one_length_are_not_played_one_by_one(self):
        trace = self.trace("sleep 3600.00005; send 1 0 1000", "recv 0 0 -1")
        config = {"smpi/grow-injected-times": "no"}
        self.assert_time(3600.0001 + message(1000), trace, *self.plain(config), tolerance=1e-11)

    def test_a_sendrecv_to_itself_takes_an_earlier_message_first(self):
        trace = self.trace("isend 0 0 1e6 6; sendRecv 100 0 1e6 0 6 6; recv 0 0 100 6; waitall")
        self.assertEqual(self.result(trace)["bytes"], 1000100)


class Hosts(PlainCluster):
    def test_ranks_share_cores_equally(self):
        trace = self.trace("compute 1e9", "compute 1e9", "compute 2e9", "compute 2e9")
        self.assert_time(2, trace, *self.plain(hosts=1, core=4))
        self.assert_time(2 + 1, trace, *self.plain(hosts=1, core=2))
        self.assert_noted("4 ranks on 2 cores", trace, *self.plain(hosts=1, core=2))

    def test_one_actor_carries_several_ranks(self):
        ranks = 20000
        trace = self.trace(*(f"compute {1 + rank % 2}e6; barrier" for rank in range(ranks)))
        spec = "cluster:hosts=100,cores={},lat=0,bw=1e30,loopback-bw=1e30"
        self.assert_close(self.time(trace, "--platform", spec.format(200)), 2e-3, 1e-3)
        self.assert_close(self.time(trace, "--platform", spec.format(100)), 2e-3 + 1e-3, 1e-3)

    def test_computation_can_be_switched_off(self):
        self.assert_time(0.5, self.trace("compute 1e9; sleep 0.5"), "--cfg=smpi/simulate-computation:no")

    def test_two_ranks_of_a_torus_node_use_its_loopback(self):
        platform = self.plain(topology="TORUS", topo_parameters="2,2", core=2)
        self.assert_time((1e6 + 16) / 1e10, self.trace("send 1 0 1e6", "recv 0 0 1e6"), *platform)


class Collectives(PlainCluster):
    def test_textbook_costs_on_the_ideal_machine(self):
        ranks, n, a, b = 8, 8 * 2**16, 10e-6, 1e-9
        log, part = math.log2(ranks), (ranks - 1) / ranks
        block, blocks = f"{n // ranks} {n // ranks}", f"{n // ranks} " * ranks
        cases = [
            ("barrier=dissemination", "barrier", log * a),
            ("bcast=binomial", f"bcast {n} 3", log * (a + n * b)),
            ("bcast=scatter-doubling", f"bcast {n} 3", 2 * log * a + 2 * part * n * b),
            ("bcast=scatter-ring", f"bcast {n} 3", (log + ranks - 1) * a + 2 * part * n * b),
            ("reduce=binomial", f"reduce {n} 0 3", log * (a + n * b)),
            ("reduce=rabenseifner", f"reduce {n} 0 3", 2 * log * a + 2 * part * n * b),
            ("allreduce=recursive-doubling", f"allreduce {n} 0", log * (a + n * b)),
            ("allreduce=rabenseifner", f"allreduce {n} 0", 2 * log * a + 2 * part * n * b),
            ("reduce_scatter=recursive-halving", f"reducescatter {blocks}0", log * a + part * n * b),
            ("reduce_scatter=pairwise", f"reducescatter {blocks}0", (ranks - 1) * a + part * n * b),
            ("reduce_scatter=recursive-doubling", f"reducescatter {blocks}0", log * a + (log - part) * n * b),
            ("allgather=ring", f"allgather {block}", (ranks - 1) * a + part * n * b),
            ("allgather=bruck", f"allgather {block}", log * a + part * n * b),
            ("allgather=recursive-doubling", f"allgather {block}", log * a + part * n * b),
            ("alltoall=pairwise", f"alltoall {block}", (ranks - 1) * a + part * n * b),
            ("alltoall=bruck", f"alltoall {block}", log * a + n / 2 * log * b),
            ("gather=binomial", f"gather {block} 3", log * a + part * n * b),
            ("scatter=binomial", f"scatter {block} 3", log * a + part * n * b),
            ("scan=recursive-doubling", f"scan {n} 0", log * (a + n * b)),
        ]
        for choice, line, expected in cases:
            with self.subTest(choice=choice):
                self.assert_time(expected, self.trace(*[line] * ranks), *IDEAL, "--coll", choice)

    def test_a_nonblocking_collective_overlaps_with_computation(self):
        for flops, expected in ((1e4, 2 * (10e-6 + 1e-3)), (5e6, 5e-3)):
            trace = self.trace(*[f"ibcast 1e6 0 6; compute {flops}; wait -333 -333 -3335"] * 4)
            self.assert_time(expected, trace, *IDEAL)

    def test_nonblocking_collectives_may_be_waited_for_in_any_order(self):
        first = "ibarrier; iallreduce 1000 0 6; wait 0 0 -4446; compute 1e6; wait 0 0 -779"
        second = "ibarrier; iallreduce 1000 0 6; waitall"
        self.assert_time(11e-6 + 1e-3, self.trace(first, second), *IDEAL)

    def test_the_flops_of_a_reduction_follow_it(self):
        self.assert_time(11e-6 + 2e-3, self.trace(*["allreduce 1000 2e6 6"] * 2), *IDEAL, "--coll=allreduce=rdb")

    def test_mpich_sends_no_empty_messages(self):
        trace = self.trace("alltoallv 0 0 0 0 0 0; bcast 0", "alltoallv 0 0 0 0 0 0; bcast 0")
        self.assertEqual(self.result(trace)["messages"], 0)
        self.assertEqual(self.result(trace, "--rules", "smpi")["messages"], 3)

    def test_an_algorithm_that_cannot_run_says_what_did(self):
        trace = self.trace(*["allgather 8 8"] * 3)
        self.assert_noted("power of two, so bruck ran instead", trace, "--coll", "allgather=recursive-doubling")
        self.assert_noted("the trace has no bcast", trace, "--coll", "bcast=flat")


class Buffers(ReplayTest):
    def test_recursive_halving_of_32_gb_a_rank_fits_in_200_mb(self):
        trace = self.trace(*["reducescatter " + "40000000 " * 100 + "0 0"] * 100)
        result, peak_bytes = self.measured_result(trace, "--coll", "reduce_scatter=recursive-halving")
        self.assertLess(peak_bytes, 200e6)
        self.assertGreater(result["simulated_time"], 32e9 / 12.5e9)

    def test_private_buffers_beyond_memory_are_refused(self):
        trace = self.trace("send 1 0 1e13", "recv 0 0 1e13")
        self.assert_fails(2, r"trace.txt:2: .*--buffers folded", trace, "--buffers", "private")

    def test_folded_and_private_buffers_give_the_same_time(self):
        lines = ["bcast 9e4 2 0", "reduce 9e3 0 1 0", "allreduce 9e3 0 0", "scan 50 0 0", "exscan 9e3 0 0", "barrier"]
        lines += ["gather 70 70 3 0 0", "scatter 9e3 9e3 4 0 0", "allgather 7 7 0 0", "alltoall 3 3 0 0"]
        lines += ["reducescatter 9 0 9e3 4 0 1 8 0 70 0 0", "ialltoall 9e3 9e3 0 0", "iallreduce 9 0 0", "waitall"]
        trace = self.trace(*([*lines, f"sendRecv 9e3 {(r + 1) % 9} 9e3 {(r - 1) % 9} 0 0"] for r in range(9)))
        for rules in ("mpich", "smpi"):
            options = (trace, "--rules", rules, "--platform", "cluster:cores=2", "--buffers")
            folded, private = self.result(*options, "folded"), self.result(*options, "private")
            self.assertEqual((folded["buffers"], private["buffers"]), ("folded", "private"))
            self.assertEqual(folded["simulated_time"], private["simulated_time"])
