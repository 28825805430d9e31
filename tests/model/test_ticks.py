import pytest
from hypothesis import given
from hypothesis import strategies as st

from mmos_tui.model.errors import InputError
from mmos_tui.model.ticks import format_time, parse_time, to_seconds, to_ticks


@pytest.mark.parametrize(
    ("text", "tick"),
    [
        ("90", 900),
        ("90s", 900),
        (".5", 5),
        ("0", 0),
        ("10m", 6000),
        ("1h30m", 54000),
        (" 1H 30M 2.5S ", 54025),
        ("1.5h", 54000),
        ("1924t", 1924),
        ("tick 1924", 1924),
        ("03:12.4", 1924),
        ("90:00", 54000),
        ("1:03:12.4", 37924),
    ],
)
def test_times_as_people_write_them(text, tick):
    assert parse_time(text) == tick


@pytest.mark.parametrize(
    "text", ["", " ", "s", "-5", "nan", "inf", "1e9", "1.5t", "3m1h", "1:60", "1:99:00", "9" * 400]
)
def test_anything_else_is_refused_with_examples(text):
    with pytest.raises(InputError, match=r"is not a time\. Write 90"):
        parse_time(text)


@pytest.mark.parametrize(
    ("tick", "text"), [(0, "00:00.0"), (35999, "59:59.9"), (36000, "1:00:00.0")]
)
def test_times_as_the_screen_prints_them(tick, text):
    assert format_time(tick) == text


@given(st.integers(0, 10**10))
def test_a_tick_survives_being_printed_or_turned_into_seconds(tick):
    assert parse_time(format_time(tick)) == to_ticks(to_seconds(tick)) == tick
