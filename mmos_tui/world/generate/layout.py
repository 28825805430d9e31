"""Gives each island a plot of sea of its own."""

from dataclasses import dataclass
from math import ceil, sqrt

from mmos_tui.model.errors import InputError
from mmos_tui.model.words import plural
from mmos_tui.world.generate.dice import Dice
from mmos_tui.world.spec import GenerateSpec

SMALLEST_WIDTH, SMALLEST_HEIGHT = 28, 14
# A terminal cell is twice as tall as it is wide, so a plot like this looks square.
_ASPECT = 2.1


@dataclass(frozen=True)
class Plot:
    """The rectangle of the map, in tiles, that one island may use."""

    left: int
    top: int
    width: int
    height: int


def plots(spec: GenerateSpec) -> list[Plot]:
    """Staggered rows of plots that never overlap."""
    dice = Dice(spec.seed, "layout")
    rows = _row_count(spec)
    counts = dice.shuffled([(spec.islands + row) // rows for row in range(rows)])
    cell_height = spec.height // rows
    usual = sqrt(0.7 * spec.width * spec.height / spec.islands * _ASPECT)
    found = []
    for row, count in enumerate(counts):
        cell_width = spec.width // count
        for column in range(count):
            wanted = min(usual * dice.between(0.9, 1.12), cell_height * 2.8)
            width = min(cell_width, max(SMALLEST_WIDTH, int(wanted)))
            height = int(width / dice.between(_ASPECT - 0.15, _ASPECT + 0.25))
            height = min(cell_height, max(SMALLEST_HEIGHT, height))
            left = column * cell_width + dice.below(cell_width - width + 1)
            top = row * cell_height + dice.below(cell_height - height + 1)
            found.append(Plot(left, top, width, height))
    return found


def room_for_islands(spec: GenerateSpec) -> int:
    return (spec.width // SMALLEST_WIDTH) * (spec.height // SMALLEST_HEIGHT)


def _row_count(spec: GenerateSpec) -> int:
    def cell(rows: int) -> tuple[int, int]:
        return spec.width // ceil(spec.islands / rows), spec.height // rows

    fitting = [
        rows
        for rows in range(1, spec.islands + 1)
        if cell(rows)[0] >= SMALLEST_WIDTH and cell(rows)[1] >= SMALLEST_HEIGHT
    ]
    if not fitting:
        islands = plural(room_for_islands(spec), "island")
        raise InputError(
            f"A map of {spec.width}×{spec.height} has room for {islands}, not "
            f"{spec.islands}: each needs {SMALLEST_WIDTH}×{SMALLEST_HEIGHT} tiles. "
            "Raise width and height, or lower islands."
        )
    return max(fitting, key=lambda rows: min(cell(rows)[0], cell(rows)[1] * _ASPECT))
