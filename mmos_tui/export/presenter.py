"""Composes each frame of a demo from the app's screen and what the script lays over it."""

from textual.widget import Widget

from mmos_tui.export.caption_bar import caption_bar
from mmos_tui.export.emphasis import with_region_lit, with_spot_lit, with_title
from mmos_tui.export.headless import HeadlessApp
from mmos_tui.export.output import Output
from mmos_tui.ui.terminal import Grid

_KEY_SHOWN_MS = 1200


class Presenter:
    """Holds the caption, the keys on show, the title and the highlight, and writes the frames."""

    def __init__(self, app: HeadlessApp, output: Output, has_captions: bool) -> None:
        self._app, self._output, self._has_captions = app, output, has_captions
        self.ms = 0  # the length so far, which a still counts too
        self.caption = self.title = ""
        self.highlighted: Widget | int | None = None  # a panel, or an actor's id
        self._keys: list[str] = []
        self._pressed_at = 0
        self._marked = list(app.session.bookmarks)

    def show_key(self, name: str) -> None:
        self._keys, self._pressed_at = [*self._keys[-8:], name], self.ms

    async def hold(self, ms: int) -> None:
        """Let the present screen last that long."""
        if self._output.is_still:
            await self._app.settle()  # the map's camera moves as it is drawn
        else:
            await self.write(ms)
        self.ms += ms
        if self.ms - self._pressed_at >= _KEY_SHOWN_MS:
            self._keys = []

    async def write(self, ms: int) -> None:
        bookmarks, is_still = self._app.session.bookmarks, self._output.is_still
        for bookmark in bookmarks:
            if bookmark not in self._marked:
                self._output.mark(bookmark.name)
        self._marked = list(bookmarks)
        grid = self._emphasised(await self._app.settle())
        if self.caption if is_still else self._has_captions:
            grid = [*grid, *caption_bar(self.caption, [] if is_still else self._keys, len(grid[0]))]
        self._output.show(grid, ms)

    def _emphasised(self, grid: Grid) -> Grid:
        bench, target = self._app.workbench, self.highlighted
        if self.title:
            return with_title(grid, self.title)
        if target is None or bench.sheet:
            return grid
        if isinstance(target, Widget):
            return with_region_lit(grid, target.region) if target.region.area else grid
        area = bench.map.content_region
        if not (area.area and (cell := bench.map.cell_of(target))):
            return grid
        return with_spot_lit(grid, (area.x + cell[0], area.y + cell[1]), area)
