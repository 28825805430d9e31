"""A change to a world, as it passes from whoever asks for it to the simulation."""

from __future__ import annotations

import shlex
from typing import Any

from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable


class Change:
    """A verb and its words. It names actors by id, and leaves nothing to a default."""

    actor: int | None = None
    sent: dict[str, Any] | None = None  # the JSON for another game

    def __init__(self, verb: str, *words: object, done: str = "") -> None:
        """`done` tells the user what has happened, where the text alone would not."""
        self.verb, self.words = verb, [str(word) for word in words]
        self.text = shlex.join([verb, *self.words])  # as a `command` event stores it
        self.done = done or f"Done: {self.text}"

    @staticmethod
    def read(text: str) -> Change:
        """The change that a `command` event stores."""
        try:
            verb, *words = shlex.split(text)
        except ValueError:
            raise InputError(printable(f'"{text}" cannot be read as a command.')) from None
        return Change(verb, *words)
