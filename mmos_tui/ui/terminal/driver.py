"""Takes over the terminal and gives it back. It runs on the event loop, with no threads."""

import asyncio
import codecs
import os
import re
import select
import signal
import termios
import tty
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from textual.driver import Driver
from textual.events import Key, Resize
from textual.message import Message

from mmos_tui.ui.terminal.link import INPUT, OUTPUT, Link, read_input
from mmos_tui.ui.terminal.textual_private import RECEIPT_KEY, InputParser

if TYPE_CHECKING:
    from mmos_tui.ui.terminal.app import TerminalApp

ENDING_SIGNALS = (signal.SIGTERM, signal.SIGHUP, signal.SIGINT)

# The alternate screen, no cursor, no wrapping, bracketed paste.
_ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h"
_LEAVE = "\x1b[0m\x1b[?2004l\x1b[?7h\x1b[?1049l\x1b[?25h"
# Clicks, the wheel and drags, but no report of a mouse that merely moves.
_MOUSE_ON = "\x1b[?1000h\x1b[?1002h\x1b[?1006h"
_MOUSE_OFF = "\x1b[?1006l\x1b[?1002l\x1b[?1000l"
_ESCAPE_SECONDS = 0.025
_SEQUENCE_SECONDS = 0.25
# A slow link delivers Escape and the next key together, which would read as Alt with that key.
_AFTER_LONE_ESCAPE = re.compile(r"(?<=\x1b)(?=[^\[O])")


class TerminalDriver(Driver):
    def __init__(self, app: "TerminalApp", *, mouse: bool = True, **options: Any) -> None:
        self.size = _terminal_size()
        super().__init__(app, mouse=mouse, **{**options, "size": self.size})
        self.app = app
        self.loop = asyncio.get_running_loop()
        self.link = Link(on_room=app.send_changes, on_lost=self._hang_up)
        self.is_active = False
        self._enter = _ENTER + _MOUSE_ON * mouse
        self._leave = _MOUSE_OFF * mouse + _LEAVE
        self._modes_before: list[Any] | None = None
        self._decode = codecs.getincrementaldecoder("utf-8")(errors="ignore").decode
        self._parser = InputParser()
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
        self.link.write_with_receipt(self._enter)
        try:
            self.loop.add_reader(INPUT, self._on_readable)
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

    def _on_readable(self) -> None:
        if not (data := read_input()):
            self._hang_up()
            return
        if not (text := self._decode(data)):
            return
        if self._sequence_timer is not None:
            self._sequence_timer.cancel()
        *ending_in_escape, rest = _AFTER_LONE_ESCAPE.split(text)
        for part in ending_in_escape:
            self._deliver(*self._parser.feed(part), *self._parser.flush())
        self._deliver(*self._parser.feed(rest))
        if self._parser.is_inside_sequence:
            seconds = _ESCAPE_SECONDS if rest.endswith("\x1b") else _SEQUENCE_SECONDS
            self._sequence_timer = self.loop.call_later(
                seconds, lambda: self._deliver(*self._parser.flush())
            )

    def _deliver(self, *messages: Message) -> None:
        for message in messages:
            if isinstance(message, Key) and message.key == RECEIPT_KEY:
                self.link.take_receipt()
            else:
                self.process_message(message)


def _terminal_size() -> tuple[int, int]:
    """Ask the terminal itself: exported COLUMNS and LINES do not follow a resize."""
    columns, lines = os.get_terminal_size(OUTPUT) if os.isatty(OUTPUT) else (0, 0)
    return columns or 80, lines or 24
