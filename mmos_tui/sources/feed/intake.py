"""Joins a feed's input to its reader, from the first byte to the last tick."""

import json
from collections.abc import Callable
from time import perf_counter

from msgspec.structs import replace

from mmos_tui.history.format.segment import Segment
from mmos_tui.history.journal import Journal
from mmos_tui.history.recorder import Recorder, SegmentStore
from mmos_tui.model.events import CommandEvent
from mmos_tui.sources.feed.inputs import Input
from mmos_tui.sources.feed.options import FeedOptions
from mmos_tui.sources.feed.reader import FeedReader
from mmos_tui.sources.feed.started_game import StartedGame

# Gives the store for a journal, and a file that gets a copy of it.
OpenFiles = Callable[[], tuple[SegmentStore, Segment | None]]


class Intake:
    """Records one feed. The app and `mmos import` both call `take` until it is over."""

    def __init__(
        self, source: Input, open_files: OpenFiles, options: FeedOptions | None = None
    ) -> None:
        self.input = source
        self.game = source if isinstance(source, StartedGame) else None
        self.reader = FeedReader(
            lambda name: Recorder(Journal.begin_feed(name or source.name), *open_files()), options
        )
        self.reader.is_live = source.is_live
        self.is_over = False
        self.slowest_answer = 0.0  # in seconds, for a tick, a command or the start
        self._asked_at = perf_counter()
        self._earlier_steps = 0  # those that led to the newest tick

    @property
    def place(self) -> tuple[int, int, int]:
        """The episode, the tick, and the steps since, for a game that waits often in one tick."""
        assert self.game
        return *self.reader.place, self.game.steps_sent - self._earlier_steps

    @property
    def seconds_unanswered(self) -> float:
        """How long it has been since the game was told anything, or since its last tick."""
        return perf_counter() - self._asked_at

    @property
    def has_failed(self) -> bool:
        """Whether a game that mmos started has ended by itself, and badly."""
        return bool(self.game and self.game.exit_status)

    @property
    def end_words(self) -> str:
        words, said = self.input.end_words, self.reader.last_output
        return f"{words} Its last output: {said[-1].strip()}" if self.has_failed and said else words

    @property
    def is_in_lockstep(self) -> bool:
        """Whether the game runs a tick only when it is told to."""
        return bool(self.game and self.reader.wait_count)

    @property
    def is_waiting_for_step(self) -> bool:
        game = self.game
        return bool(game and not self.is_over and self.reader.wait_count > game.lines_sent)

    def ask(self, command: CommandEvent | None = None) -> None:
        """Give a game that is waiting a command, or else let it run its next tick."""
        assert self.game
        self._asked_at = perf_counter()
        if command is None:
            self.game.step()
        elif (command.sent or {}).get("command") in self.reader.hello.commands:
            self.reader.expect_answer(replace(command, sent_at=self.place))
            self.game.tell(json.dumps(command.sent))
        else:
            self.reader.refusal = "its hello no longer lists that command"

    def take(self, seconds: float | None, patience: float = 0) -> bool:
        """Record what has arrived, for about that long at most. Returns whether more may be there.

        If nothing has arrived, it waits for `patience` seconds.
        """
        started = perf_counter()
        while not self.is_over:
            ticks, has_read = self.reader.tick_count, self.input.read_into(self.reader, patience)
            if self.reader.tick_count > ticks:
                self.slowest_answer = max(self.slowest_answer, self.seconds_unanswered)
                self._asked_at = perf_counter()
                self._earlier_steps = self.game.steps_sent if self.game else 0
            if self.input.is_over:
                self.finish()
            elif self.is_waiting_for_step:
                self.reader.record_late_log()
            if self.is_over or not has_read:
                return False
            if seconds is not None and perf_counter() - started >= seconds:
                return True
            patience = 0
        return False

    def finish(self) -> None:
        """Complete the last tick and let go of the input, whether or not it has been read whole."""
        if self.is_over:
            return
        self.is_over = True
        try:
            has_exited = self.game and self.game.exit_status is not None
            was_cut_short = self.input.is_live and self.input.was_stopped and not has_exited
            if self.input.is_over and not was_cut_short:  # or else half a line is nobody's fault
                self.reader.end_of_file()
            self.reader.finish(self.input.end_words if has_exited else "", was_cut_short)
        finally:
            self.input.close()
