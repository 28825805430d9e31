"""Reads a log that a game is still writing, while others may empty, rewrite or rotate it."""

from __future__ import annotations

import os
import time
from collections import deque
from contextlib import suppress
from io import FileIO
from pathlib import Path
from zlib import crc32

from mmos_tui.sources.feed.inputs import FileInput
from mmos_tui.sources.feed.problems import BadLine
from mmos_tui.sources.feed.reader import FeedReader

_PIECE_BYTES = 2**15
_PIECES_PER_LOOK = 8
_HOLE = bytes(4)  # no text has this many NULs in a row, whatever its encoding


class _Checksums:
    """Tells whether a file still holds what was read from it. Its size and its time would not."""

    def __init__(self, start: int = 0) -> None:
        self.end = start
        self._pieces: list[tuple[int, int, int]] = []  # offset, length and checksum
        self._turn = 0

    def add(self, data: bytes) -> None:
        is_short = self._pieces and self._pieces[-1][1] < _PIECE_BYTES
        offset, length, checksum = self._pieces.pop() if is_short else (self.end, 0, 0)
        self._pieces.append((offset, length + len(data), crc32(data, checksum)))
        self.end += len(data)

    def match(self, file: FileIO) -> bool:
        """Compare both ends, and the other pieces in turn, so that a look is always quick."""
        pieces, turn = self._pieces, self._turn
        self._turn = turn + _PIECES_PER_LOOK if turn + _PIECES_PER_LOOK < len(pieces) else 0
        chosen = {*pieces[:1], *pieces[turn : turn + _PIECES_PER_LOOK], *pieces[-1:]}
        return all(crc32(os.pread(file.fileno(), size, at)) == crc for at, size, crc in chosen)


class FollowedInput(FileInput):
    """A log that is still being written. If it is begun afresh, it is read from its new start."""

    is_live = True

    def __init__(self, name: str, descriptor: int, path: Path | None) -> None:
        super().__init__(name, descriptor)
        self._path = path
        self._read_so_far = _Checksums(self.position)
        self._was_cut = False
        self._successors: deque[FileIO] = deque()  # the files that have had its name since
        self._predecessor: FileIO | None = None

    def read_into(self, reader: FeedReader, patience: float = 0) -> bool:
        # A game writes to a renamed log until it opens the new one. So this is asked before the
        # read, which then finds all that the game wrote to the old one.
        has_moved_on = self._has_moved_on()
        data = self._read()
        # This is asked after the read, so that nothing is taken from the middle of a new text.
        if self._was_cut or not self._read_so_far.match(self._file):
            self._was_cut = not _size(self._file)  # only its next bytes can tell what follows
            if not self._was_cut:
                self._find_place(reader)
                return True
        elif data:
            self._read_so_far.add(data)
            reader.read(data)
            return True
        if has_moved_on:
            self._close_predecessor()
            self._predecessor, self._file = self._file, self._successors.popleft()
            self._start_again(reader)
            return True
        if self._read_predecessor(reader):
            return True
        if self.was_stopped:
            self.is_over = True
        else:
            time.sleep(patience)
        return False

    def close(self) -> None:
        self._close_predecessor()
        for file in self._successors:
            file.close()
        super().close()

    def _has_moved_on(self) -> bool:
        """Whether a later file has been written to. Each is opened before it can be renamed too."""
        newest = self._successors[-1] if self._successors else self._file
        with suppress(OSError):  # the new file may not be there yet
            held, path = os.fstat(newest.fileno()), self._path
            if path and path.is_file() and not os.path.samestat(held, path.stat()):
                self._successors.append(path.open("rb", buffering=0))
        return any(map(_size, self._successors))

    def _find_place(self, reader: FeedReader) -> None:
        """A game that does not append carries on at its old place, after a hole full of NULs."""
        place = self._read_so_far.end
        before = max(0, place - len(_HOLE))
        around = os.pread(self._file.fileno(), 2 * len(_HOLE), before)
        if not around.startswith(_HOLE):
            self._start_again(reader)
            return
        if around == 2 * _HOLE:
            reader.end_of_file()
            cause = "the log was emptied before the lines after this one were read"
            reader.complain(BadLine(cause))
        self._read_so_far = _Checksums(before)
        self._read_so_far.add(_HOLE)
        self._file.seek(self._read_so_far.end)

    def _start_again(self, reader: FeedReader) -> None:
        self._file.seek(0)
        self._read_so_far, self._was_cut = _Checksums(), False
        reader.start_again()

    def _read_predecessor(self, reader: FeedReader) -> bool:
        """What still comes there is out of order, or from another game, so it is only logged."""
        file = self._predecessor
        if file and (data := file.read(_PIECE_BYTES)):
            cause = "the renamed log was written to after the new one"
            reader.complain(BadLine(cause, "Its lines are kept as log text."))
            reader.read(data, "stderr")
            return True
        if file and not os.fstat(file.fileno()).st_nlink:
            self._close_predecessor()  # or else a deleted log would keep its room on the disk
        return False

    def _close_predecessor(self) -> None:
        if self._predecessor:
            self._predecessor.close()
            self._predecessor = None


def _size(file: FileIO) -> int:
    return os.fstat(file.fileno()).st_size
