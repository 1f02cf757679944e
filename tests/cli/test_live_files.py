"""MPI-IO in live runs, and in recordings of real ones."""
import re
import struct
import tempfile
from pathlib import Path

from live import SEEDS, LiveTest, built_live, line_of
from real_mpi import ENVIRONMENT, MPIS, RecordTest, built, calls_in, launcher, run_on

STORAGE = ["--platform", "cluster:hosts=2,cores=2,storage-bw=2GBps,storage-lat=1ms"]


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.dat")}


class FileTest(LiveTest):
    def remove_files(self):
        for path in self.folder.glob("*.dat"):
            path.unlink()


class AgainstRealMpis(FileTest):
    def assert_as_real(self, ours, theirs, *arguments, **variables):
        """`theirs` has a binary for each MPI to compare with."""
        environment = {**ENVIRONMENT, **variables}
        self.remove_files()
        output, _ = self.succeed(ours, *arguments, flags=STORAGE, env=environment)
        for mpi, program in theirs.items():
            with self.subTest(mpi, **variables):
                folder = Path(tempfile.mkdtemp(dir=self.folder))
                real = run_on(mpi, 4, [program, *arguments], folder, env=environment)
                self.assertEqual(real.returncode, 0, real.stderr)
                self.assertEqual(sorted(output.splitlines()), sorted(real.stdout.splitlines()))
                expected, written = files_in(folder), files_in(self.folder)
                self.assertTrue(written)
                self.assertEqual(
                    [name for name in {*written, *expected} if written.get(name) != expected.get(name)], []
                )

    def test_every_call(self):
        programs = {mpi: built(mpi, "files.c") for mpi in MPIS}
        self.assert_as_real(programs["mpich"], programs, "all_but_random")

    def test_random_views(self):
        programs = {mpi: built(mpi, "files.c") for mpi in MPIS}
        for seed in SEEDS:
            self.assert_as_real(programs["mpich"], programs, "random_views", SEED=str(seed))

    def test_mistakes(self):
        program = built("mpich", "file_details.c")
        self.assert_as_real(program, {"mpich": program}, "mistakes")

    def test_fortran(self):
        theirs = {"openmpi": built("openmpi", "files.F90", "-DUSE_MPI")}
        for binding in "-DMPIF_H", "-DUSE_MPI", "-DUSE_MPI_F08":
            self.assert_as_real(built_live("files.F90", flags=(binding,)), theirs)

    def test_classes(self):
        self.assert_as_real(built_live("files.cpp"), {"mpich": built("mpich", "files.cpp")})


class Details(FileTest):
    def details(self, case, *flags, **variables):
        return self.succeed(built_live("file_details.c"), case, flags=flags, env={**ENVIRONMENT, **variables})[1]

    def test_representations(self):
        self.details("representations")
        numbers = [10 * rank + i for rank in range(4) for i in range(3)]
        expected = struct.pack("<12h", *numbers) + struct.pack(">12i", *numbers)
        self.assertEqual(files_in(self.folder), {"converted.dat": expected})

    def test_failures_name_their_place(self):
        for case, comment, cause in ("full_disk", "no room", "MPI_ERR_NO_SPACE"), (
            "stays_away",
            "waits for rank 0",
            "deadlock",
        ):
            done = self.live(built_live("file_details.c"), case, flags=STORAGE)
            self.assertEqual(done.returncode, 1)
            self.assertIn(line_of("file_details.c", comment), done.stderr)
            self.assertIn(cause, done.stderr)

    def test_a_spin_on_a_file_ends(self):
        for flags in [], STORAGE:
            self.remove_files()
            _, live, _ = self.assert_replays(
                [built_live("file_details.c"), "waits_for_a_write"], *flags, tolerance=1e-2
            )
            self.assert_close(live["simulated_time"], 0.053, 0.08)

    def test_a_collective_read_sees_earlier_writes(self):
        self.assertIn("grew while it waited", str(self.details("reads_a_late_header", *STORAGE)["notes"]))

    def test_threads_and_polls_take_their_latencies_and_replay(self):
        """Opens, writes and closes. The threads' writes overlap."""
        for case, latencies in ("threads", 2 + 10 + 2), ("polls", 3):
            _, live, _ = self.assert_replays([built_live("file_details.c"), case], *STORAGE)
            self.assert_close(live["simulated_time"], latencies * 1e-3, 0.03)
        self.assertEqual((self.folder / "second.dat").read_bytes(), struct.pack("<4i", 0, 1, 2, 3) * 10)

    def test_a_folded_checkpoint_takes_its_time(self):
        """An open, 16 rounds in which 2 aggregators write 2 MB each, and a close. Messages are almost free."""
        platform = "--platform=cluster:hosts=2,cores=2,bw=1PBps,lat=1ns,storage-bw=20MBps,storage-lat=100ms"
        hints = self.write("hints", "# A comment\ncb_buffer_size 2000000\ncb_buffer_size 5\n")
        result = self.details("checkpoint", platform, "--fold-above=1MB", ROMIO_HINTS=hints)
        self.assert_close(result["simulated_time"], 0.1 + 16 * (0.1 + 4e6 / 20e6) + 0.1, 5e-3)
        self.assertEqual(result["analysis"]["limit"], "io")
        self.assertEqual((self.folder / "checkpoint.dat").stat().st_size, 64000000)
        self.assertIn("writes folded bytes", str(result["notes"]))
        self.assertIn("I/O is free", str(self.details("checkpoint", "--fold-above=1MB")["notes"]))


class Recordings(FileTest, RecordTest):
    def test_a_live_recording_replays_to_its_time(self):
        for case in "own_pointers", "shared_pointer", "sizes_and_modes", "random_views", "hints":
            for flags in [], STORAGE:
                with self.subTest(case, flags=flags):
                    self.remove_files()
                    _, live, replayed = self.assert_replays([built("mpich", "files.c"), case], *flags)
                    self.assertEqual(replayed["io"], live["io"])

    def calls(self):
        """Without what a recorder cannot know, or numbers in its own way."""
        text = re.sub(r" (took|req|comm|new)=\S+| offset=\d+(?=.* shared)", "", self.recorded_text())
        return [line for line in calls_in(text) if not line.startswith("comm ")]

    def test_a_real_recording_has_the_calls_of_a_live_one(self):
        for case in "all_but_random", "whole_views":
            self.remove_files()
            _, live = self.succeed(built("mpich", "files.c"), case, flags=["--record", "run.trace", *STORAGE])
            expected = self.calls()
            for mpi in MPIS:
                with self.subTest(case, mpi=mpi):
                    self.remove_files()
                    done = self.record(*launcher(mpi), built(mpi, "files.c"), case)
                    self.assertEqual(done.returncode, 0, done.stderr)
                    self.assertEqual(self.calls(), expected)
                    self.assert_noted("I/O is free, although it took", "run.trace")
                    self.write("bare.trace", re.sub(r"(?m)^\d+ (compute|sleep) .*\n", "", self.recorded_text()))
                    self.assert_close(self.time("bare.trace", *STORAGE), live["simulated_time"], 1e-2)
