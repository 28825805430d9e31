"""The part of the log that is in view. It reads as little of history as it can, in slices."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Generator, Iterator
from typing import NamedTuple

from mmos_tui.game.description import Game
from mmos_tui.history.frames import LazyFrameReader
from mmos_tui.history.timeline import Timeline
from mmos_tui.model import events as e
from mmos_tui.model.feed import LogLine
from mmos_tui.model.ticks import to_ticks
from mmos_tui.query.expressions import Condition
from mmos_tui.query.gradual import GradualReader
from mmos_tui.query.reading import views_on

_WINDOW_TICKS = 100
_FAR_TICKS = 600  # beyond this, starting afresh is cheaper than reading the gap
_MOST_ENTRIES = 1500
# Events that the log leaves out unless it is verbose: always, when they are another actor's,
# and when it shows everybody.
_SMALL_PRINT = {e.GoalDone, e.Gold, e.Item}
_SMALL_PRINT_OF_OTHERS = {e.Plan, e.KitePhase, e.IntentEnd, e.Kill, e.Death}
_SMALL_PRINT_OF_EVERYBODY = {e.Hit, e.Plan, e.KitePhase, e.Fight, e.Spawn, e.Heal, e.RetreatPhase}
# These show on the decision's own line, and need no other.
_FOLDED = ("done", "died")


class Entry(NamedTuple):
    """One line of the log."""

    tick: int
    seq: int
    event: e.AnyEvent
    names: dict[int, str]
    repeats: deque[int] | None = None  # for a run of equal decisions or of text, each one's tick

    @property
    def last_tick(self) -> int:
        return self.repeats[-1] if self.repeats else self.tick


class Topic(NamedTuple):
    """Which events the log shows."""

    timeline: Timeline
    actor: int | None  # None is everybody
    condition: Condition | None = None
    verbose: bool = False


class Log(GradualReader):
    """Holds every entry of the ticks from `first` to `last`, around the tick in focus."""

    def __init__(self, game: Game, topic: Topic) -> None:
        self._game, self.topic = game, topic
        self._frames = LazyFrameReader()
        self.entries: list[Entry] = []
        self.outcomes: dict[tuple[int, int], e.IntentEnd] = {}  # by actor and tick of decision
        self.first, self.last = 0, -1
        self._aim: tuple[int, ...] = ()

    def aim(self, topic: Topic, now: int, focus: int, margin: int) -> None:
        """Want `margin` entries on each side of the tick `focus`, and none after `now`."""
        aim = now, focus, margin, topic.timeline.next_seq(now), topic.timeline.oldest
        if (topic, aim) == (self.topic, self._aim):
            return
        # A search for a rare entry would never end if it began again with every tick.
        reach = max(_FAR_TICKS, self.last - self.first)
        if topic != self.topic or not self.first - _FAR_TICKS <= focus <= self.last + reach:
            self.topic, self.first, self.last = topic, focus + 1, focus
        if now < self.first:
            self.first, self.last = now + 1, now
        # A command may have added to the tick that was newest, so that one is read again.
        first = max(self.first, min(topic.timeline.oldest, now + 1))
        self._keep(first, max(first - 1, min(self.last - 1, now - 1)))
        self._aim, self._work = aim, self._read(now, focus, margin)

    def _read(self, now: int, focus: int, margin: int) -> Iterator[bool]:
        timeline = self.topic.timeline
        oldest = timeline.oldest
        while self.last < now and len(self.entries) - self._index_after(focus) < margin:
            # A window stretches over ticks that the game skipped.
            edge = self.last + _WINDOW_TICKS
            last = min(now, max(edge, timeline.nearest(edge)))
            later = yield from self._entries(self.last + 1, last)
            self.entries, self.last = self._folded(self.entries + later), last
        while self.first > oldest and (self.first > focus or self._index_of(focus) < margin):
            edge = self.first - _WINDOW_TICKS
            first = max(oldest, min(edge, timeline.nearest(edge, backwards=True)))
            earlier = yield from self._entries(first, self.first - 1)
            self.entries, self.first = self._folded(earlier + self.entries), first
        if len(self.entries) > _MOST_ENTRIES or len(self.outcomes) > 10 * _MOST_ENTRIES:
            low, high = self._index_of(focus) - 2 * margin, self._index_after(focus) + 2 * margin
            self._keep(
                self.entries[low].tick if low > 0 else self.first,
                self.entries[high].tick if high < len(self.entries) else self.last,
            )
            shown = {(entry.event.actor, entry.tick) for entry in self.entries}
            self.outcomes = {key: end for key, end in self.outcomes.items() if key in shown}

    def _entries(self, first: int, last: int) -> Generator[bool, None, list[Entry]]:
        timeline, actor, condition, verbose = self.topic
        kinds = condition.kinds if condition else None
        if kinds is not None and "decision" in kinds:
            kinds |= {"intent_end"}
        view_at = views_on(self._game, timeline, self._frames)
        found = []
        for page in timeline.pages(first, last, kinds=kinds, actor=actor):
            for count, event in enumerate(page.events, 1):
                if type(event) is e.IntentEnd:
                    self.outcomes[event.actor, event.tick - to_ticks(event.seconds)] = event
                if condition.holds(event, view_at) if condition else self._is_news(event):
                    found.append(Entry(event.tick, event.seq, event, page.names))
                    if actor is None and not (condition or verbose):
                        _drop_death_before_kill(found)
                if condition and count % 50 == 0:
                    yield True
        if actor is not None and not condition:
            # A changed rule touches everybody, and a game's own log names nobody.
            for page in timeline.pages(first, last, kinds=("command", "log")):
                general = (event for event in page.events if event.actor is None)
                found += [Entry(event.tick, event.seq, event, page.names) for event in general]
            found.sort(key=lambda entry: entry[:2])
        yield True
        return found

    def _folded(self, entries: list[Entry]) -> list[Entry]:
        """A behaviour tree decides on every tick, which would leave room for nothing else."""
        is_plain = not (self.topic.verbose or self.topic.condition)
        return _fold_repeats(entries) if is_plain and not self._game.ends_intents else entries

    def _is_news(self, event: e.AnyEvent) -> bool:
        kind, actor = type(event), self.topic.actor
        if self.topic.verbose:
            return True
        if kind in _SMALL_PRINT or (type(event) is e.IntentEnd and event.outcome in _FOLDED):
            return False
        if actor is None:
            return kind not in _SMALL_PRINT_OF_EVERYBODY
        if type(event) is e.Fight and event.reason == "died":
            return False
        if type(event) is e.Fight and event.reason == "target_gone":
            return event.actor == actor
        if type(event) is e.KitePhase and event.phase == "exhausted":
            return True
        return event.actor == actor or kind not in _SMALL_PRINT_OF_OTHERS

    def _keep(self, first: int, last: int) -> None:
        self.entries = self.entries[self._index_of(first) : self._index_after(last)]
        self.first, self.last = first, last
        for entry in self.entries:
            while entry.repeats and entry.repeats[-1] > last:
                entry.repeats.pop()
        self.outcomes = {
            key: end for key, end in self.outcomes.items() if first <= end.tick <= last
        }

    def _index_of(self, tick: int) -> int:
        return bisect_left(self.entries, tick, key=lambda entry: entry.tick)

    def _index_after(self, tick: int) -> int:
        return bisect_right(self.entries, tick, key=lambda entry: entry.tick)


def _fold_repeats(entries: list[Entry]) -> list[Entry]:
    """Keep only the first of an actor's equal decisions in a row, with the ticks of them all.

    A game's text is folded likewise, by stream: a whole tick's, and more until there is other news.
    """
    kept: list[Entry] = []
    texts: dict[str, int] = {}  # by stream: the index of its entry
    news = -1  # the index of the latest entry that is not text
    latest: dict[int, tuple[object, int]] = {}  # by actor: its choice, and that entry's index
    for entry in entries:
        if type(event := entry.event) is LogLine and event.stream != "mmos":
            index = texts.get(event.stream, -1)
            if index > news or (index >= 0 and kept[index].last_tick == entry.tick):
                kept[index] = kept[index]._replace(repeats=_joined(kept[index], entry))
            else:
                texts[event.stream] = len(kept)
                kept.append(entry)
            continue
        if type(event) is e.Decision:
            choice = event.branch, event.intent, event.label, event.target
            before, index = latest.get(event.actor, (None, 0))
            if choice == before:
                kept[index] = kept[index]._replace(repeats=_joined(kept[index], entry))
                continue
            latest[event.actor] = choice, len(kept)
        news = len(kept)
        kept.append(entry)
    return kept


def text_of(entry: Entry, timeline: Timeline, first: int) -> list[LogLine]:
    """The lines of a game's text that an entry stands for, from that tick on."""
    assert type(entry.event) is LogLine
    lines = timeline.events(first, entry.last_tick, kinds=("log",))
    return [line for line in lines if type(line) is LogLine and line.stream == entry.event.stream]


def _joined(earlier: Entry, later: Entry) -> deque[int]:
    """Join the ticks of two runs. The shorter is copied, since a run can be very long."""
    first, second = (entry.repeats or deque([entry.tick]) for entry in (earlier, later))
    if len(first) >= len(second):
        first.extend(second)
        return first
    second.extendleft(reversed(first))
    return second


def _drop_death_before_kill(entries: list[Entry]) -> None:
    """A mob's death says nothing that the kill after it does not."""
    match [entry.event for entry in entries[-2:]]:
        case [e.Death(actor=victim), e.Kill(target=target, pvp=False)] if victim == target:
            del entries[-2]
