"""Takes one command from its words to its answer."""
from __future__ import annotations

import contextlib
import json
import os
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, Union

from ._builder import TraceBuilder
from ._errors import InputError, Note, ProgramError
from ._library import WORKING, Call, Text
from ._progress import Bar, has_viewer
from ._results import Prediction, Result

FilePath = Union[str, "os.PathLike[str]"]
Progress = Union[bool, Callable[[str, Union[float, None]], object], None]
Answer = TypeVar("Answer", bound=Result)

# Python runs its signal handlers only between two waits.
SECONDS_OF_A_WAIT = 0.1


@dataclass
class Subject:
    """What a command works on: its operands, a builder's first lines, or a trace that a call holds."""

    operands: list[str] = field(default_factory=list)
    built: tuple[TraceBuilder, int] | None = None
    loaded: Call | None = None
    with_own_places: Callable[[str], str] | None = None

    @contextlib.contextmanager
    def in_files(self) -> Iterator[Subject]:
        if self.built is None:
            yield self
            return
        builder, lines = self.built
        with scratch_folder() as folder:
            path = os.path.join(folder, "built.trace")
            Path(path).write_text(builder._text(lines), encoding="utf-8")
            yield Subject([path], with_own_places=lambda text: builder._with_own_places(text, path))


def scratch_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="rehearse-")


def warn(notes: Iterable[str]) -> None:
    """In the name of the user's own line, so that a loop shows each note once."""
    level = 1
    while sys._getframe(level - 1).f_globals.get("__name__", "").startswith(f"{__package__}._"):
        level += 1
    for note in notes:
        warnings.warn(note, Note, stacklevel=level)


def _with_texts_changed(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {name: _with_texts_changed(member, change) for name, member in value.items()}
    if isinstance(value, list):
        return [_with_texts_changed(member, change) for member in value]
    return change(value) if isinstance(value, str) else value


@dataclass
class Request:
    command: str
    subject: Subject
    options: list[tuple[str, str]]
    progress: Progress
    stdin: FilePath | None = None

    def start(self, subject: Subject) -> Call:
        words = [word for pair in self.options for word in pair]
        with open(self.stdin or os.devnull, "rb") as stdin:
            return Call(self.command, subject.operands, words, stdin.fileno(), subject.loaded)

    def finish(self, call: Call, subject: Subject, kind: type[Answer]) -> Answer:
        """Raises the command's error, with the answer in it."""
        status = self._await(call)
        fields = json.loads(call.text(Text.JSON) or "{}")
        texts = [fields, call.text(Text.SUMMARY), call.text(Text.ERROR)]
        fields, summary, message = (
            _with_texts_changed(texts, subject.with_own_places) if subject.with_own_places else texts
        )
        answer = kind(fields, summary)
        if self.command == "run" and isinstance(answer, Prediction):
            answer.stdout, answer.stderr = call.text(Text.PROGRAM_OUTPUT), call.text(Text.PROGRAM_ERRORS)
        if status != 0:
            files = [*subject.operands, *(value for _, value in self.options)]
            raise (ProgramError if status == 1 else InputError)(message, answer, files)
        return answer

    def answer(self, kind: type[Answer]) -> Answer:
        """Any exception, such as that of Ctrl-C, stops the work."""
        with self.subject.in_files() as subject, contextlib.closing(self.start(subject)) as call:
            return self.finish(call, subject, kind)

    def _await(self, call: Call) -> int:
        bar = Bar()
        wants_bar = has_viewer() if self.progress is None else self.progress
        show = self.progress if callable(self.progress) else bar if wants_bar else None
        status, told = WORKING, 0
        try:
            while status == WORKING:
                status = call.wait(SECONDS_OF_A_WAIT)
                if early_notes := call.text(Text.EARLY_NOTES).splitlines()[told:]:
                    told += len(early_notes)
                    bar.erase()
                    warn(early_notes)
                if show is not None and status == WORKING:
                    phase = call.text(Text.PHASE)
                    show(phase or self.command, call.progress() if phase else None)
        finally:
            bar.erase()
        return status
