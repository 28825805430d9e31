"""Questions about a stream that only its next lines can answer. The reader holds those back."""

from collections import Counter

from mmos_tui.model.feed import as_number
from mmos_tui.sources.feed.lines import Message
from mmos_tui.sources.feed.naming import Naming
from mmos_tui.sources.feed.shapes import as_key

_LINES_OF_ONE_ACTOR = 5


class Doubt(Exception):
    """Raised in place of reading a line."""

    def is_settled_by(self, message: Message, naming: Naming) -> bool:
        raise NotImplementedError


class ClockDoubt(Doubt):
    """Is `time` or `frame` the clock? It is not if a tick, a wait or a hello follows."""

    def __init__(self) -> None:
        self._lines: Counter[object] = Counter()

    def is_settled_by(self, message: Message, naming: Naming) -> bool:
        naming.see(message)
        key = as_key(naming.value_in(message, "id"))
        self._lines[key] += bool(message)
        return naming.has_clock or self._lines[key] >= _LINES_OF_ONE_ACTOR


class LowerTick(Doubt):
    """Is the line late, or has the game started again? It is late if the game then carries on."""

    def __init__(self, tick: int, before: int, first: int) -> None:
        self.is_late = False
        self._lowest: float = tick
        self._before, self._first = before, first

    def is_settled_by(self, message: Message, naming: Naming) -> bool:
        tick = as_number(naming.apply(message).get("tick"))
        if message.get("type") in ("wait", "hello"):
            return True
        if tick is None:
            return False
        self.is_late = carries_on(self._lowest, tick, self._before, self._first)
        has_risen, self._lowest = tick > self._lowest, min(self._lowest, tick)
        return has_risen


def carries_on(low: float, after: float, before: float, first: float) -> bool:
    """Whether ticks that go `before`, `low`, `after` are one episode. 0, 1, 0, 1 are two."""
    return after > before or (after == before and low > first)
