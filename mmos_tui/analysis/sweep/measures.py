"""A figure that `sweep` and `diff` take from each run, such as `mean(fight.seconds)`."""

import ast
import re
from collections import deque
from collections.abc import Iterable, Mapping

from mmos_tui.analysis.distribution import STATISTICS, Distribution
from mmos_tui.game.description import GameNames
from mmos_tui.history.journal import Journal
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.errors import InputError, suggest
from mmos_tui.model.events import EVENT_TYPES
from mmos_tui.model.text import printable
from mmos_tui.query.expressions import Condition, EventExpression
from mmos_tui.query.fights.rows import MEASURED, FightRow, each_fight, fight_test
from mmos_tui.query.reading import matching_pages, views_on
from mmos_tui.query.vocabulary import event_scope, kinds_with

_FORM = re.compile(
    r"\s*(?P<statistic>\w+)\s*\(\s*(?P<kind>[\w-]+)(?:\.(?P<field>[\w.]+))?"
    r"(?:(?:\s+(?:where|if)\b|\s*,)(?P<where>.+?))?\s*\)\s*",
    re.DOTALL,
)
_EXAMPLE = 'mean(fight.seconds) or sum(hit.damage where me.type == "mob")'
_STATISTIC_NAMES = (*STATISTICS, "count")


class Measure:
    """A statistic of one field of the fights, or of one kind of event, that meet a condition.

    `fight` stands for the rows of `mmos fights`. Making one raises InputError for a mistake.
    """

    def __init__(self, text: str, game: GameNames) -> None:
        if not (match := _FORM.fullmatch(text)):
            raise InputError(printable(f'"{text.strip()}" is not a measure, such as {_EXAMPLE}.'))
        self.statistic, self.kind, self.field = match["statistic"], match["kind"], match["field"]
        _require(self.statistic, _STATISTIC_NAMES, "a statistic")
        if not game.has_open_names:
            _require(self.kind, EVENT_TYPES, "a kind of event")
        if self.field is None and self.statistic != "count":
            raise InputError(f"{self.statistic} needs a field, as in {_EXAMPLE}.")
        # People repeat the subject in the condition, as in `where fight.seconds > 5`.
        self.where = match["where"] and re.sub(rf"(?<![\w.'\"]){self.kind}\.", "", match["where"])
        if self.kind == "fight":
            self.wants_fight = fight_test(self.where)
            if self.field:
                _require(self.field, (*MEASURED, "start", "end"), "a number that a fight has")
        else:
            where = f" and ({self.where}\n)" if self.where else ""
            if self.where:
                Condition(self.where, game)  # so that a mistake is reported in the user's own words
            self.condition = Condition(f'kind == "{self.kind}"{where}', game)
            self.value = EventExpression(self.field or "1", game)
            _require_a_number(self.kind, self.field, game)

    def result(self, values: Distribution) -> float | None:
        return len(values) if self.statistic == "count" else values.statistic(self.statistic)


def _require(name: str, known: Iterable[str], what: str) -> None:
    names = list(known)
    if name not in names:
        hint = suggest(name, names) or f" Give one of {', '.join(names)}."
        raise InputError(printable(f'"{name}" is not {what}.{hint}'))


def _require_a_number(kind: str, field: str | None, game: GameNames) -> None:
    if field is None:
        return
    scope = event_scope(game, [kind])
    fields = scope.fields_of(ast.parse(field, mode="eval").body)
    if "." not in field and kind not in (kinds_with(game, field) or (kind,)):
        raise InputError(f'A {kind} event has no field "{field}".')
    if fields and not any(each.type in ("number", "whole", "switch") for each in fields):
        raise InputError(f"{kind}.{field} is not a number.")


def take_measures(
    texts: Mapping[str, str], journal: Journal, episodes: Iterable[Timeline] = ()
) -> dict[str, float | None]:
    """Measure those timelines, or the whole run. A result is None if nothing could be measured."""
    measures = {name: Measure(text, journal.game) for name, text in texts.items()}
    values = {name: Distribution() for name in measures}
    for timeline in episodes or journal.episodes():
        _collect(measures, values, journal, timeline)
    return {name: measure.result(values[name]) for name, measure in measures.items()}


def _collect(
    measures: dict[str, Measure],
    values: dict[str, Distribution],
    journal: Journal,
    timeline: Timeline,
) -> None:
    of_fights = {name: measure for name, measure in measures.items() if measure.kind == "fight"}

    def add_fight(row: FightRow) -> None:
        for name, measure in of_fights.items():
            if measure.wants_fight(row):
                values[name].add(getattr(row, measure.field) if measure.field else 1)

    if of_fights:
        deque(each_fight(journal, timeline, add_fight), maxlen=0)
    view_at = views_on(journal.game, timeline)
    for name in measures.keys() - of_fights.keys():
        for page in matching_pages(journal, timeline, measures[name].condition):
            for event in page.events:
                value = measures[name].value.value_of(event, view_at)
                values[name].add(value if isinstance(value, int | float) else None)
