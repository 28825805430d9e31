import pytest
from hypothesis import given
from hypothesis import strategies as st
from textual.events import Key, MouseEvent, Paste

from mmos_tui.ui.terminal.input import InputReader, Reply
from mmos_tui.ui.terminal.questions import says_true_colour

PAUSE = None  # long enough for the reader to give up waiting
NOT_KEYS = [
    b"\x1b[<32;NaN;NaNM",
    b"\x1b[<0;-3;12m",
    b"\x1b[<64;100;40M",
    b"\x1b[M \x84+",
    b"\x1b[M#\xff\xff",
    b"\x1b[M \x00+",
    b"\x1b[?62;22c",
    b"\x1b[?2026;2$y",
    b"\x1b[2;2R",
    b"\x1b[0n",
    b"\x1b[99999999999999u",
    b"\x1b[I",
    b"\x1bP1$r0;48:2::1:2:3m\x1b\\",
    b"\x1bP>|tmux 3.3a\x1b\\",
    b"\x1b]11;rgb:1c1c/1c1c/1c1c\x07",
]


def read(*pieces):
    reader, found = InputReader(), []
    for piece in [*pieces, PAUSE]:
        if piece is not PAUSE:
            found += reader.feed(piece, 0)
        elif reader.seconds_to_wait():
            found += reader.give_up(0)
    return found


def keys(*pieces):
    return [message.key for message in read(*pieces) if isinstance(message, Key)]


@pytest.mark.parametrize("sequence", NOT_KEYS)
def test_a_report_is_never_typed_wherever_it_is_cut(sequence):
    for cut in range(1, len(sequence) + 1):
        assert keys(b"a" + sequence[:cut], sequence[cut:] + b"z") == ["a", "z"]


@pytest.mark.parametrize("sequence", NOT_KEYS)
def test_the_rest_of_a_report_may_come_after_its_escape_was_taken_for_a_key(sequence):
    assert keys(b"\x1b", PAUSE, sequence[1:]) == ["escape"]


def test_an_escape_that_ends_a_burst_of_mouse_reports_is_given_longer():
    alone, in_a_burst = InputReader(), InputReader()
    alone.feed(b"\x1b", 0)
    in_a_burst.feed(b"\x1b[<32;5;5M\x1b", 0)
    assert alone.seconds_to_wait() < 0.05 < 0.25 < in_a_burst.seconds_to_wait()


@pytest.mark.parametrize(
    ("key", "name"), [(b"b", "b"), (b"f", "f"), (b"d", "d"), (b"\x7f", "backspace")]
)
def test_alt_and_its_key_may_come_in_two_reads(key, name):
    assert keys(b"\x1b", key) == [f"alt+{name}"]


def test_an_escape_waits_longer_for_its_key_in_a_line_of_text():
    reader = InputReader()
    reader.feed(b"\x1b", 0)
    assert reader.seconds_to_wait(is_taking_text=True) > 2 * reader.seconds_to_wait()


@pytest.mark.parametrize("column", [b"\x84", "\x84".encode()])
def test_an_old_style_click_past_column_95_is_a_click(column):
    events = read(b"\x1b[M " + column + b"+\x1b[M#" + column + b"+")
    assert [(type(e).__name__, e.x, e.y, e.button) for e in events] == [
        ("MouseDown", 99, 10, 1),
        ("MouseUp", 99, 10, 1),
    ]


@pytest.mark.parametrize("key", [chr(code) for code in range(32, 128)])
def test_no_key_after_escape_is_lost(key):
    expected = ["escape", *keys(key.encode())]
    assert keys(b"\x1b", PAUSE, key.encode()) == expected
    if key not in "bfd\x7f":
        assert keys(b"\x1b" + key.encode()) == keys(b"\x1b", key.encode()) == expected


@pytest.mark.parametrize(
    ("sent", "names"),
    [
        (b"\x1bb\x1b\x7f", "alt+b alt+backspace"),
        (b"\x1b[n", "escape left_square_bracket n"),
        (b"\x1b]]", "escape right_square_bracket right_square_bracket"),
        (b"\x1b\x1b[A\x1bOB\x1b[1;2C\x1b[Z\x1b[5~", "escape up down shift+right shift+tab pageup"),
        (b"\x1b[[A\x1b[3$", "f1 shift+delete"),
        (b"\x1b[<0;5\x03", "ctrl+c"),
    ],
)
def test_keys_by_name(sent, names):
    assert keys(sent) == names.split()


def test_a_character_and_a_paste_may_come_in_pieces():
    assert keys(b"\xc3", PAUSE, b"\xa9") == ["é"]
    paste, key = read(b"\x1b[200~q\x1b[A", b"q\x1b[20", b"1~n")
    assert (paste.text, key.key) == ("q\x1b[Aq", "n")
    assert keys(b"\x1b[200~q", PAUSE, b"qq\x1b[201~") == []


@given(
    st.lists(st.binary(max_size=4) | st.sampled_from([b"\x1b", b"\x1b[", b"<", b";", b"1", b"u"]))
)
def test_after_any_noise_ctrl_c_still_arrives(pieces):
    found = read(*pieces, PAUSE, b"\x03")
    assert all(isinstance(message, Key | MouseEvent | Paste | Reply) for message in found)
    assert found[-1].key == "ctrl+c"


@pytest.mark.parametrize(
    ("reply", "is_yes"),
    [
        ("1$r0;48:2::1:2:3m", True),
        ("1$r48:2:1:2:3m", True),
        ("1$r0;48;2;1;2;3m", True),
        ("1+r524742=38", True),
        ("1+r5463", True),
        ("1$r0;48;5;16m", False),
        ("0$r", False),
        ("0+r524742", False),
    ],
)
def test_answers_about_true_colour(reply, is_yes):
    assert says_true_colour(f"\x1bP{reply}\x1b\\") == is_yes
