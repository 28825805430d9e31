"""The names that the built-in game uses, for code that may not import the simulation.

A test checks them against the rules. A new goal kind or plan works without being listed here.
Listing it tells expressions about it, and gives a plan its phrase in plain words.
"""

# Each completes "it ...", as in "it backs away".
PLAN_PHRASES = {
    "flee": "flees",
    "back_away": "backs away",
    "attack": "attacks",
    "hold": "holds its ground",
    "close_in": "closes in",
    "move_to": "walks to a spot",
    "go_home": "goes home",
    "act": "performs an action",
}
MOVING_PLANS = ("flee", "back_away", "close_in", "go_home")  # a mob is expected to move under these
ENGAGING_PLANS = ("attack", "back_away")  # under these, `engaged_reach` stretches its reach
GOAL_KINDS = ("move_to", "attack", "interact", "idle", "sail", "act")
PLANS = tuple(PLAN_PHRASES)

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


def plan_phrase(plan: str) -> str:
    return PLAN_PHRASES.get(plan) or plan.replace("_", " ")
