"""Fuzzes Rehearse's parsers with libFuzzer, under ASan and UBSan. It needs clang and libclang-rt-dev."""
import argparse
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["REHEARSE"]).parent
SOURCES = """base/*.c action/*.c measure/*.c coll/**/*.c trace/**/*.c platform/**/*.c machine/**/*.c calibrate/*.c
    api/keys.c api/options.c api/job_list.c api/paths.c report/plain.c report/difference.c
    analysis/diagnosis.c analysis/difference.c analysis/sites.c analysis/spread.c sim/observe/journal.c"""
SEED_FILES: dict[str, list[str]] = {
    "ti": ["traces/*.txt", "../shared/data/ti/*/*.txt", "../shared/cases/*/*/rank0.txt"],
    "trace": ["traces/*.trace", "tests/data/*.*", "tests/data/traces/*"],
    "rtz": ["tests/data/*.rtz"],
    "dumpi": ["../shared/data/dumpi/*/*.bin"],
    "goal": ["examples/*.goal", "../shared/data/goal/*.goal"],
    "chakra": ["tests/data/chakra/*.et", "../shared/data/chakra/astra-*/*.0.et"],
    "rules": ["rules/*.rules"],
    "fabric": ["tests/data/fabrics/*"],
    "results": ["tests/data/benchmarks/*"],
    "node": ["platforms/nodes/*.node"],
    "xml": ["platforms/*.xml", "tests/data/platforms/*.xml"],
}
SEED_TEXTS = {
    "spec": [
        "cluster:hosts=4,cores=2,speed=1Gf,backbone-bw=1GBps,backbone-lat=1us,loopback-bw=3Gbps",
        "fat-tree:down=4x2,up=1x2,links=1x1,limiter-bw=1GiBps",
        "torus:dims=2x3x4,lat=5ns",
        "dragonfly:groups=2,chassis=2,routers=4,nodes=8,links=1x1x1",
        "ideal:bw=1e9",
        "loggops:L=2us,o=1500ns,G=0.1ns,S=64kB,hosts=100",
        "cluster:node=dgx-h100,mem-bw=1TBps,curve-numa=0:1us;1KiB:2us",
        "hyperx:dims=2x3,routing=adaptive,nics=2",
    ],
    "hosts": ["n0\nn1:4\n# a comment\r\n", "n1 slots=2 max_slots=4\na.b:c\n", "n[0-1],n[1]:2\n"],
    "host-set": ["2-4", "n2-n4+7", "n[2-4,08]", "N2, n3-4", "n1*+n?"],
    "noise": ["every=10ms,length=50us,in-step=yes,hosts=0-3,n5\nevery=1,length=0", "none", "input,hosts=n[0-1]"],
    "noise-file": ["period 10ms\n1ms 1ms\n8ms 2ms\n", 'Start,Length\r\n1 MS, 1 ms,\r\n"8ms";"2ms"', "# a\n100\t2e1\n"],
    "job": [
        "a.rtz,start=2s,hosts=0-3,5,name=a,repeat=yes,shared=no,ranks-per-host=2,placement=shuffle:3",
        "halo:ranks=4,steps=2,start=1\nnone",
    ],
    "job-list": [
        'trace,start,name,repeat,hosts\nt.txt,2s,a,\n"halo:ranks=4,compute=1ms",0,b,no,"0,1"\n',
        "sep=;\r\nTrace; Ranks per host;Placement;shared\r\n# a comment\r\nt;2;block;TRUE\r\n",
    ],
    "at": ["1ms:bandwidth=x0.5\n0:latency:leaf*=2us\n2:speed:n0=2Gf", "0.1:remove=spine0\n1s:restore=spine0\nnone"],
    "set": [
        "watts=90W:100:0.35kW\nwatts:n1=1:2\nclock=x0.8\npstate=0\nspeed-spread=5%",
        "bandwidth:leaf*=x2\nrouting=adaptive\nremove=spine0\nnics=2\nstorage-bw=1GBps\ncores=4\ntaper=2",
        "mem-bw=1TBps\nreduce=8GBps\noverhead:n0=1us\ncompute:heat.c:42=x0.5\ncompute=balanced\nnode=dgx-h100",
    ],
    "profile": ["0.5 0\n2.5 1\nPERIODICITY 3\n", "# a\n0 1e6\r\n1 -1 % b\nLOOPAFTER 0.3", "STOCHASTIC\nDET 0 DET 1"],
    "xml": [
        """<platform version="4.1"><cluster id="c" prefix="n" suffix="" radical="0-3" speed="1Gf,500Mf" pstate="1"
        core="2" bw="1GBps" lat="5us"><prop id="wattage_per_state" value="100:120:200, 90:150"/>
        <prop id="wattage_off" value="10"/><prop id="rehearse/mem-bw" value="9GBps"/></cluster></platform>""",
        """<platform version="4.1"><zone id="z" routing="Full"><prop id="rehearse/watts" value="1:2"/>
        <host id="a" speed="1Gf"/><trace id="t" periodicity="1">0 1
        0.5 0.5</trace><trace_connect kind="SPEED" trace="t" element="a"/></zone></platform>""",
    ],
    "groups": ['{"1": [0, 2], "tp": [1, 3], "0": []}', '[\'[{"pg_name": "0", "ranks": [0, 1, 2, 3]}]\']'],
    "pattern": [
        "halo:ranks=12,dims=2,bytes=64kB,compute=1ms,steps=2,allreduce=8",
        *(f"{name}:ranks=8,steps=2" for name in ("transpose", "wavefront", "random", "shift", "training")),
    ],
    "diff": [
        """[{"simulated_time": 1, "energy": 5, "measured": true, "trace": "a", "options": {"set": ["latency=1us"]},
        "algorithms": [{"collective": "bcast", "algorithm": "flat"}], "regions": [{"name": "r", "mean_time": 1}],
        "jobs": [{"name": "a", "simulated_time": 1}], "analysis": {"critical_path": {"computation": 1}, "sites":
        [{"place": "a.c:1", "call": "MPI_Send", "function": "f", "waiting": 1, "caused": 1}]}},
        {"simulated_time": 2, "energy": 4, "spread": {"times": [1, 2], "low": 1, "high": 2}, "mean_time": {"a": 1},
        "options": {"set": ["lat=1000ns", "bw=x2"], "seed": 4}, "analysis": {"mean_post_and_wait": 1, "sites":
        [{"place": "A.c:1", "call": "MPI_Send"}], "mean_waiting": {"fences": 2}}}]"""
    ],
    "benchmark": [
        "rehearse-ranks 2\nrehearse-node 4 1 1 1 8e6 2 0 1e9 1e9 2e9\nrehearse-level 0\nrehearse-busy 2 8 1 1\n"
        "rehearse-size 8 0 1 1 1 1 1 1\nrehearse-size 80 1 2 2 2 2 2 2\nrehearse-end\n"
    ],
}
PARSERS = list(SEED_FILES | SEED_TEXTS)


def words_of(*command: str) -> list[str]:
    return subprocess.check_output(command, text=True).split()


def build(folder: Path, jobs: int) -> None:
    libraries = ["glib-2.0", "gsl", "jansson", "libdw", "libprotobuf-c", "libxml-2.0", "libzstd", "otf2", "zlib"]
    sources = {path.resolve() for pattern in SOURCES.split() for path in (ROOT / "src").glob(pattern)}
    sources |= {
        path.resolve()
        for part in ("base", "coll", "platform", "trace")
        for path in BUILD.glob(f"src/{part}/generated_*.c")
    }
    sources |= set(Path(__file__).resolve().parent.glob("*.c"))
    command = [
        "clang",
        "-g",
        "-O1",
        "-D_GNU_SOURCE",
        "-fsanitize=fuzzer,address,undefined",
        "-fno-sanitize-recover=all",
    ]
    command += [f"-I{path}" for path in (BUILD, BUILD / "src", ROOT / "src", ROOT / "include")]
    command += words_of("pkg-config", "--cflags", *libraries)

    def compile_one(source: Path) -> str:
        name = "-".join(source.with_suffix(".o").parts[-3:])
        subprocess.run([*command, "-c", str(source), "-o", name], cwd=folder, check=True)
        return name

    with ThreadPoolExecutor(jobs) as pool:
        objects = list(pool.map(compile_one, sorted(sources)))
    # From an archive, the linker takes only what the parsers call. The rest would bring SimGrid with it.
    (folder / "parsers.a").unlink(missing_ok=True)
    subprocess.run(["ar", "rcs", "parsers.a", *objects], cwd=folder, check=True)
    linking = [*words_of("pkg-config", "--libs", *libraries), "-lm"]
    subprocess.run([*command, "parsers.a", *linking, "-o", "parsers"], cwd=folder, check=True)


def fuzz(parser: str, folder: Path, seconds: int) -> bool:
    corpus = folder / parser / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    seeds = [path.read_bytes() for pattern in SEED_FILES.get(parser, []) for path in ROOT.glob(pattern)]
    for number, seed in enumerate(seeds + [text.encode() for text in SEED_TEXTS.get(parser, [])]):
        (corpus / f"seed-{number}").write_bytes(seed)
    # Rules last as long as the process, by design.
    flags = [f"-max_total_time={seconds}", "-timeout=20", "-rss_limit_mb=6000", "-max_len=16384"]
    environment = {
        "REHEARSE_FUZZ": parser,
        "G_SLICE": "always-malloc",
        "ASAN_OPTIONS": f"detect_leaks={parser != 'rules':d}",
    }
    with (corpus.parent / "log").open("w") as log:
        done = subprocess.run(
            ["../parsers", *flags, "corpus"], cwd=corpus.parent, env=os.environ | environment, stderr=log
        )
    print(f"{parser}: {(corpus.parent / 'log').read_text(errors='replace').splitlines()[-1]}", flush=True)
    return done.returncode == 0


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("parsers", nargs="*", default=PARSERS, help=", ".join(PARSERS))
    options.add_argument("--seconds", type=int, default=600)
    options.add_argument("--jobs", type=int, default=os.cpu_count())
    options.add_argument("--folder", type=Path, default=BUILD / "fuzzing", help="for the inputs and the logs")
    given = options.parse_args()
    given.folder.mkdir(exist_ok=True)
    build(given.folder, given.jobs)
    with ThreadPoolExecutor(given.jobs) as pool:
        sys.exit(not all(list(pool.map(lambda parser: fuzz(parser, given.folder, given.seconds), given.parsers))))


if __name__ == "__main__":
    main()
