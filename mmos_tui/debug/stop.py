"""The hits of the tick on which a session has stopped, visited one by one."""

from collections.abc import Collection
from dataclasses import dataclass

from mmos_tui.debug.breakpoints import Breakpoint, BreakpointHit
from mmos_tui.debug.describe import event_sentence
from mmos_tui.model.words import value_words


@dataclass
class Stop:
    """The hits of one tick, and which of them the user is looking at."""

    hits: list[BreakpointHit]
    index: int

    @property
    def hit(self) -> BreakpointHit:
        return self.hits[self.index]

    @property
    def words(self) -> str:
        hit = self.hit
        which = " and ".join(str(point.number) for point in hit.breakpoints)
        if len(self.hits) > 1:
            which += f" ({self.index + 1} of {len(self.hits)} in this tick)"
        if hit.event:
            return f"Breakpoint {which}: {event_sentence(hit.event, hit.names or {})}"
        was, now = map(value_words, hit.change or ("", ""))
        text = hit.breakpoints[0].test.text
        return f"Watch {which}: {text} of #{hit.actor} went from {was} to {now}"

    def move(self, step: int, enabled: Collection[Breakpoint]) -> bool:
        """Go to the next or previous hit of a breakpoint that is still on, if there is one."""
        for index in range(self.index + step, len(self.hits) if step > 0 else -1, step):
            if any(point in enabled for point in self.hits[index].breakpoints):
                self.index = index
                return True
        return False
