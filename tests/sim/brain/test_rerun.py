"""A decision that is made again is the decision that was made."""

from collections import Counter
from random import Random

import pytest

from mmos_tui.model.errors import InputError
from mmos_tui.sim.brain.intents import Intent, idle
from mmos_tui.sim.brain.rerun import Rerun
from mmos_tui.sim.engine import Engine
from mmos_tui.world.file.load import load_world
from tests.support.busy_brains import with_busy_brains
from tests.support.hunt import HUNT, generated_world, seeds
from tests.support.invariants import snapshot
from tests.support.scenario import STILL, Scene


def rerun_of(engine, before, actor, **options):
    state = engine.state
    return Rerun(
        state.stored_world, state.seed, before, actor, engine.brain, engine.mob_brain, **options
    )


def next_rerun(scene, mark):
    return rerun_of(scene.engine, snapshot(scene.engine.frame), scene.ids[mark])


def check_reruns(engine, ticks, share):
    """Rerun that share of the recorded decisions, and count each kind."""
    random, counts = Random(1), Counter()
    for _ in range(ticks):
        before = snapshot(engine.frame)
        for event in engine.step().events:
            recorded = getattr(event, "trace", None) or getattr(event, "mob_trace", None)
            if not recorded or random.random() > share:
                continue
            rerun = rerun_of(engine, before, event.actor, of_hooks=event.kind == "fight")
            assert rerun.remake().trace == recorded, event
            assert [rerun.attempt(check.branch).check for check in recorded] == list(recorded)
            counts[rerun.kind] += 1
    return counts


@pytest.mark.parametrize("seed", seeds(2))
@pytest.mark.parametrize("name", ["duel", "frontier", "camp", "archipelago"])
def test_every_rerun_equals_its_recorded_trace(name, seed):
    share = 0.2 if name == "archipelago" and not HUNT else 1
    counts = check_reruns(Engine.start(load_world(name), seed), 200, share)
    assert counts["decision"] and counts["plan"]


@pytest.mark.parametrize("seed", seeds(3))
def test_so_does_every_rerun_under_users_brains(seed):
    counts = check_reruns(with_busy_brains(Engine.start(generated_world(seed), seed)), 250, 1)
    assert counts["decision"] and counts["plan"] and counts["interrupt"] + counts["aggro"]


def test_a_mob_can_be_asked_on_any_tick_of_a_fight():
    engine, asked = Engine.start(load_world("camp"), 1), set()
    for _ in range(250):
        before = snapshot(engine.frame)
        engine.step()
        for mob in engine.frame.mobs():
            if mob.plan:
                winner = rerun_of(engine, before, mob.id).remake().trace[-1]
                assert (winner.branch, winner.reason) == (mob.mob_branch, mob.reason)
                asked.add(winner.branch)
    assert {"attack", "back_away", "flee"} <= asked


def test_an_adventurer_does_not_see_itself_and_the_frame_is_left_alone():
    scene = Scene("@..").run()
    scene.engine.brain.add(after="wander", name="company")(
        lambda turn: turn.because(f"sees {len(turn.adventurers())}")
    )
    before = snapshot(scene.engine.frame)
    rerun = rerun_of(scene.engine, scene.engine.frame, scene.ids["@"])
    assert rerun.attempt("company").check.reason == "sees 0"
    assert scene.engine.frame == before


def test_the_given_caller_wraps_only_the_branch_asked_about():
    called = []

    def call(name, branch, turn):
        called.append(name)
        return branch(turn)

    assert next_rerun(Scene("@.m").run(), "@").attempt("wander", call).outcome == "wander"
    assert called == ["wander"]


def test_it_says_why_an_interrupt_is_not_tried():
    scene = Scene("@..", STILL)
    scene.engine.brain.add(name="wait")(lambda turn: Intent("wait", [idle(9)]))
    scene.engine.brain.interrupt(on="hit", name="flinch")(lambda turn: None)
    scene.engine.brain.interrupt(every=1, name="look")(lambda turn: turn.because("all clear"))
    rerun = next_rerun(scene.run(6), "@")
    assert (rerun.kind, rerun.names) == ("interrupt", [])
    assert rerun.skipped("flinch") == "it is tried only after a hit, and there has been none"
    assert rerun.skipped("look") == "it is tried only every 1 s, and the next time is 0.3 s later"
    assert rerun.skipped("rest") == "it is tried only between intents, and wait was running"
    rerun = next_rerun(scene.run(3), "@")
    assert rerun.skipped("look") is None
    assert [check.reason for check in rerun.remake().trace] == ["all clear"]


def test_it_says_why_a_mobs_branch_is_off():
    scene = Scene("@..g", STILL)
    scene.engine.mob_brain.add(name="cackle", species="caster")(lambda turn: turn.hold())
    scene.until("plan")
    rerun = next_rerun(scene, "g")
    assert rerun.names == ["attack", "close_in"]
    assert rerun.skipped("cackle") == "it is only for caster, and this is a brute"
    assert rerun.attempt("cackle").outcome is None
    assert rerun.skipped("flee") == "its flee_below is 0, so it never flees"


def test_an_actor_with_nothing_to_decide_is_refused():
    with pytest.raises(InputError, match=r"dummy made no decision at 00:00\.2: it was not in a"):
        next_rerun(Scene("@....m", STILL).run(), "m")
