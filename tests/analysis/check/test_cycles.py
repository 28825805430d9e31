import pytest

from mmos_tui.analysis.check.cycles import LAPS, LONGEST_CYCLE, Steps
from mmos_tui.analysis.check.scan import check
from tests.support.headless import Tape, brain_of, finish
from tests.support.scenario import STILL, draw_world

FIELD = "\n".join(["." * 60, ".....@" + "." * 54, "." * 60])
ROUND = """
    @brain.add
    def circuit(turn):
        n = turn.memory["n"] = turn.memory.get("n", -1) + 1
        return Intent({name}, [move_to(({x}, 1.5)), idle({pause})])
"""


def report(tape):
    return finish(check(tape.journal, tape.timeline))


def circuit(ticks, name="'patrol'", x="5.5", pause=0):
    brain = brain_of(ROUND.format(name=name, x=x, pause=pause))
    return report(Tape(draw_world(FIELD), brain=brain).run(ticks)).findings


@pytest.mark.parametrize("length", range(1, LONGEST_CYCLE + 1))
def test_a_cycle_of_any_length_is_found_on_its_last_needed_step(length):
    steps = Steps()
    walk = ["lead", "in", *list(range(length)) * LAPS]
    *before, found = [steps.add(tick, step) for tick, step in enumerate(walk)]
    assert not any(before)
    assert (found.first, found.laps, found.steps) == (2, LAPS, list(range(length)))


def test_a_step_may_come_twice_in_one_lap():
    steps = Steps()
    found = [steps.add(tick, step) for tick, step in enumerate("abac" * LAPS + "a")][-1]
    assert found.steps == list("abac")


@pytest.mark.parametrize(("length", "pause"), [(2, 12), (3, 0), (7, 1)])
def test_an_adventurer_that_goes_round_at_any_pace(length, pause):
    [found] = circuit(2000, x=f"8.5 + 4 * (n % {length})", pause=pause)
    assert (found.kind, found.tick, found.episodes) == ("loop", 2, 1)
    assert found.detail.count("→") == length - 1 and found.last_tick > 1800


def test_a_cycle_whose_aims_differ_a_little_on_each_lap():
    [found] = circuit(900, "'abc'[n % 3]", "5.5 + 6 * (n % 3) + 2.5 * turn.roll('x')")
    assert found.detail.endswith("a → b → c")


def test_the_same_intents_are_no_cycle_if_they_get_somewhere():
    assert circuit(260, "'abc'[n % 3]", "6.5 + 2 * n") == []


def test_a_cycle_that_wears_its_target_down_is_progress():
    body = """
        @brain.add
        def skirmish(turn):
            n = turn.memory["n"] = turn.memory.get("n", -1) + 1
            if n % 3 == 0:
                return turn.kill(turn.mobs(99)[0])
            return Intent("ab"[n % 3 - 1], [move_to((3.5 * (n % 3), 0.5))])
    """
    world = draw_world("..@.......m.", {"attack_timeout": 4}, mobs={"dummy": {"health": 9999}})
    findings = report(Tape(world, brain=brain_of(body)).run(1200)).findings
    assert [found.title for found in findings] == ["keeps failing"]


def test_a_mobs_plans_can_cycle_too():
    body = """
        mob_brain = MobBrain()
        @mob_brain.add
        def fidget(turn):
            return [turn.close_in(), turn.move_to((29.5, 0.5)), turn.hold()][turn.tick // 12 % 3]
    """
    world = draw_world(f"@{'.' * 20}g{'.' * 9}", STILL, mobs={"brute": {"aggro": 30}})
    findings = report(Tape(world, brain=brain_of(body)).run(300)).findings
    [found] = [each for each in findings if each.actor == 2]
    assert found.kind == "loop" and "move_to → hold → close_in" in found.detail
