"""`rehearse calibrate --from`. The files in tests/data/benchmarks describe one made-up network.

A message there takes 2 us and 10 GB/s. One pair sends 5 million small ones a second, and 16 pairs 40 million."""
import random
import re
import xml.etree.ElementTree as ElementTree

from support import ROOT, ReplayTest

DATA = ROOT / "tests/data/benchmarks"
SPEC = "cluster:cores=16,sockets=2,numa=4,cache=128MiB"
SIZES = [0, *(2**power for power in range(23))]


def network(size):
    return 2e-6 + size / 1e10


def table(seconds, sizes=SIZES):
    return "".join(f"{size} {seconds(size) * 1e6:.4f}\n" for size in sizes)


class CalibrateTest(ReplayTest):
    def attempt(self, *files, spec=SPEC):
        return self.rehearse("calibrate", "--from", *files, "--platform", spec, "-o", "fit.xml")

    def calibrate(self, *files, spec=SPEC):
        """Returns the figures of the summary: each one's heading and value, by key."""
        self.done = self.attempt(*files, spec=spec)
        self.assertEqual(self.done.returncode, 0, self.done.stderr)
        sections = re.findall(r"(?m)^(Given|Measured|Defaults)\n((?:  .*\n)+)", self.done.stdout)
        return {row.split()[0]: (name, row.split()[1]) for name, rows in sections for row in rows.splitlines()}

    def one_way(self, size, *options):
        trace = self.own_trace(f"send to=1 bytes={size}; recv from=1", f"recv from=0; send to=0 bytes={size}")
        return self.time(trace, "--platform=fit.xml", *(options or ["--ranks-per-host=1"])) / 2

    def assert_is_the_network(self):
        for size in 8, 20000, 3000000, 100000000:
            self.assert_close(self.one_way(size), network(size), 0.02)


class Formats(CalibrateTest):
    def test_each_gives_the_network_back(self):
        for path in sorted(DATA.iterdir()):
            with self.subTest(path.name):
                self.calibrate(f"network={path}")
                self.assert_is_the_network()

    def test_streams_give_the_overhead_and_the_message_rate(self):
        for name in "osu_job.log", "imb.txt":
            figures = self.calibrate(f"network={DATA / name}")
            self.assertEqual(figures["overhead"], ("Measured", "0.2us"))
            self.assert_close(float(figures["msg-rate"][1]), 40e6)
            self.assertIn("no use for", self.done.stderr)

    def test_both_ways_at_once_give_a_limiter(self):
        self.assertEqual(self.calibrate(f"network={DATA}/osu_job.log")["limiter-bw"], ("Measured", "15GBps"))

    def test_files_as_people_save_them(self):
        osu, csv = (DATA / "osu_latency.txt").read_text(), (DATA / "table.csv").read_text()
        rows = [line.split(",") for line in csv.splitlines()[1:]]
        texts = [
            "\ufeff" + osu.replace("\n", "\r\n"),
            osu.lower().replace("\n", "\r\r"),
            re.sub(r"(?m)^", " 0: ", osu),
            re.sub(r"(?m)^", "[1,0]<stdout>:", osu),
            osu.partition("\n")[2],
            csv.replace(",", ";").replace(".", ","),
            "Job 12 starts\n" + csv.replace(",", "\t") + "Job 12 has ended\n",
            '"Time (ns)","Message size"\n' + "".join(f'"{float(time) * 1e3}","{size}"\n' for size, time in rows),
            "size  MB/s  seconds\n" + "".join(f"{size} 1 {float(time) / 1e6}\n" for size, time in rows),
            csv + csv,
            csv.partition("\n")[2].replace(",", ".0,"),
        ]
        for number, text in enumerate(texts):
            with self.subTest(number):
                self.calibrate("network=" + self.write("saved", text))
                self.assert_close(self.one_way(4096), network(4096), 0.02)

    def test_a_unit_is_read_or_said_to_be_assumed(self):
        for headings, size_unit, time_unit, notes in [
            ("Size Latency in ns", 1, 1e-9, ["taken as bytes"]),
            ("msglen,time (ns)", 1, 1e-9, ["taken as bytes"]),
            ("N,latency (ns)", 1, 1e-9, ["taken as bytes"]),
            ("bytes,time [nanosec]", 1, 1e-9, []),
            ("kbytes,us", 1000, 1e-6, []),
            ("size (kilobytes),us", 1000, 1e-6, []),
            ("bytes,RTT (ns)", 1, 0.5e-9, ["of a round trip"]),
            ("bytes,RTT/2 (us)", 1, 1e-6, []),
            ("bytes,half round trip (us)", 1, 1e-6, []),
            ("bytes,time (ticks)", 1, 1e-6, ["taken as microseconds"]),
            ("x,y", 1, 1e-6, ["taken as bytes", "taken as microseconds"]),
        ]:
            with self.subTest(headings):
                rows = [f"{size // size_unit} {network(size) / time_unit:.4f}" for size in (0, 1000, 10**5, 10**7)]
                self.calibrate("network=" + self.write("table", "\n".join([headings, *rows])))
                said = re.findall(
                    r"taken as \w+|of a round trip", " ".join((self.done.stdout + self.done.stderr).split())
                )
                self.assertEqual(said, notes)
                self.assert_close(self.one_way(10**5), network(10**5), 0.02)

    def test_bad_input_is_refused_at_its_line(self):
        osu = (DATA / "osu_latency.txt").read_text()
        for text, cause in [
            (osu.replace("2.01", "2,01"), "bad:7: '2,01' is no result"),
            (osu.replace("2.01", "n/a"), "bad:7: 'n/a' is no result"),
            (osu.replace("2.01", "-2.01"), "bad:7: '-2.01' is no result"),
            (osu[:-5], "bad:15: the file ends within a row"),
            (osu + "1 6.52\n", "bad:16: the sizes start again"),
            ("1,2.0\n2,fast\n", "bad:2: the time is 'fast'"),
            ("1,2.0\n2O,2.5\n", "bad:2: the size"),
            ("1,2.0\n2,2,5\n", "bad:2: the row has 3 columns"),
            ("1 0.000002\n", "bad:1: no machine passes"),
            ("1 100 2.5\n", "bad:1: a row of 3 columns that is not NetPIPE's"),
            ("# Size  Bandwidth (MB/s)\n1 6.5\n2 13.1\n", "bad:1: the table has rates"),
            (
                table(lambda size: size / network(size) / 1e12, [4096, 2**18, 2**22]).replace(".", "0."),
                "are these rates",
            ),
            ("Segmentation fault\n", "bad: it has no results"),
            ("", "bad: it has no results"),
            (osu.encode("utf-16"), "UTF-16"),
        ]:
            with self.subTest(cause):
                done = self.attempt("network=" + self.write("bad", text))
                self.assertEqual(done.returncode, 2)
                self.assertIn(cause, done.stderr)
                self.assertFalse((self.folder / "fit.xml").exists())

    def test_a_column_of_levels(self):
        path = DATA / "levels.csv"
        self.assertIn("the table has ccx, socket, network", self.attempt(f"cache={path}").stderr)
        figures = self.calibrate(f"cache:ccx={path}", f"SOCKET={path}", "--from", f"network={path}")
        self.assertEqual(figures["caches"], ("Defaults", "8"))
        self.assert_close(self.one_way(1000, "--map-by=core"), 0.25e-6, 0.02)
        self.assert_close(self.one_way(0, "--map-by=numa"), 0.5e-6, 0.02)
        self.assert_close(self.one_way(0, "--map-by=socket"), 0.85e-6, 0.02)

    def test_a_wrong_command_loses_nothing(self):
        self.write("fit.xml", table(network))
        for word, cause in (
            ("network=fit.xml", "overwrite this input"),
            ("rack=a", "not 'rack'"),
            ("a", "not LEVEL=FILE"),
        ):
            self.assertIn(cause, self.attempt(word).stderr)
        self.assertEqual((self.folder / "fit.xml").read_text(), table(network))

    def test_options_of_a_measurement_are_noted(self):
        done = self.attempt("network=" + self.write("a.txt", table(network)), "--noise-for=1s", "--mpi=mpich")
        self.assertRegex(done.stderr, "--noise-for changes nothing.*\n.*--mpi changes nothing")


class Fit(CalibrateTest):
    def test_given_keys_win_and_the_curve_makes_up_for_them(self):
        spec = f"{SPEC},hosts=3,bw=25GBps,lat=100ns,overhead=50ns,eager=1000,msg-rate=1e6,copy-bw=7GBps"
        figures = self.calibrate(f"network={DATA}/osu_job.log", spec=spec)
        for key, value in (pair.split("=") for pair in spec.split(",")[1:]):
            self.assertEqual(figures[key], ("Given", value))
        self.assertNotIn("eager-network", figures)
        self.assert_is_the_network()

    def test_a_key_that_contradicts_the_times_is_noted(self):
        self.calibrate(f"network={DATA}/table.csv", spec=f"{SPEC},lat=5us")
        self.assertRegex(self.done.stderr, r"(?s)the links alone take .*the platform is off by \d+%")

    def test_a_given_bandwidth_of_two_ports_doubles_the_usual_message_rate(self):
        for keys, rate in ("bw=20GBps", "16000000"), ("nics=2", "8000000"):
            self.assertEqual(self.calibrate(f"network={DATA}/table.csv", spec=f"{SPEC},{keys}")["msg-rate"][1], rate)

    def test_the_link_between_dies_is_as_fast_as_a_message_over_it(self):
        for rate, expected in (10e9, 25), (40e9, 40):
            self.write("node.txt", table(lambda size: 1e-6 + size / rate, [4**k for k in range(14)]))
            die = self.calibrate("node=node.txt", spec="cluster:cores=8,sockets=2")["die-bw"][1]
            self.assert_close(float(die.removesuffix("GBps")), expected, 0.01)

    def test_every_shape_gives_the_network_back(self):
        for spec in "fat-tree:down=4x4", "torus:", "dragonfly:hosts=64", "cluster:node=archer2", "cluster:nics=2":
            with self.subTest(spec):
                self.calibrate(f"network={DATA}/table.csv", spec=spec)
                self.assert_is_the_network()

    def test_defaults_are_stated_and_hold_thousands_of_ranks(self):
        figures = self.calibrate(f"network={DATA}/table.csv")
        for key, value in {"mem-bw": "48GBps", "cache-bw": "128GBps", "source-bw": "15GBps"}.items():
            self.assertEqual(figures[key], ("Defaults", value))
        self.assert_close(self.one_way(1024, "--map-by=socket"), 0.7e-6 + 1.6 * 0.3e-6, 1e-3)
        self.assert_close(self.one_way(100000, "--map-by=core"), 3 * 0.35e-6 + 100000 / 10e9, 1e-3)
        self.assertIn(self.done.stdout, (self.folder / "fit.xml").read_text())
        self.assert_close(self.one_way(0, "--map-by=core"), 0.35e-6)
        self.assert_close(self.one_way(0, "--map-by=socket"), 0.7e-6)
        trace = self.write("wide.trace", "rehearse-trace 1\nranks 4000\nall compute 1ms\nend\n")
        self.assert_close(self.time(trace, "--platform=fit.xml", "--ranks-per-host=1"), 1e-3)

    def test_the_eager_limit_is_found_through_noise(self):
        generator = random.Random(1)
        for limit in 4096, 16384, 65536, 262144:

            def seconds(size):
                time = 3e-7 + size / 5e9 if size < limit else 2 * (3e-7 + limit / 5e9) + (size - limit) / 8e9
                return time * generator.uniform(0.96, 1.04)

            figures = self.calibrate("cache=" + self.write("near", table(seconds)))
            self.assertEqual(figures["eager"], ("Measured", str(limit)))

    def test_one_disturbed_point_is_neither_kept_nor_a_step(self):
        for disturbed, factor in (64, 5), (2048, 0.3), (65536, 4), (262144, 0.2):
            with self.subTest(disturbed):
                text = table(lambda size: network(size) * (factor if size == disturbed else 1))
                self.assertEqual(self.calibrate("network=" + self.write("far", text))["eager-network"][0], "Defaults")
                self.assert_close(self.one_way(disturbed), network(disturbed), 0.03)

    def test_repeats_give_their_median(self):
        for factor in 0.9, 1, 3:
            self.write(f"run{factor}.txt", table(lambda size: factor * network(size)))
        self.calibrate("network=run*.txt")
        self.assertIn("24 of 72 times are far", self.done.stderr)
        self.assert_is_the_network()

    def test_a_slow_network_has_no_handshake_where_none_fits(self):
        def seconds(size):
            return 50e-6 + size / 1e9 + 100e-6 * (size >= 65536)

        self.assertEqual(self.calibrate("network=" + self.write("tcp", table(seconds)))["eager-network"][1], "65536")
        for size in 0, 32768, 65536, 4000000:
            self.assert_close(self.one_way(size), seconds(size), 0.02)

    def test_a_short_table_says_what_is_assumed(self):
        self.calibrate("network=" + self.write("short", table(network, [8])))
        self.assertIn("the sizes end at 8 bytes", self.done.stderr)
        self.assert_close(self.one_way(10**8), 10**8 / 12.5e9, 0.01)

    def test_the_report_has_each_level(self):
        self.calibrate(f"socket={DATA}/levels.csv", f"network={DATA}/imb.txt", "--report=fit.svg", "--report=fit.html")
        picture = ElementTree.parse(self.folder / "fit.svg").getroot()
        self.assertLessEqual({"socket", "network"}, set(picture.itertext()))
        self.assertIn("Defaults", (self.folder / "fit.html").read_text())


class Shipped(ReplayTest):
    def test_each_gives_its_measured_latency(self):
        trace = self.own_trace("send to=1 bytes=8; recv from=1", "recv from=0; send to=0 bytes=8")
        for name, seconds in ("archer2", 2.61e-6), ("orfeo-epyc", 1.805e-6), ("csd3", 0.97e-6):
            self.assert_close(self.time(trace, "--platform", name, "--ranks-per-host=1") / 2, seconds, 0.03)
            self.assertEqual(self.time(trace, f"--platform=cluster:node={name}"), self.time(trace, "--platform", name))
            self.assertRegex((ROOT / f"platforms/{name}.xml").read_text(), r"(?s)Source: .*Measured error: \d+%")
