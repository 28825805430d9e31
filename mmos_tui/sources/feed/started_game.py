"""A game that mmos starts, steps and ends."""

import os
import signal
import subprocess
import termios
import tty
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from time import monotonic, sleep

from mmos_tui.model.environment import users_environment
from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable
from mmos_tui.sources.feed.inputs import PipeInput
from mmos_tui.sources.feed.over_ssh import ending_with_its_connection
from mmos_tui.sources.feed.reader import FeedReader
from mmos_tui.sources.feed.relay import end_group

_TERMINAL_SIZE = (40, 120)
# A child of the game may hold its streams open after it has exited. Then this much silence ends it.
_QUIET_SECONDS = 0.5
_STALLED_SECONDS = 3.0


class StartedGame(PipeInput):
    """Runs a command with a pseudo-terminal for its output, so that it sends each line at once.

    Its input is a plain pipe. On a terminal, .NET and others would echo each `step` themselves.
    """

    def __init__(self, command: Sequence[str]) -> None:
        output, terminal = os.openpty()
        errors, errors_end = os.pipe()
        tty.setraw(terminal)
        termios.tcsetwinsize(terminal, _TERMINAL_SIZE)
        try:
            self._game = _start(command, terminal, errors_end)
            super().__init__(_name_of(command), [output, errors], group=self._game.pid)
        finally:
            for descriptor in (output, terminal, errors, errors_end):
                os.close(descriptor)
        assert self._game.stdin
        self._steps = self._game.stdin
        os.set_blocking(self._steps.fileno(), False)
        self.command = command
        self.steps_sent = self.lines_sent = 0
        self._was_killed = False
        self._heard_at = monotonic()

    @property
    def exit_status(self) -> int | None:
        """None while it runs, or if mmos ended it. A signal's number is negative."""
        return None if self._was_killed else self._game.returncode

    @property
    def stall_words(self) -> str | None:
        """A hint, if it runs and has been silent for a while."""
        if self.is_over or monotonic() - self._heard_at < _STALLED_SECONDS:
            return None
        return (
            "The game is silent. It may be reading its own input, which mmos holds. If so, have it "
            "write a log, start it yourself, and run: mmos feed --follow LOG"
        )

    def step(self) -> None:
        """Let a game that is waiting run its next tick."""
        self.steps_sent += 1
        self.tell("step")

    def tell(self, line: str) -> None:
        self.lines_sent += 1
        with suppress(OSError):  # it has exited, or never reads its input
            os.write(self._steps.fileno(), f"{line}\n".encode())

    def read_into(self, reader: FeedReader, patience: float = 0) -> bool:
        if self.open_streams and super().read_into(reader, patience):
            self._heard_at, self.is_over = monotonic(), False
            return True
        status = self._game.poll()
        if self.open_streams:
            # A launcher may exit with 0 and leave the real game writing.
            is_done = status is not None and (status != 0 or "stdout" not in self.open_streams)
            is_quiet = monotonic() - self._heard_at > _QUIET_SECONDS
            self.is_over = is_done and is_quiet and not self.was_stopped
        else:
            self.is_over = status is not None or self.was_stopped
            if not self.is_over:
                sleep(patience)
        return False

    @property
    def end_words(self) -> str:
        status = self.exit_status
        if status is None:
            return "The game was stopped."
        if status < 0:
            return f"The game was killed by signal {-status} ({signal.strsignal(-status)})."
        return f"The game exited with status {status}."

    def stop(self) -> None:
        if not self.was_stopped:
            self._was_killed = self._game.poll() is None
            super().stop()  # first, so that what the game prints as it dies is not recorded
            end_group(self._game.pid)

    def close(self) -> None:
        if not self.is_over:
            self.stop()
        super().close()
        self._steps.close()
        self._game.wait()


def _start(command: Sequence[str], output: int, errors: int) -> "subprocess.Popen[bytes]":
    try:
        return subprocess.Popen(
            ending_with_its_connection(command),
            env=users_environment(),
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=errors,
            start_new_session=True,  # it cannot reach our terminal, and its children can be found
        )
    except OSError as error:
        program, hint = command[0], ""
        if isinstance(error, FileNotFoundError) and "/" not in program and Path(program).is_file():
            hint = f" For the file in this folder, write ./{program}"
        raise InputError(printable(f"Cannot start {program}: {error.strerror}.{hint}")) from None


def _name_of(command: Sequence[str]) -> str:
    """The script, for a command such as `python game.py`, or else the program."""
    script = next((word for word in command[1:2] if os.path.isfile(word)), command[0])  # noqa: PTH113
    return printable(Path(script).stem)
