"""Writes Python's values as a command's options, by the library's table of keys."""
from __future__ import annotations

import numbers
import os
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ._errors import InputError
from ._library import KEYS
from ._results import Record

# The library refuses such a key, and suggests another.
UNKNOWN = {"output": False}
# In --vary, in place of commas, which a value may have itself. It is RH_END_OF_VALUE in the library.
END_OF_VALUE = "\x1f"


def is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes, Mapping, Record))


def _given(parts: Mapping[Any, Any]) -> Iterator[tuple[Any, Any]]:
    return ((name, part) for name, part in parts.items() if part is not None)


def text_of(value: Any, separator: str = "=") -> str:
    """As it would be typed. A number keeps all its digits."""
    if isinstance(value, (str, bytes, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, numbers.Integral):
        return str(int(value))
    if isinstance(value, numbers.Real):
        return repr(float(value)).removesuffix(".0")
    if isinstance(value, Mapping):
        return ",".join(f"{text_of(name)}{separator}{text_of(part)}" for name, part in _given(value))
    if is_list(value):
        return ",".join(text_of(item, separator) for item in value)
    raise TypeError(
        f"give a number, a text or a path, or a list or dictionary of those, and not a {type(value).__name__}"
    )


def _axis(name: Any, values: Any) -> str:
    if isinstance(values, Mapping):
        values = [values]
    if not is_list(values):
        return f"{text_of(name)}={text_of(values)}"
    return f"{text_of(name)}=" + "".join(text_of("none" if each is None else each) + END_OF_VALUE for each in values)


def _values_of(key: Mapping[str, Any], value: Any) -> Iterator[str]:
    if key is KEYS["sweep"]["vary"] and isinstance(value, Mapping):
        yield from (_axis(name, values) for name, values in value.items())
    # One source of noise, or one job, has several keys.
    elif key["repeats"] and isinstance(value, Mapping) and "KEYS" not in key["value"]:
        yield from (text_of({name: part}, key["separator"]) for name, part in _given(value))
    elif key["repeats"] and is_list(value):
        for item in value:
            yield from _values_of(key, item) if isinstance(item, Mapping) else [text_of(item)]
    else:
        yield text_of(value, key["separator"])


def key_of(command: str, keyword: str) -> Mapping[str, Any]:
    return KEYS[command].get(keyword.replace("_", "-").lower(), UNKNOWN)


def options_of(command: str, keywords: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Keys with their values, where "" stands for none."""
    for keyword, value in keywords.items():
        key = key_of(command, keyword)
        # A flag may also be NumPy's kind of truth, or 0 or 1.
        if key is not UNKNOWN and key["value"] is None and value in (False, True):
            value = bool(value)
        if key is UNKNOWN or value is True:
            yield keyword, ""
        elif value is False and key["value"] and not key["output"]:
            raise InputError(f"--{keyword}: give {key['value']}, or None to leave the option out")
        elif value is not None and value is not False:
            yield from ((keyword, text) for text in _values_of(key, value))


def describe_keywords(command: str) -> str:
    entries = (
        f"{name.replace('-', '_')}={key['value'] or True}\n{textwrap.indent(key['help'], '    ')}"
        for name, key in KEYS[command].items()
    )
    return textwrap.indent("\n\nKeywords:\n\n" + "\n".join(entries), "    ")
