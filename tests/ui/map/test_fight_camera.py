"""In `duel` the witch kites from tick 27, has spent her budget on 51, and dies on 139."""

from pathlib import Path

import pytest

from mmos_tui.model.glyphs import fit_glyph
from mmos_tui.sources.live.brains import load_brain
from mmos_tui.ui.map import looks
from tests.support.app import opened
from tests.support.debugger import Debugger
from tests.support.scenario import STILL, draw_world
from tests.ui.map.test_fights import cell_of, picture
from tests.ui.map.test_map import cells

EXAMPLES = Path(__file__).parents[3] / "docs/examples"
EDGE = "\n".join(["@m" + "." * 148] + ["." * 150] * 60)


def dots(user, ink=None):
    ring = (c for row in cells(user) for c in row if "⠀" < c.text <= "⣿")
    return sum((ord(c.text) & 255).bit_count() for c in ring if ink in (None, c.foreground))


@pytest.mark.parametrize(("size", "scale"), [((80, 24), 1), ((120, 36), 2), ((200, 55), 2)])
async def test_it_holds_the_fighters_at_true_shape_and_seldom_cuts(size, scale):
    async with opened(size=size) as user:
        await user.command("goto 20t")
        cameras = set()
        for _ in range(29):
            user.session.step(1), user.session.step(1), user.session.step(1)
            await user.press(".")
            cameras.add(camera := user.bench.map.camera)
            assert user.bench.map.cell_of(1) and user.bench.map.cell_of(2)
            assert camera.is_on_a_fight and camera.x_scale == 2 * camera.y_scale
        assert max(camera.y_scale for camera in cameras) == scale and len(cameras) <= 5


async def test_it_centres_a_fight_at_the_worlds_edge_and_then_returns():
    async with opened(draw_world(EDGE)) as user:
        await user.command("goto 15t")
        camera, (x, y) = user.bench.map.camera, user.bench.map.cell_of(1)
        assert abs(x - camera.columns / 2) < 6 and abs(y - camera.rows / 2) < 3
        await user.command("remove 2", "goto +5")
        assert (user.bench.map.camera.x_scale, user.bench.map.camera.left) == (1, 0)


async def test_a_users_zoom_wins_until_the_selection_changes():
    async with opened() as user:
        await user.command("goto 30t")
        await user.press("z", "z", ".")
        assert not user.bench.map.camera.is_on_a_fight
        await user.press("t")
        assert user.bench.map.camera.is_on_a_fight


@pytest.mark.parametrize("colours", ["truecolor", "256", "16", "none"])
async def test_the_ring_drains_with_the_kite_budget(colours):
    async with opened(colours=colours) as user:
        counts = []
        for tick in (26, 35, 45, 55):
            await user.command(f"goto {tick}t")
            counts.append(dots(user))
        assert counts == sorted(counts, reverse=True) and 0 < counts[-1] < counts[0] / 2


async def test_the_lit_part_of_the_ring_is_the_share_that_is_left():
    async with opened(size=(200, 55)) as user:
        await user.command("goto 26t", "overlay effects")
        whole = dots(user, looks.RING_READY)
        await user.command("goto 41t")
        assert dots(user, looks.RING_DRAINING) / whole == pytest.approx(1.0 / 2.5, abs=0.07)


def test_without_braille_a_stroke_runs_the_same_way():
    for glyphs in ("ascii", "console"):
        assert [fit_glyph(dots, glyphs) for dots in "⠉⡇⠱⡜⠂"] == ["-", "|", "\\", "/", "."]


async def test_another_fight_is_muted():
    async with opened(draw_world("@m\n..\n..\nAm", rules=STILL | {"detection_range": 1.2})) as user:
        await user.command("goto 15t", "select 1")
        muted = cell_of(user, 2).foreground
        assert sum(muted) < sum(
            looks.look_of(user.head.game.view(user.head.frame, 2), user.head.world).ink
        )


async def test_a_cast_shows_its_name_and_progress_and_no_label_strays():
    session = Debugger.on(str(EXAMPLES / "crypt.toml"), load_brain(EXAMPLES / "boss.py")).session
    async with opened(session=session) as user:
        await user.command("select lich")
        casts = set()
        for tick in range(60, 400, 7):
            await user.command(f"goto {tick}t")
            rows = picture(user).split("\n")
            casts |= {row.partition("nova ")[2][:5] for row in rows if "nova " in row}
            x, y = user.bench.map.cell_of(user.head.selected)
            for row, text in enumerate(rows):
                if (start := text.find("lich")) >= 0:
                    assert abs(row - y) <= 1 and start - 2 <= x <= start + 5, tick
        assert len(casts) >= 3 and all(set(cast) <= set("━─") for cast in casts)
