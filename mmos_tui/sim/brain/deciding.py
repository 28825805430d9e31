"""The decide phase: a pure function of the last frame, so it can be asked again at any time."""

from collections.abc import Callable
from dataclasses import dataclass

import msgspec

from mmos_tui.model.entities import Adventurer, Goal, Scalar
from mmos_tui.model.events import Decision
from mmos_tui.model.evidence import Check
from mmos_tui.sim.brain.brain import Brain, Branch
from mmos_tui.sim.brain.branches import STANDARD
from mmos_tui.sim.brain.intents import Intent, idle
from mmos_tui.sim.brain.trace_builder import MAX_TEXT, TraceBuilder, check_values
from mmos_tui.sim.brain.turn import Turn
from mmos_tui.sim.goals.running import GOAL_KINDS
from mmos_tui.sim.goals.stack import commit
from mmos_tui.sim.state import State

MAX_GOALS = 32

# Calls a branch. A debugger passes its own, to watch over users' code or to step into it.
Caller = Callable[[str, Branch, Turn], Intent | None]


class BrainError(Exception):
    """A branch raised, or returned nonsense. The world is as the last whole tick left it."""

    def __init__(self, branch: str, actor: int, tick: int) -> None:
        super().__init__(branch, actor, tick)
        self.branch, self.actor, self.tick = branch, actor, tick

    def __str__(self) -> str:
        return f'Branch "{self.branch}" failed for adventurer {self.actor} on tick {self.tick}.'


@dataclass(slots=True)
class Choice:
    adventurer: Adventurer
    intent: Intent
    trace: tuple[Check, ...]
    memory: tuple[tuple[str, Scalar], ...]
    fixed_rolls_used: set[str]


def call_directly(name: str, branch: Branch, turn: Turn) -> Intent | None:
    return branch(turn)


def decide(state: State, me: Adventurer, brain: Brain, call: Caller) -> Choice:
    turn, trace = Turn(state, me), []
    for name, branch in brain._branches.items():
        if name == "errand" and not state.rules.errands and branch in STANDARD:
            continue
        intent, check = try_branch(turn, name, branch, call)
        trace.append(check)
        if intent is not None:
            break
    else:
        intent = Intent("idle", [idle(state.rules.idle_min)])
        trace.append(Check("none", True, "no branch applies"))
    return Choice(me, intent, tuple(trace), tuple(turn.memory.items()), turn._rolled)


def try_branch(turn: Turn, name: str, branch: Branch, call: Caller) -> tuple[Intent | None, Check]:
    builder = turn._trace = TraceBuilder()
    if call is call_directly and branch in STANDARD:
        intent = branch(turn)
        return intent, builder.close(name, intent)
    try:
        intent = call(name, branch, turn)
        _vet(turn, intent)
        check = builder.close(name, intent)
        # What cannot be stored must fail here, before the tick has changed anything.
        msgspec.msgpack.encode((check, turn.memory, intent))
    except (Exception, SystemExit) as error:
        raise BrainError(name, turn._adventurer.id, turn._state.tick + 1) from error
    return intent, check


def _vet(turn: Turn, intent: object) -> None:
    check_values("turn.memory", turn.memory)
    check_values("inputs", turn._trace.inputs)
    if intent is None:
        return
    if not isinstance(intent, Intent):
        raise TypeError(f"a branch returns an Intent or None, not {type(intent).__name__}")
    if not all(type(text) is str and len(text) <= MAX_TEXT for text in (intent.name, intent.label)):
        raise TypeError(f"an intent's name and label are text, of at most {MAX_TEXT} characters")
    if not isinstance(intent.goals, list | tuple) or not 0 < len(intent.goals) <= MAX_GOALS:
        raise ValueError(f"an intent needs a list of 1 to {MAX_GOALS} goals")
    if not all(map(_is_sound, intent.goals)):
        raise TypeError("an intent's goals come from move_to(), attack() and idle()")


def _is_sound(goal: object) -> bool:
    return type(goal) is Goal and goal.kind in GOAL_KINDS and type(goal.label) is str


def enact(state: State, choice: Choice) -> None:
    me, intent = choice.adventurer, choice.intent
    me.memory = choice.memory
    if choice.fixed_rolls_used:
        me.fixed_rolls = tuple(f for f in me.fixed_rolls if f[0] not in choice.fixed_rolls_used)
    kinds = tuple(goal.kind for goal in intent.goals)
    branch = choice.trace[-1].branch
    state.emit(
        Decision(me.id, branch, intent.name, kinds, intent.label, choice.trace, intent.target)
    )
    commit(state, me, intent)
