"""No run of keys, clicks, commands and resizes may crash the app."""

import os
import random

import pytest
from textual import events

from tests.support.app import opened

KEYS = [
    *"..,,nNcC+-<>gGT][t/fzZoLirwbavm?hjklsSdDxX",
    *["space", "backspace", "tab", "tab", "shift+tab", "escape", "enter", "enter", "home", "end"],
    *["up", "down", "left", "right", "pageup", "pagedown", "shift+left", "shift+down"],
]
COMMANDS = [
    *["break death", "break exhausted", 'break kind == "command"', "watch intent", "delete all"],
    *["spawn witch", "spawn adventurer", "remove", "drop", "teleport", "set hp 1", "set level 30"],
    *["rule mobs.witch.style melee", "rule mobs.witch.kite_budget 0", "rule max_level 2", "pvp on"],
    *["rule logout_chance 1", "rule min_session 0", "rule detection_range 0", "roll logout 0"],
    *["goto 20", "goto -3", "timeline 1", "diff", "changes", "bookmark x", "goto x", "brain"],
    *["why-not rest", "why-not shop", "filter involves(selected)", "filter", "select 2", "pdb"],
    *["overlay zones", "overlay range", "pin hp", "pin goals", "unpin all", "try wander"],
]
SIZES = [(80, 23), (120, 36), (160, 45), (50, 14), (9, 7)]


@pytest.mark.parametrize("seed", range(int(os.environ.get("MMOS_HUNT", "2"))))
async def test_nothing_that_a_user_does_crashes_the_app(seed):
    dice = random.Random(seed)
    world, colours = (
        ("camp", "frontier", "duel")[seed % 3],
        ("256", "truecolor", "none")[seed // 2 % 3],
    )
    async with opened(world, (80, 23), colours=colours) as user:
        for _ in range(40):
            columns, rows = user.app.size
            keys = dice.choices(KEYS, k=3)
            if (roll := dice.random()) < 0.35:
                keys += ["escape", "escape", ":", events.Paste(dice.choice(COMMANDS)), "enter"]
            elif roll < 0.4:
                await user.pilot.resize_terminal(*dice.choice(SIZES))
            elif roll < 0.5:
                await user.pilot.click(offset=(dice.randrange(columns), dice.randrange(rows)))
            for key in keys:
                (user.type if isinstance(key, str) else user.app.post_message)(key)
            await user.pilot.pause(0)
            user.session.clock.set(speed=min(user.session.clock.speed, 4))
            user.app.advance(dice.choice([0, 0.1, 2]))
            user.session.cancel()
            assert user.screen.count("\n") == user.app.size.height - 1
        assert user.app.return_code is None
