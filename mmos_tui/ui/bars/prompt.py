"""The command line while it is being typed: its history and its completion."""

from os.path import commonprefix

from mmos_tui.debug.commands.line import CommandLine
from mmos_tui.ui.editor import Editor
from mmos_tui.ui.ink import Line, fit, flow, ink, width_of
from mmos_tui.ui.theme import DIM, FAINT, KEY, ON_CURSOR, STRONG, TEXT

_HELP_COLUMN = 24  # help starts here while the text is short, so that it does not slide


class Prompt:
    """One line that is being typed after `:`."""

    def __init__(self, commands: CommandLine, text: str = "") -> None:
        self._commands = commands
        self.editor = Editor(text)
        self._recalled: list[str] = []  # the line that was being typed, then older and older ones
        self._age = 0
        self._cycle: tuple[str, list[str], int] | None = None

    def press(self, key: str, character: str | None) -> None:
        if key in ("tab", "shift+tab"):
            self._complete(1 if key == "tab" else -1)
            return
        self._cycle = None
        if key in ("up", "down"):
            self._recall(1 if key == "up" else -1)
        elif self.editor.press(key, character):
            self._recalled = []

    def line(self, width: int) -> Line:
        """The text, and in the room that it leaves, what could come next."""
        line = [ink(" :", KEY), *self.editor.line(width - 2)]
        start = max(width_of(line) + 2, min(_HELP_COLUMN, width // 4))
        return [*fit(line, start), *self._help(width - start)] if start + 8 < width else line

    def _help(self, width: int) -> Line:
        typed = self.editor.before
        _, words, chosen = self._cycle or (*self._commands.completions(typed), -1)
        command = self._commands.commands.get(typed.partition(" ")[0])
        is_mid_word = not typed.endswith(" ") and words != [typed.rpartition(" ")[2]]
        if command and not (words and " " in typed and (is_mid_word or self._cycle)):
            more = [ink("  tab completes", FAINT)] if words and " " in typed else []
            return [ink(f"{command.usage}  ".lstrip(), TEXT), ink(command.help, DIM), *more]
        items = [
            [ink(word, STRONG + ON_CURSOR if index == chosen else DIM)]
            for index, word in enumerate(words)
        ]
        return next(iter(flow(items[max(0, chosen - 2) :][:40], width)), [])

    def _complete(self, step: int) -> None:
        if self._cycle:
            stem, words, chosen = self._cycle
            self._cycle = stem, words, (chosen + step) % len(words)
        else:
            stem, words = self._commands.completions(self.editor.before)
            shared = stem + commonprefix(words)  # noqa: RUF071 (these are words, not paths)
            if len(words) == 1 or len(shared) > len(self.editor.before):
                self.editor.before = f"{shared} " if len(words) == 1 else shared
                return
            self._cycle = (stem, words, min(0, step) % len(words)) if words else None
        if self._cycle:
            self.editor.before = self._cycle[0] + self._cycle[1][self._cycle[2]]

    def _recall(self, step: int) -> None:
        if not self._recalled:
            typed = self.editor.text
            older = [line for line in reversed(self._commands.entered) if line.startswith(typed)]
            self._recalled, self._age = [typed, *older], 0
        self._age = max(0, min(self._age + step, len(self._recalled) - 1))
        self.editor = Editor(self._recalled[self._age])
