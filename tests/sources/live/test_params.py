"""A brain's parameters are settings like any other."""

import shlex

import pytest

from mmos_tui import Brain, MobBrain, Simulation, load_world, sweep
from mmos_tui.model.errors import InputError
from mmos_tui.sources.live.brains import BrainFault, load_brain
from mmos_tui.sources.live.reloading import Reloader
from mmos_tui.sources.opening import replay_session
from mmos_tui.world.file.load import shipped_worlds
from tests.support.debugger import Debugger
from tests.support.headless import brain_file, mmos, mmos_json

BRAIN = """
brain = Brain(params={"nap": 1.0, "laps": 2, "word": "zz", "on": True})
mob_brain = MobBrain(params={"mood": "calm"})

@brain.add
def nap(turn):
    turn.because(f"naps for {turn.params.nap}")
    return Intent("nap", [idle(turn.params.nap)], turn.params.word)

@mob_brain.add
def sulk(turn):
    turn.because(f"is {turn.params.mood}")
"""
DUEL = shipped_worlds()["duel"].read_text()


@pytest.fixture
def path(tmp_path):
    return brain_file(tmp_path, BRAIN)


def save(user, path, text):
    path.write_text(text)
    for _ in range(2):
        user.session.advance(0.25)


def next_nap(user):
    user.to_decision()
    return user.events("decision")[-1].trace[-1].reason


def test_a_rule_overrides_a_default_and_takes_its_type(path):
    world = load_world("duel", {"brain.nap": 3, "mob_brain.mood": "cross"})
    events = Simulation(world, brain=path).run("20s")
    assert {e.trace[0].reason for e in events if e.kind == "decision"} == {"naps for 3.0"}
    sim = Simulation(world, brain=path)
    sim.run(5), sim.command("spawn wolf"), sim.command("rule brain.word hush")
    events = sim.run("5s")
    assert {e.mob_trace[0].reason for e in events if e.kind == "plan"} == {"is cross"}
    assert {e.label for e in events if e.kind == "decision"} == {"hush"}


@pytest.mark.parametrize("command", ["run", "sweep", "watch"])
@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("brain.napp=2", 'Did you mean "brain.nap"?'),
        ("brain.mood=x", 'Did you mean "mob_brain.mood"?'),
        ("brain.nap=long", "must be a number"),
        ("brain.laps=2.5", "make the default 2.0"),
        ("brain.on=1", "must be true or false"),
        ("brain.word=7", "must be text"),
        ("brain.nap=nan", "Must be a number, text"),
        ("brain.nap=[1]", "Must be a number, text"),
    ],
)
def test_a_bad_override_is_refused_before_the_run(path, command, rule, words):
    result = mmos(command, "duel", "--brain", path, "--rule", rule)
    assert result.exit_code == 2 and words in result.stderr


def test_with_no_brain_only_a_files_table_is_allowed(tmp_path, path):
    assert "no brain here has parameters" in mmos("run", "duel", "--rule", "brain.nap=2").stderr
    for start in (Simulation, lambda world: sweep(world, [1], 1)):
        with pytest.raises(InputError, match="no brain here"):
            start(load_world("duel", {"brain.nap": 2}))
    (world := tmp_path / "w.toml").write_text(f"{DUEL}\n[brain]\nnapp = 2\n")
    assert mmos("run", world, "--for", "1s").exit_code == 0
    assert "brain.napp = 2" in mmos("world", "rules", world).stdout
    assert "Did you mean" in mmos("run", world, "--brain", path).stderr


def test_a_sweep_varies_one_that_only_one_brain_has(path):
    flags = "--vary", f"brain=built-in,{path}", "--vary", "brain.nap=1,5", "--seeds", "1"
    found = mmos_json("sweep", "duel", *flags, "--for", "20s", "--jobs", "2")
    plain, same, short, long = (run["outcomes"]["decisions"] for run in found["runs"])
    assert plain == same and short > 3 * long > 0
    text = mmos("sweep", "duel", *flags, "--until", 'kind == "decision"', "--jobs", "1").stdout
    commands = [shlex.split(line) for line in text.splitlines() if "mmos watch" in line]
    assert commands and all(("--rule" in words) == ("--brain" in words) for words in commands)


def test_rule_forks_and_everything_afterwards_sees_the_right_value(path, tmp_path):
    user = Debugger.on(brain=load_brain(path))
    user("goto 5s", f"save {tmp_path / 'a.mmos'}", "goto 2s", "rule brain.nap 0.5", "goto 5s")
    assert user.head.timeline.id == 2
    assert "naps for 0.5" in user("why-not nap") and "differ" not in user("why-not combat")
    user(f"save {tmp_path / 'b.mmos'}", f"write {tmp_path / 'w.toml'}", "goto 1s")
    assert "naps for 1.0" in user("why-not nap")
    assert load_world(tmp_path / "w.toml").spec.brain == {"nap": 0.5}
    assert mmos("verify", tmp_path / "b.mmos", "--brain", path).exit_code == 0
    setup = mmos_json("diff", tmp_path / "a.mmos", tmp_path / "b.mmos")["setup"]
    assert setup == {"brain.nap": [1.0, 0.5]}
    without_brain = Debugger(replay_session(tmp_path / "b.mmos"))
    assert without_brain("changes").lines[0] == "brain.nap = 0.5   (1 in mine.py)"
    carried_on = Simulation.from_recording(tmp_path / "b.mmos", brain=path).run("2s")
    assert {e.trace[0].reason for e in carried_on if e.kind == "decision"} == {"naps for 0.5"}
    for line, words in [("brain.na 1", "Did you mean"), ("brain.nap x", "must be a number")]:
        with pytest.raises(InputError, match=words):
            user(f"rule {line}")


def test_an_edited_default_takes_effect_unless_it_is_overridden(path):
    user, text = Debugger.on(brain=load_brain(path)), path.read_text()
    Reloader(user.session)
    save(user, path, text.replace('"nap": 1.0', '"nap": 2.0, "new": 1'))
    user("rule brain.new 5")
    assert next_nap(user) == "naps for 2.0"
    user("rule brain.nap 3")
    assert next_nap(user) == "naps for 3.0"
    save(user, path, text.replace('"nap": 1.0', '"nap": 4.25'))
    assert "brain.nap stays 3" in user.said and 'no parameter "brain.new"' in user.said
    assert next_nap(user) == "naps for 3.0"


def test_a_saved_world_file_sets_an_override_and_takes_it_away(path, tmp_path):
    (world := tmp_path / "w.toml").write_text(f"{DUEL}\n[brain]\nnap = 2\nlaps = 3\n")
    user = Debugger.on(load_world(world), load_brain(path))
    Reloader(user.session, world)
    save(user, world, f"{DUEL}\n[brain]\nnap = 2.5\nlaps = 3\n")
    assert next_nap(user) == "naps for 2.5"
    save(user, world, f"{DUEL}\n[brain]\nlaps = 3\n")
    assert next_nap(user) == "naps for 1.0"
    user(f"write {tmp_path / 'out.toml'}", f"save {tmp_path / 'a.mmos'}")
    assert load_world(tmp_path / "out.toml").spec.brain == {"laps": 3}
    assert mmos("verify", tmp_path / "a.mmos", "--brain", path).exit_code == 0


def test_a_demo_script_sets_one(path, tmp_path):
    script = "world duel\nrule brain.nap=3\nsize 80x24\ndo goto 2s\ndo rule brain.nap 7\n"
    (file := tmp_path / "a.demo").write_text(f"{script}do goto 6s\nkey i\n")
    assert mmos("demo", file, tmp_path / "a.cast", "--brain", path).exit_code == 0
    assert "naps for 7.0" in (tmp_path / "a.cast").read_text()


@pytest.mark.parametrize(
    ("branch", "words"),
    [
        (lambda turn: turn.params.flee_belo, 'Did you mean "flee_below"?'),
        (lambda turn: setattr(turn.params, "flee_below", 1), "read-only"),
        (lambda turn: delattr(turn.params, "flee_below"), "read-only"),
    ],
)
def test_a_branch_can_only_read_those_that_exist(branch, words):
    brain = Brain(params={"flee_below": 0.4})
    brain.add(name="mine")(branch)
    with pytest.raises(BrainFault) as caught:
        Simulation(load_world("duel"), brain=brain).run(5)
    assert words in str(caught.value)


def test_they_outlast_a_tick_that_is_rolled_back():
    mob_brain = MobBrain(params={"share": 0})
    mob_brain.add(name="mine")(lambda turn: turn.hold() if 1 / turn.params.share else None)
    sim = Simulation(load_world("duel"), mob_brain=mob_brain)
    with pytest.raises(BrainFault):
        sim.run("30s")
    sim.command("rule mob_brain.share 1")
    assert [e.mob_branch for e in sim.run(5) if e.kind == "plan"] == ["mine"]


@pytest.mark.parametrize(
    "params",
    [["a"], {1: 1}, {"a b": 1}, {"_a": 1}, {"if": 1}, {"a": None}, {"a": [1]}, {"a": float("inf")}],
    ids=str,
)
def test_a_brain_checks_what_it_declares(params):
    with pytest.raises((TypeError, ValueError), match="param"):
        Brain(params=params)
