"""Notices an actor that should be going somewhere, and is not."""

from typing import NamedTuple

from mmos_tui.analysis.check.findings import Findings
from mmos_tui.model.entities import Actor, Adventurer
from mmos_tui.model.frame import Frame
from mmos_tui.model.motion import Point, distance
from mmos_tui.model.ticks import to_seconds, to_ticks

SAMPLE_TICKS = 7  # a prime, so that it does not keep step with pacing to and fro
# Tiles and seconds. A healthy wander can stay within a tile or so for half a minute.
STILLNESSES = ((0.5, 20), (1.5, 90))


class _Anchor(NamedTuple):
    at: Point
    tick: int


class Stillness:
    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._anchors: dict[int, list[_Anchor]] = {}

    def forgive(self, actor: int) -> None:
        self._anchors.pop(actor, None)

    def see(self, frame: Frame) -> None:
        tick, before, self._anchors = frame.tick, self._anchors, {}
        for actor in filter(_should_move, frame.actors()):
            here = _Anchor(actor.walk.at(tick), tick)
            anchors = self._anchors[actor.id] = before.get(actor.id) or [here] * len(STILLNESSES)
            reported = False
            for index, (tiles, seconds) in enumerate(STILLNESSES):
                if distance(here.at, anchors[index].at) > tiles:
                    anchors[index] = here
                elif not reported and tick - anchors[index].tick >= to_ticks(seconds):
                    self._report(actor, anchors[index], tiles, tick)
                    reported = True

    def _report(self, actor: Actor, anchor: _Anchor, tiles: float, tick: int) -> None:
        detail = (
            f"within {tiles} tiles of {anchor.at[0]:.1f}, {anchor.at[1]:.1f} for "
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
