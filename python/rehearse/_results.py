"""A command's JSON, as objects and tables."""
from __future__ import annotations

import copy
import csv
import html
import io
import math
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas

FRAME_PIXELS = 720
COUNTS = ("messages", "bytes", "switches")
TEXTS = ("limit", "error")


def _wrapped(value: Any) -> Any:
    if isinstance(value, dict):
        return Record(value)
    return Rows(map(_wrapped, value)) if isinstance(value, list) else value


def _table(rows: Iterable[dict[str, Any]]) -> pandas.DataFrame:
    """Nested fields get dotted names. A column of nulls holds numbers that are missing, unless it is one of texts."""
    try:
        import pandas
    except ImportError:
        raise ImportError("to_pandas() needs pandas; on Debian, install python3-pandas") from None
    table = pandas.json_normalize(list(rows))
    empty = [name for name in table if table[name].isna().all() and name not in TEXTS]
    return table.astype(dict.fromkeys(empty, float))


class Record:
    """A JSON object. Its fields are attributes, and items too: `route.latency`, `route["from"]`."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        for spelling in name, name.replace("_", "-"):
            if spelling in self._fields:
                return self[spelling]
        raise AttributeError(f"there is no field {name!r}, but there are: {', '.join(self._fields)}")

    def __getitem__(self, name: str) -> Any:
        return _wrapped(self._fields[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *(name.replace("-", "_") for name in self._fields)]

    def __eq__(self, other: object) -> bool:
        return bool(self._fields == (other._fields if isinstance(other, Record) else other))

    def __repr__(self) -> str:
        return f"Record({self._fields!r})"

    def keys(self) -> list[str]:
        return list(self._fields)

    def to_dict(self) -> dict[str, Any]:
        """The JSON, as plain dictionaries and lists."""
        return copy.deepcopy(self._fields)


class Rows(list[Any]):
    """A JSON list."""

    def to_pandas(self) -> pandas.DataFrame:
        return _table(row.to_dict() if isinstance(row, Record) else {"value": row} for row in self)


class Result(Record):
    """A command's answer. It prints as the command's summary, and a notebook shows its report."""

    notes: list[str]

    def __init__(self, fields: dict[str, Any], summary: str) -> None:
        super().__init__(fields)
        self.summary = summary
        self._page: str | None = None
        self._make_page: Callable[[], str | None] | None = None

    def __repr__(self) -> str:
        return self.summary.rstrip() or super().__repr__()

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_make_page": None}

    def to_html(self) -> str:
        """The page that --report writes, or the summary where there is none."""
        if self._page is None and self._make_page is not None:
            self._page, self._make_page = self._make_page(), None
        return self._page or f"<pre>{html.escape(repr(self))}</pre>"

    def _repr_html_(self) -> str:
        page = self.to_html()
        if self._page is None:
            return page
        # The frame keeps the page's styles and scripts apart from the notebook's.
        style = f"width: 100%; height: {FRAME_PIXELS}px; border: 0"
        return f'<iframe title="Report" sandbox="allow-scripts" style="{style}" srcdoc="{html.escape(page)}"></iframe>'


class Prediction(Result):
    """Of `replay` or `run`. docs/replay.md lists the fields. `stdout` and `stderr` are a live program's."""

    simulated_time: float
    ranks: int
    messages: int
    bytes: int
    analysis: Record
    stdout = ""
    stderr = ""


class PlatformDescription(Result):
    """Of `platform`."""

    hosts: Rows
    links: Rows
    route: Record


class Tolerances(Result):
    """Of `tolerance`."""

    simulated_time: float
    tolerances: Rows

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each slowdown of the latency and of the bandwidth."""
        return self.tolerances.to_pandas()


class Comparison(Result):
    """Of `compare`."""

    sizes: Rows
    crossovers: Rows

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each size, with `bytes`, each algorithm's seconds, and the `fastest`."""
        return _table({"bytes": size.bytes, **size.times, "fastest": size.fastest} for size in self.sizes)


def _number(cell: str, is_count: bool) -> float:
    return math.nan if not cell else int(cell) if is_count and cell.isdigit() else float(cell)


class Sweep(Result):
    """Of `sweep`."""

    points: Rows
    _csv = ""

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each point, with the columns of the command's CSV.

        A key that has numbers gets those, in base units or as factors, in place of the text that was typed."""
        headings, *lines = csv.reader(io.StringIO(self._csv or "\n"))
        return _table(_row_of(point, headings, cells) for point, cells in zip(self._fields.get("points", []), lines))


def _row_of(point: dict[str, Any], headings: list[str], cells: list[str]) -> dict[str, Any]:
    """Texts come from the JSON, since the CSV guards them against spreadsheets."""
    keys = point["values"]
    row = dict(keys)
    for heading, cell in list(zip(headings, cells))[len(keys) :]:
        key = heading.removesuffix("_value")
        if key != heading and key in keys:
            row[key] = _number(cell, keys[key].isdigit())
        else:
            field = heading.removeprefix("total_")
            row[heading] = point[field] if field in TEXTS else _number(cell, field in COUNTS)
    return row
