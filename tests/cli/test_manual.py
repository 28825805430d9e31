"""Keeps docs/commands.md true."""

import json
import shlex

import pytest
from msgspec.structs import fields
from typer.main import get_command

from mmos_tui import Simulation, load_world
from mmos_tui.analysis.check import failures, flicker
from mmos_tui.analysis.check.findings import Finding
from mmos_tui.analysis.check.stillness import STILLNESSES
from mmos_tui.analysis.outcomes import OUTCOMES
from mmos_tui.analysis.sweep.spread import Change, Spread
from mmos_tui.cli.main import app
from mmos_tui.model.events import EVENT_TYPES
from mmos_tui.model.evidence import Candidate, Check
from tests.support.headless import mmos
from tests.support.manual import examples, first_column, quoted, rows, section

PAGE = "commands.md"
COMMANDS = [words.split()[1] for words in first_column(section(PAGE), "Command")]
PARTS = {row[0]: quoted(row[1]) for row in rows(section(PAGE), "Part")}


def about(command):
    return section(PAGE, f"`mmos {command}`")


def listed(struct):
    own = [field for field in fields(struct) if field.name not in ("tick", "seq")]
    return [field.name + "?" * (not field.required) for field in own]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_flag_is_listed(command):
    flags = {name for param in get_command(app).commands[command].params for name in param.opts}
    written = {words.split()[0] for words in first_column(about(command), "Flag")}
    assert written == {flag for flag in flags if flag.startswith("--")}


def test_the_examples_run_and_print_the_listed_keys(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in "".join(examples(PAGE, "sh")).splitlines():
        _, command, *words = shlex.split(line)
        keys = rows(about(command), "Key")
        result = mmos(command, *words, *["--json"] * bool(keys))
        assert result.exit_code == (command == "diff"), line
        if keys:
            printed = json.loads(result.stdout)
            assert set(printed) == set(first_column(about(command), "Key")), line
            for name, holds in keys:
                if holds.startswith("For each") and (entries := printed[name.strip("`")]):
                    assert quoted(holds) == list(entries[0])


def test_the_fields_of_events():
    table = {row[0].strip("`"): quoted(row[1]) for row in rows(about("events"), "Kind")}
    assert table == {kind: listed(struct) for kind, struct in EVENT_TYPES.items()}
    assert (PARTS["A branch tried"], PARTS["A candidate"]) == (listed(Check), listed(Candidate))


def test_the_fields_of_a_frame():
    sim = Simulation(load_world("archipelago"))
    sim.run("30m", until="kind == 'auction'")
    listing = sim.frame().listings[0]
    sim.run("30m", until="kind == 'sail' and phase == 'start'")
    frame = sim.frame()
    busy = next(actor for actor in frame.actors if actor.get("stack"))
    kiter = next(actor for actor in frame.actors if "kite" in actor)
    found = {
        "The frame": frame,
        "An adventurer": busy,
        "A goal of its stack": busy.stack[0],
        "A mob": kiter,
        "Its kite": kiter.kite,
        "A boat": frame.boats[0],
        "A node": frame.nodes[0],
        "A listing": listing,
    }
    for part, record in found.items():
        shared = PARTS["Any actor"] if "type" in record else []
        assert shared + [name.rstrip("?") for name in PARTS[part]] == list(record), part


def test_the_outcomes_and_their_spread():
    senses = {"more": 1, "fewer": -1, "": 0}
    assert {row[0].strip("`"): senses[row[2]] for row in rows(about("run"), "Outcome")} == OUTCOMES
    assert (PARTS["A spread"], PARTS["A change"]) == (listed(Spread), listed(Change))


def test_the_findings_and_their_thresholds():
    text = about("check")
    assert quoted(rows(text, "Key")[1][1]) == [*Finding.__struct_fields__, "command"]
    for tiles, seconds in STILLNESSES:
        assert f"{tiles} tiles for {seconds} s" in text
    for times, seconds in (
        *flicker.PLAN_FLICKERS,
        flicker.FIGHT_FLICKER,
        flicker.CHOICE_FLICKER,
    ):
        assert f"{times} times, each within {seconds:g} s" in text
    for times in (failures.SAME_FAILURES, failures.SAME_DEATHS, failures.ANY_FAILURES):
        assert f"{times} times running" in text
