import pytest

from mmos_tui.model.errors import InputError
from mmos_tui.sim.brain.brain import Brain
from mmos_tui.sim.brain.intents import Intent, idle
from tests.support.scenario import STILL, Scene, zone

ROAD = "." * 30 + "@.g"


def waiting(drawing, **settings):
    """A scene whose adventurers only ever wait."""
    scene = Scene(drawing, **settings)
    scene.engine.brain.add(name="wait")(lambda turn: Intent("wait", [idle(60)]))
    return scene


def test_a_hit_interrupts_the_intent_at_the_start_of_the_next_tick():
    scene = waiting(ROAD)
    seen = []

    @scene.engine.brain.interrupt(on="hit")
    def run(turn):
        seen.append((turn.intent.name, [attacker.name for attacker in turn.attackers()]))
        return turn.flee(turn.attackers())

    hit = scene.until("hit")
    end, decision = [event for event in scene.run().events if event.tick == hit.tick + 1][:2]
    assert (end.kind, end.intent, end.outcome) == ("intent_end", "wait", "interrupted")
    assert (decision.branch, decision.intent, decision.interrupted) == ("run", "flee", "wait")
    assert [check.branch for check in decision.trace] == ["run"]
    assert seen == [("wait", ["brute"])]
    assert scene.run(20).at("@")[0] < 27


def test_it_never_interrupts_its_own_intent():
    scene = waiting(ROAD)
    scene.engine.brain.interrupt(on="hit", name="cower")(lambda turn: Intent("cower", [idle(5)]))
    scene.until("decision", intent="cower")
    assert scene.until("intent_end", intent="cower").outcome == "done"
    assert len(scene.all("hit")) > 3


def test_one_that_returns_nothing_leaves_no_event_but_keeps_its_memory_and_rolls_afresh():
    scene, twin, rolls = waiting("@."), waiting("@.").run(55), []

    @scene.engine.brain.interrupt(every=1.0)
    def count(turn):
        turn.memory["tries"] = turn.memory.get("tries", 0) + 1
        rolls.append(turn.roll("luck"))

    assert scene.run(55).events == twin.events
    assert scene["@"].memory == (("tries", 5),)
    assert len(set(rolls)) == 5


def test_interrupts_are_tried_in_the_order_written_and_are_no_ordinary_branches():
    scene = waiting("@.")
    brain = scene.engine.brain
    brain.interrupt(every=1, name="first")(lambda turn: None)
    brain.interrupt(every=1, name="second")(lambda turn: turn.wander())
    assert brain.interrupts == ["first", "second"] and "first" not in brain.names
    assert [c.branch for c in scene.until("decision", branch="second").trace] == brain.interrupts
    assert Brain().interrupts == []


def test_nobody_is_interrupted_at_sea():
    scene, states = Scene("@D" + "~" * 30 + "D.", {"explore_chance": 1}), set()
    scene.engine.brain.interrupt(every=0.1, name="look")(lambda turn: states.add(scene["@"].state))
    scene.until("sail", phase="end")
    assert states == {"online"}


def test_attackers_are_mobs_and_adventurers_nearest_first():
    scene = Scene("&@..g", {"pvp_chance": 1}, zones=[zone("Wilds", 0, 5, pvp=True)])
    seen = set()
    scene.engine.brain.add(name="wait")(
        lambda turn: Intent("wait", [idle(60)]) if turn.me.id == scene.ids["@"] else None
    )

    @scene.engine.brain.interrupt(on="hit")
    def look(turn):
        seen.add(tuple(attacker.id for attacker in turn.attackers()))

    scene.run(30)
    assert (scene.ids["&"], scene.ids["g"]) in seen


def test_a_cornered_adventurer_does_not_flee_past_its_attacker():
    scene, reasons = waiting("@...w......"), []
    scene.engine.brain.interrupt(on="hit", name="run")(
        lambda turn: reasons.append(turn.flee(turn.attackers()[0]))
    )
    scene.run(30)
    assert reasons and not any(reasons)


@pytest.mark.parametrize("when", [{}, {"on": "death"}, {"every": 0}, {"every": float("nan")}])
def test_an_interrupt_must_say_when(when):
    with pytest.raises(ValueError, match="every"):
        Brain().interrupt(**when)


def test_try_lets_a_branch_win_one_decision():
    scene = Scene("@.m").run().command("try @ wander")
    decision = scene.decision()
    assert [(c.branch, c.taken) for c in decision.trace[-2:]] == [
        ("combat", False),
        ("wander", True),
    ]
    assert "passed over to try wander" in decision.trace[-2].reason
    assert scene.decision().branch == "combat"


def test_try_changes_nothing_if_the_branch_does_not_apply():
    assert (
        Scene("@.m").run().command("try @ rest").decision().trace == Scene("@.m").decision().trace
    )


def test_try_runs_an_interrupt_that_is_not_due():
    scene = waiting("@..")
    scene.engine.brain.interrupt(on="hit", name="bolt")(lambda turn: turn.wander())
    assert scene.run(5).command("try @ bolt").until("decision", within=1).branch == "bolt"


def test_try_refuses_an_unknown_branch():
    with pytest.raises(InputError, match=r'no branch "combt" to try\. Did you mean "combat"'):
        Scene("@.", STILL).run().command("try @ combt")
