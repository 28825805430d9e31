"""The decision log: it follows the playhead, until the cursor is moved into it."""

from __future__ import annotations

from bisect import bisect_left, insort
from typing import ClassVar

from msgspec.structs import replace
from textual.binding import BindingType

from mmos_tui.debug.describe import command_words
from mmos_tui.model.events import CommandEvent, Death, Decision, IntentEnd, Plan
from mmos_tui.query.choices import choice_in
from mmos_tui.query.gradual import GradualReader
from mmos_tui.query.log import Entry, Log, Topic
from mmos_tui.ui.ink import Line, ink, plain, wrap
from mmos_tui.ui.keys import bind
from mmos_tui.ui.panel import MOVES, Framed, pointed_at
from mmos_tui.ui.panels.evidence import outcome_words
from mmos_tui.ui.panels.log_rows import Row, details, fold_blows, summary
from mmos_tui.ui.scene import Scene
from mmos_tui.ui.theme import DIM, FAINT, GOLD

Key = tuple[int, int]


class LogPanel(Framed):
    """Lists what the selected actor, or everybody, decided and what happened to them."""

    TAB = "Log"
    ABOUT = (
        "The log is headed Decisions, Plans or Events. It has each choice of the selected actor "
        "and how it ended, with what others did to it. A fight's blows share one line. Open a "
        "line to see the branches that were tried."
    )
    HINTS = ("open(True)", "visit")
    BINDINGS: ClassVar[list[BindingType]] = [
        *MOVES,
        bind("right,l", "open(True)", "Open the line", "→"),
        bind("left,h", "open(False)", "Close the line", "←"),
        bind("enter", "visit", "Go to the line's moment"),
    ]

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, id="log")
        self.shows_everybody = self.is_verbose = False
        self.reader = Log(self.head.game, self._topic())
        self._cursor: Key | None = None
        self._is_open: dict[Key, bool] = {}
        self._rows: list[Row] = []
        self._keys_shown: list[Key] = []  # of the row on each line
        self._top: tuple[Key, int] | None = None  # a row, and how many of its lines are above
        self._overflow = self._scrolled = 0  # lines of an open row that is taller than the panel
        self._visited = (-1, -1)  # the tick that enter led to, and the one that it left
        self._hit: object = None

    @property
    def readers(self) -> list[GradualReader]:
        return [self.reader]

    def lines(self, width: int, height: int) -> list[Line]:
        rows = self._read(height)
        self._keys_shown = []
        if not rows:
            self.label(self._title(), self._footnote())
            nothing = "Nothing matches." if self.scene.log_filter else "Nothing has happened yet."
            return wrap("Searching…" if self.reader.is_reading else nothing, width, DIM, [ink(" ")])
        hit = self.session.hit
        anchor = self._cursor or ((hit.tick, hit.event.seq) if hit and hit.event else None)
        index = self._index(anchor) if anchor else len(rows) - 1
        near = rows[max(0, index - height) : index + height]
        blocks = {row.key: self._row_lines(row, width) for row in near}
        if self._cursor is None:
            self._open_newest_decision(near, blocks, width, height)
        keyed = [(key, line) for key, block in blocks.items() for line in block]
        keys = [key for key, _ in keyed]
        top = len(keyed) - height
        if self._cursor is not None:
            self._cursor = rows[index].key
            start = keys.index(self._cursor)
            if self._top and self._top[0] in blocks:
                top = min(top, keys.index(self._top[0]) + self._top[1])
            self._overflow = max(0, len(blocks[self._cursor]) - height)
            self._scrolled = min(self._scrolled, self._overflow)
            top = min(max(top, start + len(blocks[self._cursor]) - height), start) + self._scrolled
        elif anchor:  # a stop's event is shown from its first line
            top = min(top, keys.index(rows[index].key))
        top = max(0, top)
        self._top = keys[top], top - keys.index(keys[top])
        self._keys_shown = keys[top : top + height]
        self.label(self._title(), self._footnote())
        return [line for _, line in keyed[top : top + height]]

    def escape(self) -> bool:
        had_cursor, self._cursor = self._cursor is not None, None
        return had_cursor

    def action_move(self, steps: int) -> None:
        rows = self._read(self.size.height)
        if not rows or (self._cursor is None and steps > 0):
            return
        if self._cursor and abs(steps) <= 3 and 0 <= self._scrolled + steps <= self._overflow:
            self._scrolled += steps
            return
        self._overflow = self._scrolled = 0
        index = (len(rows) if self._cursor is None else self._index(self._cursor)) + steps
        if steps < -1000:
            self._cursor = self.head.timeline.oldest, -1
        elif steps > 1000 or (index >= len(rows) and self.reader.last >= self._now()):
            self._cursor = None
        else:
            self._cursor = rows[max(0, min(index, len(rows) - 1))].key

    def action_open(self, is_open: bool) -> None:
        if row := self._current_row():
            self._cursor, self._is_open[row.key] = row.key, is_open

    def action_visit(self) -> None:
        if row := self._current_row():
            self.session.pause()
            horizon = self._now()
            self.session.seek(row.entry.tick)
            self._cursor, self._visited = row.key, (row.entry.tick, horizon)
            if self.reader.topic.actor is None and row.entry.event.actor:
                self.scene.select(row.entry.event.actor)

    def visit_decision(self) -> None:
        """Go to the line under the cursor, if it is a decision other than the current one."""
        row = self._current_row() if self._cursor else None
        me = self.head.view
        is_choice = row and isinstance(row.entry.event, Decision | Plan)
        current = (me.id, me.decided_at) if me else None
        if row and is_choice and (row.entry.event.actor, row.entry.tick) != current:
            self.action_visit()

    def clicked(self, x: int, y: int) -> None:
        if y < len(self._keys_shown):
            key = self._keys_shown[y]
            if key == self._cursor:
                self.action_visit()
            self._cursor, self._is_open[key] = key, True

    def _now(self) -> int:
        """After enter, the later lines stay within reach of the cursor, dimmed."""
        tick, horizon = self._visited
        is_visiting = self._cursor and self.head.tick == tick
        return min(horizon, self.head.timeline.newest) if is_visiting else self.head.tick

    def _topic(self) -> Topic:
        actor = None if self.shows_everybody else self.head.selected
        return Topic(self.head.timeline, actor, self.scene.log_filter, self.is_verbose)

    def _read(self, height: int) -> list[Row]:
        topic, hit = self._topic(), self.session.hit
        if topic[:2] != self.reader.topic[:2] or (self._cursor and self._cursor[0] > self._now()):
            self._cursor = None
        if hit is not self._hit:
            self._hit, self._cursor = hit, None
        now = self._now()
        # Blows fold into few rows, so it takes more entries than lines to fill the panel.
        margin = 20 + height * (1 if topic.actor is None or topic.condition else 4)
        self.reader.aim(topic, now, self._cursor[0] if self._cursor else now, margin)
        self.scene.read_a_little(self.reader)
        entries = self.reader.entries
        if hit and hit.event:
            entries = [entry for entry in entries if entry[:2] != (hit.tick, hit.event.seq)]
        is_plain = topic.actor is not None and not (topic.condition or topic.verbose)
        self._rows = fold_blows(entries) if is_plain else [Row(entry) for entry in entries]
        if hit and hit.event:
            shown = Row(Entry(hit.tick, hit.event.seq, hit.event, hit.names or {}))
            insort(self._rows, shown, key=lambda row: row.key)
        return self._rows

    def _index(self, key: Key) -> int:
        return min(bisect_left(self._rows, key, key=lambda row: row.key), len(self._rows) - 1)

    def _current_row(self) -> Row | None:
        rows = self._read(self.size.height)
        if self._cursor is None:
            decisions = (row for row in reversed(rows) if type(row.entry.event) is Decision)
            return next(decisions, rows[-1] if rows else None)
        return rows[self._index(self._cursor)] if rows else None

    def _row_lines(self, row: Row, width: int, is_open: bool | None = None) -> list[Line]:
        event, hit = row.entry.event, self.session.hit
        is_hit = hit is not None and hit.event is event
        end = self._end_of(event) if type(event) is Decision else None
        outcome = outcome_words(end) if end else []
        me = self.head.game.view(self.head.frame, event.actor) if type(event) is Decision else None
        if me and me.decided_at == event.tick and me.goals and not me.is_dead:
            outcome = [ink("running", GOLD)]
        if type(event) is CommandEvent:
            text = command_words(event.text, self.session.journal.brains)
            row = Row(row.entry._replace(event=replace(event, text=text)))
        # A breakpoint's event opens unasked if it has evidence. The footer has its whole sentence.
        has_more = type(event) is Death or choice_in(event)
        is_open = is_open or self._is_open.get(row.key, is_hit and bool(has_more))
        line = summary(row, self.reader.topic.actor, outcome, self.head, width - 2, is_open)
        if event.tick > self.head.tick:
            line = [ink(plain(line), FAINT)]
        is_current = row.key == self._cursor if self._cursor else is_hit
        lines = [pointed_at(line, width, is_current)]
        if is_open:
            lines += [[ink(" "), *more] for more in details(row, self.head, end, width - 2)]
        return lines

    def _end_of(self, decision: Decision) -> IntentEnd | None:
        end = self.reader.outcomes.get((decision.actor, decision.tick))
        return (
            end if end and (end.tick <= self.head.tick or decision.tick > self.head.tick) else None
        )

    def _open_newest_decision(
        self, rows: list[Row], blocks: dict[Key, list[Line]], width: int, height: int
    ) -> None:
        """Its evidence shows unasked, for as long as all of it fits."""
        row = next((r for r in reversed(rows) if type(r.entry.event) is Decision), None)
        if (
            row
            and self.reader.topic.actor == row.entry.event.actor
            and row.key not in self._is_open
            and self.head.game.ends_intents
        ):
            opened = self._row_lines(row, width, is_open=True)
            later = sum(len(block) for key, block in blocks.items() if key > row.key)
            if len(opened) + later <= height:
                blocks[row.key] = opened

    def _title(self) -> str:
        topic = self.reader.topic
        me = self.head.view
        kind = "Plans" if me and not me.is_principal and topic.actor else "Decisions"
        parts = ["Events" if topic.verbose or topic.condition else kind]
        parts += ["everybody"] if topic.actor is None else []
        return " · ".join(parts + ([topic.condition.text] if topic.condition else []))

    def _footnote(self) -> str:
        first = self.reader.first
        if self.reader.is_reading and self.head.tick - first > 600:
            return f"searching {self.head.game.times.format(first - first % 100)}"
        if self._cursor and self._scrolled < self._overflow:
            return f"↓ {self._overflow - self._scrolled} more"
        return "end: back to now" if self._cursor else ""
