import pytest

from mmos_tui.sim.brain.actions import damage, heal
from mmos_tui.sim.brain.calling import BrainError
from mmos_tui.sim.engine import Engine
from mmos_tui.sim.mobs.brain import MobBrain
from mmos_tui.world.file.load import load_world
from tests.support.invariants import snapshot
from tests.support.scenario import STILL, Scene

LANE = "." * 30


def fighting(drawing, branch, rules=STILL, **settings):
    scene = Scene(drawing, rules, **settings)
    scene.engine.mob_brain.add(name="mine")(branch)
    return scene


def test_a_brain_that_changes_nothing_gives_the_same_run_on_every_tick():
    plain, copied = (Engine.start(load_world("frontier"), 1) for _ in range(2))
    for name in copied.mob_brain.names:
        original = copied.mob_brain[name]
        copied.mob_brain.replace(name)(lambda turn, original=original: original(turn))

    def happenings(engine):
        events = [event for _ in range(600) for event in engine.step().events]
        for event in events:
            if event.kind == "plan":
                event.mob_trace = event.mob_trace[-1:]  # a user's branch is never left out
        return events, engine.frame

    assert happenings(copied) == happenings(plain)


def test_it_runs_on_every_tick_and_a_plan_is_stored_when_the_branch_changes():
    ticks = []

    def mine(turn):
        ticks.append(turn.tick)
        turn.because(f"tick {turn.tick}")
        return turn.attack() if turn.tick <= 10 else None

    scene = fighting("@g", mine).run(30)
    assert ticks == list(range(1, 31))
    plans = scene.all("plan")
    assert [(p.tick, p.plan, p.mob_branch) for p in plans] == [
        (1, "attack", "mine"),
        (11, "attack", "attack"),
    ]
    assert [(c.branch, c.taken) for c in plans[1].mob_trace] == [("mine", False), ("attack", True)]


def test_a_branch_can_be_added_or_replaced_for_some_species():
    scene = Scene("g.@.w", STILL)
    brain = scene.engine.mob_brain
    brain.add(before="back_away", species="caster", name="stand")(lambda turn: turn.attack())
    brain.replace("close_in", species=["caster", "rat"])(lambda turn: turn.hold())
    scene.run(3)
    assert (scene["w"].mob_branch, scene["g"].plan) == ("stand", "close_in")
    assert brain._species_named() == {"stand": ("caster",), "close_in": ("caster", "rat")}
    assert MobBrain().names == [
        "flee",
        "emergency_retreat",
        "back_away",
        "attack",
        "hold",
        "close_in",
    ]


@pytest.mark.parametrize("mark", "gw")
def test_backing_away_is_charged_whichever_branch_asked(mark):
    scene = fighting(f"@...{mark}{LANE}", lambda turn: turn.back_away())
    start, spent = scene.until("kite", phase="start"), scene.until("kite", phase="exhausted")
    assert spent.tick - start.tick == 24
    assert scene.gap("@", mark) > 7
    assert "its kite budget is spent" in scene.until("plan").mob_trace[0].reason


def test_attack_stands_still_and_only_attack_fires():
    scene = fighting("@..g", lambda turn: turn.attack()).run(30)
    assert scene.gap("@", "g") == 3 and not scene.all("hit")
    scene = Scene("@..g", STILL)
    scene.engine.mob_brain.remove("attack")
    assert scene.run(30).gap("@", "g") < 0.1 and not scene.all("hit", "g")


def test_with_no_branch_left_it_holds():
    scene = Scene("@..g", STILL)
    scene.engine.mob_brain.remove("close_in")
    plan = scene.until("plan")
    assert (plan.plan, plan.mob_branch) == ("hold", "none")


def test_a_plan_can_name_another_target():
    scene = fighting(
        "A....@...w",
        lambda turn: turn.attack(turn.adventurers(20)[-1]),
        mobs={"caster": {"reach": 9}},
    )
    assert scene.until("hit").target == scene.ids["A"]
    fights = [(e.phase, e.target, e.reason) for e in scene.all("fight")]
    near, far = scene.ids["@"], scene.ids["A"]
    assert fights == [
        ("start", near, "aggro"),
        ("end", near, "switched"),
        ("start", far, "switched"),
    ]


def test_it_walks_to_a_spot_and_then_goes_home():
    def mine(turn):
        return turn.go_home() if turn.me.at == (8.5, 0.5) else turn.move_to((8.5, 0.5))

    scene = fighting("@..g......", mine)
    assert scene.until("fight", phase="end").reason == "went_home"
    assert (scene["g"].state, scene.at("g")) == ("returning", (8.5, 0.5))


def test_an_action_has_its_effects_once_it_has_been_chosen_for_long_enough():
    scene = fighting("@..g", lambda turn: turn.act("zap", 1, [damage(5, turn.target)])).run(35)
    assert [(hit.tick, hit.action) for hit in scene.all("hit")] == [
        (10, "zap"),
        (20, "zap"),
        (30, "zap"),
    ]


def test_choosing_another_plan_cancels_an_action():
    def mine(turn):
        return turn.hold() if turn.tick % 8 == 0 else turn.act("mend", 1, [heal(5)])

    assert not fighting("@..g", mine).run(50).all("heal")


@pytest.mark.parametrize(
    "bad",
    [
        lambda turn: 1 / 0,
        lambda turn: "attack",
        lambda turn: turn.attack(turn.me),
        lambda turn: turn.move_to((float("nan"), 0)),
        lambda turn: turn.memory.update(seen=[]),
    ],
)
def test_an_exception_leaves_the_world_at_the_last_whole_tick(bad):
    drawing, rules = "g.@.m.A.w....", {}
    twin = fighting(drawing, lambda turn: None, rules).run(80)
    scene = fighting(drawing, lambda turn: None, rules).run(30)
    before = snapshot(scene.engine.frame)
    scene.engine.mob_brain.add(name="bad", species="caster")(bad)
    for _ in range(2):
        with pytest.raises(BrainError, match=r'"bad" failed .* on tick 31'):
            scene.run()
        assert scene.engine.frame == before
    scene.engine.mob_brain.remove("bad")
    assert scene.run(50).events == twin.events


def test_an_aggro_hook_decides_whom_a_calm_mob_attacks():
    scene = Scene("@.g.......A", STILL)
    scene.engine.mob_brain.aggro(name="farthest")(lambda turn: turn.adventurers(20)[-1])
    fight = scene.until("fight")
    assert (fight.target, fight.reason, fight.mob_branch) == (scene.ids["A"], "aggro", "farthest")


def test_a_hook_can_forbid_a_fight_or_leave_the_choice_as_it_was():
    scene = Scene("@.g", STILL)
    scene.engine.mob_brain.aggro(name="shy")(lambda turn: None)
    assert not scene.run(30).all("fight")
    plain, hooked = (Scene("@......g", {"wander_radius": 0}) for _ in range(2))
    hooked.engine.mob_brain.aggro(name="same", every=9)(lambda turn: turn.noticed)
    assert hooked.until("fight").tick == plain.until("fight").tick


def test_try_holds_for_a_mob_while_the_branch_is_needed_and_applies():
    scene = Scene(f"@.w{LANE}", STILL).run().command("try w attack").run(30)
    assert scene["w"].plan == "attack" and scene.gap("@", "w") < 2.5
    scene.command("teleport @ 7 0").run().command("teleport @ 1 0").run()
    assert scene["w"].plan == "back_away"


@pytest.mark.parametrize(
    ("factor", "x", "reason"),
    [(1.1, 7.6, "within reach 7.7"), (0.9, 6.6, "beyond reach 6.3")],
)
def test_a_reason_has_the_reach_that_was_really_compared(factor, x, reason):
    scene = Scene("@....w....", STILL | {"engaged_reach": factor}).run(2)
    scene.engine.state.stand(scene["w"], (0.5 + x, 0.5))
    scene.engine.state.wake_everybody()
    scene.engine.step()
    assert scene["w"].reason == reason


def test_a_distance_is_never_rounded_onto_its_limit():
    scene = Scene("@....w....", STILL).run(2)
    scene.engine.state.stand(scene["w"], (3.47, 0.5))
    scene.engine.state.wake_everybody()
    assert scene.engine.step().events[0].reason == "2.97 tiles away, too close (comfort 3)"
