"""Other tools' traces with calls that the tool did not record, and files that are not traces."""
import shutil
import unittest

from real_mpi import ENVIRONMENT, MPIS, RecordTest, built, calls_in, launcher
from support import ROOT, ReplayTest, run

DATA = ROOT / "tests/data"


class Samples(ReplayTest):
    def text_of(self, trace):
        done = self.rehearse("convert", DATA / trace, "t.trace")
        self.assertEqual(done.returncode, 0, done.stderr)
        return (self.folder / "t.trace").read_text()

    def test_an_archive_from_eztrace(self):
        result = self.result(DATA / "otf2/eztrace-send")
        self.assertEqual((result["ranks"], result["p2p_messages"], result["p2p_bytes"]), (4, 1, 8000))
        self.assertNotRegex("\n".join(result["notes"]), "incomplete|Score-P")

    def test_a_cut_archive_from_eztrace_is_not_taken_for_whole(self):
        events = shutil.copytree(DATA / "otf2/eztrace-send", self.folder / "cut") / "eztrace_log/0.evt"
        whole = events.read_bytes()
        for length in range(0, len(whole) - 40, 13):
            events.write_bytes(whole[:length])
            done = self.rehearse("info", "cut")
            self.assertRegex(done.stdout + done.stderr, "cannot read the events|incomplete|does not define", length)

    def test_neighbours_with_no_topology_are_refused(self):
        self.assert_fails(2, "MPI_Neighbor_alltoall.* no Cartesian topology", DATA / "otf2/neighbor-line")

    def test_a_matched_receive_is_given_its_message(self):
        self.assertIn("1 recv from=0\n", self.text_of("otf2/mrecv"))
        # The sender computes for 1 s, and the receiver for 1 s after the message.
        self.assert_close(self.assert_noted("MPI_Mrecv", DATA / "otf2/mrecv")["simulated_time"], 2, 1e-3)

    def test_dumpi_has_no_trace_of_a_matched_receive(self):
        self.assert_fails(2, "sent to rank 1 .*MPI_Mrecv", DATA / "dumpi/mrecv")

    def test_a_persistent_collective_with_no_record_is_refused(self):
        self.assert_fails(2, "persistent collective with MPI_Allreduce_init", DATA / "otf2/persistent-allreduce")

    def test_a_wait_for_an_unknown_request(self):
        self.assert_noted(r"unknown requests \(4\) .* up to [\d.]+ ms .*MPI_Iallreduce", DATA / "dumpi/iallreduce")

    def test_a_receive_from_null_that_mpich_reports_as_from_rank_0(self):
        self.assertIn("0 irecv from=null", self.text_of("dumpi/recv-from-null"))
        self.assertEqual(self.result(DATA / "dumpi/recv-from-null")["p2p_messages"], 3)

    def test_the_root_of_an_inter_communicator(self):
        self.assertRegex(self.text_of("dumpi/intercomm-bcast"), r"0 bcast root=root bytes=1000(.|\n)*2 bcast root=null")
        self.assertGreater(self.time(DATA / "dumpi/intercomm-bcast"), 0)

    def test_a_type_that_takes_the_id_of_a_freed_one(self):
        self.assertIn("calls with a datatype of unknown size (4)", self.text_of("dumpi/type-after-free"))


class NotTraces(ReplayTest):
    def test_each_is_named(self):
        paje = "#This file was generated using SimGrid\n%EventDef PajeDefineContainerType 0\n% Alias string\n"
        for name, content, given, cause in (
            ("simgrid.trace", paje, None, "Paje trace.*-trace-ti"),
            ("scorep/profile.cubex", b"anchor.xml\0", "scorep", "only a Score-P profile.*SCOREP_ENABLE_TRACING"),
            ("profile.cubex", b"anchor.xml\0", None, "a Score-P profile"),
            ("died/scorep.cfg", "SCOREP_ENABLE_TRACING=true\n", "died", "Score-P folder has no trace"),
            ("run.prv", "#Paraver (01/02/26 at 10:00):1_ns:1(2):1:2(1:1,1:1)\n1:1:1:1:1:0:5:1\n", None, "Paraver"),
            ("result.json", '{\n  "ranks": 2\n}\n', None, "JSON"),
            ("cluster.xml", '<?xml version="1.0"?>\n', None, "--platform"),
            ("a.out", b"\x7fELF\2\1\1\0", None, "a program"),
            ("traces.def", b"\3B\0", None, "name its .otf2 file"),
        ):
            with self.subTest(name):
                self.write(name, content)
                self.assert_fails(2, cause, given or name)


@unittest.skipUnless(shutil.which("eztrace"), "needs eztrace")
class Eztrace(RecordTest):
    """The same program is traced by EZTrace and by our recorder."""

    def traced(self, mpi, *parts):
        program = built(mpi, "traced_calls.c")
        command = [*launcher(mpi), "eztrace", "-t", mpi, program, *parts]
        done = run(command, self.folder, env=ENVIRONMENT)
        self.assertEqual(done.returncode, 0, done.stderr)
        # Only EZTrace 2.0 has this region, and it records the end of few requests.
        definitions = (self.folder / f"{program.name}_trace/eztrace_log.def").read_bytes()
        self.lacks_completions = b"EZTrace finalize" in definitions
        return f"{program.name}_trace"

    def both(self, mpi, *parts):
        """The lines of EZTrace's archive and of our recording, and the results of their replays."""
        archive = self.traced(mpi, *parts)
        self.assertEqual(self.rehearse("convert", archive, "ez.trace").returncode, 0)
        self.assertEqual(self.record(*launcher(mpi), built(mpi, "traced_calls.c"), *parts).returncode, 0)
        texts = [calls_in((self.folder / name).read_text()) for name in ("ez.trace", "run.trace")]
        results = [self.result(name) for name in (archive, "run.trace")]
        shutil.rmtree(self.folder / archive)
        return *texts, *results

    def test_collectives_have_our_sizes(self):
        def sizes(lines, estimated):
            kept = [line for line in lines if line[0].isdigit() and line.split()[1] not in estimated]
            return [[word for word in line.split() if not word.startswith(("element", "in_place"))] for line in kept]

        for mpi in MPIS:
            theirs, ours, result, _ = self.both(mpi, "collectives")
            self.assertEqual(sizes(theirs, ["reduce_scatter"]), sizes(ours, ["reduce_scatter", "scan"]))
            self.assertIn("0 reduce_scatter bytes=32,24,24,24 element=8", theirs)  # 26 integers in all
            self.assertRegex("\n".join(result["notes"]), r"MPI_Scan \(4\)(.|\n)*blocks of equal size")
        theirs, ours, _, _ = self.both("openmpi", "ignored_arguments")
        self.assertEqual(sizes(theirs, ["allgatherv"]), sizes(ours, ["allgatherv"]))
        self.assertIn("0 allgatherv bytes=32,24,24,24", theirs)

    def test_messages_are_all_delivered(self):
        for mpi in MPIS:
            _, _, theirs, ours = self.both(mpi, "completions", "persistent", "communicators")
            self.assertEqual((theirs["p2p_messages"], theirs["p2p_bytes"]), (ours["p2p_messages"], ours["p2p_bytes"]))
            notes = "\n".join(theirs["notes"])
            self.assertIn("MPI_Comm_split (4)", notes)
            self.assertEqual("receives with no record" in notes, self.lacks_completions, notes)
            self.assertFalse(theirs["incomplete"])

    def test_a_halo_exchange_takes_the_time_of_our_recording(self):
        self.both("openmpi", "halo")
        platform = ["--platform", "cluster:lat=1s"]  # so that computation does not count
        self.assert_close(self.time("ez.trace", *platform), self.time("run.trace", *platform), 0.01)

    def test_calls_without_a_record_are_named(self):
        archive = self.traced("openmpi", "nonblocking_collectives", "unknown_to_tracers", "messages")
        notes = self.rehearse("convert", archive, "ez.trace").stderr
        for call in "Ibarrier Ibcast Iallreduce Iscan Ialltoallv Put Sendrecv Sendrecv_replace".split():
            self.assertIn(f"MPI_{call} (4)", notes)
        if self.lacks_completions:
            self.assertIn("MPI_Wait (60)", notes)

    def test_an_archive_without_mpi(self):
        self.assertEqual(run(["eztrace", "-t", "posixio", "/bin/true"], self.folder).returncode, 0)
        self.assert_fails(2, "no MPI ranks: the program did not use MPI", "true_trace")
