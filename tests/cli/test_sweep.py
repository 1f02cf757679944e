"""Sweeps and the tolerance search."""
import csv
import fcntl
import html
import json
import os
import re
import shlex
import shutil
import subprocess
import time
import unittest
import xml.etree.ElementTree as ElementTree

from live import built_live
from support import REHEARSE, ROOT, ReplayTest, cluster, run, with_sanitizer

HALO = ROOT / "traces/halo.txt"


class SweepTest(ReplayTest):
    def sweep(self, *arguments, status=0):
        """Returns the rows, and the notes."""
        done = self.rehearse("sweep", *arguments, "-o", "out.csv")
        self.assertEqual(done.returncode, status, done.stderr)
        with (self.folder / "out.csv").open(newline="") as file:
            return list(csv.DictReader(file)), done.stderr


class Points(SweepTest):
    def test_each_is_its_single_run(self):
        hosts = self.write("hosts", "n1:4\nn0:4\n")
        for key, values, flag in (
            ("latency", "1us,x7", "--set=latency={}"),
            ("speed:n1", "x0.5", "--set=speed:n1={}"),
            ("reduce", "1MBps", "--set=reduce={}"),
            ("reduce", "binomial", "--coll=reduce={}"),
            ("cores", "2,4", "--platform=cluster:hosts=8,cores={}"),
            ("platform", "ethernet,torus:bw=1GBps,lat=2us,two-sites", "--platform={}"),
            ("placement", "round-robin,shuffle:3", "--placement={}"),
            ("hostfile", hosts, "--hostfile={}"),
            ("rules", "smpi,openmpi", "--rules={}"),
            ("allreduce", "ring,recursive-doubling", "--coll=allreduce={}"),
            ("smpi/os", "0:1e-5:0", "--cfg=smpi/os:{}"),
        ):
            base = [HALO, "--platform=cluster:hosts=8,cores=2"]
            rows, _ = self.sweep(*base, "--vary=bandwidth=x1,x3", f"--vary={key}={values}")
            self.assertEqual(",".join(row[key] for row in rows), f"{values},{values}")
            for row in rows:
                single = self.time(*base, f"--set=bandwidth={row['bandwidth']}", flag.format(row[key]))
                self.assertEqual(float(row["simulated_time"]), single, row)

    def test_ranges(self):
        for values, expected in {
            "500ns..4us": "500ns 1000ns 2000ns 4000ns",
            "x1..x100:x10, 3us": "x1 x10 x100 3us",
            "0..1us:+0.5us": "0us 0.5us 1us",
            "x1..x2:+0.5": "x1 x1.5 x2",
        }.items():
            self.assertEqual(
                [row["latency"] for row in self.sweep(HALO, f"--vary=latency={values}")[0]], expected.split()
            )

    def test_bad_requests_are_refused_at_once(self):
        for vary, pattern in {
            "latency=5us..1us": "not a rising range",
            "latency=1ns..1s:+1ns": "limited to 100000 points",
            "latency": "not KEY=VALUES",
            "colour=red": "no key 'colour'",
            "bandwidth=fast,slow": "not a number",
        }.items():
            done = self.rehearse("sweep", HALO, "--vary", vary, "-o", "out.csv")
            self.assertEqual((done.returncode, os.listdir(self.folder)), (2, []))
            self.assertIn(pattern, done.stderr)

    def test_a_failed_point_leaves_the_others(self):
        trace = self.trace("send 1 0 8 2; recv 1 0 8 2", "send 0 0 8 2; recv 0 0 8 2")
        rows, told = self.sweep(trace, "--vary=platform=ideal:,cluster:", status=1)
        self.assertEqual([(bool(row["simulated_time"]), "deadlock" in row["error"]) for row in rows], [(0, 1), (1, 0)])
        self.assertIn("platform=ideal:: ", told)

    def test_names_stay_text(self):
        name = self.write("=1+1<b>.xml", (ROOT / "platforms/ethernet.xml").read_text())
        rows, _ = self.sweep(HALO, f"--vary=platform={name},torus:", "--report=p.svg", "--report=p.html")
        self.assertEqual(rows[0]["platform"], f"'{name}")
        self.assertIn(name, ElementTree.parse(self.folder / "p.svg").getroot().itertext())
        self.assertNotIn("<b>", (self.folder / "p.html").read_text())

    def test_where_a_value_ends(self):
        first, second = "length=50us,every=100us", "every=1ms,length=1us,hosts=0"
        for values, separator in (
            ([first], ","),
            (["none", first, first + ",in-step=yes"], ","),
            ([first, second], ",\n"),
        ):
            rows, _ = self.sweep("halo:ranks=2", "--vary=noise=" + separator.join(values))
            self.assertEqual([row["noise"] for row in rows], values)

    def test_no_two_columns_have_one_name(self):
        (row,), _ = self.sweep("halo:ranks=4", "--vary=bytes=2kB")
        self.assertEqual(
            (row["bytes"], int(row["total_bytes"])), ("2kB", self.result("halo:ranks=4,bytes=2kB")["bytes"])
        )
        trace = self.own_trace("compute 1s")
        (row,), _ = self.sweep(f"--job={trace},name=simulated", f"--job={trace},start=2s", "--vary=seed=1")
        self.assertEqual((row["simulated_time"], row["job_simulated_time"]), ("3", "1"))

    def test_options_that_would_be_ignored_are_told_of(self):
        command = ["sweep", "halo:ranks=4", "--vary=pattern:ranks=16", "-o", "out.csv"]
        for option, status, told in ("-n8", 2, "ranks already"), ("--vary=ranks=8", 2, "varied twice"):
            done = self.rehearse(*command, option)
            self.assertEqual((done.returncode, told in done.stderr), (status, True), done.stderr)
        self.assertIn("--part only simulates", self.rehearse(*command, "--part=0/1", "--report=r.html").stderr)


class Resuming(SweepTest):
    def test_a_killed_sweep_resumes_to_the_same_csv(self):
        arguments = [ROOT / "traces/lammps-melt.rtz", "--vary=latency=1us..24us:+1us"]
        with subprocess.Popen([REHEARSE, "sweep", *arguments, "-j1", "-o", "out.csv"], cwd=self.folder) as sweep:
            while len(list(self.folder.glob("*.points/*.json"))) < 12:
                time.sleep(0.002)
            sweep.kill()
        self.assertFalse((self.folder / "out.csv").exists())
        rows, told = self.sweep(*arguments)
        self.assertRegex(told, r"\d\d of 24 points were kept")
        shutil.rmtree(self.folder / "out.csv.points")
        self.assertEqual(self.sweep(*arguments)[0], rows)

    def test_each_changed_input_is_noticed(self):
        arguments = [self.trace("compute 1e6; send 1 0 8 2", "recv 0 0 8 2"), "--vary=latency=x1,x2"]
        arguments += ["--platform", self.platform(cluster(3)), "--hostfile", self.write("hosts", "n0\nn1\n")]
        self.sweep(*arguments)
        for change in (
            lambda: self.trace("compute 2e6; send 1 0 8 2", "recv 0 0 8 2"),
            lambda: self.platform(cluster(3, lat="6us")),
            lambda: self.write("hosts", "n0\nn0\n"),
            lambda: arguments.append("--set=speed=x2"),
        ):
            self.assertIn("2 of 2 points were kept", self.sweep(*arguments)[1])
            change()
            self.assertIn("2 earlier points were dropped", self.sweep(*arguments)[1])

    def test_the_keys_of_nodes_and_networks_are_noticed(self):
        arguments = [HALO, "--vary=latency=x1", "--platform=fat-tree:down=2x2,up=1x2,cores=4,node=own.node"]
        self.write("own.node", "mem-bw=10GBps\n")
        self.sweep(*arguments)
        self.write("own.node", "mem-bw=20GBps\n")
        self.assertIn("1 earlier points were dropped", self.sweep(*arguments)[1])
        for option in "map-by=numa memory-traffic=1GBps seed=2 set=mem-bw=x2 set=routing=ecmp set=cores=8".split():
            arguments.append(f"--{option}")
            self.assertIn("1 earlier points were dropped", self.sweep(*arguments)[1], option)

    def test_the_stored_sample_is_taken_up(self):
        shutil.copytree(ROOT / "tests/data/sweep-1", self.folder, dirs_exist_ok=True)
        stored = (self.folder / "out.csv").read_text().splitlines()
        _, told = self.sweep("run.trace", "--vary=latency=1us,10us")
        self.assertIn("2 of 2 points were kept", told)
        for line, old in zip((self.folder / "out.csv").read_text().splitlines(), stored, strict=True):
            self.assertTrue(line.startswith(old))

    def test_a_program_is_recorded_again_for_another_fixed_platform_or_other_hints(self):
        def recordings(*options, **environment):
            command = ["sweep", "-n2", "--compute=none", "--vary=latency=1us,2us", "-o", "out.csv", *options]
            environment = with_sanitizer({**os.environ, **environment})
            done = self.rehearse(*command, "--", built_live("amdahl.c"), "1", env=environment, stdin=subprocess.DEVNULL)
            self.assertEqual(done.returncode, 0, done.stderr)
            return len(list(self.folder.glob("out.csv.points/*.rtz")))

        self.assertEqual([recordings(), recordings("--vary=bandwidth=x2")], [1, 1])
        self.assertEqual(recordings("--platform=cluster:cores=2"), 2)
        for count, hosts in (3, "n0:2"), (4, "n0\nn1"):
            self.assertEqual(recordings("--hostfile", self.write("hosts", hosts)), count)
        for count, hints in (5, "cb_nodes 1\n"), (6, "cb_nodes 12\n"):
            self.assertEqual(recordings(ROMIO_HINTS=self.write("hints", hints)), count)


class Integrity(SweepTest):
    def piped(self, line):
        done = run(["bash", "-c", f"{shlex.quote(REHEARSE)} {line} --json"], self.folder)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout), done.stderr

    def stored(self):
        return {path: path.read_bytes() for path in [self.folder / "out.csv", *self.folder.glob("*.points/*.json")]}

    def test_pipes_are_read_once_and_hashed(self):
        trace = self.trace("send 1 0 8 2", "recv 0 0 8 2")
        inputs = f"{trace} --platform <(cat platform.xml) --hostfile <(cat hosts)"
        for latency, hosts in ("5us", "n0 n1"), ("50us", "n0 n1"), ("50us", "n0 n0"):
            files = ["--platform", self.platform(cluster(2, lat=latency))]
            files += ["--hostfile", self.write("hosts", hosts.replace(" ", "\n"))]
            result, told = self.piped(f"sweep {inputs} --vary speed=x1,x2 -o out.csv")
            self.assertEqual([point["simulated_time"] for point in result["points"]], [self.time(trace, *files)] * 2)
            self.assertNotIn("were kept", told)
        self.assertEqual(len(self.piped(f"tolerance {inputs} --slowdown 5 --of latency")[0]["tolerances"]), 1)

    def test_a_piped_rules_relation_is_hashed(self):
        for factor, expected in (1, "^(?!.*points)"), (1, "were kept"), (2, "were dropped"):
            rules = f"<(echo 'bcast ranks>={factor}*elements flat')"
            self.assertRegex(self.piped(f"sweep {HALO} --rules {rules} --vary speed=x1 -o out.csv")[1], expected)

    def test_a_plug_ins_header_is_hashed(self):
        source = (ROOT / "examples/bcast_relay.c").read_text()
        arguments = [HALO, "--vary=speed=x1,x2", "--plugin", self.write("own.c", f'#include "own.h"\n{source}')]
        for value, expected in (1, ""), (1, "2 of 2 points were kept"), (2, "2 earlier points were dropped"):
            self.write("own.h", f"const int radix = {value};\n")
            self.assertIn(expected, self.sweep(*arguments)[1])

    def test_a_folder_in_use_is_refused(self):
        self.sweep(HALO, "--vary=latency=x1,x2")
        before = self.stored()
        with open(self.folder / "out.csv.points/lock", "w") as lock:
            fcntl.lockf(lock, fcntl.LOCK_EX)
            for part in [], ["--part=0/2"]:
                self.assertIn(
                    "another sweep", self.sweep(HALO, "--vary=latency=x1,x2", "--rules=smpi", *part, status=2)[1]
                )
        self.assertEqual(self.stored(), before)

    def test_no_error_replaces_a_result(self):
        arguments = [HALO, f"--vary=platform=torus:,{self.platform(cluster(16))}"]
        self.sweep(*arguments)
        before = self.stored()
        for mistake in "--hostfile=absent", "--set=speed:absent=x2", "--cfg=smpi/absent:1":
            self.sweep(*arguments, mistake, status=2)
        self.write("platform.xml", "<platform")
        self.assertIn("out.incomplete.csv", self.sweep(*arguments, status=2)[1])
        self.assertEqual(self.stored(), before)
        self.platform(cluster(16))
        self.assertIn("2 of 2 points were kept", self.sweep(*arguments)[1])

    def test_all_platforms_share_one_reference_speed(self):
        trace = self.own_trace("compute 1s")
        for speeds, expected in ((1, 100), [1, 0.01]), ((100, 1), [1, 100]):
            rows, _ = self.sweep(trace, "--vary=platform=" + ",".join(f"cluster:speed={speed}Gf" for speed in speeds))
            for row, seconds in zip(rows, expected, strict=True):
                self.assert_close(float(row["simulated_time"]), seconds)

    def test_a_hidden_setting_is_named(self):
        for arguments, pattern in (
            (["--set=latency=10us", "--vary=lat=1us,100us"], "--vary lat changes nothing, since --set latency=10us"),
            (["--vary=bandwidth=1GBps", "--vary=bw=1GBps,2GBps"], "--vary bw changes nothing, since --vary bandwidth"),
            (["--rules=smpi", "--vary=rules=mpich"], "--rules smpi changes nothing, since --vary rules"),
            (["--platform=cluster:cores=2", "--vary=cores=4"], "cores=2 changes nothing, since --vary cores"),
        ):
            self.assertIn(pattern, self.sweep(HALO, *arguments)[1])


class Slurm(SweepTest):
    def test_a_task_keeps_to_its_cores(self):
        command = [REHEARSE, "sweep", "lammps-melt", "--vary=latency=1us..8us", "--part=0/1", "-o", "out.csv"]
        most = 0
        with subprocess.Popen(command, cwd=self.folder, env={**os.environ, "SLURM_CPUS_ON_NODE": "1"}) as task:
            while task.poll() is None:
                with open(f"/proc/{task.pid}/task/{task.pid}/children") as children:
                    most = max(most, len(children.read().split()))
                time.sleep(0.005)
        self.assertEqual((task.returncode, most), (0, 1))

    @unittest.skipUnless(os.geteuid() == 0, "slurmd and a network namespace need root")
    def test_a_queued_array_is_not_submitted_again(self):
        sweep = shlex.join([REHEARSE, "sweep", str(HALO), "--vary=latency=x1,x2", "--slurm=--hold", "-o", "out.csv"])
        script = f"""{sweep} & until [ -s out.csv.points/slurm-job ]; do sleep 0.05; done; kill $!; wait
            {sweep} --rules=smpi; echo "other $?"
            {sweep} 2>told & until grep -qs earlier told; do sleep 0.05; done
            echo "queued $(squeue -h -r | wc -l)"; scontrol release $(cat out.csv.points/slurm-job); wait $!"""
        done = run(["unshare", "--net", "sh", ROOT / "tests/cli/with_slurm.sh", "sh", "-c", script], self.folder)
        self.assertEqual(
            (done.returncode, re.findall(r"(?:other|queued) \d+", done.stdout)), (0, ["other 2", "queued 2"])
        )
        self.assertIn("scancel", done.stderr)
        self.assertIn("2 of 2 points were kept", self.sweep(HALO, "--vary=latency=x1,x2")[1])

    @unittest.skipUnless(os.geteuid() == 0, "slurmd and a network namespace need root")
    def test_a_job_array_gives_the_local_csv(self):
        arguments = [HALO, "--vary=latency=1us..16us", "--vary=platform=torus:,absent.xml"]
        local, _ = self.sweep(*arguments, status=2)
        sweep = [REHEARSE, "sweep", *arguments, "-j2", "--slurm=--time=5 --comment='a b'", "-o", "by slurm.csv"]
        done = run(["unshare", "--net", "sh", ROOT / "tests/cli/with_slurm.sh", *sweep], self.folder)
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertEqual((self.folder / "by slurm.csv").read_text(), (self.folder / "out.csv").read_text())
        self.assertEqual(len(list(self.folder.glob("by slurm.csv.points/slurm-*.log"))), 2)
        self.assertEqual(sum(bool(row["simulated_time"]) for row in local), 5)


class Tolerance(ReplayTest):
    def tolerances(self, *arguments):
        done = self.rehearse("tolerance", *arguments, "--json")
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)["tolerances"]

    def test_a_ping_pong_agrees_with_its_formula(self):
        size, latency, bandwidth, work = 10000, 2e-6, 1e9, 1e-3
        trace = self.trace(
            f"compute 1e6; send 1 0 {size} 2; recv 1 0 {size} 2", f"recv 0 0 {size} 2; send 0 0 {size} 2"
        )
        whole = work + 2 * (latency + size / bandwidth)
        rows = self.tolerances(trace, "--platform=ideal:lat=2us,bw=1GBps")
        self.assertEqual([row["slowdown"] for row in rows], [0.01, 0.02, 0.05] * 2)
        for row in rows:
            more = row["slowdown"] * whole / 2
            expected = latency + more if row["of"] == "latency" else size / (size / bandwidth + more)
            self.assert_close(row["route_value"], expected, 1e-3)

    def test_overlap_hides_latency_up_to_a_point(self):
        trace = self.trace("isend 1 0 8 2; compute 1e6; waitall", "irecv 0 0 8 2; compute 1e6; waitall")
        for flags in [], ["--set=latency:*=3us"]:
            (row,) = self.tolerances(trace, "--of=latency", "--slowdown=10%", *flags)
            self.assert_close(row["route_value"], 1.1e-3, 1e-3)

    def test_a_run_without_messages_bears_anything(self):
        self.assertEqual({row["factor"] for row in self.tolerances(self.trace("compute 1e6", "compute 1"))}, {None})

    def test_the_advice_holds_where_links_are_set_by_name(self):
        trace = self.trace("send 1 0 8 2", "recv 0 0 8 2")
        for edits in ["latency:*=5us"], ["latency:n0*=5us"], ["latency:n0*=5us", "latency:n*=x2"]:
            command = [trace, "--platform=cluster:bw=1e15Bps", *(f"--set={edit}" for edit in edits)]
            told = self.rehearse("tolerance", *command, "--of=latency", "--slowdown=50").stdout
            advice = shlex.split(re.search(r"50% slower.*?(--set .*)", told)[1])
            before = self.time(*command, "--report=r.html")
            self.assert_close(self.time(*command, *advice), 1.5 * before, 1e-3)
            page = html.unescape((self.folder / "r.html").read_text())
            suggested = shlex.split(re.search(r"tenth of the latency.*?<pre>rehearse replay (.*?)</pre>", page)[1])
            self.assert_close(self.time(*suggested), before / 10, 1e-3)
