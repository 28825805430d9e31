"""Who takes part in the selected actor's fight, as the map shows it."""

from collections.abc import Collection

from mmos_tui.game.view import ActorView
from mmos_tui.model.frame import Frame
from mmos_tui.model.motion import distance
from mmos_tui.ui.map.camera import Disc
from mmos_tui.ui.scene import Scene

_AFTERMATH_SECONDS = 2.0  # for which the camera stays once a fight is over
_ABOUT_TO_MEET_TILES = 8.0
_ONLOOKER_TILES = 5.0
_BODY_TILES = 1.5  # kept in view around an actor with no ring
_WIDEST_RING_TILES = 8.0  # that the camera tries to hold


def fighters_with(scene: Scene, frame: Frame, me: ActorView) -> list[ActorView]:
    """Its opponents, the foremost first. It is empty unless a fight is on, near or just over."""
    head, fights = scene.session.head, scene.fights
    # One that has turned away, and has struck no blow just now, is no longer part of the picture.
    since = head.tick - head.game.times.ticks(_AFTERMATH_SECONDS)
    at_it = {actor for b in fights.blows if b.tick >= since for actor in (b.actor, b.target)}
    at_it |= {view.id for view in scene.views if view.target_id == me.id or view.id == me.target_id}
    ids, target = [actor for actor in fights.opponents if actor in at_it], me.target
    if target and not target.is_principal and (me.gap_to_target or 0) < _ABOUT_TO_MEET_TILES:
        ids.append(target.id)
    if ids and (foremost := head.opponent_view) and foremost.id in ids:
        ids.insert(0, foremost.id)
    for bout in fights.ended[-1:]:
        if head.game.times.seconds(head.tick - bout.end) < _AFTERMATH_SECONDS:
            ids += bout.opponents
    views = (head.game.view(frame, actor) for actor in dict.fromkeys(ids))
    return [view for view in views if view and view.at]


def involved_with(cast: list[ActorView], in_view: Collection[ActorView]) -> set[int]:
    """The ids of the fighters, of those whom targets join to them, and of idle onlookers."""
    ids, count = {view.id for view in cast}, 0
    while count < len(ids):
        count = len(ids)
        ids |= {v.target_id for v in in_view if v.id in ids and v.target_id}
        ids |= {view.id for view in in_view if view.target_id in ids}
    idle = (view for view in in_view if view.target_id is None and not view.is_dead)
    return ids | {v.id for v in idle if any(_is_near(v, fighter) for fighter in cast)}


def _is_near(one: ActorView, other: ActorView) -> bool:
    return bool(one.at and other.at and distance(one.at, other.at) < _ONLOOKER_TILES)


def discs_of(fighters: list[ActorView]) -> list[Disc]:
    """What the camera should hold of each: the actor, with its ring and its own round shapes."""
    discs = []
    for view in fighters:
        radii = [view.ranges.comfort or 0, *(s.radius for s in view.shapes if s.at == view.at)]
        radius = max([_BODY_TILES, *(r for r in radii if r <= _WIDEST_RING_TILES)])
        discs += [(view.at, radius)] if view.at else []
    return discs
