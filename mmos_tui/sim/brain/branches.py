"""The built-in branches. They use the same API as a user's."""

from math import ceil

from mmos_tui.model.motion import TOLERANCE
from mmos_tui.sim.brain.calling import built_in
from mmos_tui.sim.brain.intents import Intent
from mmos_tui.sim.brain.trace_builder import MAX_CANDIDATES
from mmos_tui.sim.brain.turn import Turn
from mmos_tui.sim.brain.views import Seen
from mmos_tui.sim.figures import format_near

# Those just out of range are listed as evidence, since "why not that one?" is a common question.
_NEAR_MISS = 1.25


@built_in
def logout(turn: Turn) -> Intent | None:
    if turn.me.session_hold:
        turn.because(f"stays online for {ceil(turn.me.session_hold)} s more")
        return None
    return turn.log_out() if turn.chance("logout", turn.rules.logout_chance) else None


@built_in
def pvp(turn: Turn) -> Intent | None:
    me = turn.me
    if not me.on_pvp_ground:
        turn.because("not on PvP ground")
        return None

    if attacker := turn.attacker():
        objection = _pvp_objection(turn, attacker)
        if not objection and turn.zone_of(attacker) != me.zone:
            objection = "attacker, but in another zone"
        turn.consider(attacker, rejected=objection)
        if not objection:
            turn.because(f"retaliates against {attacker.name}")
            return turn.kill(attacker)

    enemy = None
    for seen, other in enumerate(turn.each_adventurer(me.detection * _NEAR_MISS)):
        if enemy and seen >= MAX_CANDIDATES:
            break  # a trace would not keep any more of them
        objection = _pvp_objection(turn, other) or _out_of_sight(turn, other)
        if not objection and other.level > me.level + turn.rules.pvp_level_gap:
            objection = "level too high"
        turn.consider(other, rejected=objection)
        if not (objection or enemy):
            enemy = other
    if enemy is None:
        turn.because("no enemy in sight that it may fight")
        return None
    turn.because(f"{enemy.name} is {enemy.distance:.1f} tiles away")
    return turn.kill(enemy) if turn.chance("pvp", turn.rules.pvp_chance) else None


@built_in
def combat(turn: Turn) -> Intent | None:
    me, rules = turn.me, turn.rules
    choices, rejected = [], 0
    for mob in turn.mobs(me.detection * _NEAR_MISS):
        if objection := _mob_objection(turn, mob):
            turn.consider(mob, rejected=objection)
            if objection != "out of sight":
                rejected += 1
            continue
        # Above 0, the mob's level suits this adventurer's boldness, and it seems nearer.
        appeal = rules.level_lean * (2 * me.drives.fight - 1) * (mob.level - me.level)
        tiles = turn.walking_distance(mob) or 0.0
        weighted = tiles / (1 + appeal) if appeal > 0 else tiles * (1 - appeal)
        turn.consider(mob, weight=weighted)
        choices.append((weighted, mob.id, tiles, mob))
    if not choices:
        turn.because(
            f"{rejected} in sight, but none that it may fight" if rejected else "no mob in sight"
        )
        return None

    _, _, tiles, mob = min(choices)
    rank = "the only one"
    if len(choices) > 1:
        is_nearest = all(tiles <= choice[2] for choice in choices)
        rank = f"{'nearest' if is_nearest else 'best'} of {len(choices)}"
    words = f"level {mob.level} {mob.name}, {tiles:.1f} tiles on foot: {rank}"
    work = 0.0
    for errand in turn.errands():
        if not errand.closed:
            work += errand.weight
            turn.consider(errand, weight=errand.weight)
    if not work:
        turn.because(words, fight=me.drives.fight)
        return turn.kill(mob)
    turn.because(words, fight=me.drives.fight, errands=round(work, 6))
    if not turn.chance("fight", me.drives.fight / (me.drives.fight + work)):
        return None
    return turn.kill(mob)


@built_in
def rest(turn: Turn) -> Intent | None:
    need, threshold = turn.me.rest_need, turn.rules.rest_threshold
    percent = format_near(need * 100, threshold * 100, decimals=0)
    words = f"{percent}% tired; rests above {threshold * 100:g}%"
    turn.because(words, need=round(need, 4), threshold=threshold)
    return turn.rest() if need > threshold else None


@built_in
def errand(turn: Turn) -> Intent | None:
    choices, total, errands = [], 0.0, turn.errands()
    for errand in errands:
        turn.consider(errand, None if errand.closed else errand.weight, errand.closed)
        if not errand.closed and errand.weight:
            total += errand.weight
            choices.append((total, errand))
    if not choices:
        is_any_open = any(not errand.closed for errand in errands)
        turn.because("the drive of each open errand is 0" if is_any_open else "no errand is open")
        return None
    rolled = turn.roll("errand") * total
    weights = ", ".join(f"{errand.name} {errand.weight:.2f}" for _, errand in choices)
    turn.because(f"drawn by its drives: {weights}")
    return next(errand for up_to, errand in choices if rolled < up_to).intent()


@built_in
def explore(turn: Turn) -> Intent | None:
    reason = "no dock in sight"
    for dock in turn.places("dock"):
        if turn.distance(dock) > turn.me.detection + TOLERANCE:
            turn.consider(dock, rejected="out of sight")
            break
        if ports := turn.ports(dock):
            turn.consider(dock)
            if not turn.chance("explore", turn.rules.explore_chance):
                return None
            return turn.sail(dock, ports[int(turn.roll("island") * len(ports))])
        turn.consider(dock, rejected="no sea route")
        reason = "no boat sails from the docks in sight"
    turn.because(reason)
    return None


@built_in
def wander(turn: Turn) -> Intent:
    turn.because("nothing better to do")
    return turn.wander()


def _out_of_sight(turn: Turn, other: Seen) -> str | None:
    return "out of sight" if other.distance > turn.me.detection + TOLERANCE else None


def _pvp_objection(turn: Turn, other: Seen) -> str | None:
    if other.faction == turn.me.faction:
        return "same faction"
    if not turn.on_pvp_ground(other):
        return "not on PvP ground"
    return None if other.reachable else "unreachable"


def _mob_objection(turn: Turn, mob: Seen) -> str | None:
    if objection := _out_of_sight(turn, mob):
        return objection
    if not mob.reachable:
        return "unreachable"
    if mob.returning:
        return "walking home"
    if mob.target == turn.me.id:
        return None
    if mob.claimed and not turn.rules.share_mobs:
        return "somebody else's fight"
    return "level too high" if mob.level > turn.me.level + turn.rules.mob_level_gap else None


STANDARD = (logout, pvp, combat, rest, errand, explore, wander)
