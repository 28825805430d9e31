"""Reads an expression, and finds its mistakes before it is ever evaluated."""

import ast
import re
import warnings
from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise

from mmos_tui.model.errors import InputError, suggest
from mmos_tui.model.text import printable
from mmos_tui.query.vocabulary import FUNCTIONS, Scope, text_of

MAX_LENGTH = 1000
MAX_NODES = 300
MAX_DEPTH = 40

_IN_WORDS = 'Write "and", "or" and "not" as words.'
_NUMBER_WITH_COMMA = re.compile(r"(?<![\w.])\d{1,3}(?:,\d{3})+(?!\d)")
_MOST_WORDS_LISTED = 24
_JSON_CONSTANTS = {"true": True, "false": False, "null": None}
ACTOR_FOR_ID = {"actor": "me", "target": "other", "killer": "other"}
_ALLOWED = (
    *(ast.Name, ast.Load, ast.Constant, ast.Attribute, ast.Subscript, ast.Call),
    *(ast.Tuple, ast.List, ast.Set, ast.IfExp, ast.Compare, ast.cmpop, ast.BoolOp, ast.boolop),
    *(ast.UnaryOp, ast.Not, ast.USub, ast.UAdd),
    *(ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod),
)


def parse_value(text: str, scope: Scope) -> ast.expr:
    """Read an expression that gives any value. With commas, it gives a list."""
    tree = _parse(text)
    if isinstance(tree, ast.Tuple) and _NUMBER_WITH_COMMA.search(_outside_brackets(tree, text)):
        raise InputError(f"A comma makes a list of two values.{_number_hint(text)}")
    return _checked(tree, scope)


def parse_test(text: str, scope: Scope, named: Mapping[str, str] | None = None) -> ast.expr:
    """Read an expression that is true or false. It may use the named conditions."""
    tree = _parse(text)
    for test in tests_in(tree):
        if problem := _always_true(test, text, scope):
            raise InputError(printable(problem))
    return _checked(_expanded(tree, named or {}), scope)


def tests_in(node: ast.expr) -> Iterator[ast.expr]:
    """Yield each part that `and`, `or`, `not` and `if` take as true or false."""
    match node:
        case ast.BoolOp(_, parts):
            for part in parts:
                yield from tests_in(part)
        case ast.UnaryOp(ast.Not(), part):
            yield from tests_in(part)
        case ast.IfExp(test):
            yield from tests_in(test)
        case _:
            yield node


def equalities_in(node: ast.AST) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Yield each pair of values that a node tests for being equal or not, in both orders."""
    for left, operator, right in comparisons_in(node):
        if isinstance(operator, ast.Eq | ast.NotEq | ast.Is | ast.IsNot):
            yield from ((left, right), (right, left))
        elif isinstance(operator, ast.In | ast.NotIn):
            yield from ((left, item) for item in items_of(right) or ())


def comparisons_in(node: ast.AST) -> Iterator[tuple[ast.expr, ast.cmpop, ast.expr]]:
    """Yield each link of a comparison, which may be a chain such as `1 < hp < 5`."""
    if isinstance(node, ast.Compare):
        sides = pairwise([node.left, *node.comparators])
        for (left, right), operator in zip(sides, node.ops, strict=True):
            yield left, operator, right


def items_of(node: ast.expr) -> list[ast.expr] | None:
    """The items of a list that is written out, in any brackets."""
    return node.elts if isinstance(node, ast.Tuple | ast.List | ast.Set) else None


def word_hint(word: str, known: Collection[str]) -> str:
    """The end of a message about a word that is not one of those known."""
    same = [each for each in known if each.casefold() == word.casefold()]
    if hint := suggest(same[0], same) if same else suggest(word, known):
        return hint
    return f" It is one of {', '.join(known)}." if 0 < len(known) <= _MOST_WORDS_LISTED else ""


def _parse(text: str) -> ast.expr:
    if not isinstance(text, str):
        raise InputError("""An expression is text, such as 'kind == "death"'.""")
    if not text.strip():
        raise InputError('An expression is needed, such as kind == "death".')
    if len(text) > MAX_LENGTH:
        raise InputError(f"An expression can have at most {MAX_LENGTH} characters.")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, ValueError, MemoryError, RecursionError) as error:
        cause = getattr(error, "msg", None) or str(error)
        message = f"Cannot read {text.strip()}: {cause}.{_syntax_hint(text, cause)}"
        raise InputError(printable(message)) from None
    if len(list(ast.walk(tree))) > MAX_NODES or _depth(tree) > MAX_DEPTH:
        raise InputError("That expression has too many parts.")
    return tree


def _syntax_hint(text: str, cause: str) -> str:
    if "leading zeros" in cause:  # as in 1,050
        return _number_hint(text)
    bare = re.sub("[=<>!]=", "", text)
    hint = " To compare, write ==." if "=" in bare else ""
    if "&&" in text or "||" in text or "!" in bare:
        hint += f" {_IN_WORDS}"
    return hint


def _number_hint(text: str) -> str:
    number = _NUMBER_WITH_COMMA.search(text)
    return f" Write {number[0]} with no comma: {number[0].replace(',', '')}." if number else ""


def _outside_brackets(tree: ast.Tuple, text: str) -> str:
    """The text of a tuple, with the commas inside its items blanked out."""
    for item in tree.elts:
        written = ast.get_source_segment(text.strip(), item) or ""
        text = text.replace(written, written.replace(",", " "))
    return text


def _depth(node: ast.AST) -> int:
    return 1 + max(map(_depth, ast.iter_child_nodes(node)), default=0)


def _always_true(test: ast.expr, text: str, scope: Scope) -> str | None:
    if (word := text_of(test)) is not None:
        example = f'{scope.field_with(word) or "name"} == "{word[:40]}"'
        return f"Text on its own is no condition. Write {example}."
    if isinstance(test, ast.Tuple) and test.elts:
        hint = _number_hint(_outside_brackets(test, text)) or (
            ' Join conditions with "and" or "or", and write a fraction with a point.'
        )
        return f"A comma makes a list, which is always true.{hint}"
    if items_of(test):
        return "Square or curly brackets make a list, which is always true. Group with ( and )."
    return None


def _expanded(node: ast.expr, named: Mapping[str, str]) -> ast.expr:
    """Replace each named condition by what it stands for."""
    match node:
        case ast.BoolOp(operator, parts):
            return ast.BoolOp(operator, [_expanded(part, named) for part in parts])
        case ast.UnaryOp(ast.Not() as operator, part):
            return ast.UnaryOp(operator, _expanded(part, named))
        case ast.IfExp(test, body, otherwise):
            return ast.IfExp(*(_expanded(part, named) for part in (test, body, otherwise)))
        # Python reads level-up as a subtraction.
        case ast.Name() | ast.BinOp(ast.Name(), ast.Sub(), ast.Name()):
            if meaning := named.get(re.sub(" - |_", "-", ast.unparse(node))):
                return ast.parse(meaning, mode="eval").body
    return node


class _JsonConstants(ast.NodeTransformer):
    """Reads `true`, `false` and `null` as a feed spells them, and not as fields that it lacks."""

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Constant(_JSON_CONSTANTS[node.id]) if node.id in _JSON_CONSTANTS else node


def _checked(tree: ast.expr, scope: Scope) -> ast.expr:
    if scope.is_open:
        tree = _JsonConstants().visit(tree)
    nodes = list(ast.walk(tree))
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    for node in nodes:
        if node not in called and (problem := _problem(node, scope)):
            raise InputError(printable(problem))
    return tree


def _problem(node: ast.AST, scope: Scope) -> str | None:
    match node:
        case ast.BitAnd() | ast.BitOr() | ast.Invert():
            return _IN_WORDS
        case _ if not isinstance(node, _ALLOWED):
            return f"An expression cannot use {ast.unparse(node) or type(node).__name__}."
        case ast.Constant(value) if not isinstance(value, int | float | str | None):
            return f"An expression cannot use {ast.unparse(node)}."
        case ast.Call(ast.Name(name), arguments):
            return _call_problem(name, len(arguments))
        case ast.Call():
            return f"An expression can call only {', '.join(FUNCTIONS)}."
        case ast.Attribute(ast.Name(owner), name) if owner in ACTOR_FOR_ID and scope.actor_fields:
            return f"{owner} is an id, which has no fields. Write {ACTOR_FOR_ID[owner]}.{name}."
        case _ if scope.is_open:
            return None
        case ast.Name(name) if name not in scope.names:
            return f'There is no field "{name}".{_name_hint(name, scope)}'
        case ast.Attribute(owner, name) if (parts := scope.parts_of(owner)) is not None:
            known = [part.name for part in parts]
            if name not in known:
                return f'{ast.unparse(owner)} has no "{name}".{suggest(name, known)}'
    for field, other in equalities_in(node):
        word, known = text_of(other), scope.words_of(field)
        if word and known and word not in known:
            return f'{ast.unparse(field)} is never "{word}".{word_hint(word, known)}'
    return None


def _call_problem(name: str, count: int) -> str | None:
    if name not in FUNCTIONS:
        return f'There is no function "{name}".{suggest(name, FUNCTIONS)}'
    most = {"min": MAX_NODES, "max": MAX_NODES, "round": 2}.get(name, 1)
    return None if 1 <= count <= most else f"{name} cannot take {count} arguments."


def _name_hint(name: str, scope: Scope) -> str:
    if name in scope.actor_fields:
        return f" Did you mean me.{name}?"
    if field := scope.field_with(name):
        return f' To mean the word, put it in quotes: {field} == "{name}".'
    return suggest(name, [*scope.names, "True", "False", "None"])
