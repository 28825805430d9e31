"""The three ways in which a session begins: live, from a file, and from a saved run."""

from pathlib import Path

from mmos_tui.debug.session import Session
from mmos_tui.history.format.segment import Segment
from mmos_tui.history.journal import Journal
from mmos_tui.history.recorder import Recorder, SegmentStore
from mmos_tui.history.saved_runs import RunFolder, SavedRun
from mmos_tui.sources.file import Follower
from mmos_tui.sources.live.brains import UserBrain
from mmos_tui.sources.live.runner import Runner
from mmos_tui.sources.live.source import LiveSource
from mmos_tui.world.world import World


def live_session(
    world: World,
    seed: int | None = None,
    brain: UserBrain | None = None,
    store: SegmentStore | None = None,
    record: Segment | None = None,
) -> Session:
    """Paused at tick 0. With no shelf, the run is kept in memory only."""
    seed = world.spec.seed if seed is None else seed
    journal = Journal.begin(world, seed)
    recorder = Recorder(journal, store or SegmentStore(), record)
    runner = Runner.start(world, seed, brain, recorder)
    session = Session(LiveSource(journal, brain, recorder, runner), journal.timeline(), 0)
    session.head.select_opening()
    return session


def replay_session(
    path: Path, timeline_id: int | None = None, brain: UserBrain | None = None, follow: bool = False
) -> Session:
    journal = Journal.open(path)
    session = saved_view(journal, timeline_id, brain, at_end=follow)
    session.follower = Follower(session.head) if follow else None
    if journal.warning and not (follow and all(flaw.is_unfinished for flaw in journal.flaws)):
        session.say(journal.warning, "warning")
    return session


def resumed_session(
    saved: SavedRun, timeline_id: int | None = None, brain: UserBrain | None = None
) -> Session:
    run, journal = RunFolder.resume(saved)
    session = saved_view(journal, timeline_id, brain, at_end=journal.view is None)
    timeline, recorder = session.head.timeline, Recorder(journal, run)
    recorder.begin(timeline, timeline.frame(timeline.newest), timeline.next_seq(timeline.newest))
    session.author.recorder = recorder
    if journal.warning:
        session.say(journal.warning, "warning")
    return session


def saved_view(
    journal: Journal, timeline_id: int | None, brain: UserBrain | None, at_end: bool = False
) -> Session:
    """A session that only reads, at the place that the journal has saved."""
    view, timeline = journal.view, journal.timeline(timeline_id)
    tick = timeline.newest if at_end or view else timeline.oldest
    if view and view.tick is not None and view.timeline == timeline.id and not at_end:
        tick = timeline.nearest(view.tick)
    session = Session(LiveSource(journal, brain), timeline, tick)
    session.head.selected = view.selected if view else None
    if session.head.selected is None:
        session.head.select_opening()
    if view:
        session.bookmarks = list(view.bookmarks)
        for saved in view.breakpoints:
            with session.reporting():
                session.breakpoints.restore(saved)
    return session
