"""The names that the built-in brain uses. A test checks them against the rules themselves."""

BRANCHES = ("logout", "pvp", "combat", "rest", "errand", "explore", "wander")
PLANS = ("back_away", "attack", "hold", "close_in")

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
