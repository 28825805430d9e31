import codecs
import pickle
import sys

import pytest

from mmos_tui.sources.live import brains, watchdog
from mmos_tui.sources.live.brains import BrainFault, load_brain
from mmos_tui.sources.live.runner import Runner
from tests.history.rig import SEED, snapshot, yard

START = "from mmos_tui import Brain, Intent, idle\nbrain = Brain()\n"
NAPPER = f'{START}@brain.add\ndef nap(turn):\n    return Intent("café", [idle(1)])\n'


@pytest.fixture(autouse=True)
def own_import_path(monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())


@pytest.fixture
def load(tmp_path):
    def load(source, name="mine.py"):
        (tmp_path / name).write_bytes(source if isinstance(source, bytes) else source.encode())
        return load_brain(tmp_path / name)

    return load


def first_decision(brain):
    runner = Runner.start(yard(), SEED, brain)
    return next(e for _ in range(100) for e in runner.step().events if e.kind == "decision")


def fault_of(load, body):
    with pytest.raises(BrainFault) as raised:
        first_decision(load(f"{START}@brain.add\ndef odd(turn):\n{body}"))
    return raised.value


@pytest.mark.parametrize(
    "saved",
    [
        NAPPER.encode(),
        NAPPER.replace("\n", "\r\n").encode(),
        NAPPER.replace("\n", "\r").encode(),
        codecs.BOM_UTF8 + NAPPER.encode(),
        NAPPER.rstrip().encode(),
        NAPPER.replace("    ", "\t").encode(),
        f"# coding: latin-1\n{NAPPER}".encode("latin-1"),
        f"#!/usr/bin/env python\n{NAPPER}if __name__ == '__main__':\n    exit(1)\n".encode(),
    ],
    ids=["plain", "crlf", "cr", "bom", "no last newline", "tabs", "declared latin-1", "a script"],
)
def test_a_brain_as_people_save_it(load, saved):
    decision = first_decision(load(saved, "my brain (2).py"))
    assert (decision.branch, decision.intent) == ("nap", "café")


def test_the_digest_follows_the_text_and_not_the_line_ends(load):
    plain = load(NAPPER)
    assert load(codecs.BOM_UTF8 + NAPPER.replace("\n", "\r\n").encode()).stored == plain.stored
    assert load(NAPPER.replace("1", "2")).digest != plain.digest
    assert (plain.stored.name, plain.stored.source) == ("mine.py", NAPPER)


@pytest.mark.parametrize(
    ("saved", "words"),
    [
        (NAPPER.encode("utf-16"), "not Python source in UTF-8"),
        (NAPPER.encode("cp1252"), "not Python source in UTF-8"),
        (b"# coding: rot13\n", "not Python source in UTF-8"),
        (b"# coding: klingon\n", "not Python source in UTF-8"),
        (b"x = 1\0", "null bytes"),
        (b"#" * (2**20 + 1), "the limit of a brain is 1 MiB"),
        (b"", "must define `brain = Brain()`"),
        (START.replace("Brain()", "Brain"), "must define `brain = Brain()`"),
        ("import sys\nsys.exit(3)", "SystemExit: 3"),
        ("import not_installed", "No module named 'not_installed'"),
        (f"{START}brain.remove('wonder')", 'Did you mean "wander"?'),
        ("x = " + "-" * 100_000 + "1", "does not load"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_file_that_is_no_brain(load, saved, words):
    with pytest.raises(BrainFault) as raised:
        load(saved)
    assert "mine.py" in raised.value.message
    assert words in str(raised.value)


def test_a_path_that_cannot_be_read(tmp_path):
    for path, words in [(tmp_path / "gone.py", "No such file"), (tmp_path, "Is a directory")]:
        with pytest.raises(BrainFault, match=f"Cannot read .*: {words}"):
            load_brain(path)


def test_a_syntax_error_shows_its_line_and_none_of_the_debugger(load, tmp_path):
    with pytest.raises(BrainFault) as raised:
        load(f"{START}def nap(turn)\n    pass\n")
    lines = raised.value.traceback.splitlines()
    assert lines[:2] == [f'  File "{tmp_path / "mine.py"}", line 3', "    def nap(turn)"]
    assert lines[-1] == "SyntaxError: expected ':'"


def test_a_brain_can_use_its_neighbours_and_dataclasses(load, tmp_path, monkeypatch):
    (tmp_path / "brain_neighbour.py").write_text("WORD = 'borrowed'")
    source = (
        "from __future__ import annotations\nimport dataclasses, brain_neighbour\n"
        "@dataclasses.dataclass\nclass Plan:\n    name: str = brain_neighbour.WORD\n"
    )
    brain = load(source + NAPPER.replace('"café"', "Plan().name"))
    assert first_decision(brain).intent == "borrowed"


def test_a_fault_names_the_branch_the_actor_and_the_line(load):
    fault = fault_of(load, "    # a form feed \f and a separator \u2028\n    return 1 / 0\n")
    assert fault.message.startswith('Branch "odd" failed for ')
    assert 'mine.py", line 6, in odd\n    return 1 / 0\n' in fault.traceback
    assert fault.traceback.count("File ") == 1
    assert str(pickle.loads(pickle.dumps(fault))) == str(fault)


def test_a_chained_fault_has_only_the_users_frames(load):
    body = "    try:\n        idle(-1)\n    except ValueError:\n        raise KeyError('second')\n"
    text = fault_of(load, body).traceback
    assert "ValueError" in text and "KeyError: 'second'" in text
    assert text.count("File ") == text.count("mine.py") == 2


@pytest.mark.parametrize(
    "body",
    ["raise ValueError('\\x1b[2J\\ud800' + 'x' * 10**6)", "return odd(turn)"],
    ids=["a long message with an escape", "recursion"],
)
def test_a_fault_is_short_and_cannot_act_on_the_terminal(load, body):
    text = str(fault_of(load, f"    {body}\n"))
    assert "Error" in text and len(text) < 3000
    assert text.replace("\n", "").isprintable()


def test_a_traceback_shows_the_version_that_ran(load):
    failing = load(f"{START}@brain.add\ndef odd(turn):\n    return 1 / 0\n")
    load(NAPPER)
    with pytest.raises(BrainFault, match="return 1 / 0"):
        first_decision(failing)


def test_a_branch_that_never_returns_is_stopped_and_the_world_is_unchanged(load, monkeypatch):
    monkeypatch.setattr(watchdog, "_POLL_SECONDS", 0.01)
    monkeypatch.setattr(brains, "BRANCH_SECONDS", 0.02)
    looping = load(f"{START}@brain.add\ndef odd(turn):\n    while True: pass\n")
    runner = Runner.start(yard(), SEED, looping)
    with pytest.raises(BrainFault, match=r"(?s)line 5, in odd.*still running after 0\.02 s"):
        for _ in range(100):
            before = snapshot(runner.frame)
            runner.step()
    assert runner.frame == before


def test_a_file_that_never_finishes_loading_is_stopped(load, monkeypatch):
    monkeypatch.setattr(watchdog, "_POLL_SECONDS", 0.01)
    monkeypatch.setattr(brains, "LOAD_SECONDS", 0.02)
    with pytest.raises(BrainFault, match=r"(?s)does not load.*still running"):
        load("while True: pass")
