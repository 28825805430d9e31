"""Ways to read a timeline from end to end."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter

from mmos_tui.game.description import Game
from mmos_tui.game.view import ActorView
from mmos_tui.history.frames import LazyFrameReader
from mmos_tui.history.journal import Journal
from mmos_tui.history.timeline import EventPage, Timeline
from mmos_tui.model.events import AnyEvent
from mmos_tui.model.frame import Frame
from mmos_tui.model.ticks import NEVER
from mmos_tui.query.expressions import Condition, ViewAt


def each_tick(timeline: Timeline, first: int, last: int) -> Iterator[tuple[int, list[AnyEvent]]]:
    """Yield every tick from `first` to `last` that the game reported, with its events."""
    busy_ticks = groupby(timeline.events(first, last), attrgetter("tick"))
    busy, events = next(busy_ticks, (NEVER, iter(())))
    for tick in timeline.ticks(first, last):
        if tick < busy:
            yield tick, []
        else:
            yield tick, list(events)
            busy, events = next(busy_ticks, (NEVER, events))


def views_on(game: Game, timeline: Timeline, reader: LazyFrameReader | None = None) -> ViewAt:
    """Make the function by which a condition looks up `me` and `other`.

    It remembers the views of one tick, so make a new one once a command may have changed that tick.
    """
    frames = reader or LazyFrameReader()
    frame = Frame(-1, {})
    views: dict[int | None, ActorView | None] = {}

    def view_at(tick: int, actor_id: int | None) -> ActorView | None:
        nonlocal frame
        if tick != frame.tick:
            frame = timeline.frame(tick, frames)
            views.clear()
        elif actor_id in views:
            return views[actor_id]
        view = game.view(frame, actor_id)
        # Many games remove an actor in the very tick of its death.
        if view is None and actor_id and timeline.block_at(tick - 1):
            view = game.view(timeline.frame(tick - 1, frames), actor_id)
        views[actor_id] = view
        return view

    return view_at


def matching_pages(
    journal: Journal, timeline: Timeline, where: Condition | None, first: int = 0, last: int = NEVER
) -> Iterator[EventPage]:
    """The events that meet a condition, or all of them. A page may be empty."""
    if where is None:
        yield from timeline.pages(first, last)
        return
    view_at = views_on(journal.game, timeline)
    test, traces = where.test_of_kind, where.reads_traces
    for page in timeline.pages(first, last, kinds=where.kinds, actor=where.actor, traces=traces):
        found = [event for event in page.events if test(event, view_at)]
        yield page._replace(events=found if traces else timeline.with_traces(found))


def name_in(frame: Frame, actor_id: int | None) -> str:
    actor = frame.actor(actor_id)
    return actor.name if actor else ""
