"""What the widgets share: the session, and how the user is looking at it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf
from time import perf_counter
from typing import Literal, NamedTuple

from mmos_tui.debug.commands.line import CommandLine
from mmos_tui.debug.session import Session
from mmos_tui.game.view import ActorView
from mmos_tui.model.evidence import Check
from mmos_tui.model.motion import Point, Tile
from mmos_tui.query.activities import Activities
from mmos_tui.query.branch_counts import BranchCount, RunningCounts
from mmos_tui.query.choices import Choice
from mmos_tui.query.expressions import Condition
from mmos_tui.query.fights.bouts import FightsLately
from mmos_tui.query.gradual import GradualReader
from mmos_tui.query.ladder import Rung

_READ_SECONDS = 0.003
Zoom = Literal["world", "normal", "close", "closest"]

OVERLAYS = {
    "path": "The selected actor's path and target",
    "comfort": "The ring of a mob's comfort distance, which drains with its kite budget",
    "range": "Its sight, or the distance at which a mob attacks",
    "shapes": "Everybody's own shapes, and not only those of the fighters",
    "zones": "Zones, with PvP ground in red",
    "names": "Names of villages and islands",
    "effects": "Blows, shots, damage, deaths and level-ups",
}


class Inspected(NamedTuple):
    """What the inspector shows, so that the map can light up the candidates."""

    choice: Choice
    check: Check | None  # the branch under the cursor
    seen_at: int  # the tick of the frame from which the actor chose


@dataclass
class Scene:
    """The state of the screen that more than one widget needs."""

    session: Session
    commands: CommandLine
    is_virtual: bool = False  # whether time passes only when the app is told that it has
    overlays: set[str] = field(default_factory=lambda: {"path", "comfort", "names", "effects"})
    zoom: Zoom = "normal"
    zoomed_for: tuple[int | None] | None = None  # who was selected when the user last zoomed
    is_following: bool = True
    camera_on: int | Point | None = None  # an actor or a spot to centre on, without selecting it
    inspected: Inspected | None = None
    log_filter: Condition | None = None
    # Runs a line as if it had been typed after `:`, and shows its answer. The workbench sets it.
    run_command: Callable[[str], None] = field(init=False)
    _activities: Activities | None = None
    counts: RunningCounts | None = None  # the reader behind `branch_counts`

    @property
    def views(self) -> list[ActorView]:
        return self.session.head.views

    @property
    def cursor(self) -> Tile | None:
        return self.commands.cursor

    @cursor.setter
    def cursor(self, tile: Tile | None) -> None:
        self.commands.cursor = tile

    @property
    def activities(self) -> Activities:
        head = self.session.head
        if not self._activities or self._activities.timeline is not head.timeline:
            self._activities = Activities(head.game, head.timeline)
        return self._activities

    @property
    def fights(self) -> FightsLately:
        return self.session.head.fights

    def branch_counts(self, choice: Choice, rungs: list[Rung]) -> list[BranchCount]:
        """One for each rung of the selected actor's choice, or none while they are being read."""
        head, counts = self.session.head, self.counts
        if not counts or (counts.timeline, counts.actor) != (head.timeline, choice.actor):
            counts = self.counts = RunningCounts(head.journal, head.timeline, choice.actor)
        counts.catch_up()
        self.read_a_little(counts)
        return counts.at(choice, bool(head.view and not head.view.is_principal), rungs)

    def read_a_little(self, reader: GradualReader) -> None:
        """Do the part of some reading that fits in a frame. The rest is done between frames."""
        deadline = inf if self.is_virtual else perf_counter() + _READ_SECONDS
        while reader.is_reading and perf_counter() < deadline:
            reader.work()

    def set_zoom(self, zoom: Zoom) -> None:
        """It holds the fight camera off until the selection changes."""
        self.zoom, self.zoomed_for = zoom, (self.session.head.selected,)

    def select(self, actor: int | None) -> None:
        self.session.head.selected = actor
        self.session.director.turn_off()
        self.follow()

    def follow(self) -> None:
        """Point the map at the selected actor again."""
        self.is_following, self.cursor, self.camera_on = True, None, None
