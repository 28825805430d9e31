"""`mmos world`: list, write, check and explain world files."""

import json
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mmos_tui.cli.options import AsJson, Force, RuleFlags, WorldName, read_world
from mmos_tui.model.errors import trying_to
from mmos_tui.model.suffixes import check_suffix
from mmos_tui.model.text import printable
from mmos_tui.model.words import plural

if TYPE_CHECKING:
    from mmos_tui.world.world import World

app = typer.Typer(help="List, write and check worlds.", no_args_is_help=True)


@app.command("list")
def list_worlds() -> None:
    """List the shipped worlds."""
    from mmos_tui.world.file.shipped import descriptions

    worlds = descriptions()
    for name, description in worlds.items():
        print(f"{name:{max(map(len, worlds))}}  {description}")


@app.command()
def new(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Where to write it.")],
    force: Force = False,
) -> None:
    """Write a commented world file to edit."""
    from mmos_tui.world.file.template import TEMPLATE

    check_suffix(file, ".toml")
    with trying_to("write", file), file.open("w" if force else "x", encoding="utf-8") as out:
        out.write(TEMPLATE)
    # A bare word could be the name of a shipped world, which would win.
    named = str(file) if file.suffix or file.parent.name else f"./{file}"
    command = f"mmos world check {shlex.quote(named)}"
    print(printable(f"Wrote {file}. Edit it, then see it with: {command}"))


@app.command()
def check(world: WorldName, rule: RuleFlags = None) -> None:
    """Draw a world's map, and list every problem that it has."""
    from mmos_tui.world.file.problems import WorldError

    warnings: list[str] = []
    try:
        loaded = read_world(world, rule, warnings.append)
    except WorldError as error:
        if error.sketch:
            _draw(error.sketch, warnings)
        raise
    _draw(loaded, warnings)
    print("It runs, but see the warnings." if warnings else "No problems.")


@app.command()
def rules(
    world: WorldName = "archipelago",
    rule: RuleFlags = None,
    entries: Annotated[
        bool, typer.Option("--all", help="Add every item, place, spawner and adventurer.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """List a world's settings, each with its value and meaning."""
    from mmos_tui.analysis.report_text import padded
    from mmos_tui.world.file.problems import as_written
    from mmos_tui.world.setting_table import inventory

    rows = inventory(read_world(world, rule), entries=entries)
    if as_json:
        print(json.dumps(rows, indent=2))
        return
    for row in rows:
        pair = f"{row['name']} = {as_written(row['value'])}"
        source = "published" if row["fixed"] else "ours"
        print(f"{padded(pair, 34)}  {source:9}  {row['meaning']}")


def _draw(world: "World", warnings: list[str]) -> None:
    from rich.console import Console
    from rich.text import Text

    from mmos_tui.world.map.preview import preview

    console, spec, land = Console(), world.spec, world.land
    console.begin_capture()  # printed by Rich, it would exit with 1 on a closed pipe
    console.print(Text.assemble((world.name, "bold"), f"  {land.width}×{land.height} tiles"))
    console.print(*preview(world, console.width), sep="\n")
    counts = {
        "island": int(land.ground.labels.max()),
        "settlement": len(spec.settlements),
        "dock": len(spec.docks),
        "zone": len(spec.zones),
        "node": len(spec.nodes),
        "mob": sum(spawner.count for spawner in spec.spawners),
        "adventurer": sum(party.count for party in spec.adventurers),
    }
    console.print(Text(", ".join(plural(count, noun) for noun, count in counts.items())))
    for warning in warnings:
        console.print(Text.assemble(("Warning: ", "yellow"), warning), soft_wrap=True)
    print(console.end_capture(), end="")
