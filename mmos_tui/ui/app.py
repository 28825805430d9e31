"""The Textual app. It wires the session to the screen, and is the one place where time enters."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from math import isinf
from time import monotonic, perf_counter, thread_time

from textual import events
from textual.app import SystemCommand
from textual.screen import Screen

from mmos_tui.debug.commands.all import COMMANDS
from mmos_tui.debug.commands.line import CommandLine
from mmos_tui.debug.session import Session
from mmos_tui.ui import card
from mmos_tui.ui.commands import screen_commands
from mmos_tui.ui.controls import Controls
from mmos_tui.ui.keys import key_name, own_keys
from mmos_tui.ui.scene import Scene
from mmos_tui.ui.screencast import Screencast, StartCapture
from mmos_tui.ui.terminal import Colours, Grid, TerminalApp
from mmos_tui.ui.theme import THEME

SLICE_SECONDS = 0.002  # of other work, for which a key may have to wait
_QUICK_WORK_SECONDS = 0.15
_IDLE_SECONDS = 0.25
_KEY_SECONDS, _KEY_TURNS = 0.05, 12  # in which a key gets from the terminal to the screen
_ANSWER_SECONDS = 0.3  # in which the frame that a key asked for has been sent
_RUSHED_FRAME_SECONDS = 0.125  # fewer frames leave more of the core to a clock that is behind
_DRAWING_SHARE = 0.2  # the most of the core that frames may take when no key asked for them
_NOTICE_SECONDS = 8.0  # while the clock runs; paused, a message stays until the next key
_CARD_SECONDS = 30.0  # of a running clock, after which the card under the map goes


async def _let_a_key_through() -> None:
    """A key takes several turns of the event loop. No slice of work should come between them."""
    for _ in range(_KEY_TURNS):
        await asyncio.sleep(0)


class MmosApp(TerminalApp):
    """Draws one session, and passes it the time and the keys."""

    TITLE = "mmos"
    CSS_PATH = "app.tcss"
    ALLOW_SELECT = False

    def __init__(
        self,
        session: Session,
        *,
        fps: int | None,
        ascii_only: bool = False,
        colours: Colours | None = None,
        start_capture: StartCapture | None = None,
        welcome: bool = False,
    ) -> None:
        """With no `fps` the clock is virtual: time passes only when `advance` is called.

        With `welcome`, a user who has never seen the welcome card is shown it.
        """
        super().__init__(ascii_only=ascii_only, colours=colours)
        self.register_theme(THEME)
        self.theme, self.animation_level = THEME.name, "none"
        self.session, self._fps = session, fps
        commands = CommandLine(session, COMMANDS)
        self.scene = Scene(session, commands, is_virtual=fps is None)
        self.workbench = Controls(self.scene)
        self.screencast = Screencast(self, start_capture)
        for command in screen_commands(self, self.workbench, self.screencast):
            commands.own[command.name] = command
        if welcome and card.is_first_launch():
            self.workbench.card = card.Card(self.scene, card.welcome)
        elif session.bookmarks and fps:
            self.workbench.card = card.Card(self.scene, card.notes)
        self._card_age = 0.0
        self._woken = asyncio.Event()
        self._notice_age: tuple[object, float] = None, 0.0
        self._hit: object = None
        self._known_task: object = None
        self._drawn: object = None
        self._work_done = 0  # counts the pieces of reading, any of which can change a panel
        self._answered_at = monotonic()

    def get_default_screen(self) -> Screen[None]:
        return self.workbench

    @property
    def frame_is_fleeting(self) -> bool:
        """At max speed a frame is out of date at once, so it may be sent in pieces or in part."""
        clock = self.session.clock
        is_flat_out = clock.running and isinf(clock.speed) and not self.session.source.is_self_paced
        return is_flat_out and monotonic() - self._answered_at > _ANSWER_SECONDS

    @property
    def is_taking_text(self) -> bool:
        return self.workbench.is_taking_text

    def terminal_changed(self, news: str) -> None:
        if news:
            self.session.say(news, "warning")
        if self.workbench.is_mounted:
            self.draw()

    def on_mount(self) -> None:
        self._answered_at = monotonic()
        if self._fps:
            self.run_worker(self._keep_time(1 / self._fps))

    def advance(self, seconds: float) -> None:
        """Let that much time pass on a virtual clock, and draw the result."""
        self.session.advance(seconds)
        self._age_notice(seconds)
        self.draw()

    def draw(self) -> None:
        self.draw_until(lambda: False)

    def draw_until(self, is_interrupted: Callable[[], bool]) -> None:
        """An interrupted frame still counts as out of date, so it is drawn again."""
        session = self.session
        if session.hit is not self._hit and session.hit:
            self.scene.follow()
        self._hit = session.hit
        if not self.workbench.draw(is_interrupted):
            return
        # On a virtual clock nothing may depend on the machine's speed, so reading is finished now.
        if self._fps is None and self.workbench.working:
            with session.reporting():
                while working := self.workbench.working:
                    working[0].work()
            self.workbench.draw()
        self._drawn = self._state()

    def save_before_exit(self) -> None:
        self.session.pause()
        try:
            self.session.save()
        finally:
            self.screencast.close()

    def outgoing_rows(self, rows: Grid) -> Grid:
        return self.screencast.outgoing_rows(rows)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.InputEvent | events.Paste) and not self.screen_stack:
            return  # it was still on its way when the app closed
        if isinstance(event, events.Key):
            self._answered_at = monotonic()
        self.screencast.before_input(event)
        is_typed = isinstance(event, events.Key) and not event.is_forwarded
        if isinstance(event, events.Paste) and self.screen is self.workbench:
            with self.session.reporting(pause=False):
                for character in " ".join(event.text.splitlines())[:2000]:
                    self.workbench.take_text(character, character)
        elif isinstance(event, events.Key) and is_typed and self.screen is self.workbench:
            self.session.notice = None
            self.workbench.dismiss_card()
            self.workbench.set_focus(self.workbench.current, scroll_visible=False)
            with self.session.reporting(pause=False):
                if not self.workbench.take_text(event.key, event.character):
                    await super().on_event(event)
            self._finish_quick_work()
        else:
            await super().on_event(event)
            if not isinstance(event, events.MouseEvent):
                return
        self._answer()

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        """The palette: the keys that work now, and then the commands."""
        bench = self.workbench
        bound = [(bench, binding) for group in bench.offered_keys().values() for binding in group]
        for node, binding in [*bound, *((bench.current, b) for b in own_keys(bench.current))]:
            if binding.action not in ("escape", "interrupt"):
                run = partial(self._run_from_palette, binding.action, node)
                yield SystemCommand(f"{binding.description:<36}{key_name(binding)}", "", run)
        for command in bench.offered_commands():
            action = f"prompt('{command.name} ')" if command.usage else f"command('{command.name}')"
            run = partial(self._run_from_palette, action, bench)
            yield SystemCommand(f":{command.name:<13}{command.help}", "", run, discover=False)

    def on_command_palette_opened(self) -> None:
        for box in self.screen.query("#--input"):
            box.border_title = "Keys and commands"

    async def _run_from_palette(self, action: str, node: object) -> None:
        self.screencast.before_input(action)
        with self.session.reporting(pause=False):
            await self.run_action(action, node)  # type: ignore[arg-type]
        self._finish_quick_work()
        self._answer()

    def _answer(self) -> None:
        self.screencast.after_input()
        self._answered_at = monotonic()
        self.draw()
        self._woken.set()

    def _finish_quick_work(self) -> None:
        """Most searches end in a moment. Then the next key finds them done."""
        task, known, self._known_task = self.session.task, self._known_task, self.session.task
        if task and task is not known:
            self.session.advance(0, _QUICK_WORK_SECONDS if self._fps else None)

    def _age_notice(self, seconds: float) -> None:
        notice, (known, age) = self.session.notice, self._notice_age
        age = age + seconds if notice is known and self.session.clock.running else 0.0
        self._notice_age = notice, age
        if age > _NOTICE_SECONDS:
            self.session.notice = None
        if self.workbench.card and self.session.clock.running:
            self._card_age += seconds
            if self._card_age > _CARD_SECONDS:
                self.workbench.dismiss_card()

    async def _keep_time(self, frame_seconds: float) -> None:
        session, bench = self.session, self.workbench
        last = drawn_at = monotonic()
        draw_seconds = 0.0
        while True:
            if self.link_is_busy or monotonic() - self._answered_at < _KEY_SECONDS:
                await _let_a_key_through()
            now = monotonic()
            session.advance(now - last, SLICE_SECONDS)
            self._age_notice(now - last)
            last, deadline = now, perf_counter() + SLICE_SECONDS
            while (working := bench.working) and perf_counter() < deadline:
                if self.look_for_input():
                    break
                with session.reporting():
                    working[0].work()
                self._work_done += 1

            is_stale = self._state() != self._drawn
            is_moving = session.clock.running or session.task is not None
            is_rushed = session.clock.is_behind or session.task or session.source.has_work
            gap = max(frame_seconds, min(_IDLE_SECONDS, draw_seconds / _DRAWING_SHARE))
            drawn_at = max(drawn_at, self._answered_at)
            is_due = now - drawn_at >= (max(gap, _RUSHED_FRAME_SECONDS) if is_rushed else gap)
            if is_stale and is_due and not (self.link_is_busy and is_moving):
                started = thread_time()
                self.draw_until(self.look_for_input)  # a key draws a frame of its own
                if not (is_stale := self._state() != self._drawn):
                    drawn_at, draw_seconds = now, thread_time() - started
            if session.is_busy or working:
                await asyncio.sleep(0)
                continue
            wait = min(session.seconds_to_next_tick, frame_seconds if is_stale else _IDLE_SECONDS)
            was_running = session.clock.running
            self._woken.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(wait):
                    await self._woken.wait()
            if session.clock.running and not was_running:
                last = monotonic()  # time spent paused is not owed

    def _state(self) -> object:
        """All that can change without a key. While it stays the same there is nothing to draw."""
        session, head = self.session, self.session.head
        return (
            (head.timeline, head.tick, head.timeline.oldest, head.timeline.newest, head.selected),
            (session.clock.running, session.clock.reached, session.notice, session.fault),
            session.status,
            (session.task and session.task.reached, self._work_done, session.director.is_on),
        )
