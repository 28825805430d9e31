"""In `duel` the witch first shoots on tick 16, spends her budget on 51, and dies on 139."""

import re

import pytest

from mmos_tui.ui.map import looks
from mmos_tui.ui.terminal import grid_text
from tests.support.app import opened
from tests.support.scenario import STILL, draw_world
from tests.ui.map.test_map import cells


def picture(user):
    return grid_text(cells(user))


def cell_of(user, actor):
    x, y = user.bench.map.cell_of(actor)
    return cells(user)[y][x]


async def test_a_shot_crosses_the_tiles_between_and_shows_its_damage_and_it_all_rewinds():
    async with opened() as user:
        await user.command("goto 15t")
        before = cells(user)
        await user.press(".")
        at_the_hit = cells(user)
        assert re.search("Maren @←─+w witch", picture(user)) and "-3" in picture(user)
        assert cell_of(user, 1).background != looks.SELECTED
        await user.press(*"." * 9)
        assert "←" not in picture(user) and "-3" not in picture(user)
        await user.press(*"," * 9)
        assert cells(user) == at_the_hit
        await user.press(",")
        assert cells(user) == before


async def test_the_map_says_what_the_witch_is_doing_and_why_she_stops():
    async with opened() as user:
        for tick, words in (
            (30, "kiting, 2.1 s left"),
            (55, "kite budget spent"),
            (141, "dies"),
        ):
            await user.command(f"goto {tick}t")
            assert words in picture(user)
        await user.command("overlay effects")
        assert "dies" not in picture(user) and "Maren" not in picture(user)


async def test_effects_thin_out_as_the_speed_rises():
    async with opened() as user:
        await user.command("goto 139t")
        shown = {}
        for speed in (1, 16, 64):
            user.session.clock.set(running=True, speed=speed)
            await user.wait(0)
            shown[speed] = "-10" in picture(user), "✗" in picture(user)
        assert shown == {1: (True, False), 16: (False, True), 64: (False, False)}


@pytest.mark.parametrize("colours", ["truecolor", "none"])
async def test_wounds_and_factions_show_with_or_without_colour(colours):
    async with opened(draw_world("@....A....&", rules=STILL), colours=colours) as user:
        await user.command("goto 3", "select 1")
        ally, enemy = cell_of(user, 2), cell_of(user, 3)
        assert ally.text != enemy.text and not ally.underline
        await user.command("select 2", "set hp 50", "select 1")
        wounded = cell_of(user, 2)
        assert wounded.underline if colours == "none" else wounded.background == looks.WOUNDED


async def test_a_name_moves_out_of_an_actors_way():
    drawing = "\n".join(["." * 70] * 4 + ["@" + "." * 19 + "I" + "." * 49] + ["." * 70] * 4)
    async with opened(draw_world(drawing, rules=STILL, marks={"I": {"name": "Oakham"}})) as user:
        await user.command("goto 3")
        y, row = next((y, r) for y, r in enumerate(picture(user).split("\n")) if "Oakham" in r)
        tile = user.bench.map.camera.tile_at(row.index("Oakham") + 2, y)
        await user.command("teleport 1 {} {}".format(*tile))
        assert user.bench.map.cell_of(1)[1] == y
        assert cell_of(user, 1).text == "@" and "Oakham" in picture(user)
