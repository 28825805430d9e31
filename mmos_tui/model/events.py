"""What happens in a tick. An event is identified by its `tick` and `seq`."""

from math import nan
from typing import Any, Literal, get_args

from mmos_tui.model.event_base import Event
from mmos_tui.model.evidence import Check
from mmos_tui.model.feed import FeedEvent, GameEvent

Outcome = Literal["done", "timeout", "failed", "died", "dropped", "interrupted"]


class Login(Event, tag="login"):
    actor: int
    name: str
    level: int
    max_hp: float
    damage: float
    speed: float


class Logout(Event, tag="logout"):
    actor: int
    name: str
    level: int


class Decision(Event, tag="decision"):
    """An adventurer committed to an intent. `trace` lists the branches tried, winner last."""

    actor: int
    branch: str
    intent: str
    goals: tuple[str, ...]
    label: str  # what the intent is aimed at, in words
    trace: tuple[Check, ...]
    target: int | None = None
    interrupted: str | None = None  # the intent that it cut short, if an interrupt made it
    reason: str | None = None  # only a feed's game gives one; ours are in the trace


class GoalDone(Event, tag="goal_done"):
    actor: int
    goal: str
    target: int | None = None


class IntentEnd(Event, tag="intent_end"):
    actor: int
    intent: str
    goal: str
    outcome: Outcome
    seconds: float  # since the decision
    reason: str = ""  # unless done: which goal, after how long, and how far from done
    target: int | None = None


class Hit(Event, tag="hit"):
    actor: int
    target: int
    damage: float
    hp: float  # what the target has left
    action: str | None = None  # the action whose effect this is; None for an ordinary blow


class Heal(Event, tag="heal"):
    """An action restored health. `target` may be the actor itself."""

    actor: int
    target: int
    amount: float  # the health really gained
    hp: float
    action: str


class Kill(Event, tag="kill"):
    actor: int
    target: int
    target_level: int
    xp: float
    rested: bool
    pvp: bool


class Death(Event, tag="death"):
    actor: int
    killer: int


class Revive(Event, tag="revive"):
    actor: int
    place: str


class LevelUp(Event, tag="level_up"):
    actor: int
    level: int


class Rested(Event, tag="rested"):
    actor: int
    kills: int


class Sail(Event, tag="sail"):
    actor: int
    phase: Literal["start", "end"]
    place: str


class Spawn(Event, tag="spawn"):
    actor: int
    name: str
    level: int


class Fight(Event, tag="fight"):
    """A mob began or ended a fight.

    `reason` is a code. A fight starts with aggro, hit or switched, and ends with died,
    target_gone, leash, unreachable, removed, switched, escaped or went_home.
    """

    actor: int
    phase: Literal["start", "end"]
    target: int
    reason: str
    mob_branch: str | None = None  # the user's aggro hook that started it
    mob_trace: tuple[Check, ...] = ()


class Plan(Event, tag="plan"):
    """A fighting mob's plan, winning branch or target changed."""

    actor: int
    plan: str
    previous: str | None
    target: int
    distance: float
    reason: str
    # Not `branch` and `trace`, so that a condition about adventurers' branches matches no mob.
    mob_branch: str | None = None
    mob_trace: tuple[Check, ...] = ()


class KitePhase(Event, tag="kite"):
    actor: int
    phase: Literal["start", "stop", "exhausted", "recovered"]
    remaining: float
    target: int | None = None


class RetreatPhase(Event, tag="retreat"):
    """A step in a mob's fleeing.

    A retreat has a `start`, and ends with `turn` (to fight), `escape` or `stop` (another plan
    won, or the fight ended). The budget is `exhausted` when spent, and `recovered` when the mob
    may flee again.
    """

    actor: int
    phase: Literal["start", "stop", "turn", "escape", "exhausted", "recovered"]
    remaining: float
    target: int | None = None
    cause: Literal["too_long", "spent", "blocked", "roll"] | None = None  # why it turned
    reason: str = ""  # why it turned or escaped, in words


class Gold(Event, tag="gold"):
    """A purse changed. The two sides of an auction cancel; the rest are sources and sinks."""

    actor: int
    amount: int
    reason: str
    action: str | None = None  # the action whose effect this is, when `reason` is "action"


class Item(Event, tag="item"):
    """Items entered the world (`count` above 0) or left it."""

    actor: int
    item: str
    count: int
    reason: str


class Equip(Event, tag="equip"):
    actor: int
    item: str
    slot: str


class Profession(Event, tag="profession"):
    actor: int
    profession: str
    level: int


class Auction(Event, tag="auction"):
    """`actor` listed, bought or got back an item. `target` is the seller of what was bought."""

    actor: int
    phase: Literal["listed", "bought", "expired"]
    listing: int
    item: str
    price: int
    target: int | None = None


class CommandEvent(Event, tag="command"):
    text: str
    actor: int | None = None
    sent: dict[str, Any] | None = None  # the JSON that another game was given
    sent_at: tuple[int, int, int] | None = None  # its episode, its tick, and the steps within that


BuiltInEvent = (
    Login
    | Logout
    | Decision
    | GoalDone
    | IntentEnd
    | Hit
    | Heal
    | Kill
    | Death
    | Revive
    | LevelUp
    | Rested
    | Sail
    | Spawn
    | Fight
    | Plan
    | KitePhase
    | RetreatPhase
    | Gold
    | Item
    | Equip
    | Profession
    | Auction
    | CommandEvent
)
AnyEvent = BuiltInEvent | FeedEvent
# The kinds of the built-in game. A feed's game names its own.
EVENT_TYPES: dict[str, type[AnyEvent]] = {
    kind.__struct_config__.tag: kind for kind in get_args(BuiltInEvent)
}
# Searches read `kind` for every event, and a class attribute is much faster than the property.
for _kind in EVENT_TYPES:
    EVENT_TYPES[_kind].kind = _kind  # type: ignore[assignment,method-assign]


def other_id(event: AnyEvent) -> int | None:
    """The second actor that an event names: its killer or its target."""
    if type(event) is GameEvent:
        return event.killer or event.target
    return event.killer if type(event) is Death else getattr(event, "target", None)


def in_common_form(event: AnyEvent) -> AnyEvent:
    """Return a feed's `hit`, `heal` or `death` as our own event, and any other event as it is.

    With only one actor named, that is who was hit or healed. An actor or an amount that the feed
    left out is 0. `hp` is not a number.
    """
    if type(event) is not GameEvent:
        return event
    word, actor, target = event.word, event.actor or 0, event.target
    twin: Hit | Heal | Death
    if word == "death" and actor:
        twin = Death(actor, event.killer or 0)
    elif "target" in event.fields or not (actor or target):  # it was aimed at no actor
        return event
    elif word == "hit":
        twin = Hit(actor if target else 0, target or actor, event.number("damage"), nan)
    elif word == "heal":
        twin = Heal(actor, target or actor, event.number("amount"), nan, "")
    else:
        return event
    twin.tick, twin.seq = event.tick, event.seq
    return twin
