"""How each entry of the log is worded, closed and open."""

from __future__ import annotations

from dataclasses import dataclass, field

from msgspec.structs import asdict
from rich.segment import Segment

from mmos_tui.debug.describe import event_sentence, event_words
from mmos_tui.debug.playhead import Playhead
from mmos_tui.model import events as e
from mmos_tui.model.evidence import NO_REASON
from mmos_tui.model.feed import GameEvent, LogLine
from mmos_tui.model.words import named, number, plural
from mmos_tui.query.choices import Choice, choice_in
from mmos_tui.query.ladder import ladder_of
from mmos_tui.query.log import Entry, text_of
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, fit, ink, spread, width_of, wrap
from mmos_tui.ui.panels.evidence import OUTCOME_STYLES, death_lines, value_lines
from mmos_tui.ui.panels.trace import ladder_lines
from mmos_tui.ui.theme import DIM, FAINT, TEXT

_STREAM_STYLES = {"stdout": DIM, "stderr": theme.PINK, "mmos": theme.ORANGE}
_MOST_TEXT = 200  # lines of an open row
# The intents whose names are no verbs that a player would use. An open line gives the name.
_VERBS = {"visitSettlement": "visit", "travelDock": "sail to", "exploreDock": "sail to"}
_GAME_STYLES = {"death": theme.RED, "hit": DIM}
# These come in the middle of a fight, and do not end its row of blows.
_PART_OF_A_FIGHT = (e.KitePhase, e.RetreatPhase, e.Fight, e.Plan, e.Heal, e.Hit)
_STYLES = {
    e.Kill: theme.GREEN,
    e.Heal: theme.GREEN,
    e.RetreatPhase: theme.PINK,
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
    """What one line of the log stands for."""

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
        event = e.in_common_form(entry.event)
        if type(event) is not e.Hit or event.action:
            rows.append(Row(entry))
            fight = fight if type(event) in _PART_OF_A_FIGHT else None
        elif fight:
            fight.blows.append(entry)
        else:
            rows.append(fight := Row(entry, [entry]))
    return rows


def summary(
    row: Row, subject: int | None, outcome: Line, head: Playhead, width: int, is_open: bool
) -> Line:
    """`subject` is the actor whose log this is, and who therefore goes unnamed."""
    event, names, times = row.entry.event, row.entry.names, head.game.times
    if len(row.blows) > 1:
        span = f"{times.format(event.tick)}–{times.format(row.blows[-1].tick)} "
        return [ink(span, FAINT), *_blows(row.blows, subject)]
    line = [ink(f"{times.format(event.tick):>{len(times.format(head.tick))}} ", FAINT)]
    if type(event) is LogLine:
        text, count = event.text, len(row.entry.repeats or ())
        if count > 1 and not is_open:  # the newest tick's first line, which its stack frames follow
            newest = text_of(row.entry, head.timeline, row.entry.last_tick)[0]
            line, text = (
                [ink(f"{times.format(newest.tick):>{width_of(line) - 1}} ", FAINT)],
                newest.text,
            )
        line += [ink("│ ", FAINT), ink(text, _STREAM_STYLES[event.stream])]
        return spread(line, [ink(plural(count, "line"), FAINT)] if count > 1 else [], width)
    if event.actor not in (subject, None) and type(event) is not e.CommandEvent:
        end = ": " if isinstance(event, e.Decision | e.Plan) else " "  # a reason follows
        line += [ink(names.get(event.actor or 0, ""), TEXT), ink(f" #{event.actor}{end}", FAINT)]
    if isinstance(event, e.Decision | e.Plan) and (choice := choice_in(event)):
        if (repeats := row.entry.repeats) and len(repeats) > 1:
            until = f" to {times.format(repeats[-1])}" if width > 56 else ""
            outcome = [ink(f"×{len(repeats)}", theme.GOLD), ink(until, FAINT)]
        reason = "" if is_open else _branch_reason(choice)  # an open line has it underneath
        return _choice_line(line, reason, choice, outcome, width)
    if type(event) is GameEvent:
        return [*line, ink(event_words(event, names), _GAME_STYLES.get(event.kind, TEXT))]
    style = OUTCOME_STYLES[event.outcome] if type(event) is e.IntentEnd else DIM
    return [*line, ink(event_words(event, names), _STYLES.get(type(event), style))]


def details(row: Row, head: Playhead, end: e.IntentEnd | None, width: int) -> list[Line]:
    event, room = row.entry.event, width - 2
    if (choice := choice_in(event)) and choice.trace:
        lines = wrap(choice.own_reason, room) if choice.own_reason else []
        lines += [line for rung in ladder_lines(ladder_of(choice), room) for line in rung]
        if choice.name in _VERBS:
            lines += value_lines({"intent": choice.name}, room)
        if end and end.reason:
            lines += wrap(end.reason, room, OUTCOME_STYLES[end.outcome])
    elif type(event) is e.Decision:
        lines = wrap(choice.reason, room, DIM) if choice and choice.reason else []
    elif type(death := e.in_common_form(event)) is e.Death:
        lines = death_lines(head.game, head.timeline, death, room)
        lines += value_lines(event.fields, room) if type(event) is GameEvent else []
    elif type(event) is LogLine and len(ticks := row.entry.repeats or ()) > 1:
        texts = text_of(row.entry, head.timeline, ticks[-min(len(ticks), _MOST_TEXT)])[-_MOST_TEXT:]
        left_out, style = len(ticks) - len(texts), _STREAM_STYLES[event.stream]
        lines = [[ink(f"… {plural(left_out, 'earlier line')}", FAINT)]] if left_out else []
        for text in texts if left_out else texts[1:]:
            lines += wrap(
                text.text, room, style, [ink(f"{head.game.times.format(text.tick)} ", FAINT)]
            )
    elif len(row.blows) > 1:
        lines = [
            [
                ink(f"{head.game.times.format(blow.tick)} ", FAINT),
                ink(event_sentence(blow.event, blow.names), DIM),
            ]
            for blow in row.blows
        ]
    else:
        sentence = event_sentence(event, row.entry.names)
        lines = wrap(sentence, room) if len(sentence) > width - 10 else []
        lines += value_lines(_fields_of(event), room)
    return [[ink("  "), *line] for line in lines]


def _fields_of(event: e.AnyEvent) -> dict[str, object]:
    """Its fields as an expression names them, without those that its sentence has said."""
    fields = {"kind": event.kind, **asdict(event), "reason": None, "text": None}
    if type(event) is GameEvent:
        fields |= {"word": None, "fields": None, **event.fields}
    return {name: value for name, value in fields.items() if value not in (None, ())}


def _branch_reason(choice: Choice) -> str:
    """A plan's own reason begins with a distance, which its branch did not give."""
    won = (check.reason for check in reversed(choice.trace) if check.taken)
    reason = choice.reason if choice.decision else next(won, choice.reason)
    return "" if reason == NO_REASON else reason


def _choice_line(lead: Line, reason: str, choice: Choice, outcome: Line, width: int) -> Line:
    """The reason, and what it led to. Only the choice's name outlasts the reason."""
    decision, arrow = choice.decision, ink(" → ", FAINT)
    name = ink(_VERBS.get(choice.name, choice.name), theme.STRONG)
    aim = [name, ink(f" {choice.label}".rstrip())]
    aim += [ink(f" #{choice.target}", DIM)] if decision and choice.target else []
    if decision and decision.interrupted:
        aim.append(ink(f", interrupting {decision.interrupted}", theme.VIOLET))
    cause = [ink(reason, DIM)] if reason else []
    named = cause
    if choice.branch not in ("", choice.name):
        branch = ink(choice.branch, theme.branch_style(choice.branch))
        named = [*cause, ink(" · ", FAINT), branch] if cause else [branch]
    sign = [_brief(word) for word in outcome[:1]]
    for why, what, end in (named, aim, outcome), (named, aim, sign), (cause, aim, sign):
        line = [*lead, *why, *([arrow] if why else []), *what]
        if width_of([*line, *end]) + bool(end) <= width or (end is sign and not cause):
            return spread(line, end, width)
    sign = [word for word in sign if not word.text.isalpha()]  # a bad end has a line of its own
    room = width - width_of([*lead, arrow, name, *sign]) - bool(sign)
    cause = fit(cause, max(1, min(room, width_of(cause))))
    return spread([*lead, *cause, arrow, name], sign, width)


def _brief(outcome: Segment) -> Segment:
    """The usual outcomes shrink to a sign, and those worth noticing keep their word."""
    return outcome._replace(text={"done": "✓", "running": "▶"}.get(outcome.text, outcome.text))


def _blows(blows: list[Entry], subject: int | None) -> Line:
    hits = [(h, b.names) for b in blows if type(h := e.in_common_form(b.event)) is e.Hit]
    dealt = [hit.damage for hit, _ in hits if hit.target != subject]
    taken = [hit.damage for hit, _ in hits if hit.target == subject]
    foes = dict.fromkeys(named(n, h.target if h.actor == subject else h.actor) for h, n in hits)
    line = [ink("deals ", DIM), ink(number(sum(dealt)), theme.ORANGE)] if dealt else []
    if taken:
        line += [ink(", takes " if width_of(line) else "takes ", DIM)]
        line += [ink(number(sum(taken)), theme.RED)]
    return [*line, ink(f" · {', '.join(foes)}", DIM)]
