"""Writes the numbers in a reason so that the comparison which it reports reads as true."""

_MOST_DECIMALS = 6
_STEPS = [10.0**-decimals for decimals in range(_MOST_DECIMALS)]
_FORMATS = [f".{decimals}f" for decimals in range(_MOST_DECIMALS + 1)]


def format_near(value: float, *limits: float, decimals: int = 1) -> str:
    """Format a value with more decimals near a limit: 2.97 is "2.97" near 3, and not "3.0"."""
    for limit in limits:
        while (
            decimals < _MOST_DECIMALS
            and abs(value - limit) < _STEPS[decimals]
            and _side(round(value, decimals), limit) != _side(value, limit)
        ):
            decimals += 1
    return format(value, _FORMATS[decimals])


def _side(value: float, limit: float) -> int:
    gap = round(value - limit, _MOST_DECIMALS)
    if not gap:
        return 0
    return 1 if gap > 0 else -1
