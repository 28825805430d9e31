"""Labels beside the fighters: who they are, and what they are doing."""

from collections.abc import Sequence
from math import ceil

from mmos_tui.game.view import ActorView
from mmos_tui.ui.map import looks
from mmos_tui.ui.map.canvas import BOLD, UNDERLINE, Cell
from mmos_tui.ui.map.paint import rgb
from mmos_tui.ui.map.picture import LONGEST_NAME, Picture
from mmos_tui.ui.terminal import RGB

Span = tuple[int, slice]  # a row, and some of its columns

_PLATE, _SPENT, _FOE = map(rgb, (0x262626, 0xFF5F5F, 0xFFD7AF))
_PROGRESS_CELLS = 5
# The colour of a health bar, from each share of health upwards.
_HEALTH = {
    0.0: rgb(0x870000),
    looks.NEAR_DEATH_SHARE: rgb(0x875F00),
    looks.WOUNDED_SHARE: rgb(0x005F00),
}


def add_nameplates(picture: Picture, fighters: Sequence[ActorView]) -> None:
    """Each plate touches its actor, and points away from the others. Damage shows above them."""
    cells = {view.id: cell for view in fighters if (cell := picture.cell_of.get(view.id))}
    plates = []
    for view in fighters:
        if cell := cells.get(view.id):
            others = [other for actor, other in cells.items() if actor != view.id]
            extends_left = bool(others) and cell <= others[0]
            ink = looks.CURSOR if view is fighters[0] else _FOE
            plates.append((view, extends_left, _add_name(picture, view, extends_left, ink)))
    for view, extends_left, name in plates:
        add_doing(picture, view, extends_left, name, is_crowded=len(plates) > 2)


def _add_name(picture: Picture, view: ActorView, extends_left: bool, ink: RGB) -> Span | None:
    """It is filled like a health bar."""
    canvas, cell = picture.canvas, picture.cell_of[view.id]
    name = view.name.partition(" ")[0] if picture.world and view.is_principal else view.name
    name = name[:LONGEST_NAME]
    span = canvas.write(name, _starts(picture, cell, len(name), extends_left), ink)
    if span:
        canvas.papers[span] = _PLATE
    if span and view.health and not view.is_dead:
        share = min(1.0, max(0.0, view.health_share))
        bar = span[0], slice(span[1].start, span[1].start + ceil(len(name) * share))
        canvas.papers[bar] = _HEALTH[max(least for least in _HEALTH if least <= share)]
        if canvas.palette == "few":
            canvas.emphasis[bar] = UNDERLINE
    return span


def add_doing(
    picture: Picture,
    view: ActorView,
    extends_left: bool = False,
    name: Span | None = None,
    is_crowded: bool = True,
) -> None:
    """Under its name, or else by the actor. In a crowd it begins with the actor's own glyph."""
    canvas, cell, (forms, ink) = picture.canvas, picture.cell_of[view.id], _doing(view)
    lead = (
        f"{looks.look_of(view, picture.world).glyph}: " if is_crowded and not view.is_dead else ""
    )
    for words in (lead + form for form in forms):
        starts = _starts(picture, cell, len(words), extends_left)
        if name:
            row, left, right = name[0], name[1].start, name[1].stop - len(words)
            ends = (right, left) if left < cell[0] else (left, right)
            starts = [(start, row + down) for start in ends for down in (1, -1)]
        starts = [
            start for start in starts if _is_clear_of_others(picture, cell, start, len(words))
        ]
        if written := canvas.write(words, starts, ink, BOLD):
            canvas.papers[written] = looks.DARK
            return


def _is_clear_of_others(picture: Picture, own: Cell, start: Cell, length: int) -> bool:
    """Words that stand next to an actor on its row are read as that actor's."""
    left, row = start
    beside = ((column, row) for column in (left - 2, left - 1, left + length, left + length + 1))
    return all(cell == own or cell not in picture.actor_at for cell in beside)


def _doing(view: ActorView) -> tuple[list[str], RGB]:
    """Words on its action, or on a budget that is in use or spent, and then any shorter forms."""
    if view.is_dead:
        return ["dies"], _SPENT
    if action := view.action:
        done = round(_PROGRESS_CELLS * action.share_done)
        progress = "━" * done + "─" * (_PROGRESS_CELLS - done)
        return [f"{action.name[:LONGEST_NAME]} {progress}"], looks.SHAPE
    for gauge in view.gauges:
        if gauge.wait is not None:
            return [f"{gauge.name.lower()} spent", "budget spent", "spent"], _SPENT
        if gauge.is_draining:
            left = [f"{gauge.phase}, {gauge.value:.1f} {gauge.unit} left"] if gauge.maximum else []
            return [*left, gauge.phase], looks.RING_DRAINING
    return [], _SPENT


def _starts(picture: Picture, cell: Cell, length: int, extends_left: bool) -> list[Cell]:
    """Beside the actor, or else under or over it. It may not touch anybody else."""
    column, row = cell
    beside = [(column - length - 1, row), (column + 2, row)][:: 1 if extends_left else -1]
    ends = (column - length + 1, column)[:: 1 if extends_left else -1]
    stacked = [(start, row + down) for down in (1, -1) for start in ends]

    starts = beside[0], *stacked, beside[1]
    return [start for start in starts if _is_clear_of_others(picture, cell, start, length)]
