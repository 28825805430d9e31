"""The generator. Loading runs the world's checks, so each load here also passes them."""

import os
import subprocess
import sys
from itertools import pairwise, permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mmos_tui.model.motion import centre
from mmos_tui.world.map.ground import Ground
from tests.world.samples import SMALL_GENERATED, entry, load, problem


def head_count(entries):
    return sum(one.count for one in entries)


@pytest.mark.parametrize("seed", range(8))
def test_generate_alone_gives_a_complete_world(seed):
    world = load(f"[generate]\nseed = {seed}")
    spec, land = world.spec, world.land
    assert land.ground.labels.max() == len({isle.name for isle in spec.islands}) == 5
    assert {place.kind for place in land.places} == {"inn", "vendor", "auction", "trainer", "dock"}
    assert {trade for town in spec.settlements for trade in town.trainers} == set(spec.professions)
    assert spec.nodes and any(zone.pvp for zone in spec.zones)
    assert any(spec.mobs[spawner.mob].kites for spawner in spec.spawners)
    assert land.zone_numbers[land.ground.mask].all()
    for island in range(1, 6):
        tiles = land.terrain[land.ground.labels == island]
        assert {Ground.SAND, Ground.GRASS, Ground.FOREST, Ground.HILL} <= set(tiles.tolist())
        assert land.find("inn", island) and land.find("dock", island)
        left, top, right, bottom = land.ground.boxes[island]
        assert tiles.size < 0.8 * (right - left) * (bottom - top), "a coast is no rectangle"
    for dock, port in permutations(land.find("dock"), 2):
        if dock.island != port.island:
            assert all(land.sea.clear(*leg) for leg in pairwise(land.lane(dock, port)))


@settings(deadline=None, max_examples=40)
@given(
    seed=st.integers(0, 2**63 - 1),
    width=st.integers(28, 150),
    height=st.integers(16, 60),
    adventurers=st.integers(0, 50),
    mobs=st.integers(0, 600),
    opening=st.sampled_from(["true", "false"]),
)
def test_any_size_holds_just_the_population_asked_for(**keys):
    world = load("[generate]\n" + "".join(f"{key} = {value}\n" for key, value in keys.items()))
    spec, ground = world.spec, world.land.ground
    assert ground.mask.shape == (keys["height"], keys["width"])
    assert head_count(spec.spawners) == keys["mobs"]
    assert head_count(spec.adventurers) == keys["adventurers"]
    assert np.array_equal(ground.mask, np.pad(ground.mask[1:-1, 1:-1], 1)), "sea all around"
    assert {ground.region(centre(town.at)) for town in spec.settlements} == set(
        range(1, len(spec.islands) + 1)
    )


def test_a_great_island_spreads_its_people_over_more_villages():
    spec = load("[generate]\nwidth = 400\nheight = 200\nislands = 1\nadventurers = 200").spec
    assert len(spec.settlements) > 5
    assert max(party.count for party in spec.adventurers) < 40


def test_too_many_islands_are_refused_with_the_number_that_fit():
    assert "room for 4 islands, not 5" in problem("[generate]\nwidth=60\nheight=30\nislands=5")


def test_the_dice_leave_the_land_alone():
    plain = load(SMALL_GENERATED).spec
    assert load(SMALL_GENERATED, "seed=99").spec.map == plain.map
    assert load(SMALL_GENERATED, "generate.seed=99").spec.map != plain.map


def test_another_process_generates_the_same_world():
    code = (
        "from mmos_tui.world.file.load import parse_world;"
        f"print(parse_world({SMALL_GENERATED!r}, 'w.toml').spec)"
    )
    env = os.environ | {"PYTHONHASHSEED": "123"}
    printed = subprocess.check_output([sys.executable, "-c", code], env=env, text=True)
    assert printed.strip() == str(load(SMALL_GENERATED).spec)


def test_a_written_entry_joins_the_generated_ones_or_replaces_its_namesake():
    plain = load(SMALL_GENERATED).spec
    town = plain.settlements[0]
    spec = load(
        SMALL_GENERATED
        + entry("settlements", name=town.name, at=list(town.at), vendor=False)
        + entry("spawners", mob="troll", at=list(town.at), levels=[1, 30])
    ).spec
    assert not spec.settlements[0].vendor and spec.settlements[1:] == plain.settlements[1:]
    assert spec.spawners[0].mob == "troll" and spec.spawners[1:] == plain.spawners
