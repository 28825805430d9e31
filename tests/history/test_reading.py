import gc
import tracemalloc

import pytest

from mmos_tui.history import recorder
from mmos_tui.history.format import blocks
from mmos_tui.history.format.schema import Bookmark, Mark, SavedBreakpoint, SavedView, StoredBrain
from mmos_tui.history.format.segment import Segment
from mmos_tui.history.journal import Journal
from mmos_tui.model.errors import InputError
from mmos_tui.model.events import Death, IntentEnd, KitePhase, LevelUp
from mmos_tui.model.step import Step
from tests.history.rig import SEED, Rig, records_in, yard


def test_a_recording_needs_nothing_else(rig):
    view = SavedView(1, 7, 2, (SavedBreakpoint("hp < 3", 2, hits=4),), (Bookmark("here ✓", 5, 1),))
    brain = StoredBrain("abc", "brain.py", "raise SystemExit")
    rig.run(30).recorder.note_brain(brain)
    rig.recorder.note_view(SavedView(1, 3))
    rig.recorder.note_view(view)
    journal = rig.reopen()
    assert (journal.world.spec, journal.world.source) == (yard().spec, yard().source)
    assert (journal.seed, journal.header.world) == (SEED, "Yard")
    assert (journal.view, journal.brains) == (view, {"abc": brain})


def test_the_timeline_last_looked_at_is_the_active_one(rig):
    rig.run(5).recorder.note_view(SavedView(1))
    assert rig.fork(2).reopen().timeline().id == 2
    rig.recorder.note_view(SavedView(1))
    assert rig.reopen().timeline().id == rig.journal.timeline().id == 1


def test_asking_for_what_is_not_there_says_what_is(rig):
    with pytest.raises(InputError, match=r"no frame at 00:09.9. It holds 00:00.0 to 00:03.0\."):
        rig.run(30).timeline.frame(99)
    with pytest.raises(InputError, match=r"no timeline 4\. The only one is 1\."):
        rig.journal.timeline(4)
    with pytest.raises(InputError, match=r"no timeline 4\. There are 1, 2\."):
        rig.fork(3).journal.timeline(4)


def test_a_command_in_the_parent_does_not_reach_a_fork_of_the_same_tick(rig):
    rig.run(10).fork(10).command("set 1 hp 1").switch(1).command("set 1 hp 2")
    journal = rig.reopen()
    for timeline, text in [(1, "set 1 hp 2"), (2, "set 1 hp 1")]:
        assert [e.text for e in journal.timeline(timeline).events(kinds={"command"})] == [text]


def test_pages_cover_every_tick_even_where_nothing_matches(rig):
    timeline = rig.run(50, flush_every=10).reopen().timeline()
    pages = list(timeline.pages(5, 44, kinds={"auction"}))
    assert [page[:2] for page in pages] == [(5, 10), (11, 20), (21, 30), (31, 40), (41, 44)]
    assert list(timeline.pages(5, 44, kinds={"auction"}, backwards=True)) == pages[::-1]


def test_a_search_decodes_only_the_chunks_that_can_match(rig, monkeypatch):
    timeline = rig.run(33, 5).command("set 2 hp 9").run(40, 5).reopen().timeline()
    decoded, decode = [], blocks.decode_events
    monkeypatch.setattr(blocks, "decode_events", lambda *a: decoded.append(1) or decode(*a))
    assert list(timeline.events(kinds={"command"}, actor=1)) == []
    assert [event.tick for event in timeline.events(kinds={"command"})] == [33]
    assert len(decoded) == 1


def test_a_page_names_an_actor_that_has_just_gone(rig):
    name = rig.run(5).flush().engine.frame.actor(1).name
    rig.command("remove 1").fork(5)
    for timeline in rig.reopen().timelines:
        assert timeline.frame(5).actor(1) is None
        assert list(timeline.pages(5, 5))[-1].names[1] == name


def test_each_kind_of_mark(rig):
    happened = [
        Death(1, 2),
        LevelUp(1, 2),
        IntentEnd(1, "kill", "attack", "timeout", 1.0),
        IntentEnd(1, "kill", "attack", "done", 1.0),
        KitePhase(1, "exhausted", 0.0),
        KitePhase(1, "start", 2.0),
        Death(2, 1),
    ]
    for tick, event in enumerate(happened, 1):
        event.tick, event.seq = tick, 0
        rig.recorder.append(Step(tick, [event], set()), rig.engine.frame)
    expected = [(1, Mark.DEATH), (2, Mark.LEVEL_UP), (3, Mark.TIMEOUT), (5, Mark.EXHAUSTED)]
    assert rig.timeline.marks(1) == rig.reopen().timeline().marks(1) == expected


def test_a_busy_world_is_packed_in_more_pieces(tmp_path, monkeypatch):
    monkeypatch.setattr(recorder, "KEYFRAME_TICKS", 1000)
    monkeypatch.setattr(recorder, "_CHUNK_BYTES", 1000)
    monkeypatch.setattr(recorder, "_MOST_BLOCK_BYTES", 5000)
    rig = Rig(tmp_path / "busy.mmos")
    timeline = rig.run(80).reopen().timeline()
    assert len(timeline.blocks) > 1
    assert len(timeline.blocks[0].chunks) > 1
    rig.check(timeline)


def test_a_follower_waits_for_a_record_that_is_half_written(rig, tmp_path):
    whole = rig.run(45, flush_every=5).flush().path.read_bytes()
    start = records_in(rig.path)[2].end
    with (tmp_path / "growing.mmos").open("wb", buffering=0) as file:
        file.write(whole[:start])
        follower = Journal.open(tmp_path / "growing.mmos")
        for offset in range(start, len(whole), 7):
            file.write(whole[offset : offset + 7])
            follower.catch_up()
            assert all(flaw.is_unfinished for flaw in follower.flaws)
            timeline = follower.timeline()
            assert timeline.frame(timeline.newest) == rig.frames[1][timeline.newest]
    assert follower.warning is None
    rig.check(follower.timeline())


def test_a_second_file_gets_the_same_run(tmp_path):
    rig = Rig(also=Segment.create(tmp_path / "also.mmos"))
    rig.run(30).fork(9).command().run(30).flush()
    for timeline in (1, 2):
        rig.check(Journal.open(tmp_path / "also.mmos").timeline(timeline))


@pytest.mark.parametrize("ticks_between_reads", [1, 5])
def test_a_reader_at_the_newest_tick_unpacks_no_chunk(rig, monkeypatch, ticks_between_reads):
    rig.run(1).timeline.frame(1)
    monkeypatch.setattr(blocks, "_decode_changes", None)
    for tick in range(1 + ticks_between_reads, 17, ticks_between_reads):
        rig.run(ticks_between_reads, flush_every=1)
        assert rig.timeline.frame(tick).entities == rig.frames[1][tick].entities


def test_only_the_index_stays_in_memory(rig, monkeypatch):
    monkeypatch.setattr(recorder, "KEYFRAME_TICKS", 300)

    def held_after(ticks):
        for _ in range(ticks):
            rig.recorder.append(rig.engine.step(), rig.engine.frame)
        rig.flush()
        blocks._decoded.clear()
        gc.collect()
        own = tracemalloc.Filter(True, "*/mmos_tui/history/*")
        return sum(trace.size for trace in tracemalloc.take_snapshot().filter_traces([own]).traces)

    tracemalloc.start()
    try:
        before, stored = held_after(600), rig.path.stat().st_size
        growth = held_after(1500) - before
    finally:
        tracemalloc.stop()
    assert growth < (rig.path.stat().st_size - stored) / 3
