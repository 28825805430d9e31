import pytest

from mmos_tui.sources.opening import replay_session
from tests.support.app import opened
from tests.support.feeds import SMALLEST, feed_recording, skirmish
from tests.ui.map.test_fights import cell_of, picture


@pytest.fixture
def shown(tmp_path):
    return lambda lines: opened(session=replay_session(feed_recording(tmp_path / "f.mmos", lines)))


async def test_one_line_gives_a_map_with_a_glyph_on_it(shown):
    async with shown(SMALLEST) as user:
        assert "orc" in picture(user) and cell_of(user, 1).text == "@"


@pytest.mark.parametrize("y_up", [False, True])
@pytest.mark.parametrize("size", [0.01, 7, 40_000])
async def test_a_blank_map_is_fitted_to_positions_of_any_size(shown, size, y_up):
    low, high = ({"tick": 0, "id": n, "x": size * n, "y": size * n} for n in (-1, 1))
    async with shown([{"type": "hello", "y_up": y_up}, low, high]) as user:
        (x1, y1), (x2, y2) = map(user.bench.map.cell_of, (1, 2))
        assert x2 - x1 > 10 and (y1 - y2 if y_up else y2 - y1) > 5


async def test_glyphs_and_colours_are_the_games_unless_they_are_unusable(shown):
    kinds = {"orc": {"glyph": "Ø", "color": "Lime"}, "bat": {"glyph": "漢", "color": "blurple"}}
    actors = [{"id": n, "kind": k, "x": 3 * n, "y": 0} for n, k in enumerate(("me", "orc", "bat"))]
    async with shown([{"type": "hello", "kinds": kinds}, {"tick": 0, "id": 0}, *actors]) as user:
        orc, bat = cell_of(user, 2), cell_of(user, 3)
        assert (orc.text, orc.foreground, bat.text) == ("Ø", (0, 255, 0), "b")
        await user.press("L")
        assert "Ø orc" in user.screen and "PvP" not in user.screen


async def test_cells_change_and_rewind_and_the_cursor_speaks_the_games_coordinates(shown):
    lines = [
        {"type": "hello", "cell": 10, "y_up": True},
        {"type": "map", "rows": ["###", " k ", "   "], "origin": [-20, 100]},
        {"tick": 0, "id": "a", "x": -15, "y": 112},
        {"tick": 1, "type": "map", "cells": [[-5, 115, "D"]]},
    ]
    async with shown(lines) as user:
        await user.press("G")
        assert (picture(user).count("k"), picture(user).count("D")) == (0, 1)
        await user.press(",", "l")
        assert (picture(user).count("k"), picture(user).count("D")) == (1, 0)
        assert '-10,110 "k"' in user.panel("#map")


async def test_a_hit_and_the_death_of_an_actor_that_is_gone_at_once_are_drawn(shown):
    async with shown(skirmish()) as user:
        await user.command("goto 24t")
        assert "-4" in picture(user)
        await user.command("goto 47t")
        assert "✗" in picture(user) and "×" in picture(user)


async def test_far_off_positions_and_paths_are_harmless(shown):
    lines = [
        {"type": "map", "rows": ["..."]},
        {"tick": 0, "id": "a", "x": 1, "y": 0, "path": [[1e12, -1e12]], "target": "b"},
        {"id": "b", "x": -1e12, "y": 1e12},
        {"type": "event", "kind": "hit", "id": "b", "target": "a", "damage": 1e300},
        {"type": "event", "kind": "hit"},
        {"type": "event", "kind": "death"},
    ]
    async with shown(lines) as user:
        assert cell_of(user, 1).text == "@"
