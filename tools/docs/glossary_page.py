"""Writes docs/glossary.md from the app's glossary: `make docs`."""

from pathlib import Path

from mmos_tui.ui.glossary import DEBUGGER_WORDS, GAME_WORDS

PAGE = Path(__file__).parents[2] / "docs" / "glossary.md"
_INTRODUCTION = """\
# Glossary

The app shows the same words under `?`. This page is generated from `mmos_tui/ui/glossary.py`.
"""


def page_text():
    text = _INTRODUCTION
    for title, words in {"The debugger": DEBUGGER_WORDS, "The built-in game": GAME_WORDS}.items():
        text += f"\n## {title}\n\n| Word | Meaning |\n|---|---|\n"
        text += "".join(f"| {word} | {meaning} |\n" for word, meaning in words.items())
    return text


if __name__ == "__main__":
    PAGE.write_text(page_text(), encoding="utf-8")
