import sys

import pytest

from mmos_tui.debug.pdb import prepare_debugger
from mmos_tui.model.errors import InputError
from mmos_tui.sources.opening import replay_session
from tests.support.debugger import Debugger
from tests.support.headless import brain_of
from tests.support.scenario import draw_world


def deciding(drawing, **options):
    user = Debugger.on(draw_world(drawing, **options))
    user.to_decision()
    return user


@pytest.mark.parametrize(
    ("name", "need", "answer"),
    [
        ("combat", 0, "it did: combat → kill dummy #2"),
        ("kill", 0, "it did: combat → kill dummy #2"),
        ("pvp", 0, "pvp was tried and did not apply: not on PvP ground."),
        (
            "rest",
            0.9,
            "3.0 tiles away: the only one). It would have applied: 90% tired",
        ),
        ("rest", 0.2, "It would not have applied either: 20% tired; rests above 70%."),
        ("visitSettlement", 0.9, "logout was tried and did not apply: never"),
        ("gather", 0, "It would not have applied either: gather was closed ("),
    ],
)
def test_why_not_answers_and_changes_nothing(name, need, answer):
    user = deciding("I..@..m", marks={"@": {"rest_need": need}})
    frame = user.head.frame
    assert answer in user(f"why-not {name}")
    assert user.head.frame == frame


def test_why_not_is_about_the_decision_and_not_about_now():
    user = deciding("I..@......m", marks={"@": {"rest_need": 0.2}})
    user("goto 1", "set rest_need 1")
    assert "would not have applied either: 20% tired" in user("why-not rest")


def test_a_branch_that_the_rules_leave_out_says_so():
    user = deciding("@..m", rules={"errands": False})
    assert "errand was not tried" in user("why-not errand")


NAPPER = """
@brain.add(before="combat")
def careful(turn):
    turn.because("not yet")
    return Intent("hide", [idle(1)]) if turn.me.hp < 5 else None

@brain.add(after="combat")
def sleepy(turn):
    turn.because(f"sees {len(turn.adventurers())} others")
    return Intent("nap", [idle(1)])
"""


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("hide", "careful was tried and did not apply: not yet."),
        ("nap", "sleepy was never reached, as combat won first"),
        ("sleepy", "It would have applied: sees 0 others."),
    ],
)
def test_why_not_knows_a_users_branches_and_intents(name, answer):
    user = Debugger.on(draw_world("I..@..m"), brain_of(NAPPER))
    user.to_decision()
    assert answer in user(f"why-not {name}")


def test_the_ladder_marks_the_winner_and_the_branch_that_was_asked_about():
    answer = deciding("I..@..m", marks={"@": {"rest_need": 0.9}}).line.run("why-not rest")
    rungs = {rung.branch: (rung.state, rung.is_asked) for rung in answer.rungs}
    assert list(rungs) == ["logout", "pvp", "combat", "rest", "errand", "explore", "wander"]
    assert [rungs[name] for name in ("pvp", "combat", "rest", "explore")] == [
        ("failed", False),
        ("won", False),
        ("would_win", True),
        ("would_fail", False),
    ]


def test_a_replay_says_what_another_brain_would_have_done(tmp_path):
    recorded = deciding("I..@..m")
    recorded(f"save {tmp_path / 'a.mmos'}")
    brain = brain_of('brain.add(name="lazy")(lambda turn: Intent("nap", [idle(1)]))')
    user = Debugger(replay_session(tmp_path / "a.mmos", brain=brain))
    assert "Another brain made this recording" in user.said
    answer = user("why-not lazy")
    assert "lazy was not in the brain. It would have applied" in answer
    assert answer.endswith("in mine.py, lazy would have chosen nap.")


def test_pythonbreakpoint_is_called_with_the_decision_as_it_was(monkeypatch):
    user, seen = deciding("@......m"), []
    user("goto 2")
    monkeypatch.setenv("PYTHONBREAKPOINT", "a.debugger")
    monkeypatch.setattr(sys, "breakpointhook", lambda: seen.append(sys._getframe(1).f_locals))
    prepare_debugger(user.session)()
    assert [(v["name"], v["turn"].tick, v["turn"].me.at) for v in seen] == [
        ("combat", 2, (0.5, 0.5))
    ]
    monkeypatch.setenv("PYTHONBREAKPOINT", "0")
    with pytest.raises(InputError, match="switches the debugger off"):
        prepare_debugger(user.session)
