import numpy as np
import pytest

from mmos_tui.model.shape import Shape
from mmos_tui.sim.brain.calling import BrainError
from mmos_tui.sim.brain.intents import Intent, idle
from tests.support.scenario import STILL, Scene


def names(actor):
    return [shape.name for shape in actor.shapes]


def test_a_shape_stays_until_it_is_set_again_or_removed():
    scene, radii = Scene("@."), iter([3, "leave", np.float32(2), None])

    @scene.engine.brain.add
    def show(turn):
        if (radius := next(radii)) != "leave":
            turn.shape("ring", radius and "circle", radius=radius)

    shown = [scene.decision() and [s.radius for s in scene["@"].shapes] for _ in "1234"]
    assert shown == [[3], [3], [2], []]


def test_actors_and_arrays_serve_as_positions():
    scene = Scene("@.")

    @scene.engine.brain.add
    def show(turn):
        turn.shape("box", "rect", size=np.array([2, 1]), at=turn.me, radius=9)
        turn.shape("way", "line", points=np.array([[1, 2], [3, 4]]), color="red")

    scene.decision()
    assert scene["@"].shapes == (
        Shape("box", "rect", (0.5, 0.5), size=(2, 1)),
        Shape("way", "line", color="red", points=((1, 2), (3, 4))),
    )


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda turn: turn.shape("a", "star"), 'the shape "a" needs a "kind"'),
        (lambda turn: turn.shape("a", "circle"), 'from 0 to 1e+15 for "radius"'),
        (lambda turn: turn.shape("a", "circle", radius=np.nan), '"radius"'),
        (lambda turn: turn.shape("a", "circle", radius=1, at=(np.inf, 0)), '"at"'),
        (lambda turn: turn.shape("a", "circle", radius=1, color=3), '"color"'),
        (lambda turn: turn.shape("a", "cone", radius=1, heading=0, angle=361), '360 for "angle"'),
        (lambda turn: turn.shape("a", "rect", size=3), 'pair of numbers for "size"'),
        (lambda turn: turn.shape("a", "line", points=[(0, 0)] * 257), "1 to 256 positions"),
        (lambda turn: [turn.shape(f"{n}", "circle", radius=1) for n in range(17)], "at most 16"),
    ],
)
def test_a_bad_shape_is_refused_and_nothing_is_kept(draw, message):
    scene = Scene("@.")
    scene.engine.brain.add(name="draw")(draw)
    with pytest.raises(BrainError) as refusal:
        scene.decision()
    assert message in str(refusal.value.__cause__)
    assert not scene["@"].shapes


@pytest.mark.parametrize(("applies", "kept"), [(True, "second"), (False, "first")])
def test_the_loser_of_a_try_leaves_no_shape(applies, kept):
    scene, is_trying = Scene("@.").run(), []

    def drawing(name, wins):
        def branch(turn):
            if is_trying:
                turn.shape(name, "circle", radius=1)
            return Intent(name, [idle(0.1)]) if wins else None

        scene.engine.brain.add(name=name)(branch)

    drawing("second", applies), drawing("first", True)
    scene.command("try @ second")
    is_trying.append(True)
    scene.decision()
    assert names(scene["@"]) == [kept]


def test_a_death_and_the_end_of_a_fight_remove_shapes():
    scene = Scene("@..g", STILL, mobs={"brute": {"damage": 60}})
    for brain in (scene.engine.brain, scene.engine.mob_brain):
        brain.add(name="draw")(lambda turn: turn.shape("ring", "circle", radius=1))
    scene.until("hit", "g")
    assert names(scene["@"]) == names(scene["g"]) == ["ring"]
    scene.until("fight", "g", phase="end")
    assert scene["@"].state == "dead" and scene["@"].shapes == scene["g"].shapes == ()
