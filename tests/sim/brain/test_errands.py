import pytest

from mmos_tui.model.entities import Skill
from tests.support.scenario import Scene, tried

NOT_FOR_IT = "no node nearby that it has the skill for and can walk to"
TOO_FEW = "nothing to buy, and has 3 of the 4 items worth a trip"
MINER = {"professions": ["mining"]}
SMITH = {"professions": ["mining", "smithing"]}
HERE = {"wander_radius": 0}
TWO_ISLANDS = """
    @.D~~~D...V......m
    ~~~~~~~~~~~~~~~~~~
"""


def closed(scene, errand, mark="@"):
    """Why that errand is closed at the next decision, or None if it is open."""
    decision = scene.decision(mark, fight=1)
    return next(c.rejected for c in tried(decision, "errand").candidates if c.name == errand)


@pytest.mark.parametrize(
    ("drawing", "party", "errand", "why"),
    [
        ("@.........*", MINER, "gather", None),
        ("@..........*", MINER, "gather", "no stocked node nearby"),
        ("@~*.A", MINER, "gather", NOT_FOR_IT),
        ("@.*", {"professions": ["foraging"]}, "gather", NOT_FOR_IT),
        ("@.*", {}, "gather", "no gathering profession"),
        ("@.*", MINER | {"bag": ["flax"] * 12}, "gather", "the bag is full"),
        ("@.V..", {"gold": 20}, "learn", None),
        ("@.V..", {"gold": 19}, "learn", "needs 20 gold"),
        ("@.I", {"gold": 20}, "learn", "no trainer on this island"),
        ("@.V..", SMITH | {"gold": 20}, "learn", "knows enough professions"),
        ("@.V..", {"gold": 15}, "shop", None),
        ("@.V..", {"gold": 14, "bag": ["ore"] * 3}, "shop", TOO_FEW),
        ("@.V..", {"gold": 14}, "shop", "nothing to buy or sell"),
        ("@.V..", {"bag": ["ore"] * 4}, "shop", None),
        ("@.I", {"gold": 99}, "shop", "no vendor on this island"),
        ("@.V..", {"bag": ["ore"]}, "auction", None),
        ("@.V..", SMITH | {"bag": ["ore"]}, "auction", "nothing to buy or list"),
        ("@.V..", SMITH | {"bag": ["ore"] * 2}, "auction", None),
        ("@.I", {"bag": ["ore"]}, "auction", "no auction on this island"),
        ("@.", {}, "travelDock", "no dock on this island"),
        ("@D~D", {}, "travelDock", "this island has all it needs"),
        ("@D~D", {"gold": 20}, "travelDock", "no route to a trainer"),
    ],
)
def test_an_errand_is_open_only_if_it_can_be_finished(drawing, party, errand, why):
    assert closed(Scene(drawing, marks={"@": party}), errand) == why


@pytest.mark.parametrize(("craft", "seconds"), [(1, 60), (0.5, 60), (0.25, 120)])
def test_an_errand_stays_closed_for_a_minute_and_longer_for_a_weak_drive(craft, seconds):
    rules = HERE | {"idle_min": 0, "idle_max": 0}
    scene = Scene("@**", rules, marks={"@": MINER | {"craft": craft}})
    end = scene.until("intent_end", intent="gather")
    assert closed(scene, "gather") == f"ended 0 s ago, waits {seconds} s"
    assert 0 <= scene.until("decision", intent="gather").tick - end.tick - 10 * seconds < 7


@pytest.mark.parametrize(("roll", "intent"), [(0.29, "gather"), (0.3, "shop"), (0.71, "learn")])
def test_errands_are_picked_by_their_drives_and_the_log_shows_the_weights(roll, intent):
    party = MINER | {"gold": 20, "craft": 0.3, "trade": 0.4}
    decision = Scene("*@.V..", marks={"@": party}).decision(errand=roll)
    check = tried(decision, "errand")
    assert check.reason == "drawn by its drives: gather 0.30, shop 0.40, learn 0.30"
    assert (
        [found.name for found in check.candidates if found.chosen] == [decision.intent] == [intent]
    )


def test_learn_walks_to_a_trainer_and_pays_twenty_gold():
    scene = Scene("@....V..", marks={"@": {"gold": 25, "trade": 0}})
    lesson = scene.until("profession")
    assert (scene["@"].gold, scene["@"].skills) == (5, (Skill(lesson.profession, 1),))
    assert scene.at("@") == scene.world.land.find("trainer")[0].at


def test_learn_fails_if_the_gold_is_gone():
    scene = Scene("@....V..", marks={"@": {"gold": 25, "trade": 0}}).run(3).command("set @ gold 3")
    assert (scene.until("intent_end").outcome, scene["@"].skills) == ("failed", ())


def test_gather_empties_the_nearest_node_which_refills():
    scene = Scene("*...@..*", HERE, marks={"@": MINER, "*": {"yields": 3, "refill": 7}})
    scene.until("item")
    assert (scene.at("@"), scene["@"].bag) == ((7.5, 0.5), ("ore",) * 3)
    far, near = scene.engine.frame.nodes()
    scene.run(69)
    assert (far.refills_at, near.refills_at) == (None, scene.tick + 1)
    scene.run()
    assert near.refills_at is None


def test_a_node_needs_its_level():
    scene = Scene("@.*", marks={"@": MINER, "*": {"level": 2}})
    assert closed(scene, "gather") == NOT_FOR_IT


def test_gathering_stops_at_a_full_bag():
    scene = Scene("@*", marks={"@": MINER | {"bag": ["flax"] * 11}})
    assert scene.until("item", reason="gather").count == 1


def test_the_loser_of_a_race_for_a_node_fails_at_once():
    scene = Scene("@*........A", marks={"@": MINER, "A": MINER})
    harvest, end = scene.until("item", "@"), scene.all("intent_end", "A")[0]
    assert (end.outcome, end.goal, end.tick) == ("failed", "move_to", harvest.tick)


def test_nobody_sets_off_for_a_node_that_another_is_on_the_way_to():
    scene = Scene("@....*....A", {"errand_cooldown": 0}, marks={"@": MINER, "A": MINER})
    assert closed(scene.run(3).command("drop A"), "gather", "A") == "the nodes nearby are taken"


def test_a_profession_levels_with_practice_up_to_ten():
    rules = {"errand_cooldown": 0, "gather_time": 0.5, "bag_size": 99}
    scene = Scene("@*", rules | HERE, marks={"@": MINER, "*": {"refill": 0}})
    for _ in range(25):
        scene.until("item")
    assert [event.level for event in scene.all("profession")] == list(range(2, 11))


@pytest.mark.parametrize(
    ("party", "need"),
    [({"gold": 20}, "a trainer"), ({"bag": ["ore"] * 4}, "a market"), ({}, "mobs of its level")],
)
def test_travel_dock_sails_to_the_island_that_has_what_it_needs(party, need):
    scene = Scene(TWO_ISLANDS, marks={"@": party})
    decision = scene.decision()
    assert (decision.intent, decision.label) == ("travelDock", f"D6, for {need}")
    assert (scene.until("intent_end").outcome, scene.at("@")) == ("done", (6.5, 0.5))


def test_travel_dock_changes_boats_between_two_seas():
    scene = Scene("@D~~D.D~~D.m")
    assert scene.decision().goals == ("move_to", "sail") * 2
    assert (scene.until("intent_end").outcome, scene.at("@")) == ("done", (9.5, 0.5))
