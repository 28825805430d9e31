"""What the lanes can be sorted and filtered by."""

from __future__ import annotations

from collections.abc import Sequence
from operator import attrgetter

from rich.cells import cell_len

from mmos_tui.debug.playhead import Playhead
from mmos_tui.game.fields import Field
from mmos_tui.game.view import ActorView
from mmos_tui.query.expressions import ActorExpression
from mmos_tui.ui.ink import Line, meter
from mmos_tui.ui.panels.actors import health_style
from mmos_tui.ui.panels.stats import field_words
from mmos_tui.ui.sheets.table import Column

_MOST_FIELDS = 10
SURVEYED = 200  # actors from which the columns are chosen


def _health(view: ActorView) -> Line | None:
    return view.health and meter(view.health_share, 7, health_style(view.health_share))


def doing_words(view: ActorView) -> str:
    """What it is doing now, and to whom."""
    if view.action:
        return view.action.name
    target = view.target
    return f"{view.activity} {target.who}" if target else view.activity


_USUAL = (
    Column[ActorView]("id", 0, lambda view: (not view.is_principal, view.id), lambda view: ""),
    Column[ActorView]("name", 0, attrgetter("name"), attrgetter("name")),
    Column[ActorView]("doing", 0, doing_words, attrgetter("activity_words")),
)


def _column_for(field: Field, views: Sequence[ActorView]) -> Column[ActorView]:
    def words(view: ActorView) -> str:
        return field_words(own, view) if (own := view.fields.get(field.name)) else ""

    def amount(view: ActorView) -> float:
        value = own.get(view) if (own := view.fields.get(field.name)) else None
        return value if isinstance(value, int | float) and value == value else float("-inf")

    if field.name == "hp" and field.maximum:
        return Column("health", 9, lambda view: view.health_share, lambda view: "", drawn=_health)
    title = field.title[:16]
    if field.type in ("number", "whole"):
        return Column(title, max(7, cell_len(title) + 2), amount, words, is_count=True)
    widest = max(cell_len(title) + 1, *(cell_len(words(view)) for view in views))
    return Column(title, min(20, widest + 2), words, words)


def columns_for(views: Sequence[ActorView]) -> list[Column[ActorView]]:
    """The game's table of fields says which there are. One with no width always shows."""
    views = views[:SURVEYED]
    fields = {name: f for view in views for name, f in view.fields.items() if f.in_roster}
    columns = [_column_for(field, views) for field in list(fields.values())[:_MOST_FIELDS]]
    return [*_USUAL, *sorted(columns, key=lambda column: column.name not in ("level", "health"))]


def matching(
    head: Playhead, everyone: list[ActorView], columns: list[Column[ActorView]], text: str
) -> list[ActorView]:
    """Filter by an expression, or by words with the best match first. Raises InputError."""
    if any(sign in text for sign in "<>=("):
        test = ActorExpression(text, head.game, 0, is_test=True)
        return [view for view in everyone if test.value_of(view)]
    wanted, keyed = text.casefold(), head.ids_by_key().get(text)

    def has_words(view: ActorView) -> bool:
        about = " ".join(
            [f"#{view.id}", view.activity, *(c.words(view) for c in columns if not c.is_count)]
        )
        return all(word in about.casefold() for word in wanted.split())

    def rank(view: ActorView) -> tuple[bool, ...]:
        name, is_its_id = view.name.casefold(), str(view.id) == wanted.removeprefix("#")
        return view.id == keyed, is_its_id, name.startswith(wanted), wanted in name

    found = (view for view in everyone if view.id == keyed or has_words(view))
    return sorted(found, key=rank, reverse=True)
