"""The commands, as functions."""
from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Union

from ._builder import TraceBuilder
from ._errors import Error, InputError
from ._keywords import describe_keywords, is_list, key_of, options_of, text_of
from ._progress import is_in_notebook
from ._request import Answer, FilePath, Progress, Request, Subject, scratch_folder, warn
from ._results import Comparison, PlatformDescription, Prediction, Result, Sweep, Tolerances

AnyTrace = Union[FilePath, Sequence[FilePath], "Trace", TraceBuilder]
PAGE_ENDINGS = (".html", ".htm")


class Trace:
    """A trace that `load` has read. Another process holds it until `close`, or the end of a `with` block."""

    def __init__(self, request: Request) -> None:
        with request.subject.in_files() as subject:
            call = request.start(subject)
            try:
                facts = request.finish(call, subject, Result)
            except BaseException:
                call.close()
                raise
        self.ranks: int = facts.ranks
        self.format: str = facts.format
        self._name = " ".join(facts.paths)
        self._close = call.close
        self._subject = Subject(loaded=call, with_own_places=subject.with_own_places)
        self._origin = replace(request, subject=request.subject if request.subject.built else Subject(facts.paths))

    def close(self) -> None:
        self._close()

    def __enter__(self) -> Trace:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Trace {self._name}, of {self.ranks} ranks>"


def _subject_of(operands: Any) -> Subject:
    if isinstance(operands, Trace):
        return operands._subject
    if isinstance(operands, TraceBuilder):
        return Subject(built=(operands, len(operands._lines)))
    return Subject([] if operands is None else list(map(text_of, operands if is_list(operands) else [operands])))


def _request(command: str, operands: Any, keywords: dict[str, Any], progress: Progress) -> Request:
    return Request(command, _subject_of(operands), list(options_of(command, keywords)), progress)


def _last_value(request: Request, key: str, endings: tuple[str, ...] = ("",)) -> str | None:
    values = (value for name, value in reversed(request.options) if name.lower() == key)
    return next((value for value in values if value.lower().endswith(endings)), None)


def _read(path: str) -> str:
    return Path(path).read_text(encoding="utf-8", errors="replace")


def _answer(request: Request, kind: type[Answer], keeps_page: bool) -> Answer:
    """The answer has the report's page if one was named, if `report` is True, or if `keeps_page` is set."""
    others = [option for option in request.options if option != ("report", "")]
    page = _last_value(request, "report", PAGE_ENDINGS)
    if page is None and (keeps_page or others != request.options):
        with scratch_folder() as folder:
            return _answer(replace(request, options=[*others, ("report", f"{folder}/report.html")]), kind, False)
    page = page and os.path.abspath(page)
    answer = request.answer(kind)
    answer._page = _read(page) if page and answer.summary else None
    return answer


def _answer_with_late_page(request: Request, kind: type[Answer], origin: Request | None, checked: list[str]) -> Answer:
    """A report slows the work, so it is made when it is wanted, by doing the work again. It is dropped if the
    `checked` fields then differ, as when a file has changed. `origin` loaded the trace, whose process a result must not
    keep alive."""
    answer = _answer(request, kind, False)
    inputs = [option for option in request.options if not key_of(request.command, option[0])["output"]]
    again = replace(request, options=inputs)
    if origin is not None:
        again.subject, again.options = origin.subject, origin.options + inputs
    expected = [answer._fields.get(name) for name in checked]

    def make_page() -> str | None:
        try:
            other = _answer(again, kind, True)
        except Error:
            return None
        return other._page if [other._fields.get(name) for name in checked] == expected else None

    answer._make_page = make_page
    return answer


def _noted(answer: Answer) -> Answer:
    warn(answer.notes)
    return answer


def load(trace: FilePath | Sequence[FilePath] | TraceBuilder, *, progress: Progress = None, **options: Any) -> Trace:
    """Reads a trace once, for any number of calls of `replay`, `sweep` and `tolerance`, from any thread."""
    return Trace(_request("load", trace, options, progress))


def replay(trace: AnyTrace | None = None, *, progress: Progress = None, **options: Any) -> Prediction:
    """Predicts the time of a trace: a file, a shipped one's name, a pattern, a Trace or a TraceBuilder."""
    request = _request("replay", trace, options, progress)
    origin = trace._origin if isinstance(trace, Trace) else None
    checked = ["simulated_time", "platform", "messages", "bytes", "mean_time"]
    return _noted(_answer_with_late_page(request, Prediction, origin, checked))


def run(
    program: FilePath | Sequence[Any], *, stdin: FilePath | None = None, progress: Progress = None, **options: Any
) -> Prediction:
    """Runs an MPI program, or a list of one and its arguments, and predicts its time. Rank 0 reads the file `stdin`."""
    request = replace(_request("run", program, options, progress), stdin=stdin)
    return _noted(_answer(request, Prediction, is_in_notebook() and options.get("report") is not False))


def _identity(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_ino, path.stat().st_mtime_ns) if path.exists() else None


def _sweep(request: Request, output: Path, keeps_page: bool) -> Sweep:
    """A sweep that has errors leaves an earlier table alone, and writes its own beside it."""
    tables = {path: _identity(path) for path in (output, output.with_stem(f"{output.stem}.incomplete"))}

    def with_table(answer: Sweep) -> Sweep:
        answer._csv = next((_read(str(path)) for path, before in tables.items() if _identity(path) != before), "")
        return answer

    try:
        return with_table(_answer(request, Sweep, keeps_page))
    except Error as error:
        if error.result is not None:
            with_table(error.result)
        raise


def sweep(
    subject: AnyTrace | Sequence[Any] | None = None,
    *,
    stdin: FilePath | None = None,
    progress: Progress = None,
    **options: Any,
) -> Sweep:
    """Predicts a trace or a program for every combination in `vary`, as in vary={"latency": [1e-6, "5us"]}.

    With `output`, the points are kept beside that CSV, and the same call resumes an interrupted sweep."""
    request = replace(_request("sweep", subject, options, progress), stdin=stdin)
    keeps_page = is_in_notebook() and options.get("report") is not False
    if output := _last_value(request, "output"):
        return _noted(_sweep(request, Path(output).absolute(), keeps_page))
    if _last_value(request, "slurm") is not None or _last_value(request, "part") is not None:
        raise InputError("--output: a sweep in parts needs one, in a folder that all the parts share")
    with scratch_folder() as folder:
        request.options.append(("output", f"{folder}/sweep.csv"))
        return _noted(_sweep(request, Path(folder, "sweep.csv"), keeps_page))


def tolerance(trace: AnyTrace | None = None, *, progress: Progress = None, **options: Any) -> Tolerances:
    """Finds the latency and the bandwidth at which a trace becomes 1%, 2% and 5% slower."""
    return _noted(_request("tolerance", trace, options, progress).answer(Tolerances))


def compare(collective: str, *algorithms: str, progress: Progress = None, **options: Any) -> Comparison:
    """Times a collective's algorithms, or those named, against the size, as `rehearse coll compare` does."""
    request = _request("compare", [collective, *algorithms], options, progress)
    return _noted(_answer(request, Comparison, is_in_notebook() and options.get("report") is not False))


def platform(file_or_spec: FilePath, *, progress: Progress = None, **options: Any) -> PlatformDescription:
    """Describes a platform: its hosts, links, switches and bisection, and one route."""
    request = _request("platform", file_or_spec, options, progress)
    checked = ["platform", "hosts", "links", "route"]
    return _noted(_answer_with_late_page(request, PlatformDescription, None, checked))


for _function in load, replay, run, sweep, tolerance, compare, platform:
    _function.__doc__ = f"{_function.__doc__}{describe_keywords(_function.__name__)}"
