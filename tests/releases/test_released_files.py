"""What users stored with an earlier release opens whole, and its runs are still the same.

Each folder here holds files that the release of that name wrote. They must never be remade.
"""

import shutil
from pathlib import Path

import pytest

from mmos_tui import open_recording
from mmos_tui.history.saved_runs import list_saved_runs, runs_folder
from mmos_tui.sources.opening import resumed_session
from tests.support.debugger import Debugger
from tests.support.headless import mmos

FIRST = Path(__file__).parent / "0.1.0"


@pytest.mark.parametrize(
    "arguments",
    [
        ["archipelago.mmos"],
        ["leash.mmos"],
        ["world.mmos"],
        ["forked.mmos", "--timeline", "1"],
        ["forked.mmos", "--timeline", "2"],
        ["brain.mmos", "--timeline", "1", "--brain", "brain.py"],
        ["brain.mmos", "--timeline", "2", "--brain", "brain.py"],
        ["saved-run/000001.mmos"],
    ],
    ids=" ".join,
)
def test_a_recording_verifies(arguments, monkeypatch):
    monkeypatch.chdir(FIRST)
    assert mmos("verify", *arguments).stdout.startswith("Verified")


def test_a_world_file_gives_the_run_that_it_gave(tmp_path):
    mmos("run", FIRST / "world.toml", "--for", "1m", "--record", tmp_path / "now.mmos")

    def happenings(path):
        with open_recording(path) as recording:
            events = [(event.tick, event.kind, event.actor) for event in recording.events()]
            return events, [(actor.x, actor.y, actor.hp) for actor in recording.frame().actors]

    assert happenings(tmp_path / "now.mmos") == happenings(FIRST / "world.mmos")


def test_a_saved_run_resumes_where_it_stopped():
    shutil.copytree(FIRST / "saved-run", runs_folder() / "20260101-000000-old")
    debugger = Debugger(resumed_session(list_saved_runs()[0]))
    assert debugger.head.tick == 250
    assert [(mark.name, mark.tick) for mark in debugger.session.bookmarks] == [("here", 400)]
    assert len(debugger.session.breakpoints.enabled) == 1
    debugger("goto 50s")
    assert debugger.head.tick == 500


def test_a_demo_script_plays(tmp_path):
    mmos("demo", FIRST / "tour.demo", tmp_path / "tour.cast")
    assert "The witch backs away." in (tmp_path / "tour.cast").read_text()
