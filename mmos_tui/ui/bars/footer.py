"""The bottom line: the command line, a message, a search's progress, or else hints at keys."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from textual import events
from textual.widget import Widget

from mmos_tui.debug.status import Notice, Task
from mmos_tui.ui import theme
from mmos_tui.ui.bars.prompt import Prompt
from mmos_tui.ui.ink import Line, ink, meter, spread, width_of, wrap
from mmos_tui.ui.panel import Lines
from mmos_tui.ui.scene import Scene
from mmos_tui.ui.theme import DIM, KEY, STRONG

_MOST_LINES = 6
_TONES = {
    "plain": (ink(" "), STRONG),
    "hit": (ink(" ● ", theme.RED), STRONG),
    "warning": (ink(" ! ", theme.ORANGE + theme.BOLD), theme.ORANGE),
    "error": (ink(" ✗ ", theme.RED + theme.BOLD), theme.PINK),
}


class Hint(NamedTuple):
    """An offer in the footer. A click on a key runs its action, and one on the word the first."""

    keys: dict[str, str]  # each key as it is written, with its action
    word: str
    owner: Widget  # the widget that has the actions

    @property
    def line(self) -> Line:
        return [ink(" ".join(self.keys), KEY), ink(f" {self.word} ", DIM), ink(" ")]

    @property
    def width(self) -> int:
        return len(" ".join(self.keys)) + len(self.word) + 3

    def action_at(self, x: int) -> str:
        for key, action in self.keys.items():
            if x <= len(key):
                return action
            x -= len(key) + 1
        return next(iter(self.keys.values()))


class Footer(Lines):
    """Shows one thing at a time. Only a long message takes more than one line."""

    BACKDROP = theme.ON_SHELF

    def __init__(self, scene: Scene, hints: Callable[[], tuple[list[Hint], list[Hint]]]) -> None:
        """`hints` gives those that are dropped as room runs out, and those that stay."""
        super().__init__(scene)
        self._hints = hints
        self._clickable: list[tuple[int, Hint]] = []  # each with the column at which it starts
        self.prompt: Prompt | None = None

    def rows_needed(self, width: int) -> int:
        notice = self.session.notice
        return len(_message(notice, width)) if notice and not self.prompt else 1

    def lines(self, width: int, height: int) -> list[Line]:
        self._clickable = []
        if self.prompt:
            return [self.prompt.line(width)]
        hints, lasting = self._hints()
        notice, task = self.session.notice, self.session.task
        if task and not (notice and notice.tone == "error"):
            cancel = lasting[0]._replace(keys={"esc": "escape"}, word="cancel")
            return [self._ended_with(self._progress(task), [cancel], width)]
        *lines, left = _message(notice, width) if notice else [[ink(" ")]]
        while (room := width - sum(hint.width for hint in lasting) + 1) <= width_of(
            left
        ) and lasting:
            lasting = lasting[1:]
        if notice:
            return [*lines, self._ended_with(left, lasting, width)]
        used = 1
        for hint in hints:
            if used + hint.width <= room:
                self._clickable.append((used, hint))
                left, used = left + hint.line, used + hint.width
        return [self._ended_with(left, lasting, width)]

    async def on_click(self, event: events.Click) -> None:
        for start, hint in self._clickable if event.y == self.size.height - 1 else ():
            if start <= event.x < start + hint.width:
                self.session.notice = None
                with self.session.reporting(pause=False):
                    await self.app.run_action(hint.action_at(event.x - start), hint.owner)
                return

    def _ended_with(self, line: Line, hints: list[Hint], width: int) -> Line:
        right = [segment for hint in hints for segment in hint.line][:-1]
        start = width - width_of(right)
        for hint in hints:
            self._clickable.append((start, hint))
            start += hint.width
        return spread(line, right, width)

    def _progress(self, task: Task) -> Line:
        reached, share = self.head.game.times.format(task.reached), task.share_done
        line = [ink(f" {task.label} ", STRONG), ink(f"{reached} ", theme.GOLD)]
        if share is None:
            return [*line, ink("running ahead" * (task.reached > task.end), DIM)]
        return [*line, *meter(share, 14, theme.GOLD), ink(f" {share:.0%}", DIM)]


def _message(notice: Notice, width: int) -> list[Line]:
    lead, style = _TONES[notice.tone]
    return wrap(" ".join(notice.text.splitlines()), width - 1, style, [lead])[:_MOST_LINES]
