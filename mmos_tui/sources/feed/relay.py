"""A small program that passes a game's output on to mmos, and never makes the game wait.

It is a process of its own, so it keeps reading while mmos is busy or suspended, and it can end the
game even if mmos is killed. What mmos is not ready for goes into temporary files.

Usage: relay.py GROUP OUTPUT [ERRORS]. GROUP is the game's process group, or 0 to leave the game
alone, and the others are descriptors to read. It stops reading when its standard input closes.
Each piece goes to standard output behind a `HEAD`, and an empty piece ends its stream.

It imports only the standard library, so that it starts at once.
"""

import os
import select
import signal
import struct
import sys
import tempfile
import time
from collections import deque
from contextlib import suppress
from typing import IO

HEAD = struct.Struct("<BI")  # the stream (0 for output, 1 for errors) and the piece's length

_FROM_MMOS, _TO_MMOS = 0, 1
_ERRORS = 1
_PIECE_BYTES = 2**15
_FILE_BYTES = 2**26  # the spool is in several files, so that it shrinks as mmos reads it
_GRACE_SECONDS = 1.0


class Spool:
    """A queue of bytes that is on disk, apart from its two ends."""

    def __init__(self) -> None:
        self._front = b""
        self._files: deque[IO[bytes]] = deque()
        self._read_to = 0  # in the oldest file
        self.unwritten = b""  # what a full disk has refused

    def __bool__(self) -> bool:
        return bool(self._front or self._files or self.unwritten)

    def put(self, data: bytes) -> None:
        if not self:
            self._front = data
            return
        self.unwritten += data
        with suppress(OSError):
            if not self._files or self._files[-1].tell() >= _FILE_BYTES:
                self._files.append(tempfile.TemporaryFile(buffering=0))  # noqa: SIM115
            self.unwritten = self.unwritten[self._files[-1].write(self.unwritten) :]

    def send(self, descriptor: int) -> None:
        """Write as much as the descriptor takes without waiting."""
        with suppress(BlockingIOError):
            while self:
                self._front = self._front or self._take()
                self._front = self._front[os.write(descriptor, self._front) :]

    def _take(self) -> bytes:
        while self._files:
            if data := os.pread(self._files[0].fileno(), _PIECE_BYTES, self._read_to):
                self._read_to += len(data)
                return data
            self._files.popleft().close()
            self._read_to = 0
        data, self.unwritten = self.unwritten, b""
        return data


def end_group(group: int) -> None:
    """Ask a game and its children to end, and kill those that have not within a second."""
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGTERM)
        os.killpg(group, signal.SIGCONT)
        deadline = time.monotonic() + _GRACE_SECONDS
        while time.monotonic() < deadline:
            with suppress(ChildProcessError):
                os.waitpid(group, os.WNOHANG)  # until its parent does this, it counts as alive
            os.killpg(group, 0)
            time.sleep(0.01)
        os.killpg(group, signal.SIGKILL)


def _relay(streams: dict[int, int], spool: Spool) -> None:
    while True:
        # With a full disk, making the game wait is the only way to lose nothing.
        wanted = [] if spool.unwritten else list(streams)
        ready, _, _ = select.select([*wanted, _FROM_MMOS], [_TO_MMOS] if spool else [], [])
        if _FROM_MMOS in ready:
            return
        pieces = []
        # Errors are always looked for, and last, so that none lags behind the output after it.
        for descriptor in [d for d in wanted if d in ready or streams[d] == _ERRORS]:
            try:
                data = os.read(descriptor, _PIECE_BYTES)
            except BlockingIOError:
                continue
            except OSError:  # this is how a pseudo-terminal says that its writers have gone
                data = b""
            pieces += [HEAD.pack(streams[descriptor], len(data)), data]
            if not data:
                del streams[descriptor]
        if pieces:
            spool.put(b"".join(pieces))
        spool.send(_TO_MMOS)


def main(group: int, *descriptors: int) -> None:
    spool = Spool()
    for descriptor in (_TO_MMOS, *descriptors[_ERRORS:]):
        os.set_blocking(descriptor, False)
    with suppress(BrokenPipeError):
        try:
            _relay({descriptor: number for number, descriptor in enumerate(descriptors)}, spool)
        finally:
            if group:
                end_group(group)
        os.set_blocking(_TO_MMOS, True)
        spool.send(_TO_MMOS)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
