"""Shapes one island: its coast, beaches, woods, hills and peaks."""

import numpy as np
import tcod.noise
from numpy.typing import NDArray

from mmos_tui.world.generate.dice import Dice
from mmos_tui.world.regions import label
from mmos_tui.world.terrain import Ground, Mask, Terrain, walkable

Field = NDArray[np.float64]

_LAND_SHARE = 0.47


def island(width: int, height: int, dice: Dice) -> Terrain:
    """One walkable region, with open water all around it."""
    land = _coast(width, height, dice)
    inland = _steps_inland(land)
    size = width / 64

    def noise(tiles_across: float) -> Field:
        return _noise(width, height, tiles_across, dice)

    terrain = np.where(land, Ground.GRASS, Ground.WATER).astype(np.uint8)
    woods = noise(15 * size**0.5) + 0.25 * noise(4)
    terrain[_highest(woods, inland > 1, dice.between(0.24, 0.4))] = Ground.FOREST
    ridges = 0.9 * inland / inland.max() - 1.3 * np.abs(noise(34 * size)) + 0.3 * noise(9)
    terrain[_highest(ridges, inland > 2, dice.between(0.2, 0.3))] = Ground.HILL
    terrain[_highest(ridges, inland > 2, dice.between(0.06, 0.1))] = Ground.MOUNTAIN
    beach = noise(20)
    terrain[land & (inland <= np.where(beach > 0.15, 2, 1)) & (beach > -0.5)] = Ground.SAND

    ground = walkable(terrain)
    terrain[ground & ~_largest(ground)] = Ground.MOUNTAIN
    return terrain


def beside(mask: Mask) -> Mask:
    """The mask and every tile at one of its sides."""
    grown = mask.copy()
    grown[1:] |= mask[:-1]
    grown[:-1] |= mask[1:]
    grown[:, 1:] |= mask[:, :-1]
    grown[:, :-1] |= mask[:, 1:]
    return grown


def _noise(width: int, height: int, tiles_across: float, dice: Dice) -> Field:
    """Noise in -1..1 whose blobs look round in a terminal."""
    noise = tcod.noise.Noise(
        2,
        implementation=tcod.noise.Implementation.FBM,
        octaves=1,
        seed=dice.below(2**31),
    )
    xs = np.arange(width) / tiles_across + dice.between(0, 100)
    ys = np.arange(height) * 2 / tiles_across + dice.between(0, 100)
    return noise.sample_ogrid([xs, ys]).T.astype(np.float64)


def _coast(width: int, height: int, dice: Dice) -> Mask:
    """A dome, bent by broad noise into bays and headlands, and frayed by fine noise."""
    x = np.linspace(-1, 1, width)[None, :]
    y = np.linspace(-1, 1, height)[:, None]
    tilt = dice.between(-0.5, 0.5)
    altitude = -(x * x + y * y + tilt * x * y)
    for share, strength in ((0.55, 0.36), (0.26, 0.24), (0.12, 0.12), (0.055, 0.05)):
        altitude = altitude + strength * _noise(width, height, max(5, share * width), dice)
    # The sea floor falls away near the plot's edge, so that no coast is cut straight.
    edge = np.maximum(np.maximum(np.abs(x), np.abs(y)) - 0.75, 0) * 4
    altitude -= 0.9 * edge * edge
    inside = np.zeros((height, width), np.bool_)
    inside[1:-1, 2:-2] = True
    land = _highest(altitude, inside, _LAND_SHARE * inside.size / inside.sum())

    padded = np.pad(land, 1).astype(np.int8)
    around = sum(padded[j : j + height, i : i + width] for j in range(3) for i in range(3))
    return _largest(inside & (np.asarray(around) >= 5))


def _steps_inland(land: Mask) -> NDArray[np.int32]:
    steps, left = np.zeros(land.shape, np.int32), land
    while left.any():
        steps += left
        left = ~beside(~left)
    return steps


def _highest(field: Field, among: Mask, share: float) -> Mask:
    values = np.sort(field[among])
    if not values.size:
        return among
    highest: Mask = among & (field > values[int((1 - share) * (values.size - 1))])
    return highest


def _largest(mask: Mask) -> Mask:
    labels = label(mask)
    largest: Mask = labels == 1 + np.bincount(labels[mask])[1:].argmax()
    return largest
