"""Seeded GOAL schedules, and Chakra files, for the tests and for the benchmark."""
import random
import struct


def random_schedule(seed, cpus=1, nics=1):
    """Each operation depends only on earlier ones of its CPU. A message's two ends are made together."""
    draw = random.Random(seed)
    ranks = draw.choice([2, 3, 5, 8, 16])
    sizes = draw.choice([[1, 8, 1000], [8, 4096, 65535, 65536, 200000], [70000, 1000000]])
    any_source = draw.random() < 0.2
    blocks, labels = [[] for _ in range(ranks)], {}

    def add(rank, cpu, text, nic=None):
        label, earlier = f"l{len(blocks[rank])}", labels.setdefault((rank, cpu), [])
        blocks[rank].append(f"{label}: {text} cpu {cpu}" + f" nic {nic}" * (nic is not None))
        for other in draw.sample(earlier[-5:], min(len(earlier), draw.choice([1, 1, 1, 1, 1, 2, 2, 2, 0]))):
            blocks[rank].append(f"{label} {draw.choice(['', '', 'i'])}requires {other}")
        earlier.append(label)

    for tag in range(25 * ranks):
        sender, receiver = draw.sample(range(ranks), 2)
        size, cpu, nic = draw.choice(sizes), draw.randrange(cpus), draw.randrange(nics)
        if draw.random() < 0.4:
            add(sender, cpu, f"calc {draw.choice([0, 1000, 2500, draw.randrange(100000)])}")
        else:
            add(sender, cpu, f"send {size}b to {receiver} tag {tag}", nic)
            add(receiver, cpu, f"recv {size}b from {-1 if any_source else sender} tag {tag}", nic)
    return schedule_text(*blocks)


def random_parameters(seed):
    """In nanoseconds and bytes. Every third seed has LogGOPSim's defaults."""
    draw = random.Random(seed)
    choices = {"L": [0, 700, 9000], "o": [0, 200, 1500], "g": [0, 1000, 8000], "G": [0, 1, 6], "O": [0, 1, 9]}
    return {key: draw.choice(values) for key, values in {**choices, "S": [512, 65535]}.items() if seed % 3}


def loggops_spec(parameters):
    return "loggops:" + ",".join(f"{key}={value}{'ns' * (key != 'S')}" for key, value in parameters.items())


def schedule_text(*blocks):
    """Each rank's statements are a list, or are joined by ';'."""
    text = f"num_ranks {len(blocks)}\n"
    for rank, block in enumerate(blocks):
        lines = block.split(";") if isinstance(block, str) else block
        text += f"rank {rank} {{\n" + "".join(f"{line.strip()}\n" for line in lines if line) + "}\n"
    return text


def varint(number):
    number %= 1 << 64
    return bytes([number & 127 | 128]) + varint(number >> 7) if number > 127 else bytes([number])


def field(number, value):
    if isinstance(value, float):
        return varint(number << 3 | 1) + struct.pack("<d", value)
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    value = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(value)) + value


METADATA, COMPUTE, SEND, RECEIVE, COLLECTIVE = 1, 4, 5, 6, 7
ALLREDUCE, REDUCE, ALLGATHER, GATHER, SCATTER, BROADCAST, ALLTOALL, REDUCE_SCATTER, _, BARRIER = range(10)


def node(number, kind, after=(), microseconds=0, inputs=None, control=(), **attributes):
    """An attribute that is given as bytes is its value's field, already encoded."""
    message = b"".join(field(key, value) for key, value in [(1, number), (3, kind), (7, microseconds)] if value)
    message += field(4, b"".join(map(varint, control))) + field(5, b"".join(map(varint, after)))
    message += field(8, field(1, inputs)) if inputs else b""
    for name, value in attributes.items():
        encoded = value if isinstance(value, bytes) else field({bool: 27, int: 9, str: 29}[type(value)], value)
        message += field(10, field(1, name) + encoded)
    return message


def chakra_file(*nodes):
    return b"".join(varint(len(message)) + message for message in [field(1, "0.0.4"), *nodes])


def flat_all_to_all(ranks, size):
    return schedule_text(
        *(
            [
                f"{end} {peer} tag 0"
                for peer in range(ranks)
                if peer != rank
                for end in (f"recv {size}b from", f"send {size}b to")
            ]
            for rank in range(ranks)
        )
    )
