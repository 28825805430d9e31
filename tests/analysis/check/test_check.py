import pytest

from mmos_tui.analysis.check.scan import check
from mmos_tui.world.file.shipped import shipped_worlds
from tests.support.headless import Tape, brain_of, finish
from tests.support.scenario import STILL, draw_world

FIELD = """
    ....................
    .....@..............
    ....................
"""
STRAIT = """
    ......~~~......
    ....@.~~~.m....
    ......~~~......
"""


def findings(tape, ticks):
    return finish(check(tape.journal, tape.run(ticks).timeline)).findings


def planted(body, drawing=FIELD, ticks=400):
    brain = brain_of(f"@brain.add\ndef fault(turn):\n    {body}")
    return {found.kind: found for found in findings(Tape(draw_world(drawing), brain=brain), ticks)}


@pytest.mark.parametrize("world", shipped_worlds())
def test_the_shipped_worlds_are_healthy(world):
    assert findings(Tape(world), {"duel": 6000, "crowd": 300}.get(world, 1200)) == []


def test_a_brain_that_walks_to_where_it_stands():
    [found] = planted('return Intent("patrol", [move_to(turn.me.at)])').values()
    assert (found.kind, found.actor, found.episodes) == ("stuck", 1, 1)
    assert found.tick < 10 and found.last_tick > 390


def test_a_brain_that_shuffles_about_one_spot():
    walk = 'move_to((5 + 1.4 * turn.roll("x"), 1 + turn.roll("y") / 2))'
    assert "stuck" in planted(f'return Intent("shuffle", [{walk}])', ticks=1000)


def test_an_adventurer_too_slow_to_arrive():
    [found] = findings(Tape(draw_world(FIELD)).command("set 1 speed 0.01"), 300)
    assert found.kind == "stuck" and "wander (move_to" in found.detail


def test_a_long_fight_or_a_long_rest_is_not_being_stuck():
    assert findings(Tape(draw_world("..@m..", mobs={"dummy": {"health": 400}})), 350) == []
    resting = Tape(draw_world("..@I..", {"rest_time": 50})).command("set 1 rest_need 1")
    assert findings(resting, 450) == []


def test_a_brain_that_paces_within_one_intent():
    walks = "[move_to((5.5, 1.5)), move_to((7.5, 1.5))] * 16"
    assert list(planted(f'return Intent("pace", {walks})', ticks=500)) == ["pacing"]


def test_a_brain_that_paces_between_two_places():
    found = planted('return Intent("pace", [move_to((9.5 if turn.me.at[0] < 7 else 5.5, 1.5))])')
    assert list(found) == ["flicker"]
    assert '"pace 5, 1" and "pace 9, 1"' in found["flicker"].detail


@pytest.mark.parametrize(("seconds", "ticks"), [(0.1, 30), (0.5, 200)])
def test_a_kite_budget_so_short_that_the_plan_flickers(seconds, ticks):
    caster = {"kite_budget": seconds, "kite_recovery": seconds, "leash": 99}
    [found] = findings(Tape(draw_world(f".@....w{'.' * 60}", mobs={"caster": caster})), ticks)
    assert (found.kind, found.actor) == ("flicker", 2)
    assert "between attack and back_away" in found.detail


def test_a_mob_that_keeps_starting_and_leaving_a_fight():
    world = draw_world(".g...@..", STILL, mobs={"brute": {"aggro": 6, "leash": 1}})
    assert "starting a fight" in next(f for f in findings(Tape(world), 200) if f.actor == 2).detail


def test_an_intent_that_fails_in_a_loop():
    found = planted("return turn.kill(turn.mobs(99)[0])", STRAIT, ticks=100)["loop"]
    assert found.tick == 2
    assert "kill dummy failed" in found.detail and "there is no way" in found.detail


def test_a_loop_with_a_new_aim_each_time():
    body = 'return Intent("swim", [move_to((12.5, 1.5))], f"try {turn.tick}")'
    assert "its intent failed" in planted(body, STRAIT, ticks=150)["loop"].detail


def test_a_mob_that_kites_for_ever_makes_the_chase_time_out_in_a_loop():
    caster = {"kite_budget": 0, "leash": 1000, "damage": 0}
    found = findings(Tape(draw_world(f".@....w{'.' * 400}", mobs={"caster": caster})), 900)
    assert "timed out" in next(each for each in found if each.kind == "loop").detail


def test_dying_to_the_same_mob_again_and_again():
    world = draw_world(
        "..@..g..", {"revive_time": 1}, mobs={"brute": {"damage": 500, "aggro": 1.5}}
    )
    tape = Tape(world, brain=brain_of("brain.add(lambda turn: turn.kill(turn.mobs(99)[0]))"))
    [found] = findings(tape, 400)
    assert found.kind == "loop" and "killed by brute" in found.detail


def test_a_fault_that_comes_back_is_one_finding():
    brain = brain_of('brain.add(lambda turn: Intent("wait", [idle(1)]), name="wait")')
    tape = Tape(draw_world(FIELD), brain=brain).run(300).command("teleport 1 15 1")
    [found] = findings(tape, 300)
    assert found.episodes == 2 and found.last_tick <= 300


@pytest.mark.parametrize("start", range(0, 63, 9))
def test_stillness_is_found_whenever_it_begins_and_only_if_it_lasts(start):
    def standing_for(seconds):
        goals = f"move_to(({6.5 + start / 5}, 0.5)), idle({seconds}), move_to((90.5, 0.5))"
        brain = brain_of(f"brain.add(lambda turn: Intent('go', [{goals}]))")
        return findings(Tape(draw_world(f".....@{'.' * 90}"), brain=brain), 400)

    [found] = standing_for(22)
    assert found.last_tick - found.tick >= 200 and standing_for(18) == []
