"""Shows how far a long call has come."""
from __future__ import annotations

import sys
import time

SECONDS_BEFORE_SHOWING = 0.5
WIDTH = 30


def is_in_notebook() -> bool:
    return "ipykernel" in sys.modules


def has_viewer() -> bool:
    return is_in_notebook() or sys.stderr is not None and sys.stderr.isatty()


class Bar:
    """One line on standard error, which a notebook redraws as a terminal does."""

    def __init__(self) -> None:
        self._start = time.monotonic()
        self._shown = ""

    def __call__(self, phase: str, fraction: float | None) -> None:
        seconds = time.monotonic() - self._start
        if seconds >= SECONDS_BEFORE_SHOWING:
            share = "" if fraction is None else f" [{'#' * int(WIDTH * fraction):{WIDTH}}] {fraction:4.0%}"
            self._draw(f"{phase}{share} {seconds:.0f} s")

    def erase(self) -> None:
        self._draw("")

    def _draw(self, line: str) -> None:
        if line != self._shown:
            print(f"\r{line:{len(self._shown)}}", end="" if line else "\r", file=sys.stderr, flush=True)
            self._shown = line
