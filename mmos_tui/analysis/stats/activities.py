"""What each actor was doing when: its intent, or a word such as `dead` when it had none."""

from collections.abc import Callable

from mmos_tui.model.events import Death, Decision, IntentEnd, Login, Logout, Revive
from mmos_tui.model.feed import GameEvent
from mmos_tui.query.scanning import Handlers, Scan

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
        if self._scan.game.has_mobs:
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
