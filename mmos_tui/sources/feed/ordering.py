"""Puts the lines of a finished file in order of episode and tick."""

import os
import re
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from tempfile import TemporaryFile

from mmos_tui.model.feed import Key
from mmos_tui.sources.feed import limits
from mmos_tui.sources.feed.database import database, rows_of
from mmos_tui.sources.feed.doubts import carries_on
from mmos_tui.sources.feed.naming import Naming, value_at
from mmos_tui.sources.feed.seconds import nanoseconds
from mmos_tui.sources.feed.shapes import as_key, as_name

_MEGABYTES = 64
_PROBES, _PROBE_BYTES = 64, 2**17
_MOST_DIP_LINES = 50_000
_OPENING_ROWS = 10_000
_BEFORE_ALL = -(2**82)  # the moment of the lines above the first tick
_TICK = re.compile(rb'"tick"\s*:\s*(\d{1,16})')
_COLUMNS = dict.fromkeys(("line", "size", "start", "actor", "life", "guessed"), "bigint") | {
    "moment": "hugeint",
    "sent": "double",
}


def seems_in_order(descriptor: int, is_by_tick: bool) -> bool:
    """Look at the ticks in 8 MB of a file, spread over all of it, which costs the same at any size.

    If its first lines go tick by tick, a return to its first tick is plainly a new episode.
    """
    size = os.fstat(descriptor).st_size
    is_whole = size <= _PROBES * _PROBE_BYTES
    starts, length = ([0], size) if is_whole else (range(0, size, size // _PROBES), _PROBE_BYTES)
    pieces = (os.pread(descriptor, length, start).rpartition(b"}")[0] for start in starts)
    probes = [[int(tick) for tick, _ in groupby(_TICK.findall(piece))] for piece in pieces]
    every = [tick for ticks in probes for tick in ticks]
    if not is_by_tick:
        return all(before <= tick for before, tick in pairwise(every))
    return all(
        tick >= before or (tick <= every[0] and tick < after < before)
        for ticks in probes
        for before, tick, after in zip(ticks, ticks[1:], [*ticks[2:], -1], strict=False)
    )


@dataclass(slots=True)
class _Row:
    """Where a line belongs. One that gives no tick or episode goes with the line before it."""

    line: int
    size: int
    start: int
    key: Key | None
    moment: int
    sent: float  # its `episode` field
    life: int  # how often its id has been used before
    guessed: int = 0  # its episode, as told from where the time falls


class _Lives:
    """A table cannot say `gone`, so a reused id shows as a gap and then another kind or name."""

    def __init__(self) -> None:
        self.are_real = True  # they are not if a kind also changes with no gap, as an event's does
        self._latest: dict[Key | None, tuple[object, int, int, int]] = {}

    def see(self, key: Key | None, identity: object, moment: int) -> int:
        was, before, wait, life = self._latest.get(key, (identity, moment, 0, 0))
        if was != identity and moment >= before:
            self.are_real &= moment - before > wait
            life += 1
        self._latest[key] = identity, moment, max(0, moment - before), life
        return life


class _Disorder:
    """The ways in which the rows so far are out of order."""

    def __init__(self) -> None:
        self.in_guessed_episodes = self.in_sent_episodes = False
        self.has_repeats = False  # whether an actor and moment of a table's first rows came again
        self.most_falls = self._falls = 0  # of the time, one after another
        self._opening: set[tuple[Key, int]] = set()
        self._last: _Row | None = None

    def see(self, row: _Row, is_table: bool) -> None:
        last, self._last = self._last, row
        if is_table and row.key is not None:
            self.has_repeats |= (row.key, row.moment) in self._opening
            if len(self._opening) < _OPENING_ROWS:
                self._opening.add((row.key, row.moment))
        if last is None:
            return
        if row.moment != last.moment:
            self._falls = self._falls + 1 if row.moment < last.moment else 0
            self.most_falls = max(self.most_falls, self._falls)
        if row.moment < last.moment or row.sent != last.sent:  # the guessed ones only rise
            self.in_guessed_episodes |= (row.guessed, row.moment) < (last.guessed, last.moment)
            self.in_sent_episodes |= (row.sent, row.moment) < (last.sent, last.moment)


class Ordering:
    """Keeps a file's lines in temporary files, and gives them back in order."""

    def __init__(self, lines: Iterable[str], naming: Naming, snapshots: bool) -> None:
        self._naming, self._snapshots = naming, snapshots
        self._texts, self._keys = TemporaryFile(), TemporaryFile("w+")  # noqa: SIM115
        self.line_count = 0
        self.has_moments = False
        self._is_literal = naming.options.episodes or naming.has_wait  # a lower tick is never late
        self._all_have_episodes = not self._is_literal
        self._lives, self._has_gone_back = _Lives(), False
        disorder = _Disorder()
        for row in self._with_episodes(self._rows(lines)):
            disorder.see(row, naming.is_table)
            actor = "" if row.key is None else hash(repr(row.key))
            place = f"{row.line},{row.size},{row.start},{actor},{row.life}"
            self._keys.write(f"{place},{row.guessed},{row.moment},{row.sent}\n")
        # In a log whose ticks only rise, `episode` is a stat like any other.
        self.is_by_field = self._all_have_episodes and (disorder.most_falls > 0 or naming.is_table)
        # A game that starts again repeats its first ticks, though seldom its times in seconds.
        may_restart = disorder.has_repeats or ("time" in naming.paths and disorder.most_falls <= 1)
        self._is_shuffled = naming.is_table and self._has_gone_back and not may_restart
        if self.is_by_field:
            self.is_mixed = disorder.in_sent_episodes
        else:
            self.is_mixed = disorder.in_guessed_episodes or self._is_shuffled

    def sorted_lines(self) -> Generator[tuple[float, int, str, bool], None, None]:
        """Yield each line's episode, number and text, and whether it is its actor's last."""
        episode = "sent" if self.is_by_field else "0 * guessed" if self._is_shuffled else "guessed"
        actor = "actor, life" if self._lives.are_real and not self._is_shuffled else "actor"
        # A window function would be plainer, but runs out of memory where this spills.
        place = f"moment * {2**40} + line"
        lasts = f"select max({place}) from keys where actor is not null group by {episode}, {actor}"
        is_last = f"{place} in ({lasts})" if self._snapshots else "false"
        with database(_MEGABYTES, "It could not be sorted.") as (db, folder):
            self._texts.flush()
            self._keys.seek(0)
            with (folder / "keys").open("w") as keys:
                keys.writelines(self._keys)
            how = f"auto_detect = false, header = false, buffer_size = 999999, columns = {_COLUMNS}"
            db.execute(
                f"with keys as not materialized (from read_csv(?, {how})) select {episode}, "
                f"line, size, start, {is_last} from keys order by {episode}, moment, line",
                [keys.name],
            )
            for number, line, size, start, leaves in rows_of(db):
                text = os.pread(self._texts.fileno(), size, start)
                yield number, line, text.decode(errors="surrogatepass"), leaves

    def close(self) -> None:
        self._texts.close()
        self._keys.close()

    def _rows(self, lines: Iterable[str]) -> Iterator[_Row]:
        naming, start, moment, sent = self._naming, 0, _BEFORE_ALL, -float("inf")
        is_timed, ranks = "time" in naming.paths, dict[str, int]()
        needed = "time" if is_timed else "tick", "episode", "id"
        clock, episode_path, id_path = (naming.paths.get(ours, ours) for ours in needed)
        for self.line_count, line in enumerate(lines, 1):
            message = naming.message_on(line)
            time = value_at(message, clock, None)
            given = nanoseconds(time) if is_timed else as_key(time)
            if type(given) is int and (is_timed or 0 <= given <= limits.TICK):
                if is_timed:
                    naming.seconds.see(given)
                moment, self.has_moments = given, True
                episode = value_at(message, episode_path, None)
                if episode is None:
                    self._all_have_episodes = False
                elif type(episode) is int and abs(episode) <= limits.TICK:
                    sent = episode
                else:
                    sent = ranks.setdefault(as_name(episode), len(ranks)) + 0.5
            size = self._texts.write(line.encode(errors="surrogatepass"))
            key = as_key(value_at(message, id_path, None))
            life = 0
            if naming.is_table:
                identity = naming.value_in(message, "kind"), naming.value_in(message, "name")
                life = self._lives.see(key, identity, moment)
            yield _Row(self.line_count, size, start, key, moment, sent, life)
            start += size

    def _with_episodes(self, rows: Iterator[_Row]) -> Iterator[_Row]:
        """Number the episodes. Each lower tick is judged by its dip: the rows until it ends."""
        latest: dict[Key | None, int] = {}  # each actor's latest moment in this episode
        episode, first, before, row = 0, None, None, next(rows, None)
        while row:
            dip, row = [row], next(rows, None)
            if before is not None and first is not None and dip[0].moment < before:
                while row and dip[-1].moment <= row.moment < before and len(dip) < _MOST_DIP_LINES:
                    dip.append(row)
                    row = next(rows, None)
                if self._is_literal or _starts_again(dip, row, before, first, latest):
                    is_new_cast = latest.keys().isdisjoint(each.key for each in dip)
                    self._has_gone_back |= not (self._is_literal or is_new_cast)
                    episode, first, latest = episode + 1, None, {}
            for each in dip:
                each.guessed, before = episode, each.moment
                latest[each.key] = max(before, latest.get(each.key, before))
                if first is None and before != _BEFORE_ALL:
                    first = before
                yield each


def _starts_again(
    dip: list[_Row], after: _Row | None, before: int, first: int, latest: dict[Key | None, int]
) -> bool:
    low, rows = dip[0].moment, [row for row in dip if row.key is not None]
    if after and dip[-1].moment == low and carries_on(low, after.moment, before, first):
        return False
    if not rows or any(row.moment < latest.get(row.key, row.moment) for row in rows):
        return True  # an actor has gone back in its own time
    # Newcomers are a new cast if they take turns. One after another, they are sorted by agent.
    turns = [key for key, _ in groupby(row.key for row in rows)]
    return len(turns) > len(set(turns)) and latest.keys().isdisjoint(turns)
