"""One line of typed text. Keys edit it at once, so a burst of them keeps its order."""

from rich.cells import cell_len
from rich.style import Style

from mmos_tui.ui.ink import Line, ink
from mmos_tui.ui.theme import STRONG

_CURSOR = Style(reverse=True)


class Editor:
    """A line of text with a cursor, edited with the keys that a shell uses."""

    def __init__(self, text: str = "") -> None:
        self.before, self.after = text, ""

    @property
    def text(self) -> str:
        return self.before + self.after

    def press(self, key: str, character: str | None) -> bool:
        """Returns whether the key is one that edits."""
        before, after = self.before, self.after
        word_start = before.rstrip().rfind(" ") + 1
        word_end = len(after) - len(after.lstrip()) + len(after.lstrip().partition(" ")[0])
        match key:
            case "backspace" | "ctrl+h":
                before = before[:-1]
            case "delete" | "ctrl+d":
                after = after[1:]
            case "left" | "ctrl+b":
                before, after = before[:-1], before[-1:] + after
            case "right" | "ctrl+f":
                before, after = before + after[:1], after[1:]
            case "home" | "ctrl+a":
                before, after = "", self.text
            case "end" | "ctrl+e":
                before, after = self.text, ""
            case "ctrl+u":
                before = ""
            case "ctrl+k":
                after = ""
            case "ctrl+w" | "alt+backspace":
                before = before[:word_start]
            case "alt+d":
                after = after[word_end:]
            case "alt+b" | "ctrl+left" | "alt+left":
                before, after = before[:word_start], before[word_start:] + after
            case "alt+f" | "ctrl+right" | "alt+right":
                before, after = before + after[:word_end], after[word_end:]
            case _ if character and character.isprintable():
                before += character
            case _:
                return False
        self.before, self.after = before, after
        return True

    def line(self, width: int) -> Line:
        """Scrolled to keep the cursor in view."""
        before = self.before[-max(1, width) :]
        while before and cell_len(before) > width - 2:
            before = before[1:]
        under = ink(self.after[:1] or " ", STRONG + _CURSOR)
        return [ink(before, STRONG), under, ink(self.after[1:], STRONG)]
