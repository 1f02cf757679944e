"""Platform files, specs, host files and settings."""
import json

from support import PLAIN_MODEL, PROLOGUE, ROOT, ReplayTest, as_simgrid_sees, cluster, notes_but_omissions, platform_xml

TWO_HOSTS = """<zone id="z" routing="Full">
<host id="a" speed="1Gf"/>
<host id="b" speed="2Gf"/>
<link id="l" bandwidth="1GBps" latency="10us"/>
<route src="a" dst="b"><link_ctn id="l"/></route>
</zone>"""
PING = ("compute 1e6; send 1 0 999984 6", "recv 0 0 999984 6; compute 1e6")
PING_TIME = 1e-3 + 10e-6 + 1e-3 + 0.5e-3


class Files(ReplayTest):
    def test_as_people_save_them(self):
        clean = platform_xml(TWO_HOSTS, PLAIN_MODEL)
        variants = {
            "clean": clean,
            "no DOCTYPE": clean.replace(PROLOGUE, ""),
            "CRLF and BOM": "\ufeff" + clean.replace("\n", "\r\n"),
            "blank first line": "\n  " + clean,
            "UTF-16": clean.encode("utf-16"),
            "spaced unit": clean.replace("1GBps", " 8 Gbps "),
            "a power state of no speed": clean.replace("2Gf", "2Gf, 0f"),
            "lower-case choice": clean.replace("Full", "full"),
            "comments and quotes": clean.replace("<link ", "<!-- a <link> -->\n<link\n").replace('"', "'"),
            "escaped name": clean.replace('"b"', '"b&amp;&#60;é"'),
        }
        for name, text in variants.items():
            with self.subTest(variant=name):
                self.assert_time(PING_TIME, self.trace(*PING), "--platform", self.write("p.xml", text))

    def test_mistakes_have_their_line(self):
        cases = [
            ('speed="2Gf"', 'speed="2GHz"', 6, "unknown unit 'GHz'"),
            ('speed="2Gf"', 'speed="0"', 6, "above zero"),
            ('speed="2Gf"', 'speed="nan"', 6, "not a number"),
            ('speed="2Gf"', "", 6, "needs the attribute 'speed'"),
            ('speed="2Gf"', 'speed="2Gf" cores="2"', 6, "did you mean 'core'"),
            ('speed="2Gf"', 'speed="2Gf" core="0"', 6, "whole number"),
            ('speed="2Gf"', 'speed="2Gf" pstate="1"', 6, "pstate"),
            ('speed="2Gf"', 'speed="2Gf" speed_file="none"', 6, "neither beside"),
            ('speed="2Gf"/>', 'speed="2Gf">', 9, "not well-formed"),
            ('<host id="b"', '<hots id="b"', 6, "did you mean 'host'"),
            ('<host id="b"', '<host id="a"', 6, "taken already, by the <host> on line 5"),
            ('latency="10us"', '\nlatency="-1us"\n', 8, "between 0 and"),
            ('bandwidth="1GBps"', 'bandwidth="1,5GBps"', 7, "decimal mark"),
            ('latency="10us"', 'sharing_policy="SPLITDUPLEX"', 8, "needs direction"),
            ('dst="b"', 'dst="c"', 8, "no host, router or zone 'c'"),
            ('link_ctn id="l"', 'link_ctn id="m"', 8, "no link 'm'"),
            ("</route>", '</route>\n<host id="c" speed="1f"/>', 9, "must come before"),
            ("</route>", '</route>\n<route src="b" dst="a"><link_ctn id="l"/></route>', 9, "SimGrid"),
            ("Full", "Fast", 4, "one of: Full"),
            ('version="4.1"', 'version="2"', 3, "simgrid_update_xml"),
        ]
        for old, new, line, pattern in cases:
            with self.subTest(new=new):
                platform = self.write("p.xml", platform_xml(TWO_HOSTS).replace(old, new))
                self.assert_fails(2, f"(?m)^p.xml:{line}: .*{pattern}", self.trace(*PING), "--platform", platform)

    def test_bad_clusters(self):
        cases = [
            (cluster(8, topology="TORUS", topo_parameters="4,4"), "16 hosts, but the radical lists 8"),
            (cluster(8, topology="TORUS", topo_parameters="4x2"), "a torus takes"),
            (cluster(8, topology="TORUS"), "a torus takes"),
            (cluster(8, topology="FAT_TREE", topo_parameters="2;4,2;1;1,1"), "a fat tree takes"),
            (cluster(8, topology="FAT_TREE", topo_parameters="2;4,2;99999,99999;1,1"), "limits"),
            (cluster(8, topology="DRAGONFLY", topo_parameters="4,1;1,1;2,1;1"), "at least as many routers"),
            (cluster(8, topology="RING"), "one of: FLAT"),
            (cluster(8, bb_lat="1us"), "needs bb_bw"),
            (cluster(8).replace("0-7", "7-0"), "rising ranges"),
            (cluster(8).replace("0-7", "0-3,2"), "taken already"),
            (cluster(2 * 10**9), "limit"),
            (cluster(2) + cluster(2), "one outermost"),
        ]
        for body, pattern in cases:
            with self.subTest(body=body):
                self.assert_fails(
                    2, f"^platform.xml:4: .*{pattern}", self.trace(*PING), "--platform", self.platform(body)
                )

    def test_entities_are_neither_fetched_nor_expanded(self):
        self.write("speed.txt", "1Gf")
        self.write("local.dtd", '<!ENTITY speed "1Gf">')
        body = platform_xml(TWO_HOSTS).replace(PROLOGUE, "").replace("2Gf", "&speed;")
        for subset in ('[<!ENTITY speed "1Gf">]', '[<!ENTITY speed SYSTEM "speed.txt">]', 'SYSTEM "local.dtd"'):
            platform = self.write("p.xml", f"<!DOCTYPE platform {subset}>\n{body}")
            self.assert_fails(2, r"(?i)^p.xml:\d: .*entit", self.trace(*PING), "--platform", platform)

    def test_a_missing_route(self):
        for routing in ("Full", "Floyd", "Dijkstra", "DijkstraCache"):
            body = TWO_HOSTS.replace("<link id", '<host id="c" speed="1f"/><link id').replace("Full", routing)
            for network in ("flow", "simgrid"):
                arguments = ("--platform", self.platform(body), "--network", network)
                trace = self.trace("send 2 0 8 6", "", "recv 0 0 8 6")
                self.assert_fails(2, "^platform.xml: there is no route from host 'a' to host 'c'", trace, *arguments)

    def test_a_link_without_latency_in_a_dijkstra_zone(self):
        body = TWO_HOSTS.replace(' latency="10us"', "").replace("Full", "Dijkstra")
        arguments = (self.trace(*PING), "--platform", self.platform(body, PLAIN_MODEL))
        self.assert_time(PING_TIME - 10e-6, *arguments)
        self.assertEqual(self.result(*arguments)["notes"], [])

    def test_a_profile_beside_its_platform(self):
        self.write("sub/half.txt", "0 0.5\n")
        platform = self.write(
            "sub/p.xml", platform_xml(TWO_HOSTS.replace('"2Gf"', '"2Gf" speed_file="half.txt"'), PLAIN_MODEL)
        )
        self.assert_time(PING_TIME + 0.5e-3, self.trace(*PING), "--platform", platform)

    def test_simgrid_takes_over_for_wifi(self):
        body = """<zone id="z" routing="Wifi"><prop id="access_point" value="ap"/>
        <host id="a" speed="1Gf"/><host id="b" speed="2Gf"/><router id="ap"/>
        <link id="air" sharing_policy="WIFI" bandwidth="1GBps,1MBps"/></zone>"""
        result = self.assert_noted("Wi-Fi links", self.trace(*PING), "--platform", self.platform(body, PLAIN_MODEL))
        # The message takes the air twice: to the access point, and from it.
        self.assert_close(result["simulated_time"], 1e-3 + 2e-3 + 0.5e-3)

    def test_a_host_or_a_link_that_fails(self):
        self.write("down.txt", "0.0015 0\n")
        for old, pattern in (('"2Gf"', "host 'b' is down at 0.0015 s"), ('"10us"', "route .* fails at 0.0015 s")):
            platform = self.platform(TWO_HOSTS.replace(old, old + ' state_file="down.txt"'), PLAIN_MODEL)
            self.assert_fails(1, pattern, self.trace(*PING), "--platform", platform)

    def test_every_shipped_trace_replays_on_every_shipped_platform(self):
        traces, platforms = list(ROOT.glob("traces/*.txt")), list(ROOT.glob("platforms/*.xml"))
        self.assertTrue(traces and platforms)
        for trace in traces:
            for platform in platforms:
                with self.subTest(trace=trace.name, platform=platform.name):
                    result = self.result(trace, "--platform", platform)
                    self.assertEqual(notes_but_omissions(result), [])
                    plain = "--platform=" + self.write("plain.xml", as_simgrid_sees(platform.read_text()))
                    self.assert_close(self.time(trace, plain, "--network=simgrid"), self.time(trace, plain), 0.02)


class FilesOfOthers(ReplayTest):
    """The files in tests/data/platforms. smpirun gives 1.001296 s on those that it accepts."""

    FOLDER = ROOT / "tests/data/platforms"
    MESSAGE = FOLDER / "message.txt"

    def test_what_smpirun_accepts(self):
        for name in "comment-dashes", "latin1-comment", "attributes-without-blank", "comment-before-declaration":
            with self.subTest(name=name):
                result = self.result(self.MESSAGE, "--platform", self.FOLDER / f"{name}.xml")
                self.assert_close(result["simulated_time"], 1.001296)
                self.assertEqual(result["notes"], [])

    def assert_passed_over(self, name, note):
        platform = self.FOLDER / f"{name}.xml"
        self.assert_close(self.assert_noted(note, self.MESSAGE, "--platform", platform)["simulated_time"], 1.0013, 2e-4)
        described = self.rehearse("platform", platform, "-o", "out.xml")
        self.assertEqual(described.returncode, 0, described.stderr)
        self.assertRegex(described.stderr, note)

    def test_a_setting_that_simgrid_has_dropped(self):
        self.assert_passed_over("removed-setting", "xml:4: network/coordinates changes nothing")
        self.assertNotIn("coordinates", (self.folder / "out.xml").read_text())

    def test_a_selector_that_we_lack(self):
        self.assert_passed_over("selector-mvapich2", "xml:4: .*no selector 'mvapich2'")
        self.assert_noted("--cfg: .*no selector 'impi'", self.MESSAGE, "--cfg=smpi/coll-selector:impi")

    def test_attributes_that_simgrid_has_dropped(self):
        self.assert_passed_over("v4-state", "xml:5: SimGrid has dropped the attribute 'state'")
        text = (self.FOLDER / "v4-state.xml").read_text()
        for old, new in ('"ON"', '"OFF"'), ('"1.0"/', '"0.5"/'):
            platform = self.write("p.xml", text.replace(old, new))
            self.assert_fails(2, "p.xml:5: .*would matter", self.MESSAGE, "--platform", platform)

    def test_refusals_name_the_cause(self):
        for name, pattern in {
            "decimal-comma-speed": "xml:4: .*'2,5Gf'.*not a comma",
            "unicode-minus": r"xml:4: .*U\+2212",
            "cluster-zone-no-host-link": "no route from host 'n0' to host 'n1'.*<host_link>",
        }.items():
            self.assert_fails(2, pattern, self.MESSAGE, "--platform", self.FOLDER / f"{name}.xml")

    def test_a_platform_is_described_without_a_route_that_it_lacks(self):
        text = (self.FOLDER / "no-default-route.xml").read_text()
        for routing, cause in ("Vivaldi", "no coordinates"), ("None", "no routes"):
            platform = self.write("p.xml", text.replace("Vivaldi", routing))
            done = self.rehearse("platform", platform, "--report=p.svg")
            self.assertIn("from n0 to n2: there is none", done.stdout, done.stderr)
            route = json.loads(self.rehearse("platform", platform, "--route=n0,n1", "--json").stdout)["route"]
            self.assertEqual(route["links"], ["l"])
            self.assert_fails(2, cause, self.MESSAGE, "--platform", platform, "--hostfile", self.write("h", "n0\nn2"))

    def test_a_cut_or_broken_file_is_still_refused(self):
        whole = (self.FOLDER / "comment-dashes.xml").read_text().rstrip()
        broken = [whole[:end] for end in range(1, len(whole), 7)] + [
            whole.replace('bw="1GBps"', 'bw="1GBps" bw="2GBps"'),
            whole.replace('"1GBps"', "1GBps"),
            whole.replace("</zone>", ""),
            whole.replace("n1 -->", "n1 ---><config/><!-- -->"),
            whole + "<platform/>",
        ]
        for text in broken:
            with self.subTest(text=text):
                self.assert_fails(2, "^p.xml:", self.MESSAGE, "--platform", self.write("p.xml", text))

    def test_a_decimal_comma_is_named_wherever_it_stands(self):
        trace = self.trace(*PING)
        self.write("half.txt", "# a comment, 1,2\n0 0,5\n")
        for old, new in [
            *(('"2Gf"', f'"{speed}"') for speed in ("2,5Gf", "2, 5Gf", "2,5e9", "1Gf,2,5Gf", "1.000,5Mf", "2,000,000")),
            ('"10us"', '"1,5us"'),
            ('"1GBps"', '"5,5Mbps" sharing_policy="WIFI"'),
            ('"2Gf"', '"2Gf" coordinates="1,5 2 3"'),
            ('"2Gf"', '"2Gf" speed_file="half.txt"'),
            ('"2Gf"/>', '"2Gf"><prop id="smpi/os" value="0:1e-6:0:0,5"/></host>'),
            ("</zone>", '<trace id="t" periodicity="1,5">0 1</trace></zone>'),
            ("</zone>", '<trace id="t" periodicity="1">0 0,5</trace></zone>'),
        ]:
            with self.subTest(new=new):
                self.assert_fails(2, "not a comma", trace, "--platform", self.platform(TWO_HOSTS.replace(old, new)))
        for option in (
            "--platform=cluster:speed=2,5Gf",
            "--platform=torus:lat=1,5us,bw=1GBps",
            "--set=speed=2,5Gf",
            "--set=latency=x0,5",
            "--cfg=smpi/host-speed:2,5Gf",
            "--cfg=smpi/bw-factor:0:0,5",
            "--cfg=network/latency-factor:1,5",
        ):
            with self.subTest(option=option):
                self.assert_fails(2, "not a comma", trace, option)
        for speeds in "2Gf,1Gf", "2e9,1e9", "2000000000,1000000000", "2Gf;5":
            platform = self.platform(TWO_HOSTS.replace("2Gf", speeds), PLAIN_MODEL)
            self.assert_close(self.time(trace, "--platform", platform), PING_TIME)


class Specs(ReplayTest):
    def one_message(self, ranks, spec, hops, bandwidth=1e9):
        trace = self.trace(f"send {ranks - 1} 0 999984 6", *[""] * (ranks - 2), "recv 0 0 999984 6")
        self.assert_time(hops * 1e-4 + 1e6 / bandwidth, trace, "--platform", f"{spec},bw=1GBps,lat=100us")

    def test_the_default(self):
        result = self.result(self.trace(*PING))
        self.assertEqual(result["platform"], "cluster:hosts=2,cores=1,speed=1Gf,bw=12.5GBps,lat=1us")
        self.assert_close(result["simulated_time"], 2e-3 + 2e-6 + 1e6 / 12.5e9)

    def test_routes(self):
        self.one_message(2, "cluster:hosts=9", 2)
        self.one_message(2, "cluster:backbone-bw=500MBps,backbone-lat=100us", 3, 5e8)
        self.one_message(2, "cluster:limiter-bw=250MBps", 2, 2.5e8)
        self.one_message(2, "cluster:cores=2", 0, 1e10)
        self.one_message(2, " Cluster: Cores = 2, loopback_bw=2GBps,loopback-lat=100us", 1, 2e9)
        self.one_message(4, "fat-tree:down=4x4", 2)
        self.one_message(5, "fat-tree:down=4x4,up=1x2,links=1x2", 4)
        self.one_message(8, "fat-tree:down=2x2x2", 6)
        self.one_message(11, "torus:dims=4x4", 2 + 2)
        self.one_message(8, "torus:dims=8", 1)
        self.one_message(4, "dragonfly:nodes=4", 2)
        self.one_message(5, "dragonfly:groups=2,routers=2,chassis=1,nodes=4", 3)

    def test_a_topology_fits_any_number_of_ranks(self):
        for kind in ("fat-tree", "torus", "dragonfly", "ideal"):
            for ranks in (1, 2, 7, 64, 101):
                with self.subTest(kind=kind, ranks=ranks):
                    result = self.result(self.trace(*["alltoall 8 8"] * ranks), "--platform", kind + ":")
                    self.assertEqual((result["hosts_used"], notes_but_omissions(result)), (ranks, []))

    def test_hosts_limits_a_larger_shape(self):
        self.assertEqual(self.result(self.trace(*[""] * 8), "--platform", "torus:hosts=5")["hosts_used"], 5)

    def test_the_ideal_machine_shares_ports_and_overlaps_latencies(self):
        trace = self.trace(
            "isend 1 0 1e6 6; isend 2 0 1e6 6; recv 1 0 1e6 6; waitall", "sendRecv 1e6 0 1e6 0 6 6", "recv 0 0 1e6 6"
        )
        self.assert_time(1e-4 + 2e-3, trace, "--platform", "ideal:bw=1GBps,lat=100us")

    def test_bad_specs(self):
        cases = {
            "cluster:bw=10GB": "unknown unit 'GB'",
            "cluster:hosts=0": "whole number",
            "cluster:hosts=1e12": "whole number",
            "cluster:throughput=1GBps": "no key 'throughput'; it has hosts,",
            "cluster:lat=1us,lat=2us": "twice",
            "cluster:backbone-lat=1us": "needs backbone-bw",
            "torus:dims=4,4": "4x4x8",
            "torus:dims=4x0": "numbers from 1",
            "torus:dims=2x2,hosts=5": "only 4",
            "torus:dims=9999x9999x9999": "limits",
            "fat-tree:down=2x2,up=1": "one number per level",
            "dragonfly:groups=9,routers=2,global-links=1": "cannot reach",
            "mesh:hosts=4": "no file, and no spec",
        }
        for spec, pattern in cases.items():
            with self.subTest(spec=spec):
                self.assert_fails(2, f"^--platform: .*{pattern}", self.trace(*PING), "--platform", spec)
        self.assert_fails(2, "^none.xml: cannot open", self.trace(*PING), "--platform", "none.xml")


class Placement(ReplayTest):
    def speeds_of_ranks(self, ranks, *options):
        """Host nK has two cores of K flops a second, so a lone rank's time names its host."""
        hosts = "".join(f'<host id="n{k}" speed="{k}f" core="2"/>' for k in (10, 2, 1))
        platform = self.platform(f'<zone id="z" routing="Full">{hosts}</zone>')
        traces = (["compute 1" if rank == busy else "" for rank in range(ranks)] for busy in range(ranks))
        return [round(1 / self.time(self.trace(*trace), "--platform", platform, *options)) for trace in traces]

    def test_hosts_fill_in_natural_order(self):
        self.assertEqual(self.speeds_of_ranks(7), [1, 1, 2, 2, 10, 10, 1])

    def test_host_files(self):
        cases = {
            "n10\nn1\nn10\n": [10, 1, 10, 10],
            "n2:3\nn1:1\n": [2, 2, 2, 1],
            "n2 slots=1 max_slots=4\nn10\nn1 max-slots=1\n": [2, 10, 10, 1],
            "n2 cpu=1\nme@n10 count = 2 port=22\nn1 np=1 user=me\n": [2, 10, 10, 1],
            "\ufeff# hosts\r\n\r\n  N10 : 2 # two\r\n\tn2\tSLOTS = 2": [10, 10, 2, 2],
        }
        for text, speeds in cases.items():
            with self.subTest(text=text):
                self.assertEqual(self.speeds_of_ranks(4, "--hostfile", self.write("hosts", text)), speeds)

    def test_a_host_file_through_a_pipe(self):
        result = self.result(self.trace(*PING), "--hostfile=/dev/stdin", input="n1:2\n")
        self.assertEqual(result["hosts_used"], 1)

    def test_ranks_per_host_says_that_it_hides_a_host_files_counts(self):
        arguments = (self.trace(*PING), "--ranks-per-host=1", "--hostfile")
        for text in "n0:2\nn1\n", "n0\nn0\nn1\n":
            self.assert_noted("1 hides the 2 slots that hosts gives host 'n0'", *arguments, self.write("hosts", text))
        self.assertEqual(self.result(*arguments, self.write("hosts", "n0:1\nn1\n"))["notes"], [])

    def test_bad_host_files(self):
        cases = {
            "n0\nn7\n": "hosts:2: the platform has no host 'n7'",
            "n0:0\n": "hosts:1: the number of slots",
            "n0 slots=two\n": "hosts:1: the number of slots",
            "n0 n1\n": "hosts:1: unexpected 'n1'",
            ":\n": "hosts:1: ",
            "# none\n": "hosts: .*names no host",
        }
        for text, pattern in cases.items():
            with self.subTest(text=text):
                self.assert_fails(2, "^" + pattern, self.trace(*PING), "--hostfile", self.write("hosts", text))


class Settings(ReplayTest):
    def test_the_command_line_overrides_the_platform(self):
        platform = self.platform(TWO_HOSTS, PLAIN_MODEL)
        self.assert_time(PING_TIME + 1e-3, self.trace(*PING), "--platform", platform, "--cfg=smpi/bw-factor:0:0.5")

    def test_a_property_that_reaches_more_or_less_than_its_element_says_so(self):
        def notes(zone="", host=""):
            body = TWO_HOSTS.replace('"Full">', f'"Full">{zone}').replace('"2Gf"/>', f'"2Gf">{host}</host>')
            return " ".join(self.result(self.trace(*PING), "--platform", self.platform(body))["notes"])

        overhead, envelope = '<prop id="smpi/os" value="0:1:0"/>', '<prop id="rehearse/envelope" value="{}"/>'
        self.assertIn("smpi/os on a <zone> changes nothing", notes(zone=overhead))
        self.assertIn("whole platform, and not only on its <host>", notes(host=envelope.format(8)))
        self.assertIn("'0' hides the earlier '8'", notes(zone=envelope.format(8) + envelope.format(0)))
        self.assertNotRegex(notes(zone=envelope.format(8), host=overhead), "whole platform|changes nothing")

    def test_both_signs_for_micro_are_read(self):
        times = {self.time("shift:ranks=2", f"--platform=cluster:lat=3{sign}s") for sign in "u\u00b5\u03bc"}
        self.assertEqual(len(times), 1)

    def test_a_setting_that_hides_another_says_so(self):
        arguments = (self.trace(*PING), "--platform", self.platform(TWO_HOSTS, PLAIN_MODEL))
        for key in "smpi/bw-factor", "network/bandwidth-factor":
            note = rf"--cfg: {key}:0:0.5 hides smpi/bw-factor:0:1 \(platform.xml:3\)"
            self.assert_noted(note, *arguments, f"--cfg={key}:0:0.5")
        self.assert_noted("smpi/test:2 hides smpi/test:1", *arguments, "--cfg=smpi/test:1", "--cfg=smpi/test:2")
        self.assertEqual(self.result(*arguments, "--cfg=smpi/bw-factor:0:1")["notes"], [])
        self.assertEqual(self.result(arguments[0], "--cfg=smpi/bw-factor:0:0.5")["notes"], [])

    def test_the_names_of_later_simgrids(self):
        trace = self.trace(*PING)
        others = {"network/TCP-gamma": "0", "network/crosstraffic": "no"}
        expected = PING_TIME + 1e-3 + 2 * 10e-6
        for bandwidth, latency in ("0.5", "3"), ("0:9;1000:0.5", "0:9;1000:3"):
            factors = {"network/bandwidth-factor": bandwidth, "network/latency-factor": latency}
            platform = self.platform(TWO_HOSTS, {**others, **factors})
            for model in "SMPI", "CM02":
                self.assert_time(expected, trace, "--platform", platform, f"--cfg=network/model:{model}")
            self.rehearse("platform", platform, "-o", "out.xml")
            index, hosts = self.indexed_trace([rank.split("; ") for rank in PING]), self.write("hosts", "a\nb\n")
            self.assert_close(self.smpi_time(2, index, "out.xml", hosts), expected, 1e-4)
        platform = self.platform(TWO_HOSTS)
        self.assert_time(PING_TIME, trace, "--platform", platform, "--cfg=network/model:raw")
        for setting in "precision/timing:1e-9", "precision/work-amount:1e-5", "precision/bmf:1e-12":
            self.assert_time(self.time(trace), trace, f"--cfg={setting}")
        new, old = (
            self.time(trace, f"--cfg=smpi/{key}:yes") for key in ("barrier-finalization", "finalization-barrier")
        )
        self.assertEqual(new, old)
        self.assertGreater(new, self.time(trace))

    def test_a_setting_that_changes_nothing_says_so(self):
        trace = self.trace(*PING)
        for setting in (
            "contexts/stack-size:64",
            "plugin:host_load",
            "network/loopback-bw:1",
        ):
            result = self.assert_noted(f"--cfg: {setting.split(':')[0]} changes nothing", trace, f"--cfg={setting}")
            self.assertEqual(result["simulated_time"], self.time(trace))
        platform = self.platform(TWO_HOSTS, {"network/model": "CM02"})
        self.assert_noted("platform.xml:3: network/model in a platform changes nothing", trace, "--platform", platform)

    def test_smpis_spelling_chooses_algorithms(self):
        trace = self.trace(*["allreduce 9999 0; barrier"] * 4)
        result = self.result(trace, "--cfg", "smpi/allreduce:rdb smpi/coll-selector:default")
        self.assertEqual([use["algorithm"] for use in result["algorithms"]], ["recursive-doubling", "central"])

    def test_bad_settings(self):
        cases = {
            "smpi/bw-factr:0:1": "did you mean 'smpi/bw-factor'",
            "smpi/bw-factor:0:0": "at least",
            "smpi/os:1e-6": "SIZE:SECONDS:SECONDS_PER_BYTE",
            "smpi/test:soon": "not a number",
            "smpi/async-small-thresh:70000": "is above",
            "network/crosstraffic:maybe": "yes or no",
            "network/model:Fast": "choose SMPI",
            "smpi/allreduce:mvapich2": "no algorithm 'mvapich2'; it has",
            "smpi/barrier-collectives:yes": "does not model",
            "plugin:host_dvfs": "does not model",
            "smpi/os": "KEY:VALUE",
        }
        for setting, pattern in cases.items():
            with self.subTest(setting=setting):
                self.assert_fails(2, f"^--cfg: .*{pattern}", self.trace(*PING), f"--cfg={setting}")
