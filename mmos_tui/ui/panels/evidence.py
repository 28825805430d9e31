"""Lines for the evidence behind a decision or a death, shared by the log and the inspector."""

from collections.abc import Mapping
from functools import lru_cache

from rich.segment import Segment

from mmos_tui.debug.deaths import Attacker, death_story
from mmos_tui.debug.describe import aim_words, number, value_words
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.events import Death, Decision, IntentEnd
from mmos_tui.model.evidence import Check
from mmos_tui.model.ticks import format_time
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, column, flow, ink, wrap
from mmos_tui.ui.theme import DIM, FAINT, TEXT

OUTCOME_STYLES = {
    "done": theme.GREEN,
    "timeout": theme.RED,
    "failed": theme.ORANGE,
    "died": theme.RED,
    "dropped": theme.VIOLET,
    "interrupted": theme.VIOLET,
}


def branch_name(name: str, width: int = 8) -> Segment:
    return column(name, max(width, len(name) + 1), theme.BRANCHES.get(name, theme.USERS_OWN))


def check_lines(check: Check, width: int, name_width: int = 8) -> list[Line]:
    mark = ink("✓ ", theme.GREEN + theme.BOLD) if check.taken else ink("✗ ", FAINT)
    name = branch_name(check.branch, name_width)
    lead = [mark, name if check.taken else ink(name.text, DIM)]
    return wrap(check.reason, width, TEXT if check.taken else DIM, lead)


def value_lines(values: Mapping[str, object], width: int) -> list[Line]:
    return flow(([ink(f"{k} ", DIM), ink(value_words(v))] for k, v in values.items()), width)


def outcome_words(end: IntentEnd) -> Line:
    return [ink(end.outcome, OUTCOME_STYLES[end.outcome]), ink(f" {end.seconds:.1f} s", DIM)]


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
        blows = f"{foe.blows} blow{'s' * (foe.blows != 1)}"
        lead = [ink(f"{number(foe.damage):>4} ", theme.RED)]
        lines += wrap(f"from {foe.name} #{foe.id}, in {blows}", width, TEXT, lead)
    if decision:
        led = f"{format_time(decision.tick)} {decision.branch} → {aim_words(decision)}"
        lines += wrap(f"{led}: {decision.trace[-1].reason}", width, TEXT, [ink("after ", DIM)])
    return lines
