"""Watches the ticks go by for the event that a script waits for."""

from mmos_tui.debug import run_until
from mmos_tui.debug.breakpoints import Breakpoint, BreakpointHit
from mmos_tui.debug.session import Session
from mmos_tui.export.script import BREAKPOINT, NoMatch
from mmos_tui.model.errors import InputError
from mmos_tui.model.events import AnyEvent
from mmos_tui.model.ticks import format_time
from mmos_tui.query.expressions import Condition
from mmos_tui.query.search import Searcher, finish


class Lookout:
    def __init__(self, session: Session, expression: str, within: int) -> None:
        self._session, self._head, self._expression = session, session.head, expression
        self._searcher = Searcher(session.journal.world)
        self._first = self._seen = session.head.tick
        self._last = self._first + within
        self._hit: BreakpointHit | None = None
        if expression == BREAKPOINT:
            self._points = session.breakpoints.enabled
        else:
            self._points = [Breakpoint(0, Condition(expression, session.head.selected))]
        if not self._points:
            raise InputError("No breakpoint is on. Set one above this line, with :break EXPR.")

    def is_over(self) -> bool:
        """Ask after every tick. It is over on a match, at the limit, or on a breakpoint."""
        head = self._head
        if head.tick > self._seen:
            search = self._searcher.between(head.timeline, self._points, self._seen + 1, head.tick)
            self._hit, self._seen = next(iter(finish(search)), None), head.tick
        return bool(self._hit or self._session.hit) or head.tick >= self._last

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
        span = f"from {format_time(self._first)} to {format_time(self._head.tick)}"
        if self._session.hit:
            raise NoMatch(f"A breakpoint stopped the clock, and nothing matched {span}.")
        raise NoMatch(f'Nothing matched {span}: {self._expression}\n"within" sets the limit.')
