"""Follows docs/tutorial.md: it saves the brains, runs the commands and presses the keys."""

import re
import shlex
from pathlib import Path

from mmos_tui.sources.opening import replay_session
from tests.support.app import opened
from tests.support.headless import mmos
from tests.support.manual import examples, section

PAGE = "tutorial.md"


def shows(text, expected):
    return re.search(r"\s+".join(map(re.escape, expected.split())), text)


async def press_the_keys(file):
    steps = re.findall(r"^\| `(.+?)` \| `(.+?)` \|", section(PAGE), re.MULTILINE)
    assert len(steps) == 7
    async with opened(session=replay_session(file)) as user:
        for typed, expected in steps:
            await (user.command(typed[1:]) if typed.startswith(":") else user.press(typed))
            assert shows(user.screen, expected), user.screen


async def test_the_tutorial_can_be_followed_and_its_figures_are_real(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, code in re.findall(r"`(\w+\.py)`:\n\n```python\n(.*?)```", section(PAGE), re.DOTALL):
        Path(name).write_text(code)
    steps = "".join(examples(PAGE, "console")).split("$ mmos ")[1:]
    assert len(steps) == 10
    for step in steps:
        command, *lines = step.splitlines()
        words = shlex.split(command)
        if words[0] == "replay":
            await press_the_keys(Path(words[1]))
            continue
        result = mmos(*words)
        assert result.stderr == ""
        for line in lines:
            assert shows(result.stdout, line), f"{line}\nis not in\n{result.stdout}"
