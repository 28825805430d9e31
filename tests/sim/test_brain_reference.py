"""Keeps docs/reference/brains.md true."""

import re

import pytest

import mmos_tui
from mmos_tui.model import shape
from mmos_tui.sim.brain import actions, base_turn, trace_builder, values, vetting
from tests.support.manual import examples, first_column, quoted, rows, section
from tests.support.scenario import Scene

PAGE = "reference/brains.md"


def listed(*headings):
    words = (word for title in headings for word in first_column(section(PAGE, title), "Member"))
    return {re.sub(r"\(.*", "", word) for word in words}


def members(thing):
    return {name for name in dir(thing) if not name.startswith("_")}


def test_every_member_is_described():
    scene, turns = Scene("@.g"), {}
    brain, mob_brain = scene.engine.brain, scene.engine.mob_brain

    def note(turn):
        turns[type(turn).__name__] = turn
        return getattr(turn, "noticed", None)

    brain.add(note), mob_brain.add(note), mob_brain.aggro(name="hook")(note)
    scene.run(3)
    assert listed("Both brains", "Brain") == members(brain)
    assert listed("Both brains", "MobBrain") == members(mob_brain)
    assert listed("Every turn", "Turn") == members(turns["Turn"])
    for name in ("MobTurn", "AggroTurn"):
        assert listed("Every turn", "Both turns of a mob", name) == members(turns[name])


@pytest.mark.parametrize("name", ["Me", "MobMe", "Seen", "Budget"])
def test_every_field_of_a_view_is_listed(name):
    views = {row[0].strip("`"): quoted(row[1]) for row in rows(section(PAGE), "View")}
    assert views[name] == [*getattr(mmos_tui, name).__struct_fields__]


def test_the_limits():
    assert [int(row[1]) for row in rows(section(PAGE), "What")] == [
        vetting.MAX_GOALS,
        actions.MAX_EFFECTS,
        values.MAX_VALUES,
        base_turn.MAX_GAUGES,
        shape.MAX_SHAPES,
        shape.MAX_POINTS,
        values.MAX_TEXT,
        trace_builder.MAX_CANDIDATES,
    ]


def test_the_guides_witch_stands_until_she_is_hurt():
    names = {}
    exec(next(code for code in examples("brains.md", "python") if "witch" in code), names)
    sim = mmos_tui.Simulation(mmos_tui.load_world("duel"), mob_brain=names["mob_brain"])
    events = sim.run("20s")
    first_kite = next(event for event in events if event.kind == "kite")
    hits = [e for e in events if e.kind == "hit" and e.target == first_kite.actor]
    assert first_kite.tick == next(hit.tick for hit in hits if hit.hp <= 50)
