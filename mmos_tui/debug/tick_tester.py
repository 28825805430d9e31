"""Tests the playhead's tick for matches, including those that a feed adds to it afterwards."""

from collections.abc import Sequence

from mmos_tui.debug.playhead import Playhead
from mmos_tui.model.frame import Frame
from mmos_tui.query.search import Match, Searcher, Test, finish


class TickTester:
    """Remembers what it found in a feed's newest tick, since that tick can still grow.

    A game's standard error may arrive after its `wait`, and it may repeat a tick's number.
    """

    def __init__(self, head: Playhead, searcher: Searcher) -> None:
        self._head, self._searcher = head, searcher
        self._tested: object = None
        self._known: list[Match] = []

    def matches(self, tests: Sequence[Test], before: Frame | None = None) -> list[Match]:
        """`before` is the frame that came before the tick, if that is on another timeline."""
        head, tick = self._head, self._head.tick
        if not tests:
            return []
        found = finish(self._searcher.between(head.timeline, tests, tick, tick, before=before))
        self._tested = self._subject(tests) if self._may_grow else None
        self._known = list(map(_without_names, found))
        return found

    def start_from_here(self, tests: Sequence[Test]) -> None:
        """Pass over what the tick holds now. Call it before asking the game for more."""
        if self._may_grow and self._tested != self._subject(tests):
            self.matches(tests)

    def late_matches(self, tests: Sequence[Test]) -> list[Match]:
        """Those that have been added to the tick since it was tested."""
        if self._tested is None or self._tested != self._subject(tests):
            return []
        known = self._known
        return [match for match in self.matches(tests) if _without_names(match) not in known]

    @property
    def _may_grow(self) -> bool:
        return self._head.timeline.is_episode and self._head.is_at_newest

    def _subject(self, tests: Sequence[Test]) -> object:
        return self._head.timeline, self._head.tick, list(tests)


def _without_names(match: Match) -> Match:
    """The names are those of a whole chunk, so they can grow while the match stays the same."""
    return match._replace(names=None)
