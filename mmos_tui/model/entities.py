"""What a frame holds.

Fields are stored by position: add new ones at the end, with a default. Every field's value is
immutable, so a shallow copy of an entity is a snapshot of it.
"""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from mmos_tui.model.feed import FeedEntity
from mmos_tui.model.migration import RETIRED_SETTINGS
from mmos_tui.model.motion import Point, Ramp, Walk
from mmos_tui.model.scalar import Scalar
from mmos_tui.model.shape import Shapes

DRIVES = ("fight", "explore", "craft", "trade")


class Effect(Struct, frozen=True, array_like=True, gc=False):
    """What an action does when it finishes. Make one with `heal`, `damage` or `gold`."""

    kind: Literal["heal", "damage", "gold"]
    amount: float
    target: int | None = None  # None is the actor that performs the action


class Goal(Struct, frozen=True, array_like=True, gc=False):
    """One timed step of an intent."""

    kind: str  # the name of a goal kind, such as move_to
    label: str
    target: int | None = None  # an actor or a node
    to: Point | None = None
    action: str = ""  # what an interact goal does at its end
    subject: str = ""  # the profession that it learns or gathers with, or the item that it crafts
    duration_ticks: int = 0
    timeout_ticks: int = 0  # a walk's is known once it reaches the top
    started: int | None = None  # the tick on which it reached the top of the stack
    effects: tuple[Effect, ...] = ()  # what an act goal does at its end


class Drives(Struct, frozen=True, array_like=True, gc=False):
    """How much an adventurer likes each kind of activity, from 0 to 1."""

    fight: float
    explore: float
    craft: float
    trade: float


class Skill(Struct, frozen=True, array_like=True, gc=False):
    profession: str
    level: int = 1
    practice: int = 0


class Kite(Struct, frozen=True, array_like=True, gc=False):
    """A mob's kite budget, in seconds."""

    remaining: Ramp
    recovery_timer: Ramp
    exhausted: bool = False
    kiting: bool = False


class Retreat(Struct, frozen=True, array_like=True, gc=False):
    """A mob's retreat budget, in seconds, which bounds how long it may flee in one fight."""

    remaining: Ramp
    recovery_timer: Ramp = Ramp(0.0)  # the hold after the budget is spent
    turn_timer: Ramp = Ramp(0.0)  # the hold after it turns to fight
    exhausted: bool = False  # true during either hold
    fleeing_since: int | None = None  # the first tick of the retreat that is under way
    retreats: int = 0  # how many it has begun in this fight

    @property
    def fleeing(self) -> bool:
        return self.fleeing_since is not None

    def hold_at(self, tick: int) -> float:
        """The seconds until it may flee again."""
        return max(self.recovery_timer.at(tick), self.turn_timer.at(tick))


class Meter(Struct, frozen=True, array_like=True, gc=False):
    """A gauge that a user's brain shows with `turn.gauge`."""

    name: str
    value: float
    max: float
    phase: str = ""


class Adventurer(Struct, tag=1, array_like=True, kw_only=True, gc=False):
    """A simulated player, whose brain commits it to one intent at a time."""

    # Fields that change together stand together, which packs better.
    id: int
    name: str
    faction: str
    home: Point
    speed_factor: float
    speed: float
    attack_speed: float
    reach: float
    detection: float
    drives: Drives
    fixed_rolls: tuple[tuple[str, float], ...] = ()
    state: Literal["joining", "online", "sailing", "dead", "offline"] = "joining"
    until: int = 0  # when it comes back, if dead or offline
    logout_after: int = 0
    deaths: int = 0
    timeouts: int = 0
    fun: float = 0.0
    attacker: int | None = None  # the last enemy adventurer to land a hit
    attacked_at: int = 0
    level: int = 1
    max_hp: float
    damage: float
    weapon: str | None = None
    armour: str | None = None
    skills: tuple[Skill, ...] = ()
    bag: tuple[str, ...] = ()
    errands_ended: tuple[tuple[str, int], ...] = ()
    memory: tuple[tuple[str, Scalar], ...] = ()
    xp: float = 0.0
    gold: int = 0
    kills: int = 0
    rested_kills: int = 0
    rest_need: Ramp = Ramp(0.0)
    decisions: int = 0
    decided_at: int = 0
    cooldown: Ramp = Ramp(0.0)
    intent: str | None = None
    target: int | None = None
    goals: tuple[Goal, ...] = ()  # top first
    walk: Walk
    hp: Ramp
    next_swing: int = 0
    gauges: tuple[Meter, ...] = ()
    hit_at: int | None = None  # the tick on which anybody last hit it
    interrupt: str | None = None  # the interrupt that began the running intent
    trying: str | None = None  # a branch that `try` lets win the next decision
    shapes: Shapes = ()

    @property
    def present(self) -> bool:
        """Whether it stands on the land, where it can be seen and hit."""
        return self.state == "online"


class Mob(Struct, tag=2, array_like=True, kw_only=True, gc=False):
    """A monster. It strolls while calm, and follows a plan on each tick of a fight."""

    id: int
    species: str  # its key under [mobs]
    name: str
    style: str
    spawner: int | None  # an index into the world's spawners; None if a user spawned it
    home: Point
    level: int
    max_hp: float
    damage: float
    speed: float
    fixed_rolls: tuple[tuple[str, float], ...] = ()
    state: Literal["calm", "fighting", "returning", "dead"] = "calm"
    until: int = 0  # its next stroll, or when it is replaced if dead
    target: int | None = None
    plan: str | None = None
    reason: str = ""  # why the winning branch applies
    lost_since: int | None = None  # since when it has had no way to its target
    kite: Kite | None = None
    walk: Walk
    hp: Ramp
    next_swing: int = 0
    branch: str | None = None  # stored only if it differs from `plan`: read `mob_branch`
    planned_at: int | None = None  # the tick of this fight's latest plan event
    retreat: Retreat | None = None  # None unless its type flees, or its brain has made it flee
    action: Goal | None = None  # the act goal that its plan is carrying out
    memory: tuple[tuple[str, Scalar], ...] = ()
    gauges: tuple[Meter, ...] = ()
    trying: str | None = None  # a branch that `try` lets win for as long as it applies
    shapes: Shapes = ()

    @property
    def mob_branch(self) -> str | None:
        """The branch that chose its plan."""
        return self.branch or self.plan

    @property
    def present(self) -> bool:
        """Whether it can be chosen and hit."""
        return self.state == "calm" or self.state == "fighting"


class Node(Struct, tag=3, array_like=True, gc=False):
    """A spot where a material is gathered."""

    id: int
    site: int  # an index into the world's nodes
    refills_at: int | None = None  # None while it is stocked


class Listing(Struct, tag=4, array_like=True, gc=False):
    """An item on sale at the auction house."""

    id: int
    seller: int
    item: str
    price: int
    expires: int


class Setup(Struct, tag=0, array_like=True, gc=False):
    """What belongs to the whole run. Its id is always 0."""

    id: int = 0
    next_id: int = 1
    changes: tuple[tuple[str, Scalar], ...] = ()  # settings that differ from the stored world
    brain: str | None = None  # the digest of the user's brain, if one is deciding
    rules: str | None = None  # the release whose rules are in force; None is the header's

    def __post_init__(self) -> None:
        if self.changes:
            self.changes = tuple(pair for pair in self.changes if pair[0] not in RETIRED_SETTINGS)


Actor = Adventurer | Mob
Entity = Adventurer | Mob | Node | Listing | Setup | FeedEntity
