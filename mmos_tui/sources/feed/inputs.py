"""Where a feed's bytes come from: a file, a file that is still growing, or a pipe."""

from __future__ import annotations

import os
import select
import stat
import subprocess
import sys
import time
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path

from mmos_tui.model.errors import InputError, refuse_recording
from mmos_tui.model.text import printable
from mmos_tui.sources.feed import relay
from mmos_tui.sources.feed.reader import FeedReader, Stream

# Reading this much takes a few milliseconds, which a key press can wait for.
_READ_BYTES = 2**15
_STREAMS: tuple[Stream, Stream] = ("stdout", "stderr")


class Input(ABC):
    """Hands a feed's bytes to a reader, a little at a time."""

    name: str  # what the game is called if it sends no name
    is_live = True  # whether its bytes arrive as the game runs
    is_over = False
    was_stopped = False

    @abstractmethod
    def read_into(self, reader: FeedReader, patience: float = 0) -> bool:
        """Pass some bytes on, waiting at most that many seconds. Returns whether any came."""

    @property
    def end_words(self) -> str:
        """Once it is over, a sentence that says so."""
        return "This is the end of the feed."

    def stop(self) -> None:
        """Take nothing more from the game. What has already arrived can still be read."""
        self.was_stopped = True

    @abstractmethod
    def close(self) -> None: ...


def open_input(path: Path, follow: bool = False) -> Input:
    """Open a file or a named pipe, or standard input if the path is `-`."""
    is_stdin = str(path) == "-"
    name = "standard input" if is_stdin else printable(str(path))
    try:
        # Without O_NONBLOCK, opening a named pipe would wait for a writer.
        descriptor = os.dup(0) if is_stdin else os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from None
    mode, title = os.fstat(descriptor).st_mode, "feed" if is_stdin else printable(path.stem)
    try:
        if stat.S_ISDIR(mode):
            raise InputError(f"Cannot read {name}: it is a folder.")
        if is_stdin and os.isatty(descriptor):
            raise InputError("Nothing is piped to mmos. Put the game first: GAME | mmos ...")
        if not stat.S_ISREG(mode):
            return PipeInput(title, [descriptor])
        refuse_recording(os.pread(descriptor, 16, 0), name)
        if follow:
            return FollowedInput(title, os.dup(descriptor), None if is_stdin else path)
        return FileInput(title, os.dup(descriptor))
    finally:
        os.close(descriptor)


class FileInput(Input):
    """A finished log."""

    is_live = False

    def __init__(self, name: str, descriptor: int) -> None:
        self.name, self._file = name, os.fdopen(descriptor, "rb", buffering=0)
        self.size = os.fstat(descriptor).st_size

    @property
    def position(self) -> int:
        return self._file.tell()

    def read_into(self, reader: FeedReader, patience: float = 0) -> bool:
        data = self._read()
        reader.read(data)
        self.is_over = not data
        return bool(data)

    @property
    def end_words(self) -> str:
        return "This is the end of the log."

    def close(self) -> None:
        self._file.close()

    def _read(self) -> bytes:
        try:
            return self._file.read(_READ_BYTES)
        except OSError as error:
            raise InputError(f"Cannot read {self.name}: {error.strerror}.") from None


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


class PipeInput(Input):
    """Reads through the `relay` program, so that the writer never has to wait."""

    def __init__(self, name: str, descriptors: list[int], group: int = 0) -> None:
        """The descriptors are a game's output, and perhaps its errors. The caller closes them."""
        self.name = name
        self._relay = subprocess.Popen(
            [sys.executable, "-I", "-S", relay.__file__, *map(str, (group, *descriptors))],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            pass_fds=descriptors,
            start_new_session=True,  # out of reach of Ctrl-C and Ctrl-Z
        )
        assert self._relay.stdin and self._relay.stdout
        self._lifeline, self._pipe = self._relay.stdin, self._relay.stdout
        self._unread = b""
        self.open_streams = set(_STREAMS[: len(descriptors)])

    def read_into(self, reader: FeedReader, patience: float = 0) -> bool:
        if not select.select([self._pipe], [], [], patience)[0]:
            return False
        data = os.read(self._pipe.fileno(), _READ_BYTES)
        if not data:
            self.open_streams.clear()
        self._unpack(self._unread + data, reader)
        self.is_over = not self.open_streams
        return bool(data)

    def stop(self) -> None:
        super().stop()
        self._lifeline.close()

    def close(self) -> None:
        self._lifeline.close()
        self._pipe.close()
        self._relay.wait()

    def _unpack(self, data: bytes, reader: FeedReader) -> None:
        start, output = 0, []
        while start + relay.HEAD.size <= len(data):
            number, length = relay.HEAD.unpack_from(data, start)
            end = start + relay.HEAD.size + length
            if end > len(data):
                break
            piece, stream, start = data[end - length : end], _STREAMS[number], end
            if not piece:
                self.open_streams.discard(stream)
            elif stream == "stdout":
                output.append(piece)  # a game writes line by line, and one large read is cheaper
            else:
                reader.read(b"".join(output))
                reader.read(piece, stream)
                output = []
        self._unread = data[start:]
        reader.read(b"".join(output))
