"""The real app, with no terminal, on a virtual clock."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from inspect import getfile
from math import ceil
from pathlib import Path

from textual import events
from textual.widget import Widget

from mmos_tui.debug.clock import VIRTUAL_MAX_SPEED
from mmos_tui.debug.session import Session
from mmos_tui.export.limits import Size
from mmos_tui.model.errors import InputError
from mmos_tui.ui.app import MmosApp
from mmos_tui.ui.terminal import Grid
from mmos_tui.ui.terminal.textual_private import InputParser

# Textual does some work when a queue has run dry, and that may post more. This outlasts it.
_QUIET_TURNS = 8


class HeadlessApp(MmosApp):
    """The app as exports run it: its caller presses the keys, and says when time passes."""

    # Textual would look for it beside this file.
    CSS_PATH = str(Path(getfile(MmosApp)).with_name(MmosApp.CSS_PATH))

    def __init__(self, session: Session) -> None:
        super().__init__(session, fps=None, colours="truecolor")
        self.has_quit = False
        self._is_between_frames = False

    @asynccontextmanager
    async def opened(self, size: Size) -> AsyncIterator[None]:
        async with self.run_test(size=size):
            await self.settle()
            yield

    def draw(self) -> None:
        if not self._is_between_frames:
            super().draw()

    def exit(self, *args: object, **kwargs: object) -> None:
        """The screen is still needed, for the last frame."""
        self.has_quit = True

    def send_changes(self) -> None:
        """There is no terminal to send them to."""

    def play(self, ms: int, until: Callable[[], bool]) -> bool:
        """Let time pass, but no further than the tick on which `until` holds. Returns if it did."""
        clock, times = self.session.clock, self.session.head.game.times
        ticks = ms * min(clock.speed, VIRTUAL_MAX_SPEED) * times.ticks_per_second / 1000
        steps = ceil(ticks) if clock.running else 1
        self._is_between_frames = True
        try:
            if until():
                return True
            for _ in range(steps):
                self.advance(ms / 1000 / steps)
                if until():
                    return True
            return False
        finally:
            self._is_between_frames = False

    async def press(self, name: str) -> None:
        """Press a key, given as its character or its name."""
        typed = " " if name == "space" else name
        for key in InputParser().keys_for(typed) if len(typed) == 1 else [events.Key(name, None)]:
            assert isinstance(key, events.Key)
            await self.on_event(key)
            await self.settle()

    async def use_mouse(self, gesture: str, words: list[str]) -> None:
        """Make a `click`, `drag` or `scroll`, given the words that a script has after it."""
        kinds: list[type[events.MouseEvent]] = [events.MouseDown, events.MouseUp]
        if gesture == "scroll":
            kinds = [events.MouseScrollUp if words[0] == "up" else events.MouseScrollDown]
        elif gesture == "drag":
            kinds.insert(1, events.MouseMove)
        numbers = [int(word) for word in words if word.isdigit()]
        (x, y), (end_x, end_y) = numbers[:2], numbers[-2:]
        if max(x, end_x) >= self.size.width or max(y, end_y) >= self.size.height:
            raise InputError("That is off the screen. Columns and rows count from 0.")
        button = 0 if gesture == "scroll" else 1
        for kind in kinds:
            moved = (end_x - x, end_y - y) if kind is events.MouseMove else (0, 0)
            x, y = x + moved[0], y + moved[1]
            await self.on_event(kind(None, x, y, *moved, button, False, False, False))
            await self.settle()

    async def settle(self) -> Grid:
        """Draw, and let Textual lay out whatever that opened or resized. Returns the screen."""
        while True:
            self.draw()
            await self._drain()
            sizes = self._sizes()
            grid = self.screen_grid()
            if not await self._drain() and sizes == self._sizes():
                return grid

    def _sizes(self) -> list[object]:
        return [widget.outer_size for widget in self.screen.walk_children(Widget)]

    async def _drain(self) -> bool:
        """Wait until every message is handled. Returns whether there were any."""
        quiet, were_any = 0, False
        while quiet < _QUIET_TURNS:
            nodes = self, *self.screen.walk_children(with_self=True)
            is_busy = any(node.message_queue_size for node in nodes)
            quiet, were_any = 0 if is_busy else quiet + 1, were_any or is_busy
            await asyncio.sleep(0)
        return were_any
