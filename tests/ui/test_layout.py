import re

import pytest

from tests.support.app import opened
from tests.support.scenario import draw_world

PANELS = ["Decisions", "Maren Holt #1", "Goals", "Fight"]


@pytest.mark.parametrize("size", [(80, 23), (100, 30), (120, 36), (200, 55)])
async def test_the_map_and_four_panels_are_complete(size):
    async with opened("archipelago", size) as user:
        await user.command("goto 4")
        top, *_, footer = user.screen.splitlines()
        assert re.search(r"PAUSED +1× +00:04\.0 +tick 40", top)
        assert footer.rstrip().endswith("i inspect  s code  ? help  q quit")
        assert all(title in user.screen for title in PANELS)
        assert "@" in user.panel("#map")
        stats = user.panel("#stats")
        assert all(word in stats for word in ("health", "XP", "tired"))
        assert ("damage" in stats) == (size[1] > 24)
        assert "…" not in stats


async def test_a_newcomer_sees_every_panel_move_within_20_seconds():
    async with opened("archipelago") as user:
        seen = {name: set() for name in ("#map", "#stats", "#goals", "#log", "#fight")}
        await user.press("space")
        for _ in range(20):
            await user.wait(1)
            for name, pictures in seen.items():
                pictures.add(user.panel(name))
        assert all(len(pictures) > 5 for pictures in seen.values())
        assert all(state in "".join(seen["#fight"]) for state in ("KITING", "SPENT"))


async def test_below_the_smallest_size_the_panels_become_tabs():
    async with opened(size=(60, 16)) as user:
        assert "[Map]" in user.screen
        for title in PANELS:
            await user.press("tab")
            assert [shown for shown in PANELS if f"━ {shown}" in user.screen] == [title]
        await user.pilot.resize_terminal(80, 23)
        await user.settle()
        assert all(title in user.screen for title in PANELS)
        assert "[Map]" not in user.screen


@pytest.mark.parametrize("keys", ["", "z", "Z", "i", "r", "w", "b", "?", "/", "L", "T", ":", "tm"])
async def test_any_resize_is_survived(keys):
    async with opened() as user:
        await user.command("goto 4")
        await user.press(*keys)
        before = user.screen
        for size in [(1, 1), (5, 6), (20, 5), (12, 40), (250, 70), (120, 36)]:
            await user.pilot.resize_terminal(*size)
            await user.wait(0)
            assert len(user.screen.splitlines()) == size[1]
        assert user.screen.splitlines()[0] == before.splitlines()[0]
        assert user.screen.splitlines()[-1] == before.splitlines()[-1]


async def test_the_focused_panel_has_a_heavy_border_and_can_fill_the_screen():
    async with opened() as user:
        await user.press("tab")
        assert (user.panel("#log")[0], user.panel("#map")[0]) == ("┏", "╭")
        await user.press("m")
        assert "─ Goals" not in user.screen
        assert user.bench.log_panel.region.size == (120, 32)
        await user.press("escape")
        assert "─ Goals" in user.screen


async def test_the_top_line_keeps_the_clock_when_it_is_narrow():
    async with opened(size=(40, 12)) as user:
        await user.command("goto 2m")
        assert re.search(r"PAUSED 1× 02:00\.0 tick 1200", user.screen)
        assert "? help  q quit" in user.screen


async def test_names_stay_text():
    name = "[b red]木[/] {x} $y"
    world = draw_world("@.....w", marks={"@": {"name": name}}, name=name)
    async with opened(world) as user:
        for keys in ("n", "r", "q/", ["escape", "i"], "qa"):
            await user.press(*keys)
            assert user.screen.count(name) >= 2


async def test_a_world_with_nobody_in_it_opens():
    async with opened(draw_world("....")) as user:
        for key in [*"]t.iqrqwqzf/", "enter", "escape", "n"]:
            await user.press(key)
        assert "Select an actor first" in user.screen
        assert "Nobody is selected" in user.panel("#stats")


@pytest.mark.parametrize(
    ("hide", "show", "panel"), [("i", "q", "#stats"), ("m", "m", "#log"), ("iq", "i", "#inspector")]
)
async def test_a_panel_that_was_hidden_comes_back_up_to_date(hide, show, panel):
    async with opened() as user:
        await user.command("goto 10")
        for key in hide:
            await user.press(key)
            assert "tick 100" in user.screen
        await user.command("goto 60")
        await user.press(show)
        at_once = user.panel(panel)
        await user.wait(0)
        assert user.panel(panel) == at_once


async def test_a_tall_terminal_keeps_the_stats_above_the_inspector():
    async with opened(size=(160, 45)) as user:
        await user.press("n", "i", "shift+tab")
        assert all(
            words in user.screen
            for words in ("━ Maren Holt #1 · level", "not reached", "Kite budget")
        )
        await user.pilot.resize_terminal(120, 36)
        await user.press("up")
        assert not user.bench.query_one("#stats").display
        assert "▸✗ pvp" in user.panel("#inspector")


@pytest.mark.parametrize("size", [(60, 16), (80, 24), (160, 45)])
async def test_a_sheet_about_the_map_leaves_it_in_view(size):
    async with opened(size=size) as user:
        await user.command("goto 4")
        for keys, title in [("L", "Legend"), ("o", "Overlays"), (["i", "enter"], "Why not")]:
            await user.press(*keys)
            assert title in user.panel(".sheet")
            assert user.bench.sheet.region.y == user.bench.map.region.bottom
            assert "@" in user.words("#map")
            await user.press("q")
