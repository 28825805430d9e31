"""Follows each fight through a timeline's events."""

from collections.abc import Callable, Generator
from dataclasses import dataclass, field

from mmos_tui.analysis.fights.row import FightRow
from mmos_tui.history.journal import Journal
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.entities import Actor, Mob
from mmos_tui.model.errors import InputError
from mmos_tui.model.events import Death, Fight, Hit, KitePhase, Login
from mmos_tui.model.ticks import to_seconds, to_ticks
from mmos_tui.query.scanning import Handlers, Scan

# No event ends a fight between adventurers, so it is over after this long without a blow.
PVP_LULL_SECONDS = 10


def each_fight(
    journal: Journal, timeline: Timeline, take: Callable[[FightRow], object]
) -> Generator[int, None, None]:
    """Call `take` with each fight once it is over. Yields the tick reached, now and then."""
    scan = Scan(journal.game, timeline)
    if not scan.game.has_mobs:
        raise InputError(
            "A feed does not say when a fight starts or ends, so it has no fights to list."
        )
    for first, last in timeline.spans():
        tracker = _Tracker(scan, first, take)
        for reached in scan.dispatch(first, last, tracker.handlers):
            tracker.end_lulls(reached)
            yield reached
        tracker.end_all(last)


def list_fights(
    journal: Journal, timeline: Timeline, wanted: Callable[[FightRow], bool] = lambda row: True
) -> Generator[int, None, list[FightRow]]:
    """Return the wanted fights in the order in which they began."""
    rows: list[FightRow] = []
    yield from each_fight(journal, timeline, lambda row: rows.append(row) if wanted(row) else None)
    return sorted(rows, key=lambda row: (row.start, row.attacker))


@dataclass(slots=True, eq=False)
class _Open:
    """A fight that is still going on."""

    row: FightRow
    last_blow: int
    kiting_since: int | None = None
    kite_ticks: int = 0
    # The tick and the damage that others did to each side, since the fight's own last blow.
    stray: list[tuple[int, float, float]] = field(default_factory=list)


class _Tracker:
    """Holds the fights that are going on in one unbroken stretch of ticks."""

    def __init__(self, scan: Scan, first: int, take: Callable[[FightRow], object]) -> None:
        self._scan, self._take = scan, take
        self._of_mob: dict[int, _Open] = {}
        self._of_pair: dict[frozenset[int], _Open] = {}
        self._involving: dict[int, list[_Open]] = {}  # each actor's fights, on either side
        self._latest_hit: Hit | None = None
        self.handlers: Handlers = {
            Login: self._on_login,
            Fight: self._on_fight,
            Hit: self._on_hit,
            KitePhase: self._on_kite,
            Death: self._on_death,
        }
        frame = scan.frame(first)
        self._adventurers = {me.id for me in frame.adventurers()}
        # A recording may begin in the middle of a fight.
        for mob in frame.mobs():
            if mob.target and (fight := self._begin(first, mob.id, mob.target, "earlier")):
                fight.kiting_since = first + 1 if mob.kite and mob.kite.kiting else None
                self._of_mob[mob.id] = fight

    def end_lulls(self, tick: int) -> None:
        for pair, fight in list(self._of_pair.items()):
            if tick - fight.last_blow > to_ticks(PVP_LULL_SECONDS):
                self._end(self._of_pair.pop(pair), fight.last_blow, "broke_off")

    def end_all(self, tick: int) -> None:
        for fight in [*self._of_mob.values(), *self._of_pair.values()]:
            self._end(fight, tick, "unfinished")

    def _on_login(self, event: Login) -> None:
        self._adventurers.add(event.actor)

    def _on_fight(self, event: Fight) -> None:
        if event.phase == "end":
            if fight := self._of_mob.pop(event.actor, None):
                outcome = "attacker_died" if event.reason == "died" else event.reason
                self._end(fight, event.tick, outcome)
        elif fight := self._begin(event.tick, event.actor, event.target, event.reason):
            self._of_mob[event.actor] = fight
            # The blow that provokes a mob comes just before its fight starts.
            if event.reason == "hit" and self._latest_hit:
                self._count_blow(fight, self._latest_hit)

    def _on_hit(self, hit: Hit) -> None:
        self._latest_hit = hit
        for each in self._involving.get(hit.target, ()):
            _count_stray_blow(each, hit)
        if fight := self._of_mob.get(hit.actor) or self._of_mob.get(hit.target):
            self._count_blow(fight, hit)
        elif hit.actor != hit.target and {hit.actor, hit.target} <= self._adventurers:
            self.end_lulls(hit.tick)
            pair = frozenset((hit.actor, hit.target))
            fight = self._of_pair.get(pair) or self._begin(hit.tick, hit.actor, hit.target, "pvp")
            if fight:
                self._of_pair[pair] = fight
                self._count_blow(fight, hit)

    def _on_kite(self, event: KitePhase) -> None:
        fight = self._of_mob.get(event.actor)
        if fight is None:
            return
        if event.phase == "start":
            fight.kiting_since = event.tick
        elif event.phase == "exhausted":
            fight.row.exhaustions += 1
            _stop_kiting(fight, event.tick + 1)  # it still backed away on this tick
        else:
            _stop_kiting(fight, event.tick)

    def _on_death(self, death: Death) -> None:
        if self._of_pair:
            self.end_lulls(death.tick)
            for pair in [pair for pair in self._of_pair if death.actor in pair]:
                fight = self._of_pair.pop(pair)
                side = "attacker" if death.actor == fight.row.attacker else "defender"
                self._end(fight, death.tick, f"{side}_died")

    def _count_blow(self, fight: _Open, hit: Hit) -> None:
        row = fight.row
        if hit.actor == row.attacker and hit.target == row.defender:
            row.attacker_damage += hit.damage
        elif hit.actor == row.defender and hit.target == row.attacker:
            row.defender_damage += hit.damage
            if row.first_melee_seconds is None and hit.action is None:
                row.first_melee_seconds = to_seconds(hit.tick - row.start)
        fight.last_blow = hit.tick
        _settle_stray_blows(fight, hit.tick)

    def _begin(self, tick: int, attacker_id: int, defender_id: int, cause: str) -> _Open | None:
        attacker, defender = self._before(tick, attacker_id), self._before(tick, defender_id)
        if attacker is None or defender is None:
            return None
        row = FightRow(
            start=tick,
            attacker=attacker.id,
            attacker_name=attacker.name,
            attacker_level=attacker.level,
            species=attacker.species if type(attacker) is Mob else "adventurer",
            defender=defender.id,
            defender_name=defender.name,
            defender_level=defender.level,
            started_by=cause,
            attacker_hp_before=round(attacker.hp.at(tick), 3),
            defender_hp_before=round(defender.hp.at(tick), 3),
        )
        fight = _Open(row, tick)
        for actor in (attacker_id, defender_id):
            self._involving.setdefault(actor, []).append(fight)
        return fight

    def _before(self, tick: int, actor_id: int) -> Actor | None:
        """The actor before that tick's blows, unless it arrived only on that tick."""
        actor = self._scan.frame_before(tick).actor(actor_id)
        if actor is None or actor.state == "dead":
            return self._scan.frame(tick).actor(actor_id)
        return actor

    def _end(self, fight: _Open, tick: int, outcome: str) -> None:
        row, frame = fight.row, self._scan.frame(tick)
        for actor in (row.attacker, row.defender):
            self._involving[actor].remove(fight)
            if not self._involving[actor]:
                del self._involving[actor]
        attacker, defender = frame.actor(row.attacker), frame.actor(row.defender)
        if outcome == "target_gone" and defender and defender.state == "dead":
            outcome = "defender_died"
        _stop_kiting(fight, tick + 1 if outcome == "unfinished" else tick)
        row.end, row.seconds, row.outcome = tick, to_seconds(tick - row.start), outcome
        row.kite_seconds = to_seconds(fight.kite_ticks)
        _settle_stray_blows(fight, tick)
        row.attacker_damage = round(row.attacker_damage, 3)
        row.defender_damage = round(row.defender_damage, 3)
        row.attacker_hp_after = round(attacker.hp.at(tick), 3) if attacker else 0.0
        row.defender_hp_after = round(defender.hp.at(tick), 3) if defender else 0.0
        self._take(row)


def _stop_kiting(fight: _Open, tick: int) -> None:
    if fight.kiting_since is not None:
        fight.kite_ticks += tick - fight.kiting_since
        fight.kiting_since = None


def _count_stray_blow(fight: _Open, hit: Hit) -> None:
    row = fight.row
    if hit.target == row.attacker and hit.actor != row.defender:
        fight.stray.append((hit.tick, hit.damage, 0.0))
    elif hit.target == row.defender and hit.actor != row.attacker:
        fight.stray.append((hit.tick, 0.0, hit.damage))


def _settle_stray_blows(fight: _Open, until: int) -> None:
    """They count only up to the fight's end, which for a fight that broke off is known late."""
    row = fight.row
    for tick, to_attacker, to_defender in fight.stray:
        if tick <= until:
            row.attacker_hurt_by_others = round(row.attacker_hurt_by_others + to_attacker, 3)
            row.defender_hurt_by_others = round(row.defender_hurt_by_others + to_defender, 3)
    fight.stray.clear()
