"""What each actor was doing when: its intent, or a word such as `dead` when it had none."""

from array import array
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise

from mmos_tui.analysis.scanning import Handlers, Scan
from mmos_tui.history.journal import Journal
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.events import Death, Decision, IntentEnd, Login, Logout, Revive
from mmos_tui.model.feed import GameEvent

DECIDING, DEAD, OFFLINE = "deciding", "dead", "offline"


class ActivityTracker:
    """Reads events, and reports each change in what a deciding actor is doing.

    `changed` gets the actor, the tick, and the new activity, or None once the actor is gone.
    """

    def __init__(self, scan: Scan, changed: Callable[[int, int, str | None], object]) -> None:
        self._scan, self._changed = scan, changed
        self.actors: set[int] = set()
        self.handlers: Handlers = {
            Decision: lambda event: self._set(event.actor, event.tick, event.intent),
            IntentEnd: self._on_intent_end,
            Death: self.on_death,
            GameEvent: lambda event: self.on_death(event) if event.kind == "death" else None,
            Revive: lambda event: self._set(event.actor, event.tick, DECIDING),
            Login: lambda event: self._set(event.actor, event.tick, DECIDING),
            Logout: lambda event: self._set(event.actor, event.tick, OFFLINE),
        }

    def begin(self, tick: int) -> None:
        """Take everybody's activity from the frame at which a stretch of ticks begins."""
        self.actors.clear()
        for view in self._scan.game.views(self._scan.frame(tick)):
            if view.is_principal and view.activity:
                self._set(view.id, tick, OFFLINE if view.activity == "joining" else view.activity)

    def drop_departed(self, first: int, last: int) -> None:
        """End the activity of each actor that left between those ticks. No event marks that."""
        if self._scan.is_built_in:
            return
        present = set(self._scan.frame(last).entities)
        for actor in self.actors - present:
            changes = list(self._scan.timeline.entity_changes(actor, first, last))
            self.actors.remove(actor)
            self._changed(actor, changes[-1][0], None)

    def on_death(self, event: Death | GameEvent) -> None:
        if event.actor is not None and event.actor in self.actors:
            self._changed(event.actor, event.tick, DEAD)

    def _on_intent_end(self, event: IntentEnd) -> None:
        if event.outcome != "died":
            self._set(event.actor, event.tick, DECIDING)

    def _set(self, actor: int, tick: int, activity: str) -> None:
        self.actors.add(actor)
        self._changed(actor, tick, activity)


class ActivityHistory:
    """Every actor's activities along one timeline, for the strip under the time bar.

    It reads each tick once, so it keeps up cheaply with a run that grows.
    """

    def __init__(self, journal: Journal, timeline: Timeline) -> None:
        self.timeline = timeline
        self.reached = timeline.oldest  # it has read up to this tick
        self._scan = Scan(journal, timeline)
        self._ticks: dict[int, array[int]] = defaultdict(lambda: array("q"))
        self._activities: dict[int, list[str | None]] = defaultdict(list)
        self._words: dict[str | None, str | None] = {}  # so that equal words are stored once
        self._tracker = ActivityTracker(self._scan, self._note)
        self._tracker.begin(self.reached)

    def catch_up(self) -> Iterator[int]:
        """Read the ticks that are new. Each step is short, and it is safe to stop after any."""
        start = max(self.reached, self.timeline.oldest)
        for reached in self._scan.dispatch(start, self.timeline.newest, self._tracker.handlers):
            self._tracker.drop_departed(start, reached)
            self.reached = start = reached
            yield reached

    def strip(self, actor: int, first: int, last: int, cells: int) -> list[str | None]:
        """Cut that range of ticks into equal cells, and return the main activity of each.

        A cell is None where the actor did not exist, or the ticks have not been read yet.
        """
        edges = [first + (last - first) * cell // cells for cell in range(cells + 1)]
        return [
            self._main_activity(actor, start, max(end, start + 1)) for start, end in pairwise(edges)
        ]

    def _main_activity(self, actor: int, start: int, end: int) -> str | None:
        if actor not in self._ticks or start > self.reached:
            return None
        ticks, activities = self._ticks[actor], self._activities[actor]
        spent: Counter[str | None] = Counter()
        index, end = bisect_right(ticks, start), min(end, self.reached + 1)
        while start < end:
            until = min(end, ticks[index]) if index < len(ticks) else end
            spent[activities[index - 1] if index else None] += until - start
            start, index = until, index + 1
        return max(spent, key=spent.__getitem__)

    def _note(self, actor: int, tick: int, activity: str | None) -> None:
        ticks, activities = self._ticks[actor], self._activities[actor]
        # The last tick is read again on catching up, since a command may have added to it.
        if ticks and ticks[-1] >= tick:
            ticks.pop()
            activities.pop()
        if not activities or activities[-1] != activity:
            ticks.append(tick)
            activities.append(self._words.setdefault(activity, activity))
