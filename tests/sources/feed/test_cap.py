"""Feeds that are larger than a saved run's cap."""

import random
import sys
from contextlib import closing, contextmanager

import psutil
import pytest

from mmos_tui.debug.run_until import to_breakpoint
from mmos_tui.debug.session import Session
from mmos_tui.history import recorder
from mmos_tui.history.saved_runs import RunFolder, list_saved_runs
from mmos_tui.sources.feed.control import feed_session
from mmos_tui.sources.feed.intake import Intake
from mmos_tui.sources.feed.opening import open_input
from mmos_tui.sources.feed.started_game import StartedGame
from tests.support.debugger import Debugger
from tests.support.feeds import as_bytes, take_until, wait_until

TICKS, BOOMS = 1200, [150, 600, 1100]


@pytest.fixture
def log(tmp_path, monkeypatch):
    """It is stored in about three times the cap."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    monkeypatch.setenv("MMOS_RUN_MIB", "1")
    monkeypatch.setattr(recorder, "FLUSH_SECONDS", 0)
    monkeypatch.setattr(recorder, "KEYFRAME_TICKS", 20)
    noise, lines = random.Random(0), []
    for tick in range(TICKS):
        lines.append({"tick": tick, "id": "orc", "noise": noise.randbytes(2500).hex()})
        lines += [{"type": "event", "kind": "boom", "id": "orc"}] * (tick in BOOMS)
    (tmp_path / "game.log").write_bytes(as_bytes(lines))
    return tmp_path / "game.log"


@contextmanager
def opened(source):
    intake = Intake(source, lambda: (RunFolder.create(), None))
    with closing(source):
        take_until(intake, lambda: intake.reader.tick_count)
        yield feed_session(intake)


def until(session, condition):
    """Only the session reads, since it decides when not to."""
    wait_until(condition, lambda: session.advance(0.3, 0.002))


@pytest.mark.parametrize("follow", [False, True])
def test_a_log_on_disk_loses_nothing(log, follow):
    with opened(open_input(log, follow)) as session:
        until(session, lambda: session.head.timeline.newest >= TICKS - 2)
        session.seek(TICKS - 2)
        session.save()
    [(first, last)] = list_saved_runs()[0].open().timeline().spans()
    assert first == 0 and last >= TICKS - 2


@pytest.mark.parametrize("go", [Session.run, to_breakpoint])
def test_a_live_feed_loses_only_its_oldest_part_once_breakpoints_have_seen_it(log, go):
    with opened(StartedGame(["cat", str(log)])) as session:
        timeline = session.head.timeline
        Debugger(session)('break kind == "boom"')
        until(session, lambda: session.status.startswith("game waits") and not session.is_busy)
        assert timeline.oldest == 0 and timeline.newest < TICKS / 2
        session.clock.set(speed=float("inf"))
        for boom in BOOMS:
            go(session)
            until(session, lambda: not (session.clock.running or session.task))
            assert (session.head.tick, len(timeline.spans())) == (boom, 1)
        assert timeline.oldest > BOOMS[1]


def test_the_top_line_says_when_reading_is_held_at_the_cap(log):
    with opened(StartedGame(["head", "-n", "500", str(log)])) as session:
        until(session, lambda: session.status.startswith("at cap"))
        session.run(keep_up=True)
        until(session, lambda: session.status == "ended")
        assert session.head.timeline.newest == 498


def test_a_flooding_game_waits_at_the_stated_size_and_loses_nothing(log, tmp_path):
    done = tmp_path / "done"
    code = f"print(open({str(log)!r}).read(), end='', flush=True); open({str(done)!r}, 'w')"
    with opened(StartedGame([sys.executable, "-I", "-c", code])) as session:
        wait_until(lambda: "game waits" in session.status, lambda: psutil.cpu_percent(0.01))
        assert "1 MiB" in session.source.poll(session.head, session.clock).text
        assert not done.exists()
        intake = session.source.intake
        take_until(intake, lambda: intake.is_over)
        assert "game waits" not in session.status
    assert (intake.reader.tick_count, intake.reader.problems.line_count) == (TICKS, 0)
