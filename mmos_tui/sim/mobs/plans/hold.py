"""The hold plan."""

from mmos_tui.sim.mobs.plan import FightTick, MobPlan


class Hold(MobPlan, frozen=True):
    """Stand, without firing."""

    name = "hold"

    def carry_out(self, fight: FightTick) -> int:
        fight.stand()
        return fight.state.tick + 1
