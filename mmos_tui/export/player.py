"""Plays a script on the real app."""

import asyncio
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import takewhile
from typing import NoReturn

from textual.widget import Widget

from mmos_tui.debug.commands import files
from mmos_tui.debug.commands.line import Command, CommandLine
from mmos_tui.debug.session import Session
from mmos_tui.debug.status import Notice
from mmos_tui.export import limits
from mmos_tui.export.headless import HeadlessApp
from mmos_tui.export.limits import FRAME_MS
from mmos_tui.export.output import Output
from mmos_tui.export.presenter import Presenter
from mmos_tui.export.script import (
    BREAKPOINT,
    LANES,
    PANELS,
    ZOOMS,
    NoMatch,
    Script,
    ScriptError,
    Step,
)
from mmos_tui.export.waiting import EventWait
from mmos_tui.model.errors import InputError, suggest
from mmos_tui.model.events import AnyEvent, other_id
from mmos_tui.ui.panel import Framed

KEY_MS, LETTER_MS, READING_MS = 400, 40, 500
_TITLE_MS, _TITLE_MS_A_LETTER = 2000, 40
# A script may come from anybody, so these are refused however it comes to type them.
_FORBIDDEN = (*(command.name for command in files.COMMANDS), "record", "pdb", "edit")
_SHORTEN = "Shorten a wait, or skip."
_WAITS = "wait", "wait for", "skip", "skip to"


def play(script: Script, session: Session, output: Output, reached: Callable[[int], None]) -> None:
    """`reached` is told, often, how much of the steps' `effort_ms` is done."""
    with output.writing():
        asyncio.run(_Player(script, session, output, reached).play())


def is_forbidden(command: Command) -> bool:
    return command.name in _FORBIDDEN


class _Player:
    """Takes a script's steps in order, and lets the app's virtual clock run as they last."""

    def __init__(
        self, script: Script, session: Session, output: Output, reached: Callable[[int], None]
    ) -> None:
        self._script, self._session, self._head = script, session, session.head
        self._output, self._reached, self._times = output, reached, session.head.game.times
        self._app = HeadlessApp(session)
        self._commands = self._app.scene.commands
        for name in _FORBIDDEN:
            self._commands.own[name] = replace(self._commands.own[name], run=_refuse)
        has_captions = any(step.verb in ("caption", "key", ":") for step in script.steps)
        self._presenter = Presenter(self._app, output, has_captions)
        self._key_ms, self._has_lent_lanes = KEY_MS, False
        self._recorded = max(timeline.newest for timeline in session.journal.timelines)
        self._done = self._effort = self._step_began = 0  # of the steps before this one
        self._stopped_in: int | None = None  # the last step in which a breakpoint stopped the clock
        self._event: AnyEvent | None = None  # the last that was waited for

    async def play(self) -> None:
        self._check_ahead()
        async with self._app.opened(self._script.size):
            for done, step in enumerate(self._script.steps):
                self._done, self._step_began = done, self._presenter.ms
                with self._blaming(step):
                    await self._take(step)
                self._effort += step.effort_ms
                if step.verb == "still" and self._output.is_still:
                    await self._presenter.write(0)
            if not (self._output.is_still and "still" in self._script.lines):
                await self._presenter.write(FRAME_MS)

    def _check_ahead(self) -> None:
        """Refuse now what would otherwise fail after minutes of drawing."""
        ms = 0
        for step in self._script.steps:
            with self._blaming(step):
                if step.verb in (":", "do"):
                    if is_forbidden(self._commands.find(step.text.partition(" ")[0])):
                        _refuse(self._commands, step.text)
                elif step.verb == "wait":
                    ms += step.ms
                    limits.check_length(ms, self._output.suffix, _SHORTEN)
                elif step.game_time:
                    self._check_simulated(self._times.parse(step.game_time))

    @contextmanager
    def _blaming(self, step: Step) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            kind = NoMatch if isinstance(error, NoMatch) else ScriptError
            raise kind(self._script.at(step.line, error)) from None

    async def _take(self, step: Step) -> None:
        if self._app.has_quit:
            raise InputError("The app has quit, so nothing can follow.")
        if step.verb != "still":
            self._presenter.title = ""
        match step.verb:
            case "key" | "type" | ":" | "do" | "click" | "drag" | "scroll" | "pace":
                await self._operate(step)
            case "wait":
                await self._pass(step.ms)
            case "skip":
                self._session.seek(self._head.tick + self._times.parse(step.game_time))
                self._finish_work()
                self._head.previous = None
            case "wait for" | "skip to":
                await self._await_event(step)
            case "play to":
                await self._play_to(self._times.parse(step.game_time))
            case _:
                await self._present(step)
        await self._app.settle()
        self._check()

    # What a user would do

    async def _operate(self, step: Step) -> None:
        bench = self._app.workbench
        match step.verb:
            case "pace":
                self._key_ms = step.ms
            case "key":
                await self._press(step.text, self._key_ms, is_shown=self._key_ms > 0)
            case "type":
                await self._type(step.text)
            case ":":
                if bench.footer.prompt is None:
                    await self._press(":", LETTER_MS, is_shown=True)
                if (prompt := bench.footer.prompt) is None or prompt.editor.text:
                    raise InputError("Something else is being typed. Add key enter or key escape.")
                await self._type(step.text)
                await self._pass(READING_MS)
                await self._press("enter", self._key_ms, is_shown=True)
            case "do":
                with self._session.reporting(pause=False):
                    bench.action_command(step.text)
                self._finish_work()
                self._session.notice = None
            case _:
                await self._app.use_mouse(step.verb, step.text.split())
                self._finish_work()
                await self._pass(self._key_ms)

    async def _type(self, text: str) -> None:
        for character in text:
            await self._press(character, LETTER_MS, is_shown=False)

    async def _press(self, name: str, ms: int, is_shown: bool) -> None:
        if is_shown:
            self._presenter.show_key(name)
        await self._app.press(name)
        self._finish_work()
        await self._pass(ms)

    # What the viewer is shown

    async def _present(self, step: Step) -> None:
        presenter, scene, text = self._presenter, self._app.scene, step.text
        if step.verb in ("caption", "title") and text:
            self._output.mark(text)
        match step.verb:
            case "caption":
                presenter.caption = text
            case "title":
                presenter.title = text
                await presenter.hold(max(_TITLE_MS, len(text) * _TITLE_MS_A_LETTER // 100 * 100))
            case "select":
                scene.select(self._actor(text))
            case "highlight":
                await self._highlight(text)
            case "focus":
                panel = await self._panel(text)
                assert isinstance(panel, Framed)
                self._app.workbench.turn_to(panel)
            case "zoom":
                scene.set_zoom(ZOOMS[text])
            case "camera":
                scene.is_following, scene.cursor = True, None
                scene.camera_on = None if text.lower() == "follow" else self._subject(text)
            case "director" if text == "on":
                scene.select(self._head.selected)
                self._session.director.turn_on()
            case "director":
                self._session.director.turn_off()

    async def _highlight(self, text: str) -> None:
        """Lanes that open only to be highlighted close again afterwards."""
        bench, name = self._app.workbench, text.lower()
        if self._has_lent_lanes and bench.dock is bench.lanes:
            bench.set_dock(None)
            await self._app.settle()
        self._has_lent_lanes = name in LANES and not bench.lanes.display
        if name in PANELS:
            self._presenter.highlighted = await self._panel(name)
        else:
            self._presenter.highlighted = None if name in ("", "off") else self._actor(text)

    async def _panel(self, name: str) -> Widget:
        bench = self._app.workbench
        if name in LANES and not bench.lanes.display:
            bench.show_lanes()
            await self._app.settle()
        panel = bench.lanes if name in LANES else next(iter(bench.query(f"#{name}")), None)
        if panel is None or not panel.region.area:
            raise InputError(f"The {name} panel is not on the screen at this moment and size.")
        return panel

    def _subject(self, text: str) -> int | tuple[float, float]:
        if tile := re.fullmatch(r"(\d{1,9})[ ,]+(\d{1,9})", text):
            return int(tile[1]) + 0.5, int(tile[2]) + 0.5
        return self._actor(text)

    def _actor(self, who: str) -> int:
        """By name or id, or as one of the parties of the last event."""
        if who.lower() not in ("me", "other"):
            try:
                return self._head.find(who)
            except InputError as error:
                raise InputError(f"{error}{suggest(who.lower(), PANELS)}") from None
        event = self._event
        actor = (event.actor if who.lower() == "me" else other_id(event)) if event else None
        if actor is None:
            raise InputError(f'The event that was waited for has no "{who}".')
        return actor

    # Time

    async def _pass(self, ms: int) -> None:
        """While keys are pressed, the clock waits at the time of the next `play to`."""
        steps = self._script.steps[self._done :]
        ahead = takewhile(lambda step: step.verb not in _WAITS, steps)
        limit = next((step.game_time for step in ahead if step.verb == "play to"), None)
        tick = self._times.parse(limit) if limit else None
        for start in range(0, ms, FRAME_MS):
            await self._frame(min(FRAME_MS, ms - start), lambda: self._head.tick == tick)

    async def _frame(self, ms: int, until: Callable[[], bool]) -> bool:
        await self._presenter.hold(ms)
        limits.check_length(self._presenter.ms, self._output.suffix, _SHORTEN)
        was_running = self._session.clock.running
        has_come = self._app.play(ms, until)
        if was_running and self._session.hit:
            self._stopped_in = self._done
        self._check()
        return has_come

    @property
    def _just_stopped(self) -> bool:
        """A key takes time, and so the breakpoint may come before the line that waits for it."""
        before = self._done - 1
        return self._stopped_in == before and self._script.steps[before].verb in ("key", ":")

    async def _await_event(self, step: Step) -> None:
        session = self._session
        if step.text == BREAKPOINT and session.hit and self._just_stopped:
            self._event = session.hit.event
            return
        wait = EventWait(session, step.text, step.game_time)
        with self._keeping_the_clock():
            if step.verb == "wait for":
                session.run()
                while not await self._frame(FRAME_MS, wait.is_over):
                    pass
            else:
                self._head.remember()
                while not wait.is_over():
                    wait.skip_a_tick()
                    self._check()
            self._event = wait.event()

    async def _play_to(self, tick: int) -> None:
        session, head = self._session, self._head
        if head.tick >= tick:
            return
        with self._keeping_the_clock(session.notice if session.clock.running else None):
            if not session.clock.running:
                session.run()
            while not await self._frame(FRAME_MS, lambda: head.tick >= tick):
                if not session.clock.running:
                    cause = "A breakpoint" if session.hit else "The end of the recording"
                    now, wanted = self._times.format(head.tick), self._times.format(tick)
                    raise NoMatch(f"{cause} stopped the clock at {now}, before {wanted}.")

    @contextmanager
    def _keeping_the_clock(self, notice: Notice | None = None) -> Iterator[None]:
        """Leave the clock running or paused as it was, unless a breakpoint has stopped it."""
        session, was_running = self._session, self._session.clock.running
        session.notice, session.stop = notice, None
        yield
        if not was_running:
            session.pause()
        elif not (session.hit or session.clock.running):
            session.run()

    def _finish_work(self) -> None:
        """A search takes no time in the picture, whatever it takes here."""
        self._check()
        while task := self._session.task:
            self._check_simulated(task.end)
            self._session.advance(0)
            self._check()

    def _check(self) -> None:
        step = self._script.steps[self._done]
        self._reached(self._effort + min(self._presenter.ms - self._step_began, step.effort_ms))
        notice, fault = self._session.notice, self._session.fault
        if fault:
            raise InputError(f"{fault.message}\n{fault.traceback}".strip())
        if notice and notice.tone == "error":
            raise InputError(f"{notice.text} (The time is {self._times.format(self._head.tick)}.)")
        self._check_simulated(self._head.timeline.newest)

    def _check_simulated(self, tick: int) -> None:
        if self._session.source.forking and tick > self._recorded + limits.LAST_TICK:
            raise InputError(f"A demo can simulate at most {limits.SIMULATED_HOURS} hours.")


def _refuse(line: CommandLine, text: str) -> NoReturn:
    names = ", ".join(f":{name}" for name in _FORBIDDEN)
    raise InputError(f"A demo writes only its own output and runs no code, so it has no {names}.")
