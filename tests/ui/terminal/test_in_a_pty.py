"""What the real app cannot show: each key by name, and input that is not a terminal."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.pty import Terminal, assert_given_back

RUNNING = [sys.executable, str(Path(__file__).with_name("stand_in.py"))]
PAUSED = [*RUNNING, "--paused"]
HEAVY = [*RUNNING, "--heavy"]


@pytest.fixture
def saved(tmp_path):
    return tmp_path / "saved"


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


def test_long_work_sees_a_key_but_not_a_receipt_and_the_key_is_still_handled():
    with Terminal(PAUSED) as terminal:
        terminal.until("PAUSED")
        terminal.send("w")
        terminal.until("working")
        terminal.send("x")
        terminal.until("keys 3: w stopped-for-1 x;")
        terminal.send("q")
        assert terminal.wait_for_exit() == 0


def test_a_terminal_that_never_answers_is_asked_once_and_resizes_repaint():
    with Terminal(PAUSED, env={"COLUMNS": 33, "LINES": 9}, answers=False) as terminal:
        terminal.until(r"╰─+╯\Z")
        terminal.resize(100, 30)
        terminal.screen.reset()
        terminal.until(r"(?s)PAUSED.*╰─+╯\Z")
        assert terminal.output.count(b"\x1b[5n") == 1


@pytest.mark.parametrize("stdin", [subprocess.PIPE, subprocess.DEVNULL])
def test_dead_input_saves_and_exits(stdin, saved):
    with Terminal(RUNNING, env={"SAVED_TO": saved}, stdin=stdin) as terminal:
        if terminal.process.stdin:
            terminal.until("RUNNING")
            terminal.process.stdin.close()
        assert terminal.wait_for_exit() == 128 + signal.SIGHUP
        assert_given_back(terminal)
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
        terminal.send("continue\n")
        terminal.until(r"(?s)d failed;.*^┗━+┛")

        terminal.send("d")
        terminal.until(r"\(Pdb\)")
        terminal.signal(signal.SIGTERM)
        assert terminal.wait_for_exit() == -signal.SIGTERM
        assert_given_back(terminal)
    assert saved.read_text() == "saved\n"
