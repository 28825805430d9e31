"""One decision, branch by branch: the inputs, the roll, and the candidates that were weighed."""

from __future__ import annotations

from typing import ClassVar

from textual.binding import BindingType

from mmos_tui.debug import why
from mmos_tui.debug.deaths import decision_of
from mmos_tui.debug.describe import aim_words
from mmos_tui.model.entities import Adventurer, Mob
from mmos_tui.model.events import Death, Decision, IntentEnd
from mmos_tui.model.evidence import Candidate, Check
from mmos_tui.model.ticks import format_time, to_ticks
from mmos_tui.query.recent import Recent
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, column, heading, ink, meter, spread, wrap
from mmos_tui.ui.keys import bind
from mmos_tui.ui.panel import MOVES, Framed, pointed_at
from mmos_tui.ui.panels.evidence import (
    OUTCOME_STYLES,
    branch_name,
    death_lines,
    outcome_words,
    value_lines,
)
from mmos_tui.ui.panels.goals import planner_rows
from mmos_tui.ui.scene import Scene
from mmos_tui.ui.theme import DIM, FAINT, STRONG, TEXT


class Inspector(Framed):
    TAB = "Inspector"
    HINTS = ("why_not",)
    BINDINGS: ClassVar[list[BindingType]] = [
        *MOVES[:2],
        bind("pageup,left,h", "scroll_detail(-3)", "Scroll the evidence up", "←"),
        bind("pagedown,right,l", "scroll_detail(3)", "Scroll the evidence down", "→"),
        bind("enter", "why_not", "Why not this branch?"),
    ]

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, id="inspector")
        self._decision: Decision | None = None
        self._names: list[str] = []
        self._index = self._detail_top = self._list_top = 0
        self._ends = Recent(("intent_end", "death"), to_ticks(200))
        self._answer: tuple[object, str] = None, ""

    @property
    def branch(self) -> str:
        return self._names[self._index] if self._decision else ""

    def follow_playhead(self) -> None:
        """Called before the map is drawn, which lights up what this shows."""
        me = self.head.actor if self.display else None
        decision = decision_of(self.head.timeline, me) if type(me) is Adventurer else None
        if decision != self._decision:
            self._decision, self._detail_top = decision, 0
            tried = [check.branch for check in decision.trace] if decision else []
            self._names = list(dict.fromkeys([*tried, *why.branch_names(self.session)]))
            self._index = len(tried) - 1
        self.scene.inspected = (decision, self._check()) if decision else None

    def lines(self, width: int, height: int) -> list[Line]:
        self.follow_playhead()
        me, decision = self.head.actor, self._decision
        if decision is None or me is None:
            self.label("Inspector")
            if type(me) is Mob and me.plan:
                rows = planner_rows(me, self.head.world.spec.mobs[me.species], width)
                return [*wrap(f"{me.name} #{me.id}: {me.reason}", width, STRONG), [], *rows]
            if type(me) is Adventurer:
                return wrap(
                    why.no_choice_words(self.session, self.head.view) if self.head.view else "",
                    width,
                    DIM,
                )
            return wrap("Select an adventurer, or a mob that is fighting.", width, DIM)
        lines = wrap(aim_words(decision), width, STRONG, [ink("→ ", FAINT)])
        lines += self._outcome(decision, width) + [[]] * (height > 20)
        self._list_top = len(lines)
        lines += [self._branch_row(index, width) for index in range(len(self._names))]
        lines += [*[[]] * (height > 20), heading(self.branch, width)]
        detail = self._detail(width) + self._memory(width) + self._death(decision, width)
        room = height - len(lines)
        self._detail_top = max(0, min(self._detail_top, len(detail) - room))
        below = len(detail) - self._detail_top - room
        title = f"{me.name} #{me.id} at {format_time(decision.tick)}"
        self.label(title, f"→ {below} more" if below > 0 else "")
        return lines + detail[self._detail_top :]

    def action_move(self, steps: int) -> None:
        self._index = max(0, min(self._index + steps, len(self._names) - 1))
        self._detail_top = 0

    def action_scroll_detail(self, lines: int) -> None:
        self._detail_top = max(0, self._detail_top + lines)

    def action_why_not(self) -> None:
        self.session.say(why.ask(self.session, self.branch).verdict)

    def clicked(self, x: int, y: int) -> None:
        if 0 <= y - self._list_top < len(self._names):
            self.action_move(y - self._list_top - self._index)

    def _check(self, index: int | None = None) -> Check | None:
        trace, index = (
            self._decision.trace if self._decision else (),
            self._index if index is None else index,
        )
        return trace[index] if 0 <= index < len(trace) else None

    def _branch_row(self, index: int, width: int) -> Line:
        check, name = self._check(index), self._names[index]
        named = branch_name(name, max(map(len, self._names)) + 1)
        if check is None:
            row = [ink("  "), ink(named.text, FAINT), ink("not reached", FAINT)]
        elif check.taken:
            row = [ink("✓ ", theme.GREEN + theme.BOLD), named, ink(check.reason)]
        else:
            row = [ink("✗ ", FAINT), ink(named.text, DIM), ink(check.reason, DIM)]
        return pointed_at(row, width, index == self._index)

    def _detail(self, width: int) -> list[Line]:
        check = self._check()
        if check is None:
            question = self.head.timeline, self._decision, self.branch
            if self._answer[0] != question:
                self._answer = question, why.ask(self.session, self.branch).verdict
            return wrap(self._answer[1], width)
        lines = wrap(check.reason, width)
        if check.roll is not None and check.chance is not None:
            passed = check.roll < check.chance
            style = theme.GREEN if passed else theme.RED
            verdict = ink(f"{check.roll:.3f} {'<' if passed else '≥'} {check.chance:.3f}", style)
            purpose = ink(f"{check.purpose} roll ", DIM)
            bar = meter(check.roll, width - len(purpose.text) - 14, style, mark=check.chance)
            lines.append(spread([purpose, *bar], [verdict], width))
        lines += value_lines(check.inputs or {}, width)
        return lines + [line for found in check.candidates for line in _candidate(found, width)]

    def _memory(self, width: int) -> list[Line]:
        me = self.head.actor
        if type(me) is not Adventurer or not me.memory:
            return []
        return [[], heading("memory", width), *value_lines(dict(me.memory), width)]

    def _later_events(self, decision: Decision) -> list[IntentEnd | Death]:
        events = self._ends.up_to(self.head.timeline, decision.actor, self.head.tick)
        return [
            event
            for event in events
            if isinstance(event, IntentEnd | Death) and event.actor == decision.actor
            if (event.tick, event.seq) > (decision.tick, decision.seq)
        ]

    def _outcome(self, decision: Decision, width: int) -> list[Line]:
        end = next((e for e in self._later_events(decision) if isinstance(e, IntentEnd)), None)
        if end is None:
            me = self.head.actor
            is_running = type(me) is Adventurer and me.intent
            return [[ink("  running", theme.GOLD)]] if is_running else []
        if not end.reason:
            return [[ink("  "), *outcome_words(end)]]
        return wrap(end.reason, width, OUTCOME_STYLES[end.outcome], [ink("  ")])

    def _death(self, decision: Decision, width: int) -> list[Line]:
        death = next((e for e in self._later_events(decision) if isinstance(e, Death)), None)
        if death is None:
            return []
        title = heading(f"death at {format_time(death.tick)}", width)
        return [[], title, *death_lines(self.head.timeline, death, width)]


def _candidate(found: Candidate, width: int) -> list[Line]:
    if found.chosen:
        mark, style = ink("✓ ", theme.GREEN + theme.BOLD), STRONG
    else:
        mark, style = (ink("✗ ", FAINT), DIM) if found.rejected else (ink("○ ", theme.BLUE), TEXT)
    name = [mark, ink(found.name, style), ink(f" #{found.id}" if found.id else "", DIM)]
    facts = [f"{found.distance:.1f} tiles"] if found.distance is not None else []
    facts += [f"weight {found.weight:g}"] if found.weight is not None else []
    facts += [found.rejected] if found.rejected else []
    words, used = ", ".join(facts), sum(len(part.text) for part in name)
    if used + len(words) < width:
        return [spread(name, [ink(words, DIM)], width)]
    return [name, *wrap(words, width, DIM, [column("", 4)])]
