"""The shape of the source, as docs/architecture.md states it."""
import graphlib
import re
import unittest

from support import ROOT

FOLDERS = re.findall(r"(?m)^\| `src/(\w+)` \|", (ROOT / "docs/architecture.md").read_text())
PARTS = re.findall(r"(?m)^\| `src/sim/(\w+)` \|", (ROOT / "docs/architecture.md").read_text())
SOURCES = [path for path in (ROOT / "src").rglob("*") if path.suffix in (".c", ".h", ".cpp", ".hpp")]


def folder_of(path):
    return path.relative_to(ROOT / "src").parts[0]


def folders_that_have(pattern):
    return {folder_of(path) for path in SOURCES if re.search(pattern, path.read_text())}


def unit_of(path):
    """A header and the source of the same name are one."""
    return str(path.relative_to(ROOT / "src").with_suffix(""))


def included_by(path):
    named = (ROOT / "src" / name for name in re.findall(r'#include "([^"]+)"', path.read_text()))
    return [header for header in named if header.exists()]


class Layout(unittest.TestCase):
    def test_the_table_has_every_folder(self):
        self.assertEqual(sorted(FOLDERS), sorted({folder_of(path) for path in SOURCES}))

    def test_includes_point_one_way(self):
        for path in SOURCES:
            allowed = {"rehearse", *FOLDERS[: FOLDERS.index(folder_of(path)) + 1]}
            self.assertEqual(set(re.findall(r'#include "([^/"]+)/', path.read_text())) - allowed, set(), path)

    def test_no_files_include_one_another_in_a_circle(self):
        needs = graphlib.TopologicalSorter()
        for path in SOURCES:
            needs.add(unit_of(path), *{unit_of(header) for header in included_by(path)} - {unit_of(path)})
        self.assertGreaterEqual(set(needs.static_order()), set(map(unit_of, SOURCES)))

    def test_the_simulators_parts_include_only_those_above_them(self):
        for path in SOURCES:
            if path.parent.parent.name != "sim":
                continue
            allowed = PARTS[: PARTS.index(path.parent.name) + 1]
            included = {header.parent.name for header in included_by(path) if header.parent.parent.name == "sim"}
            self.assertEqual(included - set(allowed), set(), path)

    def test_only_its_own_file_sees_the_fields_of_a_part(self):
        for part in ("world", "job", "rank", "stream", "machine", "transfers", "communicator", "windows"):
            homes = [path for path in SOURCES if f"struct rh_{part} {{" in path.read_text()]
            self.assertEqual(len(homes), 1, part)
            readers = homes + [path for path in SOURCES if homes[0] in included_by(path)]
            self.assertEqual({path.parent for path in readers}, {homes[0].parent}, part)

    def test_no_name_stands_for_two_types(self):
        names = [name for path in SOURCES for name in re.findall(r"(?m)^} (rh_\w+);", path.read_text())]
        self.assertGreater(len(names), 100)
        self.assertEqual({name for name in names if names.count(name) > 1}, set())

    def test_one_folder_knows_simgrid(self):
        self.assertEqual(folders_that_have(r"#include <(simgrid|xbt|smpi)"), {"engine"})
        self.assertEqual({folder_of(path) for path in SOURCES if path.suffix.endswith("pp")}, {"engine"})

    def test_the_libraries_of_the_simulator_do_not_print(self):
        in_other_processes = {"mpi", "record", "calibrate"}
        self.assertEqual(folders_that_have(r"\b(printf|puts|g_printerr)\(|\bstderr\b") - in_other_processes, {"cli"})
