"""What mmos says when it has to close on a full disk."""

import errno
import os
import re
import tempfile
from pathlib import Path

import pytest

from mmos_tui.cli.leaving import save_and_leave
from mmos_tui.history.format.segment import Segment
from mmos_tui.history.journal import Journal
from mmos_tui.history.saved_runs import RunFolder, list_saved_runs
from tests.support.debugger import Debugger
from tests.support.pty import MMOS, Terminal


@pytest.fixture
def leave(tmp_path, monkeypatch, capsys):
    """Runs to tick 50, with the named places full from tick 10, and returns what is said."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    write = os.pwrite

    def leave(*full):
        file = Segment.create(tmp_path / "run.mmos")
        user = Debugger.on(store=RunFolder.create(made_from=Path(__file__)), record=file)
        user("goto 10t")
        user.session.save()
        places = {"file": file, "state": user.session.journal.segments[0]}
        refused = [places[name].path.stat() for name in full if name in places]

        def pwrite(descriptor, data, offset):
            if os.fstat(descriptor).st_ino in [each.st_ino for each in refused]:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            return write(descriptor, data, offset)

        monkeypatch.setattr(os, "pwrite", pwrite)
        monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / ("no" if "temp" in full else "")))
        user("goto 50t")
        assert save_and_leave(user.session) == 2
        assert not list_saved_runs()[0].is_disposable
        said = capsys.readouterr().err
        assert "No space left" in said and "Nothing is lost" not in said
        assert ("run.mmos does not have the end" in said) == ("file" in full)
        return said

    return leave


def test_a_short_recording_points_to_the_saved_run(leave):
    assert "mmos resume" in leave("file")
    assert list_saved_runs()[0].open().timeline().newest == 50


@pytest.mark.parametrize("full", [["state"], ["state", "file"]])
def test_a_short_saved_run_points_to_a_file_that_has_the_end(leave, full):
    path = re.search(r"mmos replay (.*)", leave(*full))[1]
    assert Journal.open(Path(path)).timeline().newest == 50


def test_with_no_room_anywhere_it_says_what_is_lost(leave):
    assert re.search(r"is lost\. .*mmos resume", leave("state", "file", "temp"))
    assert list_saved_runs()[0].open().timeline().newest == 10


def test_the_real_app_says_so_when_it_is_quit(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    limited = ["sh", "-c", 'ulimit -f 100; exec "$@"', "sh", *MMOS]
    with Terminal([*limited, "watch", "--speed", "max"], (200, 30)) as terminal:
        terminal.until("Nothing is lost yet")
        terminal.send("q")
        assert terminal.wait_for_exit() == 2
        terminal.until("is lost. Open what was saved with: mmos resume")
