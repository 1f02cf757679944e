"""Seeded random MPI programs, as TI actions, that cannot deadlock and that smpirun can replay."""

ENVELOPE = 16
THRESHOLDS = (257, 732, 1426, 3484, 5776, 9376, 15424, 65472, 65536, 1420, 8133, 33500, 320000)
TYPE_BYTES = {0: 8, 1: 4, 3: 2, 6: 1, 26: 16}
ANY_SOURCE, ANY_TAG = -555, -444


class Program:
    def __init__(self, rng, ranks, phases, has_eager_sends=False):
        # SMPI lets eager messages overtake others and then deadlocks, unless tags tell them apart.
        self.has_eager_sends = has_eager_sends
        self.rng = rng
        self.count = ranks
        self.ranks = [[] for _ in range(ranks)]
        self.next_tag = 10
        kinds = [self.chain, self.exchange, self.exchange, self.shift, self.wildcards, self.polls]
        kinds += [self.probes, self.vector_collective, self.block_collective, self.uneven_collective]
        for _ in range(phases):
            if rng.random() < 0.6:
                self.work()
            rng.choice(kinds)()

    def size(self):
        """Bytes; half of them are next to a threshold, with or without the envelope."""
        rng = self.rng
        if rng.random() < 0.5:
            return rng.choice(THRESHOLDS) - rng.choice((0, ENVELOPE)) + rng.choice((-1, 0, 1))
        return rng.choice((0, 1, int(2 ** rng.uniform(0, 18.9)), int(2 ** rng.uniform(10, 18.9))))

    def elements(self):
        datatype = self.rng.choice((6, 6, *TYPE_BYTES))
        return self.size() // TYPE_BYTES[datatype], datatype

    def pair(self):
        return self.rng.sample(range(self.count), 2)

    def fresh_tag(self):
        self.next_tag += 1
        return self.next_tag

    def everyone(self, line):
        for rank, actions in enumerate(self.ranks):
            actions.append(line(rank) if callable(line) else line)

    def work(self):
        scale = 10 ** self.rng.uniform(4, 6.3)
        self.everyone(lambda _: f"compute {self.rng.uniform(0.1, 1) * scale:.3f}")
        if self.rng.random() < 0.2:
            self.rng.choice(self.ranks).append(f"sleep {self.rng.uniform(0, 1e-3):.9f}")

    def chain(self):
        """Blocking messages, in one order that all ranks follow."""
        for _ in range(2 * self.count):
            (source, destination), (count, datatype) = self.pair(), self.elements()
            tag = self.rng.randrange(3)
            self.ranks[source].append(f"send {destination} {tag} {count} {datatype}")
            self.ranks[destination].append(f"recv {source} {tag} {count + self.rng.randrange(2)} {datatype}")

    def post_messages(self, count):
        """Posts non-blocking messages and returns each rank's requests."""
        requests = [[] for _ in self.ranks]
        for _ in range(count):
            (source, destination), (elements, datatype) = self.pair(), self.elements()
            tag = self.fresh_tag() if self.has_eager_sends else self.rng.randrange(3)
            self.ranks[source].append(f"isend {destination} {tag} {elements} {datatype}")
            self.ranks[destination].append(f"irecv {source} {tag} {elements} {datatype}")
            for rank in (source, destination):
                requests[rank].append(f"{source} {destination} {tag}")
        return requests

    def exchange(self):
        requests = self.post_messages(3 * self.count)
        if self.rng.random() < 0.5:
            self.work()
        for actions, keys in zip(self.ranks, requests):
            self.rng.shuffle(keys)
            actions += [f"wait {key}" for key in keys] if self.rng.random() < 0.5 else ["waitall"]

    def polls(self):
        requests = self.post_messages(self.count)
        for actions, keys in zip(self.ranks, requests):
            for key in keys * 2:
                actions += [f"compute {self.rng.uniform(1e3, 2e5):.3f}", f"test {key}"]
            actions.append("waitall")

    def shift(self):
        step, (count, datatype) = self.rng.randrange(self.count), self.elements()
        self.everyone(
            lambda rank: f"sendRecv {count} {(rank + step) % self.count} {count} {(rank - step) % self.count} "
            f"{datatype} {datatype}"
        )

    def wildcards(self):
        """The senders compute for different times, so MPI leaves no choice of order."""
        self.work()
        root, tag = self.rng.randrange(self.count), self.fresh_tag()
        for rank in set(range(self.count)) - {root}:
            self.ranks[rank].append(f"send {root} {tag} {self.size()} 6")
            self.ranks[root].append(f"recv {ANY_SOURCE} {tag} 1000000 6")
        (source, destination), tag = self.pair(), self.fresh_tag()
        self.ranks[source].append(f"send {destination} {tag} {self.size()} 6")
        self.ranks[destination].append(f"recv {source} {tag if self.has_eager_sends else ANY_TAG} 1000000 6")

    def probes(self):
        self.work()
        (source, destination), tag = self.pair(), self.fresh_tag()
        self.ranks[source].append(f"send {destination} {tag} {self.size()} 6")
        self.ranks[destination].append(f"recv {source} {tag} -1 6")

    def vector_collective(self):
        (count, datatype), root = self.elements(), self.rng.randrange(self.count)
        flops = self.rng.choice((0, 0, 50000))
        lines = ["barrier", f"bcast {count} {root} {datatype}", f"reduce {count} {flops} {root} {datatype}"]
        lines += [f"{name} {count} {flops} {datatype}" for name in ("allreduce", "scan", "exscan")]
        self.everyone(self.rng.choice(lines))

    def block_collective(self):
        (count, datatype), root = self.elements(), self.rng.randrange(self.count)
        if self.count > 16:
            count = min(count, self.rng.choice((30, 2000)))
        types = f"{datatype} {datatype}"
        lines = [f"{name} {count} {count} {root} {types}" for name in ("gather", "scatter")]
        lines += [f"{name} {count} {count} {types}" for name in ("allgather", "alltoall")]
        lines += [f"reducescatter {f'{count // 4 + 1} ' * self.count}0 {datatype}"]
        self.everyone(self.rng.choice(lines))

    def uneven_collective(self):
        sizes = [[self.size() for _ in self.ranks] for _ in self.ranks]
        blocks, root = sizes[0], self.rng.randrange(self.count)
        listed = " ".join(map(str, blocks))

        def alltoallv(rank):
            sent, received = sizes[rank], [row[rank] for row in sizes]
            return " ".join(map(str, ["alltoallv", sum(sent), *sent, sum(received), *received, 6, 6]))

        lines = [
            lambda rank: f"gatherv {blocks[rank]} {listed} {root} 6 6",
            lambda rank: f"scatterv {listed} {blocks[rank]} {root} 6 6",
            lambda rank: f"allgatherv {blocks[rank]} {listed} 6 6",
            alltoallv,
            f"reducescatter {listed} 0 6",
        ]
        self.everyone(self.rng.choice(lines))
