"""Chooses whom to follow while the user has chosen nobody."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mmos_tui.debug.clock import VIRTUAL_MAX_SPEED
from mmos_tui.debug.playhead import Playhead
from mmos_tui.game.view import ActorView
from mmos_tui.query.fights.tracker import FightsNow, FightTracker

# These are seconds as the viewer feels them, so they cover more ticks at a higher speed.
SHORTEST_STAY_SECONDS = 8.0
_AFTERMATH_SECONDS = 1.0  # long enough to read how a fight ended
_LOOK_SECONDS = 0.2
# A cut ties the director down, so it first waits this long for a story with this much interest.
_PATIENCE_SECONDS, _GRIPPING = 10.0, 5.0
_PATIENCE_WITH_THE_DEAD = 1.5

_NEAR_DEATH_SHARE = 0.25
_ABOUT_TO_MEET_TILES = 12.0


class Cut(NamedTuple):
    """A change of subject, with its reason as one sentence."""

    tick: int
    actor: int
    reason: str


class _Story(NamedTuple):
    """One reason to watch an actor. The director cuts to the story with the most interest.

    Interest is 0 for nothing, 2 to 4 for a plain fight, about 5 for PvP, and up to 7 for a fight
    with a kiter that has only just begun.
    """

    interest: float
    actor: int
    reason: str


class Director:
    """Moves a playhead's selection to whatever is most worth watching.

    It reads only actor views and fights, so it serves live runs, replays and feeds alike. It
    stays with an actor for a while, and never leaves a fight before its end. It turns itself off
    when anybody else changes the selection.
    """

    def __init__(self, head: Playhead) -> None:
        self._head = head
        self._is_on = False
        self._subject: int | None = None
        self._arrived = self._looked = self._fought = 0  # the tick on which it last did each
        self.cut: Cut | None = None  # the latest
        self._fights = FightsNow()

    @property
    def is_on(self) -> bool:
        return self._is_on and self._head.selected == self._subject

    @property
    def reason(self) -> str:
        """Why it made its latest cut, or "" if it has made none or is off."""
        return self.cut.reason if self.cut and self.is_on else ""

    def turn_on(self) -> None:
        """Take over the selection, and move it at once unless the selected actor is in a fight."""
        head = self._head
        self._is_on, self._subject, self.cut = True, head.selected, None
        self._arrived = self._looked = self._fought = head.tick
        cast = self._cast()
        must_stay = bool(cast.foes_of(head.selected))
        self._cut_to_best(s for s in cast.stories() if s.actor == head.selected or not must_stay)

    def turn_off(self) -> None:
        self._is_on = False

    def update(self, speed: float) -> None:
        """Call this after each tick that the clock plays."""
        self._is_on = self.is_on
        if not self._is_on:
            return
        head = self._head
        if head.tick < self._looked:
            # The user has rewound, and expects to see the same actor again.
            self._arrived = self._looked = self._fought = head.tick
        pace = min(max(1.0, speed), VIRTUAL_MAX_SPEED)

        def seconds_since(tick: int) -> float:
            return head.game.times.seconds(head.tick - tick) / pace

        is_due = seconds_since(self._looked) >= _LOOK_SECONDS
        # Decoding every tick's frame would hold back a fast clock, which draws few of them.
        has_left = (is_due or pace == 1) and _has_left(head.view)
        if not (is_due or has_left):
            return
        self._looked, cast = head.tick, self._cast()
        if cast.foes_of(self._subject):
            self._fought = head.tick
        free_seconds = min(
            seconds_since(self._arrived) - SHORTEST_STAY_SECONDS,
            seconds_since(self._fought) - _AFTERMATH_SECONDS,
        )
        is_dead = head.view is not None and head.view.is_dead
        if has_left or free_seconds >= (_PATIENCE_WITH_THE_DEAD if is_dead else _PATIENCE_SECONDS):
            self._cut_to_best(cast.stories())
        elif free_seconds >= 0:
            self._cut_to_best(s for s in cast.stories() if s.interest >= _GRIPPING)

    def _cast(self) -> _Cast:
        head = self._head
        views = head.game.views(head.frame)
        return _Cast(views, self._fights.at(head.game, head.timeline, head.tick, views))

    def _cut_to_best(self, stories: Iterable[_Story]) -> None:
        # Among equals it stays where it is, and otherwise the lowest id wins.
        best = max(stories, key=lambda s: (s.interest, s.actor == self._subject), default=None)
        if best is None or (best.actor == self._subject and (self.cut or not best.interest)):
            return
        self._head.selected = self._subject = best.actor
        self._arrived = self._head.tick
        self.cut = Cut(self._head.tick, best.actor, best.reason)


class _Cast:
    """The actors at the playhead, and who is fighting whom."""

    def __init__(self, views: list[ActorView], fights: FightTracker) -> None:
        self._views = {view.id: view for view in views}
        self._fights = fights

    def foes_of(self, actor_id: int | None) -> list[ActorView]:
        pairs = self._fights.pairs_of(actor_id)
        foes = (self._views.get(pair.other_than(actor_id or 0)) for pair in pairs)
        return [foe for foe in foes if foe and foe.is_present]

    def stories(self) -> Iterator[_Story]:
        for me in self._views.values():
            if me.is_principal and me.is_present and not me.is_dead:
                foes = self.foes_of(me.id)
                yield max(_fight_stories(me, foes)) if foes else _quiet_story(me)


def _fight_stories(me: ActorView, foes: list[ActorView]) -> Iterator[_Story]:
    foe = next((foe for foe in foes if foe.id == me.target_id), foes[0])
    # A fight lasts only as long as its weaker side, and a lost one leaves a corpse to look at.
    to_come = min(foe.health_share, me.health_share)
    verb = "fighting" if foe.id == me.target_id or foe.is_principal else "under attack from"
    yield _Story(2 + to_come, me.id, f"{me.name} is {verb} {_called(foe)}.")
    if len(foes) > 1:
        yield _Story(3 + to_come, me.id, f"{me.name} is fighting {len(foes)} at once.")
    if foe.is_principal and foe.kind == me.kind:
        yield _Story(4.5 + to_come, me.id, f"{me.name} is fighting {foe.name}, a rival {foe.kind}.")
    if (left := me.health_share) < _NEAR_DEATH_SHARE:
        yield _Story(2.5 + left, me.id, f"{me.name} is near death, with {left:.0%} health.")
    if _kites(foe) and me.target_id in (foe.id, None):
        verb = "chasing" if me.target_id else verb
        yield _Story(4 + 3 * to_come, me.id, f"{me.name} is {verb} {_called(foe)} that kites.")


def _quiet_story(me: ActorView) -> _Story:
    target, gap = me.target, me.gap_to_target
    if target and _kites(target) and gap is not None and gap < _ABOUT_TO_MEET_TILES:
        nearness = 1 - gap / _ABOUT_TO_MEET_TILES
        reason = f"{me.name} is closing on {_called(target)} that kites."
        return _Story(4 + 2 * nearness, me.id, reason)
    return _Story(0, me.id, f"Nobody is fighting, so here is {me.name}.")


def _has_left(view: ActorView | None) -> bool:
    """Whether the panels would have nothing to say about it, as after a logout."""
    return view is None or not (view.is_present or view.is_dead or view.goals)


def _kites(view: ActorView) -> bool:
    return bool(view.ranges.comfort)


def _called(view: ActorView) -> str:
    if view.is_principal:
        return view.name
    return f"{'an' if view.name[:1].lower() in 'aeiou' else 'a'} {view.name}"
