"""One append-only file. What the disk has not yet taken stays readable in memory."""

from __future__ import annotations

import fcntl
import os
import stat
from contextlib import suppress
from pathlib import Path

from mmos_tui.history.atomic_write import replacing
from mmos_tui.model.errors import InputError, trying_to
from mmos_tui.model.text import printable

_COPY_BYTES = 2**22
_START_BYTES = 64  # enough to tell our file from what another program may write over it


class StorageError(InputError):
    """The disk refused a write. Nothing is lost: the next `sync` tries again."""


class OverwrittenError(InputError):
    """Another program has written over a file that is being recorded, so its contents are gone."""


def check_not_recording(path: Path) -> None:
    """Raise if a run, in this process or another, is recording to that file."""
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    except OSError:
        return
    try:
        fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        raise InputError(
            printable(f"Another run is recording to {path}. Stop it first, or choose another name.")
        ) from None
    except OSError:
        pass  # this file system has no locks
    finally:
        os.close(descriptor)


def check_free(path: Path, force: bool) -> None:
    """Raise unless a file may be written there."""
    name = printable(str(path))
    if name.startswith("--"):
        raise InputError(f"{name} looks like a flag. Give the name of a file to write.")
    with trying_to("write", path), suppress(FileNotFoundError):
        if not stat.S_ISREG(path.stat().st_mode):
            raise InputError(f"Cannot write {name}: it is not a regular file.")
        check_not_recording(path)
        if not force:
            raise FileExistsError


class Segment:
    """One file of records, to read or to append to. A writer holds a lock on it."""

    def __init__(self, path: Path | None = None) -> None:
        """Begin a segment. The first `sync` makes its file; with no path it stays in memory."""
        self.path = path
        self.was_displaced = False  # whether another file took its name, so that it had to move
        self._descriptor: int | None = None
        self._place: Path | None = None  # its absolute path, in case the process changes folder
        self._may_replace = False
        self._start = b""
        self._stored = 0
        self._tail = bytearray()

    @staticmethod
    def open(path: Path) -> Segment:
        """Open an existing file to read."""
        segment = Segment(path)
        with trying_to("read", path):
            # Without O_NONBLOCK, opening a named pipe would wait for a writer.
            segment._descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        if not stat.S_ISREG(os.fstat(segment._descriptor).st_mode):
            raise InputError(f"Cannot read {segment.name}: it is not a regular file.")
        segment._place = path.absolute()
        segment.look_again()
        return segment

    @staticmethod
    def create(path: Path, force: bool = False) -> Segment:
        """Begin a file that the user named. With `force`, the first `sync` replaces an old one."""
        check_free(path, force)
        segment = Segment(path)
        segment._may_replace = force
        return segment

    @property
    def name(self) -> str:
        return printable(str(self.path or "The recording"))

    @property
    def size(self) -> int:
        return self._stored + len(self._tail)

    @property
    def is_stored(self) -> bool:
        """Whether the disk has all of it."""
        return not self._tail

    @property
    def lost_place(self) -> Path | None:
        """Where its file should be, if that has been deleted, moved or replaced."""
        is_open = self.path and self._descriptor is not None
        return self._place if is_open and self._place and not self.is_file(self._place) else None

    def is_file(self, path: Path) -> bool:
        """Whether that path leads to the file that it has open."""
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
        """Add data in memory, and return its offset in the file."""
        self._tail += data
        return self.size - len(data)

    def sync(self) -> None:
        """Write to the file whatever has been appended."""
        if self.path is None:
            return
        try:
            if self._descriptor is None:
                self._make_file(self.path)
            else:
                self._check_not_overwritten(self._descriptor)
                self._write_tail(self._descriptor)
        except OSError as error:
            raise StorageError(f"Cannot write {self.name}: {error.strerror}.") from None
        self._start = self._start or bytes(self._tail[:_START_BYTES])
        self._stored += len(self._tail)
        self._tail.clear()

    def move_to_copy(self, path: Path) -> None:
        """Read from a copy at that path from now on, and leave the original alone."""
        copy = Segment(path)
        try:
            copy.sync()
            if self._descriptor is not None and copy._descriptor is not None:
                with suppress(OSError):  # some file systems have no permissions
                    os.fchmod(copy._descriptor, stat.S_IMODE(os.fstat(self._descriptor).st_mode))
            for offset in range(0, self.size, _COPY_BYTES):
                copy.append(self.read(offset, min(_COPY_BYTES, self.size - offset)))
                copy.sync()
        except InputError:
            if copy._descriptor is not None:
                copy.delete()
            raise
        self.path, self._place, self._start = path, copy._place, copy._start
        self._descriptor, copy._descriptor = copy._descriptor, self._descriptor
        self._stored, self._tail = copy._stored, copy._tail

    def delete(self) -> None:
        """Remove its file. The contents stay readable through the open descriptor."""
        if self.path:
            with suppress(OSError):
                self.path.unlink()
        self.path = None

    def unlock(self) -> None:
        if self._descriptor is not None:
            with suppress(OSError):
                fcntl.flock(self._descriptor, fcntl.LOCK_UN)

    def close(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None

    def _make_file(self, path: Path) -> None:
        """The file gets its name only once it has contents, so a kill never leaves it empty."""
        try:
            with replacing(path) as part:
                self._descriptor = os.open(part, os.O_RDWR)
                with suppress(OSError):  # some file systems have no locks
                    fcntl.flock(self._descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                self._write_tail(self._descriptor)
                check_free(path, self._may_replace)
        except InputError as error:
            self.close()
            raise StorageError(str(error)) from None
        self._place = path.absolute()

    def _write_tail(self, descriptor: int) -> None:
        done = 0
        while done < len(self._tail):
            done += os.pwrite(descriptor, self._tail[done:], self._stored + done)

    def _check_not_overwritten(self, descriptor: int) -> None:
        # A write that a full disk cut short may have left a part of the tail in the file.
        is_our_size = self._stored <= os.fstat(descriptor).st_size <= self.size
        if not is_our_size or os.pread(descriptor, len(self._start), 0) != self._start:
            raise OverwrittenError(
                f"Another program wrote over {self.name} during the run, so that file is lost."
            )

    def __del__(self) -> None:
        self.close()
