import pytest

from mmos_tui.sim.brain.actions import act, damage, gold, heal
from mmos_tui.sim.brain.calling import BrainError
from mmos_tui.sim.brain.intents import Intent, idle
from tests.support.scenario import Scene, zone


def acting(drawing, effects, seconds=2, **settings):
    """The first adventurer performs one action. Apart from that, everybody waits."""
    scene = Scene(drawing, {"health_regen": 0}, **settings).run()

    @scene.engine.brain.add
    def perform(turn):
        if turn.me.id != scene.ids["@"] or turn.memory:
            return Intent("wait", [idle(60)])
        turn.memory["done"] = True
        return Intent("spell", [act("spell", seconds, effects(turn)), idle(1)])

    return scene


def test_effects_come_at_the_end_each_with_its_event():
    scene = acting("@.", lambda turn: [heal(500), gold(7), damage(5)]).command("set @ hp 40")
    start, healed = scene.decision().tick, scene.until("heal")
    assert (healed.tick - start, healed.amount, healed.action) == (20, 60, "spell")
    assert [(e.amount, e.reason, e.action) for e in scene.all("gold")] == [(7, "action", "spell")]
    assert [(e.damage, e.hp, e.action) for e in scene.all("hit")] == [(5, 95, "spell")]


def test_an_action_that_cannot_be_paid_for_has_no_effect():
    scene = acting("@.", lambda turn: [heal(10), gold(-3)]).command("set @ hp 40")
    end = scene.until("intent_end")
    assert end.outcome == "failed" and end.reason.startswith("has 0 gold, and needs 3")
    assert scene.hp("@") == 40


def test_damage_provokes_a_mob_and_a_kill_earns_xp():
    scene = acting("@....m", lambda turn: [damage(10, turn.mobs()[0])])
    assert scene.until("fight").reason == "hit"
    scene = acting("@....m", lambda turn: [damage(30, turn.mobs()[0])] * 2)
    assert scene.until("kill").xp == 10
    assert len(scene.all("death")) == 1


@pytest.mark.parametrize(("pvp", "hp"), [(False, 100), (True, 90)])
def test_damage_to_an_adventurer_needs_pvp_ground(pvp, hp):
    zones = [zone("Field", 0, 3, pvp=pvp)]
    scene = acting("@.&", lambda turn: [damage(10, turn.adventurers()[0])], zones=zones)
    assert scene.run(30).hp("&") == hp


def test_it_fails_if_its_target_has_gone():
    scene = acting("@.m", lambda turn: [heal(1, turn.mobs()[0])]).run(5).command("remove m")
    assert scene.until("intent_end").reason.startswith("its target is gone")


def test_an_adventurer_can_die_of_its_own_action_and_earns_nothing_by_it():
    scene = acting("@.", lambda turn: [damage(1000), heal(50)])
    assert scene.until("intent_end").outcome == "died"
    assert not scene.all("kill") and not scene.all("heal")
    scene.until("revive")


@pytest.mark.parametrize(
    ("effects", "message"),
    [
        (lambda turn: [heal(-1)], "the health to heal is -1"),
        (lambda turn: [gold(1.5)], "whole number"),
        (lambda turn: ["heal"], "come from heal"),
        (lambda turn: [gold(1, turn.mobs()[0])], "a mob has no purse"),
        (lambda turn: [heal(1, (2, 3))], "expected an actor"),
    ],
)
def test_a_senseless_effect_is_refused_with_its_cause(effects, message):
    with pytest.raises(BrainError) as refusal:
        acting("@.m", effects).run()
    assert message in str(refusal.value.__cause__)


def test_a_gauge_stays_until_it_is_set_again_or_hidden():
    scene, values = Scene("@."), iter([3, "leave", None])

    @scene.engine.brain.add
    def show(turn):
        if (value := next(values)) != "leave":
            turn.gauge("mana", value, 5)

    shown = [
        scene.decision() and [(g.name, g.value, g.max) for g in scene["@"].gauges] for _ in "123"
    ]
    assert shown == [[("mana", 3, 5)], [("mana", 3, 5)], []]
