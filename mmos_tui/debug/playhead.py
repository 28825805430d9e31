"""Where the user is looking: a timeline, a tick and an actor."""

from __future__ import annotations

from collections import deque
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from mmos_tui.game.description import Game
from mmos_tui.game.view import ActorView
from mmos_tui.history.format.schema import Mark
from mmos_tui.history.frames import FrameReader
from mmos_tui.history.journal import Journal
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.entities import Entity
from mmos_tui.model.errors import InputError, suggest
from mmos_tui.model.feed import FeedActor
from mmos_tui.model.frame import Frame
from mmos_tui.model.text import printable
from mmos_tui.query.fights.bouts import FightsLately, RecentFights
from mmos_tui.world.world import World

_UNDO_DEPTH = 200


def _unquoted(written: str) -> str:
    return written.strip().strip("\"'")


class Spot(NamedTuple):
    timeline: Timeline
    tick: int
    selected: int | None


class Playhead:
    """The moment and the actor that the user is looking at, with the jumps that led there."""

    def __init__(self, journal: Journal, timeline: Timeline, tick: int) -> None:
        self.journal, self.timeline, self.tick = journal, timeline, tick
        self.selected: int | None = None
        self.previous: Frame | None = None  # before the last step, to mark what that changed
        self._jumps: deque[Spot] = deque(maxlen=_UNDO_DEPTH)
        self._views: tuple[Frame | None, list[ActorView]] = None, []
        self._recent_fights = RecentFights()
        self._fights: tuple[Frame | None, int | None, FightsLately | None] = None, None, None
        self._departed: tuple[object, Frame | None] = None, None

    @property
    def game(self) -> Game:
        return self.journal.game

    @property
    def frame(self) -> Frame:
        return self.timeline.frame(self.tick)

    @property
    def frame_before(self) -> Frame | None:
        tick = self.timeline.nearest(self.tick - 1, backwards=True)
        return self.timeline.frame(tick) if tick < self.tick else None

    @property
    def world(self) -> World:
        """The built-in game's world, with the settings that are in force at this tick."""
        if (world := self.game.world(self.frame)) is None:
            raise InputError("This run comes from a feed, which has no world file.")
        return world

    @property
    def time_words(self) -> str:
        return self.game.times.format(self.tick)

    @property
    def is_at_newest(self) -> bool:
        return self.tick >= self.timeline.newest

    @property
    def next_episode(self) -> Timeline | None:
        """At the end of one of a feed's episodes, the timeline of the next."""
        return next(self.timeline.later_episodes(), None) if self.is_at_newest else None

    @property
    def previous_episode(self) -> Timeline | None:
        """At the start of one of a feed's episodes, the timeline of the one before."""
        is_at_start = self.tick <= self.timeline.oldest
        return next(self.timeline.earlier_episodes(), None) if is_at_start else None

    @property
    def has_later_tick(self) -> bool:
        return not self.is_at_newest or self.next_episode is not None

    @property
    def ticks_to_next(self) -> int:
        """What the next step costs on the clock. A feed's gap in tick numbers takes up to 1 s."""
        times = self.game.times
        if not (self.timeline.is_episode and times.tick_seconds):
            return 1
        return max(1, min(self.timeline.nearest(self.tick + 1) - self.tick, times.ticks(1)))

    @property
    def view(self) -> ActorView | None:
        """The selected actor. One that has died and left the game is shown as it died."""
        if view := self.game.view(self.frame, self.selected):
            return view
        last = self._last_frame_of(self.selected)
        view = self.game.view(last, self.selected) if last else None
        # An adventurer that died once, and was removed later, is simply gone.
        return view if view and (self.journal.header.is_feed or not view.is_principal) else None

    @property
    def views(self) -> list[ActorView]:
        """Every actor. Several panels want them for each frame."""
        if (frame := self.frame) is not self._views[0]:
            self._views = frame, self.game.views(frame)
        return self._views[1]

    @property
    def fights(self) -> FightsLately:
        """The selected actor's."""
        frame, actor, known = self._fights
        if known is None or frame is not self.frame or actor != self.selected:
            actor = self.selected or 0
            known = self._recent_fights.at(self.game, self.timeline, actor, self.tick, self.views)
            self._fights = self.frame, self.selected, known
        return known

    @property
    def opponent_view(self) -> ActorView | None:
        """The selected actor's foremost opponent, which the map and the panels show."""
        me = self.game.view(self.frame, self.selected)
        return next(iter(self.opponents_of(me)), None) if me else None

    def opponents_of(self, me: ActorView) -> list[ActorView]:
        """Its target, those who are after it, and those that it trades blows with.

        The target leads, unless it is not yet in the fight and somebody else is after the actor.
        """
        if me.is_dead or not me.is_present:
            return []
        fighting = self.fights.opponents if me.id == self.selected else []
        after_me = [view.id for view in self.views if view.target_id == me.id]
        target = [me.target_id]
        first = target if me.target_id in (*after_me, *fighting) else []
        ids = dict.fromkeys([*first, *after_me, *target, *fighting])
        others = (self.game.view(self.frame, actor) for actor in ids if actor != me.id)
        return [view for view in others if view and view.is_present and not view.is_dead]

    def move(self, tick: int, timeline: Timeline | None = None) -> None:
        """Go to the nearest tick that is kept."""
        before, timeline = None, timeline or self.timeline
        with suppress(InputError):  # one must be able to leave a tick that cannot be read
            before = self.frame
        tick = timeline.nearest(tick, backwards=tick < self.tick)
        timeline.frame(tick)  # a frame that cannot be read leaves the playhead where it is
        was = before and timeline is not self.timeline and before.entities.get(self.selected or 0)
        self.previous, self.timeline, self.tick = before, timeline, tick
        if type(was) is FeedActor:  # since a fork, its number may have gone to another actor
            ids = {actor.key: actor.id for actor in self.frame.feed_actors()}
            self.selected = ids.get(was.key, None if was.id in ids.values() else was.id)

    def step_on(self) -> None:
        """Go to the next tick that is kept, without the cost of reading its frame."""
        if episode := self.next_episode:
            self.enter_episode(episode, episode.oldest)
        else:
            self.tick = self.timeline.nearest(self.tick + 1)

    def enter_episode(self, episode: Timeline, tick: int) -> None:
        self.timeline, self.tick, self.previous = episode, tick, None
        if self.game.view(self.frame, self.selected) is None:
            self.select_opening()

    def remember(self) -> None:
        """Note this place, for `undo`."""
        here = Spot(self.timeline, self.tick, self.selected)
        if not self._jumps or self._jumps[-1] != here:
            self._jumps.append(here)

    def undo(self) -> bool:
        while self._jumps:
            spot = self._jumps.pop()
            if spot.timeline.blocks and spot != (self.timeline, self.tick, self.selected):
                self.move(spot.tick, spot.timeline)
                self.selected = spot.selected
                return True
        return False

    def select_next_adventurer(self, step: int) -> None:
        ids = [view.id for view in self.game.views(self.frame) if view.is_principal][::step]
        now = (self.selected or 0) * step
        self.selected = next((i for i in ids if i * step > now), ids[0] if ids else self.selected)

    def ids_by_key(self) -> dict[str, int]:
        """The actors of a feed that are here now, by the game's own ids for them."""
        return {str(actor.key): actor.id for actor in self.frame.feed_actors()}

    def find(self, written: str) -> int:
        """Return the id for `12`, `#12`, a name, or a part of only one actor's name.

        A feed's own key for an actor comes first. If its keys are numbers, only `#12` is an id.
        """
        wanted = _unquoted(written)
        by_key = self.ids_by_key()
        if wanted in by_key:
            return by_key[wanted]
        if wanted.isdigit() and any(map(str.isdigit, by_key)):
            hint = f"For the actor that is shown as #{wanted}, write that."
            raise InputError(f"The game has no actor with the id {wanted} at this tick. {hint}")
        number = wanted.removeprefix("#")
        if number.isascii() and number.isdigit() and len(number) < 12:
            mentions = self.timeline.events(actor=int(number))
            if self.game.view(self.frame, int(number)) or next(mentions, None):
                return int(number)
            raise InputError(f"There is no actor with the id {number}.")
        actors, folded = self.game.views(self.frame), wanted.casefold()
        found = [actor for actor in actors if actor.name.casefold() == folded] or [
            actor for actor in actors if folded in actor.name.casefold()
        ]
        if len(found) == 1:
            return found[0].id
        if found:
            some = ", ".join(f"{actor.name} #{actor.id}" for actor in found[:3])
            raise InputError(
                printable(f'{len(found)} actors match "{wanted}": {some}. Give an id.')
            )
        hint = suggest(wanted, {actor.name for actor in actors})
        raise InputError(printable(f'Nobody is called "{wanted}".{hint}'))

    def find_in_run(self, written: str) -> int:
        """Like `find`, but a feed's actor may also have left already, or be yet to come."""
        wanted = _unquoted(written)

        def is_wanted(entity: Entity) -> bool:
            return type(entity) is FeedActor and (
                str(entity.key) == wanted or entity.name.casefold() == wanted.casefold()
            )

        is_here = any(map(is_wanted, self.frame.entities.values()))
        if is_here or wanted.startswith("#") or not self.journal.header.is_feed:
            return self.find(written)
        away = next(filter(is_wanted, self.timeline.first_sightings()), None)
        return away.id if away else self.find(written)

    def select_opening(self) -> None:
        self.selected = self.game.opening_actor(self.frame)

    def _last_frame_of(self, actor_id: int | None) -> Frame | None:
        """The frame in which an actor that has since left the game died."""
        if actor_id is None:
            return None
        marks = self.timeline.marks(actor_id)
        died = max((tick for tick, mark in marks if mark is Mark.DEATH), default=None)
        if died is None or died > self.tick or not self.timeline.block_at(died):
            return None
        key = self.timeline, actor_id, died
        if self._departed[0] != key:
            frame = self.timeline.frame(died, FrameReader())
            if actor_id not in frame.entities:  # a feed's actor can die and go in one tick
                before = self.timeline.frame(self.timeline.nearest(died - 1, True), FrameReader())
                if isinstance(actor := before.entities.get(actor_id), FeedActor):
                    frame = Frame(died, frame.entities | {actor_id: replace(actor, is_dead=True)})
            self._departed = key, frame
        return self._departed[1]
