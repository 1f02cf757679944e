"""Public traces and platforms, and SMPI's own recordings, from a `shared` folder beside the checkout."""
import csv
import unittest

from support import SHARED, ReplayTest

RECORDINGS = SHARED / "cases/smpi-recordings"
TRACES = SHARED / "data/ti"
SETUP = ("--platform", RECORDINGS / "platform.xml", "--hostfile", RECORDINGS / "hosts", "--rules", "smpi")
LOSSES = {
    "dtype_vector": (2, "derived datatype"),
    "persistent_startall": (2, "Startall"),
    "rma_lock": (2, "Win_lock"),
    "grid_uneven": (1, "sub-communicators"),
}


@unittest.skipUnless(SHARED.is_dir(), "no shared folder beside the checkout")
class Shared(ReplayTest):
    def test_smpis_recordings(self):
        with open(RECORDINGS / "expected.tsv") as table:
            rows = list(csv.DictReader(table, delimiter="\t"))
        self.assertTrue(rows)
        for row in rows:
            index = RECORDINGS / row["name"] / "index.txt"
            with self.subTest(name=row["name"]):
                if row["expected"] == "refused":
                    status, loss = LOSSES[row["name"]]
                    self.assert_fails(status, rf"rank\d.txt:\d+: .*{loss}", index, *SETUP)
                else:
                    self.assert_time(float(row["expected"]), index, *SETUP, tolerance=1e-4)

    def examples(self, folder):
        cases = {path.name.lower(): [path] for path in (TRACES / folder).glob("actions_*.txt")}
        return {**cases, "two files": [TRACES / folder / "actions0.txt", TRACES / folder / "actions1.txt"]}

    def test_simgrids_examples_in_both_syntaxes(self):
        old = self.examples("simgrid-examples-3.12-old")
        for name, paths in self.examples("simgrid-examples-3.32").items():
            with self.subTest(name=name):
                result = self.result(*paths, *SETUP)
                index = self.write("index.txt", "".join(f"{path}\n" for path in paths))
                expected = self.smpi_time(result["ranks"], index, SETUP[1], SETUP[3])
                self.assert_close(result["simulated_time"], expected, 1e-3)
                self.assert_close(self.time(*old.pop(name), *SETUP), expected, 1e-3)
        self.assertEqual(old, {})

    def test_indexed_traces(self):
        indexes = [*TRACES.glob("batsim*/*/traces.txt"), TRACES / "simgrid-multiple32-3.32/smpi_replay.txt"]
        self.assertEqual(len(indexes), 6)
        for index in indexes:
            with self.subTest(index=index):
                result = self.result(index, *SETUP)
                self.assertGreater(result["simulated_time"], 0)
                if "old" not in str(index):
                    paths = "".join(f"{index.parent / name}\n" for name in index.read_text().split())
                    expected = self.smpi_time(result["ranks"], self.write("index.txt", paths), SETUP[1], SETUP[3])
                    self.assert_close(result["simulated_time"], expected, 1e-3)

    def test_public_platforms(self):
        index = RECORDINGS / "coll_basic/index.txt"
        paths = self.write("index.txt", "".join(f"{index.parent / name}\n" for name in index.read_text().split()))
        placements = {
            "simgrid-g5k-griffon/griffon.xml": [
                f"griffon-{n}.nancy.grid5000.fr" for n in (1, 2, 30, 31, 61, 62, 3, 63)
            ],
            "simgrid-g5k-griffon/g5k.xml": ["adonis-1.grenoble.grid5000.fr", "chicon-1.lille.grid5000.fr"] * 4,
            "hpl-dahu/dahu.xml": [f"dahu-{n // 2}.grid5000.fr" for n in range(8)],
        }
        for name, hosts in placements.items():
            platform, hostfile = SHARED / "data/platform" / name, self.write("hosts", "\n".join(hosts) + "\n")
            with self.subTest(platform=name):
                expected = self.smpi_time(8, paths, platform, hostfile)
                self.assert_time(
                    expected, index, "--platform", platform, "--hostfile", hostfile, *SETUP[4:], tolerance=1e-3
                )
