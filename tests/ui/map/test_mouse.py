from mmos_tui.ui.terminal.input import InputReader
from tests.support.app import opened


async def send(user, *reports):
    """Mouse reports as a terminal writes them, without their prefix."""
    for report in reports:
        for event in InputReader().feed(f"\x1b[<{report}".encode(), 0):
            user.app.post_message(event)
        await user.settle()


async def test_a_drag_pans_without_clicking_and_f_follows_again():
    async with opened("archipelago") as user:
        user.scene.cursor = 75, 32  # far from any edge
        await user.wait(0)
        panel, selected = user.bench.map, user.head.selected
        start = panel.camera
        await send(user, "0;30;10M", "32;27;9M", "32;25;8M", "0;25;8m", "32;5;5M")
        assert panel.camera == start.moved(5, 2)
        assert (user.head.selected, user.scene.cursor) == (selected, None)
        assert "not following" in user.panel("#map")
        await user.press("f")
        assert "not following" not in user.panel("#map")


async def test_the_wheel_zooms_about_the_pointer():
    async with opened("archipelago") as user:
        await user.press("f")
        panel = user.bench.map
        pointer = 30 - 1 - panel.content_region.x, 10 - 1 - panel.content_region.y
        tile = panel.camera.tile_at(*pointer)
        await send(user, "64;30;10M", "64;30;10M")
        assert (user.scene.zoom, panel.camera.tile_at(*pointer)) == ("closest", tile)
        await send(user, *["65;30;10M"] * 3)
        assert (user.scene.zoom, user.scene.cursor) == ("world", None)
