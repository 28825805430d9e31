"""The table of the fields that adventurers and mobs have. A new stat needs one row here.

A getter is given the actor's view, which has `actor`, `tick`, `world` and `target`.
"""

from collections import Counter
from dataclasses import replace
from operator import attrgetter
from typing import Any, get_args, get_type_hints

from mmos_tui.game.builtin.names import PLANS
from mmos_tui.game.fields import Field, FieldType, Getter
from mmos_tui.model.entities import DRIVES, Adventurer, Mob
from mmos_tui.model.motion import distance
from mmos_tui.model.shape import shapes_as_table

_BIG = 1_000_000


def _stored(path: str, type: FieldType, meaning: str, **more: Any) -> Field:
    """A field that is an attribute of the entity, or of a part of it, as in `kite.exhausted`."""
    return Field(path.rpartition(".")[2], type, meaning, attrgetter(f"actor.{path}"), **more)


def _ramp(path: str, meaning: str, **more: Any) -> Field:
    """A field that the entity stores as a ramp, so that it changes while the actor sleeps."""
    ramp = _stored(path, "number", meaning, **more)
    return replace(ramp, get=lambda view: ramp.get(view).at(view.tick))


def _table(name: str, meaning: str, *parts: Field, only_if: Getter | None = None) -> Field:
    def get(view: Any) -> dict[str, object] | None:
        if only_if and not only_if(view):
            return None
        return {part.name: part.get(view) for part in parts}

    return Field(name, "table", meaning, get, parts=parts, is_optional=only_if is not None)


def _state(kind: type) -> Field:
    words = get_args(get_type_hints(kind)["state"])
    return _stored("state", "text", "Whether it is in play, and how", words=words)


def _zone(view: Any) -> str | None:
    zone = view.world.zone_at(view.at)
    return zone.name if zone else None


def _worn(slot: str) -> Field:
    def describe(view: Any) -> str:
        key, world = getattr(view.actor, slot), view.world
        return f"{world.item_name(key)} +{world.spec.items[key].bonus:g}" if key else ""

    return _stored(slot, "text", f"The {slot} that it uses", group="Belongings", describe=describe)


def _bag_words(view: Any) -> str:
    counts = Counter(view.actor.bag)
    return ", ".join(f"{count} {view.world.item_name(key)}" for key, count in counts.items())


def _drive(name: str) -> Field:
    return _stored(
        f"drives.{name}",
        "number",
        f"How much it likes to {name}, from 0 to 1",
        group="Drives",
        maximum=lambda view: 1.0,
        limits=(0, 1),
    )


def _setting(name: str, meaning: str, unit: str, label: str = "") -> Field:
    get = attrgetter(f"species.{name}")
    return Field(name, "number", meaning, get, unit=unit, label=label, group="Figures")


def _shared(kind: type) -> tuple[Field, ...]:
    word = kind.__name__.lower()
    return (
        _stored("id", "id", "Its number, which no other actor has had"),
        Field("type", "text", "What it is", lambda view: word, words=(word,)),
        _stored("name", "text", "What it is called"),
        _state(kind),
        Field("x", "number", "Tiles from the west edge", lambda view: view.at[0]),
        Field("y", "number", "Tiles from the north edge", lambda view: view.at[1]),
        _ramp(
            "hp",
            "Its health",
            label="health",
            group="Bars",
            maximum=attrgetter("actor.max_hp"),
            limits=(0.001, _BIG),
            in_roster=True,
        ),
        _stored("max_hp", "number", "Its full health", limits=(0.001, _BIG)),
        _stored("level", "whole", "Its level", limits=(1, 1000), in_roster=True),
        _stored("damage", "number", "Health that a blow takes", group="Figures", limits=(0, _BIG)),
        _stored("speed", "number", "Tiles a second", group="Figures", limits=(0.001, 1000)),
        _stored("target", "id", "The actor that it is after"),
        Field(
            "distance", "number", "Tiles to its target", attrgetter("gap_to_target"), unit="tiles"
        ),
        Field(
            "island",
            "text",
            "The island that it is on",
            lambda view: view.world.island_at(view.at),
            in_roster=True,
        ),
        Field("zone", "text", "The zone that it is in", _zone),
    )


# What a user's brain leaves in an actor of either type.
_BRAIN_NOTES = (
    Field(
        "memory",
        "table",
        "What its brain has stored",
        lambda view: dict(view.actor.memory),
        group="Belongings",
    ),
    Field(
        "gauges",
        "table",
        "The value of each gauge that its brain shows",
        lambda view: {gauge.name: gauge.value for gauge in view.actor.gauges},
    ),
    Field(
        "shapes",
        "table",
        "The fields of each shape that its brain draws",
        lambda view: shapes_as_table(view.actor.shapes),
    ),
)

_ADVENTURER = (
    *_shared(Adventurer),
    _stored("faction", "text", "Its side in PvP", in_roster=True),
    _stored(
        "xp",
        "number",
        "Experience towards its next level",
        label="XP",
        group="Bars",
        maximum=lambda view: view.world.xp_needed(view.actor.level),
        limits=(0, _BIG),
    ),
    _stored("gold", "whole", "Its purse", group="Figures", limits=(0, _BIG), in_roster=True),
    _stored("intent", "text", "What it last decided to do, until that ends"),
    Field(
        "goals",
        "list",
        "The kind of each of its goals, with the running one first",
        lambda view: [goal.kind for goal in view.actor.goals],
    ),
    Field(
        "stack",
        "list",
        "The same goals in full",
        lambda view: [
            {
                "kind": goal.kind,
                "label": goal.label,
                "target": stored.target,
                "elapsed": goal.elapsed,
                "timeout": goal.timeout,
            }
            for goal, stored in zip(view.goals, view.actor.goals, strict=True)
        ],
        item_keys=("kind", "label", "target", "elapsed", "timeout"),
    ),
    _ramp(
        "rest_need",
        "How tired it is, from 0 to 1",
        label="tired",
        group="Bars",
        maximum=lambda view: 1.0,
        threshold=attrgetter("world.rules.rest_threshold"),
        limits=(0, 1),
    ),
    _ramp(
        "cooldown",
        "Seconds until it may decide again",
        unit="s",
        group="Figures",
    ),
    _table("drives", "Its personality", *map(_drive, DRIVES)),
    _stored(
        "rested_kills",
        "whole",
        "Kills that will still give extra XP after a rest",
        label="rested",
        group="Figures",
        limits=(0, _BIG),
    ),
    _stored(
        "attack_speed",
        "number",
        "Blows a second",
        label="blows",
        unit="/s",
        group="Figures",
        limits=(0.001, 1000),
    ),
    _stored("reach", "number", "Tiles that a blow reaches", group="Figures", limits=(0, 10_000)),
    _stored(
        "detection",
        "number",
        "Tiles within which it notices others",
        label="sight",
        group="Figures",
        limits=(0, 10_000),
    ),
    _worn("weapon"),
    _worn("armour"),
    Field(
        "bag",
        "list",
        "The items that it carries",
        lambda view: list(view.actor.bag),
        group="Belongings",
        describe=_bag_words,
    ),
    Field(
        "professions",
        "table",
        "Its level in each profession that it has learned",
        lambda view: {skill.profession: skill.level for skill in view.actor.skills},
        label="skills",
        group="Belongings",
    ),
    *_BRAIN_NOTES,
    _stored("fun", "number", "Rises with PvP kills, and falls with PvP deaths", group="Figures"),
    _stored("kills", "whole", "How many it has killed", group="Figures", in_roster=True),
    _stored("deaths", "whole", "How often it has died", group="Figures", in_roster=True),
    _stored("timeouts", "whole", "How many goals ran out of time", group="Figures", in_roster=True),
    _stored("decisions", "whole", "How many decisions it has made"),
)

_MOB = (
    *_shared(Mob),
    _stored("species", "text", "Its key under [mobs] in the world file"),
    _stored("style", "text", "How it fights", words=("melee", "archer", "caster")),
    _stored("plan", "text", "What it is doing in its fight", words=PLANS),
    _stored("mob_branch", "text", "The branch that chose that plan"),
    _stored("reason", "text", "Why it has that plan"),
    _table(
        "kite",
        "Its kite budget, if it is an archer or a caster",
        _ramp("kite.remaining", "Seconds for which it may still back away"),
        _ramp("kite.recovery_timer", "Seconds until a spent budget refills"),
        _stored("kite.exhausted", "switch", "Whether it is spent"),
        _stored("kite.kiting", "switch", "Whether it is draining"),
        only_if=attrgetter("actor.kite"),
    ),
    _table(
        "retreat",
        "Its retreat budget, if it can flee",
        _ramp("retreat.remaining", "Seconds for which it may still flee"),
        Field(
            "hold",
            "number",
            "Seconds until it may flee again",
            lambda view: view.actor.retreat.hold_at(view.tick),
        ),
        _stored("retreat.exhausted", "switch", "Whether it may not flee"),
        _stored("retreat.fleeing", "switch", "Whether it is draining"),
        _stored("retreat.retreats", "whole", "Retreats in this fight"),
        only_if=attrgetter("actor.retreat"),
    ),
    Field(
        "action",
        "text",
        "The action that it is performing",
        lambda view: view.actor.action.label if view.actor.action else None,
    ),
    *_BRAIN_NOTES,
    Field(
        "from_home",
        "number",
        "Tiles from its home",
        lambda view: distance(view.at, view.actor.home),
        group="Figures",
    ),
    _table(
        "settings",
        "The settings of its species that shape a fight",
        _setting("attack_speed", "Attacks a second", "/s", "attacks"),
        _setting("reach", "Tiles that its attack reaches", ""),
        _setting("comfort", "Tiles inside which it backs away", ""),
        _setting("aggro", "Tiles within which it starts a fight", "", "sight"),
        _setting("leash", "Tiles from home at which it gives up", ""),
    ),
)

ADVENTURER_FIELDS = {field.name: field for field in _ADVENTURER}
MOB_FIELDS = {field.name: field for field in _MOB}
