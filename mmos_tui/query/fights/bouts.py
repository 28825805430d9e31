"""Bouts: all that one actor fought without a break, and who did what in it."""

from collections import defaultdict
from collections.abc import Generator, Iterable, Mapping, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import Literal, NamedTuple

from msgspec import Struct

from mmos_tui.game.description import Game
from mmos_tui.game.view import ActorView
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.events import Death, Heal, Hit, in_common_form
from mmos_tui.model.ticks import NEVER
from mmos_tui.query.fights.tracker import FightTracker, Pair, scan_pairs
from mmos_tui.query.recent import Recent
from mmos_tui.query.scanning import Handlers, Scan, hand_over

_RECENT_TICKS = 1000
_SHARE_KEYS = ("actor", "name", "side", "dealt", "taken", "healed", "died")


class Bout(Struct, frozen=True):
    """The fights of one actor that overlap in time, taken together."""

    actor: int
    start: int
    end: int
    outcome: str  # won, lost, or the outcome of the pair that ended last
    opponents: tuple[int, ...]  # its killer first, and then from the longest fought
    kite_ticks: int
    exhaustions: int
    kiter: int | None  # who kited for longest
    known_at: int  # the tick on which it proved to be over


class Share(Struct):
    """What one actor did in a bout."""

    actor: int
    name: str
    side: Literal["own", "other"]
    dealt: float = 0.0
    taken: float = 0.0
    healed: float = 0.0  # the health that it gave to anybody, itself included
    died: bool = False
    blows_on_actor: int = 0  # those that struck the actor whose bout it is
    damage_to_actor: float = 0.0


def bouts_of(actor: int, pairs: Iterable[Pair]) -> list[Bout]:
    groups: list[list[Pair]] = []
    known_at = -1
    for pair in sorted(pairs, key=attrgetter("start")):
        if actor in (pair.attacker, pair.defender):
            if pair.start > known_at:
                groups.append([])
            groups[-1].append(pair)
            known_at = max(known_at, pair.known_at)
    return [_joined(actor, group) for group in groups]


def _joined(actor: int, pairs: list[Pair]) -> Bout:
    last = max(pairs, key=lambda pair: (pair.end, bool(pair.deaths)))
    death = next((death for death in last.deaths if death.actor == actor), None)
    killer, kiter = death and death.killer, max(pairs, key=attrgetter("kite_ticks"))
    ranked = sorted(pairs, key=lambda p: (p.other_than(actor) != killer, p.start - p.end))
    return Bout(
        actor,
        pairs[0].start,
        last.end,
        "lost" if death else "won" if last.deaths else last.outcome,
        tuple(dict.fromkeys(pair.other_than(actor) for pair in ranked)),
        sum(pair.kite_ticks for pair in pairs),
        sum(pair.exhaustions for pair in pairs),
        kiter.attacker if kiter.kite_ticks else None,
        max(pair.known_at for pair in pairs),
    )


def list_bouts(
    game: Game, timeline: Timeline, actor: int, first: int = 0, last: int = NEVER
) -> Generator[int, None, list[Bout]]:
    """Return every bout of one actor. Yields the tick reached, now and then."""
    pairs: list[Pair] = []

    def keep(pair: Pair) -> None:
        if actor in (pair.attacker, pair.defender):
            pairs.append(pair)

    yield from scan_pairs(Scan(game, timeline), timeline.spans(first, last), keep)
    return bouts_of(actor, pairs)


@lru_cache(16)  # a panel asks again with every frame
def shares_in(game: Game, timeline: Timeline, bout: Bout) -> list[Share]:
    """Everybody who is joined to a bout by blows or healing. Its own actor is the first."""
    scan, names = Scan(game, timeline), dict[int, str]()
    deeds: list[Hit | Heal | Death] = []
    handlers: Handlers = {Hit: deeds.append, Heal: deeds.append, Death: deeds.append}
    for _ in scan.dispatch(bout.start, bout.end, handlers):
        names |= scan.names
    shares = {
        actor: Share(actor, names.get(actor) or scan.name(bout.start, actor), side)
        for actor, side in _sides(bout, deeds).items()
    }
    for deed in deeds:
        doer = shares.get(deed.actor) or Share(0, "", "other")
        if isinstance(deed, Death):
            doer.died = True
        elif target := shares.get(deed.target):
            if isinstance(deed, Heal):
                doer.healed = round(doer.healed + deed.amount, 6)
                continue
            target.taken = round(target.taken + deed.damage, 6)
            doer.dealt = round(doer.dealt + deed.damage * (doer is not target), 6)
            if deed.target == bout.actor:
                doer.blows_on_actor += 1
                doer.damage_to_actor = round(doer.damage_to_actor + deed.damage, 6)
    return sorted(shares.values(), key=lambda s: (s.actor != bout.actor, s.side != "own", -s.dealt))


def bout_record(game: Game, timeline: Timeline, bout: Bout) -> dict[str, object]:
    """A bout as `mmos fights --json` has it."""
    times, shares = game.times, shares_in(game, timeline, bout)
    return {
        **{name: getattr(bout, name) for name in ("start", "end", "outcome", "exhaustions")},
        "kite_seconds": round(times.seconds(bout.kite_ticks), 6),
        "shares": [{name: getattr(share, name) for name in _SHARE_KEYS} for share in shares],
    }


def _sides(bout: Bout, deeds: Sequence[Hit | Heal | Death]) -> dict[int, Literal["own", "other"]]:
    """A blow puts two actors on opposite sides, and healing on the same. The nearest link wins."""
    links: dict[int, dict[int, bool]] = defaultdict(dict)
    for deed in deeds:
        if deed.actor and not isinstance(deed, Death):
            are_foes = isinstance(deed, Hit)
            links[deed.actor][deed.target] = links[deed.target][deed.actor] = are_foes
    links[bout.actor] |= dict.fromkeys(bout.opponents, True)
    is_own, queue = {bout.actor: True}, [bout.actor]
    for actor in queue:
        for other, are_foes in links[actor].items():
            if other not in is_own:
                is_own[other] = is_own[actor] != are_foes
                queue.append(other)
    return {actor: "own" if own else "other" for actor, own in is_own.items()}


class FightsLately(NamedTuple):
    """One actor's fights as of a tick."""

    ended: list[Bout]
    opponents: list[int]  # those whom it is fighting now
    blows: list[Hit]  # those that it dealt or took
    names: Mapping[int, str]


class RecentFights:
    """Reads an actor's latest fights at a playhead, going no further back than it must."""

    def __init__(self, ticks: int = _RECENT_TICKS) -> None:
        self._ticks = ticks
        self._blows = Recent(("hit",), ticks)
        # An opponent can die, kite or give up in an event that does not name the actor.
        self._turns = Recent(("fight", "kite", "death"), ticks)

    def at(
        self, game: Game, timeline: Timeline, actor: int, tick: int, views: Iterable[ActorView]
    ) -> FightsLately:
        """`views` are those of that tick."""
        first, pairs = max(timeline.oldest, tick - self._ticks), list[Pair]()
        tracker = FightTracker(game.times, first, pairs.append)
        blows = self.feed(tracker, timeline, actor, tick)
        tracker.take_up(view for view in views if actor in (view.id, view.target_id))
        opponents = [pair.other_than(actor) for pair in tracker.pairs_of(actor)]
        tracker.end_all(tick)
        # A fight that began before the window may show no sign of itself for as long as a lull.
        sure_from = first + tracker.lull + 1 if first > timeline.oldest else first
        ended = [bout for bout in bouts_of(actor, pairs) if sure_from <= bout.known_at < NEVER]
        if ended and ended[0].start <= sure_from:
            whole = latest_bout(game, timeline, actor, ended[0].known_at)
            ended[:1] = [whole] if whole else []
        return FightsLately(ended, opponents, blows, self._blows.names | self._turns.names)

    def feed(self, tracker: FightTracker, timeline: Timeline, actor: int, tick: int) -> list[Hit]:
        """Give a tracker the events that bear on the actor's fights, and return its blows."""
        hits = map(in_common_form, self._blows.up_to(timeline, actor, tick))
        blows = [hit for hit in hits if type(hit) is Hit]
        turns = self._turns.up_to(timeline, None, tick)
        cast = {actor, *(blow.actor for blow in blows), *(blow.target for blow in blows)}
        cast.update(e.actor or 0 for e in turns if getattr(e, "target", None) == actor)
        cast.update(getattr(e, "target", 0) for e in turns if e.actor == actor)
        events = [*blows, *(event for event in turns if event.actor in cast)]
        for event in sorted(events, key=attrgetter("tick", "seq")):
            hand_over(event, tracker.handlers)
        tracker.settle(tick)
        return blows


@lru_cache(16)
def latest_bout(game: Game, timeline: Timeline, actor: int, tick: int) -> Bout | None:
    """The whole of the last bout that had proved to be over by that tick, if it was recent."""
    scan, ticks = Scan(game, timeline), _RECENT_TICKS // 2
    while True:
        first, pairs = timeline.nearest(tick - ticks), list[Pair]()
        tracker = FightTracker(game.times, first, pairs.append)
        views = game.views(scan.frame(first))
        tracker.take_up(view for view in views if actor in (view.id, view.target_id))
        RecentFights(tick - first).feed(tracker, timeline, actor, tick)
        tracker.end_all(tick)
        bout = next((b for b in bouts_of(actor, pairs)[::-1] if b.known_at <= tick), None)
        if not bout or bout.start > first + tracker.lull or tick - ticks <= timeline.oldest:
            return bout
        ticks *= 4
