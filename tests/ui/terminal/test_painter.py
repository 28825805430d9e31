import ast
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.segment import Segment
from rich.style import Style

import mmos_tui
from mmos_tui.model.glyphs import STAND_INS, to_ascii
from mmos_tui.ui.ink import ink
from mmos_tui.ui.map import ground, looks
from mmos_tui.ui.terminal import Cell, Painter, grid_text
from mmos_tui.ui.terminal.cells import cells_of, splice
from tests.ui.terminal.emulator import appearance, emulate

SIZE = (9, 3)
STYLES = [
    "none",
    "bold #ff0000",
    "underline on #0000ff",
    "reverse #00ff00",
    "italic on #ffffff",
    "bold on #123456",
]
segments = st.builds(
    Segment,
    st.lists(st.sampled_from(["a", "b", " ", "≈", "漢", "e\u0301"]), max_size=4).map("".join),
    st.sampled_from(STYLES).map(Style.parse),
)
rows = st.lists(segments, max_size=5).map(lambda parts: cells_of(parts, SIZE[0]))
grids = st.lists(rows, min_size=SIZE[1], max_size=SIZE[1])


def grid_of(*lines):
    return [cells_of([Segment(line)], 12) for line in lines]


def as_pyte_would_hold(cell):
    if cell.is_second_half:
        return None
    background = bytes(cell.background).hex()
    if cell.text == " " and not (cell.reverse or cell.underline):
        return " ", background
    text, foreground = cell.text.replace("e\u0301", "é"), bytes(cell.foreground).hex()
    flags = cell.bold, cell.italic, cell.underline, cell.strike, cell.reverse
    return text, foreground, background, *flags, False


@settings(max_examples=60, deadline=None)
@given(st.lists(grids, min_size=2, max_size=4), st.sampled_from([None, 10]))
def test_successive_paints_leave_the_last_grid_on_screen(frames, budget):
    painter = Painter()
    text = "".join(painter.paint(grid, budget) for grid in frames)
    while painter.is_behind:
        text += painter.paint(frames[-1], budget)
    expected = [[as_pyte_would_hold(cell) for cell in row] for row in frames[-1]]
    assert appearance(emulate(text, SIZE)) == expected


def test_only_changes_are_sent():
    painter = Painter("256")
    painter.paint(grid_of("tick 100 abc", "same"))
    assert painter.paint(grid_of("tick 100 abc", "same")) == ""
    assert painter.paint(grid_of("tick 201 abc", "same")) == "\x1b[1;6H201"
    assert painter.paint(grid_of("Tick 201 Abc", "same")) == "\x1b[1HT\x1b[8CA"


def test_a_change_that_the_terminal_cannot_show_is_not_sent():
    painter = Painter("256")
    painter.paint([[Cell("a", (255, 0, 0)), Cell(" ", (1, 2, 3))]])
    assert painter.paint([[Cell("a", (254, 0, 0)), Cell(" ", (200, 2, 3))]]) == ""


def test_under_a_budget_small_changes_go_first_and_no_row_starves():
    painter = Painter("none")
    painter.paint(grid_of("", "." * 12, "status 0"))
    frames = [grid_of("", "#" * 12, f"status {n % 10}") for n in range(1, 15)]
    sent = [painter.paint(frame, budget=1) for frame in frames]
    assert sent[0] == "\x1b[3;8H1"
    assert "#" * 12 in "".join(sent)


def test_under_a_budget_the_top_row_goes_first_and_holds_back_no_other():
    painter = Painter("none")
    painter.paint(grid_of("RUNNING", "a"))
    assert painter.paint(grid_of("PAUSED!", "b"), budget=1) == "\x1b[1HPAUSED!\x1b[2Hb"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("a\x1b[2Jb", "a[2Jb"),
        ("\x1b]0;title\x07x", "]0;titlex"),
        ("a\x9b1m\r\n\t\x00\x7fb", "a1mb"),
        ("a\u202eb\u2028c", "abc"),
        ("a\u200d\x1bb", "ab"),
        ("a\udcffb", "a\ufffdb"),
        ("\u2764\ufe0fx", "\u2764 x"),
        ("👩\u200d🚀x", "👩x"),
    ],
)
def test_cells_hold_only_what_every_terminal_draws_alike(text, shown):
    assert grid_text(grid_of(text)).rstrip() == shown


@pytest.mark.parametrize(
    ("name", "width"), [("किरण", 4), ("বাংলা", 5), ("கோபி", 4), ("漢ि", 3), ("ि", 1), ("ශ්\u200dරී", 2)]
)
def test_a_name_keeps_every_letter_and_a_spacing_mark_takes_a_column(name, width):
    row = cells_of([ink(name), ink("|")], 12)
    assert grid_text([row]).rstrip() == name.replace("\u200d", "") + "|"
    assert row[width].text == "|"


def test_a_spacing_marks_column_is_wiped_for_terminals_that_give_it_none():
    painter = Painter("none")
    painter.paint(grid_of("abc"))
    assert painter.paint(grid_of("किd")) == "\x1b[1H  \x1b[1Hकि\x1b[1;3Hd"


def test_a_control_character_in_a_made_up_grid_is_not_sent():
    assert Painter("none").paint([[Cell("\x07")]]).endswith("H\ufffd")


def test_a_wide_character_cut_in_two_becomes_a_space():
    assert grid_text([splice(grid_of("漢字漢")[0], 1, [Cell("x")] * 2)]).rstrip() == " xx 漢"
    assert grid_text([cells_of([Segment("a漢")], 2)]) == "a "


def test_ascii_keeps_every_cell_in_its_column():
    text = Painter(glyphs="ascii").paint(grid_of("Zoë漢e\u0301█▌░→ж|"))
    assert text.isascii()
    assert emulate(text, (12, 1)).display == ["Zoe??e#=.>?|"]


def test_each_glyph_has_one_ascii_stand_in():
    glyphs = "".join(STAND_INS.values())
    assert len(glyphs) == len(set(glyphs))
    assert all(len(plain) == 1 and plain.isascii() for plain in STAND_INS)
    assert "?" not in map(to_ascii, map(chr, range(0x2580, 0x25A0)))


def test_heavy_and_rounded_borders_differ_in_ascii():
    assert "".join(map(to_ascii, "╭─╮│ ┏━┓┃")) == "+-+| #=##"


def test_every_glyph_in_the_source_has_a_stand_in_of_its_own():
    glyphs = {
        glyph
        for path in Path(mmos_tui.__file__).parent.rglob("*.py")
        if path.parent.name != "terminal" and {"ui", "debug", "game", "analysis"} & {*path.parts}
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        for glyph in node.value
        if not glyph.isascii()
    }
    assert glyphs > set("≈●→")
    braille = set(map(chr, range(0x2801, 0x2900)))  # whose stand-ins are worked out
    assert glyphs - set("".join(STAND_INS.values())) - braille == set()


def test_things_on_the_map_can_be_told_apart_in_ascii():
    things = [*looks.PLACES.values(), looks.STOCKED, looks.EMPTY, looks.BOAT, looks.CORPSE]
    glyphs = [*(to_ascii(thing.glyph) for thing in (*things, looks.STEP)), "@", "&"]
    tiles = ground.ground_tiles("256", (), has_shades=False)
    assert len(set(glyphs) - {to_ascii(chr(code)) for code in tiles["ch"].flat}) == len(glyphs)


def test_each_colour_is_set_once_and_by_its_number_if_it_has_one():
    red, odd = Cell("a", (255, 0, 0)), Cell("b", (1, 2, 3))
    text = Painter().paint([[red, odd] * 3] * 2)
    assert (text.count("38;5;196"), text.count("38;2;1;2;3")) == (1, 1)
