"""Numbers a feed's actors, and keeps each one's fields up to date."""

from collections import OrderedDict
from collections.abc import Callable
from itertools import count
from math import isfinite, nan
from typing import Any

from mmos_tui.model.as_json import same
from mmos_tui.model.entities import Entity
from mmos_tui.model.feed import FARTHEST, FeedActor, Key
from mmos_tui.model.shape import kind_of, with_shape
from mmos_tui.sources.feed import limits
from mmos_tui.sources.feed.lines import Message
from mmos_tui.sources.feed.problems import BadLine
from mmos_tui.sources.feed.shapes import (
    ActorFields,
    as_key,
    as_name,
    check_storable,
    shaped,
    stored_size,
)

# An actor that comes back gets its old id, unless this many others have left in the meantime.
_REMEMBERED_KEYS = 20_000
_REMEMBERED_FIELD_NAMES = 5_000
# A character takes up to four bytes, and an id is also stored as a name, or a state as an intent.
_MOST_STORED_PER_CHARACTER = 8
_LEFT_OUT = "The field is left out."
_SHAPED = frozenset(ActorFields.__struct_fields__)
_NEVER_PLAIN = frozenset(["name", "target", "shapes"])
_SCALARS = (int, float, str, bool)
_Identity = tuple[object, object]  # an actor's kind and name, as they were sent


class Population:
    """The actors of the frame that is being built. It changes `entities` and `changed` in place."""

    def __init__(
        self, entities: dict[int, Entity], changed: set[int], complain: Callable[[BadLine], None]
    ) -> None:
        self._entities, self._changed, self._complain = entities, changed, complain
        self.present: dict[Key, FeedActor] = {}
        self._departed: OrderedDict[Key, int] = OrderedDict()
        self._identities: dict[int, _Identity] = {}  # of the departed, by id
        self._just_left: dict[Key, FeedActor] = {}  # in this tick
        self._returned: list[tuple[FeedActor, _Identity]] = []  # likewise, with what each was
        # Those that were named as a target before they came, or were in an earlier episode.
        self._expected: OrderedDict[Key, int] = OrderedDict()
        self._ids = count(1)
        self._most_bytes = 0  # an upper bound, since measuring on each tick would be slow
        # For each type of value, the fields in which it has been found to need no checking.
        self.plain: dict[type, set[str]] = {
            kind: set() for kind in (*_SCALARS, list, dict, type(None))
        }

    def update(self, message: Message) -> FeedActor | None:
        """Apply an actor line, which has had its `type` and `tick` taken out."""
        key = message.pop("id", None)
        if type(key) is not str:
            key = required_key(key)
        if "gone" in message and message["gone"] is True:
            self.remove(key)
            return None
        actor = self.present.get(key) or self.add(key)
        fields, plain, far = actor.fields, self.plain, FARTHEST
        for name, value in message.items():
            kind = type(value)
            if name in plain[kind] and (kind is str or -far < value < far):
                fields[name] = value
            elif kind is not str or value != fields.get(name):  # a name is often sent again
                try:
                    self._set_checked(actor, name, value)
                except BadLine as bad:
                    self._complain(bad)
        if len(fields) > limits.FIELDS:
            while len(fields) > limits.FIELDS:
                fields.popitem()
            cause = f"an actor may have at most {limits.FIELDS:,} fields"
            self._complain(BadLine(cause, "The newest are left out."))
        self._changed.add(actor.id)
        return actor

    def add(self, key: Key) -> FeedActor:
        if len(self.present) >= limits.ACTORS:
            cause = f"there may be at most {limits.ACTORS:,} actors at a time"
            raise BadLine(cause, 'This one is left out. Send "gone": true when an actor leaves.')
        number = self._departed.pop(key, None) or self._expected.pop(key, None) or next(self._ids)
        actor = FeedActor(number, key, as_name(key), {})
        self.present[key] = self._entities[number] = actor
        self._changed.add(number)
        if was := self._identities.pop(number, None):
            self._returned.append((actor, was))
        return actor

    def remove(self, key: Key) -> None:
        if actor := self.present.pop(key, None):
            del self._entities[actor.id]
            self._changed.add(actor.id)
            self._just_left[key], self._identities[actor.id] = actor, _identity(actor)
            self._identities.pop(_remember(self._departed, key, actor.id), None)

    def in_this_tick(self, value: object) -> FeedActor | None:
        """The actor with that key, if it is here or has only just left."""
        key = as_key(value)
        return None if key is None else self.present.get(key) or self._just_left.get(key)

    def settle_returns(self) -> list[int]:
        """End the tick. An actor that came back with another kind or name gets a new id.

        Returns the ids that have been used again.
        """
        reused, renumbered = [actor.id for actor, _ in self._returned], dict[int | None, int]()
        for actor, was in self._returned:
            pairs = zip(was, _identity(actor), strict=True)
            is_another = any(None not in pair and not same(*pair) for pair in pairs)
            if is_another and self._entities.get(actor.id) is actor:
                del self._entities[actor.id]
                old, actor.id = actor.id, next(self._ids)
                renumbered[old] = actor.id
                self._entities[actor.id] = actor
                self._changed.add(actor.id)
        if renumbered:
            for actor in self.present.values():
                if actor.target in renumbered:
                    actor.target = renumbered[actor.target]
                    self._changed.add(actor.id)
        self._just_left, self._returned = {}, []
        return reused

    def allow_for(self, characters: int) -> None:
        """Note that the actors may have grown by what that much text says."""
        self._most_bytes += _MOST_STORED_PER_CHARACTER * characters

    def fit_to_limit(self) -> None:
        """Remove the largest actors until the rest can be stored."""
        if self._most_bytes <= limits.STATE_BYTES:
            return
        sizes = {key: stored_size(actor) for key, actor in self.present.items()}
        total = sum(sizes.values())
        for key in sorted(sizes, key=sizes.__getitem__, reverse=True):
            if total <= limits.STATE_BYTES:
                break
            cause = f"all actors together may hold at most {limits.STATE_BYTES:,} bytes"
            self._complain(BadLine(cause, f'The largest are removed, first "{as_name(key)}".'))
            self.remove(key)
            total -= sizes[key]
        self._most_bytes = total

    def id_of(self, value: object) -> int | None:
        """The id of the actor with that key, if it is here or has been in this episode."""
        if (key := as_key(value)) is None:
            return None
        actor = self.present.get(key)
        return actor.id if actor else self._departed.get(key)

    def begin_episode(self) -> None:
        """Forget every actor that has not been mentioned since the last tick ended."""
        for key in [key for key, actor in self.present.items() if actor.id not in self._changed]:
            self.remove(key)
        self._just_left, self._identities = {}, {}
        while self._departed:
            _remember(self._expected, *self._departed.popitem(last=False))
        for actor in self.present.values():
            actor.intent, actor.decided_at, actor.is_dead = None, None, False

    def _set_checked(self, actor: FeedActor, name: str, value: Any) -> None:
        if type(value) is float and not isfinite(value):
            value = nan
        if name == "shapes":
            if _is_for_drawing(actor, value):
                self._merge_shapes(actor, value)
                return
            actor.shapes = ()
        if name in _SHAPED:
            shaped({name: value}, ActorFields, _LEFT_OUT)
        check_storable(value, _LEFT_OUT)
        if name == "gone":
            if value is not False and value is not None:
                raise BadLine('"gone" must be true or false', _LEFT_OUT)
            return
        if name == "name":
            actor.name = as_name(actor.key if value is None or value == "" else value)
        elif name == "target":
            actor.target = self._id_for_target(value)
        stored_name = "game_key" if name == "key" else as_name(name)
        if value is None:
            actor.fields.pop(stored_name, None)
            return
        actor.fields[stored_name] = value
        if type(value) in _SCALARS and stored_name == name and name not in _NEVER_PLAIN:
            plain = self.plain[type(value)]
            if len(plain) < _REMEMBERED_FIELD_NAMES:
                plain.add(name)

    def _merge_shapes(self, actor: FeedActor, sent: dict[str, Any]) -> None:
        actor.fields.pop("shapes", None)
        # Removals go first, since they make room.
        for name, given in sorted(sent.items(), key=lambda item: item[1] is not None):
            try:
                actor.shapes = with_shape(actor.shapes, as_name(name), given)
            except ValueError as error:
                actor.shapes = with_shape(actor.shapes, as_name(name), None)  # it is out of date
                self._complain(BadLine(str(error), "The shape is left out."))

    def _id_for_target(self, value: object) -> int | None:
        """A target may be named before its own first line, so it is given its id ahead of time."""
        key = as_key(value)
        if key is None:
            return None
        number = self.id_of(key) or self._expected.get(key)
        if number is None:
            number = next(self._ids)
            _remember(self._expected, key, number)
        return number


def _is_for_drawing(actor: FeedActor, shapes: object) -> bool:
    """A game may also have a stat of its own that is called `shapes`."""
    if not isinstance(shapes, dict):
        return False
    kinds = [kind_of(given) for given in shapes.values() if given is not None]
    return bool(actor.shapes) or (all(kinds) if kinds else "shapes" not in actor.fields)


def required_key(value: object) -> Key:
    key = as_key(value)
    if key is not None:
        return key
    if value is None:
        raise BadLine('the line needs an "id", or a "type" that has none', "It is skipped.")
    raise BadLine('"id" must be text or a whole number of at most 64 bits', "The line is skipped.")


def _identity(actor: FeedActor) -> _Identity:
    return actor.fields.get("kind"), actor.fields.get("name")


def _remember(ids: OrderedDict[Key, int], key: Key, number: int) -> int:
    """Returns the id that had to be forgotten to make room, or else 0."""
    ids[key] = number
    return ids.popitem(last=False)[1] if len(ids) > _REMEMBERED_KEYS else 0
