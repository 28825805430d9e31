"""Plays a script on the real app."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NoReturn

from textual.events import Key

from mmos_tui.debug.commands import files
from mmos_tui.debug.commands.line import CommandLine
from mmos_tui.debug.session import Session
from mmos_tui.export import limits
from mmos_tui.export.band import band
from mmos_tui.export.output import Output
from mmos_tui.export.reel import Reel
from mmos_tui.export.script import BREAKPOINT, NoMatch, Script, ScriptError, Step
from mmos_tui.export.stage import FRAME_MS, Stage
from mmos_tui.export.waiting import Lookout
from mmos_tui.model.errors import InputError
from mmos_tui.model.events import AnyEvent, other_id
from mmos_tui.model.ticks import TICKS_PER_SECOND, format_time
from mmos_tui.ui.terminal.textual_private import InputParser

KEY_MS, LETTER_MS, READING_MS = 400, 40, 500
_KEY_SHOWN_MS = 1200
_TICK_MS = 1000 // TICKS_PER_SECOND
# A script may come from anybody, so these are shut however it comes to type them.
_SHUT = (*(command.name for command in files.COMMANDS), "record", "pdb")
_SHORTEN = "Shorten a wait, or skip."


def play(script: Script, session: Session, output: Output, reached: Callable[[int], None]) -> None:
    """`reached` is told, often, how much of the steps' `effort_ms` is done."""
    with output.writing() as reel:
        asyncio.run(_Player(script, session, output, reel, reached).play())


class _Player:
    def __init__(
        self,
        script: Script,
        session: Session,
        output: Output,
        reel: Reel,
        reached: Callable[[int], None],
    ) -> None:
        self._script, self._session, self._head = script, session, session.head
        self._output, self._reel, self._reached = output, reel, reached
        self._stage = Stage(session)
        self._commands = self._stage.scene.commands
        for name in _SHUT:
            self._commands.commands[name] = replace(self._commands.commands[name], run=_refuse)
        self._has_band = any(step.verb in ("caption", "key", ":") for step in script.steps)
        self._caption, self._keys = "", list[str]()
        self._ms = self._pressed_at = self._step_began = 0
        self._done = self._effort = 0  # of the steps before this one
        self._marked = list(session.bookmarks)
        self._stopped_in: int | None = None  # the last step in which a breakpoint stopped the clock
        self._event: AnyEvent | None = None  # the last that was waited for

    async def play(self) -> None:
        self._check_ahead()
        steps = self._script.steps
        async with self._stage.lit(self._script.size):
            for done, step in enumerate(steps):
                self._done, self._step_began = done, self._ms
                with self._blaming(step):
                    await self._take(step)
                self._effort += step.effort_ms
                if step.verb == "still" and self._output.is_still:
                    await self._show(0)
            if not (self._output.is_still and "still" in self._script.lines):
                await self._show(FRAME_MS)

    def _check_ahead(self) -> None:
        """Refuse now what would otherwise fail after minutes of drawing."""
        ms = 0
        for step in self._script.steps:
            with self._blaming(step):
                if step.verb in (":", "do"):
                    command = self._commands.find(step.text.partition(" ")[0])
                    if command.name in _SHUT:
                        _refuse(self._commands, step.text)
                elif step.verb == "wait":
                    ms += step.ticks * _TICK_MS
                    limits.check_length(ms, self._output.suffix, _SHORTEN)
                elif step.ticks:
                    _check_simulated(step.ticks)

    @contextmanager
    def _blaming(self, step: Step) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            kind = NoMatch if isinstance(error, NoMatch) else ScriptError
            raise kind(self._script.at(step.line, error)) from None

    async def _take(self, step: Step) -> None:
        if self._stage.has_quit:
            raise InputError("The app has quit, so nothing can follow.")
        match step.verb:
            case "caption":
                self._caption = step.text
                if step.text:
                    self._reel.mark(step.text)
            case "key":
                await self._press(step.text, KEY_MS, is_shown=True)
            case "type":
                await self._type(step.text)
            case ":":
                if self._stage.workbench.footer.prompt is None:
                    await self._press(":", LETTER_MS, is_shown=True)
                if (prompt := self._stage.workbench.footer.prompt) is None or prompt.editor.text:
                    raise InputError("Something else is being typed. Add key enter or key escape.")
                await self._type(step.text)
                await self._pass(READING_MS)
                await self._press("enter", KEY_MS, is_shown=True)
            case "do":
                with self._session.reporting(pause=False):
                    self._stage.workbench.action_command(step.text)
                self._finish_work()
                self._session.notice = None
            case "wait":
                await self._pass(step.ticks * _TICK_MS)
            case "skip":
                self._session.seek(self._head.tick + step.ticks)
                self._finish_work()
                self._head.previous = None
            case "wait for" | "skip to":
                await self._await_event(step)
            case "select":
                self._select(step.text)
        await self._stage.settle()
        self._check()

    async def _type(self, text: str) -> None:
        for character in text:
            await self._press(character, LETTER_MS, is_shown=False)

    async def _press(self, name: str, ms: int, is_shown: bool) -> None:
        if is_shown:
            self._keys, self._pressed_at = [*self._keys[-8:], name], self._ms
        typed = " " if name == "space" else name
        keys = InputParser().feed(typed) if len(typed) == 1 else [Key(name, None)]
        for key in keys:
            assert isinstance(key, Key)
            await self._stage.press(key)
        self._finish_work()
        await self._pass(ms)

    async def _pass(self, ms: int) -> None:
        for start in range(0, ms, FRAME_MS):
            await self._frame(min(FRAME_MS, ms - start), lambda: False)

    async def _frame(self, ms: int, until: Callable[[], bool]) -> bool:
        if self._output.is_still:
            await self._stage.settle()  # the map's camera moves as it is drawn
        else:
            await self._show(ms)
        self._ms += ms
        if self._ms - self._pressed_at >= _KEY_SHOWN_MS:
            self._keys = []
        limits.check_length(self._ms, self._output.suffix, _SHORTEN)
        was_running = self._session.clock.running
        has_come = self._stage.play(ms, until)
        if was_running and self._session.hit:
            self._stopped_in = self._done
        self._check()
        return has_come

    async def _show(self, ms: int) -> None:
        marks = self._session.bookmarks
        for mark in marks:
            if mark not in self._marked:
                self._reel.mark(mark.name)
        self._marked = list(marks)
        grid, is_still = await self._stage.settle(), self._output.is_still
        if self._caption if is_still else self._has_band:
            grid = [*grid, *band(self._caption, [] if is_still else self._keys, len(grid[0]))]
        self._reel.show(grid, ms)

    @property
    def _just_stopped(self) -> bool:
        """A key takes time, and so the breakpoint may come before the line that waits for it."""
        before = self._done - 1
        return self._stopped_in == before and self._script.steps[before].verb in ("key", ":")

    async def _await_event(self, step: Step) -> None:
        """It leaves the clock as it found it, unless a breakpoint stops it."""
        session, was_running = self._session, self._session.clock.running
        if step.text == BREAKPOINT and session.hit and self._just_stopped:
            self._event = session.hit.event
            return
        lookout = Lookout(session, step.text, step.ticks)
        session.notice = session.stop = None
        if step.verb == "wait for":
            session.run()
            while not await self._frame(FRAME_MS, lookout.is_over):
                pass
        else:
            self._head.remember()
            while not lookout.is_over():
                lookout.skip_a_tick()
                self._check()
        self._event = lookout.event()
        if not was_running:
            session.pause()
        elif not session.hit:
            session.run()

    def _select(self, who: str) -> None:
        event = self._event
        actor = (event.actor if who == "me" else other_id(event)) if event else None
        if actor is None:
            raise InputError(f'The event that was waited for has no "{who}".')
        self._stage.scene.select(actor)

    def _finish_work(self) -> None:
        """A search takes no time in the picture, whatever it takes here."""
        self._check()
        while task := self._session.task:
            _check_simulated(task.end)
            self._session.advance(0)
            self._check()

    def _check(self) -> None:
        step = self._script.steps[self._done]
        self._reached(self._effort + min(self._ms - self._step_began, step.effort_ms))
        notice, fault = self._session.notice, self._session.fault
        if fault:
            raise InputError(f"{fault.message}\n{fault.traceback}".strip())
        if notice and notice.tone == "error":
            raise InputError(f"{notice.text} (The time is {format_time(self._head.tick)}.)")
        _check_simulated(self._head.timeline.newest)


def _check_simulated(tick: int) -> None:
    if tick > limits.LAST_TICK:
        raise InputError(f"A demo can simulate at most {limits.SIMULATED_HOURS} hours.")


def _refuse(line: CommandLine, text: str) -> NoReturn:
    shut = ", ".join(f":{name}" for name in _SHUT)
    raise InputError(f"A demo writes only its own output and runs no code, so it has no {shut}.")
