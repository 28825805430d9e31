"""Where a feed's bytes come from: a file or a pipe."""

from __future__ import annotations

import os
import select
import subprocess
import sys
from abc import ABC, abstractmethod

from mmos_tui.history.saved_runs import run_cap_bytes
from mmos_tui.model.errors import trying_to
from mmos_tui.sources.feed import relay
from mmos_tui.sources.feed.reader import FeedReader, Stream
from mmos_tui.sources.feed.relay import Backlog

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
    def backlog(self) -> Backlog:
        """How much of a game's output is waiting in temporary files."""
        return Backlog.LITTLE

    @property
    def log_bytes(self) -> int:
        """The size of the file that it is reading, if it is reading one."""
        return 0

    @property
    def end_words(self) -> str:
        """Once it is over, a sentence that says so."""
        return "This is the end of the feed."

    def stop(self) -> None:
        """Take nothing more from the game. What has already arrived can still be read."""
        self.was_stopped = True

    @abstractmethod
    def close(self) -> None: ...


class FileInput(Input):
    """A finished log."""

    is_live = False

    def __init__(self, name: str, descriptor: int) -> None:
        self.name, self._file = name, os.fdopen(descriptor, "rb", buffering=0)
        self.size = os.fstat(descriptor).st_size

    @property
    def position(self) -> int:
        return self._file.tell()

    @property
    def log_bytes(self) -> int:
        return self.size if self._file.closed else os.fstat(self._file.fileno()).st_size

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
        with trying_to("read", self.name):
            return self._file.read(_READ_BYTES)


class PipeInput(Input):
    """Reads through the `relay` program, so that the writer need not wait for mmos."""

    def __init__(self, name: str, descriptors: list[int], group: int = 0) -> None:
        """The descriptors are a game's output, and perhaps its errors. The caller closes them."""
        self.name = name
        arguments = run_cap_bytes(), group, *descriptors
        self._relay = subprocess.Popen(
            [sys.executable, "-I", "-S", relay.__file__, *map(str, arguments)],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            pass_fds=descriptors,
            start_new_session=True,  # out of reach of Ctrl-C and Ctrl-Z
        )
        assert self._relay.stdin and self._relay.stdout and self._relay.stderr
        self._lifeline, self._pipe = self._relay.stdin, self._relay.stdout
        self._news, self._backlog = self._relay.stderr, Backlog.LITTLE
        os.set_blocking(self._news.fileno(), False)
        self._unread = b""
        self.open_streams = set(_STREAMS[: len(descriptors)])

    @property
    def backlog(self) -> Backlog:
        if self._news.closed:
            return Backlog.LITTLE
        # Anything else there is a traceback.
        if (news := self._news.read()) and news[-1] <= Backlog.FULL:
            self._backlog = Backlog(news[-1])
        return self._backlog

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
        self._news.close()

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
