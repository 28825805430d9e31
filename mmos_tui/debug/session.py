"""One debugging session, with no screen: it moves the playhead, and stops it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from math import inf
from pathlib import Path
from time import perf_counter

from mmos_tui.debug.clock import Clock
from mmos_tui.debug.playhead import Playhead
from mmos_tui.debug.run_until import until_decision, until_hit
from mmos_tui.debug.status import Notice, Task, Tone
from mmos_tui.debug.stop import Stop
from mmos_tui.history.format.schema import Bookmark, SavedView
from mmos_tui.history.saved_runs import run_cap_bytes
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.errors import InputError
from mmos_tui.model.ticks import format_time
from mmos_tui.query.breakpoints import Breakpoint, BreakpointHit, Breakpoints
from mmos_tui.query.search import Searcher, finish
from mmos_tui.sources.file import Follower
from mmos_tui.sources.live.brains import BrainFault
from mmos_tui.sources.live.source import LiveSource

_CHORE_SECONDS = 0.25
_VIRTUAL_TASK_STEPS = 3000  # what a task gets from one `advance` on a virtual clock


class Session:
    def __init__(self, author: LiveSource, timeline: Timeline, tick: int) -> None:
        self.author, self.journal = author, author.journal
        self.head = Playhead(self.journal, timeline, tick)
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
        self.searcher = Searcher(self.journal.world)
        self._since_chores = 0.0
        self._carries_on = False

    @property
    def hit(self) -> BreakpointHit | None:
        """The hit that the playhead stands on."""
        return self.stop.hit if self.stop and self.stop.hit.tick == self.head.tick else None

    @property
    def is_busy(self) -> bool:
        """Whether `advance` has work to do at once."""
        return self.task is not None or self.clock.owes_a_tick

    @property
    def seconds_to_next_tick(self) -> float:
        """A follower at the newest tick has nothing to do until its file grows."""
        is_waiting = self.is_following and self.head.is_at_newest
        return inf if is_waiting else self.clock.seconds_to_next_tick

    @property
    def is_replay(self) -> bool:
        return self.author.recorder is None

    @property
    def is_following(self) -> bool:
        return self.follower is not None

    @property
    def view(self) -> SavedView:
        head = self.head
        moving = head.is_at_newest and (self.clock.running or self.task is not None)
        points = tuple(point.saved() for point in self.breakpoints)
        tick = None if moving else head.tick
        return SavedView(head.timeline.id, tick, head.selected, points, tuple(self.bookmarks))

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
        if self.clock.running:
            with suppress(InputError):  # this also runs to report a file that cannot be read
                self.head.previous = self.head.timeline.frame(self.head.tick - 1)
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
        if ticks < 0 and tick == self.head.timeline.oldest:
            self.say("This is the oldest tick that is kept.")
        elif ticks < 0 or self.has_next_tick():
            self.head.move(tick + ticks)

    def seek(self, tick: int, timeline: Timeline | None = None) -> None:
        """Jump, past any breakpoint. A time after the newest tick is simulated."""
        self._set_off()
        self.head.remember()
        self.head.move(tick, timeline)
        if tick > self.head.timeline.newest:
            self.begin(f"Going to {format_time(tick)}", self._simulate_to(tick), tick)

    def undo_jump(self) -> None:
        self.pause()
        self._set_off()
        if not self.head.undo():
            self.say("There is no jump to undo.")

    def to_decision(self, backwards: bool = False) -> None:
        """The selected actor's next or previous. A mob's plans count as its decisions."""
        if self.head.selected is None:
            raise InputError("Select an actor first.")
        self._run_until("decision", until_decision(self, self.head.selected, backwards), backwards)

    def to_breakpoint(self, backwards: bool = False) -> None:
        if not self.breakpoints.enabled:
            raise InputError("No breakpoint is on. Press b for a menu, or type :break EXPR.")
        if not self._visit_next_hit(-1 if backwards else +1):
            self._run_until("hit", until_hit(self, backwards), backwards)

    def begin(self, label: str, steps: Iterator[int], end: int) -> None:
        self.task = Task(label, steps, self.head.tick, end, self.head.tick)

    def switch_to(self, timeline: Timeline) -> None:
        self.pause()
        self.seek(min(self.head.tick, timeline.newest), timeline)

    def go_to_bookmark(self, mark: Bookmark) -> None:
        timeline = self.head.timeline
        self.pause()
        if timeline.passes(mark):
            self.seek(mark.tick)
        else:
            self.seek(mark.tick, self.journal.timeline(mark.timeline))
            self.say(f"That bookmark is on timeline {mark.timeline}.")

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
        head, old = self.head, self.head.timeline
        before, tick = head.frame, head.tick if tick is None else tick
        timeline = self.author.command(old, tick, text, fork=self.is_following)
        if timeline is not old:
            head.remember()
        ended = " The file is no longer followed." * self.is_following
        self.task = self.stop = self.fault = self.follower = None
        head.timeline, head.tick, head.previous = timeline, tick, before
        if timeline is old:
            return ""
        return f" This is timeline {timeline.id}; :timeline {old.id} has the old future.{ended}"

    def save(self) -> None:
        """Put the run and the view on disk now. Raises InputError if the disk is full."""
        head = self.head
        self.author.save(self.view)
        if not (self.task and self.task.needs_the_past) and self.author.trim(
            head.timeline, head.tick
        ):
            # All of a timeline's own ticks may be gone, while its parent's are in view.
            head.timeline = (
                head.timeline if head.timeline.blocks else head.timeline.owner(head.tick)
            )
            self.say(
                f"The run has reached its cap of {run_cap_bytes() // 2**20} MiB, so the oldest "
                f"part was dropped. It now begins at {format_time(head.timeline.oldest)}.",
                "warning",
            )

    def _do_chores(self, seconds: float) -> None:
        if self.author.save_is_due:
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

    def has_next_tick(self) -> bool:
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
        if self.author.disk_is_full:
            self.save()
        self.author.step(self.head.timeline)
        if was_replay:
            self.say("Carrying on in a new run. The recording stays as it is.")
        return True

    def _run_tick(self) -> None:
        if not self.has_next_tick():
            self.clock.forgive()
            return
        self.clock.spend_tick()
        if hits := self.go_one_tick(self.breakpoints.enabled):
            self.stop_on(hits, 0)

    def go_one_tick(self, points: Sequence[Breakpoint]) -> list[BreakpointHit]:
        head = self.head
        tick = head.tick = head.timeline.nearest(head.tick + 1)
        return finish(self.searcher.between(head.timeline, points, tick, tick)) if points else []

    def _work_on(self, task: Task) -> None:
        reached = next(task.steps, None)
        if reached is not None:
            task.reached = reached
        elif self.task is task:
            self.task = None

    def _simulate_to(self, tick: int) -> Iterator[int]:
        while self.head.tick < tick and self.has_next_tick():
            self.go_one_tick(())
            yield self.head.tick

    def _run_until(self, noun: str, steps: Iterator[int], backwards: bool) -> None:
        self.pause()
        self._set_off()
        timeline = self.head.timeline
        label = f"Looking for the {'previous' if backwards else 'next'} {noun}"
        self.begin(label, steps, timeline.oldest if backwards else timeline.newest)

    def stop_on(self, hits: list[BreakpointHit], index: int) -> None:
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
            point.count(self.head.timeline.owner(stop.hit.tick).id, stop.hit)
        self.say(stop.words, "hit")
