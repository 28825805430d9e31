"""Finds a stage for the first fight: a lone adventurer, and a caster with room to kite."""

from dataclasses import dataclass

import numpy as np

from mmos_tui.model.motion import Tile
from mmos_tui.world.generate.isle import Isle
from mmos_tui.world.map.ground import Ground

_APART = 8  # within the adventurer's sight, and outside the caster's aggro
_RUN = 14  # tiles of open ground that a whole kite budget needs


@dataclass(frozen=True)
class Stage:
    """Where the two sides of the first fight start."""

    isle: Isle
    adventurer: Tile
    caster: Tile


def find_stage(isles: list[Isle]) -> Stage | None:
    """The best stretch of open ground that leads away from a village, if there is any."""
    best, best_worth = None, 0.0
    for isle in isles:
        inn_x, inn_y = isle.villages[0]
        from_inns = isle.squared_distance(isle.villages)
        ys, xs = np.nonzero(isle.home & (from_inns >= 10**2) & (from_inns <= 14**2))
        for x, y in zip(xs.tolist(), ys.tolist(), strict=True):
            away = 1 if x > inn_x else -1
            left, right = sorted((x, x + away * _RUN))
            # The plot's edge is water, so a run that leaves the plot fails this too.
            if not isle.ground[y, max(0, left) : right + 1].all():
                continue
            caster = x + away * _APART, y
            if from_inns[y, caster[0]] < 12**2:
                continue
            # A small screen shows about 9 rows. It should hold the village and some sea.
            view = isle.terrain[max(0, y - 4) : y + 5, max(0, x - 20) : x + 21]
            sea = float((view == Ground.WATER).mean())
            base = 11 if isle.home[y, caster[0]] else 9
            worth = base - max(0, abs(y - inn_y) - 3) / 2 - abs(sea - 0.3)
            if worth > best_worth:
                best, best_worth = Stage(isle, (x, y), caster), worth
    return best
