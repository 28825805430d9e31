"""What one tick, or one command, did."""

from msgspec import Struct

from mmos_tui.model.events import AnyEvent


class Step(Struct, frozen=True, gc=False):
    tick: int
    events: list[AnyEvent]
    changed: set[int]  # the ids of the entities that changed, came or went
