"""Decides where each tick and episode of a feed ends, and hands it on."""

from collections.abc import Callable

from mmos_tui.history.recorder import Recorder
from mmos_tui.model.as_json import shown
from mmos_tui.model.events import CommandEvent
from mmos_tui.model.feed import FeedHello, Key
from mmos_tui.model.frame import Frame
from mmos_tui.sources.feed import limits
from mmos_tui.sources.feed.builder import FrameBuilder
from mmos_tui.sources.feed.problems import BadLine, Problems
from mmos_tui.sources.feed.shapes import as_prose
from mmos_tui.sources.feed.writer import Track, Writer

CUT_SHORT = "mmos stopped reading here, so this tick may be incomplete."

# A tick with more than this is recorded in parts, so that memory stays flat.
_MOST_PENDING_EVENTS = 20_000
_MOST_PENDING_BYTES = 2**25


class TickKeeper:
    """Gathers what a feed's lines say into ticks, and gives each complete one to its track.

    The recorder is opened for the first tick, so a game that fails to start leaves no file behind.
    `open_recorder` is given the game's name, if its hello has one.
    """

    def __init__(self, open_recorder: Callable[[str | None], Recorder], up: str | None) -> None:
        self.writer = Writer(lambda: open_recorder(self.hello.name))
        self.track: Track = self.writer
        self.command: CommandEvent | None = None  # one that the game has yet to answer
        self.refusal: str | None = None  # the game's words, if it refused the last one
        self.problems = Problems()
        self.on_problem: Callable[[str], None] = lambda words: None
        self.line_number = self.usable_lines = self.tick_count = self.episode_count = 0
        self.wait_count = self.most_actors = 0
        self._builder = FrameBuilder(self.complain, up)
        self._leaving: list[Key] = []  # the actors that go when this tick ends
        self._last_changed: set[int] = set()
        self._tick: int | None = None  # that of the lines being read; None until one gives it
        self._first_given, self._last_given = 0, -1  # the game's own numbers, in this episode
        self._recorded: int | None = None  # the newest tick of this episode in the journal
        self._next_seq = self._pending_bytes = self._lines_when_recorded = 0

    @property
    def recorder(self) -> Recorder | None:
        return self.writer.recorder

    @property
    def hello(self) -> FeedHello:
        return self._builder.scenery.hello

    @property
    def place(self) -> tuple[int, int]:
        """The number of the episode, and its newest complete tick."""
        return self.episode_count, self._recorded or 0

    @property
    def frame(self) -> Frame:
        """The state so far, which may be ahead of the newest complete tick. It changes in place."""
        return Frame(self._recorded or 0, self._builder.entities)

    @property
    def has_ticks(self) -> bool:
        """Whether a line of this episode has given a tick."""
        return self._last_given >= 0

    @property
    def silent_actors(self) -> int:
        """How many actors have had no line in this tick or in the last one."""
        heard = self._builder.changed | self._last_changed
        return sum(actor.id not in heard for actor in self._builder.population.present.values())

    def begin_episode(self) -> None:
        if self._has_unrecorded_lines:
            self._record(self._tick_in_progress)
        self._builder.begin_episode()
        self._tick, self._recorded, self._last_given, self._leaving = None, None, -1, []

    def record_late_log(self) -> None:
        """Add what a waiting game has logged to the tick that it has just finished."""
        builder = self._builder
        is_between_ticks = self._tick is None and not self._has_unrecorded_lines
        if is_between_ticks and builder.events and self._recorded is not None:
            self._record(self._recorded)

    def expect_answer(self, command: CommandEvent) -> None:
        """What the game prints next belongs to the same tick. A refused command is not recorded."""
        self.command, self.refusal, self._tick = command, None, self._recorded
        # An edited game may have brought its actors in another order.
        actor = self._builder.population.in_this_tick((command.sent or {}).get("id"))
        command.actor = actor.id if actor else None
        self._builder.events.append(command)

    def carry_on(self, writer: Writer, next_seq: int) -> None:
        """Record from here on, after a replay. An edited game may say more in its hello."""
        self.track = self.writer = writer
        self._next_seq = next_seq
        self._builder.changed.update(key for key in self._builder.entities if key < 0)

    def finish(self, remark: str = "", was_cut_short: bool = False) -> None:
        """The input is over, which completes the last tick. The remark ends the log."""
        self._withdraw_command()
        if was_cut_short and self._has_unrecorded_lines:
            remark = CUT_SHORT
        for words in filter(None, [*self.problems.repeats(), remark]):
            self._builder.remark(words)
        if self._has_unrecorded_lines:
            self._record(self._tick_in_progress)
        elif self._recorded is not None and self._builder.events:
            self._record(self._recorded)

    def complain(self, bad: BadLine) -> None:
        """Report a problem at the line that was last read."""
        if problem := self.problems.note(self.line_number, bad):
            self._builder.remark(str(problem))
            self.on_problem(str(problem))

    def _limit_pending(self, size: int) -> None:
        """Count bytes that have been read, and record a part of the tick if it is too large."""
        self._pending_bytes += size
        events = self._builder.events
        if len(events) > _MOST_PENDING_EVENTS or self._pending_bytes > _MOST_PENDING_BYTES:
            if self.usable_lines:
                self._record(self._tick_in_progress)
            else:
                del events[: -_MOST_PENDING_EVENTS // 2]  # this may be no feed at all

    def _take_wait(self, error: object) -> None:
        self.usable_lines += 1
        self.wait_count += 1
        if self.command and error:
            self._withdraw_command()
            self.refusal = as_prose(error if type(error) is str else shown(error))
        self.command = None
        self._record(self._tick_in_progress)
        self._tick = None

    def _withdraw_command(self) -> None:
        self._builder.events = [e for e in self._builder.events if e is not self.command]

    @property
    def _has_unrecorded_lines(self) -> bool:
        return self.usable_lines > self._lines_when_recorded

    @property
    def _tick_in_progress(self) -> int:
        """If the game gives no numbers, each `wait` moves it on by one."""
        if self._tick is None:
            self._tick = 0 if self._recorded is None else min(self._recorded + 1, limits.TICK)
        return self._tick

    def _go_to(self, given: int) -> None:
        """Make that tick the one in progress. Lines since a `wait` that gave none belong to it."""
        is_new_episode = given < self._last_given
        if is_new_episode or self._last_given < 0:
            self._first_given = given
        self._last_given = given
        # The numbers that `wait` lines have counted up may have run ahead of the game's own.
        tick = given if is_new_episode else max(given, self._recorded or 0)
        if tick == self._tick:
            return
        has_opening_actors = not self.tick_count and tick and self._builder.population.present
        if self._has_unrecorded_lines and (self._tick is not None or has_opening_actors):
            self._record(self._tick_in_progress)
        while self._leaving:
            self._builder.population.remove(self._leaving.pop())
        if is_new_episode:
            self._builder.begin_episode()
            self._recorded = None
        self._tick = tick

    def _record(self, tick: int) -> None:
        if tick != self._recorded:
            self._next_seq = 0
            self.tick_count += 1
        builder = self._builder
        step, frame = builder.end_tick(tick, self._next_seq), Frame(tick, builder.entities)
        self._next_seq += len(step.events)
        self.episode_count += self._recorded is None
        self.track.add(step, frame, self._recorded is None)
        self._last_changed = step.changed
        self._recorded, self._pending_bytes = tick, 0
        self.most_actors = max(self.most_actors, len(builder.population.present))
        self._lines_when_recorded = self.usable_lines
