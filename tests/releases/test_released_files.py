"""What users stored with an earlier release opens whole.

Each folder here holds files that the release of that name wrote. They must never be remade.
Its `contents.jsonl` says what that release read from each recording.
"""

import json
import shutil
import zlib
from pathlib import Path

import pytest

from mmos_tui import Simulation, load_world, open_recording
from mmos_tui.history.saved_runs import list_saved_runs, runs_folder
from mmos_tui.sources.opening import replay_session, resumed_session
from tests.support.debugger import Debugger
from tests.support.headless import json_rows, mmos

HERE = Path(__file__).parent
RELEASES = ["0.1.0", "0.2.0"]
each_release = pytest.mark.parametrize("release", RELEASES)


@pytest.mark.parametrize(
    ("release", "row"),
    [
        pytest.param(release, row, id=f"{release} {row['file']} {row['timeline']}")
        for release in RELEASES
        for row in json_rows((HERE / release / "contents.jsonl").read_text())
    ],
)
def test_a_recording_holds_what_its_release_read_from_it(release, row):
    with open_recording(HERE / release / row["file"], timeline=row["timeline"]) as recording:
        events = [(e.tick, e.kind, e.get("actor")) for e in recording.events()]
        actors = [(a.id, a.x, a.y, a.hp) for a in recording.frame().actors]
        assert recording.warning is None
        assert [recording.first_tick, recording.last_tick] == row["ticks"]
    assert len(events) == row["events"]
    assert zlib.crc32(json.dumps([events, actors]).encode()) == row["checksum"]


@each_release
def test_verify_names_the_release_and_says_to_record_again(release):
    said = mmos("verify", HERE / release / "world.mmos").stderr
    assert f"rules of mmos {release}" in said
    assert "Record it again" in said


@each_release
def test_a_world_file_gives_the_world_that_it_gave(release):
    stored = replay_session(HERE / release / "world.mmos").journal.world
    assert load_world(HERE / release / "world.toml").spec == stored.spec


@each_release
def test_a_fork_says_once_that_it_goes_on_under_todays_rules(release, tmp_path):
    user = Debugger(replay_session(HERE / release / "world.mmos", in_memory=True))
    note = f"mmos {release} recorded this run. It goes on under the rules of"
    assert note in user("goto 10s", "set 1 hp 50")
    assert note not in user("goto 20s", "timeline 1", "goto 5s", "set 1 hp 40")
    user("goto 15s", f"save {tmp_path / 'fork.mmos'}")
    verdict = mmos("verify", tmp_path / "fork.mmos").stdout
    assert "Another release's rules ran until 00:05.0" in verdict
    assert "Verified" in verdict


@each_release
def test_so_does_a_simulation_that_carries_on(release):
    with pytest.warns(UserWarning, match=f"mmos {release} recorded this run"):
        assert Simulation.from_recording(HERE / release / "world.mmos", at="10s").run("20s")


def test_a_retired_setting_that_was_changed_in_a_recording_is_dropped():
    user = Debugger(replay_session(HERE / "0.2.0/forked.mmos", in_memory=True))
    assert "rule separate_rolls true" in [event.text for event in user.events("command")]
    user(f"goto {user.head.timeline.newest}t")
    assert "separate_rolls" not in dict(user.head.frame.setup.changes)
    user("set 1 hp 50", f"goto {user.head.tick + 20}t")
    assert user.head.frame.setup.rules


@each_release
def test_a_saved_run_resumes_where_it_stopped(release):
    shutil.copytree(HERE / release / "saved-run", runs_folder() / "20260101-000000-old")
    user = Debugger(resumed_session(list_saved_runs()[0]))
    assert f"mmos {release} recorded this run" in user.said
    assert user.head.tick == 250
    assert [(mark.name, mark.tick) for mark in user.session.bookmarks] == [("here", 400)]
    assert len(user.session.breakpoints.enabled) == 1
    user("goto 50s")
    assert user.head.tick == 500
    assert "recorded this run" not in user("goto 5s", "set 1 hp 40")


@each_release
def test_a_demo_script_plays(release, tmp_path):
    mmos("demo", HERE / release / "tour.demo", tmp_path / "tour.cast")
    assert "The witch backs away." in (tmp_path / "tour.cast").read_text()
