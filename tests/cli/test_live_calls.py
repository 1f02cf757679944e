"""The MPI library of live runs, against Open MPI, MPICH's header and smpirun."""
import json
import re
import subprocess

import conda_mpi
from live import MPICC, SEEDS, LiveTest, built_live, cases_of
from real_mpi import built
from support import BACK_ENDS, ROOT, cluster, for_this_smpirun, run

SOURCES = ["messages.c", "outcomes.c", "collectives.c", "communicators.c", "data.c", "groups.c", "environment.c"]
CASES = [(source, case) for source in SOURCES for case in cases_of(source) if case != "version_4"]
NEW_IN_4_1 = """MPI_BUFFER_AUTOMATIC MPI_COMBINER_VALUE_INDEX MPI_COMM_TYPE_RESOURCE_GUIDED MPI_ERR_ERRHANDLER
MPI_T_ERR_NOT_ACCESSIBLE""".split()
OVERHEADS = ["--cfg=smpi/os:0:1e-6:1e-9", "--cfg=smpi/ois:0:5e-7:0", "--cfg=smpi/or:0:2e-6:0"]
NEW_IN_4_1 += [f"MPI_LOGICAL{size}" for size in (1, 2, 4, 8)]


class AgainstOpenMpi(LiveTest):
    def assert_same_lines(self, source, ranks, *arguments):
        return self.assert_prints_as_open_mpi(built("openmpi", source), built_live(source), *arguments, ranks=ranks)

    def test_every_family_prints_the_same(self):
        for source, case in CASES:
            with self.subTest(case=case):
                self.assertIn("passed", self.assert_same_lines(source, 4, case))

    def test_random_datatypes(self):
        for seed in SEEDS:
            with self.subTest(seed=seed):
                self.assertGreater(self.assert_same_lines("random_types.c", 2, seed, 150).count("receives"), 200)


class EagerSends(LiveTest):
    def test_a_send_that_ends_before_its_receive_keeps_its_data(self):
        for platform in "cluster:eager=1MB", "cluster:cores=4,eager=1MB", "loggops:S=1MB":
            for case in cases_of("eager_sends.c"):
                with self.subTest(platform=platform, case=case):
                    output, _ = self.succeed(built_live("eager_sends.c"), case, flags=["--platform", platform])
                    self.assertEqual(output, "passed\n")


class Recordings(LiveTest):
    def assert_replays(self, *arguments, **options):
        _, live, replayed = super().assert_replays(*arguments, **options)
        for field in "messages", "bytes", "p2p_messages", "p2p_bytes":
            self.assertEqual(replayed[field], live[field])

    def test_every_case_replays_to_its_live_time(self):
        timed = [("clocks.c", case) for case in cases_of("clocks.c") if case != "reads_input"]
        for source, case in CASES + timed:
            with self.subTest(case=case):
                self.assert_replays([built_live(source), case])
                self.assert_replays(
                    [built_live(source), case], "--platform=cluster:hosts=2,cores=2", *OVERHEADS, compute="measured"
                )

    def test_a_task_farm_replays_with_its_choices_held(self):
        self.assert_replays([built_live("examples/task_farm.c")])
        self.assert_noted(r"wildcards matched \(43\).*'rehearse run'", "run.rtz")

    def test_a_spin_is_stored_as_a_wait(self):
        self.succeed(built_live("clocks.c"), "long_spins", flags=["--record", "run.trace"])
        lines = [line for line in (self.folder / "run.trace").read_text().splitlines() if line.startswith("2 ")]
        self.assertRegex("\n".join(lines), r"\A2 irecv .*\n2 wait .*polled.*(\n2 sleep .*)?\Z")


class Algorithms(LiveTest):
    def test_each_moves_real_data(self):
        listing = self.rehearse("coll", "list", "--json")
        by_collective = {}
        for algorithm in json.loads(listing.stdout)["algorithms"]:
            for collective in algorithm["collectives"]:
                by_collective.setdefault(collective, []).append(algorithm["name"])
        for turn in range(max(map(len, by_collective.values()))):
            flags = [f"--coll={name}={names[turn % len(names)]}" for name, names in by_collective.items()]
            for ranks, elements in (6, 3), (8, 20000):
                with self.subTest(flags=flags, ranks=ranks):
                    platform = "--platform=cluster:hosts=4,cores=2"
                    self.succeed(built_live("any_ranks.c"), elements, ranks=ranks, flags=[platform, *flags])

    def test_under_each_rule_set_and_back_end(self):
        for rules in "mpich", "openmpi", "smpi":
            for ranks, elements in (1, 5), (7, 0), (13, 300):
                flags = [["--rules", rules, "--network", network] for network in BACK_ENDS]
                results = [
                    self.succeed(built_live("any_ranks.c"), elements, ranks=ranks, flags=each)[1] for each in flags
                ]
                self.assert_close(results[0]["simulated_time"], results[1]["simulated_time"], 1e-3)

    def test_a_plug_in(self):
        flags = ["--plugin", ROOT / "examples/bcast_relay.c", "--coll", "bcast=relay"]
        _, result = self.succeed(built_live("any_ranks.c"), 100, ranks=5, flags=flags)
        self.assertIn({"collective": "bcast", "algorithm": "relay", "calls": 1}, result["algorithms"])


class AgainstSmpirun(LiveTest):
    def assert_agrees(self, source, ranks, *arguments, settings=()):
        platform = self.platform(cluster(ranks, bb_bw="4GBps", bb_lat="1us"))
        hosts = self.write("hosts", "".join(f"n{host}\n" for host in range(ranks)))
        timing = ["--cfg=smpi/simulate-computation:no", "--cfg=smpi/display-timing:yes", "--log=root.fmt:%.15r%e%m%n"]
        theirs = self.smpirun(ranks, platform, hosts, *timing, *settings, built_live(source, "smpicc"), *arguments)
        flags = ["--platform", platform, "--hostfile", hosts, "--rules", "smpi", *settings]
        _, ours = self.succeed(built_live(source), *arguments, ranks=ranks, flags=flags)
        self.assert_close(ours["simulated_time"], float(re.search(r"([0-9.]+) Simulated time", theirs.stderr)[1]), 1e-3)

    def test_programs_on_the_world(self):
        # SMPI lacks a function of the other cases, gets their data wrong, or polls inside MPI_Waitsome.
        cases = {
            "messages.c": cases_of("messages.c"),
            "collectives.c": ["blocking", "in_place", "overlapping"],
            "data.c": ["operations", "typed_collectives"],
            "outcomes.c": ["wildcards"],
        }
        # The relay spins on the clock, which takes smpirun minutes at its default of 10 ns a reading.
        settings = {"relay": ["--cfg=smpi/wtime:1e-6"]}
        for source, case in ((source, case) for source in cases for case in cases[source]):
            with self.subTest(case=case):
                self.assert_agrees(source, 4, case, settings=settings.get(case, ()))

    def test_other_sizes(self):
        overheads = for_this_smpirun(dict(each.removeprefix("--cfg=").split(":", 1) for each in OVERHEADS))
        for settings in (), [f"--cfg={key}:{value}" for key, value in overheads.items()]:
            for source, ranks, *arguments in (
                ("any_ranks.c", 7, 10),
                ("any_ranks.c", 8, 30000),
                ("examples/ping_pong.c", 2),
                ("tests/bench/halo.c", 16, 100000, 3),
            ):
                with self.subTest(source=source, arguments=arguments, settings=settings):
                    self.assert_agrees(source, ranks, *arguments, settings=settings)

    def test_reductions_that_smpi_treats_apart(self):
        for ranks in 4, 7:
            self.assert_agrees("derived_sums.c", ranks)


class BinaryInterface(LiveTest):
    def printed(self, compiler, lines):
        self.write(
            "show.c", "#include <mpi.h>\n#include <stddef.h>\n#include <stdio.h>\nint main(void) {\n" + lines + "}\n"
        )
        done = run([compiler, "show.c", "-o", "show"], self.folder)
        self.assertEqual(done.returncode, 0, done.stderr)
        return run(["./show"], self.folder).stdout

    def test_constants_of_mpi_4_1_are_those_of_a_newer_mpich(self):
        lines = "".join(f'printf("{name} %ld\\n", (long)({name}));\n' for name in NEW_IN_4_1)
        ours = self.printed(MPICC, lines)
        theirs = conda_mpi.build("mpich5", self.folder / "show.c", self.folder / "theirs")
        self.assertEqual(ours, run([theirs], self.folder).stdout)

    def test_constants_sizes_and_layouts_are_mpichs(self):
        header = (ROOT / "include/mpi.h").read_text()
        names = [name for name in re.findall(r"#define (MPI_\w+)", header) if not re.search("VERSION$|DUP_FN", name)]
        names = [name for name in names if name not in NEW_IN_4_1]
        types = re.findall(r"typedef (?:int|long|struct \w+ \*) ?(MPI_\w+);", header) + ["MPI_Status", "MPI_F08_status"]
        self.assertGreater(len(names), 300)
        values = [*names, *(f"sizeof({name})" for name in names + types), *(f"_Alignof({name})" for name in types)]
        values += [f"offsetof(MPI_Status, MPI_{field})" for field in ("SOURCE", "TAG", "ERROR")]
        lines = "".join(f'printf("{value} %ld\\n", (long)({value}));\n' for value in values)
        self.assertEqual(self.printed(MPICC, lines), self.printed("mpicc.mpich", lines))

    def test_prototypes_are_mpichs(self):
        ours = (MPICC.parent / "include/mpi_functions.h").read_text().splitlines()
        # MPICH makes the conversions macros. It has no const where MPI 3.0 removed the function, or in MPI_Pready_list.
        # Version 4.2 has none in the queries of statuses either.
        differing = r"_c2f|_f2c|MPI_(Address|Type_hindexed|Type_struct|Pready_list)\("
        differing += r"|MPI_Request_get_status_(all|any|some)|MPI_Status_get_(source|tag|error)"
        kept = [line for line in ours if not re.search(differing, line)]
        self.write("both.c", "#include <mpi.h>\ntypedef int rh_mpi_range[3];\n" + "\n".join(kept))
        done = run(["mpicc.mpich", "-c", "both.c"], self.folder)
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_every_name_of_mpichs_is_there_and_nothing_private(self):
        def exported(library):
            return {line.split()[-1] for line in subprocess.getoutput(f"nm -D --defined-only '{library}'").splitlines()}

        theirs = exported(subprocess.getoutput("cc -print-file-name=libmpich.so.12"))
        ours = exported(MPICC.with_name("librehearse-mpi.so"))
        self.assertEqual({name for name in theirs if re.match("P?MPI_", name)} - ours, set())
        self.assertEqual({name for name in ours if name.startswith("rh_")}, set())

    def test_programs_built_for_mpich(self):
        for source, case in (
            ("collectives.c", "version_4"),
            ("environment.c", "attributes"),
            ("groups.c", "graph_queries"),
        ):
            self.assertIn("passed\n", self.succeed(built("mpich", source), case)[0])
