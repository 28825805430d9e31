"""Takes a saved brain or world file into the run, as a journalled change."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from mmos_tui.debug.session import Session
from mmos_tui.game.builtin.views import MobView
from mmos_tui.model.change import Change
from mmos_tui.model.errors import InputError
from mmos_tui.model.text import printable
from mmos_tui.sources.live.brains import BrainFault, load_brain
from mmos_tui.sources.live.own_modules import OwnModules
from mmos_tui.sources.live.source import LiveSource
from mmos_tui.world.file.load import load_world
from mmos_tui.world.file.problems import as_written
from mmos_tui.world.params import is_param
from mmos_tui.world.settings import differences, list_settings


class SavedFile:
    """Notices each save of a file. It polls, since notifications do not cross network mounts."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._taken = self._seen = self._stamp()

    def has_settled_anew(self) -> bool:
        """True once for each save, when two looks agree that the editor has finished."""
        before, self._seen = self._seen, self._stamp()
        if self._seen is None or self._seen != before or self._seen == self._taken:
            return False
        self._taken = self._seen
        return True

    def _stamp(self) -> tuple[int, int, int] | None:
        try:
            status = self.path.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size, status.st_ino


class Reloader:
    """Watches the brain's files and the world file of a session, and applies each save."""

    def __init__(
        self, session: Session, world: Path | None = None, rules: Mapping[str, object] | None = None
    ) -> None:
        """`rules` come from the command line, and go on overriding the world file."""
        self._session, self._rules = session, rules
        source = session.source.forking
        assert isinstance(source, LiveSource), "only the built-in game has files to reload"
        self._source = source
        self._code: dict[str, SavedFile] = {}  # the brain's file and its own modules, by path
        if brain := source.brain:
            self._watch([str(brain.path), *(file.path for file in brain.own_sources.values())])
        self._world = SavedFile(world) if world else None
        self._edited: set[str] = set()  # the settings that any save has changed
        session.world_file = world
        session.chores.append(self.poll)

    def poll(self) -> None:
        if self._session.task:
            return  # a reload would cut it short, on whatever tick it had reached
        if brain := self._source.brain:
            self._watch(file.path for file in brain.own_sources.values())
            if saved := [file.path for file in self._code.values() if file.has_settled_anew()]:
                self._reload_brain(brain.path, saved[0].name)
        if self._world and self._world.has_settled_anew():
            self._reload_world(self._world.path)

    def _watch(self, paths: Iterable[str]) -> None:
        self._code |= {path: SavedFile(Path(path)) for path in paths if path not in self._code}

    def _reload_brain(self, path: Path, saved: str) -> None:
        session, modules = self._session, OwnModules(path.parent)
        old = self._source.brain.defaults if self._source.brain else {}
        try:
            self._source.use(brain := load_brain(path, modules))
        finally:  # the fault may be in a module that only this version imports
            self._watch(file.path for file in modules.sources.values())
        had_fault, session.fault = session.fault is not None, None
        if session.head.frame.setup.brain == brain.digest:
            session.say(printable(f"{saved} is as it was."))
        else:
            self._apply(Change("brain", brain.digest), f"Reloaded {saved}.", had_fault)
        for name, value in list_settings(session.head.world, new := brain.defaults).items():
            if name in old and name in new and new[name] not in (old[name], value):
                self._warn(f"{name} stays {as_written(value)}, which overrides the new default.")
        self._warn(brain.warning(session.head.world))

    def _warn(self, warning: str | None) -> None:
        if warning:
            said = self._session.notice.text if self._session.notice else ""
            self._session.say(f"{said} {warning}", "warning")

    def _reload_world(self, path: Path) -> None:
        session = self._session
        try:
            saved = load_world(path, self._rules)
        except InputError as error:
            raise BrainFault(f"{path.name} does not load.", str(error)) from None
        had_fault, session.fault = session.fault is not None, None
        since_start, lasting = differences(session.journal.world, saved)
        self._edited |= set(since_start)
        # Settings that were changed by hand, and never in the file, stay as they are.
        live = {
            name: value
            for name, value in differences(session.head.world, saved)[0].items()
            if name in self._edited
        }
        restart = f" Its changes to {', '.join(lasting)} need a new run." if lasting else ""
        if not live:
            # After :write, its own message says more.
            if restart or had_fault or session.notice is None:
                session.say(printable(f"{path.name} changes no setting.{restart}"))
            return
        words = [word for name, value in live.items() for word in (name, json.dumps(value))]
        message = f"Reloaded {', '.join(live)}.{restart}"
        self._apply(Change("reload", *words), message, had_fault)
        if (brain := self._source.brain) and any(map(is_param, live)):
            self._warn(brain.warning(session.head.world))

    def _apply(self, change: Change, message: str, had_fault: bool) -> None:
        session, head = self._session, self._session.head
        if (fork := session.redo_shown(change)) is not None:
            session.say(printable(message + fork))
            return
        me = head.game.view(head.frame, head.selected)
        # Standing on a decision, the user wants to see it made again with the new code. A mob in a
        # fight decides on every tick.
        is_fighting = isinstance(me, MobView) and me.actor.state == "fighting" and not had_fault
        redo = (
            not session.clock.running
            and me is not None
            and (is_fighting or me.decided_at == head.tick)
            and head.timeline.block_at(head.tick - 1) is not None
        )
        fork = session.change(change, head.tick - 1 if redo else head.tick)
        hint = " Press . to make the decision again." if redo else ""
        session.say(printable(message + hint + fork))
