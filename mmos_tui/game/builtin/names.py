"""The names that the built-in game uses, for code that may not import the simulation.

A test checks them against the rules. A new goal kind or plan works without being listed here.
Listing it tells expressions about it, and gives a plan its phrase in plain words.
"""

from typing import NamedTuple


class Wording(NamedTuple):
    """How to speak of one plan."""

    phrase: str  # completes "it ...", as in "it backs away"
    moves: bool = False  # whether an actor that follows it is expected to be moving


PLAN_WORDING = {
    "flee": Wording("flees", moves=True),
    "back_away": Wording("backs away", moves=True),
    "attack": Wording("attacks"),
    "hold": Wording("holds its ground"),
    "close_in": Wording("closes in", moves=True),
    "move_to": Wording("walks to a spot"),
    "go_home": Wording("goes home", moves=True),
    "act": Wording("performs an action"),
}
GOAL_KINDS = ("move_to", "attack", "interact", "idle", "sail", "act")
PLANS = tuple(PLAN_WORDING)

# The built-in branches, in the order in which they are tried.
BRANCHES = ("logout", "pvp", "combat", "rest", "errand", "explore", "wander")
MOB_BRANCHES = ("flee", "emergency_retreat", "back_away", "attack", "hold", "close_in")

# Each intent, with the branches that can choose it.
BRANCHES_OF_INTENT = {
    "kill": ("pvp", "combat"),
    "visitSettlement": ("logout", "rest"),
    "travelDock": ("errand",),
    "exploreDock": ("explore",),
    "gather": ("errand",),
    "shop": ("errand",),
    "auction": ("errand",),
    "learn": ("errand",),
    "wander": ("wander",),
}
INTENTS = tuple(BRANCHES_OF_INTENT)


def plan_wording(plan: str) -> Wording:
    return PLAN_WORDING.get(plan) or Wording(plan.replace("_", " "))
