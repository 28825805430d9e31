"""Explains a death: who did the damage, and which decision led there."""

from __future__ import annotations

from typing import NamedTuple

from mmos_tui.history.frames import FrameReader
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.entities import Adventurer
from mmos_tui.model.events import Death, Decision, Hit
from mmos_tui.model.ticks import to_ticks

# Blows before a lull this long belong to another fight.
_LULL_TICKS = to_ticks(20)
_LONGEST_FIGHT_TICKS = to_ticks(600)


class Attacker(NamedTuple):
    id: int
    name: str
    damage: float
    blows: int


def decision_of(timeline: Timeline, me: Adventurer) -> Decision | None:
    """Return an adventurer's latest decision, if that tick is still kept."""
    events = timeline.events(me.decided_at, me.decided_at, kinds=["decision"], actor=me.id)
    return next((e for e in events if type(e) is Decision and e.actor == me.id), None)


def death_story(timeline: Timeline, death: Death) -> tuple[list[Attacker], Decision | None]:
    """Return the attackers in the last fight, by damage done, and the decision that led there."""
    found: dict[int, Attacker] = {}
    since = death.tick
    first, kinds = death.tick - _LONGEST_FIGHT_TICKS, ["hit", "revive"]
    for page in timeline.pages(first, death.tick, kinds=kinds, actor=death.actor, backwards=True):
        for event in reversed(page.events):
            if type(event) is not Hit:
                since = death.tick + _LONGEST_FIGHT_TICKS  # an earlier life
            elif event.target == death.actor and since - event.tick <= _LULL_TICKS:
                since, name = event.tick, page.names.get(event.actor, "")
                _, _, damage, blows = found.get(event.actor, (0, "", 0.0, 0))
                found[event.actor] = Attacker(event.actor, name, damage + event.damage, blows + 1)
        if since - page.first > _LULL_TICKS:
            break
    is_kept = timeline.block_at(death.tick) is not None
    victim = timeline.frame(death.tick, FrameReader()).actor(death.actor) if is_kept else None
    decision = decision_of(timeline, victim) if type(victim) is Adventurer else None
    return sorted(found.values(), key=lambda attacker: -attacker.damage), decision
