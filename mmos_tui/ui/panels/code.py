"""The Code view: a decision's source line by line, with the values beside the lines."""

from __future__ import annotations

from functools import lru_cache
from io import StringIO
from typing import ClassVar

from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from rich.syntax import ANSISyntaxTheme, Syntax
from textual.binding import BindingType

from mmos_tui.debug.stepper import Stepper, remarks_on
from mmos_tui.debug.stepping import stepper_for
from mmos_tui.model.code import CodeStep
from mmos_tui.model.errors import InputError
from mmos_tui.model.evidence import Check
from mmos_tui.model.text import printable_lines
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, fit, folded, ink, plain, width_of, wrap
from mmos_tui.ui.keys import bind
from mmos_tui.ui.panel import Framed
from mmos_tui.ui.panels.evidence import CROSS, TICK
from mmos_tui.ui.scene import Inspected, Scene
from mmos_tui.ui.theme import DIM, FAINT, KEY, ON_CURSOR, STRONG, TEXT

_SYNTAX = ANSISyntaxTheme(
    {
        ("Keyword",): theme.VIOLET,
        ("Operator", "Word"): theme.VIOLET,
        ("Keyword", "Constant"): theme.BLUE,
        ("Literal", "Number"): theme.BLUE,
        ("Literal", "String"): Style(color="#87af87"),
        ("Name", "Function"): STRONG,
        ("Name", "Decorator"): DIM,
        ("Comment",): DIM,
    }
)
_REMARKS = {
    "label": DIM,
    "value": theme.CYAN,
    "assigned": theme.GOLD,
    "result": theme.GOLD,
    "yes": theme.GREEN + theme.BOLD,
    "no": theme.ORANGE + theme.BOLD,
    "error": theme.RED + theme.BOLD,
}
_LEAST_REMARK_COLUMNS = 24
_ROWS_AFTER = 2  # that are kept in view below the present line


class CodePanel(Framed):
    """Follows the selected actor's latest decision while the clock is paused."""

    TAB = "Code"
    ABOUT = (
        "The code that made the selected actor's latest decision, from the first branch to the "
        "winner. ▶ is the present step. Beside each line that has run is what it read, and after → "
        "what came of it. A line marked » calls a helper that you can step into. :print EXPR sees "
        "the step's variables."
    )
    HINTS = ("move(1)", "into", "branch(1)", "edit")
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("down,j", "move(1)", "Line, the next", "↓"),
        bind("up,k", "move(-1)", "The previous line", "↑"),
        bind("right,l", "into", "Step in, to a helper", "→"),
        bind("left,h", "out", "Step out", "←"),
        bind("tab", "branch(1)", "Branch, the next"),
        bind("shift+tab", "branch(-1)", "The previous branch"),
        bind("home", "end(False)", "The first step"),
        bind("end", "end(True)", "The last step"),
        bind("e", "edit", "Edit, and decide again"),
    ]

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, id="code")
        self._problem = self._was = ""
        self._made_for: object = None
        self._top = 0
        self._step_on_row: list[CodeStep | None] = []

    def open(self, branch: str = "") -> None:
        """Raises InputError if there is no code to show."""
        self.session.stepper = stepper = stepper_for(self.session, branch)
        self._made_for, self._was, self._problem = self._moment, "", ""
        if branch and stepper.is_run and branch not in stepper.branches:
            self.session.say(
                f"{branch} did not run. :why-not {branch} says what it would have done."
            )

    @property
    def _moment(self) -> object:
        head, rerunning = self.head, self.session.source.rerunning
        loaded = rerunning and rerunning.loaded
        return head.timeline, head.tick, head.selected, loaded, self.session.fault

    def follow_playhead(self) -> None:
        """Called before the map is drawn, which lights up what the present line is about."""
        session, old = self.session, self.session.stepper
        if session.clock.running or session.task:
            return
        if self._moment != self._made_for:
            self._made_for, self._problem = self._moment, ""
            # An interrupt or a hook that no longer wins is found only by its name.
            is_here = old and old.choice[:2] == (self.head.selected, self.head.tick)
            try:
                session.stepper = new = stepper_for(
                    session, old.step.call.branch if old and is_here else ""
                )
            except InputError as error:
                session.stepper, self._problem = None, str(error)
                return
            is_same = old and old.choice[:2] == new.choice[:2]
            was = old.outcome if old and is_same else ""
            self._was = was if was != new.outcome else self._was if is_same else ""
            if old and is_same and not new.failure:
                new.to_the_like_of(old.step)
        if (stepper := session.stepper) and (me := self.head.view):
            about, choice = stepper.step.on_map, stepper.choice
            lit = Check("", False, "", candidates=(about,) if about else ())
            self.scene.inspected = Inspected(choice, lit, choice.tick - me.decides_first)

    def lines(self, width: int, height: int) -> list[Line]:
        stepper = self.session.stepper
        if stepper is None:
            self.label("Code")
            return wrap(self._problem, width, DIM)
        self.label(self._title(stepper), self._footnote(stepper))
        top = [self._branches(stepper, width)]
        top += wrap(stepper.note.strip(), width, theme.ORANGE) if stepper.note else []
        top += [[]] if height > 14 else []
        rows, room = _rows(stepper, width), max(1, height - len(top))
        own = [y for y, (step, _) in enumerate(rows) if step is stepper.step]
        least = min(own[-1] + 1 + _ROWS_AFTER, len(rows)) - room
        self._top = max(0, min(max(self._top, least), own[0] - (room > 4), len(rows) - room))
        shown = rows[self._top : self._top + room]
        self._step_on_row = [*(None for _ in top), *(step for step, _ in shown)]
        return top + [line for _, line in shown]

    def action_move(self, steps: int) -> None:
        for _ in range(abs(steps)):
            self._stepper.by_line(1 if steps > 0 else -1)

    def action_into(self) -> None:
        self._stepper.into()

    def action_out(self) -> None:
        self._stepper.out()

    def action_branch(self, way: int) -> None:
        self._stepper.by_branch(way)

    def action_end(self, is_last: bool) -> None:
        self._stepper.index = len(self._stepper.steps) - 1 if is_last else 0

    def action_edit(self) -> None:
        self.scene.run_command("edit")

    def clicked(self, x: int, y: int) -> None:
        if y < len(self._step_on_row) and (step := self._step_on_row[y]):
            self._stepper.index = self._stepper.steps.index(step)

    @property
    def _stepper(self) -> Stepper:
        if self.session.stepper is None:
            raise InputError(self._problem)
        return self.session.stepper

    def _title(self, stepper: Stepper) -> str:
        call, choice = stepper.step.call, stepper.choice
        me = self.head.game.view(self.head.frame, choice.actor)
        parts = [
            f"{me.who if me else ''} at {self.head.game.times.format(choice.tick)}",
            call.source.name,
        ]
        parts += [f"step {stepper.index + 1} of {len(stepper.steps)}"] if stepper.is_run else []
        return " · ".join(parts)

    def _footnote(self, stepper: Stepper) -> str:
        now = stepper.outcome
        return f"was {self._was}, now {now}" if self._was else now

    def _branches(self, stepper: Stepper, width: int) -> Line:
        """The branches in the order of trial, scrolled to keep the present one in view."""
        call, made = stepper.step.call, stepper.made
        won = next((check.branch for check in made.trace if check.taken), None) if made else None
        items, here = [], stepper.branches.index(call.branch)
        for index, name in enumerate(stepper.branches):
            mark = TICK if name == won else CROSS if stepper.is_run else ink("")
            if stepper.failure and name == stepper.failure.call.branch:
                mark = ink("! ", _REMARKS["error"])
            inside = [ink(f" › {call.function}", STRONG)] if index == here and call.depth else []
            style = KEY + theme.UNDERLINE if index == here else TEXT if name == won else DIM
            items.append([mark, ink(name, style), *inside, ink("   ")])
        first = 0
        while first < here and sum(map(width_of, items[first : here + 1])) > width:
            first += 1
        lead = [ink("… ", FAINT)] if first else []
        return [*lead, *(part for item in items[first:] for part in item)][:-1]


def _rows(stepper: Stepper, width: int) -> list[tuple[CodeStep | None, Line]]:
    """The present function. Each row comes with the step that a click on it goes to."""
    now = stepper.step
    call, code = now.call, _highlighted(now.call.source.text)
    so_far = [now]  # without the earlier turns of a loop, whose values are out of date
    for earlier in reversed(call.steps[: call.steps.index(now)]):
        if earlier.lines.start < so_far[-1].lines.start:
            so_far.append(earlier)
    latest = {line: step for step in (*call.steps[::-1], *so_far) for line in step.lines}
    numbers = [number for number in call.lines if number <= len(code)]
    margin = len(str(call.lines.stop)) + 4
    widths = (width_of(code[number - 1]) for number in latest if number <= len(code))
    start = margin + 2 + max((w for w in widths if w <= width // 2 + 4), default=0)
    rows: list[tuple[CodeStep | None, Line]] = []
    for number in numbers:
        step, text = latest.get(number), code[number - 1]
        if step is None and number > call.steps[0].lines.start and stepper.is_run:
            text = [ink(plain(text), FAINT)]
        is_first = step is not None and number == step.lines.start
        mark = "▶" if step is now and is_first else " "
        into = "»" if step and is_first and step.has_calls else " "
        lead = [
            ink(mark, KEY),
            ink(f"{number:{margin - 3}}", DIM if step else FAINT),
            ink(f"{into} ", KEY),
        ]
        said = remarks_on(step) if step and step in so_far and number == step.lines[-1] else []
        remarks = [ink(words, _REMARKS[role]) for words, role in said]
        line = [*lead, *text]
        used = max(start, width_of(line) + 2)
        if step is not now:
            rows.append((step, _beside(line, remarks, used, width)))
            continue
        if used + width_of(remarks) <= width:
            own = [[*fit(line, used), *remarks]]
        else:  # nothing of the present step is cut off
            indent = margin + len(plain(text)) - len(plain(text).lstrip()) + 2
            own = folded(line, width, indent + 2)
            own += folded([ink(" " * indent), *remarks], width, indent) if remarks else []
        rows += [(step, list(Segment.apply_style(fit(row, width), ON_CURSOR))) for row in own]
    return rows


def _beside(line: Line, remarks: Line, start: int, width: int) -> Line:
    """If both do not fit, what came of the line outlasts what it read."""
    if not remarks:
        return line
    start = min(start, max(width - width_of(remarks), width_of(line) + 2))
    start = min(start, width - min(_LEAST_REMARK_COLUMNS, width_of(remarks)))
    room = width - start
    arrow = next((i for i, part in enumerate(remarks) if "→" in part.text), len(remarks))
    if width_of(remarks) > room > width_of(remarks[arrow:]) + 4:
        remarks = [*fit(remarks[:arrow], room - width_of(remarks[arrow:])), *remarks[arrow:]]
    elif width_of(remarks) > room:
        remarks = remarks[arrow:] or remarks
    return [*fit(line, start - 1), ink(" "), *remarks]


@lru_cache(8)
def _highlighted(source: str) -> list[Line]:
    """Rich would drop some control characters and keep others, so each is made a mark first."""
    text = Syntax("", "python", theme=_SYNTAX).highlight(printable_lines(source))
    console = Console(file=StringIO())
    return [
        [ink(part.text, TEXT + part.style) for part in line.render(console)]
        for line in text.split("\n", allow_blank=True)
    ]
