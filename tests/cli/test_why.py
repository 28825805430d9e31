import json
import re

import pytest

from mmos_tui.sources.live.brains import load_brain
from tests.debug.test_stepping import CAREFUL
from tests.support.headless import Tape, brain_file, mmos, mmos_json

ODD = """
    @brain.add
    def odd(turn):
        print("thinking")
        turn.memory["mood"] = "[red]\\x1b[2J{n}"
"""


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    brain = load_brain(brain_file(tmp_path, ODD))
    Tape(path=tmp_path / "a.mmos", brain=brain).run(600).fork(100, "set 1 gold 77").run(100)


def test_the_changes_lead_from_one_state_to_the_other():
    def hp(time):
        state = mmos("state", "a.mmos", "--at", time, "--timeline", 1)
        return json.loads(state.stdout)["actors"][0]["hp"]

    flags = "--at", 50, "--from", 8, "--select", 1, "--timeline", 1
    changes = mmos_json("why", "a.mmos", "hp", *flags)["changes"]
    assert list(changes[0]) == ["tick", "last_tick", "before", "after", "cause"]
    assert (changes[-1]["before"], changes[0]["after"]) == (hp(8), hp(50))
    printed = mmos("why", "a.mmos", "hp", *flags).stdout.splitlines()[1:-1]
    assert all(map(str.endswith, printed, [change["cause"] for change in changes]))
    assert len(printed) == len(changes) > 1


def test_the_timeline_is_the_last_active_unless_named():
    assert ":set 1 gold 77" in mmos("why", "a.mmos", "gold").stdout
    assert ":set" not in mmos("why", "a.mmos", "gold", "--timeline", 1).stdout


def test_a_branch_is_run_again_and_nothing_is_written(tmp_path):
    before = (tmp_path / "a.mmos").read_bytes()
    found = mmos_json("why", "a.mmos", "wander", "--at", 1, "--brain", "mine.py")
    assert "wander was never reached, as combat won first" in found["answer"]
    assert {row["branch"]: row["verdict"] for row in found["branches"]}["wander"] == "would_apply"
    assert "--brain" in mmos("why", "a.mmos", "wander", "--at", 1).stdout
    assert (tmp_path / "a.mmos").read_bytes() == before
    assert not (tmp_path / "state").exists()


def test_a_users_value_stays_text():
    printed = mmos("why", "a.mmos", "memory.mood").stdout
    assert "[red]" in printed
    assert "\x1b" not in printed


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("hpp", 'Did you mean "hp"?'),
        ("hp --at 9m", "no frame at 09:00.0"),
        ("hp --at 5 --from 6", "--from must not be later than 00:05.0"),
        ("hp --from soon", '--from: "soon" is not a time'),
        ("hp --select nobody", "--select: Nobody is called"),
        ("hp --timeline 9", "There is no timeline 9"),
        ("rest --from 1", "--from is for a field"),
    ],
)
def test_a_mistake_is_named(words, message):
    result = mmos("why", "a.mmos", *words.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_the_code_of_a_decision(tmp_path):
    brain = brain_file(tmp_path, CAREFUL)
    mmos("run", "duel", "--for", "2s", "--brain", brain, "--record", tmp_path / "c.mmos")
    asked = "why", tmp_path / "c.mmos", "--code"
    assert "--brain mine.py" in mmos(*asked).stderr
    text = mmos(*asked, "--brain", brain).stdout
    assert text.startswith("Maren Holt #1 at 00:00.2: combat → kill witch #2.\n\npick (mine.py)\n")
    assert re.search(r"return health > LIMIT +# health 1, LIMIT 0.6 → returns True\n", text)
    steps = mmos_json(*asked, "pvp", "--brain", brain)["steps"]
    assert [step["values"] for step in steps[1:2]] == ["on_pvp_ground False → yes"]
