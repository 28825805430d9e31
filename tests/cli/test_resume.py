"""Which saved runs mmos clears away by itself, and how the user deletes the rest."""

import os
from pathlib import Path

import pytest
from typer.testing import CliRunner

from mmos_tui.cli.main import app
from mmos_tui.history import saved_runs
from mmos_tui.history.saved_runs import MAX_SAVED_RUNS, RunFolder, list_saved_runs
from tests.support.debugger import Debugger
from tests.support.feeds import SMALLEST, as_bytes
from tests.support.headless import brain_of, mmos
from tests.support.pty import MMOS, Terminal


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    Path("source").write_bytes(as_bytes(SMALLEST))


def saved(*commands, made_from=Path("source"), brain=None):
    run = RunFolder.create(made_from=made_from)
    user = Debugger.on(store=run, brain=brain)
    user("goto 5t", *commands)
    user.session.save()
    run.close()
    return run.folder


def outlives_newer_runs(folder):
    for path in folder.glob("*.mmos"):
        os.utime(path, (0, 0))
    for _ in range(MAX_SAVED_RUNS):
        saved()
    return folder.exists()


@pytest.mark.parametrize("command", ["bookmark here", 'break kind == "hit"', "pin me.hp", "drop"])
def test_a_run_that_holds_something_of_the_users_is_kept(command):
    assert outlives_newer_runs(saved(command))


def test_a_run_with_the_users_brain_is_kept():
    assert outlives_newer_runs(saved(brain=brain_of("")))


@pytest.mark.parametrize("fate", ["the same", "edited", "deleted", "an upgrade"])
def test_a_plain_run_is_cleared_away_only_if_it_can_be_made_again(fate, monkeypatch):
    folder = saved()
    if fate == "edited":
        Path("source").write_text("other")
    elif fate == "deleted":
        Path("source").unlink()
    elif fate == "an upgrade":
        monkeypatch.setattr(saved_runs, "VERSION", "99.0")
    assert outlives_newer_runs(folder) == (fate != "the same")


@pytest.mark.parametrize(
    ("words", "is_kept"),
    [("watch duel", False), ("feed source", False), ("feed -- cat source", True)],
)
def test_only_a_world_or_a_log_can_make_a_run_again(words, is_kept):
    with Terminal([*MMOS, *words.split()]) as terminal:
        terminal.until_drawn()
        terminal.send("q")
        assert terminal.wait_for_exit() == 0
    assert ("(kept)" in mmos("resume", "--list").stdout) == is_kept


def test_the_user_is_told_once_the_kept_runs_are_large(monkeypatch):
    saved("bookmark here")
    monkeypatch.setattr(saved_runs, "run_cap_bytes", lambda: list_saved_runs()[-1].size)
    for _ in range(5):
        saved()
    assert mmos("resume", "--list").stderr == ""
    for _ in range(5):
        saved("bookmark here")
    assert "mmos resume --delete" in mmos("resume", "--list").stderr


def test_deleting_shows_the_runs_and_asks_first():
    for _ in range(5):
        saved("bookmark here")
    runs = list_saved_runs()
    words = ["resume", "--delete", "2-3", runs[4].name]
    refused = CliRunner().invoke(app, words, input="n\n")
    assert runs[1].name in refused.stdout and list_saved_runs() == runs
    assert "Deleted 3 runs." in CliRunner().invoke(app, words, input="y\n").stdout
    assert list_saved_runs() == [runs[0], runs[3]]


@pytest.mark.parametrize(
    ("words", "error"),
    [("", "--delete RUN"), ("2 7", 'no run "7"'), ("2-1", "no run"), ("1-2", "still open")],
)
def test_a_refused_deletion_deletes_nothing(words, error):
    saved(), saved()
    run, _ = RunFolder.resume(list_saved_runs()[0])
    result = mmos("resume", "--delete", "--force", *words.split())
    run.close()
    assert (result.exit_code, len(list_saved_runs())) == (2, 2)
    assert error in result.stderr
