"""How a feed's actors and map are described to the screen."""

import pytest

from mmos_tui.model.feed import Look
from mmos_tui.model.motion import tile_of
from tests.support.feeds import behaviour_tree, feed_journal, skirmish


def seen(lines, tick=None):
    journal = feed_journal(lines)
    timeline = journal.timeline()
    frame = timeline.frame(timeline.newest if tick is None else tick)
    return journal.game.board(frame), journal.game.views(frame)


def under(board, view):
    column, row = tile_of(view.at)
    assert board.holds((column, row))
    return board.looks[board.terrain[row, column]]


def test_an_actor_has_its_goals_gauges_target_and_look():
    _, (hero, orc) = seen(skirmish(), 10)
    assert (hero.kind, hero.activity, hero.health) == ("hero", "approach", (30, 30))
    assert (hero.target.name, hero.gap_to_target, hero.path) == (
        "Grub",
        6,
        [(7.5, 5.5), (12.5, 5.5)],
    )
    assert [(goal.kind, goal.elapsed) for goal in hero.goals] == [("walk", 1.0), ("attack", None)]
    assert [(gauge.name, gauge.value, gauge.maximum) for gauge in hero.gauges] == [
        ("stamina", 7, 9)
    ]
    assert orc.look == Look("o", "#50c050")


def test_any_pair_with_a_maximum_is_a_bar():
    _, (robot,) = seen(behaviour_tree(), 10)
    battery = robot.fields["battery"]
    assert (battery.get(robot), battery.maximum(robot), battery.group) == (70, 100, "Bars")
    assert not robot.fields["max_battery"].group


def test_with_no_positions_there_is_no_board():
    board, (robot,) = seen(behaviour_tree())
    assert (board, robot.at) == (None, None)


@pytest.mark.parametrize(
    ("hello", "origin", "position", "glyph"),
    [
        ({}, [0, 0], (2, 0), "c"),
        ({}, [-3, -2], (-2.5, -0.01), "d"),
        ({"y_up": True}, [0, 0], (2, 0), "f"),
        ({"y_up": True}, [0, 0], (0, 1), "a"),
        ({"y_up": True, "cell": 32}, [1000, 0], (1040, 63.9), "b"),
        ({"cell": 0.1}, [0.1, 0], (0.3, 0.1), "f"),
    ],
)
def test_an_actor_and_an_edit_land_on_the_cell_that_the_game_means(hello, origin, position, glyph):
    x, y = position
    lines = [
        {"type": "hello", **hello},
        {"type": "map", "rows": ["abc", "def"], "origin": origin},
        {"tick": 0, "id": 1, "x": x, "y": y},
        {"tick": 1, "type": "map", "cells": [[x, y, "~"]], "legend": {"~": "water"}},
    ]
    (before, (actor,)), (after, _) = seen(lines, 0), seen(lines, 1)
    assert (under(before, actor), under(after, actor)) == (Look(glyph), Look(ground="water"))


@pytest.mark.parametrize("y_up", [False, True])
def test_the_board_reaches_an_actor_outside_the_map(y_up):
    places = [{"id": 1, "x": 0, "y": 0}, {"id": 2, "x": -4, "y": 6}]
    board, views = seen([{"type": "hello", "y_up": y_up}, {"type": "map", "rows": ["#"]}, *places])
    assert [under(board, view) for view in views] == [Look("#"), Look()]


def test_many_edits_all_show():
    edits = [{"tick": n, "type": "map", "cells": [[n % 30, n // 30, "#"]]} for n in range(450)]
    board, _ = seen([{"type": "map", "rows": [" " * 30] * 30}, *edits])
    walls = board.terrain == board.looks.index(Look("#"))
    assert walls[:15].all()
    assert not walls[15:].any()


@pytest.mark.parametrize("scale", [0.001, 1, 7.3, 5000, 1e14])
def test_a_blank_board_fits_positions_of_any_size_and_keeps_its_size_on_a_rewind(scale):
    lines = [{"tick": t, "id": t, "x": (t - 2) * scale, "y": t * scale} for t in range(5)]
    (first, _), (board, views) = seen(lines, 0), seen(lines)
    assert board.is_blank
    assert first.size == board.size
    assert max(board.size) <= 110
    assert len({tile_of(view.at) for view in views if under(board, view) == Look()}) == 5
