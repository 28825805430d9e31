import pytest

from mmos_tui.model.errors import suggest
from mmos_tui.model.text import printable, printable_lines


@pytest.mark.parametrize("control", ["\x1b", "\n", "\x9b", "\u202e", "\udcff"])
def test_a_control_character_becomes_a_visible_mark(control):
    assert printable(f"Maren{control}魔女") == "Maren\ufffd魔女"


def test_lines_keep_their_breaks():
    assert printable_lines("a\n\tb\x07") == "a\n    b\ufffd"


def test_only_a_close_name_is_suggested():
    assert suggest("wtch", ["witch", "troll"]) == ' Did you mean "witch"?'
    assert suggest("zebra", ["witch", "troll"]) == ""
