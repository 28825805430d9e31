"""Another game's feed as the source of a session."""

from contextlib import suppress
from time import perf_counter

from mmos_tui.debug.clock import Clock
from mmos_tui.debug.playhead import Playhead
from mmos_tui.debug.status import Notice
from mmos_tui.game.feed.game import FeedGame
from mmos_tui.history.saved_runs import run_cap_bytes
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.errors import InputError
from mmos_tui.model.words import plural
from mmos_tui.sources.feed.intake import Intake
from mmos_tui.sources.feed.relay import Backlog
from mmos_tui.sources.saving import SavingSource

_ANSWER_SECONDS = 0.003  # how long the screen is held up for a stepped game's next tick
_LOOK_SECONDS = 0.02
_BACKLOG_SECONDS = 1.0  # a shorter spell of unread lines is only one large tick arriving


class FeedSource(SavingSource):
    """Records a feed as it arrives. A game that waits is stepped when the session needs a tick."""

    def __init__(self, intake: Intake, wanted_actor: str | None = None) -> None:
        """The intake must have its first tick. The wanted actor is selected once it appears."""
        recorder = intake.reader.recorder
        assert recorder is not None
        super().__init__(recorder.journal, recorder)
        self.intake = intake
        self._wanted_actor = wanted_actor
        self._has_backlog = not intake.is_over
        self._caught_up_at = perf_counter()
        self._has_told_the_end = False
        self._is_at_cap = False  # and nothing can be dropped until the playhead has moved on
        self._told: set[str] = set()
        self._news: Notice | None = None
        self._tell_of_problems()
        if self.run:
            self.run.log_bytes = intake.input.log_bytes

    def produce(self, timeline: Timeline) -> bool:
        intake, newest, ticks = self.intake, timeline.newest, self.intake.reader.tick_count
        self._is_at_cap = False  # the playhead has seen all that there is
        if self.disk_is_full:
            self.flush()
        if intake.is_waiting_for_step:
            intake.ask()
        deadline = perf_counter() + (_ANSWER_SECONDS if intake.is_in_lockstep else 0)
        while intake.reader.tick_count == ticks and (left := deadline - perf_counter()) > 0:
            self._take(0, patience=left)
        return timeline.newest > newest

    @property
    def end_words(self) -> str | None:
        return self.intake.end_words if self.intake.is_over else None

    @property
    def is_self_paced(self) -> bool:
        intake = self.intake
        return intake.input.is_live and not (intake.is_in_lockstep or intake.is_over)

    @property
    def has_work(self) -> bool:
        return self._has_backlog and self._has_room

    @property
    def seconds_between_looks(self) -> float:
        intake = self.intake
        if intake.is_over or intake.is_waiting_for_step:
            return super().seconds_between_looks
        return _ANSWER_SECONDS if intake.is_in_lockstep else _LOOK_SECONDS

    def work(self, seconds: float | None) -> None:
        if self._has_room:
            self._take(seconds)

    def trim(self, timeline: Timeline, tick: int) -> bool:
        """A finished log has no cap. A live feed that cannot be trimmed is left unread for now."""
        if self.run is None or not self.intake.input.is_live:
            return False
        self.run.log_bytes = self.intake.input.log_bytes
        has_dropped = super().trim(timeline, tick)
        self._is_at_cap = self.run.is_over_cap(self.journal) and not self.intake.is_over
        return has_dropped

    def poll(self, head: Playhead, clock: Clock) -> Notice | None:
        if self.disk_is_full:
            with suppress(InputError):
                self.flush()
        self._select_somebody(head)
        game = self.intake.game
        if game and self.intake.is_over and not self._has_told_the_end:
            self._has_told_the_end = True
            self._news = Notice(self.end_words or "", "error" if game.exit_status else "plain")
        may_stall = game and self._has_room and not self.intake.is_in_lockstep
        warning = self._hold_words or (game.stall_words if game and may_stall else None)
        for words in warning, *self.intake.reader.assumptions:
            if self._news is None and words and words not in self._told:
                self._told.add(words)
                self._news = Notice(words, "warning" if words is warning else "plain")
        news, self._news = self._news, None
        return news

    def status(self, head: Playhead, clock: Clock) -> str:
        bad = self.intake.reader.problems.line_count
        counted = plural(bad, "bad line") if bad else ""
        held = "game waits" if self._game_waits else "at cap" if self._is_at_cap else ""
        return ", ".join(filter(None, [held, self._place_words(head, clock), counted]))

    def close(self) -> None:
        """End a game that mmos started. The intake's owner records what is left, and finishes."""
        if not self.intake.is_over:
            self.intake.input.stop()
        super().close()

    @property
    def _has_room(self) -> bool:
        """On a full disk, the ticks would pile up in memory."""
        return not (self.disk_is_full or self._is_at_cap)

    @property
    def _game_waits(self) -> bool:
        return self.intake.input.backlog is Backlog.FULL

    @property
    def _hold_words(self) -> str | None:
        """Why some of the feed is being left unread, if it is."""
        if self._game_waits:
            return (
                "The game has been made to wait, because its unread output reached the limit of "
                f"{run_cap_bytes() // 2**20} MiB or filled the temporary folder."
            )
        if self._is_at_cap:
            return (
                f"The run has reached its cap of {run_cap_bytes() // 2**20} MiB. mmos reads on "
                "once you have moved past its oldest part, which is then dropped."
            )
        return None

    def _place_words(self, head: Playhead, clock: Clock) -> str:
        intake = self.intake
        if not intake.input.is_live:
            return "log file" if intake.is_over else "loading"
        if intake.is_over:
            return "game failed" if intake.has_failed else "ended"
        if episodes := max(0, intake.reader.episode_count - head.timeline.episode):
            return f"{plural(episodes, 'episode')} behind"
        if not head.is_at_newest:
            return f"{head.game.times.format(head.timeline.newest - head.tick)} behind"
        if self._has_backlog and perf_counter() - self._caught_up_at > _BACKLOG_SECONDS:
            return "catching up"
        return "lockstep" if intake.is_in_lockstep else "live"

    def _take(self, seconds: float | None, patience: float = 0) -> None:
        has_more = self.intake.take(seconds, patience)
        # The pipe from the relay is often empty for a moment, however much is behind it.
        self._has_backlog = has_more or self.intake.input.backlog is not Backlog.LITTLE
        if not self._has_backlog:
            self._caught_up_at = perf_counter()
        game = self.journal.game
        assert isinstance(game, FeedGame)
        game.catch_up(self.intake.reader.frame)

    def _tell_of_problems(self) -> None:
        def tell(words: str) -> None:
            self._news = self._news or Notice(words, "warning")

        self.intake.reader.on_problem = tell
        for problem in self.intake.reader.problems.by_cause.values():
            tell(str(problem))

    def _select_somebody(self, head: Playhead) -> None:
        if self._wanted_actor:
            try:
                head.selected, self._wanted_actor = head.find(self._wanted_actor), None
            except InputError as error:
                if head.selected is None:
                    self._news = Notice(f"{error} It will be selected if it appears.", "warning")
        if head.selected is None:
            head.select_opening()
