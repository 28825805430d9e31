"""The balance of the archipelago. MMOS_HUNT=20 tries it on twenty seeds."""

from collections import Counter

import pytest

from mmos_tui.game.builtin.names import BRANCHES_OF_INTENT
from mmos_tui.model.change import Change
from mmos_tui.model.entities import DRIVES
from mmos_tui.model.motion import distance
from mmos_tui.model.ticks import parse_time
from mmos_tui.sim.brain.brain import Brain
from mmos_tui.sim.engine import Engine
from mmos_tui.world.file.load import load_world
from tests.support.hunt import seeds

HALF_AN_HOUR = parse_time("30m")
WORK = ("gather", "shop", "auction")


@pytest.fixture(scope="module")
def world():
    return load_world("archipelago")


def run(engine, ticks):
    return [event for _ in range(ticks) for event in engine.step().events]


@pytest.fixture(scope="module", params=seeds(1))
def events(request, world):
    return run(Engine.start(world, world.spec.seed + request.param), HALF_AN_HOUR)


def count(events, kind, field):
    return Counter(getattr(event, field) for event in events if event.kind == kind)


def test_every_intent_and_branch_occurs_and_none_dominates(events):
    intents = count(events, "decision", "intent")
    assert set(intents) == set(BRANCHES_OF_INTENT)
    assert set(count(events, "decision", "branch")) == set(Brain().names)
    assert max(intents.values()) <= 0.7 * intents.total()


def test_adventurers_lead_full_lives(events):
    assert {"level_up", "revive", "rested", "sail", "logout"} <= {event.kind for event in events}
    assert max(count(events, "login", "actor").values()) > 1
    assert {"exhausted", "recovered"} <= set(count(events, "kite", "phase"))
    assert set(count(events, "auction", "phase")) == {"listed", "bought", "expired"}


def test_few_intents_time_out_or_fail(events):
    outcomes = count(events, "intent_end", "outcome")
    assert outcomes["timeout"] < 0.02 * outcomes.total()
    assert outcomes["failed"] < 0.1 * outcomes.total()


def test_nobody_is_stuck_and_a_third_are_always_online(events):
    everyone, last_done = len(count(events, "login", "actor")), {}
    for event in events:
        if event.kind == "logout":
            del last_done[event.actor]
            assert len(last_done) >= everyone / 3
        elif event.kind == "login" or (event.kind == "intent_end" and event.outcome == "done"):
            assert event.tick - last_done.get(event.actor, event.tick) < parse_time("5m")
            last_done[event.actor] = event.tick
    assert HALF_AN_HOUR - min(last_done.values()) < parse_time("5m")


@pytest.mark.parametrize("seed", seeds(10))
def test_the_adventurer_nearest_to_a_kiting_mob_drains_its_budget_at_once(world, seed):
    engine = Engine.start(world, seed)
    _, nearest = min(
        (distance(me.walk.at(0), mob.walk.at(0)), me.id)
        for me in engine.frame.adventurers()
        for mob in engine.frame.mobs()
        if mob.kite
    )
    events = run(engine, parse_time("15s"))
    opening = next(e for e in events if e.kind == "decision" and e.actor == nearest)
    phases = [e.phase for e in events if e.kind == "kite" and e.actor == opening.target]
    assert phases[:2] == ["start", "exhausted"]
    assert any(
        e.kind == "kill" and (e.actor, e.target) == (nearest, opening.target) for e in events
    )


@pytest.mark.parametrize("seed", seeds(1))
def test_two_adventurers_with_different_drives_live_different_lives(seed):
    # Fewer people make it quick. The two start alike, in one village.
    engine = Engine.start(load_world("archipelago", {"generate.adventurers": 8}), seed)
    first, second = engine.frame.adventurers()[1:3]
    x, y = first.home
    engine.command(Change.read(f"teleport {second.id} {x} {y}"))
    for me, strong in ((first, {"fight"}), (second, {"craft", "trade"})):
        engine.command(Change.read(f"set {me.id} speed 2"))
        for drive in DRIVES:
            engine.command(Change.read(f"set {me.id} {drive} {0.95 if drive in strong else 0.02}"))
    events = run(engine, parse_time("20m"))
    lives = [
        [event for event in events if event.kind == "decision" and event.actor == me.id]
        for me in (first, second)
    ]
    fighter, artisan = (sum(made.intent in WORK for made in life) for life in lives)
    assert artisan > 3 * fighter
    fighter, artisan = (sum(map(passes_up_a_fight, life)) for life in lives)
    assert artisan > 5 + 3 * fighter


def passes_up_a_fight(decision):
    return any(check.purpose == "fight" and not check.taken for check in decision.trace)
