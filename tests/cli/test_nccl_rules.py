"""NCCL's rings and trees use every rail, and its rules choose between them."""
import csv
import random
from collections import Counter

from support import ReplayTest

RAIL, FABRIC = 25e9, 300e9
SIZE = 3 << 26


def rails(count, gpus=8, more=""):
    return f"rail:cores={gpus},nics={count},bw={RAIL}Bps,lat=0,fabric-bw={FABRIC}Bps,fabric-lat=0{more}"


class NcclRules(ReplayTest):
    def call(self, ranks, action):
        return self.own_trace(*[action] * ranks)

    def chosen(self, ranks, action, platform):
        (used,) = self.result(self.call(ranks, action), "--platform", platform, "--rules", "nccl")["algorithms"]
        return used["algorithm"]

    def traffic(self, ranks, action, platform, *options):
        self.result(self.call(ranks, action), "--platform", platform, "--traffic", "t.csv", *options)
        with open(self.folder / "t.csv") as file:
            rows = list(csv.reader(line for line in file if not line.startswith("#")))[1:]
        return {(int(row[0]), int(row[1])): int(row[3]) for row in rows}

    def test_a_ring_has_the_bandwidth_of_all_rails(self):
        for hosts, count in (2, 1), (2, 2), (3, 4), (4, 8), (3, 8):
            ranks = 8 * hosts
            for action, laps in (
                (f"allreduce bytes={SIZE}", 2),
                (f"allgather bytes={SIZE // ranks}", 1),
                (f"reduce_scatter bytes={SIZE // ranks}", 1),
            ):
                with self.subTest(action, hosts=hosts, rails=count):
                    seconds = self.time(self.call(ranks, action), "--platform", rails(count), "--rules", "nccl")
                    self.assert_close(seconds, laps * (ranks - 1) / ranks * SIZE / (count * RAIL), 1e-3)

    def test_pipelines_come_near_it(self):
        for count in 1, 2, 8:
            for action, laps, forced in (
                ("bcast root=5", 1, []),
                ("reduce root=5", 1, []),
                ("allreduce", 2, ["--coll", "allreduce=nccl-tree"]),
            ):
                with self.subTest(action, rails=count):
                    trace = self.call(32, f"{action} bytes={SIZE}")
                    seconds = self.time(trace, "--platform", rails(count), "--rules", "nccl", *forced)
                    self.assertTrue(0.999 < seconds / (laps * SIZE / (count * RAIL)) < 1.25, seconds)

    def test_on_one_host_the_fabric_is_the_limit(self):
        seconds = self.time(self.call(8, f"allreduce bytes={SIZE}"), "--platform", rails(2), "--rules", "nccl")
        self.assert_close(seconds, 2 * 7 / 8 * SIZE / FABRIC, 1e-3)

    def test_no_message_changes_its_rail_and_each_rail_carries_as_much(self):
        draw = random.Random(1)
        for _ in range(8):
            gpus, hosts = draw.randint(3, 8), draw.randint(2, 7)
            action = f"allreduce bytes={gpus * gpus * hosts << 16}"
            for algorithm in "nccl-ring", "nccl-tree":
                with self.subTest(algorithm, gpus=gpus, hosts=hosts):
                    sent = self.traffic(gpus * hosts, action, rails(gpus, gpus), "--coll", f"allreduce={algorithm}")
                    carried = Counter()
                    for (sender, receiver), size in sent.items():
                        if sender // gpus != receiver // gpus:
                            carried[sender % gpus, receiver % gpus] += size
                    self.assertEqual(set(carried), {(rail, rail) for rail in range(gpus)})
                    self.assertEqual(len(set(carried.values())), 1)

    def test_the_two_trees(self):
        twelve = "0-8 8-4 8-10 4-2 4-6 2-1 2-3 6-5 6-7 10-9 10-11"
        thirteen = "0-8 8-4 8-12 12-10 4-2 4-6 2-1 2-3 6-5 6-7 10-9 10-11"
        for hosts, edges, second in (12, twelve, lambda host: 11 - host), (13, thirteen, lambda host: (host + 1) % 13):
            expected = Counter()
            for edge in edges.split():
                parent, child = map(int, edge.split("-"))
                for a, b in (parent, child), (second(parent), second(child)):
                    expected.update({(a, b): SIZE // 2, (b, a): SIZE // 2})
            sent = self.traffic(hosts, f"allreduce bytes={SIZE}", "ideal:", "--coll", "allreduce=nccl-tree")
            self.assertEqual(sent, expected)

    def test_the_choices(self):
        for ranks, action, platform, expected in (
            (8, "allreduce bytes=1kB", rails(8), "nccl-ring"),
            (64, "allreduce bytes=1kB", rails(8), "nccl-tree"),
            (64, "allreduce bytes=25MB", rails(8), "nccl-tree"),
            (64, "allreduce bytes=25MB", rails(2), "nccl-ring"),
            (64, "allreduce bytes=25MB", rails(1), "nccl-ring:channels=1"),
            (4, "allreduce bytes=1kB", "cluster:", "nccl-ring:channels=1"),
            (32, "allreduce bytes=1kB", "cluster:", "nccl-tree"),
            (16, "bcast root=0 bytes=1kB", rails(8), "nccl-ring"),
            (16, "alltoall bytes=1kB", rails(8), "flat"),
            (16, "allreduce bytes=1kB noncommutative", rails(8), "recursive-doubling"),
        ):
            with self.subTest(action, ranks=ranks, platform=platform):
                self.assertEqual(self.chosen(ranks, action, platform), expected)

    def test_own_rules_may_count_hosts_and_rails(self):
        rules = self.write("own.rules", "gatherv Hosts >= 3 rails=2 linear\ngatherv flat\notherwise nccl\n")
        for ranks, count, expected in (24, 2, "linear"), (16, 2, "flat"), (24, 4, "flat"):
            gather = ["gatherv root=0 send=8 recv=8"] + ["gatherv root=0 send=8"] * (ranks - 1)
            result = self.result(self.own_trace(*gather), "--platform", rails(count), "--rules", rules)
            self.assertEqual(result["algorithms"][0]["algorithm"], expected)
