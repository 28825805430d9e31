import itertools
import subprocess
import sys

import pytest
from rich.color import Color

from mmos_tui.ui.terminal import Cell
from mmos_tui.ui.terminal.colours import Pen, pen_for, xterm_index
from mmos_tui.ui.terminal.environment import detect_colours
from tests.support.pty import terminal_environment

PALETTE = {index: tuple(Color.from_ansi(index).get_truecolor()) for index in range(16, 256)}


def test_each_palette_colour_keeps_its_index():
    assert [xterm_index(rgb) for rgb in PALETTE.values()] == list(PALETTE)


def test_other_colours_get_the_nearest():
    for rgb in itertools.product((0, 40, 110, 120, 200, 250), repeat=3):
        distances = {
            index: sum((a - b) ** 2 for a, b in zip(rgb, entry, strict=True))
            for index, entry in PALETTE.items()
        }
        assert distances[xterm_index(rgb)] == min(distances.values())


def test_in_16_colours_ink_never_matches_paper():
    for ink, paper in itertools.product(PALETTE.values(), list(PALETTE.values())[::7]):
        pen = pen_for(Cell("x", ink, paper), "16")
        assert int(pen.foreground) + 10 != int(pen.background)


@pytest.mark.parametrize(
    ("ink", "paper", "codes"),
    [
        ((0, 95, 0), (0, 0, 95), ("32", "40")),
        ((0, 135, 95), (28, 28, 28), ("32", "40")),
        ((0, 135, 175), (0, 0, 95), ("94", "40")),
        ((0, 0, 135), (18, 18, 18), ("94", "40")),
        ((255, 95, 95), (48, 48, 48), ("91", "40")),
        ((88, 88, 88), (0, 0, 0), ("37", "40")),
        ((0, 0, 0), (255, 215, 0), ("30", "43")),
        ((255, 255, 255), (175, 0, 0), ("97", "41")),
    ],
)
def test_16_colours_keep_the_hue_on_black(ink, paper, codes):
    assert pen_for(Cell("x", ink, paper), "16")[:2] == codes


@pytest.mark.parametrize("reverse", [False, True])
def test_in_16_colours_black_is_never_bold_which_would_make_it_grey(reverse):
    cells = [Cell("x", (18, 18, 18), rgb, bold=True, reverse=reverse) for rgb in PALETTE.values()]
    pens = [pen_for(cell, "16") for cell in cells]
    assert {pen.foreground for pen in pens if 1 not in pen.attributes} == {"30"}
    assert "30" not in {pen.foreground for pen in pens if 1 in pen.attributes}


@pytest.mark.parametrize("colours", ["16", "none"])
def test_with_few_colours_terrain_is_faint_and_actors_and_text_are_not(colours):
    inks = (0, 135, 0), (255, 135, 95), (148, 148, 148)
    assert [2 in pen_for(Cell("x", ink), colours).attributes for ink in inks] == [
        True,
        False,
        False,
    ]


def test_no_colour_keeps_attributes_and_reverses_light_backgrounds():
    assert pen_for(Cell("x", bold=True, underline=True), "none") == Pen(attributes={1, 4})
    assert pen_for(Cell("x", reverse=True), "none") == Pen(attributes={7})
    assert pen_for(Cell(" ", (0, 0, 0), (255, 215, 0)), "none") == Pen(attributes={7})


@pytest.mark.parametrize(
    ("env", "colours"),
    [
        ({"TERM": "xterm-256color", "COLORTERM": "truecolor"}, "truecolor"),
        ({"TERM": "tmux-256color", "NO_COLOR": ""}, "256"),
        ({"TERM": "xterm-kitty"}, "256"),
        ({"TERM": "linux", "COLORTERM": "truecolor"}, "16"),
        ({"TERM": "screen.xterm-256color", "COLORTERM": "truecolor"}, "256"),
        ({"TERM": "xterm-256color", "COLORTERM": "truecolor", "STY": "1"}, "256"),
        ({"TERM": "screen-256color", "COLORTERM": "truecolor", "TMUX": "1"}, "truecolor"),
        *(({"TERM": term}, "none") for term in ("vt100", "vt220", "xterm-mono", "linux-m")),
        ({"COLORTERM": "truecolor", "NO_COLOR": "1"}, "none"),
    ],
)
def test_colours_come_from_the_environment(monkeypatch, env, colours):
    monkeypatch.setattr("os.environ", env)
    assert detect_colours() == colours


@pytest.mark.parametrize(
    ("env", "is_utf8"),
    [
        ({"LANG": "C"}, False),
        ({"LC_ALL": "C"}, False),
        ({"LC_CTYPE": "POSIX"}, False),
        ({"LANG": "de_DE.ISO-8859-1"}, False),
        ({"LANG": None}, True),
        ({"LANG": "xx_XX.UTF-8"}, True),
        ({"LANG": "C", "LC_CTYPE": "C.UTF-8"}, True),
        ({"LANG": "C", "LC_CTYPE": "UTF-8"}, True),
    ],
)
def test_the_locale_is_read_as_the_user_set_it(env, is_utf8):
    # A new Python each time, since it rewrites the locale as it starts. The stub spares Textual.
    script = (
        "import runpy, sys, unittest.mock as mock\n"
        "sys.modules['mmos_tui.ui.terminal.colours'] = mock.Mock()\n"
        "sys.modules['mmos_tui.model.glyphs'] = mock.Mock()\n"
        "print(runpy.run_path(sys.argv[1])['locale_is_utf8']())"
    )
    command = [sys.executable, "-S", "-c", script, detect_colours.__code__.co_filename]
    printed = subprocess.check_output(command, env=terminal_environment(env), text=True)
    assert printed == f"{is_utf8}\n"
