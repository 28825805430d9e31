"""Labels beside the selected actor and its opponent: who they are, and how they are doing."""

from math import ceil

from mmos_tui.game.view import ActorView, Gauge
from mmos_tui.ui.map import looks
from mmos_tui.ui.map.canvas import UNDERLINE, Cell
from mmos_tui.ui.map.paint import rgb
from mmos_tui.ui.map.picture import LONGEST_NAME, Picture

_NARROW_COLUMNS = 60
_PLATE, _DRAINING, _SPENT = map(rgb, (0x262626, 0xFFAF5F, 0xFF5F5F))
# The colour of a health bar, from each share of health upwards.
_HEALTH = {
    0.0: rgb(0x870000),
    looks.NEAR_DEATH_SHARE: rgb(0x875F00),
    looks.WOUNDED_SHARE: rgb(0x005F00),
}


def add_nameplates(picture: Picture, me: ActorView, opponent: ActorView | None) -> None:
    """The plates hang below the pair and point away from each other. Damage shows above them."""
    mine, theirs = (
        picture.cell_of.get(me.id),
        picture.cell_of.get(opponent.id if opponent else None),
    )
    is_on_the_left = bool(mine and theirs and mine[0] <= theirs[0])
    if mine:
        _add_plate(picture, me, mine, extends_left=is_on_the_left)
    if opponent and theirs:
        _add_plate(picture, opponent, theirs, extends_left=not is_on_the_left)


def _add_plate(picture: Picture, view: ActorView, cell: Cell, extends_left: bool) -> None:
    """Write the name, filled like a health bar, and then any budget that is in use or spent."""
    canvas = picture.canvas
    name = view.name.partition(" ")[0] if picture.world and view.is_principal else view.name
    name = name[:LONGEST_NAME]
    gauge = next((g for g in view.gauges if g.is_draining or g.wait is not None), None)
    words = f" {_gauge_words(gauge, canvas.columns < _NARROW_COLUMNS)}" if gauge else ""
    starts = _starts(cell, len(name + words), extends_left, canvas.columns)
    if (span := canvas.write(name + words, starts, looks.CURSOR)) is None:
        return
    row, left = span[0], span[1].start
    canvas.papers[span] = _PLATE
    if gauge:
        after_name = row, slice(left + len(name), span[1].stop)
        canvas.inks[after_name] = _DRAINING if gauge.is_draining else _SPENT
        canvas.papers[after_name] = looks.DARK
    if view.health:
        share = min(1.0, max(0.0, view.health_share))
        bar = row, slice(left, left + ceil(len(name) * share))
        canvas.papers[bar] = _HEALTH[max(least for least in _HEALTH if least <= share)]
        if canvas.palette == "few":
            canvas.emphasis[bar] = UNDERLINE


def _gauge_words(gauge: Gauge, is_brief: bool) -> str:
    if gauge.wait is not None:
        return "budget spent" if is_brief else f"{gauge.name.lower()} spent"
    if not gauge.maximum:
        return gauge.phase
    left = f"{gauge.value:.1f} {gauge.unit}"
    return f"{gauge.phase} {left}" if is_brief else f"{gauge.phase}, {left} left"


def _starts(cell: Cell, length: int, extends_left: bool, columns: int) -> list[Cell]:
    """Within two rows of the actor, and slid sideways if the map's edge is in the way."""
    column, row = cell
    left, right = max(0, column - length), min(column + 1, columns - length)
    sides = (left, right) if extends_left else (right, left)
    return [(start, row + down) for start in sides for down in (1, 2, -1, -2)]
