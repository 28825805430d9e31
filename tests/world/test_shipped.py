"""Each shipped world is what it says it is."""

from collections import Counter

import pytest

from mmos_tui.model.events import Decision, Kill, KitePhase
from mmos_tui.sim.engine import Engine
from mmos_tui.world.file.load import load_world, shipped_worlds
from mmos_tui.world.rules import Rules


def run(name, seconds, seed=1):
    engine = Engine.start(load_world(name), seed)
    return engine, [event for _ in range(seconds * 10) for event in engine.step().events]


@pytest.mark.parametrize("name", shipped_worlds())
def test_it_loads_with_no_warning(name):
    warnings = []
    assert load_world(name, warn=warnings.append).spec.description
    assert warnings == []


def test_classic_has_the_six_published_branches_and_no_softening():
    literal = Rules(errands=False, share_mobs=True, min_session=0, mob_level_gap=1000)
    assert load_world("classic").rules == literal
    _, events = run("classic", 30)
    traces = [tuple(c.branch for c in e.trace) for e in events if isinstance(e, Decision)]
    assert max(traces, key=len) == ("logout", "pvp", "combat", "rest", "explore", "wander")


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_both_factions_win_fights_on_the_frontier(seed):
    engine, events = run("frontier", 300, seed)
    killers = [event.actor for event in events if isinstance(event, Kill) and event.pvp]
    wins = Counter(engine.frame.entities[killer].faction for killer in killers)
    assert min(wins["Tide"], wins["Ember"]) >= 3


def test_duel_shows_a_budget_run_out_at_once():
    _, events = run("duel", 15)
    assert "exhausted" in [event.phase for event in events if isinstance(event, KitePhase)]


def test_camp_shows_fleeing_and_panic_in_its_first_minutes():
    _, events = run("camp", 180)
    assert {"flee", "emergency_retreat"} <= {e.mob_branch for e in events if e.kind == "plan"}
    assert "turn" in [event.phase for event in events if event.kind == "retreat"]


def test_crowd_has_its_six_hundred_and_keeps_them_online():
    spec = load_world("crowd").spec
    assert [sum(e.count for e in group) for group in (spec.adventurers, spec.spawners)] == [
        200,
        400,
    ]
    assert spec.rules.logout_chance == 0
