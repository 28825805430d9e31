"""The first lines of a recorded script, which bring a new app to where the recording began."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from mmos_tui.debug.clock import format_speed
from mmos_tui.debug.session import Session
from mmos_tui.export import limits
from mmos_tui.export.origin import Origin, beside
from mmos_tui.export.script import PANELS
from mmos_tui.history.atomic_write import replacing
from mmos_tui.history.excerpt import save_excerpt
from mmos_tui.history.format.schema import Bookmark
from mmos_tui.history.timeline import Timeline
from mmos_tui.model.errors import InputError
from mmos_tui.model.events import CommandEvent
from mmos_tui.ui.app import MmosApp
from mmos_tui.ui.controls import SHEETS, key_for
from mmos_tui.ui.scene import Scene
from mmos_tui.world.file.load import load_world, parse_rule, shipped_worlds
from mmos_tui.world.file.write import tuned_text

# The stored commands whose text can be typed as it is. A reload, for one, cannot.
_TYPABLE = "spawn", "remove", "set", "teleport", "rule", "drop", "roll"


class Prelude:
    """Names the run, rebuilds its changes, and restores the view.

    A run that can be simulated again is named by its world and seed, so that the script follows
    later changes to the code. Any other is played from a recording.
    """

    def __init__(self, app: MmosApp, origin: Origin, script: Path) -> None:
        self._session, self._origin, self._script = app.session, origin, script
        session, source = app.session, app.session.source
        # A replay simulates once it has forked.
        is_simulating = source.forking is source and source.rerunning is not None
        # A game that is still feeding is saved at the end, when the recording holds its ticks.
        self.is_fed = not (is_simulating or origin.recording)
        self._saved: Path | None = None
        changes: list[str] = []
        if is_simulating and origin.recording is None and _can_be_rebuilt(session):
            settings, changes = self._world_lines(), [*_changes(session), *_bookmarks(session, ())]
        elif origin.recording and not is_simulating:
            settings = [f"recording {self._named(origin.recording)}"]
            view = session.journal.view
            changes = list(_bookmarks(session, view.bookmarks if view else ()))
        else:
            self._saved = beside(script, ".mmos")
            settings = [f"recording {self._named(self._saved)}"]
            save_excerpt(session.journal, self._saved, session.view)
        size = map(min, map(max, app.size, limits.SMALLEST), limits.LARGEST)
        is_at_start = is_simulating and not (changes or self._saved or session.head.tick)
        self.lines = [*settings, "size {}x{}".format(*size), "", *changes, *_view(app, is_at_start)]

    def finish(self) -> None:
        if self.is_fed and self._saved:
            save_excerpt(self._session.journal, self._saved, self._session.view, force=True)

    def _world_lines(self) -> list[str]:
        journal, origin, shipped = self._session.journal, self._origin, shipped_worlds()
        seed = f"seed {journal.seed}"
        for name in [origin.world] if origin.world else shipped:
            with suppress(InputError):  # the file may have been edited or removed since
                if load_world(name, dict(map(parse_rule, origin.rules))).spec == journal.world.spec:
                    world = name if name in shipped else self._named(Path(name))
                    return [f"world {world}", seed, *(f"rule {rule}" for rule in origin.rules)]
        with replacing(path := beside(self._script, ".toml")) as part:
            part.write_text(tuned_text(journal.world, ()), "utf-8")
        return [f"world {self._named(path)}", seed]

    def _named(self, path: Path) -> str:
        """The path from the script's folder. It has a dot, so it is no shipped world's name."""
        name = os.path.relpath(path.resolve(), self._script.resolve().parent)
        name = name if "." in name else f"./{name}"
        return f'"{name}"' if " " in name else name


def _own_commands(timeline: Timeline) -> list[CommandEvent]:
    """The commands of a timeline, without those that it shares with its parent."""
    tick = timeline.origin.fork_tick
    shared = timeline.parent.next_seq(tick) if timeline.parent else 0
    events = list(timeline.events(tick, timeline.newest, kinds=("command",)))
    return [
        event
        for event in events
        if isinstance(event, CommandEvent) and (event.tick > tick or event.seq >= shared)
    ]


def _can_be_rebuilt(session: Session) -> bool:
    timelines = session.journal.timelines
    if any(line.oldest > 0 or line.newest > limits.LAST_TICK for line in timelines):
        return False
    own = {timeline: _own_commands(timeline) for timeline in timelines}
    for timeline, commands in own.items():
        if timeline.parent and not (commands and commands[0].text == timeline.origin.cause):
            return False
    commands = [command for some in own.values() for command in some]
    # The brain that a run starts with is noted by a command too, and --brain supplies it again.
    edits = [one for one in commands if not (one.tick == 0 and one.text.startswith("brain "))]
    return len(session.journal.brains) < 2 and all(
        command.text.partition(" ")[0] in _TYPABLE for command in edits
    )


def _changes(session: Session) -> Iterator[str]:
    """Each timeline in turn: a fork is a change made in its parent's past."""
    for timeline in session.journal.timelines:
        if timeline.parent:
            yield f"do timeline {timeline.parent.id}"
        for command in _own_commands(timeline):
            if not command.text.startswith("brain "):
                yield f"do goto {command.tick}t"
                yield f"do {command.text}"
        if timeline.newest > session.head.tick or len(session.journal.timelines) > 1:
            yield f"do goto {timeline.newest}t"


def _bookmarks(session: Session, stored: Collection[Bookmark]) -> Iterator[str]:
    for mark in session.bookmarks:
        if mark not in stored:
            yield from going_to(session, mark.timeline, mark.tick)
            yield f"do bookmark {mark.name}"


def going_to(session: Session, timeline: int, tick: int) -> Iterator[str]:
    # Another game may yet add episodes, and its recording would then open on the last.
    if len(session.journal.timelines) > 1 or session.head.timeline.is_episode:
        yield f"do timeline {timeline}"
    yield f"do goto {tick}t"


def _view(app: MmosApp, is_at_start: bool) -> Iterator[str]:
    session, scene, head = app.session, app.scene, app.session.head
    if not is_at_start:
        yield from going_to(session, head.timeline.id, head.tick)
    yield from _breakpoints(session)
    for pin in session.pins:
        yield from [] if pin.actor is None else [f"do select #{pin.actor}"]
        yield f"do pin {pin.text}"
    if head.selected is not None:
        yield f"do select #{head.selected}"
    if session.clock.speed != 1:
        yield f"do speed {format_speed(session.clock.speed).rstrip('×')}"
    switched = scene.overlays ^ Scene(session, scene.commands).overlays
    yield from (f"do overlay {name}" for name in sorted(switched))
    if scene.log_filter:
        yield f"do filter {scene.log_filter.text}"
    if scene.zoom != "normal" or scene.zoomed_for:
        yield f"zoom { {'close': 'in', 'world': 'out'}.get(scene.zoom, scene.zoom) }"
    yield from _layout(app)


def _breakpoints(session: Session) -> Iterator[str]:
    """With their numbers, which later lines may use."""
    number = 0
    for point in session.breakpoints:
        while (number := number + 1) < point.number:
            yield from ("do break tick < 0", f"do delete {number}")
        saved = point.saved()
        if saved.selected is not None and (point.is_watch or "selected" in point.test.text):
            yield f"do select #{saved.selected}"
        yield f"do {'watch' if point.is_watch else 'break'} {point.test.text}"
        if not point.enabled:
            yield f"do disable {number}"


def _layout(app: MmosApp) -> Iterator[str]:
    """Unseen keys, which arrange the panels as they are now."""
    bench = app.workbench
    switches = {
        "inspect": bench.is_inspecting,
        "everybody": bench.log_panel.shows_everybody,
        "verbose": bench.log_panel.is_verbose,
        "follow": not app.scene.is_following,
        "code": bench.dock is bench.code,
        "lanes": bench.dock is bench.lanes,
    }
    lines = [f"key {key_for(action)}" for action, is_on in switches.items() if is_on]
    if bench.panel.id in PANELS and (bench.panel is not bench.map or bench.is_inspecting):
        lines.append(f"focus {bench.panel.id}")
    if bench.is_maximised:
        lines.append(f"key {key_for('maximise')}")
    for name, kind in SHEETS.items():
        if type(bench.sheet) is kind:
            lines.append(f"key {key_for(f'open({name!r})')}")
    if lines:
        yield from ("pace 0", *lines)
