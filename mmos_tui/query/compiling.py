"""Turns a checked expression into nested closures, so that it is interpreted only once.

Nothing here calls `eval`, and an expression reaches no attribute but the fields of stored data.
So an expression that comes in a recording can run no code.
"""

import ast
import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

from msgspec import Struct

from mmos_tui.game.view import ActorView

# Takes the subject, which is an event, an actor or a row, and whatever else its names need.
Compiled = Callable[[Any, Any], Any]


class _Missing:
    """The value of a field that an event or an actor lacks, and of anything computed from one."""

    def __bool__(self) -> bool:
        return False

    def __repr__(self) -> str:
        return "nothing"


MISSING = _Missing()
_SCALARS = frozenset([bool, int, float, str, type(None)])
_CANNOT_COMPUTE = (TypeError, ValueError, ArithmeticError, LookupError)


def plain(value: object) -> Any:
    """A value as JSON has it, so that `goals == ["attack"]` and `actor in (me, other)` hold."""
    if type(value) in _SCALARS:
        return value
    if isinstance(value, tuple | list):
        return [plain(item) for item in value]
    return value.id if isinstance(value, ActorView) else value


def field_of(owner: Any, name: str) -> object:
    """Read a field of an actor, a table or a stored value such as a row of a trace."""
    if ActorView in type(owner).__mro__:  # isinstance is slow for an abstract class
        field = owner.fields.get(name)
        return field.get(owner) if field else MISSING
    if isinstance(owner, dict):
        return owner.get(name, MISSING)
    if isinstance(owner, Struct) and name in owner.__struct_fields__:
        value = getattr(owner, name)
        # An optional field that is None is left out of the JSON, so it counts as lacking.
        return MISSING if value is None else value
    return MISSING


# A unary plus refuses text and lists, which * and % could grow without limit.
def _product(number: float, factor: float) -> float:
    return +number * +factor


def _remainder(number: float, divisor: float) -> float:
    return +number % divisor


def _rounded(number: float, digits: int | None = None) -> float:
    return round(float(+number), digits)  # an int would work out 10 ** -digits


def _item(owner: Any, key: Any) -> object:
    return field_of(owner, key) if isinstance(key, str) else owner[key]


_COMPARISONS: dict[type, Callable[[Any, Any], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
    # Whether two equal numbers are one object is an accident.
    ast.Is: operator.eq,
    ast.IsNot: operator.ne,
}
_ARITHMETIC: dict[type, Callable[..., object]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: _product,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: _remainder,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_FUNCTIONS: dict[str, Callable[..., object]] = {
    "len": len,
    "abs": abs,
    "min": min,
    "max": max,
    "round": _rounded,
}


def compile_tree(tree: ast.expr, reader_of: Callable[[ast.expr], Compiled | None]) -> Compiled:
    """`reader_of` compiles each node whose meaning depends on the subject, such as a bare name."""

    def build(node: ast.expr) -> Compiled:
        if reader := reader_of(node):
            return reader
        match node:
            case ast.Constant(value):
                return lambda subject, context: value
            case ast.Attribute(owner, name) | ast.Subscript(owner, ast.Constant(str(name))):
                read = build(owner)
                return lambda subject, context: field_of(read(subject, context), name)
            case ast.Subscript(owner, key):
                return _computed(_item, [build(owner), build(key)])
            case ast.Tuple(items) | ast.List(items) | ast.Set(items):
                reads = [build(item) for item in items]
                return lambda subject, context: [read(subject, context) for read in reads]
            case ast.Compare(left, [how], [ast.Constant(value)]):
                return _compared_with_constant(build(left), _COMPARISONS[type(how)], value)
            case ast.Compare(left, operators, others):
                tests = [_COMPARISONS[type(how)] for how in operators]
                return _chain(build(left), list(zip(tests, map(build, others), strict=True)))
            case ast.BoolOp(how, parts):
                # Built from the right, so that the first part can settle it in one call.
                join = _both if isinstance(how, ast.And) else _either
                return reduce(join, map(build, reversed(parts)))
            case ast.UnaryOp(ast.Not(), part):
                holds = build(part)
                return lambda subject, context: not holds(subject, context)
            case ast.UnaryOp(how, part):
                return _computed(_ARITHMETIC[type(how)], [build(part)])
            case ast.BinOp(left, how, right):
                return _computed(_ARITHMETIC[type(how)], [build(left), build(right)])
            case ast.IfExp(test, body, otherwise):
                return _chosen(build(test), build(body), build(otherwise))
            case ast.Call(ast.Name(name), arguments):
                return _computed(_FUNCTIONS[name], [build(each) for each in arguments])
        raise AssertionError(f"the syntax check lets {ast.dump(node)} through")

    return build(tree)


def _chosen(test: Compiled, body: Compiled, otherwise: Compiled) -> Compiled:
    return lambda subject, context: (body if test(subject, context) else otherwise)(
        subject, context
    )


def _both(rest: Compiled, first: Compiled) -> Compiled:
    return lambda subject, context: first(subject, context) and rest(subject, context)


def _either(rest: Compiled, first: Compiled) -> Compiled:
    return lambda subject, context: first(subject, context) or rest(subject, context)


def _computed(function: Callable[..., object], arguments: list[Compiled]) -> Compiled:
    def compute(subject: object, context: object) -> object:
        values = [argument(subject, context) for argument in arguments]
        if MISSING in values:
            return MISSING
        try:
            return function(*map(plain, values))
        except _CANNOT_COMPUTE:
            return MISSING

    return compute


def _compared_with_constant(
    left: Compiled, holds: Callable[[Any, Any], bool], constant: object
) -> Compiled:
    """The commonest test of all, such as `damage > 5`, has a short path of its own."""

    def compare(subject: object, context: object) -> bool:
        value = left(subject, context)
        if value is MISSING:
            return False
        try:
            return holds(value if type(value) in _SCALARS else plain(value), constant)
        except _CANNOT_COMPUTE:
            return False

    return compare


def _chain(first: Compiled, links: list[tuple[Callable[[Any, Any], bool], Compiled]]) -> Compiled:
    def compare(subject: object, context: object) -> bool:
        left = first(subject, context)
        for holds, side in links:
            if left is MISSING or (right := side(subject, context)) is MISSING:
                return False
            try:
                if not holds(plain(left), plain(right)):
                    return False
            except _CANNOT_COMPUTE:
                return False
            left = right
        return True

    return compare
