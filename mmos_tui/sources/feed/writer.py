"""Where a feed's complete ticks go."""

from collections.abc import Callable
from typing import Protocol

from mmos_tui.history.recorder import Recorder
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.events import AnyEvent
from mmos_tui.model.frame import Frame
from mmos_tui.model.step import Step
from mmos_tui.sources.feed.shapes import stored_size

_BLOCK_EVENT_BYTES = 2**24


class Track(Protocol):
    """Takes each tick, or a further part of the last one. The frame changes in place afterwards."""

    def add(self, step: Step, frame: Frame, begins_episode: bool) -> None: ...


class Writer:
    """Appends ticks to a timeline, and begins another for each episode."""

    def __init__(
        self, open_recorder: Callable[[], Recorder], timeline: Timeline | None = None
    ) -> None:
        self.recorder: Recorder | None = None
        self.timeline = timeline
        self.redone: dict[int, Timeline] = {}  # the episodes that it plays again, by number
        self._open_recorder = open_recorder
        self._event_bytes = 0  # as stored, since it last began a block

    def add(self, step: Step, frame: Frame, begins_episode: bool) -> None:
        recorder = self.recorder = self.recorder or self._open_recorder()
        timeline = self.timeline
        if begins_episode or timeline is None:
            number = timeline.episode + 1 if timeline else 1
            redone = self.redone.get(number)
            cause = "restart" if redone else f"episode {number}"
            timeline = self.timeline = recorder.begin_episode(frame, cause, timeline, redone)
        elif not recorder.is_at_end_of(timeline):
            newest = timeline.newest
            recorder.begin(timeline, timeline.frame(newest), timeline.next_seq(newest))
        # The recorder only counts events. A feed's may be too large for one block to hold.
        events: list[AnyEvent] = []
        changed = step.changed
        for event in step.events:
            if self._event_bytes > _BLOCK_EVENT_BYTES:
                recorder.append(Step(step.tick, events, changed), frame)
                recorder.begin(timeline, frame, event.seq)
                events, changed, self._event_bytes = [], set(), 0
            events.append(event)
            self._event_bytes += stored_size(event)
        recorder.append(Step(step.tick, events, changed), frame)
