"""What a brain sees: frozen copies of actors. Part of the public API."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NoReturn

from msgspec import Struct

from mmos_tui.model.entities import Actor, Adventurer, Drives, Mob
from mmos_tui.model.motion import Point
from mmos_tui.model.scalar import Scalar
from mmos_tui.model.ticks import to_seconds
from mmos_tui.sim.state import State


class Me(Struct, frozen=True, gc=False):
    """The adventurer that is deciding."""

    id: int
    name: str
    faction: str
    at: Point
    level: int
    xp: float
    hp: float
    max_hp: float
    damage: float
    speed: float
    reach: float
    detection: float
    rest_need: float
    rested_kills: int
    drives: Drives
    gold: int
    bag: tuple[str, ...]
    weapon: str | None
    armour: str | None
    professions: dict[str, int]  # the level of each
    island: str | None
    zone: str | None
    on_pvp_ground: bool
    session_hold: float  # seconds before it may roll to log out


class Memory(dict[str, Scalar]):
    """A read-only copy of another actor's memory. It can be hashed, as a whole view can."""

    def _refuse(self, *arguments: object, **keywords: object) -> NoReturn:
        raise TypeError("another actor's memory is read-only: write to turn.memory")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[object, ...]:
        return Memory, (dict(self),)


_NO_MEMORY = Memory()


class Seen(Struct, frozen=True, gc=False):
    """A mob, or another adventurer."""

    id: int
    name: str
    at: Point
    distance: float
    level: int
    hp: float
    max_hp: float
    damage: float
    speed: float
    target: int | None
    reachable: bool  # on foot
    claimed: bool  # another adventurer is after it
    returning: bool = False  # a mob on its way home, which cannot be hit
    species: str | None = None
    style: str | None = None
    kites: bool = False
    faction: str | None = None
    intent: str | None = None  # an adventurer's running intent, or a fighting mob's plan
    action: str | None = None  # one that it has begun, and not finished
    memory: Mapping[str, Scalar] = _NO_MEMORY


def view_of_me(state: State, me: Adventurer) -> Me:
    # Views are filled by position, since matching so many keywords would double their cost.
    tick, world = state.tick, state.world
    at = me.walk.at(tick)
    zone, held = world.zone_at(at), me.logout_after - tick - 1
    return Me(
        me.id,
        me.name,
        me.faction,
        at,
        me.level,
        me.xp,
        me.hp.at(tick),
        me.max_hp,
        me.damage,
        me.speed,
        me.reach,
        me.detection,
        me.rest_need.at(tick),
        me.rested_kills,
        me.drives,
        me.gold,
        me.bag,
        me.weapon,
        me.armour,
        {skill.profession: skill.level for skill in me.skills} if me.skills else {},
        world.island_at(at),
        zone.name if zone else None,
        zone is not None and zone.pvp,
        to_seconds(held) if held > 0 else 0.0,
    )


def views_of(
    state: State, me: Actor, here: Point, actor_ids: Iterable[int], radius: float
) -> Iterator[Seen]:
    """Those of the actors that are within `radius` of `here`, nearest first, without `me`.

    A view is built only when it is asked for, so a branch that stops early pays for no more.
    """
    found = state.within(actor_ids, here, radius)
    if not found:
        return
    found.sort()
    tick, region, watchers = state.tick, state.land.ground.region, state.watchers
    island = region(here)
    for gap, actor_id, actor, at in found:
        if actor is me:
            continue
        if type(actor) is Mob:
            species, style, faction = actor.species, actor.style, None
            intent, goal = actor.plan, actor.action
        else:
            assert type(actor) is Adventurer
            species, style, faction = None, None, actor.faction
            intent, goal = actor.intent, actor.goals[0] if actor.goals else None
        yield Seen(
            actor_id,
            actor.name,
            at,
            gap,
            actor.level,
            actor.hp.at(tick),
            actor.max_hp,
            actor.damage,
            actor.speed,
            actor.target,
            region(at) == island,
            actor_id in watchers and state.is_claimed(actor_id, me),
            actor.state == "returning",
            species,
            style,
            style is not None and style != "melee",
            faction,
            intent,
            goal.label if goal is not None and goal.kind == "act" else None,
            Memory(actor.memory) if actor.memory else _NO_MEMORY,
        )
