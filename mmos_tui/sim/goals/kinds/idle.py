"""The idle goal."""

from mmos_tui.sim.goals.kind import GoalKind


class Idle(GoalKind):
    """Stand still until the time has passed."""

    name = "idle"
