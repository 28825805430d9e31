"""A recording that is deleted, replaced or written over while its run goes on."""

import shutil
import tempfile

import pytest

from mmos_tui.history.excerpt import save_excerpt
from mmos_tui.history.format.schema import SavedView
from mmos_tui.history.format.segment import OverwrittenError, Segment
from mmos_tui.history.journal import Journal
from mmos_tui.history.saved_runs import RunFolder, list_saved_runs, runs_folder
from mmos_tui.model.errors import InputError
from tests.history.rig import Rig


@pytest.fixture(params=["alone", "beside a saved run"])
def writer(request, tmp_path):
    path = tmp_path / "out" / "run.mmos"
    path.parent.mkdir()
    rig = Rig(path) if request.param == "alone" else Rig(also=Segment.create(path))
    rig.path = path
    return rig.run(30).flush()


@pytest.mark.parametrize("force", [False, True])
def test_a_second_writer_is_refused(writer, force):
    with pytest.raises(InputError, match=r"Another run is recording to .*run.mmos"):
        Segment.create(writer.path, force)
    with pytest.raises(InputError, match="Another run is recording"):
        save_excerpt(Rig().journal, writer.path, SavedView(), force=force)
    writer.check(writer.run(5).reopen().timeline())
    assert writer.recorder.take_warning() is None


@pytest.mark.parametrize(
    "lose",
    [
        lambda path: path.unlink(),
        lambda path: path.rename(path.with_name("elsewhere.mmos")),
        lambda path: shutil.rmtree(path.parent),
    ],
    ids=["deleted", "moved", "folder deleted"],
)
def test_a_deleted_file_is_written_again(writer, lose):
    lose(writer.path)
    writer.run(15).flush()
    assert "run.mmos was deleted or moved" in writer.recorder.take_warning()
    writer.check(writer.run(15).reopen().timeline())
    assert writer.recorder.take_warning() is None
    with pytest.raises(InputError, match="Another run is recording"):
        Segment.create(writer.path, force=True)


def test_a_file_that_took_the_name_is_left_alone(writer):
    taken = writer.path.with_name("run-recovered.mmos")
    writer.path.unlink()
    for path in (writer.path, taken):
        path.write_text("precious")
    writer.run(15).flush().run(5).flush()
    recovered = writer.path.with_name("run-recovered-2.mmos")
    assert writer.recorder.take_warning().endswith(f"The whole recording is now in {recovered}.")
    writer.check(Journal.open(recovered).timeline())
    assert writer.path.read_text() == taken.read_text() == "precious"


def test_it_goes_to_the_temporary_folder_if_its_own_cannot_be_made(writer, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    shutil.rmtree(writer.path.parent)
    writer.path.parent.write_text("no longer a folder")
    writer.run(5).flush()
    assert str(tmp_path / "run.mmos") in writer.recorder.take_warning()
    writer.check(Journal.open(tmp_path / "run.mmos").timeline())


def test_a_change_of_folder_is_no_loss(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rig = Rig(tmp_path.joinpath("run.mmos").relative_to(tmp_path))
    monkeypatch.chdir(tmp_path.parent)
    assert rig.run(5).flush().recorder.take_warning() is None


@pytest.mark.parametrize("size", [0, 10, None, 10**6], ids=str)
def test_a_file_that_is_written_over_is_reported_and_not_touched(writer, size):
    theirs = b"x" * (writer.path.stat().st_size if size is None else size)
    writer.path.write_bytes(theirs)
    if writer.journal.also:
        assert ":save FILE" in writer.run(5).flush().recorder.take_warning()
        writer.run(5).flush().check(writer.timeline)
    else:
        with pytest.raises(OverwrittenError, match=r"wrote over .*run.mmos"):
            writer.run(5).flush()
    assert writer.path.read_bytes() == theirs


def test_a_saved_run_that_is_deleted_is_written_again():
    run = RunFolder.create()
    rig = Rig(store=run)
    assert not run.is_resumable
    rig.run(30).flush()
    shutil.rmtree(runs_folder())
    assert not run.is_resumable
    assert "written again" in rig.run(5).flush().recorder.take_warning()
    assert run.is_resumable
    (saved,) = list_saved_runs()
    assert saved.is_live
    rig.check(saved.open().timeline())
