"""The attack plan."""

from mmos_tui.model.motion import distance
from mmos_tui.sim.chase import is_moving, pursue
from mmos_tui.sim.mobs.plan import FightTick, MobPlan


class Attack(MobPlan, frozen=True):
    """Stand, and fire if the target is in reach."""

    name = "attack"
    engages = True

    def carry_out(self, fight: FightTick) -> int:
        state, mob, target = fight.state, fight.mob, fight.target
        if fight.can_hit and not fight.species.kites and _is_escaping(fight):
            # A melee mob keeps up, or its plan would flicker all through a chase.
            pursue(state, mob, fight.here, fight.there)
        else:
            fight.stand()
        fight.fire()
        if fight.can_hit and target.present and not is_moving(state, target):
            return mob.next_swing
        return state.tick + 1


def _is_escaping(fight: FightTick) -> bool:
    state, target = fight.state, fight.target
    return (
        is_moving(state, target)
        and distance(fight.here, target.walk.at(state.tick + 1)) > fight.species.reach
    )
