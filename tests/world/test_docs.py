"""The rules page and the world-file reference stay true to the code."""

import re
import shlex

import pytest

from mmos_tui.world import catalogue
from mmos_tui.world.file import schema
from mmos_tui.world.file.load import load_world, parse_rule, parse_world
from tests.world.samples import problems
from tools.docs.world_tables import BLOCK, PAGES, TABLES, refreshed

SETTINGS, WORLDS = (page.read_text("utf-8") for page in PAGES)
RULES = (PAGES[1].parent / "rules.md").read_text("utf-8")


@pytest.mark.parametrize("text", [SETTINGS, WORLDS], ids=["settings", "worlds"])
def test_the_tables_are_up_to_date(text):
    assert text == refreshed(text), "Run: make docs"


def test_every_table_is_on_a_page():
    assert sorted(block[2] for block in BLOCK.finditer(SETTINGS + WORLDS)) == sorted(TABLES)


def test_the_prose_names_only_keys_that_exist():
    keys = {key for section in ("", *schema.fields()) for key in schema.fields(section)}
    known = keys | set(catalogue.ITEMS) | {"move_to", "back_away", "close_in", "load_world"}
    known |= {"emergency_retreat"}
    assert set(re.findall(r"`([a-z]+(?:_[a-z]+)+)`", RULES + SETTINGS + WORLDS)) <= known


def test_the_example_is_a_sound_world_and_its_mistakes_are_told_as_shown():
    [example] = re.findall(r"```toml\n(.*?)```", WORLDS, re.DOTALL)
    warnings = []
    parse_world(example, warn=warnings.append)
    assert warnings == []
    spoilt = example.replace("aggro", "agro").replace("at = [17, 2]", "at = [17, 0]")
    assert "\n".join(problems(spoilt)) in WORLDS.replace("cove.toml", "w.toml")


@pytest.mark.parametrize("command", re.findall(r"(?m)^mmos \w+ (\w+ .*--rule .*)", WORLDS))
def test_each_example_of_a_rule_changes_its_world(command):
    name, *words = shlex.split(command)
    flags = [words[n + 1] for n, word in enumerate(words) if word == "--rule"]
    assert load_world(name, dict(map(parse_rule, flags))).spec != load_world(name).spec
