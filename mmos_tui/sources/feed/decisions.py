"""Makes `Decision` events: from a game's decision lines, or from changes of state and goal."""

from collections.abc import Callable
from math import inf
from typing import Any

from mmos_tui.model.as_json import shown
from mmos_tui.model.events import Decision
from mmos_tui.model.evidence import Candidate, Check
from mmos_tui.model.feed import FeedActor, goal_rows, running_goals
from mmos_tui.model.scalar import Scalar
from mmos_tui.sources.feed.shapes import CandidateShape, DecisionLine, TraceRow, as_name, as_prose

IdOf = Callable[[object], int | None]
_Goal = tuple[str, str]  # its kind and its label
_ACTIVE_STATUSES = ("running", "success")


def sent_decision(actor: FeedActor, line: DecisionLine, id_of: IdOf) -> Decision:
    """Its target and goals are filled in when the tick ends, since they may be sent after it."""
    intent = as_name(line.intent)
    winner = intent if line.branch is None else as_name(line.branch)
    rows = line.trace or ()
    # In a tree, a node with no status was not reached, unless `branch` can mean no other.
    reached = {as_name(row.branch) for row in rows if row.status}
    is_told_by_status = bool(reached) if line.branch is None else winner in reached
    trace = tuple(_check(row, None if is_told_by_status else winner, id_of) for row in rows)
    if line.branch is None:
        winner = _last_taken(trace) or intent
    return Decision(
        actor=actor.id,
        branch=winner,
        intent=intent,
        goals=(),
        label="",
        trace=trace,
        reason=as_prose(line.reason) or None,
    )


def _last_taken(trace: tuple[Check, ...]) -> str | None:
    """In a behaviour tree, nothing has won under a node that failed."""
    winner, failed_at = None, inf
    for check in trace:
        if (depth := check.depth or 0) <= failed_at:
            failed_at = depth if check.status == "failure" else inf
            winner = check.branch if check.taken else winner
    return winner


def goal_kinds(actor: FeedActor) -> tuple[str, ...]:
    return tuple(_goal(goal)[0] for _, goal in goal_rows(actor.fields.get("goals", ())))


class ChangeWatcher:
    """Stands in for the decisions of the actors that send none.

    A change of `state`, of the running goal or to another target counts as a decision.
    """

    def __init__(self) -> None:
        self._before: dict[int, tuple[Any, tuple[_Goal, ...]]] = {}
        self._targets: dict[int, Any] = {}
        self._calm: dict[int, Any] = {}  # each one's state, or ... if it had more to watch
        self.deciders: set[int] = set()  # the actors that send their own decisions

    def forget(self, actor_id: int) -> None:
        self._before.pop(actor_id, None)
        self._targets.pop(actor_id, None)
        self._calm.pop(actor_id, None)
        self.deciders.discard(actor_id)

    def stirred(self, changed: list[FeedActor]) -> list[FeedActor]:
        """Those that may have decided something. On most ticks, most actors have not."""
        calm = self._calm
        return [
            actor
            for actor in changed
            if (fields := actor.fields).get("state") != calm.get(actor.id, ...)
            or "goals" in fields
            or "target" in fields
        ]

    def decision_of(self, actor: FeedActor) -> Decision | None:
        """Call it at the end of each tick that stirred the actor."""
        state, goals = actor.fields.get("state"), actor.fields.get("goals")
        now = state, tuple(map(_goal, running_goals(goals))) if goals else ()
        before = self._before.get(actor.id, (None, ()))
        target, old_target = actor.fields.get("target"), self._targets.get(actor.id)
        self._targets[actor.id] = target
        is_calm = not goals and target is None and actor.id not in self.deciders
        self._calm[actor.id] = state if is_calm else ...
        has_new_target = target is not None and target != old_target
        if (now == before and not has_new_target) or actor.id in self.deciders:
            return None
        self._before[actor.id] = now
        (old_state, old_chain), chain = before, now[1]
        if state is not None and state != old_state:
            branch = intent = as_name(state)
            label = ""
            reason = None if old_state is None else f"was {as_name(old_state)}"
        elif chain and chain != old_chain:
            branch, (intent, label) = chain[0][0], chain[-1]
            reason = f"was {' '.join(old_chain[-1]).strip()}" if old_chain else None
        elif has_new_target and (actor.intent or old_target is not None):
            branch = intent = actor.intent or "target"
            label = ""
            reason = "new target" if old_target is None else f"target was {as_name(old_target)}"
        else:
            return None
        return Decision(
            actor=actor.id,
            branch=branch,
            intent=intent,
            goals=goal_kinds(actor) if goals else (),
            label=label,
            trace=(),
            target=actor.target,
            reason=reason,
        )


def _goal(sent: dict[str, Any]) -> _Goal:
    kind, label = as_name(sent.get("kind") or ""), as_name(sent.get("label") or "")
    return (kind, label) if kind else (label, "")


def _check(row: TraceRow, winner: str | None, id_of: IdOf) -> Check:
    branch = as_name(row.branch)
    status = as_name(row.status).lower() if row.status else None
    taken = row.taken
    if taken is None:
        taken = status in _ACTIVE_STATUSES if status else branch == winner
    return Check(
        branch,
        taken,
        as_prose(row.reason),
        row.roll,
        row.chance,
        inputs={as_name(k): _scalar(v) for k, v in row.inputs.items()} if row.inputs else None,
        candidates=tuple(_candidate(candidate, id_of) for candidate in row.candidates or ()),
        depth=None if row.depth is None else int(row.depth),
        status=status,
        score=row.score,
    )


def _candidate(sent: CandidateShape, id_of: IdOf) -> Candidate:
    names = (name for name in (sent.name, sent.id, sent.at) if name is not None)
    return Candidate(
        as_name(next(names, "?")),
        id_of(sent.id),
        tuple(sent.at) if sent.at else None,
        sent.distance,
        sent.weight,
        as_prose(sent.rejected) or None,
        bool(sent.chosen),
    )


def _scalar(value: Any) -> Scalar:
    if isinstance(value, list | dict):
        return as_prose(shown(value))
    return as_prose(value) if isinstance(value, str) else value
