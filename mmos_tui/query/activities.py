"""What each actor was doing when: its intent or plan, or a word such as `dead` when it had none."""

from array import array
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable
from sys import intern

from mmos_tui.game.description import Game
from mmos_tui.game.view import ActorView
from mmos_tui.history.format.schema import GONE
from mmos_tui.history.timeline import EventPage, Timeline
from mmos_tui.model import events as e
from mmos_tui.query.gradual import Follower
from mmos_tui.query.scanning import Handlers, Scan, hand_over

DECIDING, DEAD, OFFLINE, NOT_FIGHTING = "deciding", "dead", "offline", "not fighting"


class ActivityTracker:
    """Reads events, and reports each change in what an actor is doing.

    `changed` gets the actor, the tick, and the new activity, or None once the actor is gone.
    """

    def __init__(self, scan: Scan, changed: Callable[[int, int, str | None], object]) -> None:
        self._scan, self._changed = scan, changed
        self._doing: dict[int, str] = {}
        self._dead: set[int] = set()  # those of a feed, which must be watched for a revival
        self.mobs: set[int] = set()
        self.handlers: Handlers = {
            e.Decision: lambda event: self._set(event.actor, event.tick, event.intent),
            e.Plan: lambda event: self._set(event.actor, event.tick, event.plan),
            e.Revive: lambda event: self._set(event.actor, event.tick, DECIDING),
            e.Login: lambda event: self._set(event.actor, event.tick, DECIDING),
            e.Logout: lambda event: self._set(event.actor, event.tick, OFFLINE),
            e.IntentEnd: self._on_intent_end,
            e.Death: self._on_death,
            e.Spawn: self._on_spawn,
            e.Fight: self._on_fight,
            e.CommandEvent: self._on_command,
        }

    def begin(self, tick: int) -> None:
        """Take everybody's activity from the frame at which a stretch of ticks begins."""
        for view in self._scan.game.views(self._scan.frame(tick)):
            self._set_from(view, tick)

    def end(self, tick: int) -> None:
        for actor in list(self._doing):
            self._set(actor, tick, None)

    def read(self, page: EventPage, handlers: Handlers) -> None:
        """Pass a page's events to handlers that include this tracker's."""
        # No event marks the departure or the revival of a feed's actor, so frames are read too.
        is_told = self._scan.game.has_mobs
        changes = iter(() if is_told else self._scan.timeline.changes(page.first, page.last))
        change = next(changes, None)
        for event in (*page.events, None):
            while change and (event is None or change[0] < event.tick):
                self._notice(*change)
                change = next(changes, None)
            if event:
                hand_over(event, handlers)

    def _notice(self, tick: int, changed: dict[int, bytes]) -> None:
        if GONE in changed.values():
            for actor in [actor for actor, packed in changed.items() if packed == GONE]:
                self._set(actor, tick, None)
        for actor in self._dead & changed.keys():
            if (view := self._scan.view(tick, actor)) and not view.is_dead:
                self._set_from(view, tick)

    def _set_from(self, view: ActorView, tick: int) -> None:
        if view.is_principal:
            activity = DEAD if view.is_dead else view.activity if view.is_online else OFFLINE
            self._set(view.id, tick, activity or None)
        elif not view.is_dead:
            self.mobs.add(view.id)
            self._set(view.id, tick, view.activity if view.target_id else NOT_FIGHTING)

    def _on_intent_end(self, event: e.IntentEnd) -> None:
        if event.outcome != "died" and event.actor in self._doing:
            self._set(event.actor, event.tick, DECIDING)

    def _on_death(self, event: e.Death) -> None:
        if event.actor in self._doing:
            self._set(event.actor, event.tick, None if event.actor in self.mobs else DEAD)

    def _on_spawn(self, event: e.Spawn) -> None:
        self.mobs.add(event.actor)
        self._set(event.actor, event.tick, NOT_FIGHTING)

    def _on_fight(self, event: e.Fight) -> None:
        if event.phase == "end" and event.reason != "switched" and event.actor in self._doing:
            self._set(event.actor, event.tick, NOT_FIGHTING)

    def _on_command(self, event: e.CommandEvent) -> None:
        """No other event tells of an actor that a command has added or removed."""
        views = {view.id: view for view in self._scan.game.views(self._scan.frame(event.tick))}
        for actor in self._doing.keys() - views.keys():
            self._set(actor, event.tick, None)
        for actor in views.keys() - self._doing.keys():
            self._set_from(views[actor], event.tick)

    def _set(self, actor: int, tick: int, activity: str | None) -> None:
        if activity == self._doing.get(actor):
            return
        (self._dead.add if activity == DEAD else self._dead.discard)(actor)
        self._changed(actor, tick, activity)
        if activity is None:
            del self._doing[actor]
            self.mobs.discard(actor)
        else:
            self._doing[actor] = activity


class Activities(Follower):
    """Everybody's activities over one timeline, as far as it has been read."""

    def __init__(self, game: Game, timeline: Timeline) -> None:
        scan = Scan(game, timeline)
        self._tracker = ActivityTracker(scan, self._note)
        super().__init__(scan, set(self._tracker.handlers))
        self._changes: dict[int, tuple[array[int], list[str | None]]] = {}
        self._oldest = timeline.oldest

    def at(self, actor: int | None, tick: int) -> str | None:
        ticks, words = self._changes.get(actor or 0, ((), ()))
        index = bisect_right(ticks, tick) - 1
        return words[index] if index >= 0 and tick <= self.reached else None

    def during(self, actor: int, first: int, end: int) -> tuple[str | None, int]:
        """What it did for most of the ticks before `end`, and how often it changed to another.

        The moment of deciding between two intents is no change of its own.
        """
        ticks, words = self._changes.get(actor, ((), ()))
        end = min(end, self.reached + 1)
        spent, changes, latest = Counter[str | None](), 0, None
        start = bisect_right(ticks, first) - 1
        for index in range(max(0, start), bisect_left(ticks, end)):
            until = min(end, ticks[index + 1]) if index + 1 < len(ticks) else end
            word, length = words[index], until - max(first, ticks[index])
            if length > 0:
                spent[word] += length
            if length > 0 and word != DECIDING:
                changes += latest is not None and word != latest
                latest = word
        return max(spent, key=spent.__getitem__, default=None), changes

    def _begin(self, tick: int) -> None:
        self._tracker.end(self.reached + 1)
        self._tracker.begin(tick)

    def _take(self, page: EventPage) -> None:
        self._tracker.read(page, self._tracker.handlers)
        if self._oldest < self.timeline.oldest:  # a saved run has been trimmed
            self._oldest = self.timeline.oldest
            for actor, (ticks, words) in list(self._changes.items()):
                stale = max(0, bisect_right(ticks, self._oldest) - 1)
                del ticks[:stale], words[:stale]
                if words == [None]:
                    del self._changes[actor]

    def _note(self, actor: int, tick: int, activity: str | None) -> None:
        if actor not in self._changes:
            self._changes[actor] = array("q"), []
        ticks, words = self._changes[actor]
        if ticks and ticks[-1] == tick:
            del ticks[-1], words[-1]
        ticks.append(tick)
        words.append(activity and intern(activity))
