import pytest

from mmos_tui.world.file.load import parse_world
from tests.support.scenario import STILL, Scene

LANE = "." * 90
COWARD = {"flee_below": 1, "turn_chance": 0, "turn_chance_step": 0, "leash": 500, "speed": 1}
NEVER_SAFE = COWARD | {"safe_distance": 500}


def fleeing(settings, drawing=f"@.g{LANE}", rules=STILL):
    return Scene(drawing, rules, mobs={"brute": settings})


def phases(scene):
    return [(e.tick, e.cause or e.phase, e.remaining) for e in scene.all("retreat")]


@pytest.mark.parametrize(("hp", "plan"), [(251, "attack"), (250, "flee")])
def test_it_flees_at_or_below_its_share_of_health_without_firing(hp, plan):
    scene = fleeing({"flee_below": 0.25}, f"@g{LANE}").run(2).command(f"set g hp {hp}").run(12)
    assert scene["g"].plan == plan
    assert len(scene.all("hit")) == (1 if plan == "flee" else 2)


def test_the_default_budget_drains_refunds_and_recovers():
    assert phases(fleeing(NEVER_SAFE).run(276)) == [
        (1, "start", 12),
        (80, "too_long", 4),
        (140, "recovered", 5.5),
        (141, "start", 5.5),
        (195, "exhausted", 0),
        (195, "spent", 0),
        (275, "recovered", 12),
        (276, "start", 12),
    ]


def test_no_recovery_refills_at_once_and_no_budget_is_unlimited():
    scene = fleeing(NEVER_SAFE | {"retreat_budget": 2, "retreat_recovery": 0, "turn_hold": 0})
    assert phases(scene.run(21))[-2:] == [(20, "spent", 0), (21, "start", 2)]
    scene = fleeing(NEVER_SAFE | {"retreat_budget": 0, "retreat_max": 1000})
    assert phases(scene.run(300)) == [(1, "start", 0)]


def test_a_cornered_mob_turns_and_fights():
    scene = fleeing(COWARD, "@.g.")
    assert scene.until("retreat", phase="turn").cause == "blocked"
    scene.until("hit", within=60)


def test_it_escapes_beyond_the_safe_distance_but_not_before_its_minimum():
    scene = fleeing(COWARD | {"safe_distance": 2.2, "aggro": 2})
    end = scene.until("fight", phase="end")
    assert (end.tick, end.reason, scene["g"].state) == (15, "escaped", "calm")


def test_it_keeps_running_while_the_target_is_closing():
    fast = COWARD | {"safe_distance": 2, "speed": 4}
    scene = fleeing(fast, rules={"detection_range": 50}).run(60)
    assert scene.gap("@", "g") > 12 and scene["g"].plan == "flee"


@pytest.mark.parametrize(("roll", "tick"), [(0.349, 15), (0.35, None)])
def test_the_turn_chance_counts_this_retreat(roll, tick):
    scene = fleeing(NEVER_SAFE | {"turn_chance": 0.15, "turn_chance_step": 0.2})
    turns = scene.command(f"roll g turn {roll}").run(24).all("retreat", phase="turn")
    assert [turn.tick for turn in turns] == ([tick] if tick else [])


def test_fleeing_spends_no_kite_budget_and_a_spent_one_does_not_stop_it():
    scene = Scene(f"@w{LANE}", STILL, mobs={"caster": {"flee_below": 0.5, "kite_budget": 0.3}})
    scene.until("kite", phase="exhausted")
    assert scene.command("set w hp 10").run()["w"].plan == "flee"
    assert len(scene.run(10).all("kite")) == 2


def test_an_emergency_retreat_spends_the_kite_budget_and_does_not_fire():
    scene = Scene(f"@w{LANE}", STILL, mobs={"caster": {"panic_fraction": 0.9}})
    first, second = scene.until("plan"), scene.until("plan")
    assert (first.mob_branch, second.mob_branch) == ("emergency_retreat", "back_away")
    assert first.plan == second.plan == "back_away"
    assert scene.all("kite")[0].tick == first.tick and scene.all("hit")[0].tick == second.tick


def test_a_cornered_mob_does_not_panic_but_fires():
    scene = Scene("@w", STILL, mobs={"caster": {"panic_fraction": 0.9}})
    plan = scene.until("plan", mob_branch="back_away")
    assert plan.mob_trace[0].reason.endswith("it is cornered")
    assert scene.run(10).all("hit")


def test_a_change_of_settings_carries_the_budget_over():
    scene = fleeing(NEVER_SAFE).run(10).command("rule mobs.brute.retreat_budget 1")
    assert scene.until("retreat", phase="exhausted").tick == 20


@pytest.mark.parametrize(("style", "reach"), [("caster", 7), ("archer", 6)])
@pytest.mark.parametrize("name", ["imp", "wolf"])
def test_a_type_that_is_made_to_kite_gets_working_distances(name, style, reach):
    mob = parse_world(f"[map]\ntext = '...'\n[mobs.{name}]\nstyle = '{style}'").spec.mobs[name]
    assert (mob.reach, mob.comfort) == (reach, 3)
