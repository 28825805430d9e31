"""A frame as plain values: what `mmos state` prints, and what expressions call `me` and `other`."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import asdict

from mmos_tui.model.entities import Actor, Adventurer, Goal, Kite, Mob
from mmos_tui.model.frame import Frame
from mmos_tui.model.ticks import to_seconds
from mmos_tui.world.world import World

Values = dict[str, Any]
Getter = Callable[[Any, int, World], object]


def _stored(*names: str) -> dict[str, Getter]:
    def getter(name: str) -> Getter:
        return lambda actor, tick, world: getattr(actor, name)

    return {name: getter(name) for name in names}


def _zone(actor: Actor, tick: int, world: World) -> str | None:
    zone = world.zone_at(actor.walk.at(tick))
    return zone.name if zone else None


def _goal(goal: Goal, tick: int) -> Values:
    return {
        "kind": goal.kind,
        "label": goal.label,
        "target": goal.target,
        "elapsed": None if goal.started is None else to_seconds(tick - goal.started),
        "timeout": to_seconds(goal.timeout_ticks) or None,
    }


def _kite(kite: Kite, tick: int) -> Values:
    return {
        "remaining": kite.remaining.at(tick),
        "recovery_timer": kite.recovery_timer.at(tick),
        "exhausted": kite.exhausted,
        "kiting": kite.kiting,
    }


_SHARED: dict[str, Getter] = {
    **_stored("id"),
    "type": lambda actor, tick, world: "mob" if type(actor) is Mob else "adventurer",
    **_stored("name", "state"),
    "x": lambda actor, tick, world: actor.walk.at(tick)[0],
    "y": lambda actor, tick, world: actor.walk.at(tick)[1],
    "hp": lambda actor, tick, world: actor.hp.at(tick),
    **_stored("max_hp", "level", "damage", "speed", "target"),
    "island": lambda actor, tick, world: world.island_at(actor.walk.at(tick)),
    "zone": _zone,
}
ADVENTURER_VALUES: dict[str, Getter] = {
    **_SHARED,
    **_stored("faction", "xp", "gold", "intent"),
    "goals": lambda me, tick, world: [goal.kind for goal in me.goals],
    "stack": lambda me, tick, world: [_goal(goal, tick) for goal in me.goals],
    "rest_need": lambda me, tick, world: me.rest_need.at(tick),
    "cooldown": lambda me, tick, world: me.cooldown.at(tick),
    "drives": lambda me, tick, world: asdict(me.drives),
    **_stored("rested_kills", "attack_speed", "reach", "detection", "weapon", "armour"),
    "bag": lambda me, tick, world: list(me.bag),
    "professions": lambda me, tick, world: {skill.profession: skill.level for skill in me.skills},
    "memory": lambda me, tick, world: dict(me.memory),
    **_stored("fun", "kills", "deaths", "timeouts", "decisions"),
}
MOB_VALUES: dict[str, Getter] = {
    **_SHARED,
    **_stored("species", "style", "plan", "reason"),
    "kite": lambda mob, tick, world: mob.kite and _kite(mob.kite, tick),
}


def values_for(actor: Actor) -> dict[str, Getter]:
    return ADVENTURER_VALUES if type(actor) is Adventurer else MOB_VALUES


def describe_actor(actor: Actor, tick: int, world: World) -> Values:
    values = {name: get(actor, tick, world) for name, get in values_for(actor).items()}
    if values.get("kite", True) is None:
        del values["kite"]
    return values


def describe_frame(frame: Frame, world: World) -> Values:
    actors = [describe_actor(actor, frame.tick, world) for actor in frame.actors()]
    sites = world.spec.nodes
    return {
        "tick": frame.tick,
        "actors": actors,
        "boats": [
            {"x": actor["x"], "y": actor["y"], "passenger": actor["id"]}
            for actor in actors
            if actor["state"] == "sailing"
        ],
        "nodes": [
            {
                "id": node.id,
                "profession": sites[node.site].profession,
                "level": sites[node.site].level,
                "x": sites[node.site].at[0] + 0.5,
                "y": sites[node.site].at[1] + 0.5,
                "stocked": node.refills_at is None,
            }
            for node in frame.nodes()
        ],
        "listings": [asdict(listing) for listing in frame.listings()],
        "changes": dict(frame.setup.changes),
        "brain": frame.setup.brain,
    }
