"""A small program that passes a game's output on to mmos, so that the game need not wait.

It is a process of its own, so it keeps reading while mmos is busy or suspended, and it can end the
game even if mmos is killed. What mmos is not ready for goes into temporary files. Once they hold
LIMIT bytes it reads no more, and the game does wait.

Usage: relay.py LIMIT GROUP OUTPUT [ERRORS]. GROUP is the game's process group, or 0 to leave the
game alone, and the others are descriptors to read. It stops reading when its standard input closes.
Each piece goes to standard output behind a `HEAD`, and an empty piece ends its stream. Each change
of its `Backlog` goes to standard error as one byte, since that news must not queue behind the rest.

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
from enum import IntEnum
from typing import IO

HEAD = struct.Struct("<BI")  # the stream (0 for output, 1 for errors) and the piece's length

_FROM_MMOS, _TO_MMOS, _NEWS = 0, 1, 2
_ERRORS = 1
_PIECE_BYTES = 2**15
_FILES = 16  # the spool is in several, so that it shrinks as mmos reads it
_BEHIND_BYTES = 2**20  # less than this may be only one large tick
_GRACE_SECONDS = 1.0


class Backlog(IntEnum):
    """How much of a game's output mmos has yet to read."""

    LITTLE = 0
    MUCH = 1
    FULL = 2  # no more is taken, so the game waits


class Spool:
    """A queue of bytes that is on disk, apart from its two ends."""

    def __init__(self, limit: int) -> None:
        self.limit, self.size = limit, 0
        self._front = b""
        self._files: deque[IO[bytes]] = deque()
        self._read_to = 0  # in the oldest file
        self.unwritten = b""  # what a full disk has refused

    def __bool__(self) -> bool:
        return bool(self._front or self._files or self.unwritten)

    @property
    def is_full(self) -> bool:
        return bool(self.unwritten) or self.size >= self.limit

    def put(self, data: bytes) -> None:
        self.size += len(data)
        if not self:
            self._front = data
            return
        self.unwritten += data
        with suppress(OSError):
            if not self._files or self._files[-1].tell() >= self.limit // _FILES:
                self._files.append(tempfile.TemporaryFile(buffering=0))  # noqa: SIM115
            self.unwritten = self.unwritten[self._files[-1].write(self.unwritten) :]

    def send(self, descriptor: int) -> None:
        """Write as much as the descriptor takes without waiting."""
        with suppress(BlockingIOError):
            while self:
                self._front = self._front or self._take()
                sent = os.write(descriptor, self._front)
                self._front, self.size = self._front[sent:], self.size - sent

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


def _backlog(spool: Spool, was: Backlog, game_is_writing: bool) -> Backlog:
    # A game that keeps the spool nearly full is still being held to the pace of mmos.
    stays_full = was is Backlog.FULL and spool.size > spool.limit * 0.9
    if game_is_writing and (spool.is_full or stays_full):
        return Backlog.FULL
    return Backlog.MUCH if spool.size > _BEHIND_BYTES else Backlog.LITTLE


def _relay(streams: dict[int, int], spool: Spool) -> None:
    told = Backlog.LITTLE
    while True:
        if (backlog := _backlog(spool, told, bool(streams))) is not told:
            with suppress(BlockingIOError):
                os.write(_NEWS, bytes([backlog]))
                told = backlog
        wanted = [] if spool.is_full else list(streams)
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


def main(limit: int, group: int, *descriptors: int) -> None:
    spool = Spool(limit)
    for descriptor in (_TO_MMOS, _NEWS, *descriptors[_ERRORS:]):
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
