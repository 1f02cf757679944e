"""The recorder leaves a program's outcome alone, tells of what it leaves out, and works with other releases of MPI."""
import re

from real_mpi import MPIS, RecordTest, built, launcher
from support import run


class Outcome(RecordTest):
    def test_a_type_from_a_large_count_constructor(self):
        for mpi in ("mpich", "openmpi"):
            self.record_case(mpi, "unusual.c", "large_count_type")
            self.assertEqual(self.recorded_calls(0), ["allreduce bytes=16 element=16 derived"])

    def test_unequal_blocks_for_a_neighbor_on_both_sides(self):
        self.record_case("openmpi", "unusual.c", "twin_neighbors")

    def check_abandoned_receives(self, mpi):
        done = self.record(*launcher(mpi), built(mpi, "unusual.c"), "abandoned_receives")
        self.assertEqual((done.returncode, done.stdout), (0, "passed\n"), done.stderr)
        receives = [call for call in self.recorded_calls(0) if call.startswith("irecv")]
        self.assertEqual(["cancelled" in call for call in receives], [False, True, True])

    def test_cancelled_receives_that_are_never_waited_for(self):
        for mpi in MPIS:
            self.check_abandoned_receives(mpi)

    def test_the_same_under_mpich_5(self):
        self.check_abandoned_receives("mpich5")

    def test_null_arguments_get_their_error_codes(self):
        result = self.record_case("mpich", "unusual.c", "null_arguments")
        self.assertRegex("\n".join(result["notes"]), r"MPI_Win_free \(4\), MPI_Request_free \(4\), MPI_Mrecv \(4\)")

    def test_a_limit_on_the_size_of_files_ends_only_the_log(self):
        done = self.record(*launcher("openmpi"), built("openmpi", "unusual.c"), "small_file_limit")
        self.assertEqual((done.returncode, done.stdout), (1, "passed\n"))
        self.assertIn("the recording stopped early: File too large", done.stderr)

    def compile(self, compiler, name, text, *flags):
        done = run([compiler, "-o", name, self.write("source.c", text), *flags], self.folder)
        self.assertEqual(done.returncode, 0, done.stderr)
        return self.folder / name

    def test_a_profiling_library_keeps_its_calls(self):
        text = '#include <mpi.h>\n#include <stdio.h>\nint MPI_Barrier(MPI_Comm c) { puts("seen"); return PMPI_Barrier(c); }'
        library = self.compile("mpicc.mpich", "libprofiler.so", text, "-shared", "-fPIC")
        text = "#include <mpi.h>\nint main(void) { MPI_Init(0, 0); MPI_Barrier(MPI_COMM_WORLD); MPI_Finalize(); }"
        done = self.record(*launcher("mpich", 1), self.compile("mpicc.mpich", "program", text, library))
        self.assertEqual((done.returncode, done.stdout, self.recorded_calls(0)), (0, "seen\n", ["barrier"]))

    def test_a_serial_program_keeps_its_stubs(self):
        library = self.compile("cc", "libstubs.so", "int MPI_Finalize(void) { return 7; }", "-shared", "-fPIC")
        text = '#include <stdio.h>\nint MPI_Finalize(void);\nint main(void) { printf("%d", MPI_Finalize()); }'
        done = self.record(self.compile("cc", "program", text, library))
        self.assertEqual((done.returncode, done.stdout), (2, "7"))


class NothingInSilence(RecordTest):
    def assert_told(self, pattern, case, mpis=MPIS):
        for mpi in mpis:
            with self.subTest(mpi=mpi):
                self.assertRegex("\n".join(self.record_case(mpi, "unusual.c", case)["notes"]), pattern)

    def test_a_call_from_a_callback(self):
        self.assert_told(r"does not hold these calls.*: MPI_Barrier \(4\)", "barrier_in_finalize")

    def test_a_wait_for_a_generalised_request(self):
        self.assert_told(r"requests that no recorded call made \(4\)", "generalised_request", ["openmpi"])

    def test_an_extension(self):
        self.assert_told(r"MPIX_Comm_agree \(4\)", "agree", ["openmpi5"])

    def test_waiting_for_buffered_sends_is_not_computation(self):
        self.assert_told("detaching or flushing the buffer", "late_receiver", ["mpich"])
        self.assertLess(self.recorded_seconds("compute", 0), 0.02)


class Sessions(RecordTest):
    def check(self, mpi, *programs):
        for steps in programs:
            with self.subTest(steps=steps):
                done = self.record(*launcher(mpi, 2), built(mpi, "sessions.c"), steps)
                self.assertEqual(done.returncode, 0, done.stderr)
                barriers = [call for call in self.recorded_calls(1) if call.startswith("barrier")]
                self.assertEqual(len(barriers), len(re.findall("[bow]", steps)))
                self.assertFalse(self.result("run.trace")["incomplete"])

    def test_mpich(self):
        self.check("mpich", "(b)", "((bo)b)", "I(bw)wF")

    def test_mpich_5(self):
        self.check("mpich5", "((bo)b)", "(bIwFb)", "(b)(b)")

    def test_open_mpi_5(self):
        self.check("openmpi5", "((bo)b)", "(bIwbF)", "(b)(b)")


class Releases(RecordTest):
    def check_persistent_collective(self, mpi):
        self.record_case(mpi, "unusual.c", "persistent_collective")
        calls = ["allreduce_init bytes=4 element=4 req=1", "start req=1", "wait req=1", "request_free req=1"]
        self.assertEqual(self.recorded_calls(2), calls)

    def test_open_mpi_4(self):
        self.check_persistent_collective("openmpi")

    def test_open_mpi_5(self):
        self.check_persistent_collective("openmpi5")

    def test_mpich_3(self):
        self.record_case("mpich3", "unusual.c", "large_count_type")
        self.assertEqual(self.recorded_calls(0), ["allreduce bytes=16 element=16 derived"])

    def test_mpich_5(self):
        self.check_persistent_collective("mpich5")
        result = self.record_case("mpich5", "unusual.c", "inspect_several")
        self.assertEqual([result["held_outcomes"][kind] for kind in ("wildcards", "spins")], [4, 4])
