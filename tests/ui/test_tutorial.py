import re
from pathlib import Path

from tests.support.app import opened

TUTORIAL = Path(__file__).parents[2] / "docs" / "tutorial.md"


async def test_the_tutorial_can_be_followed_key_by_key():
    steps = re.findall(r"^\| (`.+`) \| `(.+?)` \|", TUTORIAL.read_text(), re.MULTILINE)
    assert len(steps) == 13
    async with opened("duel") as user:
        for typed, expected in steps:
            for keys in re.findall("`(.+?)`", typed):
                await user.press(*keys, *["enter"] * (len(keys) > 1))
            assert re.search(r"\s+".join(map(re.escape, expected.split())), user.screen), (
                user.screen
            )
        old, new = (
            list(h.events(kinds=["death"], actor=1)) for h in user.session.journal.timelines
        )
    assert sum(e.actor == 1 for e in new) < sum(e.actor == 1 for e in old)
