"""Reads a line that would be JSON but for an odd value, such as `inf` or half of a character."""

import json
import re
from math import isfinite, nan
from typing import Any

# Text is matched too, so that nothing inside it is taken for a number.
_TEXT_OR_ODD_NUMBER = re.compile(
    r'("(?:[^"\\]|\\.)*+"?)|[-+]?(?:nan(?:\(\w*\))?|inf(?:inity)?|∞|1\.#[a-z]+\d*)', re.IGNORECASE
)
_ESCAPE = re.compile(r"\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)|\\.", re.IGNORECASE)
_decode = json.JSONDecoder(
    parse_float=lambda text: number if isfinite(number := float(text)) else nan,
    parse_constant=lambda text: nan,
).decode


def with_odd_values(line: str) -> Any:
    """Its value, with NaN for each number that is not finite, or None if it has other faults."""
    line = _TEXT_OR_ODD_NUMBER.sub(lambda found: found[1] or "NaN", line)
    try:
        return _decode(_ESCAPE.sub(lambda found: "\ufffd" if found[1] else found[0], line))
    except (ValueError, RecursionError):
        return None
