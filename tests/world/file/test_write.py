import tomllib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mmos_tui.model.errors import InputError
from mmos_tui.world.file import write
from mmos_tui.world.file.load import load_world, parse_world
from mmos_tui.world.settings import tuned
from tests.world.samples import ISLES, SMALL_GENERATED, entry, load

CORNERS = [[0, 0], [7, 0], [7, 5]]
ZONE = entry("zones", name="St. Ann", corners=CORNERS)
# Each way that TOML can spell the same tables. Every one has the comment "# kept".
LAYOUTS = {
    "absent": f"# kept\n{ISLES}{ZONE}",
    "split": f"[mobs.wolf]\nhealth = 9 # kept\n{ISLES}[mobs.boar]\nhealth = 8\n{ZONE}[rules]",
    "parent last": f"[mobs.boar] # kept\n{ISLES}{ZONE}[mobs]\nwolf.health = 9\n",
    "dotted": f"mobs.wolf.health = 9\nrules.reach = 2 # kept\nmobs.boar.health = 8\n{ISLES}{ZONE}",
    "quoted": f"[ 'mobs' . \"wolf\" ]\n'damage' = 1 # kept\n{ISLES}{ZONE}",
    "inline": (
        "mobs = { wolf = { health = 9 }, boar.health = 8 }\nrules = {}\n"
        f"zones = [\n  {{ name = 'St. Ann', corners = {CORNERS} }}, # kept\n]\n{ISLES}"
    ),
}
CHANGES = {
    "mobs.wolf.damage": 99.0,
    "mobs.wolf.health": 1.5,
    "mobs.boar.name": 'a "b" \\ é',
    "mobs.rat.speed": 1e-7,
    "reach": 1.25,
    "pvp_chance": 0.5,
    "zones.St. Ann.pvp": True,
}


@pytest.mark.parametrize("layout", LAYOUTS)
@given(st.lists(st.sampled_from(list(CHANGES.items())), min_size=1, unique=True))
def test_any_changes_are_written_into_any_layout(layout, changes):
    world = load(LAYOUTS[layout])
    text = write.tuned_text(world, changes)
    assert load(text).spec == tuned(world, changes).spec
    assert "# kept" in text


def test_only_the_value_changes():
    text = "[rules]  # mine\nreach   = 2  # tiles\n\n# The land\n" + ISLES
    written = write.tuned_text(load(text), [("reach", 3.0), ("pvp_chance", 0.5)])
    assert written == text.replace("2  # tiles\n", "3.0  # tiles\npvp_chance = 0.5\n")


@pytest.mark.parametrize(
    "old", ["[items.dagger.recipe]\nore = 2\n", "[items.dagger]\nrecipe.ore = 2 # two\n"]
)
def test_a_whole_table_can_be_replaced(old):
    world = load(ISLES + old, "items.dagger.recipe={ flax = 1 }")
    assert tomllib.loads(world.source)["items"] == {"dagger": {"recipe": {"flax": 1}}}


def test_a_generated_zone_gets_an_entry_of_its_own():
    world = load(SMALL_GENERATED)
    changes = [(f"zones.{zone.name}.pvp", not zone.pvp) for zone in world.spec.zones[:2]]
    assert load(write.tuned_text(world, changes)).spec == tuned(world, changes).spec


@pytest.mark.parametrize("spoil", [lambda text, *_: text, lambda text, *_: text + "["])
def test_text_that_does_not_read_back_is_refused(spoil, monkeypatch):
    monkeypatch.setattr(write, "_with_value", spoil)
    with pytest.raises(InputError, match=r"rules\.reach could not be written"):
        write.tuned_text(load(ISLES), [("reach", 3.0)])


def test_rules_may_be_numpy_values():
    rules = {
        "mobs.witch.kite_budget": np.arange(3)[1],
        "reach": np.float32(1.5),
        "errands": np.False_,
        "name": np.str_("Mine"),
        "adventurers.0.at": np.array([2, 1]),
        "items.dagger.recipe": {"ore": np.int8(3)},
        "spawners": [{"mob": "rat", "at": (np.int64(4), np.uint8(3))}],
    }
    world = parse_world(ISLES, "w.toml", rules)
    spec = world.spec
    assert (spec.mobs["witch"].kite_budget, spec.rules.reach, spec.rules.errands) == (1, 1.5, False)
    assert (spec.name, spec.adventurers[0].at, spec.spawners[0].at) == ("Mine", (2, 1), (4, 3))
    assert load(world.source).spec == spec


def test_a_numpy_value_out_of_range_is_shown_as_a_number():
    with pytest.raises(InputError, match=r"from 0 to 1, not 200\."):
        load_world("duel", {"pvp_chance": np.int64(200)})
