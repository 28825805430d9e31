"""The complete state after one tick."""

from __future__ import annotations

from msgspec import Struct

from mmos_tui.model.entities import Actor, Adventurer, Entity, Listing, Mob, Node, Setup
from mmos_tui.model.feed import FeedActor


class Frame(Struct):
    """Every entity by id, in id order. Actors, nodes and listings share one run of ids."""

    tick: int
    entities: dict[int, Entity]

    @property
    def setup(self) -> Setup:
        setup = self.entities[0]
        assert isinstance(setup, Setup)
        return setup

    def actor(self, actor_id: int | None) -> Actor | None:
        entity = self.entities.get(actor_id or 0)
        return entity if isinstance(entity, Adventurer | Mob) else None

    def actors(self) -> list[Actor]:
        return [e for e in self.entities.values() if type(e) is Adventurer or type(e) is Mob]

    def feed_actors(self) -> list[FeedActor]:
        return [e for e in self.entities.values() if type(e) is FeedActor]

    def adventurers(self) -> list[Adventurer]:
        return [e for e in self.entities.values() if type(e) is Adventurer]

    def mobs(self) -> list[Mob]:
        return [e for e in self.entities.values() if type(e) is Mob]

    def nodes(self) -> list[Node]:
        return [e for e in self.entities.values() if type(e) is Node]

    def listings(self) -> list[Listing]:
        return [e for e in self.entities.values() if type(e) is Listing]
