import pytest

from mmos_tui.analysis.verify import verify
from mmos_tui.history.excerpt import save_excerpt
from mmos_tui.history.format.schema import SavedView
from mmos_tui.history.journal import Journal
from mmos_tui.model.errors import InputError
from mmos_tui.model.events import CommandEvent
from mmos_tui.model.step import Step
from tests.support.headless import Tape, brain_of, finish

SULKS = """
    @brain.add
    def sulk(turn):
        turn.consider(turn.places("inn")[0], weight=float("nan"))
        turn.memory["mood"] = {mood!r}
        return Intent("sulk", [idle(1)]) if turn.seconds > {after} else None
"""


def sulks(after, mood="low"):
    return brain_of(SULKS.format(after=after, mood=mood))


def verified(tape, brain=None):
    return finish(verify(tape.journal, tape.timeline, brain))


def agrees(verdict):
    return (verdict.evidence, verdict.behaviour) == (None, None)


@pytest.mark.parametrize("world", ["duel", "archipelago"])
def test_a_run_verifies_with_its_commands_and_forks(world):
    tape = Tape(world).command("set 1 damage 20").run(150).command("rule logout_chance 0.5")
    tape.command("set 1 hp 5").run(200).command("reload explore_chance 0.9").run(20)
    assert agrees(verified(tape))
    verdict = verified(tape.fork(150, "roll 1 wander 0.5").run(200))
    assert agrees(verdict) and verdict.spans == [(0, 350)]


def test_a_brain_is_judged_by_what_it_does_and_not_by_its_digest():
    assert agrees(verified(Tape(brain=sulks(20)).run(400), sulks(20.0)))
    assert agrees(verified(Tape().run(100), brain_of("")))


def test_a_changed_brain_is_caught_at_its_first_other_choice():
    tape = Tape(brain=sulks(20)).run(600)
    first = next(e for e in tape.timeline.events(kinds=["decision"]) if e.intent == "sulk")
    found = verified(tape, sulks(1000)).behaviour
    assert (found.tick, found.actor, found.event) == (first.tick, 1, "decision")
    assert (found.field, found.recorded) == ("branch", "sulk")


def test_a_changed_memory_is_evidence_and_the_search_goes_on():
    verdict = verified(Tape(brain=sulks(20)).run(400), sulks(20, mood="high"))
    assert (verdict.evidence.field, verdict.evidence.simulated) == ("memory.mood", "high")
    assert verdict.behaviour is None


def test_a_brain_with_its_own_randomness_is_caught():
    body = """
        import random
        @brain.add
        def fidget(turn):
            return Intent("fidget", [move_to((10 + random.random(), 5.5), "about")])
    """
    found = verified(Tape(brain=brain_of(body)).run(100), brain_of(body)).behaviour
    assert (found.tick, found.actor, found.event) == (2, 1, None)
    assert found.field.startswith(("stack", "stored.goals"))


def test_a_change_that_was_not_journalled_is_named_by_its_field():
    tape = Tape().run(5)
    tape.runner.frame.actor(1).gold = 999
    tape.runner.engine.state.changed.add(1)
    found = verified(tape.run(5)).behaviour
    assert (found.tick, found.actor, found.field, found.recorded) == (6, 1, "gold", 999)


def test_a_command_that_no_longer_runs_is_a_difference():
    tape = Tape().run(5)
    tape.recorder.append(
        Step(5, [CommandEvent("levitate 1", tick=5, seq=9)], set()), tape.runner.frame
    )
    assert verified(tape).behaviour.simulated.startswith('refused: There is no command "levitate"')


def test_it_starts_from_the_last_reload():
    tape = Tape(brain=sulks(1)).run(50).reload(sulks(2, "odd")).run(50).reload(sulks(99)).run(200)
    verdict = verified(tape, sulks(99))
    assert agrees(verdict) and (verdict.reload, verdict.spans) == (100, [(100, 300)])


def test_it_starts_from_the_first_frame_of_an_excerpt(tmp_path):
    save_excerpt(Tape().run(500).journal, tmp_path / "part.mmos", SavedView(), 123, 456)
    journal = Journal.open(tmp_path / "part.mmos")
    verdict = finish(verify(journal, journal.timeline(), None))
    assert agrees(verdict) and verdict.spans == [(123, 456)]


def test_without_the_brain_it_names_the_flag():
    with pytest.raises(InputError, match=r"--brain mine\.py"):
        verified(Tape(brain=sulks(1)).run(5))


def stands_above(health, reason="it is healthy"):
    return brain_of(f"""
        mob_brain = MobBrain()
        @mob_brain.add(before="back_away")
        def stand(turn):
            turn.because({reason!r})
            turn.gauge({reason!r}, 1, 2)
            return turn.attack() if turn.me.hp > {health} and turn.in_reach else None
    """)


def test_a_mob_brain_is_verified_and_its_trace_is_evidence():
    tape = Tape(brain=stands_above(50)).run(300)
    assert agrees(verified(tape, stands_above(50)))
    reworded = verified(tape, stands_above(50, "other words"))
    assert reworded.evidence.field.startswith("mob_trace") and reworded.behaviour is None
    changed = verified(tape, stands_above(20)).behaviour
    assert (changed.actor, changed.field) == (2, "event")


def test_a_shape_is_evidence():
    def drawing(radius):
        return brain_of(f"""
            mob_brain = MobBrain()
            @mob_brain.add
            def draw(turn):
                turn.shape("ring", "circle", radius={radius})
        """)

    found = verified(Tape(brain=drawing(2)).run(100), drawing(3))
    assert found.evidence.field.startswith("shapes") and found.behaviour is None


def test_a_mob_brain_that_changes_nothing_verifies_a_run_without_one():
    assert agrees(verified(Tape().run(600), brain_of("mob_brain = MobBrain()")))
