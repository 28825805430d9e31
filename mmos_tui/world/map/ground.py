"""The kinds of ground. They are apart from `terrain`, so that naming one does not import numpy."""

from enum import IntEnum


class Ground(IntEnum):
    WATER = 0
    MOUNTAIN = 1
    GRASS = 2
    SAND = 3
    FOREST = 4
    HILL = 5
    ROAD = 6
