"""Steps a newly started game through a recorded run, and compares it with the recording."""

from collections import deque
from collections.abc import Iterator, Sequence
from math import inf

from mmos_tui.history.frames import FrameReader
from mmos_tui.history.journal import Journal
from mmos_tui.history.recorder import SegmentStore
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.as_json import Mismatch
from mmos_tui.model.errors import InputError
from mmos_tui.model.events import AnyEvent, CommandEvent
from mmos_tui.model.feed import LogLine
from mmos_tui.model.frame import Frame
from mmos_tui.model.step import Step
from mmos_tui.model.ticks import NEVER
from mmos_tui.query.differences import Difference, Found, difference_at, in_events, in_feed_frames
from mmos_tui.query.reading import each_tick
from mmos_tui.sources.feed.intake import Intake
from mmos_tui.sources.feed.options import FeedOptions
from mmos_tui.sources.feed.started_game import StartedGame
from mmos_tui.sources.feed.ticks import CUT_SHORT

# A game has this long for each answer, plus five times as long as it has ever needed.
ANSWER_SECONDS = 10.0
REFUSAL = "answer"  # the field of the difference, when a recorded command is refused
_SLICE_SECONDS = 0.002


def start_again(command: Sequence[str], options: FeedOptions) -> Intake:
    """The caller gives its reader a track, and closes its input."""
    return Intake(StartedGame(command), lambda: (SegmentStore(), None), options)


def answer(intake: Intake, asked: str, slowest: float = 0) -> Iterator[int]:
    """Read until the game waits, ends, or sends a tick without waiting. Yields the newest tick."""
    reader, ticks = intake.reader, intake.reader.tick_count
    limit = ANSWER_SECONDS + 5 * max(slowest, intake.slowest_answer)
    while not (intake.is_waiting_for_step or intake.is_over):
        if reader.tick_count > ticks and not reader.command:
            return
        intake.take(0, _SLICE_SECONDS)
        if intake.seconds_unanswered > limit and not intake.is_waiting_for_step:
            raise InputError(f"The game has not answered {asked} in {limit:.0f} s.")
        yield reader.place[1]


class Script:
    """What a game was told on the way to one moment: its steps, and the commands between them."""

    def __init__(
        self, timeline: Timeline, tick: int, slowest: float, may_start_slowly: bool = False
    ) -> None:
        """`slowest` is the longest that the game has needed. An edited one may have to compile."""
        self.run = [*reversed([*timeline.earlier_episodes()]), timeline]
        self.end = timeline.episode, tick
        self.last_command: CommandEvent | None = None
        self._slowest, self._may_start_slowly = slowest, may_start_slowly
        self._commands = deque(
            (event.sent_at, event)
            for each in self.run
            for event in each.events(0, self.last_of(each), kinds=["command"])
            if type(event) is CommandEvent and event.sent_at
        )

    def last_of(self, episode: Timeline) -> int:
        return self.end[1] if episode is self.run[-1] else NEVER

    def is_due(self, intake: Intake) -> bool:
        """Whether a command comes before the next step."""
        return bool(self._commands) and self._commands[0][0] <= intake.place

    def play_on(self, intake: Intake) -> Iterator[int]:
        """Tell the game the next thing, if it is waiting, and read its answer."""
        if intake.is_waiting_for_step:
            self._tell_next(intake)
        command = intake.reader.command
        asked = f":{command.text}" if command else "a step" if intake.is_in_lockstep else "at all"
        is_starting = self._may_start_slowly and not intake.reader.tick_count
        yield from answer(intake, asked, inf if is_starting else self._slowest)

    def _tell_next(self, intake: Intake) -> None:
        self.last_command = None
        if self.is_due(intake):
            (episode, _, _), self.last_command = self._commands.popleft()
            if episode < intake.place[0]:
                intake.reader.refusal = f"episode {episode} ends before its tick"
                return
        intake.ask(self.last_command)


class Replay:
    """The track of a game that is run again. It records nothing, and notes what differs."""

    def __init__(self, journal: Journal, script: Script, ignores_evidence: bool = False) -> None:
        self.script = script
        self.behaviour: Difference | None = None
        self.evidence: Difference | None = None
        self.early_end: str | None = None  # words, if the game ended before the script did
        self.episode = script.run[0]  # the one that is being compared
        self._times, self._ignores_evidence = journal.game.times, ignores_evidence
        self._recorded, self._reader = self._recorded_ticks(), FrameReader()
        self._next = next(self._recorded, None)
        self._place = 0, 0  # the episode and the tick that the game has reached
        self._expected: tuple[Frame, list[AnyEvent] | None] | None = None  # of the tick it is in
        self._events: list[AnyEvent] = []
        self._found: list[Found] = []  # in that tick so far; more lines may yet put them right

    @property
    def difference(self) -> Difference | None:
        return self.behaviour or (None if self._ignores_evidence else self.evidence)

    def play(self, intake: Intake) -> Iterator[int]:
        """Run up to the script's end, or the first difference. Raises InputError if it hangs."""
        reader, script = intake.reader, self.script
        reader.track = self
        while not self.difference:
            is_there = self._place == script.end and not script.is_due(intake)
            if self._place > script.end or (is_there and not self._tick_differs):
                break
            if intake.is_over:
                if not is_there or intake.has_failed:
                    time = self._times.format(self._place[1])
                    where = f"at {time}" if reader.tick_count else "before its first tick"
                    self.early_end = f"The game ended early, {where}. {intake.end_words}"
                break
            yield from script.play_on(intake)
            if (command := script.last_command) and (refusal := reader.refusal):
                refused = Mismatch(REFUSAL, command.text, refusal)
                frame = self.episode.frame(self.episode.nearest(command.tick), self._reader)
                self.behaviour = difference_at(frame, command.actor, "command", refused)
        self._close_tick()

    def add(self, step: Step, frame: Frame, begins_episode: bool) -> None:
        place = self._place[0] + begins_episode, step.tick
        if place != self._place:
            self._close_tick()
            self._open_tick(place)
        if self._expected is None:
            return
        recorded, events = self._expected
        self._events += [event for event in step.events if type(event) is not LogLine]
        for was, now in zip(events or (), self._events, strict=False):
            now.seq = was.seq  # log lines are counted too, and they may differ
        self._found = list(in_feed_frames(recorded, frame))
        if events is not None:
            self._found += in_events(recorded, events, self._events)

    @property
    def _tick_differs(self) -> bool:
        return any(not (each.is_evidence and self._ignores_evidence) for each in self._found)

    def _open_tick(self, place: tuple[int, int]) -> None:
        was_comparing, left = self._expected is not None, self._place
        self._place, self._expected, self._events = place, None, []
        if self._next is None or self.difference:
            return
        episode, tick, events, follows_a_gap = self._next
        wanted = episode.episode, tick
        runs_over = was_comparing and left[0] == place[0] < wanted[0]
        if place < wanted and follows_a_gap and not runs_over:
            return  # the recording does not hold this part of the run
        if place != wanted:
            field, index = ("tick", 1) if place[0] == wanted[0] else ("episode", 0)
            at = min(left[1] if left[0] == self.episode.episode else tick, self.episode.newest)
            self.behaviour = Difference(at, None, "", None, field, wanted[index], place[index])
            return
        self.episode, self._next = episode, next(self._recorded, None)
        if any(type(event) is LogLine and event.text == CUT_SHORT for event in events):
            return
        # A stretch that starts in mid-run may lack the events that led to its first frame.
        is_cut = follows_a_gap and episode.next_seq(tick) > len(events)
        kept = None if is_cut else [event for event in events if type(event) is not LogLine]
        self._expected = episode.frame(tick, self._reader), kept

    def _close_tick(self) -> None:
        for difference, is_evidence in self._found:
            if is_evidence:
                self.evidence = self.evidence or difference
            else:
                self.behaviour = self.behaviour or difference
        self._found = []

    def _recorded_ticks(self) -> Iterator[tuple[Timeline, int, list[AnyEvent], bool]]:
        for episode in self.script.run:
            for first, last in episode.spans(0, self.script.last_of(episode)):
                for tick, events in each_tick(episode, first, last):
                    yield episode, tick, events, tick == first
