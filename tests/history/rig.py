"""A simulation with a recorder, which also keeps what really happened, to check the journal by."""

from copy import copy
from functools import cache

from mmos_tui.history.format import records
from mmos_tui.history.format.schema import Mark
from mmos_tui.history.format.segment import Segment
from mmos_tui.history.journal import Journal
from mmos_tui.history.recorder import Recorder, SegmentStore
from mmos_tui.model.change import Change
from mmos_tui.model.frame import Frame
from mmos_tui.sim.engine import Engine
from mmos_tui.world.file.load import parse_world

_WORLD = '''
name = "Yard"
[map]
text = """
..........
..........
..........
"""
[mobs.pest]
health = 10
damage = 30
aggro = 4
[[spawners]]
mob = "pest"
at = [7, 1]
radius = 1
count = 3
respawn = 1
[[adventurers]]
at = [4, 1]
count = 3
radius = 1
'''
SEED = 5


@cache
def yard():
    return parse_world(_WORLD)


def snapshot(frame):
    return Frame(frame.tick, {key: copy(entity) for key, entity in frame.entities.items()})


class Rig:
    """`frames` and `events` are by timeline, and include what each shares with its parent."""

    def __init__(self, path=None, store=None, also=None):
        self.path = path
        self.journal = Journal.begin(yard(), SEED)
        store = store or SegmentStore(path and Segment.create(path))
        self.recorder = Recorder(self.journal, store, also)
        self.engine = Engine.start(yard(), SEED)
        self.timeline = self.journal.timelines_by_id[1]
        self.recorder.begin(self.timeline, self.engine.frame)
        self.frames = {1: [snapshot(self.engine.frame)]}
        self.events = {1: []}

    @property
    def tick(self):
        return self.engine.frame.tick

    def run(self, ticks, flush_every=None):
        for _ in range(ticks):
            self._note(self.engine.step())
            if flush_every and self.tick % flush_every == 0:
                self.flush()
        return self

    def command(self, text="spawn pest 8 1 2"):
        self._note(self.engine.command(Change.read(text)))
        return self

    def fork(self, tick):
        old = self.timeline
        self.timeline = self.recorder.fork(old, old.frame(tick), old.next_seq(tick), "a test")
        self.frames[self.timeline.id] = self.frames[old.id][: tick + 1]
        self.events[self.timeline.id] = [e for e in self.events[old.id] if e.tick <= tick]
        return self._restore(tick)

    def switch(self, timeline_id):
        timeline = self.timeline = self.journal.timeline(timeline_id)
        tick = timeline.newest
        self.recorder.begin(timeline, timeline.frame(tick), timeline.next_seq(tick))
        return self._restore(tick)

    def flush(self):
        self.recorder.flush()
        return self

    def reopen(self):
        self.flush()
        return Journal.open(self.path)

    def check(self, timeline, first=0, last=None):
        """That it holds exactly those ticks, as they were."""
        frames, events = self.frames[timeline.id], self.events[timeline.id]
        last = len(frames) - 1 if last is None else last
        assert timeline.spans() == [(first, last)]
        for tick in range(first, last + 1):
            assert_same_frame(timeline.frame(tick), frames[tick])
        assert list(timeline.events()) == [e for e in events if first <= e.tick <= last]

    def _restore(self, tick):
        frame, next_seq = self.timeline.frame(tick), self.timeline.next_seq(tick)
        self.engine = Engine.restore(yard(), SEED, frame, next_seq)
        return self

    def _note(self, step):
        self.recorder.append(step, self.engine.frame)
        self.frames[self.timeline.id][step.tick :] = [snapshot(self.engine.frame)]
        self.events[self.timeline.id] += step.events


def assert_same_frame(read, true):
    assert read == true
    assert list(read.entities) == sorted(true.entities)


def marks_in(events, actor):
    def mark(event):
        if getattr(event, "outcome", "") == "timeout":
            return Mark.TIMEOUT
        if getattr(event, "phase", "") == "exhausted":
            return Mark.EXHAUSTED
        return {"death": Mark.DEATH, "level_up": Mark.LEVEL_UP}.get(event.kind)

    return [(e.tick, mark(e)) for e in events if e.actor == actor and mark(e) is not None]


def records_in(path):
    return list(records.scan(Segment.open(path), len(records.PREAMBLE)))


def rewrite(path, found):
    """Make a file of those records, with checksums that hold."""
    path.write_bytes(records.PREAMBLE + b"".join(records.wrap(r.type, r.body) for r in found))
