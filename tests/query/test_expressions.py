import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from mmos_tui.game.builtin.game import BUILT_IN, BuiltInGame
from mmos_tui.model import events
from mmos_tui.model.entities import Adventurer, Drives, Goal, Kite, Mob, Setup
from mmos_tui.model.errors import InputError
from mmos_tui.model.evidence import Candidate, Check
from mmos_tui.model.frame import Frame
from mmos_tui.model.motion import Ramp, Walk
from mmos_tui.query.compiling import MISSING
from mmos_tui.query.expressions import (
    ActorExpression,
    Condition,
    EventExpression,
    RowExpression,
)
from tests.history.rig import yard

MAREN, WITCH = 12, 1000
_SHARED = {"home": (1.5, 1.5), "walk": Walk.standing((1.5, 1.5)), "speed": 2.0, "damage": 5.0}
ENTITIES = {
    0: Setup(),
    MAREN: Adventurer(
        id=MAREN,
        name="Maren",
        faction="Tide",
        speed_factor=1.0,
        attack_speed=1.0,
        reach=1.0,
        detection=9.0,
        drives=Drives(0.7, 0.1, 0.2, 0.3),
        state="online",
        max_hp=100.0,
        hp=Ramp(50.0, 0, 1.0, 100.0),
        intent="kill",
        target=WITCH,
        goals=(Goal("move_to", "witch", WITCH), Goal("attack", "witch", WITCH)),
        memory=(("grudge", 3),),
        **_SHARED,
    ),
    WITCH: Mob(
        id=WITCH,
        species="witch",
        name="witch",
        style="caster",
        spawner=None,
        level=3,
        max_hp=40.0,
        hp=Ramp(15.0),
        kite=Kite(Ramp(1.5), Ramp(0.0)),
        **_SHARED,
    ),
}
TRACE = (
    Check("logout", False, "rolled 0.62", 0.62, 0.15),
    Check("combat", True, "nearest", inputs={"need": 0.4}, candidates=(Candidate("witch", WITCH),)),
)
EVENTS = {
    "decision": events.Decision(MAREN, "combat", "kill", ("move_to", "attack"), "", TRACE, WITCH),
    "timeout": events.IntentEnd(MAREN, "kill", "move_to", "timeout", 12.0, "too slow", WITCH),
    "done": events.IntentEnd(MAREN, "wander", "idle", "done", 2.0),
    "hit": events.Hit(MAREN, WITCH, 5.0, 15.0),
    "hit back": events.Hit(WITCH, MAREN, 5.0, 57.0),
    "death": events.Death(WITCH, MAREN),
    "plan": events.Plan(WITCH, "attack", None, 77, 2.0, "in reach"),
    "level": events.LevelUp(77, 2),
    "command": events.CommandEvent("rule a 1"),
}
for _seq, _event in enumerate(EVENTS.values()):
    _event.tick, _event.seq = 7, _seq
ALL = set(EVENTS)


GAME = BuiltInGame(yard())


def view_at(tick, actor_id):
    return GAME.view(Frame(tick, ENTITIES), actor_id)


def matching(condition, selected=None):
    if isinstance(condition, str):
        condition = Condition(condition, BUILT_IN, selected)
    return {name for name, event in EVENTS.items() if condition.holds(event, view_at)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('kind == "intent_end" and outcome == "timeout" and other.style == "caster"', {"timeout"}),
        ('kind == "hit" and other.hp < 20', {"hit"}),
        ("involves(12)", ALL - {"plan", "level", "command"}),
        ("involves(77)", {"plan", "level"}),
        # `me` and `other` are as the frame after the tick has them.
        ("me.hp == 57", {"decision", "timeout", "done", "hit"}),
        ('other.name == "Maren"', {"hit back", "death"}),
        ('other.name == "witch"', {"decision", "timeout", "hit"}),
        ("other.kite.remaining == 1.5 and me.drives.fight > 0.5", {"decision", "timeout", "hit"}),
        ("me.target == None", {"hit back", "death", "plan"}),
        ("not me", {"level", "command"}),
        # A comparison with a field that the event lacks is false, whichever way it is put.
        ("damage > 0", {"hit", "hit back"}),
        ("damage != 5", set()),
        ("damage not in (1, 2)", {"hit", "hit back"}),
        ("damage + 1 != 0", {"hit", "hit back"}),
        ("damage == damage", {"hit", "hit back"}),
        ("target != 1000", {"hit back", "plan"}),
        ('me.style != "melee"', {"hit back", "death", "plan"}),
        ("not damage > 0", ALL - {"hit", "hit back"}),
        ("damage > 0 or level == 2", {"hit", "hit back", "level"}),
        ("previous == None", {"plan"}),
        # So is one that makes no sense.
        ("kind > 3 or tick / 0 > 1 or goals[9] == 1", set()),
        ('"a" * 3 == "aaa" or "%s" % 1 == "1"', set()),
        # Values are as the JSON has them.
        ('goals == ["move_to", "attack"] and goals[-1] == "attack"', {"decision"}),
        ('goals in [("move_to", "attack")] and "attack" in me.goals', {"decision"}),
        ('trace[0].roll > trace[0]["chance"] and trace[-1].inputs.need == 0.4', {"decision"}),
        ("trace[1].candidates[0].id == other and me.memory.grudge == 3", {"decision"}),
        ('me["drives"].fight > 0.5 and damage', {"hit"}),
        ('trace[0]["__class__"]', set()),
        ("killer in (me, other) and killer in {me, other}", {"death"}),
        ("target is 1000 and kind is not 'hit'", {"decision", "timeout"}),
        ('"end" in kind', {"timeout", "done"}),
        ("10 < hp <= 15", {"hit"}),
        ("tick % 7 == 0 and seq * 2 // 3 == 2", {"hit", "hit back"}),
        ("len(trace) == max(1, abs(-2)) == round(1.6) == min([2, 3])", {"decision"}),
        ("round(5, -99999999999999) == 0", ALL),
        ("  (hp if damage else level) == 2\n", {"level"}),
    ],
)
def test_what_matches(text, expected):
    assert matching(text) == expected


def test_selected_is_whoever_was_selected_when_it_was_entered():
    assert matching("actor == selected", WITCH) == {"hit back", "death", "plan"}
    assert matching("other == selected", MAREN) == {"hit back", "death"}
    with pytest.raises(InputError, match="Nobody is selected"):
        Condition("involves(selected)", BUILT_IN)


def test_a_frame_is_read_only_when_it_is_needed():
    assert Condition("damage == 5", BUILT_IN).holds(EVENTS["hit"], None)
    assert not Condition('me.hp > 0 and kind == "death"', BUILT_IN).holds(EVENTS["hit"], None)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (" ", "An expression is needed"),
        ("outcom == 1", 'There is no field "outcom". Did you mean "outcome"?'),
        ("target.hp < 9", "target is an id, which has no fields. Write other.hp."),
        ("gold > 1", "Did you mean me.gold?"),
        ("kind == death", 'put it in quotes: kind == "death"'),
        ("rested == true", 'Did you mean "True"?'),
        ("me.hpp < 1", 'me has no "hpp". Did you mean "hp"?'),
        ("other.kite.remainig", 'Did you mean "remaining"?'),
        ('kind == "deth"', 'kind is never "deth". Did you mean "death"?'),
        ('"timout" != outcome', 'Did you mean "timeout"?'),
        ('other.style in ("archer", "mage")', 'never "mage". It is one of melee, archer, caster.'),
        ('me.state == "ded"', 'Did you mean "dead"?'),
        ("involve(1)", 'There is no function "involve". Did you mean "involves"?'),
        ("involves(1, 2)", "involves cannot take 2 arguments"),
        ('kind = "hit"', "To compare, write ==."),
        ("pvp && rested", "as words"),
        ("pvp | rested", "as words"),
        ("!pvp", "as words"),
        ("kind == “hit”", "invalid character"),
        ("kind.upper()", "can call only"),
        ("me.__class__", 'has no "__class__"'),
        ("__import__('os')", "There is no function"),
        ("9 ** 9 ** 9", "cannot use"),
        ("[g for g in goals]", "cannot use"),
        ("kind == b'hit'", "cannot use b'hit'"),
        ("1" * 1001, "at most 1000 characters"),
        ("[" * 140 + "]" * 140, "too many parts"),
        ("1," * 400, "too many parts"),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_is_explained(text, words):
    with pytest.raises(InputError) as raised:
        Condition(text, BUILT_IN)
    assert words in str(raised.value)


@pytest.mark.parametrize(
    ("text", "kinds", "actor"),
    [
        ('kind == "hit" and target == 12', {"hit"}, 12),
        ('kind in {"hit", "death"} and kind == "death" and involves(selected)', {"death"}, 5),
        ('kind == "hit" or kind == "death" and actor == 1', {"hit", "death"}, None),
        ('kind == "hit" or actor == 1', None, None),
        ("damage * 2 > 5 and killer == 3 or level-up", {"level_up"}, None),
        ("len(trace) > 1 and 0 < tick", {"decision"}, None),
        ('not kind == "hit" and not involves(1)', None, None),
    ],
)
def test_what_a_search_may_skip(text, kinds, actor):
    condition = Condition(text, BUILT_IN, selected=5)
    assert (condition.kinds, condition.actor) == (kinds, actor)


@pytest.mark.parametrize(
    ("text", "actor", "expected"),
    [
        ("hp", MAREN, 57),
        ("me.hp < max_hp / 2", MAREN, False),
        ("intent, other, selected", MAREN, ["kill", WITCH, MAREN]),
        ("other.kite.remaining", MAREN, 1.5),
        ("stack[0].kind", MAREN, "move_to"),
        ("round(hp / 10)", MAREN, 6),
        ("memory.grudge", MAREN, 3),
        ("memory.never_set", MAREN, MISSING),
        ("target", WITCH, None),
        ("gold", WITCH, MISSING),
        ("other.hp", WITCH, MISSING),
        ("hp", 404, MISSING),
    ],
)
def test_a_watched_value(text, actor, expected):
    assert ActorExpression(text, BUILT_IN, actor).value_of(view_at(7, actor)) == expected


@pytest.mark.parametrize(
    ("text", "actor", "words"),
    [
        ("hp", None, "Select an actor"),
        ("outcome", 1, "There is no field"),
        ("involves(1)", 1, "no event"),
        ('state == "ded"', 1, "Did you mean"),
    ],
)
def test_a_mistake_in_a_watch(text, actor, words):
    with pytest.raises(InputError, match=words):
        ActorExpression(text, BUILT_IN, actor)


def grown(atoms, forms):
    def join(parts):
        return st.builds(str.format, st.sampled_from(forms.split(";")), parts, parts)

    return st.recursive(st.sampled_from(atoms.split(";")), join, max_leaves=8)


ANY_EXPRESSION = grown(
    "me;other;selected;hp;level;goals;target;me.stack;me.memory;other.kite;trace;kind;None;True;"
    "0;-1;99999;1e308;1e999;'';'%99999s';'hp';[];9" + "9" * 60,
    "({} + {});({} - {});({} * {});({} / {});({} // {});({} % {});({} < {});({} == {});({} in {});"
    "({} is {});({} and {});({} or {});(not {});(-{});{}[{}];{}.hp;({}, {});[{}];{{{}, {}}};"
    "len({});abs({});min({});max({}, {});round({});round({}, {});involves({});({} if {} else 0)",
)
PIECES = st.lists(st.sampled_from([*"()[]{}'\"\\.,:=<!*-#\n\0\x1b\ud800 1", "me", "if", "f'"]))


@settings(max_examples=400, deadline=None)
@given(ANY_EXPRESSION | ANY_EXPRESSION | st.text() | PIECES.map("".join))
@example("[[[0] * 99999] * 99999] * 99999")
@example("-" * 999 + "1")
@example("(" * 500 + ")" * 500)
@example("me" + ".memory" * 140)
def test_any_text_gives_a_result_or_an_input_error(text):
    def watch():
        watched = ActorExpression(text, BUILT_IN, MAREN)
        assert len(repr(watched.value_of(view_at(7, MAREN)))) < 100_000

    for attempt in (lambda: matching(text, MAREN), watch):
        try:
            attempt()
        except InputError as error:
            assert str(error).isprintable() or not text.isprintable()
            assert "\x1b" not in str(error)


@settings(max_examples=300, deadline=None)
@given(
    grown(
        "kind == 'hit';kind != 'hit';'death' == kind;kind in ('hit', 'plan');kind in ['death', me];"
        "kind in {'level_up'};kind in ();kind not in ('hit',);(kind in 'hit death');kind == 1;"
        "actor == 12;actor != 12;target == 1000;killer == 12;target == selected;actor == 0;"
        "actor == 12 == killer;actor == 12.0;involves(77);involves(selected);involves(other);hp;"
        "damage + level > 0;damage != 1;len(goals);trace[0].roll;0 < hp < damage;(tick < 0)",
        "({} and {});({} and {});({} or {});(not {});({} == {});({} if {} else True)",
    )
)
def test_the_shortcuts_never_change_what_matches(text):
    plodding = Condition(f"not not ({text})", BUILT_IN, MAREN)
    assert plodding.kinds is plodding.actor is None
    assert matching(text, MAREN) == matching(plodding)


@pytest.mark.parametrize("text", ['"death"', 'kind == "hit" or "kill"', 'not "death"'])
def test_text_on_its_own_is_refused_since_it_would_match_everything(text):
    with pytest.raises(InputError, match='Write kind == "'):
        Condition(text, BUILT_IN)


def test_a_named_condition_works_wherever_an_expression_does():
    assert Condition(" exhausted ", BUILT_IN).text == 'kind == "kite" and phase == "exhausted"'


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("timeout and tick > 5", {"timeout"}),
        ("timeout and tick > 7", set()),
        ("level-up or timeout", {"level", "timeout"}),
        ("level - up and level == 2", {"level"}),
        ("not level_up and not (failure or timeout)", ALL - {"level", "timeout"}),
        ("death or exhausted", set()),  # it is a witch that died
    ],
)
def test_named_conditions_can_be_combined(text, expected):
    assert matching(text) == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('kind == "hit" and tick > 1,000', "Write 1,000 with no comma: 1000."),
        ("(tick > 12,345,678)", "12345678"),
        ("tick > 1,050", "Write 1,050 with no comma: 1050."),
        ("death and (tick > 1,000)", "no comma"),
        ('kind == "hit", actor in (1,200)', 'Join conditions with "and" or "or"'),
        ("damage > 1,5", "a fraction with a point"),
        ("not (pvp,)", "A comma makes a list"),
    ],
)
def test_a_comma_is_refused_since_it_would_match_everything(text, words):
    with pytest.raises(InputError, match="comma") as raised:
        Condition(text, BUILT_IN)
    assert words in str(raised.value)


def test_a_comma_in_a_value_makes_a_list_unless_it_is_in_a_number():
    assert ActorExpression("gold, max(1,200)", BUILT_IN, MAREN).value_of(view_at(7, MAREN)) == [
        0,
        200,
    ]
    with pytest.raises(InputError, match="no comma: 1000"):
        ActorExpression("gold > 1,000", BUILT_IN, MAREN)
    with pytest.raises(InputError, match="always true"):
        ActorExpression("gold, hp", BUILT_IN, MAREN, is_test=True)


def test_a_value_of_an_event():
    share = EventExpression("damage / other.max_hp", BUILT_IN)
    assert share.value_of(EVENTS["hit"], view_at) == 5 / 40
    assert share.value_of(EVENTS["death"], view_at) is MISSING


def test_a_value_of_a_row():
    test = RowExpression('species == "witch" and seconds > 10', ["species", "seconds"], True)
    assert test.value_of({"species": "witch", "seconds": 11}) is True
    assert test.value_of({"species": "witch", "seconds": None}) is False
    assert RowExpression("roll / 2", ["roll"]).value_of(TRACE[0]) == 0.31
    with pytest.raises(InputError, match='Did you mean "seconds"'):
        RowExpression("second > 1", ["seconds"])
