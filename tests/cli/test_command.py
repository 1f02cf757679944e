"""The command line and what it prints."""
import json
import os
import pty
import shlex
import subprocess

from support import REHEARSE, ReplayTest

PROGRAM = ("compute 3e6; send 1 0 1e6 6; bcast 1000 0 6", "recv 0 0 1e6 6; bcast 1000 0 6; compute 1e6")
IDEAL = ("--platform", "ideal:bw=1GBps,lat=0")
SUMMARY = """Predicted time: 5.001 ms (0.005001000 s)

  Trace          trace.txt
  Platform       ideal:hosts=2,cores=1,speed=1Gf,bw=1GBps,lat=0
  Routing        static
  Ranks          2, on 2 of 2 hosts

Where the average rank spends it
  Computing            2 ms   40.0%
  Waiting, p2p       2.5 ms   50.0%
  Waiting, coll.       1 us    0.0%
  Ended early        500 us   10.0%

Slowest ranks       ends at    computes       waits  host
  rank 1           5.001 ms        1 ms    4.001 ms  n1
  rank 0           4.001 ms        3 ms    1.001 ms  n0

Traffic
  Point to point 1.0 MB in 1 message
  Collectives    1.0 kB in 1 message

Collectives, by mpich's rules
  bcast          binomial, 1 call
  The trace records no communicators, so each collective is taken to span all ranks.

Why the average rank waits
  Late sender        1.5 ms   30.0%
  Transfers            1 ms   20.0%

Busiest links
   20.0% full      1.0 MB  n0_to_switch0
   20.0% full      1.0 MB  switch0_to_n1

Critical path
  Computation          4 ms   80.0%
  Bandwidth        1.001 ms   20.0%

Efficiency: 40% = load balance 67% x serialisation 75% x transfer 80%

This run is limited by bandwidth: links of unlimited bandwidth would save up to 1.001 ms (20%).
"""


class Output(ReplayTest):
    def test_the_summary(self):
        done = self.rehearse("replay", self.trace(*PROGRAM), *IDEAL)
        self.assertEqual((done.returncode, done.stderr, done.stdout), (0, "", SUMMARY))

    def test_json(self):
        result = self.result(self.trace(*PROGRAM), *IDEAL)
        self.assert_close(result["simulated_time"], 5.001e-3, 1e-12)
        counts = {"ranks": 2, "messages": 2, "bytes": 1001000, "p2p_messages": 1, "p2p_bytes": 1000000}
        self.assertEqual({name: result[name] for name in counts}, counts)
        self.assert_close(result["mean_time"]["p2p"], 2.5e-3)
        self.assertRegex(result["caveats"][0], "no communicators")
        self.assertEqual(self.result(self.trace("compute 1"))["caveats"], [])

    def test_json_never_replaces_an_input(self):
        self.assert_fails(2, "would overwrite", self.trace(*PROGRAM), "--json=./trace.txt")
        self.assertEqual(self.result("trace.txt")["ranks"], 2)

    def test_json_in_a_file_leaves_the_summary(self):
        done = self.rehearse("replay", "--json=out.json", self.trace(*PROGRAM), *IDEAL)
        self.assertEqual(done.stdout, SUMMARY)
        self.assertEqual(json.loads((self.folder / "out.json").read_text())["ranks"], 2)

    def test_output_that_cannot_be_written(self):
        done = self.rehearse("replay", self.trace(*PROGRAM), *IDEAL, "--json=no/such/folder")
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        with open("/dev/full", "w") as full:
            self.assertEqual(self.rehearse("replay", "trace.txt", stdout=full).returncode, 2)

    def test_a_progress_bar_on_a_terminal_alone(self):
        trace = self.write("long.txt", "0 compute 1\n" * 100000)
        reader, terminal = pty.openpty()
        with open(reader, "rb", buffering=0) as screen:
            # The bar waits a moment before it shows, and so does a host file that is a pipe.
            command = f"(sleep 1; echo n0) | {shlex.quote(REHEARSE)} replay {trace} --hostfile /dev/stdin"
            subprocess.run(command, shell=True, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=terminal, check=True)
            self.assertRegex(screen.read(4096), rb"\rreplaying \[#* +\] +\d+%")
        os.close(terminal)
        self.assertEqual(self.rehearse("replay", trace).stderr, "")


class Usage(ReplayTest):
    def test_help_and_version(self):
        for arguments, pattern in (
            (["--help"], "replay TRACE"),
            (["replay", "-h"], "--platform"),
            (["--version"], r"\d\.\d"),
        ):
            done = self.rehearse(*arguments)
            self.assertEqual(done.returncode, 0)
            self.assertRegex(done.stdout, pattern)

    def test_bad_usage(self):
        trace = self.trace(*PROGRAM)
        cases = {
            "--platfrom=x": "did you mean --platform",
            "--plat=x": "unknown option",
            "-x": "unknown option",
            "--platform": "needs a value",
            "--rules=intel": "mpich, openmpi, smpi or nccl",
            "--network=fast": "flow or simgrid",
            "--buffers=none": "folded or private",
            "--coll=bcast": "NAME=ALGORITHM",
            "--coll=broadcast=flat": "no collective 'broadcast'",
            "--coll=bcast=ring": "it has binary, bine, binomial",
        }
        for option, pattern in cases.items():
            with self.subTest(option=option):
                self.assert_fails(2, pattern, trace, option)
        self.assert_fails(2, "name a trace")
        self.assertEqual([self.rehearse(*words).returncode for words in ([], ["play"])], [2, 2])

    def test_smpiruns_single_dashes(self):
        self.assertEqual(self.result(self.trace(*PROGRAM), "-platform", "cluster:cores=2")["hosts_used"], 1)
