"""Notices an actor that should be going somewhere, and is not."""

from typing import NamedTuple

from mmos_tui.debug.analysis.findings import Findings
from mmos_tui.model.entities import Actor, Adventurer
from mmos_tui.model.frame import Frame
from mmos_tui.model.motion import Point, distance
from mmos_tui.model.ticks import to_seconds, to_ticks

SAMPLE_TICKS = 7  # a prime, so that it does not keep step with pacing to and fro
STUCK_SECONDS = 30
STUCK_TILES = 1.5


class _Anchor(NamedTuple):
    at: Point
    tick: int


class Stillness:
    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._anchors: dict[int, _Anchor] = {}

    def forgive(self, actor: int) -> None:
        self._anchors.pop(actor, None)

    def see(self, frame: Frame) -> None:
        tick, before, self._anchors = frame.tick, self._anchors, {}
        for actor in filter(_should_move, frame.actors()):
            at, anchor = actor.walk.at(tick), before.get(actor.id)
            if anchor is None or distance(at, anchor.at) > STUCK_TILES:
                anchor = _Anchor(at, tick)
            self._anchors[actor.id] = anchor
            if tick - anchor.tick >= to_ticks(STUCK_SECONDS):
                detail = (
                    f"within {STUCK_TILES} tiles of {anchor.at[0]:.1f}, {anchor.at[1]:.1f} for "
                    f"{to_seconds(tick - anchor.tick):.0f} s with nothing to show, {_doing(actor)}"
                )
                self._findings.note("stuck", actor.id, anchor.tick, tick, detail)


def _should_move(actor: Actor) -> bool:
    if isinstance(actor, Adventurer):
        is_working = bool(actor.goals) and actor.goals[0].kind == "interact"
        return actor.state in ("online", "sailing") and not is_working
    return actor.state == "returning" or actor.plan in ("close_in", "back_away")


def _doing(actor: Actor) -> str:
    if not isinstance(actor, Adventurer):
        return f"its plan being {actor.plan}" if actor.plan else "on its way home"
    if not actor.goals:
        return "between intents"
    return f"last in {actor.intent} ({actor.goals[0].kind} {actor.goals[0].label})"
