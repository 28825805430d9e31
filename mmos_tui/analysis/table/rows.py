"""Reads what `mmos state` says of each actor on each tick, a batch of ticks at a time."""

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain, count, islice
from operator import attrgetter
from typing import Any, NamedTuple

from msgspec import MsgspecError, defstruct, msgpack

from mmos_tui.game.description import Game
from mmos_tui.game.view import ActorView
from mmos_tui.history.format.blocks import States
from mmos_tui.history.format.packing import decode
from mmos_tui.history.format.schema import GONE, Entities
from mmos_tui.history.frames import FrameReader
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.feed import EXTENT_ID, FeedActor
from mmos_tui.model.frame import Frame
from mmos_tui.sources.feed.limits import FIELDS

# By the name of a field, its value in each state. It is None where an actor lacks the field.
Columns = dict[str, list[Any]]

_STATES, _ROWS = 2_000, 30_000  # in a batch. More would not stay in the processor's cache.
_DECODED_AT_ONCE = 250
_ACTORS = msgpack.Decoder(list[FeedActor])


class Batch(NamedTuple):
    """Some ticks' rows. A state that lasts for several ticks may be in `columns` only once."""

    ticks: dict[int, int]  # how many rows each has
    states: list[int]  # for each row, its place in the columns
    columns: Columns


def spaced(ticks: Iterable[int], step: int) -> Iterator[int]:
    """The first tick of each stretch of that length, counted from the first of all."""
    due = None
    for tick in ticks:
        if due is None or tick >= due:
            due = tick + step - (0 if due is None else (tick - due) % step)
            yield tick


def names_in(records: Iterable[dict[str, Any]]) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(records)))


def as_columns(records: list[dict[str, Any]]) -> Columns:
    return {name: [record.get(name) for record in records] for name in names_in(records)}


def batches(
    game: Game,
    timeline: Timeline,
    ticks: Iterable[int],
    fields: Collection[str] | None,
    test: Callable[[ActorView], object] | None,
) -> Iterator[Batch]:
    """The rows of the actors that pass the test, with at least those fields."""
    if game.has_open_names and not test:
        yield from _feed_batches(game, timeline, ticks)
        return
    reader, sizes, records = FrameReader(), dict[int, int](), list[dict[str, Any]]()
    for tick in ticks:
        views = list(filter(test, game.views(timeline.frame(tick, reader))))
        records += [_values(game, view, fields) for view in views]
        sizes[tick] = len(views)
        if max(len(records), len(sizes)) >= _STATES:
            yield Batch(sizes, list(range(len(records))), as_columns(records))
            sizes, records = {}, []
    yield Batch(sizes, list(range(len(records))), as_columns(records))


def _values(game: Game, view: ActorView, wanted: Collection[str] | None = None) -> dict[str, Any]:
    if game.has_open_names:
        values = view.values()
        values["id"] = values.pop("key")
        return values
    # Our own game's fields take time to work out, and most of its tables are empty.
    values = view.values() if wanted is None else {}
    values |= {name: field.get(view) for name in wanted or () if (field := view.fields.get(name))}
    return {name: value for name, value in values.items() if value != {}}


def _feed_batches(game: Game, timeline: Timeline, ticks: Iterable[int]) -> Iterator[Batch]:
    """A feed's actor stays as it was last stored, so each stored state is decoded only once."""
    columns_of = _FeedDecoder(game).columns_of
    sizes, rows, stored = dict[int, int](), list[int](), list[bytes]()
    places: dict[int, int] = {}  # of each actor's state in `stored`, in order of id
    for tick, is_whole, changed in _stored_changes(timeline, ticks):
        if is_whole:
            places = {}
        if len(stored) >= max(_STATES, 2 * len(places)) or max(len(rows), len(sizes)) >= _ROWS:
            yield Batch(sizes, rows, columns_of(stored))
            if not changed.keys() >= places.keys():  # the next batch needs the unchanged ones too
                changed = {actor: stored[place] for actor, place in places.items()} | changed
            sizes, rows, stored = {}, [], []
        for not_an_actor in range(EXTENT_ID, 1):
            changed.pop(not_an_actor, None)
        for actor in [actor for actor, packed in changed.items() if packed == GONE]:
            del changed[actor]
            places.pop(actor, None)
        before = len(places)
        places.update(zip(changed, count(len(stored))))
        # Only the newcomers, which are at the end, can have spoilt the order.
        newest = list(islice(reversed(places), len(places) - before + 1))
        if newest != sorted(newest, reverse=True):
            places = dict(sorted(places.items()))
        stored += changed.values()
        rows += places.values()
        sizes[tick] = len(places)
    yield Batch(sizes, rows, columns_of(stored))


def _stored_changes(
    timeline: Timeline, ticks: Iterable[int]
) -> Iterator[tuple[int, bool, Entities]]:
    """For each tick, whether it comes with the whole frame, and that or what has changed."""
    states, applied = None, 0
    for tick in ticks:
        block, changed = timeline.block_at(tick), {}
        assert block
        if is_whole := states is None or states.block is not block:
            states, applied = States(block), 0  # not cached, so that its memory is used again
            changed = states.keyframe.copy()
        assert states
        reached = states.count_up_to(tick)
        for entities in states.changes[applied:reached]:
            changed.update(entities)
        applied = reached
        yield tick, is_whole, changed


def _as_array(packed: list[bytes]) -> bytes:
    """Join MessagePack values into one array."""
    return b"\xdd" + len(packed).to_bytes(4) + b"".join(packed)


class _FeedDecoder:
    """Decodes many of a feed's actors at once.

    Views show which fields there are. After that they are read as structs, which is much
    faster, for as long as no actor has another field or a shape.
    """

    def __init__(self, game: Game) -> None:
        self._game = game
        self._slots: dict[str, str] = {}  # for each field, its name in the struct
        self._decoder = self._decoder_of_slots()

    def columns_of(self, stored: list[bytes]) -> Columns:
        columns: Columns = {name: [] for name in self._slots}
        keys, names = list[object](), list[object]()
        for start in range(0, len(stored), _DECODED_AT_ONCE):
            try:
                actors = self._decoder.decode(_as_array(stored[start : start + _DECODED_AT_ONCE]))
            except (MsgspecError, ValueError, RecursionError):
                return self._through_views(decode(_ACTORS, _as_array(stored)))
            sent = [actor.fields for actor in actors]
            for name, slot in self._slots.items():
                columns[name] += map(attrgetter(slot), sent)
            keys += [actor.key for actor in actors]
            names += [actor.name for actor in actors]
        if "name" in columns:
            names = [a if b is None else b for a, b in zip(names, columns["name"], strict=True)]
        return columns | {"id": keys, "name": names}

    def _through_views(self, actors: list[FeedActor]) -> Columns:
        for name in names_in(actor.fields for actor in actors):
            if name not in self._slots and '"' not in name and "\\" not in name:  # msgspec's rule
                self._slots[name] = f"field{len(self._slots)}"
        if len(self._slots) > FIELDS:  # they come and go, and most would be empty
            self._slots = {}
        self._decoder = self._decoder_of_slots()
        views = (self._game.view(Frame(0, {actor.id: actor}), actor.id) for actor in actors)
        return as_columns([_values(self._game, view) for view in views if view])

    def _decoder_of_slots(self) -> "msgpack.Decoder[Any]":
        slots = {slot: name for name, slot in self._slots.items()}
        rows = [(slot, Any, None) for slot in slots]
        sent = defstruct("Sent", rows, rename=slots, forbid_unknown_fields=True, gc=False)
        types = {"fields": sent, "shapes": tuple[()]}
        layout = [(name, types.get(name, Any), None) for name in FeedActor.__struct_fields__]
        tag = FeedActor.__struct_config__.tag
        actor = defstruct("Actor", layout, tag=tag, array_like=True, gc=False)
        return msgpack.Decoder(list[actor])  # type: ignore[valid-type]
