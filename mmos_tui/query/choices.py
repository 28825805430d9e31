"""An adventurer's decision and a mob's plan in one form, so that one panel can draw either."""

from collections.abc import Iterator
from typing import NamedTuple

from mmos_tui.game.view import ActorView
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.event_base import Event
from mmos_tui.model.events import Decision, Fight, Plan
from mmos_tui.model.evidence import Check
from mmos_tui.model.words import aim


class Choice(NamedTuple):
    """What an actor chose at one moment, with the branches that it tried on the way."""

    actor: int
    tick: int
    branch: str  # the one that won
    name: str  # the intent or the plan
    label: str  # what it is aimed at, in words
    target: int | None
    trace: tuple[Check, ...]
    reason: str
    decision: Decision | None = None  # None for a plan, which has no goals and no outcome

    @property
    def own_reason(self) -> str:
        """The reason that a game gave for the whole decision, unless its trace says the same."""
        reason = self.decision.reason if self.decision else None
        return reason if reason and all(check.reason != reason for check in self.trace) else ""

    @property
    def aim(self) -> str:
        """Words such as `kill witch #41`, or for a plan `back_away, fighting #1`."""
        if self.decision or self.target is None:
            return aim(self.name, self.label, self.target)
        return f"{self.name}, fighting #{self.target}"


def choice_in(event: Event) -> Choice | None:
    """Return the choice that an event records, if it records one."""
    if type(event) is Decision:
        winner = next((check for check in reversed(event.trace) if check.taken), None)
        reason = event.reason or (winner.reason if winner else "")
        chosen = event.intent, event.label, event.target
        return Choice(event.actor, event.tick, event.branch, *chosen, event.trace, reason, event)
    if type(event) is Plan:
        branch, chosen = event.mob_branch or event.plan, (event.plan, "", event.target)
        return Choice(event.actor, event.tick, branch, *chosen, event.mob_trace, event.reason)
    if type(event) is Fight and event.mob_branch:
        chosen, reason = (
            ("fight", "", event.target),
            event.mob_trace[-1].reason if event.mob_trace else "",
        )
        return Choice(event.actor, event.tick, event.mob_branch, *chosen, event.mob_trace, reason)
    return None


def latest_choice(timeline: Timeline, view: ActorView) -> Choice | None:
    """Return the actor's latest choice, or None if it has made none that is still kept."""
    if (tick := view.decided_at) is not None:
        kinds = ("decision", "plan")
        for event in timeline.events(tick, tick, kinds=kinds, actor=view.id, backwards=True):
            if (choice := choice_in(event)) and choice.actor == view.id:
                return choice
    return None


def hook_choices(timeline: Timeline, mob: int, first: int, last: int) -> Iterator[Choice]:
    """The fights that aggro hooks began for that mob, newest first."""
    for event in timeline.events(first, last, kinds=("fight",), actor=mob, backwards=True):
        if (choice := choice_in(event)) and choice.actor == mob:
            yield choice
