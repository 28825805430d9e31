"""The real app in a pseudo-terminal: what it reads, and what it sends."""

import re
import shlex
import subprocess
import termios
import tty

import pytest

from mmos_tui.history.format.segment import Segment
from mmos_tui.history.journal import Journal
from mmos_tui.history.recorder import Recorder, SegmentStore
from mmos_tui.sources.live.runner import Runner
from mmos_tui.ui.terminal.questions import ASK_TRUE_COLOUR
from mmos_tui.world.file.load import load_world
from tests.support.pty import MMOS, Terminal, assert_given_back

DUEL = [*MMOS, "watch", "duel", "--at", "30t"]
# Moving the cursor, the pen, a wipe, a few questions and the modes: all that the app ever sends.
OWN_SEQUENCES = re.compile(
    re.escape(ASK_TRUE_COLOUR)
    + r"|\x1b\[([\d;]*[HCm]|2?[JK]|[56]n|\?(7|25|1000|1002|1006|1049|2004)[hl])"
)
ESCAPES = "\x1b]0;title\x07\x1bc\x9b5m"


@pytest.fixture(autouse=True)
def state(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))


def show(terminal, *steps):
    for keys, pattern in steps:
        terminal.send(keys)
        terminal.until(pattern)


def pen_codes(terminal):
    pens = re.findall(rb"\x1b\[([\d;]+)m", terminal.output)
    return {int(code) for pen in pens for code in pen.split(b";")}


@pytest.mark.parametrize(("flags", "env"), [(["--ascii"], {}), ([], {"LANG": "C"})])
def test_nothing_but_ascii_is_sent(flags, env):
    with Terminal([*MMOS, "watch", *flags], (120, 36), env) as terminal:
        terminal.until_drawn()
        show(terminal, (" >>", r"PAUSED.*tick \d{3}"))
        terminal.until(r"(?s)\A[^?]*\? help[^?]*\Z")  # no other glyph has become a question mark
        show(terminal, ("L", "Legend"), ("r", "Lanes"), ("i", "logout"), (":zoë", ":zoe"))
        terminal.send("\x03qq")
        assert terminal.wait_for_exit() == 0
        assert terminal.output.isascii()


def test_the_way_to_a_starting_time_is_ascii_too():
    with Terminal([*DUEL, "--ascii"]) as terminal:
        terminal.until_drawn()
        assert terminal.output.isascii()


@pytest.mark.parametrize(
    ("env", "colours"),
    [
        ({"NO_COLOR": "1"}, set()),
        ({"TERM": "vt100"}, set()),
        ({"TERM": "linux"}, {*range(30, 38), *range(40, 48), *range(90, 98)}),
    ],
)
def test_only_colours_that_the_terminal_has_are_sent(env, colours):
    with Terminal([*MMOS, "watch", "duel"], env=env) as terminal:
        terminal.until_drawn()
        sent = pen_codes(terminal) - {*range(10), *range(22, 30)}
    assert sent <= colours and bool(sent) == bool(colours)


def test_bytes_that_are_not_utf8_lose_no_key():
    with Terminal(DUEL) as terminal:
        terminal.until_drawn()
        show(terminal, (b"\xff.\xc3.\xe2\x82.\x80", "tick 33 "), (b"\xf0", ""), (".", "tick 34 "))
        terminal.send("q")
        assert terminal.wait_for_exit() == 0
        assert_given_back(terminal)


def test_keys_typed_while_the_output_is_blocked_all_count():
    with Terminal(DUEL, (160, 45)) as terminal:
        terminal.until_drawn()
        terminal.stop_output()
        for _ in range(4):
            terminal.send("." * 5)
            terminal.until_true(lambda: not terminal.unread_input(), "the keys being read")
        terminal.start_output()
        terminal.until("tick 50 ")


def test_escape_sequences_in_names_do_not_reach_the_terminal(tmp_path):
    # A world file with such a name is refused, but anybody can make a recording.
    world, path = load_world("duel"), tmp_path / f"{ESCAPES}.mmos"
    recorder = Recorder(Journal.begin(world, 1), SegmentStore(Segment.create(path)))
    runner = Runner.start(world, 1)
    for actor in (*runner.frame.adventurers(), *runner.frame.mobs()):
        actor.name = f"Eve{ESCAPES}"
    recorder.begin(recorder.journal.timelines_by_id[1], runner.frame)
    runner.record_to(recorder)
    for _ in range(30):
        runner.step()
    recorder.flush()

    with Terminal([*MMOS, "replay", path, "--at", "30t"], (120, 36)) as terminal:
        terminal.until("Eve.?]0;title")
        show(terminal, ("r", "Lanes"), ("i", "logout"), ("/", "Lanes"), ("Eve\rt", "Eve"))
        terminal.send(":quit\r")
        assert terminal.wait_for_exit() == 0
        assert OWN_SEQUENCES.sub("", terminal.output.decode()).replace("\r\n", "").isprintable()


def test_pdb_gets_the_terminal_and_gives_it_back_on_q_and_on_c():
    with Terminal(DUEL, env={"PYTHONBREAKPOINT": None}) as terminal:
        terminal.until_drawn()
        for tick, way_out in enumerate("qc", 31):
            show(terminal, (":pdb\r", r"^\(Pdb\)"))
            assert terminal.modes()[tty.LFLAG] & termios.ISIG
            show(terminal, ("p turn.me.level + 41\r", "^42 "))
            show(terminal, (f"{way_out}\r", "the debugger has ended"))
            terminal.send("n\r")  # which would move the clock, if it reached the app
            terminal.until_drawn()
            show(terminal, (".", f"tick {tick} "))


def test_ctrl_z_and_fg():
    with Terminal(["sh", "-i"], env={"PS1": "ready> ", "ENV": None}) as terminal:
        terminal.send(shlex.join(DUEL) + "\n")
        terminal.until_drawn()
        show(terminal, ("\x1a", "Stopped"))
        assert_given_back(terminal)
        terminal.send("fg\n")
        terminal.until_drawn()
        show(terminal, (".", "tick 31 "), ("q", "mmos resume"))


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"stdin": subprocess.DEVNULL}, "use ssh -t"),
        ({"stdout": subprocess.DEVNULL}, "use ssh -t"),
        ({"env": {"TERM": "dumb"}}, "TERM is dumb"),
    ],
)
def test_with_no_terminal_it_says_so_and_exits_with_2(options, advice):
    with Terminal(DUEL, (200, 5), **options) as terminal:
        assert terminal.wait_for_exit() == 2
        assert advice in terminal.text()
        assert b"\x1b" not in terminal.output
