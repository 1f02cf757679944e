"""The shape of the source, as docs/architecture.md states it."""
import re
import unittest

from support import ROOT

FOLDERS = re.findall(r"(?m)^\| `src/(\w+)` \|", (ROOT / "docs/architecture.md").read_text())
SOURCES = [path for path in (ROOT / "src").rglob("*") if path.suffix in (".c", ".h", ".cpp", ".hpp")]


def folder_of(path):
    return path.relative_to(ROOT / "src").parts[0]


def folders_that_have(pattern):
    return {folder_of(path) for path in SOURCES if re.search(pattern, path.read_text())}


class Layout(unittest.TestCase):
    def test_the_table_has_every_folder(self):
        self.assertEqual(sorted(FOLDERS), sorted({folder_of(path) for path in SOURCES}))

    def test_includes_point_one_way(self):
        for path in SOURCES:
            allowed = {"rehearse", *FOLDERS[: FOLDERS.index(folder_of(path)) + 1]}
            self.assertEqual(set(re.findall(r'#include "([^/"]+)/', path.read_text())) - allowed, set(), path)

    def test_one_folder_knows_simgrid(self):
        self.assertEqual(folders_that_have(r"#include <(simgrid|xbt|smpi)"), {"engine"})
        self.assertEqual({folder_of(path) for path in SOURCES if path.suffix.endswith("pp")}, {"engine"})

    def test_the_libraries_of_the_simulator_do_not_print(self):
        in_other_processes = {"mpi", "record", "calibrate"}
        self.assertEqual(folders_that_have(r"\b(printf|puts|g_printerr)\(|\bstderr\b") - in_other_processes, {"cli"})
