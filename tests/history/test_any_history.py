"""Whatever is done, in whatever order, the journal gives back what the simulation had."""

import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule

from mmos_tui.history.excerpt import save_excerpt
from mmos_tui.history.format.schema import SavedView
from mmos_tui.history.journal import Journal
from mmos_tui.history.recorder import Recorder, SegmentStore
from mmos_tui.model.events import other_id
from tests.history.rig import Rig, assert_same_frame, marks_in

anything = st.integers(0, 10_000)
kinds = st.none() | st.sets(st.sampled_from(["hit", "death", "decision", "command", "sail"]))


def one_of(things, number):
    things = list(things)
    return things[number % len(things)]


class AnyHistory(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.rig = Rig(Path(self.folder.name, "run.mmos"))
        self.follower = self.rig.reopen()

    def teardown(self):
        with self.folder:
            reopened = self.rig.reopen()
            self.follower.catch_up()
            for journal in (self.rig.journal, self.follower, reopened):
                assert journal.warning is None
                assert journal.timeline().id == self.rig.timeline.id
                for timeline_id, events in self.rig.events.items():
                    self.rig.check(journal.timeline(timeline_id))
                    for actor in range(1, 9):
                        assert journal.timeline(timeline_id).marks(actor) == marks_in(events, actor)

    @rule(ticks=st.integers(1, 45), flush_every=st.sampled_from([None, 1, 7]))
    def run(self, ticks, flush_every):
        self.rig.run(ticks, flush_every)

    @rule(who=anything, text=st.sampled_from(["spawn pest 5 1 1", "set {} hp 1", "remove {}"]))
    def command(self, who, text):
        if actors := [actor for actor in self.rig.engine.frame.actors() if actor.present]:
            self.rig.command(text.format(one_of(actors, who).id))

    @rule(back=st.sampled_from([0, 0, 1, 20]) | anything)
    def fork(self, back):
        self.rig.fork(self.rig.tick - back % (self.rig.tick + 1))

    @rule(timeline_id=anything)
    def switch(self, timeline_id):
        self.rig.switch(one_of(self.rig.frames, timeline_id))

    @rule()
    def flush(self):
        self.rig.flush()

    @precondition(lambda self: len(self.rig.frames) > 1)
    @rule()
    def carry_on_from_a_reopened_copy(self):
        journal = self.rig.reopen()
        timeline, twin = journal.timeline(), Rig()
        twin.journal, twin.recorder = journal, Recorder(journal, SegmentStore())
        twin.frames = {timeline.id: list(self.rig.frames[timeline.id])}
        twin.events = {timeline.id: list(self.rig.events[timeline.id])}
        twin.switch(timeline.id).command().run(3).check(timeline)

    @rule(timeline_id=anything, ticks=st.lists(anything, max_size=6), follow=st.booleans())
    def read_frames(self, timeline_id, ticks, follow):
        timeline = self._journal(follow).timeline(one_of(self.rig.frames, timeline_id))
        frames = self.rig.frames[timeline.id]
        for tick in [*ticks, -1]:
            assert_same_frame(timeline.frame(tick % len(frames)), frames[tick % len(frames)])

    @rule(
        timeline_id=anything,
        ends=st.tuples(st.integers(0, 60), st.integers(0, 150)),
        kinds=kinds,
        actor=st.none() | st.integers(1, 9),
        follow=st.booleans(),
    )
    def read_events(self, timeline_id, ends, kinds, actor, follow):
        timeline = self._journal(follow).timeline(one_of(self.rig.frames, timeline_id))
        wanted = [
            event
            for event in self.rig.events[timeline.id]
            if ends[0] <= event.tick <= ends[1]
            and (kinds is None or event.kind in kinds)
            and (actor is None or actor in (event.actor, other_id(event)))
        ]
        assert list(timeline.events(*ends, kinds=kinds, actor=actor)) == wanted
        assert (
            list(timeline.events(*ends, kinds=kinds, actor=actor, backwards=True)) == wanted[::-1]
        )

    @rule(ends=st.tuples(anything, anything))
    def save_a_range(self, ends):
        rig, path = self.rig, Path(self.folder.name, "part.mmos")
        first, last = sorted(end % (rig.tick + 1) for end in ends)
        save_excerpt(rig.journal, path, SavedView(rig.timeline.id), first, last, force=True)
        saved = Journal.open(path)
        assert saved.warning is None
        assert saved.timeline().frame(saved.view.tick) == rig.frames[rig.timeline.id][last]
        for timeline in saved.timelines:
            rig.check(timeline, first, min(last, len(rig.frames[timeline.id]) - 1))

    def _journal(self, follow):
        if not follow:
            return self.rig.journal
        self.rig.flush()
        self.follower.catch_up()
        return self.follower


TestAnyHistory = AnyHistory.TestCase
TestAnyHistory.settings = settings(max_examples=40, stateful_step_count=25, deadline=None)
