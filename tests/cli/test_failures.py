"""A failed program exits 1 and bad input exits 2, each with its place."""
from support import BACK_ENDS, ReplayTest


class FailedPrograms(ReplayTest):
    def test_a_deadlock_lists_each_stuck_rank_and_the_cycle(self):
        trace = self.trace("recv 1 5 8 6", "compute 1e6; irecv 2 6 8 6; wait 2 1 6", "recv 1 7 8 6", "compute 9")
        for network in BACK_ENDS:
            self.assertEqual(
                self.assert_fails(1, "deadlock", trace, "--network", network).splitlines(),
                [
                    "deadlock: 3 of 4 ranks cannot go on",
                    "trace.txt:2: rank 0 waits to receive from rank 1 with tag 5",
                    "trace.txt:7: rank 1 waits to receive from rank 2 with tag 6, posted on line 6",
                    "trace.txt:10: rank 2 waits to receive from rank 1 with tag 7",
                    "The cycle: rank 1 -> 2 -> 1, each waiting for the next.",
                ],
            )

    def test_a_cycle_behind_a_dead_end(self):
        trace = self.trace("irecv 2 0 8 6; irecv 1 0 8 6; waitall", "recv 0 0 8 6", "")
        self.assert_fails(1, r"(?s)rank 2 \(which has ended\).*rank 0 -> 1 -> 0", trace)

    def test_a_deadlock_that_buffering_would_have_freed(self):
        trace = self.trace("send 1 0 100 6; recv 1 0 100 6", "send 0 0 100 6; recv 0 0 100 6")
        self.assertEqual(self.result(trace)["messages"], 2)
        self.assert_fails(1, "Buffering would have freed .* buffers no sends", trace, "--platform", "ideal:")

    def test_synchronous_sends_deadlock_without_that_hint(self):
        message = self.assert_fails(1, "rank 0 -> 1 -> 0", self.trace("Ssend 1 0 8 6", "Ssend 0 0 8 6"))
        self.assertNotIn("Buffering", message)

    def test_probes_that_can_never_succeed(self):
        trace = self.trace("recv 1 3 -1 6", "compute 1e6; recv 0 4 -1 6", "recv -555 -444 8 6")
        for network in BACK_ENDS:
            pattern = "(?s)rank 0 waits to probe a message from rank 1 with tag 3.*any rank with any tag.*0 -> 1 -> 0"
            self.assert_fails(1, pattern, trace, "--network", network)

    def test_a_request_left_open_at_the_end(self):
        self.assert_fails(
            1, "trace.txt:2: rank 0 waits to receive from rank 1.*\n.*MPI_Cancel", self.trace("irecv 1 0 8 6", "")
        )

    def test_a_stuck_sendrecv_names_what_the_trace_lost(self):
        self.assert_fails(1, "no tags for sendRecv", self.trace("sendRecv 8 1 8 1 6 6", "recv 0 4 8 6; send 0 4 8 6"))

    def test_mismatched_collectives(self):
        for first, second in (
            ("barrier", "bcast 8"),
            ("bcast 8 0", "bcast 8 1"),
            ("allreduce 8 0 0", "allreduce 8 0 1"),
            ("barrier", "ibarrier; waitall"),
            ("reducescatter 1 2 0", "reducescatter 2 1 0"),
            ("bcast 8", ""),
            ("", "bcast 8"),
            ("alltoallv 9 0 9 0 0 0", "alltoallv 0 0 0 5 5 0"),
            ("alltoallv 9 0 9 0 0 0", "alltoallv 0 0 0 0 0 0"),
        ):
            for rules in ("mpich", "smpi"):
                with self.subTest(first=first, second=second, rules=rules):
                    self.assert_fails(
                        1, r"^trace.txt:\d: mismatched collectives", self.trace(first, second), "--rules", rules
                    )

    def test_waits_for_nothing(self):
        receiver = "recv 0 0 8 6"
        for actions in ("wait 0 1 0", "isend 1 0 8 6; wait 0 1 9", "isend 1 0 8 6; waitall; wait 0 1 0"):
            line = actions.count(";") + 2
            self.assert_fails(1, f"^trace.txt:{line}: rank 0 waits for nothing", self.trace(actions, receiver))
        self.assert_fails(1, "^trace.txt:4: rank 0 waits for nothing", self.trace("Isend 1 8; wait; wait", "recv 0 8"))

    def test_truncation(self):
        pattern = r"^trace.txt:5: truncated .*room for 8 bytes.*sends it 9 \(trace.txt:2\)"
        self.assert_fails(1, pattern, self.trace("send 1 0 9 6", "recv 0 0 8 6"))


class BadTraces(ReplayTest):
    def test_bad_lines(self):
        cases = {
            "send 1 0": "cut short",
            "compute": "cut short",
            "sned 1 0 8 6": "unknown action 'sned'; did you mean 'send'",
            "send 1 0 8 60": "unknown datatype 60",
            "send 1 0 8 -1": "derived datatype was not recorded",
            "bcast 8 0 -1": "derived datatype was not recorded",
            "compute nan": "not a finite number",
            "compute inf": "not a finite number",
            "compute 1e999": "not a finite number",
            "compute 1,5": "not a finite number",
            "compute 0x10": "not a finite number",
            "compute -1": "between 0 and",
            "sleep 1e300": "between 0 and",
            "send 1 0 1e30 0": "between 0 and",
            "send 1 0 18446744073709551617 6": "between 0 and",
            "send 1 0 1e13 27": "beyond the limit",
            "send 1 0 -5 6": "between 0 and",
            "alltoall 1e13 1e13": "beyond the limit",
            "send 2 0 8 6": "rank 2, but the trace has ranks 0 to 1",
            "send -1 0 8 6": "rank -1",
            "recv -1 0 8 6": "any rank has -555",
            "send 0.5 0 8 6": "whole number",
            "recv 99999999999 0 8 6": "whole number",
            "send 1 -444 8 6": "tags start at 0",
            "bcast 8 7": "root of bcast is rank 7",
            "gatherv 1 1": "sub-communicator",
            "alltoallv 3 1 1 1 3 1 1 1 6 6": "sub-communicator",
            "Startall": "peer or size",
            "Start 1 0 8 6": "persistent receive",
            "waitAny 2": "which requests",
            "Win_lock": "target",
            "Put 1 0 8 6": "window",
            "IO - read 100": "do not record the file",
        }
        for line, pattern in cases.items():
            with self.subTest(line=line):
                trace = self.trace(f"send 1 0 8 6; {line}", "recv 0 0 8 6")
                self.assert_fails(2, f"^trace.txt:3: .*{pattern}", trace)

    def test_bad_input_comes_before_a_deadlock(self):
        self.assert_fails(2, "^trace.txt:6: ", self.trace("recv 1 0 8 6", "recv 0 0 8 6; nonsense"))

    def test_bad_files(self):
        self.write("r0", "0 init\n0 finalize\n")
        self.write("r1", "1 init\n2 finalize\n")
        self.write("empty", "")
        self.write("both", "0 init\n1 init\n")
        cases = {
            b"": "^t: the trace is empty",
            b"0 init\n999999 init\n": "^t:2: .*1000000 ranks",
            b"0 init\n4e12 init\n": "^t:2: .*limit",
            b"0 init\n-1 init\n": "^t:2: .*starts with its rank",
            b"0 init\n2 init\n": "^t:2: .*rank 1 has no action",
            b"0 init\n0": "^t:2: .*cut short",
            b"0 init\n0 finalize\n1 init\n1 compute 10": "^t:4: .*cut short",
            b"0 init\n\x00\x01": "^t:2: .*binary",
            "0 init\n".encode("utf-16"): "^t:1: .*UTF-16",
            b"hello\n": "^t:1: .*neither an action",
            b"r0\nmissing\n": "^t:2: cannot find 'missing'",
            b"r0\nr1\n": "^r1:2: .*only 2 ranks",
            b"r0\nempty\n": "^t: .*rank 1 has no action",
            b"r0\nboth\n": "^both:1: .*whose actions are in r0",
        }
        for content, pattern in cases.items():
            with self.subTest(content=content):
                self.assert_fails(2, pattern, self.write("t", content))
        self.assert_fails(2, "^nowhere: cannot open", "nowhere")
        self.assert_fails(2, "^.: this is a folder", ".")
        self.assert_fails(2, "must be a file", "/dev/zero")

    def test_a_trace_cut_anywhere_is_never_replayed_in_silence(self):
        text = self.folder.joinpath(self.trace("send 1 2 1000 0; barrier", "recv 0 2 1000 0; barrier")).read_text()
        for length in range(len("0 init"), len(text) - 1):
            done = self.rehearse("replay", self.write("cut.txt", text[:length]))
            with self.subTest(ending=text[:length][-12:]):
                self.assertIn(done.returncode, (0, 1, 2))
                self.assertRegex(done.stderr, r"cut.txt:\d+: ")

    def test_a_no_break_space_is_named(self):
        self.assert_fails(2, "init<no-break space>x", self.write("t", "0 init\u00a0x\n".encode()))
        rules = self.write("my.rules", "bcast\u00a0binomial\n".encode())
        self.assert_fails(2, "bcast<no-break space>binomial", self.trace("barrier", "barrier"), "--rules", rules)

    def test_control_characters_stay_out_of_the_terminal(self):
        self.assertNotIn("\x1b", self.assert_fails(2, "unknown action", self.write("t", b"0 init\n0 \x1b[2J\xff\n")))
