"""The kite budget, which bounds how long a mob may back away from its target."""

from dataclasses import dataclass, field
from typing import ClassVar


def _settled(seconds: float) -> float:
    # Without this, 25 steps of 0.1 s would leave a sliver of 2.5 s, and cost a 26th tick.
    return max(0.0, round(seconds, 9))


@dataclass(slots=True)
class KiteBudget:
    """One mob's budget, in seconds. A new one is unprimed, and fills on its first `tick`."""

    REFUND_RATE: ClassVar[float] = 0.5

    remaining: float = 0.0
    recovery_timer: float = 0.0
    exhausted: bool = False
    primed: bool = field(default=False, repr=False)

    def reset(self, budget_seconds: float) -> None:
        """Prime it for a new fight: full, with no hold."""
        self.remaining = max(0.0, budget_seconds)
        self.recovery_timer = 0.0
        self.exhausted = False
        self.primed = True

    def clear(self) -> None:
        """Zero it and leave it unprimed, as when new."""
        self.reset(0.0)
        self.primed = False

    def tick(
        self,
        kiting: bool,
        delta_time: float,
        budget_seconds: float,
        recovery_seconds: float,
        *,
        refund_rate: float = REFUND_RATE,
    ) -> None:
        """Account for one combat update. `kiting` is whether the mob did back away in it."""
        delta_time = max(0.0, delta_time)
        if budget_seconds <= 0:
            self.exhausted = False
            self.recovery_timer = 0.0
            return
        if not self.primed:
            self.reset(budget_seconds)
        if self.exhausted:
            self.recovery_timer = _settled(self.recovery_timer - delta_time)
            if not self.recovery_timer:
                self.reset(budget_seconds)
        elif kiting:
            self.remaining = _settled(self.remaining - delta_time)
            if not self.remaining:
                self.exhausted = True
                self.recovery_timer = max(0.0, recovery_seconds)
        else:
            self.remaining = min(
                budget_seconds, _settled(self.remaining + refund_rate * delta_time)
            )
