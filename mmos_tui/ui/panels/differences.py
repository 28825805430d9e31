"""Where two runs part, in two columns. The app shows these lines, and `mmos diff` prints them."""

from msgspec.structs import asdict

from mmos_tui.analysis.diff.comparison import Comparison, Divergence, Side
from mmos_tui.debug.describe import event_sentence
from mmos_tui.model.as_json import first_mismatch, plain, shown
from mmos_tui.model.ticks import format_time
from mmos_tui.model.words import moment, who
from mmos_tui.query.choices import choice_in
from mmos_tui.query.ladder import align
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, ink, side_by_side, wrap
from mmos_tui.ui.panels.evidence import figure_lines
from mmos_tui.ui.panels.trace import ladder_lines
from mmos_tui.ui.theme import DIM, FAINT, RULE, STRONG


def difference_lines(found: Comparison, half: int) -> list[Line]:
    """The first decision that differs, and any event or field that differed before it."""

    def title(what: str, tick: int) -> list[Line]:
        return [[], *wrap(f"The first {what} at {moment(tick, found.times)}.", 2 * half, DIM)]

    decision, event, field = found.decision, found.event, found.field
    lines = _divergence_lines(decision, half) if decision else []
    if event and (decision is None or event.tick < decision.tick or found.same_choices):
        lines += title(f"event that differs: {who(event.name, event.actor)}", event.tick)
        lines += _divergence_lines(event, half)
    if field and (event is None or field.tick < event.tick):
        lines += title(
            f"field that differs: {field.field} of {who(field.name, field.actor)}", field.tick
        )
        one, other = (wrap(shown(value), half) for value in field.values)
        lines += paired(one, other, half, is_same=False)
    return lines


def paired(left: list[Line], right: list[Line], half: int, is_same: bool) -> list[Line]:
    """One row of the two columns. A row whose halves differ is marked in the middle."""
    rule = [ink(" │ ", RULE)]
    mark = rule if is_same else [ink(" ≠ ", theme.KEY)]
    first = side_by_side(left[:1], right[:1], half, mark)
    return first + side_by_side(left[1:], right[1:], half, rule)


def _divergence_lines(parting: Divergence, half: int) -> list[Line]:
    """A branch that both tried stands on one row."""
    ladders = [side.ladder for side in parting.sides]
    drawn = [ladder_lines(rungs, half) for rungs in ladders]
    lines, reads_alike = [], True
    for row in align(*ladders):
        checks = [
            None if i is None else rungs[i].check for rungs, i in zip(ladders, row, strict=True)
        ]
        figures = [figure_lines(check, half - 4) for check in checks if check]
        branch = next(check.branch for check in checks if check)
        cells: list[list[Line]] = []
        for side, index in enumerate(row):
            if index is None:  # a side with no trace may have tried anything
                is_untried = ladders[side] and all(rung.branch != branch for rung in ladders[side])
                cells.append([[ink("  not tried" if is_untried else "", FAINT)]])
                continue
            differing = figures[side] if figures[0] != figures[-1] else []
            cells.append(drawn[side][index] + [[ink("    "), *line] for line in differing])
        reads_alike = reads_alike and cells[0] == cells[1]
        lines += paired(cells[0], cells[1], half, checks[0] == checks[1])
    one, other = (_result(side, parting, half) for side in parting.sides)
    lines += paired(one, other, half, one == other)
    if reads_alike and one == other and (hidden := _hidden_difference(parting)):
        lines += paired(wrap(hidden[0], half), wrap(hidden[1], half), half, is_same=False)
    return lines


def _result(side: Side, parting: Divergence, width: int) -> list[Line]:
    event = side.event
    if plan := side.standing:
        words = f"{plan.plan}, unchanged since {format_time(plan.tick)}"
        return wrap(words, width, STRONG, [ink("→ ", theme.KEY)])
    if event is None:
        lines = wrap(f"nothing on this tick: {side.doing}" if side.doing else "nothing", width, DIM)
    elif choice := choice_in(event):
        lines = wrap(choice.aim, width, STRONG, [ink("→ ", theme.KEY)])
    else:
        return wrap(event_sentence(event, {parting.actor or 0: parting.name}), width)
    goals = ", then ".join(f"{goal.kind} {goal.label}".strip() for goal in side.goals)
    return lines + (wrap(goals, width, DIM, [ink("  ")]) if goals else [])


def _hidden_difference(parting: Divergence) -> tuple[str, str] | None:
    """The first value that differs, for when the words round it off or leave it out."""
    details = ({"goals": [*map(asdict, s.goals)], "event": s.event} for s in parting.sides)
    found = first_mismatch(*map(plain, details))
    return found and (f"{found.path} {shown(found.one)}", f"{found.path} {shown(found.other)}")
