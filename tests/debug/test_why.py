import sys

import pytest

from mmos_tui.debug.pdb import prepare_debugger
from mmos_tui.debug.trying import trying
from mmos_tui.model.errors import InputError
from mmos_tui.sources.opening import replay_session
from tests.support.debugger import Debugger
from tests.support.headless import brain_of, finish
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
            "3.0 tiles on foot: the only one). It would have applied: 90% tired",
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
        ("careful", "careful was tried and did not apply: not yet."),
        ("nap", "sleepy was never reached, as combat won first"),
        ("sleepy", "It would have applied: sees 0 others."),
    ],
)
def test_why_not_knows_a_users_branches_and_intents(name, answer):
    user = Debugger.on(draw_world("I..@..m"), brain_of(NAPPER))
    user.to_decision()
    assert answer in user(f"why-not {name}")


def test_a_word_with_no_data_is_neither_denied_nor_answered():
    user = Debugger.on(draw_world("I..@..m"), brain_of(NAPPER))
    user.to_decision()
    for word in ("hide", "not yet", "hp"):
        with pytest.raises(InputError, match=f'not seen a branch that is named "{word}" or choo'):
            user(f"why-not {word}")
    with pytest.raises(InputError, match=r"ask about its branch: logout, pvp, careful, combat"):
        user("why-not hide")


def test_an_intent_is_known_once_anybody_has_chosen_it():
    source = """
        NAP = "nap"

        @brain.add
        def sleepy(turn):
            turn.because("not sleepy")
            return Intent(NAP, [idle(5)]) if turn.me.id == 2 else None
    """
    user = Debugger.on("frontier", brain_of(source))
    user("goto 5", "select 1")
    assert "sleepy was tried and did not apply: not sleepy." in user("why-not nap")


def test_a_branch_that_try_passed_over_is_not_said_to_have_declined():
    user = deciding("I..@..m")
    finish(trying(user.session, "wander"))
    assert "combat did not win: applied, but passed over" in user("why-not combat")


def test_an_answer_names_the_version_of_the_brain_that_decided(tmp_path):
    first, second = brain_of(NAPPER), brain_of(NAPPER.replace("hp < 5", "hp > 5"))
    user = Debugger.on(draw_world("I..@..m"), first)
    user.to_decision()
    assert "version" not in user("why-not rest")
    user.session.source.use(second)
    both = "made by version 1 of mine.py. In version 2 of mine.py, careful would have chosen hide."
    assert user("why-not rest").endswith(both)
    with pytest.raises(InputError, match=r"would not have applied either.* with version 2 of"):
        trying(user.session, "rest")

    user("goto 0", f"save {tmp_path / 'a.mmos'}", "set gold 1")
    user.to_decision()
    assert user("why-not hide").endswith("The decision was made by version 2 of mine.py.")

    # Without the version that decided, nothing shows which branches it lacked.
    user = Debugger(replay_session(tmp_path / "a.mmos", brain=second))
    user.to_decision()
    answer = user("why-not rest")
    assert "rest was not tried. In version 2 of mine.py it would not have applied" in answer
    assert answer.endswith(both)


def test_the_ladder_marks_the_winner_and_the_branch_that_was_asked_about():
    answer = deciding("I..@..m", marks={"@": {"rest_need": 0.9}}).line.run("why-not rest")
    rungs = {rung.branch: (rung.verdict, rung.branch in answer.branches) for rung in answer.rungs}
    assert list(rungs) == ["logout", "pvp", "combat", "rest", "errand", "explore", "wander"]
    assert [rungs[name] for name in ("pvp", "combat", "rest", "explore")] == [
        ("declined", False),
        ("won", False),
        ("would_apply", True),
        ("would_decline", False),
    ]


def test_a_replay_says_what_another_brain_would_have_done(tmp_path):
    recorded = deciding("I..@..m")
    recorded(f"save {tmp_path / 'a.mmos'}")
    brain = brain_of('brain.add(name="lazy")(lambda turn: Intent("nap", [idle(1)]))')
    user = Debugger(replay_session(tmp_path / "a.mmos", brain=brain))
    assert "Another brain made this recording" in user.said
    answer = user("why-not lazy")
    assert "lazy was not in the brain. In the loaded mine.py it would have applied" in answer
    assert answer.endswith(
        "by the built-in brain. In the loaded mine.py, lazy would have chosen nap."
    )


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
