import pytest

from mmos_tui.sim.brain.intents import Intent, idle, move_to
from tests.support.scenario import STILL, Scene


def always(scene, *goals):
    scene.engine.brain.add(lambda turn: Intent("test", goals))
    return scene


@pytest.mark.parametrize(("seconds", "gap"), [(0, 5), (0.4, 9), (0.5, 6), (3, 31)])
def test_the_cooldown_runs_after_a_short_stack_and_is_cleared_after_a_long_one(seconds, gap):
    scene = always(Scene("@."), idle(seconds))
    first, second = scene.decision(), scene.decision()
    assert second.tick - first.tick == gap


def test_the_cooldown_stands_still_while_there_are_goals():
    scene = always(Scene("@."), idle(3)).run(20)
    assert scene["@"].cooldown.at(scene.tick) == 0.5


def test_nothing_interrupts_an_intent():
    scene = Scene("I.......@....g...m", marks={"@": {"rest_need": 1}}, rules={"detection_range": 1})
    scene.run(2).command("teleport g 8 0").command("set @ detection 10")
    assert scene.until("intent_end").outcome == "done"
    assert scene.all("hit", "g") and len(scene.all("decision")) == 1


def test_only_the_top_goal_runs_and_its_clock_starts_at_the_top():
    scene = always(Scene("@."), idle(1), idle(0), idle(0)).run(5)
    assert [goal.started for goal in scene["@"].goals] == [2, None, None]
    assert [event.tick for event in scene.run(10).all("goal_done")] == [12, 13, 14]


def test_a_walk_times_out_after_twice_its_duration_and_five_seconds_and_drops_the_stack():
    scene = always(Scene("@........"), move_to((8.5, 0.5)), idle(1))
    decision = scene.decision()
    for _ in range(6):
        scene.run(20).command("teleport @ 0 0")  # each new path leaves the clock alone
    end = scene.until("intent_end")
    assert (end.outcome, end.goal, end.tick - decision.tick) == ("timeout", "move_to", 130)
    assert end.reason == "timed out, 13.0 s into move_to 8, 0 (6.0 tiles to go)"
    assert (scene["@"].goals, scene["@"].timeouts, scene.all("goal_done")) == ((), 1, [])
    assert scene.decision().tick == end.tick + 1


def test_a_crossing_cannot_time_out():
    rules = {"explore_chance": 1, "walk_timeout_factor": 0, "timeout_slack": 1}
    scene = Scene("@D" + "~" * 20 + "D", rules)
    assert scene.until("intent_end").outcome == "done"


def test_an_attack_times_out_after_a_minute():
    scene = Scene("@.m", mobs={"dummy": {"health": 1000}})
    arrival, end = scene.until("goal_done"), scene.until("intent_end")
    assert (end.outcome, end.goal, end.tick - arrival.tick) == ("timeout", "attack", 600)


def test_attack_follows_its_target_and_may_step_and_swing_in_one_tick():
    scene = Scene("@m......", mobs={"dummy": {"health": 1000}})
    scene.until("hit", "@")
    scene.command("teleport m 7 0").run(20)
    while not scene.all("hit", "@")[1:]:
        before = scene.at("@")
        scene.run()
    assert scene.at("@") != before
    assert len(scene.all("goal_done")) == 1


def test_a_goal_fails_as_soon_as_its_mob_is_dead():
    scene = Scene("@m.......A", {"share_mobs": True})
    death, end = scene.until("death"), scene.all("intent_end", "A")[0]
    assert (end.outcome, end.goal, end.tick) == ("failed", "move_to", death.tick)
    assert end.reason.startswith("dummy died")


@pytest.mark.parametrize("to", [(2.5, 0.5), (3.5, 0.5), (-4, 0), (1e9, 1e9)])
def test_a_walk_to_nowhere_fails(to):
    end = always(Scene("@.~."), move_to(to)).until("intent_end")
    assert (end.outcome, end.seconds) == ("failed", 0)
    assert end.reason.startswith("there is no way")


def test_nobody_squeezes_between_two_corners_or_hits_through_rock():
    drawing = """
        .....
        ..^..
        .@^m.
        ..^^.
        ....~
    """
    scene = Scene(drawing, {"reach": 2})
    scene.until("hit", "@")
    assert scene.at("@")[0] > 2 and scene.at("@")[1] < 2


def test_actors_do_not_block_each_other():
    scene = always(Scene("@&m..", STILL), move_to((4.5, 0.5)))
    assert scene.until("intent_end", "@").seconds == pytest.approx(1.9)
