"""What a game's lines mean: three axes, strays, odd numbers, reused ids, nested goals and text."""

import json
import sys
from math import isnan

import pytest

from mmos_tui.cli.output import json_text
from mmos_tui.model.events import Decision
from mmos_tui.model.motion import tile_of
from mmos_tui.model.words import value_words
from mmos_tui.query.expressions import ActorExpression
from mmos_tui.query.log import Log, Topic, text_of
from mmos_tui.sources.feed import started_game
from mmos_tui.ui.map.ground import FIRST_CUSTOM, ground_tiles
from tests.support.feeds import advance_until, feed_journal, read_feed, started


def newest(lines, **flags):
    reader = read_feed(lines, **flags)
    assert not reader.problems.by_cause
    journal = reader.recorder.journal
    frame = journal.timeline().frame(journal.timeline().newest)
    return reader, journal.game.board(frame), journal.game.views(frame)


def decisions(lines):
    events = feed_journal(lines).timeline().events()
    return [(e.tick, e.actor, e.intent) for e in events if type(e) is Decision]


def hawk_and_mouse(up, ground):
    yield {"tick": 0, "id": "hawk", "x": 0, up: 12, ground: 0, "target": "mouse"}
    yield {"tick": 1, "id": "mouse", "x": 9, up: 0, ground: 20}


@pytest.mark.parametrize(("up", "ground"), ["yz", "zy"])
def test_the_axis_that_varies_least_is_the_height(up, ground):
    reader, _, (hawk, mouse) = newest(hawk_and_mouse(up, ground))
    assert (mouse.position, hawk.gap_to_target) == ((9, 20), pytest.approx(25))
    (said,) = reader.assumptions
    assert f"Taking {up} as" in said and f"--up {ground}" in said


@pytest.mark.parametrize(
    ("hello", "flag", "position", "gap"),
    [("z", None, (9, 0), 25), ("z", "y", (9, 20), 25), ("y", "none", (9, 0), 15)],
)
def test_the_flag_outranks_the_hello_and_nothing_is_then_assumed(hello, flag, position, gap):
    lines = [{"type": "hello", "up": hello}, *hawk_and_mouse("y", "z")]
    reader, _, (hawk, mouse) = newest(lines, up=flag)
    assert (mouse.position, hawk.gap_to_target) == (position, pytest.approx(gap))
    assert not reader.assumptions


def test_paths_shapes_candidates_and_the_origin_lie_on_the_ground():
    there = [14, 1, 23]
    shapes = {"den": {"kind": "rect", "at": there, "size": [2, 9, 4]}}
    trace = [{"branch": "go", "candidates": [{"at": there}]}]
    reader, board, (fox, hen) = newest(
        [
            {"type": "map", "rows": ["....."] * 5, "origin": [10, 0, 20]},
            {"id": "fox", "x": 10, "y": 1, "z": 20, "path": [there, [14, 23]], "shapes": shapes},
            {"id": "hen", "x": 14, "y": 1, "z": 23},
            {"type": "decision", "id": "fox", "intent": "go", "trace": trace},
        ]
    )
    (decision,) = reader.recorder.journal.timeline().events(kinds=["decision"])
    weighed = board.from_game_units(decision.trace[0].candidates[0].at)
    assert [*fox.path[1:], fox.shapes[0].at, weighed, hen.at] == [(4.5, 3.5)] * 5
    assert (board.size, fox.shapes[0].size) == ((5, 5), (2, 4))


def test_a_fall_through_the_floor_does_not_turn_the_map():
    walk = [{"tick": t, "id": "a", "x": t % 30, "y": 0, "z": t % 20} for t in range(150)]
    fall = [{"tick": 150 + t, "id": "a", "y": -t * t} for t in range(40)]
    assert newest(walk + fall)[1].up == "y"


def herd(scale, ticks=6):
    for tick in range(ticks):
        for n in range(3):
            yield {"tick": tick, "id": n, "x": (tick + 5 * n) * scale, "y": 7 * n * scale}


@pytest.mark.parametrize("scale", [0.01, 1, 60])
@pytest.mark.parametrize("pool", [1, 40])
@pytest.mark.parametrize("is_first", [True, False])
def test_parked_objects_leave_the_maps_scale_alone(scale, pool, is_first):
    parked = [{"id": f"shot{n}", "x": -9999, "y": -9999} for n in range(pool)]
    lines = [*parked, *herd(scale)] if is_first else [*herd(scale), *parked]
    (reader, board, _), (_, usual, _) = newest(lines), newest(herd(scale))
    assert (board.size, board.cell) == (usual.size, usual.cell)
    assert reader.assumptions == ["The map does not reach shot0, far off at -9999, -9999."]


@pytest.mark.parametrize("xs", [(0, 9000), (0, 5, 4000, 9000, -7000), (0, 5, 9000, 9005)])
def test_a_wide_world_has_no_strays(xs):
    lines = [{"tick": t, "id": x, "x": x + t, "y": 0} for t in range(3) for x in xs]
    reader, board, views = newest(lines)
    assert all(board.holds(tile_of(view.at)) for view in views) and not reader.assumptions


@pytest.mark.parametrize("odd", ["NaN", "-nan(ind)", "inf", "-Infinity", "1.#INF00", "∞", "1e999"])
def test_an_odd_number_affects_only_itself(odd):
    line = """{"tick": 1, "id": "a", "x": @, "hp": @, "max_hp": 9, "ammo": 3, "say": "inf \\ud83d",
        "goals": [{"kind": "wait", "timeout": @}], "gauges": {"air": {"value": 2, "max": @}}}"""
    choice = """{"type": "decision", "id": "a", "intent": "go",
        "trace": [{"branch": "go", "inputs": {"x": @}, "candidates": [{"at": [@, 1]}]}]}"""
    odd_lines = [text.replace("\n", "").replace("@", odd) for text in (line, choice)]
    reader, _, (me,) = newest([{"tick": 0, "id": "a", "x": 1, "y": 2}, *odd_lines])
    journal = reader.recorder.journal
    assert isnan(me.actor.fields["x"]) and (me.at, me.position, me.health) == (None, None, None)
    assert (me.goals[0].timeout, me.gauges[0][:3], me.activity) == (None, ("air", 2, 0), "go")
    printed = json.loads(json_text(me.values()))
    assert (printed["hp"], printed["ammo"], printed["say"]) == (None, 3, "inf \ufffd")
    (check,) = next(journal.timeline().events(kinds=["decision"])).trace
    assert isnan(check.inputs["x"]) and check.candidates[0].at is None
    asked = ("hp", "hp > 0 or hp <= 0", "hp != hp")
    values = [ActorExpression(text, journal.game, me.id).value_of(me) for text in asked]
    assert value_words(values) == "[NaN, False, True]"


@pytest.mark.parametrize("back", [3, 4])
@pytest.mark.parametrize(("change", "number"), [({"kind": "coin"}, 3), ({"name": "B"}, 3), ({}, 1)])
def test_an_id_that_is_used_again(back, change, number):
    lines = [
        {"tick": 0, "id": "e1", "kind": "bat", "name": "A"},
        {"id": "cat", "target": "e1"},
        {"type": "decision", "id": "e1", "intent": "fly"},
        {"tick": 3, "type": "event", "kind": "death", "id": "e1"},
        {"id": "e1", "gone": True},
        {"tick": back, "id": "e1", "state": "drop"},
        {"id": "e1", "kind": "bat", "name": "A"} | change,
        {"tick": 9, "id": "e1", "state": "rest"},
    ]
    assert decisions(lines) == [(0, 1, "fly"), (back, number, "drop"), (9, number, "rest")]
    reader, _, views = newest(lines)
    (death,) = reader.recorder.journal.timeline().events(kinds=["death"])
    assert death.actor == 1 and not any(view.is_dead for view in views)
    assert next(view for view in views if view.name == "cat").target.id == number


def test_a_change_of_the_innermost_goal_is_a_decision():
    def line(tick, step, later):
        fetch = {"kind": "fetch", "children": [step, later]}
        return {"tick": tick, "id": 1, "goals": [{"kind": "build", "children": [fetch]}, "sleep"]}

    lines = [line(0, "walk", "chop"), line(1, "walk", "dig"), line(2, "dig", "carry")]
    assert decisions(lines) == [(0, 1, "walk"), (2, 1, "dig")]
    rows = [(goal.depth, goal.kind) for goal in newest(lines)[2][0].goals]
    assert rows == [(0, "build"), (1, "fetch"), (2, "dig"), (2, "carry"), (0, "sleep")]


def test_each_wide_glyph_of_a_map_looks_different():
    _, board, _ = newest([{"type": "map", "rows": ["木水・＃", "🧱⬜\ufe0f■山"]}, {"id": 1}])
    tiles = ground_tiles("truecolor", board.looks, True)[FIRST_CUSTOM:, 0, 0]
    drawn = {look.glyph: chr(code) for look, code in zip(board.looks, tiles["ch"], strict=True)}
    assert len(set(drawn.values())) == 8 and board.size == (4, 2)
    assert [drawn[glyph] for glyph in "・＃■"] == ["·", "#", "■"]


def test_a_run_of_text_is_one_entry_of_the_log():
    lines = []
    for tick in range(300):
        lines += [{"tick": tick, "id": 1, "state": "run" if tick < 120 else "hide"}]
        lines += [f"Think() at {tick}", "Update()"]
    journal = feed_journal(lines)
    timeline = journal.timeline()
    log = Log(journal.game, Topic(timeline, 1))
    for now, counts in (299, [2, 0, 240, 0, 358]), (130, [2, 0, 240, 0, 20]):
        log.aim(log.topic, now, now, 20)
        while log.is_reading:
            log.work()
        assert [len(entry.repeats or ()) for entry in log.entries] == counts
    texts = [line.text for line in text_of(log.entries[-1], timeline, 130)]
    assert texts == ["Think() at 130", "Update()"]


def test_a_game_that_reads_its_own_input_gets_a_hint(monkeypatch):
    monkeypatch.setattr(started_game, "_STALLED_SECONDS", 0)
    code = """print('{"tick": 0, "id": 1}\\n{"tick": 1}'); input("move> ")"""
    with started(sys.executable, "-c", code) as session:
        advance_until(session, lambda: session.notice)
        assert "its own input" in session.notice.text and "--follow" in session.notice.text


def test_a_map_line_that_is_skipped_leaves_the_origin_alone():
    maps = [{"type": "map", "rows": ["#"]}, {"type": "map", "rows": [], "origin": [50, 50]}]
    journal = feed_journal([*maps, {"type": "hello", "up": "z"}, {"tick": 0, "id": "orc"}])
    assert journal.game.board(journal.timeline().frame(0)).origin == (0, 0)


def test_a_z_that_is_no_number_counts_as_a_missing_one():
    actors = [{"id": "a", "x": 1, "y": 900}, {"id": "b", "x": 1, "y": 900, "z": "deep"}]
    _, _, (one, other) = newest(actors, up="y")
    assert (one.position, one.height) == (other.position, other.height) == ((1, 0), 900)


def test_true_and_false_are_not_amounts_of_health():
    _, _, (view,) = newest([{"id": "a", "hp": False, "max_hp": True}])
    assert (view.hp, view.health) == (None, None)
