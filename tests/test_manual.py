"""Checks that concern the manual as a whole."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.headless import DOCS, mmos_json

README = DOCS.parent / "README.md"
PAGES = [README, *sorted(DOCS.rglob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-") for text in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    broken = []
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    assert broken == []


def test_every_screenshot_is_shown_on_some_page():
    linked = re.findall(r"screenshots/([\w-]+)\.\w+\)", "".join(map(Path.read_text, PAGES)))
    assert set(linked) == {path.stem for path in (README.parent / "screenshots").glob("*.demo")}


def test_the_formatter_leaves_examples_as_they_are_written():
    page = "```python\nlevel-up\n```\n"
    ruff = [sys.executable, "-m", "ruff", "format", "--stdin-filename", DOCS / "any.md"]
    assert subprocess.check_output(ruff, input=page, text=True, cwd=README.parent) == page


def test_the_readmes_brain_changes_what_its_sweep_measures(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = README.read_text()
    (tmp_path / "brave.py").write_text(re.search(r"```python\n(.*?)```", text, re.DOTALL)[1])
    words = shlex.split(re.search(r"^mmos (sweep .*)", text, re.MULTILINE)[1])
    brave = mmos_json(*words, "--seeds", "1..8", "--jobs", "1")["summary"][1]
    for spread in (brave["measures"]["kited"], brave["outcomes"]["deaths"]):
        assert max(spread["change"]["interval"]) < 0
