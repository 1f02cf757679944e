"""--set, placements, old platforms, and `rehearse platform`."""
import json
import unittest
import xml.etree.ElementTree as ElementTree

from support import PROLOGUE, ROOT, SHARED, ReplayTest, as_simgrid_sees, cluster

HALO = ROOT / "traces/halo.txt"
SITES = (ROOT / "platforms/two-sites.xml").read_text()
BY_HAND = [
    (["bandwidth=x4"], {'"10Gbps"': '"40Gbps"', '"1Gbps"': '"4Gbps"'}),
    (["latency=3us"], {'"10us"': '"3us"', '"2ms"': '"3us"'}),
    (["speed=x0.5"], {'"5Gf"': '"2.5Gf"', '"10Gf"': '"5Gf"'}),
    (["Speed:west*=1Gf"], {'"5Gf"': '"1Gf"'}),
    (["bandwidth:between=100Mbps", "latency:betw?en=x2"], {'"1Gbps"': '"100Mbps"', '"2ms"': '"4ms"'}),
    (["latency=1us", "latency=x8"], {'"10us"': '"8us"', '"2ms"': '"8us"'}),
]


def replaced(text, changes):
    for old, new in changes.items():
        text = text.replace(old, new)
    return text


class Set(ReplayTest):
    def test_it_gives_the_time_of_a_file_edited_by_hand(self):
        self.write("sites.xml", SITES)
        for edits, changes in BY_HAND:
            flags = [f"--set={edit}" for edit in edits]
            by_hand = self.write("hand.xml", replaced(SITES, changes))
            with self.subTest(edits=edits):
                expected = self.time(HALO, "--platform", by_hand)
                self.assertEqual(self.time(HALO, "--platform=sites.xml", *flags), expected)
                self.assert_time(expected, HALO, "--platform=sites.xml", *flags)
                self.assertEqual(self.rehearse("platform", "sites.xml", *flags, "-o", "out.xml").returncode, 0)
                self.assertEqual(self.time(HALO, "--platform=out.xml"), expected)

    def test_on_specs(self):
        for kind in "cluster:", "fat-tree:", "torus:", "dragonfly:links=2x2x2,", "ideal:", "cluster:cores=4,":
            edited = self.time(HALO, f"--platform={kind}", "--set=bandwidth=1GBps", "--set=latency=5us")
            self.assertEqual(edited, self.time(HALO, f"--platform={kind}bw=1GBps,lat=5us"), kind)

    def test_one_link_of_a_cluster(self):
        trace = self.trace("send 1 0 1000000 2", "recv 0 0 1000000 2")
        flags = ["--set", "bandwidth:cluster_link_1_DOWN=1GBps"]
        self.assert_time(2e-6 + 1000016 / 1e9, trace, *flags)
        self.assertIn("XML cannot say", self.rehearse("platform", "cluster:", *flags, "-o", "out.xml").stderr)
        self.assertFalse((self.folder / "out.xml").exists())

    def test_a_recorded_second_is_of_the_host_before_the_edit(self):
        trace = self.own_trace("compute 1s")
        self.assert_time(0.25, trace, "--set=speed=x4")
        self.rehearse("platform", "cluster:", "--set=speed=x4", "-o", "out.xml")
        self.assert_time(0.25, trace, "--platform=out.xml")

    def test_what_is_hidden_is_noted(self):
        for flags, note in [
            ("--platform=cluster:lat=2us --set=latency=1us", "latency=1us hides the spec's lat=2us"),
            ("--platform=torus:limiter-bw=1GBps --set=bandwidth=2GBps", "hides the spec's limiter-bw=1GBps"),
            ("--platform=cluster:speed=2Gf --set=speed=1Gf", "speed=1Gf hides the spec's speed=2Gf"),
            ("--set=latency=x2 --set=latency=1us", "latency=1us hides the earlier latency=x2"),
            ("--platform=two-sites --set=latency=2us --set=latency=1us", "hides the earlier latency=2us"),
            ("--set=speed:n1=x2 --set=speed:n?=1Gf", r"speed:n\?=1Gf hides the earlier speed:n1=x2"),
            ("--set=latency=1us --set=latency:*=2us", "hides latency=1us on the links"),
            ("--set=latency:*_1=2us --set=latency=x2", "hides latency=x2 on the links"),
        ]:
            with self.subTest(flags=flags):
                self.assert_noted(note, HALO, *flags.split())
        for flags in (
            "--set=latency=1us",
            "--platform=cluster:lat=2us --set=latency=x2",
            "--set=latency=1us --set=latency=x2",
            "--set=latency=1us --set=latency:*_1=2us",
            "--set=speed=2Gf --set=speed:n1=1Gf",
        ):
            self.assertEqual(self.result(HALO, *flags.split())["notes"], [], flags)

    def test_speeds_apply_in_the_order_of_typing(self):
        trace = self.own_trace("compute 1e9flop", "compute 1e9flop")
        self.assert_close(self.time(trace, "--set=speed=4Gf", "--set=speed:n1=x0.5"), 1 / 2)
        self.assert_close(self.time(trace, "--set=speed:n1=0.5Gf", "--set=speed=x2"), 1)
        flags = ("--set=speed:n1=x0.5", "--set=speed=4Gf")
        result = self.assert_noted("speed=4Gf hides the earlier speed:n1=x0.5", trace, *flags)
        self.assert_close(result["simulated_time"], 1 / 4)

    def test_it_takes_sets_of_hosts(self):
        trace = self.own_trace("compute 1s", "compute 1s", "compute 1.5s")
        for key in "speed:n[0-1]", "speed:n0-n1", "speed:0-1", "speed:n1+0", "clock:n[0,1]":
            self.assert_close(self.time(trace, f"--set={key}=x0.5"), 2)
        self.assertEqual(self.time(HALO, "--set=overhead:n[1-3]=1ms"), self.time(HALO, "--set=overhead:1-3=1ms"))
        self.assert_fails(2, "--set: the platform has no host 'n3'", trace, "--set=speed:n[2-3]=x2")

    def test_an_edit_of_idle_hosts_is_noted(self):
        run = ("shift:ranks=2", "--platform=cluster:hosts=4")
        for edit in "speed:n3=x0.5", "clock:2-3=x0.5", "overhead:n3=1us":
            self.assert_noted(f"{edit} changes nothing: no rank runs there", *run, "--set", edit)
        self.assertNotIn("no rank", str(self.result(*run, "--set=speed:1-3=x0.5")["notes"]))

    def test_a_star_names_the_loopbacks_too(self):
        run = ("shift:ranks=2,bytes=0", "--platform=cluster:cores=2,loopback-lat=1us,loopback-bw=1e18Bps")
        self.assert_close(self.time(*run, "--set=latency=5us"), 1e-6)
        result = self.assert_noted("hides the spec's loopback-lat=1us", *run, "--set=latency:*=5us")
        self.assert_close(result["simulated_time"], 5e-6)

    def test_only_typed_keys_of_loggops_are_said_to_be_hidden(self):
        flags = ("shift:ranks=2", "--set=bw=1GBps", "--set=lat=1us")
        self.assertNotIn("hides", str(self.result(*flags, "--platform=loggops:")["notes"]))
        self.assert_noted("bw=1GBps hides the spec's G=2ns", *flags, "--platform=loggops:G=2ns")

    def test_a_file_with_more_hosts_than_the_spec_is_noted(self):
        for hosts, is_noted in (2, True), (4, False):
            done = self.rehearse("platform", f"fat-tree:down=2x2,hosts={hosts}", "-o", "out.xml")
            self.assertEqual("XML cannot say hosts=" in done.stdout + done.stderr, is_noted)

    def test_a_backbone_and_all_hosts_of_a_cluster_are_written(self):
        flags = ["cluster:hosts=8,backbone-bw=1GBps", "--set=latency:*backbone=5us", "--set=speed:n*=x2"]
        self.rehearse("platform", *flags, "-o", "out.xml")
        by_hand = self.time(HALO, "--platform=cluster:backbone-bw=1GBps,backbone-lat=5us,speed=2Gf")
        self.assertEqual(self.time(HALO, "--platform=out.xml"), by_hand)
        refused = self.rehearse("platform", *flags, "--set=speed:n3=x2", "-o", "out.xml")
        self.assertIn("XML cannot say", refused.stderr)

    def test_mistakes(self):
        for edit, pattern in {
            "bandwidth=x0": "not a factor above 0",
            "bandwidth=5us": "unknown unit",
            "bandwith=x2": "is not bandwidth, latency, speed or a key of a node.*mean 'bandwidth'",
            "speed:nobody*=x2": "no host is named 'nobody",
            "latency=x1e40": "beyond the limits",
        }.items():
            self.assert_fails(2, pattern, HALO, "--set", edit)


class Placement(ReplayTest):
    def hosts(self, *flags):
        """The timeline names each rank's host."""
        self.result(self.trace(*["compute 1"] * 6), *flags, "--timeline=t.json")
        events = json.loads((self.folder / "t.json").read_text())["traceEvents"]
        return "".join(event["args"]["name"][1:] for event in events if event["name"] == "process_name")

    def test_orders(self):
        platform = "--platform=cluster:hosts=4,cores=2"
        self.assertEqual(self.hosts(platform), "001122")
        self.assertEqual(self.hosts(platform, "--placement=round-robin"), "012301")
        self.assertEqual(self.hosts("--platform=cluster:cores=8", "--ranks-per-host=3"), "000111")
        hostfile = self.write("hosts", "n3\nn3\nn1:3\nn0\n")
        self.assertEqual(self.hosts(platform, "--hostfile", hostfile, "--placement=Round_Robin"), "310311")
        shuffles = [self.hosts(platform, f"--placement=shuffle:{seed}") for seed in (1, 1, 2, 3)]
        self.assertEqual({"".join(sorted(each)) for each in shuffles}, {"001122"})
        self.assertEqual((shuffles[0], len(set(shuffles))), (shuffles[1], 3))
        self.assert_fails(2, "8 ranks do not fit on 4 hosts", HALO, platform, "--ranks-per-host=1")


class Upgrades(ReplayTest):
    def test_version_3_and_renamed_settings(self):
        body = '<config><prop id="smpi/send_is_detached_thres" value="10"/></config><AS id="a" routing="Full">'
        body += cluster(8).replace("speed=", "power=") + "</AS>"
        self.write("old.xml", f'{PROLOGUE}<platform version="3">{body}</platform>')
        result = self.assert_noted("version 3 is read as 4.1.*\n.*is read as smpi/send-is", HALO, "--platform=old.xml")
        today = self.platform(cluster(8), {"smpi/send-is-detached-thresh": 10})
        self.assertEqual(result["simulated_time"], self.time(HALO, "--platform", today))

    @unittest.skipUnless(SHARED.exists(), "there is no ../shared")
    def test_public_platforms_replay_and_are_written_for_smpirun(self):
        paths = sorted(SHARED.glob("data/platform/*/*.xml"))
        self.assertEqual(len(paths), 7)
        for path in paths:
            with self.subTest(platform=path.name):
                assert_exported(self, path)


def assert_exported(test, platform):
    trace = test.indexed_trace([["compute 1e4", "send 1 0 500000 2"], ["recv 0 0 500000 2"]])
    route = json.loads(test.rehearse("platform", platform, "-o", "out.xml", "--json").stdout)["route"]
    hosts = test.write("hosts", f"{route['from']}\n{route['to']}\n")
    expected = test.time(trace, "--platform", platform, "--hostfile", hosts)
    test.assertEqual(test.time(trace, "--platform=out.xml", "--hostfile", hosts), expected)
    plain = test.write("plain.xml", as_simgrid_sees((test.folder / "out.xml").read_text()))
    expected = test.time(trace, "--platform", plain, "--hostfile", hosts)
    # SMPI always adds an envelope, and sleeps in MPI_Init if its settings say so.
    test.assert_close(test.smpi_time(2, trace, "out.xml", hosts, "--cfg=smpi/init:0"), expected, 1e-3)


class Describing(ReplayTest):
    def test_shipped_platforms_and_specs_are_written_for_smpirun(self):
        for platform in (
            *(path.stem for path in ROOT.glob("platforms/*.xml")),
            "ideal:hosts=9",
            "dragonfly:hosts=64",
            "torus:hosts=27",
        ):
            with self.subTest(platform=platform):
                assert_exported(self, platform)

    def test_hosts_links_and_a_route(self):
        facts = json.loads(self.rehearse("platform", "two-sites", "--route=east1,west2", "--json").stdout)
        self.assertEqual([(kind["count"], kind["speed"]) for kind in facts["hosts"]], [(4, 1e10), (12, 5e9)])
        self.assertEqual(facts["route"]["links"], ["east_link_1_UP", "between_UP", "west_link_2_DOWN"])
        self.assert_close(facts["route"]["latency"], 2.02e-3)

    def test_every_form_states_the_edits(self):
        done = self.rehearse("platform", "torus:", "--set=latency=x3", "--report=p.svg", "--report=p.html")
        for text in done.stdout, (self.folder / "p.svg").read_text(), (self.folder / "p.html").read_text():
            self.assertIn("latency=x3", text)

    def test_names_stay_text_in_the_picture(self):
        platform = self.platform(cluster(4).replace('prefix="n"', 'prefix="&lt;b&gt;"'))
        self.assertEqual(self.rehearse("platform", platform, "--report=p.svg").returncode, 0)
        self.assertIn("<b>3", ElementTree.parse(self.folder / "p.svg").getroot().itertext())
