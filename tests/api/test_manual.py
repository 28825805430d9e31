"""Keeps docs/python.md true."""

import re

import mmos_tui
from mmos_tui import Simulation, open_recording
from tests.support.headless import Tape, mmos
from tests.support.manual import examples, first_column, section


def members(thing):
    return {name for name in dir(thing) if not name.startswith("_")}


def listed(page, heading):
    words = first_column(section(page, heading), "Member")
    return {re.sub(r"^@?brain\.|\(.*", "", word) for word in words}


def test_the_python_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    mmos("run", "duel", "--for", "2m", "--record", "duel.mmos")
    for code in examples("python.md", "python"):
        exec(code, names := {})
        for name in filter(lambda name: name.startswith("test_"), names):
            names[name]()
    assert float(capsys.readouterr().out.split()[0]) > 0


def test_every_public_name_and_member_is_described(tmp_path):
    for name in mmos_tui.__all__:
        assert f"`{name}" in section("python.md")
    Tape(path=tmp_path / "a.mmos").run(1)
    assert listed("python.md", "Reading a recording") == members(
        open_recording(tmp_path / "a.mmos")
    )
    assert listed("python.md", "Simulating") == members(Simulation)
