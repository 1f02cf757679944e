"""Several jobs on one machine."""
import json
import random
import re
import unittest

from support import PLAIN_MODEL, SHARED, SIMGRID_EXAMPLES, ReplayTest, cluster, trace_text

# One message of 1 GB, envelope and all.
STREAM = ("send to=1 bytes=999999984", "recv from=0 bytes=999999984")
BACKBONE = "cluster:bw=10GBps,lat=0s,backbone-bw=1GBps"
SECOND = "compute 1s"


class JobsTest(ReplayTest):
    def job(self, name, *ranks):
        (self.folder / self.own_trace(*ranks)).rename(self.folder / name)
        return name

    def jobs(self, *arguments):
        return {job["name"]: job for job in self.result(*arguments)["jobs"]}


class Interference(JobsTest):
    def test_two_equal_jobs_on_one_bottleneck_each_take_twice_as_long(self):
        stream = self.job("s.trace", *STREAM)
        result = self.result("--job", stream, "--job", stream, "--platform", BACKBONE)
        self.assert_close(result["simulated_time"], 2)
        for job, other in zip(result["jobs"], ("job2", "job1")):
            self.assert_close(job["slowdown"], 2)
            self.assert_close(job["time_alone"], 1)
            self.assert_close(job["analysis"]["critical_path"]["contention"], 1)
            self.assertEqual(job["met"], [{"job": other, "links": 1}])
            (link,) = job["shared_links"]
            self.assertEqual((link["name"], link["jobs"]), ("cluster_backbone", [other]))
            self.assert_close(link["time"], 2)

    def test_on_separate_links_they_do_not_slow_down(self):
        stream = self.job("s.trace", *STREAM)
        for job in self.jobs(stream, "--job", stream, "--platform", "cluster:bw=1GBps,lat=0s").values():
            self.assertEqual((job["slowdown"], job["met"]), (1, []))
            self.assert_close(job["simulated_time"], 1)

    def test_a_late_job_counts_from_its_own_start(self):
        # The first has sent half when the second comes. They then share for a second, and the second ends alone.
        stream = self.job("s.trace", *STREAM)
        first, second = self.jobs(stream, "--job", f"{stream},start=0.5s", "--platform", BACKBONE).values()
        for job in (first, second):
            self.assert_close(job["simulated_time"], 1.5)
            self.assert_close(job["shared_links"][0]["time"], 1)
            self.assert_close(sum(job["analysis"]["critical_path"].values()), 1.5)
        self.assert_close(second["end"], 2)

    def test_jobs_that_use_a_link_at_different_times_do_not_meet(self):
        stream = self.job("s.trace", *STREAM)
        jobs = self.jobs(stream, "--job", f"{stream},start=1.5s", "--job", f"{stream},start=2s", "--platform", BACKBONE)
        self.assertEqual([[met["job"] for met in job["met"]] for job in jobs.values()], [[], ["job3"], ["job2"]])

    def test_jobs_meet_on_the_file_system(self):
        writer = self.write(
            "w.trace", "rehearse-trace 2\nranks 1\n0 file_open\n0 file_write bytes=1GB\n0 file_close\nend\n"
        )
        for job in self.jobs(writer, "--job", writer, "--platform", "cluster:storage-bw=1GBps").values():
            self.assert_close(job["slowdown"], 2, 1e-4)
            self.assertEqual(job["shared_links"][0]["label"], "the file system")

    def test_a_background_job_repeats_until_the_others_end(self):
        # Each round of 100 MB takes 0.2 s beside the stream, which takes 2 s.
        stream = self.job("s.trace", *STREAM)
        short = self.job("b.trace", "send to=1 bytes=109999984", "recv from=0 bytes=109999984")
        result = self.result(stream, "--job", f"{short},repeat=yes,name=noisy", "--platform", BACKBONE)
        self.assert_close(result["simulated_time"], 2)
        self.assert_close(result["analysis"]["busiest_links"][0]["load"], 1)
        noisy = result["jobs"][1]
        self.assertEqual((noisy["rounds"], noisy["repeats"]), (9, True))
        self.assert_close(noisy["mean_round_time"], 0.22)
        self.assert_close(noisy["slowdown"], 2)

    def test_one_job_takes_the_time_of_a_plain_replay_whenever_it_starts(self):
        generator = random.Random(21)
        patterns = ("halo:ranks=12,allreduce=8", "transpose:ranks=9", "wavefront:ranks=6", "random:ranks=10")
        platforms = ("fat-tree:", "torus:cores=2,mem-bw=5GBps,overhead=1us", "dragonfly:routing=ecmp", "rail:")
        for _ in range(12):
            pattern = f"{generator.choice(patterns)},steps=3,compute=20us"
            options = ("--platform", generator.choice(platforms))
            with self.subTest(pattern=pattern, options=options):
                job = self.jobs("--job", f"{pattern},start={generator.choice((0, 0.37, 4e4))}", *options)["job1"]
                self.assert_close(job["simulated_time"], self.time(pattern, *options), 1e-4)

    def test_jobs_that_share_a_host_share_its_cores(self):
        work = self.job("w.trace", SECOND)
        jobs = self.jobs("--job", f"{work},hosts=0,shared=yes", "--job", f"{work},hosts=0,shared=yes,start=0.5")
        for job in jobs.values():
            self.assert_close(job["slowdown"], 1.5)

    @unittest.skipUnless(
        SHARED.exists() and SIMGRID_EXAMPLES, "needs the public traces, and SimGrid's example platforms"
    )
    def test_simgrids_example_of_several_replays(self):
        # Its two instances are dealt round five hosts, and the second computes first. The time is from its own test.
        source = SHARED / "data/ti/simgrid-multiple32-3.32"
        paths = [source / line for line in (source / "smpi_replay.txt").read_text().split()]
        for name, delay in (("a", ""), ("b", "compute 125000000000")):
            ranks = [path.read_text().splitlines() for path in paths]
            lines = [line for rank, own in enumerate(ranks) for line in (own[0], delay and f"{rank} {delay}", *own[1:])]
            self.write(f"{name}.txt", "\n".join(lines) + "\n")
        time = self.time(
            *("--job", "a.txt,shared=yes,hosts=Tremblay+Jupiter+Fafard+Ginette+Bourassa"),
            *("--job", "b.txt,shared=yes,hosts=Fafard+Ginette+Bourassa+Tremblay+Jupiter"),
            *("--platform", f"{SIMGRID_EXAMPLES}/small_platform_with_routers.xml"),
            *("--rules", "smpi"),
        )
        self.assert_close(time, 37315.495382, 1e-3)


class Allotment(JobsTest):
    def test_each_way_of_allotting(self):
        four = ("--job", self.job("w.trace", *[SECOND] * 4))
        for way, hosts in (("contiguous", ["n0-n3", "n4-n7"]), ("scattered", ["n0+n2+n4+n6", "n1+n3+n5+n7"])):
            self.assertEqual([job["hosts"] for job in self.jobs(*four, *four, "--allot", way).values()], hosts)
        drawn = [self.jobs(*four, *four, "--allot", "random", "--seed", seed)["job1"]["hosts"] for seed in "1123"]
        self.assertEqual(drawn[0], drawn[1])
        self.assertGreater(len(set(drawn)), 1)

    def test_jobs_wait_in_the_order_of_their_arrival(self):
        # The small job would fit at once, but may not pass the one before it.
        three, one = self.job("3.trace", *[SECOND] * 3), self.job("1.trace", SECOND)
        jobs = (f"{one},start=0.2", three, f"{three},start=0.1", f"{one},start=0.3")
        result = self.result(*(f"--job={job}" for job in jobs), "--platform", "cluster:hosts=4")
        self.assertEqual([job["start"] for job in result["jobs"]], [1, 0, 1, 2])
        self.assert_close(result["simulated_time"], 3)

    def test_a_spec_is_sized_for_whole_hosts(self):
        three = self.job("3.trace", *[SECOND] * 3)
        jobs = self.jobs(three, "--job", three, "--job", f"{three},hosts=4-5", "--platform", "cluster:cores=2")
        self.assertEqual(
            [(job["hosts"], job["start"]) for job in jobs.values()], [("n0-n1", 0), ("n2-n3", 0), ("n4-n5", 0)]
        )

    def test_the_forms_of_a_set_of_hosts(self):
        three = self.job("3.trace", *[SECOND] * 3)
        for hosts in ("2-4", "n2-n4", "n[2-4]", "2+3+4", "N2, n3-4", "n[2,3]+4", "*2+?3+n*4*"):
            job = self.jobs("--job", f"{three},hosts={hosts}", "--platform", "cluster:hosts=8")["job1"]
            self.assertEqual(job["hosts"], "n2-n4", hosts)

    def test_until_stops_all_jobs(self):
        one = self.job("1.trace", SECOND)
        result = self.result(one, "--job", f"{one},start=0.75", "--job", f"{one},start=9", "--until", "1.5")
        self.assertEqual([job["simulated_time"] for job in result["jobs"]], [1, 0.75, None])
        self.assertEqual([job["slowdown"] for job in result["jobs"]], [1, None, None])
        self.assertEqual((result["simulated_time"], result["incomplete"]), (1.5, True))

    def test_what_cannot_be_is_refused_by_name(self):
        two = self.job("2.trace", SECOND, SECOND)
        four = ("--platform", "cluster:hosts=4")
        for pattern, *arguments in (
            ("jobs 'a' and 'job2' overlap, at 'n1'", f"{two},name=a,hosts=0-1", f"{two},hosts=1-2"),
            ("job 'job1' cannot fit: it has 2 ranks, and its hosts hold 1", f"{two},hosts=3"),
            ("job 'job2' cannot fit: it has 8 ranks, and the machine holds 4", two, "halo:ranks=8"),
            ("job 'job2' cannot fit: .* other jobs leave it hold 1", f"{two},hosts=1-2", two),
            ("job 'job2' cannot fit beside the jobs that repeat", f"{two},repeat=yes", "halo:ranks=3"),
            ("every job repeats", f"{two},repeat=yes"),
            ("takes no time, so it cannot repeat", two, self.job("0.trace", "") + ",repeat=yes"),
            ("no host '3-9'", f"{two},hosts=3-9"),
            ("run backwards", f"{two},hosts=3-1"),
            ("two jobs are named 'a'", f"{two},name=a", f"{two},name=a"),
            ("is no name for a job", f"{two},name=../a"),
            ("no key 'strat'.*did you mean 'start'", f"{two},strat=1"),
            ("needs hosts=", f"{two},shared=yes"),
        ):
            with self.subTest(pattern):
                self.assert_fails(2, pattern, *(f"--job={job}" for job in arguments), *four)
        for option in (("--network", "simgrid"), ("--only", "a"), ("--hostfile", "h")):
            self.assert_fails(2, f"--job: .*{option[0]}", "--job", two, *option)

    def test_too_many_jobs_for_so_many_hosts_are_refused(self):
        jobs = self.write("j.csv", "trace\n" + "shift:ranks=2\n" * 10000)
        self.assert_fails(2, "limit for their product", "--job", jobs, "--platform", "cluster:hosts=20001")

    def test_a_deadlock_names_its_job(self):
        stuck = self.job("d.trace", "recv from=1 bytes=1", "")
        done = self.rehearse("replay", "halo:ranks=4", "--job", f"{stuck},name=bad", "--json")
        self.assertEqual((done.returncode, json.loads(done.stdout)["stuck_count"]), (1, 1))
        self.assertRegex(done.stderr, "job 'bad': .*deadlock")


class Lists(JobsTest):
    def test_a_list_as_people_save_it(self):
        self.write("in/t.txt", trace_text("compute 1e9"))
        clean = 'trace,start,name,repeat\nt.txt,2s,a,\n"halo:ranks=4,compute=1ms",0,b,no\n'
        expected = self.result("--job", self.write("in/jobs.csv", clean))["jobs"]
        self.assertEqual([(job["name"], job["start"], job["ranks"]) for job in expected], [("a", 2, 1), ("b", 0, 4)])
        for text in (
            "\ufeff" + clean.replace("\n", "\r\n"),
            "Trace; Start; Name; Repeat;\n\nt.txt; 2 S; a;;\n;;;\nhalo:ranks=4,compute=1ms;0;b;FALSE",
            'trace,Remarks,start,name\nt.txt,n=1,2,a\n"halo:ranks=4,compute=1ms",,0,b\n',
            "name\ttrace\tstart\n# a comment\na\tt.txt\t2\nb\thalo:ranks=4,compute=1ms\t0\n",
        ):
            self.assertEqual(self.result("--job", self.write("in/jobs.csv", text))["jobs"], expected)

    def test_a_bad_list_gets_its_place(self):
        for pattern, text in (
            (":2: .*put a cell that has commas in quotes", "trace,start\nhalo:ranks=4,steps=2,0\n"),
            (":3: start is '1,5'.*decimal mark", "trace;start\nhalo:ranks=4;0\nhalo:ranks=4;1,5\n"),
            (":1: .*first line of headings", "run.rtz,0\n"),
            (":1: .*did you mean 'hosts'", "trace,host\n"),
            (":2: a quote is not closed", 'trace\n"halo:\n'),
            (":2: this job has no trace", "trace,start\n,1\n"),
            (":3: .*spreadsheet's error, #REF!", "trace,start\nhalo:ranks=4,0\n#REF!,1\n"),
            (": it lists no job", "trace\n"),
            (":10002: the limit is 10000 jobs", "trace\n" + "a\n" * 10001),
        ):
            self.assert_fails(2, "^j.csv" + pattern, "--job", self.write("j.csv", text))

    def test_names_and_keys_that_clash_are_refused(self):
        self.assert_fails(2, "two jobs are named 'a'", "--job=halo,name=A", "--job=halo,name=a")
        for job in "halo,start=1s,START=2s", "halo,trace=incast", "halo:ranks=4,ranks=8":
            self.assert_fails(2, "this job has .* twice", "--job", job)


class Outputs(JobsTest):
    def test_a_sweep_varies_a_jobs_keys(self):
        stream = self.job("s.trace", *STREAM)
        arguments = ("--job", f"{stream},name=b", "--platform", BACKBONE, "--vary", "b:start=0,0.5,1", "-o", "o.csv")
        for _ in range(2):
            done = self.rehearse("sweep", stream, *arguments)
            rows = self.rows("o.csv")
            self.assertEqual([round(float(row["job1_slowdown"]), 6) for row in rows], [2, 1.5, 1], done.stderr)
        self.assertIn("3 of 3 points were kept", done.stderr)
        self.job("s.trace", *(action.replace("999999984", "499999984") for action in STREAM))
        self.assertIn("3 earlier points were dropped", self.rehearse("sweep", stream, *arguments).stderr)

    def test_a_sweep_varies_the_neighbour(self):
        stream = self.job("s.trace", *STREAM)
        done = self.rehearse(
            "sweep", stream, "--platform", BACKBONE, "--vary", f"job=none,{stream}", "-oo.csv", "--json"
        )
        times = [
            [round(job["simulated_time"], 6) for job in point["jobs"]] for point in json.loads(done.stdout)["points"]
        ]
        self.assertEqual(times, [[1], [2, 2]])

    def test_each_job_has_its_own_files_and_a_part_of_the_page(self):
        stream = self.job("<s>.trace", *STREAM)
        outputs = ("--report", "r.html", "--timeline", "t.json", "--traffic", "t.csv")
        done = self.rehearse("replay", stream, "--job", "shift:ranks=3,name=b", "--platform", BACKBONE, *outputs)
        self.assertRegex(done.stdout, r"job1 met b on 1 link; longest on cluster_backbone")
        self.assertEqual(
            [len((self.folder / f"t.{job}.csv").read_text().splitlines()) for job in ("job1", "b")], [2, 4]
        )
        self.assertTrue(json.loads((self.folder / "t.b.json").read_text()))
        page = (self.folder / "r.html").read_text()
        self.assertEqual(
            re.findall("<summary><b>(.*?)</b>: (.*?)<", page), [("job1", "&lt;s&gt;.trace"), ("b", "shift:ranks=3")]
        )

    def test_an_output_spares_a_jobs_trace(self):
        self.assert_fails(
            2, "would overwrite", "--job", self.job("t.json", SECOND) + ",start=1", "--timeline", "t.json"
        )

    def test_a_platform_file_and_the_energy_of_each_job(self):
        work = self.job("w.trace", SECOND)
        platform = ("--platform", self.platform(cluster(3), PLAIN_MODEL), "--set", "watts=10:100")
        result = self.result(work, "--job", f"{work},start=0.5", *platform)
        self.assertEqual([job["energy"] for job in result["jobs"]], [100, 100])
        self.assertEqual((result["energy"], result["power"]["energy_of_all_hosts"]), (210, 225))
