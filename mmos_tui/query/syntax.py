"""Reads an expression, and finds its mistakes before it is ever evaluated."""

import ast
import re
import warnings
from collections.abc import Collection
from typing import Literal, get_args, get_origin, get_type_hints

from mmos_tui.game.builtin.names import BRANCHES
from mmos_tui.game.snapshot import ADVENTURER_VALUES, MOB_VALUES
from mmos_tui.model.entities import DRIVES, INTENTS, Adventurer, Mob
from mmos_tui.model.errors import InputError, suggest
from mmos_tui.model.events import EVENT_TYPES
from mmos_tui.model.evidence import Candidate, Check
from mmos_tui.model.text import printable

MAX_LENGTH = 1000
MAX_NODES = 300
MAX_DEPTH = 40

FUNCTIONS = ("involves", "len", "abs", "min", "max", "round")
ACTOR_FIELDS = tuple(ADVENTURER_VALUES | MOB_VALUES)
EVENT_FIELDS = (
    "kind",
    *dict.fromkeys(name for kind in EVENT_TYPES.values() for name in kind.__struct_fields__),
)
INNER_FIELDS: dict[str, Collection[str]] = {
    "me": ACTOR_FIELDS,
    "other": ACTOR_FIELDS,
    "drives": DRIVES,
    "kite": ("remaining", "recovery_timer", "exhausted", "kiting"),
    "stack": ("kind", "label", "target", "elapsed", "timeout"),
    "trace": Check.__struct_fields__,
    "candidates": Candidate.__struct_fields__,
}
_NAMED_BY_USERS = ("memory", "professions", "inputs")
_IN_WORDS = 'Write "and", "or" and "not" as words.'
_ALLOWED = (
    *(ast.Name, ast.Load, ast.Constant, ast.Attribute, ast.Subscript, ast.Call),
    *(ast.Tuple, ast.List, ast.Set, ast.IfExp, ast.Compare, ast.cmpop, ast.BoolOp, ast.boolop),
    *(ast.UnaryOp, ast.Not, ast.USub, ast.UAdd),
    *(ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod),
)


def _states(kind: type) -> tuple[str, ...]:
    return get_args(get_type_hints(kind)["state"])


def _fixed_words() -> dict[str, list[str]]:
    words = {
        "kind": list(EVENT_TYPES),
        "me.state": [*dict.fromkeys((*_states(Adventurer), *_states(Mob)))],
        "me.type": ["adventurer", "mob"],
        "me.style": ["melee", "archer", "caster"],
        "plan": ["back_away", "attack", "hold", "close_in"],
    }
    for kind in EVENT_TYPES.values():
        for name, hint in get_type_hints(kind).items():
            if get_origin(hint) is Literal:
                words[name] = list(dict.fromkeys([*words.get(name, ()), *get_args(hint)]))
    # A watch names its actor's fields bare, and no event has these.
    bare = {name: words[f"me.{name}"] for name in ("state", "type", "style")}
    return words | bare | {"me.plan": words["plan"], "previous": words["plan"]}


# The fields that hold one of a fixed set of words, in which a misspelling can be caught.
FIXED_WORDS = _fixed_words()


def parse(text: str, names: Collection[str]) -> ast.expr:
    if not text.strip():
        raise InputError('An expression is needed, such as kind == "death".')
    if len(text) > MAX_LENGTH:
        raise InputError(f"An expression can have at most {MAX_LENGTH} characters.")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, ValueError, MemoryError, RecursionError) as error:
        cause = getattr(error, "msg", None) or str(error)
        bare = text.replace("==", "").replace("<=", "").replace(">=", "").replace("!=", "")
        hint = " To compare, write ==." if "=" in bare else ""
        hint += f" {_IN_WORDS}" if "&&" in text or "||" in text or "!" in bare else ""
        raise InputError(printable(f"Cannot read {text.strip()}: {cause}.{hint}")) from None
    nodes = list(ast.walk(tree))
    if len(nodes) > MAX_NODES or _depth(tree) > MAX_DEPTH:
        raise InputError("That expression has too many parts.")
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    for node in nodes:
        if problem := _problem(node, FUNCTIONS if node in called else names):
            raise InputError(printable(problem))
    return tree


def refuse_bare_text(node: ast.expr) -> None:
    """Text is always true, so `kind == "hit" or "kill"` would match everything."""
    match node:
        case ast.BoolOp(_, parts):
            for part in parts:
                refuse_bare_text(part)
        case ast.UnaryOp(ast.Not(), part):
            refuse_bare_text(part)
        case ast.Constant(str(word)):
            example = f'{_field_with(word) or "name"} == "{word[:40]}"'
            raise InputError(printable(f"Text on its own is no condition. Write {example}."))


def check_built_in_names(text: str) -> None:
    """With no user's brain, a branch or intent that is not built in can only be a slip."""
    for field, word in re.findall(r"""\b(branch|intent) *[=!]= *["']([^"']*)["']""", text):
        known = BRANCHES if field == "branch" else INTENTS
        if word not in known:
            hint = suggest(word, known) or f" It is one of {', '.join(known)}."
            raise InputError(printable(f'{field} is never "{word}".{hint}'))


def _field_with(word: str) -> str | None:
    return next((field for field, words in FIXED_WORDS.items() if word in words), None)


def required_kinds(node: ast.expr) -> frozenset[str] | None:
    """The only kinds of event that can match, if the expression says. A search skips the rest."""
    match node:
        case ast.Compare(ast.Name("kind"), [ast.Eq()], [ast.Constant(str(kind))]):
            return frozenset([kind])
        case ast.Compare(
            ast.Name("kind"), [ast.In()], [ast.Tuple(items) | ast.List(items) | ast.Set(items)]
        ):
            words = [_word(item) for item in items]
            return frozenset(filter(None, words)) if all(words) else None
        case ast.BoolOp(operator, values):
            known = [kinds for kinds in map(required_kinds, values) if kinds is not None]
            if isinstance(operator, ast.And):
                return frozenset.intersection(*known) if known else None
            return frozenset.union(*known) if len(known) == len(values) else None
    return None


def required_actor(node: ast.expr, selected: int | None) -> int | None:
    """The actor that every matching event mentions, if the expression says."""
    match node:
        case ast.Compare(ast.Name("actor" | "target" | "killer"), [ast.Eq()], [who]) | ast.Call(
            ast.Name("involves"), [who]
        ):
            if isinstance(who, ast.Constant) and type(who.value) is int and who.value > 0:
                return who.value
            return selected if isinstance(who, ast.Name) and who.id == "selected" else None
        case ast.BoolOp(ast.And(), values):
            return next(filter(None, (required_actor(part, selected) for part in values)), None)
    return None


def _problem(node: ast.AST, names: Collection[str]) -> str | None:
    match node:
        case ast.BitAnd() | ast.BitOr() | ast.Invert():
            return _IN_WORDS
        case _ if not isinstance(node, _ALLOWED):
            return f"An expression cannot use {ast.unparse(node) or type(node).__name__}."
        case ast.Constant(value) if not isinstance(value, int | float | str | None):
            return f"An expression cannot use {ast.unparse(node)}."
        case ast.Call(function, arguments):
            if not isinstance(function, ast.Name):
                return f"An expression can call only {', '.join(FUNCTIONS)}."
            most = {"min": MAX_NODES, "max": MAX_NODES, "round": 2}.get(function.id, 1)
            if function.id in FUNCTIONS and not 1 <= len(arguments) <= most:
                return f"{function.id} cannot take {len(arguments)} arguments."
        case ast.Name(name) if name not in names:
            noun = "function" if names is FUNCTIONS else "field"
            return f'There is no {noun} "{name}".{_name_hint(name, names)}'
        case ast.Attribute(owner, name) if _last_name(owner) not in _NAMED_BY_USERS:
            known = INNER_FIELDS.get(_last_name(owner), ())
            if name not in known:
                return f'{ast.unparse(owner)} has no "{name}".{suggest(name, known)}'
        case ast.Compare(left, [ast.Eq() | ast.NotEq() | ast.Is() | ast.IsNot()], [right]):
            return _misspelt_word(left, [right]) or _misspelt_word(right, [left])
        case ast.Compare(
            left, [ast.In() | ast.NotIn()], [ast.Tuple(items) | ast.List(items) | ast.Set(items)]
        ):
            return _misspelt_word(left, items)
    return None


def _depth(node: ast.AST) -> int:
    return 1 + max(map(_depth, ast.iter_child_nodes(node)), default=0)


def _name_hint(name: str, names: Collection[str]) -> str:
    if names is not FUNCTIONS and name in ACTOR_FIELDS:
        return f" Did you mean me.{name}?"
    if names is not FUNCTIONS and (field := _field_with(name)):
        return f' To mean the word, put it in quotes: {field} == "{name}".'
    return suggest(name, [*names, "True", "False", "None"])


def _misspelt_word(field: ast.expr, items: list[ast.expr]) -> str | None:
    known = FIXED_WORDS.get(ast.unparse(field).replace("other.", "me.", 1))
    for word in filter(None, map(_word, items)):
        if known and word not in known:
            hint = suggest(word, known) or f" It is one of {', '.join(known)}."
            return f'{ast.unparse(field)} is never "{word}".{hint}'
    return None


def _word(node: ast.expr) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def _last_name(node: ast.expr) -> str:
    if isinstance(node, ast.Subscript):
        return _word(node.slice) or _last_name(node.value)
    return node.id if isinstance(node, ast.Name) else getattr(node, "attr", "")
