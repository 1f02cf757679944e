"""On ideal:, each algorithm takes the time of the formula that it prints, wherever it calls that exact.

A rough formula must be within 35% on 16 ranks."""
import json
import math
import re
from collections import defaultdict

from support import ReplayTest

LATENCY, BANDWIDTH, REDUCE_RATE = 3e-6, 2e9, 5e9
PLATFORM = f"ideal:lat={LATENCY}s,bw={BANDWIDTH}Bps"
RANKS = {"exact": (2, 3, 6, 7, 8, 12, 13), "powers-of-two": (2, 4, 8, 16), "rough": (16,)}


def evaluate(formula, p, n, g, s, k):
    symbols = {"p": p, "n": n, "a": LATENCY, "b": 1 / BANDWIDTH, "g": g, "s": s, "k": k, "f": (p - 1) / p}
    symbols.update(L=math.ceil(math.log2(p)), K=round(math.log(p, max(k, 2))))
    return eval(re.sub(r"(?<=[\w)])(?=[A-Za-z(])", "*", formula), symbols)


def trials(algorithm):
    """Ranks, and the parameters that are set."""
    if algorithm["accuracy"] == "powers-of-radix":
        return [(9, {"radix": 3}), (16, {}), (8, {"radix": 2}), (5, {"radix": 5})]
    settings = [{}, {"segments": 1}, {"segments": 3}] if "segments" in algorithm["parameters"] else [{}]
    usual = [{}]
    if algorithm["parameters"].get("segments") == 0:  # then the algorithm chooses them
        usual, settings = [{"segments": 8}], settings[1:]
    needs = " ".join(algorithm["needs"])
    ranks = [
        p for p in RANKS[algorithm["accuracy"]] if not ("power" in needs and p & (p - 1) or "even" in needs and p % 2)
    ]
    fanned = [(p, {**each, "fanout": k}) for p, k in ((3, 2), (7, 2), (13, 4), (13, 12)) for each in settings]
    plain = [(p, each) for p in ranks for each in (settings if algorithm["accuracy"] != "rough" else usual)]
    return plain + (fanned if algorithm["name"] == "chain" and "segments" in algorithm["parameters"] else [])


class Costs(ReplayTest):
    def check(self, collective, ranks, rate, variants):
        size = ranks * 24 * 1024
        arguments = [collective, *variants, "-n", ranks, "--sizes", size, "--platform", PLATFORM, "--json"]
        done = self.rehearse("coll", "compare", *arguments, *(["--set", f"reduce={rate}Bps"] if rate else []))
        self.assertEqual(done.returncode, 0, done.stderr)
        times = json.loads(done.stdout)["sizes"][0]["times"]
        for name, (algorithm, values) in variants.items():
            with self.subTest(f"{collective}={name}", ranks=ranks, rate=rate):
                parameters = values.get("segments"), values.get("radix", values.get("fanout", 1))
                expected = evaluate(algorithm["cost"], ranks, size, rate and 1 / rate, *parameters)
                self.assert_close(times[name], expected, 0.35 if algorithm["accuracy"] == "rough" else 1e-4)

    def test_the_list_has_the_fan_out(self):
        self.assertIn("fanout=1:", self.rehearse("coll", "list", "bcast").stdout)
        algorithms = json.loads(self.rehearse("coll", "list", "reduce", "--json").stdout)["algorithms"]
        self.assertEqual([each["name"] for each in algorithms if "fanout" in each["parameters"]], ["chain"])

    def test_every_formula(self):
        algorithms = json.loads(self.rehearse("coll", "list", "--json").stdout)["algorithms"]
        self.assertGreaterEqual(len(algorithms), 60)
        batches = defaultdict(dict)
        for algorithm in algorithms:
            for ranks, settings in trials(algorithm):
                name = f"{algorithm['name']}:{','.join(f'{key}={value}' for key, value in settings.items())}".rstrip(
                    ":"
                )
                batches[algorithm["collectives"][0], ranks][name] = algorithm, {**algorithm["parameters"], **settings}
        for (collective, ranks), variants in batches.items():
            for rate in (0, REDUCE_RATE) if "reduce" in collective or "scan" in collective else (0,):
                self.check(collective, ranks, rate, variants)
