"""The tasks behind `n` and `c`: search the past, and then simulate until something is found."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from mmos_tui.model.entities import Mob
from mmos_tui.query.breakpoints import Breakpoint
from mmos_tui.query.expressions import Condition
from mmos_tui.query.search import Search

if TYPE_CHECKING:
    from mmos_tui.debug.session import Session

_DECISION = 'kind in ("decision", "plan") and actor == selected'


def until_decision(session: Session, actor_id: int, backwards: bool) -> Iterator[int]:
    head, before = session.head, session.head.frame

    def may_still_decide() -> bool:
        actor = head.timeline.frame(head.timeline.newest).actor(actor_id)
        return actor is not None and not (type(actor) is Mob and actor.state == "dead")

    point = Breakpoint(0, Condition(_DECISION, actor_id))
    if hits := (yield from _run_until(session, [point], backwards, "decision", may_still_decide)):
        head.move(hits[0].tick)
        head.previous = before


def until_hit(session: Session, backwards: bool) -> Iterator[int]:
    """It begins again if the user changes the breakpoints meanwhile."""
    while points := session.breakpoints.enabled:
        for tick in _stop_at_hit(session, points, backwards):
            yield tick
            if session.breakpoints.enabled != points:
                break
        else:
            return


def _stop_at_hit(session: Session, points: Sequence[Breakpoint], backwards: bool) -> Iterator[int]:
    if hits := (yield from _run_until(session, points, backwards, "hit", lambda: True)):
        session.stop_on(hits, len(hits) - 1 if backwards else 0)


def _run_until(
    session: Session,
    points: Sequence[Breakpoint],
    backwards: bool,
    noun: str,
    may_come: Callable[[], bool],
) -> Search:
    head = session.head
    start = head.tick + (-1 if backwards else 1)
    hits = yield from session.searcher.nearest(head.timeline, points, start, backwards)
    head.remember()
    while not hits and not backwards and may_come():
        head.tick = head.timeline.newest
        if not session.has_next_tick():
            return []  # it has said why
        if not (hits := session.go_one_tick(points)):
            yield head.tick
    if not hits:
        session.say(f"There is no {'earlier' if backwards else 'later'} {noun}.")
    return hits
