import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import pytest

from mmos_tui.history.format.schema import Bookmark, SavedView, StoredBrain
from mmos_tui.history.recorder import Recorder
from mmos_tui.history.saved_runs import (
    MAX_SAVED_RUNS,
    RunFolder,
    list_saved_runs,
    run_cap_bytes,
    runs_folder,
)
from mmos_tui.model.errors import InputError
from tests.history.rig import Rig, marks_in

CAP = 40_000


@pytest.fixture(autouse=True)
def state_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.delenv("MMOS_RUN_MIB", raising=False)


def live(ticks=0, made_from=None):
    run = RunFolder.create(made_from=made_from)
    run.cap_bytes = CAP
    return run, Rig(store=run).run(ticks).flush()


def size_of(run):
    return sum(path.stat().st_size for path in run.folder.iterdir())


def carry_on(rig, run, journal):
    """Another rig with the same past, as `mmos resume` would have."""
    twin = Rig()
    twin.frames, twin.events = {1: list(rig.frames[1])}, {1: list(rig.events[1])}
    twin.journal, twin.recorder = journal, Recorder(journal, run)
    return twin.switch(1)


def test_the_cap_drops_the_oldest_and_the_rest_is_whole():
    run, rig = live()
    view, brain = SavedView(1, 0, 2, bookmarks=(Bookmark("a", 0, 1),)), StoredBrain("d", "b.py", "")
    rig.recorder.note_view(view)
    rig.recorder.note_brain(brain)
    dropped = [run.trim(rig.run(20).flush().journal, None) for _ in range(30)]
    assert not dropped[0] and any(dropped)
    largest = max(segment.size for segment in rig.journal.segments)
    assert CAP / 2 < size_of(run) <= CAP + largest
    saved = list_saved_runs()[0].open()
    assert (saved.view, saved.brains, saved.warning) == (view, {"d": brain}, None)
    for timeline in (rig.timeline, saved.timeline()):
        oldest = timeline.oldest
        assert oldest > 0
        assert [timeline.frame(tick) for tick in range(oldest, 601)] == rig.frames[1][oldest:]
        events = [event for event in rig.events[1] if event.tick > oldest]
        assert list(timeline.events()) == events
        assert any(marks_in(events, actor) for actor in range(60))
        assert all(timeline.marks(actor) == marks_in(events, actor) for actor in range(60))


def test_nothing_is_dropped_from_the_segment_in_view_onwards():
    run, rig = live(600)
    assert not run.trim(rig.journal, rig.timeline.block_at(0).segment)
    assert run.trim(rig.journal, rig.timeline.block_at(130).segment)
    assert run.is_over_cap(rig.journal)
    for timeline in (rig.timeline, list_saved_runs()[0].open().timeline()):
        [(first, last)] = timeline.spans()
        assert 0 < first <= 130 and last == 600


def test_a_fork_in_view_keeps_the_past_that_it_shares():
    run, rig = live(70)
    forked = rig.fork(10).run(5).timeline
    run.trim(rig.switch(1).run(600).flush().journal, forked.block_at(5).segment)
    rig.check(forked)


def test_a_segment_that_is_dropped_before_it_was_written_never_appears():
    run, rig = live()
    run.trim(rig.run(600).journal, None)
    rig.flush()
    assert sorted(run.folder.glob("*.mmos")) == [segment.path for segment in rig.journal.segments]


def test_of_runs_that_can_be_remade_only_the_newest_and_the_open_stay():
    made = []
    for age in range(MAX_SAVED_RUNS + 3):
        run, rig = live(1, made_from=Path(__file__))
        os.utime(rig.journal.segments[0].path, (age, age))
        made.append(run)
        if age:
            run.close()
    kept = [run.folder for run in (made[0], *made[-MAX_SAVED_RUNS:])]
    assert [saved.folder for saved in list_saved_runs()] == kept[::-1]
    assert [saved.is_live for saved in list_saved_runs()] == [False] * MAX_SAVED_RUNS + [True]


def test_a_folder_that_never_got_a_segment_is_cleared_away_in_time():
    abandoned, starting = RunFolder.create(), RunFolder.create()
    abandoned.close(), starting.close()
    os.utime(abandoned.folder / "lock", (0, 0))
    (runs_folder() / "notes.txt").write_text("not a run")
    RunFolder.create()
    assert (abandoned.folder.exists(), starting.folder.exists(), list_saved_runs()) == (
        False,
        True,
        [],
    )


@pytest.mark.parametrize("last_words", [b"", b"\xd7RE"])
@pytest.mark.parametrize("had_begun_a_segment", [False, True])
def test_a_dead_run_is_carried_on_in_place(last_words, had_begun_a_segment):
    run, rig = live(50)
    with rig.journal.segments[-1].path.open("ab") as file:
        file.write(last_words)
    if had_begun_a_segment:
        run.new_segment().sync()
    run.close()
    resumed, journal = RunFolder.resume(list_saved_runs()[0])
    assert (resumed.folder, journal.warning, list_saved_runs()[0].is_live) == (
        run.folder,
        None,
        True,
    )
    twin = carry_on(rig, resumed, journal).command().run(30).flush()
    twin.check(list_saved_runs()[0].open().timeline())


def test_a_live_run_is_carried_on_in_a_copy():
    run, rig = live(50)
    resumed, journal = RunFolder.resume(list_saved_runs()[0])
    twin = carry_on(rig, resumed, journal).command().run(30).flush()
    rig.run(40).flush()
    saved = {saved.folder: saved for saved in list_saved_runs()}
    rig.check(saved[run.folder].open().timeline())
    shutil.rmtree(run.folder)
    twin.check(saved[resumed.folder].open().timeline())


def test_carrying_on_from_a_users_file_never_changes_or_trims_it(rig):
    journal = rig.run(30).reopen()
    whole, run = rig.path.read_bytes(), RunFolder.create(journal)
    run.cap_bytes = CAP
    twin = carry_on(rig, run, journal).run(30).flush()
    journal.catch_up()
    twin.check(journal.timeline())
    assert run.trim(twin.run(600).flush().journal, None)
    assert rig.path.read_bytes() == whole


def test_runs_that_start_at_the_same_moment_do_not_disturb_each_other():
    for _ in range(MAX_SAVED_RUNS):
        live(1, made_from=Path(__file__))[0].close()
    together = Barrier(4)

    def start(_):
        together.wait()
        return RunFolder.create()

    with ThreadPoolExecutor(4) as pool:
        runs = list(pool.map(start, range(4)))
    rigs = {run.folder: Rig(store=run).run(5 + n).flush() for n, run in enumerate(runs)}
    alive = [saved for saved in list_saved_runs() if saved.is_live]
    assert len(alive) == len(rigs) == 4
    for saved in alive:
        rigs[saved.folder].check(saved.open().timeline())


def test_a_ruined_segment_is_named_and_the_rest_opens():
    _, rig = live(100)
    rig.journal.segments[0].path.write_bytes(b"ruined")
    journal = list_saved_runs()[0].open()
    assert "000001.mmos is damaged" in journal.warning
    assert journal.timeline().frame(100) == rig.frames[1][100]


def test_a_run_that_cannot_be_resumed_says_why_and_is_let_go():
    run, rig = live(1)
    run.close()
    saved = list_saved_runs()[0]
    rig.journal.segments[0].path.write_bytes(b"")
    with pytest.raises(InputError, match="is empty"):
        RunFolder.resume(saved)
    assert not saved.is_live
    shutil.rmtree(run.folder)
    with pytest.raises(InputError, match="no longer kept"):
        RunFolder.resume(saved)


def test_a_state_folder_that_cannot_be_made(tmp_path):
    (tmp_path / "state").write_text("a file")
    assert list_saved_runs() == []
    with pytest.raises(InputError, match=r"Cannot keep the run in .*Set XDG_STATE_HOME"):
        RunFolder.create()


def test_the_size_of_the_cap(monkeypatch):
    assert run_cap_bytes() == 256 * 2**20
    monkeypatch.setenv("MMOS_RUN_MIB", "3")
    assert RunFolder.create().cap_bytes == 3 * 2**20
    for written in ("0", "-1", "1.5", "2G", "²", "9" * 5000):
        monkeypatch.setenv("MMOS_RUN_MIB", written)
        with pytest.raises(InputError, match="MMOS_RUN_MIB must be a whole number of MiB"):
            RunFolder.create()
