"""Writes inputs whose cost could grow faster than their size, such as many flows that all slow one another."""
import math
import random
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Trace:
    ranks: int
    lines: list[str]
    options: tuple[str, ...] = ()
    zone: str = ""  # of a platform of its own

    def text(self) -> str:
        return "\n".join(["rehearse-trace 1", f"ranks {self.ranks}", *self.lines, "end", ""])


def uneven_alltoallv(size: int, chance: random.Random) -> Trace:
    ranks = math.isqrt(size)
    sizes = {(source, target): chance.randint(1000, 100000) for source in range(ranks) for target in range(ranks)}
    lines = []
    for rank in range(ranks):
        sent = ",".join(str(sizes[rank, peer]) for peer in range(ranks))
        received = ",".join(str(sizes[peer, rank]) for peer in range(ranks))
        lines.append(f"{rank} alltoallv send={sent} recv={received}")
    return Trace(ranks, lines)


def alltoallv_at_once(size: int, chance: random.Random) -> Trace:
    """SMPI's algorithm posts every message at once."""
    trace = uneven_alltoallv(size, chance)
    return Trace(trace.ranks, trace.lines, ("--rules", "smpi"))


def crowded_hosts(size: int, chance: random.Random) -> Trace:
    """A random permutation among the ranks of 16 hosts."""
    target = chance.sample(range(size), size)
    source = sorted(range(size), key=lambda rank: target[rank])
    lines = [
        f"{rank} sendrecv to={target[rank]} from={source[rank]} bytes={chance.randint(10**5, 10**6)}"
        for rank in range(size)
    ]
    return Trace(size, lines, ("--platform", f"cluster:hosts=16,cores={size // 16 + 1}"))


def two_bottlenecks(size: int, chance: random.Random) -> Trace:
    """Every other rank sends to both rank 0 and rank 1."""
    lines = []
    for sender in range(2, size + 2):
        for sink in (0, 1):
            lines.append(f"{sink} irecv from={sender} req={sender}")
            lines.append(f"{sender} isend to={sink} bytes={10**5 + 100 * sender + chance.randrange(90)} req={sink + 1}")
    return Trace(size + 2, [*lines, "all wait_all"])


def staggered_incast(size: int, chance: random.Random) -> Trace:
    """The ranks of a torus send to rank 0, a microsecond apart."""
    lines = []
    for sender in range(1, size + 1):
        lines += [f"0 irecv from={sender} req={sender}", f"{sender} compute {sender}us"]
        lines.append(f"{sender} send to=0 bytes={10**6 + 100 * sender + chance.randrange(90)}")
    return Trace(size + 1, [*lines, "0 wait_all"], ("--platform", "torus:"))


def one_core(size: int, chance: random.Random) -> Trace:
    lines = [f"{rank} compute {chance.randint(1000, 100000)}us" for rank in range(size) for _ in range(3)]
    return Trace(size, lines, ("--platform", "cluster:hosts=1"))


def cancellations(size: int, _chance: random.Random) -> Trace:
    """The newest receive is cancelled first."""
    posted = [f"0 irecv from=1 req={request + 1}" for request in range(size)]
    return Trace(2, [*posted, *(f"0 cancel req={size - request}" for request in range(size)), "0 wait_all"])


def listed_hosts(size: int, chance: random.Random) -> Trace:
    """The XML has an element and a profile for each host."""
    elements = [f'<host id="n{host}" speed="1Gf"/>' for host in range(size)]
    for host in range(size):
        elements.append(f'<trace id="t{host}" periodicity="1">0 {chance.uniform(0.5, 1):.2f}</trace>')
        elements.append(f'<trace_connect kind="SPEED" trace="t{host}" element="n{host}"/>')
    return Trace(size, ["all compute 1ms"], zone="\n".join(['<zone id="z" routing="None">', *elements, "</zone>"]))


SMALLER_SIZES: dict[Callable[[int, random.Random], Trace], int] = {
    uneven_alltoallv: 10000,
    alltoallv_at_once: 2000,
    crowded_hosts: 3000,
    two_bottlenecks: 3000,
    staggered_incast: 3000,
    one_core: 300,
    cancellations: 10000,
    listed_hosts: 3000,
}
