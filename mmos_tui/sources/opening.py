"""The ways in which a session begins: live, from a file, and from a saved run."""

from pathlib import Path

from mmos_tui.debug.session import MAX_PINS, Session
from mmos_tui.debug.source import Source
from mmos_tui.history.format.segment import Segment
from mmos_tui.history.journal import Journal
from mmos_tui.history.recorder import Recorder, SegmentStore
from mmos_tui.history.saved_runs import RunFolder, SavedRun
from mmos_tui.model.errors import InputError
from mmos_tui.query.expressions import ActorExpression
from mmos_tui.sources.file import FileSource, FollowedFile
from mmos_tui.sources.live.brains import UserBrain, check_params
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
    """A new run, paused at tick 0. With no store, it is kept in memory only."""
    seed = world.spec.seed if seed is None else seed
    check_params(world, brain)
    journal = Journal.begin(world, seed)
    recorder = Recorder(journal, store or SegmentStore(), record)
    runner = Runner.start(world, seed, brain, recorder)
    session = Session(LiveSource(journal, brain, recorder, runner), journal.timeline(), 0)
    session.head.select_opening()
    _warn_of(brain, session)
    return session


def replay_session(
    path: Path,
    timeline_id: int | None = None,
    brain: UserBrain | None = None,
    follow: bool = False,
    in_memory: bool = False,
) -> Session:
    """With `in_memory`, a fork or a run past the end starts no saved run."""
    journal = Journal.open(path)
    simulation = _simulation(journal, brain)
    if simulation and in_memory:
        simulation.open_store = SegmentStore
    source = (FollowedFile if follow else FileSource)(journal, simulation)
    session = _at_saved_view(source, timeline_id, at_end=follow)
    if not follow:  # a writer's breakpoints would stop the follower, and it would fall behind
        _restore_breakpoints(session)
    if brain and session.head.frame.setup.brain != brain.digest:
        session.say(
            f"Another brain made this recording. {brain.stored.name} decides once you fork it "
            "with a change or :try, or run past its end. :why-not and :pdb use it now."
        )
    _warn_of(brain, session)
    if journal.warning and not (follow and all(flaw.is_unfinished for flaw in journal.flaws)):
        session.say(journal.warning, "warning")
    return session


def resumed_session(
    saved: SavedRun, timeline_id: int | None = None, brain: UserBrain | None = None
) -> Session:
    run, journal = RunFolder.resume(saved)
    simulation = _simulation(journal, brain)
    source = simulation or FileSource(journal, None)
    session = _at_saved_view(source, timeline_id, at_end=journal.view is None)
    _restore_breakpoints(session)
    if simulation:
        timeline, simulation.recorder = session.head.timeline, Recorder(journal, run)
        newest = timeline.newest
        simulation.recorder.begin(timeline, timeline.frame(newest), timeline.next_seq(newest))
        if note := session.note_on_rules(timeline.frame(newest)):
            session.say(note.strip())
    _warn_of(brain, session)
    if journal.warning:
        session.say(journal.warning, "warning")
    return session


def reading_session(journal: Journal, brain: UserBrain | None) -> Session:
    """A session that writes nothing, on which flags can be tried out."""
    return _at_saved_view(FileSource(journal, _simulation(journal, brain)), None, at_end=False)


def _warn_of(brain: UserBrain | None, session: Session) -> None:
    if brain and (warning := brain.warning(session.head.world)):
        session.say(warning, "warning")


def _simulation(journal: Journal, brain: UserBrain | None) -> LiveSource | None:
    if not journal.header.is_feed:
        return LiveSource(journal, brain)
    if brain:
        raise InputError("--brain has no use here: this run was fed by another game.")
    return None


def _at_saved_view(source: Source, timeline_id: int | None, at_end: bool) -> Session:
    view, timeline = source.journal.view, source.journal.timeline(timeline_id)
    if at_end and timeline_id is None:
        timeline = source.journal.last_active
    tick = timeline.newest if at_end or view else timeline.oldest
    if view and view.tick is not None and view.timeline == timeline.id and not at_end:
        tick = timeline.nearest(view.tick)
    session = Session(source, timeline, tick)
    session.head.selected = view.selected if view else None
    if session.head.selected is None:
        session.head.select_opening()
    session.bookmarks = list(view.bookmarks) if view else []
    for pin in view.pins[:MAX_PINS] if view else ():
        with session.reporting():
            session.pins.append(ActorExpression(pin.text, source.journal.game, pin.actor))
    return session


def _restore_breakpoints(session: Session) -> None:
    view = session.journal.view
    for saved in view.breakpoints if view else ():
        with session.reporting():
            session.breakpoints.restore(saved, session.journal.game)
