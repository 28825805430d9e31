"""Each example in the manual has the effect that it claims, measured against a run without it."""

from functools import cache
from itertools import pairwise
from pathlib import Path
from runpy import run_path

import pytest

from mmos_tui.sim.engine import Engine
from mmos_tui.world.file.load import load_world
from tests.support.manual import examples

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"


def run(example=None, world="camp", rules=None, seeds=(1, 2), ticks=1500):
    events = []
    for seed in seeds:
        engine = Engine.start(load_world(world, rules), seed)
        defined = run_path(str(EXAMPLES / example)) if example else {}
        engine.brain = defined.get("brain", engine.brain)
        engine.mob_brain = defined.get("mob_brain", engine.mob_brain)
        events += [event for _ in range(ticks) for event in engine.step().events]
    return events


def count(events, kind, **fields):
    return sum(
        e.kind == kind and all(getattr(e, k) == v for k, v in fields.items()) for e in events
    )


@pytest.mark.parametrize("name", ["flee_when_hurt.py", "healer.py", "pack.py"])
def test_the_guide_shows_each_example_as_it_is(name):
    assert (EXAMPLES / name).read_text() in examples("brains.md", "python")


def test_fleeing_saves_lives():
    before, after = (
        run(name, "archipelago", seeds=[1], ticks=3000) for name in (None, "flee_when_hurt.py")
    )
    assert count(after, "decision", intent="flee") > 20 and count(after, "heal")
    assert count(after, "revive") < 0.8 * count(before, "revive")


def test_a_healer_makes_each_kill_take_more_blows():
    def blows_per_kill(events):
        return (count(events, "hit", actor=1) + count(events, "hit", actor=2)) / count(
            events, "kill"
        )

    healed = run("healer.py")
    assert count(healed, "heal", action="mend") > 10
    assert blows_per_kill(healed) > 1.2 * blows_per_kill(run())


def test_a_pack_answers_a_call_for_help():
    calm = {"mobs.archer.aggro": 0, "mobs.shaman.aggro": 0}
    alone, together = run(None, rules=calm), run("pack.py", rules=calm)
    assert count(alone, "fight", reason="aggro") == 0
    assert count(together, "fight", mob_branch="answer_call") > count(
        together, "fight", reason="hit"
    )
    assert count(together, "revive") > count(alone, "revive")


@cache
def boss_fight(**params):
    rules = {f"brain.{name}": value for name, value in params.items()}
    return run("boss.py", str(EXAMPLES / "crypt.toml"), rules, seeds=(11, 12, 13), ticks=900)


def test_stepping_out_avoids_most_of_the_novas():
    standing, stepping = (
        sum(e.damage for e in events if e.kind == "hit" and e.action == "nova")
        for events in (boss_fight(step_out=False), boss_fight())
    )
    assert stepping < standing / 4


def test_the_acolyte_heals_and_the_skeletons_come_only_when_called():
    events = boss_fight()
    assert count(events, "heal", action="mend") >= 3
    assert count(events, "fight", mob_branch="answer_call") >= 9
    quiet = run("boss.py", str(EXAMPLES / "crypt.toml"), {"mob_brain.call_below": 0}, [11], 900)
    assert count(quiet, "fight", mob_branch="answer_call") == 0


def test_a_party_that_follows_its_leader_splits_its_blows_less():
    def changes_of_target(events):
        blows = [e.target for e in events if e.kind == "hit" and e.actor <= 4]
        return sum(one != other for one, other in pairwise(blows))

    assert changes_of_target(boss_fight()) < changes_of_target(boss_fight(follow_leader=False))
