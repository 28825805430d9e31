"""Finds the space that a feed's actors use, apart from a stray that is parked far away."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import sub

from mmos_tui.model.feed import FeedActor
from mmos_tui.model.motion import Place

# Two boxes are far apart if their gap is above this, and above so many times the size of either.
_FAR_UNITS, _FAR_SIZES = 500, 4
_MOST_PATCHES, _MOST_ACTORS = 16, 50


@dataclass(slots=True)
class Patch:
    """A box around some positions, in all three axes."""

    low: Place
    high: Place
    actors: dict[int, str] = field(default_factory=dict)  # some that have widened it, with names

    @property
    def spans(self) -> Place:
        return tuple(map(sub, self.high, self.low))

    def gap(self, other: Patch) -> float:
        return float(max(*map(sub, self.low, other.high), *map(sub, other.low, self.high)))

    def is_far_from(self, other: Patch) -> bool:
        gap = self.gap(other)
        return gap > _FAR_UNITS and gap > _FAR_SIZES * max(*self.spans, *other.spans)

    def joined(self, other: Patch) -> Patch:
        low, high = map(min, self.low, other.low), map(max, self.high, other.high)
        actors = self.actors | other.actors if len(self.actors) < _MOST_ACTORS else self.actors
        return Patch(tuple(low), tuple(high), actors)


class Spread:
    """Gathers positions into patches that are far from each other, with the busiest first."""

    def __init__(self) -> None:
        self.patches: list[Patch] = []

    def add(self, actor: FeedActor, x: float, y: float, z: float) -> bool:
        """Returns whether the position was outside every patch."""
        patches = self.patches
        for patch in patches:
            low, high = patch.low, patch.high
            if low[0] <= x <= high[0] and low[1] <= y <= high[1] and low[2] <= z <= high[2]:
                return False
        place = float(x), float(y), float(z)
        new = Patch(place, place, {actor.id: actor.name})
        while patches:
            nearest = min(patches, key=new.gap)
            if nearest.is_far_from(new) and len(patches) < _MOST_PATCHES:
                break
            patches.remove(nearest)
            new = nearest.joined(new)
        patches.append(new)
        patches.sort(key=lambda patch: -len(patch.actors))
        return True

    def box_and_strays(self, ground: Patch | None) -> tuple[Patch | None, Sequence[Patch]]:
        """A stray is far from the crowd, or from the game's map. Many strays are a wide world."""
        kept, strays = self.patches, list[Patch]()
        if len(kept) == 1 and not ground:
            return kept[0], strays
        crowd = [patch for patch in kept if len(patch.actors) > 1] + ([ground] if ground else [])
        if crowd := crowd or [patch for patch in kept if patch.low != patch.high]:
            core = reduce(Patch.joined, crowd)
            strays = [patch for patch in kept if patch.is_far_from(core)]
            few = len({actor for patch in strays for actor in patch.actors})
            strays = strays if ground or few < max(2, len(core.actors)) else []
        kept = [patch for patch in kept if patch not in strays]
        return reduce(Patch.joined, kept) if kept else None, strays
