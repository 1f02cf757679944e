"""--rules openmpi sends the bytes between each pair of ranks that real Open MPI's monitoring shows.

REHEARSE_SEEDS=N tries N random calls beyond the quick set."""
import csv
import os
import random
import re
from collections import Counter

from real_mpi import MONITORING, RecordTest, built, launcher

ROOTED = "bcast reduce gather scatter gatherv scatterv".split()
REDUCTIONS = "reduce allreduce reduce_scatter reduce_scatter_block scan exscan".split()
NAMES = sorted({*ROOTED, *REDUCTIONS, "barrier", "allgather", "allgatherv", "alltoall"})

# Ranks, and the program's arguments. Between them they reach every algorithm that the rules use below 20 ranks.
QUICK = """
    3 barrier 0 0; 5 barrier 0 0; 11 barrier 0 0
    3 bcast 2 1; 7 bcast 3 2; 7 bcast 500 3; 6 bcast 5000 1; 5 bcast 200000 4; 11 bcast 100 7; 19 bcast 133000 5
    3 reduce 3 1; 7 reduce 100 3; 6 reduce 2000 2; 7 reduce 20000 5; 5 reduce 50000 0; 11 reduce 10 4 noncommutative
    3 allreduce 701 0; 6 allreduce 100 0; 7 allreduce 5001 0; 17 allreduce 3 0; 3 allreduce 20000 0 noncommutative
    9 allreduce 140000 0 noncommutative
    3 reduce_scatter 3000 0; 6 reduce_scatter 10 0; 5 reduce_scatter 9000 0; 7 reduce_scatter 9 0 noncommutative
    6 reduce_scatter_block 2 0; 4 reduce_scatter_block 8 0; 7 reduce_scatter_block 8 0
    5 reduce_scatter_block 100 0; 17 reduce_scatter_block 2 0
    8 allgather 10 0; 7 allgather 10 0; 5 allgatherv 3 0; 6 allgatherv 100 0; 7 allgatherv 4000 0
    5 alltoall 10 0; 17 alltoall 10 0; 7 gather 10 3; 5 gather 500 2; 3 gather 20000 1
    7 scatter 10 4; 5 scatter 300 1; 4 gatherv 5 2; 4 scatterv 5 3; 5 scan 10 0; 5 exscan 10 0
"""


def random_call(rng):
    name, ranks = rng.choice(NAMES), rng.choice((rng.randint(2, 9), rng.randint(2, 36)))
    most = 18 if name in ("bcast", "reduce", "allreduce") else 19 - ranks.bit_length()
    keeps_order = ["noncommutative"] if name in REDUCTIONS and rng.random() < 0.3 else []
    return [ranks, name, int(2 ** rng.uniform(0, most)), rng.randrange(ranks) * (name in ROOTED), *keeps_order]


class OpenMpiRules(RecordTest):
    def compare(self, ranks, *arguments):
        for path in self.folder.glob("monitored.*"):
            path.unlink()
        done = self.record(*launcher("openmpi", ranks), built("openmpi", "one_collective.c"), *arguments, **MONITORING)
        self.assertEqual(done.returncode, 0, done.stderr)
        text = "".join(path.read_text() for path in self.folder.glob("monitored.*"))
        real = Counter()
        for source, destination, size in re.findall(r"^[EI]\t(\d+)\t(\d+)\t(\d+) bytes", text, re.M):
            if source != destination:
                real[source, destination] += int(size)
        result = self.result("run.trace", "--rules", "openmpi", "--traffic", "pairs.csv")
        with open(self.folder / "pairs.csv") as table:
            ours = {(row["from"], row["to"]): int(row["bytes"]) for row in csv.DictReader(table)}
        self.assertEqual(ours, dict(real), result["algorithms"])

    def test_bytes_between_pairs(self):
        rng = random.Random(4)
        calls = [call.split() for call in re.split("[;\n]", QUICK) if call.strip()]
        for call in calls + [random_call(rng) for _ in range(int(os.environ.get("REHEARSE_SEEDS", 0)))]:
            with self.subTest(call=call):
                self.compare(*call)
