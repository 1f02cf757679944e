"""Spawning and connecting in live runs."""
import re

from live import LiveTest, built_live, line_of
from support import BACK_ENDS

SEVEN_HOSTS = "--platform=cluster:hosts=7"


def case(name):
    return [built_live("spawning.c"), name]


class Spawning(LiveTest):
    def test_parents_and_children_merge(self):
        output, result = self.succeed(*case("children"))
        expected = [f"{place % 4}: is {place} of 7 in all, where the sum is 21" for place in range(7)]
        self.assertCountEqual(output.splitlines(), [*expected, "passed"])
        self.assertEqual(
            [(each["first_rank"], each["ranks"], each["parent"]) for each in result["spawned"]], [(4, 3, 2)]
        )
        self.assertRegex("\n".join(result["notes"]), "launcher takes to start processes is left out")

    def test_each_command_has_its_arguments_and_its_folder(self):
        self.assertCountEqual(
            self.succeed(*case("several_commands"))[0].splitlines(),
            [
                "0: is a, command 0, of 3, not in the root folder",
                "1: is b, command 1, of 3, in the root folder",
                "2: is b, command 1, of 3, in the root folder",
                "passed",
            ],
        )

    def test_children_start_when_they_are_spawned_and_may_outlive_their_parents(self):
        for network in BACK_ENDS:
            _, result = self.succeed(*case("grandchildren"), flags=[SEVEN_HOSTS, "--network", network])
            for spawned, start in zip(result["spawned"], (0.01, 0.02), strict=True):
                self.assert_close(spawned["start"], start, 0.01)
            self.assert_close(result["simulated_time"], 0.03, 0.01)

    def test_every_call_replays_to_its_live_time(self):
        for name in "children", "several_commands", "grandchildren", "ports", "joins":
            with self.subTest(case=name):
                _, live, replayed = self.assert_replays(case(name), tolerance=0.01)
                self.assertEqual((replayed["ranks"], replayed["messages"]), (live["ranks"], live["messages"]))
                self.assert_replays(
                    case(name), "--platform=cluster:hosts=4,cores=2", compute="measured", tolerance=0.01
                )

    def test_a_timeline_keeps_the_recording_with_its_notes(self):
        _, live = self.succeed(*case("children"), flags=["--timeline=run.otf2"])
        self.assertTrue((self.folder / "run/trace.rtz").exists())
        self.assert_close(self.time("run.otf2"), live["simulated_time"], 0.01)

    def test_children_take_free_slots_and_give_them_back(self):
        output, _ = self.succeed(*case("slots"), flags=[SEVEN_HOSTS, "--record=run.rtz"])
        hosts = re.findall(r"is on (\w+)", output)
        self.assertEqual([hosts[:1], sorted(hosts[1:3]), sorted(hosts[3:])], [["n6"], ["n4", "n5"], ["n4", "n5", "n6"]])
        self.assert_noted("spawned ranks took over slots", "run.rtz")

    def test_failures_go_to_the_error_handler(self):
        _, result = self.succeed(*case("refusals"), flags=[SEVEN_HOSTS])
        self.assert_close(result["simulated_time"], 2, 0.001)
        self.assertRegex("\n".join(result["notes"]), "needs 4 free slots, and 3 are free of the platform's 7")

    def test_a_full_platform_is_named_as_the_cause(self):
        done = self.live(*case("children"), flags=["--platform=cluster:hosts=4"])
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, "MPI_ERR_SPAWN: .* needs 3 free slots, .* as in cluster:hosts=7")

    def test_a_deadlock_names_the_child(self):
        done = self.live(*case("nobody_connects"))
        self.assertEqual(done.returncode, 1)
        wait = "MPI_Comm_accept: rank 4 waits for another rank to connect"
        self.assertIn(f"{line_of('spawning.c', 'in vain')}: {wait}", done.stderr)
        self.assertRegex(done.stderr, "Rank 4 is .*spawning, which rank 0 spawned .* it is rank 0")

    def test_fortran_and_cxx(self):
        self.assertEqual(self.succeed(built_live("spawning.F90"), ranks=1)[0], "first\nsecond\nsecond\n")
        self.assertEqual(self.succeed(built_live("spawning.cpp"), ranks=1)[0], "0 4 4 6 6 whole 0\n")
