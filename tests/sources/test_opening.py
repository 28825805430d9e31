"""Replaying, following and resuming."""

import errno
import os

import pytest

from mmos_tui.history import recorder, saved_runs
from mmos_tui.history.format.segment import Segment
from mmos_tui.history.saved_runs import RunFolder, list_saved_runs
from mmos_tui.sources.opening import replay_session, resumed_session
from tests.support.debugger import Debugger


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "run.mmos"
    user = Debugger.on(record=Segment.create(path))
    user("goto 20", "goto 5")
    user.session.save()
    path.chmod(0o444)
    return path


def test_a_replay_stops_at_its_end_without_simulating(file):
    user = Debugger(replay_session(file))
    assert user.head.tick == 50
    user("run")
    user.session.advance(60)
    assert (user.head.tick, user.session.clock.running) == (200, False)
    user("goto 1", "goto 10m")
    assert "end of the recording" in user.said
    user("goto 1", 'break kind == "auction"')
    assert user.to_hit() is None
    assert (user.head.timeline.newest, list_saved_runs()) == (200, [])


@pytest.mark.parametrize("lines", [("goto 20", "goto 30"), ("set hp 1", "goto 30")])
def test_carrying_on_or_forking_goes_into_a_new_run(file, lines):
    before, user = file.read_bytes(), Debugger(replay_session(file))
    user(*lines)
    user.session.save()
    assert file.read_bytes() == before
    file.unlink()
    again = Debugger(resumed_session(list_saved_runs()[0]))
    assert (again.head.tick, again.events()) == (300, user.events())


def test_following_keeps_up_and_never_runs_ahead(tmp_path):
    writer = Debugger.on(record=Segment.create(tmp_path / "live.mmos"))
    writer.session.save()
    reader = Debugger(replay_session(tmp_path / "live.mmos", follow=True))
    reader("speed max", "run")
    for tick in (100, 700):
        writer(f"goto {tick}t")
        writer.session.save()
        reader.session.advance(0.3)
        reader.session.advance(0.3)
        assert reader.head.frame == writer.head.frame
    assert reader.session.clock.running
    assert (reader.session.is_busy, reader.session.seconds_to_next_tick) == (False, 0.25)


@pytest.mark.parametrize("is_alive", [True, False])
def test_resume_brings_back_the_view_and_carries_on_the_same(is_alive):
    old = Debugger.on(store=RunFolder.create())
    old("goto 20", "goto 8", "select witch", "break exhausted", "disable 1", "bookmark odd")
    old.session.save()
    if not is_alive:
        old.session.source.run.close()
    new = Debugger(resumed_session(list_saved_runs()[0]))
    assert new.session.view == old.session.view
    new("goto 40")
    old("goto 40")
    assert new.events() == old.events()
    new.session.save()
    assert len(list_saved_runs()) == 1 + is_alive


def test_the_cap_drops_the_oldest_and_says_so(monkeypatch):
    monkeypatch.setattr(saved_runs, "run_cap_bytes", lambda: 40_000)
    user = Debugger.on(store=RunFolder.create())
    user("goto 10m")
    user.session.save()
    assert user.head.timeline.oldest > 0
    assert "the oldest part was dropped" in user.said


def test_a_full_disk_pauses_the_run_and_loses_nothing(monkeypatch):
    def refuse(*arguments):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(recorder, "FLUSH_SECONDS", 0)
    user = Debugger.on(store=RunFolder.create())
    with monkeypatch.context() as full:
        full.setattr(os, "pwrite", refuse)
        for _ in range(2):
            user("run")
            user.session.advance(5)
            assert (user.head.tick, user.session.clock.running) == (50, False)
            assert "No space left on device" in user.said
    user("run")
    user.session.advance(5)
    assert list(list_saved_runs()[0].open().timeline().events()) == user.events()
    assert user.head.tick == 100


def test_a_follower_goes_with_the_writers_fork_and_notices_when_it_stops(tmp_path):
    writer = Debugger.on(record=Segment.create(tmp_path / "live.mmos"))
    writer("goto 9")
    writer.session.save()
    reader = Debugger(replay_session(tmp_path / "live.mmos", follow=True))
    reader("run")
    writer("goto 2", "drop", "goto 4")
    writer.session.save()
    reader.session.advance(0.3)
    assert (reader.head.timeline.id, reader.head.frame) == (2, writer.head.frame)
    assert reader.session.status == "following"
    for _ in range(8):
        reader.session.advance(0.3)
    assert reader.session.status == "following, idle"


def test_a_follower_has_no_breakpoints_of_the_writers_and_says_when_it_is_behind(tmp_path):
    writer = Debugger.on(record=Segment.create(tmp_path / "live.mmos"))
    writer('break kind == "hit"', "goto 5")
    writer.session.save()
    reader = Debugger(replay_session(tmp_path / "live.mmos", follow=True))
    assert list(reader.session.breakpoints) == []
    writer("goto 20")
    writer.session.save()
    reader.session.advance(0.3)
    assert reader.session.status == "00:15.0 behind"
    reader("run")
    reader.session.advance(0.3)
    assert reader.session.status == "00:14.7 behind"
    reader("speed max")
    reader.session.advance(0.3)
    assert (reader.head.tick, reader.session.status) == (200, "following")
