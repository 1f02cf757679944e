"""Corners of MPI in live runs, against MPICH's results."""
import json

from live import LiveTest, built_live, without_sanitizer
from real_mpi import ENVIRONMENT, built, run_on
from support import REHEARSE, run


def program(name, compiler=None):
    return built_live(f"tests/data/conformance/{name}", compiler)


class SmallPrograms(LiveTest):
    def test_each_prints_what_mpich_prints(self):
        for name, ranks, expected in (
            ("differs_empty_shared_part.c", 2, "0 bytes, null 1"),
            ("differs_handler_fallback.c", 1, "survived 1"),
            ("differs_output_after_error.c", 1, "null after failure: grid 1, type 1"),
            ("memory_gets_in_one_epoch.c", 2, "read 5"),
            ("slow_clock_spin.c", 1, "waited"),
            (
                "stricter_than_mpich.c",
                1,
                "refused: logical xor of floats 0, second free of a key in use 0, split by hardware 0",
            ),
            ("tools_count_unset.c", 1, "the count was set"),
            ("unchecked_mistakes.c", 1, "refused: allreduce 1, gather 1, reduce_local 1"),
            ("wrong_empty_status_error.c", 1, "get_status 0, wait 77, test 77"),
            ("wrong_f08_strided_irecv.f90", 1, "7 0 8 0 9 0"),
            ("wrong_grequest_state.f90", 1, "releases 1"),
        ):
            with self.subTest(name=name):
                output, _ = self.succeed(program(name), ranks=ranks, flags=["--platform=cluster:cores=2"])
                self.assertEqual(output.strip(), expected)

    def test_a_name_a_grid_and_a_hint(self):
        expected = "name MPI_C_COMPLEX / grid 21 16 15 / made-up hint kept 0 /"
        self.assertIn(expected, self.succeed(program("differs_values.c"), ranks=1)[0])


class AgainstMpich(LiveTest):
    def assert_prints_as_mpich(self, source, ranks):
        real = run_on("mpich", ranks, [built("mpich", source)], self.folder)
        self.assertEqual(real.returncode, 0, real.stderr)
        output, _ = self.succeed(built("mpich", source), ranks=ranks)
        self.assertEqual(set(output.splitlines()) ^ set(real.stdout.splitlines()), set())
        self.assertEqual(sorted(output.splitlines()), sorted(real.stdout.splitlines()))
        return output

    def test_aliased_buffers(self):
        self.assertGreater(self.assert_prints_as_mpich("aliases.c", 2).count("refused"), 90)

    def test_mpichs_variable_allows_aliases(self):
        environment = {**ENVIRONMENT, "MPIR_CVAR_COLL_ALIAS_CHECK": "0"}
        self.assertNotIn("refused", self.succeed(built("mpich", "aliases.c"), ranks=2, env=environment)[0])

    def test_what_the_standard_leaves_open(self):
        self.assertIn("360: 10 6 6 0 0", self.assert_prints_as_mpich("choices.c", 1))


class PersistentCollectives(LiveTest):
    def test_they_match_by_the_order_of_their_init_calls(self):
        for name, expected in ("abort", "sum 3, largest 20\n"), ("wrong", "sum 3, total 30\n"):
            output, _, _ = self.assert_replays([program(f"{name}_persistent_collective_order.c")], ranks=2)
            self.assertEqual(output, expected)

    def test_starts_in_any_order(self):
        self.assertEqual(self.assert_replays([built_live("persistent_order.c"), "shuffled_starts"])[0], "passed\n")

    def test_their_operations_must_agree(self):
        done = self.live(built_live("persistent_order.c"), "other_operations")
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertRegex(done.stderr, "MPI_Allreduce_init: mismatched collectives: .*MPI_MAX.*MPI_SUM")


class LargeData(LiveTest):
    def test_an_element_of_4_gib(self):
        output, _ = self.succeed(program("huge_element.c"), 1, ranks=3, flags=["--coll=allreduce=ring"])
        self.assertRegex(output, "^0 of 1024 sums wrong")

    def test_a_partly_folded_element(self):
        self.assertEqual(self.succeed(program("partly_folded_sum.c"), 1 << 20, 1, ranks=2)[0].count("y[0]=3 "), 2)

    def test_partly_folded_elements_under_each_algorithm(self):
        for algorithm in json.loads(self.rehearse("coll", "list", "--json").stdout)["algorithms"]:
            if "allreduce" in algorithm["collectives"]:
                with self.subTest(algorithm=algorithm["name"]):
                    flags = [f"--coll=allreduce={algorithm['name']}"]
                    self.succeed(built_live("large.c"), "partly_folded_elements", flags=flags)

    @without_sanitizer
    def test_an_epoch_holds_no_copy_of_each_access(self):
        """Each case moves 500 MB, and the limit on files is also that on the messages in flight."""
        for case in "many_gets", "many_accumulates":
            limited = ["sh", "-c", 'ulimit -f 100000; exec "$@"', "sh", REHEARSE]
            done = run([*limited, "run", "-n", 4, "--", built_live("large.c"), case], self.folder)
            self.assertEqual((done.returncode, done.stdout), (0, "passed\n"), done.stderr)
