"""How each entry of the log is worded, closed and open."""

from __future__ import annotations

from dataclasses import dataclass, field

from msgspec.structs import asdict
from rich.segment import Segment

from mmos_tui.debug.describe import event_sentence, event_words, named, number
from mmos_tui.history.timeline import Timeline
from mmos_tui.model import events as e
from mmos_tui.model.ticks import format_time
from mmos_tui.query.log import Entry
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, column, ink, spread, width_of, wrap
from mmos_tui.ui.panels.evidence import (
    OUTCOME_STYLES,
    branch_name,
    check_lines,
    death_lines,
    value_lines,
)
from mmos_tui.ui.theme import DIM, FAINT, TEXT

_STYLES = {
    e.Kill: theme.GREEN,
    e.Death: theme.RED,
    e.LevelUp: theme.GOLD,
    e.CommandEvent: theme.VIOLET,
    e.Rested: theme.BLUE,
    e.Sail: theme.CYAN,
    e.Equip: theme.GOLD,
    e.Auction: theme.GOLD,
    e.Profession: theme.GREEN,
}


@dataclass(slots=True)
class Row:
    entry: Entry
    blows: list[Entry] = field(default_factory=list)  # a run of hits that it stands for

    @property
    def key(self) -> tuple[int, int]:
        return self.entry[:2]


def fold_blows(entries: list[Entry]) -> list[Row]:
    """A fight's blows share one row, or they would push the decisions out of view."""
    rows: list[Row] = []
    fight: Row | None = None
    for entry in entries:
        if type(entry.event) is not e.Hit:
            rows.append(Row(entry))
            fight = fight if type(entry.event) in (e.KitePhase, e.Fight, e.Plan) else None
        elif fight:
            fight.blows.append(entry)
        else:
            rows.append(fight := Row(entry, [entry]))
    return rows


def summary(row: Row, subject: int | None, outcome: Line, width: int) -> Line:
    """`subject` is the actor whose log this is, and who therefore goes unnamed."""
    event, names = row.entry.event, row.entry.names
    line = [ink(f"{format_time(event.tick)} ", FAINT)]
    if len(row.blows) > 1:
        return [*line, *_blows(row.blows, subject)]
    if event.actor != subject and type(event) is not e.CommandEvent:
        line += [ink(names.get(event.actor or 0, ""), TEXT), ink(f" #{event.actor} ", FAINT)]
    if type(event) is e.Decision:
        line += [branch_name(event.branch, 8 if width > 56 else 0), ink("→ ", FAINT)]
        line += [ink(event.intent, theme.STRONG), ink(f" {event.label}".rstrip())]
        line += [ink(f" #{event.target}", DIM)] if event.target else []
        return spread(
            line, outcome if width > 56 else [_brief(word) for word in outcome[:1]], width
        )
    if type(event) is e.Plan:
        return [*line, column(event.plan, 10, theme.STRONG), ink(event.reason)]
    style = OUTCOME_STYLES[event.outcome] if type(event) is e.IntentEnd else DIM
    return [*line, ink(event_words(event, names), _STYLES.get(type(event), style))]


def details(row: Row, timeline: Timeline, end: e.IntentEnd | None, width: int) -> list[Line]:
    event, room = row.entry.event, width - 2
    if type(event) is e.Decision:
        names = max(8, *(len(check.branch) + 1 for check in event.trace))
        lines = [line for check in event.trace for line in check_lines(check, room, names)]
        if end and end.reason:
            lines += wrap(end.reason, room, OUTCOME_STYLES[end.outcome])
    elif type(event) is e.Death:
        lines = death_lines(timeline, event, room)
    elif len(row.blows) > 1:
        lines = [
            [
                ink(f"{format_time(blow.tick)} ", FAINT),
                ink(event_sentence(blow.event, blow.names), DIM),
            ]
            for blow in row.blows
        ]
    else:
        sentence = event_sentence(event, row.entry.names)
        lines = wrap(sentence, room) if len(sentence) > width - 10 else []
        # As an expression would name them.
        fields = {"kind": event.kind, **asdict(event), "reason": None, "text": None}
        lines += value_lines({k: v for k, v in fields.items() if v is not None}, room)
    return [[ink("  "), *line] for line in lines]


def _brief(outcome: Segment) -> Segment:
    """The usual outcomes shrink to a sign, and those worth noticing keep their word."""
    return outcome._replace(text={"done": "✓", "running": "▶"}.get(outcome.text, outcome.text))


def _blows(blows: list[Entry], subject: int | None) -> Line:
    hits = [(entry.event, entry.names) for entry in blows if type(entry.event) is e.Hit]
    dealt = [hit.damage for hit, _ in hits if hit.actor == subject]
    taken = [hit.damage for hit, _ in hits if hit.actor != subject]
    foes = dict.fromkeys(named(n, h.target if h.actor == subject else h.actor) for h, n in hits)
    line = [ink("deals ", DIM), ink(number(sum(dealt)), theme.ORANGE)] if dealt else []
    if taken:
        line += [ink(", takes " if width_of(line) else "takes ", DIM)]
        line += [ink(number(sum(taken)), theme.RED)]
    return [*line, ink(f" · {', '.join(foes)}", DIM)]
