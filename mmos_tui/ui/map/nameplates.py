"""Labels beside the selected actor and its opponent: who they are, and how they are doing."""

from math import ceil

from mmos_tui.game.view import ActorView, Gauge
from mmos_tui.ui.map import looks
from mmos_tui.ui.map.canvas import UNDERLINE, Cell
from mmos_tui.ui.map.paint import rgb
from mmos_tui.ui.map.picture import LONGEST_NAME, Picture, health_share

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
    """The name is also a health bar: its background is filled as far as the actor's health."""
    canvas = picture.canvas
    name = view.name.partition(" ")[0] if picture.world and view.is_principal else view.name
    name = name[:LONGEST_NAME]
    span = canvas.write(name, _starts(cell, len(name), extends_left), looks.CURSOR)
    if span is None:
        return
    row, columns = span
    canvas.papers[span] = _PLATE
    if view.health:
        share = min(1.0, max(0.0, health_share(view)))
        bar = row, slice(columns.start, columns.start + ceil(len(name) * share))
        canvas.papers[bar] = _HEALTH[max(least for least in _HEALTH if least <= share)]
        if canvas.palette == "few":
            canvas.emphasis[bar] = UNDERLINE
    for gauge in view.gauges:
        if words := _gauge_words(gauge):
            left = columns.stop - len(words) if extends_left else columns.start
            left = max(0, min(left, canvas.columns - len(words)))
            starts = [(left, row + 1), (left, row + 2), (left, row - 1)]
            if span := canvas.write(words, starts, _DRAINING if gauge.is_draining else _SPENT):
                canvas.papers[span] = looks.DARK
            return


def _gauge_words(gauge: Gauge) -> str:
    if gauge.wait is not None:
        return f"{gauge.name.lower()} spent"
    if not gauge.is_draining:
        return ""
    return f"{gauge.phase}, {gauge.value:.1f} {gauge.unit} left" if gauge.maximum else gauge.phase


def _starts(cell: Cell, length: int, extends_left: bool) -> list[Cell]:
    column, row = cell
    left, right = column - length, column + 1
    sides = (left, right) if extends_left else (right, left)
    return [(start, row + down) for start in sides for down in (1, 2, 3, -1)]
