"""Takes over the terminal and gives it back. It runs on the event loop, with no threads."""

import asyncio
import os
import select
import signal
import termios
import tty
from contextlib import suppress
from typing import Any, Protocol, cast

from textual.app import App
from textual.driver import Driver
from textual.events import Key, Resize
from textual.message import Message

from mmos_tui.ui.terminal.input import InputReader, Reply
from mmos_tui.ui.terminal.link import INPUT, OUTPUT, STATUS_REPORT, Link, read_input

ENDING_SIGNALS = (signal.SIGTERM, signal.SIGHUP, signal.SIGINT)

# The alternate screen, no cursor, no wrapping, bracketed paste.
_ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h"
# It wipes the screen first, because GNU screen and some consoles have no alternate screen.
_LEAVE = "\x1b[0m\x1b[H\x1b[J\x1b[?2004l\x1b[?7h\x1b[?1049l\x1b[?25h"
# Clicks, the wheel and drags, but no report of a mouse that merely moves.
_MOUSE_ON = "\x1b[?1000h\x1b[?1002h\x1b[?1006h"
_MOUSE_OFF = "\x1b[?1006l\x1b[?1002l\x1b[?1000l"


class DriverHost(Protocol):
    """What the driver needs from the app that it serves."""

    is_ending: bool

    @property
    def is_taking_text(self) -> bool: ...
    def post_message(self, message: Message) -> bool: ...
    def send_changes(self) -> None: ...
    def end_on_signal(self, number: int) -> None: ...
    def action_suspend_process(self) -> None: ...
    def action_repaint(self) -> None: ...
    def take_questions(self) -> str: ...
    def take_reply(self, reply: str) -> None: ...


class TerminalDriver(Driver):
    """Sets the terminal's modes, reads its input, and handles the signals that concern it."""

    def __init__(self, app: App[Any], *, mouse: bool = True, **options: Any) -> None:
        self.size = _terminal_size()
        super().__init__(app, mouse=mouse, **{**options, "size": self.size})
        self.app = cast(DriverHost, app)
        self.interrupt: Key | None = None  # the latest Ctrl-C
        self.loop = asyncio.get_running_loop()
        self.link = Link(on_room=self.app.send_changes, on_lost=self._hang_up)
        self.is_active = False
        self._enter = _ENTER + _MOUSE_ON if mouse else _ENTER
        self._leave = _MOUSE_OFF + _LEAVE if mouse else _LEAVE
        self._modes_before: list[Any] | None = None
        self._reader = InputReader()
        self._sequence_timer: asyncio.TimerHandle | None = None

    @property
    def can_suspend(self) -> bool:
        return True

    def write(self, data: str) -> None:
        if self.is_active:
            self.link.write(data)

    @property
    def has_input(self) -> bool:
        return self.is_active and bool(select.select([INPUT], [], [], 0)[0])

    def take_input(self) -> None:
        """Pass on whatever the terminal has sent. It may be called ahead of the event loop."""
        if not self.has_input:
            return
        if not (data := read_input()):
            self._hang_up()
            return
        if self._sequence_timer is not None:
            self._sequence_timer.cancel()
        self._deliver(self._reader.feed(data, self.loop.time()))
        if seconds := self._reader.seconds_to_wait(self.app.is_taking_text):
            self._sequence_timer = self.loop.call_later(
                seconds, lambda: self._deliver(self._reader.give_up(self.loop.time()))
            )

    def send_message(self, message: Message) -> None:
        # Textual's way is for another thread, and takes two more turns of the event loop.
        self.app.post_message(message)

    def start_application_mode(self) -> None:
        for number in ENDING_SIGNALS:
            self.loop.add_signal_handler(number, self.app.end_on_signal, number)
        self.loop.add_signal_handler(signal.SIGWINCH, self._on_resize)
        self.loop.add_signal_handler(signal.SIGTSTP, self.app.action_suspend_process)
        self._enter_raw_mode()
        self.is_active = True
        # The receipt comes after the answers, so none of them can be left for the shell to read.
        self.link.write_with_receipt(self._enter + self.app.take_questions())
        try:
            self.loop.add_reader(INPUT, self.take_input)
        except OSError:  # closed, or a file such as /dev/null
            self.loop.call_soon(self._hang_up)
        self._on_resize()

    def disable_input(self) -> None:
        self.loop.remove_reader(INPUT)
        if self._sequence_timer is not None:
            self._sequence_timer.cancel()

    def stop_application_mode(self) -> None:
        if not self.is_active:
            return
        self.is_active = False
        self.disable_input()
        self.link.write(self._leave)
        self.link.finish()
        self.restore_modes()

    def close(self) -> None:
        self.stop_application_mode()
        for number in (*ENDING_SIGNALS, signal.SIGWINCH, signal.SIGTSTP):
            self.loop.remove_signal_handler(number)
        if self.app.is_ending:
            # A hang-up comes from the kernel and again from the shell.
            signal.signal(signal.SIGHUP, signal.SIG_IGN)

    def restore_modes(self) -> None:
        if self._modes_before is not None:
            with suppress(termios.error):
                termios.tcsetattr(INPUT, termios.TCSANOW, self._modes_before)

    def _enter_raw_mode(self) -> None:
        with suppress(termios.error):  # not a terminal, or one that has gone
            modes = termios.tcgetattr(INPUT)
            self._modes_before = self._modes_before or termios.tcgetattr(INPUT)
            modes[tty.LFLAG] &= ~(termios.ECHO | termios.ICANON | termios.IEXTEN | termios.ISIG)
            modes[tty.IFLAG] &= ~(termios.IXON | termios.ICRNL | termios.INLCR | termios.IGNCR)
            modes[tty.CC][termios.VMIN], modes[tty.CC][termios.VTIME] = 1, 0
            termios.tcsetattr(INPUT, termios.TCSANOW, modes)

    def _hang_up(self) -> None:
        self.disable_input()
        self.app.end_on_signal(signal.SIGHUP)

    def _on_resize(self) -> None:
        self.size = _terminal_size()
        self.process_message(Resize.from_dimensions(self.size, None))
        self.app.action_repaint()

    def _deliver(self, messages: list[Message | Reply]) -> None:
        for message in messages:
            if message == Reply(STATUS_REPORT):
                self.link.take_receipt()
            elif isinstance(message, Reply):
                self.app.take_reply(message.text)
            else:
                if isinstance(message, Key) and message.key == "ctrl+c":
                    self.interrupt = message
                self.process_message(message)


def _terminal_size() -> tuple[int, int]:
    """Ask the terminal itself: exported COLUMNS and LINES do not follow a resize."""
    columns, lines = os.get_terminal_size(OUTPUT) if os.isatty(OUTPUT) else (0, 0)
    return columns or 80, lines or 24
