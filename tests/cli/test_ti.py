"""Reading TI traces: their files, their dialects, and the ways that people save them."""
import re
import resource

from support import ReplayTest, trace_text

IDEAL = ("--platform", "ideal:bw=1GBps,lat=10us")
NEW = trace_text(
    "isend 1 3 1000 0; compute 1e6; wait 0 1 3; allreduce 100 0 0; send 1 4 2000 1",
    "irecv 0 3 1000 0; waitall; allreduce 100 0 0; recv 0 4 2000 1",
)
OLD = trace_text(
    "Isend 1 1000 0; compute 1e6; wait; allReduce 100 0 0; send 1 2000 1",
    "Irecv 0 1000 0; waitAll; allReduce 100 0 0; recv 0 2000 1",
)
EXPECTED = 1e-3 + 2 * (10e-6 + 400e-9) + (10e-6 + 8e-6)

SAVED_AS = {
    "clean": lambda text: text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "BOM": lambda text: "\ufeff" + text,
    "upper case": str.upper,
    "lower case": str.lower,
    "title case": str.title,
    "tabs": lambda text: text.replace(" ", "\t"),
    "padding": lambda text: "".join(f"  {line.replace(' ', '   ')} \t\n\n" for line in text.splitlines()),
    "comments": lambda text: "# a trace\n" + text.replace("\n", " # why\n  # more\n"),
    "no last newline": str.rstrip,
}


class Files(ReplayTest):
    def test_as_people_save_them(self):
        for name, save in SAVED_AS.items():
            for syntax, text in (("new", NEW), ("old", OLD)):
                with self.subTest(saved_as=name, syntax=syntax):
                    result = self.result(self.write("trace.txt", save(text)), *IDEAL)
                    self.assert_close(result["simulated_time"], EXPECTED)
                    self.assertEqual(result["notes"], [])

    def split(self, folder):
        for rank in "01":
            self.write(f"{folder}/r{rank}.txt", "".join(re.findall(f"(?m)^{rank} .*\n", NEW)))

    def test_an_index_as_people_save_it(self):
        self.split("t/files")
        for text in ("files/r0.txt\r\nfiles/r1.txt", "\ufeff# ranks\n\n files/r1.txt \nfiles\\r0.txt\n\n"):
            self.assert_close(self.time(self.write("t/index", text), *IDEAL), EXPECTED)

    def test_paths_in_an_index_work_from_any_directory(self):
        self.split("out/x_files")
        for prefix in ("x_files", "out/x_files", self.folder / "out/x_files", "/where/it/was/made/x_files"):
            index = self.folder / self.write("out/x", f"{prefix}/r0.txt\n{prefix}/r1.txt\n")
            for cwd in ("/", self.folder, self.folder / "out/x_files"):
                with self.subTest(prefix=prefix, cwd=cwd):
                    self.assert_close(self.time(index, *IDEAL, cwd=cwd), EXPECTED)

    def test_one_file_under_an_index_or_several_without(self):
        self.write("all.txt", NEW)
        self.split(".")
        for operands in (
            [self.write("once", "all.txt\n")],
            [self.write("twice", "all.txt\n" * 2)],
            ["r0.txt", "r1.txt"],
        ):
            self.assert_close(self.time(*operands, *IDEAL), EXPECTED)

    def test_more_ranks_than_open_files(self):
        ranks = 300
        trace = self.indexed_trace([["compute 1000"] * 2000 + ["barrier"] for _ in range(ranks)])
        seconds = self.time(trace, *IDEAL, limits={resource.RLIMIT_NOFILE: 32})
        self.assert_close(seconds, 2e-3 + 9 * 10e-6)

    def test_memory_does_not_grow_with_the_trace(self):
        peaks = []
        for rounds in (100000, 1000000):
            text = "0 send 1 0 8 6\n1 recv 0 0 8 6\n1 send 0 0 8 6\n0 recv 1 0 8 6\n" * (rounds // 2)
            result, peak_bytes = self.measured_result(self.write("long.txt", text), *IDEAL)
            self.assert_close(result["simulated_time"], rounds * (10e-6 + 8e-9))
            peaks.append(peak_bytes)
        self.assertLess(peaks[1], 1.1 * peaks[0])


class TwoThreads(ReplayTest):
    """A large trace with a file for each rank is read on two threads; the same lines in one file, on one."""

    def ring(self):
        step = "irecv {0} 0 {2}; isend {1} 0 {2}; compute {2}; waitall 2; "
        return [
            "".join(step.format((rank - 1) % 4, (rank + 1) % 4, 9000 + n) for n in range(1500)).split("; ")[:-1]
            for rank in range(4)
        ]

    def test_the_result_is_the_same(self):
        for extra in [], ["sleep 1 2"], ["isend 3 5 8", "irecv 3 5 8", "waitall 2", "wait 3 3 5"]:
            ranks = self.ring()
            ranks[3] += extra
            expected = self.result(self.trace(*ranks))
            index = self.indexed_trace(ranks)
            backwards = self.write("back.txt", "".join(f"ranks/{rank}.txt\n" for rank in (3, 2, 1, 0)))
            for result in self.result(index), self.result(backwards):
                self.assertEqual(result["simulated_time"], expected["simulated_time"])
                self.assertEqual(len(result["notes"]), len(expected["notes"]))

    def test_the_first_error_is_the_one_reported(self):
        ranks = self.ring()
        ranks[2].insert(0, "dance")
        self.assert_fails(2, "^ranks/2.txt:2: unknown action", self.indexed_trace(ranks))
        ranks[1].append("sing")
        self.assert_fails(2, "^ranks/1.txt:6002: unknown action", self.indexed_trace(ranks))


class Dialects(ReplayTest):
    def sent(self, *ranks, options=()):
        return self.result(self.trace(*ranks), *options)["bytes"]

    def test_datatypes_and_the_default(self):
        self.assertEqual(self.sent("send 1 0 10 26", "recv 0 0 10 26"), 160)
        self.assertEqual(self.sent("send 1 0 1.05e1", "recv 0 0 10"), 10)
        doubles = self.write("doubles.txt", "0 init 1\n0 send 1 0 10\n0 finalize\n1 init 1\n1 recv 0 0 10\n1 finalize")
        self.assertEqual(self.result(doubles)["bytes"], 80)

    def test_counts_in_arrays_may_have_exponents(self):
        self.assertEqual(self.sent("gatherv 0 0 1e6 0 6 6", "gatherv 1e6 0 0 0 6 6"), 10**6)

    def test_three_fields_are_ambiguous(self):
        trace = self.trace("send 1 1000 1", "recv 0 1000 1")
        self.assertEqual(self.assert_noted(r"trace.txt:2: .*old one.*--ti-syntax new", trace)["bytes"], 4000)
        self.assertEqual(self.result(trace, "--ti-syntax", "new")["bytes"], 1)
        self.assertEqual(self.assert_noted("new one", self.trace("send 1 0 4", "recv 0 0 4"))["bytes"], 4)

    def test_spelling_alone_never_decides_in_silence(self):
        for extra, expected in (("waitAll", 4000), ("waitall", 1), ("sleep 0", 1)):
            trace = self.trace(f"send 1 1000 1; {extra}", "recv 0 1000 1")
            self.assertEqual(self.assert_noted("--ti-syntax", trace)["bytes"], expected)

    def test_a_waitall_leaves_a_request_that_a_later_wait_names(self):
        for count in (1, 2):
            first = f"irecv 1 9 1e6 6; isend 1 0 1000 6; waitall {count}; send 1 1 1000 6; wait 1 0 9"
            trace = self.trace(first, "recv 0 0 1000 6; recv 0 1 1000 6; send 0 9 1e6 6")
            result = self.assert_noted("^trace.txt:6: .*taken to leave it open[^\n]*$", trace, *IDEAL)
            self.assert_close(result["simulated_time"], 3 * 10e-6 + 2e-6 + 1e-3)

    def test_an_old_wait_takes_the_newest_request(self):
        trace = self.trace("Irecv 1 10; Irecv 2 10; wait; compute 5e6; wait", "compute 2e6; send 0 10", "send 0 10")
        self.assert_close(self.time(trace, *IDEAL), 10.01e-6 + 5e-3)

    def test_waits_numbered_from_one(self):
        def ring(base):
            return [
                f"irecv {(r - 1) % 3} 5 1e6 6; isend {(r + 1) % 3} 5 1e6 6; wait {(r - 1) % 3 + base} {r + base} 5; "
                f"wait {r + base} {(r + 1) % 3 + base} 5; compute 1e6"
                for r in range(3)
            ]

        expected = 10e-6 + 1e-3 + 1e-3
        self.assert_close(self.time(self.trace(*ring(0)), *IDEAL), expected)
        self.assert_close(self.assert_noted("from 1", self.trace(*ring(1)), *IDEAL)["simulated_time"], expected)

    def test_a_test_without_fields(self):
        trace = self.trace("send 1 0 8 6", "irecv 0 0 8 6; test; wait 0 1 0")
        self.assert_close(self.time(trace, *IDEAL), 10.008e-6)
        trace = self.trace("send 1 0 8 6; send 1 1 8 6", "irecv 0 0 8 6; irecv 0 1 8 6; test; waitall")
        self.assert_fails(2, r"trace.txt:8: .*was not recorded", trace)

    def test_shortened_collective_lines(self):
        self.assertEqual(
            self.sent("gather 2 1 1 1", "gather 2 2 1 1 1", "gather 2 1 1 1", options=["--rules=smpi"]), 16
        )
        self.assertEqual(self.sent(*["alltoall 0 1 1; allgather 0 0 0; scatter 0 1 1 1"] * 2), 0)
        self.assertEqual(self.sent(*["reducescatter " + "0 " * 9 + "1 "] * 2), 2 * 9 * 4)

    def test_a_gather_with_one_datatype_is_not_a_shortened_one(self):
        self.assertEqual(self.sent(*["gather 2 2 0 1"] * 3, options=["--rules=smpi"]), 16)
        self.assertEqual(self.sent(*["scatter 2 2 0 1"] * 3, options=["--rules=smpi"]), 16)

    def test_allgatherv_with_displacements(self):
        for rest, element in (("", 1), ("1 1", 4), ("0 5 10", 1), ("1 1 0 5 10", 4)):
            self.assertEqual(self.sent(*[f"allgatherv 5 5 5 5 {rest}"] * 3), 6 * 5 * element)

    def test_a_lost_size_that_nothing_needs(self):
        self.assertEqual(self.sent("send 1 0 10 0; send 1 0 0 -1", "recv 0 0 1 -1; recv 0 0 1 -1"), 80)
        self.assertEqual(self.sent("gather 10 10 0 0 0", "gather 10 7 0 0 -1"), 80)
        self.assertEqual(self.sent(*["alltoall 1 10 -1 0"] * 2), 160)

    def test_null_peers(self):
        edge = "irecv -333 0 8 6; isend {} 0 8 6; wait -333 0 0; waitall"
        trace = self.trace(edge.format(1), "irecv 0 0 8 6; isend -333 0 8 6; wait 1 -333 0; waitall")
        self.assertEqual(self.assert_noted("MPI_PROC_NULL", trace)["messages"], 1)
        trace = self.trace("irecv -333 0 8 6; irecv -333 0 8 6; waitall", "send 0 0 8 6; send -333 0 8 6")
        self.assert_fails(2, "trace.txt:2: .*which are which was not recorded", trace)


class Notes(ReplayTest):
    def test_doubts_are_told(self):
        receiver = "recv 0 0 8 6; recv 0 1 8 6"
        cases = {
            "waitall names 1 requests while 2": ("isend 1 0 8 6; isend 1 1 8 6; waitall 1", receiver),
            "no wait is surely its own": ("isend 1 0 8 6; test 0 1 0; send 1 1 8 6", receiver),
            "is tested, and": ("isend 1 0 8 6; test 0 1 0; isend 1 0 8 6; wait 0 1 0; waitall", "recv 0 0 8 6;" * 2),
            "may have waited too long": ("isend 1 0 8 6;" * 2 + "waitall 0" + "; wait 0 1 0" * 2, "recv 0 0 8 6;" * 2),
            "never receives this message": ("send 1 0 8 6", ""),
            "MPI_Waitsome": ("isend 1 0 8 6; compute 5; send 1 1 8 6", receiver),
            "after its finalize": ("finalize; compute 5", ""),
            "too many fields": ("compute 1 000", ""),
            "sub-communicator": ("comm_split; barrier", "comm_split; barrier"),
            "not rank 0's first line": ("compute 5; init", ""),
            "expects 9 bytes from rank 1, which sends 5": ("gatherv 1 1 9", "gatherv 5 0 0"),
        }
        for pattern, ranks in cases.items():
            with self.subTest(pattern=pattern):
                self.assert_noted(r"trace.txt:\d+: .*" + pattern, self.trace(*ranks))

    def test_a_rank_that_ends_without_finalize(self):
        self.assert_noted("t:2: rank 0 ends without finalize", self.write("t", "0 init\n0 compute 5\n"))

    def test_a_recurring_note_is_counted(self):
        self.assert_noted(r"\(and 999 more like it\)$", self.trace(["compute 1 2"] * 1000))
