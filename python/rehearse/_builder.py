"""Builds a trace in the text form that docs/trace-format.md describes."""
from __future__ import annotations

import numbers
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from ._keywords import text_of

VERBS_THAT_TAKE_SECONDS = ("compute", "sleep")


def _word(value: Any) -> str:
    text = text_of(value)
    if re.fullmatch(r'[^\s"#=\\]+', text):
        return text
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text).replace("\n", r"\n").replace("\t", r"\t") + '"'


class TraceBuilder:
    """A trace that is made action by action, and then used as any other.

        trace = TraceBuilder(ranks=2)
        trace.all.compute(2e-3)
        trace[0].send(to=1, bytes="64kB")
        trace[1].recv(from_=0)

    It is checked when it is used, and a message then names the line of Python that added the action."""

    def __init__(self, ranks: int) -> None:
        self.ranks = ranks
        self._lines = ["rehearse-trace 2"]
        self._places = [("", 0)]
        self._add("ranks", [ranks], {})
        self._places[0] = self._places[1]

    @property
    def all(self) -> Ranks:
        """Every rank."""
        return Ranks(self, "all")

    def __getitem__(self, ranks: int | slice | Iterable[int]) -> Ranks:
        """One rank or several, as in `trace[0]`, `trace[0, 2]` or `trace[1::2]`."""
        chosen = range(self.ranks)[ranks] if isinstance(ranks, slice) else ranks
        who = text_of(chosen)
        return Ranks(self, who and _word(who))

    # Python would otherwise count through __getitem__ without end.
    __iter__ = None

    def define(self, kind: str, *words: Any, **keys: Any) -> None:
        """Adds a definition, as in `define("comm", "evens", ranks=[0, 2])`."""
        self._add(_word(kind), words, keys)

    def save(self, path: str | PathLike[str]) -> None:
        """Writes the text form, for a name that ends in .trace."""
        Path(path).write_text(self._text(len(self._lines)), encoding="utf-8")

    def __repr__(self) -> str:
        return f"<TraceBuilder of {self.ranks} ranks and {len(self._lines) - 2} lines>"

    def _text(self, count: int) -> str:
        return "\n".join([*self._lines[:count], "end\n"])

    def _add(self, start: str, words: Iterable[Any], keys: Mapping[str, Any]) -> None:
        parts = [start, *map(_word, words)]
        for key, value in keys.items():
            name = _word(key.removesuffix("_"))
            if value is not None and value is not False:
                parts.append(name if value is True else f"{name}={_word(value)}")
        caller = sys._getframe(2)
        self._lines.append(" ".join(parts))
        self._places.append((caller.f_code.co_filename, caller.f_lineno))

    def _with_own_places(self, message: str, path: str) -> str:
        def replace(found: re.Match[str]) -> str:
            return "%s:%d" % self._places[min(int(found[1]), len(self._places)) - 1]

        return re.sub(re.escape(path) + r":(\d+)", replace, message).replace(path, "TraceBuilder")


class Ranks:
    """Some ranks of a TraceBuilder. Each verb of the trace format is a method, which adds that action to them.

    Keys are keywords, with `from_` for `from`, and a flag is given True."""

    def __init__(self, builder: TraceBuilder, who: str) -> None:
        self._builder = builder
        self._who = who

    def stream(self, number: int) -> Ranks:
        """Another stream of the same ranks, such as a thread's."""
        return Ranks(self._builder, self._who and f"{self._who.partition('/')[0]}/{_word(number)}")

    def __getattr__(self, verb: str) -> Callable[..., None]:
        if verb.startswith("_"):
            raise AttributeError(verb)

        def add(*words: Any, **keys: Any) -> None:
            if verb in VERBS_THAT_TAKE_SECONDS:
                words = tuple(f"{text_of(word)}s" if isinstance(word, numbers.Real) else word for word in words)
            if self._who:
                self._builder._add(f"{self._who} {_word(verb)}", words, keys)

        return add
