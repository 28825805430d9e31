import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from mmos_tui import Simulation, sweep
from mmos_tui.sources.live.brains import BrainFault, load_brain
from mmos_tui.sources.live.reloading import Reloader
from tests.support.debugger import Debugger, shipped
from tests.support.headless import brain_file, mmos_json

IMPORTS = {
    "a module": ("import tuning", "tuning.NAME", {"tuning.py": "NAME = {!r}"}),
    "inside a function": ("", "late()", {"tuning.py": "NAME = {!r}"}),
    "by name": (
        "import importlib",
        "importlib.import_module('tuning').NAME",
        {"tuning.py": "NAME = {!r}"},
    ),
    "a package": (
        "import lore",
        "lore.NAME",
        {"lore/__init__.py": "from .deep import NAME", "lore/deep.py": "NAME = {!r}"},
    ),
    "a bare folder": ("from lore import deep", "deep.NAME", {"lore/deep.py": "NAME = {!r}"}),
    "an added folder": (
        "import sys, pathlib\nsys.path.insert(0, str(pathlib.Path(__file__).parent / 'lib'))\n"
        "import tuning",
        "tuning.NAME",
        {"lib/tuning.py": "NAME = {!r}"},
    ),
}
BRAIN = """
{}
def late():
    import tuning
    return tuning.NAME

@brain.add
def mine(turn):
    return Intent({}, [idle(1)])
"""
each_import = pytest.mark.parametrize("way", IMPORTS)


def write(folder, name, way="a module"):
    top, expression, files = IMPORTS[way]
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text.format(name))
    path = folder / "mine.py"
    return path if path.exists() else brain_file(folder, BRAIN.format(top, expression))


def intents(events):
    return {event.intent for event in events if event.kind == "decision"}


@each_import
def test_two_brains_never_share_a_module(tmp_path, way):
    paths, before = [write(tmp_path / name, name, way) for name in ("old", "new")], sys.path[:]
    old, new = (Simulation(shipped("duel"), brain=path) for path in paths)
    assert [intents(run.run(30)) for run in (old, new, old)] == [{"old"}, {"new"}, {"old"}]
    assert sys.path == before
    assert not {"tuning", "lore"} & set(sys.modules)


def test_a_sweep_gives_each_brain_its_own_modules(tmp_path):
    paths = ",".join(str(write(tmp_path / name, name)) for name in ("old", "new"))
    report = mmos_json("sweep", "duel", "--for", "5s", "--seeds", "1", "--vary", f"brain={paths}")
    assert [list(run["intents"]) for run in report["runs"]] == [["old"], ["new"]]


def test_no_global_of_a_module_outlives_its_run(tmp_path):
    (tmp_path / "notes.py").write_text("seen = set()")
    body = """
        import notes

        @brain.add
        def once(turn):
            if turn.me.id not in notes.seen:
                notes.seen.add(turn.me.id)
                return Intent("pray", [idle(1)])
    """
    with ThreadPoolExecutor(2) as pool:
        runs = sweep(
            shipped("duel"), range(4), "5s", brain=brain_file(tmp_path, body), executor=pool
        )
    assert [run.intents["pray"] for run in runs] == [1] * 4


def test_a_module_that_the_host_imported_is_left_alone(tmp_path, monkeypatch):
    path = write(tmp_path, "filed")
    monkeypatch.syspath_prepend(tmp_path)
    import tuning

    tuning.NAME = "changed"
    try:
        assert intents(Simulation(shipped("duel"), brain=path).run(30)) == {"filed"}
        assert sys.modules["tuning"] is tuning
    finally:
        del sys.modules["tuning"]


def test_installed_packages_are_shared_and_win(tmp_path):
    for name in ("numpy", "colorsys"):
        (tmp_path / f"{name}.py").write_text("raise RuntimeError")
    brain = load_brain(brain_file(tmp_path, "import numpy, colorsys\nbrain.numpy = numpy"))
    assert brain.brain.numpy is sys.modules["numpy"]
    assert not brain.own_sources


def look(user):
    for _ in range(3):
        user.session.advance(0.25)


@each_import
def test_a_saved_module_is_reloaded(tmp_path, way):
    user = Debugger.on(brain=load_brain(write(tmp_path, "old", way)))
    Reloader(user.session)
    user("goto 3s")
    look(user)
    write(tmp_path, "newer", way)
    look(user)
    user("goto 6s")
    assert user.events("decision")[-1].intent == "newer"


def test_an_edit_of_the_same_length_and_time_is_not_missed(tmp_path):
    path = write(tmp_path, "old")
    first, stamp = load_brain(path), (tmp_path / "tuning.py").stat().st_mtime_ns
    write(tmp_path, "new")
    os.utime(tmp_path / "tuning.py", ns=(stamp, stamp))
    assert load_brain(path).digest != first.digest


def test_a_broken_module_is_reported_and_watched(tmp_path):
    path = brain_file(tmp_path, "")
    user = Debugger.on(brain=load_brain(path))
    Reloader(user.session)
    (tmp_path / "fresh.py").write_text("1 / 0")
    brain_file(tmp_path, "import fresh")
    look(user)
    assert isinstance(user.session.fault, BrainFault)
    assert "1 / 0" in user.session.fault.traceback
    assert "importlib" not in user.session.fault.traceback
    (tmp_path / "fresh.py").write_text("mended = True")
    look(user)
    assert (user.session.fault, user.said[:17]) == (None, "Reloaded fresh.py")
