"""Watches the ticks go by for the event that a script waits for."""

from mmos_tui.debug import run_until
from mmos_tui.debug.session import Session
from mmos_tui.export.script import BREAKPOINT, DEFAULT_WITHIN_SECONDS, NoMatch
from mmos_tui.model.errors import InputError
from mmos_tui.model.events import AnyEvent
from mmos_tui.query.checking import check_condition
from mmos_tui.query.expressions import ActorExpression, Condition
from mmos_tui.query.search import Match, finish


class EventWait:
    """One `wait for` or `skip to` that is under way."""

    def __init__(self, session: Session, expression: str, within: str) -> None:
        """`within` is the longest game time to wait, or empty for the default."""
        self._session, self._head, self._expression = session, session.head, expression
        self._searcher = session.searcher
        self._first = self._seen = session.head.tick
        self._times = times = session.head.game.times
        ticks = times.parse(within) if within else times.ticks(DEFAULT_WITHIN_SECONDS)
        self._last = self._first + ticks
        self._hit: Match | None = None
        self._tests: list[Condition | ActorExpression]
        if expression == BREAKPOINT:
            self._tests = session.breakpoints.tests
        else:
            self._tests = [Condition(expression, session.head.game, session.head.selected)]
        if not self._tests:
            raise InputError("No breakpoint is on. Set one above this line, with :break EXPR.")

    def is_over(self) -> bool:
        """Ask after every tick. It is over on a match, a breakpoint, or with no time left."""
        head = self._head
        if head.tick > self._seen:
            search = self._searcher.between(head.timeline, self._tests, self._seen + 1, head.tick)
            self._hit, self._seen = next(iter(finish(search)), None), head.tick
        return bool(self._hit or self._session.hit) or head.tick >= self._last or self._has_ended

    @property
    def _has_ended(self) -> bool:
        return self._head.is_at_newest and self._session.source.end_words is not None

    def skip_a_tick(self) -> None:
        """Past any breakpoint, unless one is what it waits for."""
        session = self._session
        with session.reporting():
            session.step(1)
            if self._expression == BREAKPOINT and self.is_over() and self._hit:
                # Let the app come upon it, so that it is counted and told as usual.
                session.step(-1)
                run_until.to_breakpoint(session)
                while session.task:
                    session.advance(0)

    def event(self) -> AnyEvent | None:
        """Once it is over. A watch has no event. Raises NoMatch if nothing matched."""
        if self._hit:
            return self._hit.event
        span = f"from {self._times.format(self._first)} to {self._times.format(self._head.tick)}"
        if self._session.hit:
            raise NoMatch(f"A breakpoint stopped the clock, and nothing matched {span}.")
        if self._has_ended:
            what = "episode" if self._head.next_episode else "recording"
            raise NoMatch(f"Nothing matched {span}, where the {what} ends: {self._expression}")
        advice = self._warning() or '"within" sets the limit.'
        raise NoMatch(f"Nothing matched {span}: {self._expression}\n{advice}")

    def _warning(self) -> str | None:
        """Why the condition could never have matched, if that is so."""
        if self._expression == BREAKPOINT:
            return None
        head = self._head
        return check_condition(
            self._expression,
            head.game,
            selected=head.selected,
            has_brain=True,
            timeline=head.timeline,
        ).warning
