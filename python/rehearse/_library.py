"""Finds librehearse, and wraps its calls. rehearse/simulate.h describes them."""
from __future__ import annotations

import ctypes
import enum
import json
import os
import shutil
import urllib.parse
import weakref
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ._errors import InputError

SONAME = "librehearse.so.0"
WORKING = -1


class Text(enum.IntEnum):
    PHASE = 0
    EARLY_NOTES = 1
    JSON = 2
    SUMMARY = 3
    ERROR = 4
    PROGRAM_OUTPUT = 5
    PROGRAM_ERRORS = 6


def _likely_folders() -> Iterator[Path]:
    package = Path(__file__).resolve().parent
    for written_by_make in package.glob("library_folder.txt"):
        yield Path(os.fsdecode(written_by_make.read_bytes()))
    if package.parent.name == "python":
        yield package.parent.parent
    # pip records the checkout that it installed from.
    for origin in package.parent.glob("rehearse-*.dist-info/direct_url.json"):
        url = urllib.parse.urlparse(json.loads(origin.read_text())["url"])
        if url.scheme == "file":
            yield Path(urllib.parse.unquote(url.path))
    if program := shutil.which("rehearse"):
        yield from (Path(program).resolve().parent, Path(program).resolve().parent.parent / "lib")


def _open_library() -> ctypes.CDLL:
    found = (str(folder / SONAME) for folder in _likely_folders() if (folder / SONAME).exists())
    try:
        library = ctypes.CDLL(os.environ.get("REHEARSE_LIBRARY") or next(found, SONAME))
        handle, text, words = ctypes.c_void_p, ctypes.c_char_p, ctypes.POINTER(ctypes.c_char_p)
        for function, result, arguments in [
            (library.rehearse_call_start, handle, [text, words, words, ctypes.c_int, handle, words]),
            (library.rehearse_call_wait, ctypes.c_int, [handle, ctypes.c_double]),
            (library.rehearse_call_text, text, [handle, ctypes.c_int]),
            (library.rehearse_call_progress, ctypes.c_double, [handle]),
            (library.rehearse_call_free, None, [handle]),
            (library.rehearse_keys, text, []),
        ]:
            function.restype, function.argtypes = result, arguments  # type: ignore[assignment]
    except (OSError, AttributeError) as cause:
        raise ImportError(
            f"{cause}. The package needs the librehearse of Rehearse 0.2 or later: build it with ./quickstart, "
            "install it, or put its path in REHEARSE_LIBRARY"
        ) from None
    return library


_library = _open_library()
KEYS: dict[str, dict[str, dict[str, Any]]] = json.loads(_library.rehearse_keys())


def _array(words: Sequence[str]) -> ctypes.Array[ctypes.c_char_p]:
    for word in words:
        if "\0" in word:
            raise InputError(f"{word!r} holds a null character")
    return (ctypes.c_char_p * (len(words) + 1))(*map(os.fsencode, words))


class Call:
    """A command at work in another process, which `close` stops."""

    _handle: ctypes.c_void_p
    close: weakref.finalize

    def __init__(
        self, command: str, operands: Sequence[str], options: Sequence[str], stdin: int, loaded: Call | None
    ) -> None:
        if loaded is not None and not loaded.close.alive:
            raise InputError("the trace has been closed")
        error = ctypes.c_char_p()
        lists = _array(operands), _array(options)
        holder = loaded._handle if loaded else None
        # ctypes refuses to copy or pickle a pointer.
        self._handle = ctypes.c_void_p(_library.rehearse_call_start(command.encode(), *lists, stdin, holder, error))
        if not self._handle:
            message = os.fsdecode(error.value or b"there is not enough memory")
            ctypes.CDLL(None).free(error)
            raise InputError(message)
        self.close = weakref.finalize(self, _library.rehearse_call_free, self._handle)

    def wait(self, seconds: float) -> int:
        return int(_library.rehearse_call_wait(self._handle, seconds))

    def text(self, which: Text) -> str:
        return bytes(_library.rehearse_call_text(self._handle, which)).decode(errors="replace")

    def progress(self) -> float:
        return float(_library.rehearse_call_progress(self._handle))
