"""Values that the user keeps an eye on."""

from typing import Any

from mmos_tui.game.description import Game
from mmos_tui.model.frame import Frame
from mmos_tui.query.expressions import ActorExpression

MAX_PINS = 12


class Pin:
    """An expression over one actor. It stays with that actor when the selection moves on."""

    def __init__(self, text: str, actor: int | None, game: Game) -> None:
        self._expression, self._game = ActorExpression(text, game, actor), game
        self.text, self.actor = self._expression.text, self._expression.actor

    def value(self, frame: Frame) -> Any:
        return self._expression.value_of(self._game.view(frame, self.actor))
