"""How a fight that is over went, in words."""

from collections.abc import Mapping

from mmos_tui.debug.describe import fight_end_words
from mmos_tui.model.ticks import TimeScale
from mmos_tui.model.words import duration, named, number, plural, who
from mmos_tui.query.fights.bouts import Bout, Share
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, ink, spread, wrap
from mmos_tui.ui.theme import DIM, FAINT, TEXT

_STYLES = {"won": theme.GREEN, "lost": theme.RED}


def result_words(bout: Bout, times: TimeScale) -> str:
    """Return words such as `won in 9.4 s`."""
    length = duration(times, bout.end - bout.start)
    return f"{bout.outcome} in {length}" if bout.outcome in _STYLES else f"ended after {length}"


def result_lines(bout: Bout, shares: list[Share], times: TimeScale, width: int) -> list[Line]:
    own, names = shares[0], {share.actor: share.name for share in shares}
    word, _, rest = result_words(bout, times).partition(" ")
    lead = [ink(f" {word.upper()} ", theme.badge(_STYLES.get(word, DIM))), ink(" ")]
    cause = f": {fight_end_words(bout.outcome)}" if word == "ended" else ""
    blows = [ink("dealt ", DIM), ink(number(own.dealt), theme.ORANGE)]
    blows += [ink(", took ", DIM), ink(number(own.taken), theme.RED)]
    return [*wrap(f"{rest} against {_opponents(bout, names)}{cause}", width, TEXT, lead), blows]


def share_lines(shares: list[Share], width: int, height: int) -> list[Line]:
    """Who dealt, took and healed what, with the actor's own side first."""
    if height < 3:
        return []
    figures = ["dealt", "taken", *(["healed"] if any(share.healed for share in shares) else [])]
    lines = [spread([], [ink(f"{name:>7}", FAINT) for name in figures], width)]
    busiest = sorted(shares[1:], key=lambda share: -share.dealt - share.taken - share.healed)
    left_out = busiest[height - 3 :] if len(shares) >= height else []
    shown = [share for share in shares if share not in left_out]
    for share in shown:
        name = [ink(who(share.name, share.actor), TEXT if share.side == "own" else theme.ORANGE)]
        name += [ink(" ×", theme.RED)] if share.died else []
        amounts = (getattr(share, figure) for figure in figures)
        lines.append(
            spread(name, [ink(f"{n:7,.0f}", TEXT if n else FAINT) for n in amounts], width)
        )
    return [*lines, [ink(f"and {len(left_out)} more", FAINT)]] if left_out else lines


def earlier_line(bout: Bout, names: Mapping[int, str], times: TimeScale, width: int) -> Line:
    word, _, rest = result_words(bout, times).partition(" ")
    line = [ink(word, _STYLES.get(word, DIM)), ink(f" {rest} · {_opponents(bout, names)}", DIM)]
    return spread(line, [ink(times.format(bout.end), FAINT)] if width >= 40 else [], width)


def _opponents(bout: Bout, names: Mapping[int, str]) -> str:
    first, more = named(names, bout.opponents[0]), len(bout.opponents) - 1
    return f"{first} and {plural(more, 'other')}" if more else first


def kiting_words(bout: Bout, times: TimeScale) -> str:
    kited = f"kited for {duration(times, bout.kite_ticks)}"
    if not bout.exhaustions:
        return kited
    often = {1: "once", 2: "twice"}.get(bout.exhaustions, plural(bout.exhaustions, "time"))
    return f"{kited}, spent {often}"
