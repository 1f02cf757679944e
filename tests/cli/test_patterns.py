"""Patterns in place of a trace."""
import csv
import json

from support import ReplayTest

FREE = "--platform=cluster:speed=1Gf,bw=1e18Bps,lat=0s"
EXAMPLES = (
    "halo:ranks=12,dims=3,allreduce=8",
    "wavefront:ranks=6,blocks=3",
    "transpose:ranks=5",
    "incast:ranks=7,root=2",
    "shift:ranks=6,distance=-2",
    "random:ranks=9",
    "training:data=2,tensor=2,pipeline=2,layers=4",
)


class Patterns(ReplayTest):
    def pairs(self, *arguments):
        self.result(*arguments, "--traffic", "pairs.csv")
        with open(self.folder / "pairs.csv") as file:
            return {(int(row["from"]), int(row["to"])) for row in csv.DictReader(file)}

    def test_empty_steps_are_not_gone_through(self):
        for pattern in "wavefront:blocks=1000000,steps=1000000000", "wavefront:blocks=1000000,steps=10000,allreduce=8":
            self.assertEqual(self.time(f"{pattern},ranks=1,compute=0s", timeout=60), 0)

    def test_their_messages(self):
        for pattern, messages in {
            "halo:ranks=5,dims=1": 2 * 5,
            "halo:ranks=16,steps=3": 3 * 4 * 16,
            "halo:ranks=27,dims=3": 6 * 27,
            "halo:dims=3x4,periodic=no": 2 * (2 * 4 + 3 * 3),
            "wavefront:ranks=9,blocks=2": 2 * 12,
            "incast:ranks=9": 8,
            "shift:ranks=9": 9,
            "random:ranks=9,steps=2": 18,
            "training:data=1,pipeline=4,microbatches=5": 2 * 3 * 5,
        }.items():
            with self.subTest(pattern=pattern):
                result = self.result(f"{pattern},bytes=1kB")
                self.assertEqual((result["p2p_messages"], result["p2p_bytes"]), (messages, 1000 * messages))

    def test_their_times(self):
        for pattern, seconds in {
            "halo:ranks=8,steps=3": 3,
            "halo:ranks=8,base=2": 1 / 4,
            "wavefront:dims=3x4,blocks=5": 3 + 4 - 2 + 5,
            "training:data=1,pipeline=4,microbatches=8,layers=8": (8 + 4 - 1) * 2 * 3,
            "training:data=2,tensor=4,layers=2": 2 * 3 / 4,
        }.items():
            with self.subTest(pattern=pattern):
                self.assert_close(self.time(f"{pattern},compute=1s", FREE), seconds)

    def test_a_random_step_is_a_permutation_that_follows_the_seed(self):
        drawn = [self.pairs("random:ranks=37", "--seed", seed) for seed in (1, 2, 1)]
        self.assertEqual([sorted(side) for side in zip(*drawn[0])], [list(range(37))] * 2)
        self.assertEqual((drawn[0] == drawn[1], drawn[0] == drawn[2]), (False, True))
        self.assertEqual(self.pairs("shift:ranks=5,distance=-1"), {(rank, (rank - 1) % 5) for rank in range(5)})

    def test_a_written_pattern_takes_the_same_time(self):
        for pattern in EXAMPLES:
            for output in "out.trace", "out.rtz":
                with self.subTest(pattern=pattern, output=output):
                    text = f"{pattern},steps=2,compute=1ms"
                    self.assertEqual(self.rehearse("convert", text, output).returncode, 0)
                    self.assertEqual(self.time(output), self.time(text))

    def test_typing_does_not_matter(self):
        self.assertEqual(self.time(" Halo: Ranks = 8 , bytes=64 kB,"), self.time("halo:ranks=8,bytes=64000"))

    def test_bad_patterns_name_the_cause(self):
        for pattern, cause in {
            "hallo:ranks=4": "no pattern 'hallo'",
            "halo:": "give the ranks",
            "halo:ranks=4,size=1": "no key 'size'",
            "halo:ranks=4,compute=1,5ms": "decimal|unit",
            "halo:ranks=5,dims=2x2": "ranks is 5",
            "halo:ranks=99999999": "16777216|16,777,216",
            "training:ranks=6,tensor=4": "no multiple",
            "incast:ranks=4,root=4": "root is 4",
        }.items():
            with self.subTest(pattern=pattern):
                self.assert_fails(2, cause, pattern)

    def test_a_sweep_varies_their_keys(self):
        axes = ["--vary", "bytes=1kB..2kB", "--vary", "compute=1ms,2ms", "--vary", "lat=1us,9us"]
        done = self.rehearse("sweep", "halo:", "-n", 8, *axes, "-o", "out.csv", "--json")
        self.assertEqual(done.returncode, 0, done.stderr)
        for point in json.loads(done.stdout)["points"]:
            alone = "halo:ranks=8,bytes={bytes},compute={compute} --platform=cluster:lat={lat}".format(
                **point["values"]
            )
            self.assertEqual(point["simulated_time"], self.time(*alone.split()))
        self.assertIn("Options: -n 8\n", self.rehearse("sweep", "halo:", "-n", 8, *axes, "-o", "out.csv").stdout)
        done = self.rehearse("sweep", "halo:ranks=8", "--platform=torus:", "--vary", "dims=2x4,4x2", "-o", "out.csv")
        self.assertRegex(done.stderr, "both the pattern and the platform have dims")
