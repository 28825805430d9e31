"""Keeps the guides and the reference of the commands without a screen true."""

import json
import re
import shlex

import pytest
from typer.main import get_command

from mmos_tui import Simulation, load_world
from mmos_tui.analysis.check import cycles, failures, flicker, hints, mob_fights
from mmos_tui.analysis.check.findings import Fault, Finding
from mmos_tui.analysis.check.scan import PATIENCE_SECONDS
from mmos_tui.analysis.check.stillness import PACING_TILES, SPOT_TILES
from mmos_tui.analysis.check.trail import STILLNESSES
from mmos_tui.analysis.distribution import STATISTICS
from mmos_tui.analysis.fights.summary import GROUPINGS
from mmos_tui.analysis.sweep.spread import Change, Spread
from mmos_tui.cli.main import app
from mmos_tui.model.events import EVENT_TYPES
from mmos_tui.query.fights.rows import FightRow
from mmos_tui.query.totals import OUTCOMES
from tests.support.headless import mmos
from tests.support.manual import examples, first_column, quoted, rows, section

REFERENCE = "reference/commands.md"
COMMANDS = [words.split()[1] for words in first_column(section(REFERENCE), "Command")]
PARTS = {row[0]: quoted(row[1]) for row in rows(section(REFERENCE), "Part")}


def about(command):
    return section(REFERENCE, f"`mmos {command}`")


def flags_of(command):
    """With those of its subcommands."""
    names = {name for param in command.params for name in param.opts + param.secondary_opts}
    inner = getattr(command, "commands", {}).values()
    return {name for name in names if name.startswith("--")}.union(*map(flags_of, inner))


@pytest.mark.parametrize("command", get_command(app).commands)
def test_every_flag_is_listed(command):
    flags = flags_of(get_command(app).commands[command])
    if command in COMMANDS:
        written = first_column(about(command), "Flag")
        flags -= {"--timeline"}  # the page explains it once for all of them
    elif command in ("export", "demo"):
        written = first_column(section("reference/demos.md", f"`mmos {command}`"), "Flag")
    else:
        shared = rows(section("reference/app.md", "Flags"), "Flag")
        written = [
            flag for row in shared if command in row[1].split(", ") for flag in quoted(row[0])
        ]
    assert {words.split()[0] for words in written} == flags


@pytest.mark.parametrize("guide", ["commands.md", "sweeps.md"])
def test_the_examples_run_and_print_the_listed_keys(guide, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in "".join(examples(guide, "sh")).splitlines():
        _, command, *words = shlex.split(line)
        keys = [] if {"--by", "--measure"} & set(words) else rows(about(command), "Key")
        result = mmos(command, *words, *(["--json"] if keys else []))
        assert (result.exit_code, result.stderr) == (1 if command == "diff" else 0, ""), line
        if keys:
            printed = json.loads(result.stdout)
            assert set(printed) == set(first_column(about(command), "Key")), line
            for name, holds in keys:
                if holds.startswith(("For each:", "For each s")) and printed[name.strip("`")]:
                    assert quoted(holds) == list(printed[name.strip("`")][0])


def test_every_kind_of_event_is_explained():
    assert sorted(first_column(about("events"), "Kind")) == sorted(EVENT_TYPES)


def test_the_parts_of_a_frame():
    sim = Simulation(load_world("archipelago"))
    sim.run("30m", until="kind == 'auction'")
    listing = sim.frame().listings[0]
    sim.run("30m", until="kind == 'sail' and phase == 'start'")
    frame = sim.frame()
    found = {"The frame": frame, "A boat": frame.boats[0], "A node": frame.nodes[0]}
    for part, record in (found | {"A listing": listing}).items():
        assert PARTS[part] == list(record), part


def test_the_outcomes_and_their_spread():
    senses = {"more": 1, "fewer": -1, "": 0}
    assert {row[0].strip("`"): senses[row[2]] for row in rows(about("run"), "Outcome")} == OUTCOMES
    assert PARTS["A spread"] == list(Spread.__struct_fields__)
    assert PARTS["A change"] == list(Change.__struct_fields__)
    assert quoted(rows(about("sweep"), "Word")[0][1]) == [*STATISTICS, "count"]


def test_the_fields_of_a_fight():
    assert first_column(about("fights"), "Field") == list(FightRow.__struct_fields__)
    assert quoted(rows(about("fights"), "Flag")[1][1]) == list(GROUPINGS)


def test_the_findings_and_their_thresholds():
    text = section("reference/findings.md")
    assert quoted(rows(about("check"), "Key")[1][1]) == [*Finding.__struct_fields__, "command"]
    assert set(re.findall(r"^\| `(\w+)` \| ([a-z].*?) \|", text, re.M)) == {f.value for f in Fault}
    flickers = (*flicker.PLAN_FLICKERS, flicker.FIGHT_FLICKER, flicker.CHOICE_FLICKER)
    streaks = (failures.SAME_FAILURES, failures.SAME_DEATHS, failures.ANY_FAILURES)
    phrases = [
        *(f"{spots * SPOT_TILES} tiles for" for spots, _ in STILLNESSES),
        f"{STILLNESSES[1][1]} times as long",
        f"{PATIENCE_SECONDS} s, or half the run",
        f"within {PACING_TILES} tiles for twice",
        *(f"{times} times, each within {seconds:g} s" for times, seconds in flickers),
        *(f"{times} times running" for times in streaks),
        f"2 to {cycles.LONGEST_CYCLE} steps {cycles.LAPS} times",
        f"same fight {cycles.FIGHT_LAPS} times",
        f"backs away for {mob_fights.UNCAUGHT_SECONDS} s in which",
        f"backs away for {mob_fights.RETREAT_SECONDS} s, and",
        f"no attack for {mob_fights.IN_REACH_SECONDS} s",
        f"out of reach for {mob_fights.STANDING_SECONDS} s",
        f"{mob_fights.FLEEING_SECONDS} s with no pause of {mob_fights.FLEEING_PAUSE_SECONDS} s",
        f"at least {hints.FEWEST_CASES} times",
        f"under {hints.LOW_HEALTH:.0%} health",
    ]
    assert [phrase for phrase in phrases if phrase not in text] == []
