"""A fast stand-in for actor views, for searches in the built-in game.

Most conditions read only numbers and words that an actor stores, such as `me.hp` or `other.level`.
These are its *plain* fields. To read them, no frame is built, and the actor's goals, route and
belongings are not decoded.
"""

from collections.abc import Mapping
from functools import cache, lru_cache, reduce
from operator import or_
from typing import Any, get_args

from msgspec import Struct, defstruct, inspect, msgpack, structs

from mmos_tui.game.builtin.fields import ADVENTURER_FIELDS, MOB_FIELDS
from mmos_tui.game.fields import Field
from mmos_tui.history.format.blocks import states_of
from mmos_tui.history.format.packing import DECODING_ERRORS, damage, decode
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


def plain_views_on(timeline: Timeline, reader: PackedReader, names: frozenset[str]) -> ViewAt:
    """Like `views_on`, for conditions that read only those plain fields."""
    unpack = _decoder(names).decode
    block, now, block_end = None, -1, -1
    stored: Entities = {}
    views: dict[int | None, Any] = {}

    def view_at(tick: int, actor_id: Any) -> Any:
        nonlocal block, now, block_end, stored
        if tick != now:
            if block is None or not now < tick < block_end:
                block = timeline.block_of(tick)
                # An ancestor's block may run on past the fork, so it is found afresh each time.
                block_end = block.last if tick >= timeline.origin.fork_tick else tick
            now, stored = tick, reader.read(block, tick)
            views.clear()
        elif actor_id in views:
            return views[actor_id]
        try:
            actor = unpack(stored.get(actor_id, GONE))
        except DECODING_ERRORS as error:
            raise damage(error) from None
        table = None if actor is None else actor.table
        view = views[actor_id] = None if table is None else _PlainView(actor, tick, table)
        return view

    return view_at


def plain_views_near(timeline: Timeline, reader: PackedReader, names: frozenset[str]) -> ViewAt:
    """Like `plain_views_on`, for conditions that read nothing that can change.

    It takes an actor from the keyframe before or after the tick, which saves unpacking a block.
    """
    exact_view_at, decoder = plain_views_on(timeline, reader, names), _decoder(names)

    def view_at(tick: int, actor_id: Any) -> Any:
        block = timeline.block_of(tick)
        packed = states_of(block).keyframe.get(actor_id)
        if packed is None and (following := timeline.block_at(block.last)):
            packed = states_of(following).keyframe.get(actor_id)
        if packed and (actor := decode(decoder, packed)) and actor.table:
            return _PlainView(actor, tick, actor.table)
        return exact_view_at(tick, actor_id)

    return view_at


@lru_cache(16)
def _decoder(names: frozenset[str]) -> "msgpack.Decoder[Any]":
    classes = [_class_with(names, kind) for kind in get_args(Entity)]
    return msgpack.Decoder(reduce(or_, classes) | None)


def _class_with(names: frozenset[str], kind: Any) -> type:
    """A class that reads the stored form of an entity, and as little else as it can."""
    table = _TABLES.get(kind)
    stored = list(structs.fields(kind)) if table else []
    while stored and stored[-1].name not in names:
        stored.pop()  # whatever follows the last field is passed over
    fields = [
        (f.name, _Undecoded | None if _is_array(f) and f.name not in names else f.type, f.default)
        for f in stored
    ]
    options = {"array_like": True, "kw_only": True, "gc": False, "namespace": {"table": table}}
    return defstruct(kind.__name__, fields, tag=kind.__struct_config__.tag, **options)  # type: ignore[arg-type]


def _plain_in(kind: Any) -> set[str]:
    return {f.name for f in structs.fields(kind) if f.type is Ramp or not _is_array(f)}


def _is_array(field: structs.FieldInfo) -> bool:
    hint = inspect.type_info(field.type)
    arrays = (inspect.StructType, inspect.TupleType, inspect.VarTupleType)
    return any(isinstance(each, arrays) for each in getattr(hint, "types", [hint]))
