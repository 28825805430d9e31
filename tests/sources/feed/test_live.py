"""Games that mmos starts, pipes, and files that are still growing."""

import os
import subprocess
import sys
from contextlib import closing

import psutil
import pytest

from mmos_tui.debug.commands.stopping import add_breakpoint
from mmos_tui.debug.run_until import to_breakpoint
from mmos_tui.debug.session import Session
from mmos_tui.model.errors import InputError
from mmos_tui.sources.feed import relay
from mmos_tui.sources.feed.intake import Intake
from mmos_tui.sources.feed.opening import open_input
from mmos_tui.sources.feed.over_ssh import ending_with_its_connection
from mmos_tui.sources.feed.started_game import StartedGame
from tests.support.debugger import Debugger
from tests.support.feeds import (
    advance_until,
    as_bytes,
    in_memory,
    started,
    step,
    take_until,
    wait_for_end_of,
    wait_until,
)

# None of these games flushes its output, as real ones do not.
PRELUDE = """
import json, os, signal, subprocess, sys, time
def send(**line): print(json.dumps(line))
"""
LOCKSTEP = """
for tick in range(10**9):
    send(tick=tick % 50, id="orc", state="flee" if tick % 50 > 6 else "hunt", ran=tick)
    print("thinking at", tick, file=sys.stderr)
    send(type="wait")
    assert input() == "step"
"""
FREE = """
for tick in range(10**9):
    send(tick=tick, id="orc", x=tick)
    time.sleep(0.005)
"""


def game(code):
    return sys.executable, "-I", "-c", PRELUDE + code


def logged(session):
    return [(e.tick, e.stream, e.text) for e in session.head.timeline.events(kinds=["log"])]


def test_a_waiting_game_runs_one_tick_for_each_step_and_none_for_the_past():
    with started(*game(LOCKSTEP)) as session:
        for _ in range(3):
            step(session)
        session.step(-1)
        step(session)
        session.advance(5, 0.05)
        assert (session.head.tick, session.source.intake.game.steps_sent) == (3, 3)
        assert session.status == "lockstep"
        advance_until(session, lambda: len(logged(session)) == 4)
        assert logged(session) == [(t, "stderr", f"thinking at {t}") for t in range(4)]


def test_a_breakpoint_stops_the_game_itself_in_each_episode():
    with started(*game(LOCKSTEP)) as session:
        add_breakpoint(session, 'intent == "flee"')
        session.clock.set(speed=float("inf"))
        for episode, steps in [(1, 7), (2, 57)]:
            session.run()
            advance_until(session, lambda: not session.clock.running)
            assert (session.head.timeline.id, session.head.tick) == (episode, 7)
            assert session.source.intake.game.steps_sent == steps


@pytest.mark.parametrize("go", [Session.run, to_breakpoint])
@pytest.mark.parametrize("is_watch", [False, True])
def test_what_is_added_to_a_tick_after_its_wait_is_hit_once(go, is_watch):
    acts_after_waiting = """
for tick in range(10**9):
    send(tick=tick, id="orc")
    send(type="wait")
    input()
    if tick % 3 == 1:
        send(tick=tick, id="orc", roars=tick)
        send(type="event", kind="roar", id="orc")
"""
    with started(*game(acts_after_waiting)) as session:
        Debugger(session)("watch me.roars" if is_watch else 'break kind == "roar"')
        session.clock.set(speed=float("inf"))
        for tick in (1, 4, 7):
            go(session)
            advance_until(session, lambda: session.hit or session.head.tick > 9)
            assert session.head.tick == tick


def test_pausing_holds_only_the_view_of_a_game_that_does_not_wait():
    with started(*game(FREE)) as session:
        advance_until(session, lambda: session.head.timeline.newest > 5)
        assert session.head.tick == 0
        assert session.status == f"{session.head.timeline.newest}t behind"
        session.run(keep_up=True)
        session.advance(0, 10)
        assert session.head.is_at_newest


def test_a_game_is_not_blocked_while_nothing_is_read(tmp_path):
    flood = f"""
for tick in range(400): send(tick=tick, id=1, note="x" * 5000)
open({str(tmp_path / "done")!r}, "w")
"""
    intake = Intake(StartedGame(game(flood)), in_memory)
    with closing(intake.input):
        wait_until((tmp_path / "done").exists, lambda: psutil.cpu_percent(0.02))
        take_until(intake, lambda: intake.is_over)
    assert (intake.reader.tick_count, intake.reader.problems.line_count) == (400, 0)


def test_the_spool_keeps_its_order_across_files_and_a_full_disk(monkeypatch):
    def full_disk(**options):
        raise OSError

    spool, pieces = relay.Spool(160), [f"piece {number},".encode() for number in range(20)]
    for number, piece in enumerate(pieces):
        with monkeypatch.context() as patch:
            if number % 7 > 3:
                patch.setattr(relay.tempfile, "TemporaryFile", full_disk)
            spool.put(piece)
    source, sink = os.pipe()
    with os.fdopen(source, "rb") as received:
        with os.fdopen(sink, "wb"):
            spool.send(sink)
        assert (received.read(), bool(spool)) == (b"".join(pieces), False)


@pytest.mark.parametrize(
    ("death", "words"),
    [("sys.exit(3)", "exited with status 3"), ("os.kill(os.getpid(), 9)", "killed by signal 9")],
)
def test_a_game_that_dies_in_mid_line_keeps_its_ticks_and_says_how(death, words):
    code = f"""
send(tick=0, id=1); send(tick=1, id=1)
print("out of memory", file=sys.stderr)
print('{{"tick": 2, "id', end="", flush=True)
{death}
"""
    with started(*game(code)) as session:
        advance_until(session, lambda: session.notice and session.notice.tone == "error")
        assert words in session.notice.text
        assert session.notice.text.endswith("Its last output: out of memory")
        assert session.head.timeline.newest == 1
        assert session.status == "game failed, 1 bad line"
        assert words in logged(session)[-1][2]


STUBBORN = """
signal.signal(signal.SIGTERM, signal.SIG_IGN)
child = subprocess.Popen(["sleep", "600"])
send(id=1, pids=[os.getpid(), child.pid]); send(type="wait")
time.sleep(600)
"""


def test_a_game_and_its_children_end_with_mmos_even_if_they_ignore_the_request():
    with started(*game(STUBBORN)) as session:
        processes = list(map(psutil.Process, session.head.view.values()["pids"]))
    for process in processes:
        wait_for_end_of(process)


def test_a_game_ends_even_if_mmos_is_killed():
    code = f"""
from tests.support.feeds import started
with started(*{game(STUBBORN)!r}) as session:
    print(*session.head.view.values()["pids"], flush=True)
    input()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as mmos:
        processes = [psutil.Process(int(pid)) for pid in mmos.stdout.readline().split()]
        mmos.kill()
    assert len(processes) == 2
    for process in processes:
        wait_for_end_of(process)


def over_ssh(sshd, code):
    return [word for word in sshd.command(game(code)) if word != "-tt"]


def test_a_remote_game_and_its_children_end_even_if_they_never_notice_the_hang_up(sshd):
    never_writes_again = f"sys.stdout.reconfigure(line_buffering=True){STUBBORN}"
    with started(*over_ssh(sshd, never_writes_again)) as session:
        processes = list(map(psutil.Process, session.head.view.values()["pids"]))
    for process in processes:
        wait_for_end_of(process)


def test_a_remote_game_keeps_its_own_errors_and_exit_status(sshd):
    code = 'send(id=1, note="$HOME"); print("no map", file=sys.stderr); sys.exit(3)'
    with started(*over_ssh(sshd, code)) as session:
        advance_until(session, lambda: session.source.intake.is_over)
        assert session.head.view.values()["note"] == "$HOME"
        assert [text for _, _, text in logged(session)] == [
            "no map",
            "The game exited with status 3.",
        ]


@pytest.mark.parametrize(
    ("words", "remote"),
    [
        ("ssh host game -v", "game -v"),
        ("/usr/bin/ssh -Cp 22 -oBatchMode=yes host -i key -- game", "game"),
        ("ssh -p 22 host", None),
        ("ssh -s host subsystem", None),
        ("ssh --wrong host game", None),
        ("env ssh host game", None),
    ],
)
def test_only_the_remote_command_of_ssh_gets_a_watcher(words, remote):
    changed = ending_with_its_connection(words.split())
    added = [place for place, word in enumerate(changed) if word not in words.split()]
    assert [" ".join(changed[place + 1 :]) for place in added] == ([remote] if remote else [])
    assert [word for word in changed if word in words.split()] == words.split()


def test_a_command_that_cannot_start_says_why(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my-game").touch()
    with pytest.raises(InputError, match=r"Cannot start my-game: No such file.*write \./my-game"):
        StartedGame(["my-game"])


def test_a_named_pipe_is_read_from_a_writer_that_comes_later(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    intake = Intake(open_input(tmp_path / "pipe"), in_memory)
    intake.take(0, patience=0.1)
    (tmp_path / "pipe").write_bytes(as_bytes([{"id": 1}, {"type": "wait"}, {"id": 2}]))
    take_until(intake, lambda: intake.is_over)
    assert (intake.reader.tick_count, intake.is_in_lockstep) == (2, False)
