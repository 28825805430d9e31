import pytest

from mmos_tui.game.view import ShapeView
from tests.game.test_feed_game import seen
from tests.support.feeds import read_feed

RING = {"kind": "circle", "radius": 2}


def sending(*values):
    return [{"tick": t, "id": "a", "x": t, "y": 0, "shapes": v} for t, v in enumerate(values)]


def test_shapes_merge_by_name_follow_the_actor_and_rewind():
    lines = sending({"a": RING}, {"b": RING}, {}, {"a": None}, None)
    views = [seen(lines, tick)[1][0] for tick in range(5)]
    names = ["".join(view.values().get("shapes", "")) for view in views]
    assert names == ["a", "ab", "ab", "b", ""]
    assert all(view.shapes == [ShapeView("circle", view.at, 2)] for view in (views[0], views[3]))
    assert views[0].values()["shapes"] == {"a": RING} and not views[0].fields["shapes"].group


@pytest.mark.parametrize("stat", [3, ["round"], {"round": 2}, {"a": {"kind": "star"}}])
def test_any_other_form_is_a_stat(stat):
    (view,) = seen(sending(stat))[1]
    assert view.values()["shapes"] == stat and view.fields["shapes"].group and not view.shapes


def test_a_bad_shape_is_reported_and_the_others_are_kept():
    lines = sending({"a": RING, "b": RING}, {"a": {"kind": "circle"}, "c": RING})
    (problem,) = read_feed(lines).problems.by_cause.values()
    assert 'the shape "a" needs a number from 0 to 1e+15 for "radius"' in str(problem)
    assert list(seen(lines)[1][0].values()["shapes"]) == ["b", "c"]


@pytest.mark.parametrize("y_up", [False, True])
def test_the_games_units_become_tiles(y_up):
    shapes = {
        "cone": {"kind": "cone", "radius": 30, "heading": 90, "angle": 60},
        "rect": {"kind": "rect", "size": [20, 10], "at": [40, 25]},
        "leash": {"kind": "line", "points": [[40, 25]]},
        "wall": {"kind": "line", "points": [[40, 25], [0, 0]]},
        "fixed": {"kind": "line", "points": [[40, 25], [0, 0]], "at": [0, 0]},
    }
    hello = {"type": "hello", "cell": 10, "y_up": y_up}
    actors = {"id": "a", "x": 0, "y": 0, "shapes": shapes}, {"id": "b", "x": 40, "y": 25}
    me, other = seen([hello, {"tick": 0, "type": "tick", "actors": actors}])[1]
    cone, rect, leash, wall, fixed = me.shapes
    assert cone == ShapeView("cone", me.at, 3, -90 if y_up else 90, 60)
    assert (rect.at, rect.size) == (other.at, (2, 1))
    assert leash.points == wall.points[::-1] == (me.at, other.at)
    assert fixed.points == (me.at, other.at, me.at)
