"""Lines for the evidence behind a choice or a death, shared by the log, inspector and sheets."""

from collections.abc import Mapping
from functools import lru_cache

from mmos_tui.game.description import Game
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.events import Death, IntentEnd
from mmos_tui.model.evidence import Candidate, Check
from mmos_tui.model.words import number, plural, value_words, who
from mmos_tui.query.choices import Choice, latest_choice
from mmos_tui.query.fights.bouts import latest_bout, shares_in
from mmos_tui.query.reading import views_on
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
    unit = "tiles" if found.rejected else "tiles away"
    facts += [f"{found.distance:.1f} {unit}"] if found.distance is not None else []
    # A weight that only repeats the distance says nothing.
    if found.weight is not None and abs(found.weight - (found.distance or -1)) > 0.1:
        facts.append(f"weight {found.weight:g}")
    words = ", ".join([*facts, found.rejected] if found.rejected else facts)
    if width_of(name) + len(words) < width:
        return [spread(name, [ink(words, DIM)], width)]
    return [name, *wrap(words, width, DIM, [ink("    ")])]


@lru_cache(maxsize=16)  # an open death is drawn with every frame, and this takes a seek
def _last_choice(game: Game, timeline: Timeline, tick: int, actor: int) -> Choice | None:
    victim = views_on(game, timeline)(tick, actor) if timeline.block_at(tick) else None
    return latest_choice(timeline, victim) if victim else None


def death_lines(game: Game, timeline: Timeline, death: Death, width: int) -> list[Line]:
    """Who did the damage in the bout that it died in, and which decision led there."""
    lines: list[Line] = []
    bout = latest_bout(game, timeline, death.actor, death.tick)
    shares = shares_in(game, timeline, bout) if bout and bout.end == death.tick else []
    for foe in sorted(shares, key=lambda share: -share.damage_to_actor):
        if foe.blows_on_actor:
            lead = [ink(f"{number(foe.damage_to_actor):>4} ", theme.RED)]
            words = f"from {who(foe.name, foe.actor)}, in {plural(foe.blows_on_actor, 'blow')}"
            lines += wrap(words, width, TEXT, lead)
    if choice := _last_choice(game, timeline, death.tick, death.actor):
        chosen = choice.aim if choice.branch == choice.name else f"{choice.branch} → {choice.aim}"
        led = ": ".join(filter(None, (f"{game.times.format(choice.tick)} {chosen}", choice.reason)))
        lines += wrap(led, width, TEXT, [ink("after ", DIM)])
    return lines
