"""The selected adventurer's intent and goal stack, or the rows of a mob's planner."""

from mmos_tui.debug.describe import number
from mmos_tui.model.entities import Adventurer, Goal, Mob
from mmos_tui.model.ticks import to_seconds
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, column, ink, meter, spread, wrap
from mmos_tui.ui.panel import TextPanel
from mmos_tui.ui.theme import DIM, FAINT, KEY, STRONG, TEXT
from mmos_tui.world.spec import MobSpec

_MOB_STATES = {
    "calm": "Calm: it strolls near its home, and plans only in a fight.",
    "returning": "It is walking home, and cannot be hit on the way.",
    "dead": "Dead.",
}


class GoalsPanel(TextPanel):
    TAB = "Goals"

    def content(self, width: int, height: int) -> tuple[str, list[Line]]:
        actor = self.head.actor
        if actor is None:
            return "Goals", []
        if isinstance(actor, Mob):
            if actor.state != "fighting":
                return "Plan", wrap(_MOB_STATES[actor.state], width, DIM)
            target = self.head.frame.actor(actor.target)
            rows = planner_rows(actor, self.head.world.spec.mobs[actor.species], width)
            skipped = 0 if height >= len(rows) or actor.plan != "close_in" else len(rows) - height
            return f"Plan · against {target.name if target else ''} #{actor.target}", rows[skipped:]
        if not actor.goals:
            return "Goals · none", wrap(_waiting(actor, self.head.tick), width, DIM)
        return f"Goals · {actor.intent}", self._stack(actor.goals, width, height)

    def _stack(self, goals: tuple[Goal, ...], width: int, height: int) -> list[Line]:
        top, *rest = goals
        elapsed = self.head.tick - (top.started or self.head.tick)
        share = elapsed / max(1, top.timeout_ticks)
        style = theme.RED if share > 0.8 else theme.GOLD if share > 0.6 else theme.GREEN
        time = [ink(f"{to_seconds(elapsed):.1f}", style), ink(f"/{_timeout(top)}", DIM)]
        lines = [spread([ink("▶ ", KEY), column(top.kind, 9, STRONG), *_aim(top)], time, width)]
        if height > len(goals):
            lines.append([ink("  "), *meter(share, width - 2, style)])
        for goal in rest:
            waiting = [ink("  "), column(goal.kind, 9, DIM), *_aim(goal, is_running=False)]
            lines.append(spread(waiting, [ink(_timeout(goal), FAINT)], width))
        return lines


def planner_rows(mob: Mob, species: MobSpec, width: int) -> list[Line]:
    """The first row that fits is the plan."""
    rows = {
        "back_away": f"inside comfort {number(species.comfort)}, with budget",
        "attack": f"within reach {number(species.reach)}",
        "hold": "the budget is spent",
        "close_in": "otherwise",
    }
    lines, is_past = [], False
    for plan, when in rows.items():
        if plan == mob.plan:
            lines.append([ink("▶ ", KEY), column(plan, 10, STRONG), ink(when)])
            is_past = True
        elif mob.kite or plan in ("attack", "close_in"):
            mark = ink("  ") if is_past else ink("✗ ", FAINT)
            lines.append([mark, column(plan, 10, DIM), ink(when, FAINT)])
    return lines


def _aim(goal: Goal, is_running: bool = True) -> Line:
    name = ink(goal.label, TEXT if is_running else DIM)
    return [name, ink(f" #{goal.target}", DIM)] if goal.target and goal.to is None else [name]


def _timeout(goal: Goal) -> str:
    return f"{to_seconds(goal.timeout_ticks):.0f} s" if goal.timeout_ticks else ""


def _waiting(me: Adventurer, tick: int) -> str:
    left = to_seconds(max(0, me.until - tick))
    if me.state == "dead":
        return f"Dead. Wakes in {left:.1f} s."
    if me.state == "offline":
        return f"Logged out. Back in {left:.0f} s."
    if me.state == "joining":
        return f"Logs in after {max(left, 0.1):.1f} s."
    cooldown = me.cooldown.at(tick)
    return f"The brain runs {f'in {cooldown:.1f} s' if cooldown else 'on the next tick'}."
