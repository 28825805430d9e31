"""Whatever a branch passes in or returns, it is used, or refused before the tick begins."""

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mmos_tui.model.frame import Frame
from mmos_tui.sim.brain.actions import act, damage, gold, heal
from mmos_tui.sim.brain.calling import BrainError
from mmos_tui.sim.brain.intents import Intent, attack, idle, move_to
from tests.support.hunt import HUNT
from tests.support.invariants import snapshot
from tests.support.scenario import Scene, tried, zone

BRISK = {"interact_time": 0.2, "gather_time": 0.2, "rest_time": 0.2, "craft_time": 0.2}
QUICK = BRISK | {"move_speed": 12, "boat_speed": 20, "revive_time": 0.3, "offline_min": 0}
NUMBERS = st.floats(-3, 20) | st.floats() | st.sampled_from([0, 1, 0.2, 1000, np.float32(2)])
STEPS = st.lists(st.tuples(st.integers(0, 13), st.integers(0, 9), NUMBERS, NUMBERS), max_size=5)


def goals_for(turn, way, pick, x, y):
    """Goals from one of the ways in which the API makes them."""

    def one(options):
        return options[pick % len(options)]

    actor = one([turn.me, *turn.mobs(99), *turn.adventurers(99)])
    docks = turn.places("dock")
    ready_made = [
        lambda: turn.kill(actor),
        turn.rest,
        turn.log_out,
        lambda: one(turn.errands()).intent(),
        lambda: turn.sail(one(docks), one([*turn.ports(docks[0]), *turn.places("inn")])),
        lambda: turn.flee([actor, (x, y)]),
        lambda: turn.intent,
    ]
    if way < len(ready_made):
        goals = list(intent.goals) if (intent := ready_made[way]()) else []
        return one([goals, goals, goals[-1:], goals[::-1], goals * 2])
    return [
        [
            lambda: move_to((x, y)),
            lambda: move_to(actor),
            lambda: attack(actor),
            lambda: idle(x),
            lambda: act("a", 0.1, [damage(x, actor), heal(y)]),
            lambda: act("b", 0, [gold(round(x), actor), damage(y * 20)]),
            lambda: move_to(one(docks)),
        ][way - len(ready_made)]()
    ]


@settings(max_examples=3000 if HUNT else 40, deadline=None)
@given(STEPS, STEPS)
def test_no_intent_crashes_the_engine(decided, interrupting):
    party = {"professions": ["mining"], "gold": 90, "bag": ["ore"] * 4}
    scene = Scene(
        "*@&.V.g.mD~~D.I",
        QUICK | {"offline_max": 0.3, "errand_cooldown": 0},
        marks={"@": party},
        zones=[zone("Wilds", 0, 8, pvp=True)],
    )

    def branch(steps):
        return lambda turn: Intent("any", [g for step in steps for g in goals_for(turn, *step)])

    brain = scene.engine.brain
    brain.add(name="decided")(branch(decided))
    brain.interrupt(on="hit", every=3, name="interrupting")(branch(interrupting))
    for _ in range(70):
        before = snapshot(scene.engine.frame)
        try:
            scene.run()
        except BrainError as error:
            assert scene.engine.frame == before
            brain.remove(error.branch)
    frame = scene.engine.frame
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(frame), type=Frame) == frame


@pytest.mark.parametrize(
    ("branch", "message"),
    [
        (lambda turn: turn.kill(turn.me), "cannot attack itself"),
        (lambda turn: idle(1), "wrap a goal as Intent"),
        (lambda turn: Intent("go", [move_to((np.inf, 0))]), "cannot move to (inf, 0.0)"),
        (lambda turn: Intent("go", [move_to(np.zeros(3))]), "expected an actor, a place or an"),
        (lambda turn: turn.because("\ud800"), "surrogates"),
        (lambda turn: turn.memory.update(way=np.zeros(2)), "is a ndarray: keys must be text"),
        (lambda turn: turn.gauge("mana", float("nan")), "the gauge 'mana' is nan"),
    ],
)
def test_a_refusal_names_its_cause(branch, message):
    scene = Scene("@.").run()
    scene.engine.brain.add(name="bad")(branch)
    with pytest.raises(BrainError) as refusal:
        scene.run()
    assert message in str(refusal.value.__cause__)


def test_numpy_values_give_the_same_run_as_plain_ones():
    def run(number, whole, flag, point):
        scene = Scene("@...m.")

        @scene.engine.brain.add
        def mine(turn):
            spot = point([2.5, 0.5])
            turn.because("far", gap=number(5), seen=len(turn.mobs(number(9))))
            turn.memory.update(best=whole(1), far=flag(True), way=turn.walking_distance(spot))
            turn.consider(spot, weight=number(0.5))
            turn.chance("luck", number(0.5))
            turn.gauge("mana", whole(3), number(4))
            turn.because(f"{turn.distance(spot)} {turn.zone_of(spot)} {turn.flee(spot)}")
            return Intent(
                "go", [move_to(spot), idle(number(1)), act("x", whole(1), [gold(whole(2))])]
            )

        scene.until("gold")
        return msgspec.json.encode((scene.events, scene.engine.frame))

    plain = run(float, int, bool, tuple)
    assert run(np.float32, np.int64, np.bool_, np.array) == plain
    assert run(np.float64, np.array, np.array, lambda xy: tuple(np.float32(xy))) == plain


def rest_rate(goals, name):
    scene = Scene("@.m")
    scene.engine.brain.add(name="mine")(lambda turn: Intent(name, goals(turn)))
    scene.decision()
    return round(scene["@"].rest_need.per_tick * 10, 6)


def test_the_rest_need_goes_by_an_intents_goals_and_not_its_name():
    assert rest_rate(lambda turn: [idle(5)], "kill") == 0.002
    assert rest_rate(lambda turn: turn.kill(turn.mobs()[0]).goals, "brawl") == 0.005


@pytest.mark.parametrize("is_real", [False, True])
def test_so_does_an_errands_wait(is_real):
    scene = Scene("@.V..", marks={"@": {"bag": ["ore"] * 4}})

    @scene.engine.brain.add
    def mine(turn):
        shop = next(errand for errand in turn.errands() if errand.name == "shop")
        if is_real:
            return Intent("outing", [*shop.intent().goals, idle(1)])
        return Intent("shop", [idle(1)])

    scene.until("intent_end")
    assert ("shop" in dict(scene["@"].errands_ended)) == is_real


def test_first_rolls_do_not_repeat_the_drives():
    scene = Scene("@.", marks={"@": {"fight": None, "explore": None}})
    scene.engine.brain.add(name="dice")(
        lambda turn: turn.roll("fight") * turn.roll("explore") and None
    )
    rolled, drives = tried(scene.decision(), "dice").inputs.values(), scene["@"].drives
    assert not {round(roll, 2) for roll in rolled} & {drives.fight, drives.explore}
