"""Windows and shared malloc in live runs."""
import re

from live import MPICC, SEEDS, LiveTest, built_live, cases_of, line_of, without_sanitizer
from real_mpi import built
from support import IS_SANITIZED, BACK_ENDS, run

ONE_HOST = "--platform=cluster:hosts=1,cores=4"
SHARED_MEMORY = {"flavours", "predefined_attributes", "loads_and_stores", "token_in_shared_memory"}
CASES = [(source, case) for source in ("windows.c", "window_objects.c") for case in cases_of(source)]
GIB = 1 << 30


def placed(case):
    return [ONE_HOST] * (case in SHARED_MEMORY)


class Data(LiveTest):
    def test_each_case_prints_as_under_open_mpi(self):
        for source, case in CASES:
            with self.subTest(case=case):
                flags = ["--check-conflicts", *placed(case)]
                output = self.assert_prints_as_open_mpi(built("openmpi", source), built_live(source), case, flags=flags)
                self.assertIn("passed", output)

    def test_each_case_replays_to_its_live_time(self):
        for source, case in CASES:
            for compute in "none", "measured":
                with self.subTest(case=case, compute=compute):
                    self.assert_replays([built_live(source), case], *placed(case), compute=compute, tolerance=0.01)

    def test_random_programs_leave_what_a_sequential_model_does(self):
        program = built_live("random_windows.c")
        for seed in SEEDS:
            with self.subTest(seed=seed):
                ranks, platform = 2 + seed * 3 % 8, f"--platform=cluster:hosts=9,cores={1 + seed % 4}"
                network = f"--network={BACK_ENDS[seed % 2]}"
                output, _, _ = self.assert_replays([program, seed, 30], platform, network, ranks=ranks, tolerance=0.01)
                self.assertEqual(
                    self.succeed(program, seed, 30, ranks=ranks, flags=["--check-conflicts"])[0].count("ends"), ranks
                )
                self.assertEqual(output.count("ends with"), ranks)
        self.assert_prints_as_open_mpi(built("openmpi", "random_windows.c"), program, 1, 20)

    def test_counters_and_locks_are_exact_on_64_ranks(self):
        # Each poll of a waiting rank is a switch of processes, so a round of a lock is slow. Two rounds reuse it.
        for case in cases_of("atomics.c"):
            with self.subTest(case=case):
                output, _, _ = self.assert_replays([built_live("atomics.c"), case, 2], ranks=64, tolerance=0.01)
                self.assertEqual(output, "128\n")


class Misuse(LiveTest):
    def fail_with(self, case, pattern, *flags):
        done = self.live(built_live("window_misuse.c"), case, flags=flags)
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertRegex(done.stderr, re.compile(pattern, re.S))

    def test_what_is_no_error(self):
        for case in "unknown_hint", "query_without_sharing":
            self.succeed(built_live("window_misuse.c"), case)

    def test_each_names_its_class_rank_and_call(self):
        put = line_of("window_misuse.c", "put")
        for case, pattern in {
            "no_epoch": f"{put}: MPI_Put: rank 1 fails with MPI_ERR_RMA_SYNC.* outside an epoch",
            "after_the_last_fence": f"{put}: MPI_Put: rank 1 fails with MPI_ERR_RMA_SYNC",
            "another_target": f"{put}: MPI_Put: rank 1 fails with MPI_ERR_RMA_SYNC.* target 2",
            "out_of_range": f"{put}: MPI_Put: rank 1 fails with MPI_ERR_RMA_RANGE.* bytes 32 to 35 .* has 32",
            "detached": f"MPI_Win_unlock: rank 1 fails with MPI_ERR_RMA_RANGE.* not attached.*{put}",
            "no_lock": "MPI_Win_unlock: rank 1 fails with MPI_ERR_RMA_SYNC",
            "freed_in_use": "MPI_Win_free: rank 1 fails with MPI_ERR_RMA_SYNC.* in use",
            "shared_across_hosts": "MPI_Win_allocate_shared: .* MPI_ERR_RMA_SHARED.* another host",
        }.items():
            with self.subTest(case=case):
                self.fail_with(case, pattern)

    def test_errors_can_be_returned(self):
        self.succeed(built_live("window_misuse.c"), "returned")

    def test_conflicts_are_found_on_request(self):
        put, get = (line_of("window_misuse.c", comment) for comment in ("put", "get"))
        for case, pattern in {
            "two_puts": f"{put}.* MPI_ERR_RMA_CONFLICT at byte 12 .* rank [13] overlaps one by rank [13]",
            "get_after_put": f"(?=.*{put})(?=.*{get}).* MPI_ERR_RMA_CONFLICT at byte 8",
            "two_operations": "MPI_ERR_RMA_CONFLICT at byte 0",
        }.items():
            with self.subTest(case=case):
                self.succeed(built_live("window_misuse.c"), case)
                self.fail_with(case, pattern, "--check-conflicts")


class Folding(LiveTest):
    def exchange(self, case, size, ranks, *flags):
        flags = ["--platform=ideal:lat=5us,bw=1GBps", *flags]
        output, result = self.succeed(built_live("folded.c"), case, size, ranks=ranks, flags=flags)
        seconds, memory = output.split()
        self.assert_close(float(seconds), 5e-6 + size / 1e9)
        return int(memory), result["simulated_time"]

    @without_sanitizer
    def test_256_ranks_of_4_gib(self):
        self.assertLess(self.exchange("exchange", 4 * GIB, 256)[0], 2e9)

    @without_sanitizer
    def test_an_option_folds_plain_malloc_and_keeps_the_time(self):
        private, time = self.exchange("plain", GIB // 16, 4)
        folded, folded_time = self.exchange("plain", GIB // 16, 4, "--fold-above=1MiB")
        self.assertEqual(folded_time, time)
        self.assertGreater(private, GIB // 4)
        self.assertLess(folded, GIB // 16)

    @without_sanitizer
    def test_folded_and_private_blocks_have_a_usable_size(self):
        self.write(
            "usable.c",
            "#include <malloc.h>\n#include <mpi.h>\nint main(void) { MPI_Init(0, 0);\n"
            "for (size_t n = 10; n < 1e8; n *= 10) if (malloc_usable_size(malloc(n)) - n > 8192) return 1;\n"
            "return MPI_Finalize(); }\n",
        )
        self.assertEqual(run([MPICC, "usable.c"], self.folder).stderr, "")
        self.succeed("./a.out", flags=["--fold-above=1MB"])

    def test_private_bytes_always_arrive(self):
        for seed in SEEDS:
            self.assertGreater(int(self.succeed(built_live("folded.c"), "model", seed)[0]), 100000)

    def test_sources_for_smpi_build_unchanged(self):
        self.write(
            "smpi.c",
            "#include <smpi/smpi.h>\nint main(void) { MPI_Init(0, 0); char *all = SMPI_SHARED_MALLOC(1L << 36);\n"
            "all[(1L << 36) - 1] = 1; SMPI_SHARED_FREE(all); return MPI_Finalize(); }\n",
        )
        flags = ["-fsanitize=address"] if IS_SANITIZED else []  # or the linker warns of ASan's runtime
        self.assertEqual(run([MPICC, "-Wall", "-Werror", *flags, "smpi.c"], self.folder).stderr, "")
        self.succeed("./a.out")
