"""One choice, branch by branch: the inputs, the roll, and the candidates that were weighed."""

from __future__ import annotations

from typing import ClassVar

from rich.cells import cell_len
from textual.binding import BindingType

from mmos_tui.debug import why
from mmos_tui.debug.source import Capability
from mmos_tui.game.view import ActorView
from mmos_tui.model.events import Death, IntentEnd, in_common_form
from mmos_tui.model.evidence import Check
from mmos_tui.model.words import value_words
from mmos_tui.query.branch_counts import BranchCount
from mmos_tui.query.choices import Choice, hook_choices, latest_choice
from mmos_tui.query.gradual import GradualReader
from mmos_tui.query.ladder import Rung
from mmos_tui.query.recent import Recent
from mmos_tui.query.samples import Samples
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, flow, heading, ink, spread, width_of, wrap
from mmos_tui.ui.keys import bind
from mmos_tui.ui.layout import Room
from mmos_tui.ui.panel import MOVES, Framed, pointed_at
from mmos_tui.ui.panels.actors import health_style, health_words
from mmos_tui.ui.panels.evidence import (
    OUTCOME_STYLES,
    candidate_lines,
    death_lines,
    figure_lines,
    outcome_words,
    value_lines,
)
from mmos_tui.ui.panels.trace import count_cells, count_words, ladder_rows
from mmos_tui.ui.scene import Inspected, Scene
from mmos_tui.ui.theme import DIM, FAINT, STRONG

_OUTCOME_TICKS = 2000  # how far back it looks for the end of an intent
_LEAST_DETAIL_ROWS = 5  # for which the list of branches gives way
_WIDTH_FOR_COUNTS = 48  # in less, the reasons need the room, and only the heading has a count


class Inspector(Framed):
    """Shows the stored evidence for the selected actor's latest decision or plan."""

    TAB = "Inspector"
    ABOUT = (
        "The selected actor's latest choice. Its branches are listed as they were tried, and ✓ "
        "marks the one that won. Below is the evidence of the branch under the cursor, and the "
        "map lights up the candidates that it weighed. A count such as 3/12 says that the branch "
        "has won 3 of this actor's 12 tries so far. For a mob, only changes of plan count."
    )
    HINTS = ("why_not", "scroll_detail(3)")
    BINDINGS: ClassVar[list[BindingType]] = [
        *MOVES[:2],
        bind("pageup,left,h", "scroll_detail(-3)", "Scroll back", "←"),
        bind("pagedown,right,l", "scroll_detail(3)", "Scroll, to more evidence", "→"),
        bind("enter", "why_not", "Why not this branch?"),
    ]

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, id="inspector")
        self._choice: Choice | None = None
        self._rungs: list[Rung] = []
        self._hook: Choice | None = None  # the aggro hook that began a fight on the same tick
        self._index = self._detail_top = 0
        self._list_y = self._list_top = 0  # where the list starts, and its first row in view
        self._ends = Recent(("intent_end", "death"), _OUTCOME_TICKS)
        self._seen = Samples[ActorView]()

    @property
    def readers(self) -> list[GradualReader]:
        return [self.scene.counts] if self.scene.counts else []

    @property
    def branch(self) -> str:
        return self._rungs[self._index].branch if self._rungs else ""

    @property
    def _check(self) -> Check | None:
        return self._rungs[self._index].check if self._rungs else None

    def wanted_rows(self, room: Room) -> int:
        return 1 if room.is_inspecting else 0

    def fills(self, room: Room) -> bool:
        return True

    def follow_playhead(self, is_behind_a_sheet: bool = False) -> None:
        """Called before the map is drawn, which lights up what this shows."""
        me = self.head.view if self.display or is_behind_a_sheet else None
        choice = latest_choice(self.head.timeline, me) if me else None
        if choice != self._choice:
            self._choice, self._detail_top = choice, 0
            self._list_branches(choice)
        self.scene.inspected = choice and Inspected(choice, self._check, self._seen_at(choice))

    def lines(self, width: int, height: int) -> list[Line]:
        self.follow_playhead()
        me, choice = self.head.view, self._choice
        if choice is None or me is None:
            self.label("Inspector")
            return wrap(_nothing_words(me), width, DIM)
        before, after = self._views_around(choice)
        blank: list[Line] = [[]] if height > 20 else []
        lines = self._summary(choice, (before if me.decides_first else after) or me, width) + blank
        self._list_y = len(lines)
        detail = self._detail(choice, width) + _memory(before, after, width)
        detail += self._death(choice, width)
        kept_for_detail = 1 + len(blank) + min(len(detail), _LEAST_DETAIL_ROWS)
        counts = self.scene.branch_counts(choice, self._rungs) if self._rungs else []
        lines += self._list(counts, width, height - len(lines) - kept_for_detail)
        note = count_words(counts[self._index]) if counts else ""
        if any(map(width_of, detail)):
            fitting = (
                n
                for n in (note, note.removesuffix(" so far"))
                if cell_len(self.branch + n) + 3 < width
            )
            lines += [*blank, heading(self.branch or "reason", width, next(fitting, ""))]
        elif note:
            lines += [*blank, [ink(f"{self.branch}: {note}", DIM)]]
        room = height - len(lines)
        self._detail_top = max(0, min(self._detail_top, len(detail) - room))
        below = len(detail) - self._detail_top - room
        title = f"{me.who} at {self.head.game.times.format(choice.tick)}"
        self.label(title, f"→ {below} more" if below > 0 else "")
        return lines + detail[self._detail_top :]

    def action_move(self, steps: int) -> None:
        self._index = max(0, min(self._index + steps, len(self._rungs) - 1))
        self._detail_top = 0

    def action_scroll_detail(self, lines: int) -> None:
        self._detail_top = max(0, self._detail_top + lines)

    def action_why_not(self) -> None:
        if self.branch:
            self.scene.run_command(f"why-not {self.branch}")

    def clicked(self, x: int, y: int) -> None:
        index = self._list_top + y - self._list_y
        if y >= self._list_y and index < len(self._rungs):
            self.action_move(index - self._index)

    def _list_branches(self, choice: Choice | None) -> None:
        self._rungs = why.stored_ladder(self.session, choice) if choice else []
        won = (index for index, rung in enumerate(self._rungs) if rung.verdict == "won")
        self._index, self._hook = next(won, 0), None
        if choice and not choice.decision:
            timeline, tick = self.head.timeline, choice.tick
            self._hook = next(hook_choices(timeline, choice.actor, tick, tick), None)

    def _seen_at(self, choice: Choice) -> int:
        """An adventurer decides from the frame before. A mob plans after the others have moved."""
        me = self.head.view
        return choice.tick - 1 if me and me.decides_first else choice.tick

    def _views_around(self, choice: Choice) -> list[ActorView | None]:
        """The chooser just before its choice and just after."""
        game, actor, ticks = self.head.game, choice.actor, [choice.tick - 1, choice.tick]
        return self._seen.read(self.head.timeline, actor, ticks, lambda f: game.view(f, actor))

    def _summary(self, choice: Choice, me: ActorView, width: int) -> list[Line]:
        lines = wrap(choice.aim, width, STRONG, [ink("→ ", FAINT)])
        if choice.trace and choice.own_reason:
            lines += wrap(choice.own_reason, width, DIM, [ink("  ")])
        if choice.decision and choice.decision.interrupted:
            words = f"interrupts {choice.decision.interrupted}"
            lines += wrap(words, width, theme.VIOLET, [ink("  ")])
        if self._hook:
            words = f"{self._hook.branch} won, and began this fight: {self._hook.reason}"
            lines += wrap(words, width, theme.VIOLET, [ink("  ")])
        health: Line = []
        if me.health:
            health = [ink("had ", DIM), ink(health_words(me), health_style(me.health_share))]
            health.append(ink(" health" if me.level is None else f" health, level {me.level}", DIM))
        end = next((e for e in self._later_events(choice) if type(e) is IntentEnd), None)
        now = self.head.view
        outcome = [ink("running", theme.GOLD)] if now and now.goals else []
        if health or outcome or end:
            lines.append(
                spread([ink("  "), *health], outcome_words(end) if end else outcome, width)
            )
        if end and end.reason:
            lines += wrap(end.reason, width, OUTCOME_STYLES[end.outcome], [ink("  ")])
        return lines

    def _list(self, counts: list[BranchCount], width: int, room: int) -> list[Line]:
        """The branches, scrolled to keep the cursor in view."""
        cells = count_cells(counts) if width >= _WIDTH_FOR_COUNTS else []
        rows = ladder_rows(self._rungs, width - 1 - (cells[0].cell_length + 1 if cells else 0))
        if cells:
            rows = [spread(row, [cell], width - 1) for row, cell in zip(rows, cells, strict=True)]
        room = max(3, room)
        top = min(self._list_top, self._index, len(rows) - room)
        self._list_top = top = max(0, top, self._index - room + 1)
        shown = enumerate(rows[top : top + room], top)
        return [pointed_at(row, width, index == self._index) for index, row in shown]

    def _detail(self, choice: Choice, width: int) -> list[Line]:
        if (check := self._check) is None:
            return wrap(choice.reason or "The game sent no trace with this decision.", width, DIM)
        if self._rungs[self._index].verdict == "unreached" and not check.reason:
            words = f"It was {why.unreached_words(self._rungs, self._index)}."
            if self.session.source.can(Capability.RERUN):
                words += " Press enter to ask whether it would have applied."
            return wrap(words, width, DIM) + figure_lines(check, width)
        reason = check.reason or (choice.reason if check.taken else "") or check.status or ""
        lines = wrap(reason, width)
        for found in check.candidates:
            lines += candidate_lines(found, width)
        return lines + figure_lines(check, width)

    def _later_events(self, choice: Choice) -> list[IntentEnd | Death]:
        if (decision := choice.decision) is None:
            return []
        events = self._ends.up_to(self.head.timeline, decision.actor, self.head.tick)
        return [
            event
            for event in events
            if isinstance(event, IntentEnd | Death) and event.actor == decision.actor
            if (event.tick, event.seq) > (decision.tick, decision.seq)
        ]

    def _death(self, choice: Choice, width: int) -> list[Line]:
        death = next(
            (e for e in map(in_common_form, self._later_events(choice)) if type(e) is Death), None
        )
        if death is None:
            return []
        title = heading(f"death at {self.head.game.times.format(death.tick)}", width)
        return [[], title, *death_lines(self.head.game, self.head.timeline, death, width)]


def _nothing_words(me: ActorView | None) -> str:
    if me is None:
        return "Select an actor to inspect its choices."
    if not me.is_principal:
        return f"{me.idle_words} n goes to its next plan.".strip()
    when = "has not decided yet" if me.decided_at is None else "last decided before what is kept"
    return f"{me.name} {when}. n goes to its next decision."


def _memory(before: ActorView | None, after: ActorView | None, width: int) -> list[Line]:
    """What the actor remembered when it chose, and any value that had changed by the tick's end."""
    old, new = _memory_of(before), _memory_of(after)
    if not (old or new):
        return []
    if before is None:
        return [[], heading("memory afterwards", width), *value_lines(new, width)]
    items = []
    for key in old | new:
        was, now = (value_words(side[key]) if key in side else "unset" for side in (old, new))
        change = [ink(f" → {now}", theme.GOLD)] if old.get(key, ...) != new.get(key, ...) else []
        items.append([ink(f"{key} ", DIM), ink(was), *change])
    title = heading("memory", width, "before" if old == new else "before → after")
    return [[], title, *flow(items, width)]


def _memory_of(me: ActorView | None) -> dict[str, object]:
    memory = me.fields["memory"].get(me) if me and "memory" in me.fields else None
    return memory if isinstance(memory, dict) else {}
