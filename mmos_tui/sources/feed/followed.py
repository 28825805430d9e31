"""Reads a log that a game is still writing."""

from __future__ import annotations

import os
import time
from contextlib import suppress
from pathlib import Path

from mmos_tui.sources.feed.inputs import FileInput
from mmos_tui.sources.feed.reader import FeedReader


class FollowedInput(FileInput):
    """A log that is still being written. If it is begun afresh, it is read from its new start."""

    is_live = True

    def __init__(self, name: str, descriptor: int, path: Path | None) -> None:
        super().__init__(name, descriptor)
        self._path = path
        self._last_read = b""

    def read_into(self, reader: FeedReader, patience: float = 0) -> bool:
        if self._was_rewritten():
            self._file.seek(0)
            self._start_again(reader)
        if data := self._read():
            self._last_read = data[-256:]
            reader.read(data)
            return True
        if self.was_stopped:
            self.is_over = True
        elif self._take_up_replacement():
            self._start_again(reader)
            return True
        else:
            time.sleep(patience)
        return False

    def _was_rewritten(self) -> bool:
        """Its size would not tell, since the new text may already be longer than the old."""
        known = self._last_read
        return os.pread(self._file.fileno(), len(known), self.position - len(known)) != known

    def _take_up_replacement(self) -> bool:
        with suppress(OSError):  # the new file may not be there yet
            held = os.fstat(self._file.fileno())
            if (
                self._path
                and self._path.is_file()
                and not os.path.samestat(held, self._path.stat())
            ):
                replacement = self._path.open("rb", buffering=0)
                self._file.close()
                self._file = replacement
                return True
        return False

    def _start_again(self, reader: FeedReader) -> None:
        reader.start_again()
        self._last_read = b""
