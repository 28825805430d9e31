"""The real app at max speed over a simulated link, on a clock that only the test moves."""

import asyncio
from collections import deque
from itertools import cycle
from types import SimpleNamespace
from unittest.mock import Mock

import pyte
import pytest
from textual.events import Key

from mmos_tui.sources.opening import live_session
from mmos_tui.ui.app import MmosApp
from mmos_tui.ui.terminal.link import STATUS_REQUEST, Link
from tests.support.debugger import shipped

SIZE = (160, 45)
BYTES_PER_SECOND = 256_000 // 8
STEP_SECONDS = 0.05
SSH_BYTES, TTY_BYTES = 2_000_000, 4096  # what each takes before it pushes back


class SlowLink(Link):
    """The app's own link, with a slow line and an emulated terminal in place of its file."""

    def __init__(self, on_room, capacity, answerer):
        super().__init__(on_room, on_lost=None)
        self.now = 0.0
        self.screen = pyte.Screen(*SIZE)
        self._loop = Mock(time=lambda: self.now, call_soon=self._loop.call_soon)
        self._may_ask = True
        self._capacity, self._answerer = capacity, answerer
        self._line, self._stream = deque(), pyte.ByteStream(self.screen)
        if answerer == "terminal":
            self.screen.write_process_input = lambda report: self.take_receipt()

    def write(self, text):
        super().write(text)
        if self._answerer == "tmux" and text.endswith(STATUS_REQUEST):
            asyncio.get_running_loop().call_soon(self.take_receipt)

    def _write_some(self):
        room = self._capacity - len(self._line)
        self._line.extend(self._unwritten[:room])
        del self._unwritten[:room]

    def _write_until(self, deadline):
        """No time passes during a write."""

    def carry(self):
        """Let one step of time pass."""
        self.now += STEP_SECONDS
        count = min(len(self._line), round(BYTES_PER_SECOND * STEP_SECONDS))
        self._stream.feed(bytes(self._line.popleft() for _ in range(count)))
        if self._unwritten:
            self._on_writable()


@pytest.mark.parametrize(
    ("is_remote", "answerer"), [(True, "terminal"), (True, "tmux"), (True, None), (False, None)]
)
async def test_a_pause_shows_within_a_second(is_remote, answerer, monkeypatch):
    monkeypatch.setenv("SSH_CONNECTION", "somewhere" if is_remote else "")
    monkeypatch.setenv("TMUX", "somewhere" if answerer == "tmux" else "")
    monkeypatch.delenv("STY", raising=False)
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    session = live_session(shipped("archipelago"))
    app = MmosApp(session, fps=20, colours="truecolor")
    link = SlowLink(app.send_changes, SSH_BYTES if is_remote else TTY_BYTES, answerer)
    driver = SimpleNamespace(
        link=link, size=SIZE, is_active=True, has_input=False, interrupt=None, take_input=Mock()
    )
    monkeypatch.setattr(MmosApp, "_terminal", driver)
    monkeypatch.setattr(MmosApp, "on_ready", lambda app: None, raising=False)
    monkeypatch.setattr("mmos_tui.ui.app.monotonic", lambda: link.now)
    monkeypatch.setattr("mmos_tui.ui.app.thread_time", lambda: link.now)
    monkeypatch.setattr("textual.screen.UPDATE_PERIOD", 1e6)  # the test stands in for that timer
    # One tick in each slice of work, however long it takes.
    monkeypatch.setattr("mmos_tui.ui.app.SLICE_SECONDS", 0)

    actors = cycle(actor.id for actor in session.head.frame.mobs())

    async def top_line_after(seconds):
        for _ in range(round(seconds / STEP_SECONDS)):
            link.carry()
            # Another actor at each step moves the camera, so every frame is a large one.
            if session.clock.running:
                session.head.selected = next(actors)
            for _ in range(15):
                await asyncio.sleep(0)
            app.screen._on_timer_update()
        return link.screen.display[0]

    async with app.run_test(size=SIZE):
        link.write_with_receipt("")  # as the driver does when it starts
        session.clock.set(running=True, speed=float("inf"))
        assert "RUNNING" in await top_line_after(4)
        await app._dispatch_message(Key("space", " "))
        assert "PAUSED" in await top_line_after(1)
