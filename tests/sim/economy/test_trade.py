import pytest

from tests.support.scenario import Scene, tried

FAIR = {"price_spread": 0, "wander_radius": 0, "max_professions": 2}
CRAFTSMAN = {"professions": ["mining", "smithing"]}
NO_VENDOR = {"V": {"vendor": False}}


def market(buyer, drawing="@.V......&", rules=None, **marks):
    """`@` has just listed a short sword, which is worth 24 gold."""
    marks |= NO_VENDOR | {"@": {"bag": ["short_sword"]}, "&": CRAFTSMAN | buyer}
    scene = Scene(drawing, FAIR | (rules or {}), marks=marks)
    scene.until("auction", phase="listed")
    return scene


def test_mobs_drop_gold_and_sometimes_gear_which_is_worn():
    scene = Scene("@mm", mobs={"dummy": {"gold": 5, "gear_chance": 0.1}})
    scene.command("roll @ gold 0.5").command("roll @ gear 0.1").until("kill")
    assert (scene["@"].gold, scene.all("item")) == (5, [])
    scene.command("roll @ gear 0.09").command("roll @ drop 0").until("kill")
    assert (scene["@"].weapon, scene["@"].damage) == ("cudgel", 12)


def test_shop_sells_what_is_spare_and_buys_gear_that_changes_the_stats():
    party = CRAFTSMAN | {"gold": 22, "bag": ["flax"] * 4 + ["ore"]}
    scene = Scene("@.V..", marks={"@": party, "V": {"auction": False}})
    assert scene.until("intent_end").intent == "shop"
    me = scene["@"]
    assert [event.amount for event in scene.all("gold", reason="vendor")] == [8, -15, -15]
    assert (me.weapon, me.armour, me.bag) == ("cudgel", "padded_vest", ("ore",))
    assert (me.damage, me.max_hp, scene.hp("@")) == (12, 110, 110)


@pytest.mark.parametrize(("roll", "intent"), [(0, "shop"), (1, "auction")])
def test_crafting_is_a_step_of_both_market_errands(roll, intent):
    scene = Scene("@.V..", marks={"@": CRAFTSMAN | {"bag": ["ore"] * 3}})
    decision = scene.decision(errand=roll)
    assert (decision.intent, decision.goals) == (intent, ("move_to", "interact", "interact"))
    assert scene.until("intent_end").outcome == "done"
    assert (scene["@"].weapon, scene["@"].bag) == ("short_sword", ())


def test_gatherers_supply_crafters_whose_gear_reaches_the_market():
    smith = {"professions": ["smithing", "tailoring"], "gold": 99}
    marks = NO_VENDOR | {
        "@": {"professions": ["mining"], "gold": 0},
        "&": smith,
        "*": {"refill": 1},
    }
    scene = Scene("*@.V..&", FAIR | {"errand_cooldown": 5, "learn_cost": 999}, marks=marks)
    listing = scene.until("auction", "&", phase="listed", within=3000)
    assert scene.all("auction", "&", phase="bought", item="ore", target=scene.ids["@"])
    assert scene.all("item", "&", item=listing.item, reason="craft")


def test_one_adventurer_buys_anothers_listing():
    scene = market({"gold": 30})
    sale = scene.until("auction", "&", phase="bought")
    assert (sale.item, sale.price, sale.target) == ("short_sword", 24, scene.ids["@"])
    assert (scene["@"].gold, scene["&"].gold, scene["&"].weapon) == (24, 6, "short_sword")
    assert scene.engine.frame.listings() == []


def test_a_listing_that_nobody_can_afford_expires_and_returns():
    scene = market({"gold": 23}, rules={"listing_time": 20, "learn_cost": 999})
    listed = scene.command("set @ gold 99").tick  # and nobody buys their own
    back = scene.until("auction", "@")
    assert (back.phase, back.tick, scene["@"].weapon) == ("expired", listed + 200, "short_sword")


def test_nobody_sets_off_for_a_listing_that_another_is_on_the_way_to():
    scene = market({"gold": 30}, "@.V.A.............&", A=CRAFTSMAN)
    scene.until("decision", "&", intent="auction")
    check = tried(scene.command("set A gold 30").command("drop A").decision("A"), "errand")
    assert check.reason == "no errand is open"
    assert scene.until("auction", phase="bought").actor == scene.ids["&"]


def test_an_auction_fails_if_the_listing_has_gone():
    scene = market({"gold": 30})
    scene.until("decision", "&", intent="auction")
    end = scene.command("remove @").until("intent_end", "&")
    assert (end.outcome, scene["&"].gold) == ("failed", 30)
    assert end.reason.startswith("the listing is gone")


def test_it_lists_its_three_dearest_spare_items():
    bag = ["ore", "dagger", "flax", "broadsword", "cudgel"]
    scene = Scene("@.V..", marks=NO_VENDOR | {"@": {"bag": bag}})
    scene.until("auction")
    assert [event.item for event in scene.all("auction")] == ["broadsword", "dagger", "cudgel"]
