import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.pty import Terminal

RUNNING = [sys.executable, str(Path(__file__).with_name("stand_in.py"))]
PAUSED = [*RUNNING, "--paused"]
HEAVY = [*RUNNING, "--heavy"]


@pytest.fixture
def saved(tmp_path):
    return tmp_path / "saved"


def assert_given_back(terminal):
    assert terminal.modes() == terminal.modes_at_start
    last_setting = dict(re.findall(rb"\x1b\[\?(\d+)([hl])", terminal.output))
    assert {mode for mode, state in last_setting.items() if state == b"h"} == {b"7", b"25"}
    assert last_setting[b"1049"] == b"l"
    assert terminal.unread_input() == 0


def test_keys_clicks_and_bad_bytes_then_a_clean_exit():
    with Terminal(PAUSED) as terminal:
        terminal.until("PAUSED")
        terminal.send(b"\xff\xc3a\x03")
        terminal.until(r"keys 2: a ctrl\+c;")
        terminal.send("\x1b")
        terminal.until("keys 3: .* escape;")
        terminal.send("\x1b:\x1b[A")
        terminal.until("keys 6: escape colon up;")
        terminal.send("\x1b[<0;5;4M\x1b[<0;5;4m")
        terminal.until("keys 7: .* click@4,3;")
        terminal.send(" ")
        terminal.until(r"tick [1-9]")
        terminal.send("q")
        assert terminal.wait_for_exit() == 0
        assert_given_back(terminal)
        assert b"[?1003h" not in terminal.output


def test_a_terminal_that_never_answers_is_asked_once_and_resizes_repaint():
    with Terminal(PAUSED, env={"COLUMNS": 33, "LINES": 9}, answers=False) as terminal:
        terminal.until(r"╰─+╯\Z")
        terminal.resize(100, 30)
        terminal.screen.reset()
        terminal.until(r"(?s)PAUSED.*╰─+╯\Z")
        assert terminal.output.count(b"\x1b[5n") == 1


def test_nothing_is_sent_while_idle():
    with Terminal(PAUSED) as terminal:
        terminal.until(r"(?s)PAUSED.*^┗━+┛")
        terminal.until_true(lambda: not terminal.read(0.2))
        assert terminal.read(0.5) == b""


def test_the_c_locale_and_no_color_get_plain_ascii():
    with Terminal(PAUSED, env={"LANG": "C", "NO_COLOR": "1"}) as terminal:
        terminal.until(r"(?s)Zoe.*^#=+#.*\+-+\+")
        terminal.send("q")
        terminal.wait_for_exit()
        assert terminal.output.isascii()
        codes = b";".join(re.findall(rb"\x1b\[([\d;]*)m", terminal.output)).split(b";")
        assert set(codes) <= {b"0", b"1", b"3", b"4", b"7", b"9"}


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_saves_and_gives_the_terminal_back(number, saved):
    with Terminal(RUNNING, env={"SAVED_TO": saved}) as terminal:
        terminal.until("RUNNING")
        terminal.signal(number)
        assert terminal.wait_for_exit() == 128 + number
        assert_given_back(terminal)
    assert saved.read_text() == "saved\n"


def test_a_closed_terminal_saves_and_exits(saved):
    with Terminal(HEAVY, env={"SAVED_TO": saved}) as terminal:
        terminal.until("RUNNING")
        terminal.hang_up()
        assert terminal.wait_for_exit() == 128 + signal.SIGHUP
    assert saved.read_text() == "saved\n"


@pytest.mark.parametrize("stdin", [subprocess.PIPE, subprocess.DEVNULL])
def test_dead_input_saves_and_exits(stdin, saved):
    with Terminal(RUNNING, env={"SAVED_TO": saved}, stdin=stdin) as terminal:
        if terminal.process.stdin:
            terminal.until("RUNNING")
            terminal.process.stdin.close()
        assert terminal.wait_for_exit() == 128 + signal.SIGHUP
        assert_given_back(terminal)
    assert saved.read_text() == "saved\n"


def test_blocked_output_does_not_stop_saving_or_exiting(saved):
    with Terminal(HEAVY, env={"SAVED_TO": saved}) as terminal:
        terminal.stop_output()
        terminal.until_true(lambda: terminal.modes() != terminal.modes_at_start, "raw mode")
        terminal.signal(signal.SIGTERM)
        assert terminal.wait_for_exit() == 128 + signal.SIGTERM
        assert terminal.modes() == terminal.modes_at_start
    assert saved.read_text() == "saved\n"


def test_keys_typed_while_the_output_is_blocked_all_count():
    with Terminal(HEAVY) as terminal:
        terminal.until("RUNNING")
        terminal.stop_output()
        terminal.send("x" * 99 + " ")
        terminal.until_true(lambda: not terminal.unread_input(), "the keys being read")
        terminal.start_output()
        terminal.until("PAUSED .* keys 100: x x space;")


def test_pdb_gets_the_terminal_and_the_app_resumes_after_an_exception(saved):
    with Terminal(PAUSED, env={"SAVED_TO": saved}) as terminal:
        terminal.until("PAUSED")
        terminal.send("d")
        terminal.until(r"\(Pdb\)")
        assert terminal.output.rfind(b"[?1049l") > terminal.output.rfind(b"[?1049h")
        terminal.screen.reset()
        terminal.send("continue\n")
        terminal.until(r"(?s)d failed;.*^┗━+┛")

        terminal.send("d")
        terminal.until(r"\(Pdb\)")
        terminal.signal(signal.SIGTERM)
        assert terminal.wait_for_exit() == -signal.SIGTERM
        assert_given_back(terminal)
    assert saved.read_text() == "saved\n"


def test_ctrl_z_and_fg():
    with Terminal(["sh", "-i"], env={"PS1": "ready> ", "ENV": None}) as terminal:
        terminal.send(shlex.join(PAUSED) + "\n")
        terminal.until("PAUSED")
        terminal.send("\x1a")
        terminal.until("Stopped")
        assert_given_back(terminal)
        terminal.screen.reset()
        terminal.send("fg\n")
        terminal.until(r"(?s)PAUSED.*^┗━+┛")
        terminal.send("x")
        terminal.until("keys 1: x;")
