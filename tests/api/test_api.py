import json
import pickle
import subprocess
import sys

import numpy as np
import pytest

import mmos_tui
from mmos_tui import Brain, InputError, Intent, Simulation, idle, load_world, open_recording
from tests.support.headless import Tape, json_rows, mmos


@pytest.fixture
def file(tmp_path):
    mmos("run", "duel", "--for", "40s", "--seed", 7, "--record", tmp_path / "a.mmos")
    return tmp_path / "a.mmos"


def test_the_promised_names():
    running = "Simulation World load_world Recording open_recording Record KiteBudget InputError"
    thinking = "Brain Turn Intent sweep move_to attack idle Me Seen Place Errand"
    mobs = "MobBrain MobTurn AggroTurn MobMe MobPlan Budget"
    actions = "act heal damage gold Effect"
    assert sorted(mmos_tui.__all__) == sorted(f"{running} {thinking} {mobs} {actions}".split())
    assert [getattr(mmos_tui, name).__name__ for name in mmos_tui.__all__] == mmos_tui.__all__
    assert set(mmos_tui.__all__) <= set(dir(mmos_tui))
    assert not hasattr(mmos_tui, "Engine")


def test_importing_the_package_imports_nothing_else():
    code = "import sys, mmos_tui; print([m for m in sys.modules if m.startswith('mmos_tui.')])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_python_gives_what_the_commands_print(file):
    sim, printed = Simulation(load_world("duel"), seed=7), json_rows(mmos("events", file).stdout)
    assert sim.step() + sim.run(99) + sim.run("30s") == printed
    with open_recording(file) as recording:
        assert list(recording.events()) == printed
        assert recording.frame() == sim.frame() == json.loads(mmos("state", file).stdout)
        assert (recording.seed, recording.last_tick) == (sim.seed, sim.tick) == (7, 400)


def test_records_are_dicts_with_attributes_all_the_way_down():
    sim = Simulation(load_world("duel"))
    [event] = [e for e in sim.run("5s", until="kind == 'decision'") if e.kind == "decision"]
    assert event.tick == sim.tick
    assert event.trace[-1].branch == event["branch"]
    assert pickle.loads(pickle.dumps(event)) == json.loads(json.dumps(event)) == event
    with pytest.raises(AttributeError, match='no "killer"'):
        _ = event.killer


def test_a_frame_is_a_copy():
    sim = Simulation(load_world("duel"))
    before = sim.frame()
    before.actors[0]["hp"] = 1
    sim.run(50)
    assert before.tick == 0 and sim.frame().actors[0].hp > 1


def test_a_brain_that_raises_leaves_the_last_whole_tick():
    brain, moods = Brain(), [Intent("nap", [idle(9)]), "nonsense"]
    brain.add(lambda turn: moods.pop(), name="moody")
    sim = Simulation(load_world("duel"), brain=brain)
    with pytest.raises(InputError, match='Branch "moody" failed'):
        sim.run(10)
    assert sim.tick == 1
    assert sim.step()[0].intent == "nap"


def test_a_recording_is_filtered_and_sought(file):
    recording = open_recording(str(file))
    hits = list(recording.events("kind == 'hit'", start="5s", end=200))
    assert hits == [e for e in recording.events() if e.kind == "hit" and 50 <= e.tick <= 200] != []
    assert recording.frame("12.3s") == recording.frame(np.int64(123))


def test_timelines(tmp_path):
    Tape(path=tmp_path / "b.mmos").run(90).fork(10, "set 1 hp 5").run(5)
    latest, first = (open_recording(tmp_path / "b.mmos", timeline=each) for each in (None, 1))
    assert (latest.timeline, latest.last_tick, first.last_tick) == (2, 15, 90)
    assert first.timelines == [1, 2]


def test_a_truncated_recording_warns(file):
    file.write_bytes(file.read_bytes()[:-5])
    with pytest.warns(UserWarning, match="truncated"):
        assert open_recording(file).last_tick < 400


def test_mistakes_are_raised_at_once(file):
    with open_recording(file) as recording:
        for mistake in ({"where": "knd"}, {"start": 1.5}, {"end": -1}, {"start": "soon"}):
            with pytest.raises(InputError):
                recording.events(**mistake)
    with pytest.raises(InputError, match="closed"):
        recording.frame()
    with pytest.raises(InputError, match="seed"):
        Simulation(load_world("duel"), seed=1.5)
    with pytest.raises(TypeError, match="load_world"):
        Simulation("duel")
