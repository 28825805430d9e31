"""Adventurers' decisions. Each depends only on the last frame, so it can be made again."""

from dataclasses import dataclass

from mmos_tui.model.entities import Adventurer
from mmos_tui.model.events import Decision
from mmos_tui.model.evidence import Check
from mmos_tui.sim.brain.brain import Brain
from mmos_tui.sim.brain.branch_list import Named, Trigger
from mmos_tui.sim.brain.calling import Caller
from mmos_tui.sim.brain.intents import Intent, idle
from mmos_tui.sim.brain.selection import select
from mmos_tui.sim.brain.turn import Turn
from mmos_tui.sim.goals.stack import commit, end_intent
from mmos_tui.sim.state import State


@dataclass(slots=True)
class PendingDecision:
    """A decision that has been made, and has not yet changed anything."""

    turn: Turn
    intent: Intent | None  # None if interrupts were tried, and none of them applied
    trace: tuple[Check, ...]
    is_interrupt: bool = False  # whether the winning branch is an interrupt


def is_free(me: Adventurer, tick: int) -> bool:
    """Whether it makes an ordinary decision on that tick."""
    return not me.goals and me.state == "online" and me.cooldown.end() <= tick


def is_triggered(trigger: Trigger, me: Adventurer, tick: int) -> bool:
    if trigger.on_hit and me.hit_at == tick - 1:
        return True
    return trigger.every_ticks > 0 and tick % trigger.every_ticks == 0


def interrupts_due(brain: Brain, me: Adventurer, tick: int) -> list[Named]:
    """The interrupts that are tried on that tick, for an adventurer whose intent is running."""
    return [
        (name, entry.branch)
        for name, (entry, trigger) in brain._with_triggers.items()
        if name != me.interrupt and (is_triggered(trigger, me, tick) or name == me.trying)
    ]


def branches_for(state: State, me: Adventurer, brain: Brain) -> list[Named]:
    """What its next decision goes through: interrupts during an intent, or else the branches."""
    if me.goals:
        return interrupts_due(brain, me, state.tick + 1)
    return brain._branches_under(state.rules)


def decide(state: State, me: Adventurer, brain: Brain, call: Caller) -> PendingDecision:
    turn = Turn(state, me)
    favoured = (me.trying, brain[me.trying]) if me.trying and me.trying in brain._entries else None
    rows = select(turn, branches_for(state, me, brain), call, favoured)
    trace, intent = turn._close(rows), rows[-1].result if rows else None
    if intent is None and not me.goals:
        intent = Intent("idle", [idle(state.rules.idle_min)])
        return PendingDecision(turn, intent, (*trace, Check("none", True, "no branch applies")))
    is_interrupt = bool(trace) and trace[-1].branch in brain._with_triggers
    return PendingDecision(turn, intent, trace, is_interrupt)


def enact(state: State, choice: PendingDecision) -> None:
    me, intent = choice.turn._actor, choice.intent
    choice.turn._save_to_actor()
    if me.trying and (intent or any(check.branch == me.trying for check in choice.trace)):
        me.trying = None
        state.changed.add(me.id)
    if intent is None:
        return
    branch, interrupted = choice.trace[-1].branch, me.intent
    if interrupted is not None:
        end_intent(state, me, "interrupted", f"interrupted by {branch}")
    kinds = tuple([goal.kind for goal in intent.goals])
    state.emit(
        Decision(
            me.id,
            branch,
            intent.name,
            kinds,
            intent.label,
            choice.trace,
            intent.target,
            interrupted,
        )
    )
    me.interrupt = branch if choice.is_interrupt else None
    commit(state, me, intent)
    state.scheduler.wake(me)
