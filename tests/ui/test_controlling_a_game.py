"""Another game's commands, forks and restarts, as they are typed in the app."""

from tests.support.app import opened
from tests.support.played_game import played_game


async def test_the_games_commands_are_offered_and_sent(tmp_path):
    with played_game(tmp_path) as game:
        async with opened(size=(80, 24), session=game.session) as user:
            assert ":spawn        add a monster" in [
                each.title for each in user.app.get_system_commands(user.bench)
            ]
            await user.press(":", *"summ", "tab", *"imp", "enter")
            await game.finished(user)
            assert "Done: summon imp." in user.screen
            await user.command("quit now")
            assert "Write :quit" in user.screen


async def test_a_restart_opens_the_first_decision_that_an_edit_changed(tmp_path):
    with played_game(tmp_path, LENGTH=40) as game:
        game.do("goto 39t")
        game.steps(3)
        async with opened(size=(80, 24), session=game.session) as user:
            game.edit("True, 20", "True, 30")
            await user.command("restart")
            await game.finished(user)
            assert "Timeline 1 against timeline 3" in user.screen
            assert "The first decision that differs: orc #1 at tick 20" in user.screen
            assert (user.head.timeline.id, user.head.tick, game.alive) == (3, 20, [2])

            game.edit("import json", "import json(")
            await user.press("escape")
            await user.command("restart")
            await game.finished(user)
            assert "SyntaxError" in user.screen
            assert game.alive == [2]
