"""One debugging session, with no screen: its clock, its searches, and where they stop."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from time import perf_counter

from mmos_tui.debug.author import Author
from mmos_tui.debug.brains import BrainFault
from mmos_tui.debug.breakpoints import Breakpoint, Breakpoints, Hit
from mmos_tui.debug.clock import Clock
from mmos_tui.debug.expressions import Condition
from mmos_tui.debug.following import Follower
from mmos_tui.debug.playhead import Playhead
from mmos_tui.debug.search import Searcher, finish
from mmos_tui.debug.status import Notice, Task, Tone
from mmos_tui.debug.stop import Stop
from mmos_tui.history.schema import Bookmark, View
from mmos_tui.history.segment import StorageError
from mmos_tui.history.timeline import History
from mmos_tui.model.entities import Mob
from mmos_tui.model.errors import InputError
from mmos_tui.model.ticks import format_time

_CHORE_SECONDS = 0.25
_VIRTUAL_TASK_STEPS = 3000  # what a task gets from one `advance` on a virtual clock
_DECISION = 'kind in ("decision", "plan") and actor == selected'


class Session:
    def __init__(self, author: Author, history: History, tick: int) -> None:
        self.author, self.journal = author, author.journal
        self.head = Playhead(self.journal, history, tick)
        self.clock = Clock()
        self.breakpoints = Breakpoints()
        self.bookmarks: list[Bookmark] = []
        self.notice: Notice | None = None
        self.fault: BrainFault | None = None
        self.task: Task | None = None
        self.stop: Stop | None = None
        self.follower: Follower | None = None
        self.world_file: Path | None = None
        self.chores: list[Callable[[], None]] = []  # run a few times a second
        self._searcher = Searcher(self.journal.world)
        self._since_chores = 0.0
        self._carries_on = False
        self._disk_is_full = False

    @property
    def hit(self) -> Hit | None:
        """The hit that the playhead stands on."""
        return self.stop.hit if self.stop and self.stop.hit.tick == self.head.tick else None

    @property
    def is_busy(self) -> bool:
        """Whether `advance` has work to do at once."""
        return self.task is not None or self.clock.owes_a_tick

    @property
    def is_replay(self) -> bool:
        return self.author.recorder is None

    @property
    def is_following(self) -> bool:
        return self.follower is not None

    @property
    def view(self) -> View:
        head = self.head
        moving = head.is_at_newest and (self.clock.running or self.task is not None)
        points = tuple(point.saved() for point in self.breakpoints)
        tick = None if moving else head.tick
        return View(head.history.id, tick, head.selected, points, tuple(self.bookmarks))

    def say(self, text: str, tone: Tone = "plain") -> None:
        self.notice = Notice(text, tone)

    @contextmanager
    def reporting(self, pause: bool = True) -> Iterator[None]:
        """Turn a failure into a message. A mistyped command need not stop the clock."""
        try:
            yield
        except BrainFault as fault:
            self.pause()
            self.fault, self.notice = fault, Notice(fault.message, "error")
        except InputError as error:
            if pause:
                self.pause()
            self.say(str(error), "error")

    # Time

    def advance(self, seconds: float, slice_seconds: float | None = None) -> None:
        """Let time pass. It returns after about `slice_seconds`; with none the clock is virtual."""
        self.clock.pass_time(seconds, is_virtual=slice_seconds is None)
        deadline = perf_counter() + (slice_seconds or 0)
        with self.reporting():
            for steps in count(1):
                if self.task:
                    self._work_on(self.task)
                elif self.clock.owes_a_tick:
                    self._run_tick()
                else:
                    break
                if slice_seconds is None:
                    if self.task and steps >= _VIRTUAL_TASK_STEPS:
                        break
                elif perf_counter() >= deadline:
                    break
        with self.reporting():
            self._do_chores(seconds)

    def pause(self) -> None:
        if self.clock.running and self.head.history.block_at(self.head.tick - 1):
            self.head.previous = self.head.history.frame(self.head.tick - 1)
        self.clock.set(running=False)
        self.task = None

    def run(self) -> None:
        if not self._visit_next_hit(+1):
            self._set_off()
            self.head.previous = None
            self.clock.set(running=True)

    def step(self, ticks: int) -> None:
        self.pause()
        self._set_off()
        tick = self.head.tick
        if ticks < 0 and tick == self.head.history.oldest:
            self.say("This is the oldest tick that is kept.")
        elif ticks < 0 or self._has_next_tick():
            self.head.move(tick + ticks)

    def seek(self, tick: int, history: History | None = None) -> None:
        """Jump, past any breakpoint. A time after the newest tick is simulated."""
        self._set_off()
        self.head.remember()
        self.head.move(tick, history)
        if tick > self.head.history.newest:
            self.begin(f"Going to {format_time(tick)}", self._simulate_to(tick), tick)

    def undo_jump(self) -> None:
        self.pause()
        self.stop = None
        if not self.head.undo():
            self.say("There is no jump to undo.")

    def to_decision(self, backwards: bool = False) -> None:
        """The selected actor's next or previous. A mob's plans count as its decisions."""
        if self.head.selected is None:
            raise InputError("Select an actor first.")
        point = Breakpoint(0, Condition(_DECISION, self.head.selected))
        self._search("decision", [point], backwards)

    def to_breakpoint(self, backwards: bool = False) -> None:
        if not self.breakpoints.enabled:
            raise InputError("No breakpoint is on. Press b for a menu, or type :break EXPR.")
        if not self._visit_next_hit(-1 if backwards else +1):
            self._search("hit", self.breakpoints.enabled, backwards)

    def begin(self, label: str, steps: Iterator[int], end: int, start: int | None = None) -> None:
        start = self.head.tick if start is None else start
        self.task = Task(label, steps, start, end, start)

    def catch_up(self, history: History, tick: int) -> Iterator[int]:
        """Simulate any timeline up to a tick, if it can be without changing whose brain it has."""
        if self.is_replay or not self.author.has_brain_of(history.frame(history.newest)):
            return
        while history.newest < tick:
            self.author.step(history)
            yield history.newest

    def cancel(self) -> bool:
        """Returns whether anything was under way."""
        if self.task is None:
            return False
        self.pause()
        self.say("Cancelled.")
        return True

    # Changes

    def change(self, text: str, tick: int | None = None) -> str:
        """Apply a command as `sim.edits` takes it. Returns words on a fork, if it made one."""
        head, old = self.head, self.head.history
        before, tick = head.frame, head.tick if tick is None else tick
        history = self.author.command(old, tick, text, fork=self.is_following)
        if history is not old:
            head.remember()
        ended = " The file is no longer followed." * self.is_following
        self.task = self.stop = self.fault = self.follower = None
        head.history, head.tick, head.previous = history, tick, before
        if history is old:
            return ""
        return f" This is timeline {history.id}; :timeline {old.id} has the old future.{ended}"

    def save(self) -> None:
        """Put the run and the view on disk now. Raises InputError if the disk is full."""
        block = self.head.history.block_at(self.head.tick)
        self._disk_is_full = True
        try:
            dropped = self.author.save(self.view, block.segment if block else None)
        except InputError as error:
            raise InputError(f"{error} Nothing is lost: make room, and carry on.") from None
        self._disk_is_full = False
        if dropped and (run := self.author.run):
            oldest = format_time(self.head.history.oldest)
            self.say(
                f"The run has reached its cap of {run.cap_bytes // 2**20} MiB, so the oldest part "
                f"was dropped. It now begins at {oldest}.",
                "warning",
            )

    def seal(self) -> None:
        """Make every tick so far ready to be copied, which a full disk does not hinder."""
        if self.author.recorder:
            with suppress(StorageError):
                self.author.recorder.flush()

    def _do_chores(self, seconds: float) -> None:
        recorder = self.author.recorder
        if self.author.run and recorder and recorder.flush_is_due and not self._disk_is_full:
            self.save()
        self._since_chores += seconds
        if self._since_chores >= _CHORE_SECONDS:
            self._since_chores = 0.0
            if self.follower and (news := self.follower.catch_up(self.clock.running)):
                self.say(news)
            for chore in self.chores:
                chore()

    def _set_off(self) -> None:
        """Before any move that the user asks for."""
        self.task = self.stop = self.fault = None
        # A replay stops at its end. Only a move that begins there carries it on.
        self._carries_on = self.head.is_at_newest

    def _has_next_tick(self) -> bool:
        """Simulates it if need be."""
        if not self.head.is_at_newest:
            return True
        if self.is_following:
            if not self.clock.running:
                self.say("The file has nothing later yet.")
            return False
        was_replay = self.is_replay
        if was_replay and not self._carries_on:
            self.pause()
            self.say("This is the end of the recording. Go on from here to simulate a new run.")
            return False
        if self._disk_is_full:
            self.save()
        self.author.step(self.head.history)
        if was_replay:
            self.say("Carrying on in a new run. The recording stays as it is.")
        return True

    def _run_tick(self) -> None:
        if not self._has_next_tick():
            self.clock.forgive()
            return
        self.clock.spend_tick()
        if hits := self._next_tick(self.breakpoints.enabled):
            self._stop_on(hits, 0)

    def _next_tick(self, points: Sequence[Breakpoint]) -> list[Hit]:
        head = self.head
        tick = head.tick = head.history.nearest(head.tick + 1)
        return finish(self._searcher.between(head.history, points, tick, tick)) if points else []

    def _work_on(self, task: Task) -> None:
        reached = next(task.steps, None)
        if reached is not None:
            task.reached = reached
        elif self.task is task:
            self.task = None

    def _simulate_to(self, tick: int) -> Iterator[int]:
        while self.head.tick < tick and self._has_next_tick():
            self._next_tick(())
            yield self.head.tick

    def _search(self, what: str, points: Sequence[Breakpoint], backwards: bool) -> None:
        self.pause()
        self._set_off()
        head, label = self.head, f"Looking for the {'previous' if backwards else 'next'} {what}"
        steps = self._search_steps(what, points, backwards)
        self.begin(label, steps, head.history.oldest if backwards else head.history.newest)

    def _search_steps(
        self, what: str, points: Sequence[Breakpoint], backwards: bool
    ) -> Generator[int, None, None]:
        head, before, selected = self.head, self.head.frame, self.head.selected
        start, is_mob = head.tick + (-1 if backwards else 1), type(head.actor) is Mob
        hits = yield from self._searcher.nearest(head.history, points, start, backwards)
        head.remember()
        if not hits and not backwards and not (what == "decision" and self._is_gone(selected)):
            head.move(head.history.newest)
            while not hits and self._has_next_tick():
                hits = self._next_tick(points)
                if what == "decision" and is_mob and self._is_gone(selected):
                    break
                yield head.tick
        if not hits:
            if not (self.is_replay and self.task is None):
                self.say(f"There is no {'earlier' if backwards else 'later'} {what}.")
        elif what == "decision":
            head.move(hits[0].tick)
            head.previous = before
        else:
            self._stop_on(hits, len(hits) - 1 if backwards else 0)

    def _is_gone(self, actor_id: int | None) -> bool:
        history = self.head.history
        actor = history.frame(history.newest).actor(actor_id)
        return actor is None or (type(actor) is Mob and actor.state == "dead")

    def _stop_on(self, hits: list[Hit], index: int) -> None:
        self.pause()
        self.head.move(hits[0].tick - 1)
        self.head.move(hits[0].tick)
        self.stop = Stop(hits, index)
        self._visit(self.stop)

    def _visit_next_hit(self, step: int) -> bool:
        if not (self.stop and self.hit and self.stop.turn(step, self.breakpoints.enabled)):
            return False
        self._visit(self.stop)
        return True

    def _visit(self, stop: Stop) -> None:
        self.head.selected = stop.hit.actor or self.head.selected
        for point in stop.hit.breakpoints:
            point.count(self.head.history.owner(stop.hit.tick).id, stop.hit)
        self.say(stop.words, "hit")
