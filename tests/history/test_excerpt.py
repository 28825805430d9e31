import pytest

from mmos_tui.history.excerpt import save_excerpt
from mmos_tui.history.format.schema import Bookmark, SavedBreakpoint, SavedView, StoredBrain
from mmos_tui.history.format.segment import Segment
from mmos_tui.history.journal import Journal
from mmos_tui.model.errors import InputError
from tests.history.rig import Rig, marks_in, yard


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.mmos"


@pytest.fixture
def forked(rig):
    """Timeline 1 runs to 70, and timeline 2 from 50 to 95."""
    return rig.run(70, flush_every=6).fork(50).command().run(45, flush_every=6)


def test_the_whole_run_with_its_view_and_brain(forked, out):
    brain = StoredBrain("abc", "brain.py", "pass")
    forked.recorder.note_brain(brain)
    view = SavedView(1, 33, 2, (SavedBreakpoint("hp < 3"),), (Bookmark("later", 90, 2),))
    save_excerpt(forked.journal, out, view)
    saved = Journal.open(out)
    assert (saved.view, saved.timeline().id, saved.brains) == (view, 1, {"abc": brain})
    assert saved.world.spec == yard().spec
    forked.check(saved.timeline(1))
    forked.check(saved.timeline(2))


@pytest.mark.parametrize(("first", "last"), [(0, 50), (20, 60), (45, 55), (50, 50), (51, 69)])
def test_a_range_across_a_fork(forked, out, first, last):
    save_excerpt(forked.journal, out, SavedView(2), first, last)
    for timeline_id in (1, 2):
        timeline = Journal.open(out).timeline(timeline_id)
        forked.check(timeline, first, last)
        assert timeline.next_seq(first) == forked.journal.timeline(timeline_id).next_seq(first)
        events = [event for event in forked.events[timeline_id] if first <= event.tick <= last]
        for actor in range(1, 12):
            assert timeline.marks(actor) == marks_in(events, actor)


def test_a_range_after_the_parent_ends(forked, out):
    save_excerpt(forked.journal, out, SavedView(2, 10), 80, 90)
    saved = Journal.open(out)
    assert ([timeline.id for timeline in saved.timelines], saved.view.tick) == ([2], 80)
    forked.check(saved.timeline(), 80, 90)


def test_a_range_before_the_fork_moves_the_view_and_bookmarks_to_the_parent(forked, out):
    marks = Bookmark("in", 15, 2), Bookmark("out", 60, 2)
    save_excerpt(forked.journal, out, SavedView(2, 60, bookmarks=marks), 10, 30)
    assert Journal.open(out).view == SavedView(1, 30, bookmarks=(Bookmark("in", 15, 1),))


def test_a_range_keeps_the_name_of_an_actor_that_went_in_its_first_tick(rig, out):
    name = rig.run(5).engine.frame.actor(1).name
    save_excerpt(rig.command("remove 1").run(5).journal, out, SavedView(), 5, 8)
    assert next(Journal.open(out).timeline().pages()).names[1] == name


@pytest.mark.parametrize(("first", "last"), [(9, 5), (96, 200)])
def test_an_empty_range(forked, out, first, last):
    with pytest.raises(InputError, match=r"nothing in that range. The run holds 00:00.0 to 00:09"):
        save_excerpt(forked.journal, out, SavedView(2), first, last)
    assert not out.exists()


def test_only_force_replaces_a_file(rig, out):
    out.write_text("precious")
    with pytest.raises(InputError, match=r"exists. Add --force"):
        save_excerpt(rig.run(3).journal, out, SavedView())
    assert out.read_text() == "precious"
    save_excerpt(rig.journal, out, SavedView(), force=True)
    rig.check(Journal.open(out).timeline())


def test_not_even_force_replaces_a_file_that_is_being_written(tmp_path, out):
    rig = Rig(tmp_path / "run.mmos", also=Segment.create(out)).run(3).flush()
    for path in (rig.path, out):
        with pytest.raises(InputError, match="is the recording that is open"):
            save_excerpt(rig.journal, path, SavedView(), force=True)


@pytest.mark.parametrize(
    ("name", "words"),
    [("no/such.mmos", "such.mmos: No such"), (".", "not a regular file"), ("x" * 300, "too long")],
    ids=["no folder", "a folder", "a long name"],
)
def test_a_place_that_cannot_be_written(rig, tmp_path, name, words):
    with pytest.raises(InputError, match=words):
        save_excerpt(rig.run(3).journal, tmp_path / name, SavedView(), force=True)
    with pytest.raises(InputError, match=words):
        Segment.create(tmp_path / name, force=True).sync()
    assert list(tmp_path.iterdir()) == []
