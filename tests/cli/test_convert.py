"""Our own two forms as files, and the convert and info commands."""
import json
import random
import resource
import struct

from programs import Program
from support import ROOT, ReplayTest, cluster

SAMPLES = ROOT / "tests/data"
PING = "rehearse-trace 1\nranks 2\n0 compute 1ms\n0 send to=1 bytes=1KiB tag=3\n1 recv from=0 tag=3\nend\n"


class Conversions(ReplayTest):
    def convert(self, *arguments):
        done = self.rehearse("convert", *arguments)
        self.assertEqual(done.returncode, 0, done.stderr)
        return arguments[1]

    def assert_not_converted(self, pattern, *arguments, **options):
        before = {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}
        done = self.rehearse("convert", *arguments, **options)
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertRegex(done.stderr, pattern)
        self.assertEqual({path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}, before)

    def info(self, trace):
        return json.loads(self.rehearse("info", trace, "--json").stdout)


class OwnFormat(Conversions):
    def test_the_samples_of_version_1_still_open_whole(self):
        texts = [self.convert(SAMPLES / f"version-1.{form}", f"{form}.trace") for form in ("trace", "rtz")]
        self.assertEqual(*((self.folder / text).read_text() for text in texts))
        for form in ("trace", "rtz"):
            result = self.result(SAMPLES / f"version-1.{form}")
            # The sample's sends have 1 KiB, then 2 to 4 bytes, 6 to 9, 10 to 13, 14 and 15.
            self.assertEqual((result["p2p_messages"], result["p2p_bytes"]), (14, 1024 + 9 + 30 + 46 + 29))
            self.assertEqual((result["rma_operations"], result["measured_time"]), (12, 1.5))

    def replay_sample(self, name, *options):
        """Its two forms must hold the same. A megabyte takes a millisecond."""
        paths = [SAMPLES / f"released/{name}.{form}" for form in ("trace", "rtz")]
        self.assertEqual(*((self.folder / self.convert(path, "out.trace")).read_text() for path in paths))
        return self.result(paths[1], "--platform", "ideal:bw=1GBps,lat=0s,cores=4", "--cores-per-rank", 4, *options)

    def test_the_sample_of_version_2_still_opens_whole(self):
        result = self.replay_sample("version-2")
        # Four threads take 4 ms, and the send is hidden behind the next 5. The files are free.
        self.assert_close(result["simulated_time"], 9e-3)
        self.assertEqual((result["io"]["written"]["bytes"], result["io"]["read"]["bytes"]), (8 * 2**20, 10**6))
        self.assertLessEqual({"heat.c:31", "heat.c:42"}, {site["place"] for site in result["analysis"]["sites"]})

    def test_the_sample_graph_still_opens_whole(self):
        # After 1 ms of work, the allreduce and the pushed send take their turns, and hide 5 ms on another CPU.
        result = self.replay_sample("version-2-graph", "--coll", "allreduce=recursive-doubling")
        self.assert_close(result["simulated_time"], 1e-3 + 1e-3 + 7e-3)

    def test_a_newer_version_is_refused(self):
        self.assert_fails(2, "^t.trace:1: .*version 3 .*newer", self.write("t.trace", PING.replace("ce 1", "ce 3")))
        packed = (SAMPLES / "version-1.rtz").read_bytes()
        self.assert_fails(2, "version 3 .*newer", self.write("t.rtz", packed[:8] + struct.pack("<I", 3) + packed[12:]))

    def test_a_cut_or_damaged_file_is_refused(self):
        packed = (SAMPLES / "version-1.rtz").read_bytes()
        self.assert_fails(2, "^t.rtz: .*cut short", self.write("t.rtz", packed[:-1]))
        self.assert_fails(2, "^t.rtz: .*checksum", self.write("t.rtz", packed[:99] + b"??" + packed[101:]))
        self.assert_fails(2, "^t.trace:5: .*no 'end'", self.write("t.trace", PING[:-4]))

    def test_text_as_people_type_it(self):
        expected = self.time(self.write("t.trace", PING))
        spaced = PING.replace("=", " = ").replace(" ", " \t").replace("\n", "  # why\n\n")
        for text in (PING.upper().replace("KIB", "KiB").replace("MS", "ms"), "\ufeff" + PING, spaced, PING[:-1]):
            for line_end in ("\n", "\r\n", "\r"):
                self.assertEqual(self.time(self.write("any name", text.replace("\n", line_end))), expected)

    def test_mistakes_have_their_line_and_their_mend(self):
        for right, wrong, message in (
            ("0 send", "0 sned", ":4: .*did you mean.*send"),
            ("to=1", "to=2", ":4: .*ranks 0 to 1"),
            ("to=1 ", "", ":4: .*needs to"),
            ("1ms", "1", ":3: .*needs a unit"),
            ("1KiB", "1,000", ":4: .*whole number"),
            ("from=0", "from=0 comm=row", ":5: no 'comm' line above defines 'row'"),
            ("0 compute", "compute", ":3: say who calls"),
        ):
            self.assert_fails(2, message, self.write("t.trace", PING.replace(right, wrong)))

    def test_a_packed_trace_is_streamed(self):
        peaks = []
        for rounds in (20_000, 200_000):
            step = "0 send to=1 bytes={0}\n1 recv from=0\n1 send to=0 bytes=8\n0 recv from=1\n"
            self.write("t.trace", "rehearse-trace 1\nranks 2\n" + "".join(map(step.format, range(rounds))) + "end\n")
            result, peak = self.measured_result(self.convert("t.trace", "t.rtz"))
            self.assertEqual(result["p2p_messages"], 2 * rounds)
            peaks.append(peak)
        self.assertLess(peaks[1], 1.1 * peaks[0])

    def test_output_appears_only_when_whole(self):
        self.write("out.rtz", "older")
        self.assert_not_converted("no 'end'", self.write("cut.trace", PING[:-4]), "out.rtz")
        self.assert_not_converted("overwrite this input", self.write("t.trace", PING), "./t.trace")
        self.assert_not_converted("which format", "t.trace", "t.out")
        self.assert_not_converted("overwrite this input", self.indexed_trace([[], []]), "ranks/1.txt")
        self.assert_fails(2, "overwrite this input", "index.txt", "--json=ranks/1.txt")
        self.assert_not_converted(
            "out.rtz: cannot write", SAMPLES / "version-1.trace", "out.rtz", limits={resource.RLIMIT_FSIZE: 100}
        )


class Ti(Conversions):
    def test_random_ti_programs_keep_their_time(self):
        for seed in range(6):
            with self.subTest(seed=seed):
                index = self.indexed_trace(Program(random.Random(seed), 5, 25).ranks)
                expected = self.time(index)
                self.assertEqual(self.time(self.convert(self.convert(index, "t.trace"), "t.rtz")), expected)

    def test_smpirun_replays_what_we_write(self):
        calls = """all compute 2ms; all sleep 1ms; all enter "step"; 0 send to=1 bytes=70000 tag=4; 1 recv from=0 tag=4
            1 irecv from=2 bytes=500 req=7; 1 irecv from=any tag=any req=8; 1 wait req=7; 0 isend to=1 bytes=9 req=1
            2 isend to=1 bytes=300 req=1; 1 wait req=8; 0,2 wait req=1; all barrier
            0 sendrecv to=2 bytes=10 from=2; 2 sendrecv to=0 bytes=20 from=0; all bcast root=1 bytes=5000
            all reduce root=2 bytes=800 element=8; all allreduce bytes=4000 element=4; all scan bytes=16 element=8
            all reduce_scatter bytes=80,160,240 element=8; all gather root=1 bytes=700; all scatter root=0 bytes=900
            all allgather bytes=333; all alltoall bytes=444; all allgatherv bytes=10,2000,30000
            0 gatherv root=0 send=5 recv=5,600,600; 1,2 gatherv root=0 send=600; 0,1 scatterv root=2 recv=7000
            2 scatterv root=2 send=7000,7000,1 recv=1; all alltoallv send=50 recv=50"""
        self.write("t.trace", "rehearse-trace 1\nranks 3\n" + calls.replace(";", "\n") + "\nend\n")
        setup = ("--platform", self.platform(cluster(3)), "--rules", "smpi")
        expected = self.result("t.trace", *setup, "--recorded-speed", "3Gf")
        written = self.result(self.convert("t.trace", "t.ti", "--recorded-speed", "3Gf"), *setup)
        self.assertEqual((written["simulated_time"], written["bytes"]), (expected["simulated_time"], expected["bytes"]))
        theirs = self.smpi_time(3, self.write("index", "t.ti\n"), setup[1], self.write("hosts", "n0\nn1\nn2\n"))
        self.assert_close(expected["simulated_time"], theirs, 1e-3)

    def test_requests_keep_their_meaning(self):
        first = "ibcast root=0 bytes=9000 req=1; issend to=1 bytes=8 req=2; isend to=null bytes=1 req=3; wait req=2,1"
        trace = self.own_trace(first + "; wait req=3", "ibcast root=0 bytes=9000 req=1; recv from=0; wait_all")
        self.assertEqual(self.time(self.convert(trace, "t.txt")), self.time(trace))

    def test_what_ti_would_lose_is_refused(self):
        for calls, loss in (
            ("compute 1ms", "--recorded-speed"),
            ("barrier comm=self", "its communicator"),
            ("win_create win=w bytes=8", "the call"),
            ("allreduce bytes=8 noncommutative", "does not commute"),
            ("sendrecv to=0 bytes=1 tag=1 from=0 recv_tag=1", "its tags"),
            ("irecv from=0 req=1; irecv from=0 req=2; wait req=2", "overtakes"),
        ):
            self.assert_not_converted(
                rf"^run.trace:\d: rank 0's .*{loss}", self.own_trace(calls, header="window w"), "t.ti"
            )
        self.assert_not_converted("incomplete", self.own_trace("barrier", header="recorded incomplete"), "t.ti")


class Info(Conversions):
    def test_counts(self):
        first = "compute 2ms; send_init to=1 bytes=100 req=1; start req=1; wait req=1; start req=1; wait req=1"
        second = "recv from=0; recv from=0; send to=null bytes=5; send to=0 bytes=0 comm=pair; failed_tests count=7"
        header = "comm pair ranks=1,0; unrecorded MPI_File_open calls=2; recorded seconds=3"
        info = self.info(self.own_trace(first, second, header=header))
        self.assertEqual((info["ranks"], info["p2p_messages"], info["p2p_bytes"]), (2, 3, 200))
        self.assertEqual(info["calls"]["start"], {"count": 2, "bytes": 200})
        self.assertEqual(info["calls"]["failed_tests"]["count"], 7)
        self.assertEqual(info["message_sizes"], [{"from_bytes": 0, "count": 1}, {"from_bytes": 64, "count": 2}])
        self.assertEqual(info["communicators"][2], {"name": "pair", "size": 2, "ranks": "1,0", "calls": 1})
        self.assertEqual((info["computation"]["seconds"], info["unrecorded"]), (0.002, {"MPI_File_open": 2}))
        self.assertRegex(self.rehearse("info", "run.trace").stdout, r"2 ranks(.|\n)*lacks\n.*MPI_File_open \(2\)")

    def test_a_ti_trace_lacks_communicators_even_when_converted(self):
        for trace in (self.trace("barrier", "barrier"), self.convert("trace.txt", "t.rtz")):
            self.assertRegex(self.info(trace)["lacks"][0], "no communicators")
