"""Makes the recordings that are kept for the present format version, and what they must read as.

    python -m tests.history.versions.make

Run it once for each new version. It replaces no file, since the old ones are the point.
"""

import json
from itertools import count
from pathlib import Path
from typing import get_args

from msgspec import Struct, inspect, structs

from mmos_tui.history import recorder
from mmos_tui.history.format.records import FORMAT_VERSION
from mmos_tui.history.format.schema import (
    Bookmark,
    SavedBreakpoint,
    SavedPin,
    SavedView,
    StoredBrain,
)
from mmos_tui.model.entities import Entity, Setup
from mmos_tui.model.events import AnyEvent
from mmos_tui.model.frame import Frame
from mmos_tui.model.step import Step
from tests.history.rig import Rig, marks_in, snapshot
from tests.support.feeds import feed_recording

FOLDER = Path(__file__).parent
# The kept files use the name that each class had when it was first stored.
FIRST_NAMES = {"TimelineOrigin": "Timeline", "SavedView": "View", "CommandEvent": "Command"}
# Two episodes of another game, which skips ticks.
FEED = [
    {"type": "hello", "name": "Kept", "tick_seconds": 0.5},
    {"tick": 3, "id": "fox", "x": -1.5, "y": 2, "hunger": 1},
    {"tick": 4, "type": "event", "kind": "sniff", "id": "fox", "smell": ["hare"]},
    {"tick": 5_000_000, "id": "fox", "hunger": 2},
    {"tick": 0, "id": "fox", "hunger": 9},
]


def named(value):
    """As plain data with every field's name, so that a field that has moved is noticed."""
    if isinstance(value, Struct):
        name = type(value).__name__
        return {"is": FIRST_NAMES.get(name, name), **named(structs.asdict(value))}
    if isinstance(value, dict):
        return {str(key): named(item) for key, item in value.items()}
    return [named(item) for item in value] if isinstance(value, list | tuple) else value


def specimen(kind, numbers):
    """A value of that type, in which no two fields are alike."""
    match kind:
        case inspect.StructType():
            return kind.cls(**{field.name: specimen(field.type, numbers) for field in kind.fields})
        case inspect.UnionType():
            return specimen(next(t for t in kind.types if t != inspect.NoneType()), numbers)
        case inspect.TupleType():
            return tuple(specimen(item, numbers) for item in kind.item_types)
        case inspect.VarTupleType():
            return (specimen(kind.item_type, numbers),)
        case inspect.DictType():
            return {specimen(kind.key_type, numbers): specimen(kind.value_type, numbers)}
        case inspect.LiteralType():
            return kind.values[-1]
    n = next(numbers)
    plain = {"IntType": n, "FloatType": n + 0.5, "StrType": f"é{n}", "BoolType": n % 2 == 0}
    plain |= {"AnyType": [n, {"key": None}], "NoneType": None}
    return plain[type(kind).__name__]


def add_specimens(rig):
    """One more tick, which no rule could make, with every type of entity and event."""
    numbers, before = count(100), rig.engine.frame
    made = [specimen(inspect.type_info(kind), numbers) for kind in get_args(Entity)]
    frame = Frame(before.tick + 1, {0 if type(e) is Setup else e.id: e for e in made})
    events = [specimen(inspect.type_info(kind), numbers) for kind in get_args(AnyEvent)]
    for seq, event in enumerate(events):
        event.tick, event.seq = frame.tick, seq
    rig.recorder.append(Step(frame.tick, events, {*before.entities, *frame.entities}), frame)
    rig.frames[rig.timeline.id].append(snapshot(frame))
    rig.events[rig.timeline.id] += events


def differences(before, after):
    changed = {key: None for key in before if key not in after}
    for key, entity in after.items():
        old = before.get(key, {})
        if fields := {k: v for k, v in entity.items() if k not in old or old[k] != v}:
            changed[key] = fields
    return changed


def expectations(rig):
    """The run's facts, and then a line for each tick of each timeline, from its fork on."""
    journal = rig.journal
    yield named(
        {
            "header": journal.header,
            "world": journal.world.spec,
            "source": journal.world.source,
            "view": journal.view,
            "brains": journal.brains,
            "timelines": [timeline.origin for timeline in journal.timelines],
        }
    )
    for timeline in journal.timelines:
        frames = [named(frame.entities) for frame in rig.frames[timeline.id]]
        for tick in range(timeline.origin.fork_tick, len(frames)):
            events = [event for event in rig.events[timeline.id] if event.tick == tick]
            actors = sorted({event.actor for event in events} - {None})
            yield {
                "timeline": timeline.id,
                "tick": tick,
                "changes": differences(frames[tick - 1] if tick else {}, frames[tick]),
                "events": named(events),
                "marks": [[a, mark] for a in actors for _, mark in marks_in(events, a)],
            }


def make():
    recorder.KEYFRAME_TICKS = 15
    rig = Rig(FOLDER / f"{FORMAT_VERSION}.mmos")
    rig.recorder.note_brain(
        StoredBrain("0123456789ab", "brain.py", "raise SystemExit('never run')")
    )
    rig.run(8, flush_every=5).command().run(16, flush_every=5)
    rig.fork(12).command("remove 2").run(8)
    add_specimens(rig.fork(14))
    breakpoints = SavedBreakpoint('kind == "death"', hits=1), SavedBreakpoint("hp", 1, True, False)
    bookmarks, pins = (Bookmark("the bug", 13, 2),), (SavedPin("hp / max_hp", 1),)
    rig.recorder.note_view(SavedView(2, 16, 1, breakpoints, bookmarks, pins))
    rig.flush()
    with rig.path.with_suffix(".jsonl").open("x") as file:
        for line in expectations(rig):
            print(json.dumps(line, separators=(",", ":")), file=file)
    feed_recording(FOLDER / f"{FORMAT_VERSION}-feed.mmos", FEED)


if __name__ == "__main__":
    make()
