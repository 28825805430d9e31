import pytest

from mmos_tui import Brain, InputError, Intent, Simulation, idle, load_world, open_recording
from tests.support.debugger import Debugger, shipped
from tests.support.headless import brain_file, mmos, mmos_json

NAPS = """
@brain.add
def nap(turn):
    return Intent("nap", [idle(1)]) if turn.chance("nap", 0.5) else None
"""


def events_in(path, **range):
    with open_recording(path) as recording:
        return list(recording.events(**range))


def test_a_recorded_simulation_is_whole_after_every_call_and_verifies(tmp_path):
    sim = Simulation(shipped("duel"), record=tmp_path / "a.mmos")
    events = sim.run("5s") + sim.command("spawn wolf 14 5") + sim.step()
    assert events_in(tmp_path / "a.mmos") == events
    assert mmos("verify", tmp_path / "a.mmos").exit_code == 0


def test_a_recording_is_replaced_only_by_force(tmp_path):
    with Simulation(shipped("duel"), record=tmp_path / "a.mmos") as sim:
        sim.run(5)
    with pytest.raises(InputError, match="force=True"):
        Simulation(shipped("duel"), record=tmp_path / "a.mmos")
    Simulation(shipped("duel"), record=tmp_path / "a.mmos", force=True)
    assert events_in(tmp_path / "a.mmos") == []


@pytest.mark.parametrize("has_brain", [False, True])
def test_a_run_from_a_recording_has_the_recorded_future(tmp_path, has_brain):
    brain = brain_file(tmp_path, NAPS) if has_brain else None
    Simulation(shipped("duel"), 3, brain=brain, record=tmp_path / "a.mmos").run("30s")
    sim = Simulation.from_recording(
        tmp_path / "a.mmos", at="10s", brain=brain, record=tmp_path / "b.mmos"
    )
    assert (sim.tick, sim.seed) == (100, 3)
    assert sim.run("20s") == events_in(tmp_path / "a.mmos", start=101)
    flags = ["--brain", brain] if brain else []
    assert mmos("verify", tmp_path / "b.mmos", *flags).exit_code == 0


def test_a_recording_says_that_a_brain_object_decided(tmp_path):
    brain = Brain()
    brain.add(name="nap")(lambda turn: Intent("nap", [idle(1)]))
    Simulation(shipped("duel"), brain=brain, record=tmp_path / "a.mmos").run(20)
    with pytest.raises(InputError, match="Pass it as brain="):
        Simulation.from_recording(tmp_path / "a.mmos")
    sim = Simulation.from_recording(tmp_path / "a.mmos", brain=Brain())
    assert sim.run("5s", until='kind == "decision"')[-1].get("intent") != "nap"


def test_a_bookmark_names_the_moment(tmp_path):
    Debugger.on()("goto 3s", "bookmark the bug", "goto 9s", f"save {tmp_path / 'a.mmos'}")
    assert Simulation.from_recording(tmp_path / "a.mmos", at="the bug").tick == 30


@pytest.mark.parametrize(
    "line",
    [
        "spawn witch 5 5",
        ":spawn adventurer 6 5 3",
        "set hp 5",
        "set witch damage 9",
        "teleport 1 8 5",
        "remove archer",
        "rule mobs.witch.kite_budget 1",
        "drop",
        "roll fight 0",
    ],
)
def test_a_command_does_what_it_does_in_the_app(line, tmp_path):
    sim, user = Simulation(shipped("duel")), Debugger.on()
    events = sim.run(10) + sim.command(line) + sim.run(50)
    user("goto 10t", line, "goto 60t", f"save {tmp_path / 'a.mmos'}")
    assert events == events_in(tmp_path / "a.mmos")


def test_a_command_can_select_and_a_mistake_changes_nothing():
    sim = Simulation(load_world("duel"))
    assert sim.command("select witch") == []
    assert sim.command("set hp 7")[0].text == "set 2 hp 7"
    before = sim.frame()
    with pytest.raises(InputError, match='Did you mean "witch"'):
        sim.command("spawn wich 5 5")
    assert sim.frame() == before


def test_a_condition_that_cannot_match_warns():
    with pytest.warns(UserWarning, match='Did you mean "witch"'):
        Simulation(shipped("duel")).run(1, until='me.species == "wich"')


def test_a_recordings_fights_are_those_that_the_command_lists(tmp_path):
    Simulation(shipped("duel"), record=tmp_path / "a.mmos").run("1m")
    recording = open_recording(tmp_path / "a.mmos")
    assert recording.fights() == mmos_json("fights", tmp_path / "a.mmos")["fights"]
    assert {fight.species for fight in recording.fights('species == "witch"')} == {"witch"}
