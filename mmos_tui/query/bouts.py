"""How an actor's latest fights went, worked out from its recent events."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from mmos_tui.model.events import AnyEvent, Fight, KitePhase, in_common_form, other_id

FIGHT_KINDS = ("fight", "hit", "death", "kite")


@dataclass
class Bout:
    """A fight between the actor and one other."""

    other: int
    start: int
    end: int
    is_declared: bool = False  # a `fight` event began it, and so another will end it
    outcome: str = ""  # won, lost, or the reason of the event that ended it
    dealt: float = 0.0
    taken: float = 0.0
    kite_ticks: int = 0
    exhaustions: int = 0
    kiting_since: int | None = None
    kiter: int | None = None  # whose kiting the figures count
    death: tuple[int, int | None] | None = None  # if the actor died: the tick, and its killer
    helpers: int = 0  # the further opponents of a fight that was lost to several


def ended_bouts(events: Sequence[AnyEvent], actor: int, now: int, lull: int) -> list[Bout]:
    """Return the fights that are over, in the order of their ends.

    A fight that no event ends, as between two adventurers, is over after `lull` quiet ticks.
    """
    going: dict[int, Bout] = {}
    ended: list[Bout] = []

    def bout_with(other: int, tick: int) -> Bout:
        bout = going.setdefault(other, Bout(other, tick, tick))
        bout.end = tick
        return bout

    def finish(other: int, tick: int, outcome: str) -> None:
        if bout := going.pop(other, None):
            _stop_kiting(bout, tick)
            bout.end, bout.outcome = tick, "lost" if bout.death else outcome
            ended.append(bout)

    def finish_lulls(tick: int) -> None:
        for bout in [b for b in going.values() if not b.is_declared and tick - b.end > lull]:
            finish(bout.other, bout.end, "")

    for event in events:
        finish_lulls(event.tick)
        other = other_id(event) if event.actor == actor else event.actor
        if event.kind == "death" and event.actor == actor:
            # A mob ends its fight on its next turn, and the figures run until then.
            for bout in list(going.values()):
                bout.death = event.tick, other
                if not bout.is_declared:
                    finish(bout.other, event.tick, "lost")
        elif other is None or other == actor:
            continue
        elif event.kind == "death":
            finish(other, event.tick, "won")
        elif event.kind == "hit":
            bout, damage = bout_with(other, event.tick), getattr(in_common_form(event), "damage", 0)
            if event.actor == actor:
                bout.dealt += damage
            else:
                bout.taken += damage
        elif type(event) is Fight and event.phase == "start":
            bout_with(other, event.tick).is_declared = True
        elif type(event) is Fight:
            finish(other, event.tick, event.reason)
        elif type(event) is KitePhase and other in going:
            _count_kiting(going[other], event)
    finish_lulls(now)
    for bout in [bout for bout in going.values() if bout.death]:
        finish(bout.other, now, "lost")
    deaths = {bout.death for bout in ended if bout.death}
    lost = (_merged([bout for bout in ended if bout.death == death]) for death in deaths)
    return sorted([*(bout for bout in ended if not bout.death), *lost], key=lambda bout: bout.end)


def _merged(bouts: list[Bout]) -> Bout:
    """One death is one lost fight, however many attacked."""
    killers = [bout.other for bout in bouts if bout.death and bout.death[1] == bout.other]
    return replace(
        max(bouts, key=lambda bout: bout.kite_ticks),
        other=killers[0] if killers else bouts[0].other,
        start=min(bout.start for bout in bouts),
        end=max(bout.end for bout in bouts),
        dealt=sum(bout.dealt for bout in bouts),
        taken=sum(bout.taken for bout in bouts),
        helpers=len(bouts) - 1,
    )


def _count_kiting(bout: Bout, event: KitePhase) -> None:
    bout.kiter = event.actor
    if event.phase == "start":
        bout.kiting_since = event.tick
    elif event.phase == "exhausted":
        bout.exhaustions += 1
        _stop_kiting(bout, event.tick + 1)  # it still backed away on this tick
    else:
        _stop_kiting(bout, event.tick)


def _stop_kiting(bout: Bout, tick: int) -> None:
    if bout.kiting_since is not None:
        bout.kite_ticks += tick - bout.kiting_since
        bout.kiting_since = None
