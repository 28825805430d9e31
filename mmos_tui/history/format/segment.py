"""One append-only file. What the disk has not yet taken stays readable in memory."""

from __future__ import annotations

import os
import stat
from contextlib import suppress
from pathlib import Path

from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable

_COPY_BYTES = 2**22


class StorageError(InputError):
    """The disk refused a write. Nothing is lost: the next `sync` tries again."""


def check_free(path: Path, force: bool) -> None:
    """Raise unless a file may be written there."""
    name = printable(str(path))
    if name.startswith("--"):
        raise InputError(f"{name} looks like a flag. Give the name of a file to write.")
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        return
    except OSError as error:
        raise InputError(f"Cannot write {name}: {error.strerror}.") from None
    if not stat.S_ISREG(mode):
        raise InputError(f"Cannot write {name}: it is not a regular file.")
    if not force:
        raise InputError(f"{name} exists. Add --force to replace it.")


class Segment:
    def __init__(self, path: Path | None = None) -> None:
        """A new one. Its file is made by the first `sync`; with no path it stays in memory."""
        self.path = path
        self._descriptor: int | None = None
        self._stored = 0
        self._tail = bytearray()

    @staticmethod
    def open(path: Path) -> Segment:
        """An existing file, to read."""
        segment = Segment(path)
        try:
            # Without O_NONBLOCK, opening a named pipe would wait for a writer.
            segment._descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        except OSError as error:
            raise InputError(f"Cannot read {segment.name}: {error.strerror}.") from None
        if not stat.S_ISREG(os.fstat(segment._descriptor).st_mode):
            raise InputError(f"Cannot read {segment.name}: it is not a regular file.")
        segment.look_again()
        return segment

    @staticmethod
    def create(path: Path, force: bool = False) -> Segment:
        """A file that the user named."""
        segment = Segment(path)
        check_free(path, force)
        try:
            path.unlink(missing_ok=True)  # so that whoever reads the old file keeps it whole
        except OSError as error:
            raise InputError(f"Cannot write {segment.name}: {error.strerror}.") from None
        segment.sync()
        return segment

    @property
    def name(self) -> str:
        return printable(str(self.path or "The recording"))

    @property
    def size(self) -> int:
        return self._stored + len(self._tail)

    def is_file(self, path: Path) -> bool:
        try:
            held = self._descriptor
            return held is not None and os.path.samestat(os.fstat(held), path.stat())
        except OSError:
            return False

    def look_again(self) -> None:
        """Notice what another process has appended."""
        if self._descriptor is not None and not self._tail:
            self._stored = os.fstat(self._descriptor).st_size

    def read(self, offset: int, length: int) -> bytes:
        start = offset - self._stored
        if start >= 0:
            return bytes(self._tail[start : start + length])
        if self._descriptor is None:
            raise InputError(f"Cannot read {self.name}: it has been closed.")
        try:
            stored = os.pread(self._descriptor, min(length, -start), offset)
        except OSError as error:
            raise InputError(f"Cannot read {self.name}: {error.strerror}.") from None
        return stored + self._tail[: start + length] if start + length > 0 else stored

    def append(self, data: bytes) -> int:
        """Returns the offset at which it stands."""
        self._tail += data
        return self.size - len(data)

    def sync(self) -> None:
        if self.path is None:
            return
        try:
            if self._descriptor is None:
                self._descriptor = os.open(self.path, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o666)
            done = 0
            while done < len(self._tail):
                done += os.pwrite(self._descriptor, self._tail[done:], self._stored + done)
        except OSError as error:
            raise StorageError(f"Cannot write {self.name}: {error.strerror}.") from None
        self._stored += len(self._tail)
        self._tail.clear()

    def move_to_copy(self, path: Path) -> None:
        """Read from a copy at that path from now on, and leave the original alone."""
        copy = Segment(path)
        for offset in range(0, self.size, _COPY_BYTES):
            copy.append(self.read(offset, min(_COPY_BYTES, self.size - offset)))
            copy.sync()
        self.path = path
        self._descriptor, copy._descriptor = copy._descriptor, self._descriptor
        self._stored, self._tail = copy._stored, copy._tail

    def delete(self) -> None:
        """It stays readable for whoever still holds it, and is never written again."""
        if self.path:
            with suppress(OSError):
                self.path.unlink()
        self.path = None

    def close(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None

    def __del__(self) -> None:
        self.close()
