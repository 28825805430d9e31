"""What a later release may add without a new version. Today's reader passes over all of it."""

from msgspec import msgpack

from mmos_tui.history.format import records
from mmos_tui.history.format.packing import Packer, Unpacker
from mmos_tui.history.format.schema import RecordType, SavedView
from mmos_tui.history.journal import Journal
from tests.history.rig import marks_in, records_in, yard


def extended(value):
    return value | {"added": [1, "x"]} if isinstance(value, dict) else [*value, "added"]


def later_entities(entities):
    decoded = {key: msgpack.decode(packed) for key, packed in entities.items()}
    return {key: msgpack.encode(entity and extended(entity)) for key, entity in decoded.items()}


def later_file(path):
    found, streams = [records.PREAMBLE], {}

    def repacked(stream, part, change):
        unpacker, packer = streams[stream]
        return packer.pack(change(msgpack.decode(unpacker.unpack(part))))

    def later_events(chunk_events):
        events, names = chunk_events
        return [[{"kind": "duel", "tick": 0, "seq": 0}, *map(extended, events)], names, "added"]

    def later_changes(changes):
        return [[tick, later_entities(entities)] for tick, entities in changes]

    for record in records_in(path):
        head, parts = msgpack.decode(record.contents().head), record.contents().parts
        if record.type == RecordType.KEYFRAME:
            streams = {name: (Unpacker(), Packer()) for name in ("events", "states")}
            parts = [repacked("states", parts[0], later_entities)]
        elif record.type == RecordType.CHUNK:
            head[5].append([head[3], 1, 99])  # a new kind of mark
            parts = [
                repacked("events", parts[0], later_events),
                repacked("states", parts[1], later_changes),
            ]
        body = msgpack.encode([extended(head), [*parts, Packer().pack("added")], "added"])
        found += [records.wrap(record.type, body), records.wrap(200, b"\xc1 not even msgpack")]
    return b"".join(found)


def test_new_records_fields_parts_marks_and_kinds_of_event(rig, tmp_path):
    rig.run(50, flush_every=7).fork(25).command().run(9).recorder.note_view(SavedView(2, 26))
    (tmp_path / "later.mmos").write_bytes(later_file(rig.flush().path))
    journal = Journal.open(tmp_path / "later.mmos")
    assert (journal.warning, journal.view, journal.world.spec) == (
        None,
        SavedView(2, 26),
        yard().spec,
    )
    for timeline in (1, 2):
        rig.check(journal.timeline(timeline))
        assert journal.timeline(timeline).marks(1) == marks_in(rig.events[timeline], 1)
