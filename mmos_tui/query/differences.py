"""Names the first place where a run that is made again differs from its recording."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import asdict

from mmos_tui.model.as_json import Mismatch, first_mismatch, plain, plain_event, shown
from mmos_tui.model.events import AnyEvent
from mmos_tui.model.feed import MAP_EDITS_ID, MAP_ID, FeedActor
from mmos_tui.model.frame import Frame
from mmos_tui.model.words import who
from mmos_tui.query.behaviour import behaviour_of, evidence_of

K = TypeVar("K")


class Difference(Struct, frozen=True):
    """One field that is not the same in the recording and in the simulation."""

    tick: int
    actor: int | None
    name: str
    event: str | None  # the kind of the event that holds the field; None if the frame does
    field: str
    recorded: Any
    simulated: Any

    @property
    def place(self) -> str:
        holder = f" of its {self.event} event" if self.event else ""
        return f"{who(self.name, self.actor)}, field {self.field}{holder}"

    @property
    def values(self) -> list[str]:
        """What was recorded, and what it is now."""
        left_out = ("tick", "seq", "trace", "mob_trace")
        return [
            shown({k: v for k, v in value.items() if k not in left_out})
            if self.field == "event" and isinstance(value, dict)
            else shown(value)
            for value in (self.recorded, self.simulated)
        ]


class Found(NamedTuple):
    difference: Difference
    is_evidence: bool = False  # it is only in what a brain noted down, not in what happened


def in_events(frame: Frame, recorded: list[AnyEvent], simulated: list[AnyEvent]) -> Iterator[Found]:
    if recorded == simulated:
        return
    for was, now in zip_longest(recorded, simulated):
        if was == now:
            continue
        if not (was and now and (was.kind, was.actor) == (now.kind, now.actor)):
            whole = Mismatch("event", was and plain_event(was), now and plain_event(now))
            yield Found(difference_at(frame, (was or now).actor, None, whole))
            return
        # Behaviour goes first, so that a changed choice is named before its reasons.
        if found := first_mismatch(*(plain_event(behaviour_of(e)) for e in (was, now))):
            yield Found(difference_at(frame, was.actor, was.kind, found))
        elif found := first_mismatch(*(plain(evidence_of(e)) for e in (was, now))):
            yield Found(difference_at(frame, was.actor, was.kind, found), is_evidence=True)


def in_feed_frames(recorded: Frame, again: Frame) -> Iterator[Found]:
    """A feed's actors and its map. Actors are paired by the game's own ids."""
    ours, theirs = recorded.entities, again.entities
    unequal = [key for key, entity in ours.items() if entity != theirs.get(key)]
    unequal += theirs.keys() - ours.keys()
    were, are = (
        {e.key: e for e in map(entities.get, unequal) if type(e) is FeedActor}
        for entities in (ours, theirs)
    )
    for _, actor, mismatch in in_feed_actors(were, are):
        yield Found(Difference(recorded.tick, actor.id, actor.name, None, *mismatch))
    for key in were.keys() & are.keys():
        was, now = were[key], are[key]
        if found := first_mismatch(was.id, now.id, path="order of appearance"):
            yield Found(difference_at(recorded, was.id, None, found))
        elif found := first_mismatch(*(plain(evidence_of(e)) for e in (was, now))):
            yield Found(difference_at(recorded, was.id, None, found), is_evidence=True)
    for number in {MAP_ID, MAP_EDITS_ID}.intersection(unequal):
        drawn = (each.get(number) for each in (ours, theirs))
        if found := first_mismatch(*(e and plain(asdict(e)) for e in drawn), path="map"):
            yield Found(difference_at(recorded, None, None, found))


def in_feed_actors(
    ours: dict[K, FeedActor], theirs: dict[K, FeedActor]
) -> Iterator[tuple[K, FeedActor, Mismatch]]:
    """Each actor that only one side has, or whose fields differ."""
    for key, actor in (theirs | ours).items():
        if key not in ours or key not in theirs:
            yield key, actor, Mismatch("exists", key in ours, key in theirs)
        elif found := first_mismatch(actor.fields, theirs[key].fields):
            yield key, actor, found


def difference_at(frame: Frame, actor: int | None, kind: str | None, found: Mismatch) -> Difference:
    name = getattr(frame.entities.get(actor or 0), "name", "")
    return Difference(frame.tick, actor, name, kind, *found)
