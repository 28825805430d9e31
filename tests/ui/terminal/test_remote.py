"""The real app through a real sshd, in a real tmux, and over a slow link."""

import signal

import pytest

from mmos_tui.history.saved_runs import list_saved_runs
from tests.support.pty import MMOS, Terminal

LINK_BYTES_PER_SECOND = 256_000 // 8


@pytest.fixture(autouse=True)
def state(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    return {"XDG_STATE_HOME": tmp_path}


def test_over_ssh_it_draws_in_256_colours_and_follows_a_resize(sshd, state):
    with Terminal(sshd.command(MMOS, state), env={"COLORTERM": "truecolor"}) as terminal:
        terminal.until("RUNNING")
        terminal.send(" ")
        terminal.until("PAUSED")
        terminal.resize(110, 34)
        terminal.until_drawn()
        terminal.send("q")
        assert terminal.wait_for_exit() == 0
        assert b"38;5;" in terminal.output
        assert b"38;2;" not in terminal.output


def test_a_dropped_connection_saves_and_ends_the_app(sshd, state):
    with Terminal(sshd.command([*MMOS, "watch", "duel", "--at", "30t"], state)) as terminal:
        terminal.until_drawn()
        terminal.send(",,")
        terminal.until("tick 28 ")
        terminal.signal(signal.SIGKILL)  # the client
    with Terminal(["cat"]) as idle:
        idle.until_true(lambda: not list_saved_runs()[0].is_live, "the end of the app")
    assert list_saved_runs()[0].open().view.tick == 28


def test_in_tmux_with_detach_reattach_and_resize(tmux):
    with tmux.start(MMOS) as terminal:
        terminal.until(r"(?s)RUNNING.*Goals.*Kite budget")  # all the panels fit in 80×23
        before = terminal.tick()
        terminal.send("\x02d")
        assert terminal.wait_for_exit() == 0
    with tmux.attach(size=(100, 32)) as terminal:
        terminal.until_true(lambda: terminal.tick() > before + 2, "a later tick")
        terminal.send(" ")
        terminal.until("PAUSED")
        for columns, lines in (100, 32), (130, 40), (84, 26):
            terminal.resize(columns, lines)
            terminal.until(r"(?s)PAUSED.*╯\n[^\n]*\n[^\n]*q quit \n[^\n]*\Z")
        terminal.send("q")
        terminal.until(r"\[exited\]")


def test_max_speed_can_be_paused_in_tmux_over_a_slow_link(sshd, tmux, state):
    command = sshd.command(tmux.command([*MMOS, "watch", "--speed", "max"]), state)
    with Terminal(command, (160, 45), bytes_per_second=LINK_BYTES_PER_SECOND) as terminal:
        terminal.until("RUNNING")
        terminal.until_true(lambda: len(terminal.output) > LINK_BYTES_PER_SECOND)
        terminal.send(" ")
        terminal.until("PAUSED")
