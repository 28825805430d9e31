import os
import random
import tracemalloc

import pytest
import zstandard
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec import msgpack

from mmos_tui.history.excerpt import save_excerpt
from mmos_tui.history.format import records
from mmos_tui.history.format.packing import MAX_UNPACKED_BYTES, Part
from mmos_tui.history.format.schema import RecordType, SavedView
from mmos_tui.history.journal import Journal
from mmos_tui.model.errors import InputError
from tests.history.rig import records_in, rewrite, yard


@pytest.fixture
def run(rig):
    """Timeline 1 runs to 45, and timeline 2 from 30 to 55."""
    rig.run(45, flush_every=9).fork(30).command().run(25, flush_every=9)
    rig.recorder.note_view(SavedView(2, 40))
    return rig.flush()


@pytest.fixture
def bad(tmp_path):
    return tmp_path / "bad.mmos"


def flipped(data, offset, bits=0xFF):
    return data[:offset] + bytes([data[offset] ^ bits]) + data[offset + 1 :]


def intact_ticks(run, journal):
    """Checks that whatever it offers is true, and counts that."""
    count = 0
    for timeline in journal.timelines:
        frames, spans = run.frames[timeline.id], timeline.spans()
        for tick in (tick for span in spans for tick in span):
            # The command in that tick may be in a record that is lost.
            assert timeline.frame(tick) in (frames[tick], run.frames[1][30] if tick == 30 else None)
        for tick in (0, 29, 30, 31, 99):
            assert timeline.block_at(timeline.nearest(tick))
            assert timeline.block_at(timeline.nearest(tick, backwards=True))
        true = iter(run.events[timeline.id])
        assert all(event in true for event in timeline.events())
        count += sum(last - first + 1 for first, last in spans)
    return count


def offsets_to_try(path):
    """Each record's prefix and its last bytes, and a sample of the rest."""
    size, found = path.stat().st_size, records_in(path)
    edges = {r.offset + step for r in found for step in (-1, 0, 1, 4, 5, 8, 9, 13, 16, 17)}
    return sorted({*range(len(records.PREAMBLE)), *edges, *range(0, size, 61)})


def test_every_prefix_is_a_recording(run, bad):
    whole, found = run.path.read_bytes(), records_in(run.path)
    first_frame = next(r.end for r in found if r.type == RecordType.KEYFRAME)
    ends, counts = {record.end for record in found}, []
    for size in [*offsets_to_try(run.path)[1:], len(whole)]:
        bad.write_bytes(whole[:size])
        if size < first_frame:
            with pytest.raises(InputError, match=r"bad.mmos is truncated"):
                Journal.open(bad)
            continue
        journal = Journal.open(bad)
        assert journal.warning is None if size in ends else "is truncated" in journal.warning
        assert journal.view is None or journal.timeline(journal.view.timeline)
        counts.append(intact_ticks(run, journal))
    assert counts == sorted(counts)
    assert (counts[0], counts[-1]) == (1, 46 + 56)


def test_a_changed_byte_anywhere_is_called_damage_and_costs_one_block_at_most(run, bad):
    whole, dice = run.path.read_bytes(), random.Random(1)
    for offset in offsets_to_try(run.path):
        bad.write_bytes(flipped(whole, offset, dice.randrange(1, 256)))
        journal = Journal.open(bad)
        assert "bad.mmos is damaged at byte" in journal.warning, offset
        # A block before the fork counts twice.
        assert intact_ticks(run, journal) >= 46 + 56 - 2 * 20, offset


@settings(max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_any_stretch_lost_zeroed_or_replaced(run, bad, data):
    whole = run.path.read_bytes()
    start, length = data.draw(st.integers(0, len(whole))), data.draw(st.integers(0, 3000))
    filling = data.draw(st.binary(max_size=40) | st.sampled_from([bytes(length), b"\xd7REC" * 9]))
    bad.write_bytes(whole[:start] + filling + whole[start + length :])
    try:
        journal = Journal.open(bad)
    except InputError as error:
        assert str(error).startswith(f"{bad} is ")
    else:
        assert intact_ticks(run, journal) > 0


@settings(max_examples=150, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_nonsense_under_a_sound_checksum_gives_no_other_error(run, bad, tmp_path, data):
    found = records_in(run.path)
    index = data.draw(st.integers(0, len(found) - 1))
    body = found[index].body
    offset = data.draw(st.integers(0, 60) | st.integers(0, len(body))) % len(body)
    found[index] = found[index]._replace(body=flipped(body, offset, data.draw(st.integers(1, 255))))
    rewrite(bad, found)
    try:
        journal = Journal.open(bad)
        for timeline in journal.timelines:
            assert timeline.frame(timeline.oldest).setup and timeline.frame(timeline.newest).setup
            list(timeline.events(actor=1)), timeline.marks(1), journal.warning
        assert journal.world.name
        save_excerpt(
            journal, tmp_path / "out.mmos", SavedView(journal.timeline().id), 5, 50, force=True
        )
    except InputError as error:
        assert str(error).isprintable()


def test_the_warning_says_where_and_what_is_intact(run, bad):
    chunk = [r for r in records_in(run.path) if r.type == RecordType.CHUNK][1]
    bad.write_bytes(flipped(run.path.read_bytes(), chunk.end - 5))
    journal = Journal.open(bad)
    assert journal.warning == (
        f"{bad} is damaged at byte {chunk.offset:,}. "
        "Intact: 00:00.0 to 00:00.9, 00:02.0 to 00:05.5."
    )
    assert (journal.timeline().nearest(15), journal.timeline().nearest(15, backwards=True)) == (
        20,
        9,
    )
    with pytest.raises(InputError, match="nothing in that range"):
        save_excerpt(journal, bad.with_name("out.mmos"), SavedView(), 12, 18)


def test_a_record_that_is_missing_whole_is_noticed(run, bad):
    found = records_in(run.path)
    rewrite(bad, found[:3] + found[4:])
    assert "is damaged at byte" in Journal.open(bad).warning


def test_events_outlive_the_world(run, bad):
    bad.write_bytes(flipped(run.path.read_bytes(), 200))
    journal = Journal.open(bad)
    assert "its world is lost" in journal.warning
    run.check(journal.timeline())
    with pytest.raises(InputError, match="damaged at byte 14, and its world is lost"):
        _ = journal.world


def test_a_damaged_preamble_loses_nothing_and_is_no_newer_version(run, bad):
    whole = run.path.read_bytes()
    spoilt = [flipped(whole, offset, 2) for offset in range(len(records.PREAMBLE))]
    for data in [*spoilt, bytes(14) + whole[14:]]:
        bad.write_bytes(data)
        journal = Journal.open(bad)
        assert "damaged at byte 0" in journal.warning
        assert (journal.world.spec, journal.timeline().spans()) == (yard().spec, [(0, 55)])


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "is empty"),
        (b"x", "is not an mmos recording"),
        (b'name = "a world file"\n' * 9, "is not an mmos recording"),
        (b"\x89PNG\r\n\x1a\n" + bytes(99), "is not an mmos recording"),
        (records.PREAMBLE + bytes(99), "is damaged at byte 14, and no frame of it is intact"),
        (
            records.preamble(records.FORMAT_VERSION + 1) + b"who knows",
            f"is from a newer mmos: its format is version {records.FORMAT_VERSION + 1}",
        ),
    ],
    ids=["empty", "one byte", "text", "picture", "no frame", "newer"],
)
def test_a_file_that_cannot_be_opened_says_why(bad, data, words):
    bad.write_bytes(data)
    with pytest.raises(InputError, match=f"bad.mmos {words}"):
        Journal.open(bad)


def test_what_is_no_file(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for name, words in [("pipe", "regular"), (".", "regular"), ("gone\x1b", "gone\ufffd: No such")]:
        with pytest.raises(InputError, match=words):
            Journal.open(tmp_path / name)


def test_a_file_that_is_overwritten_while_open(run):
    timeline = run.reopen().timeline()
    run.path.write_bytes(b"other")
    with pytest.raises(InputError, match="has changed since it was opened"):
        timeline.frame(10)


@pytest.mark.parametrize(
    ("stated", "words"),
    [(2**30, "would unpack to more than the limit of 256 MiB"), (500, "size that it states")],
)
def test_a_record_that_unpacks_to_a_gigabyte_is_refused_without_doing_so(rig, bad, stated, words):
    stream = zstandard.ZstdCompressor(1).compressobj()
    start, more = (stream.compress(bytes(2**20)) + stream.flush(1) for _ in range(2))
    found = records_in(rig.flush().path)
    body = msgpack.encode((found[2].contents().head, [Part(stated, start + more * 1023)]))
    rewrite(bad, [*found[:2], found[2]._replace(body=body)])
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=words):
            Journal.open(bad).timeline().frame(0)
        assert tracemalloc.get_traced_memory()[1] < MAX_UNPACKED_BYTES / 3
    finally:
        tracemalloc.stop()


def test_the_limit_holds_for_a_block_as_a_whole(run, monkeypatch):
    timeline, keyframe = run.reopen().timeline(1), records_in(run.path)[2].contents().parts[0]
    monkeypatch.setattr("mmos_tui.history.format.packing.MAX_UNPACKED_BYTES", keyframe.size + 1)
    assert timeline.frame(0) == run.frames[1][0]
    with pytest.raises(InputError, match="refused"):
        timeline.frame(19)
