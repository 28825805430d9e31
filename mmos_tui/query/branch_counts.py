"""How often each branch was tried and won, as far as a journal can tell.

An ordinary decision is always stored. A mob's plan is stored only when it changes, so its counts
are of those changes. Interrupts and aggro hooks are stored only when one wins, so their tries
cannot be counted.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct

from mmos_tui.history.journal import Journal
from mmos_tui.history.timeline import EventPage, Timeline
from mmos_tui.model.events import AnyEvent, Decision, Fight, Plan
from mmos_tui.model.ticks import NEVER
from mmos_tui.query.choices import Choice, choice_in
from mmos_tui.query.gradual import Follower
from mmos_tui.query.ladder import Rung, ladder_of, path_names
from mmos_tui.query.scanning import Scan

Kind = Literal["decision", "interrupt", "plan", "aggro"]
KINDS: tuple[Kind, ...] = "decision", "interrupt", "plan", "aggro"
CHOICE_EVENTS: set[type] = {Decision, Plan, Fight}

_OF_MOBS = "plan", "aggro"
_Key = tuple[bool, str]  # whether it is a mob's, and its name


class BranchCount(Struct):
    branch: str  # in a tree, its whole path
    kind: Kind
    tried: int | None  # None for an interrupt or a hook
    applied: int  # more than `won` only in a feed, where several nodes of a tree can succeed
    won: int


class BranchTally:
    """The counts of one actor, or of everybody, up to any tick. Events need their traces."""

    def __init__(self, journal: Journal, actor: int | None = None) -> None:
        self._journal, self._actor = journal, actor
        # The ticks on which each was tried, applied and won.
        self._ticks: dict[_Key, tuple[list[int], ...]] = defaultdict(lambda: ([], [], []))
        self._triggered: set[_Key] = set()
        self._first_tried_by: dict[_Key, int] = {}

    def add(self, events: Iterable[AnyEvent]) -> None:
        for event in events:
            if type(event) in CHOICE_EVENTS and self._actor in (None, event.actor):
                self._add(event)

    def count(self, of_mobs: bool, branch: str, tick: int = NEVER) -> BranchCount:
        ticks = self._ticks.get((of_mobs, branch), ([], [], []))
        tried, applied, won = (bisect_right(each, tick) for each in ticks)
        kind = self._kind(of_mobs, branch)
        return BranchCount(branch, kind, tried if kind in KINDS[::2] else None, applied, won)

    def first_try(self, count: BranchCount) -> tuple[int, int] | None:
        """The actor and the tick of its first stored try."""
        key = count.kind in _OF_MOBS, count.branch
        actor = self._first_tried_by.get(key)
        return None if actor is None else (actor, self._ticks[key][0][0])

    def users(self, timeline: Timeline) -> list[BranchCount]:
        """Every branch of the user's brain that is in force at the end, reached or not."""
        own = users_branches(self._journal, timeline)
        return [self.count(kind in _OF_MOBS, name) for kind in KINDS for name in own.get(kind, ())]

    def all(self, timeline: Timeline) -> list[BranchCount]:
        """By kind, the most tried first. A list of branches is then in its own order."""
        found = [self.count(*key) for key in self._ticks]
        # One mob need not have every branch, so those that it never reached are left out.
        has_decided = any(not of_mobs for of_mobs, _ in self._ticks)
        found += [
            count
            for count in self.users(timeline)
            if count not in found
            if self._actor is None or (has_decided and count.kind not in _OF_MOBS)
        ]
        return sorted(found, key=lambda count: (KINDS.index(count.kind), -(count.tried or 0)))

    def _add(self, event: AnyEvent) -> None:
        if not (choice := choice_in(event)):
            return
        of_mobs = choice.decision is None
        if self._journal.header.is_feed:
            rungs = ladder_of(choice)
            rows = zip(path_names(rungs), (rung.verdict for rung in rungs), strict=True)
            verdicts: list[tuple[str, str]] = list(rows)
        else:  # the same, but much quicker, since our own traces are plain lists
            verdicts = [(c.branch, "won" if c.taken else "declined") for c in choice.trace]
        if type(event) is Fight or (choice.decision and choice.decision.interrupted):
            self._triggered.update((of_mobs, name) for name, _ in verdicts)
        for name, verdict in verdicts:
            tried, applied, won = self._ticks[of_mobs, name]
            if verdict == "unreached":
                continue
            if not tried:
                self._first_tried_by[of_mobs, name] = choice.actor
            tried.append(choice.tick)
            if verdict in ("won", "applied"):
                applied.append(choice.tick)
            if verdict == "won":
                won.append(choice.tick)

    def _kind(self, of_mobs: bool, name: str) -> Kind:
        """The stored brains know best, since `try` can put a branch in any sort of decision."""
        ordinary, triggered = KINDS[2:] if of_mobs else KINDS[:2]
        journal, key = self._journal, (of_mobs, name)
        for kind in (triggered, ordinary):
            if any(name in brain.branches.get(kind, ()) for brain in journal.brains.values()):
                return kind
        built_in = journal.game.mob_branches if of_mobs else journal.game.branches
        was_ordinary = key in self._ticks and key not in self._triggered
        return ordinary if journal.header.is_feed or name in built_in or was_ordinary else triggered


def users_branches(journal: Journal, timeline: Timeline) -> dict[str, list[str]]:
    """By kind, the user's own branches at the end of a timeline."""
    brain = journal.brain_in(timeline.frame(timeline.newest)) if journal.brains else None
    return brain.branches if brain else {}


class RunningCounts(Follower):
    """One actor's counts, for the ladder of any choice that has been read."""

    def __init__(self, journal: Journal, timeline: Timeline, actor: int) -> None:
        super().__init__(Scan(journal.game, timeline), CHOICE_EVENTS, actor)
        self.actor, self._tally = actor, BranchTally(journal, actor)

    def at(self, choice: Choice, of_mobs: bool, rungs: Sequence[Rung]) -> list[BranchCount]:
        """A count for each rung, with that choice included. There are none until it is read."""
        if self.reached < choice.tick + self.is_reading:  # the next page may share the last tick
            return []
        return [self._tally.count(of_mobs, name, choice.tick) for name in path_names(rungs)]

    def _take(self, page: EventPage) -> None:
        self._tally.add(page.events)
