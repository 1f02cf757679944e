"""What MPI 4.0 and 4.1 add to live runs."""
from live import LiveTest, built_live, cases_of
from real_mpi import built


class AgainstMpich(LiveTest):
    def test_each_case_prints_the_same(self):
        for case in cases_of("version_4.c"):
            with self.subTest(case=case):
                theirs, ours = built("mpich", "version_4.c"), built_live("version_4.c")
                self.assertIn("passed", self.assert_prints_as_open_mpi(theirs, ours, case, mpi="mpich"))


class Recordings(LiveTest):
    def test_each_case_replays_to_its_live_time(self):
        for source in "version_4.c", "version_4_1.c":
            for case in cases_of(source):
                with self.subTest(case=case):
                    output, live, replayed = self.assert_replays([built_live(source), case])
                    self.assertIn("passed", output)
                    self.assertEqual(replayed["bytes"], live["bytes"])


class Partitions(LiveTest):
    def test_each_travels_as_soon_as_it_is_ready(self):
        """A partition is ready every 10 ms, and takes 1 MB / 500 MB/s."""
        platform = "--platform=cluster:bw=500MBps,lat=0"
        flags = [platform, "--cfg=smpi/bw-factor:0:1", "--cfg=network/crosstraffic:no"]
        output, _ = self.succeed(built_live("version_4_1.c"), "early_partitions", flags=flags)
        self.assertEqual(output.splitlines(), ["1: 12 ms", "1: 22 ms", "1: 32 ms", "1: 42 ms", "passed"])


class Hardware(LiveTest):
    def shown(self, *flags):
        output, _ = self.succeed(built_live("version_4_1.c"), "hardware", flags=flags)
        return ", ".join(line.removeprefix("0: ") for line in output.splitlines()[:-1])

    def test_one_host(self):
        self.assertEqual(
            self.shown("--platform=cluster:cores=4,sockets=2,numa=4"),
            "mpi_shared_memory 0 1 2 3, hwloc://Package 0 1, NUMANode 0, core 0, moon, "
            "hwloc://Package 0 1, hwloc://NUMANode 0, nothing, true true true true",
        )

    def test_a_rank_with_several_cores(self):
        self.assertEqual(
            self.shown("--platform=cluster:cores=8,sockets=2,numa=8", "--cores-per-rank=2"),
            "mpi_shared_memory 0 1 2 3, hwloc://Package 0 1, NUMANode, core, moon, "
            "hwloc://Package 0 1, nothing, true true false false",
        )

    def test_a_mapping(self):
        self.assertIn("Package 0 2,", self.shown("--platform=cluster:cores=4,sockets=2", "--map-by=socket"))

    def test_hosts_without_a_node(self):
        self.assertEqual(
            self.shown("--platform=cluster:cores=2"),
            "mpi_shared_memory 0 1, hwloc://Package 0 1, NUMANode 0 1, core 0, moon, "
            "hwloc://Machine 0 1, hwloc://Core 0, nothing, true true true true",
        )


class Sessions(LiveTest):
    def test_every_barrier_counts_whatever_the_order_of_the_starts(self):
        for steps in "(b)", "(b)(b)", "((ob)o)", "I(bw)wF", "(IwFb)", "(b)IwF(b)":
            with self.subTest(steps=steps):
                _, result, _ = self.assert_replays([built_live("sessions.c"), steps])
                barriers = [each["calls"] for each in result["algorithms"] if each["collective"] == "barrier"]
                self.assertEqual(sum(barriers), sum(map(steps.count, "bow")))

    def test_one_that_is_left_open(self):
        done = self.live(built_live("sessions.c"), "(b")
        self.assertEqual(done.returncode, 1)
        self.assertIn("MPI_Finalize", done.stderr)

    def test_a_first_session_after_the_end(self):
        self.assertIn(
            "first session must start before MPI_Finalize", self.live(built_live("sessions.c"), "IF(b)").stderr
        )


class Fortran(LiveTest):
    def test_what_it_must_convert(self):
        for case in "large_counts", "texts", "partitions", "buffers", "files", "spawning":
            with self.subTest(case=case):
                self.assertEqual(self.succeed(built_live("mpi_4.F90"), case, ranks=2)[0], "passed\n")
