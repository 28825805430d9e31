"""The pages on expressions say what the code does."""

import re

import pytest

from mmos_tui.game.builtin.game import BUILT_IN
from mmos_tui.model.errors import InputError
from mmos_tui.query.checking import check_condition
from mmos_tui.query.expressions import ActorExpression
from mmos_tui.query.vocabulary import FUNCTIONS
from tests.history.rig import Rig
from tools.docs.field_tables import DOCS, PAGES, refreshed

GUIDE = (DOCS / "expressions.md").read_text("utf-8")


def warning(text):
    return check_condition(text, Rig().journal.game, selected=1).warning


def examples_under(heading):
    rows = re.search(rf"\| {heading} \| Example \|\n(.*?)\n\n", GUIDE, re.DOTALL)[1]
    return re.findall(r"`(.*)` \|$", rows, re.MULTILINE)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_tables_are_up_to_date(page):
    text = page.read_text("utf-8")
    assert text == refreshed(text), "Run: make docs"


def test_the_reference_has_every_function():
    assert [name for name in FUNCTIONS if f"`{name}(" not in PAGES[0].read_text("utf-8")] == []


def test_the_examples_are_sound():
    conditions = "".join(re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)).splitlines()
    assert {warning(text) for text in conditions} == {None}
    values = re.findall(r"^:(?:watch|print|pin) (.*)", GUIDE, re.MULTILINE)
    assert [ActorExpression(text, BUILT_IN, 1) for text in values]


@pytest.mark.parametrize("text", examples_under("Mistake"))
def test_each_mistake_is_an_error(text):
    with pytest.raises(InputError):
        warning(text)


@pytest.mark.parametrize("text", examples_under("Likely slip"))
def test_each_slip_gets_a_warning(text):
    assert warning(text)
