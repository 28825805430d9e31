"""Through a real sshd, in a real tmux, and over a slow link."""

import sys
from pathlib import Path

import pytest

from tests.support.pty import Terminal

# Any app will do whose top line shows RUNNING or PAUSED and "tick N", with a bordered panel in its
# rightmost column, and in which space pauses and q quits.
APP = [sys.executable, str(Path(__file__).with_name("stand_in.py"))]
# The same, repainting far more than a slow link can carry.
BUSY_APP = [*APP, "--heavy"]
LINK_BYTES_PER_SECOND = 256_000 // 8


def tick(terminal):
    return int(terminal.until(r"tick (\d+)")[1])


def until_it_fills(terminal):
    """Wait for a panel's bottom corner in the last column and the last few lines."""
    terminal.until_true(lambda: any(line[-1] in "╯┛" for line in terminal.lines()[-6:]), "a corner")


def bytes_until_a_pause_shows(terminal):
    terminal.until("RUNNING")
    terminal.until_true(lambda: len(terminal.output) > LINK_BYTES_PER_SECOND)
    before = len(terminal.output)
    terminal.send(" ")
    terminal.until("PAUSED")
    return len(terminal.output) - before


def test_over_ssh(sshd):
    with Terminal(sshd.command(APP), env={"COLORTERM": "truecolor"}) as terminal:
        terminal.until("RUNNING")
        terminal.send(" ")
        terminal.until("PAUSED")
        terminal.resize(110, 34)
        until_it_fills(terminal)
        terminal.send("q")
        assert terminal.wait_for_exit() == 0
        assert b"38;5;" in terminal.output
        assert b"38;2;" not in terminal.output


def test_in_tmux_with_detach_reattach_and_resize(tmux, tmp_path):
    with tmux.start(APP, env={"HOME": tmp_path}) as terminal:
        terminal.until("RUNNING")
        before = tick(terminal)
        terminal.send("\x02d")
        assert terminal.wait_for_exit() == 0
    with tmux.attach(size=(100, 32)) as terminal:
        until_it_fills(terminal)
        terminal.until_true(lambda: tick(terminal) > before, "a later tick")
        terminal.send(" ")
        terminal.until("PAUSED")
        terminal.resize(120, 40)
        until_it_fills(terminal)
        terminal.send("q")
        terminal.until(r"\[exited\]")


@pytest.mark.parametrize("route", ["ssh", "a terminal that never answers"])
def test_a_pause_shows_within_a_seconds_worth_of_a_slow_link(route, request):
    over_ssh = route == "ssh"
    command = request.getfixturevalue("sshd").command(BUSY_APP) if over_ssh else BUSY_APP
    options = {"answers": over_ssh, "bytes_per_second": LINK_BYTES_PER_SECOND}
    with Terminal(command, (160, 45), **options) as terminal:
        assert bytes_until_a_pause_shows(terminal) < LINK_BYTES_PER_SECOND
