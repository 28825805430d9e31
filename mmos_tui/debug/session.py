"""One debugging session, with no screen: it moves the playhead, and stops it."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from math import inf, isinf
from pathlib import Path
from time import perf_counter

from mmos_tui.debug.breakpoints import Breakpoints
from mmos_tui.debug.clock import Clock
from mmos_tui.debug.director import Director
from mmos_tui.debug.playhead import Playhead
from mmos_tui.debug.source import Capability, Source
from mmos_tui.debug.status import Fault, Notice, Task, Tone
from mmos_tui.debug.stepper import Stepper
from mmos_tui.debug.stop import Stop
from mmos_tui.debug.tick_tester import TickTester
from mmos_tui.history.format.schema import Bookmark, SavedPin, SavedView
from mmos_tui.history.format.segment import StorageError
from mmos_tui.history.saved_runs import run_cap_bytes
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.change import Change
from mmos_tui.model.errors import InputError
from mmos_tui.model.frame import Frame
from mmos_tui.query.expressions import ActorExpression
from mmos_tui.query.search import Match, Searcher, Test, finish

MAX_PINS = 12
_REPLAYING = "Replaying the game"
_CHORE_SECONDS = 0.25
_VIRTUAL_TASK_STEPS = 3000  # what a task gets from one `advance` on a virtual clock


class Session:
    """Moves a playhead through a source's ticks by the clock, and stops it at breakpoints."""

    def __init__(self, source: Source, timeline: Timeline, tick: int) -> None:
        self.source, self.journal = source, source.journal
        self.head = Playhead(self.journal, timeline, tick)
        self.clock = Clock()
        self.director = Director(self.head)
        self.breakpoints = Breakpoints()
        self.pins: list[ActorExpression] = []  # each stays with its actor
        self.bookmarks: list[Bookmark] = []
        self.notice: Notice | None = None
        self.fault: Fault | None = None
        self.task: Task | None = None
        self.stop: Stop | None = None
        self.stepper: Stepper | None = None  # while the Code view is open
        self.world_file: Path | None = None
        self.chores: list[Callable[[], None]] = []  # run a few times a second
        self.searcher = Searcher(self.journal.game)
        self.tester = TickTester(self.head, self.searcher)
        self._since_chores = 0.0
        self._has_noted_rules = False
        # Whether this move began at the end of a recording, and so may simulate beyond it.
        self._may_pass_the_end = False
        self._keeps_up = False  # with a self-paced source, whatever the speed
        self._is_waiting = False  # for a tick that the source does not have yet
        # Where the clock last asked for one. It is shown even after a pause, or else a slow game
        # would stand one tick ahead of the playhead, and a command would be a change in its past.
        self._asked_from: tuple[Timeline, int] | None = None

    @property
    def hit(self) -> Match | None:
        """The hit that the playhead stands on."""
        return self.stop.hit if self.stop and self.stop.hit.tick == self.head.tick else None

    @property
    def is_busy(self) -> bool:
        """Whether `advance` has work to do at once."""
        has_own_work = self.task is not None or self._tick_is_due
        return self.source.has_work or (has_own_work and not self._is_waiting)

    @property
    def seconds_to_next_tick(self) -> float:
        """How long the app may sleep before it calls `advance` again."""
        due = inf if self._is_waiting else self.clock.seconds_to_next_tick
        return min(due, self.source.seconds_between_looks)

    @property
    def _tick_is_due(self) -> bool:
        head = self.head
        is_wanted = self._keeps_up or self._asked_from == (head.timeline, head.tick)
        return self.clock.owes_a_tick or (is_wanted and head.has_later_tick)

    @property
    def status(self) -> str:
        """A few words on the source for the top line, such as `replay` or `following`."""
        return self.source.status(self.head, self.clock)

    @property
    def has_users_brain(self) -> bool:
        """Whether branches and intents may have names that the game does not list."""
        rerunning = self.source.rerunning
        return bool(self.journal.brains or (rerunning and rerunning.loaded))

    @property
    def view(self) -> SavedView:
        head = self.head
        moving = head.is_at_newest and (self.clock.running or self.task is not None)
        points = tuple(point.saved() for point in self.breakpoints)
        tick = None if moving else head.tick
        pins = tuple(SavedPin(pin.text, pin.actor) for pin in self.pins)
        return SavedView(head.timeline.id, tick, head.selected, points, tuple(self.bookmarks), pins)

    def say(self, text: str, tone: Tone = "plain") -> None:
        self.notice = Notice(text, tone)

    @contextmanager
    def reporting(self, pause: bool = True) -> Iterator[None]:
        """Turn a failure into a message. A mistyped command need not stop the clock."""
        try:
            yield
        except Fault as fault:
            self.pause()
            self.fault, self.notice = fault, Notice(fault.message, "error")
        except InputError as error:
            if pause:
                self.pause()
            is_held = isinstance(error, StorageError) and self.source.disk_is_full
            advice = " Nothing is lost yet: make room before you quit." if is_held else ""
            self.say(f"{error}{advice}", "error")

    # Time

    def advance(self, seconds: float, slice_seconds: float | None = None) -> None:
        """Let that much wall time pass, and run the ticks or the task that it pays for.

        It returns after about `slice_seconds`, so that keys get a turn. With None, the clock is
        virtual, as in a demo, and every tick that is owed is run.
        """
        self.clock.ticks_per_second = self.journal.game.times.ticks_per_second
        self.clock.pass_time(seconds, is_virtual=slice_seconds is None)
        self._is_waiting = False
        with self.reporting():
            if self.clock.running and self.source.is_self_paced and self.head.is_at_newest:
                self._keeps_up = True
            self.source.work(slice_seconds)
            deadline = perf_counter() + (slice_seconds or 0)
            for steps in count(1):
                if self._is_waiting:
                    break
                if self.task:
                    self._work_on(self.task)
                elif self._tick_is_due:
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
                self.head.previous = self.head.frame_before
        self.clock.set(running=False)
        self.task, self._keeps_up = None, False

    def run(self, keep_up: bool = False) -> None:
        """Start the clock. `keep_up` first catches up with a source that sets its own pace."""
        if not self.visit_next_hit(+1):
            self.forget_stop()
            self.head.previous = None
            self.clock.set(running=True)
            self._keeps_up = keep_up and self.source.is_self_paced

    def step(self, ticks: int) -> None:
        self.pause()
        self.forget_stop()
        tick = self.head.tick
        if ticks < 0 and (episode := self.head.previous_episode):
            self.head.enter_episode(episode, episode.newest)
        elif ticks < 0 and tick == self.head.timeline.oldest:
            self.say("This is the oldest tick that is kept.")
        elif ticks > 0 and self.head.next_episode:
            self.go_one_tick(())
        elif ticks < 0 or self.has_next_tick():
            self.head.move(tick + ticks)
        elif self.task or self.source.end_words is None:
            self.begin("Waiting for the next tick", self._run_to(tick + 1), tick)

    def seek(self, tick: int, timeline: Timeline | None = None) -> None:
        """Jump, past any breakpoint. A time after the newest tick is simulated."""
        self.forget_stop()
        self.head.remember()
        self.head.move(tick, timeline)
        if tick > self.head.timeline.newest:
            self.begin(f"Going to {self.journal.game.times.format(tick)}", self._run_to(tick), tick)

    def undo_jump(self) -> None:
        self.pause()
        self.forget_stop()
        if not self.head.undo():
            self.say("There is no jump to undo.")

    def begin(self, label: str, steps: Iterator[int], end: int) -> None:
        """Start long work, which `advance` then does in slices. `end` is for the progress bar."""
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
        """Stop the task that is under way. Returns whether there was one."""
        if self.task is None:
            return False
        self.pause()
        self.say("Cancelled.")
        return True

    # Changes

    def change(self, change: Change, tick: int | None = None) -> str:
        """Apply a change to the built-in game. Returns words on a fork, if it made one."""
        words, self.task = finish(self.changing(change, tick)), None
        return words

    def begin_change(self, change: Change) -> str | None:
        """Returns what was done, or None if that takes a task, which then says it."""
        head, work = self.head, self.changing(change)
        try:
            reached = next(work)
        except StopIteration as end:
            return f"{change.done}.{end.value}"

        def rest() -> Iterator[int]:
            self.say(f"{change.done}.{(yield from work)}")

        label = "Waiting for the game" if reached == head.tick else _REPLAYING
        self.task = Task(label, rest(), reached, head.tick, reached, needs_the_past=True)
        return None

    def changing(self, change: Change, tick: int | None = None) -> Generator[int, None, str]:
        """Like `change`, for any game, as a part of a task."""
        head, old, forking = self.head, self.head.timeline, self.source.forking
        if forking is None:
            raise InputError(Capability.FORK.value)
        before, tick = head.frame, head.tick if tick is None else tick
        start = old.frame(tick)
        was_followed = self.source.is_self_paced and self.source is not forking
        timeline = yield from forking.change(old, tick, change, fork=was_followed)
        forking.keep()
        if timeline is not old:
            head.remember()
        ended = " The file is no longer followed." if was_followed else ""
        self.source, self.stop, self.fault = forking, None, None
        head.timeline, head.tick, head.previous = timeline, tick, before
        fork = f" This is timeline {timeline.id}; :timeline {old.id} has the old future.{ended}"
        return ("" if timeline is old else fork) + self.note_on_rules(start)

    def redo_shown(self, change: Change) -> str | None:
        """If the Code view has a decision, make the change just before it, and decide again."""
        tick = self.stepper.choice.tick if self.stepper and not self.clock.running else 0
        if not (tick and self.head.timeline.block_at(tick - 1)):
            return None
        fork = self.change(change, tick - 1)
        self.step(1)
        return fork

    def note_on_rules(self, start: Frame) -> str:
        """Words to add to a message, the first time that another release's frame is carried on."""
        note = "" if self._has_noted_rules else self.journal.note_on_rules(start)
        self._has_noted_rules |= bool(note)
        return note and f" {note}"

    def save(self) -> None:
        """Put the run and the view on disk now. Raises StorageError if the disk is full."""
        head = self.head
        if warning := self.source.save(self.view):
            self.say(warning, "warning")
        if not (self.task and self.task.needs_the_past) and self.source.trim(
            head.timeline, head.tick
        ):
            first = head.timeline.whole_run()[0]
            begins = head.game.times.format(first.oldest)
            begins += f" of episode {first.episode}" if first.is_episode else ""
            self.say(
                f"The run has reached its cap of {run_cap_bytes() // 2**20} MiB, so the oldest "
                f"part was dropped. It now begins at {begins}.",
                "warning",
            )

    def _do_chores(self, seconds: float) -> None:
        if self.source.save_is_due:
            self.save()
        self._since_chores += seconds
        if self._since_chores >= _CHORE_SECONDS:
            self._since_chores = 0.0
            self.notice = self.source.poll(self.head, self.clock) or self.notice
            for chore in self.chores:
                chore()

    def forget_stop(self) -> None:
        """Clear the last hit, fault and task. Call it before any move that the user asks for."""
        self.task = self.stop = self.fault = self._asked_from = None
        self._keeps_up = False
        # A replay stops at its end. Only a move that begins there carries it on.
        self._may_pass_the_end = self.head.is_at_newest

    def has_next_tick(self) -> bool:
        """Whether the playhead can move on. At the newest tick it asks the source for another."""
        if self.head.has_later_tick:
            return True
        source = self.source
        if work := source.resuming(self.head.timeline):
            self._do_first(work)
            return False
        if source.end_words is None:
            return source.produce(self.head.timeline)
        if not (source.forking and source.forking is not source and self._may_pass_the_end):
            self.pause()
            self.say(source.end_words)
            return False
        start = self.head.frame
        source.forking.produce(self.head.timeline)
        self.source = source.forking
        note = self.note_on_rules(start)
        self.say(f"Carrying on in a new run. The recording stays as it is.{note}")
        return True

    def await_next_tick(self) -> Generator[int, None, bool]:
        """For a task: like `has_next_tick`, but it waits for a tick that has yet to arrive."""
        while not self.has_next_tick():
            if self.task is None:
                return False
            self._is_waiting = True
            yield self.head.tick
        return True

    def _run_tick(self) -> None:
        head, tests = self.head, self.breakpoints.tests
        self.tester.start_from_here(tests)
        self._asked_from = None
        if not self.has_next_tick():
            if self.clock.running and not (self.task or self.source.is_self_paced):
                self._asked_from = head.timeline, head.tick
            self._is_waiting = True
            self.clock.forgive()
            return
        is_hurried = self._keeps_up or (self.source.is_self_paced and isinf(self.clock.speed))
        if self.clock.owes_a_tick:
            self.clock.spend(head.ticks_to_next)
        if is_hurried and not tests and not head.is_at_newest:
            head.tick = head.timeline.newest  # nothing needs the ticks in between
        elif matches := self.go_one_tick(tests):
            self.stop_on(matches, 0)
            return
        self.director.update(self.clock.speed)

    def go_one_tick(self, tests: Sequence[Test]) -> list[Match]:
        """Move the playhead on, and return that tick's matches. `has_next_tick` comes first.

        It stays where it is if a feed has added a match to this tick.
        """
        if late := self.tester.late_matches(tests):
            return late
        head = self.head
        last_of_episode = head.frame if tests and head.next_episode else None
        head.step_on()
        return self.tester.matches(tests, last_of_episode)

    def _do_first(self, replay: Iterator[int]) -> None:
        """Put the task that is under way aside until a game has been brought to this timeline."""
        put_aside = self.task

        def steps() -> Iterator[int]:
            yield from replay
            self.task = put_aside

        self.task = Task(_REPLAYING, steps(), 0, self.head.tick, 0, needs_the_past=True)

    def _work_on(self, task: Task) -> None:
        reached = next(task.steps, None)
        if reached is not None:
            task.reached = reached
        elif self.task is task:
            self.task = None

    def _run_to(self, tick: int) -> Iterator[int]:
        timeline = self.head.timeline
        while self.head.timeline is timeline and self.head.tick < tick:
            if not (yield from self.await_next_tick()):
                return
            self.go_one_tick(())
            yield self.head.tick

    def stop_on(self, hits: list[Match], index: int) -> None:
        """Pause on the tick of those matches of the breakpoints, and visit one of them."""
        self.pause()
        self.head.move(hits[0].tick - 1)
        self.head.move(hits[0].tick)
        self.stop = Stop(self.breakpoints, hits, index)
        self._visit(self.stop)

    def visit_next_hit(self, step: int) -> bool:
        """Go to another hit in the same tick. Returns False if there is none that way."""
        if not (self.stop and self.hit and self.stop.move(step)):
            return False
        self._visit(self.stop)
        return True

    def _visit(self, stop: Stop) -> None:
        self.director.turn_off()
        self.head.selected = stop.hit.actor or self.head.selected
        for point in self.breakpoints.behind(stop.hit):
            point.count(self.head.timeline.owner(stop.hit.tick).id, stop.hit)
        self.say(stop.words, "hit")
