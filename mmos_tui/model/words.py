"""How numbers, counts, lengths of time and actors are written, on the screen and in reports."""

from collections.abc import Mapping

from mmos_tui.model.text import printable
from mmos_tui.model.ticks import TENTHS, TimeScale

_ARITHMETIC_ERROR = 1e-9


def number(value: float, more_places: int = 0) -> str:
    """About three digits, as in `0.25`, `12.5` and `1,250`."""
    size = abs(value)
    return _rounded(value, (0 if size >= 1000 else 1 if size >= 10 else 2) + more_places, ",")


def signed(change: float) -> str:
    words = number(change)
    return words if change < 0 or words == "0" else f"+{words}"


def _rounded(value: float, places: int, comma: str = "") -> str:
    """A value that would round to 0 keeps two digits, unless it is only an error of arithmetic."""
    if value != value:
        return "NaN"
    if abs(value) > _ARITHMETIC_ERROR and not round(value, places):
        return f"{value:.2g}"
    return f"{round(value, places) or 0:{comma}.15g}"


def value_words(value: object) -> str:
    if isinstance(value, float):
        return _rounded(value, 4)
    if isinstance(value, dict):
        pairs = (f"{value_words(key)} {value_words(item)}" for key, item in value.items())
        return ", ".join(pairs) or "empty"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(value_words, value))}]"
    return printable(str(value))


def plural(count: float, noun: str) -> str:
    """Return words such as `1 blow` or `3 blows`."""
    return f"{number(count)} {noun}{'' if count == 1 else 's'}"


def duration(times: TimeScale, ticks: int, is_round: bool = False) -> str:
    """Return `9.4 s`, `3m 05s` or `2h 10m`, or `94t` in a game whose ticks have no length."""
    if times.tick_seconds is None:
        return f"{ticks:,}t"
    seconds = times.seconds(ticks)
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60}h {minutes % 60:02}m"
    if minutes >= 2:
        return f"{minutes}m {rest:02}s"
    if 0 < seconds < 0.095:
        return f"{seconds * 1000:.2g} ms"
    return f"{seconds:.0f} s" if is_round and seconds >= 3 else f"{seconds:.1f} s"


def moment(tick: int, times: TimeScale = TENTHS) -> str:
    return f"{times.format(tick)} (tick {tick})" if times.tick_seconds else f"tick {tick}"


def who(name: str, actor: int | None) -> str:
    return "the world" if not actor else f"{name} #{actor}".strip()


def named(names: Mapping[int, str], actor: int | None) -> str:
    return who(names.get(actor or 0, ""), actor)


def aim(name: str, label: str, target: int | None) -> str:
    """An intent with what it is aimed at, such as `kill marsh witch #41`."""
    words = f"{name} {label}".strip()
    return who(words, target) if target else words
