"""generate.py PROGRAM TEMPLATE: fills the manual page with each command's own help, so that the two agree."""
import re
import subprocess
import sys
from pathlib import Path


def help_of(program: str, command: str) -> str:
    return subprocess.run([program, *command.split(), "--help"], capture_output=True, text=True, check=True).stdout


def commands_of(program: str, parent: str = "") -> list[str]:
    return [f"{parent} {name}".strip() for name in re.findall(r"(?m)^  ([a-z]+) ", help_of(program, parent))]


def section(program: str, command: str, shown: dict[str, str]) -> str:
    """Groups of options that an earlier command has shown are only named."""
    paragraphs = []
    for text in help_of(program, command).strip().split("\n\n"):
        is_repeat = text in shown and text.splitlines()[0].endswith(":")
        paragraphs.append(f"{text.splitlines()[0]} as for {shown[text]}." if is_repeat else text)
        shown.setdefault(text, command)
    escaped = "\n\n".join(paragraphs).replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    return f'.SS "rehearse {command}"\n.in 3n\n.nf\n' + re.sub(r"(?m)^\.", r"\\&.", escaped) + "\n.fi\n.in"


def main() -> None:
    program, template = sys.argv[1:]
    commands = [command for command in commands_of(program) if command != "coll"] + commands_of(program, "coll")
    shown: dict[str, str] = {}
    sections = "\n".join(section(program, command, shown) for command in commands)
    sys.stdout.write(Path(template).read_text().replace("@commands@", sections))


if __name__ == "__main__":
    main()
