"""Real files and real processes."""

import os
import resource
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from mmos_tui.history.excerpt import save_excerpt
from mmos_tui.history.format.schema import SavedView
from mmos_tui.history.format.segment import Segment, StorageError
from mmos_tui.history.journal import Journal
from mmos_tui.model.errors import InputError
from tests.history.rig import Rig

_WRITER = """
import sys
from pathlib import Path
from tests.history.rig import Rig

rig = Rig(Path(sys.argv[1]))
while True:
    print(rig.run(3).flush().tick, flush=True)
"""


@contextmanager
def disk_of(size):
    """No file of this process can grow past that size."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_killed_writer_loses_nothing_that_it_flushed(tmp_path):
    path = tmp_path / "killed.mmos"
    command, root = [sys.executable, "-c", _WRITER, path], Path(__file__).parents[2]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE) as writer:
        try:
            flushed = int(writer.stdout.readline())
            follower = Journal.open(path)
            while flushed < 350:
                flushed = int(writer.stdout.readline())
                follower.catch_up()
                assert follower.timeline().newest >= flushed
        finally:
            writer.kill()
        flushed = max(map(int, [flushed, *writer.stdout.read().split()]))
    assert writer.returncode == -signal.SIGKILL
    follower.catch_up()
    truth = Rig().run(follower.timeline().newest)
    assert truth.tick >= flushed
    for journal in (follower, Journal.open(path)):
        assert all(flaw.is_unfinished for flaw in journal.flaws)
        truth.check(journal.timeline())


def test_a_full_disk_loses_nothing_and_recovers(rig):
    follower = rig.run(10).reopen()
    with disk_of(rig.path.stat().st_size + 30):
        for _ in range(3):
            with pytest.raises(StorageError, match=r"Cannot write .*run.mmos: File too large"):
                rig.run(15).flush()
    rig.check(rig.timeline)
    follower.catch_up()
    assert "is truncated" in follower.warning
    rig.check(follower.timeline(), 0, 10)

    reopened = rig.run(5).reopen()
    follower.catch_up()
    for journal in (reopened, follower):
        assert journal.warning is None
        rig.check(journal.timeline())


def test_what_a_full_disk_refused_can_be_saved_or_copied_elsewhere(rig, tmp_path):
    with disk_of(rig.flush().path.stat().st_size + 30), pytest.raises(StorageError):
        rig.run(30).flush()
    save_excerpt(rig.journal, tmp_path / "saved.mmos", SavedView())
    rig.journal.segments[0].move_to_copy(tmp_path / "copy.mmos")
    for name in ("saved.mmos", "copy.mmos"):
        rig.check(Journal.open(tmp_path / name).timeline())


def test_a_save_that_fails_keeps_the_file_that_it_would_replace(rig, tmp_path):
    out = tmp_path / "out.mmos"
    out.write_text("precious")
    rig.run(30).flush()
    with disk_of(100), pytest.raises(InputError, match=r"Cannot write .*out.mmos: File too large"):
        save_excerpt(rig.journal, out, SavedView(), force=True)
    assert out.read_text() == "precious"
    assert set(tmp_path.iterdir()) == {out, rig.path}


def test_the_users_file_is_written_even_if_the_runs_cannot_be(tmp_path):
    from_user = tmp_path / "also.mmos"
    rig = Rig(also=Segment.create(from_user))
    rig.journal.segments[0].path = tmp_path / "no" / "folder.mmos"
    with pytest.raises(StorageError):
        rig.run(9).flush()
    rig.check(Journal.open(from_user).timeline())


def test_a_read_only_file_is_only_read(rig, tmp_path, monkeypatch):
    whole = rig.run(30).flush().path.read_bytes()
    rig.path.chmod(0o444)
    # Permissions do not stop root, so the way in which it is opened is checked too.
    modes, real_open = [], os.open
    monkeypatch.setattr(os, "open", lambda path, mode: modes.append(mode) or real_open(path, mode))
    rig.check(Journal.open(rig.path).timeline())
    assert [mode & os.O_ACCMODE for mode in modes] == [os.O_RDONLY]
    assert (rig.path.read_bytes(), list(tmp_path.iterdir())) == (whole, [rig.path])


def test_a_reader_keeps_a_file_that_force_replaces(rig):
    reader = rig.run(30).reopen()
    rig.recorder.close()
    with pytest.raises(InputError, match=r"exists. Add --force"):
        Segment.create(rig.path)
    new = Rig(also=Segment.create(rig.path, force=True)).run(2).flush()
    new.check(Journal.open(rig.path).timeline())
    rig.check(reader.timeline())


def test_a_file_appears_or_is_replaced_only_with_a_recording_in_it(tmp_path):
    old, new = tmp_path / "old.mmos", tmp_path / "new.mmos"
    old.write_text("precious")
    rig = Rig(new, also=Segment.create(old, force=True))
    with disk_of(100), pytest.raises(StorageError):
        rig.flush()
    assert (list(tmp_path.iterdir()), old.read_text()) == ([old], "precious")
    rig.flush()
    for path in (old, new):
        rig.check(Journal.open(path).timeline())


def test_a_file_that_takes_the_name_before_the_first_write_is_left_alone(rig):
    rig.path.write_text("precious")
    with pytest.raises(StorageError, match="exists"):
        rig.flush()
    assert rig.path.read_text() == "precious"


def test_a_private_file_is_still_private_when_it_is_written_again(rig):
    rig.flush().path.chmod(0o600)
    rig.path.unlink()
    assert rig.flush().path.stat().st_mode & 0o777 == 0o600


def test_a_flush_is_due_at_once_and_then_within_a_second(monkeypatch):
    now = 0.0
    monkeypatch.setattr("mmos_tui.history.recorder.monotonic", lambda: now)
    rig = Rig()
    assert rig.recorder.flush_is_due
    assert not rig.flush().recorder.flush_is_due
    now = 0.9
    assert rig.recorder.flush_is_due
    assert not rig.flush().recorder.flush_is_due
