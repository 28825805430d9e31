"""Mistakes in a world file: all are told at once, each once, at its line."""

import pytest

from mmos_tui.world.file.load import parse_world
from mmos_tui.world.file.problems import MAX_PROBLEMS
from tests.world.samples import FERRY, ISLES, entry, load, problem, problems

WHOLE_MAP = [[0, 0], [14, 0], [14, 5], [0, 5]]


def test_every_problem_is_told_at_once_in_the_order_of_the_file():
    text = ISLES.replace("..^..", "..#..") + (
        "[rules]\nlogout_chance = 15\nreech = 1\n"
        "[mobs.witch]\ncomfort = 9\n"
        "[[spawners]]\nmob = 3\nat = [0, 0]\n"
        "[[settlements]]\nat = [7, 2]\n"
    )
    assert [line.split(": ")[:2] for line in problems(text)] == [
        ["w.toml:5", "map.text"],
        ["w.toml:12", "rules.logout_chance"],
        ["w.toml:13", "rules.reech"],
        ["w.toml:15", "mobs.witch.comfort"],
        ["w.toml:17", "spawners.0.mob"],
        ["w.toml:18", "spawners.0.at"],
        ["w.toml:19", "settlements.0.name"],
        ["w.toml:20", "settlements.0.at"],
    ]


@pytest.mark.parametrize(
    ("added", "line", "words"),
    [
        (entry("spawners", mob="rat", at=[0, 0]), 13, "in the sea. The nearest ground is [1, 1]."),
        (entry("settlements", name="A", at=[7, 2]), 13, "This inn at [7, 2] is in the sea."),
        (entry("nodes", profession="mining", at=[3, 2]), 13, "on a mountain"),
        (entry("adventurers", at=[14, 1]), 12, "runs from [0, 0] to [13, 4]"),
        (entry("settlements", name="A", at=[10, 2]), 13, "No adventurer can reach this inn"),
        (entry("nodes", profession="mining", at=[10, 2]), 13, "No adventurer can reach this node"),
        (entry("docks", name="A", at=[5, 1]), 13, "no sea route"),
        (FERRY + entry("docks", name="A", at=[2, 2]), 19, "no water on any of its four sides"),
        (
            entry("zones", name="High", corners=WHOLE_MAP, levels=[5, 9])
            + entry("spawners", mob="rat", at=[2, 1], levels=[1, 4]),
            18,
            'levels 1–4 do not overlap levels 5–9 of "High"',
        ),
        ("[mobs.witch]\nreach = 3\ncomfort = 3", 13, "comfort (3) must be below its reach (3)"),
        ("[mobs.witch]\nreach = 1", 12, "must be below its reach (1)"),
        ("[mobs.imp]\nstyle = 'archer'\nreach = 5", 12, "comfort distance, which is 0"),
        ("[mobs.imp]\nglyph = '猫'", 12, "fills one cell"),
        ("[rules]\npvp_chance = -0.1", 12, "from 0 to 1, not -0.1"),
        ("[rules]\npvp_chance = 25", 12, "For 25%, write 0.25."),
        ("[rules]\nreach = nan", 12, "not nan"),
        ("[mobs.rat]\nspeed = inf", 12, "not inf"),
        ("[rules]\nidle_min = 9\nidle_max = 8", 12, "idle_min (9) must not be above idle_max (8)"),
        ("[rules]\nmax_level = 2.5", 12, "a whole number"),
        (entry("zones", name="A", corners=[]), 13, "three or more corners, not 0"),
        (entry("zones", name="A", corners=[[20, 0], [30, 0], [30, 9]]), 13, "No tile"),
        (entry("spawners", mob="rat", at=[2, 1], levels=[5, 2]), 14, "comes first: [2, 5]"),
        (entry("nodes", profession="smithing", at=[2, 1]), 12, "is a craft"),
        (entry("adventurers", at=[1, 1], level=31), 13, "max_level is 30"),
        (FERRY.replace("East", "West"), 15, 'also called "West"'),
        (entry("islands", name="A", at=[1, 1]) + entry("islands", name="B", at=[2, 1]), 16, '"A"'),
        ("[items.hat]\nrecipe = { flax = 1 }", 12, "needs a profession"),
        ("[generate]", 11, "[map] or [generate], not both"),
    ],
)
def test_what_would_baffle_is_caught(added, line, words):
    told = problem(ISLES + added)
    assert told.startswith(f"w.toml:{line}: ") and words in told


@pytest.mark.parametrize(
    ("added", "hint"),
    [
        ("[rules]\nlogout-chance = 0", 'Did you mean "logout_chance"?'),
        ("[Rules]\nreach = 1", 'Did you mean "rules"?'),
        ("[rules]\nkite_budget = 0", "mobs.NAME.kite_budget"),
        ("logout_chance = 0", "goes under [rules]"),
        ("seed = 3", "at the top of the file"),
        ("[mobs.witch]\nstyle = 'Casster'", 'Did you mean "caster"?'),
        ("[mobs]\nhealth = 3", "under a name: [mobs.NAME]"),
        ("[[mobs]]\nhealth = 3", "its name: [mobs.NAME]"),
        ("[[rules]]\nreach = 3", "single brackets"),
        ("[spawners]\nmob = 'rat'", "[[spawners]], in two brackets"),
        (entry("spawners", mob="WOLF", at=[2, 1]), 'Did you mean "wolf"?'),
        (entry("spawners", mob="rat", position=[2, 1]), "at = [x, y]"),
        (entry("spawners", mob="rat", at="2, 1"), "Write [2, 1]."),
        (entry("spawners", mob="rat", at=[2, 1], levels=3), "Write [3, 3]."),
        (entry("settlements", name=1984, at=[2, 1]), 'Write "1984".'),
        (entry("settlements", name="A", at=[2, 1], trainers="mining"), 'Write ["mining"].'),
        ("[rules]\npvp_chance = '7%'", "Write 0.07."),
        ("[rules]\nmin_session = '7m'", "Write 420."),
        ("[rules]\nerrands = 'No'", "Write false."),
    ],
)
def test_a_slip_gets_a_suggestion(added, hint):
    assert hint in problem(ISLES + added)


@pytest.mark.parametrize(
    "text",
    [
        ISLES + entry("spawners", mbo="rat", at=[2, 1]),
        ISLES + "[mobs.imp]\nstyle = 'caster'\nreach = 5\ncomfrot = 2",
        ISLES + "[mobs.imp]\nstyle = 'caster'\nreach = 'far'\ncomfort = 2",
        ISLES + FERRY.replace("docks", "dock") + entry("settlements", name="A", at=[10, 2]),
        ISLES + FERRY.replace("[9, 1]", "9") + entry("settlements", name="A", at=[10, 2]),
        ISLES.replace("text", "txt"),
        "map = '...'",
        "[generat]",
    ],
)
def test_one_slip_is_one_problem(text):
    assert len(problems(text)) == 1


@pytest.mark.parametrize(
    ("row", "told"),
    [
        ("~....~~~....~", "Row 2 has 13 tiles, but the others have 14."),
        ("~..#..~~~....~", '"#" at [3, 2] is no kind of ground.'),
        ("\n~..^..~~~....~", "The map has a blank line in it."),
    ],
)
def test_a_bad_row_is_told_at_its_own_line(row, told):
    assert problem(ISLES.replace("~..^..~~~....~", row)).startswith(f"w.toml:5: map.text: {told}")


def test_lines_are_found_in_inline_tables_and_past_lookalikes():
    text = (
        'description = "[[spawners]] at = # \\" "\n'
        "spawners = [\n  # {at = 1},\n"
        "  { mob = 'rat', at = [2, 1] },\n"
        "  { mob = 'rat', at = [0, 0] },\n]\n"
        'mobs."a.b".health = 0\n'
    )
    assert [line.split(": ")[0] for line in problems(text + ISLES)] == ["w.toml:5", "w.toml:7"]


def test_a_flood_of_problems_is_cut_short_and_counted():
    told = problems(ISLES + entry("spawners", mob="ratt", at=[2, 1]) * (MAX_PROBLEMS + 30))
    assert len(told) == MAX_PROBLEMS + 1 and told[-1] == "… and 30 more."


@pytest.mark.parametrize(
    ("added", "line", "words"),
    [
        ("name = Old Tom", 11, 'Write name = "Old Tom"'),
        ("name = “Tom”", 11, "straight quotes"),
        ('name = "Tom', 11, 'The " here is never closed.'),
        ("name = 'Tom", 11, "The ' here is never closed."),
        ("name = '''Tom\n\n", 11, "The ''' here is never closed."),
        ("name =\xa0'Tom'", 11, "special space"),
        ("name =", 11, "has no value"),
        ("fight = .5  # bold", 11, "Write fight = 0.5"),
        ("fight = 0,5", 11, "Write 0.5 for one number"),
        ("fight = 50%", 11, "Write fight = 0.5"),
        ("pvp = True", 11, "Write pvp = true"),
        ("levels = (1, 3)", 11, "Write levels = [1, 3]"),
        ("levels = [1, 3\n# more\ncount = 2", 11, "closing ]"),
        ("at = [2, 1]", 11, '"at" is set twice'),
        ("[rules]\n[rules]", 12, "[rules] is there twice"),
        ("[mobs.ведьма]", 11, '[mobs."ведьма"]'),
        ("[mobs.marsh witch]", 11, '[mobs."marsh witch"]'),
        ("count: 3", 11, "Write key = value"),
    ],
)
def test_bad_toml_says_what_to_write(added, line, words):
    told = problem(ISLES + added)
    assert told.startswith(f"w.toml:{line}: Not valid TOML.") and words in told


def test_several_lines_of_bad_toml_are_told_at_once():
    told = problems(ISLES + "name = Tom\ncount = 2\nfight = .5\n[rules]\nerrands = no")
    assert [line.split(": ")[0] for line in told] == ["w.toml:11", "w.toml:13", "w.toml:15"]


def test_a_ferry_makes_the_other_island_reachable():
    world = load(ISLES + FERRY + entry("settlements", name="A", at=[10, 2]))
    assert [inn.island for inn in world.land.find("inn")] == [2]


INN = entry("settlements", name="Inn", at=[1, 3])


def warnings(text):
    told = []
    parse_world(text, "w.toml", warn=told.append)
    return told


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (ISLES, "There is no inn"),
        (ISLES + "count = 0", "adventurers: There are none"),
        (ISLES + INN + entry("spawners", mob="rat", at=[10, 2]), ":16: spawners.0.at: No adv"),
        (ISLES + INN + entry("spawners", mob="rat", at=[2, 1], radius=900), "leash"),
        (ISLES + INN + "[mobs.wich]\nhealth = 3", 'Did you mean "witch"?'),
        (ISLES + INN + "[mobs.rat]\ncomfort = 0.5", "never backs away"),
        (ISLES + INN + "[items.axe]\nbonus = 3", "A material has no bonus"),
        (ISLES + INN + entry("nodes", profession="mining", at=[2, 1]), 'Nobody knows "mining"'),
        (
            ISLES
            + "professions = ['mining']\n"
            + INN
            + entry("nodes", profession="mining", at=[2, 1], level=11),
            "max_profession_level is 10",
        ),
        (
            ISLES
            + "faction = 'Tide'\n"
            + INN
            + entry("zones", name="A", corners=WHOLE_MAP, pvp=True),
            "one faction",
        ),
    ],
)
def test_a_likely_slip_loads_with_a_warning(text, words):
    [told] = warnings(text)
    assert words in told


def test_a_sound_world_has_no_warnings():
    assert warnings(ISLES + INN + FERRY + entry("spawners", mob="rat", at=[10, 2])) == []


def test_a_map_shaped_with_spaces_is_told_that_spaces_are_not_tiles():
    message = problem("[map]\ntext = '''\n   ..\n  ....\n ......\n'''\n")
    assert message.startswith("w.toml:4: map.text: Row 1 is indented differently from row 0")


def test_several_uneven_rows_are_compared_with_a_row_that_is_named():
    found = problems("[map]\ntext = '''\n..\n....\n....\n.....\n'''\n")
    assert [line.partition("text: ")[2] for line in found] == [
        "Row 0 has 2 tiles, but row 1 has 4.",
        "Row 3 has 5 tiles, but row 1 has 4.",
    ]


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("{ ore = 1, flax = 2, }", "Remove the comma before the }"),
        ("{\n  ore = 1\n}", "must close with } on the line where it opens"),
        ("{ ore = 1", "must close with } on the line where it opens"),
        ("{ ore: 1 }", "Inside braces, write key = value"),
        ("{ ore = 1 flax = 2 }", "put a comma between the pairs"),
    ],
)
def test_a_mistake_inside_braces(table, words):
    message = problem(f"{ISLES}[items.dagger]\nrecipe = {table}\n")
    assert (message.startswith("w.toml:12: "), words in message) == (True, True), message
