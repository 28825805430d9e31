"""Finds any actor by name or id."""

from collections.abc import Sequence

from mmos_tui.game.view import ActorView
from mmos_tui.ui.editor import Editor
from mmos_tui.ui.ink import Line, column, ink, spread
from mmos_tui.ui.panels.actors import activity_of
from mmos_tui.ui.scene import Scene
from mmos_tui.ui.sheets.base import Menu
from mmos_tui.ui.theme import DIM, KEY


class Finder(Menu[ActorView]):
    """A search box over the list of every actor."""

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self._editor = Editor()

    def wanted_size(self, columns: int, rows: int) -> tuple[int, int]:
        return 60, 16

    @property
    def is_taking_text(self) -> bool:
        return True

    def type(self, key: str, character: str | None) -> bool:
        if is_edit := self._editor.press(key, character):
            self.index = 0
        return is_edit

    def items(self) -> Sequence[ActorView]:
        """A feed's exact key, an exact id, names that begin so, then adventurers before mobs."""
        wanted = self._editor.text.strip().casefold().removeprefix("#")
        keyed = self._keyed_id()

        def rank(actor: ActorView) -> tuple[bool, ...]:
            begins_so = actor.name.casefold().startswith(wanted)
            return actor.id == keyed, str(actor.id) == wanted, begins_so, actor.is_principal

        found = (
            actor
            for actor in self.scene.views
            if wanted in actor.name.casefold()
            or str(actor.id).startswith(wanted)
            or actor.id == keyed
        )
        return sorted(found, key=rank, reverse=True)

    def above(self, items: Sequence[ActorView], width: int) -> list[Line]:
        self.label("Find by name or id", f"{len(items)} found")
        return [[ink("/ ", KEY), *self._editor.line(width - 2)], []]

    def row(self, item: ActorView, width: int) -> Line:
        level = "" if item.level is None else f"  level {item.level}"
        who = [column(f"#{item.id}", 7, DIM), ink(item.name), ink(level, DIM)]
        return spread(who, [activity_of(item)], width)

    def choose(self, item: ActorView) -> None:
        self.scene.select(item.id)
        self.is_done = True

    def action_choose(self) -> None:
        """An id can also be that of a mob that is no longer in the frame."""
        typed, items = self._editor.text.strip().removeprefix("#"), self.items()
        if items and (self.index or not typed.isdigit() or self._keyed_id()):
            super().action_choose()
        else:
            self.scene.select(self.head.find(f"#{typed}" if typed.isdigit() else typed))
            self.is_done = True

    def _keyed_id(self) -> int | None:
        """The actor whose key in a feed is exactly what has been typed."""
        return self.head.ids_by_key().get(self._editor.text.strip())
