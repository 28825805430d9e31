from mmos_tui.analysis.check.scan import check
from tests.support.headless import Tape, brain_of, finish
from tests.support.scenario import STILL, draw_world


def hints(tape):
    return {hint.kind: hint for hint in finish(check(tape.journal, tape.timeline)).hints}


def test_attacks_that_are_chosen_when_hurt():
    def after_starting_with(health):
        tape = Tape(draw_world("@.m.m.m.m", {"health_regen": 0}))
        return hints(tape.command(f"set 1 hp {health}").run(300))

    hint = after_starting_with(5)["fights_when_hurt"]
    assert (hint.count, hint.out_of, hint.actor, hint.tick) == (4, 4, 1, 2)
    assert after_starting_with(30) == {}


def test_deaths_to_several_attackers():
    def against(drawing):
        world = draw_world(drawing, STILL | {"revive_time": 1}, mobs={"brute": {"damage": 30}})
        return hints(Tape(world).run(300))

    hint = against(".g.@.g.")["outnumbered_deaths"]
    assert hint.count == hint.out_of >= 3
    assert against("...@.g.") == {}


def test_voyages_that_are_reversed_at_once():
    world = draw_world("...@D~~~~~D....", {"explore_chance": 1})
    hint = hints(Tape(world).run(400))["reversed_voyages"]
    assert hint.count == hint.out_of - 1 >= 3
    lingers = """
        @brain.add
        def linger(turn):
            turn.memory["ashore"] = not turn.memory.get("ashore")
            return turn.wander() if turn.memory["ashore"] else None
    """
    assert hints(Tape(world, brain=brain_of(lingers)).run(900)) == {}
