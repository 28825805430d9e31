from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont, ImageSequence

import mmos_tui.ui
from mmos_tui.export.gif import GifEncoder
from mmos_tui.export.raster import CellMasks, picture_of
from mmos_tui.export.shapes import is_shape
from mmos_tui.export.svg import write_svg
from mmos_tui.export.typeface import font_file
from mmos_tui.model.errors import InputError
from mmos_tui.ui.terminal import Cell
from mmos_tui.world.file.shipped import shipped_worlds
from tests.export.grids import encoded, grid_of, svg_text


def ink(*lines, scale=1, **look):
    return np.array(picture_of(grid_of(*lines, **look), CellMasks(scale)).convert("L"))


def missing(characters, bold=False):
    masks = CellMasks(1)
    for character in characters:
        assert masks.at([Cell(character, bold=bold)], 0).any(), character
    return masks.missing


def span(first, last):
    return [chr(code) for code in range(ord(first), ord(last) + 1)]


def svg(grid):
    write_svg(grid, file := BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("bold", [False, True])
def test_the_font_has_every_glyph_of_the_app(bold):
    sources = [*Path(mmos_tui.ui.__file__).parent.parent.rglob("*.py"), *shipped_worlds().values()]
    # That table lists what it can replace, not what is drawn.
    texts = [path.read_text("utf-8") for path in sources if path.name != "glyphs.py"]
    glyphs = {c for text in texts for c in text if c.isprintable() and not c.isspace()}
    assert {"♣", "✓", "╭"} < glyphs
    assert missing(glyphs | {"\ufffd"}, bold) == set()


def test_the_font_has_latin_greek_and_cyrillic():
    letters = [*span("À", "ſ"), *span("Α", "Ρ"), *span("Σ", "ώ"), *span("Ѐ", "џ"), *"ȘțạảệữҐґ"]
    assert missing(letters) == set()
    assert "Bitstream" in font_file(False).with_name("LICENSE").read_text("utf-8")


def test_another_script_is_a_box_that_is_owned_up_to():
    masks = CellMasks(1)
    picture = np.array(picture_of(grid_of("a龍ش"), masks).convert("L"))
    assert masks.missing == {"龍", "ش"}
    assert picture[3, 10:26].all()  # over both of its cells


def test_a_users_font_fills_in(tmp_path):
    (font := tmp_path / "mine.ttf").write_bytes(ImageFont.load_default(10).font_bytes)
    masks = CellMasks(1, [font])
    assert missing("ﬁ") == {"ﬁ"}
    assert masks.at([Cell("ﬁ")], 0).any()
    assert masks.missing == set()
    font.write_text("not a font")
    with pytest.raises(InputError, match="not a TrueType"):
        CellMasks(1, [font])


def test_a_combining_accent_is_drawn_on_its_letter():
    assert (ink("e\u0301") == ink("é")).all()
    assert ink("q\u0301").sum() > ink("q").sum()


def test_a_spacing_mark_is_drawn_beside_its_letter_and_stays_with_it_in_svg():
    grid, masks = grid_of("aि"), CellMasks(1)
    assert (masks.at(grid[0], 0) == masks.at(grid_of("a")[0], 0)).all()
    assert masks.at(grid[0], 1).any() and masks.missing == {"ि"}
    assert svg_text(svg(grid)) == "aि"


def test_every_shape_has_ink():
    assert missing(filter(is_shape, span("─", "▟"))) == set()


@pytest.mark.parametrize("scale", [1, 2])
@pytest.mark.parametrize("frame", ["┌─┐│└┘", "╭─╮│╰╯", "┏━┓┃┗┛", "╔═╗║╚╝"])
def test_a_frame_has_no_gap(frame, scale):
    a, across, b, down, c, d = frame
    lines = a + across + b, f"{down} {down}", c + across + d
    picture = Image.fromarray(((ink(*lines, scale=scale) > 64) * 255).astype(np.uint8)).copy()
    ImageDraw.floodfill(picture, (0, 0), 128)
    assert picture.getpixel((picture.width - 1, picture.height - 1)) == 128
    assert picture.getpixel((picture.width // 2, picture.height // 2)) == 0


def test_blocks_fill_their_share_of_a_cell():
    assert ink("██", "██").min() == 255
    assert ink("▄")[:, 0].tolist() == [0] * 9 + [255] * 9
    assert ink("▌", scale=2)[0].tolist() == [255] * 9 + [0] * 9
    assert (ink("▚") + ink("▞") == 255).all()


def test_a_glyph_stays_in_its_cell_and_is_the_same_in_any_column():
    picture = ink("W" + " " * 98 + "W")
    assert (picture[:, :9] == picture[:, -9:]).all()
    assert not picture[:, 9:-9].any()


def test_reverse_and_underline():
    assert ink(" ", style="#ffffff on #000000 reverse").min() == 255
    assert ink("龍", style="#ffffff on #000000 underline")[16].min() == 255


def test_a_gif_shows_each_grid_for_its_time():
    grids = [grid_of("ab 龍", "╭──╮"), grid_of("ab ♣♣", "╰──╮", style="#ff8000 on #102030")]
    grids.append([grids[1][0], grids[0][1]])
    frames = [(grids[0], 100), (grids[0], 40), (grids[1], 200), (grids[2], 1000)]
    gif = Image.open(BytesIO(encoded(GifEncoder, frames, CellMasks(1))))
    assert gif.info["loop"] == 0
    shown = [(f.info["duration"], np.array(f.convert("RGB"))) for f in ImageSequence.Iterator(gif)]
    assert [ms for ms, _ in shown] == [140, 200, 1000]
    for (_, pixels), grid in zip(shown, grids, strict=True):
        # Letters have six shades, so a pixel is at most a tenth of the way off.
        assert abs(pixels.astype(int) - np.array(picture_of(grid, CellMasks(1)))).max() <= 26


def test_a_gif_with_too_many_colours_keeps_its_backgrounds_close():
    row = [Cell("@", (255 - n, 200, 2 * n), (n, 2 * n, 40)) for n in range(100)]
    gif = Image.open(BytesIO(encoded(GifEncoder, [([row], 100)], CellMasks(1)))).convert("RGB")
    errors = np.array(gif)[0, ::9].astype(int) - [cell.background for cell in row]
    assert abs(errors).max() <= 4


def test_svg_keeps_text_as_text():
    words = '<script>&amp; "龍" ]]> \uffff'
    data = svg(grid_of(words))
    assert svg_text(data) == words.replace("\uffff", "\ufffd")
    assert not ElementTree.fromstring(data).findall(".//{*}script")


def test_svg_places_each_character_and_draws_shapes_as_paths():
    root = ElementTree.fromstring(svg(grid_of("╭█a龍b")))
    assert [(node.text, node.get("x")) for node in root.findall(".//{*}text")] == [
        ("a龍b", "18 27 45")
    ]
    assert "M9 0H18V18H9z" in [node.get("d") for node in root.findall(".//{*}path")]
