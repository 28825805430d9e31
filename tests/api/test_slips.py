"""What people get wrong at first, in a brain or a script."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

from mmos_tui import Brain, InputError, Intent, Simulation, load_world, move_to, sweep
from mmos_tui.model.entities import Goal


def first_decision(branch):
    brain = Brain()
    brain.add(name="mine")(branch)
    sim = Simulation(load_world("duel"), brain=brain)
    return sim.run(2)[-1], sim.frame().actors[0]


@pytest.mark.parametrize(
    ("branch", "message"),
    [
        (lambda turn: Intent("fish", [Goal("fish", "fish")]), "goals come from move_to"),
        (lambda turn: turn.places("inns"), "a place is one of inn, "),
        (lambda turn: turn.chance("p", 50), "must be from 0 to 1"),
    ],
)
def test_a_slip_in_a_branch_is_the_brains_fault(branch, message):
    with pytest.raises(InputError, match=message):
        first_decision(branch)


def test_places_and_points_serve_alike():
    def stroll(turn):
        assert (turn.zone_of((-1, 999)), turn.on_pvp_ground((5.5, 5.5))) == (None, False)
        turn.consider((7.5, 5.5))
        return Intent("stroll", [move_to((7.5, 5.5)), move_to(turn.places("inn")[0])])

    decision, me = first_decision(stroll)
    assert [goal.label for goal in me.stack] == ["7, 5", "Last Rest inn"]
    assert decision.trace[0].candidates[0].chosen


def test_arguments_of_the_wrong_sort_are_explained():
    with pytest.raises(InputError, match="An expression is text"):
        Simulation(load_world("duel")).run(5, until=lambda event: True)
    with pytest.raises(InputError, match="rules maps names"):
        load_world("duel", ["reach=1"])
    with pytest.raises(TypeError, match="Name the branch"):
        Brain().replace(first_decision)


def test_a_world_survives_pickling():
    world = load_world("duel")
    assert Simulation(pickle.loads(pickle.dumps(world))).run(99) == Simulation(world).run(99)


def test_a_sweep_gives_each_seeds_own_run_on_any_executor():
    world, counts = load_world("duel"), {"hits": 'kind == "hit"'}
    with ThreadPoolExecutor(2) as executor:
        runs = sweep(world, [5, 2], "40s", counts=counts, executor=executor)
    assert runs == sweep(world, [5, 2], 400, counts=counts)
    for run, seed in zip(runs, [5, 2], strict=True):
        hits = sum(event.kind == "hit" for event in Simulation(world, seed).run("40s"))
        assert (run.seed, run.counts.hits, run.error) == (seed, hits, None)
