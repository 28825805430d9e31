"""The back_away plan."""

from mmos_tui.model.motion import TOLERANCE
from mmos_tui.sim.mobs.kite import full_budget
from mmos_tui.sim.mobs.plan import FightTick, MobPlan
from mmos_tui.sim.mobs.stepping import step_away


class BackAway(MobPlan, frozen=True):
    """Kite: step away from the target. The kite budget pays for each tick on which it moves."""

    name = "back_away"
    engages = True

    fires: bool = True

    def carry_out(self, fight: FightTick) -> int:
        mob, species = fight.mob, fight.species
        if mob.kite is None:
            mob.kite = full_budget(species)  # a melee mob has none until its brain asks for this
            fight.state.changed.add(mob.id)
        if mob.kite.exhausted:
            fight.stand()
        else:
            stop_at = species.comfort if fight.gap < species.comfort - TOLERANCE else None
            fight.kited = step_away(fight, mob.speed * species.kite_speed, stop_at)
        if self.fires:
            fight.fire()
        return fight.state.tick + 1
