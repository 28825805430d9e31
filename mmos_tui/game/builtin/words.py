"""The words that the fields of the built-in game can hold, so that a misspelling is noticed."""

from collections.abc import Collection
from functools import cache
from operator import attrgetter

from msgspec import inspect

from mmos_tui.game.builtin.names import GOAL_KINDS, PLANS
from mmos_tui.game.fields import Field, FieldType
from mmos_tui.model.events import EVENT_TYPES
from mmos_tui.world.world import World

_IDS = ("actor", "target", "killer", "id")
_TYPES: dict[type, FieldType] = {
    inspect.BoolType: "switch",
    inspect.IntType: "whole",
    inspect.FloatType: "number",
    inspect.StrType: "text",
    inspect.LiteralType: "text",
    inspect.TupleType: "list",
    inspect.VarTupleType: "list",
}


def _field(name: str, hint: inspect.Type) -> Field:
    """Describe a field of an event, or of a value inside one, from its annotation."""
    if isinstance(hint, inspect.UnionType):
        hint = hint.types[0]  # the other one is None
    inner = hint.item_type if isinstance(hint, inspect.VarTupleType) else hint
    words = PLANS if name in ("plan", "previous") else getattr(hint, "values", ())
    return Field(
        name=name,
        type="id" if name in _IDS else _TYPES.get(type(hint), "table"),
        meaning="",
        get=attrgetter(name),
        words=tuple(words),
        parts=_parts(inner) if isinstance(inner, inspect.StructType) else (),
    )


def _parts(struct: inspect.StructType) -> tuple[Field, ...]:
    return tuple(_field(field.name, field.type) for field in struct.fields)


@cache
def event_fields() -> dict[str, tuple[Field, ...]]:
    """Each kind of event, with its fields. They are read from the classes in `model.events`."""
    structs = inspect.multi_type_info(list(EVENT_TYPES.values()))
    return {str(s.tag): _parts(s) for s in structs if isinstance(s, inspect.StructType)}


def words_in(world: World) -> dict[str, Collection[str]]:
    """By the name of a field, every word that it can hold or list in this world."""
    spec = world.spec
    return {
        "species": spec.mobs.keys(),
        "faction": spec.factions,
        "zone": [zone.name for zone in spec.zones],
        **dict.fromkeys(("goal", "goals"), GOAL_KINDS),
        **dict.fromkeys(("item", "bag", "weapon", "armour"), spec.items.keys()),
        **dict.fromkeys(("profession", "professions"), spec.professions.keys()),
    }
