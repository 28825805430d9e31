"""Runs a world, one tick at a time."""

from __future__ import annotations

from mmos_tui.model.entities import Adventurer, Entity, Listing, Mob, Node
from mmos_tui.model.frame import Frame
from mmos_tui.model.step import Step
from mmos_tui.model.ticks import NEVER
from mmos_tui.sim import edits
from mmos_tui.sim.brain.brain import Brain
from mmos_tui.sim.brain.deciding import Caller, call_directly, decide, enact
from mmos_tui.sim.economy import trade
from mmos_tui.sim.goals import running
from mmos_tui.sim.mobs import lifecycle
from mmos_tui.sim.population import populate
from mmos_tui.sim.state import State
from mmos_tui.world.map.land import Land
from mmos_tui.world.world import World


class Engine:
    def __init__(self, state: State) -> None:
        self.state = state
        self.brain = Brain()
        self.call: Caller = call_directly
        state.changed.clear()
        _survey(state.land)

    @staticmethod
    def start(world: World, seed: int, brain_digest: str | None = None) -> Engine:
        return Engine(populate(world, seed, brain_digest))

    @staticmethod
    def restore(world: World, seed: int, frame: Frame, events_in_tick: int = 0) -> Engine:
        """Carry on from a frame exactly as the run that made it would have."""
        state = State(world, seed, frame)
        state.next_seq = events_in_tick
        return Engine(state)

    @property
    def frame(self) -> Frame:
        """The live entities, which change with the next step."""
        return self.state.frame

    def step(self) -> Step:
        """Run one tick. If a brain raises, nothing has changed."""
        state, scheduler, entities = self.state, self.state.scheduler, self.state.entities
        choices = [decide(state, me, self.brain, self.call) for me in self._free_adventurers()]

        state.tick += 1
        state.next_seq = 0
        scheduler.open_next_tick()
        for choice in choices:
            enact(state, choice)
            scheduler.wake(choice.adventurer)
        for entity_id in scheduler.turns():
            entity = entities.get(entity_id)
            if type(entity) is Adventurer:
                scheduler.wake_at(entity, running.act(state, entity))
            elif type(entity) is Mob:
                scheduler.wake_at(entity, lifecycle.act(state, entity))
            elif entity is not None:
                scheduler.wake_at(entity, _tend(state, entity))
        return self._collect()

    def command(self, text: str) -> Step:
        """Change the world, as part of the present tick. If it raises, nothing has changed."""
        edits.apply(self.state, text)
        return self._collect()

    def _free_adventurers(self) -> list[Adventurer]:
        state = self.state
        due = map(state.entities.get, state.scheduler.adventurers_due_next())
        return [
            me
            for me in due
            if type(me) is Adventurer
            and not me.goals
            and me.state == "online"
            and me.cooldown.end() <= state.tick + 1
        ]

    def _collect(self) -> Step:
        state = self.state
        step = Step(state.tick, state.events, state.changed)
        state.events, state.changed = [], set()
        return step


def _survey(land: Land) -> None:
    """Have the land work out now what it does on first use, so that no tick has to wait for it."""
    for table in ("sight", "zone_numbers", "ports"):
        getattr(land, table)
    for surface in (land.ground, land.sea) if land.berths else (land.ground,):
        surface.box(0)


def _tend(state: State, entity: Entity) -> int:
    """Refill a node or expire a listing when its time has come."""
    if type(entity) is Node and entity.refills_at is not None:
        if state.tick < entity.refills_at:
            return entity.refills_at
        entity.refills_at = None
        state.changed.add(entity.id)
    elif type(entity) is Listing:
        if state.tick < entity.expires:
            return entity.expires
        trade.expire(state, entity)
    return NEVER
