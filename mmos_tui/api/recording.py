"""A `.mmos` file, read from Python."""

import os
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Self

import msgspec

from mmos_tui.api.values import Record, checked_condition, event_records, record_of, ticks_of
from mmos_tui.history.journal import Journal
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.errors import InputError
from mmos_tui.model.ticks import NEVER
from mmos_tui.query.expressions import Condition
from mmos_tui.query.fights.bouts import bout_record, list_bouts
from mmos_tui.query.fights.rows import fight_test, fight_warning, list_fights
from mmos_tui.query.reading import matching_pages
from mmos_tui.query.search import finish


class Recording:
    """One timeline of a recording. Get one from `open_recording`."""

    def __init__(self, journal: Journal, timeline: Timeline) -> None:
        self._journal, self._timeline, self._closed = journal, timeline, False
        self.world_name: str = journal.header.world
        self.seed: int = journal.seed
        self.timeline: int = timeline.id
        self.timelines: list[int] = [each.id for each in journal.timelines]
        self.first_tick: int = timeline.oldest
        self.last_tick: int = timeline.newest
        self.warning: str | None = journal.warning

    def events(
        self, where: str | None = None, *, start: int | str = 0, end: int | str | None = None
    ) -> Iterator[Record]:
        """The events in order, as `mmos events` prints them. `start` and `end` are included."""
        self._check_open()
        condition = None
        if where is not None:
            condition = checked_condition(where, self._journal.game, self._timeline)
        first, last = self._tick(start), NEVER if end is None else self._tick(end)
        return self._events(condition, first, last)

    def frame(self, at: int | str | None = None) -> Record:
        """The state after a tick, by default the last, as `mmos state` prints it."""
        self._check_open()
        frame = self._timeline.frame(self.last_tick if at is None else self._tick(at))
        return record_of(self._journal.game.state(frame))

    def fights(self, where: str | None = None) -> list[Record]:
        """One record for each fight, as `mmos fights --json` lists them."""
        self._check_open()
        rows = finish(list_fights(self._journal, self._timeline, fight_test(where)))
        if where and (warning := fight_warning(where, self._journal.game)):
            warnings.warn(warning, stacklevel=2)
        return [record_of(msgspec.to_builtins(row)) for row in rows]

    def bouts(self, actor: int) -> list[Record]:
        """One record for each bout of that actor, as `mmos fights --select --json` lists them."""
        self._check_open()
        run = self._journal.game, self._timeline
        return [record_of(bout_record(*run, bout)) for bout in finish(list_bouts(*run, actor))]

    def close(self) -> None:
        self._closed = True
        for segment in self._journal.segments:
            segment.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _events(self, condition: Condition | None, first: int, last: int) -> Iterator[Record]:
        self._check_open()
        for page in matching_pages(self._journal, self._timeline, condition, first, last):
            yield from event_records(page.events)
            self._check_open()

    def _tick(self, time: int | str) -> int:
        # Only text needs the game, which a recording with a damaged header has lost.
        return ticks_of(time, self._journal.game.times) if isinstance(time, str) else ticks_of(time)

    def _check_open(self) -> None:
        if self._closed:
            raise InputError("The recording is closed.")


def open_recording(path: str | os.PathLike[str], *, timeline: int | None = None) -> Recording:
    """Open a timeline, by default the last active or a feed's first episode.

    It warns if only a part of the file is intact, or if it chose one of several episodes.
    """
    journal = Journal.open(Path(path))
    recording = Recording(journal, journal.timeline(timeline))
    if recording.warning:
        warnings.warn(recording.warning, stacklevel=2)
    if timeline is None and (note := journal.note_on_episode(journal.timeline())):
        warnings.warn(f"{note} Choose another with timeline=.", stacklevel=2)
    return recording
