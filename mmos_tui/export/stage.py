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
from mmos_tui.model.ticks import TICKS_PER_SECOND
from mmos_tui.ui.app import MmosApp
from mmos_tui.ui.terminal import Grid

FRAME_MS = 100
# Textual does some work when a queue has run dry, and that may post more. This outlasts it.
_QUIET_TURNS = 8


class Stage(MmosApp):
    # Textual would look for it beside this file.
    CSS_PATH = str(Path(getfile(MmosApp)).with_name(MmosApp.CSS_PATH))

    def __init__(self, session: Session) -> None:
        super().__init__(session, fps=None, colours="truecolor")
        self.has_quit = False
        self._is_between_frames = False

    @asynccontextmanager
    async def lit(self, size: Size) -> AsyncIterator[None]:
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
        clock = self.session.clock
        ticks = ms * min(clock.speed, VIRTUAL_MAX_SPEED) * TICKS_PER_SECOND / 1000
        steps = ceil(ticks) if clock.running else 1
        self._is_between_frames = True
        try:
            for _ in range(steps):
                self.advance(ms / 1000 / steps)
                if until():
                    return True
            return False
        finally:
            self._is_between_frames = False

    async def press(self, key: events.Key) -> None:
        await self.on_event(key)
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
