"""The close_in plan."""

from mmos_tui.model.motion import distance
from mmos_tui.sim.chase import next_look, pursue
from mmos_tui.sim.mobs.plan import FightTick, MobPlan


class CloseIn(MobPlan, frozen=True):
    """Walk towards the target, without firing."""

    name = "close_in"

    def carry_out(self, fight: FightTick) -> int:
        state, mob, species, there = fight.state, fight.mob, fight.species, fight.there
        if pursue(state, mob, fight.here, there):
            to = mob.walk.at(state.tick)
            gap = distance(to, there)
            # A kiter would only back away again from a spot that is too close and has no shot.
            if not (species.kites and gap < species.comfort) or state.land.sight.clear(to, there):
                room = min(gap - species.reach, species.leash - distance(to, mob.home))
                return next_look(state, mob, fight.target, there, room)
            fight.stand()
        fight.is_lost = True
        return state.tick + 1
