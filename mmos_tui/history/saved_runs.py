"""Live runs, kept in the user's state folder so that `mmos resume` can bring one back."""

from __future__ import annotations

import fcntl
import json
import os
import shutil
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_state_path

from mmos_tui.history.format.segment import Segment, StorageError
from mmos_tui.history.journal import Journal
from mmos_tui.history.recorder import SegmentStore
from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable
from mmos_tui.model.version import VERSION

MAX_SAVED_RUNS = 8
DEFAULT_RUN_MIB = 256
SIZE_VARIABLE = "MMOS_RUN_MIB"
_CROWDED_CAPS = 4  # the user is told when the runs that are kept take this many times the cap
_SEGMENTS_PER_RUN = 16
_SEGMENTS_PER_LOG = 64  # each is an open file, so a huge log needs larger ones
# A run has this file for as long as it can be made again, and holds nothing of the user's.
_ORIGIN = "origin.json"
# A folder with no segment is a run that is starting, unless it is as old as this.
_ABANDONED_SECONDS = 3600


def runs_folder() -> Path:
    return user_state_path("mmos") / "runs"


def run_cap_bytes() -> int:
    written = os.environ.get(SIZE_VARIABLE) or str(DEFAULT_RUN_MIB)
    if not (written.isascii() and written.isdigit() and len(written) < 10 and int(written)):
        raise InputError(
            printable(f'{SIZE_VARIABLE} must be a whole number of MiB, not "{written[:40]}".')
        )
    return int(written) * 2**20


class SavedRun(NamedTuple):
    """A run in the state folder, which can be listed without being opened."""

    folder: Path
    saved_at: float

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def is_live(self) -> bool:
        """Whether a process is still writing to it."""
        descriptor = _lock(self.folder)
        if descriptor is not None:
            os.close(descriptor)
        return descriptor is None

    @property
    def size(self) -> int:
        total = 0
        for path in _segments(self.folder):
            with suppress(OSError):  # its process may be dropping it
                total += path.stat().st_size
        return total

    @property
    def is_disposable(self) -> bool:
        """Whether it holds nothing of the user's, and its world or log would make it again."""
        try:
            noted = json.loads((self.folder / _ORIGIN).read_bytes())
            return bool(noted == _origin(Path(noted["path"])))
        except (OSError, ValueError, LookupError, TypeError):
            return False

    def delete(self) -> bool:
        """Returns whether it has gone. A run that is open stays."""
        # Held throughout, so that nobody resumes a run that is half gone.
        if (lock := _lock(self.folder)) is not None:
            shutil.rmtree(self.folder, ignore_errors=True)
            os.close(lock)
        return not self.folder.exists()

    def open(self, newest_segments: int = 0) -> Journal:
        """Read all of it, or only its newest few segments for a quick look."""
        paths = _segments(self.folder)[-newest_segments:]
        if not paths:
            raise InputError(f"The run {self.name} is no longer kept.")
        return Journal.open_segments(paths)


def list_saved_runs() -> list[SavedRun]:
    """The runs in the state folder, newest first."""
    found = []
    for folder in runs_folder().glob("*"):
        # Another process may be deleting it.
        with suppress(OSError, IndexError):
            found.append(SavedRun(folder, _segments(folder)[-1].stat().st_mtime))
    return sorted(found, key=lambda run: run.saved_at, reverse=True)


def size_words(size: int) -> str:
    return f"{size / 2**20:,.1f} MiB"


def crowding_words() -> str | None:
    """A reminder, once the runs that only the user may delete have grown large."""
    sizes = [run.size for run in list_saved_runs() if not run.is_disposable]
    if sum(sizes) <= _CROWDED_CAPS * run_cap_bytes():
        return None
    return (
        f"Saved runs that mmos will never delete by itself take {size_words(sum(sizes))}. "
        "See them with mmos resume --list, and delete some with mmos resume --delete RUN."
    )


class RunFolder(SegmentStore):
    """A folder of numbered segments, locked for as long as this process writes to it."""

    def __init__(self, folder: Path, lock: int) -> None:
        self.folder, self._lock = folder, lock
        self.cap_bytes = run_cap_bytes()
        self.log_bytes = 0  # the size of the log that it is read from, which adds to its cap
        self._number = max((int(path.stem) for path in _segments(folder)), default=0)

    @staticmethod
    def create(past: Journal | None = None, made_from: Path | None = None) -> RunFolder:
        """Begin a run. If it carries on from a recording, that is copied into its folder.

        `made_from` is a world or a log that would give the same run again. A run without one is
        kept until the user deletes it.
        """
        run_cap_bytes()  # refuses a bad setting before any folder is made
        home = runs_folder()
        try:
            home.mkdir(parents=True, exist_ok=True, mode=0o700)
            folder = Path(tempfile.mkdtemp(prefix=f"{datetime.now():%Y%m%d-%H%M%S}-", dir=home))
        except OSError as error:
            raise StorageError(
                printable(f"Cannot keep the run in {home}: {error.strerror}. ")
                + "Set XDG_STATE_HOME to a folder with room in it."
            ) from None
        lock = _lock(folder)
        if lock is None:
            shutil.rmtree(folder, ignore_errors=True)
            raise StorageError(
                printable(f"Cannot keep the run in {home}: no file can be locked there. ")
                + "Set XDG_STATE_HOME to a local folder with room in it."
            )
        run = RunFolder(folder, lock)
        _drop_old_runs()
        with suppress(OSError):
            if made_from and made_from.is_file():
                (folder / _ORIGIN).write_text(json.dumps(_origin(made_from.resolve())))
        try:
            for segment in past.segments if past else ():
                segment.move_to_copy(run._next_path())
        except InputError:
            shutil.rmtree(folder, ignore_errors=True)
            run.close()
            raise
        return run

    @staticmethod
    def resume(saved: SavedRun) -> tuple[RunFolder, Journal]:
        """Take a run over. If its process is still alive, carry on in a copy."""
        run_cap_bytes()  # refuses a bad setting before the lock is taken
        lock = _lock(saved.folder)
        if lock is None:
            journal = saved.open()
            return RunFolder.create(journal), journal
        run = RunFolder(saved.folder, lock)
        try:
            return run, saved.open()
        except InputError:
            run.close()
            raise

    @property
    def is_resumable(self) -> bool:
        """Whether its folder holds a frame that `mmos resume` could open."""
        try:
            SavedRun(self.folder, 0).open(newest_segments=2)
        except InputError:
            return False
        return True

    def keep(self) -> None:
        """It now holds something of the user's, so only the user may delete it."""
        with suppress(OSError):
            (self.folder / _ORIGIN).unlink()

    def rescue(self, segments: Sequence[Segment]) -> str | None:
        here = self.folder.absolute()
        gone = [(s, place) for s in segments if (place := s.lost_place) and not place.exists()]
        lost = [(segment, place) for segment, place in gone if place.parent == here]
        if not lost:
            return None
        with suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        if (lock := _lock(self.folder)) is not None:  # the file that it had locked went too
            self.close()
            self._lock = lock
        for segment, place in lost:
            segment.move_to_copy(place)
        return "The saved copy of this run was deleted, so it has been written again."

    def new_segment(self) -> Segment:
        return Segment(self._next_path())

    def is_full(self, segment: Segment) -> bool:
        most = max(self.cap_bytes // _SEGMENTS_PER_RUN, self.log_bytes // _SEGMENTS_PER_LOG)
        return segment.size >= most

    def is_over_cap(self, journal: Journal) -> bool:
        room = self.cap_bytes - self.cap_bytes // _SEGMENTS_PER_RUN + self.log_bytes
        return sum(segment.size for segment in journal.segments[:-1]) > room

    def trim(self, journal: Journal, in_view: Segment | None) -> bool:
        """Drop the oldest segments until the run fits its cap. Returns whether any went.

        It stops at the one in view, so the run never has a gap, and loses nothing that lies ahead.
        """
        count = len(journal.segments)
        for segment in takewhile(lambda each: each is not in_view, journal.segments[:-1]):
            if not self.is_over_cap(journal):
                break
            journal.forget(segment)
            if segment.path and segment.path.parent == self.folder:
                segment.delete()
        return len(journal.segments) < count

    def close(self) -> None:
        if self._lock >= 0:
            os.close(self._lock)
            self._lock = -1

    def _next_path(self) -> Path:
        self._number += 1
        return self.folder / f"{self._number:06}.mmos"


def _origin(path: Path) -> dict[str, object]:
    """What must be unchanged for a file to give the same run. Releases differ in their rules."""
    status = path.stat()
    return {"path": str(path), "size": status.st_size, "time": status.st_mtime_ns, "mmos": VERSION}


def _drop_old_runs() -> None:
    """Delete the disposable runs that one more run would push out of the newest few."""
    for run in list_saved_runs()[MAX_SAVED_RUNS - 1 :]:
        if run.is_disposable:
            run.delete()
    for folder in runs_folder().glob("*"):
        with suppress(OSError):
            age = time.time() - (folder / "lock").stat().st_mtime
            if age > _ABANDONED_SECONDS and not _segments(folder):
                SavedRun(folder, 0).delete()


def _segments(folder: Path) -> list[Path]:
    try:
        return sorted(folder.glob("[0-9]" * 6 + ".mmos"))
    except OSError:  # another process is deleting it
        return []


def _lock(folder: Path) -> int | None:
    """Lock a folder until this process ends. Returns the descriptor, or None if it is taken."""
    try:
        descriptor = os.open(folder / "lock", os.O_RDWR | os.O_CREAT, 0o600)
    except OSError:
        return None
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        os.close(descriptor)
        return None
    return descriptor
