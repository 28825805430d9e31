import pytest

from mmos_tui.sources.opening import replay_session
from tests.support.app import opened
from tests.support.feeds import read_feed
from tests.ui.map.test_fights import picture


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("cell", [1e-9, 1])
async def test_huge_and_degenerate_shapes_are_drawn(tmp_path, cell):
    lines = [{"type": "hello", "cell": cell}]
    for tick, n in enumerate([0, 1e-300, 1e15, 3 * cell]):
        shapes = [
            {"kind": "circle", "radius": n},
            {"kind": "circle", "radius": n, "at": [n, 0]},
            {"kind": "cone", "radius": n, "heading": -n, "angle": 0},
            {"kind": "cone", "radius": n, "heading": n, "angle": 360},
            {"kind": "rect", "size": [n, n]},
            {"kind": "rect", "size": [n, 0]},
            {"kind": "line", "points": [[n, n]]},
            {"kind": "line", "points": [[-n, -n], [n, n], [n, n], [n, n / 2], [-n, 0], [-n, -n]]},
        ]
        lines.append({"tick": tick, "id": "a", "x": 0, "y": 0, "shapes": dict(enumerate(shapes))})
    assert not read_feed(lines, tmp_path / "f.mmos").problems.line_count
    async with opened(session=replay_session(tmp_path / "f.mmos")) as user:
        await user.press(".", ".", ".")
        assert any("\u2801" <= glyph <= "\u28ff" for glyph in picture(user))
