"""Warnings about conditions that can never match."""

import pytest

from mmos_tui.model.errors import InputError
from mmos_tui.query.checking import check_condition
from tests.history.rig import Rig

RIG = Rig().run(3)


def warning(text, **options):
    game = RIG.journal.game
    return check_condition(text, game, selected=1, timeline=RIG.timeline, **options).warning


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('actor == "Maren Holt"', 'Write me.name == "Maren Holt".'),
        ('"Maren" != killer', 'Write other.name == "Maren".'),
        ('target in ("12", 13)', "Write 12 with no quotes."),
        ('involves("Maren")', '"Maren" in (me.name, other.name)'),
        ('"atack" in goals', 'goals never has "atack". Did you mean "attack"?'),
        ('"atack" not in me.goals', 'Did you mean "attack"?'),
        ('goals[0] == "move"', 'Did you mean "move_to"?'),
        ('goals == "attack"', 'Write "attack" in goals.'),
        ('me.species == "wich"', 'me.species is never "wich". Did you mean "witch"?'),
        ('other.species in ["pest", "Pest"]', 'Did you mean "pest"?'),
        ('me.faction == "tide"', 'Did you mean "Tide"?'),
        ('goal == "walk"', "It is one of move_to, attack"),
        ('branch in ("combat", "rets")', 'Did you mean "rest"?'),
        ('mob_branch == "backaway"', 'Did you mean "back_away"?'),
        ('me.level > "3"', "me.level is a number"),
        ('pvp == "true"', "Write pvp, or not pvp."),
        ("me.name == 12", "me.name is text"),
        ('me.name == "pests"', 'Did you mean "pest"?'),
        ("death and damage > 5", 'No death event has a field "damage". Did you mean me.damage?'),
        ('kind == "hit" and seconds > 5', "Only these have one: intent_end."),
        ('kind == "hit" and kind == "kill"', 'Did you mean "or"'),
        ('kind == "kite" and phase == "end"', 'phase is never "end".'),
        ('death and me.species == "witch"', 'No adventurer has a field "species". To match'),
        ('other.type == "mob" and other.gold > 1', 'No mob has a field "gold".'),
        ("actor == 1 or 2", "2 on its own is always true."),
    ],
)
def test_a_slip_gets_a_warning_with_a_suggestion(text, words):
    assert words in warning(text)


@pytest.mark.parametrize(
    "text",
    [
        "True",
        "death or level-up",
        'death and other.species == "witch" or mob_branch != ""',
        'actor == selected and "attack" in goals and goals[-1] == "attack"',
        'me.species == "witch" or me.name == "pest"',
        'kind == "hit" or kind == "kite" and phase == "exhausted"',
        'kind in ("kite", "fight") and phase == "end"',
        '"att" in goal or me.target != None and pvp == True',
        'me.memory.item == "anything" and trace[0].inputs.goal == 3',
        'not (kind == "death") and damage > 5',
        'me.stack[0].kind == "attack" and trace[0].branch == "rest"',
        'kind == "kill" and rested == 1',
    ],
)
def test_a_sound_condition_gets_none(text):
    assert warning(text) is None


def test_a_users_brain_may_have_any_branch_or_intent():
    for text in ('branch == "rets"', 'me.intent != "kil"'):
        with pytest.raises(InputError, match="Did you mean"):
            warning(text)
        assert warning(text, has_brain=True) is None
