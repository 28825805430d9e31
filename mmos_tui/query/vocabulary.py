"""The names that an expression can use, which depend on the game."""

from __future__ import annotations

import ast
from collections.abc import Collection, Iterable, Mapping, Sequence
from operator import attrgetter

from mmos_tui.game.description import GameNames
from mmos_tui.game.fields import Field, FieldType

FUNCTIONS = ("involves", "len", "abs", "min", "max", "round")
ACTOR_NAMES = ("me", "other", "selected")


def plain_field(name: str, type: FieldType, words: Iterable[str] = ()) -> Field:
    return Field(name=name, type=type, meaning="", get=attrgetter(name), words=tuple(words))


class Scope:
    """What the bare names of an expression stand for: the fields of an event, an actor or a row.

    A name maps to several fields when several kinds of event have it. It maps to none when nothing
    is known about its value. If it is *open*, the game makes names up as it goes, so an unknown
    one need not be a mistake.
    """

    def __init__(
        self,
        names: Mapping[str, Sequence[Field]],
        actor_fields: Mapping[str, Field] | None = None,
        is_open: bool = False,
    ) -> None:
        self.actor_fields, self.is_open = actor_fields or {}, is_open
        self.names = dict(names)
        if actor_fields is not None:
            self.names |= {name: [plain_field(name, "id")] for name in ACTOR_NAMES}

    def fields_of(self, node: ast.expr) -> Sequence[Field]:
        """The fields that a part of an expression may read, such as `hp` for `me.hp`."""
        match node:
            case ast.Name(name):
                return self.names.get(name, ())
            case ast.Attribute(owner, name) | ast.Subscript(owner, ast.Constant(str(name))):
                return [part for part in self.parts_of(owner) or () if part.name == name]
        return ()

    def parts_of(self, node: ast.expr) -> Sequence[Field] | None:
        """The fields inside a part of an expression, or None if they can have any name."""
        if isinstance(node, ast.Name) and node.id in ACTOR_NAMES and node.id in self.names:
            return list(self.actor_fields.values())
        is_item = isinstance(node, ast.Subscript) and text_of(node.slice) is None
        fields = self.fields_of(node.value if isinstance(node, ast.Subscript) and is_item else node)
        if not fields or any(field.type == "table" and not field.parts for field in fields):
            return None
        parts = [part for field in fields for part in field.parts]
        return parts + [plain_field(key, "table") for field in fields for key in field.item_keys]

    def words_of(self, node: ast.expr) -> list[str]:
        """Every word that a text field can hold. It is empty unless the game fixes them."""
        fields = self.fields_of(node)
        if self.is_open or not all(field.words and field.type == "text" for field in fields):
            return []
        return list(dict.fromkeys(word for field in fields for word in field.words))

    def field_with(self, word: str) -> str | None:
        """A field that can hold that word, as an expression would name it."""
        fields = [(name, field) for name, some in self.names.items() for field in some]
        fields += [(f"me.{name}", field) for name, field in self.actor_fields.items()]
        return next((name for name, f in fields if word in f.words and f.type == "text"), None)


def actor_scope(game: GameNames) -> Scope:
    """The scope of a watched or printed value."""
    names = {name: [field] for name, field in game.fields.items()}
    return Scope(names, game.fields, game.has_open_names)


def event_scope(game: GameNames, kinds: Collection[str] | None = None) -> Scope:
    """The scope of a condition. `kinds` are the only kinds of event that can meet it."""
    names = {"kind": [plain_field("kind", "text", game.event_fields)]}
    if game.has_open_names:
        names |= {name: [plain_field(name, "whole")] for name in ("tick", "seq")}
        names |= {"actor": [plain_field("actor", "id")], "target": []}  # a target can be anything
    for kind in kinds or game.event_fields:
        for field in game.event_fields.get(kind, ()):
            names.setdefault(field.name, []).append(field)
    return Scope(names, game.fields, game.has_open_names)


def kinds_with(game: GameNames, name: str) -> frozenset[str] | None:
    """The kinds of event that have a field, or None if any event may have it."""
    kinds = game.event_fields
    found = [kind for kind, fields in kinds.items() if any(f.name == name for f in fields)]
    return frozenset(found) if 0 < len(found) < len(kinds) and not game.has_open_names else None


def text_of(node: ast.expr) -> str | None:
    """The text that a node is, if it is quoted text."""
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None
