"""What `check`, `fights` and `stats` share: one pass through a timeline's events."""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

from mmos_tui.game.view import ActorView
from mmos_tui.history.frames import LazyFrameReader
from mmos_tui.history.journal import Journal
from mmos_tui.history.timeline import EventPage, Timeline
from mmos_tui.model.events import EVENT_TYPES
from mmos_tui.model.frame import Frame

# What to call with each class of event. The others need not be decoded.
Handlers = Mapping[type, Callable[[Any], object]]


class Scan:
    """A pass through one timeline that works from events, and looks up an actor only on demand.

    Events are cheap to read and frames are not, so a frame decodes only what is asked of it.
    Looking up is fastest when the ticks go forwards.
    """

    def __init__(self, journal: Journal, timeline: Timeline) -> None:
        self.game, self.timeline = journal.game, timeline
        self.times = self.game.times
        self.is_built_in = self.game.world(timeline.frame(timeline.oldest)) is not None
        self.names: Mapping[int, str] = {}  # of the actors that the latest events mention
        self._reader = LazyFrameReader()

    def frame(self, tick: int) -> Frame:
        """The frame after that tick. It is valid only until the next one is read."""
        return self.timeline.frame(tick, self._reader)

    def frame_before(self, tick: int) -> Frame:
        """The frame before that tick, or its own if the one before is not kept."""
        return self.frame(tick - 1 if self.timeline.block_at(tick - 1) else tick)

    def view(self, tick: int, actor: int | None) -> ActorView | None:
        return self.game.view(self.frame(tick), actor)

    def dispatch(
        self, first: int, last: int, handlers: Handlers, actor: int | None = None
    ) -> Iterator[int]:
        """Pass each event to the handler of its class. Yields the tick reached, now and then."""
        for page in self.pages(first, last, handlers, actor):
            self.names = page.names
            for event in page.events:
                if handle := handlers.get(type(event)):
                    handle(event)
            yield page.last

    def pages(
        self, first: int, last: int, wanted: Collection[type], actor: int | None = None
    ) -> Iterator[EventPage]:
        """Yield pages that hold at least the events of those classes, perhaps without traces."""
        # A feed names its own kinds of event, so they cannot be asked for in advance.
        kinds = [kind for kind, cls in EVENT_TYPES.items() if cls in wanted]
        return self.timeline.pages(
            first, last, kinds=kinds if self.is_built_in else None, actor=actor, traces=False
        )
