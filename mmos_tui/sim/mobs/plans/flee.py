"""The flee plan."""

from mmos_tui.model.motion import TOLERANCE, distance
from mmos_tui.model.ticks import TICKS_PER_SECOND, to_ticks
from mmos_tui.sim.figures import format_near
from mmos_tui.sim.mobs import retreat
from mmos_tui.sim.mobs.plan import FightTick, MobPlan
from mmos_tui.sim.mobs.stepping import step_away


class Flee(MobPlan, frozen=True):
    """Run from the target at full speed, without firing. The retreat budget pays for it."""

    name = "flee"

    def carry_out(self, fight: FightTick) -> int:
        state, mob = fight.state, fight.mob
        if mob.retreat and mob.retreat.exhausted:
            fight.stand()
        else:
            fight.fled = True
            ticks = retreat.keep_fleeing(state, mob)
            _review(fight, ticks, has_moved=step_away(fight, mob.speed))
        return state.tick + 1


def _review(fight: FightTick, ticks: int, has_moved: bool) -> None:
    """After a step of a retreat that has lasted `ticks`: turn to fight, escape, or run on."""
    state, mob, species = fight.state, fight.mob, fight.species
    assert mob.retreat is not None
    past_minimum = ticks - max(1, to_ticks(species.retreat_min))
    here = mob.walk.at(state.tick)
    gap = distance(here, fight.there)

    if retreat.is_spent(state, mob):
        retreat.turn(state, mob, "spent", f"its {species.retreat_budget:g} s of fleeing are spent")
    elif ticks >= to_ticks(species.retreat_max):
        retreat.turn(state, mob, "too_long", f"one retreat lasts {species.retreat_max:g} s at most")
    elif not has_moved:
        retreat.turn(state, mob, "blocked", "it cannot get any further away")
    elif past_minimum < 0:
        return
    elif gap > species.safe_distance:
        is_closing = gap < distance(here, fight.target.walk.at(state.tick - 1)) - TOLERANCE
        if not is_closing:
            safe = species.safe_distance
            words = f"{format_near(gap, safe)} tiles away (safe beyond {safe:g}), and not followed"
            retreat.stop(state, mob, "escape", words)
            fight.ending = "escaped"
    elif past_minimum % TICKS_PER_SECOND == 0:
        chance = round(species.turn_chance + species.turn_chance_step * mob.retreat.retreats, 9)
        if (rolled := state.roll(mob, "turn")) < chance:
            words = f"rolled {format_near(rolled, chance, decimals=2)}, needs < {chance:g}"
            retreat.turn(state, mob, "roll", words)
