"""What may differ between a recording from an older release and the same run today.

A later release adds fields and rewords its sentences. Neither changes what happens, so `verify`
and `diff` look past both. Everything else is behaviour, including codes such as a fight's reason.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from mmos_tui.model import entities, events, evidence

# For each earlier release, oldest first, the last field that each stored type had then.
# New fields always go at the end of a type.
LAST_FIELDS: dict[str, Mapping[type[Struct], str]] = {
    "0.1.0": {
        entities.Adventurer: "next_swing",
        entities.Drives: "trade",
        entities.Goal: "started",
        entities.Kite: "kiting",
        entities.Listing: "expires",
        entities.Mob: "next_swing",
        entities.Node: "refills_at",
        entities.Setup: "brain",
        entities.Skill: "practice",
        events.Auction: "target",
        events.CommandEvent: "actor",
        events.Death: "killer",
        events.Decision: "target",
        events.Equip: "slot",
        events.Fight: "reason",
        events.GoalDone: "target",
        events.Gold: "reason",
        events.Hit: "hp",
        events.IntentEnd: "target",
        events.Item: "reason",
        events.Kill: "pvp",
        events.KitePhase: "target",
        events.LevelUp: "level",
        events.Login: "speed",
        events.Logout: "level",
        events.Plan: "reason",
        events.Profession: "level",
        events.Rested: "kills",
        events.Revive: "place",
        events.Sail: "place",
        events.Spawn: "level",
        evidence.Candidate: "chosen",
        evidence.Check: "candidates",
    }
}

_PROSE: Mapping[type[Struct], tuple[str, ...]] = {
    entities.Goal: ("label",),
    entities.Mob: ("reason",),
    events.Decision: ("label",),
    events.IntentEnd: ("reason",),
    events.Plan: ("reason",),
    evidence.Candidate: ("rejected",),
    evidence.Check: ("reason",),
}


def older_release(one: str, other: str) -> str | None:
    """The older of the releases that made two recordings, or None if they are the same."""
    if one == other:
        return None
    return next((release for release in LAST_FIELDS if release in (one, other)), None)


def as_written_by(release: str | None, old: Any, new: Any) -> Any:
    """Return `new` with the wording of `old`, and without what was added after that release.

    Both are events, entities or parts of them. The result equals `old` unless they really differ.
    For this release, an unknown one or None, nothing is excused.
    """
    if release not in LAST_FIELDS or old == new or type(old) is not type(new):
        return new
    if isinstance(new, Struct):
        return replace(new, **_excused_fields(release, old, new))
    if isinstance(new, tuple):
        shared = (as_written_by(release, *pair) for pair in zip(old, new, strict=False))
        return (*shared, *new[len(old) :])
    return new


def _excused_fields(release: str, old: Struct, new: Struct) -> dict[str, Any]:
    added, prose = _added_fields(release, type(new)), _PROSE.get(type(new), ())
    fields = {}
    for name in new.__struct_fields__:
        was, now = getattr(old, name), getattr(new, name)
        if was == now:
            continue
        # None is no wording: it says that a candidate was not rejected.
        if name in added or (name in prose and None not in (was, now)):
            fields[name] = was
        elif isinstance(now, dict):
            # The inputs of a trace are its named fields, and a release may note more of them.
            fields[name] = {key: now[key] for key in was or () if key in now} or None
        else:
            fields[name] = as_written_by(release, was, now)
    return fields


@cache
def _added_fields(release: str, kind: type[Struct]) -> frozenset[str]:
    names, last = kind.__struct_fields__, LAST_FIELDS[release].get(kind)
    if last is None:
        return frozenset()
    # Every event has had `tick` and `seq`, which msgspec lists after a type's own fields.
    return frozenset(names[names.index(last) + 1 :]) - {"tick", "seq"}
