"""Everything that the debugger does for an adventurer's brain, it does for a mob's."""

import sys

import pytest

from mmos_tui import MobBrain, Simulation
from mmos_tui.debug.pdb import prepare_debugger
from mmos_tui.debug.trying import trying
from mmos_tui.model.errors import InputError
from mmos_tui.sources.live.brains import load_brain
from mmos_tui.sources.live.reloading import Reloader
from mmos_tui.sources.opening import replay_session
from tests.support.debugger import Debugger, shipped
from tests.support.headless import brain_of, finish, mmos

STAND = """
from mmos_tui import MobBrain
mob_brain = MobBrain()

@mob_brain.add(before="back_away", species="witch")
def stand(turn):
    turn.because(f"health {{turn.me.hp:.0f}}, needs > {limit}")
    return turn.attack() if turn.me.hp > {limit} else None
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "mobs.py").write_text(STAND.format(limit=50))
    return tmp_path / "mobs.py"


@pytest.fixture
def user(path):
    """Three ticks into the witch's fight, where no plan is stored."""
    user = Debugger.on(brain=load_brain(path))
    user("break stand")
    user.to_hit()
    user("goto +3t")
    assert (user.head.view.name, user.head.view.decided_at) == ("witch", user.head.tick - 3)
    return user


def test_why_not_is_about_the_present_tick_of_a_fight(user):
    answer = user.line.run("why-not back_away")
    assert (answer.choice.tick, answer.choice.branch) == (user.head.tick, "stand")
    assert "back_away was never reached, as stand won first" in answer.verdict
    assert "flee was not tried" in user("why-not flee")


def test_a_calm_mob_has_no_plan_to_ask_about():
    with pytest.raises(InputError, match="not in a fight"):
        Debugger.on()("goto 1t", "select witch", "why-not attack")


def test_pdb_enters_the_users_branch_at_that_tick(user, monkeypatch):
    seen = []
    monkeypatch.setenv("PYTHONBREAKPOINT", "a.debugger")
    monkeypatch.setattr(sys, "breakpointhook", lambda: seen.append(sys._getframe(1).f_locals))
    prepare_debugger(user.session)()
    assert [(v["name"], v["turn"].tick) for v in seen] == [("stand", user.head.tick)]


def test_a_reload_forks_before_the_present_tick_and_verifies(user, path, tmp_path):
    Reloader(user.session)
    tick = user.head.tick
    path.write_text(STAND.format(limit=500))
    for _ in range(2):
        user.session.advance(0.25)
    assert (user.head.timeline.id, user.head.tick) == (2, tick - 1)
    user("goto +1t")
    assert "stand was tried and did not apply" in user("why-not stand")
    user("goto +5s", f"save {tmp_path / 'a.mmos'}")
    assert mmos("verify", tmp_path / "a.mmos", "--brain", path).exit_code == 0


def test_a_failure_leaves_the_last_whole_tick(path):
    path.write_text(STAND.format(limit="1 / 0"))
    user = Debugger.on(brain=load_brain(path))
    user("goto 20")
    assert user.session.fault.decision == (2, user.head.tick + 1, "stand")
    assert user.head.timeline.newest == user.head.tick


def test_try_lets_a_later_branch_win_and_runs_both_futures(user):
    user("delete all", 'break kind == "hit" and target == 2')
    user.to_hit()
    user("select witch")
    tick = user.head.tick
    with pytest.raises(InputError, match="nothing to try"):
        trying(user.session, "flee")
    assert len(user.session.journal.timelines) == 1
    old, new = finish(trying(user.session, "back_away"))
    assert (old.newest, new.newest) == (tick + 600, tick + 600)
    assert (user.head.timeline, user.head.tick) == (new, tick)
    assert [each.frame(tick).actor(2).plan for each in (old, new)] == ["attack", "back_away"]


def test_try_works_on_an_adventurers_decision():
    user = Debugger.on()
    user.to_decision()
    finish(trying(user.session, "wander"))
    assert "it did: wander" in user("why-not wander")


@pytest.mark.parametrize("name", ["run_away", "flee"])
def test_why_not_explains_an_interrupt_that_left_no_line(name):
    user = Debugger.on(
        brain=brain_of("""
        @brain.interrupt(on="hit")
        def run_away(turn):
            turn.because(f"health {turn.me.hp:.0f}, needs < 95")
            return turn.flee(turn.mobs()[0]) if turn.me.hp < 95 else None
        """)
    )
    user('break kind == "hit" and target == 1')
    user.to_hit()
    user("select 1", "goto +10s", "goto -10s", "goto +1t")  # by then it has fled once
    assert "run_away was tried and did not apply: health 97" in user(f"why-not {name}")
    assert "run_away was not tried: it is tried only" in user("goto +1t", f"why-not {name}")


def test_a_simulation_takes_a_mob_brain():
    still = MobBrain()
    still.add(name="still")(lambda turn: turn.hold())
    events = Simulation(shipped("duel"), mob_brain=still).run("10s")
    assert {event.plan for event in events if event.kind == "plan"} == {"hold"}


def test_a_branch_that_can_never_run_gets_a_warning(path):
    path.write_text(STAND.format(limit=50).replace('"witch"', '"wich"'))
    words = 'no such mob type. Did you mean "witch"?'
    assert words in Debugger.on(brain=load_brain(path)).said
    assert words in mmos("run", "duel", "--for", "1t", "--brain", path).stderr
    with pytest.warns(UserWarning, match="no such mob type"):
        Simulation(shipped("duel"), brain=path)
    misnamed = Debugger.on(brain=brain_of("mobbrain = MobBrain()"))
    assert misnamed.said == "mobbrain in mine.py is not used. Name it mob_brain."


HOOKS = """
mob_brain = MobBrain()

@mob_brain.aggro(every=2)
def watch(turn):
    turn.because(f"ran on {turn.tick}")
    log.append((turn.me.id, turn.tick))
    return turn.noticed if turn.tick % 7 == 0 else None

log = mob_brain.log = []
"""


@pytest.mark.parametrize("seed", [1, 2])
def test_a_hook_is_answered_from_its_latest_run_on_every_tick(seed):
    brain = brain_of(HOOKS)
    user = Debugger.on("camp", brain, seed=seed)
    user("goto 20s")
    runs, fight = list(brain.mob_brain.log), next(e for e in user.events("fight") if e.mob_branch)
    user(f"select {fight.actor}")
    for tick in range(max(21, fight.tick - 25), fight.tick + 70):
        latest = max(ran for mob, ran in runs if mob == fight.actor and ran <= tick)
        user(f"goto {tick}t")
        answer = user.line.run("why-not watch")
        assert (answer.choice.tick, answer.rungs[0].check.reason) == (latest, f"ran on {latest}")
        assert (answer.rungs[0].verdict == "won") == (latest == fight.tick)
        assert "differs" not in answer.verdict


def test_a_hook_that_won_is_the_winner_with_or_without_its_brain(tmp_path, monkeypatch):
    user, seen = Debugger.on("camp", brain_of(HOOKS)), []
    user("break watch")
    user.to_hit()
    assert "it did: watch → fight" in user("why-not watch")
    monkeypatch.setenv("PYTHONBREAKPOINT", "a.debugger")
    monkeypatch.setattr(sys, "breakpointhook", lambda: seen.append(sys._getframe(1).f_locals))
    prepare_debugger(user.session, "watch")()
    assert [(v["name"], v["turn"].tick) for v in seen] == [("watch", user.head.tick)]
    user(f"save {tmp_path / 'a.mmos'}")
    other = Debugger(replay_session(tmp_path / "a.mmos"))
    answer = other(f"goto {user.head.tick}t", f"select {user.head.selected}", "why-not watch")
    assert "it did: watch → fight" in answer
    assert "--brain mine.py" in answer
