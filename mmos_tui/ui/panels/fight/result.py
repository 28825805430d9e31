"""How a fight that is over went, in words."""

from collections.abc import Mapping

from mmos_tui.debug.describe import fight_end_words
from mmos_tui.model.ticks import TimeScale
from mmos_tui.model.words import duration, named, number, plural
from mmos_tui.query.bouts import Bout
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, ink, spread, wrap
from mmos_tui.ui.theme import DIM, FAINT, TEXT

_STYLES = {"won": theme.GREEN, "lost": theme.RED}


def result_words(bout: Bout, times: TimeScale) -> str:
    """Return words such as `won in 9.4 s`."""
    length = duration(times, bout.end - bout.start)
    return f"{bout.outcome} in {length}" if bout.outcome in _STYLES else f"ended after {length}"


def result_lines(bout: Bout, names: Mapping[int, str], times: TimeScale, width: int) -> list[Line]:
    word, _, rest = result_words(bout, times).partition(" ")
    lead = [ink(f" {word.upper()} ", theme.badge(_STYLES.get(word, DIM))), ink(" ")]
    cause = f": {fight_end_words(bout.outcome)}" if word == "ended" and bout.outcome else ""
    blows = [ink("dealt ", DIM), ink(number(bout.dealt), theme.ORANGE)]
    blows += [ink(", took ", DIM), ink(number(bout.taken), theme.RED)]
    return [*wrap(f"{rest} against {_opponents(bout, names)}{cause}", width, TEXT, lead), blows]


def earlier_line(bout: Bout, names: Mapping[int, str], times: TimeScale, width: int) -> Line:
    word, _, rest = result_words(bout, times).partition(" ")
    line = [ink(word, _STYLES.get(word, DIM)), ink(f" {rest} · {_opponents(bout, names)}", DIM)]
    return spread(line, [ink(times.format(bout.end), FAINT)] if width >= 40 else [], width)


def _opponents(bout: Bout, names: Mapping[int, str]) -> str:
    other = named(names, bout.other)
    return f"{other} and {plural(bout.helpers, 'other')}" if bout.helpers else other


def kiting_words(bout: Bout, times: TimeScale) -> str:
    if not bout.kite_ticks:
        return "not used"
    kited = f"kited for {duration(times, bout.kite_ticks)}"
    if not bout.exhaustions:
        return kited
    often = {1: "once", 2: "twice"}.get(bout.exhaustions, plural(bout.exhaustions, "time"))
    return f"{kited}, spent {often}"
