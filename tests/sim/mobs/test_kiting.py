from itertools import groupby

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mmos_tui.model.motion import distance
from mmos_tui.sim.mobs.kite_budget import KiteBudget
from tests.support.scenario import STILL, Scene

CORRIDOR = f"""
    {"~" * 72}
    ~.@......w{"." * 61}~
    {"~" * 72}
"""
WITCH = {"health": 80, "speed": 2.7, "leash": 100, "kite_speed": 1}
RUNNERS = [(1, 0.7), (2, 1.3), *((seed, None) for seed in range(3, 9))]


def corridor(seed=1, speed_factor=1, rules=None, **witch):
    marks = {"@": {"speed_factor": speed_factor}}
    return Scene(CORRIDOR, rules, seed=seed, marks=marks, mobs={"caster": WITCH | witch})


def backs_away(scene):
    """Run a tick, and tell from the outside whether the caster kited in it."""
    before = scene.at("w")
    scene.run()
    return scene["w"].plan == "back_away" and scene.at("w") != before


def stored(scene):
    kite = scene["w"].kite
    return kite.remaining.at(scene.tick), kite.recovery_timer.at(scene.tick), kite.exhausted


@pytest.mark.parametrize(("seed", "speed_factor"), RUNNERS)
def test_the_budget_lets_a_slower_fighter_win(seed, speed_factor):
    scene, kited = corridor(seed, speed_factor), []
    while not scene.all("kill") and scene.tick < 200:
        kited.append(backs_away(scene))
    assert scene.all("kill", "@")
    assert not scene.all("intent_end", outcome="timeout")

    _, *spells = [len(list(ticks)) for _, ticks in groupby(kited)]
    assert spells[:2] == [25, 50]
    first = kited.index(True) + 1
    assert [(event.phase, event.tick - first) for event in scene.all("kite")][:4] == [
        ("start", 0),
        ("exhausted", 24),
        ("recovered", 74),
        ("start", 75),
    ]


@pytest.mark.parametrize(("seed", "speed_factor"), RUNNERS)
def test_without_a_budget_no_blow_lands(seed, speed_factor):
    scene = corridor(seed, speed_factor, kite_budget=0)
    end = scene.until("intent_end")
    assert (end.intent, end.goal, end.outcome) == ("kill", "move_to", "timeout")
    assert not scene.all("hit", "@")
    assert [event.phase for event in scene.all("kite")] == ["start"]


@settings(max_examples=25, deadline=None)
@given(
    budget=st.sampled_from([0, 0.1, 0.25, 1, 2.5]),
    recovery=st.sampled_from([0, 0.1, 0.35, 2]),
    refund=st.sampled_from([0, 0.3, 0.5, 2]),
    # Putting the fighter far behind gives the caster a rest.
    setbacks=st.sets(st.integers(1, 150), max_size=8),
)
def test_the_stored_ramps_agree_with_a_budget_ticked_by_hand(budget, recovery, refund, setbacks):
    rules = {"kite_refund_rate": refund}
    scene = corridor(rules=rules, health=1000, kite_budget=budget, kite_recovery=recovery)
    model = KiteBudget()
    for tick in range(150):
        if tick in setbacks:
            scene.command(f"teleport @ {int(scene.at('w')[0]) - 5} 1")
        model.tick(backs_away(scene), 0.1, budget, recovery, refund_rate=refund)
        assert stored(scene) == pytest.approx(
            (model.remaining, model.recovery_timer, model.exhausted)
        )


def test_it_fires_while_it_backs_away_and_stays_at_its_comfort_distance():
    scene = corridor(speed=30)
    start, shots = scene.until("kite", phase="start"), len(scene.all("hit", "w"))
    while scene.tick < start.tick + 24:
        assert backs_away(scene)
        assert scene.gap("@", "w") == pytest.approx(3)
    assert len(scene.all("hit", "w")) >= shots + 2


def test_it_backs_away_at_four_fifths_of_its_speed():
    scene = Scene("@w......", STILL).run()
    assert scene.at("w") == pytest.approx((1.5 + 0.8 * 3 * 0.1, 0.5))


def test_it_follows_the_shore_when_the_way_back_is_blocked():
    scene = Scene(
        """
        ....~
        ....~
        ....~
        ..@w~
        ~~~~~
        """,
        STILL,
    ).run(24)
    assert scene.gap("@", "w") == pytest.approx(3)
    assert scene.at("w")[1] < 1.5


def test_a_cornered_mob_is_not_kiting():
    scene = Scene("~.@w~", STILL).run(60)
    assert scene["w"].plan == "back_away"
    assert [event.phase for event in scene.all("kite")] == ["start", "stop"]
    assert stored(scene) == (2.5, 0, False)


def test_it_never_backs_beyond_its_leash():
    scene = corridor(leash=2)
    while not scene.all("kill"):
        assert distance(scene.run().at("w"), scene["w"].home) <= 2
    assert scene.all("kite", phase="start")
    assert not scene.all("fight", reason="leash")


def test_a_spent_mob_holds_instead_of_closing_in():
    scene = corridor()
    spent = scene.until("kite", phase="exhausted")
    scene.command("drop @").command("set @ detection 0").command("teleport @ 1 1")
    scene.command("rule wander_radius 0")
    where = scene.at("w")
    assert scene.until("plan").plan == "hold"
    chase = scene.until("plan")
    assert (chase.plan, chase.previous, chase.tick) == ("close_in", "hold", spent.tick + 51)
    assert scene["w"].walk.points[0] == where


def test_each_mob_owns_its_budget():
    scene = Scene("w....@.w.....", STILL).run(3)
    first, second = (mob.kite.remaining.at(scene.tick) for mob in scene.engine.frame.mobs())
    assert (first, second) == (2.5, 2.2)


def test_it_refills_after_a_fight_and_is_reset_for_the_next():
    scene = Scene("@w........", STILL).run(8).command("remove @").run(4)
    assert scene["w"].state == "calm"
    assert stored(scene)[0] == pytest.approx(2.5 - 0.8 + 4 * 0.05)
    scene.command("spawn adventurer 8 0 1").until("fight", phase="start")
    assert stored(scene)[0] == 2.5


def test_a_hold_runs_out_after_the_fight():
    scene = corridor()
    spent = scene.until("kite", phase="exhausted")
    assert scene.command("remove @").until("kite").tick == spent.tick + 50
    assert stored(scene) == (2.5, 0, False)


def test_death_clears_it():
    scene = corridor()
    scene.until("death")
    assert stored(scene) == (0, 0, False)


def test_a_smaller_budget_applies_in_the_middle_of_a_fight():
    scene = corridor()
    scene.until("kite", phase="start")
    now = scene.command("rule mobs.caster.kite_budget 0.5").tick
    assert scene.until("kite", phase="exhausted").tick == now + 5
