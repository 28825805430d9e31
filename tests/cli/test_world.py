import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from mmos_tui.cli.world import app
from mmos_tui.model.errors import InputError
from mmos_tui.world.rules import Rules
from tests.world.samples import ISLES, entry


def world(*words, columns=80):
    env = {"COLUMNS": str(columns), "FORCE_COLOR": None}
    return CliRunner().invoke(app, [str(word) for word in words], env=env)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "my world.toml"


def test_list_names_and_describes_each_shipped_world():
    rows = dict(line.split(maxsplit=1) for line in world("list").stdout.splitlines())
    assert list(rows) == ["archipelago", "camp", "classic", "crowd", "duel", "frontier"]
    assert rows["frontier"] == "Two factions contest one island"


def test_list_loads_no_heavy_library():
    code = (
        "import sys; from mmos_tui.cli.world import app; app(['list'], standalone_mode=False);"
        "print({'numpy', 'tcod', 'textual'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).endswith("set()\n")


def test_new_writes_a_sound_world_and_says_how_to_check_it(file):
    assert f"mmos world check '{file}'" in world("new", file).stdout
    assert world("check", file).stdout.endswith("No problems.\n")


def test_new_replaces_a_file_only_by_force(file):
    file.write_text("mine")
    assert "--force" in str(world("new", file).exception)
    assert file.read_text() == "mine"
    assert world("new", file, "--force").exit_code == 0
    assert "[map]" in file.read_text("utf-8")


def test_new_names_a_folder_that_is_missing(file):
    error = world("new", file / "w.toml").exception
    assert isinstance(error, InputError) and "Cannot write" in str(error)


def test_check_draws_a_broken_world_with_its_misplaced_things(file):
    file.write_text(ISLES + "count = -1\n" + entry("spawners", mob="rat", at=[7, 2]))
    result = world("check", file)
    assert result.stdout.splitlines()[1:5] == [
        "  0         10",
        "0 ~~~~~~~~~~~~~~",
        "1 ~@....~~~....~",
        "2 ~..^..~!~....~",
    ]
    assert isinstance(result.exception, InputError) and "has 2 problems" in str(result.exception)


def test_check_passes_a_world_that_has_only_warnings(file):
    file.write_text(ISLES + entry("spawners", mob="rat", at=[10, 2]))
    result = world("check", file)
    assert result.exit_code == 0 and "No problems" not in result.stdout
    assert f"Warning: {file}:13: spawners.0.at: No adventurer can reach" in result.stdout


@pytest.mark.parametrize("columns", [40, 80, 200])
def test_check_shrinks_a_map_to_the_terminal_without_wrapping_it(columns):
    lines = world("check", "crowd", columns=columns).stdout.splitlines()
    rows = [line for line in lines if "~~" in line]
    assert len({len(row) for row in rows}) == 1 and columns / 2 < len(rows[0]) <= columns


def test_names_are_shown_as_text(file):
    file.write_text("name = '[red]:smile:[/]'\n" + ISLES + "[mobs.'[/b]']\n")
    shown = world("check", file).stdout
    assert shown.startswith("[red]:smile:[/]") and "mobs.[/b]" in shown
    assert "mobs.[/b].health" in world("rules", file).stdout


def test_rules_lists_each_setting_with_its_value_and_meaning():
    shown = world("rules", "duel", "--rule", "mobs.witch.kite_budget=1.5").stdout
    rows = {line.split()[0]: " ".join(line.split()[2:]) for line in shown.splitlines()}
    assert set(Rules.__struct_fields__) < rows.keys()
    assert rows["mobs.witch.kite_budget"].startswith("1.5 published Seconds that it may kite")


def test_rules_defaults_to_the_archipelago_and_has_json():
    def names(*flags):
        return {row["name"] for row in json.loads(world("rules", "--json", *flags).stdout)}

    assert "generate.seed" in names() and "spawners.0.at" in names("--all") - names()


@pytest.mark.parametrize("command", ["check", "rules"])
@pytest.mark.parametrize("words", [["nowhere"], ["duel", "--rule", "x"], ["duel", "--rule", "x=1"]])
def test_bad_input_is_an_input_error(command, words):
    assert isinstance(world(command, *words).exception, InputError)
