"""Bash completion and the manual page, against the help."""
import re
import shlex
from pathlib import Path

from support import REHEARSE, ROOT, ReplayTest, run


class Completion(ReplayTest):
    def offers(self, line):
        words = [REHEARSE, *line.split(" ")]
        script = f"source {shlex.quote(str(ROOT / 'completion/rehearse'))}; COMP_WORDS=({shlex.join(words)}); "
        script += f'COMP_CWORD={len(words) - 1}; _rehearse {shlex.join([REHEARSE, words[-1], words[-2]])}; echo "${{COMPREPLY[@]}}"'
        done = run(["bash", "-c", script], self.folder)
        self.assertEqual(done.stderr, "")
        return sorted(done.stdout.split())

    def test_what_is_offered(self):
        self.write("half.rtz", "")
        for line, expected in {
            "re": "record replay",
            "coll c": "check compare",
            "replay x --pla": "--placement --platform",
            "replay x --network ": "flow simgrid",
            "replay x --platform fat": "fat-tree.xml fat-tree:",
            "replay x --platform dragonfly": "dragonfly+: dragonfly:",
            "replay x --platform spec": "",
            "replay x --platform hyp": "hyperx:",
            "replay hal": "half.rtz halo.txt halo:",
            "sweep --job hal": "half.rtz halo.txt halo:",
            "coll explain allr": "allreduce",
            "coll explain allreduce rab": "rabenseifner rabenseifner-halves",
            "coll explain bcast binomial --ro": "--root --round",
            "run -n 2 -- --pla": "",
        }.items():
            self.assertEqual(self.offers(line), expected.split(), line)

    def test_completion_and_the_manual_page_have_each_commands_options(self):
        page = Path(REHEARSE).with_name("man").joinpath("rehearse.1").read_text().replace("\\-", "-")
        sections = dict(re.findall(r'(?s)\.SS "rehearse ([a-z ]+)"(.*?)\n\.fi', page))
        commands = [name for name in self.offers("") if name != "coll"] + [
            f"coll {name}" for name in self.offers("coll ")
        ]
        self.assertEqual(sorted(sections), sorted(commands))
        self.assertEqual(list(sections)[:3], ["run", "replay", "sweep"])

        def options_in(text):
            return set(re.findall(r"(?m)^  (?:-\w, )?(--[a-z-]+)", text))

        for command in commands:
            options = options_in(self.rehearse(*command.split(), "--help").stdout)
            self.assertEqual(self.offers(f"{command} --"), sorted(options))
            text = sections[command]
            for heading, other in re.findall(r"(?m)^(.*:) as for ([a-z ]+)\.$", text):
                text += "\n" + re.search(f"(?s)\n{heading}\n(.*?)(\n\n|$)", sections[other])[1]
            self.assertEqual(options_in(text), options, command)
