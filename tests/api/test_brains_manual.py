"""Keeps docs/brains.md true."""

from runpy import run_path

import pytest

from mmos_tui import Simulation, load_world
from mmos_tui.sources.live.brains import BRANCH_SECONDS, LOAD_SECONDS
from tests.support.headless import DOCS
from tests.support.manual import examples, section
from tests.support.scenario import draw_world


def example(name):
    return run_path(str(DOCS / "examples" / name))["brain"]


def first_decision(world, brain):
    events = Simulation(world, brain=brain).run(5)
    return next(event for event in events if event.kind == "decision")


def test_the_watchdogs_limits():
    assert f"more than {BRANCH_SECONDS:g} s, and" in section("brains.md")
    assert f"more than {LOAD_SECONDS:g} s to load" in section("brains.md")


@pytest.mark.parametrize("name", ["rest_when_hurt.py", "avoid_kiters.py"])
def test_the_page_shows_each_example_as_it_is(name):
    assert (DOCS / "examples" / name).read_text() in examples("brains.md", "python")


def test_rest_when_hurt_rests_where_the_built_in_brain_fights_on():
    world = draw_world("I....@g..g..", mobs={"brute": {"health": 30, "damage": 15}})

    def after_the_first_kill(brain):
        sim = Simulation(world, brain=brain)
        sim.run("1m", until="kind == 'kill'")
        assert sim.frame().actors[0].hp < 60
        return next(e for e in sim.run(10) if e.kind == "decision")

    assert first_decision(world, example("rest_when_hurt.py")).intent == "kill"
    assert after_the_first_kill(None).intent == "kill"
    rested = after_the_first_kill(example("rest_when_hurt.py"))
    assert (rested.branch, rested.intent) == ("rest_when_hurt", "visitSettlement")


def test_avoid_kiters_walks_past_the_caster_that_the_built_in_brain_attacks():
    world = draw_world("..@.w..m..")
    assert first_decision(world, None).label == "caster"
    decision = first_decision(world, example("avoid_kiters.py"))
    assert decision.label == "dummy"
    assert decision.trace[-1].candidates[0].rejected == "it kites"


def test_the_memory_example_prays_once():
    names = {}
    exec(examples("brains.md", "python")[-1], names)
    sim = Simulation(load_world("duel", {"detection_range": 0}), brain=names["brain"])
    assert [e.intent for e in sim.run("2m") if e.kind == "decision"].count("pray") == 1
    assert sim.frame().actors[0].memory == {"prayed": True}
