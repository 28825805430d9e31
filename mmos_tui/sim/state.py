"""The live frame, with the indexes that are rebuilt from it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from copy import copy
from math import sqrt

from mmos_tui.model.entities import Actor, Adventurer, Entity, Listing, Mob, Node
from mmos_tui.model.events import AnyEvent
from mmos_tui.model.frame import Frame
from mmos_tui.model.motion import Point, Walk, centre
from mmos_tui.model.ticks import NEVER
from mmos_tui.sim import dice
from mmos_tui.sim.economy.market import Market
from mmos_tui.sim.grid import Grid
from mmos_tui.sim.scheduler import Scheduler
from mmos_tui.sim.world_lookups import WorldLookups
from mmos_tui.world.params import Defaults
from mmos_tui.world.settings import tuned
from mmos_tui.world.world import World


class State:
    """The live entities of a run, with the indexes that make them quick to search.

    Whoever changes an entity must add its id to `changed`, or the journal misses the change.
    """

    def __init__(self, world: World, seed: int, frame: Frame) -> None:
        self.seed = seed
        self.tick = frame.tick
        self.entities = {key: copy(entity) for key, entity in frame.entities.items()}
        self.setup = self.frame.setup
        self.land = world.land
        self.stored_world = world
        self.param_defaults: dict[str, Defaults] = {}  # by table; the engine keeps its brains' here
        self.apply_settings()

        self.changed: set[int] = set()
        self.events: list[AnyEvent] = []
        self.next_seq = 0

        self.scheduler = Scheduler(self.tick)
        size = self.land.width, self.land.height
        self.adventurer_grid, self.mob_grid, self.node_grid = Grid(*size), Grid(*size), Grid(*size)
        self.sentry_grid = Grid(*size)  # the ground that each calm, aggressive mob watches
        self.market = Market()
        self.watchers: dict[int, set[int]] = defaultdict(set)
        self._watched_by: dict[int, int] = {}
        for entity in self.entities.values():
            self._index(entity)

    @property
    def frame(self) -> Frame:
        """The live entities, which change with the next tick."""
        return Frame(self.tick, self.entities)

    def apply_settings(self) -> None:
        self.world = tuned(self.stored_world, self.setup.changes)
        self.rules = self.world.rules
        self.lookups = WorldLookups(self.world)

    def emit(self, event: AnyEvent) -> None:
        event.tick = self.tick
        event.seq = self.next_seq
        self.next_seq += 1
        self.events.append(event)

    def roll(self, actor: Actor, purpose: str) -> float:
        """A roll outside the brain, numbered by the tick."""
        for index, (fixed_purpose, value) in enumerate(actor.fixed_rolls):
            if fixed_purpose == purpose:
                actor.fixed_rolls = actor.fixed_rolls[:index] + actor.fixed_rolls[index + 1 :]
                self.changed.add(actor.id)
                return value
        return dice.roll(self.seed, actor.id, purpose, self.tick)

    def actor(self, actor_id: int | None) -> Actor | None:
        entity = self.entities.get(actor_id or 0)
        return entity if type(entity) is Adventurer or type(entity) is Mob else None

    def new_id(self) -> int:
        self.setup.next_id += 1
        self.changed.add(0)
        return self.setup.next_id - 1

    def add(self, entity: Entity) -> None:
        self.entities[entity.id] = entity
        self.changed.add(entity.id)
        self._index(entity)

    def remove(self, entity: Actor | Listing) -> None:
        if isinstance(entity, Listing):
            self.market.remove(entity)
        else:
            self._grid_of(entity).remove(entity.id)
            self.sentry_grid.remove(entity.id)
            self.watch(entity, None)
        self.announce(entity)
        del self.entities[entity.id]

    def _index(self, entity: Entity) -> None:
        due = self.tick + 1
        match entity:
            case Adventurer():
                self.watch(entity, entity.goals[0].target if entity.goals else None)
                self._file(entity)
            case Mob():
                self.watch(entity, entity.target)
                self._file(entity)
            case Node():
                self.node_grid.place(entity.id, [centre(self.world.spec.nodes[entity.site].at)])
                due = entity.refills_at or NEVER
            case Listing():
                self.market.add(entity)
        self.scheduler.wake_at(entity, due)

    def _grid_of(self, actor: Actor) -> Grid:
        return self.mob_grid if type(actor) is Mob else self.adventurer_grid

    def _file(self, actor: Actor) -> None:
        if type(actor) is Mob and actor.state != "dead":
            self.mob_grid.place(actor.id, actor.walk.points)
        elif actor.state != "online":
            self._grid_of(actor).remove(actor.id)
        elif self.adventurer_grid.place(actor.id, actor.walk.points):
            for mob_id in self.sentry_grid.within(self.adventurer_grid.spans[actor.id]):
                self.scheduler.wake(self.entities[mob_id])

    def watch(self, actor: Actor, target_id: int | None) -> None:
        """Have an actor woken whenever that entity moves off, or is gone."""
        if self._watched_by.get(actor.id) == target_id:
            return
        if before := self._watched_by.pop(actor.id, None):
            self.watchers[before].discard(actor.id)
            if not self.watchers[before]:
                del self.watchers[before]
        if target_id:
            self._watched_by[actor.id] = target_id
            self.watchers[target_id].add(actor.id)

    def is_claimed(self, entity_id: int, me: Actor) -> bool:
        """Whether another adventurer is after that actor, node or listing."""
        for watcher in self.watchers.get(entity_id, ()):
            if watcher != me.id and type(self.entities[watcher]) is Adventurer:
                return True
        return False

    def announce(self, entity: Entity) -> None:
        """Note a change to an entity that those who watch it must hear of."""
        self.changed.add(entity.id)
        if entity.id in self.watchers:
            for watcher_id in self.watchers[entity.id]:
                self.scheduler.wake(self.entities[watcher_id])

    def position(self, actor: Actor) -> Point:
        """Where it is just now: until its turn comes, where the last tick left it."""
        walk = actor.walk
        if self.tick > walk.end:
            return walk.points[-1]
        return walk.at(self.tick - 1 if self.scheduler.is_waiting(actor) else self.tick)

    def within(
        self, actor_ids: Iterable[int], here: Point, radius: float
    ) -> list[tuple[float, int, Actor, Point]]:
        """The distance, id, actor and position of each that is within `radius` just now."""
        # In a crowd this is the hottest loop, so `position` and `distance` are partly written out.
        tick, (x, y), found = self.tick, here, []
        is_mid_tick = self.scheduler.is_mid_tick
        actors: dict[int, Actor] = self.entities  # type: ignore[assignment]
        for actor_id in actor_ids:
            actor = actors[actor_id]
            walk = actor.walk
            if tick > walk.end:
                at = walk.points[-1]
            else:
                at = walk.at(tick - 1 if is_mid_tick and self.scheduler.is_waiting(actor) else tick)
            dx, dy = x - at[0], y - at[1]
            gap = sqrt(dx * dx + dy * dy)
            if gap <= radius:
                found.append((gap, actor_id, actor, at))
        return found

    def move(self, actor: Actor, walk: Walk) -> None:
        """Give it a new walk. Call this after a change of its `state` too."""
        actor.walk = walk
        self._file(actor)
        self.announce(actor)

    def stand(self, actor: Actor, point: Point) -> None:
        self.move(actor, Walk((point,)))

    def halt(self, actor: Actor, point: Point) -> None:
        """Stop it at that point of its walk, if it is on one."""
        if actor.walk.end >= self.tick:
            self.stand(actor, point)

    def wake_everybody(self) -> None:
        for entity in self.entities.values():
            self.scheduler.wake(entity)
