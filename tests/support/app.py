"""Drives the app through Textual's pilot, on a virtual clock."""

from contextlib import asynccontextmanager

from textual import events
from textual.keys import _character_to_key

from mmos_tui.sources.opening import live_session
from mmos_tui.ui.app import MmosApp
from mmos_tui.ui.terminal import grid_text
from tests.support.debugger import shipped


class User:
    def __init__(self, app, pilot):
        self.app, self.pilot, self.bench = app, pilot, app.workbench
        self.session, self.head, self.scene = app.session, app.session.head, app.scene

    def type(self, key):
        character = " " if key == "space" else key if len(key) == 1 else None
        name = _character_to_key(key) if len(key) == 1 else key
        self.app.post_message(events.Key(name, character))

    async def press(self, *keys):
        """All in one burst, as they can arrive over a slow link."""
        for key in keys:
            self.type(key)
        await self.settle()

    async def command(self, *lines):
        for line in lines:
            # Pasted, since each typed letter would cost a frame.
            self.type(":")
            self.app.post_message(events.Paste(line))
            await self.press("enter")

    async def wait(self, seconds):
        self.app.advance(seconds)
        await self.settle()

    async def settle(self):
        await self.pilot.pause(0)
        for _ in range(20):
            if self.session.task:
                self.app.advance(0)
        await self.pilot.pause(0)

    @property
    def screen(self):
        return grid_text(self.app.screen_grid())

    def panel(self, selector):
        """Its text, border included."""
        x, y, width, height = self.bench.query_one(selector).region
        return grid_text([row[x : x + width] for row in self.app.screen_grid()[y : y + height]])

    def words(self, selector):
        """Its text without the border, on one line, so that a test need not know where it wraps."""
        rows = self.panel(selector).splitlines()[1:-1]
        return " ".join(" ".join(row[1:-1] for row in rows).split())

    async def click_on(self, text):
        rows = self.screen.splitlines()
        y = next(y for y, row in enumerate(rows) if text in row)
        await self.pilot.click(offset=(rows[y].index(text), y))
        await self.settle()


@asynccontextmanager
async def opened(world="duel", size=(120, 36), session=None, **options):
    session = session or live_session(shipped(world) if isinstance(world, str) else world)
    app = MmosApp(session, fps=None, **{"colours": "truecolor", **options})
    async with app.run_test(size=size) as pilot:
        user = User(app, pilot)
        await user.settle()
        yield user
