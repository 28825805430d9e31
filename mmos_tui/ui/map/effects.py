"""Blows, shots and other brief marks on the map.

They are worked out afresh from the journal's latest events, so they step and rewind with it.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import chain, islice
from math import inf
from typing import NamedTuple

from mmos_tui.debug.playhead import Playhead
from mmos_tui.history.frames import LazyFrameReader
from mmos_tui.model import events
from mmos_tui.model.errors import InputError
from mmos_tui.model.motion import distance
from mmos_tui.ui.map import looks
from mmos_tui.ui.map.canvas import BOLD, Cell
from mmos_tui.ui.map.looks import Thing
from mmos_tui.ui.map.paint import rgb
from mmos_tui.ui.map.picture import Picture, line_of_cells
from mmos_tui.ui.terminal import RGB


class Mark(NamedTuple):
    """A sign that stands above an actor for a moment."""

    glyph: str
    ink: RGB
    meaning: str
    top_speed: float  # when the clock runs faster than this, it is left out


DEATH = Mark("✗", rgb(0xFF5F5F), "dies", 16)
LEVEL_UP = Mark("↑", rgb(0xFFD75F), "gains a level", 16)
LOGIN = Mark("✦", rgb(0x87D7FF), "logs in, or revives", 4)
SPENT = Mark("!", rgb(0xFFAF5F), "has spent a budget", 4)
MARKS = DEATH, LEVEL_UP, LOGIN, SPENT
HURT_INK, STRUCK_INK, HEALED_INK = map(rgb, (0xFF5F5F, 0xFFFFFF, 0x87FF87))
# For fights that the selected actor is not in.
_DIMMED = {HURT_INK: rgb(0xD75F5F), STRUCK_INK: rgb(0xB2B2B2), HEALED_INK: rgb(0x5FAF5F)}
FLASH = rgb(0xFF0000)

_KINDS = ("hit", "heal", "death", "level_up", "login", "revive", "kite", "retreat")
# How long each lasts, in seconds of game time.
_FLASH_SECONDS, _SHOT_SECONDS, _NUMBER_SECONDS, _MARK_SECONDS = 0.15, 0.35, 0.75, 1.15
_TURN_SECONDS = 0.3  # for ticks of no stated length, which are usually whole turns
# The fastest clock at which blows show: in every fight, and in the selected actor's.
_TOP_SPEED_FOR_ALL_BLOWS, _TOP_SPEED_FOR_OWN_BLOWS = 2, 8
_MELEE_TILES = 1.6  # a blow from further away is a shot
_MOST_EVENTS = 20  # in a battle, only the selected actor's and then the newest are drawn


class Effects:
    """Draws what has just happened, as of a playhead's tick."""

    def __init__(self, head: Playhead) -> None:
        self._head = head
        self._reader = LazyFrameReader()

    def draw(self, picture: Picture, speed: float, focus: Collection[int]) -> None:
        """`speed` is 0 while paused. The actors in `focus` get more detail than the rest."""
        if speed > max(mark.top_speed for mark in MARKS):
            return
        head = self._head
        tick_seconds = head.game.times.tick_seconds or _TURN_SECONDS
        recent = self._recent_events(head.tick - int(_MARK_SECONDS / tick_seconds))
        own = [event for event in recent if _concerns(event, focus)]
        # An actor that has died may have left the game, and so the picture.
        others = (
            event
            for event in recent
            if not (_concerns(event, focus) or picture.camera.is_on_a_fight)
            and (_concerns(event, picture.cell_of) or event.kind == "death")
        )
        for event in islice(chain(own, others), _MOST_EVENTS):
            age, is_own = (head.tick - event.tick) * tick_seconds, _concerns(event, focus)
            if mark := _mark_for(event):
                if speed <= mark.top_speed and age < _MARK_SECONDS:
                    self._draw_mark(picture, event, mark, age, is_own)
            elif isinstance(event, events.Hit | events.Heal) and age < _NUMBER_SECONDS:
                top_speed = _TOP_SPEED_FOR_OWN_BLOWS if is_own else _TOP_SPEED_FOR_ALL_BLOWS
                if speed <= top_speed and (is_own or not picture.camera.is_far):
                    self._draw_blow(picture, event, age, is_own)

    def _recent_events(self, first: int) -> list[events.AnyEvent]:
        head = self._head
        with suppress(InputError):  # damage to the ticks just before need not hide the map
            recent = head.timeline.events(first, head.tick, kinds=_KINDS, backwards=True)
            return list(map(events.in_common_form, recent))
        return []

    def _draw_mark(
        self, picture: Picture, event: events.AnyEvent, mark: Mark, age: float, is_own: bool
    ) -> None:
        cell, canvas = self._cell_of(picture, event.actor, event.tick), picture.canvas
        if cell is None:
            return
        if mark is DEATH and canvas.is_free(cell):  # a game may remove its dead at once
            canvas.put(cell, looks.CORPSE, claims=True)
        if age < 2 * _FLASH_SECONDS:
            if is_own:
                canvas.glow(cell, mark.ink, radius=4.5, strength=0.55)
            canvas.light(cell, mark.ink)
        text = f"{mark.glyph}{event.level}" if isinstance(event, events.LevelUp) else mark.glyph
        # In a fight, a nameplate says it in words.
        if not (is_own and picture.camera.is_on_a_fight and mark in (DEATH, SPENT)):
            canvas.write(text, [(cell[0], cell[1] + down) for down in (-1, 1)], mark.ink, BOLD)

    def _draw_blow(
        self, picture: Picture, event: events.Hit | events.Heal, age: float, is_own: bool
    ) -> None:
        canvas = picture.canvas
        if (cell := self._cell_of(picture, event.target, event.tick)) is None:
            return
        source = picture.cell_of.get(event.actor, cell)
        if isinstance(event, events.Heal):
            text, ink = f"+{_amount(event.amount)}", HEALED_INK
        else:
            target = picture.actor_at.get(cell)
            text = f"-{_amount(event.damage)}" if event.damage else ""
            ink = HURT_INK if target and target.is_principal else STRUCK_INK
            if age < _SHOT_SECONDS and source != cell:
                _draw_shot(picture, source, cell, age / _SHOT_SECONDS)
            if age < _FLASH_SECONDS:
                canvas.light(cell, FLASH, looks.WHITE)
        starts = _number_starts(cell, source, len(text))
        if text and not is_own:
            canvas.write(text, starts, _DIMMED[ink])
        elif text and (span := canvas.write(text, starts, ink, BOLD)):
            canvas.papers[span] = looks.DARK

    def _cell_of(self, picture: Picture, actor: int | None, tick: int) -> Cell | None:
        """Where an actor is drawn or hidden, or where it last stood if it has left the game."""
        if actor in picture.cell_of:
            return picture.cell_of[actor]
        head, camera = self._head, picture.camera
        view = head.game.view(head.frame, actor)
        if view is None and actor is not None:
            with suppress(InputError):
                before = head.timeline.nearest(tick - 1, backwards=True)
                view = head.game.view(head.timeline.frame(before, self._reader), actor)
        cell = camera.cell_of(view.at) if view and view.at else None
        return cell if cell and camera.shows(cell) else None


def _mark_for(event: events.AnyEvent) -> Mark | None:
    match event:
        case events.Death():
            return DEATH
        case events.LevelUp():
            return LEVEL_UP
        case events.Login() | events.Revive():
            return LOGIN
        case events.KitePhase(phase="exhausted") | events.RetreatPhase(phase="exhausted"):
            return SPENT
    return None


def _concerns(event: events.AnyEvent, actors: Collection[int | None]) -> bool:
    return event.actor in actors or events.other_id(event) in actors


def _draw_shot(picture: Picture, source: Cell, target: Cell, progress: float) -> None:
    """A hit lands on the tick when it is fired, so the trail begins whole, and then runs in."""
    shooter, struck = picture.actor_at[source], picture.camera.point_at(*target)
    if victim := picture.actor_at.get(target):
        struck = victim.at or struck
    if distance(shooter.at or struck, struck) <= _MELEE_TILES:
        return
    between = line_of_cells(source, target)[1:-1]
    trail = between[int(len(between) * progress) :]
    ink = looks.look_of(shooter, picture.world).ink
    shaft, head = shot_glyphs(target[0] - source[0], target[1] - source[1])
    for cell in trail:
        if picture.canvas.is_free(cell):
            picture.canvas.put(cell, Thing(head if cell == trail[-1] else shaft, ink, ""), True)
            picture.canvas.emphasis[cell[::-1]] = BOLD


def shot_glyphs(across: int, down: int) -> tuple[str, str]:
    """The shaft and the head of a shot that goes that way."""
    steepness = abs(down / across) if across else inf
    if steepness < 0.5:
        return "─", "→" if across > 0 else "←"
    if steepness > 2:
        return "│", "↓" if down > 0 else "↑"
    return "╲" if across * down > 0 else "╱", "•"


def _number_starts(cell: Cell, source: Cell, length: int) -> Iterator[Cell]:
    """Above the target, on the side away from the attacker."""
    left, right = cell[0] - length + 1, cell[0]
    for down in (-1, 1):
        for column in (left, left - 1, right) if source[0] > cell[0] else (right, right + 1, left):
            yield column, cell[1] + down


def _amount(value: float) -> str:
    size = abs(value)
    return f"{size:.0f}" if 1 <= size < 1e6 else f"{size:.1g}"
