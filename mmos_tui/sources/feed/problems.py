"""What was wrong with a feed. Each cause is named once, and its repeats are counted."""

from dataclasses import dataclass

from mmos_tui.model.text import printable
from mmos_tui.model.words import plural

_MOST_CAUSES = 50
_OTHER_CAUSES = "there are more kinds of bad line than mmos lists"


class BadLine(Exception):
    """A line, or a part of one, that cannot be used.

    Lines with the same `cause` count as repeats. `detail` is what only this line has to add.
    """

    def __init__(self, cause: str, detail: str = "") -> None:
        super().__init__(cause, detail)
        self.cause, self.detail = cause, detail


@dataclass(slots=True)
class Problem:
    """One cause, with the first and last lines that had it."""

    words: str
    first_line: int
    last_line: int
    line_count: int = 1

    def __str__(self) -> str:
        return f"Line {self.first_line}: {self.words}"

    @property
    def repeats(self) -> str:
        more = plural(self.line_count - 1, "more time")
        return f"The problem of line {self.first_line} came {more}, last on line {self.last_line}."


class Problems:
    """The problems of one feed, in the order in which they first came."""

    def __init__(self) -> None:
        self.by_cause: dict[str, Problem] = {}
        self.line_count = 0  # of the lines that had any problem
        self._last_line = 0

    def note(self, line: int, bad: BadLine) -> Problem | None:
        """Count a problem. Returns it if this is the first line with that cause."""
        if line != self._last_line:
            self.line_count, self._last_line = self.line_count + 1, line
        cause = bad.cause
        if cause not in self.by_cause and len(self.by_cause) >= _MOST_CAUSES:
            cause = _OTHER_CAUSES
        if known := self.by_cause.get(cause):
            if line != known.last_line:
                known.line_count, known.last_line = known.line_count + 1, line
            return None
        words = printable(f"{cause}. {bad.detail}".strip())
        self.by_cause[cause] = Problem(words, line, line)
        return self.by_cause[cause]

    def repeats(self) -> list[str]:
        """A sentence for each cause that came more than once."""
        return [problem.repeats for problem in self.by_cause.values() if problem.line_count > 1]
