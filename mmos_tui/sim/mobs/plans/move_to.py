"""The move_to plan."""

from mmos_tui.model.motion import Point, Walk
from mmos_tui.sim.mobs.plan import FightTick, MobPlan


class MoveTo(MobPlan, frozen=True):
    """Walk to a point and stand there, without firing."""

    name = "move_to"

    to: Point

    def carry_out(self, fight: FightTick) -> int:
        state, mob = fight.state, fight.mob
        if mob.walk.points[-1] != self.to:
            route = state.land.ground.route(fight.here, self.to)
            if route and mob.speed:
                state.move(mob, Walk.along(route, state.tick - 1, mob.speed))
            else:
                fight.stand()
                fight.is_lost = True
        return state.tick + 1

    @staticmethod
    def abandon(fight: FightTick) -> None:
        fight.stand()
