"""What jobs on one machine cost each other, and what they must not."""
from support import PLAIN_MODEL, ReplayTest

THREADED = "0 compute 100ms parallel=100% threads=4"
FOUR_CORES = ("--platform", "cluster:cores=4", "--cores-per-rank", "4")
SHARING = "hosts=0,shared=yes"
# One message of 1 GB, envelope and all.
STREAM = ("0 send to=1 bytes=999999984", "1 recv from=0")
UNRECEIVED = ("0 send to=1 bytes=60kB", "0 compute 1us")
SLOW = "cluster:bw=1MBps,lat=0s,watts=60:200,eager=100kB"


class MachineTest(ReplayTest):
    def job(self, name, ranks, *lines):
        return self.write(name, "\n".join(["rehearse-trace 2", f"ranks {ranks}", *lines, "end\n"]))

    def run_jobs(self, jobs, *options):
        return self.result(*(f"--job={job}" for job in jobs), *options)


class SharedHosts(MachineTest):
    def test_threads_lose_nothing_to_a_job_that_is_not_running(self):
        other = self.job("o.trace", 1, "0 compute 1ms")
        for lines in ([THREADED], [f"0/{stream} compute 25ms" for stream in range(4)]):
            with self.subTest(lines):
                jobs = [f"{self.job('t.trace', 1, *lines)},{SHARING}", f"{other},{SHARING},start=10s"]
                job = self.run_jobs(jobs, *FOUR_CORES)["jobs"][0]
                self.assert_close(job["simulated_time"], 0.025)
                self.assert_close(job["time_alone"], 0.025)

    def test_streams_are_not_slowed_by_a_job_that_is_not_running(self):
        lines = "0 compute 200us", "0/1 compute 900us", "0/2 compute 900us", "0 sleep 5ms"
        jobs = [
            f"{self.job('t.trace', 1, *lines)},{SHARING}",
            f"{self.job('o.trace', 1, '0 sleep 1us')},{SHARING},start=1s",
        ]
        self.assert_close(self.run_jobs(jobs, "--platform=cluster:hosts=1")["jobs"][0]["slowdown"], 1)

    def test_eight_threads_on_four_cores_take_twice_as_long(self):
        for lines in ([THREADED], [f"0/{stream} compute 25ms" for stream in range(4)]):
            with self.subTest(lines):
                for job in self.run_jobs([f"{self.job('t.trace', 1, *lines)},{SHARING}"] * 2, *FOUR_CORES)["jobs"]:
                    self.assert_close(job["simulated_time"], 0.05)
                    self.assert_close(job["slowdown"], 2)

    def test_each_thread_gets_an_equal_share(self):
        traces = self.job("t.trace", 1, THREADED), self.job("o.trace", 1, "0 compute 25ms")
        for job in self.run_jobs([f"{trace},{SHARING}" for trace in traces], *FOUR_CORES)["jobs"]:
            self.assert_close(job["slowdown"], 5 / 4)

    def test_streams_keep_to_the_cores_of_their_rank(self):
        eight = self.job("t.trace", 1, *(f"0/{stream} compute 25ms" for stream in range(8)))
        jobs = [f"{eight},{SHARING},start={start}" for start in (0, 1, 2)]
        for job in self.run_jobs(jobs, "--platform", "cluster:cores=8", "--cores-per-rank", "4")["jobs"]:
            self.assert_close(job["simulated_time"], 0.05)

    def test_jobs_take_free_cores_and_so_their_ports(self):
        # The third comes when the second has gone, and while the first still runs.
        keys = "hosts=0-1,shared=yes,ranks-per-host=1"
        stream, brief = self.job("s.trace", 2, *STREAM), self.job("b.trace", 2, "0 compute 1ms")
        platform = ("--platform", "cluster:hosts=2,cores=2,nics=2,bw=1GBps,lat=0s")
        for jobs in ([stream, stream], [stream, brief, f"{stream},start=2ms"]):
            with self.subTest(jobs):
                result = self.run_jobs([f"{job},{keys}" for job in jobs], *platform)
                self.assert_close(result["jobs"][0]["simulated_time"], 1)
                self.assert_close(result["jobs"][-1]["simulated_time"], 1)

    def test_a_deadlock_of_polls_on_a_crowded_host_is_reported(self):
        stuck = self.job("p.trace", 2, "0 smpi_probe from=1", "1 smpi_probe from=0")
        self.assert_fails(1, "deadlock", f"--job={stuck},ranks-per-host=2")
        self.assert_fails(1, "deadlock", *[f"--job={stuck},hosts=0-1,shared=yes"] * 2)

    def test_a_job_with_a_node_shares_no_host(self):
        platform = self.platform(
            '<zone id="z" routing="Full"><host id="n0" speed="1Gf"/>'
            '<host id="n1" speed="1Gf"><prop id="rehearse/mem-bw" value="1GBps"/></host></zone>'
        )
        work = self.job("w.trace", 2, "0 compute 1ms")
        jobs = (f"--job={work},hosts={hosts},shared=yes" for hosts in ("0-1", "0"))
        self.assert_fails(2, "cannot share host 'n0', since 'job1' also has", *jobs, "--platform", platform)


class Slowdown(MachineTest):
    def test_jobs_slow_each_other_on_a_fat_pipe(self):
        hosts = "".join(f'<host id="n{number}" speed="1Gf"/>' for number in range(4))
        platform = self.platform(
            f'<zone id="z" routing="Full">{hosts}'
            '<link id="a" bandwidth="10GBps" latency="1us"/><link id="b" bandwidth="10GBps" latency="3us"/>'
            '<link id="pipe" bandwidth="1GBps" latency="1us" sharing_policy="FATPIPE"/>'
            '<route src="n0" dst="n1"><link_ctn id="a"/><link_ctn id="pipe"/></route>'
            '<route src="n2" dst="n3"><link_ctn id="b"/><link_ctn id="pipe"/></route></zone>',
            {**PLAIN_MODEL, "network/weight-S": "0"},
        )
        # With twice the latency, the second has half the rate for as long as the first runs.
        stream = self.job("s.trace", 2, *STREAM)
        first, second = self.run_jobs([stream, stream], "--platform", platform)["jobs"]
        self.assert_close(first["slowdown"], 1, 1e-4)
        self.assert_close(second["slowdown"], 1.5, 1e-4)


class Ending(MachineTest):
    def test_a_message_that_nobody_receives_uses_no_energy_after_the_end(self):
        jobs = [self.job("u.trace", 2, *UNRECEIVED), self.job("o.trace", 1, "0 compute 1ms") + ",repeat=yes"]
        result = self.run_jobs(jobs, "--platform", f"{SLOW},hosts=3")
        self.assert_close(result["simulated_time"], 1e-6)
        self.assert_close(result["energy"], (200 + 60 + 200) * 1e-6)

    def test_it_keeps_no_job_waiting_but_still_loads_its_link(self):
        jobs = [self.job("u.trace", 2, *UNRECEIVED), self.job("s.trace", 2, "0 send to=1 bytes=30kB", "1 recv from=0")]
        second = self.run_jobs([*jobs, self.job("w.trace", 2, "0 compute 1s")], "--platform", f"{SLOW},hosts=2")[
            "jobs"
        ][1]
        self.assert_close(second["start"], 1e-6)
        self.assert_close(second["slowdown"], 2, 1e-3)

    def test_a_job_waits_for_what_finalize_would(self):
        freed = (
            "0 isend to=1 bytes=999999984 req=1",
            "0 request_free req=1",
            "1 irecv from=0 req=1",
            "1 request_free req=1",
        )
        access = ("window 1", "0-1 win_create win=1 bytes=1GB", "0 win_lock win=1 to=1", "0 put win=1 to=1 bytes=1GB")
        for lines in (freed, access):
            with self.subTest(lines):
                result = self.run_jobs([self.job("f.trace", 2, *lines)], "--platform", "cluster:bw=1GBps,lat=0s")
                self.assert_close(result["simulated_time"], 1, 1e-4)

    def test_a_round_that_begins_at_the_end_counts_for_nothing(self):
        stream = self.job("s.trace", 2, *STREAM)
        for jobs in ([stream, f"{stream},repeat=yes"], [f"{stream},repeat=yes", stream]):
            result = self.run_jobs(jobs)
            self.assertEqual((result["messages"], result["notes"]), (2, []))

    def test_a_message_that_is_cut_short_gives_no_note_on_costs(self):
        self.assertEqual(self.result(self.job("s.trace", 2, *STREAM), "--until", "1us")["notes"], [])
        self.assert_noted(
            "leaves out.*overhead",
            "shift:ranks=2,bytes=1,steps=1000",
            "--platform",
            "cluster:lat=100ns",
            "--until",
            "20us",
        )


class Placement(MachineTest):
    def test_round_robin_deals_over_the_fewest_hosts_that_hold_the_job(self):
        job = self.job("s.trace", 2, *STREAM) + ",placement=round-robin"
        result = self.run_jobs([job, f"{job},ranks-per-host=1"], "--platform", "cluster:cores=2,hosts=4")
        self.assertEqual([job["hosts"] for job in result["jobs"]], ["n0", "n1-n2"])
