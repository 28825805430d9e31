"""Help, built from the live bindings and commands."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import chain
from math import ceil
from typing import ClassVar

from textual.binding import Binding, BindingType

from mmos_tui.debug.commands.line import Command
from mmos_tui.debug.source import Capability
from mmos_tui.ui.glossary import DEBUGGER_WORDS, GAME_WORDS
from mmos_tui.ui.ink import Line, column, heading, ink, wrap
from mmos_tui.ui.keys import bind, key_name, own_keys
from mmos_tui.ui.panel import Framed, TextPanel
from mmos_tui.ui.scene import Scene
from mmos_tui.ui.sheets.base import Sheet
from mmos_tui.ui.sheets.legend import legend
from mmos_tui.ui.theme import DIM, GOLD, KEY, STRONG, TEXT, badge

# The actions whose keys are shown, and what to do with them.
_FOR_ANY_GAME = (
    (("toggle_clock", "step(1)", "step(-1)"), "Pause, then step a tick on and a tick back."),
    (("decision(False)", "inspect"), "Go to the next decision, and inspect its evidence."),
)
_FOR_A_SIMULATION = (
    (("prompt", "search(False)"), "Type break spent. Then c runs to a spent kite budget."),
    (("step(1)", "code"), "Step a tick on, and see the code that now stops that mob."),
    (("opponent", "prompt"), "Select the mob's opponent, and type why-not rest."),
)
_FOR_OTHERS = (
    (("lanes",), "List every actor, and select one."),
    (("prompt", "search(False)"), "Type break and a condition. Then c runs to its next match."),
    (("prompt",), "Type why-not and a branch's name, or pin and a value to keep in view."),
)
_KEY_WIDTH = 11


class HelpSheet(TextPanel, Sheet):
    """One long page in sections. Its first line lists them, and left and right move among them."""

    HINTS = ("section(1)",)
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("right,l", "section(1)", "Next section", "→"),
        bind("left,h", "section(-1)", "Previous section", "←"),
    ]

    def __init__(
        self,
        scene: Scene,
        groups: Mapping[str, Sequence[Binding]],
        commands: Sequence[Command],
        focused: Framed,
    ) -> None:
        super().__init__(scene)
        self._groups, self._offered, self._focused = groups, commands, focused
        self._starts: dict[str, int] = {}  # the first line of each section
        self._page: tuple[int, list[Line]] = 0, []  # the width, and the lines for it

    def lines(self, width: int, height: int) -> list[Line]:
        lines = super().lines(width, height - 1)
        here = list(self._starts)[self._section]
        names = [ink(f" {name} ", badge(GOLD) if name == here else DIM) for name in self._starts]
        return [names, *lines]

    def content(self, width: int, height: int) -> tuple[str, list[Line]]:
        if self._page[0] != width:
            sections = {
                "Start": [*self._things_to_try(width), *self._about_focused(width)],
                "Keys": self._keys(width),
                "Commands": self._commands(width),
                "Glossary": self._glossary(width),
            }
            if self.head.game.board(self.head.frame):
                sections["Legend"] = legend(self.head, width)
            lines: list[Line] = []
            for name, section in sections.items():
                self._starts[name] = len(lines)
                lines += [[], *section]
            self._page = width, lines
        lines = self._page[1]
        # The last section can then be scrolled to the top, like the others.
        spare = max(self._starts.values()) + height - len(lines) if len(lines) > height else 0
        return "Help", lines + [[]] * spare

    def action_section(self, step: int) -> None:
        starts = list(self._starts.values()) or [0]
        self._top = starts[(self._section + step) % len(starts)]

    def clicked(self, x: int, y: int) -> None:
        for name, start in self._starts.items() if y == 0 else ():
            if (x := x - len(name) - 2) < 0:
                self._top = start
                return

    @property
    def _section(self) -> int:
        return max(0, sum(start <= self._top for start in self._starts.values()) - 1)

    def _things_to_try(self, width: int) -> list[Line]:
        keys = {b.action: key_name(b) for group in self._groups.values() for b in group}
        more = _FOR_A_SIMULATION if self.session.source.can(Capability.RERUN) else _FOR_OTHERS
        lines = [heading("Five things to try", width)]
        for number, (actions, advice) in enumerate((*_FOR_ANY_GAME, *more), 1):
            lead = [ink(f"{number} ", DIM), column(" ".join(keys[a] for a in actions), 11, KEY)]
            lines += wrap(advice, width, TEXT, lead)
        return lines

    def _about_focused(self, width: int) -> list[Line]:
        panel = self._focused
        title = heading(f"This panel: {panel.TAB or 'Time bar'}", width, "tab goes to the next")
        about = wrap(panel.ABOUT, width)
        return [[], title, *about, *_key_table(own_keys(panel), width)]

    def _keys(self, width: int) -> list[Line]:
        tables = (
            [[], heading(title, width), *_key_table(group, width)]
            for title, group in self._groups.items()
        )
        return list(chain(*tables))[1:]

    def _commands(self, width: int) -> list[Line]:
        lines = [heading("Commands", width)]
        for command in self._offered:
            lead = [column(command.synopsis, max(30, len(command.synopsis) + 2), KEY)]
            lines += wrap(command.help, width, TEXT, lead) if width > 60 else [lead]
        return lines

    def _glossary(self, width: int) -> list[Line]:
        words = DEBUGGER_WORDS | (GAME_WORDS if self.head.game.world(self.head.frame) else {})
        lines = [heading("Glossary", width)]
        for word in sorted(words, key=str.casefold):
            lines += wrap(words[word], width, TEXT, [column(word, min(16, width // 2), STRONG)])
        return lines


def _key_table(bindings: Sequence[Binding], width: int) -> list[Line]:
    columns = max(1, width // 37)
    room, rows = width // columns - _KEY_WIDTH, ceil(len(bindings) / columns)
    cells = [(column(key_name(b), _KEY_WIDTH, KEY), column(b.description, room)) for b in bindings]
    return [list(chain(*cells[row::rows])) for row in range(rows)]
