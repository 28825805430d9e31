"""A comparison of two runs as plain text."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

from msgspec.structs import asdict

from mmos_tui.analysis.diff.comparison import Comparison, Divergence, Side
from mmos_tui.analysis.report_text import padded, table, wrapped
from mmos_tui.model.as_json import event_words, first_mismatch, plain, shown
from mmos_tui.model.events import AnyEvent, Decision, Plan
from mmos_tui.model.ticks import format_time
from mmos_tui.model.words import moment, number, signed, who
from mmos_tui.query.ladder import Rung, align

_NARROWEST = 30
_DEEPEST = 4  # levels of a tree that are indented
Figures = Mapping[str, float | None]


def comparison_lines(
    comparison: Comparison,
    names: tuple[str, str],
    width: int,
    measures: Sequence[Figures] = ({}, {}),
) -> list[str]:
    """Plain text: the first decision that differs with both traces, and then the outcomes."""
    width = max(width, _NARROWEST)
    event, decision, times = comparison.event, comparison.decision, comparison.times
    episode = comparison.episode
    lines = (
        wrapped(f"Episode {episode} is the first that differs. In it:", width) if episode else []
    )
    lines += wrapped(verdict(comparison), width)
    if comparison.extents[0] != comparison.extents[1]:
        lines += wrapped(_extents(comparison, names), width)
    if decision:
        lines += ["", *_side_by_side([names, *_decision_rows(decision)], width)]
    if event and (decision is None or event.tick < decision.tick or comparison.same_choices):
        heading = f"The first event that differs is at {moment(event.tick, times)}."
        lines += ["", *wrapped(heading, width)]
        lines += ["", *_side_by_side([names, *_event_rows(event)], width)]
    if (field := comparison.field) and (event is None or field.tick < event.tick):
        heading = (
            f"The first field that differs: {field.field} of {who(field.name, field.actor)} "
            f"at {moment(field.tick, times)}."
        )
        values = shown(field.values[0]), shown(field.values[1])
        lines += ["", *wrapped(heading, width), "", *_side_by_side([names, values], width)]
    heading = "Outcomes of each whole run."
    if len(comparison.spans) > 1:
        heading += " Damaged stretches are left out."
    outcomes = _outcome_lines(comparison, names, width, measures)
    return [*lines, "", *wrapped(heading, width), *outcomes]


def verdict(comparison: Comparison) -> str:
    """Say in a sentence how the runs differ."""
    if not comparison.spans:
        return "The runs have no tick in common."
    if decision := comparison.decision:
        where = f"{who(decision.name, decision.actor)} at {moment(decision.tick, comparison.times)}"
        if comparison.same_choices:
            return f"Every choice is the same. The first trace that differs: {where}."
        return f"The first decision that differs: {where}."
    if comparison.event or comparison.field:
        return "No decision differs."
    if not comparison.same_end:
        return "No event differs, but the actors' last state does."
    return "The runs are the same." if comparison.same else "The runs agree wherever both are kept."


def _extents(comparison: Comparison, names: tuple[str, str]) -> str:
    written = comparison.times.format
    ours, theirs = (f"{written(a)} to {written(b)}" for a, b in comparison.extents)
    return f"{names[0]} holds {ours}, and {names[1]} holds {theirs}."


def _event_rows(parting: Divergence) -> list[tuple[str, str]]:
    one, other = (side.event for side in parting.sides)
    events = [event for event in (one, other) if event]
    if all(type(event) is Plan and event.actor == parting.actor for event in events):
        mob = who(parting.name, parting.actor)
        return [(mob, mob), *_decision_rows(parting)]
    return [(_event_cell(one), _event_cell(other))]


def _event_cell(event: AnyEvent | None) -> str:
    if event is None:
        return "nothing"
    return f"#{event.actor} {event_words(event)}" if event.actor else event_words(event)


def _decision_rows(parting: Divergence) -> list[tuple[str, str]]:
    """A branch that both tried stands on one row, as far as their orders agree."""
    left, right = (side.ladder for side in parting.sides)
    rows = [(_rung_cell(left, i), _rung_cell(right, j)) for i, j in align(left, right)]
    one, other = parting.sides
    rows.append((_choice_cell(one), _choice_cell(other)))
    if all(ours == theirs for ours, theirs in rows) and (hidden := hidden_difference(parting)):
        rows.append(hidden)
    return rows


def hidden_difference(parting: Divergence) -> tuple[str, str] | None:
    """The first value that differs, for when the words round it off or leave it out."""
    details = ({"goals": [*map(asdict, s.goals)], "event": s.event} for s in parting.sides)
    found = first_mismatch(*map(plain, details))
    return found and (f"{found.path} {shown(found.one)}", f"{found.path} {shown(found.other)}")


def _rung_cell(rungs: list[Rung], index: int | None) -> str:
    if index is None:
        return ""
    rung, check = rungs[index], rungs[index].check
    score = None if check.score is None else f"score {check.score:g}"
    facts = ", ".join(filter(None, [check.status, score, check.reason]))
    mark = "✓" if check.taken else "·" if rung.verdict == "unreached" else "✗"
    return f"{'  ' * min(rung.depth, _DEEPEST)}{mark} {check.branch}{': ' if facts else ''}{facts}"


def _choice_cell(side: Side) -> str:
    goals = "; ".join(f"{goal.kind} {goal.label}" for goal in side.goals)
    stack = f" ({goals})" if goals else ""
    if isinstance(side.event, Decision):
        return f"→ {side.event.intent}{stack or ' ' + side.event.label}"
    if isinstance(side.event, Plan):
        return f"→ {side.event.plan}, {side.event.distance:.1f} tiles from #{side.event.target}"
    if side.standing:
        return f"→ {side.standing.plan}, unchanged since {format_time(side.standing.tick)}"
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


def _outcome_lines(
    comparison: Comparison, names: tuple[str, str], width: int, measures: Sequence[Figures]
) -> list[str]:
    def clipped(text: str, room: int) -> str:
        first, *rest = wrapped(text, max(2, room - 1))
        return f"{first}…" if rest else first

    def rows(pair: Sequence[Figures], indent: str = "") -> Iterator[list[str]]:
        for name, ours in pair[0].items():
            theirs = pair[1][name]
            figures = ("-" if value is None else number(value) for value in (ours, theirs))
            change = "" if ours is None or theirs is None else signed(theirs - ours)
            yield [indent + clipped(name, width // 3), *figures, change]

    tails = (name if len(name) <= width // 5 else f"…{name[1 - width // 5 :]}" for name in names)
    lines, totals = [["", *tails, "change"]], comparison.totals
    if any(each.episodes > 1 for each in totals):
        lines += rows([{"episodes": each.episodes} for each in totals])
    lines += rows([{"ticks": each.ticks} for each in totals])
    lines += [*rows(measures), *rows(comparison.counts("outcomes"))]
    lines += rows(comparison.counts("intents"), "  ")
    if kinds := list(rows(comparison.counts("game_events"), "  ")):
        lines += [*rows([{"events": each.game_events.total()} for each in totals]), *kinds]
    return table(lines)
