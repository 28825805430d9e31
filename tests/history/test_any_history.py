"""Whatever is done, in whatever order, the journal gives back what the simulation had."""

import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule

from mmos_tui.history.excerpt import save_excerpt
from mmos_tui.history.journal import Journal
from mmos_tui.history.recorder import Recorder, Shelf
from mmos_tui.history.schema import View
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
                assert journal.history().id == self.rig.history.id
                for timeline, events in self.rig.events.items():
                    self.rig.check(journal.history(timeline))
                    for actor in range(1, 9):
                        assert journal.history(timeline).marks(actor) == marks_in(events, actor)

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

    @rule(timeline=anything)
    def switch(self, timeline):
        self.rig.switch(one_of(self.rig.frames, timeline))

    @rule()
    def flush(self):
        self.rig.flush()

    @precondition(lambda self: len(self.rig.frames) > 1)
    @rule()
    def carry_on_from_a_reopened_copy(self):
        journal = self.rig.reopen()
        history, twin = journal.history(), Rig()
        twin.journal, twin.recorder = journal, Recorder(journal, Shelf())
        twin.frames = {history.id: list(self.rig.frames[history.id])}
        twin.events = {history.id: list(self.rig.events[history.id])}
        twin.switch(history.id).command().run(3).check(history)

    @rule(timeline=anything, ticks=st.lists(anything, max_size=6), follow=st.booleans())
    def read_frames(self, timeline, ticks, follow):
        history = self._journal(follow).history(one_of(self.rig.frames, timeline))
        frames = self.rig.frames[history.id]
        for tick in [*ticks, -1]:
            assert_same_frame(history.frame(tick % len(frames)), frames[tick % len(frames)])

    @rule(
        timeline=anything,
        ends=st.tuples(st.integers(0, 60), st.integers(0, 150)),
        kinds=kinds,
        actor=st.none() | st.integers(1, 9),
        follow=st.booleans(),
    )
    def read_events(self, timeline, ends, kinds, actor, follow):
        history = self._journal(follow).history(one_of(self.rig.frames, timeline))
        wanted = [
            event
            for event in self.rig.events[history.id]
            if ends[0] <= event.tick <= ends[1]
            and (kinds is None or event.kind in kinds)
            and (actor is None or actor in (event.actor, other_id(event)))
        ]
        assert list(history.events(*ends, kinds=kinds, actor=actor)) == wanted
        assert list(history.events(*ends, kinds=kinds, actor=actor, backwards=True)) == wanted[::-1]

    @rule(ends=st.tuples(anything, anything))
    def save_a_range(self, ends):
        rig, path = self.rig, Path(self.folder.name, "part.mmos")
        first, last = sorted(end % (rig.tick + 1) for end in ends)
        save_excerpt(rig.journal, path, View(rig.history.id), first, last, force=True)
        saved = Journal.open(path)
        assert saved.warning is None
        assert saved.history().frame(saved.view.tick) == rig.frames[rig.history.id][last]
        for history in saved.timelines:
            rig.check(history, first, min(last, len(rig.frames[history.id]) - 1))

    def _journal(self, follow):
        if not follow:
            return self.rig.journal
        self.rig.flush()
        self.follower.catch_up()
        return self.follower


TestAnyHistory = AnyHistory.TestCase
TestAnyHistory.settings = settings(max_examples=40, stateful_step_count=25, deadline=None)
