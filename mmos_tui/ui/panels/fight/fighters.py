"""The two sides of a fight: who they are, and how much health they have left."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from rich.style import Style

from mmos_tui.game.view import ActorView
from mmos_tui.model.words import number
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, column, fit, ink, meter, spread, tank
from mmos_tui.ui.panels.actors import health_style, health_words
from mmos_tui.ui.panels.gauges import phase_badge
from mmos_tui.ui.theme import BOLD, DIM, STRONG

# A thick bar in the colour of a thin one would outshine the rest of the screen.
_MUTED = {
    theme.GREEN: Style(color="#5faf5f"),
    theme.GOLD: Style(color="#d7af5f"),
    theme.RED: Style(color="#d75f5f"),
}


class Blow(NamedTuple):
    """A hit that is recent enough to be shown."""

    attacker: int | None
    target: int | None
    damage: float
    age: int  # in ticks


class Fighter(NamedTuple):
    """One side of the fight."""

    view: ActorView
    glyph: Line
    lost: float  # the damage that it has just taken

    @staticmethod
    def of(view: ActorView, glyph: Line, blows: Sequence[Blow]) -> Fighter:
        return Fighter(view, glyph, sum(blow.damage for blow in blows if blow.target == view.id))


def health_lines(fighters: Sequence[Fighter], width: int, is_brief: bool) -> list[Line]:
    """The fighters side by side: on one line if `is_brief`, and otherwise on two."""
    gap = 2 if is_brief else 3
    half = (width - gap) // 2
    sides = [[_brief(one, half)] if is_brief else _full(one, half) for one in fighters]
    between = ink(" " * (width - 2 * half))
    return [[*fit(left, half), between, *right] for left, right in zip(*sides, strict=True)]


def _bar(fighter: Fighter, width: int) -> Line:
    if (health := fighter.view.health) is None:
        return [column(fighter.view.activity, width, DIM)]
    share = fighter.view.health_share
    return tank(share, width, _MUTED[health_style(share)], lost=fighter.lost / (health[1] or 1))


def _brief(fighter: Fighter, width: int) -> Line:
    if (view := fighter.view).health is None:
        return [*fighter.glyph, ink(f" {view.name} ", STRONG), ink(view.activity, DIM)]
    now = health_words(fighter.view).partition("/")[0]
    figure = ink(f"{now:>3}", theme.RED + BOLD if fighter.lost else theme.TEXT)
    bar = _bar(fighter, width - 3 - figure.cell_length)
    return [*fighter.glyph, ink(" "), *bar, ink(" "), figure]


def _full(fighter: Fighter, width: int) -> list[Line]:
    view = fighter.view
    figure = [ink(health_words(view))]
    is_long = len(view.name) > width - 14
    name = view.name.partition(" ")[0] if is_long and view.is_principal else view.name
    if fighter.lost:
        figure.insert(0, ink(f"-{number(round(fighter.lost, 1))} ", theme.RED + BOLD))
    return [spread([*fighter.glyph, ink(f" {name}", STRONG)], figure, width), _bar(fighter, width)]


def attacker_line(attacker: ActorView, glyph: Line, victim: ActorView, width: int) -> Line:
    """One of the further opponents, beyond the one that the panel is about."""
    is_only_aimed_at = victim.target_id == attacker.id and attacker.target_id != victim.id
    line = [
        ink("→ " if is_only_aimed_at else "+ ", theme.RED + BOLD),
        *glyph,
        ink(f" {attacker.name}"),
    ]
    facts: Line = []
    if width >= 36:
        line.append(ink(f" #{attacker.id}", DIM))
        facts += phase_badge(attacker.gauges[0]) if attacker.gauges else []
    if attacker.health:
        share = attacker.health_share
        facts += [ink(" "), *meter(share, 5, health_style(share))]
    if (gap := attacker.distance_to(victim)) is not None:
        facts.append(ink(f" {gap:4.1f}", DIM))
    return spread(line, facts, width)
