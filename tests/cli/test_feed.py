"""`mmos feed` in a real terminal, with the manual's own examples."""

import json
import subprocess
import sys

import psutil
import pytest

from mmos_tui.history.saved_runs import list_saved_runs
from tests.support.feeds import SMALLEST, as_bytes, skirmish, wait_for_end_of
from tests.support.headless import mmos
from tests.support.manual import examples
from tests.support.pty import MMOS, Terminal, assert_given_back

SIZE = (120, 36)


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def feed(*words, **options):
    return Terminal([*MMOS, "feed", *words], SIZE, **options)


def quit_app(terminal):
    terminal.send("q")
    assert terminal.wait_for_exit() == 0
    assert_given_back(terminal)


def test_the_manuals_first_example_is_three_lines_and_shows_an_orc():
    code = examples("feeds.md", "python")[0]
    assert len(code.splitlines()) == 3
    with feed("--speed", "max", "--", sys.executable, "-c", code) as terminal:
        terminal.until(r"(?s)tick 299.*orc #1.*250t was hunt → flee")
        quit_app(terminal)


def test_a_waiting_game_stops_at_a_breakpoint_steps_and_is_saved():
    game = [sys.executable, "-c", examples("feeds.md", "python")[1]]
    flags = ["--break", 'intent == "flee"', "--speed", "max", "--record", "run.mmos"]
    with feed(*flags, "--", *game) as terminal:
        terminal.until(r"tick 50 +lockstep")
        terminal.send(".")
        terminal.until(r"tick 51 +lockstep")
        terminal.send(":set hp 1\r")
        terminal.until("does not take :set")
        quit_app(terminal)
    assert json.loads(mmos("state", "run.mmos").stdout)["actors"][0]["hp"] == 300 - 51
    with Terminal([*MMOS, "resume"], SIZE) as terminal:
        terminal.until(r"(?s)tick 51.*orc #1")
        quit_app(terminal)


def test_a_game_on_another_machine_is_stepped_through_ssh_and_ends_with_mmos(sshd, tmp_path):
    code = f"import os; print(os.getpid(), file=open({str(tmp_path / 'pid')!r}, 'w'), flush=True)\n"
    game = [sys.executable, "-c", code + examples("feeds.md", "python")[1]]
    ssh = [word for word in sshd.command(game) if word != "-tt"]
    with feed("--break", 'intent == "flee"', "--speed", "max", "--", *ssh) as terminal:
        terminal.until(r"tick 50 +lockstep")
        terminal.send(".")
        terminal.until(r"tick 51 +lockstep")
        remote = psutil.Process(int((tmp_path / "pid").read_text()))
        quit_app(terminal)
    wait_for_end_of(remote)


def test_keys_are_read_from_the_terminal_while_the_feed_is_a_pipe():
    with feed("-", "--paused", "--select", "Grub", stdin=subprocess.PIPE) as terminal:
        with terminal.process.stdin as pipe:
            pipe.write(as_bytes(skirmish()))
            pipe.flush()
            terminal.until(r"(?s)tick 0 +00:05.8 behind.*Grub #2")
            terminal.send(".")
            terminal.until("tick 1 ")
            terminal.send(" ")
            terminal.until("Press G to catch up")
            terminal.send("G")
            terminal.until("tick 58 +live")
        terminal.until("ended")
        quit_app(terminal)


def test_a_breakpoint_can_stop_on_the_first_tick(tmp_path):
    (tmp_path / "log").write_bytes(as_bytes([*SMALLEST, {"tick": 8}]))
    with feed("log", "--break", "me.hp == 4") as terminal:
        terminal.until(r"(?s)tick 7 .*Breakpoint 1: orc")
        quit_app(terminal)


def test_a_game_that_fails_before_its_first_tick_shows_why_and_leaves_no_file(tmp_path):
    with feed("--record", "run.mmos", "--", sys.executable, "-c", "import nowhere") as terminal:
        assert terminal.wait_for_exit() == 2
        terminal.until(r"(?s)No module named 'nowhere'.*exited with status 1")
    assert not (tmp_path / "run.mmos").exists()
    assert "No run is saved" in mmos("resume", "--list").stdout


def test_no_text_from_a_game_reaches_the_terminal_as_an_escape_sequence():
    text = "\x1b]2;title\x07\x1b[99z\x9b99z"
    shown = dict.fromkeys(["name", "kind", "state", "glyph", "color", "note", text], text)
    lines = [
        {"type": "hello", "name": text},
        {"type": "map", "rows": [text], "legend": {"]": {"glyph": text}}},
        {"id": text, "x": 1, "y": 0, **shown, "goals": [text], "gauges": {text: {"value": 1}}},
        {"type": "decision", "id": text, "intent": text, "trace": [{"branch": text}]},
        {"type": "event", "id": text, "kind": text, text: text},
        {"type": text},
        text,
    ]
    code = f"import sys; sys.stdout.buffer.write({as_bytes(lines)!r}); sys.exit({text!r})"
    with feed("--", sys.executable, "-c", code) as terminal:
        terminal.until("(?s)PAUSED.*Its last output")
        terminal.send(":print me.note\r")
        terminal.until("me.note")
        quit_app(terminal)
        terminal.until("exited with status 1")
        for sequence in ("\x1b]2;title", "\x1b[99z", "\x9b"):
            assert sequence.encode() not in terminal.output


def test_a_run_resumes_in_the_episode_that_was_in_view():
    code = """
import time
for t in range(10**6):
    print('{"tick": %d, "id": "orc"}' % (t % 2))
    time.sleep(0.002)
"""
    with feed("--paused", "--", sys.executable, "-c", code) as terminal:
        terminal.until("episodes behind")
        quit_app(terminal)
    assert list_saved_runs()[0].open().timeline().id == 1
