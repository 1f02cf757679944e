"""Chakra execution traces, against formulas and against a scheduler that shares nothing with the simulator."""
import csv
import gzip
import heapq
import itertools
import json
import random
import struct
import unittest
from resource import RLIMIT_AS

from schedules import ALLGATHER, ALLREDUCE, ALLTOALL, BARRIER, COLLECTIVE, COMPUTE, METADATA, RECEIVE, REDUCE_SCATTER
from schedules import SEND, chakra_file, field, node, varint
from support import ROOT, SHARED, ReplayTest

SAMPLES = SHARED / "data/chakra"
LATENCY, BANDWIDTH, MIB = 1e-6, 1e9, 1 << 20
RINGS = [word for name in ("allreduce", "allgather", "reduce_scatter") for word in ("--coll", f"{name}=ring")]
IDEAL = ("--platform", "ideal:bw=1GBps,lat=1us", *RINGS, "--coll", "alltoall=pairwise")
FREE = ("--platform", "ideal:bw=1e30Bps,lat=0")


def formula(kind, ranks, size=MIB):
    rounds = (ranks - 1) * (2 if kind == ALLREDUCE else 1)
    return rounds * (LATENCY + (size if kind == ALLGATHER else size / ranks) / BANDWIDTH)


def collective(number, kind=ALLREDUCE, size=MIB, after=(), **attributes):
    return node(number, COLLECTIVE, after, comm_type=kind, comm_size=size, **attributes)


def take_varint(stream):
    number = shift = 0
    for byte in stream:
        number, shift = number | (byte & 127) << shift, shift + 7
        if byte < 128:
            return number
    return None


def decode(message):
    """Its fields by number. The samples have only varints and strings at this level."""
    stream, fields = iter(message), {}
    while (key := take_varint(stream)) is not None:
        value = take_varint(stream)
        fields.setdefault(key >> 3, []).append(bytes(itertools.islice(stream, value)) if key & 7 == 2 else value)
    return fields


def read_nodes(contents):
    """By id: its resource, its microseconds on a free network, and what it depends on."""
    stream, nodes = iter(contents), {}
    messages = iter(lambda: bytes(itertools.islice(stream, take_varint(stream) or 0)), b"")
    for fields in map(decode, list(messages)[1:]):
        is_on_cpu = field(1, "is_cpu_op") + field(27, True) in fields.get(10, [])
        resource = "cpu" if is_on_cpu else "network" if fields[3] == [COLLECTIVE] else "gpu"
        packed = iter(b"".join(fields.get(5, [])))
        duration = fields.get(7, [0])[0] * (resource != "network")
        nodes[fields.get(1, [0])[0]] = resource, duration, set(iter(lambda: take_varint(packed), None))
    return nodes


def schedule(nodes):
    """Each free resource starts its ready node with the lowest id. Returns the seconds until all have ended."""
    waiting = {number: len(needs) for number, (_, _, needs) in nodes.items()}
    followers = {number: [] for number in nodes}
    ready = {"cpu": [], "gpu": [], "network": []}
    for number, (resource, _, needs) in sorted(nodes.items()):
        for need in needs:
            followers[need].append(number)
        ready[resource] += [] if needs else [number]
    now, running = 0, {}
    while running or any(ready.values()):
        for resource, queue in ready.items():
            if queue and resource not in running:
                running[resource] = now + nodes[queue[0]][1], heapq.heappop(queue)
        now = min(running.values())[0]
        for resource in [resource for resource, (end, _) in running.items() if end == now]:
            for follower in followers[running.pop(resource)[1]]:
                waiting[follower] -= 1
                if waiting[follower] == 0:
                    heapq.heappush(ready[nodes[follower][0]], follower)
    return now / 1e6


class Chakra(ReplayTest):
    def ranks(self, *ranks):
        for stale in self.folder.glob("job/*"):
            stale.unlink()
        for rank, nodes in enumerate(ranks):
            self.write(f"job/step.{rank}.et", chakra_file(*nodes))
        return "job"

    def test_collectives_take_their_formulas_time(self):
        for kind in (ALLREDUCE, ALLGATHER, ALLTOALL, REDUCE_SCATTER):
            with self.subTest(kind=kind):
                trace = self.ranks(*([collective(rank, kind)] for rank in range(4)))
                self.assert_close(self.time(trace, *IDEAL), formula(kind, 4))
                self.assert_close(self.time("job/step.2.et", "--ranks", "16", *IDEAL), formula(kind, 16))

    def test_any_file_names_the_trace_and_may_be_gzipped(self):
        self.ranks(*[[collective(0)]] * 3)
        plain = self.folder / "job/step.1.et"
        self.write("job/step.1.et.gz", gzip.compress(plain.read_bytes()))
        self.assert_fails(2, "rank 1 has another file too", "job")
        plain.unlink()
        times = {self.time(path) for path in ("job", "job/", "job/step.1.et.gz", "job/step.2.et")}
        self.assertEqual(times, {self.time("step.0.et", cwd=self.folder / "job")})
        self.assert_fails(2, "would overwrite this input", "job", "--traffic", "job/step.2.et")

    def test_random_graphs_take_the_schedulers_time(self):
        for seed in range(6):
            draw = random.Random(seed)
            ids, nodes = draw.sample(range(1000), 150), []
            for place, number in enumerate(ids):
                needs = draw.sample(ids[:place], min(place, draw.randrange(3)))
                work = node(
                    number,
                    COMPUTE,
                    needs,
                    draw.randrange(1, 10**6),
                    control=[number, 5000],
                    is_cpu_op=draw.random() < 0.5,
                )
                nodes.append(work)
            trace = self.ranks(nodes)
            self.assert_close(self.time(trace, "-n", "3", *FREE), schedule(read_nodes(chakra_file(*nodes))))

    def test_ranks_may_reach_collectives_in_different_orders(self):
        def rank(first, second):
            """Each is listed as given, and the second is reached after 5 ms."""
            return [collective(1, *first), node(2, COMPUTE, microseconds=5000), collective(3, *second, after=[2])]

        one, other = (ALLREDUCE, MIB), (ALLGATHER, 4096)
        trace = self.ranks(rank(one, other), rank(other, one))
        expected = 5e-3 + formula(ALLREDUCE, 2) + formula(ALLGATHER, 2, 4096)
        self.assert_close(self.time(trace, *IDEAL), expected)
        self.assertIn("different orders", self.rehearse("convert", trace, "out.goal").stderr)
        self.assert_close(self.time("out.goal", *IDEAL[:2]), expected, 0.01)
        trace = self.ranks(
            *([collective(1, *a), collective(2, *b, after=[1])] for a, b in ((one, other), (other, one)))
        )
        self.assert_fails(1, "step.0.et:1: rank 0 waits for the other members of this collective", trace)

    def test_a_collective_is_hidden_behind_computation(self):
        trace = self.ranks(
            [node(0, COMPUTE, microseconds=1000), collective(1), node(2, COLLECTIVE, [], 7, is_cpu_op=True)]
        )
        communication = self.result(trace, "-n", "4", *IDEAL)["communication"]
        self.assert_close(communication["hidden"], 1e-3)
        self.assert_close(communication["exposed"], formula(ALLREDUCE, 4) - 1e-3)
        self.assert_noted("With --ranks N", trace)

    def test_groups_come_from_the_trace_or_from_a_file(self):
        groups = {"even": [0, 2], "odd": [1, 3]}
        listed = json.dumps([{"pg_name": name, "ranks": ranks} for name, ranks in groups.items()])
        calls = [collective(1, pg_name=name) for name in ("even", "odd") * 2]
        trace = self.ranks(*([node(0, METADATA, inputs=f'["{listed}"]'), call] for call in calls))
        self.assert_close(self.time(trace, *IDEAL), formula(ALLREDUCE, 2))
        trace = self.ranks(*([call] for call in calls))
        self.assert_fails(2, "step.0.et:1: .*who is in group 'even'.*--groups", trace)
        self.write("groups.json", "\ufeff" + json.dumps({**groups, "0": [0, 1, 2, 3]}))
        self.assert_close(self.time(trace, "--groups", "groups.json", *IDEAL), formula(ALLREDUCE, 2))
        self.assert_fails(2, "not purely data-parallel", "job/step.0.et", "-n", "8", "--groups", "groups.json")
        self.assert_fails(2, "bad.json:2: ", trace, "--groups", self.write("bad.json", '{"even":\n [0, 2,]}'))

    def test_a_subgroup_cannot_stand_for_all_though_the_world_lists_no_ranks(self):
        def lone(members, **world):
            listed = json.dumps([{"pg_name": "0", "ranks": [], **world}, {"pg_name": "1", "ranks": members}])
            return self.ranks([node(0, METADATA, inputs=f'["{listed}"]'), collective(1, pg_name="1")]), "-n", "8"

        self.assert_fails(2, "not purely data-parallel", *lone([0, 1], group_size=8))
        self.assert_fails(2, "not purely data-parallel", *lone([0, 2]))
        self.assert_noted("does not say how many the job had", *lone([0, 1]))
        result = self.result(*lone([0, 1], group_size=2), *IDEAL)
        self.assert_close(result["simulated_time"], formula(ALLREDUCE, 8))
        self.assertNotIn("how many", str(result["notes"]))

    def test_a_collective_without_a_group_spans_all_ranks(self):
        groups = self.write("groups.json", json.dumps({"0": [0, 1], "1": [2, 3]}))
        trace = self.ranks(*[[collective(1)]] * 4)
        self.assert_close(self.time(trace, "--groups", groups, *IDEAL), formula(ALLREDUCE, 4))

    def test_attributes_of_another_type_are_refused(self):
        for name in "num_ops", "is_cpu_op":
            self.assert_fails(2, f"the {name} of node 1 is not", self.ranks([node(1, COMPUTE, **{name: "1"})]))

    def test_launches_alone_are_noted(self):
        launch = node(1, COLLECTIVE, comm_type=ALLREDUCE, is_cpu_op=True)
        self.assert_noted("nothing is sent", self.ranks(*[[launch]] * 2))
        self.assertNotIn("nothing is sent", str(self.result(self.ranks(*[[launch, collective(2)]] * 2))["notes"]))

    def test_endless_input_is_refused_early(self):
        trace = self.ranks([collective(1)])
        self.assert_fails(2, "limited to 64 MiB", trace, "--groups", "/dev/stdin", input=" " * (65 * MIB))
        zeros = self.write("zeros.0.et.gz", gzip.compress(chakra_file() + bytes(30 * MIB), 1))
        self.assert_fails(2, ":2: an earlier node has the id 0", zeros, limits={RLIMIT_AS: 1 << 30})

    def test_sends_leave_at_once_and_one_at_a_time(self):
        sizes = [
            field(7, 10**6),
            field(13, 10**6),
            field(17, 2 * 10**6),
            varint(19 << 3 | 5) + struct.pack("<I", 10**6),
        ]

        def rank(peer):
            sends = [node(i, SEND, comm_type=SEND, comm_dst=peer, comm_size=size) for i, size in enumerate(sizes)]
            return sends + [node(4 + i, RECEIVE, [3], comm_src=peer, comm_size=10**6) for i in range(4)]

        trace = self.ranks(rank(1), rank(0))
        self.assert_time(4 * 1.001e-3, trace, *IDEAL[:2])
        self.assertEqual(self.rehearse("convert", trace, "out.rtz").returncode, 0)
        self.assertEqual(self.time("out.rtz", "--platform", "loggops:"), self.time(trace, "--platform", "loggops:"))
        self.assert_fails(2, "node 0 is a send, so this file cannot stand", "job/step.0.et", "-n", "2")

    def test_a_sweep_varies_the_ranks_of_one_file(self):
        trace = self.ranks([collective(0, REDUCE_SCATTER)])
        done = self.rehearse("sweep", trace, *IDEAL, "--vary", "ranks=2,8", "-o", "out.csv")
        self.assertEqual(done.returncode, 0, done.stderr)
        for row, ranks in zip(csv.DictReader((self.folder / "out.csv").read_text().splitlines()), (2, 8), strict=True):
            self.assert_close(float(row["simulated_time"]), formula(REDUCE_SCATTER, ranks))

    def test_faults_have_their_place(self):
        barrier = [node(0, COLLECTIVE, comm_type=BARRIER)]
        for ranks, message in (
            ([[node(7, COMPUTE, [9]), node(9, COMPUTE, [7])]], "step.0.et:1: .*cycle: node 7 -> node 9 -> node 7"),
            (
                [[node(1, COMPUTE), node(2, COMPUTE, [3])]],
                "step.0.et:2: node 2 depends on node 3, which the file lacks",
            ),
            ([[node(1, COMPUTE), node(1, COMPUTE)]], "step.0.et:2: an earlier node has the id 1"),
            ([[node(1, SEND, comm_dst=1, comm_size=1)]], "step.0.et:1: node 1 sends to rank 1, whose file is missing"),
            ([[collective(1, size=-1)]], "step.0.et:1: the comm_size of node 1 is not a whole number"),
            ([[node(1, 9)]], "step.0.et:1: node 1 has the unknown type 9"),
            ([[*barrier, collective(1)], barrier], "step.0.et:2: .*allreduce .* has no partner on rank 1"),
        ):
            with self.subTest(message):
                self.assert_fails(2, message, self.ranks(*ranks))
        self.ranks(barrier, barrier, barrier)
        whole = chakra_file(*barrier, collective(1))
        for contents, message in (
            (whole[:-3], ":2: the file is cut short"),
            (gzip.compress(whole)[:-4], ":3: the file is cut short"),
            (b"", ": the file is cut short"),
            (b'{"schema": 1}', ": this is JSON"),
        ):
            self.write("job/step.1.et", contents)
            self.assert_fails(2, "step.1.et" + message, "job")
        (self.folder / "job/step.1.et").unlink()
        self.assert_fails(2, "job: the file of rank 1, step.1.et, is missing", "job/step.0.et")

    def test_the_fuzzers_seed_is_a_trace(self):
        self.assert_close(self.time(ROOT / "tests/data/chakra", "-n", "4", *IDEAL), 1510e-6 + formula(ALLREDUCE, 4))


@unittest.skipUnless(SAMPLES.exists(), "needs the shared samples")
class Samples(ReplayTest):
    def test_astra_sims_collectives_take_their_formulas_time(self):
        kinds = {
            "all_reduce": ALLREDUCE,
            "all_gather": ALLGATHER,
            "all_to_all": ALLTOALL,
            "reduce_scatter": REDUCE_SCATTER,
        }
        for name, kind in kinds.items():
            self.assert_close(self.time(SAMPLES / f"astra-{name}-8", *IDEAL), formula(kind, 8))
        self.assert_close(self.time(SAMPLES / "astra-custom-ring-8", *IDEAL), formula(ALLREDUCE, 8) + 7 * 7e-6)

    def test_pytorch_takes_the_schedulers_time(self):
        trace = SAMPLES / "pytorch-one-rank/chakra.0.et"
        self.assert_close(self.time(trace, "--ranks", "8", *FREE), schedule(read_nodes(trace.read_bytes())))
