from math import inf, nan

from hypothesis import given
from hypothesis import strategies as st

from mmos_tui.ui.ink import column, curve, fit, ink, meter, plain, spread, tank, width_of, wrap
from mmos_tui.ui.theme import TEXT

texts = st.text("ab 木é\x1b\n", max_size=30)
widths = st.integers(-20, 40)
shares = st.floats(-1, 2) | st.sampled_from([inf, -inf, nan, 1e308])


@given(shares, widths, shares)
def test_a_bar_fills_its_width_however_little_there_is(share, width, mark):
    assert width_of(meter(share, width, TEXT, mark)) == max(0, width)
    assert width_of(tank(share, width, TEXT, lost=mark)) == max(0, width)
    assert list(map(width_of, curve([(share, TEXT)], 2))) == [1, 1]


@given(texts, widths)
def test_text_is_fitted_exactly_and_holds_no_control(text, width):
    for line in (fit([ink(text)], width), [column(text, width)]):
        assert width_of(line) == max(0, width)
        assert plain(line).isprintable()


@given(texts, st.integers(2, 40))
def test_wrapping_loses_nothing(text, width):
    lines = wrap(text, width)
    assert all(width_of(line) <= width for line in lines)
    assert "".join(map(plain, lines)).replace(" ", "") == ink(text).text.replace(" ", "")


def test_the_right_side_of_a_line_stays_whole():
    assert plain(spread([ink("a long name")], [ink("12 s")], 11)) == "a lon… 12 s"
