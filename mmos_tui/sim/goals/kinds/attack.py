"""The attack goal."""

from mmos_tui.model.entities import Actor, Adventurer, Goal
from mmos_tui.model.ticks import to_ticks
from mmos_tui.sim.chase import is_moving
from mmos_tui.sim.combat import swing
from mmos_tui.sim.goals import walking
from mmos_tui.sim.goals.kind import DONE, GoalKind, Progress
from mmos_tui.sim.state import State


class Attack(GoalKind):
    """Follow an actor, and swing at it until it dies."""

    name = "attack"
    attacks = True

    def vet(self, state: State, me: Actor, goal: Goal) -> None:
        if goal.target == me.id:
            raise ValueError("an adventurer cannot attack itself")

    def timeout(self, state: State, goal: Goal) -> int:
        return to_ticks(state.rules.attack_timeout)

    def run(self, state: State, me: Adventurer, goal: Goal) -> Progress:
        progress = walking.close_on(state, me, goal, is_attack=True)
        if progress != DONE or (target := state.actor(goal.target)) is None:
            return progress
        swing(state, me, target, me.attack_speed)
        if target.state == "dead":
            return DONE
        return state.tick + 1 if is_moving(state, target) else me.next_swing

    def shortfall(self, state: State, me: Adventurer, goal: Goal) -> str:
        way = walking.way_left(state, me, goal)
        if target := state.actor(goal.target):
            return f"{way}; it has {target.hp.at(state.tick):.0f} of {target.max_hp:.0f} health"
        return way
