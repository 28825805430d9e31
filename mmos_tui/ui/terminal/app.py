"""The base class of an app that behaves well in a terminal."""

import asyncio
import gc
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from time import monotonic
from types import FrameType
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.events import InputEvent, Key
from textual.message import Message

from mmos_tui.model.glyphs import Glyphs
from mmos_tui.ui.terminal import environment, questions
from mmos_tui.ui.terminal.cells import Grid
from mmos_tui.ui.terminal.colours import Colours
from mmos_tui.ui.terminal.driver import TerminalDriver
from mmos_tui.ui.terminal.input import ALT_KEYS
from mmos_tui.ui.terminal.painter import Painter
from mmos_tui.ui.terminal.textual_private import (
    GridApp,
    InputParser,
    stop_strips_caching_themselves,
)

_PIECE_BYTES = 4000
_INTERRUPT_SECONDS = 0.25  # how long Ctrl-C waits for the keys that were typed before it


class TerminalApp(GridApp):
    """Sends only changed cells, at the pace of the link, and always gives the terminal back."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+l", "repaint", "Repaint the screen", show=False, priority=True),
        Binding("ctrl+z", "suspend_process", "Suspend to the shell", show=False, priority=True),
    ]

    def __init__(self, *, ascii_only: bool = False, colours: Colours | None = None) -> None:
        """Without `colours` it goes by the environment, and then by the terminal's own answer."""
        super().__init__(driver_class=TerminalDriver)
        self.glyphs: Glyphs = "ascii" if ascii_only else environment.detect_glyphs()
        self.colours: Colours = colours or environment.detect_colours()
        self._seeks_true_colour = colours is None and environment.may_have_true_colour()
        self._has_asked = False
        self.is_ending = False
        """Whether a signal or a lost terminal is ending the app."""
        self._painter = Painter(self.colours, self.glyphs)

    @property
    def ascii_only(self) -> bool:
        return self.glyphs == "ascii"

    @property
    def is_taking_text(self) -> bool:
        """Override to say that keys are going into a line of text, where Alt has a meaning."""
        return True

    def terminal_changed(self, news: str) -> None:
        """Override to redraw once `colours` or `glyphs` has changed, and to show any news."""

    def outgoing_rows(self, rows: Grid) -> Grid:
        """Override to see, or add to, each screen on its way to the terminal."""
        return rows

    def take_questions(self) -> str:
        """What to ask the terminal as the app takes it over. It is asked only the first time."""
        has_asked, self._has_asked = self._has_asked, True
        if has_asked or not os.isatty(0):
            return ""
        asked = questions.ASK_GLYPH_WIDTH if self.glyphs == "all" else ""
        if self._seeks_true_colour and environment.is_in_tmux():
            self.run_worker(self._ask_tmux())
        elif self._seeks_true_colour:
            asked += questions.ASK_TRUE_COLOUR
        return asked

    def take_reply(self, reply: str) -> None:
        if self._seeks_true_colour and questions.says_true_colour(reply):
            self._adapt("truecolor", self.glyphs)
        elif questions.says_glyphs_are_wide(reply):
            news = "This terminal draws lines and symbols too wide, so mmos is using --ascii."
            self._adapt(self.colours, "ascii", news)

    async def admit(self, message: Message) -> list[Message]:
        if not isinstance(message, InputEvent) or (terminal := self._terminal) is None:
            return [message]
        if terminal.has_input:
            await asyncio.sleep(0)  # a long queue must not keep a Ctrl-C from being read
        interrupt = terminal.interrupt
        is_overtaken = interrupt is not None and message.time < interrupt.time
        if interrupt and is_overtaken and monotonic() - interrupt.time > _INTERRUPT_SECONDS:
            return []
        if isinstance(message, Key) and message.key in ALT_KEYS and not self.is_taking_text:
            parser = InputParser()
            return [*parser.keys_for("\x1b"), *parser.keys_for(ALT_KEYS[message.key])]
        return [message]

    def save_before_exit(self) -> None:
        """Override to save. Called once, on SIGTERM, SIGHUP, SIGINT or the loss of the terminal."""

    @property
    def frame_is_fleeting(self) -> bool:
        """Override to say that another frame will follow at once, and no key asked for this one."""
        return False

    @property
    def link_is_busy(self) -> bool:
        """Whether a frame drawn now would wait, or make a key wait. Keys should still draw."""
        if (terminal := self._terminal) is None:
            return False
        return terminal.link.is_busy or terminal.has_input or self.message_queue_size > 0

    def look_for_input(self) -> bool:
        """Read the terminal in the middle of long work. Returns whether an event has just come.

        A receipt is not an event, so a link's own traffic interrupts nothing.
        """
        waiting = self.message_queue_size
        if (terminal := self._terminal) is not None:
            terminal.take_input()
        return self.message_queue_size > waiting

    @contextmanager
    def suspended(self) -> Iterator[None]:
        """Lend the terminal to blocking code, such as pdb, and take it back whatever happens."""
        terminal = self._terminal
        if terminal is not None:
            terminal.suspend_application_mode()
            # The event loop is not running, so it cannot handle these.
            signal.signal(signal.SIGTERM, self._end_while_suspended)
            signal.signal(signal.SIGHUP, self._end_while_suspended)
        try:
            with redirect_stdout(sys.__stdout__), redirect_stderr(sys.__stderr__):
                try:
                    yield
                finally:
                    sys.stdout.flush()
        finally:
            if terminal is not None:
                terminal.resume_application_mode()

    def on_ready(self) -> None:
        if self._terminal is not None:
            # Keys wait while garbage is collected, so take the imported modules out of its work.
            gc.freeze()
            gc.set_threshold(3000, 2)
            stop_strips_caching_themselves()

    def action_suspend_process(self) -> None:
        if self._terminal is not None:
            with self.suspended():
                os.killpg(0, signal.SIGTSTP)  # the whole job, as the terminal's own Ctrl-Z does

    def action_repaint(self) -> None:
        self._painter.reset()
        self.send_changes()

    def end_on_signal(self, number: int) -> None:
        if self.is_ending:
            return
        self.is_ending = True
        message = None
        try:
            self.save_before_exit()
        except Exception as error:
            message = f"Could not save before exiting: {error}"
        # In its turn, since an exit during the start would leave the screen half mounted.
        self.call_later(self.exit, return_code=128 + number, message=message)

    def send_changes(self) -> None:
        if not self.displayed_rows or self.is_mid_update:
            return
        rows, terminal = self.outgoing_rows(self.displayed_rows), self._terminal
        if terminal is None:
            return
        # After a resize, rows of the old size would be wasted bytes.
        if not terminal.is_active or (len(rows[0]), len(rows)) != terminal.size:
            return
        # A whole screen takes a slow link most of a second, and a key's answer would wait for it.
        in_pieces = terminal.link.is_unmeasured and self.frame_is_fleeting
        if in_pieces and terminal.link.is_busy:
            return  # tmux's instant receipts would otherwise bring every piece at once
        while room := terminal.link.room:
            if text := self._painter.paint(rows, min(room, _PIECE_BYTES) if in_pieces else room):
                terminal.link.write_with_receipt(text)
            if in_pieces or not self._painter.is_behind:
                break

    @property
    def _terminal(self) -> TerminalDriver | None:
        driver = self.running_driver
        return driver if isinstance(driver, TerminalDriver) else None

    async def _ask_tmux(self) -> None:
        if await questions.tmux_has_true_colour():
            self._adapt("truecolor", self.glyphs)

    def _adapt(self, colours: Colours, glyphs: Glyphs, news: str = "") -> None:
        if (colours, glyphs) != (self.colours, self.glyphs):
            self.colours, self.glyphs = colours, glyphs
            self._painter = Painter(colours, glyphs)
            self.call_later(self.terminal_changed, news)
            self.call_later(self.send_changes)

    def _end_while_suspended(self, number: int, frame: FrameType | None) -> None:
        """Die by the signal once saved, since pdb would catch an exception and carry on."""
        if self.is_ending:
            return
        self.end_on_signal(number)
        if (terminal := self._terminal) is not None:
            terminal.restore_modes()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)
