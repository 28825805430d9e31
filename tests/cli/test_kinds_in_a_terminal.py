"""The real app on terminals that differ: what it asks them, and how it adapts."""

import re
import shlex
import shutil
import tempfile

import pytest

from mmos_tui.model.glyphs import CONSOLE_GLYPHS
from mmos_tui.ui.terminal.questions import ASK_TRUE_COLOUR
from tests.support.pty import MMOS, Terminal, assert_given_back
from tests.support.tmux import tmux  # noqa: F401

DUEL = [*MMOS, "watch", "duel", "--at", "30t"]
RGB_PAPER = re.compile(rb"48;2;(?!1;2;3m)")


@pytest.fixture(autouse=True)
def state(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))


def test_it_paints_without_an_answer_and_repaints_in_true_colour_on_a_yes():
    with Terminal(DUEL) as terminal:
        terminal.until_drawn()
        marks = b"\x1b[?1049h", ASK_TRUE_COLOUR.encode(), b"\x1b[2J"
        assert sorted(marks, key=terminal.output.index) == list(marks)
        assert not RGB_PAPER.search(terminal.output) and "$qm" not in terminal.text()
        terminal.send("\x1bP1$r0;48:2::1:2:3m\x1b\\")
        terminal.until_true(lambda: RGB_PAPER.search(terminal.output), "true colour")
        assert terminal.tick() == 30
        terminal.send("q")
        assert terminal.wait_for_exit() == 0
        assert_given_back(terminal)


def test_a_terminal_that_draws_lines_wide_gets_ascii():
    with Terminal(DUEL) as terminal:
        terminal.until_drawn()
        terminal.send("\x1b[2;3R")
        terminal.until_true(lambda: terminal.text().isascii() and "tick" in terminal.text())


def test_the_linux_console_gets_only_glyphs_that_its_font_has():
    with Terminal(DUEL, (120, 36), {"TERM": "linux"}) as terminal:
        terminal.until_drawn()
        terminal.send("L")
        terminal.until("Legend")
        sent = {glyph for glyph in terminal.output.decode(errors="ignore") if not glyph.isascii()}
    assert set("│▲") <= sent <= CONSOLE_GLYPHS


def test_ctrl_c_does_not_wait_behind_queued_keys():
    with Terminal(DUEL) as terminal:
        terminal.until_drawn()
        terminal.send(">" * 20_000 + "\x03\x03")  # the first may only cancel a jump
        assert terminal.wait_for_exit() == 0


AS_KITTY = r"Tc:setrgbf=\E[38;2;%p1%d;%p2%d;%p3%dm:setrgbb=\E[48;2;%p1%d;%p2%d;%p3%dm"


@pytest.mark.parametrize(
    ("setting", "is_rgb"),
    [
        ("terminal-features ',xterm*:RGB'", True),
        ("terminal-overrides ',xterm*:Tc'", True),
        (f"terminal-overrides ',xterm*:{AS_KITTY}'", True),
        ("terminal-features ',xterm*:256'", False),
    ],
)
def test_in_tmux_the_attached_terminal_decides(tmux, setting, is_rgb):  # noqa: F811
    with tmux.settings.open("a") as settings:
        settings.write(f"set -as {setting}\n")
    with tmux.start(DUEL) as terminal:
        terminal.until("tick 30")
        terminal.send(".")
        terminal.until("tick 31")
        terminal.until_true(lambda: ("48;2;" in tmux.run("capture-pane", "-pe")) == is_rgb)


def test_a_name_with_spacing_marks_is_whole_on_a_real_screen(tmux, tmp_path):  # noqa: F811
    log = tmp_path / "log"
    log.write_text('{"id": "किरण বাংলা", "hp": 3}\n', encoding="utf-8")
    with tmux.start([*MMOS, "feed", log]) as terminal:
        terminal.until("tick 0")
        terminal.until_true(lambda: "किरण বাংলা #1" in tmux.run("capture-pane", "-p"), "the name")


@pytest.mark.skipif(not shutil.which("screen"), reason="needs GNU screen")
def test_gnu_screen_gets_256_colours_and_is_left_clean():
    script = f"{shlex.join(DUEL)}; echo finished; read line"
    with tempfile.TemporaryDirectory() as sockets:
        env = {"SCREENDIR": sockets, "COLORTERM": "truecolor"}
        with Terminal(
            ["screen", "-ln", "-c", "/dev/null", "sh", "-c", script], env=env
        ) as terminal:
            try:
                terminal.until("tick 30")
                assert b"48;5;" in terminal.output and b"$qm" not in terminal.output
            finally:
                terminal.send("q")
                terminal.until("finished")
                left = [line.strip() for line in terminal.lines() if line.strip()]
                terminal.send("\n")
                terminal.wait_for_exit()
    assert len(left) == 2 and left[0].startswith("Come back")
