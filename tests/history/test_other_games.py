"""What other games do and ours does not: skip tick numbers, and begin new episodes."""

import pytest

from mmos_tui.history.excerpt import save_excerpt
from mmos_tui.history.format.schema import SavedView
from mmos_tui.history.journal import Journal
from mmos_tui.model.entities import Node, Setup
from mmos_tui.model.events import LevelUp
from mmos_tui.model.frame import Frame
from mmos_tui.model.step import Step
from mmos_tui.query.reading import each_tick

TICKS = [0, 1, 2, 5, 6, 1000, *range(10**6, 60 * 10**6, 10**6), 10**12, 10**12 + 1]


def frame_of(tick):
    return Frame(tick, {0: Setup(), 1: Node(1, tick)})


def events_of(tick):
    return [LevelUp(1, 2, tick=tick, seq=0)] if tick % 3 == 1 else []


def record(rig, ticks, flush_every=4):
    episode = rig.recorder.begin_episode(frame_of(ticks[0]), "a test")
    for count, tick in enumerate(ticks):
        rig.recorder.append(Step(tick, events_of(tick), {1}), frame_of(tick))
        if count % flush_every == 0:
            rig.flush()
    return episode


@pytest.mark.parametrize("flush_every", [1, 4, 1000])
def test_skipped_ticks_are_stepped_over(rig, flush_every):
    live = record(rig, TICKS, flush_every)

    def check(timeline):
        assert timeline.spans() == [(0, TICKS[-1])]
        assert list(timeline.ticks()) == TICKS
        assert list(timeline.ticks(3, 10**6)) == [5, 6, 1000, 10**6]
        assert list(each_tick(timeline, 0, TICKS[-1])) == [(t, events_of(t)) for t in TICKS]
        assert [timeline.nearest(tick + 1) for tick in TICKS[:-1]] == TICKS[1:]
        assert [timeline.nearest(tick - 1, backwards=True) for tick in TICKS[1:]] == TICKS[:-1]
        assert [timeline.frame(tick - 1).entities[1].site for tick in TICKS[1:]] == TICKS[:-1]

    check(live)
    check(rig.reopen().timeline(live.id))


def test_keyframes_go_by_the_ticks_that_were_reported(rig):
    dense, sparse = record(rig, range(100)), record(rig, range(0, 10**8, 10**6))
    assert len(sparse.blocks) == len(dense.blocks)


def test_an_excerpt_may_begin_and_end_on_skipped_ticks(rig, tmp_path):
    episode = record(rig, TICKS)
    save_excerpt(rig.journal, tmp_path / "part.mmos", SavedView(episode.id), 3, 2 * 10**6 + 5)
    journal = Journal.open(tmp_path / "part.mmos")
    assert journal.warning is None
    assert list(journal.timeline().ticks()) == [3, 5, 6, 1000, 10**6, 2 * 10**6]
    assert journal.timeline().newest == 2 * 10**6


def test_an_episode_shares_nothing_with_the_one_before(rig):
    rig.run(30)
    record(rig, [7, 8, 10])
    journal = rig.reopen()
    episode = journal.timeline()
    assert (episode.id, episode.parent, episode.spans()) == (2, None, [(7, 10)])
    assert [event.tick for event in episode.events()] == [7, 10]
    rig.check(journal.timeline(1))
