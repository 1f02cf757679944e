"""Our own programs, recorded under each real MPI, replay with the traffic that their sources give."""
import re

from real_mpi import MPIS, RecordTest, calls_in

INT = 4
BINDINGS = ("-DMPIF_H", "-DUSE_MPI", "-DUSE_MPI_F08")
NO_OUTCOMES = {"wildcards": 0, "choices": 0, "spins": 0, "cancellations": 0}

# As in collectives.c. `{all}` marks where MPI_IN_PLACE is given by every rank, and `{root}` by the root.
COLLECTIVES = """
    all bcast root=1 bytes=36
    1 reduce root=1 bytes=12 element=4 {root}
    0,2,3 reduce root=1 bytes=12 element=4
    all allreduce bytes=20 element=4 noncommutative {all}
    all reduce_scatter bytes=8 element=4 {all}
    all reduce_scatter bytes=4,8,12,16 element=4 {all}
    all scan bytes=24 element=4 {all}
    all exscan bytes=28 element=4 {all}
    1 gather root=1 bytes=8 {root}
    0,2,3 gather root=1 bytes=8
    0 gatherv root=1 send=4
    1 gatherv root=1 send=8 recv=4,8,12,16 {root}
    2 gatherv root=1 send=12
    3 gatherv root=1 send=16
    all allgather bytes=12 {all}
    all allgatherv bytes=4,8,12,16 {all}
    1 scatter root=1 bytes=16 {root}
    0,2,3 scatter root=1 bytes=16
    0 scatterv root=1 recv=4
    1 scatterv root=1 send=4,8,12,16 recv=8 {root}
    2 scatterv root=1 recv=12
    3 scatterv root=1 recv=16
    all alltoall bytes=8 {all}
    0 alltoallv send=4,8,12,16 recv=4,8,12,16 {all}
    1 alltoallv send=8,12,16,20 recv=8,12,16,20 {all}
    2 alltoallv send=12,16,20,24 recv=12,16,20,24 {all}
    3 alltoallv send=16,20,24,28 recv=16,20,24,28 {all}
    0,2 alltoallv send=4,8,4,8 recv=4,8,4,8 {all}
    1,3 alltoallv send=8,4,8,4 recv=8,4,8,4 {all}
"""


class Programs(RecordTest):
    def check(self, source, case, *flags, mpis=MPIS, p2p=(0, 0), rma=(0, 0), calls=None, has=(), **held):
        """`calls` maps ranks to all their calls, joined by ';'. `has` lists patterns that the trace must hold."""
        for mpi in mpis:
            with self.subTest(mpi=mpi, case=case, flags=flags):
                result = self.record_case(mpi, source, case, *flags)
                self.assertEqual((result["p2p_messages"], result["p2p_bytes"]), p2p)
                self.assertEqual((result["rma_operations"], result["rma_bytes"]), rma)
                self.assertEqual(result["held_outcomes"], {**NO_OUTCOMES, **held})
                self.assertFalse(result["incomplete"])
                for rank, expected in (calls or {}).items():
                    self.assertEqual(self.recorded_calls(rank), [call.strip() for call in expected.split(";")])
                for pattern in has:
                    self.assertRegex("\n".join(calls_in(self.recorded_text())), re.compile(pattern, re.M))

    def test_send_modes(self):
        verbs = "send ssend bsend rsend isend issend ibsend irsend".split()
        sends = [f"^0 {verb} to=1 .*bytes={INT << mode}\\b" for mode, verb in enumerate(verbs)]
        self.check("messages.c", "send_modes", p2p=(4 * 8, 4 * 255 * INT), has=sends)
        self.check("messages.c", "exchanges", p2p=(4 * 4, 4 * (10 + 5 + 0 + 3) * INT), has=["sendrecv .*comm=self"])

    def test_derived_datatypes_count_their_data_and_not_their_extent(self):
        self.check("messages.c", "datatypes", p2p=(4 * 6, 4 * ((8 + 10 + 12 + 7 + 3) * INT + 2 * (1 + 8))))

    def test_null_peers(self):
        self.check("messages.c", "null_peers", p2p=(3 * 4, 3 * 15 * INT), has=["^3 send to=null", "^0 recv from=null"])

    def test_persistent_requests(self):
        self.check("messages.c", "persistent", p2p=(4 * 3 * 4, 4 * 3 * 15 * INT), has=["^2 rsend_init to=3"])

    def test_requests_that_share_a_handle(self):
        self.check("messages.c", "many_requests", p2p=(4 * 200, 4 * 200 * INT))

    def test_wildcards_are_stored_with_what_they_matched(self):
        matched = [
            "^0 recv from=3 tag=3 bytes=12 any_source any_tag",
            "^0 start from=2 tag=12 bytes=8 req=1 any_source",
        ]
        self.check("outcomes.c", "wildcards", p2p=(12, 2 * 6 * INT), wildcards=6, has=matched)
        self.check("outcomes.c", "probes", p2p=(3, 6 * INT), wildcards=2)

    def test_choices_among_requests(self):
        order = ["wait req=2 chosen\n.*\n0 wait req=3 chosen\n.*\n0 wait req=1$"]
        self.check("outcomes.c", "choices", p2p=(6, 6 * INT), choices=2, has=order)

    def test_a_spin_is_a_wait(self):
        self.check("outcomes.c", "spins", p2p=(14, 7 * INT), spins=7, has=[r"\A(?![\s\S]*failed_)"])

    def test_polls_given_up_keep_their_count(self):
        calls = "irecv from=1 bytes=4 req=1; failed_tests count=70; failed_probes count=50; send to=1 bytes=0 tag=99"
        self.check("outcomes.c", "polls_given_up", p2p=(2, INT), calls={0: calls + "; wait req=1"})

    def test_cancellations(self):
        self.check("outcomes.c", "cancellations", p2p=(3, 2 * INT), cancellations=2)

    def test_every_collective_in_every_form(self):
        plain = COLLECTIVES.format(all="", root="")
        forms = {
            "blocking": plain,
            "in_place": COLLECTIVES.format(all="in_place", root="in_place"),
            "nonblocking": re.sub(r" +(\S+) (.*)", r"\1 i\2 req=1\n\1 wait req=1", plain),
        }
        for case, actions in forms.items():
            self.write("typed.trace", f"rehearse-trace 1\nranks 4\n{actions}\nend\n")
            self.assertEqual(self.rehearse("convert", "typed.trace", "tidy.trace").returncode, 0)
            for mpi in MPIS:
                with self.subTest(case=case, mpi=mpi):
                    result = self.record_case(mpi, "collectives.c", case)
                    tidy = (self.folder / "tidy.trace").read_text().replace("trace 1", "trace 2", 1)
                    self.assertEqual(calls_in(self.recorded_text()), calls_in(tidy))
                    self.assertEqual(result["bytes"], self.result("typed.trace")["bytes"])

    def test_overlapping_collectives(self):
        self.check("collectives.c", "overlapping", p2p=(4, 4 * INT), has=["wait req=3\n0 wait req=2\n0 wait req=1"])

    def test_persistent_collectives_and_large_counts(self):
        rounds = ["^0 allreduce_init bytes=20 element=4 req=1\n(0 start req=1\n0 wait req=1\n){3}"]
        self.check("collectives.c", "version_4", mpis=["mpich"], p2p=(4, 4 * 2 * INT), has=rounds)

    def test_sub_communicators(self):
        groups = [f"^comm \\w+ ranks={ranks}$" for ranks in ("2,0", "3,1", "1-3", "3,0", "2,1")]
        self.check("communicators.c", "subsets", p2p=(5, (1 + 1 + 4 + 8 + 16) * INT), has=groups)
        self.check("communicators.c", "copies", p2p=(16, 4 * 10 * INT), has=["(comm \\w+ ranks=0-3\n){3}0 "])

    def test_inter_communicators(self):
        has = ["ranks=0 remote=1-3", "ranks=1-3,0", "^2 bcast root=root", "^1 bcast root=null", "send=4 bytes=16"]
        self.check("communicators.c", "two_groups", p2p=(2, 11 * INT), wildcards=1, has=has)

    def test_neighbourhoods(self):
        grid = ["^0 neighbor_alltoall to=2,1 from=2,1 send=8,12 recv=8,12", "^3 ineighbor_alltoall to=1,2 from=1,2"]
        self.check("communicators.c", "grid", p2p=(2, 2 * 7 * INT), has=grid)
        star = ["^0 neighbor_allgather from=3,2,1 recv=12,8,4", "^2 neighbor_allgather to=0 send=8"]
        self.check("communicators.c", "graphs", has=star)

    def test_windows_of_each_flavour(self):
        made = ["^0 win_create .*bytes=256", "^3 win_allocate .*bytes=1024", "^1 win_allocate_shared .*bytes=256"]
        self.check("windows.c", "flavours", rma=(12, 4 * 7 * INT), has=made)
        self.check("windows.c", "dynamic", p2p=(4, 4 * 8), rma=(4, 4 * 8 * INT), has=["win_detach .*bytes=256"])

    def test_operations_between_fences(self):
        self.check("windows.c", "operations", rma=(4 * 7, 4 * (2 + 3 + 4 + 5 + 6 + 1 + 1) * INT))

    def test_post_and_start(self):
        has = ["^0 win_post win=w0 from=2,1", "^1 win_start win=w0 to=3"]
        self.check("windows.c", "post_and_start", rma=(4, 4 * 5 * INT), spins=1, has=has)

    def test_locks(self):
        has = ["^1 win_lock win=w0 to=0 exclusive", "^3 win_lock win=w0 to=0 no_check"]
        self.check("windows.c", "locks", rma=(3 * 2 + 4, 10 * INT), has=has)
        self.check("windows.c", "requests_under_lock_all", rma=(16, 4 * 15 * INT))

    def test_a_spin_on_window_memory_waits_for_the_write_that_ended_it(self):
        awaits = "win_await win=w0 from=1 to=0 writes=2"
        self.check("windows.c", "spin_on_own_memory", rma=(2, 11 * INT), spins=1, has=[f"^0 {awaits}"])
        self.check("windows.c", "spin_on_remote_memory", rma=(4, 13 * INT), spins=1, has=[f"^2 {awaits}"])
        awaits = "^0 win_await win=w0 from=1 to=0 writes=1"
        self.check("windows.c", "spin_under_own_lock", rma=(2, 2 * INT), spins=1, has=[awaits])

    def test_cpp_that_starts_mpi_outside_main(self):
        self.check("objects.cpp", "", p2p=(4, 4 * 800), has=["^3 barrier"])

    def test_fortran_messages(self):
        p2p = (3 + 4 * 3 + 6, 3 * 6 * 8 + 4 * 3 * 5 * INT + 6 * INT)
        for binding in BINDINGS:
            self.check(
                "bindings.F90", "messages", binding, p2p=p2p, wildcards=1, choices=1, spins=1, has=["tests count=7$"]
            )

    def test_fortran_collectives(self):
        calls = """comm_create new=c2; allreduce bytes=40 element=4 comm=c2 in_place;
            ibcast root=0 bytes=28 comm=c2 req=1; wait req=1; comm_free comm=c2;
            allgatherv bytes=4,8,12,16 in_place; alltoallv send=4,4,4,4 recv=4,4,4,4"""
        for binding in BINDINGS:
            self.check("bindings.F90", "collectives", binding, calls={0: calls, 2: calls}, has=["comm c2 ranks=2,0"])

    def test_fortran_windows(self):
        for binding in BINDINGS:
            self.check("bindings.F90", "windows", binding, rma=(16, 4 * (8 + 4 + 2 + 1) * INT))

    def test_fortran_strings_reach_the_mpi(self):
        for binding in BINDINGS:
            self.check("bindings.F90", "file_io", binding, has=["^3 file_write_all bytes=4 offset=12 "])
