"""The bottom line: the command line, a message, a search's progress, or else hints at keys."""

from __future__ import annotations

from collections.abc import Callable

from mmos_tui.debug.status import Notice, Task
from mmos_tui.model.ticks import format_time
from mmos_tui.ui import theme
from mmos_tui.ui.bars.prompt import Prompt
from mmos_tui.ui.ink import Line, ink, meter, spread, width_of, wrap
from mmos_tui.ui.panel import Lines
from mmos_tui.ui.scene import Scene
from mmos_tui.ui.theme import DIM, KEY, STRONG

Hint = tuple[str, str]  # a key, and what it does

_MOST_LINES = 6
_TONES = {
    "plain": (ink(" "), STRONG),
    "hit": (ink(" ● ", theme.RED), STRONG),
    "warning": (ink(" ! ", theme.ORANGE + theme.BOLD), theme.ORANGE),
    "error": (ink(" ✗ ", theme.RED + theme.BOLD), theme.PINK),
}


class Footer(Lines):
    BACKDROP = theme.ON_SHELF

    def __init__(self, scene: Scene, hints: Callable[[], tuple[list[Hint], list[Hint]]]) -> None:
        """`hints` gives those that are dropped as room runs out, and those that stay."""
        super().__init__(scene)
        self._hints = hints
        self._height = 1
        self.prompt: Prompt | None = None

    def draw(self) -> None:
        height = len(self.lines(self.size.width or 80, _MOST_LINES))
        if height != self._height:
            self.styles.height = self._height = height
        super().draw()

    def lines(self, width: int, height: int) -> list[Line]:
        if self.prompt:
            return self.prompt.lines(width)[-height:]
        hints, lasting = self._hints()
        right = [segment for hint in lasting for segment in _hint(hint)][:-1]
        if (task := self.session.task) and not self.session.notice:
            return [_progress(task, width)]
        if notice := self.session.notice:
            lines = _message(notice, width)[:_MOST_LINES]
            if width_of(lines[-1]) + width_of(right) < width:
                lines[-1] = spread(lines[-1], right, width)
            return lines
        left = [ink(" ")]
        for hint in hints:
            if width_of(left) + width_of(_hint(hint)) + width_of(right) <= width:
                left += _hint(hint)
        return [[*left, ink(" " * (width - width_of(left) - width_of(right))), *right]]


def _hint(hint: Hint) -> Line:
    return [ink(hint[0], KEY), ink(f" {hint[1]} ", DIM), ink(" ")]


def _message(notice: Notice, width: int) -> list[Line]:
    lead, style = _TONES[notice.tone]
    return wrap(" ".join(notice.text.splitlines()), width - 1, style, [lead])


def _progress(task: Task, width: int) -> Line:
    line = [ink(f" {task.label} ", STRONG), ink(f"{format_time(task.reached)} ", DIM)]
    share = task.share_done
    line += [ink("simulating", DIM)] if share is None else meter(share, 14, theme.GOLD)
    return spread(line, _hint(("esc", "cancel")), width)
