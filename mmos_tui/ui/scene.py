"""What the widgets share: the session, and how the user is looking at it."""

from dataclasses import dataclass, field
from typing import Literal

from mmos_tui.debug.commands.line import CommandLine
from mmos_tui.debug.session import Session
from mmos_tui.model.events import Decision
from mmos_tui.model.evidence import Check
from mmos_tui.model.motion import Tile
from mmos_tui.query.expressions import Condition

Zoom = Literal["normal", "close", "world"]

OVERLAYS = {
    "path": "The selected actor's path and target",
    "comfort": "The comfort band of the mob that it faces",
    "range": "Detection range, or a mob's aggro distance",
    "zones": "Zones, with PvP ground in red",
    "names": "Names of villages and islands",
}


@dataclass
class Scene:
    session: Session
    commands: CommandLine
    overlays: set[str] = field(default_factory=lambda: {"path", "comfort", "names"})
    zoom: Zoom = "normal"
    is_following: bool = True
    inspected: tuple[Decision, Check | None] | None = None  # its candidates light up on the map
    log_filter: Condition | None = None
    is_casting: bool = False

    @property
    def cursor(self) -> Tile | None:
        return self.commands.cursor

    @cursor.setter
    def cursor(self, tile: Tile | None) -> None:
        self.commands.cursor = tile

    def select(self, actor: int | None) -> None:
        self.session.head.selected = actor
        self.is_following, self.cursor = True, None
