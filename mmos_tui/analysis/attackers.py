"""How many enemies were attacking an actor when it died."""

from mmos_tui.model.ticks import TimeScale

RECENT_SECONDS = 5


class Attackers:
    """Remembers who has hit each actor lately."""

    def __init__(self, times: TimeScale) -> None:
        self._recent_ticks = times.ticks(RECENT_SECONDS)
        self._blows: dict[int, dict[int, int]] = {}  # by target, each attacker's latest tick

    def note_hit(self, tick: int, attacker: int, target: int) -> None:
        blows = self._blows.get(target)
        if blows is None:
            self._blows[target] = {attacker: tick}
        else:
            blows[attacker] = tick

    def count_at_death(self, tick: int, victim: int) -> int:
        blows = self._blows.pop(victim, {})
        return sum(1 for latest in blows.values() if tick - latest <= self._recent_ticks)

    def forget_before(self, tick: int) -> None:
        """Call this now and then, so that memory does not grow with the run."""
        oldest = tick - self._recent_ticks
        self._blows = {
            target: recent
            for target, blows in self._blows.items()
            if (recent := {actor: at for actor, at in blows.items() if at >= oldest})
        }
