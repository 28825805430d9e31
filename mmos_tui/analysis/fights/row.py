"""One fight, as `mmos fights` lists it."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import fields

from mmos_tui.query.expressions import RowExpression


class FightRow(Struct, kw_only=True):
    """A fight between an attacker and its target, the defender, who is an adventurer.

    The attacker is the mob, whoever began it. Between adventurers it is the one that struck first.
    """

    start: int
    end: int = 0
    seconds: float = 0.0
    attacker: int
    attacker_name: str
    attacker_level: int
    species: str  # the attacker's type of mob, or "adventurer"
    defender: int
    defender_name: str
    defender_level: int
    started_by: str  # the reason of the fight's start event, or "pvp"
    outcome: str = ""
    attacker_damage: float = 0.0  # dealt by the attacker to the defender
    defender_damage: float = 0.0
    kite_seconds: float = 0.0
    exhaustions: int = 0
    first_melee_seconds: float | None = None  # until the defender first hit the attacker
    attacker_hp_before: float
    attacker_hp_after: float = 0.0
    defender_hp_before: float
    defender_hp_after: float = 0.0


_IDENTIFYING = ("start", "end", "attacker", "defender")
# The fields of which a mean or a median makes sense.
MEASURED = tuple(
    f.name for f in fields(FightRow) if f.type is not str and f.name not in _IDENTIFYING
)


def fight_test(where: str | None) -> Callable[[FightRow], bool]:
    """Compile a condition on a fight's fields. With none, every fight passes."""
    if where is None:
        return lambda row: True
    expression = RowExpression(where, FightRow.__struct_fields__, is_test=True)
    return lambda row: bool(expression.value_of(row))
