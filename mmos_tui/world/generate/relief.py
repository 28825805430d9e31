"""Shapes one island: its coast, beaches, woods, hills and peaks."""

import numpy as np
import tcod.noise
from numpy.typing import NDArray

from mmos_tui.world.generate.dice import Dice
from mmos_tui.world.map.ground import Ground
from mmos_tui.world.map.regions import label
from mmos_tui.world.map.terrain import Mask, Terrain, walkable

Field = NDArray[np.float64]

_LAND_SHARE = 0.45
_BEARINGS = ((1, 0), (0.5, 0.87), (-0.5, 0.87), (-1, 0), (-0.5, -0.87), (0.5, -0.87))


def island(width: int, height: int, dice: Dice) -> Terrain:
    """One walkable region, with open water all around it."""
    land = _coast(width, height, dice)
    inland = _steps_inland(land)
    size = width / 64

    def noise(tiles_across: float) -> Field:
        return noise_field(width, height, tiles_across, dice)

    terrain = np.where(land, Ground.GRASS, Ground.WATER).astype(np.uint8)
    woods = noise(15 * size**0.5) + 0.4 * noise(4)
    terrain[_highest(woods, inland > 1, dice.between(0.24, 0.4))] = Ground.FOREST
    ridges = 0.9 * inland / inland.max() - 1.3 * np.abs(noise(34 * size)) + 0.3 * noise(7)
    terrain[_highest(ridges, inland > 2, dice.between(0.2, 0.3))] = Ground.HILL
    terrain[_highest(ridges, inland > 2, dice.between(0.05, 0.09))] = Ground.MOUNTAIN
    beach = noise(20)
    terrain[land & (inland == 1) & (beach > -0.65)] = Ground.SAND
    # A beach is wider from side to side, so that it looks even in a terminal.
    by_water = ~(np.roll(land, 2, axis=1) & np.roll(land, -2, axis=1))
    terrain[land & (inland == 2) & (beach > np.where(by_water, -0.3, 0.45))] = Ground.SAND

    ground = walkable(terrain)
    terrain[ground & ~_largest(ground)] = Ground.MOUNTAIN
    _add_skerries(terrain, land, dice)
    return terrain


def _add_skerries(terrain: Terrain, land: Mask, dice: Dice) -> None:
    """A few bare rocks off the coast. Water on all their sides keeps the sea in one piece."""
    near = beside(beside(land))
    offshore = beside(beside(near)) & ~near
    offshore[:2] = offshore[-2:] = offshore[:, :3] = offshore[:, -3:] = False
    for x, y in dice.tiles(offshore)[: 2 + dice.below(4)]:
        if not terrain[y - 1 : y + 2, x - 1 : x + 3].any():
            terrain[y, x : x + 1 + dice.below(2)] = Ground.MOUNTAIN


def beside(mask: Mask) -> Mask:
    """The mask and every tile at one of its sides."""
    grown = mask.copy()
    grown[1:] |= mask[:-1]
    grown[:-1] |= mask[1:]
    grown[:, 1:] |= mask[:, :-1]
    grown[:, :-1] |= mask[:, 1:]
    return grown


def noise_field(width: int, height: int, tiles_across: float, dice: Dice) -> Field:
    """Noise in -1..1 whose blobs look round in a terminal."""
    noise = tcod.noise.Noise(2, seed=dice.below(2**31))
    xs = np.arange(width) / tiles_across + dice.between(0, 100)
    ys = np.arange(height) * 2 / tiles_across + dice.between(0, 100)
    return noise.sample_ogrid([xs, ys]).T.astype(np.float64)


def _coast(width: int, height: int, dice: Dice) -> Mask:
    """A dome with bays bitten out of it, bent by broad noise and frayed by fine noise."""

    def noise(share_of_width: float) -> Field:
        return noise_field(width, height, max(5, share_of_width * width), dice)

    x = np.linspace(-1, 1, width)[None, :]
    y = np.linspace(-1, 1, height)[:, None]
    bent_x = x + 0.22 * noise(0.6) + 0.08 * noise(0.22)
    bent_y = y + 0.22 * noise(0.6) + 0.08 * noise(0.22)
    altitude = -0.8 * (bent_x**2 + bent_y**2 + dice.between(-0.7, 0.7) * bent_x * bent_y)
    for towards_x, towards_y in dice.shuffled(_BEARINGS)[: 2 + dice.below(2)]:
        along = bent_x * towards_x + bent_y * towards_y - dice.between(0.55, 0.75)
        across = bent_y * towards_x - bent_x * towards_y + dice.between(-0.15, 0.15)
        bay = np.maximum(1 - (along / 0.55) ** 2 - (across / dice.between(0.3, 0.55)) ** 2, 0)
        altitude -= 0.62 * bay * bay
    for share, strength in ((0.4, 0.16), (0.2, 0.13), (0.1, 0.1), (0.04, 0.04)):
        altitude += strength * noise(share)
    # The sea floor falls away towards the plot's edge, so that no coast is cut straight.
    altitude -= 5 * np.maximum(x * x + y * y - 0.7, 0) ** 2
    altitude -= 2 * np.maximum(x * x - 0.75, 0) + 2 * np.maximum(y * y - 0.7, 0)
    inside = np.zeros((height, width), np.bool_)
    inside[1:-1, 2:-2] = True
    land = _highest(altitude, inside, _LAND_SHARE * inside.size / inside.sum())

    padded = np.pad(land, 1).astype(np.int8)
    around = sum(padded[j : j + height, i : i + width] for j in range(3) for i in range(3))
    return _largest(inside & (np.asarray(around) >= 5))


def _steps_inland(land: Mask) -> NDArray[np.int32]:
    steps, left = np.zeros(land.shape, np.int32), land
    while left.any():
        steps[left] += 1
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
