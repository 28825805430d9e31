import sys

import pytest

from mmos_tui.debug.moment import moment_of
from mmos_tui.debug.pdb import prepare_debugger
from mmos_tui.model.errors import InputError
from mmos_tui.sources.live.brains import load_brain
from mmos_tui.sources.live.pdb import refuse_breakpoint
from mmos_tui.sources.live.reloading import Reloader
from mmos_tui.sources.opening import replay_session
from mmos_tui.world.file.load import load_world, shipped_worlds
from tests.support.debugger import Debugger

BRAIN = """
from mmos_tui import Brain, Intent, idle
brain = Brain()

@brain.add(before="combat")
def nap(turn):
    turn.memory["asked"] = turn.memory.get("asked", 0) + 1
    if turn.chance("nap", {chance}):
        return Intent("nap", [idle(1)])
"""


def save(user, path, text):
    path.write_text(text)
    for _ in range(2):
        user.session.advance(0.25)


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(BRAIN.format(chance=0))
    return path


@pytest.fixture
def user(path):
    user = Debugger.on(brain=load_brain(path))
    Reloader(user.session)
    return user


def test_a_bad_decision_is_made_again_with_new_code_and_the_same_dice(user, path):
    user("goto 30")
    user.to_decision(backwards=True)
    old = moment_of(user.session).choice
    save(user, path, BRAIN.format(chance=1.0))
    assert (user.head.timeline.id, user.head.tick) == (2, old.tick - 1)
    user.session.step(1)
    new = moment_of(user.session).choice
    assert (new.tick, new.name, new.trace[-1].roll) == (old.tick, "nap", old.trace[-2].roll)
    assert user.events("command")[0].text.startswith("brain ")
    user("timeline 1")
    assert "nap was tried and did not apply" in user("why-not nap")


def test_a_file_that_does_not_load_pauses_until_it_is_mended(user, path):
    user("run")
    save(user, path, "def broken(:")
    assert not user.session.clock.running
    assert "SyntaxError" in user.session.fault.traceback
    save(user, path, BRAIN.format(chance=0.5))
    assert (user.session.fault, user.said[:16]) == (None, "Reloaded mine.py")


def test_an_exception_pauses_on_the_last_whole_tick(user, path):
    user("goto 1")
    save(user, path, BRAIN.format(chance="1 / 0"))
    user("speed 64", "run")
    user.session.advance(1)
    failed_at = user.head.tick + 1
    assert f"on tick {failed_at}" in user.session.fault.message
    assert "ZeroDivisionError" in user.session.fault.traceback
    save(user, path, BRAIN.format(chance=1))
    user.session.step(1)
    assert moment_of(user.session).choice.tick == failed_at
    assert len(user.session.journal.timelines) == 1


def test_a_recording_never_runs_its_brain_and_names_the_flag(user, path, tmp_path):
    user("goto 20", f"save {tmp_path}/run")
    path.write_text("raise SystemExit")
    other = Debugger(replay_session(tmp_path / "run.mmos"))
    assert "nap was tried and did not apply" in other("why-not nap")
    assert "--brain mine.py" in other("why-not rest")
    assert "def nap" in "\n".join(other("brain").lines)
    for refused in (lambda: other("set hp 1"), lambda: prepare_debugger(other.session)):
        with pytest.raises(InputError, match=r"--brain mine\.py"):
            refused()


def test_a_saved_world_changes_its_rules_and_spares_those_tuned_by_hand(tmp_path):
    path, text = tmp_path / "arena.toml", shipped_worlds()["duel"].read_text()
    path.write_text(text)
    user = Debugger.on(load_world(path))
    Reloader(user.session, path)
    user("goto 1", "rule reach 2")
    save(
        user, path, text.replace("[rules]", "[rules]\nmove_speed = 3").replace("[20, 5]", "[21, 5]")
    )
    assert (user.head.world.rules.move_speed, user.head.world.rules.reach) == (3, 2)
    assert "spawners need a new run" in user.said
    save(user, path, text)
    assert user.head.world.rules.move_speed == 2
    save(user, path, text.replace("[rules]", "[rules]\nmove_sped = 3"))
    assert "move_speed" in user.session.fault.traceback


def test_changes_are_those_from_the_file_as_it_is_now(tmp_path):
    path, text = tmp_path / "arena.toml", shipped_worlds()["duel"].read_text()
    path.write_text(text)
    user = Debugger.on(load_world(path, {"reach": 2}))
    Reloader(user.session, path, {"reach": 2})
    save(user, path, text.replace("[rules]", "[rules]\nmove_speed = 3"))
    assert user("changes").lines[:-2] == ["reach = 2   (0.5 in arena.toml)"]


def test_breakpoint_in_a_brain_pauses_the_app_and_works_under_pdb(user, path, monkeypatch):
    calls = []
    monkeypatch.setattr(sys, "breakpointhook", refuse_breakpoint)
    monkeypatch.setattr(sys, "__breakpointhook__", lambda: calls.append(sys._getframe(1).f_code))
    monkeypatch.setenv("PYTHONBREAKPOINT", "a.debugger")
    save(user, path, BRAIN.format(chance="breakpoint() or 0"))
    user("goto 1")
    assert "Type :pdb" in user.session.fault.traceback
    prepare_debugger(user.session)()
    assert (calls[-1].co_name, sys.breakpointhook) == ("nap", refuse_breakpoint)


def test_an_old_timeline_keeps_its_brain_and_a_new_fork_takes_the_newest(user, path):
    def naps():
        return sum(event.intent == "nap" for event in user.events("decision"))

    user("goto 20", "goto 5")
    save(user, path, BRAIN.format(chance=1))
    user("timeline 1", "goto 60")
    assert (naps(), user.events("command")) == (0, [])
    user("goto 1", "drop", "goto 5")
    assert naps() > 0


def test_a_reload_waits_for_a_long_jump(user, path):
    user.session.seek(7000)
    save(user, path, BRAIN.format(chance=0.5))
    for _ in range(3):
        user.session.advance(0.25)
    assert [event.tick for event in user.events("command")] == [7000]
