"""The three ways in which a session begins: live, from a file, and from a saved run."""

from pathlib import Path

from mmos_tui.debug.author import Author
from mmos_tui.debug.brains import UserBrain
from mmos_tui.debug.following import Follower
from mmos_tui.debug.runner import Runner
from mmos_tui.debug.session import Session
from mmos_tui.history.journal import Journal
from mmos_tui.history.recorder import Recorder, Shelf
from mmos_tui.history.runs import Run, SavedRun
from mmos_tui.history.segment import Segment
from mmos_tui.world.world import World


def live_session(
    world: World,
    seed: int | None = None,
    brain: UserBrain | None = None,
    shelf: Shelf | None = None,
    record: Segment | None = None,
) -> Session:
    """Paused at tick 0. With no shelf, the run is kept in memory only."""
    seed = world.spec.seed if seed is None else seed
    journal = Journal.begin(world, seed)
    recorder = Recorder(journal, shelf or Shelf(), record)
    runner = Runner.start(world, seed, brain, recorder)
    session = Session(Author(journal, brain, recorder, runner), journal.history(), 0)
    session.head.select_opening()
    return session


def replay_session(
    path: Path, timeline: int | None = None, brain: UserBrain | None = None, follow: bool = False
) -> Session:
    journal = Journal.open(path)
    session = saved_view(journal, timeline, brain, at_end=follow)
    session.follower = Follower(session.head) if follow else None
    if journal.warning and not (follow and all(flaw.is_unfinished for flaw in journal.flaws)):
        session.say(journal.warning, "warning")
    return session


def resumed_session(
    saved: SavedRun, timeline: int | None = None, brain: UserBrain | None = None
) -> Session:
    run, journal = Run.resume(saved)
    session = saved_view(journal, timeline, brain, at_end=journal.view is None)
    history, recorder = session.head.history, Recorder(journal, run)
    recorder.begin(history, history.frame(history.newest), history.next_seq(history.newest))
    session.author.recorder = recorder
    if journal.warning:
        session.say(journal.warning, "warning")
    return session


def saved_view(
    journal: Journal, timeline: int | None, brain: UserBrain | None, at_end: bool = False
) -> Session:
    """A session that only reads, at the place that the journal has saved."""
    view, history = journal.view, journal.history(timeline)
    tick = history.newest if at_end or view else history.oldest
    if view and view.tick is not None and view.timeline == history.id and not at_end:
        tick = history.nearest(view.tick)
    session = Session(Author(journal, brain), history, tick)
    session.head.selected = view.selected if view else None
    if session.head.selected is None:
        session.head.select_opening()
    if view:
        session.bookmarks = list(view.bookmarks)
        for saved in view.breakpoints:
            with session.reporting():
                session.breakpoints.restore(saved)
    return session
