"""Gives each spacing mark a column of its own.

A spacing mark, such as the Hindi vowel sign U+093F, is written beside its letter, not over it.
Terminals give it a column, but Rich gives it none, so the next letter would be drawn on top of it.
Importing this module corrects Rich's measure, by which all text is laid out.
"""

import unicodedata
from functools import lru_cache

import rich.cells

_rich_width = rich.cells.get_character_cell_size


def is_spacing_mark(character: str) -> bool:
    return unicodedata.category(character) == "Mc"


@lru_cache(maxsize=4096)
def _width(character: str, unicode_version: str = "auto") -> int:
    return _rich_width(character, unicode_version) or int(is_spacing_mark(character))


rich.cells.get_character_cell_size = _width
