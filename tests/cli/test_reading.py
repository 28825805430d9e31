"""The commands that read a recording."""

import json
import shlex

import pytest

from tests.support.feeds import feed_recording, utility
from tests.support.headless import DOCS, Tape, brain_file, brain_of, json_rows, mmos, mmos_json
from tests.support.pty import MMOS, Terminal

WAITS = 'brain.add(lambda turn: Intent("wait\\x1b", [idle(1)]), name="wait")'


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    """a.mmos has two timelines. In the second, the fighter is given gold at tick 100."""
    monkeypatch.chdir(tmp_path)
    Tape(path=tmp_path / "a.mmos").run(1000).fork(100, "set 1 gold 77").run(300)
    return tmp_path


def events(*flags):
    return json_rows(mmos("events", "a.mmos", *flags).stdout)


def test_where_and_a_range_select_from_all_the_events():
    everything = events()
    hits = [e for e in everything if e["kind"] == "hit" and e["target"] == 1]
    assert events("--where", "kind == 'hit' and other.type == 'adventurer'") == hits != []
    first, last = hits[1]["tick"], hits[-2]["tick"]
    within = [e for e in everything if first <= e["tick"] <= last]
    assert events("--from", f"{first}t", "--to", f"{last}t") == within


def test_the_timeline_is_the_last_active_unless_named():
    def gold(*flags):
        return json.loads(mmos("state", "a.mmos", "--at", "10", *flags).stdout)["actors"][0]["gold"]

    assert gold() == 77 != gold("--timeline", 1)
    assert json.loads(mmos("state", "a.mmos").stdout)["tick"] == 400
    assert events("--where", "kind == 'command'", "--timeline", 1) == []
    assert "There is no timeline 3" in mmos("check", "a.mmos", "--timeline", 3).stderr


def test_a_time_that_is_not_held_says_what_is():
    result = mmos("state", "a.mmos", "--at", "1h")
    assert result.exit_code == 2 and "It holds 00:00.0 to 00:40.0" in result.stderr


@pytest.mark.parametrize("command", ["events", "state", "check", "verify"])
def test_what_is_intact_of_a_damaged_file_is_read_with_a_warning(here, command):
    Tape(path=here / "b.mmos").run(1500)
    whole = (here / "b.mmos").read_bytes()
    middle = len(whole) * 6 // 10
    (here / "b.mmos").write_bytes(whole[:middle] + bytes(20) + whole[middle + 20 :])
    result = mmos(command, "b.mmos")
    assert result.exit_code == 0 and result.stdout
    assert result.stderr.startswith("b.mmos is damaged")


def test_diff_of_a_file_with_itself_and_of_its_two_timelines():
    assert mmos("diff", "a.mmos", "a.mmos").exit_code == 0
    result = mmos("diff", "a.mmos", "a.mmos", "--timeline", 1, "--timeline", 2)
    assert result.exit_code == 1
    assert ":set 1 gold 77" in result.stdout
    assert result.stdout.endswith("mmos replay a.mmos --timeline 2 --at 100t --select 1\n")


def test_diff_names_the_settings_that_differ():
    mmos("run", "duel", "--for", "1m", "--rule", "mobs.witch.kite_budget=0", "--record", "b.mmos")
    found = mmos_json("diff", "a.mmos", "b.mmos", "--timeline", 1)
    assert found["setup"] == {"mobs.witch.kite_budget": [2.5, 0]}
    assert found["event"]["tick"] <= found["decision"]["tick"]


def test_verify_passes_a_recording_and_fails_a_changed_brain():
    assert mmos("verify", "a.mmos").stdout.startswith("Verified 400 ticks")
    result = mmos("verify", "a.mmos", "--brain", DOCS / "examples/avoid_kiters.py")
    assert result.exit_code == 1
    assert "(tick 2): Maren Holt #1, field branch of its decision event" in result.stdout


def test_verify_lets_evidence_differ_only_when_asked(here):
    words = ["verify", "a.mmos", "--brain", brain_file(here, "brain.add(lambda turn: print(1))")]
    assert mmos(*words).exit_code == 1
    assert mmos_json(*words)["difference"]["field"] == "trace[0].branch"
    assert mmos(*words, "--ignore-evidence").exit_code == 0


def test_verify_says_when_the_recorded_brain_is_not_deterministic(here):
    body = "import random\nbrain.add(lambda turn: Intent(str(random.random()), [idle(1)]))"
    brain = brain_file(here, body)
    mmos("run", "duel", "--for", "5", "--brain", brain, "--record", "b.mmos")
    assert "its own randomness" in mmos("verify", "b.mmos", "--brain", brain).stdout
    assert "--brain mine.py" in mmos("verify", "b.mmos").stderr


def test_verify_says_that_it_starts_from_a_reload(here):
    Tape(path=here / "b.mmos", brain=brain_of("")).run(30).reload(brain_of(WAITS)).run(30)
    result = mmos("verify", "b.mmos", "--brain", brain_file(here, WAITS))
    assert result.exit_code == 0
    assert result.stdout.startswith("The brain was last reloaded at 00:03.0 (tick 30)")


def test_each_finding_comes_with_its_command(here):
    assert mmos("check", "a.mmos").exit_code == 0
    Tape(path=here / "my bug.mmos", brain=brain_of(WAITS)).run(300)
    [found] = mmos_json("check", "my bug.mmos")["findings"]
    moment = ["--at", f"{found['tick']}t", "--select", "1"]
    assert shlex.split(found["command"]) == ["mmos", "replay", "my bug.mmos", *moment]
    result = mmos("check", "my bug.mmos")
    assert result.exit_code == 1
    assert found["command"] in result.stdout and "\x1b" not in result.stdout


def test_a_doubtful_condition_is_used_with_a_warning_and_a_comma_is_refused():
    doubtful = mmos("events", "a.mmos", "--where", '"atack" in goals')
    assert (doubtful.exit_code, doubtful.stdout) == (0, "")
    assert 'Did you mean "attack"?' in doubtful.stderr
    refused = mmos("events", "a.mmos", "--where", 'kind == "hit" and tick > 1,000')
    assert (refused.exit_code, refused.stdout) == (2, "")
    assert "no comma: 1000" in refused.stderr


def test_a_search_shows_a_bar_in_a_terminal_and_leaves_only_the_events(here):
    command = [*MMOS, "events", here / "a.mmos", "--where", "kind == 'command' or tick == 399"]
    with Terminal(command) as terminal:
        assert terminal.wait_for_exit() == 0
        assert b"Searching" in terminal.output
        shown = [json.loads(line) for line in terminal.lines() if line.strip()]
    assert shown == events("--where", command[-1]) != []


def test_the_events_of_a_feed_say_which_episode_they_are_from(here):
    path = feed_recording(here / "feed.mmos", utility())
    assert "This is episode 1 of 2" in mmos("events", path).stderr
    assert mmos("events", path, "--timeline", 1).stderr == ""
