"""Lines for the evidence behind a choice or a death, shared by the log, inspector and sheets."""

from collections.abc import Mapping
from functools import lru_cache

from mmos_tui.debug.deaths import Attacker, death_story
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.events import Death, Decision, IntentEnd
from mmos_tui.model.evidence import Candidate, Check
from mmos_tui.model.ticks import format_time
from mmos_tui.model.words import aim, number, plural, value_words
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, flow, ink, meter, spread, width_of, wrap
from mmos_tui.ui.theme import DIM, FAINT, STRONG, TEXT

TICK, CROSS = ink("✓ ", theme.GREEN + theme.BOLD), ink("✗ ", FAINT)
OUTCOME_STYLES = {
    "done": theme.GREEN,
    "timeout": theme.RED,
    "failed": theme.ORANGE,
    "died": theme.RED,
    "dropped": theme.VIOLET,
    "interrupted": theme.VIOLET,
}


def value_lines(values: Mapping[str, object], width: int) -> list[Line]:
    return flow(([ink(f"{k} ", DIM), ink(value_words(v))] for k, v in values.items()), width)


def outcome_words(end: IntentEnd) -> Line:
    return [ink(end.outcome, OUTCOME_STYLES[end.outcome]), ink(f" {end.seconds:.1f} s", DIM)]


def figure_lines(check: Check, width: int) -> list[Line]:
    """The numbers that a branch used: its roll against its chance, and its inputs."""
    lines = []
    if check.roll is not None and check.chance is not None:
        passed = check.roll < check.chance
        style = theme.GREEN if passed else theme.RED
        verdict = ink(f"{check.roll:.3f} {'<' if passed else '>='} {check.chance:.3f}", style)
        purpose = ink(f"{check.purpose} roll " if check.purpose else "roll ", DIM)
        bar = meter(check.roll, min(24, width - purpose.cell_length - 15), style, check.chance)
        lines.append([purpose, *bar, ink(" "), verdict])
    label = ink("inputs ", FAINT)
    for index, line in enumerate(value_lines(check.inputs or {}, width - label.cell_length)):
        lines.append([ink(" " * label.cell_length) if index else label, *line])
    return lines


def candidate_lines(found: Candidate, width: int) -> list[Line]:
    if found.chosen:
        mark, style = TICK, STRONG
    else:
        mark, style = (CROSS, DIM) if found.rejected else (ink("○ ", theme.BLUE), TEXT)
    name = [mark, ink(found.name, style), ink(f" #{found.id}" if found.id else "", DIM)]
    facts = [f"level {found.level}"] if found.level is not None else []
    facts += [f"{found.distance:.1f} tiles"] if found.distance is not None else []
    # A weight that only repeats the distance says nothing.
    if found.weight is not None and abs(found.weight - (found.distance or -1)) > 0.1:
        facts.append(f"weight {found.weight:g}")
    words = ", ".join([*facts, found.rejected] if found.rejected else facts)
    if width_of(name) + len(words) < width:
        return [spread(name, [ink(words, DIM)], width)]
    return [name, *wrap(words, width, DIM, [ink("    ")])]


@lru_cache(maxsize=16)
def _story(
    timeline: Timeline, tick: int, actor: int, killer: int
) -> tuple[list[Attacker], Decision | None]:
    """An open death is drawn with every frame, and its story takes a seek to find."""
    return death_story(timeline, Death(actor, killer, tick=tick))


def death_lines(timeline: Timeline, death: Death, width: int) -> list[Line]:
    attackers, decision = _story(timeline, death.tick, death.actor, death.killer)
    lines: list[Line] = []
    for foe in attackers:
        lead = [ink(f"{number(foe.damage):>4} ", theme.RED)]
        words = f"from {foe.name} #{foe.id}, in {plural(foe.blows, 'blow')}"
        lines += wrap(words, width, TEXT, lead)
    if decision:
        chosen = aim(decision.intent, decision.label, decision.target)
        led = f"{format_time(decision.tick)} {decision.branch} → {chosen}"
        lines += wrap(f"{led}: {decision.trace[-1].reason}", width, TEXT, [ink("after ", DIM)])
    return lines
