"""Says which of the built-in game's actors ought to be moving."""

from mmos_tui.game.builtin.names import MOVING_PLANS
from mmos_tui.model.entities import Adventurer, Mob
from mmos_tui.model.frame import Frame
from mmos_tui.model.motion import Point


class BuiltInMovers:
    """Adventurers that are not at work, and mobs that are chasing, retreating or going home."""

    def __init__(self, frame: Frame) -> None:
        self.watched = {a.id for a in frame.actors() if a.state not in ("calm", "offline")}

    def place(self, frame: Frame, actor: int) -> Point | None:
        """Its position, or None if it has a reason to stand still."""
        me, tick = frame.entities.get(actor), frame.tick
        if type(me) is Adventurer and me.state != "offline":
            goal = me.goals[0].kind if me.goals else None
            is_recovering = goal == "idle" and me.hp.at(tick) < me.max_hp and me.hp.per_tick
            if goal in ("interact", "act") or is_recovering or me.state in ("dead", "joining"):
                return None
            return me.walk.at(tick)
        if type(me) is Mob and me.state in ("fighting", "returning"):
            return me.walk.at(tick) if not me.plan or me.plan in MOVING_PLANS else None
        self.watched.discard(actor)  # until its next login or fight
        return None

    def doing(self, frame: Frame, actor: int) -> str:
        me = frame.actor(actor)
        if isinstance(me, Mob):
            return f"its plan being {me.plan}" if me.plan else "on its way home"
        if me is None or not me.goals:
            return "between intents"
        return f"last in {me.intent} ({me.goals[0].kind} {me.goals[0].label})"
