"""What actors see of each other."""

from copy import deepcopy
from pathlib import Path

import pytest

from mmos_tui import Intent, act
from mmos_tui.query.choices import choice_in
from mmos_tui.sim.brain.rerun import Rerun
from mmos_tui.sources.live.brains import load_brain
from tests.support.headless import Tape
from tests.support.scenario import Scene

EXAMPLES = Path(__file__).parents[3] / "docs/examples"


def test_each_sees_the_others_intent_action_and_memory():
    scene, mobs, adventurers = Scene("@.g"), [], []

    @scene.engine.brain.add
    def pray(turn):
        turn.memory["god"] = "sea"
        return Intent("worship", [act("pray", 5)])

    @scene.engine.brain.interrupt(every=0.1)
    def look(turn):
        mobs.extend(turn.mobs())

    @scene.engine.mob_brain.add
    def howl(turn):
        turn.memory["howls"] = 1
        adventurers.append(turn.target)
        return turn.act("howl", 5)

    scene.run(10)
    mob, other = mobs[-1], adventurers[-1]
    assert (mob.intent, mob.action, mob.memory) == ("act", "howl", {"howls": 1})
    assert (other.intent, other.action, other.memory) == ("worship", "pray", {"god": "sea"})
    assert len({mob, deepcopy(mob)}) == 1
    with pytest.raises(TypeError, match="read-only"):
        mob.memory["howls"] = 2


def test_every_decision_of_the_boss_fight_is_made_again_from_its_frame():
    user = load_brain(EXAMPLES / "boss.py")
    tape = Tape(str(EXAMPLES / "crypt.toml"), {"mob_brain.call_below": 0.9}, seed=5, brain=user)
    timeline, branches = tape.run(500).timeline, set()
    for event in list(timeline.events()):
        if (choice := choice_in(event)) and event.tick > 1:
            frame, brains = timeline.frame(event.tick - 1), (user.brain, user.mob_brain)
            of_hooks = event.kind == "fight"
            rerun = Rerun(tape.journal.world, 5, frame, choice.actor, *brains, of_hooks=of_hooks)
            assert rerun.remake().trace == choice.trace
            branches.add(choice.branch)
    assert branches >= {"step_out", "switch_target", "answer_call", "assist", "mend", "nova"}
