"""What a mob's brain sees of the mob itself. Part of the public API."""

from msgspec import Struct

from mmos_tui.model.motion import Point


class MobMe(Struct, frozen=True):
    """The mob that is deciding."""

    id: int
    name: str
    species: str
    style: str
    at: Point
    home: Point
    level: int
    hp: float
    max_hp: float
    damage: float
    speed: float


class Budget(Struct, frozen=True):
    """A mob's kite budget or retreat budget, in seconds."""

    remaining: float
    max: float  # 0 is unlimited
    exhausted: bool = False
    hold: float = 0.0  # the seconds until an exhausted budget can be spent again
    draining: bool = False  # whether it was spent on the last tick
