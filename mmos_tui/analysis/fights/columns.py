"""The figures of a fight that tables show, in `mmos fights` and in the app alike."""

from typing import NamedTuple

from mmos_tui.game.description import Game
from mmos_tui.query.fights.rows import FightRow


class Figure(NamedTuple):
    heading: str
    field: str
    meaning: str
    places: int = 0

    def value(self, row: FightRow) -> float | None:
        value: float | None = getattr(row, self.field)
        return value

    def words(self, row: FightRow) -> str:
        value = self.value(row)
        return "-" if value is None else f"{value:.{self.places}f}"


FIGURES = (
    Figure("dealt", "attacker_damage", "the damage that the attacker did to the defender"),
    Figure("taken", "defender_damage", "the damage that the attacker took from the defender"),
    Figure(
        "others", "attacker_hurt_by_others", "the damage that the attacker took from anybody else"
    ),
    Figure("kited", "kite_seconds", "the seconds for which the attacker backed away", 1),
    Figure("spent", "exhaustions", "how often its kite budget ran out"),
    Figure("melee", "first_melee_seconds", "the seconds until the defender's first blow", 1),
)


def figures_of(game: Game) -> list[Figure]:
    """Only the built-in game's mobs kite."""
    return [f for f in FIGURES if game.has_mobs or f.heading in ("dealt", "taken", "others")]


def length_words(row: FightRow) -> str:
    return f"{row.end - row.start}t" if row.seconds is None else f"{row.seconds:.1f}"
