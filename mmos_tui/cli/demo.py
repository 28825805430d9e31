"""`mmos demo`: plays a script into a cast, a GIF, a video or a picture."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mmos_tui.cli import options
from mmos_tui.cli.export import Fonts, OutFile, drawing, open_output
from mmos_tui.cli.output import tell
from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable_lines

if TYPE_CHECKING:
    from mmos_tui.debug.session import Session
    from mmos_tui.export.script import Script
    from mmos_tui.world.world import World


def demo(
    file: Annotated[
        Path, typer.Argument(metavar="SCRIPT", help="A .demo file of keys, commands and captions.")
    ],
    out: OutFile,
    rule: options.RuleFlags = None,
    brain: options.BrainFile = None,
    font: Fonts = None,
    force: options.Force = False,
) -> None:
    """Play a script into a cast, a GIF, a video or a picture."""
    from mmos_tui.export.player import play
    from mmos_tui.export.script import NoMatch, read_script

    output = open_output(out, [file], force, font)
    script = read_script(file)
    session = _session(script, rule or [], brain)
    try:
        with drawing(output, sum(step.effort_ms for step in script.steps)) as show:
            play(script, session, output, show)
    except NoMatch as error:
        tell(printable_lines(str(error)))
        raise typer.Exit(1) from None


def _session(script: Script, rules: list[str], brain: Path | None) -> Session:
    from mmos_tui.debug.breakpoints import Breakpoints
    from mmos_tui.sources.opening import live_session, replay_session

    if script.recording is None:
        return live_session(_world(script, rules), script.seed, options.read_brain(brain))
    if rules:
        raise InputError("--rule has no use here: the script plays a recording.")
    user_brain = options.read_brain(brain)
    try:
        session = replay_session(script.recording, None, user_brain, in_memory=True)
    except InputError as error:
        raise InputError(script.at(script.lines["recording"], error)) from None
    if session.journal.warning:
        tell(printable_lines(session.journal.warning))
    is_chosen = any(step.verb == "do" and step.text.startswith("timeline") for step in script.steps)
    if not is_chosen and (note := session.journal.note_on_episode(session.head.timeline)):
        tell(f"{note} Choose another with: do timeline N")
    # What the file's last viewer left behind should not change how a script plays.
    session.head.move(session.head.timeline.oldest)
    session.head.previous, session.notice, session.breakpoints = None, None, Breakpoints()
    return session


def _world(script: Script, flags: list[str]) -> World:
    """A flag wins over the script's own rule."""
    from mmos_tui.world.file.load import shipped_worlds
    from mmos_tui.world.file.report import relabelled

    beside = script.path.parent / script.world
    is_misspelt = script.world.isidentifier() and not os.path.lexists(beside)
    name = script.world if script.world in shipped_worlds() or is_misspelt else str(beside)
    rules = [text for _, text in script.rules]
    try:
        return options.read_world(name, rules + flags)
    except InputError:
        # Find the first line that brings the mistake. If none does, it is in a flag.
        lines = [script.lines.get("world", 1), *(line for line, _ in script.rules)]
        for count, line in enumerate(lines):
            try:
                options.read_world(name, rules[:count])
            except InputError as error:
                problem = relabelled(str(error), rules, "rule")
                raise InputError(script.at(line, problem)) from None
        raise
