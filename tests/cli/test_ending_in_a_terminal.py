"""However the real app is ended, it saves, gives the terminal back, and can be resumed."""

import os
import signal

import pytest

from mmos_tui.history.saved_runs import list_saved_runs
from tests.support.pty import MMOS, Terminal, assert_given_back

DUEL = [*MMOS, "watch", "duel", "--at", "30t"]
BREAKPOINT = 'kind == "spawn"'


@pytest.fixture(autouse=True)
def state(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))


@pytest.mark.parametrize("ending", ["SIGTERM", "SIGHUP", "a closed terminal"])
def test_resume_shows_the_same_tick_selection_and_breakpoints(ending):
    with Terminal(DUEL) as terminal:
        terminal.until_drawn()
        terminal.send(f":break {BREAKPOINT}\rt,,,")
        terminal.until(r"tick 27 .*\n.*─ witch #2")
        if ending == "a closed terminal":
            terminal.hang_up()
            assert terminal.wait_for_exit() == 128 + signal.SIGHUP
        else:
            terminal.signal(signal.Signals[ending])
            assert terminal.wait_for_exit() == 128 + signal.Signals[ending]
            assert_given_back(terminal)
    with Terminal([*MMOS, "resume"]) as terminal:
        terminal.until(r"PAUSED.*tick 27 .*\n.*─ witch #2")
        terminal.send("b")
        terminal.until(f"● 1 +{BREAKPOINT}")


def test_a_signal_at_max_speed_with_the_output_blocked_loses_no_tick():
    with Terminal([*MMOS, "watch", "--speed", "max"], (160, 45)) as terminal:
        terminal.until(r"tick \d{3}")
        terminal.stop_output()
        seen = terminal.tick()
        terminal.signal(signal.SIGTERM)
        assert terminal.wait_for_exit() == 128 + signal.SIGTERM
        assert terminal.modes() == terminal.modes_at_start
    journal = list_saved_runs()[0].open()
    assert journal.view.tick == journal.timeline().newest >= seen


def test_a_signal_before_the_first_frame():
    with Terminal(DUEL) as terminal:
        terminal.until_true(lambda: b"[?1049h" in terminal.output, "the alternate screen")
        terminal.signal(signal.SIGTERM)
        assert terminal.wait_for_exit() == 128 + signal.SIGTERM
        assert_given_back(terminal)
    assert list_saved_runs()[0].open().view.tick == 30


def test_input_that_dies_with_no_signal_ends_the_app():
    keyboard, its_terminal = os.openpty()
    with Terminal(DUEL, stdin=its_terminal, answers=False) as terminal:
        os.close(its_terminal)
        terminal.until_drawn()
        os.write(keyboard, b",")
        terminal.until("tick 29 ")
        os.close(keyboard)
        assert terminal.wait_for_exit() == 128 + signal.SIGHUP
        assert_given_back(terminal)
    assert list_saved_runs()[0].open().view.tick == 29


def test_a_hang_up_in_pdb_ends_the_app():
    with Terminal(DUEL, env={"PYTHONBREAKPOINT": None}) as terminal:
        terminal.until_drawn()
        terminal.send(",:pdb\r")
        terminal.until(r"^\(Pdb\)")
        terminal.hang_up()
        assert terminal.wait_for_exit() in (-signal.SIGHUP, 128 + signal.SIGHUP)
    assert list_saved_runs()[0].open().view.tick == 29
