"""The rows that read a recording. Each is CPU time, against the time that it took to make it."""

import shutil
from functools import partial
from time import process_time

from mmos_tui.analysis.check.scan import check
from mmos_tui.analysis.stats.scan import gather_stats
from mmos_tui.history.format.segment import Segment
from mmos_tui.history.journal import Journal
from mmos_tui.history.recorder import Recorder, SegmentStore
from mmos_tui.model.ticks import to_ticks
from mmos_tui.query.expressions import Condition
from mmos_tui.query.fights.rows import each_fight
from mmos_tui.query.reading import matching_pages
from mmos_tui.query.search import finish
from mmos_tui.sources.live.runner import Runner
from mmos_tui.world.file.load import load_world
from tests.support.pty import MMOS
from tools.bench.figures import at_least, flat_memory
from tools.bench.usage import usage_of

HOUR = to_ticks(3600)
_TRIES = 3


def search(folder):
    long, short = folder / "hour.mmos", folder / "six-minutes.mmos"
    simulating = _record(long, short)

    def figure(measure, read, least, aim, tries=_TRIES):
        seconds = min(_seconds_to(read, long) for _ in range(tries))
        detail = f"{seconds:.2f} s against {simulating:.0f}"
        return at_least(measure, simulating / seconds, "×", least, aim, detail, digits=0)

    def events_where(text):
        def read(journal, timeline):
            for _ in matching_pages(journal, timeline, Condition(text, journal.game)):
                pass

        return read

    measure = "Search on an event's own fields (`damage > 99999`), against simulating the hour"
    yield figure(measure, events_where("damage > 99999"), 40, 80)
    yield figure("… for `death`", events_where("death"), 40, 200)
    yield figure("… that needs frames (`me.hp > 99999`)", events_where("me.hp > 99999"), 12, 25)
    reports = {"check": check, "fights": partial(each_fight, take=[].append), "stats": gather_stats}
    for name, scan in reports.items():
        yield figure(f"… `mmos {name}`", lambda *run, scan=scan: finish(scan(*run)), 12, 30, 2)

    early, late = (usage_of([*MMOS, "check", path]).peak_bytes for path in (short, long))
    yield flat_memory("Memory of `mmos check` on a recording 10× as long", early, late)


def _record(long, short):
    """Record an hour as `mmos run --record` does, and return the CPU seconds that it took."""
    world = load_world("archipelago")
    journal = Journal.begin(world, world.spec.seed)
    recorder = Recorder(journal, SegmentStore(Segment.create(long)), tell=print)
    runner = Runner.start(world, world.spec.seed, None, recorder)
    started = process_time()
    for tick in range(1, HOUR + 1):
        runner.step()
        if tick in (HOUR // 10, HOUR):
            recorder.flush()
        if tick == HOUR // 10:
            shutil.copy(long, short)
    return process_time() - started


def _seconds_to(read, path):
    """The file is opened afresh, so that nothing is left decoded from the try before."""
    started = process_time()
    journal = Journal.open(path)
    read(journal, journal.timeline())
    return process_time() - started
