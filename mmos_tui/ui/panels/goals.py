"""The selected actor's goals: those it has finished, the running one, and those to come."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from rich.style import Style

from mmos_tui.debug import why
from mmos_tui.game.view import ActorView, GoalView
from mmos_tui.model.events import AnyEvent, Decision, GoalDone, IntentEnd
from mmos_tui.model.frame import Frame
from mmos_tui.model.words import duration
from mmos_tui.query.choices import Choice, latest_choice
from mmos_tui.query.recent import Recent
from mmos_tui.query.samples import Samples
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, column, heading, ink, meter, spread, wrap
from mmos_tui.ui.layout import Room
from mmos_tui.ui.panel import TextPanel
from mmos_tui.ui.panels.evidence import OUTCOME_STYLES, TICK
from mmos_tui.ui.panels.trace import ladder_rows
from mmos_tui.ui.scene import Scene
from mmos_tui.ui.theme import DIM, FAINT, KEY, STRONG, TEXT

_MEMORY_TICKS, _DECISION_MEMORY_TICKS = 1200, 100
_MOST_EARLIER = 30


class GoalsPanel(TextPanel):
    """The goal stack. For an actor that has none, such as a mob, the branches of its plan."""

    TAB = "Goals"
    ABOUT = (
        "What the selected actor means to do, as a list of goals. Finished ones are ticked, and ▶ "
        "is the running one, with its time against its timeout. For an actor with no goals, such "
        "as a mob, it shows the branches that were tried for its latest choice."
    )

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, id="goals")
        # Each new selection reads these again, and decisions are slow to read for their traces.
        if self.head.game.ends_intents:
            self._events = Recent(("goal_done", "intent_end"), _MEMORY_TICKS)
        else:
            self._events = Recent(("decision",), _DECISION_MEMORY_TICKS)
        self._finished = Samples[GoalView]()

    def wanted_rows(self, room: Room) -> int:
        if room.is_inspecting:
            return room.pick({0: 0, 49: 7})
        return room.pick({0: 4, 21: 5, 25: 6, 41: 7, 49: 9})

    def fills(self, room: Room) -> bool:
        """Another game's stacks and trees can be of any height."""
        return self.head.game.has_open_names and not room.is_inspecting

    def content(self, width: int, height: int) -> tuple[str, list[Line]]:
        head, me = self.head, self.head.view
        foe = head.opponent_view if me and me.target_id else None
        is_another = me and foe and foe.id != me.target_id and foe.target_id == me.id
        self.footnote = f"{foe.who} is after it" if foe and is_another else ""
        if me is None:
            return "Goals", []
        events = [
            e for e in self._events.up_to(head.timeline, me.id, head.tick) if e.actor == me.id
        ]
        has_ends = head.game.ends_intents
        # Between two intents, an adventurer's last trace would only flicker past.
        shows_trace = not me.goals and not (has_ends and me.idle_words)
        choice = latest_choice(head.timeline, me) if shows_trace else None
        if goals := me.goals:
            state = width, height, me.decided_at, len(goals), goals[0].kind
            finished = self._finished_goals(me, events)
            lines = [*self.held(state, lambda: self._stack(goals, finished, width, height))]
            # A name such as visitSettlement is for expressions, and not for reading.
            doing = me.activity if me.activity.islower() else me.activity_words
            title = f"Goals · {doing}" if doing else "Goals"
        elif choice and choice.trace:
            title, lines = self._ladder(choice, width, height)
        elif choice and choice.decision:
            title, lines = "Goals", [[ink("▶ ", KEY), ink(choice.name, STRONG)]]
        else:
            title = "Goals" if me.is_principal else "Plan"
            lines = wrap(me.idle_words or "It has no goals.", width, DIM)
        room = height - len(lines)
        earlier = (self._ended_intents if has_ends else self._earlier_intents)(events, width)
        if room < 2 or not earlier:
            return title, lines
        lines += [[]] if room > len(earlier) + 1 else []
        return title, [*lines, heading("before", width, style=FAINT), *earlier[::-1]][:height]

    def _ladder(self, choice: Choice, width: int, height: int) -> tuple[str, list[Line]]:
        rows = ladder_rows(why.stored_ladder(self.session, choice), width)
        if choice.decision:
            return f"Decision · {choice.name}", rows
        # The winner is the last that was tried, and must stay in view.
        return f"Plan · {choice.name}", rows[max(0, len(choice.trace) - height) :][:height]

    def _finished_goals(self, me: ActorView, events: Sequence[AnyEvent]) -> list[GoalView]:
        """Each as it was on its last tick, since only the frames hold a goal's label and time."""
        game, since = self.head.game, me.decided_at or 0
        ticks = [e.tick - 1 for e in events if type(e) is GoalDone and e.tick > since]

        def running_goal(frame: Frame) -> GoalView | None:
            view = game.view(frame, me.id)
            return next(iter(view.goals), None) if view else None

        goals = self._finished.read(self.head.timeline, me.id, ticks, running_goal)
        return [goal for goal in goals if goal]

    def _stack(
        self, goals: Sequence[GoalView], finished: list[GoalView], width: int, height: int
    ) -> list[Line]:
        times, inner = self.head.game.times, 0
        while inner + 1 < len(goals) and goals[inner + 1].depth > inner:
            inner += 1
        top, *rest = goals[inner:]
        kinds = min(width // 2, max(len(g.kind) + 2 * g.depth for g in (*finished, *goals)) + 2)

        def row(mark: Line, goal: GoalView, styles: tuple[Style, Style], time: Line) -> Line:
            indent = min(2 * goal.depth, width // 4)
            mark, room = [ink(" " * indent), *mark], kinds - indent
            kind = column(goal.kind, room, styles[0]) if goal.label else ink(goal.kind, styles[0])
            target = f" #{goal.target}" if goal.target and width > 32 else ""
            return spread([*mark, kind, ink(goal.label, styles[1]), ink(target, DIM)], time, width)

        def limit(goal: GoalView) -> str:
            return duration(times, times.ticks(goal.timeout), True) if goal.timeout else ""

        lines = []
        for goal in finished[max(0, len(finished) + min(len(goals), 2) - height) :]:
            took = duration(times, times.ticks(goal.elapsed or 0) + 1)
            lines.append(row([TICK], goal, (DIM, DIM), [ink(took, DIM)]))
        for goal in goals[max(0, inner + 1 - height) : inner]:
            lines.append(row([ink("▾ ", DIM)], goal, (TEXT, DIM), [ink(limit(goal), FAINT)]))
        share = (top.elapsed or 0) / top.timeout if top.timeout else 0.0
        style = theme.RED if share > 0.8 else theme.GOLD if share > 0.6 else theme.GREEN
        spent = "" if top.elapsed is None else duration(times, times.ticks(top.elapsed))
        if self.is_paced:
            spent = re.sub(r"\.\d", "", spent)  # its tenths would stand still
        time = [ink(spent, style)]
        if top.timeout:
            time = [ink(spent.rstrip(" st") or "0", style), ink(f"/{limit(top)}", DIM)]
        lines.append(row([ink("▶ ", KEY)], top, (STRONG, TEXT), time))
        if top.timeout and len(lines) + len(rest) < height:
            lines.append([ink("  "), *meter(share, width - 2, style)])
        waiting = [ink("○ ", FAINT)]
        return lines + [row(waiting, g, (DIM, DIM), [ink(limit(g), FAINT)]) for g in rest]

    def _earlier_intents(self, events: Sequence[AnyEvent], width: int) -> list[Line]:
        """A feed does not say how an intent ended, so each lasts until a different one begins."""
        times, decisions = self.head.game.times, (e for e in events if type(e) is Decision)
        starts = [next(run) for _, run in groupby(decisions, lambda decision: decision.intent)]
        lines = []
        for start, end in list(pairwise(starts))[-_MOST_EARLIER:]:
            what = [ink(f"{times.format(start.tick)} ", FAINT), ink(start.intent, DIM)]
            lines.append(spread(what, [ink(duration(times, end.tick - start.tick), FAINT)], width))
        return lines

    def _ended_intents(self, events: Sequence[AnyEvent], width: int) -> list[Line]:
        lines, words = [], self.head.game.activity_words
        for end in [event for event in events if type(event) is IntentEnd][-_MOST_EARLIER:]:
            mark = ink("✓ " if end.outcome == "done" else "✗ ", OUTCOME_STYLES[end.outcome])
            target = self._events.names.get(end.target or 0, "")
            what = f"{end.intent} {target}" if target else words.get(end.intent, end.intent)
            lines.append(
                spread([mark, ink(what, DIM)], [ink(f"{end.seconds:.1f} s", FAINT)], width)
            )
        return lines
