import pytest

from mmos_tui.sim.brain.brain import Brain
from mmos_tui.world.file.load import load_world
from tests.support.scenario import Scene, rejections, tried, zone

ORDER = ["logout", "pvp", "combat", "rest", "errand", "explore", "wander"]
ISLANDS = """
    ~~~~~~~~~~~~~~~~~~~~
    ~@.........D~~~~D.I~
    ~~~~~~~~~~~~~~~~~~~~
"""


def test_the_trace_lists_the_branches_in_order_up_to_the_winner():
    trace = Scene("@.").decision().trace
    assert [check.branch for check in trace] == ORDER == Brain().names
    assert [check.taken for check in trace] == [False] * 6 + [True]
    assert all(check.reason for check in trace)


@pytest.mark.parametrize("winner", ORDER)
def test_the_first_branch_that_applies_wins(winner):
    def applies(branch):
        return ORDER.index(branch) >= ORDER.index(winner)

    rules = {f"{branch}_chance": int(applies(branch)) for branch in ("logout", "pvp", "explore")}
    party = {"rest_need": int(applies("rest")), "gold": 20 * applies("errand")}
    drawing = f"D~D@&{'m' if applies('combat') else '.'}.V.."
    scene = Scene(drawing, rules, marks={"@": party}, zones=[zone("Pit", 0, 9, pvp=True)])
    assert scene.decision(fight=0).branch == winner


def test_classic_is_the_six_published_branches():
    rules = load_world("classic").rules
    assert (rules.errands, rules.share_mobs, rules.min_session) == (False, True, 0)
    assert rules.mob_level_gap >= rules.max_level
    trace = Scene("@V..", {"errands": False}, marks={"@": {"gold": 99}}).decision().trace
    assert [check.branch for check in trace] == [name for name in ORDER if name != "errand"]


@pytest.mark.parametrize(("roll", "taken"), [(0.149, True), (0.15, False)])
def test_logout_is_a_15_percent_roll(roll, taken):
    check = tried(Scene("@.I", {"logout_chance": 0.15}).decision(logout=roll), "logout")
    assert (check.taken, check.roll, check.chance) == (taken, roll, 0.15)
    assert (
        check.reason
        == f"15% chance, and it {'came up (rolled 0.14)' if taken else 'missed (rolled 0.15)'}"
    )


@pytest.mark.parametrize(("roll", "seconds"), [(0, 10), (0.5, 20), (1, 30)])
def test_min_session_holds_the_logout_roll_back(roll, seconds):
    rules = {
        "logout_chance": 1,
        "min_session": 20,
        "wander_radius": 0,
        "idle_min": 0,
        "idle_max": 0,
    }
    scene = Scene("@.I", rules).command(f"roll @ session {roll}")
    assert tried(scene.decision(), "logout").roll is None
    assert 0 <= scene.until("decision", branch="logout").tick - 1 - 10 * seconds < 7


def test_logout_walks_to_the_nearest_inn_on_foot():
    drawing = """
        I^@...I
        .^.....
        .^.....
        .......
    """
    scene = Scene(drawing, {"logout_chance": 1})
    assert scene.decision().intent == "visitSettlement"
    scene.until("logout")
    assert (scene.at("@"), scene["@"].state) == ((6.5, 0.5), "offline")


@pytest.mark.parametrize(("rules", "need"), [({"logout_chance": 1}, 0), ({}, 1)])
def test_a_visit_to_another_islands_inn_includes_the_crossing(rules, need):
    scene = Scene(ISLANDS, rules, marks={"@": {"rest_need": need}})
    decision = scene.decision()
    assert decision.intent == "visitSettlement"
    assert decision.goals == ("move_to", "sail", "move_to", "interact")
    assert (scene.until("intent_end").outcome, scene.at("@")) == ("done", (18.5, 1.5))


def test_a_branch_with_no_inn_to_reach_says_so():
    decision = Scene("@.", {"logout_chance": 1}, marks={"@": {"rest_need": 1}}).decision()
    assert decision.branch == "wander"
    for branch in ("logout", "rest"):
        assert tried(decision, branch).reason.endswith("no inn can be reached")


@pytest.mark.parametrize(("need", "branch"), [(0.7, "wander"), (0.701, "rest")])
def test_rest_needs_more_than_0_7(need, branch):
    assert Scene("@.I", marks={"@": {"rest_need": need}}).decision().branch == branch


@pytest.mark.parametrize(
    ("drawing", "level", "rejected"),
    [
        ("@.........m", 1, None),
        ("@..........m", 1, "out of sight"),
        ("@.~m..........&", 1, "unreachable"),
        ("@..m", 4, None),
        ("@..m", 5, "level too high"),
    ],
)
def test_which_mobs_can_be_chosen(drawing, level, rejected):
    decision = Scene(drawing, marks={"m": {"levels": [level, level]}}).decision()
    assert rejections(decision, "combat") == [rejected]
    assert (decision.intent == "kill") == (rejected is None)


def test_the_nearest_mob_is_the_nearest_on_foot():
    drawing = """
        o^@...m
        .^.....
        .......
    """
    scene = Scene(drawing)
    decision = scene.decision()
    assert (decision.target, decision.goals) == (scene.ids["m"], ("move_to", "attack"))
    assert [found.id for found in tried(decision, "combat").candidates if found.chosen] == [
        decision.target
    ]


@pytest.mark.parametrize(("fight", "mark"), [(1, "m"), (0, "o")])
@pytest.mark.parametrize("drawing", ["o...@....m", "o....@...m"])
def test_the_bold_lean_to_higher_levels_and_the_timid_to_lower(drawing, fight, mark):
    scene = Scene(drawing, marks={"@": {"level": 2, "fight": fight}, "m": {"levels": [3, 3]}})
    assert scene.decision().target == scene.ids[mark]


@pytest.mark.parametrize(("share", "rejected"), [(False, "somebody else's fight"), (True, None)])
def test_anothers_target_is_skipped_unless_mobs_are_shared(share, rejected):
    scene = Scene("@.....m....A", {"share_mobs": share}).run(3).command("drop A")
    assert rejections(scene.decision("A"), "combat") == [rejected]


def test_a_mob_that_attacks_it_is_fought_whatever_its_level_or_claims():
    marks = {"g": {"levels": [9, 9]}, "A": {"level": 9}}
    scene = Scene("@.g......A", marks=marks).run(3).command("drop @")
    assert scene["A"].target == scene.decision().target == scene.ids["g"]


@pytest.mark.parametrize(("roll", "branch"), [(0.249, "combat"), (0.25, "errand")])
def test_it_fights_with_the_fight_drives_share_of_the_open_drives(roll, branch):
    party = {"gold": 20, "fight": 0.3, "craft": 0.5, "trade": 0.4}  # it can learn, and shop
    decision = Scene("..V.@.m", marks={"@": party}).decision(fight=roll)
    assert (tried(decision, "combat").chance, decision.branch) == (pytest.approx(0.25), branch)


def test_with_no_errand_open_even_the_meekest_fights():
    check = tried(Scene("@.m", marks={"@": {"fight": 0}}).decision(), "combat")
    assert (check.taken, check.roll) == (True, None)


@pytest.mark.parametrize(("roll", "branch"), [(0.149, "explore"), (0.15, "wander")])
def test_explore_is_a_15_percent_roll_near_a_dock(roll, branch):
    assert Scene(ISLANDS, {"explore_chance": 0.15}).decision(explore=roll).branch == branch


def test_a_dock_beyond_detection_range_is_not_rolled_for():
    decision = Scene(
        ISLANDS.replace("@", "@.").replace(".D~", ".D", 1), {"explore_chance": 1}
    ).decision()
    assert rejections(decision, "explore") == ["out of sight"]


@pytest.mark.parametrize(("roll", "port"), [(0, 0.5), (1, 14.5)])
def test_explore_sails_to_a_random_other_island_and_is_seen_on_the_water(roll, port):
    drawing = """
        D~~~~D@~~~~~~~D
        ~~~~~~~~~~~~~~~
    """
    scene = Scene(drawing, {"explore_chance": 1})
    assert scene.decision(island=roll).intent == "exploreDock"
    scene.until("sail", phase="start")
    assert scene.run(4).world.island_at(scene.at("@")) is None
    scene.until("sail", phase="end")
    assert scene.at("@") == (port, 0.5)


def test_wander_hops_at_most_four_tiles_and_idles_two_to_six_seconds():
    scene, hops, pauses = Scene("...........\n" * 5 + ".....@.....\n" + "..~~~^^....\n" * 5), [], []
    for _ in range(30):
        x, y = scene.at("@")
        assert scene.decision().goals == ("move_to", "idle")
        arrival, end = scene.until("goal_done"), scene.until("intent_end", outcome="done")
        hops.append(abs(complex(*scene.at("@")) - complex(x, y)))
        pauses.append(end.tick - arrival.tick)
    assert min(hops) >= 1 and 3 < max(hops) <= 4
    assert 20 <= min(pauses) < 30 and 50 < max(pauses) <= 60
