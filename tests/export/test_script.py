import re
from pathlib import Path

import pytest

from mmos_tui.export.caption_bar import caption_bar
from mmos_tui.export.script import ACTIONS, KEYS, MAX_BYTES, SETTINGS, read_script
from mmos_tui.game.builtin.game import BUILT_IN
from mmos_tui.model.errors import InputError
from mmos_tui.ui.terminal import grid_text
from tests.support.manual import first_column, quoted, section

# Scripts outlive releases: add to this one, and never change what it means.
EVERY_LINE = """\
# a comment
world my worlds/isle.toml
seed 7  # lucky
size 100x30
rule logout_chance=0.5

caption Fight # 1: "go"
key space N Esc
type " two "
:goto 5 # why
do select #12
wait 1.5
skip 2m
wait for me.name == "a within 5 # b" within 30s
skip until timeout
select other
caption
still
"""
STEPS = [
    (7, "caption", 'Fight # 1: "go"', 0, ""),
    (8, "key", "space", 0, ""),
    (8, "key", "N", 0, ""),
    (8, "key", "escape", 0, ""),
    (9, "type", " two ", 0, ""),
    (10, ":", "goto 5", 0, ""),
    (11, "do", "select #12", 0, ""),
    (12, "wait", "", 1500, ""),
    (13, "skip", "", 0, "2m"),
    (14, "wait for", 'me.name == "a within 5 # b"', 0, "30s"),
    (15, "skip to", "timeout", 0, ""),
    (16, "select", "other", 0, ""),
    (17, "caption", "", 0, ""),
    (18, "still", "", 0, ""),
]


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "a.demo").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_script(tmp_path / "a.demo")

    return read


@pytest.mark.parametrize(
    "saved",
    [
        EVERY_LINE,
        "\ufeff" + EVERY_LINE.replace("\n", "\r\n"),
        EVERY_LINE.encode("utf-16"),
        EVERY_LINE.replace("\n", "\r").rstrip(),
        EVERY_LINE.replace("\n", " \n\t"),
        EVERY_LINE.replace("wait ", "Wait\t").replace("key ", "KEY\xa0"),
    ],
)
def test_every_kind_of_line_however_it_is_saved(read, saved):
    script = read(saved)
    assert (script.world, script.seed, script.size) == ("my worlds/isle.toml", 7, (100, 30))
    assert (script.rules, script.steps) == ([(5, "logout_chance=0.5")], STEPS)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", ":1: The script does nothing"),
        ("\nwiat 2", ':2: No line begins with "wiat". Did you mean "wait"'),
        ("brain mine.py", "No line begins with"),
        ("wait", "Write wait TIME"),
        ("wait soon", "is not a time"),
        ("wait -1", "is not a time"),
        ("wait for", "Write wait TIME"),
        ("wait for knid == 1", 'Did you mean "kind"'),
        ("skip to death within ages", "is not a time"),
        ("key spcae", 'Did you mean "space"'),
        ("key ctrl+p", "There is no key"),
        ("zoom far", "Write zoom in, zoom out"),
        ("director", "Write director on"),
        ("play 5", "Write play to TIME"),
        ("play to later", "is not a time"),
        ("click 3", "Write click COLUMN ROW"),
        ("focus mpa", 'Did you mean "map"'),
        ("highlight me", "needs the event"),
        ("size 40x12\ntitle " + "word " * 99, "This title needs"),
        ("seed 1\nrecording a.mmos", ":2: A recording has its own world"),
        ("seed -1", "A seed is a whole number"),
        ("size 9999x9999", "from 40x12 to 300x100"),
        ("size big", "is not a size"),
        ("rule errands", "NAME=VALUE"),
        ("seed 1\nseed 2", ":2: A script has one seed"),
        ("still\nstill", ":2: A script has one still"),
        ("still a.png", "Write still alone"),
        ("wait 1\nworld duel", ":2: Put world above"),
        ("select me", "needs the event"),
        ("select Maren", "do select Maren"),
        (":", "The command is missing"),
        ("caption a\x1b[2J", "control character"),
        ("caption " + "word " * 99, "Split it"),
        (b"wait 1\ncaption caf\xe9", ":2: Not UTF-8"),
        ("wait 1".encode("utf-16-le"), ":1: Not UTF-8"),
        pytest.param("#" * (MAX_BYTES + 1), "at most 100,000 bytes", id="huge"),
    ],
)
def test_a_mistake_is_named(read, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(text)


def test_an_accent_is_read_alike_however_it_was_saved(read):
    assert read("do select Zoe\u0308").steps == read("do select Zo\xeb").steps


def test_all_mistakes_are_reported_at_once(read):
    with pytest.raises(InputError) as error:
        read("wiat 1\nwait 1\nkey spcae")
    assert re.findall(r"a\.demo:(\d+):", str(error.value)) == ["1", "3"]


def test_the_caption_bar_keeps_its_size_and_the_newest_keys():
    rows = caption_bar("[b]龍[/b] " * 6, ["space", "escape", "shift+right"], 40)
    assert [len(row) for row in rows] == [40] * 3
    assert grid_text(rows).count("[b]龍[/b]") == 6
    assert "shift+right" in grid_text(rows)
    assert "space" not in grid_text(rows)


def test_the_manual_lists_every_line_and_key():
    page = section("reference/demos.md")
    assert {words.split()[0] for words in first_column(page, "Setting")} == set(SETTINGS)
    assert {words.split()[0] for words in first_column(page, "Action")} == {*ACTIONS, ":COMMAND"}
    assert {*KEYS, *BUILT_IN.named_conditions} <= set(
        quoted(re.sub("```.*?```", "", page, flags=re.DOTALL))
    )


def test_every_screenshot_has_a_script_that_reads():
    folder = Path(__file__).parents[2] / "screenshots"
    scripts = {path.stem for path in folder.glob("*.demo") if read_script(path).steps}
    assert "tour" in scripts
    assert {path.stem for path in folder.iterdir() if path.suffix in (".gif", ".png")} == scripts
