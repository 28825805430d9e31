import pytest

from mmos_tui.sim.brain.brain import Brain
from mmos_tui.sim.brain.calling import BrainError
from mmos_tui.sim.brain.intents import Intent, idle
from tests.support.invariants import snapshot
from tests.support.scenario import Scene, tried


def never(turn):
    return None


def test_branches_can_be_added_moved_replaced_and_removed():
    brain = Brain()
    brain.add(after="pvp", name="flee")(never)
    brain.move("rest", before="combat")
    brain.replace("explore")(never)
    brain.remove("logout")
    assert brain.names == ["pvp", "flee", "rest", "combat", "errand", "explore", "wander"]
    assert brain["explore"] is never


def test_a_misspelt_or_repeated_branch_is_refused():
    brain = Brain()
    with pytest.raises(KeyError, match='Did you mean "combat"'):
        brain.add(before="combt")(never)
    with pytest.raises(ValueError, match="already a branch"):
        brain.add(name="rest")(never)
    assert brain.names == Brain().names


def test_a_users_branch_sees_remembers_and_gives_evidence():
    scene = Scene("@" + "." * 30 + "m")

    @scene.engine.brain.add
    def count(turn):
        turn.memory["turns"] = turn.memory.get("turns", 0) + 1
        turn.because("counting", mobs=len(turn.mobs(float("inf"))), near=len(turn.mobs()))

    scene.decision()
    check = tried(scene.decision(), "count")
    assert (check.reason, check.inputs) == ("counting", {"mobs": 1, "near": 0})
    assert scene["@"].memory == (("turns", 2),)


def test_with_no_branch_left_it_idles():
    scene = Scene("@.")
    scene.engine.brain.remove("wander")
    assert (scene.decision().intent, scene.until("intent_end").outcome) == ("idle", "done")


@pytest.mark.parametrize(
    "branch",
    [
        lambda turn: 1 / 0,
        lambda turn: "wander",
        lambda turn: Intent("empty", []),
        lambda turn: Intent("odd", ["idle"]),
        lambda turn: Intent("late", [idle(-1)]),
        lambda turn: turn.memory.update(seen=[1]),
        lambda turn: turn.because("huge", value=float("inf")),
    ],
)
def test_a_failing_branch_leaves_the_world_as_it_was(branch):
    scene, twin = Scene("@.m.A").run(), Scene("@.m.A").run(40)
    before = snapshot(scene.engine.frame)
    scene.engine.brain.add(name="bad")(lambda turn: branch(turn) if turn.me.id == 2 else None)
    with pytest.raises(BrainError, match='"bad" failed for actor 2 on tick 2'):
        scene.run()
    assert scene.engine.frame == before
    scene.engine.brain.remove("bad")
    assert scene.run(39).events == twin.events
