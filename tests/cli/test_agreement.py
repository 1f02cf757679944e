"""Random programs take the time that `smpirun -replay` gives. REHEARSE_SEEDS=N tries more than the quick set."""
import os
import random

from programs import Program
from support import PLAIN_MODEL, SIMGRID, ReplayTest, SmpiFailed, cluster, for_this_smpirun

QUICK_SEEDS = 3
SEEDS = int(os.environ.get("REHEARSE_SEEDS", QUICK_SEEDS))
HOSTS = 24
FULL_SOLVE = "--cfg=network/optim:Full"
LOOPBACK = {"loopback_bw": "6GBps", "loopback_lat": "100ns"}
FAT_TREE = {"topology": "FAT_TREE", "topo_parameters": "2;4,6;1,2;1,2"}
TORUS = {"topology": "TORUS", "topo_parameters": "4,3,2"}
DRAGONFLY = {"topology": "DRAGONFLY", "topo_parameters": "2,2;2,1;3,2;2"}

CALIBRATED = {
    "smpi/os": "0:3.8e-6:1.1e-10;1420:4.1e-6:9e-11;33500:6e-6:7.1e-11;65536:7.3e-5:2e-10;320000:0:0",
    "smpi/ois": "0:3.7e-6:1.3e-10;1420:3.8e-6:7.8e-11;33500:5.6e-6:6.6e-11;65536:4.2e-6:2.4e-12",
    "smpi/or": "0:3.5e-6:3e-10;1420:8.2e-6:2.7e-10;33500:1.5e-5:2e-10;65536:5.9e-5:1.3e-9;320000:0:0",
    "smpi/bw-factor": "0:0.47;8133:0.68;33500:0.7;65536:0.99",
    "smpi/lat-factor": "0:1.13;8133:2.98;33500:6.46;65536:12.9",
    "smpi/async-small-thresh": "8133",
    "smpi/send-is-detached-thresh": "320000",
    "smpi/test": "8e-6",
    "smpi/iprobe": "2e-6",
}


def star_of_links(policy):
    """Hosts with a link each, and one link between the two halves."""
    hosts = "".join(f'<host id="n{i}" speed="{1 + i % 3}Gf"/>' for i in range(HOSTS))
    links = "".join(
        f'<link id="l{i}" bandwidth="{1 + i % 2}GBps" latency="{i % 4}us" sharing_policy="{policy}"/>'
        for i in range(HOSTS)
    )
    links += '<link id="middle" bandwidth="1.5GBps" latency="400us"/>'
    routes = ""
    for a in range(HOSTS):
        for b in range(a):
            path = [f"l{a}", *(["middle"] if a % 2 != b % 2 else []), f"l{b}"]
            routes += f'<route src="n{a}" dst="n{b}">' + "".join(f'<link_ctn id="{x}"/>' for x in path) + "</route>"
    return f'<zone id="z" routing="Full">{hosts}{links}{routes}</zone>'


# name: (platform, ranks per host)
PLATFORMS = {
    "flat": (cluster(HOSTS), 1),
    "flat_shared": (cluster(HOSTS, sharing_policy="SHARED"), 1),
    "flat_fatpipe": (cluster(HOSTS, sharing_policy="FATPIPE"), 1),
    "flat_limiter": (cluster(HOSTS, limiter_link="1.3GBps"), 1),
    "backbone": (cluster(HOSTS, bb_bw="2GBps", bb_lat="3us"), 1),
    "backbone_fatpipe": (cluster(HOSTS, bb_bw="700MBps", bb_lat="3us", bb_sharing_policy="FATPIPE"), 1),
    "fat_tree": (cluster(HOSTS, **FAT_TREE), 1),
    "fat_tree_limiter": (cluster(HOSTS, **FAT_TREE, limiter_link="1.5GBps", sharing_policy="SHARED"), 1),
    "torus": (cluster(HOSTS, **TORUS), 1),
    "torus_multicore": (cluster(HOSTS, **TORUS, **LOOPBACK, core=2, limiter_link="1.5GBps"), 2),
    "dragonfly": (cluster(HOSTS, **DRAGONFLY), 1),
    "dragonfly_limiter": (cluster(HOSTS, **DRAGONFLY, limiter_link="2GBps"), 1),
    "multicore": (cluster(HOSTS, core=4, **LOOPBACK), 4),
    "multicore_without_loopback": (cluster(HOSTS, core=3), 3),
    "oversubscribed": (cluster(HOSTS, core=2, **LOOPBACK), 5),
    "shared_links": (star_of_links("SHARED"), 2),
    "fatpipe_links": (star_of_links("FATPIPE"), 1),
}


WITH_OVERHEADS = for_this_smpirun(CALIBRATED)


class Agreement(ReplayTest):
    def compare(self, ranks, trace, platform, hosts, tolerance, ours=(), theirs=()):
        hostfile = self.write("hosts", "".join(f"n{host}\n" for host in hosts))
        expected = self.smpi_time(ranks, trace, platform, hostfile, *theirs)
        arguments = [trace, "--platform", platform, "--hostfile", hostfile, "--rules", "smpi", *ours]
        self.assert_close(self.time(*arguments, "--network", "simgrid"), expected, tolerance)
        ours = self.time(*arguments)
        if abs(ours - expected) > tolerance * expected:
            # Only SimGrid's lazy solver may explain it: see test_lazy_simgrid_overloads_a_link.
            expected = self.smpi_time(ranks, trace, platform, hostfile, *theirs, FULL_SOLVE)
            print(f"\n{self.id()}: held to smpirun {FULL_SOLVE}, which differs from its default")
        self.assert_close(ours, expected, tolerance)

    def compare_random(self, name, seed, config, tolerance, flags=()):
        body, ranks_per_host = PLATFORMS[name]
        rng = random.Random(f"{name}/{seed}/{config is None}")
        ranks = rng.choice((2, 3, 5, 8, 12, 16, 19, HOSTS))
        order = rng.sample(range(HOSTS), HOSTS)
        hosts = [order[rank // ranks_per_host] for rank in range(ranks)]
        trace = self.indexed_trace(Program(rng, ranks, phases=12, has_eager_sends=config is not None).ranks)
        with self.subTest(seed=seed):
            try:
                self.compare(ranks, trace, self.platform(body, config), hosts, tolerance, flags, flags)
            except SmpiFailed:
                # With eager messages, smpirun aborts on about one program in a hundred; on none of the quick set.
                if config is None or seed < QUICK_SEEDS:
                    raise
                self.skipTest("smpirun aborted")

    def test_lazy_simgrid_overloads_a_link(self):
        """When two flows leave one host at one instant, SimGrid 3.32 misses the second one's other links."""
        two_at_once = ["compute 1e6", "isend 1 0 1e7 6", "isend 2 0 1e7 6", "waitall"]
        receives_both = ["irecv 0 0 1e7 6", "irecv 3 0 1e7 6", "waitall"]
        trace = self.indexed_trace([two_at_once, ["recv 0 0 1e7 6"], receives_both, ["send 2 0 1e7 6", "compute 1e8"]])
        platform, hosts = self.platform(cluster(4), PLAIN_MODEL), self.write("hosts", "n0\nn1\nn2\nn3\n")
        # Rank 3 has the link into rank 2 to itself for 1 MB, and half of it for the other 9 MB.
        shared = 0.001 + 0.018 + 0.1
        self.assert_close(self.time(trace, "--platform", platform), shared, 1e-3)
        self.assert_close(self.smpi_time(4, trace, platform, hosts, FULL_SOLVE), shared, 1e-3)
        self.assert_close(self.smpi_time(4, trace, platform, hosts), 0.010 + 0.1, 1e-3)

    def test_other_network_models(self):
        # From 3.34 on, SimGrid counts each of our flows twice in its IB model, which Rehearse then refuses.
        for model in ("CM02", "LV08", *(["IB"] if SIMGRID < (3, 34) else [])):
            with self.subTest(model=model):
                self.compare_random("flat", 0, None, 1e-3, [f"--cfg=network/model:{model}"])

    def test_other_settings(self):
        for setting in (
            "network/crosstraffic:no",
            "network/TCP-gamma:8000",
            "network/weight-S:0",
            "smpi/send-is-detached-thresh:0",
            "smpi/grow-injected-times:no",
            "smpi/finalization-barrier:yes",
            "network/loopback-bw:1e8",
        ):
            with self.subTest(setting=setting):
                self.compare_random("shared_links", 2, None, 1e-3, [f"--cfg={setting}"])

    def test_recursive_halving_times_like_smpis(self):
        rng = random.Random("halving")
        for ranks in (1, 2, 3, 6, 7, 8, 13, 16, 23):
            # SMPI drops data when a whole half is empty, so no two neighbours are, nor a lone core rank.
            pairs = ranks - 2 ** (ranks.bit_length() - 1)
            may_be_empty = range(rng.randrange(2), 2 * pairs, 2)
            blocks = [0 if rank in may_be_empty else rng.randrange(1, 20000) for rank in range(ranks)]
            line = "reducescatter " + " ".join(map(str, blocks)) + " 0 0"
            trace = self.indexed_trace([[f"compute {rng.randrange(10**5)}", line, line] for _ in range(ranks)])
            for config in (None, WITH_OVERHEADS):
                with self.subTest(ranks=ranks, calibrated=config is not None):
                    ours = ["--coll", "reduce_scatter=recursive-halving"]
                    theirs = ["--cfg=smpi/reduce_scatter:ompi_basic_recursivehalving"]
                    self.compare(ranks, trace, self.platform(cluster(HOSTS), config), range(ranks), 1e-3, ours, theirs)

    def test_algorithms_under_smpis_names(self):
        lines = {
            "allreduce": "allreduce 40960 0 0",
            "allgather": "allgather 3000 3000 0 0",
            "alltoall": "alltoall 3000 3000 0 0",
            "barrier": "barrier",
            "bcast": "bcast 40000 1 0",
            "gather": "gather 3000 3000 1 0 0",
            "reduce_scatter": "reducescatter " + "3000 " * 8 + "0 0",
        }
        names = "allreduce:rdb allreduce:rab_rdb allreduce:redbcast allgather:rdb alltoall:pair alltoall:basic_linear "
        names += "barrier:ompi_bruck barrier:ompi_basic_linear bcast:binomial_tree gather:ompi_binomial "
        names += "reduce_scatter:mpich_pair reduce_scatter:mpich_rdb"
        for name in names.split():
            line = lines[name.split(":")[0]]
            trace = self.indexed_trace([[f"compute {rank * 7919 % 5 * 30000}", line] for rank in range(8)])
            with self.subTest(name=name):
                flags = [f"--cfg=smpi/{name}"]
                self.compare(8, trace, self.platform(cluster(8), WITH_OVERHEADS), range(8), 1e-3, flags, flags)

    def test_alltoall_on_each_side_of_smpis_table(self):
        cases = {2: (1, 3, 64, 4096), 4: (524287, 524288), 16: (3, 4, 511, 512), 33: (511, 512), 64: (1023, 1024)}
        for ranks, sizes in cases.items():
            for size in sizes:
                trace = self.indexed_trace([[f"alltoall {size} {size} 6 6"]] * ranks)
                with self.subTest(ranks=ranks, size=size):
                    self.compare(ranks, trace, self.platform(cluster(64), WITH_OVERHEADS), range(ranks), 1e-3)


def add_random_test(name, label, config, tolerance):
    def test(self):
        for seed in range(SEEDS):
            self.compare_random(name, seed, config, tolerance)

    setattr(Agreement, f"test_random_programs_{name}{label}", test)


for platform_name in PLATFORMS:
    add_random_test(platform_name, "", None, 1e-3)
    add_random_test(platform_name, "_calibrated", WITH_OVERHEADS, 1e-2)
