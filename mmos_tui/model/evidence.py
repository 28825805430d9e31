"""Why a decision went the way that it did.

Reasons are stored as finished words, so a recording explains itself without the rules or the
brain that made it.
"""

from typing import NamedTuple

from msgspec import Struct

from mmos_tui.model.motion import Place
from mmos_tui.model.scalar import Scalar

NO_REASON = "applies"  # stored for a winning branch that gave no reason of its own


class Candidate(Struct, frozen=True, omit_defaults=True, gc=False):
    """Something that a branch weighed: an actor (`id`), a place (`at`) or an errand (neither)."""

    name: str
    id: int | None = None
    at: Place | None = None
    distance: float | None = None
    weight: float | None = None
    rejected: str | None = None
    chosen: bool = False
    level: int | None = None  # an actor's


class Check(Struct, frozen=True, omit_defaults=True, gc=False):
    """One branch that was tried, with its evidence. A trace is a tuple of these, in order."""

    branch: str
    taken: bool
    reason: str
    roll: float | None = None
    chance: float | None = None
    purpose: str | None = None  # the roll's name, by which a user can fix it
    inputs: dict[str, Scalar] | None = None
    candidates: tuple[Candidate, ...] = ()
    # Only games that are read through a feed give these three.
    depth: int | None = None  # its level in a behaviour tree, from 0 at the root
    status: str | None = None  # a behaviour tree node's result, such as "running"
    score: float | None = None  # its utility, in a system that picks the highest


class Remade(NamedTuple):
    """What came of making a past decision again."""

    trace: tuple[Check, ...]
    name: str = ""  # the intent or the plan; empty if no branch applied
    label: str = ""
    target: int | None = None
