"""One idea is accepted under each of its names, in every command that has it."""
import json
import unittest

from support import ReplayTest, cluster

IDEAL = "--platform=ideal:bw=1GBps,lat=1us"


class Spellings(ReplayTest):
    def setUp(self):
        super().setUp()
        self.message = self.own_trace("send to=1 bytes=1MB", "recv from=0 bytes=1MB")

    def output(self, *arguments):
        done = self.rehearse(*arguments)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def refusal(self, *arguments):
        done = self.rehearse(*arguments)
        self.assertEqual(done.returncode, 2, done.stderr)
        return done.stderr

    def swept(self, platform, axis):
        self.output("sweep", self.message, "--platform", platform, "--vary", axis, "-o", "out.csv")
        return [float(row["simulated_time"]) for row in self.rows("out.csv")]

    def test_short_and_long_keys_in_a_spec_and_in_set(self):
        for bandwidth, latency in ("bw", "lat"), ("bandwidth", "latency"), ("BW", "Latency"):
            result = self.result(self.message, f"--platform=ideal:{bandwidth}=2GBps,{latency}=5us")
            self.assert_close(result["simulated_time"], 505e-6)
            self.assertIn("bw=2GBps,lat=5us", result["platform"])
            self.assert_close(self.time(self.message, IDEAL, f"--set={bandwidth}=2GBps", f"--set={latency}=x5"), 505e-6)
            self.assert_close(self.time(self.message, IDEAL, f"--at=501us:{bandwidth}=x0.5"), 1501e-6)
        self.assert_fails(2, "bw is given twice", self.message, "--platform=ideal:bw=1GBps,bandwidth=2GBps")

    def test_a_varied_short_key_is_the_specs_own(self):
        spec = "cluster:bandwidth=1GBps,lat=0s,backbone-bw=2GBps"
        self.assert_close(self.swept(spec, "bw=4GBps")[0], 500e-6, 1e-3)
        self.assert_close(self.swept(spec, "bandwidth=4GBps")[0], 250e-6, 1e-3)

    def test_elsewhere_it_is_a_change_of_all_links(self):
        for platform in self.platform(cluster(2)), "loggops:":
            for short, long in ("bw=1GBps,x2", "bandwidth=1GBps,x2"), ("lat=3us,x2", "latency=3us,x2"):
                times = self.swept(platform, short)
                self.assertEqual(times, self.swept(platform, long))
                self.assertNotEqual(*times)
        self.assert_close(self.swept("ideal:bw=1GBps,lat=0s", "bw=x4")[0], 250e-6)

    def test_calibrate_keeps_a_long_key(self):
        results = self.write("latency.txt", "".join(f"{2 ** n} {2 + 2 ** n / 1e4}\n" for n in range(23)))
        for name in "bw", "bandwidth":
            self.output("calibrate", f"--from=network={results}", f"--platform=cluster:{name}=20GBps", "-o", name)
            links = json.loads(self.output("platform", name, "--json"))["links"]
            self.assertIn(20e9, [link["bandwidth"] for link in links])

    def test_nodes_is_not_taken_for_hosts_or_node(self):
        self.assert_fails(2, "hosts= counts them all", self.message, "--platform=fat-tree:nodes=64")

    def test_loggops_takes_seconds_where_nobody_means_nanoseconds(self):
        self.assertEqual(
            self.time(self.message, "--platform=loggops:L=2e-06,G=1e-9", "--set=o=5e-7"),
            self.time(self.message, "--platform=loggops:L=2e-06s,G=1e-9s,o=5e-7s"),
        )
        for pair in "L=2500", "o=1.5", "G=0.04":
            self.assert_fails(2, f"{pair}ns, or {pair}s for seconds", self.message, f"--platform=loggops:{pair}")

    def test_a_capital_key_of_loggops_hides_no_small_one(self):
        done = self.rehearse("sweep", self.message, "--platform=loggops:o=1us", "--vary=O=1ns", "-o", "out.csv")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertNotIn("changes nothing", done.stderr)

    def test_other_names_of_options(self):
        for command in ["compare", "bcast"], ["explain", "bcast", "flat"]:
            one, other = (self.output("coll", *command, "-n", 2, name, "3kB") for name in ("--size", "--sizes"))
            self.assertEqual(one, other)
        for option in "-o", "--output", "--csv":
            self.output("coll", "compare", "bcast", "flat", "-n", 2, "--sizes=8", option, f"t{option}.csv")
            self.assertEqual({row["bytes"] for row in self.rows(f"t{option}.csv")}, {"8"})
        self.assertNotIn("--csv", self.output("coll", "compare", "--help"))

    def test_job_and_jobs_point_to_each_other(self):
        sweep = ["sweep", self.message, "--vary=seed=1,2", "-o", "out.csv"]
        self.assertIn("write -j 4", self.refusal(*sweep, "--job", 4))
        self.assertIn("write --job", self.refusal(*sweep, "--jobs", self.message))
        self.assertIn("did you mean --job?", self.refusal("replay", "--jobs", self.message))

    def test_shipped_traces_are_found_by_name(self):
        ranks = self.result("lammps-melt")["ranks"]
        self.assertEqual(json.loads(self.output("info", "lammps-melt", "--json"))["ranks"], ranks)
        self.output("convert", "lammps-melt", "a.rtz")
        self.output("convert", "lammps-melt", "-o", "b.rtz")
        self.assertEqual(self.time("a.rtz"), self.time("b.rtz"))
        for command in ["info", "lammps-mlt"], ["convert", "lammps-mlt", "c.rtz"]:
            self.assertIn("did you mean 'lammps-melt'", self.refusal(*command))

    def test_json_goes_to_a_file_in_every_command(self):
        self.output("replay", self.message, "--json=run.json")
        for command in ["info", self.message], ["diff", "run.json", "run.json"], ["coll", "list", "bcast"]:
            self.assertEqual(self.output(*command, "--json=out.json"), self.output(*command))
            self.assertEqual((self.folder / "out.json").read_text(), self.output(*command, "--json"))
            self.refusal(*command[:-1], "missing", "--json=out.json")
            self.assertIn("missing", json.loads((self.folder / "out.json").read_text())["error"])
        for command in ["info"], ["diff", "out.json"], ["coll", "list", "--plugin"], ["info", "halo", "--groups"]:
            self.assertIn("would overwrite", self.refusal(*command, "run.json", "--json=run.json"))
        self.assertIn("simulated_time", (self.folder / "run.json").read_text())

    def difference(self, first, second):
        base = {"simulated_time": 1, "analysis": {}}
        paths = [self.write(name, json.dumps({**base, **side})) for name, side in (("a", first), ("b", second))]
        return json.loads(self.output("diff", *paths, "--json"))

    def test_diff_compares_options_by_their_meaning(self):
        self.assertEqual(self.difference({"ranks": 4}, {"ranks": 4.0})["options"], [])
        for one, other, changes in [
            ("bandwidth=x4", "bw=X4.0", 0),
            ("latency=1us", "Latency=1000ns", 0),
            ("bw=8Gbps", "bw=1GBps", 0),
            ("bw=1Gbps", "bw=1GBps", 1),
            ("bw=4", "bw=x4", 1),
            ("o=1us", "O=1us", 1),
            ("speed:n1=x2", "speed:N1=x2", 1),
            ("speed:1=x2", "speed:01=x2", 1),
            ("latency=1us", "latency=1us speed=x2", 1),
        ]:
            found = self.difference({"options": {"set": [one]}}, {"options": {"set": [other]}})
            self.assertEqual(len(found["options"]), changes, other)
            self.assertEqual(found["settings"], found["options"])

    def test_diff_pairs_sites_whatever_their_case_and_spacing(self):
        def sites(**seconds):
            rows = [
                {"place": "heat.f90:7", "call": "MPI_Send", "function": name, "computing": time}
                for name, time in seconds.items()
            ]
            return {"analysis": {"sites": rows}}

        def changes(first, second):
            return {site["function"]: site["change"] for site in self.difference(first, second)["sites"]}

        self.assertEqual(changes(sites(**{"f(int, int)": 1}), sites(**{"F(int,int)": 3})), {"f(int, int)": 2})
        self.assertEqual(changes(sites(f=1, F=2), sites(f=2, F=5)), {"f": 1, "F": 3})


if __name__ == "__main__":
    unittest.main()
