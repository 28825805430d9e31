"""Where a followed log is begun afresh. The game may have started again, or only its log."""

from collections.abc import Callable

from mmos_tui.model.feed import as_number
from mmos_tui.sources.feed.lines import Message

_MOST_CHARACTERS = 2**24


class Seam:
    """Holds the first lines of the new log, until one of them gives a tick, which tells."""

    def __init__(self, cut_off: str, message_on: Callable[[str], Message]) -> None:
        self._message_on = message_on
        self.cut_off = cut_off  # the old log's last line, if it had no line break
        self.lines: list[str] = []
        self._first_tick: float | None = None
        self._wait_count = self._characters = 0

    def hold(self, lines: list[str]) -> None:
        for line in lines:
            if self.cut_off and not self.lines and self._message_on(self.cut_off + line):
                line, self.cut_off = self.cut_off + line, ""  # it was rotated in mid-line
            self.lines.append(line)
            self._characters += len(line) + 1
            if not self.has_told:
                message = self._message_on(line)
                self._wait_count += message.get("type") == "wait"
                self._first_tick = as_number(message.get("tick"))

    @property
    def has_told(self) -> bool:
        """Whether more lines would tell no more. A whole tick with no number tells as much."""
        has_tick = self._first_tick is not None or self._wait_count > 1
        return has_tick or self._characters > _MOST_CHARACTERS

    def continues(self, last_tick: int) -> bool:
        """Whether the game carries on from the last tick that it gave, which is -1 for none."""
        if self._first_tick is None:
            return last_tick >= 0 and self._wait_count <= 1
        return self._first_tick > 0 and self._first_tick >= last_tick >= 0
