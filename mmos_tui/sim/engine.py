"""Runs a world, one tick at a time."""

from __future__ import annotations

from copy import copy

from mmos_tui.model.change import Change
from mmos_tui.model.entities import Adventurer, Entity, Listing, Mob, Node
from mmos_tui.model.frame import Frame
from mmos_tui.model.step import Step
from mmos_tui.model.ticks import NEVER
from mmos_tui.sim import edits
from mmos_tui.sim.brain.brain import Brain
from mmos_tui.sim.brain.calling import Caller, call_directly
from mmos_tui.sim.brain.deciding import decide, enact, interrupts_due, is_free
from mmos_tui.sim.economy import trade
from mmos_tui.sim.goals import running
from mmos_tui.sim.mobs import lifecycle
from mmos_tui.sim.mobs.brain import MobBrain
from mmos_tui.sim.population import populate
from mmos_tui.sim.state import State
from mmos_tui.world.map.land import Land
from mmos_tui.world.world import World


class Engine:
    """Steps a world. `brain`, `mob_brain` and `call` may be replaced between ticks.

    In each tick, adventurers first decide from the last frame. They then act in the order of
    their ids, and after them the mobs, each of which picks its plan in its own turn.
    """

    def __init__(self, state: State) -> None:
        self.state = state
        self.brain = Brain()
        self.mob_brain = MobBrain()
        self.call: Caller = call_directly
        # Copies of the entities as the last whole tick left them, while a user's mob brain runs.
        self._backup: dict[int, Entity] | None = None
        self._mob_branches_seen: object = None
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
    def brain(self) -> Brain:
        return self._brain

    @brain.setter
    def brain(self, brain: Brain) -> None:
        self._brain, self.state.param_defaults["brain"] = brain, brain._defaults

    @property
    def mob_brain(self) -> MobBrain:
        return self._mob_brain

    @mob_brain.setter
    def mob_brain(self, brain: MobBrain) -> None:
        self._mob_brain, self.state.param_defaults["mob_brain"] = brain, brain._defaults

    @property
    def frame(self) -> Frame:
        """The live entities, which change with the next step."""
        return self.state.frame

    def step(self) -> Step:
        """Run one tick. If a brain raises, nothing has changed."""
        if self.mob_brain._is_standard:
            self._backup = None
            self.run_tick()
        else:
            self._run_tick_or_roll_back()
        return self._collect()

    def command(self, change: Change) -> Step:
        """Change the world, as part of the present tick. If it raises, nothing has changed."""
        edits.apply(self.state, change, self.brain, self.mob_brain)
        return self._collect()

    def run_tick(self, stop_before: int | None = None) -> None:
        """Given a mob's id, stop in mid-tick at that mob's turn. The engine cannot then go on."""
        state, scheduler, entities = self.state, self.state.scheduler, self.state.entities
        choices = [decide(state, me, self._brain, self.call) for me in self._deciders()]

        state.tick += 1
        state.next_seq = 0
        scheduler.open_next_tick()
        for choice in choices:
            enact(state, choice)
        wake_at, mob_brain, call = scheduler.wake_at, self.mob_brain, self.call
        for entity_id in scheduler.turns():
            entity = entities.get(entity_id)
            if type(entity) is Adventurer:
                wake_at(entity, running.take_turn(state, entity))
            elif type(entity) is Mob:
                if entity_id == stop_before:
                    return
                wake_at(entity, lifecycle.take_turn(state, entity, mob_brain, call))
            elif entity is not None:
                wake_at(entity, _tend(state, entity))

    def _run_tick_or_roll_back(self) -> None:
        """Mobs choose in mid-tick, so a failure of their brain has changes to undo."""
        state = self.state
        if self._backup is None:
            self._backup = {key: copy(entity) for key, entity in state.entities.items()}
        if self._mob_branches_seen is not self.mob_brain._entries:
            # Mobs that fell asleep under another brain must hear of this one.
            self._mob_branches_seen = self.mob_brain._entries
            state.wake_everybody()
        tick, next_seq = state.tick, state.next_seq
        try:
            self.run_tick()
        except BaseException:
            before = Frame(tick, dict(sorted(self._backup.items())))
            self.state = State(state.stored_world, state.seed, before)
            self.state.next_seq, self.state.param_defaults = next_seq, state.param_defaults
            raise

    def _deciders(self) -> list[Adventurer]:
        """Those who are free to decide on the next tick, or have an interrupt to try, by id."""
        state, brain, tick = self.state, self.brain, self.state.tick + 1
        due = map(state.entities.get, state.scheduler.adventurers_due_next())
        deciders = [
            me for me in due if type(me) is Adventurer and not me.goals and is_free(me, tick)
        ]
        if brain._with_triggers:
            on_land = map(state.entities.get, state.adventurer_grid.spans)
            deciders += [
                me
                for me in on_land
                if type(me) is Adventurer and me.goals and interrupts_due(brain, me, tick)
            ]
            deciders.sort(key=lambda me: me.id)
        return deciders

    def _collect(self) -> Step:
        state, backup = self.state, self._backup
        if backup is not None:
            for key in state.changed:
                if entity := state.entities.get(key):
                    backup[key] = copy(entity)
                else:
                    backup.pop(key, None)
        step = Step(state.tick, state.events, state.changed)
        state.events, state.changed = [], set()
        return step


def _survey(land: Land) -> None:
    """Have the land work out now what it does on first use, so that no tick has to wait for it."""
    for table in ("sight", "zone_numbers", "ports"):
        getattr(land, table)
    for surface in (land.ground, land.sea) if land.berths else (land.ground,):
        surface.boxes  # noqa: B018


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
