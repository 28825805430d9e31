"""How two runs differ, and that in words."""

from dataclasses import dataclass
from itertools import zip_longest

from msgspec.structs import asdict

from mmos_tui.analysis.report_text import moment, number, padded, table, who, wrapped
from mmos_tui.model.as_json import event_words, first_mismatch, plain, shown
from mmos_tui.model.entities import Goal
from mmos_tui.model.events import AnyEvent, Decision
from mmos_tui.model.ticks import format_time

_NARROWEST = 30


@dataclass(frozen=True)
class Side:
    """One run's share of a parting."""

    event: AnyEvent | None
    doing: str  # the actor's intent after that tick, or else its state
    goals: tuple[Goal, ...] = ()


@dataclass(frozen=True)
class Divergence:
    tick: int
    actor: int | None
    name: str
    sides: tuple[Side, Side]


@dataclass(frozen=True)
class Comparison:
    spans: list[tuple[int, int]]  # the ticks that both hold, over which the outcomes are counted
    extents: tuple[tuple[int, int], tuple[int, int]]
    event: Divergence | None  # the first event that differs in more than its trace
    decision: Divergence | None  # the first choice that differs; failing that, the first trace
    same_choices: bool
    same_end: bool
    outcomes: tuple[dict[str, float], dict[str, float]]
    intents: tuple[dict[str, int], dict[str, int]]

    @property
    def tick(self) -> int | None:
        return self.decision.tick if self.decision else None

    @property
    def actor(self) -> int | None:
        return self.decision.actor if self.decision else None

    @property
    def same(self) -> bool:
        covers_both = self.spans == [self.extents[0]] == [self.extents[1]]
        return covers_both and self.same_end and not (self.event or self.decision)


def comparison_lines(comparison: Comparison, names: tuple[str, str], width: int) -> list[str]:
    """Plain text: the first decision that differs with both traces, and then the outcomes."""
    width = max(width, _NARROWEST)
    event, decision = comparison.event, comparison.decision
    if not comparison.spans:
        return wrapped(f"The runs have no tick in common. {_extents(comparison, names)}", width)
    lines = wrapped(_verdict(comparison), width)
    if decision:
        lines += ["", *_side_by_side([names, *_decision_rows(decision)], width)]
    if event and (decision is None or event.tick < decision.tick or comparison.same_choices):
        lines += ["", *wrapped(f"The first event that differs is at {moment(event.tick)}.", width)]
        ours, theirs = (_event_cell(side.event) for side in event.sides)
        lines += ["", *_side_by_side([names, (ours, theirs)], width)]
    first, last = comparison.spans[0][0], comparison.spans[-1][1]
    heading = f"Outcomes from {format_time(first)} to {format_time(last)}."
    if len(comparison.spans) > 1:
        heading += " Damaged stretches are left out."
    if comparison.extents[0] != comparison.extents[1]:
        heading += f" {_extents(comparison, names)}"
    return [*lines, "", *wrapped(heading, width), *_outcome_lines(comparison, names, width)]


def _verdict(comparison: Comparison) -> str:
    if decision := comparison.decision:
        where = f"{who(decision.name, decision.actor)} at {moment(decision.tick)}"
        if comparison.same_choices:
            return f"Every choice is the same. The first trace that differs: {where}."
        return f"The first decision that differs: {where}."
    if comparison.event:
        return "No decision differs."
    if not comparison.same_end:
        return "No event differs, but the actors' last state does."
    return "The runs are the same." if comparison.same else "The runs agree wherever both are kept."


def _extents(comparison: Comparison, names: tuple[str, str]) -> str:
    ours, theirs = (f"{format_time(a)} to {format_time(b)}" for a, b in comparison.extents)
    return f"{names[0]} holds {ours}, and {names[1]} holds {theirs}."


def _event_cell(event: AnyEvent | None) -> str:
    if event is None:
        return "nothing"
    return f"#{event.actor} {event_words(event)}" if event.actor else event_words(event)


def _decision_rows(parting: Divergence) -> list[tuple[str, str]]:
    """A branch that both tried stands on one row, as far as their orders agree."""
    left, right = (_trace_cells(side) for side in parting.sides)
    rows = []
    while left or right:
        ours, theirs = next(iter(left), ""), next(iter(right), "")
        if ours in right and theirs not in left and theirs:
            rows.append(("", right.pop(theirs)))
        elif theirs in left and ours not in right and ours:
            rows.append((left.pop(ours), ""))
        else:
            rows.append((left.pop(ours, ""), right.pop(theirs, "")))
    one, other = parting.sides
    rows.append((_choice_cell(one), _choice_cell(other)))
    if all(ours == theirs for ours, theirs in rows):
        # What differs is a value that the words round off, or leave out.
        details = ({"goals": [*map(asdict, s.goals)], "event": s.event} for s in parting.sides)
        if found := first_mismatch(*map(plain, details)):
            rows.append((f"{found.path} {shown(found.one)}", f"{found.path} {shown(found.other)}"))
    return rows


def _trace_cells(side: Side) -> dict[str, str]:
    trace = side.event.trace if isinstance(side.event, Decision) else ()
    return {c.branch: f"{'✓' if c.taken else '✗'} {c.branch}: {c.reason}" for c in trace}


def _choice_cell(side: Side) -> str:
    goals = "; ".join(f"{goal.kind} {goal.label}" for goal in side.goals)
    stack = f" ({goals})" if goals else ""
    if isinstance(side.event, Decision):
        return f"→ {side.event.intent}{stack or ' ' + side.event.label}"
    return f"No decision on this tick: {side.doing}{stack}"


def _side_by_side(rows: list[tuple[str, str]], width: int) -> list[str]:
    """The first row is the heading. A row whose halves differ is marked in the middle."""
    half = (min(width, 160) - 3) // 2
    lines = []
    for index, (ours, theirs) in enumerate(rows):
        mark = "≠" if index and ours != theirs else "│"
        halves = wrapped(ours, half, "  "), wrapped(theirs, half, "  ")
        for left, right in zip_longest(*halves, fillvalue=""):
            lines.append(f"{padded(left, half)} {mark} {right}".rstrip())
            mark = "│"
        if not index:
            lines.append(f"{'─' * half}─┼─{'─' * half}")
    return lines


def _outcome_lines(comparison: Comparison, names: tuple[str, str], width: int) -> list[str]:
    def clipped(text: str, room: int) -> str:
        first, *rest = wrapped(text, max(2, room - 1))
        return f"{first}…" if rest else first

    def row(label: str, ours: float, theirs: float) -> list[str]:
        return [
            clipped(label, width // 3),
            number(ours),
            number(theirs),
            number(theirs - ours, "+"),
        ]

    (ours, theirs), (our_mix, their_mix) = comparison.outcomes, comparison.intents
    tails = (name if len(name) <= width // 5 else f"…{name[1 - width // 5 :]}" for name in names)
    rows = [["", *tails, "change"], *(row(name, ours[name], theirs[name]) for name in ours)]
    for intent in our_mix | their_mix:
        rows.append(row(intent, our_mix.get(intent, 0), their_mix.get(intent, 0)))
        rows[-1][0] = f"  {rows[-1][0]}"
    return table(rows)
