"""The complete state after one tick."""

from __future__ import annotations

from msgspec import Struct

from mmos_tui.model.entities import Actor, Adventurer, Entity, Listing, Mob, Node, Setup
from mmos_tui.model.feed import FeedActor


class Census(Struct, frozen=True):
    """One point on the charts of a run. Deaths and timeouts count from its start."""

    tick: int
    online: int
    mean_level: float
    deaths: int
    timeouts: int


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

    def adventurers(self) -> list[Adventurer]:
        return [e for e in self.entities.values() if type(e) is Adventurer]

    def mobs(self) -> list[Mob]:
        return [e for e in self.entities.values() if type(e) is Mob]

    def nodes(self) -> list[Node]:
        return [e for e in self.entities.values() if type(e) is Node]

    def listings(self) -> list[Listing]:
        return [e for e in self.entities.values() if type(e) is Listing]

    def census(self) -> Census:
        """An adventurer counts as online from its login to its logout, even while it is dead."""
        everyone = self.adventurers()
        fed = sum(isinstance(entity, FeedActor) for entity in self.entities.values())
        return Census(
            self.tick,
            online=sum(a.state not in ("offline", "joining") for a in everyone) + fed,
            mean_level=sum(a.level for a in everyone) / max(1, len(everyone)),
            deaths=sum(a.deaths for a in everyone),
            timeouts=sum(a.timeouts for a in everyone),
        )
