"""A game that mmos has started, as a source that can be changed, forked and restarted."""

from collections.abc import Generator, Iterator, Mapping
from contextlib import contextmanager, suppress

from mmos_tui.debug.clock import Clock
from mmos_tui.debug.playhead import Playhead
from mmos_tui.debug.session import Session
from mmos_tui.debug.source import Capability, ForkingSource
from mmos_tui.game.feed.game import FeedGame
from mmos_tui.history.recorder import Recorder
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.change import Change
from mmos_tui.model.errors import InputError
from mmos_tui.model.events import CommandEvent
from mmos_tui.model.frame import Frame
from mmos_tui.model.step import Step
from mmos_tui.model.text import clipped, printable
from mmos_tui.sources.feed.intake import Intake
from mmos_tui.sources.feed.problems import BadLine
from mmos_tui.sources.feed.replay import REFUSAL, Replay, Script, answer, start_again
from mmos_tui.sources.feed.shapes import check_storable
from mmos_tui.sources.feed.source import FeedSource
from mmos_tui.sources.feed.writer import Writer

_LONGEST_VALUE = 60  # in a message


class NotRepeated(InputError):
    """A game that was started again did not do what the recording holds."""


class _Fork(Writer):
    """Begins its timeline once the game has accepted a command, so that a refusal leaves none."""

    def __init__(self, recorder: Recorder, parent: Timeline, tick: int, cause: str) -> None:
        super().__init__(lambda: recorder)
        self._origin = parent, tick, cause

    def begin(self) -> None:
        parent, tick, cause = self._origin
        recorder = self._open_recorder()
        self.timeline = recorder.fork(parent, parent.frame(tick), parent.next_seq(tick), cause)

    def add(self, step: Step, frame: Frame, begins_episode: bool) -> None:
        is_answer = step.tick == self._origin[1] and not begins_episode
        if not self.timeline and is_answer and CommandEvent in map(type, step.events):
            self.begin()
        if self.timeline:
            super().add(step, frame, begins_episode)


class GameSource(FeedSource, ForkingSource):
    """One game runs, at the end of one timeline. To get anywhere else, another is started."""

    def __init__(self, intake: Intake, wanted_actor: str | None = None) -> None:
        super().__init__(intake, wanted_actor)
        self.forking = self
        self._successor: Intake | None = None

    @property
    def listed_commands(self) -> Mapping[str, str]:
        return self.intake.reader.hello.commands

    def lack(self, capability: Capability, command: str = "") -> str | None:
        if capability is Capability.RERUN:
            return Capability.RERUN.value
        if capability is Capability.FORK and command not in self.listed_commands:
            needs = f'its hello would need "commands": {{"{command}": ""}}'
            return f"The game does not take :{command}. For that, {needs}."
        if command == "try" and not self._is_repeatable:
            return f":try has to fork the game. For that, {self._fork_needs}."
        return None

    def change(
        self, timeline: Timeline, tick: int, change: Change, fork: bool = False
    ) -> Generator[int, None, Timeline]:
        command = CommandEvent(change.text, change.actor, change.sent)
        try:
            check_storable(change.sent)
        except BadLine as bad:
            raise InputError(f"In that command, {bad.cause}.") from None
        intake = self.intake
        is_present = timeline is self._timeline and tick == timeline.newest
        if not intake.is_in_lockstep:
            raise InputError("A game reads a command after a wait line, and this one sends none.")
        if is_present and not (fork or intake.is_over):
            yield tick
            while not (intake.is_waiting_for_step or intake.is_over):  # it is in mid-tick
                yield from answer(intake, "the last line that it was sent")
            yield from self._command(intake, command)
            self._take(0)
            return timeline
        if not self._is_repeatable:
            way = "It has ended" if intake.is_over else "It can be changed only at its newest tick"
            raise InputError(f"The game cannot be forked: {self._fork_needs}. {way}.")
        yield 0
        with self._another_game() as intake:
            yield from self._replay(intake, timeline, tick)
            writer = _Fork(self._recorder, timeline, tick, change.text)
            intake.reader.carry_on(writer, timeline.next_seq(tick))
            if change.sent:
                yield from self._command(intake, command)
            else:
                writer.begin()
            self._take_over(intake)
        return self._timeline

    def resuming(self, timeline: Timeline) -> Iterator[int] | None:
        if timeline is self._timeline:
            return None
        if not self._is_repeatable:
            raise InputError(f"{self._only_viewed(timeline)}: to go on, {self._fork_needs}.")
        return self._resume(timeline)

    def catch_up(self, timeline: Timeline, tick: int) -> Iterator[int]:
        if not self._is_repeatable or timeline.after or timeline.newest >= tick:
            return
        with suppress(NotRepeated):
            yield from self.resuming(timeline) or ()
        intake = self.intake
        while self._timeline is timeline and timeline.newest < tick and not intake.is_over:
            if intake.is_waiting_for_step:
                intake.ask()
            yield from answer(intake, "a step")
        self._take(0)

    def repeats(self, timeline: Timeline, first: int, last: int) -> Generator[int, None, bool]:
        last = min(last, timeline.newest)
        if CommandEvent in map(type, timeline.events(first + 1, last, kinds=["command"])):
            return False
        if self._timeline in (timeline, *timeline.later_episodes()):
            return True  # the game has only just been replayed along it
        with suppress(NotRepeated), self._another_game() as intake:
            yield from self._compare(intake, timeline, last)
            return True
        return False

    def restart(self, timeline: Timeline, tick: int) -> Generator[int, None, Timeline]:
        # Otherwise two copies of the game might get in each other's way.
        is_kept = self._is_repeatable
        if not is_kept:
            self._has_told_the_end = True
            self.intake.input.stop()
            self.intake.finish()
        script = Script(timeline, tick, self.intake.slowest_answer, may_start_slowly=True)
        writer = Writer(lambda: self._recorder)
        first = timeline
        while first.before:
            first = first.before
        writer.redone = {each.episode: each for each in (first, *script.run)}
        with self._another_game() as intake:
            reader = intake.reader
            reader.carry_on(writer, 0)
            while not (intake.is_over or _has_reached(intake, script)):
                yield from script.play_on(intake)
                if writer.timeline and not is_kept and intake is not self.intake:
                    self._take_over(intake)
                if (command := script.last_command) and reader.refusal:
                    reader.note(f"The restart left out :{command.text}: {reader.refusal}")
            if writer.timeline is None or (is_kept and intake.has_failed):
                sent = f" What it sent is timeline {writer.timeline.id}." if writer.timeline else ""
                raise InputError(f"The restart failed. {intake.end_words}{sent}")
            self._take_over(intake)
        return writer.timeline

    def close(self) -> None:
        if self._successor:
            self._successor.input.close()
        super().close()

    @property
    def _timeline(self) -> Timeline:
        """The one at whose end the game stands."""
        assert self.intake.reader.writer.timeline
        return self.intake.reader.writer.timeline

    @property
    def _recorder(self) -> Recorder:
        assert self.recorder
        return self.recorder

    @property
    def _is_repeatable(self) -> bool:
        return self.intake.reader.hello.repeatable and self.intake.is_in_lockstep

    @property
    def _fork_needs(self) -> str:
        if not self.intake.is_in_lockstep:
            return "it would need to send wait lines"
        return 'its hello would need "repeatable": true'

    def _place_words(self, head: Playhead, clock: Clock) -> str:
        if self._timeline in (head.timeline, *head.timeline.later_episodes()):
            return super()._place_words(head, clock)
        return f"game on timeline {self._timeline.id}"

    @contextmanager
    def _another_game(self) -> Iterator[Intake]:
        """It is ended again, unless it has taken over by then."""
        assert self.intake.game
        intake = self._successor = start_again(self.intake.game.command, self.intake.reader.options)
        try:
            yield intake
        finally:
            if intake is not self.intake:
                intake.input.close()

    def _take_over(self, intake: Intake) -> None:
        old, self.intake, self._successor = self.intake, intake, None
        if old is not intake:
            intake.slowest_answer = max(intake.slowest_answer, old.slowest_answer)
            old.input.close()
            self._has_told_the_end = False
            self._tell_of_problems()
            assert isinstance(self.journal.game, FeedGame)
            self.journal.game.keep_extent()
            self._take(0)

    def _resume(self, timeline: Timeline) -> Iterator[int]:
        with self._another_game() as intake:
            try:
                yield from self._replay(intake, timeline, timeline.newest)
            except NotRepeated as error:
                raise NotRepeated(f"{self._only_viewed(timeline)} from here. {error}") from None
            writer = Writer(lambda: self._recorder, timeline)
            intake.reader.carry_on(writer, timeline.next_seq(timeline.newest))
            self._take_over(intake)

    def _only_viewed(self, timeline: Timeline) -> str:
        return f"Timeline {timeline.id} can only be viewed"

    def _replay(self, intake: Intake, timeline: Timeline, tick: int) -> Iterator[int]:
        """Bring a new game to wait at that moment."""
        yield from self._compare(intake, timeline, tick)
        if intake.reader.place != (timeline.episode, tick) or not intake.is_waiting_for_step:
            time = self.journal.game.times.format(tick)
            raise NotRepeated(f"The game sends no wait line at {time}, so it cannot stop there.")

    def _compare(self, intake: Intake, timeline: Timeline, tick: int) -> Iterator[int]:
        replay = Replay(self.journal, Script(timeline, tick, self.intake.slowest_answer))
        yield from replay.play(intake)
        if replay.early_end:
            raise NotRepeated(replay.early_end)
        if found := replay.difference:
            if found.field == REFUSAL:
                refused = f"refused :{found.recorded}: {found.simulated}"
                raise NotRepeated(printable(f"In the replay, the game {refused}"))
            was, now = (clipped(value, _LONGEST_VALUE) for value in found.values)
            time = self.journal.game.times.format(found.tick)
            if timeline.episode > 1:
                time += f" of episode {replay.episode.episode}"
            raise NotRepeated(
                printable(
                    f"The game did not repeat itself at {time}: {found.place}, was {was} and is "
                    f"now {now}. If you have edited it, use :restart."
                )
            )

    def _command(self, intake: Intake, command: CommandEvent) -> Iterator[int]:
        reader, place = intake.reader, intake.reader.place
        if not (was_over := intake.is_over):
            intake.ask(command)
            yield from answer(intake, f":{command.text}", self.intake.slowest_answer)
        if was_over or reader.command:
            raise InputError(f"The game ended before it answered. {intake.end_words}")
        if reader.refusal:
            raise InputError(f"The game refused :{command.text}: {reader.refusal}")
        if reader.place != place:
            raise InputError(
                f"The game took :{command.text} for a step. It should stay on the same tick."
            )


def _has_reached(intake: Intake, script: Script) -> bool:
    reader, game = intake.reader, intake.game
    assert game
    # A game that waits several times in a tick has finished one only when the next begins.
    waits_often = game.steps_sent >= reader.tick_count > 0
    is_there = reader.place > script.end or (reader.place == script.end and not waits_often)
    return is_there and not (intake.is_in_lockstep and script.is_due(intake))


def feed_session(intake: Intake, select: str | None = None) -> Session:
    """A session that is paused at a feed's first tick."""
    source = (GameSource if intake.game else FeedSource)(intake, select)
    timeline = source.journal.timelines[0]
    session = Session(source, timeline, timeline.oldest)
    session.notice = source.poll(session.head, session.clock)
    return session
