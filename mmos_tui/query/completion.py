"""The words that can come next in an expression that is being typed."""

import ast
import re

from mmos_tui.game.description import Game
from mmos_tui.model.frame import Frame
from mmos_tui.query.vocabulary import FUNCTIONS, actor_scope, event_scope

_COMPARED = re.compile(r"(?:(me|other)\.)?(\w+) *[=!]= *$")


def completions(game: Game, frame: Frame, before: str, over_actor: bool = False) -> list[str]:
    """`before` is the text so far. It is that of a condition, unless `over_actor` is set."""
    scope = actor_scope(game) if over_actor else event_scope(game)
    if compared := _COMPARED.search(before):
        owner, name = compared.groups()
        field = ast.Attribute(ast.Name(owner), name) if owner else ast.Name(name)
        words = {**game.words, "branch": game.branches, "intent": game.intents}
        return [f'"{word}"' for word in scope.words_of(field) or words.get(name, ())]
    fields = [*game.fields, *(name for view in game.views(frame) for name in view.fields)]
    fields = [name for name in dict.fromkeys(fields) if name.isidentifier()]
    bare = fields if over_actor else game.named_conditions
    dotted = [f"{who}.{name}" for who in ("me", "other") for name in fields]
    return list(dict.fromkeys([*bare, *scope.names, *FUNCTIONS, *dotted]))
