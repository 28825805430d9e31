"""The go_home plan."""

from mmos_tui.sim.mobs.plan import FightTick, MobPlan


class GoHome(MobPlan, frozen=True):
    """End the fight and walk home to heal, as at the end of the leash."""

    name = "go_home"

    def carry_out(self, fight: FightTick) -> int:
        fight.ending = "went_home"
        return fight.state.tick + 1
