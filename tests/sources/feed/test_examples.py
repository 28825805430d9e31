"""Each example feed is stepped in lockstep, and compared with a separate run of the real game."""

import json
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from mmos_tui.analysis.diff.compare import compare
from mmos_tui.debug.commands.all import COMMANDS
from mmos_tui.debug.commands.line import CommandLine
from mmos_tui.debug.trying import trying
from mmos_tui.model.motion import tile_of
from mmos_tui.query.scanning import Scan
from mmos_tui.query.search import finish
from tests.support.feeds import advance_until, read_feed, started, step
from tests.support.headless import DOCS, mmos

EXAMPLES = DOCS / "examples" / "feeds"
needs_mono = pytest.mark.skipif(not shutil.which("mcs"), reason="Mono is not installed")


def decisions(session):
    tick = session.head.tick
    return list(session.head.timeline.events(tick, tick, kinds=["decision"]))


def views(session):
    return {view.values()["key"]: view for view in session.head.game.views(session.head.frame)}


def look_at(session, x, y):
    board = session.head.game.board(session.head.frame)
    return board.looks[board.terrain[y, x]]


def assert_no_bad_line(session):
    assert not session.source.intake.reader.problems.by_cause


def test_the_babyai_bot():
    import gymnasium
    from minigrid.utils.baby_ai_bot import BabyAIBot

    level, deepest = "BabyAI-UnlockPickup-v0", 0
    glyphs = {None: "·", "wall": "█", "key": "k", "box": "b", "door": "+L/"}
    env = gymnasium.make(level)
    with started(sys.executable, EXAMPLES / "babyai.py", level, 3) as session:
        for episode, seed in enumerate([3, 4], 1):
            env.reset(seed=seed)
            world, bot, has_won = env.unwrapped, BabyAIBot(env), False
            while not has_won:
                action, me = bot.replan(), views(session)["bot"]
                assert (session.head.timeline.id, session.head.tick) == (episode, world.step_count)
                assert tile_of(me.at) == tuple(world.agent_pos)
                assert [decision.intent for decision in decisions(session)] == [action.name]
                stack = [type(subgoal).__name__ for subgoal in reversed(bot.stack)]
                assert [f"{goal.kind}Subgoal" for goal in me.goals] == stack
                ahead = getattr(world.grid.get(*world.front_pos), "type", None)
                assert look_at(session, *world.front_pos).glyph in glyphs[ahead]
                deepest, has_won = max(deepest, len(stack)), env.step(action)[2]
                step(session)
            assert len(list(session.head.timeline.events(kinds=["success"]))) == 1
            step(session)
        assert deepest > 3
        assert_no_bad_line(session)


def test_mesas_wolves_and_sheep():
    from mesa.examples.advanced.wolf_sheep.agents import GrassPatch, Sheep, Wolf

    model, runner = runpy.run_path(EXAMPLES / "wolf_sheep.py")["make_model"](2)
    with started(sys.executable, EXAMPLES / "wolf_sheep.py", 2) as session:
        meals = 0
        for tick in range(1, 13):
            before = {a: a.energy for kind in (Wolf, Sheep) for a in model.agents_by_type[kind]}
            runner.run_for(1)
            step(session)
            seen, animals = views(session), [a for a in model.agents if type(a) is not GrassPatch]
            assert session.head.tick == tick
            assert {key: (tile_of(v.at), v.values()["energy"]) for key, v in seen.items()} == {
                animal.unique_id: (animal.cell.coordinate, animal.energy) for animal in animals
            }
            # A step costs 1, and a birth halves what is left.
            survivors = [animal for animal in animals if animal in before]
            fed = {a for a in survivors if a.energy not in (before[a] - 1, (before[a] - 1) / 2)}
            assert {a for a in survivors if seen[a.unique_id].activity != "search"} == fed
            killers = {e.killer for e in session.head.timeline.events(tick, tick, kinds=["death"])}
            assert killers == {seen[a.unique_id].id for a in fed if type(a) is Wolf}
            meals += len(killers)
            for patch in model.agents_by_type[GrassPatch]:
                is_green = look_at(session, *patch.cell.coordinate).ground == "grass"
                assert is_green == patch.fully_grown
        assert meals > 3
        assert_no_bad_line(session)


def test_a_py_trees_behaviour_tree():
    example = runpy.run_path(EXAMPLES / "behaviour_tree.py")
    tree, intents = example["make_tree"](), set()
    with started(sys.executable, EXAMPLES / "behaviour_tree.py") as session:
        for _ in range(50):
            ticked = {node.name: node.status.name.lower() for node in tree.root.tick()}
            (decision,) = decisions(session)
            assert {row.branch: row.status for row in decision.trace if row.status} == ticked
            assert [row.depth for row in decision.trace] == [0, 1, 2, 2, 1, 2, 2, 1]
            assert decision.intent == decision.branch == tree.root.tip().name
            assert session.head.view.values()["battery"] == example["robot"]["battery"]
            intents.add(decision.intent)
            step(session)
        assert intents == {"sweep", "charge", "empty bin"}
        assert session.head.game.board(session.head.frame) is None
        assert_no_bad_line(session)


# Prints the game's own state, with no JSON.
WITNESS = """
class Witness {
    static void Main() {
        Feed.Output = System.IO.TextWriter.Null;
        var game = new Game();
        while (game.Tick < 120) {
            game.Update();
            foreach (var g in game.Guards)
                System.Console.WriteLine(
                    $"{g.Name} {g.Action} {(int)(g.X * 1e6)} {(int)(g.Y * 1e6)}");
        }
    }
}
"""


@needs_mono
def test_a_game_in_c_sharp_under_a_locale_with_decimal_commas(tmp_path, monkeypatch):
    game, witness, source = tmp_path / "Guards.exe", tmp_path / "W.exe", EXAMPLES / "Guards.cs"
    (tmp_path / "W.cs").write_text(WITNESS)
    subprocess.run(["mcs", f"-out:{game}", source], check=True)
    subprocess.run(["mcs", f"-out:{witness}", f"-r:{game}", tmp_path / "W.cs"], check=True)
    expected = subprocess.check_output(["mono", witness], text=True).splitlines()
    monkeypatch.setenv("LC_ALL", "de_DE.UTF-8")
    with started("mono", game) as session:
        seen = []
        for _ in range(120):
            for decision in decisions(session):
                me = session.head.game.view(session.head.frame, decision.actor).values()
                best = max(decision.trace, key=lambda row: row.score)
                assert (best.branch, best.taken) == (decision.intent, True)
                seen.append(f"{me['key']} {best.branch} {int(me['x'] * 1e6)} {int(me['y'] * 1e6)}")
            step(session)
        assert seen == expected
        assert {line.split()[1] for line in seen} == {"chase", "rest", "watch"}
        assert_no_bad_line(session)


# Vector3 and Vector2Int have the members that Unity gives them.
TYPES = """
using System;
using System.Collections.Generic;

struct Vector3 : IFormattable {
    public float x, y, z;
    public static Vector3 zero => new Vector3();
    public Vector3 normalized => this;
    public float magnitude => 1;
    public float this[int axis] { get { return x; } set { x = value; } }
    public string ToString(string format, IFormatProvider culture) => "(0.00, 0.00, 0.00)";
}
struct Vector2Int : IFormattable {
    public int x { get; set; }
    public int y { get; set; }
    public Vector2Int negated => this;
    public string ToString(string format, IFormatProvider culture) => "(0, 0)";
}
struct Stats { public int hp; public int Level { get; set; } }
class Orc {
    public Orc Rival;
    public int Rage => 3;
    public int Secret { private get; set; }
    public override string ToString() => "an orc";
}
"""
SENT_AS = {
    "new Vector3 { x = 1.5f, z = -2 }": {"x": 1.5, "y": 0, "z": -2},
    "new System.Numerics.Vector2(0.5f, 2)": {"X": 0.5, "Y": 2},
    "new Vector2Int { x = 3 }": {"x": 3, "y": 0},
    "new Stats { hp = 4, Level = 2 }": {"hp": 4, "Level": 2},
    "new[] { orc, orc }": [{"Rival": "an orc", "Rage": 3}] * 2,
    'new Dictionary<string, object> { { "a\\"", new[] { 1 } }, { "b", null } }': {
        'a"': [1],
        "b": None,
    },
    "new SortedList<double, DayOfWeek> { { 0.5, DayOfWeek.Monday } }": {"0.5": "Monday"},
    "Guid.Empty": "00000000-0000-0000-0000-000000000000",
    "new DateTime(2020, 1, 2, 3, 4, 5)": "2020-01-02T03:04:05.0000000",
    "TimeSpan.FromSeconds(90)": "00:01:30",
    "new object[] { new Version(1, 2), typeof(Orc), 'é', true }": ["1.2", "Orc", "é", True],
    "new object[] { 1.5m, 1e21, (byte)7, float.NaN, -1 / 0.0 }": [1.5, 1e21, 7, None, None],
    'Tuple.Create(1, "a")': {"Item1": 1, "Item2": "a"},
}


@needs_mono
def test_the_c_sharp_class_sends_a_games_own_types_as_they_are(tmp_path, monkeypatch):
    sends = "".join(f"Feed.Send({value});" for value in SENT_AS)
    main = f"static void Main() {{ var orc = new Orc(); orc.Rival = orc; {sends} }}"
    source, program = tmp_path / "Sender.cs", tmp_path / "Sender.exe"
    source.write_text(f"{TYPES} class Sender {{ {main} }}", encoding="utf-8")
    options = "-main:Sender", "-r:System.Numerics", f"-out:{program}"
    subprocess.run(["mcs", *options, source, EXAMPLES / "Guards.cs"], check=True)
    monkeypatch.setenv("LC_ALL", "de_DE.UTF-8")
    lines = subprocess.check_output(["mono", program], text=True).splitlines()
    assert dict(zip(SENT_AS, map(json.loads, lines), strict=True)) == SENT_AS


@pytest.mark.skipif(not shutil.which("godot3-server"), reason="Godot is not installed")
def test_a_game_in_godot(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    script = shutil.copy(EXAMPLES / "patrol.gd", tmp_path)
    printed = subprocess.check_output(["godot3-server", "--script", script], cwd=tmp_path)
    recording = tmp_path / "patrol.mmos"
    reader = read_feed(printed, recording)
    journal = reader.recorder.journal
    assert (journal.game.name, journal.timeline().newest) == ("Patrol", 599)
    assert not reader.problems.by_cause
    north, _ = journal.game.views(journal.timeline().frame(9))
    assert (north.position, north.activity, north.shapes[0].heading) == ((30, 0), "walk", 0)
    assert mmos("check", recording).exit_code == 0


def typed(session, *lines):
    for line in lines:
        CommandLine(session, COMMANDS).run(line)
        advance_until(session, lambda: session.task is None)
        assert not session.notice or session.notice.tone != "error", session.notice


def assert_it_forks(session, actor, field, other):
    """Setting a field in the past to what it is changes nothing, and to another value does."""

    def future_with(value):
        typed(session, "timeline 1", "goto 4t", f"set {actor} {field} {value}", "goto 12t")
        timeline = session.head.timeline
        assert timeline.origin.fork_tick == 4
        return [state(timeline.frame(tick)) for tick in range(5, 13)]

    state = session.head.game.state
    typed(session, "goto 12t", "goto 4t")
    original = [state(session.head.timeline.frame(tick)) for tick in range(5, 13)]
    assert future_with(views(session)[actor].values()[field]) == original
    assert future_with(other) != original
    assert_no_bad_line(session)


def test_the_babyai_bot_forks():
    with started(sys.executable, EXAMPLES / "babyai.py", "BabyAI-BossLevel-v0", 2) as session:
        typed(session, "goto 4t")
        x, y = tile_of(session.head.view.at)
        free = next(n for n in (x + 1, x - 1) if look_at(session, n, y).glyph == "·")
        assert_it_forks(session, "bot", "x", free)


def test_mesas_model_forks():
    with started(sys.executable, EXAMPLES / "wolf_sheep.py", 5) as session:
        typed(session, "goto 4t")
        assert_it_forks(session, next(iter(views(session))), "energy", 0)


@needs_mono
def test_the_game_in_c_sharp_forks_and_reads_any_value(tmp_path):
    subprocess.run(["mcs", f"-out:{tmp_path}/G.exe", EXAMPLES / "Guards.cs"], check=True)
    with started("mono", tmp_path / "G.exe") as session:
        CommandLine(session, COMMANDS).run('set Bo x {"a": [1e3, null, "é\\"]"], "b": true}')
        advance_until(session, lambda: session.task is None)
        assert "can be set, to numbers" in session.notice.text
        session.notice = None
        assert_it_forks(session, "Bo", "x", -2.5)


def test_the_behaviour_tree_takes_a_trial_and_restarts_after_an_edit(tmp_path):
    def first_difference(old, new):
        game = session.head.game
        found = finish(compare([Scan(game, old)], [Scan(game, new)]))
        return found.tick, [side.doing for side in found.decision.sides]

    script = Path(shutil.copy(EXAMPLES / "behaviour_tree.py", tmp_path))
    with started(sys.executable, script) as session:
        typed(session, "goto 6t")
        old, new = finish(trying(session, "unload"))
        assert first_difference(old, new) == (6, ["sweep", "empty bin"])
        script.write_text(script.read_text().replace('"%", 20)', '"%", 50)'))
        new = finish(session.source.restart(old, 30))
        assert first_difference(old, new) == (6, ["sweep", "charge"])


def test_the_manuals_game_takes_set(tmp_path):
    blocks = re.findall(r"(?s)```python\n(.*?)```", (DOCS / "feeds.md").read_text())
    (code,) = (block for block in blocks if "commands" in block)
    assert code.count("# new") == 6
    with started(sys.executable, "-c", code) as session:
        assert_it_forks(session, "orc", "hp", 5)
