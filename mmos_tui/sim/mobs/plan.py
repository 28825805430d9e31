"""What every mob plan defines. The plans themselves are the files in `plans/`."""

from __future__ import annotations

from typing import ClassVar

from msgspec import Struct

from mmos_tui.model.entities import Adventurer, Mob
from mmos_tui.model.motion import TOLERANCE, Point, distance
from mmos_tui.sim.combat import swing
from mmos_tui.sim.state import State
from mmos_tui.world.spec import MobSpec

PLAN_TYPES: dict[str, type[MobPlan]] = {}


class FightTick:
    """One tick of one mob's fight: where the two stand, and what the mob's plan did about it."""

    def __init__(
        self, state: State, mob: Mob, species: MobSpec, target: Adventurer, here: Point
    ) -> None:
        self.state, self.mob, self.species, self.target = state, mob, species, target
        self.here = here
        self.there = there = target.walk.at(state.tick)  # adventurers have already moved
        self.gap = gap = distance(here, there)
        self.is_engaged = engaged = mob.plan is not None and PLAN_TYPES[mob.plan].engages
        self.reach = reach = species.reach * state.rules.engaged_reach if engaged else species.reach
        self.can_hit = gap <= reach + TOLERANCE and state.land.sight.clear(here, there)
        # A plan sets these, and the planner then charges the budgets or ends the fight.
        self.kited = self.fled = False
        self.is_lost = False  # it has no path to where it wants to go
        self.ending: str | None = None  # the reason code with which the fight ends

    def stand(self) -> None:
        self.state.halt(self.mob, self.here)

    def fire(self) -> None:
        """Attack, if the target is in reach and the attack is ready."""
        if self.can_hit and self.state.tick >= self.mob.next_swing:
            swing(self.state, self.mob, self.target, self.species.attack_speed)


class MobPlan(Struct, frozen=True, kw_only=True):
    """What a mob does for one tick of a fight. The methods of `MobTurn` make them.

    Defining a subclass registers it under its `name`, which is what events and frames store.
    """

    name: ClassVar[str]
    engages: ClassVar[bool] = False  # whether `engaged_reach` applies on the next tick

    target: int | None = None  # another adventurer to fight from now on

    def __init_subclass__(cls) -> None:
        PLAN_TYPES[cls.name] = cls

    def carry_out(self, fight: FightTick) -> int:
        """Do this tick's work. Returns the first tick on which anything may need doing again."""
        raise NotImplementedError

    @staticmethod
    def abandon(fight: FightTick) -> None:
        """Tidy up, when another plan takes over."""
