"""The built-in branches of mobs. They use the same API as a user's.

The distance goes into a branch's inputs and not into its reason. A frame holds the winning
branch's reason, and a mob can sleep only while that stays the same.
"""

from collections.abc import Callable
from functools import lru_cache

from mmos_tui.model.motion import TOLERANCE
from mmos_tui.sim.brain.calling import Branch, built_in
from mmos_tui.sim.figures import format_near
from mmos_tui.sim.mobs.plan import MobPlan
from mmos_tui.sim.mobs.turn import MobTurn
from mmos_tui.world.spec import MobSpec


@built_in
def flee(turn: MobTurn) -> MobPlan | None:
    if off := _never_flees(turn.settings):
        turn.because(off)
        return None
    health, limit = turn.me.hp / turn.me.max_hp, turn.settings.flee_below
    percent = format_near(health * 100, limit * 100, decimals=0)
    words = f"health is {percent}% (flees at {limit * 100:g}%)"
    turn.because(words, health=round(health, 4), flee_below=limit)
    return turn.flee() if health <= limit else None


@built_in
def emergency_retreat(turn: MobTurn) -> MobPlan | None:
    if off := _never_panics(turn.settings):
        turn.because(off)
        return None
    panic = turn.settings.comfort * turn.settings.panic_fraction
    is_inside = turn.distance < panic - TOLERANCE
    words = f"{'far too close' if is_inside else 'not close enough to panic'} (under {panic:g})"
    objection = None
    if is_inside and turn.retreat.exhausted:
        objection = "its retreat budget is spent"
    elif is_inside and turn.cornered:
        objection = "it is cornered"  # it would neither move nor fire
    words = f"{words}, but {objection}" if objection else words
    turn.because(words, distance=_short(turn.distance), panic=_short(panic))
    return turn.back_away(fire=False) if is_inside and not objection else None


@built_in
def back_away(turn: MobTurn) -> MobPlan | None:
    if off := _never_kites(turn.settings):
        turn.because(off)
        return None
    comfort = turn.settings.comfort
    is_inside = turn.distance < comfort - TOLERANCE
    turn.because(
        _comfort_words(is_inside, comfort), distance=_short(turn.distance), comfort=comfort
    )
    return turn.back_away() if is_inside else None


@built_in
def attack(turn: MobTurn) -> MobPlan | None:
    is_crowded = turn.in_reach and turn.distance < turn.settings.comfort - TOLERANCE
    if is_crowded and turn.kite.exhausted:
        words = "too close, but its kite budget is spent"
    else:
        words = _range_words(turn)
    turn.because(words, distance=_short(turn.distance), reach=_short(turn.reach))
    return turn.attack() if turn.in_reach else None


@built_in
def hold(turn: MobTurn) -> MobPlan | None:
    if turn.kite.exhausted:
        turn.because("its kite budget is spent")
        return turn.hold()
    turn.because("its kite budget is not spent")
    return None


@built_in
def close_in(turn: MobTurn) -> MobPlan:
    turn.because("nothing else applies" if turn.in_reach else _range_words(turn))
    return turn.close_in()


def _short(tiles: float) -> float:
    """To three decimals, several times faster than `round`."""
    return int(tiles * 1000 + 0.5) / 1000


def _range_words(turn: MobTurn) -> str:
    if turn.in_reach:
        return _reach_words("within", turn.reach)
    if turn.distance > turn.reach + TOLERANCE:
        return _reach_words("beyond", turn.reach)
    return "rock blocks its shot"


@lru_cache
def _reach_words(side: str, reach: float) -> str:
    return f"{side} reach {reach:g}"


@lru_cache
def _comfort_words(is_inside: bool, comfort: float) -> str:
    return f"{'too close' if is_inside else 'far enough'} (comfort {comfort:g})"


def _never_flees(species: MobSpec) -> str | None:
    return None if species.flee_below else "its flee_below is 0, so it never flees"


def _never_kites(species: MobSpec) -> str | None:
    return None if species.kites else "it is a melee mob, which does not kite"


def _never_panics(species: MobSpec) -> str | None:
    if not species.panic_fraction:
        return "its panic_fraction is 0, so it never panics"
    return _never_kites(species)


STANDARD = (flee, emergency_retreat, back_away, attack, hold, close_in)

# For the branches that a type's settings can switch off: why it is off, or None if it is on.
# A branch that is off is left out of traces.
SWITCHES: dict[Branch, Callable[[MobSpec], str | None]] = {
    flee: _never_flees,
    emergency_retreat: _never_panics,
    back_away: _never_kites,
}
