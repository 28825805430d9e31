"""The hits of the tick on which a session has stopped, visited one by one."""

from dataclasses import dataclass

from mmos_tui.debug.breakpoints import Breakpoints
from mmos_tui.debug.describe import event_sentence
from mmos_tui.model.words import value_words
from mmos_tui.query.search import Match


@dataclass
class Stop:
    """The hits of one tick, and which of them the user is looking at."""

    breakpoints: Breakpoints
    hits: list[Match]
    index: int

    @property
    def hit(self) -> Match:
        return self.hits[self.index]

    @property
    def words(self) -> str:
        hit = self.hit
        which = " and ".join(str(point.number) for point in self.breakpoints.behind(hit))
        if len(self.hits) > 1:
            which += f" ({self.index + 1} of {len(self.hits)} in this tick)"
        if hit.event:
            return f"Breakpoint {which}: {event_sentence(hit.event, hit.names or {})}"
        was, now = map(value_words, hit.change or ("", ""))
        return f"Watch {which}: {hit.tests[0].text} of #{hit.actor} went from {was} to {now}"

    def move(self, step: int) -> bool:
        """Go to the next or previous hit of a breakpoint that is still on, if there is one."""
        for index in range(self.index + step, len(self.hits) if step > 0 else -1, step):
            if self.breakpoints.behind(self.hits[index]):
                self.index = index
                return True
        return False
