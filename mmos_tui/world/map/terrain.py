"""A grid of ground, and how a map is written as text."""

import numpy as np
from numpy.typing import NDArray

from mmos_tui.world.map.ground import Ground

Terrain = NDArray[np.uint8]  # indexed [y, x]
Mask = NDArray[np.bool_]

SYMBOLS = "~^.,Tn:"  # in the order of Ground


def walkable(terrain: Terrain) -> Mask:
    return terrain >= Ground.GRASS


def from_text(text: str) -> Terrain:
    """Read a map that has passed the checks: even rows of known symbols."""
    rows = text.split()
    table = bytes.maketrans(SYMBOLS.encode(), bytes(Ground))
    return np.frombuffer("".join(rows).encode().translate(table), np.uint8).reshape(len(rows), -1)


def to_text(terrain: Terrain) -> str:
    symbols = np.frombuffer(SYMBOLS.encode(), np.uint8)[terrain]
    return "".join(row.tobytes().decode() + "\n" for row in symbols)
