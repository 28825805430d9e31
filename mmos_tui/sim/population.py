"""Makes adventurers and mobs, and a world's first frame."""

from math import ceil

from mmos_tui.model.entities import DRIVES, Actor, Adventurer, Drives, Mob, Node, Setup, Skill
from mmos_tui.model.frame import Frame
from mmos_tui.model.motion import Point, Ramp, Walk, centre
from mmos_tui.model.ticks import to_ticks
from mmos_tui.model.version import RULES
from mmos_tui.sim import dice
from mmos_tui.sim.adventurers.names import name_for
from mmos_tui.sim.mobs.kite import reset_budget
from mmos_tui.sim.mobs.retreat import reset_retreat
from mmos_tui.sim.state import State
from mmos_tui.sim.stats import nominal_stats
from mmos_tui.world.spec import AdventurerSpec
from mmos_tui.world.world import World

# A crowd queues to log in, or all its first decisions would fall in one long tick.
_LOGINS_PER_TICK = 40
_LONGEST_QUEUE_TICKS = 50


def populate(world: World, seed: int, brain_digest: str | None) -> State:
    """The state at tick 0. Adventurers take the first ids, and log in from tick 1 on."""
    state = State(world, seed, Frame(0, {0: Setup(brain=brain_digest, rules=RULES)}))
    everyone = sum(party.count for party in world.spec.adventurers)
    logins_per_tick = max(_LOGINS_PER_TICK, ceil(everyone / _LONGEST_QUEUE_TICKS))
    for party in world.spec.adventurers:
        for number in range(1, party.count + 1):
            me = add_adventurer(state, party, number)
            me.until = 1 + (me.id - 1) // logins_per_tick
    for index, spawner in enumerate(world.spec.spawners):
        for _ in range(spawner.count):
            spawn_from(state, index)
    for site in range(len(world.spec.nodes)):
        state.add(Node(state.new_id(), site))
    return state


def add_adventurer(state: State, party: AdventurerSpec, number: int = 1) -> Adventurer:
    rules, factions = state.rules, state.world.spec.factions
    actor_id = state.new_id()

    def given_or_drawn(name: str, low: float, high: float, digits: int) -> float:
        given: float | None = getattr(party, name)
        drawn = dice.between(dice.roll(state.seed, actor_id, name, 0), low, high)
        return round(drawn, digits) if given is None else given

    home = _spot_near(state, actor_id, centre(party.at), party.radius)
    name = f"{party.name} {number}" if party.name and party.count > 1 else party.name
    me = Adventurer(
        id=actor_id,
        name=name or name_for(actor_id),
        faction=party.faction or (factions[(actor_id - 1) % len(factions)] if factions else ""),
        home=home,
        speed_factor=given_or_drawn(
            "speed_factor", rules.speed_factor_min, rules.speed_factor_max, 3
        ),
        drives=Drives(*(given_or_drawn(drive, 0, 1, 2) for drive in DRIVES)),
        level=min(party.level, rules.max_level),
        gold=rules.start_gold if party.gold is None else party.gold,
        skills=tuple(Skill(profession) for profession in party.professions),
        bag=tuple(sorted(party.bag)),
        rest_need=Ramp(party.rest_need),
        walk=Walk.standing(home),
        hp=Ramp(0.0),
        max_hp=0.0,
        damage=0.0,
        speed=0.0,
        attack_speed=0.0,
        reach=0.0,
        detection=0.0,
    )
    _enter(state, me)
    return me


def spawn_from(state: State, spawner_index: int) -> Mob:
    spawner = state.world.spec.spawners[spawner_index]
    actor_id, home = state.setup.next_id, centre(spawner.at)
    rolled = dice.roll(state.seed, actor_id, "level", 0)
    level = dice.whole_between(rolled, *state.world.spawn_levels(spawner))
    at = _spot_near(state, actor_id, home, spawner.radius)
    return add_mob(state, spawner.mob, level, at, spawner_index, home)


def add_mob(
    state: State, species: str, level: int, at: Point, spawner: int | None, home: Point
) -> Mob:
    mob = Mob(
        id=state.new_id(),
        species=species,
        name=state.world.mob_name(species),
        style=state.world.spec.mobs[species].style,
        spawner=spawner,
        home=home,
        level=level,
        walk=Walk.standing(at),
        hp=Ramp(0.0),
        max_hp=0.0,
        damage=0.0,
        speed=0.0,
    )
    mob.until = state.tick + to_ticks(state.roll(mob, "pause") * state.rules.stroll_pause_max)
    reset_budget(state, mob)
    reset_retreat(state, mob)
    _enter(state, mob)
    return mob


def _enter(state: State, actor: Actor) -> None:
    for name, value in nominal_stats(state.world, actor).items():
        setattr(actor, name, value)
    actor.hp = Ramp(actor.max_hp)
    state.add(actor)


def _spot_near(state: State, actor_id: int, around: Point, radius: float) -> Point:
    region = state.land.ground.region
    island, rolled = region(around), dice.roll(state.seed, actor_id, "place", 0)
    return dice.scatter(rolled, around, radius, lambda spot: region(spot) == island)
