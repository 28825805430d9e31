"""Rolls. Each is a pure function of its arguments, so no roll can shift another."""

from collections.abc import Callable
from hashlib import blake2b
from math import trunc

from mmos_tui.model.motion import Point, distance

_EMPTY_HASHER = blake2b(digest_size=8)  # quicker to copy than to set up again
_FACES = 1_000_000
_SCATTER_STRIDE = 1_000_003  # a prime, so that stepping by it visits every tile once
_SCATTER_TRIES = 400

# The built-in purposes that `:roll` can fix. A user's brain adds its own.
BRAIN_PURPOSES = ("logout", "pvp", "fight", "errand", "explore", "island", "wander", "idle")
ADVENTURER_PURPOSES = ("rested", "session", "offline", "gold", "gear", "drop", "price")
MOB_PURPOSES = ("stroll", "pause", "turn")


def roll(seed: int, actor_id: int, purpose: str, number: int | str) -> float:
    """A number from 0 up to, but never, 1."""
    hasher = _EMPTY_HASHER.copy()
    hasher.update(f"{seed}/{actor_id}/{purpose}/{number}".encode())
    return int.from_bytes(hasher.digest()) % _FACES / _FACES


def between(rolled: float, low: float, high: float) -> float:
    return low + rolled * (high - low)


def whole_between(rolled: float, low: int, high: int) -> int:
    """Evenly from `low` to `high`, both included."""
    return low + int(rolled * (high - low + 1))


def scatter(rolled: float, around: Point, radius: float, fits: Callable[[Point], bool]) -> Point:
    """The centre of a tile within `radius` that fits, or `around` itself if none is found."""
    tiles = trunc(radius)
    side = 2 * tiles + 1
    left, top = trunc(around[0]) - tiles + 0.5, trunc(around[1]) - tiles + 0.5
    index = trunc(rolled * side * side)
    for _ in range(min(side * side, _SCATTER_TRIES)):
        y, x = divmod(index, side)
        spot = left + x, top + y
        if distance(spot, around) <= radius and fits(spot):
            return spot
        index = (index + _SCATTER_STRIDE) % (side * side)
    return around
