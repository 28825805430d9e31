"""A log that is followed while it grows, and is emptied, rewritten or rotated."""

from contextlib import closing

import pytest

from mmos_tui.sources.feed.intake import Intake
from mmos_tui.sources.feed.opening import open_input
from tests.support.feeds import as_bytes, in_memory

BARN, WAIT = {"id": "barn"}, {"type": "wait"}


def ticks(first, end, **fields):
    return as_bytes({"tick": tick, "id": "ox", **fields} for tick in range(first, end))


class Log:
    def __init__(self, path):
        self.path, self.old = path, path.with_suffix(".1")
        path.touch()
        self.intake = Intake(open_input(path, follow=True), in_memory)

    def look(self):
        self.intake.take(None)

    def add(self, data, path=None):
        with (path or self.path).open("ab") as file:
            file.write(data)
        self.look()

    def begin_afresh(self, how, data):
        if how == "renamed":
            self.path.rename(self.old)
        elif how == "deleted":
            self.path.unlink()
        elif how == "emptied":
            self.path.write_bytes(b"")
            self.look()
        self.path.write_bytes(data)
        self.look()

    def episodes(self):
        self.look()
        self.intake.finish()
        return [list(timeline.ticks()) for timeline in self.timelines]

    def keys(self):
        last = self.timelines[-1]
        state = self.intake.reader.recorder.journal.game.state(last.frame(last.newest))
        return sorted(actor["key"] for actor in state["actors"])

    @property
    def timelines(self):
        return self.intake.reader.recorder.journal.timelines

    @property
    def problems(self):
        return list(self.intake.reader.problems.by_cause)


@pytest.fixture
def log(tmp_path):
    log = Log(tmp_path / "game.jsonl")
    with closing(log.intake.input):
        yield log


each_way = pytest.mark.parametrize("how", ["renamed", "deleted", "emptied", "rewritten"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_log_may_grow_by_one_byte_at_a_time(log, encoding):
    for byte in '{"tick": 0, "id": "bœuf"}\r\n{"tick": 1}\r\n'.encode(encoding):
        log.add(bytes([byte]))
    assert (log.episodes(), log.keys(), log.problems) == ([[0, 1]], ["bœuf"], [])


@each_way
def test_ticks_that_keep_rising_keep_their_episode_and_its_actors(log, how):
    log.add(ticks(0, 3) + as_bytes([BARN]))
    log.begin_afresh(how, b"log turned over\n" + ticks(2, 5))
    assert (log.episodes(), log.keys(), log.problems) == ([[0, 1, 2, 3, 4]], ["barn", "ox"], [])


def test_a_bad_tick_at_the_start_of_a_new_log_begins_no_episode(log):
    log.add(ticks(0, 3))
    log.begin_afresh("renamed", b'{"tick": NaN, "id": "ox"}\n' + ticks(3, 5))
    assert log.episodes() == [[0, 1, 2, 3, 4]]


@each_way
def test_a_line_may_be_split_between_two_logs(log, how):
    text = ticks(0, 6)
    log.add(text[:60])
    log.begin_afresh(how, text[60:])
    assert (log.episodes(), log.problems) == ([[0, 1, 2, 3, 4, 5]], [])


@each_way
@pytest.mark.parametrize("length", [1, 3])
def test_a_game_that_starts_again_gets_an_episode_with_its_opening_lines(log, how, length):
    log.add(ticks(0, length) + as_bytes([BARN]))
    log.begin_afresh(how, as_bytes([{"id": "well"}]) + ticks(0, 2))
    assert (log.episodes(), log.keys()) == ([list(range(length)), [0, 1]], ["ox", "well"])


@each_way
def test_a_new_log_with_no_tick_numbers_is_a_new_episode(log, how):
    log.add(as_bytes([BARN, WAIT, WAIT]))
    log.begin_afresh(how, as_bytes([{"id": "well"}, WAIT]))
    assert (log.episodes(), log.keys()) == ([[0, 1], [0]], ["well"])


def test_a_log_that_is_emptied_and_filled_with_the_same_text_is_read_twice(log):
    log.add(ticks(0, 3))
    log.begin_afresh("emptied", ticks(0, 3))
    assert log.episodes() == [[0, 1, 2], [0, 1, 2]]


@pytest.mark.parametrize("changed", [0, 300, 599])
def test_a_rewrite_is_noticed_wherever_it_differs(log, changed):
    text = ticks(0, 600, note="x" * 1000)
    log.add(text)
    line = ticks(changed, changed + 1, note="x" * 1000)
    log.begin_afresh("rewritten", text.replace(line, line.replace(b"xx", b"yy")))
    for _ in range(3):
        log.look()
    assert log.episodes() == [list(range(600))] * 2


def test_a_log_that_is_only_touched_is_not_read_again(log):
    log.add(ticks(0, 3))
    log.path.touch()
    assert log.episodes() == [[0, 1, 2]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("is_seen_empty", [False, True])
def test_a_game_may_write_on_at_its_old_place_in_an_emptied_log(log, encoding, is_seen_empty):
    text = as_bytes([BARN, *[WAIT] * 9]).decode()
    with log.path.open("w", encoding=encoding) as game:
        for piece in (text[:40], text[40:90], text[90:]):
            print(piece, end="", file=game, flush=True)
            log.look()
            log.path.write_bytes(b"")
            if is_seen_empty:
                log.look()
    assert (log.episodes(), log.keys(), log.problems) == ([list(range(9))], ["barn"], [])


def test_lines_that_were_emptied_away_unread_are_reported_and_cost_no_others(log):
    with log.path.open("wb", buffering=0) as game:
        game.write(ticks(0, 3)[:-9])
        log.look()
        game.write(ticks(0, 3)[-9:] + ticks(3, 5000))
        log.path.write_bytes(b"")
        game.write(ticks(5000, 5002))
    assert log.episodes() == [[0, 1, 5000, 5001]]
    assert log.problems[-1] == "the log was emptied before the lines after this one were read"


def test_a_renamed_log_is_read_until_the_game_moves_to_the_new_one(log):
    log.add(ticks(0, 2))
    log.begin_afresh("renamed", b"")
    log.add(ticks(2, 4), log.old)
    log.add(ticks(4, 6))
    assert (log.episodes(), log.problems) == ([list(range(6))], [])


def test_what_a_renamed_log_gets_after_the_new_one_is_kept_as_text(log):
    log.add(ticks(0, 2))
    log.begin_afresh("renamed", ticks(3, 5))
    log.add(ticks(2, 3), log.old)
    assert log.episodes() == [[0, 1, 3, 4]]
    assert ticks(2, 3).decode().strip() in [event.text for event in log.timelines[0].events()]


def test_no_log_is_missed_when_rotation_outruns_the_reading(log):
    log.path.write_bytes(ticks(0, 200, note="x" * 1000))
    for first in (200, 202, 204):
        log.path.rename(log.old)
        log.path.write_bytes(ticks(first, first + 2))
        log.intake.take(0)
    assert log.episodes() == [list(range(206))]
