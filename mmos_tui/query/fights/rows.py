"""A row for each pair of fighters, as `mmos fights` lists them."""

from collections.abc import Callable, Generator
from weakref import WeakKeyDictionary

from msgspec import Struct
from msgspec.structs import fields

from mmos_tui.game.description import Game
from mmos_tui.game.fields import FieldType
from mmos_tui.game.view import ActorView
from mmos_tui.history.journal import Journal
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.frame import Frame
from mmos_tui.model.ticks import NEVER
from mmos_tui.query.checking import row_warning
from mmos_tui.query.expressions import RowExpression
from mmos_tui.query.fights.tracker import Pair, scan_pairs
from mmos_tui.query.scanning import Scan


class FightRow(Struct, kw_only=True):
    """A fight between an attacker and a defender. A figure that the game did not send is None.

    The attacker is the mob, whoever began it. Otherwise it is the one that struck first.
    """

    start: int
    end: int
    seconds: float | None
    attacker: int
    attacker_name: str
    attacker_level: int | None
    species: str  # the attacker's kind
    defender: int
    defender_name: str
    defender_level: int | None
    started_by: str
    outcome: str
    attacker_damage: float  # dealt by the attacker to the defender
    defender_damage: float
    attacker_hurt_by_others: float  # damage that it took meanwhile from anybody else
    defender_hurt_by_others: float
    kite_seconds: float
    exhaustions: int
    first_melee_seconds: float | None  # until the defender first hit the attacker
    attacker_hp_before: float | None
    attacker_hp_after: float | None
    defender_hp_before: float | None
    defender_hp_after: float | None


_TYPES: dict[str, FieldType] = {
    f.name: "text" if f.type is str else "number" for f in fields(FightRow)
}
_TYPES |= {"start": "whole", "end": "whole", "attacker": "id", "defender": "id"}
# The fields of which a mean or a median makes sense.
MEASURED = tuple(name for name, type in _TYPES.items() if type == "number")
FIGHT_STARTS = ("aggro", "hit", "switched", "pvp", "earlier")
FIGHT_OUTCOMES = (
    *("attacker_died", "defender_died", "leash", "unreachable", "went_home", "escaped"),
    *("switched", "target_gone", "removed", "broke_off", "unfinished"),
)


def fight_test(where: str | None) -> Callable[[FightRow], bool]:
    """Compile a condition on a fight's fields. With none, every fight passes."""
    if where is None:
        return lambda row: True
    expression = RowExpression(where, FightRow.__struct_fields__, is_test=True)
    return lambda row: bool(expression.value_of(row))


def fight_warning(where: str | None, game: Game) -> str | None:
    """A line for the user if a part of a valid condition can never match."""
    words: dict[str, tuple[str, ...]] = {"outcome": FIGHT_OUTCOMES, "started_by": FIGHT_STARTS}
    if species := game.words.get("species"):
        words["species"] = (*species, "adventurer")
    return where and row_warning(where, _TYPES, words)


def each_fight(
    journal: Journal,
    timeline: Timeline,
    take: Callable[[FightRow], object],
    first: int = 0,
    last: int = NEVER,
) -> Generator[int, None, None]:
    """Call `take` with each fight once it is over. Yields the tick reached, now and then."""
    scan = Scan(journal.game, timeline)
    fighters: WeakKeyDictionary[Pair, tuple[ActorView, ActorView]] = WeakKeyDictionary()

    def begun(pair: Pair) -> None:
        one, other = (_before(scan, pair.start, each) for each in (pair.attacker, pair.defender))
        # Blows between a mob and those whom it is not after count in the row of its own fight.
        if one and other and (pair.declared_by or (one.is_principal and other.is_principal)):
            fighters[pair] = one, other

    def ended(pair: Pair) -> None:
        if pair in fighters:
            take(_row(scan, pair, *fighters.pop(pair)))

    yield from scan_pairs(scan, timeline.spans(first, last), ended, begun)


def list_fights(
    journal: Journal,
    timeline: Timeline,
    wanted: Callable[[FightRow], bool] = lambda row: True,
    first: int = 0,
    last: int = NEVER,
) -> Generator[int, None, list[FightRow]]:
    """Return the wanted fights in the order in which they began."""
    rows: list[FightRow] = []
    yield from each_fight(
        journal, timeline, lambda row: rows.append(row) if wanted(row) else None, first, last
    )
    return sorted(rows, key=lambda row: (row.start, row.attacker))


def _before(scan: Scan, tick: int, actor: int) -> ActorView | None:
    """The actor on that tick but before its blows, unless it arrived only then."""
    entities = scan.frame_before(tick).entities
    if entity := entities.get(actor):
        view = scan.game.view(Frame(tick, {0: entities[0], actor: entity}), actor)
        if view and not view.is_dead:
            return view
    return scan.view(tick, actor)


def _row(scan: Scan, pair: Pair, attacker: ActorView, defender: ActorView) -> FightRow:
    def seconds(ticks: int) -> float | None:
        return round(scan.times.seconds(ticks), 6) if scan.times.tick_seconds else None

    def damage(to: ActorView, is_own: bool) -> float:
        foe = pair.other_than(to.id)
        blows = (b for b in pair.blows if b.target == to.id and (b.actor == foe) == is_own)
        return round(sum((blow.damage for blow in blows), 0.0), 3)

    def hp_after(fighter: ActorView) -> float | None:
        view = scan.view(pair.end, fighter.id)
        return _hp(view) if view else None if fighter.hp is None else 0.0

    struck = (b for b in pair.blows if (b.actor, b.target) == (defender.id, attacker.id))
    melee = next((blow for blow in struck if blow.action is None), None)
    return FightRow(
        start=pair.start,
        end=pair.end,
        seconds=seconds(pair.end - pair.start),
        attacker=attacker.id,
        attacker_name=attacker.name,
        attacker_level=attacker.level,
        species=attacker.kind,
        defender=defender.id,
        defender_name=defender.name,
        defender_level=defender.level,
        started_by=pair.declared_by or ("pvp" if scan.game.has_mobs else "hit"),
        outcome=pair.outcome,
        attacker_damage=damage(defender, is_own=True),
        defender_damage=damage(attacker, is_own=True),
        attacker_hurt_by_others=damage(attacker, is_own=False),
        defender_hurt_by_others=damage(defender, is_own=False),
        kite_seconds=seconds(pair.kite_ticks) or 0.0,
        exhaustions=pair.exhaustions,
        first_melee_seconds=seconds(melee.tick - pair.start) if melee else None,
        attacker_hp_before=_hp(attacker),
        attacker_hp_after=hp_after(attacker),
        defender_hp_before=_hp(defender),
        defender_hp_after=hp_after(defender),
    )


def _hp(view: ActorView) -> float | None:
    return None if view.hp is None else round(view.hp, 3)
