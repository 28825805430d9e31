"""The tasks behind `n` and `c`: search the past, and then run on until something is found."""

from collections.abc import Callable, Generator, Iterator, Sequence

from mmos_tui.debug.session import Session
from mmos_tui.history.frames import FrameReader
from mmos_tui.model.errors import InputError
from mmos_tui.query.expressions import Condition
from mmos_tui.query.search import Match, Search, Test

_DECISION = 'kind in ("decision", "plan") and actor == selected'

_Found = Generator[int, None, list[Match] | None]  # None if there are no more


def to_decision(session: Session, backwards: bool = False) -> None:
    """Go to the selected actor's next or previous decision. A mob's plans count as decisions."""
    if session.head.selected is None:
        raise InputError("Select an actor first.")
    steps = _until_decision(session, session.head.selected, backwards)
    _begin(session, "decision", steps, backwards)


def to_breakpoint(session: Session, backwards: bool = False) -> None:
    """Go to the next or previous hit of any breakpoint that is on."""
    if not session.breakpoints.enabled:
        raise InputError("No breakpoint is on. Press b for a menu, or type :break EXPR.")
    if not session.visit_next_hit(-1 if backwards else +1):
        _begin(session, "hit", _until_hit(session, backwards), backwards)


def _begin(session: Session, noun: str, steps: Iterator[int], backwards: bool) -> None:
    session.pause()
    session.forget_stop()
    timeline = session.head.timeline
    label = f"Looking for the {'previous' if backwards else 'next'} {noun}"
    session.begin(label, steps, timeline.oldest if backwards else timeline.newest)


def _until_decision(session: Session, actor_id: int, backwards: bool) -> Iterator[int]:
    head, before = session.head, session.head.frame

    def may_still_decide() -> bool:
        actor = head.game.view(head.timeline.frame(head.timeline.newest), actor_id)
        return actor is not None and (actor.is_principal or not actor.is_dead)

    test = Condition(_DECISION, head.game, actor_id)
    if matches := (yield from _find(session, [test], backwards, "decision", may_still_decide)):
        head.move(matches[0].tick)
        head.previous = before


def _until_hit(session: Session, backwards: bool) -> Iterator[int]:
    """It begins again if the user changes the breakpoints meanwhile."""
    while tests := session.breakpoints.tests:
        for tick in _stop_at_hit(session, tests, backwards):
            yield tick
            if session.breakpoints.tests != tests:
                break
        else:
            return


def _stop_at_hit(session: Session, tests: Sequence[Test], backwards: bool) -> Iterator[int]:
    if matches := (yield from _find(session, tests, backwards, "hit", lambda: True)):
        session.stop_on(matches, len(matches) - 1 if backwards else 0)


def _find(
    session: Session,
    tests: Sequence[Test],
    backwards: bool,
    noun: str,
    may_come: Callable[[], bool],
) -> Search:
    search = _earlier(session, tests) if backwards else _later(session, tests, may_come)
    matches = yield from search
    if matches is None:
        session.say(f"There is no {'earlier' if backwards else 'later'} {noun}.")
    return matches or []


def _earlier(session: Session, tests: Sequence[Test]) -> _Found:
    """It goes on through a feed's earlier episodes, and enters the one that has a match."""
    head = session.head
    timeline, start = head.timeline, head.tick - 1
    while True:
        earlier = next(timeline.earlier_episodes(), None)
        opening = earlier.frame(earlier.newest, FrameReader()) if earlier else None
        if matches := (yield from session.searcher.nearest(timeline, tests, start, True, opening)):
            head.remember()
            if timeline is not head.timeline:
                head.enter_episode(timeline, matches[0].tick)
            return matches
        if earlier is None:
            return None
        timeline, start = earlier, earlier.newest


def _later(session: Session, tests: Sequence[Test], may_come: Callable[[], bool]) -> _Found:
    head = session.head
    searched = head.timeline.newest  # a source may add ticks while the search is under way
    matches = yield from session.searcher.nearest(head.timeline, tests, head.tick + 1, False)
    head.remember()
    if not matches and may_come():
        head.tick = max(head.tick, searched)
        session.tester.start_from_here(tests)
    while not matches and may_come():
        if not (yield from session.await_next_tick()):
            return []  # the session has said why
        if not (matches := session.go_one_tick(tests)):
            yield head.tick
    return matches or None
