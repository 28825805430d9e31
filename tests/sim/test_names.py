"""The names that the screen and expressions know are those that the rules use."""

from mmos_tui.game.builtin import names
from mmos_tui.sim.brain.brain import Brain
from mmos_tui.sim.brain.intents import ERRAND_DRIVES
from mmos_tui.sim.engine import Engine
from mmos_tui.sim.goals.kind import KINDS
from mmos_tui.sim.mobs.brain import MobBrain
from mmos_tui.sim.mobs.plan import PLAN_TYPES
from tests.support.hunt import generated_world


def test_the_branches_are_those_of_the_brains():
    assert (list(names.BRANCHES), list(names.MOB_BRANCHES)) == (Brain().names, MobBrain().names)


def test_each_wording_is_for_something_that_exists():
    assert set(names.GOAL_KINDS) <= set(KINDS) and set(names.PLANS) <= set(PLAN_TYPES)
    assert {name for name in names.PLANS if PLAN_TYPES[name].engages} == set(names.ENGAGING_PLANS)
    assert names.plan_phrase("circle_left") == "circle left"


def test_each_intent_comes_from_a_branch_that_is_listed_for_it():
    engine = Engine.start(generated_world(0), 0)
    events = [event for _ in range(1000) for event in engine.step().events]
    for decision in (event for event in events if event.kind == "decision"):
        assert decision.branch in names.BRANCHES_OF_INTENT[decision.intent]
    assert all(names.BRANCHES_OF_INTENT[errand] == ("errand",) for errand in ERRAND_DRIVES)
