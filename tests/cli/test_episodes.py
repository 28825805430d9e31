import json

import pytest

from mmos_tui import open_recording
from mmos_tui.sources.opening import replay_session
from tests.support.debugger import Debugger
from tests.support.headless import mmos


@pytest.fixture
def path(tmp_path):
    """Three episodes, in which hp is 1, 9 and 9."""
    rows = [
        {"tick": tick, "id": "a", "x": 1, "y": 0, "hp": hp, "state": f"do{hp}"}
        for hp in (1, 9, 9)
        for tick in range(4)
    ]
    (tmp_path / "log.jsonl").write_text("\n".join(map(json.dumps, rows)))
    mmos("import", tmp_path / "log.jsonl", tmp_path / "log.mmos")
    return tmp_path / "log.mmos"


@pytest.mark.parametrize("command", ["state", "events", "stats", "export"])
def test_each_command_reads_the_first_episode_and_says_so(path, command):
    words = [command, path, *([path.with_suffix(".svg"), "--force"] if command == "export" else [])]
    plain, first = mmos(*words), mmos(*words, "--timeline", 1)
    assert "This is episode 1 of 3. Choose another with --timeline." in plain.stderr
    assert (plain.stdout, first.stderr) == (first.stdout, "")


def test_so_does_open_recording(path):
    with pytest.warns(UserWarning, match="episode 1 of 3"), open_recording(path) as recording:
        assert recording.frame().actors[0].hp == 1


def test_a_backward_search_crosses_episodes(path):
    user = Debugger(replay_session(path, 3))
    user("goto 3t", "watch hp")
    assert user.to_hit(backwards=True)
    assert (user.head.timeline.id, user.head.tick) == (2, 0)
    user("delete 1", "break tick == 0 and me.hp == 1")
    assert user.to_hit(backwards=True)
    assert (user.head.timeline.id, user.head.tick) == (1, 0)
