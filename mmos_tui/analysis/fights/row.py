"""One fight, as `mmos fights` lists it."""

import ast
from collections.abc import Callable, Collection, Iterator

from msgspec import Struct
from msgspec.structs import fields

from mmos_tui.model.text import printable
from mmos_tui.query.expressions import RowExpression
from mmos_tui.query.syntax import comparisons_in, equalities_in, word_hint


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
    attacker_hurt_by_others: float = 0.0  # damage that it took meanwhile from anybody else
    defender_hurt_by_others: float = 0.0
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

_TEXTS = tuple(f.name for f in fields(FightRow) if f.type is str)
STARTS = ("aggro", "hit", "switched", "pvp", "earlier")
OUTCOMES = (
    *("attacker_died", "defender_died", "leash", "unreachable", "went_home", "escaped"),
    *("switched", "target_gone", "removed", "broke_off", "unfinished"),
)


def fight_test(where: str | None) -> Callable[[FightRow], bool]:
    """Compile a condition on a fight's fields. With none, every fight passes."""
    if where is None:
        return lambda row: True
    expression = RowExpression(where, FightRow.__struct_fields__, is_test=True)
    return lambda row: bool(expression.value_of(row))


def fight_warning(where: str | None, species: Collection[str]) -> str | None:
    """A line for the user if a part of a valid condition can never match, given the mob types."""
    words = {"species": (*species, "adventurer"), "outcome": OUTCOMES, "started_by": STARTS}
    nodes = ast.walk(ast.parse(f"({where}\n)", mode="eval")) if where else ()
    return next((printable(line) for node in nodes for line in _warnings(node, words)), None)


def _warnings(node: ast.AST, words: dict[str, tuple[str, ...]]) -> Iterator[str]:
    orderings = [
        pair
        for left, operator, right in comparisons_in(node)
        if isinstance(operator, ast.Lt | ast.LtE | ast.Gt | ast.GtE)
        for pair in ((left, right), (right, left))
    ]
    for field, other in (*equalities_in(node), *orderings):
        if not (isinstance(field, ast.Name) and isinstance(other, ast.Constant)):
            continue
        name, value = field.id, other.value
        if not isinstance(value, str):
            if name in _TEXTS and value is not None:
                yield f"{name} is text, so it is never {value!r}. Write a word in quotes."
        elif name in ("attacker", "defender"):
            yield f'{name} is an id, so it is never "{value}". Write {name}_name == "{value}".'
        elif name not in _TEXTS:
            yield f'{name} is a number, so it is never "{value}". Write a number with no quotes.'
        elif name in words and value not in words[name]:
            yield f'{name} is never "{value}".{word_hint(value, words[name])}'
