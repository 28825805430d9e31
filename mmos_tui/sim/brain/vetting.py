"""Checks what a user's branch returned, before any of it is carried out."""

import msgspec
from msgspec.structs import replace

from mmos_tui.model.entities import Actor, Goal
from mmos_tui.model.ticks import to_ticks
from mmos_tui.sim.brain.intents import MAX_SECONDS, Intent
from mmos_tui.sim.brain.values import as_destination, as_name, as_number, as_text
from mmos_tui.sim.goals.kind import KINDS
from mmos_tui.sim.state import State

MAX_GOALS = 32

_encode = msgspec.msgpack.Encoder().encode
_decode_goal = msgspec.msgpack.Decoder(Goal).decode
_MADE_BY = "goals come from move_to(), attack(), idle() and act()"


def vet_intent(state: State, me: Actor, intent: object) -> Intent:
    """Return a copy of the intent that users' code can no longer change, or raise."""
    if not isinstance(intent, Intent):
        hint = ": wrap a goal as Intent(name, [goal])" if type(intent) is Goal else ""
        raise TypeError(f"a branch returns an Intent or None, not {type(intent).__name__}{hint}")
    name = as_name("an intent's name", intent.name)
    label = as_name("an intent's label", intent.label)
    if not isinstance(intent.goals, list | tuple) or not 0 < len(intent.goals) <= MAX_GOALS:
        raise ValueError(f"an intent needs a list of 1 to {MAX_GOALS} goals")
    return Intent(name, tuple([vet_goal(state, me, goal) for goal in intent.goals]), label)


def vet_goal(state: State, me: Actor, goal: object) -> Goal:
    """Return the goal as a recording would hold it, or raise."""
    if type(goal) is not Goal:
        raise TypeError(f"an intent's {_MADE_BY}, and {type(goal).__name__} is none of them")
    # A goal that is taken from a running intent starts afresh.
    fresh = replace(goal, label=as_text(goal.label), started=None, timeout_ticks=0)
    try:
        stored = _decode_goal(_encode(fresh))
    except (msgspec.MsgspecError, TypeError, OverflowError) as error:
        raise TypeError(f"{_MADE_BY}, and this one cannot be stored: {error}") from None
    if stored.kind not in KINDS:
        raise TypeError(f"{_MADE_BY}, and there is no kind {stored.kind!r}")
    as_number("a goal's ticks", stored.duration_ticks, 0, to_ticks(MAX_SECONDS))
    if stored.to:
        as_destination(stored.to)
    KINDS[stored.kind].vet(state, me, stored)
    return stored
