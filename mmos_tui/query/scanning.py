"""One pass through a timeline's events, for whatever sums up or follows a whole run."""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

from mmos_tui.game.description import Game
from mmos_tui.game.view import ActorView
from mmos_tui.history.frames import LazyFrameReader
from mmos_tui.history.timeline import EventPage, Timeline
from mmos_tui.model.events import EVENT_TYPES, AnyEvent, in_common_form
from mmos_tui.model.feed import GameEvent
from mmos_tui.model.frame import Frame

# What to call with each class of event. The others need not be decoded.
Handlers = Mapping[type, Callable[[Any], object]]


def hand_over(event: AnyEvent, handlers: Handlers) -> None:
    """A feed's hit, heal or death also goes to the handler of our own."""
    if handle := handlers.get(type(event)):
        handle(event)
    if type(event) is GameEvent and (twin := in_common_form(event)) is not event:
        hand_over(twin, handlers)


def combined(*readers: Handlers) -> Handlers:
    """Handlers that pass each event to those of every reader, in the order given."""

    def each_of(handles: list[Callable[[Any], object]]) -> Callable[[Any], object]:
        return handles[0] if len(handles) == 1 else lambda event: [h(event) for h in handles]

    classes = {cls for reader in readers for cls in reader}
    return {cls: each_of([reader[cls] for reader in readers if cls in reader]) for cls in classes}


class Scan:
    """A pass through one timeline that works from events, and looks up an actor only on demand.

    Events are cheap to read and frames are not, so a frame decodes only what is asked of it.
    Looking up is fastest when the ticks go forwards.
    """

    def __init__(self, game: Game, timeline: Timeline) -> None:
        self.game, self.timeline, self.times = game, timeline, game.times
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

    def name(self, tick: int, actor: int | None) -> str:
        view = self.view(tick, actor)
        return view.name if view else ""

    def dispatch(self, first: int, last: int, handlers: Handlers) -> Iterator[int]:
        """Pass each event to the handler of its class. Yields the tick reached, now and then."""
        for page in self.pages(first, last, handlers):
            for event in page.events:
                hand_over(event, handlers)
            yield page.last

    def pages(
        self,
        first: int,
        last: int,
        wanted: Collection[type],
        traces: bool = False,
        actor: int | None = None,
    ) -> Iterator[EventPage]:
        """Yield pages that hold at least the events of those classes. Traces are slow to read."""
        # A feed names its own kinds of event, so they cannot be asked for in advance.
        is_open = GameEvent in wanted and self.game.has_open_names
        kinds = None if is_open else [kind for kind, cls in EVENT_TYPES.items() if cls in wanted]
        for page in self.timeline.pages(first, last, kinds=kinds, actor=actor, traces=traces):
            self.names = page.names
            yield page
