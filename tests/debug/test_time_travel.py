"""Whatever the user does, the frame shown is that of a straight run with the same commands."""

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from mmos_tui.history import recorder
from mmos_tui.model.change import Change
from mmos_tui.model.errors import InputError
from mmos_tui.query.log import Log, Topic
from mmos_tui.sim.engine import Engine
from tests.support.debugger import Debugger, shipped

COMMANDS = [
    "set 1 hp 5",
    "set 1 rest_need 0.9",
    "spawn witch 15 5 2",
    "spawn adventurer 8 5 1",
    "remove 2",
    "teleport 1 30 5",
    "drop 1",
    "roll 1 logout 0",
    "rule logout_chance 0.5",
    "rule mobs.witch.kite_budget 0",
    "teleport 1 0 0",  # refused
]


class TimeTravel(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.patch = pytest.MonkeyPatch()
        self.patch.setattr(recorder, "KEYFRAME_TICKS", 17)
        self.user = Debugger.on("duel")
        self.session, self.head = self.user.session, self.user.head
        self.commands = {1: []}  # by timeline: (tick, text)
        self.log = Log(self.session.journal.game, Topic(self.head.timeline, None, verbose=True))

    def teardown(self):
        self.patch.undo()

    @rule(ticks=st.sampled_from([-1, 1]))
    def step(self, ticks):
        expected = max(0, self.head.tick + ticks)
        self.session.step(ticks)
        assert self.head.tick == expected

    @rule(tick=st.integers(0, 120))
    def seek(self, tick):
        self.user(f"goto {tick}t")
        assert self.head.tick == tick

    @rule(speed=st.sampled_from([0.25, 1, 4]))
    def run(self, speed):
        expected = self.head.tick + int(speed * 20)
        self.user(f"speed {speed}", "run")
        self.session.advance(2)
        self.session.pause()
        assert self.head.tick == expected

    @rule()
    def previous_decision(self):
        self.user.to_decision(backwards=True)

    @rule()
    def undo(self):
        self.session.undo_jump()

    @rule()
    def flush(self):
        self.session.save()

    @rule(text=st.sampled_from(COMMANDS))
    def command(self, text):
        old, tick, is_past = self.head.timeline, self.head.tick, not self.head.is_at_newest
        try:
            self.user(text)
        except InputError:
            assert self.head.timeline is old
            return
        assert (self.head.timeline is not old) == is_past
        earlier = [command for command in self.commands[old.id] if command[0] <= tick]
        self.commands[self.head.timeline.id] = [*earlier, (tick, text)]

    @rule(data=st.data())
    def switch(self, data):
        self.user(f"timeline {data.draw(st.sampled_from(sorted(self.commands)))}")

    @invariant()
    def shows_a_straight_run(self):
        engine, events = Engine.start(shipped("duel"), 1), []
        for tick in range(self.head.tick + 1):
            events += engine.step().events if tick else []
            for when, text in self.commands[self.head.timeline.id]:
                events += engine.command(Change.read(text)).events if when == tick else []
        assert self.head.frame == engine.frame
        assert list(self.head.timeline.events(0, self.head.tick)) == events

        self.log.aim(Topic(self.head.timeline, None, verbose=True), *[self.head.tick] * 2, 1000)
        while self.log.is_reading:
            self.log.work()
        assert [entry.event for entry in self.log.entries] == events


TestTimeTravel = TimeTravel.TestCase
TestTimeTravel.settings = settings(max_examples=40, stateful_step_count=20, deadline=None)
