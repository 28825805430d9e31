"""Says which actors ought to be moving, in the built-in game and in a feed."""

import re
from collections.abc import Iterable
from typing import Protocol

from mmos_tui.game.builtin.names import MOVING_PLANS
from mmos_tui.model.entities import Adventurer, Mob
from mmos_tui.model.frame import Frame
from mmos_tui.model.motion import Point, distance
from mmos_tui.query.scanning import Scan

_ARRIVED_TILES = 0.5


class Movers(Protocol):
    """One game's answer to who ought to be moving."""

    def candidates(self, frame: Frame) -> Iterable[int]: ...

    def place(self, frame: Frame, actor: int) -> Point | None:
        """Its position, or None if it has a reason to stand still."""

    def doing(self, frame: Frame, actor: int) -> str: ...


class BuiltInMovers:
    """Adventurers that are not at work, and mobs that are chasing, retreating or going home."""

    def __init__(self, frame: Frame) -> None:
        self.watched = {a.id for a in frame.actors() if a.state not in ("calm", "offline")}

    def candidates(self, frame: Frame) -> Iterable[int]:
        return list(self.watched)

    def place(self, frame: Frame, actor: int) -> Point | None:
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


# How a word of a feed's state or goal may begin, if it means moving, or if it means staying put.
_MOVING = re.compile(
    r"\b(mov|walk|run|go(to|ing)?\b|chas|flee|follow|patrol|wander|seek|search|hunt|explor|travel"
    r"|navigat|approach|return|retreat|pursu|roam|fly|swim|driv|path|reach|fetch|carry|deliver)"
)
_STAYING = re.compile(
    r"\b(idl|wait|sleep|rest|stand|sit|stay|hold|guard|hid|watch|attack|fight|shoot|cast|work|min"
    r"|build|craft|gather|harvest|eat|charg|talk|dead|done)"
)


class FeedMovers:
    """A feed does not say who should move, so this goes by its paths, words, goals and targets."""

    def __init__(self, scan: Scan) -> None:
        self._game = scan.game

    def candidates(self, frame: Frame) -> Iterable[int]:
        return [view.id for view in self._game.views(frame)]

    def place(self, frame: Frame, actor: int) -> Point | None:
        view = self._game.view(frame, actor)
        if view is None or view.is_dead or (at := view.at) is None:
            return None
        if view.path and distance(at, view.path[-1]) > _ARRIVED_TILES:
            return at
        words = _spaced(" ".join([view.activity, *(goal.kind for goal in view.goals[:1])]))
        has_an_aim = view.goals or view.target
        return at if _MOVING.search(words) or (has_an_aim and not _STAYING.search(words)) else None

    def doing(self, frame: Frame, actor: int) -> str:
        view = self._game.view(frame, actor)
        return f"last in {view.activity}" if view and view.activity else "though it has an aim"


def _spaced(name: str) -> str:
    """Turn `GoToDoor` and `go_to_door` into `go to door`."""
    return re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", name).lower()
