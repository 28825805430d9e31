"""A fast stand-in for actor views, for searches in the built-in game.

Most conditions read only numbers and words that an actor stores, such as `me.hp` or `other.level`.
These are its *plain* fields. To read them, no frame is built, and the actor's goals, route and
belongings are not decoded.
"""

from collections.abc import Mapping
from functools import cache, reduce
from operator import or_
from typing import Any, get_args

from msgspec import Struct, defstruct, inspect, msgpack, structs

from mmos_tui.game.builtin.fields import ADVENTURER_FIELDS, MOB_FIELDS
from mmos_tui.game.fields import Field
from mmos_tui.history.format.blocks import states_of
from mmos_tui.history.format.packing import decode
from mmos_tui.history.format.schema import GONE, Entities
from mmos_tui.history.frames import PackedReader
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.entities import Adventurer, Entity, Mob
from mmos_tui.model.motion import Ramp
from mmos_tui.query.expressions import ViewAt

_TABLES: dict[Any, Mapping[str, Field]] = {Adventurer: ADVENTURER_FIELDS, Mob: MOB_FIELDS}


class _Undecoded(Struct, array_like=True, gc=False):
    """Takes the place of any array, whose contents are passed over."""


class _PlainView(Struct, gc=False):
    """All that the getter of a plain field needs of a view."""

    actor: Any
    tick: int
    fields: Mapping[str, Field]


@cache
def plain_fields() -> frozenset[str]:
    """`type`, and each field that is a stored number or word in every actor that has it."""
    others = {name for kind, table in _TABLES.items() for name in table.keys() - _plain_in(kind)}
    return frozenset({*ADVENTURER_FIELDS, *MOB_FIELDS} - others | {"type"})


def plain_views_on(timeline: Timeline, reader: PackedReader) -> ViewAt:
    """Like `views_on`, for conditions that read only plain fields."""
    decoder, now = _decoder(), -1
    stored: Entities = {}
    views: dict[int | None, Any] = {}

    def view_at(tick: int, actor_id: Any) -> Any:
        nonlocal now, stored
        if tick != now:
            now, stored = tick, reader.read(timeline.block_of(tick), tick)
            views.clear()
        elif actor_id in views:
            return views[actor_id]
        actor = decode(decoder, stored.get(actor_id, GONE))
        view = views[actor_id] = actor and actor.table and _PlainView(actor, tick, actor.table)
        return view

    return view_at


def plain_views_near(timeline: Timeline, reader: PackedReader) -> ViewAt:
    """Like `plain_views_on`, for conditions that read nothing that can change.

    It takes an actor from the keyframe before or after the tick, which saves unpacking a block.
    """
    exact_view_at, decoder = plain_views_on(timeline, reader), _decoder()

    def view_at(tick: int, actor_id: Any) -> Any:
        block = timeline.block_of(tick)
        packed = states_of(block).keyframe.get(actor_id)
        if packed is None and (following := timeline.block_at(block.last)):
            packed = states_of(following).keyframe.get(actor_id)
        if packed and (actor := decode(decoder, packed)) and actor.table:
            return _PlainView(actor, tick, actor.table)
        return exact_view_at(tick, actor_id)

    return view_at


@cache
def _decoder() -> "msgpack.Decoder[Any]":
    return msgpack.Decoder(reduce(or_, map(_plain_class, get_args(Entity))) | None)


def _plain_class(kind: Any) -> type:
    """A class that reads the stored form of an entity, and keeps only its plain fields."""
    tag, table = kind.__struct_config__.tag, _TABLES.get(kind)
    fields = [(f.name, _decoded_as(f), f.default) for f in structs.fields(kind)] if table else []
    return defstruct(
        kind.__name__,
        fields,
        array_like=True,
        kw_only=True,
        tag=tag,
        gc=False,
        namespace={"table": table},
    )


def _plain_in(kind: Any) -> set[str]:
    return {field.name for field in structs.fields(kind) if _decoded_as(field) is field.type}


def _decoded_as(field: structs.FieldInfo) -> Any:
    """The type to decode a stored field as. An array is passed over, unless it is a ramp."""
    hint = inspect.type_info(field.type)
    arrays = (inspect.StructType, inspect.TupleType, inspect.VarTupleType)
    is_array = any(isinstance(each, arrays) for each in getattr(hint, "types", [hint]))
    return _Undecoded | None if is_array and field.type is not Ramp else field.type
