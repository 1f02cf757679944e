"""What every output states, and what is written when something fails."""
import json
import os
import re
import xml.etree.ElementTree as ElementTree
from decimal import Decimal

from support import ROOT, ReplayTest

HALO = ROOT / "traces/halo.txt"
SWEEP = ["sweep", "--vary=latency=x1,x2", "-o", "out.csv"]


class Provenance(ReplayTest):
    def test_every_output_states_the_options(self):
        pictures = ["--report=a.html", "--report=a.svg"]
        for arguments, files in (
            (["replay", HALO, "--report=a.html", "--timeline=t.json"], "a.html t.json"),
            (["replay", HALO, "--timeline=t.paje"], "t.paje"),
            ([*SWEEP, HALO, *pictures], "a.html a.svg"),
            (["tolerance", HALO, "--of=latency", "--slowdown=5"], ""),
            (["coll", "explain", "bcast", "binomial", "-n4", *pictures], "a.html a.svg"),
            (
                ["coll", "compare", "bcast", "flat", "-n4", "--sizes=8,64", *pictures, "--write-rules=r"],
                "a.html a.svg r",
            ),
        ):
            with self.subTest(arguments[:2]):
                done = self.rehearse(*arguments, "--set=bandwidth=x3", "--placement=round-robin", "--json=out.json")
                self.assertEqual(done.returncode, 0, done.stderr)
                for text in done.stdout, *((self.folder / name).read_text() for name in files.split()):
                    self.assertIn("--set bandwidth=x3", text)
                    self.assertIn("--placement round-robin", text)
                options = json.loads((self.folder / "out.json").read_text())["options"]
                self.assertEqual(options, {"set": ["bandwidth=x3"], "placement": "round-robin"})

    def test_an_option_that_a_later_one_replaces_is_noted(self):
        result = self.assert_noted("--rules smpi changes nothing", HALO, "--rules=smpi", "--rules=openmpi")
        self.assertEqual(result["options"], {"rules": "openmpi"})
        self.assert_noted("--coll bcast=flat changes nothing", HALO, "--coll=bcast=flat", "--coll=bcast=binomial")

    def test_a_control_character_leaves_a_picture_whole(self):
        trace = self.write("a\x01\x1b\uffffb.txt", HALO.read_text())
        self.assertEqual(self.rehearse(*SWEEP, trace, "--report=a.svg").returncode, 0)
        self.assertIn(
            "a\ufffd\ufffd\ufffdb.txt", "".join(ElementTree.parse(self.folder / "a.svg").getroot().itertext())
        )

    def test_perfettos_slices_nest_in_whole_nanoseconds(self):
        self.result("lammps-melt", "--timeline=t.json")
        events = json.loads((self.folder / "t.json").read_text(), parse_float=Decimal)["traceEvents"]
        slices = sorted((e["tid"], e["ts"] * 1000, -(e["ts"] + e["dur"]) * 1000) for e in events if e["ph"] == "X")
        self.assertGreater(len(slices), 30000)
        self.assertEqual([piece for piece in slices if piece[1] % 1 or piece[2] % 1], [])
        lasting = [(thread, start, -end) for thread, start, end in slices if -end > start]
        self.assertEqual([(a, b) for a, b in zip(lasting, lasting[1:]) if a[0] == b[0] and b[1] < a[2] < b[2]], [])

    def test_only_leaves_a_lone_collective_its_time(self):
        command = ["coll", "compare", "bcast", "flat", "-n2", "--sizes=1MB", "--platform=ideal:bw=1GBps,lat=0s"]
        result = json.loads(self.rehearse(*command, "--only=solve", "--json").stdout)
        self.assertIn("--only changes nothing", result["notes"][0])
        self.assert_close(result["sizes"][0]["times"]["flat"], 1e-3, 1e-3)

    def test_written_rules_say_that_they_lack_the_rows_in_force(self):
        rules = self.write("mine.rules", "allreduce ring\notherwise openmpi\n")
        for command in ["tune", "bcast", "-o", "out.rules"], ["compare", "bcast", "--write-rules=out.rules"]:
            done = self.rehearse("coll", *command, "--platform=cluster:", "-n2", "--sizes=8", "--rules", rules)
            self.assertIn("none of the rows of mine.rules, so other calls follow openmpi", done.stderr)


class Failures(ReplayTest):
    def test_files_are_written_though_standard_output_fails(self):
        with open("/dev/full", "w") as full:
            for command in ["replay", HALO], [*SWEEP, HALO], ["platform", "torus:"]:
                done = self.rehearse(*command, "--report=a.html", "--json=a.json", stdout=full)
                self.assertEqual(done.returncode, 2)
                self.assertIn("options", json.loads((self.folder / "a.json").read_text()))
                self.assertTrue((self.folder / "a.html").read_text().endswith("</html>\n"))
                os.remove(self.folder / "a.json")
                os.remove(self.folder / "a.html")

    def test_bad_input_gives_json_too(self):
        for arguments in (
            ["replay", "absent.txt"],
            ["replay", HALO, "--platfrom=x", "--network=fast"],
            ["tolerance", HALO, "--platform=absent.xml"],
            [*SWEEP, HALO, "--platform=absent.xml"],
            ["platform", "torus:bw=fast"],
            ["coll", "compare", "broadcast", "-n4"],
            ["coll", "list", "broadcast"],
            ["info", "absent.txt"],
        ):
            done = self.rehearse(*arguments, "--json")
            self.assertEqual((done.returncode, json.loads(done.stdout)["error"] + "\n"), (2, done.stderr), arguments)

    def test_an_errors_json_never_replaces_an_input(self):
        for name, option in ("hosts", "--hostfile=hosts"), ("t.txt", "t.txt"):
            self.write(name, "mine")
            self.assertEqual(self.rehearse("replay", "--network=fast", f"--json={name}", option).returncode, 2)
            self.assertEqual((self.folder / name).read_text(), "mine")

    def test_a_deadlock_lists_its_ranks(self):
        trace = self.trace(*(f"recv {(rank + 1) % 200} 0 8 2" for rank in range(200)))
        for command in "replay", "tolerance":
            done = self.rehearse(command, trace, "--json=out.json")
            result = json.loads((self.folder / "out.json").read_text())
            self.assertEqual((done.returncode, done.stdout, result["stuck_count"]), (1, "", 200))
            self.assertEqual([stuck["rank"] for stuck in result["stuck_ranks"]], list(range(200)))
            self.assertEqual(len(re.findall(r"rank \d+ waits", result["error"])), 200)
            self.assertIn(result["error"], done.stderr)

    def test_no_output_replaces_a_file_that_belongs_to_an_input(self):
        links = '<link id="l" bandwidth="1GBps" latency="1us" bandwidth_file="bw.csv"/>'
        hosts = '<host id="a" speed="1Gf"/><host id="b" speed="1Gf"/>'
        route = '<route src="a" dst="b"><link_ctn id="l"/></route>'
        platform = self.platform(f'<zone id="z" routing="Full">{hosts}{links}{route}</zone>')
        self.write("bw.csv", "0 1e6\n")
        trace = self.own_trace("compute 1s", "compute 1s")
        self.write("list.csv", f"trace\n{trace}\n")
        self.write("in.dat", "data")
        self.write("r0.txt", "0 compute 1\n")
        self.write("r1.txt", "1 compute 1\n")
        self.assertEqual(self.rehearse("replay", trace, "--timeline=t.otf2").returncode, 0)
        before = {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}
        for arguments in (
            ["replay", trace, "--platform", platform, "--traffic=bw.csv"],
            [*SWEEP, trace, f"--vary=platform=torus:,{platform}", "--json=bw.csv"],
            [*SWEEP, "--job=halo", f"--vary=job1:trace=halo,{trace}", f"--json={trace}"],
            [*SWEEP, "--vary=job=halo,list.csv", f"--json={trace}"],
            [*SWEEP, "-n2", "-o", "in.dat", "--", "true", "--data=in.dat"],
            ["replay", "t.otf2", "--json=t.def"],
            ["info", ".", "--json=t/1.evt"],
            ["convert", "r0.txt", "r1.txt"],
            ["calibrate", "--from=network=in.dat", "-o", "./c.xml", "--noise=c.xml"],
        ):
            with self.subTest(arguments):
                self.assertRegex(self.rehearse(*arguments).stderr, "output would overwrite|two outputs have this name")
                self.assertEqual({path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}, before)
