"""Reads a typed line, runs its command, and completes a half-typed one."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from mmos_tui.debug.session import Session
from mmos_tui.debug.source import Capability
from mmos_tui.debug.why import Answer
from mmos_tui.model.change import Change
from mmos_tui.model.errors import InputError, no_such
from mmos_tui.model.motion import Tile
from mmos_tui.model.text import printable

MAX_LINE = 2000


class Report(NamedTuple):
    """An answer that is too long for a message."""

    title: str
    lines: list[str]


class UsageError(InputError):
    """The words do not fit the command. The message then shows how it is written."""


Reply = str | Report | Answer | None
# Given the text before the word that is being typed, the words that could stand there.
Completer = Callable[["CommandLine", str], Iterable[str]]


@dataclass(frozen=True)
class Command:
    """One command of the app's command line. The help and the palette are built from these."""

    name: str
    usage: str
    help: str
    run: Callable[[CommandLine, str], Reply | Change]
    complete: Completer | None = None
    needs: Capability | None = None

    @property
    def synopsis(self) -> str:
        return f":{self.name} {self.usage}".strip()

    def accepts(self, text: str) -> bool:
        """With no usage it takes no words. It needs some unless all its usage is in brackets."""
        is_optional = not self.usage or (self.usage.startswith("[") and self.usage.endswith("]"))
        return bool(self.usage) if text else is_optional


class CommandLine:
    """Runs and completes the lines that the user types after a colon."""

    def __init__(self, session: Session, commands: Iterable[Command]) -> None:
        self.session = session
        self.own = {command.name: command for command in commands}
        self.entered: list[str] = []
        self.cursor: Tile | None = None  # the map's, which stands in for a missing X Y

    @property
    def commands(self) -> dict[str, Command]:
        """Ours, and another game's. Those take the place of ours that change the built-in game."""
        commands = dict(self.own)
        for name, description in self.session.source.listed_commands.items():
            ours = commands.get(name)
            if ours is None or (ours.needs is Capability.FORK and name != "try"):
                commands[name] = self._sender(name, description)
        return commands

    @property
    def available(self) -> dict[str, Command]:
        """The commands that the session's source can carry out."""
        can = self.session.source.can
        return {name: each for name, each in self.commands.items() if can(each.needs, name)}

    def run(self, line: str) -> Reply:
        """Run a typed line. If it has a mistake, InputError is raised and nothing changes."""
        reply = self.interpret(line)
        if not isinstance(reply, Change):
            return reply
        if task := self.session.task:
            raise InputError(f"{task.label} is still under way. Let it end, or press esc.")
        fork = self.session.redo_shown(reply) if reply.verb == "rule" else None
        return self.session.begin_change(reply) if fork is None else f"{reply.done}.{fork}"

    def interpret(self, line: str) -> Reply | Change:
        """Like `run`, but a change to the world is returned instead of being made."""
        line = line.strip().removeprefix(":").strip()
        if not line:
            return None
        if len(line) > MAX_LINE:
            raise InputError(f"A command can have at most {MAX_LINE} characters.")
        self.entered = [*(old for old in self.entered if old != line), line]
        name, _, rest = line.partition(" ")
        command = self.find(name)
        if command.needs and (lack := self.session.source.lack(command.needs, command.name)):
            raise InputError(lack)
        try:
            if not command.accepts(rest.strip()):
                raise UsageError
            return command.run(self, rest.strip())
        except UsageError:
            raise InputError(f"Write {command.synopsis}") from None

    def find(self, name: str) -> Command:
        """Look a command up by its name, or by an abbreviation of it."""
        names = [name] if name in self.commands else self._beginning_with(name, self.commands)
        if len(names) == 1:
            return self.commands[names[0]]
        if names:
            raise InputError(printable(f'"{name}" fits several commands: {", ".join(names)}.'))
        raise no_such("command", name, self.commands, " Tab lists them.")

    def completions(self, line: str) -> tuple[str, list[str]]:
        """Return the line up to its last word, and what that word could become."""
        name, space, rest = line.partition(" ")
        if not space:
            return "", self._beginning_with(name, self.available)
        command = self.available.get(name)
        if command is None or command.complete is None:
            return line, []
        word = re.split(r"[ (\[,=<>!+*]", rest)[-1]
        before = rest.removesuffix(word)
        offered = dict.fromkeys(command.complete(self, before))
        # A name may have spaces in it, so the whole of the rest may be its beginning.
        whole = self._beginning_with(rest, command.complete(self, "")) if before else []
        if whole:
            return f"{name} ", whole
        return f"{name} {before}", self._beginning_with(word, offered)

    def _sender(self, name: str, description: str) -> Command:
        """A short form of `:send NAME`. A description may begin with a usage, as in `X Y: ...`."""
        send, (usage, colon, about) = self.own["send"], description.partition(":")
        if not (colon and usage.isupper()):
            usage, about = "[VALUE ...]", description
        if name == "set":
            usage, about = "[ACTOR] FIELD VALUE", about or "Set a field in the game"
        return Command(
            name,
            usage,
            about.strip() or "Send this command to the game",
            lambda line, text: send.run(line, f"{name} {text}"),
            self.own["set"].complete if name == "set" else None,
            Capability.FORK,
        )

    @staticmethod
    def _beginning_with(start: str, words: Iterable[str]) -> list[str]:
        return [word for word in words if word.casefold().startswith(start.casefold())]
