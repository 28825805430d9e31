"""Asciicast v2: a header line, and then one line of JSON for each timed event."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import time
from typing import BinaryIO

from mmos_tui.export.encoder import Encoder
from mmos_tui.export.limits import Size, summary
from mmos_tui.model.errors import InputError, trying_to
from mmos_tui.model.text import printable
from mmos_tui.ui.terminal import Grid, Painter

_HIDE_CURSOR = "\x1b[?25l"


class CastEncoder(Encoder):
    """A cast of grids on a virtual clock. It has no date, so two runs give the same bytes."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self._painter = file, Painter("truecolor")
        self._ms = 0
        self._marks: list[str] = []

    def mark(self, label: str) -> None:
        self._marks.append(printable(label))

    def show(self, grid: Grid, ms: int) -> None:
        is_first, text = self._painter.size == (0, 0), self._painter.paint(grid)
        if is_first:
            self._file.write(_header(*self._painter.size))
            text = _HIDE_CURSOR + text
        if text:
            self._add("o", text)
        # After the text, so that a player that stops on a marker shows what it marks.
        for label in self._marks:
            self._add("m", label)
        self._marks.clear()
        self._ms += ms

    def finish(self) -> None:
        self._add("o", _farewell(*self._painter.size))

    def _add(self, code: str, text: str) -> None:
        self._file.write(_line([self._ms / 1000, code, text]))


class LiveCast:
    """A cast on the wall clock. The file only ever ends on a whole line, so it survives a kill."""

    def __init__(
        self, path: Path, size: Size, painter: Painter, force: bool, clock: Callable[[], float]
    ) -> None:
        self._path, self._size, self._painter, self._clock = path, size, painter, clock
        with trying_to("write", path):
            self._file = path.open("wb" if force else "xb", buffering=0)
        self._began, self._length = clock(), 0
        self._append(_header(*size, timestamp=int(time())))
        self._add("o", _HIDE_CURSOR)

    def show(self, grid: Grid) -> None:
        if (size := (len(grid[0]), len(grid))) != self._size:
            self._size = size
            self._add("r", "{}x{}".format(*size))
        if text := self._painter.paint(grid):
            self._add("o", text)

    def mark(self, label: str) -> None:
        self._add("m", printable(label))

    def finish(self) -> str:
        """Close the file, and return its name, length and size."""
        if not self._file.closed:
            with suppress(InputError):  # it plays without this
                self._add("o", _farewell(*self._size))
            self._file.close()
        return summary(self._path, round(self._seconds * 1000))

    def _add(self, code: str, text: str) -> None:
        self._seconds = round(self._clock() - self._began, 3)
        self._append(_line([self._seconds, code, text]))

    def _append(self, line: bytes) -> None:
        try:
            written = 0
            while written < len(line):
                written += self._file.write(line[written:])
        except OSError as error:
            with suppress(OSError), self._file:
                self._file.truncate(self._length)
            message = f"Cannot write {self._path}: {error.strerror}. The cast ends here."
            raise InputError(printable(message)) from None
        self._length += written


def _header(columns: int, rows: int, **more: int) -> bytes:
    env = {"TERM": "xterm-256color"}
    return _line({"version": 2, "width": columns, "height": rows, **more, "env": env})


def _farewell(columns: int, rows: int) -> str:
    """Give a player's terminal its cursor back, where a prompt will not cover the last screen."""
    return f"\x1b[0m\x1b[{rows};{columns}H\x1b[?25h"


def _line(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode(errors="replace") + b"\n"
