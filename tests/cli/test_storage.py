"""The time of MPI-IO, against the formulas of docs/io.md."""
import csv
import json
import random

from support import PLAIN_MODEL, ReplayTest, cluster

MIB = 2**20
LATENCY = 1e-3
STORAGE = 2e9
LINK = 1e9
KEYS = "storage-bw=2GBps,storage-lat=1ms"
PLAIN = [f"--cfg={key}:{value}" for key, value in PLAIN_MODEL.items()]


def spec(hosts=4, cores=1, keys=KEYS):
    """Messages have almost no latency."""
    return ["--platform", f"cluster:hosts={hosts},cores={cores},bw=1GBps,lat=1ns,{keys}".rstrip(","), *PLAIN]


def in_turns(verb, ranks, size, piece=1024, stride=None, more=""):
    """Each rank has `size` bytes, in pieces that take turns with the others'."""
    span = (size // piece - 1) * (stride or ranks * piece) + piece
    return [
        f"{rank} {verb} bytes={size} offset={rank * piece} span={span} pieces={size // piece} {more}"
        for rank in range(ranks)
    ]


class StorageTest(ReplayTest):
    def script(self, *lines, ranks=1):
        return self.write("io.trace", "\n".join(["rehearse-trace 2", f"ranks {ranks}", *lines, "end\n"]))

    def assert_takes(self, expected, *lines, ranks=1, platform=None, tolerance=1e-3):
        result = self.result(self.script(*lines, ranks=ranks), *(platform or spec()))
        self.assert_close(result["simulated_time"], expected, tolerance)
        return result


class Accesses(StorageTest):
    def test_the_file_system_or_a_link_is_the_bottleneck(self):
        generator = random.Random(17)
        for _ in range(12):
            hosts, cores, size = generator.randint(1, 6), generator.randint(1, 4), generator.randint(1, 10**8)
            verb = generator.choice(["file_read", "file_write", "file_write_all"])
            with self.subTest(hosts=hosts, cores=cores, size=size, verb=verb):
                expected = LATENCY + max(hosts * cores * size / STORAGE, cores * size / LINK)
                self.assert_takes(expected, f"all {verb} bytes={size}", ranks=hosts * cores, platform=spec(6, cores))

    def test_every_shape_reaches_it_through_a_hosts_link(self):
        for shape in "cluster:", "fat-tree:", "torus:", "dragonfly:", "dragonfly+:", "hyperx:", "cluster:routing=ecmp,":
            with self.subTest(shape):
                platform = ["--platform", f"{shape}hosts=64,bw=1GBps,{KEYS}", *PLAIN]
                self.assert_takes(LATENCY + 0.1, "0 file_write bytes=100MB", platform=platform)

    def test_a_write_shares_its_link_with_messages_and_a_read_does_not(self):
        for verb, seconds in ("write", 0.2), ("read", 0.1):
            lines = f"0 file_i{verb} bytes=100MB req=1", "0 send to=1 bytes=100MB", "0 wait req=1", "1 recv from=0"
            self.assert_takes(seconds, *lines, ranks=2, platform=spec(keys="storage-bw=1TBps"))

    def test_the_link_of_an_idle_host_sets_no_share(self):
        lines = "1 isend to=2 bytes=1GB req=1", "1 file_write bytes=100MB comm=self", "1 sleep 2s", "1 wait req=1"
        platform = ["--platform=cluster:hosts=4,bw=1GBps,storage-lat=1ms"]
        for change in "--set=remove=n0", "--at=1ms:latency:n0*=1ms", "--set=latency:n3*=1ms", "--set=bandwidth:n0*=x9":
            with self.subTest(change):
                self.assert_takes(LATENCY + 0.2 + 2, *lines, "2 recv from=1", ranks=3, platform=[*platform, change])

    def test_a_host_that_is_cut_off_does_not_reach_it(self):
        for call in "file_write bytes=1GB", "file_read bytes=1GB", "file_metadata":
            trace = self.script(f"0 {call}")
            self.assert_fails(2, "no route from host 'n0' to the file system", trace, *spec(), "--set=remove=n0")
            self.assert_fails(1, "'n0' to the file system fails at 0.0005 s", trace, *spec(), "--at=500us:remove=n0")
        outage = "--at=0.2:remove=n0", "--at=0.8:restore=n0"
        self.assert_takes(1 + LATENCY + 1, "0 sleep 1s", "0 file_write bytes=1GB", platform=[*spec(), *outage])

    def test_nor_does_one_whose_link_is_down(self):
        platform = self.platform(
            '<zone id="z" routing="Full"><prop id="rehearse/storage-lat" value="1ms"/>'
            '<host id="a" speed="1Gf"/><host id="b" speed="1Gf"/>'
            f'<link id="l" bandwidth="1GBps" latency="1us" state_file="{self.write("p", "0.5 0")}"/>'
            '<route src="a" dst="b"><link_ctn id="l"/></route></zone>'
        )
        trace = self.script("0 file_write bytes=1GB")
        self.assert_fails(1, "'a' to the file system fails at 0.5 s", trace, "--platform", platform)

    def test_a_nonblocking_call_overlaps_computation(self):
        for pause in 0.05, 0.3:
            lines = "0 file_iwrite bytes=100MB req=1", f"0 sleep {pause}s", "0 wait req=1"
            self.assert_takes(max(pause, LATENCY + 0.1), *lines)

    def test_a_write_that_is_never_waited_for_still_takes_its_time(self):
        self.assert_takes(LATENCY + 0.1, "0 file_iwrite bytes=100MB req=1", "0 request_free req=1")

    def test_requests_for_metadata(self):
        self.assert_takes(4 * LATENCY, "all file_open", "all file_sync", "0 file_metadata", "all file_close", ranks=4)

    def test_sieving(self):
        gaps = f"bytes={MIB} span={16 * MIB} pieces=1024"
        self.assert_takes(4 * LATENCY + 16 * MIB / LINK, f"0 file_read {gaps}", tolerance=5e-3)
        self.assert_takes(2 * (32 * LATENCY + 16 * MIB / LINK), f"0 file_write {gaps}", tolerance=2e-2)
        self.assert_takes(2 * (LATENCY + 16 * MIB / LINK), f"0 file_write {gaps} buffer=16MiB")
        self.assert_takes(1024 * LATENCY + MIB / LINK, f"0 file_write {gaps} unsieved")

    def test_sieved_writes_that_overlap_take_turns(self):
        one = 2 * (LATENCY + 400e3 / LINK)
        for offset, turns in (100, 2), (400000, 1):
            writes = [f"{rank} file_write bytes=200 span=400kB pieces=2 offset={rank * offset}" for rank in (0, 1)]
            self.assert_takes(turns * one, *writes, ranks=2)

    def test_ranks_move_the_shared_pointer_one_at_a_time(self):
        for verb in "file_write", "file_write_all":
            self.assert_takes((4 * 2 + 1) * LATENCY, f"all {verb} bytes=8 shared", ranks=4)


class Aggregation(StorageTest):
    def io_of(self, *lines, ranks=4, cores=2):
        return self.result(self.script(*lines, ranks=ranks), *spec(cores=cores))["io"]

    def test_two_phases(self):
        """In each of 2 rounds, each of 2 aggregators gets 8 MiB from the other, and then writes 16 MiB."""
        lists = 16 * 16 / LINK
        for verb in "file_write_all", "file_read_all":
            expected = lists + 2 * (8 * MIB / LINK + LATENCY + 16 * MIB / LINK)
            self.assert_takes(expected, *in_turns(verb, 2, 32 * MIB, MIB), ranks=2)

    def test_hints_choose_the_aggregators_and_their_rounds(self):
        for hints, accesses in {
            "": 2,
            "aggregators=1": 1,
            "aggregators=4": 2,
            "per_host=2": 4,
            "per_host=all aggregators=3": 3,
            "buffer=1MiB": 4,
            "independent unsieved": 4096,
        }.items():
            with self.subTest(hints):
                io = self.io_of(*in_turns("file_write_all", 4, MIB, more=hints))
                self.assertEqual((io["accesses"], io["written"]["stored_bytes"]), (accesses, 4 * MIB))

    def test_blocks_that_do_not_interleave_are_aggregated_only_on_request(self):
        for hint, calls in ("", (0, 4)), ("aggregated", (1, 2)):
            io = self.io_of(*(f"{rank} file_read_all bytes=1MB offset={rank}MB {hint}" for rank in range(4)))
            self.assertEqual((io["aggregated_calls"], io["accesses"]), calls)

    def test_gaps_are_read_before_they_are_written(self):
        io = self.io_of(*in_turns("file_write_all", 4, MIB, stride=8192))
        self.assertEqual(io["read"]["stored_bytes"], io["written"]["stored_bytes"])
        self.assert_close(io["written"]["stored_bytes"], 8 * MIB, 1e-2)

    def test_random_calls_move_at_least_their_bytes(self):
        generator = random.Random(4)
        for _ in range(10):
            ranks, lines, total = generator.randint(1, 7), [], 0
            for call in range(1, 5):
                verb = generator.choice(["read", "write"])
                hints = generator.choice(["", "aggregated buffer=100kB", "shared", "per_host=2", "independent"])
                for rank in range(ranks):
                    size = generator.choice([0, generator.randint(9, 10**6)])
                    gaps = f"span={size + generator.randint(1, 10**6)} pieces={generator.randint(2, 9)}"
                    place = f"offset={generator.randrange(10**6)} {gaps * (size > 0)}"
                    lines.append(f"{rank} file_i{verb}_all bytes={size} {place} {hints} req={call}")
                    total += size
            with self.subTest(lines=lines):
                io = self.io_of(*lines, "all wait_all", ranks=ranks)
                self.assertEqual(io["read"]["bytes"] + io["written"]["bytes"], total)
                self.assertGreater(io["read"]["stored_bytes"] + io["written"]["stored_bytes"], total / ranks - 1)

    def test_a_rank_that_stays_away_is_reported(self):
        for keys in KEYS, "":
            trace = self.script("0 file_write_all bytes=8", "1 recv from=0", ranks=2)
            self.assert_fails(1, "(?is)deadlock.*io.trace:3: .*file_write_all", trace, *spec(keys=keys))
            trace = self.script("0 file_write_all bytes=8", "1 file_read_all bytes=8", ranks=2)
            self.assert_fails(
                1, "(?s)file_write_all.*file_read_all|file_read_all.*file_write_all", trace, *spec(keys=keys)
            )


class Keys(StorageTest):
    def setUp(self):
        super().setUp()
        self.one_write = self.script("0 file_write bytes=100MB took=3s")

    def test_without_them_io_is_free(self):
        result = self.assert_noted(r"I/O is free, although it took 3 s.*storage-bw", self.one_write)
        self.assertEqual((result["simulated_time"], result["storage"]), (0, None))
        self.assert_noted("only the hosts' links", self.one_write, "--set", "storage-lat=1ms")
        self.assertNotIn("I/O", self.rehearse("replay", self.own_trace("compute 1ms")).stdout)

    def test_set_and_vary(self):
        self.assert_close(self.time(self.one_write, *spec(keys=""), "--set", "storage-bw=100MBps"), 1)
        self.assert_close(self.time(self.one_write, *spec(), "--set=storage-bw=x0.1", "--set=storage-lat=x2"), 0.502)
        done = self.rehearse("sweep", self.one_write, *spec(), "--vary", "storage-bw=100MBps,x0.25", "-o", "io.csv")
        self.assertEqual(done.returncode, 0, done.stderr)
        with open(self.folder / "io.csv") as table:
            times = [float(row["simulated_time"]) for row in csv.DictReader(table)]
        self.assertEqual([round(each, 6) for each in times], [1.001, 0.201])

    def test_xml_of_any_form_and_its_export(self):
        props = '<prop id="rehearse/storage-bw" value="500MBps"/><prop id="rehearse/storage-lat" value="1ms"/>'
        listed = (
            f'<zone id="z" routing="Full">{props}<host id="a" speed="1Gf"/><host id="b" speed="1Gf"/>'
            '<link id="l" bandwidth="250MBps" latency="1us"/><route src="a" dst="b"><link_ctn id="l"/></route></zone>'
        )
        for body, seconds in (cluster(2).replace("/>", f">{props}</cluster>"), 0.201), (listed, 0.401):
            platform = self.platform(body, PLAIN_MODEL)
            self.assert_close(self.time(self.one_write, "--platform", platform), seconds)
            done = self.rehearse("platform", platform, "--set", "storage-lat=2ms", "-o", "out.xml")
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assert_close(self.time(self.one_write, "--platform", "out.xml"), seconds + LATENCY)
        shown = json.loads(self.rehearse("platform", "out.xml", "--json").stdout)
        self.assertEqual(shown["storage"], {"bandwidth": 5e8, "latency": 2e-3})

    def test_bad_values(self):
        for arguments, message in (
            (spec(keys="storage-bw=0Bps"), "storage-bw"),
            (spec(keys="storage-lat=-1ms"), "storage-lat"),
            (["--set", "storage-bw=x2"], "nothing to multiply"),
            ([*spec(), "--network", "simgrid"], "io.trace:3: .*cannot do storage-bw"),
        ):
            self.assert_fails(2, message, self.one_write, *arguments)

    def test_the_analysis_names_io(self):
        trace = self.script("all compute 1ms", "all file_write bytes=100MB", "all barrier", ranks=4)
        result = self.result(trace, *spec(), "--report", "io.html")
        self.assertEqual(result["analysis"]["limit"], "io")
        self.assert_close(result["mean_time"]["io"], LATENCY + 0.2)
        self.assertIn("limited by I/O", (self.folder / "io.html").read_text())
        self.assertRegex(self.rehearse("replay", trace, *spec()).stdout, r"(?s)Waiting, I/O.*400\.0 MB.*limited by I/O")


class Format(StorageTest):
    def test_io_survives_conversion_as_version_2(self):
        lines = [
            "0 file_open took=5000ns",
            "0 file_iwrite_all bytes=8 offset=0 span=20 pieces=2 aggregators=3 per_host=all buffer=64 req=1 aggregated",
            "0 wait req=1",
            "0 file_read bytes=4 shared unsieved",
        ]
        for source, target in (self.script(*lines), "io.rtz"), ("io.rtz", "out.trace"):
            self.assertEqual(self.rehearse("convert", source, target).returncode, 0)
        written = (self.folder / "out.trace").read_text().splitlines()
        self.assertEqual([written[0], *written[-5:-1]], ["rehearse-trace 2", *lines])
        self.assertRegex(
            self.rehearse("convert", "io.rtz", "ti.txt", "--to", "ti").stderr, "file_open cannot be written"
        )
        self.assert_fails(2, "run.trace:3: .*(version|rehearse-trace) 2", self.own_trace("file_sync"))

    def test_impossible_accesses(self):
        for fields, message in {
            "bytes=8 span=4 pieces=2": "do not fit",
            "bytes=8 span=40": "needs both",
            "bytes=8 span=40 pieces=9": "cannot be in 9 pieces",
            "bytes=8 offset=2000000000000000000": "beyond the limit",
            "bytes=8 aggregated independent": "not both",
            "bytes=8 buffer=3GB": "under 2 GiB",
            "bytes=8GB aggregated buffer=1": "rounds",
        }.items():
            self.assert_fails(2, f"io.trace:3: .*{message}", self.script(f"0 file_write_all {fields}"), *spec())
