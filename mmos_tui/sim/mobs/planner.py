"""A fighting mob's turn: it picks a plan, and carries it out."""

from functools import lru_cache
from math import sqrt

from mmos_tui.model.entities import Actor, Mob
from mmos_tui.model.events import Plan
from mmos_tui.model.motion import TOLERANCE, Point, Walk, distance
from mmos_tui.model.ticks import TICK_SECONDS, to_ticks
from mmos_tui.sim.chase import in_reach, is_moving, next_look, pursue
from mmos_tui.sim.combat import swing
from mmos_tui.sim.mobs.fights import end_fight
from mmos_tui.sim.mobs.kite import tick_budget
from mmos_tui.sim.state import State
from mmos_tui.sim.stats import delay_regen
from mmos_tui.world.spec import MobSpec

_DIAGONAL = sqrt(0.5)
_COMPASS = (
    *((1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)),
    *((x, y) for x in (_DIAGONAL, -_DIAGONAL) for y in (_DIAGONAL, -_DIAGONAL)),
)
# A way along the shore needs this much room, or a cornered mob would shuffle inside its tile.
_SIDESTEP_ROOM = 0.75


def fight(state: State, mob: Mob, species: MobSpec) -> int:
    """Returns the tick of its next turn."""
    tick, target = state.tick, state.actor(mob.target)
    here = mob.walk.at(tick - 1)
    if target is None or not target.present:
        return _break_off(state, mob, here, "target_gone")
    if distance(here, mob.home) > species.leash + TOLERANCE:
        return _break_off(state, mob, here, "leash")

    there = target.walk.at(tick)
    engaged = mob.plan in ("attack", "back_away")
    can_hit = in_reach(
        state, here, there, species.reach * (state.rules.engaged_reach if engaged else 1)
    )
    plan = _choose(state, mob, species, distance(here, there), can_hit)

    kiting, lost = False, False
    next_turn = tick + 1
    if plan == "back_away":
        kiting = _back_away(state, mob, species, here, there)
    elif plan == "close_in":
        lost = not _close_in(state, mob, species, here, there)
        if not lost:
            here = mob.walk.at(tick)
            gap = min(
                distance(here, there) - species.reach, species.leash - distance(here, mob.home)
            )
            next_turn = next_look(state, mob, target, there, gap)
    elif mob.kite is None and _is_escaping(state, target, here, species.reach):
        pursue(state, mob, here, there)  # or its plan would flicker all through a chase
    else:
        state.halt(mob, here)
    if _has_given_up(state, mob, lost):
        return _break_off(state, mob, here, "unreachable")
    if can_hit:
        swing(state, mob, target, species.attack_speed)
        if plan == "attack" and target.present and not is_moving(state, target):
            next_turn = mob.next_swing
    return min(next_turn, tick_budget(state, mob, kiting))


def _choose(state: State, mob: Mob, species: MobSpec, gap: float, can_hit: bool) -> str:
    """The first row that fits."""
    exhausted = mob.kite is not None and mob.kite.exhausted
    crowded = mob.kite is not None and gap < species.comfort - TOLERANCE
    if crowded and not exhausted:
        plan, why = "back_away", "inside comfort {comfort:g}: back off"
    elif can_hit and crowded:
        plan, why = "attack", "budget spent: stand and fire"
    elif can_hit:
        plan, why = "attack", "within reach {reach:g}: attack"
    elif exhausted:
        plan, why = "hold", "budget spent: hold"
    else:
        plan, why = "close_in", "beyond reach {reach:g}: close in"
    if plan == "close_in" and gap <= species.reach:
        why = "rock in the way: close in"
    reason = _worded(why, species.comfort, species.reach)
    if reason != mob.reason:
        mob.reason = reason
        state.changed.add(mob.id)
    if plan != mob.plan and mob.target is not None:
        words = f"{gap:.1f} tiles away, {reason}"
        state.emit(Plan(mob.id, plan, mob.plan, mob.target, round(gap, 3), words))
        mob.plan = plan
    return plan


@lru_cache
def _worded(why: str, comfort: float, reach: float) -> str:
    return why.format(comfort=comfort, reach=reach)


def _is_escaping(state: State, target: Actor, here: Point, reach: float) -> bool:
    return is_moving(state, target) and distance(here, target.walk.at(state.tick + 1)) > reach


def _close_in(state: State, mob: Mob, species: MobSpec, here: Point, there: Point) -> bool:
    """False if there is no way."""
    if not pursue(state, mob, here, there):
        return False
    # A kiter would only back away again from a spot that is too close and has no line of fire.
    to = mob.walk.at(state.tick)
    if mob.kite and distance(to, there) < species.comfort and not state.land.sight.clear(to, there):
        state.halt(mob, here)
        return False
    return True


def _back_away(state: State, mob: Mob, species: MobSpec, here: Point, there: Point) -> bool:
    """Step straight back, or else along the shore. False if it cannot move."""
    speed, gap = mob.speed * species.kite_speed, distance(here, there)
    away_x, away_y = here[0] - there[0], here[1] - there[1]
    clear = state.land.ground.clear

    def outward(way: Point) -> float:
        return way[0] * away_x + way[1] * away_y

    def try_step(way: Point, room: float) -> bool:
        along = outward(way)
        to_comfort = sqrt(along * along + species.comfort * species.comfort - gap * gap) - along
        step = min(speed * TICK_SECONDS, to_comfort)
        to = here[0] + way[0] * step, here[1] + way[1] * step
        ahead = here[0] + way[0] * max(step, room), here[1] + way[1] * max(step, room)
        if step <= 0 or not clear(here, ahead) or distance(to, mob.home) > species.leash:
            return False
        state.move(mob, Walk((here, to), state.tick - 1, state.tick, speed * TICK_SECONDS))
        return True

    if gap and try_step((away_x / gap, away_y / gap), 0.0):
        return True
    for way in sorted(_COMPASS, key=outward, reverse=True):
        if outward(way) >= 0 and try_step(way, _SIDESTEP_ROOM):
            return True
    state.halt(mob, here)
    return False


def _has_given_up(state: State, mob: Mob, lost: bool) -> bool:
    since = (mob.lost_since or state.tick) if lost else None
    if since != mob.lost_since:
        mob.lost_since = since
        state.changed.add(mob.id)
    return since is not None and state.tick - since >= to_ticks(state.rules.give_up_time)


def _break_off(state: State, mob: Mob, here: Point, reason: str) -> int:
    tick_budget(state, mob, kiting=False)
    end_fight(state, mob, reason)
    if reason != "target_gone":
        mob.state = "returning"
    delay_regen(state, mob, mob.hp.at(state.tick))
    state.stand(mob, here)
    return state.tick + 1
