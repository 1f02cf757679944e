"""Exceptions, with the place that their message names."""
from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any


class Note(UserWarning):
    """Something that a prediction had to assume. The command prints these on standard error."""


class Error(Exception):
    """`file`, `line` and `option` give the place, as far as there is one, and are otherwise None.

    `result` has what the command gave all the same, such as `stuck_ranks`, or a sweep's other points."""

    def __init__(self, message: str, result: Any = None, files: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.result = result
        # A deadlock's first line has no place, and a sweep's lines open with their point. A name that was given
        # may hold a colon.
        names = [re.escape(name) for name in files if name]
        given = "|".join(names) or "(?!)"
        at_line = re.search(rf"(?m)^(?:[^\n=]*=.*?: )??((?:/.*/)?(?:{given})|(?:(?!: ).)+?):(\d+): ", message)
        at_file = at_line or re.match(rf"((?:/.*/)?(?:{given})): ", message)
        self.file: str | None = at_file[1] if at_file else None
        self.line: int | None = int(at_line[2]) if at_line else None
        as_option = re.match(r"--?([a-z-]+): ", message)
        self.option: str | None = None
        if as_option:
            self.option = {"n": "ranks", "o": "output", "j": "jobs"}.get(as_option[1], as_option[1].replace("-", "_"))


class InputError(Error, ValueError):
    """Bad usage or input, for which the command's exit status is 2."""


class ProgramError(Error):
    """The simulated program failed, as in a deadlock. The command's exit status is 1."""
