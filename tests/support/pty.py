"""Runs a command in a real pseudo-terminal, and emulates the screen that it draws."""

import contextlib
import fcntl
import os
import re
import select
import signal
import subprocess
import sys
import termios
import time

import pyte

MMOS = [sys.executable, "-m", "mmos_tui"]
TIMEOUT_SECONDS = 40  # only a failing test waits this long
_TERMINAL_VARIABLES = (
    *("LANG", "LC_", "COLORTERM", "NO_COLOR", "COLUMNS", "LINES"),
    *("TMUX", "STY", "SSH_CONNECTION"),
)


def terminal_environment(overrides=None):
    """The environment of a 256-colour UTF-8 terminal. An override of None removes a variable."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(_TERMINAL_VARIABLES)}
    merged = {**inherited, "TERM": "xterm-256color", "LANG": "C.UTF-8", **(overrides or {})}
    return {name: str(value) for name, value in merged.items() if value is not None}


def _take_controlling_terminal():
    fcntl.ioctl(2, termios.TIOCSCTTY, 0)


def assert_given_back(terminal):
    assert terminal.modes() == terminal.modes_at_start
    last_setting = dict(re.findall(rb"\x1b\[\?(\d+)([hl])", terminal.output))
    assert {mode for mode, state in last_setting.items() if state == b"h"} == {b"7", b"25"}
    assert last_setting[b"1049"] == b"l"
    assert terminal.unread_input() == 0


class _Screen(pyte.Screen):
    """pyte has no alternate screen, so this one is wiped on the way in and out."""

    def set_mode(self, *modes, **options):
        self._wipe_if_switching(modes)
        super().set_mode(*modes, **options)

    def reset_mode(self, *modes, **options):
        self._wipe_if_switching(modes)
        super().reset_mode(*modes, **options)

    def _wipe_if_switching(self, modes):
        if 1049 in modes:
            self.buffer.clear()
            self.cursor_position()


class Terminal:
    """A context manager. Output is read only while one of its methods waits.

    `answers` says whether it replies to status requests, as real terminals do.
    `bytes_per_second` throttles the reading. Other options go to `subprocess.Popen`.
    """

    def __init__(
        self, command, size=(80, 24), env=None, *, answers=True, bytes_per_second=None, **options
    ):
        self.output = bytearray()
        self.bytes_per_second = bytes_per_second
        self.screen = _Screen(*size)
        if answers:
            self.screen.write_process_input = self.send
        self._stream = pyte.ByteStream(self.screen)
        self._next_read_at = 0.0
        self._master, self._slave = os.openpty()
        self.resize(*size)
        self.modes_at_start = self.modes()
        self.process = subprocess.Popen(
            command,
            env=terminal_environment(env),
            start_new_session=True,
            preexec_fn=_take_controlling_terminal,
            **{"stdin": self._slave, "stdout": self._slave, "stderr": self._slave, **options},
        )

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
        self.hang_up()
        self.process.wait()
        os.close(self._slave)

    def send(self, keys):
        os.write(self._master, keys.encode() if isinstance(keys, str) else keys)

    def resize(self, columns, lines):
        self.screen.resize(lines, columns)
        termios.tcsetwinsize(self._master, (lines, columns))

    def signal(self, number):
        self.process.send_signal(number)

    def hang_up(self):
        """Close the terminal, as a dropped connection does."""
        if self._master is not None:
            os.close(self._master)
            self._master = None

    def stop_output(self):
        """Make every write to the terminal block."""
        termios.tcflow(self._slave, termios.TCOOFF)

    def start_output(self):
        termios.tcflow(self._slave, termios.TCOON)

    def modes(self):
        return termios.tcgetattr(self._slave)

    def unread_input(self):
        """The number of bytes that a shell would find waiting."""
        modes = self.modes()
        uncooked = [*modes[:3], modes[3] & ~termios.ICANON, *modes[4:]]
        termios.tcsetattr(self._slave, termios.TCSANOW, uncooked)
        count = fcntl.ioctl(self._slave, termios.FIONREAD, bytes(4))
        termios.tcsetattr(self._slave, termios.TCSANOW, modes)
        return memoryview(count).cast("i")[0]

    def lines(self):
        # Not pyte's own display, which fails on half of an overwritten wide character.
        buffer, columns = self.screen.buffer, range(self.screen.columns)
        return ["".join(buffer[y][x].data for x in columns) for y in range(self.screen.lines)]

    def text(self):
        return "\n".join(self.lines())

    def until(self, pattern):
        """Read until the screen matches a regular expression, and return the match."""
        return self.until_true(lambda: re.search(pattern, self.text(), re.MULTILINE), pattern)

    def until_drawn(self):
        """Read until the real app's frame reaches all four sides."""
        self.until(r"(?s)\A[^\n]*tick \d.*[╮┓┐╗+#]$.*[╯┛┘╝+#]$.*q (quit|close) \Z")

    def tick(self):
        return int(self.until(r"tick (\d+) ")[1])

    def until_true(self, condition, description="the condition"):
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not (result := condition()):
            has_exited = self.process.poll() is not None
            is_over = not self.read(0.02) and has_exited and not condition()
            if is_over or time.monotonic() > deadline:
                status = self.process.poll()
                raise AssertionError(f"Never saw {description} (status {status}):\n{self.text()}")
        return result

    def wait_for_exit(self):
        """Read all the output, and return the exit status."""
        self.until_true(lambda: self.process.poll() is not None, "the exit")
        while self.read(0):
            pass
        return self.process.returncode

    def read(self, seconds):
        """Take in the next output, if any comes within the time, and return it."""
        sources = [] if self._master is None else [self._master]
        if not select.select(sources, [], [], seconds)[0]:
            return b""
        data = b""
        with contextlib.suppress(OSError):
            data = os.read(self._master, 1024 if self.bytes_per_second else 65536)
        if self.bytes_per_second:
            now = time.monotonic()
            # A little credit makes up for the time spent emulating.
            start = max(self._next_read_at, now - 0.02)
            self._next_read_at = start + len(data) / self.bytes_per_second
            time.sleep(max(0, self._next_read_at - now))
        self.output += data
        self.emulate(data)
        return data

    def emulate(self, data):
        self._stream.feed(data)
