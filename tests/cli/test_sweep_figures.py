"""A sweep's measures, its crossed values and its plots."""

import csv
import re
from statistics import fmean
from xml.etree import ElementTree

import pytest
from PIL import Image
from rich.color import Color

from mmos_tui.analysis.sweep.grid import read_axes
from mmos_tui.analysis.sweep.plots import Plot, Series, terminal_lines
from mmos_tui.analysis.sweep.spread import Spread
from tests.support.headless import brain_file, json_rows, mmos, mmos_json

SWEEP = ["sweep", "duel", "--seeds", "1..2", "--for", "30s", "--jobs", "1"]
BUDGETS = ["--vary", "mobs.witch.kite_budget=1,2.5"]
LENGTH = ["--measure", "length=mean(fight.seconds)"]


def test_a_measure_equals_what_the_recording_of_that_run_gives(tmp_path):
    mmos("run", "duel", "--for", "30s", "--seed", 2, "--record", tmp_path / "a.mmos")
    fights = mmos_json("fights", tmp_path / "a.mmos")["fights"]
    hits = json_rows(mmos("events", tmp_path / "a.mmos", "--where", "kind == 'hit'").stdout)
    expected = {
        "mean(fight.seconds)": fmean(fight["seconds"] for fight in fights),
        "max(fight.kite_seconds where fight.species == 'witch')": fights[0]["kite_seconds"],
        "count(fight if outcome == 'attacker_died')": sum(
            f["attacker_hp_after"] == 0 for f in fights
        ),
        "sum(hit.damage, me.type == 'mob')": sum(h["damage"] for h in hits if h["actor"] != 1),
        "min(hit.other.hp)": min(hit["hp"] for hit in hits),
        "median(fight.seconds where seconds > 999)": None,
    }
    flags = [word for n, text in enumerate(expected) for word in ("--measure", f"m{n}={text}")]
    found = mmos_json(*SWEEP, *flags)
    assert list(found["runs"][1]["measures"].values()) == pytest.approx(list(expected.values()))
    lengths = [run["measures"]["m0"] for run in found["runs"]]
    assert found["summary"][0]["measures"]["m0"]["mean"] == pytest.approx(fmean(lengths))
    assert found["summary"][0]["measures"]["m5"] is None


@pytest.mark.parametrize(
    ("flag", "text", "words"),
    [
        ("--measure", "mean(fight.seconds)", "is not NAME=MEASURE"),
        ("--measure", "a=fight.seconds", "is not a measure"),
        ("--measure", "a=meen(fight.seconds)", 'Did you mean "mean"'),
        ("--measure", "a=mean(fight.second)", 'Did you mean "seconds"'),
        ("--measure", "a=mean(fight.outcome)", "not a number"),
        ("--measure", "a=mean(fight)", "needs a field"),
        ("--measure", "a=mean(hits.damage)", 'Did you mean "hit"'),
        ("--measure", "a=mean(hit.xp)", 'no field "xp"'),
        ("--measure", "a=mean(decision.intent)", "not a number"),
        ("--measure", "a=mean(hit.damage where hp <)", "--measure a"),
        ("--vary", "rest_time=1..2:0", "must be above 0"),
        ("--vary", "rest_time=1..3,2", "a value twice"),
        ("--vary", "rest_time=0..999999999:0.001", "at most 1,000"),
        ("--vary", "brain=missing.py", "missing.py"),
        ("--plot", "plot.pdf", ".png or .svg"),
    ],
)
def test_a_mistake_is_refused_before_anything_runs(flag, text, words):
    result = mmos(*SWEEP, flag, text)
    assert (result.exit_code, result.stdout) == (2, "") and words in result.stderr


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("0..1:0.25", "0 0.25 0.5 0.75 1"),
        ("0..0.3:.1", "0 0.1 0.2 0.3"),
        ("9, 1..3", "9 1 2 3"),
        ("30..5:10", "30 20 10"),
        ("a..b", "a..b"),
    ],
)
def test_ranges(text, labels):
    assert read_axes([f"x={text}"])[0].labels == labels.split()


def test_one_setting_keeps_the_shape_of_the_first_release():
    found = mmos_json(*SWEEP, *BUDGETS)
    assert found["vary"] == "mobs.witch.kite_budget"
    keys = "value seed ticks events outcomes intents counts match error command"
    assert list(found["runs"][0]) == keys.split()
    assert list(found["summary"][0]) == ["value", "runs", "matched", "outcomes", "counts"]
    assert mmos(*SWEEP, *BUDGETS, "--csv").stdout.startswith("seed,value,ticks,xp,")


def test_several_settings_are_crossed():
    words = [*SWEEP, *BUDGETS, "--vary", "mobs.witch.damage=3,500", *LENGTH]
    summary = mmos_json(*words)["summary"]
    assert [list(each["values"].values()) for each in summary] == [
        [1, 3],
        [1, 500],
        [2.5, 3],
        [2.5, 500],
    ]
    assert [each["outcomes"]["deaths"]["min"] > 0 for each in summary] == [False, True] * 2
    row = list(csv.DictReader(mmos(*words, "--csv").stdout.splitlines()))[1]
    assert row["value_mobs.witch.damage"] == "500" and float(row["measure_length"]) < 1
    assert "  x mobs.witch.damage=500" in mmos(*words).stdout


def test_brain_files_are_compared_whether_they_drive_adventurers_or_mobs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    brain_file(tmp_path, "brain.add(lambda turn: Intent('nap', [idle(9)]), name='nap')", "nap.py")
    meek = "from mmos_tui import *\nmob_brain = MobBrain()\nmob_brain.add(lambda turn: turn.hold())"
    (tmp_path / "meek.py").write_text(meek)
    found = mmos_json(
        *SWEEP,
        *("--vary", "brain=built-in,nap.py,meek.py"),
        *("--measure", "dealt=sum(fight.attacker_damage)"),
        *("--until", "kind == 'kill'"),
    )
    usual, napping, unharmed = found["runs"][:3]
    assert list(napping["intents"]) == ["nap"] and "nap" not in usual["intents"]
    assert unharmed["measures"]["dealt"] == 0 < usual["measures"]["dealt"]
    assert "--brain meek.py" in unharmed["command"] and "--brain" not in usual["command"]


def test_the_terminal_plot_draws_each_interval_at_its_true_height():
    words = [*SWEEP, "--seeds", "1..5", *BUDGETS, *LENGTH]
    spread = mmos_json(*words)["summary"][1]["measures"]["length"]
    printed = mmos(*words).stdout
    canvas = printed.split("┐\n")[1].split("└")[0].splitlines()[:-1]
    top, bottom = (float(line.split("┤")[0]) for line in (canvas[0], canvas[-1]))
    per_row = (top - bottom) / (len(canvas) - 1)
    column = max(line.rfind("•") for line in canvas)
    drawn = [top - per_row * row for row, line in enumerate(canvas) if line[column] != " "]
    assert [min(drawn), max(drawn)] == pytest.approx(spread["interval"], abs=per_row)
    assert "\x1b" not in printed


def test_every_series_can_be_read_on_a_white_terminal_and_on_a_black_one():
    series = [Series(f"s{x}", [x], [Spread(2, (1, 3), 0, 2, 4, None)]) for x in range(8)]
    lines = terminal_lines(Plot("a", "b", {0: "0", 7: "7"}, True, series), 80, has_colour=True)
    colours = set(re.findall(r"38;5;(\d+)", "".join(lines)))
    assert len(colours) == len(series)
    for colour in colours:
        red, green, blue = Color.from_ansi(int(colour)).get_truecolor().normalized
        light = 0.2126 * red**2.2 + 0.7152 * green**2.2 + 0.0722 * blue**2.2
        assert min(1.05 / (light + 0.05), (light + 0.05) / 0.05) > 3  # WCAG's contrast for figures


def test_a_plot_file_is_what_its_suffix_says_and_is_not_replaced(tmp_path):
    odd = ["--measure", "a=count(fight where species != '$x^$<')"]
    assert mmos(*SWEEP, *BUDGETS, *odd, "--plot", tmp_path / "a.svg").exit_code == 0
    texts = " ".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())
    assert "mobs.witch.kite_budget" in texts and "$x^$<" in texts
    assert mmos(*SWEEP, "--plot", tmp_path / "a.png").exit_code == 0
    with Image.open(tmp_path / "a.png") as picture:
        assert picture.format == "PNG"
    assert "Add --force" in mmos(*SWEEP, "--plot", tmp_path / "a.png").stderr
