"""Bugs that real mobs have had. Each is caused, and has a healthy twin that is not flagged."""

import pytest

from mmos_tui.analysis.check.findings import Fault
from mmos_tui.analysis.check.scan import check
from tests.support.headless import Tape, brain_of, finish
from tests.support.scenario import STILL, draw_world

ROAD = "." * 200
HUNTER = "brain.add(lambda turn: turn.kill(turn.mobs(999)[0]) if turn.mobs(999) else None)\n"
FLEES = {"flee_below": 1, "leash": 999, "speed": 3.5, "damage": 0}


def faults(drawing, mob, body="", rules=None, ticks=600):
    world = draw_world(drawing, rules, mobs={"caster": mob, "brute": mob})
    tape = Tape(world, brain=brain_of(body) if body else None).run(ticks)
    return {f.title: f for f in finish(check(tape.journal, tape.timeline)).findings if f.actor == 2}


def mob_branch(answer):
    return f"mob_brain = MobBrain()\nmob_brain.add(lambda turn: {answer}, name='mine')"


def test_a_caster_that_is_never_caught():
    caster = {"kite_speed": 1, "leash": 999}
    [found] = faults(f".@....w{ROAD}", caster | {"kite_budget": 0}).values()
    assert (found.kind, found.title) == ("kiting", Fault.UNCATCHABLE.title)
    assert "kite budget is unlimited" in found.detail
    assert faults(f".@....w{ROAD}", caster) == {}


def test_a_mage_that_retreats_and_never_casts():
    caster = {"kite_budget": 0, "leash": 999, "kite_speed": 1.5, "aggro": 12}
    shy = mob_branch("turn.back_away() if turn.distance < 12 else turn.hold()")
    found = faults(f".@.........w{ROAD}", caster, HUNTER + shy)[Fault.ONLY_RETREATS.title]
    assert found.kind == "passive" and "its reach is 7" in found.detail
    healthy = mob_branch("turn.back_away() if turn.distance < 3 else None")
    assert faults(f".@.........w{ROAD}", caster | {"kite_budget": 2.5}, HUNTER + healthy) == {}


@pytest.mark.parametrize("stops_at", ["turn.in_reach", "turn.distance < 2"])
def test_a_mob_that_walks_up_and_stands_there(stops_at):
    body = mob_branch(f"turn.hold() if {stops_at} else turn.close_in()")
    [found] = faults("..@..g..", {}, body, STILL).values()
    assert found.title == Fault.STANDS.title and "the branch mine" in found.detail
    healthy = mob_branch("turn.attack() if turn.in_reach else turn.close_in()")
    assert faults("..@..g..", {}, healthy, STILL) == {}


def test_a_mob_that_flees_for_ever():
    endless = {"retreat_budget": 0, "retreat_max": 1e6, "turn_chance": 0, "turn_chance_step": 0}
    [found] = faults(f".@..g{ROAD}", FLEES | endless | {"speed": 3}, HUNTER).values()
    assert (found.kind, found.title) == ("fleeing", Fault.FLEES_FOR_EVER.title)
    assert faults(f".@..g{ROAD}", FLEES | {"speed": 3}, HUNTER) == {}


def test_a_mob_that_flees_calms_down_and_attacks_again():
    timid = FLEES | {"aggro": 6, "turn_chance": 0, "turn_chance_step": 0, "speed": 6}
    found = faults(f".@..g{ROAD}", timid | {"safe_distance": 5}, "", STILL)
    assert "flees and escapes" in found[Fault.FLEE_LOOP.title].detail
    # While its target is still coming, it does not calm down.
    assert faults(f".@..g{ROAD}", timid | {"safe_distance": 5}, HUNTER) == {}


def test_a_mob_that_shudders_at_the_edge_of_its_range():
    walker = "brain.add(lambda turn: Intent('walk', [move_to((1.5, 0.5))]))"
    caster, rules = {"leash": 999, "aggro": 7, "damage": 0}, {"move_speed": 1.5}
    [found] = faults(f"{ROAD}@.....w", caster, walker, rules | {"engaged_reach": 1}).values()
    assert (found.kind, found.title) == ("flicker", Fault.SHUDDERS.title)
    assert faults(f"{ROAD}@.....w", caster, walker, rules | {"engaged_reach": 1.5}) == {}


@pytest.mark.parametrize("speed", [0.3, 2])
def test_a_mob_that_goes_home_heals_and_runs_back(speed):
    wolf = {"aggro": 12, "speed": speed, "damage": 0}
    [found] = faults("..@.........g..", wolf | {"leash": 5}, "", STILL, 1600).values()
    assert (found.kind, found.title) == ("loop", Fault.LEASH_LOOP.title)
    assert faults("..@.........g..", wolf | {"leash": 20}, "", STILL, 1600) == {}


def test_a_caster_is_not_uncatchable_if_nobody_tries_to_catch_it():
    passes_by = "brain.add(lambda turn: Intent('walk', [move_to((200.5, 0.5))]))"
    caster = {"kite_speed": 1, "leash": 999, "kite_budget": 0, "damage": 0}
    assert Fault.UNCATCHABLE.title not in faults(f".@....w{ROAD}", caster, passes_by)
