"""`mmos import`, and the commands with no screen on what it makes."""

import json
import signal
import subprocess

import pytest

from mmos_tui import open_recording
from tests.support.feeds import SMALLEST, as_bytes, behaviour_tree, skirmish, utility, wait_until
from tests.support.headless import MMOS, json_rows, mmos


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def imported(tmp_path, lines, *flags):
    (tmp_path / "game.jsonl").write_bytes(as_bytes(lines))
    return mmos("import", "game.jsonl", "run.mmos", *flags)


def test_state_and_events_use_the_games_own_names(tmp_path):
    result = imported(tmp_path, skirmish())
    assert (result.exit_code, result.stderr) == (0, "")
    assert result.stdout.startswith("Imported 60 ticks from 79 lines, with up to 2 actors.")
    orc = json.loads(mmos("state", "run.mmos", "--at", "2.5s").stdout)["actors"][1]
    assert (orc["key"], orc["name"], orc["hp"], orc["target"]) == (7, "Grub", 16, "hero")
    where = 'kind == "loot" and gold > 2 and me.weapon == "axe"'
    (loot,) = json_rows(mmos("events", "run.mmos", "--where", where).stdout)
    assert (loot["tick"], loot["items"]) == (44, ["tooth"])
    assert len(list(open_recording("run.mmos").events(where="damage == 4"))) == 5


@pytest.mark.parametrize(("flags", "status"), [((), 0), (("--strict",), 2)])
def test_bad_lines_are_reported_and_the_rest_is_kept(tmp_path, flags, status):
    result = imported(
        tmp_path, [*SMALLEST, *['{"id": "orc", "ok": True}'] * 3, {"tick": 9}], *flags
    )
    assert result.exit_code == status
    assert [line[:19] for line in result.stderr.splitlines()] == [
        "Line 2: JSON writes",
        "The problem of line",
    ]
    assert json.loads(mmos("state", "run.mmos").stdout)["tick"] == 9


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ([], "is empty"),
        (["hello", '{"x": True}'], "has no usable line"),
        ([{"tick": tick, "who": "orc"} for tick in range(3)], "Add --field id=NAME"),
    ],
)
def test_with_no_usable_line_an_old_recording_is_left_alone(tmp_path, lines, words):
    (tmp_path / "run.mmos").write_text("old")
    result = imported(tmp_path, lines, "--force")
    assert (result.exit_code, (tmp_path / "run.mmos").read_text()) == (2, "old")
    assert words in result.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("import game.jsonl run.mmos", "exists. Add --force"),
        ("import game.jsonl game.jsonl --force", "would hold a recording"),
        ("import run.mmos run.mmos --force", "is an input"),
        ("import run.mmos other.mmos", "Open it with: mmos replay"),
        ("import missing other.mmos", "No such file"),
        ("import . other.mmos", "is a folder"),
        ("feed", "Give either a game or a file"),
        ("feed game.jsonl -- game", "Give either a game or a file"),
        ("feed python game.py", "mmos feed -- python game.py"),
        ("feed --follow -- game", "--follow is for a file"),
        ("feed --break 1,2 -- game", "comma"),
        ("feed game.jsonl", "needs a terminal"),
        ("verify run.mmos", "-- COMMAND"),
    ],
)
def test_a_mistake_is_named(tmp_path, words, message):
    imported(tmp_path, SMALLEST)
    result = mmos(*words.split())
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_pipe_that_is_interrupted_keeps_what_had_come(tmp_path):
    with subprocess.Popen([*MMOS, "import", "-", "run.mmos"], stdin=subprocess.PIPE) as process:
        process.stdin.write(as_bytes(behaviour_tree()))
        process.stdin.flush()
        wait_until((tmp_path / "run.mmos").exists, lambda: mmos("--version"))
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    assert json.loads(mmos("state", "run.mmos").stdout)["tick"] == 29


def test_episodes_are_timelines(tmp_path):
    assert "in 2 episodes" in imported(tmp_path, utility()).stdout
    states = [mmos("state", "run.mmos", "--timeline", n, "--at", "0").stdout for n in (1, 2)]
    assert [json.loads(state)["actors"][0]["x"] for state in states] == [1099.5, 409.95]


@pytest.mark.parametrize(
    "words",
    [
        "events run.mmos",
        "state run.mmos",
        "stats run.mmos",
        "stats run.mmos --select 1",
        "check run.mmos",
        "diff run.mmos other.mmos",
        "diff run.mmos other.mmos --json",
    ],
)
def test_no_text_from_a_game_can_act_on_the_terminal(tmp_path, words):
    def hostile(text):
        yield {"type": "hello", "name": text}
        for tick in range(40):
            state = f"{text}{tick % 2}"
            yield {"tick": tick, "id": text, "kind": text, "state": state, text: [text], "x": 1}
            yield {"type": "event", "kind": text, "id": text, "target": f"?{text}", text: text}
        yield from [text, f'{{"id": {text}', {"type": text}]

    said = imported(tmp_path, hostile("\x1b[2J\x9b1m\u202e")).output
    (tmp_path / "run.mmos").rename(tmp_path / "other.mmos")
    imported(tmp_path, hostile("\x1b]0;x\x07\x9d"))
    result = subprocess.run([*MMOS, *words.split()], capture_output=True, encoding="utf-8")
    assert result.returncode < 2
    assert result.stdout
    assert not set(said + result.stdout + result.stderr) & set("\x1b\x07\x9b\x9d\u202e")
