"""Tries branches in order until one applies. Every kind of decision is made here."""

from collections.abc import Sequence

from mmos_tui.sim.brain.base_turn import BaseTurn
from mmos_tui.sim.brain.branch_list import Named
from mmos_tui.sim.brain.calling import BUILT_IN_IDS, BrainError, Branch, Caller, call_directly
from mmos_tui.sim.brain.trace_builder import TraceBuilder
from mmos_tui.sim.brain.values import as_scalars


def try_branch(turn: BaseTurn, name: str, branch: Branch, call: Caller) -> TraceBuilder:
    """Raises BrainError if the branch raises, or leaves anything that cannot be stored."""
    row = turn._trace = TraceBuilder(name)
    try:
        row.result = call(name, branch, turn)
        if id(branch) not in BUILT_IN_IDS:
            if turn.memory or type(turn.memory) is not dict:
                turn.memory = as_scalars("turn.memory", turn.memory)
            if row.inputs:
                row.inputs = as_scalars("inputs", row.inputs)
            if row.result is not None:
                row.result = turn._vet(row.result)
    except (Exception, SystemExit) as error:
        raise BrainError(name, turn._actor.id, turn.tick) from error
    return row


def select(
    turn: BaseTurn, branches: Sequence[Named], call: Caller, favoured: Named | None = None
) -> list[TraceBuilder]:
    """A row for each branch that was tried. If any applied, it is the last.

    A `favoured` branch, which the `try` command names, takes the winner's place if it applies.
    """
    if favoured:
        return _select_favouring(turn, branches, call, favoured)
    trace = []
    for name, branch in branches:
        if call is call_directly and id(branch) in BUILT_IN_IDS:
            row = turn._trace = TraceBuilder(name)
            row.result = branch(turn)
        else:
            row = try_branch(turn, name, branch, call)
        trace.append(row)
        if row.result is not None:
            break
    return trace


def _select_favouring(
    turn: BaseTurn, branches: Sequence[Named], call: Caller, favoured: Named
) -> list[TraceBuilder]:
    trace: list[TraceBuilder] = []
    for index, (name, branch) in enumerate(branches):
        if name == favoured[0]:
            return trace + select(turn, branches[index:], call)
        notes_before = dict(turn.memory), turn._gauges, turn._shapes
        row = try_branch(turn, name, branch, call)
        trace.append(row)
        if row.result is not None:
            # Whichever of the two loses must leave nothing behind.
            notes_of_winner = turn.memory, turn._gauges, turn._shapes
            turn.memory, turn._gauges, turn._shapes = notes_before
            instead = try_branch(turn, *favoured, call)
            if instead.result is None:
                turn.memory, turn._gauges, turn._shapes = notes_of_winner
            else:
                applied, row.result = row.full_reason(), None
                row.reason = f"applied, but passed over to try {instead.branch} ({applied})"
                row.was_passed_over = True
                trace.append(instead)
            break
    return trace
