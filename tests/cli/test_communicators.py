"""Sub-communicators, inter-communicators and neighbourhood collectives."""
from support import ReplayTest

L = 10e-6
IDEAL = ("--platform", "ideal:bw=1GBps,lat=10us")
MB = 1e-3  # a million bytes on the wire


class SubCommunicators(ReplayTest):
    def test_peers_are_ranks_of_the_communicator(self):
        ranks = "", "recv from=0 comm=c", "compute 9e5flop", "send to=1 bytes=1e6 comm=c"
        self.assert_time(L + MB, self.own_trace(*ranks, header="comm c ranks=3,1"), *IDEAL)

    def test_a_message_matches_only_on_its_communicator(self):
        sender = "isend to=1 bytes=1e6 comm=copy req=1; isend to=1 bytes=8 req=2; wait req=1,2"
        trace = self.own_trace(sender, "recv from=any bytes=8; recv from=any comm=copy", header="comm copy ranks=0-1")
        self.assert_time(2 * L + MB + 8e-9, trace, *IDEAL)
        trace = self.own_trace("send to=1 bytes=8", "recv from=0 comm=copy", header="comm copy ranks=0-1")
        self.assert_fails(1, "to receive from rank 0 with tag 0 on communicator copy", trace, *IDEAL)

    def test_collectives_of_two_halves_run_side_by_side(self):
        ranks = [f"bcast root=1 bytes=1e6 comm={'odd' if rank % 2 else 'even'}" for rank in range(8)]
        trace = self.own_trace(*ranks, header="comm even ranks=0-7:2; comm odd ranks=1-7:2")
        self.assert_time(2 * (L + MB), trace, *IDEAL)
        self.assertEqual(self.result(trace)["bytes"], 6 * 10**6)

    def test_self_is_each_ranks_own(self):
        trace = self.own_trace("allreduce bytes=1e6 comm=self; barrier comm=self", "bcast root=0 bytes=8 comm=self")
        self.assertEqual([self.result(trace)[key] for key in ("simulated_time", "messages")], [0, 0])

    def test_creating_one_costs_a_small_allreduce_on_the_parent(self):
        ranks = ["comm_create new=pair; comm_free comm=pair"] * 2 + ["comm_create"] * 2
        self.assert_time(2 * (L + 8e-9), self.own_trace(*ranks, header="comm pair ranks=0-1"), *IDEAL)

    def test_a_mismatch_names_the_communicator(self):
        trace = self.own_trace("barrier comm=c", "bcast root=0 bytes=8 comm=c", header="comm c ranks=0-1")
        self.assertNotIn("TI traces", self.assert_fails(1, "mismatched collectives on communicator c", trace))

    def test_a_rank_outside_is_refused(self):
        trace = self.own_trace("", "barrier comm=c", header="comm c ranks=0")
        self.assert_fails(2, "run.trace:4: rank 1 is not a member of communicator c", trace)


class BetweenGroups(ReplayTest):
    """Ranks 0 and 1 on one side, and 2 to 4 on the other."""

    def traffic(self, *calls):
        ranks = [f"{call} comm=x" for call in calls]
        result = self.result(self.own_trace(*ranks, header="comm x ranks=0-1 remote=2-4"), *IDEAL)
        self.assertEqual(result["notes"], [])
        return result["messages"], result["bytes"]

    def rooted(self, call):
        return self.traffic(f"{call} root=null", f"{call} root=root", *[f"{call} root=1"] * 3)

    def test_a_peer_is_a_rank_of_the_other_group(self):
        ranks = "", "send to=2 bytes=1e6 comm=x", "", "", "recv from=1 comm=x"
        self.assert_time(L + MB, self.own_trace(*ranks, header="comm x ranks=0-1 remote=2-4"), *IDEAL)

    def test_a_root_serves_only_the_other_group(self):
        for call in ("bcast", "reduce", "gather", "scatter"):
            self.assertEqual(self.rooted(f"{call} bytes=100"), (3, 300), call)

    def test_blocks_of_their_own_sizes(self):
        members = [f"gatherv root=0 send={size}" for size in (1, 20, 300)]
        self.assertEqual(self.traffic("gatherv root=root recv=1,20,300", "gatherv root=null", *members), (3, 321))
        members = [f"scatterv root=0 recv={size}" for size in (1, 20, 300)]
        self.assertEqual(self.traffic("scatterv root=root send=1,20,300", "scatterv root=null", *members), (3, 321))

    def test_every_pair_exchanges_a_block(self):
        for call in ("allgather", "alltoall"):
            calls = [f"{call} send=1 bytes=100"] * 2 + [f"{call} send=100 bytes=1"] * 3
            self.assertEqual(self.traffic(*calls), (12, 606), call)

    def test_leaders_reduce_exchange_and_spread(self):
        messages = (1 + 2) + 2 + (1 + 2)
        self.assertEqual(self.traffic(*["barrier"] * 5), (messages, 0))
        self.assertEqual(self.traffic(*["allreduce bytes=100"] * 5), (messages, messages * 100))
        calls = ["reduce_scatter bytes=300"] * 2 + ["reduce_scatter bytes=200"] * 3
        self.assertEqual(self.traffic(*calls), (messages, 5 * 600 + 300 + 2 * 200))

    def test_a_barrier_holds_both_groups(self):
        ranks = ["barrier comm=x; sleep 1s"] * 4 + ["sleep 5s; barrier comm=x"]
        self.assertEqual(round(self.time(self.own_trace(*ranks, header="comm x ranks=0-1 remote=2-4"))), 6)

    def test_a_forced_algorithm_says_that_it_did_not_run(self):
        trace = self.own_trace(*["allreduce bytes=8 comm=x"] * 2, header="comm x ranks=0 remote=1")
        self.assert_noted("so leaders ran instead", trace, "--coll", "allreduce=rabenseifner")


class Neighbourhoods(ReplayTest):
    def test_a_ring_sends_to_both_sides_through_one_port(self):
        for call in ("neighbor_allgather", "neighbor_alltoall"):
            sides = [f"{(rank - 1) % 5},{(rank + 1) % 5}" for rank in range(5)]
            trace = self.own_trace(*[f"{call} to={side} from={side} send=1e6 recv=1e6" for side in sides])
            self.assert_time(L + 2 * MB, trace, *IDEAL)
            self.assertEqual(self.result(trace)["messages"], 10)

    def test_a_rank_waits_only_for_its_neighbours(self):
        ranks = (
            "neighbor_alltoall to=1 send=1e6",
            "neighbor_alltoall from=0 recv=1e6; sleep 2s",
            "sleep 1s; neighbor_alltoall",
        )
        self.assert_time(L + MB + 2, self.own_trace(*ranks), *IDEAL)

    def test_two_edges_to_one_neighbour_keep_their_order(self):
        ranks = "neighbor_alltoall to=1,1 send=1e6,8", "neighbor_alltoall from=0,0 recv=1e6,8"
        result = self.result(self.own_trace(*ranks))
        self.assertEqual((result["bytes"], result["notes"]), (10**6 + 8, []))
