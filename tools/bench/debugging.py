"""The rows on what breakpoints and forks cost a session. They count CPU time, with no screen."""

from math import inf
from statistics import median
from time import process_time

from mmos_tui.debug.breakpoints import MAX_BREAKPOINTS
from mmos_tui.debug.stepping import stepper_for
from mmos_tui.game.builtin.game import BUILT_IN
from mmos_tui.history.saved_runs import RunFolder
from mmos_tui.model.change import Change
from mmos_tui.query.expressions import Condition
from mmos_tui.sources.opening import live_session
from mmos_tui.world.file.load import load_world
from tools.bench.figures import at_least, at_most
from tools.bench.worker import run_for

_FORKS, _SAMPLE = 200, 15


def _session():
    session = live_session(load_world("archipelago"), store=RunFolder.create())
    session.clock.set(running=True, speed=inf)
    run_for(session, 30)
    return session


def breakpoints(folder):
    """Half of them test a field of the hit, and half a field of its target. None ever stops."""
    bare, guarded = _session(), _session()
    for number in range(MAX_BREAKPOINTS):
        field = "other.hp" if number % 2 else "damage"
        guarded.breakpoints.add(
            Condition(f'kind == "hit" and {field} > {99999 + number}', BUILT_IN)
        )
    turns = [(run_for(bare, 30), run_for(guarded, 30)) for _ in range(8)]
    without, with_them = map(sum, zip(*turns, strict=True))
    measure = "Max speed with 100 breakpoints on hits, against none"
    detail = f"{with_them:.1f} s against {without:.1f}"
    yield at_least(measure, without / with_them, "×", 0.5, 0.8, detail, digits=2)


def forks(folder):
    """A long chain and a short one take turns, so that both meet the same load."""
    long, short = _session(), _session()
    for _ in range(_FORKS - _SAMPLE):
        _fork(long)
    turns = [(_fork(short), _fork(long)) for _ in range(_SAMPLE)]
    assert len(long.journal.timelines) == _FORKS + 1
    first, last = (1000 * median(side) for side in zip(*turns, strict=True))
    measure = "Cost of the 200th chained fork, against the first"
    yield at_most(measure, last / first, "×", 1.5, 1.1, f"{last:.1f} ms against {first:.1f}", 2)


def code(folder):
    """Each actor's latest decision or plan, as `s` prepares it."""
    session, took = _session(), []
    session.pause()
    for view in session.head.game.views(session.head.frame):
        if view.decided_at is not None:
            session.head.selected, started = view.id, process_time()
            stepper_for(session)
            took.append(1000 * (process_time() - started))
    detail = f"median {median(took):.0f} ms, of {len(took)} decisions"
    yield at_most(
        "Tracing a decision for the Code view, the slowest", max(took), " ms", 150, 50, detail, 0
    )


def _fork(session):
    """Go back a tick, change a rule there, and run two ticks on. Returns the CPU seconds."""
    started = process_time()
    session.step(-1)
    session.change(Change.read(f"rule mobs.wolf.gold {len(session.journal.timelines_by_id)}"))
    session.step(1)
    session.step(1)
    assert session.head.frame.tick == session.head.timeline.newest
    return process_time() - started
