"""One choice, branch by branch: the inputs, the roll, and the candidates that were weighed."""

from __future__ import annotations

from typing import ClassVar

from textual.binding import BindingType

from mmos_tui.debug import why
from mmos_tui.game.view import ActorView
from mmos_tui.model.events import Death, IntentEnd, in_common_form
from mmos_tui.model.evidence import Check
from mmos_tui.model.frame import Frame
from mmos_tui.query.choices import Choice, latest_choice
from mmos_tui.query.recent import Recent
from mmos_tui.query.samples import Samples
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, heading, ink, spread, width_of, wrap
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
from mmos_tui.ui.panels.trace import name_width, trace_rows, unreached, unreached_row
from mmos_tui.ui.scene import Inspected, Scene
from mmos_tui.ui.theme import DIM, FAINT, STRONG

_OUTCOME_TICKS = 2000  # how far back it looks for the end of an intent
_LEAST_DETAIL_ROWS = 5  # for which the list of branches gives way


class Inspector(Framed):
    """Shows the stored evidence for the selected actor's latest decision or plan."""

    TAB = "Inspector"
    ABOUT = (
        "The selected actor's latest choice. Its branches are listed as they were tried, and ✓ "
        "marks the one that won. Below is the evidence of the branch under the cursor, and the "
        "map lights up the candidates that it weighed."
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
        self._rows: list[tuple[str, Check | None]] = []  # a branch that was not reached has None
        self._index = self._detail_top = 0
        self._list_y = self._list_top = 0  # where the list starts, and its first row in view
        self._ends = Recent(("intent_end", "death"), _OUTCOME_TICKS)
        self._seen = Samples[dict[int, ActorView]]()

    @property
    def branch(self) -> str:
        return self._rows[self._index][0] if self._rows else ""

    @property
    def _check(self) -> Check | None:
        return self._rows[self._index][1] if self._rows else None

    def wanted_rows(self, room: Room) -> int:
        return 1 if room.is_inspecting else 0

    def fills(self, room: Room) -> bool:
        return True

    def follow_playhead(self) -> None:
        """Called before the map is drawn, which lights up what this shows."""
        me = self.head.view if self.display else None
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
        seen = self._actors_seen(choice)
        blank: list[Line] = [[]] if height > 20 else []
        lines = self._summary(choice, seen.get(me.id, me), width) + blank
        self._list_y = len(lines)
        detail = self._detail(choice, width) + _memory(me, width) + self._death(choice, width)
        kept_for_detail = 1 + len(blank) + min(len(detail), _LEAST_DETAIL_ROWS)
        lines += self._list(choice, width, height - len(lines) - kept_for_detail)
        if any(map(width_of, detail)):
            lines += [*blank, heading(self.branch or "reason", width)]
        room = height - len(lines)
        self._detail_top = max(0, min(self._detail_top, len(detail) - room))
        below = len(detail) - self._detail_top - room
        title = f"{me.who} at {self.head.game.times.format(choice.tick)}"
        self.label(title, f"→ {below} more" if below > 0 else "")
        return lines + detail[self._detail_top :]

    def action_move(self, steps: int) -> None:
        self._index = max(0, min(self._index + steps, len(self._rows) - 1))
        self._detail_top = 0

    def action_scroll_detail(self, lines: int) -> None:
        self._detail_top = max(0, self._detail_top + lines)

    def action_why_not(self) -> None:
        if self.branch:
            self.scene.run_command(f"why-not {self.branch}")

    def clicked(self, x: int, y: int) -> None:
        index = self._list_top + y - self._list_y
        if y >= self._list_y and index < len(self._rows):
            self.action_move(index - self._index)

    def _list_branches(self, choice: Choice | None) -> None:
        trace = choice.trace if choice else ()
        self._rows = [(check.branch, check) for check, _ in trace_rows(trace, 40)]
        winners = [index for index, (_, check) in enumerate(self._rows) if check and check.taken]
        self._index = winners[-1] if winners else 0
        if choice:
            later = unreached(choice, why.branch_names(self.session))
            self._rows += [(name, None) for name in later]

    def _seen_at(self, choice: Choice) -> int:
        """An adventurer decides from the frame before. A mob plans after the others have moved."""
        me = self.head.view
        return choice.tick - 1 if me and me.decides_first else choice.tick

    def _actors_seen(self, choice: Choice) -> dict[int, ActorView]:
        """The chooser and its candidates, as they were when it chose."""
        game, timeline = self.head.game, self.head.timeline
        ids = [choice.actor, *(c.id for check in choice.trace for c in check.candidates if c.id)]

        def views_in(frame: Frame) -> dict[int, ActorView]:
            return {view.id: view for actor in ids if (view := game.view(frame, actor))}

        return self._seen.read(timeline, tuple(ids), [self._seen_at(choice)], views_in)[0] or {}

    def _summary(self, choice: Choice, me: ActorView, width: int) -> list[Line]:
        lines = wrap(choice.aim, width, STRONG, [ink("→ ", FAINT)])
        if choice.trace and choice.own_reason:
            lines += wrap(choice.own_reason, width, DIM, [ink("  ")])
        if choice.decision and choice.decision.interrupted:
            words = f"interrupts {choice.decision.interrupted}"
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

    def _list(self, choice: Choice, width: int, room: int) -> list[Line]:
        """The branches, scrolled to keep the cursor in view."""
        names = name_width([name for name, _ in self._rows], width)
        rows = [line for _, line in trace_rows(choice.trace, width - 1, names)]
        rows += [unreached_row(name, names) for name, _ in self._rows[len(rows) :]]
        room = max(3, room)
        top = min(self._list_top, self._index, len(rows) - room)
        self._list_top = top = max(0, top, self._index - room + 1)
        shown = enumerate(rows[top : top + room], top)
        return [pointed_at(row, width, index == self._index) for index, row in shown]

    def _detail(self, choice: Choice, width: int) -> list[Line]:
        check = self._check
        if not self._rows:
            return wrap(choice.reason or "The game sent no trace with this decision.", width, DIM)
        if check is None:
            words = f"It was never tried, as {choice.branch} won first."
            return wrap(f"{words} Press enter to ask whether it would have applied.", width, DIM)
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


def _memory(me: ActorView, width: int) -> list[Line]:
    memory = me.fields["memory"].get(me) if "memory" in me.fields else None
    if not memory or not isinstance(memory, dict):
        return []
    return [[], heading("memory", width), *value_lines(memory, width)]
