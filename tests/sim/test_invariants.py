from contextlib import suppress
from random import Random

import pytest
from msgspec.structs import replace

from mmos_tui.model.entities import Listing
from mmos_tui.model.errors import InputError
from mmos_tui.model.events import Decision, Gold, IntentEnd, Item
from mmos_tui.model.motion import Ramp, Walk
from mmos_tui.sim.engine import Engine
from mmos_tui.world.file.load import load_world, shipped_worlds
from tests.support.hunt import HUNT, generated_world, seeds, some_command
from tests.support.invariants import CheckedEngine
from tests.support.scenario import Scene


@pytest.mark.parametrize("seed", seeds(4))
def test_generated_worlds_keep_every_invariant(seed):
    run, random = (
        CheckedEngine(Engine.start(generated_world(seed), seed), f"seed {seed}"),
        Random(seed),
    )
    for _ in range(3000 if HUNT else 700):
        run.step()
        if seed % 2 and random.random() < 0.04:
            with suppress(InputError):
                run.command(some_command(random, run.engine))


@pytest.mark.parametrize("name", shipped_worlds())
def test_shipped_worlds_keep_every_invariant(name):
    run = CheckedEngine(Engine.start(load_world(name), HUNT), f"{name}, seed {HUNT}")
    for _ in range(6000 if HUNT else 60):
        run.step()


def assign(**fields):
    def fault(state, me):
        for name, value in fields.items():
            setattr(me, name, value)
        state.changed.add(me.id)

    return fault


def emit(event):
    return lambda state, me: state.emit(event)


def one_sided_auction(state, me):
    assign(gold=5)(state, me)
    state.emit(Gold(me.id, 5, "auction"))


def overdue_goal(state, me):
    assign(goals=(replace(me.goals[0], started=-999),))(state, me)


def unnamed_change(state, me):
    me.fun += 1


FAULTS = {
    "walks on water": assign(walk=Walk.along(((1.5, 1.5), (6.5, 1.5)), 30, 2)),
    "cuts a corner": assign(walk=Walk.along(((1.5, 1.5), (2.5, 2.5), (3.5, 3.5)), 30, 2)),
    "crosses land": assign(state="sailing", walk=Walk(((1.5, 1.5),) * 4)),
    "tiles in a tick": assign(walk=Walk.standing((1.8, 1.5))),
    "with 101 of 100.0 health": assign(hp=Ramp(50, 0, 1, 101)),
    "is online with 0": assign(hp=Ramp(0.0)),
    "has 7 gold": assign(gold=7),
    "do not cancel": one_sided_auction,
    r"\+1 ore without": assign(bag=("ore",)),
    r"\+1 flax without": lambda state, me: state.add(Listing(9, me.id, "flax", 1, 999)),
    "-2 ore without": emit(Item(1, "ore", 2, "gather")),
    "outlived its timeout": overdue_goal,
    "with intent None": assign(intent=None),
    "does not decide": assign(intent=None, goals=(), cooldown=Ramp(1.0)),
    "is still offline": assign(intent=None, goals=(), state="offline"),
    "decided during wander": emit(Decision(1, "wander", "wander", (), "", ())),
    "had not begun": emit(IntentEnd(1, "kill", "attack", "done", 1.0)),
    "does not say so": unnamed_change,
}


@pytest.mark.parametrize("complaint", FAULTS)
def test_a_checker_notices_its_fault_and_names_the_seed(complaint):
    drawing = """
        ~~~~~~~~
        ~@.~~..~
        ~..~~~~~
        ~~~.~~~~
    """
    scene = Scene(drawing, {"wander_radius": 0, "idle_min": 50, "idle_max": 50}, seed=77).run(10)
    FAULTS[complaint](scene.engine.state, scene["@"])
    with pytest.raises(AssertionError, match=f"seed 77, tick .*{complaint}"):
        scene.run(10)
