import os
import subprocess
import sys
from contextlib import suppress
from random import Random

import msgspec
import pytest

from mmos_tui.model.change import Change
from mmos_tui.model.errors import InputError
from mmos_tui.model.frame import Frame
from mmos_tui.sim import dice
from mmos_tui.sim.brain.brain import Brain
from mmos_tui.sim.brain.calling import call_directly
from mmos_tui.sim.brain.deciding import decide
from mmos_tui.sim.engine import Engine
from mmos_tui.world.file.load import load_world
from tests.support.busy_brains import with_busy_brains
from tests.support.hunt import HUNT, generated_world, seeds, some_command
from tests.support.invariants import CheckedEngine, snapshot
from tests.support.scenario import Scene

TICKS = 2500 if HUNT else 500


def assert_in_step(seed, disturb, equip=lambda engine: engine):
    """Run a world twice with the same commands. `disturb` meddles with the second engine."""
    world, random = generated_world(seed), Random(seed)
    plain, other = equip(Engine.start(world, seed)), equip(Engine.start(world, seed))
    for _ in range(TICKS):
        expected = plain.step()
        assert other.step().events == expected.events, f"seed {seed}, tick {expected.tick}"
        commanded = seed % 2 == 1 and random.random() < 0.05
        if commanded:
            text = Change.read(some_command(random, plain))
            other = disturb(other, world, True)
            with suppress(InputError):
                expected = plain.command(text)
                assert other.command(text).events == expected.events, f"seed {seed}: {text}"
        assert other.frame == plain.frame, f"seed {seed}, tick {expected.tick}"
        other = disturb(other, world, commanded)


def restoring(seed, prepare=lambda engine: engine):
    """A disturbance that now and then replaces the engine with one made from its stored frame."""
    random = Random(seed)

    def restore(engine, world, commanded):
        if not commanded and random.random() > 0.1:
            return engine
        stored = msgspec.msgpack.decode(msgspec.msgpack.encode(engine.frame), type=Frame)
        return prepare(Engine.restore(world, seed, stored, engine.state.next_seq))

    return restore


@pytest.mark.parametrize("seed", seeds(4))
def test_a_stored_frame_carries_on_as_the_run_did(seed):
    assert_in_step(seed, restoring(seed))


@pytest.mark.parametrize("seed", seeds(4))
def test_waking_everybody_early_changes_nothing(seed):
    def wake(engine, world, commanded):
        engine.state.wake_everybody()
        return engine

    assert_in_step(seed, wake)


@pytest.mark.parametrize("engaged_reach", [0.5, 0.8, 1.0, 1.4])
def test_a_fork_is_the_plain_run_whatever_a_firing_mobs_reach(engaged_reach):
    world = load_world("frontier", {"engaged_reach": engaged_reach})
    plain = Engine.start(world, 1)
    for _ in range(120):
        fork = Engine.restore(world, 1, plain.frame)
        assert fork.step().events == plain.step().events


@pytest.mark.parametrize("seed", seeds(2))
def test_a_stored_frame_carries_on_under_users_brains(seed):
    assert_in_step(seed, restoring(seed, with_busy_brains), with_busy_brains)


@pytest.mark.parametrize("seed", seeds(2))
def test_users_brains_break_no_invariant(seed):
    engine, random = with_busy_brains(Engine.start(generated_world(seed), seed)), Random(seed)
    checked, kinds = CheckedEngine(engine, f"seed {seed}"), set()
    for _ in range(TICKS):
        kinds |= {event.kind for event in checked.step().events}
        if random.random() < 0.03:
            with suppress(InputError):
                checked.command(some_command(random, engine))
    assert {"heal", "retreat"} & kinds


def test_asking_a_brain_what_it_would_do_changes_nothing():
    def ask(engine, world, commanded):
        if engine.frame.tick % 10 == 0:
            for me in engine.frame.adventurers():
                if me.present:
                    decide(engine.state, me, Brain(), call_directly)
        return engine

    assert_in_step(1, ask)


def test_nodes_refill_and_listings_expire_after_a_restore():
    marks = {"@": {"professions": ["mining"]}, "*": {"refill": 20}}
    scene = Scene("*@.V..", {"listing_time": 20}, marks=marks)
    scene.until("auction", phase="listed")
    restored = Engine.restore(scene.world, 1, scene.engine.frame)
    assert restored.frame.nodes()[0].refills_at and restored.frame.listings()
    for _ in range(200):
        restored.step()
    assert restored.frame == scene.run(200).engine.frame
    assert not (restored.frame.nodes()[0].refills_at or restored.frame.listings())


def test_a_restored_engine_leaves_its_frame_alone():
    world = generated_world(0)
    frame = Engine.start(world, 0).frame
    before, engine = snapshot(frame), Engine.restore(world, 0, frame)
    for _ in range(20):
        engine.step()
    assert frame == before != engine.frame


DIGEST = """
import hashlib, sys, msgspec
from mmos_tui.sim.engine import Engine
from tests.support.hunt import generated_world
engine = Engine.start(generated_world(0), int(sys.argv[1]))
run = [engine.step().events for _ in range(1200)], engine.frame
print(hashlib.sha256(msgspec.json.encode(run)).hexdigest())
"""


def test_events_depend_on_the_seed_and_not_on_string_hashes(pytestconfig):
    runs = [
        subprocess.Popen(
            [sys.executable, "-c", DIGEST, seed],
            env=os.environ | {"PYTHONHASHSEED": hash_seed},
            cwd=pytestconfig.rootpath,
            stdout=subprocess.PIPE,
        )
        for seed, hash_seed in (("1", "0"), ("1", "4242"), ("2", "0"))
    ]
    first, rehashed, reseeded = (run.communicate()[0] for run in runs)
    assert [run.returncode for run in runs] == [0, 0, 0]
    assert first == rehashed != reseeded


def test_a_roll_depends_on_each_of_its_four_arguments():
    rolls = [(1, 2, "a", 3), (9, 2, "a", 3), (1, 9, "a", 3), (1, 2, "b", 3), (1, 2, "a", 9)]
    assert len({dice.roll(*roll) for roll in rolls}) == 5


def test_rolls_are_even():
    tenths = [int(10 * dice.roll(1, 1, "logout", number)) for number in range(5000)]
    assert all(420 < tenths.count(tenth) < 580 for tenth in range(10))
