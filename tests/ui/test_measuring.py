"""The sheets of `:fights` and `:stats`."""

import pytest
from rich.cells import cell_len

from tests.support.app import opened


async def test_enter_goes_to_the_longest_fight():
    async with opened("duel") as user:
        await user.command("goto 2m", "fights")
        rows = user.bench.query_one("FightsSheet").items()
        longest = max(rows, key=lambda row: row.seconds)
        assert len(rows) > 5 and "start↑" in user.screen
        await user.press(*["right"] * 4)
        assert "seconds↓" in user.screen
        await user.press("enter")
        assert (user.head.tick, user.head.selected) == (longest.start, longest.attacker)
        assert "seconds↓" not in user.screen


async def test_the_fights_can_be_narrowed():
    async with opened("duel") as user:
        await user.command("goto 2m", "goto 5", "select 2", "fights species == 'witch'")
        sheet = user.bench.query_one("FightsSheet")
        assert {row.species for row in sheet.items()} == {"witch"} and len(sheet.items()) > 1
        await user.press("e")
        assert {row.attacker for row in sheet.items()} == {2}
        await user.press("escape")
        await user.command("fights seconds > 999")
        await user.press("enter", "right")
        assert "There is no such fight" in user.screen


@pytest.mark.parametrize("size", [(80, 23), (160, 45)])
async def test_the_selected_actors_stats(size):
    async with opened("duel", size) as user:
        await user.command("goto 2m", "stats")
        assert f"Stats of {user.head.view.name} #1" in user.screen
        assert "Time by intent" in user.screen and "XP by source" in user.screen
        assert max(map(cell_len, user.screen.splitlines())) <= size[0]
