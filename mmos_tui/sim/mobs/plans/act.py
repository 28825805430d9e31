"""The act plan."""

from msgspec.structs import replace

from mmos_tui.model.entities import Goal
from mmos_tui.sim.effects import apply_effects
from mmos_tui.sim.mobs.plan import FightTick, MobPlan


class Act(MobPlan, frozen=True):
    """Stand and perform an action.

    The action goes on for as long as the brain keeps choosing one of the same name. It has the
    effects that it was given last, and choosing anything else before then cancels it.
    """

    name = "act"

    action: Goal

    def carry_out(self, fight: FightTick) -> int:
        state, mob, running = fight.state, fight.mob, fight.mob.action
        fight.stand()
        is_continued = running is not None and running.label == self.action.label
        started = running.started if running and is_continued else None
        action = replace(self.action, started=started or state.tick)
        # The tick on which it starts counts, since the next one may start another.
        is_finished = state.tick + 1 - (action.started or 0) >= action.duration_ticks
        mob.action = None if is_finished else action
        if mob.action != running:
            state.changed.add(mob.id)
        if is_finished:
            apply_effects(state, mob, action)
        return state.tick + 1

    @staticmethod
    def abandon(fight: FightTick) -> None:
        fight.mob.action = None
