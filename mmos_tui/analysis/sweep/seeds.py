"""Seeds, as people write them."""

import re
from numbers import Integral

from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable
from mmos_tui.world.spec import MAX_SEED

MAX_SEEDS = 100_000

_RANGE = re.compile(r"\s*([0-9]{1,30})\s*(?:\.\.\s*([0-9]{1,30})\s*)?")


def checked_seed(seed: object) -> int:
    if not isinstance(seed, Integral) or not 0 <= int(seed) <= MAX_SEED:
        raise InputError(f"A seed is a whole number from 0 to {MAX_SEED}, not {seed!r}.")
    return int(seed)


def parse_seeds(text: str) -> list[int]:
    """The seeds of `7`, `1..100` or `1..5,9`, each once, in the order given."""
    seeds: dict[int, None] = {}
    for part in text.split(","):
        if not (match := _RANGE.fullmatch(part)):
            raise InputError(printable(f'"{text}" names no seeds. Write 7, 1..100 or 1..5,9.'))
        first, last = checked_seed(int(match[1])), checked_seed(int(match[2] or match[1]))
        if last < first:
            raise InputError(f"The seeds {first}..{last} run backwards. Write {last}..{first}.")
        if len(seeds) + last - first >= MAX_SEEDS:
            raise InputError(f"A sweep can have at most {MAX_SEEDS:,} seeds.")
        seeds |= dict.fromkeys(range(first, last + 1))
    return list(seeds)
