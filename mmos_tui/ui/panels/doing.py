"""One word for what an actor is doing, and a count of those words over everybody."""

from collections import Counter

from rich.segment import Segment

from mmos_tui.model.entities import INTENTS, Actor, Mob
from mmos_tui.ui import theme
from mmos_tui.ui.ink import Line, column, ink, meter
from mmos_tui.ui.panel import TextPanel


def activity(actor: Actor) -> str:
    if isinstance(actor, Mob):
        return actor.plan or actor.state
    return actor.intent or ("deciding" if actor.state == "online" else actor.state)


def doing(actor: Actor) -> Segment:
    word = activity(actor)
    if isinstance(actor, Mob):
        return ink(word, theme.ORANGE if actor.state == "fighting" else theme.DIM)
    return ink(word, theme.INTENTS.get(word, theme.USERS_OWN))


def activity_bars(actors: list[Actor], width: int) -> list[Line]:
    """The rows keep their order, so that the eye can stay on one."""
    counts = Counter(map(activity, actors))
    # Deciding takes one tick, and a row for it would only flicker.
    words = dict.fromkeys([*INTENTS, *sorted(counts.keys() - theme.INTENTS), "dead", "offline"])
    lines = []
    for word in words:
        style = theme.INTENTS.get(word, theme.USERS_OWN)
        bar = meter(counts[word] / max(1, len(actors)) / 0.6, width - 21, style)
        figure = ink(f"{counts[word]:5}", theme.TEXT if counts[word] else theme.FAINT)
        lines.append([column(word, 16, style if counts[word] else theme.FAINT), *bar, figure])
    return lines


class EverybodyPanel(TextPanel, can_focus=False):
    """A glance at the world view, for a terminal with room to spare."""

    def content(self, width: int, height: int) -> tuple[str, list[Line]]:
        return "Everybody", activity_bars(list(self.head.frame.adventurers()), width)
