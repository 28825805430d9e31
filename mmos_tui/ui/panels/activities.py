"""How many actors are doing each thing."""

from collections import Counter

from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, column, ink, meter, width_of
from mmos_tui.ui.scene import Scene

_FULL_BAR = 0.6  # the share of all actors that fills a bar
_MOST_ROWS = 40


def activity_bars(scene: Scene, width: int) -> list[Line]:
    """The rows keep their order, so that the eye can stay on one."""
    game = scene.session.head.game
    counts = Counter(view.activity for view in scene.views if view.is_principal)
    if not game.intents:
        words = sorted(word for word, _ in counts.most_common(_MOST_ROWS))
    else:
        # Deciding takes one tick, and a row for it would only flicker.
        users_own = sorted(counts.keys() - theme.INTENTS)
        words = list(dict.fromkeys([*game.intents, *users_own, "dead", "offline"]))
    lines, total = [], max(1, counts.total())
    for word in words:
        count, style = counts[word], theme.intent_style(word)
        name = game.activity_words.get(word, word or "no state")
        line = [column(name, 16, style if count else theme.FAINT)]
        if width > 48 and game.activity_words:
            line.append(column(word, 16, theme.FAINT))  # as an expression names it
        line += meter(count / total / _FULL_BAR, width - 5 - width_of(line), style)
        figure = ink(f"{count:5}", theme.TEXT if count else theme.FAINT)
        lines.append([*line, figure])
    return lines
