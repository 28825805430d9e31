"""The generator's random numbers. It draws only raw bits, which every Python version agrees on."""

import random
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from mmos_tui.model.motion import Tile
from mmos_tui.world.map.terrain import Mask

T = TypeVar("T")


class Dice:
    """A stream of random numbers for one purpose, so that one part cannot disturb another."""

    def __init__(self, seed: int, purpose: str) -> None:
        self._random = random.Random(f"{seed} {purpose}")

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self._random.random()

    def below(self, count: int) -> int:
        return int(self._random.random() * count)

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.below(len(choices))]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return sorted(items, key=lambda _: self._random.random())

    def tiles(self, mask: Mask) -> list[Tile]:
        """The tiles of a mask, in a random order."""
        ys, xs = np.nonzero(mask)
        order = np.frombuffer(self._random.randbytes(4 * len(xs)), "<u4").argsort(kind="stable")
        return list(zip(xs[order].tolist(), ys[order].tolist(), strict=True))
