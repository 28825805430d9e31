import numpy as np
import pytest

from mmos_tui.game.board import Board
from mmos_tui.ui.map import ground
from mmos_tui.ui.map.camera import Camera
from mmos_tui.ui.terminal.colours import xterm_index
from tests.support.app import opened
from tests.support.scenario import STILL, draw_world


def board(width, height):
    return Board(np.zeros((height, width), np.uint8))


def cells(user):
    x, y, width, height = user.bench.map.content_region
    return [row[x : x + width] for row in user.app.screen_grid()[y : y + height]]


def test_the_camera_follows_in_jumps_and_never_loses_its_subject():
    camera, positions = Camera(), set()
    for step in range(1500):
        subject = step / 10, 30 + step / 100
        camera = camera.aimed(40, 11, board(200, 80), "normal", [subject])
        assert camera.shows(camera.cell_of(subject))
        positions.add((camera.left, camera.top))
    assert len(positions) < 20


@pytest.mark.parametrize("world", [(10, 5), (150, 64), (2048, 16), (16, 2048)])
def test_zoomed_out_the_whole_world_is_in_view(world):
    camera = Camera().aimed(70, 20, board(*world), "world", [(1.5, 1.5)])
    assert camera.shows(camera.cell_of((0.5, 0.5)))
    assert camera.shows(camera.cell_of((world[0] - 0.5, world[1] - 0.5)))


def test_the_256_colour_ground_needs_no_rounding():
    tiles = ground.ground_tiles("256", (), has_shades=True)
    colours = {tuple(c) for c in np.concatenate([tiles["fg"], tiles["bg"]]).reshape(-1, 3).tolist()}
    assert len({xterm_index(colour) for colour in colours}) == len(colours)


async def test_the_cursor_names_what_is_under_it_and_selects():
    async with opened(draw_world("@.mI.T~", rules=STILL)) as user:
        named = []
        for _ in range(6):
            await user.press("l")
            named.append(user.panel("#map").splitlines()[-1].strip("┗━┛ "))
        assert named[1:3] == ["2,0 dummy #2 Lv 1 · grass", "3,0 I3 inn · grass"]
        assert named[4:] == ["5,0 forest", "6,0 shallows"]
        await user.press(*["left"] * 4, "enter")
        assert (user.head.selected, user.scene.cursor) == (2, None)


async def test_a_click_selects():
    async with opened(draw_world("@.....w", marks={"@": {"name": "Ada"}})) as user:
        x, y, *_ = user.bench.map.content_region
        ((column, row),) = [
            (i, j)
            for j, line in enumerate(cells(user))
            for i, c in enumerate(line)
            if c.text == "c"
        ]
        await user.pilot.click(offset=(x + column, y + row))
        await user.settle()
        assert "caster #2" in user.panel("#stats")


async def test_the_range_overlay_rings_the_tiles_in_sight():
    async with opened(
        draw_world(
            "\n".join(["." * 30] * 7 + ["." * 15 + "@" + "." * 14] + ["." * 30] * 7),
            rules=STILL | {"detection_range": 6},
        )
    ) as user:
        await user.command("goto 3", "overlay range")
        camera, (x, y) = user.bench.map.camera, user.head.view.at
        ring = [
            (c, r)
            for r, row in enumerate(cells(user))
            for c, cell in enumerate(row)
            if "⠀" < cell.text <= "⣿"
        ]
        gaps = [np.hypot(*np.subtract(camera.point_at(*cell), (x, y))) for cell in ring]
        assert len(ring) > 30 and min(gaps) > 5.2 and max(gaps) < 6.6


async def test_both_sides_of_a_fight_stay_visible():
    async with opened(draw_world("\n".join(["." * 99, "@m" + "." * 97]))) as user:
        await user.command("teleport 2 0 1")
        glyphs = [cell.text for row in cells(user) for cell in row]
        assert (glyphs.count("@"), glyphs.count("d")) == (1, 1)
